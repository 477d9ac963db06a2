core_sources += src/emu/valu/ops/tables.h
