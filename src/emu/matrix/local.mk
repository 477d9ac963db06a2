core_sources += \
  src/emu/matrix/adder.c src/emu/matrix/adder.h \
  src/emu/matrix/exact_sum.c src/emu/matrix/exact_sum.h
