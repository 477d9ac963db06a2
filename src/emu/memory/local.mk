pkginclude_HEADERS += include/wavesh/memory.h
core_sources += \
  src/emu/memory/memory.c src/emu/memory/memory.h
