core_sources += src/emu/unfinished.c
