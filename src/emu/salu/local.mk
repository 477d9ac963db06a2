core_sources += \
  src/emu/salu/explain.c \
  src/emu/salu/family.c \
  src/emu/salu/float.c \
  src/emu/salu/flow.c \
  src/emu/salu/integer.c src/emu/salu/integer.def \
  src/emu/salu/salu.h \
  src/emu/salu/state.c
