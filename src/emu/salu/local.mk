core_sources += \
  src/emu/salu/explain.c \
  src/emu/salu/family.c \
  src/emu/salu/flow.c \
  src/emu/salu/formulas.c \
  src/emu/salu/salu.h \
  src/emu/salu/state.c
