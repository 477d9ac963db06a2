pkginclude_HEADERS += include/wavesh/matrix.h
core_sources += \
  src/emu/matrix/adder.c src/emu/matrix/adder.h \
  src/emu/matrix/caveats.c src/emu/matrix/caveats.h \
  src/emu/matrix/describe.c src/emu/matrix/describe.h \
  src/emu/matrix/exact_sum.c src/emu/matrix/exact_sum.h \
  src/emu/matrix/explain.c src/emu/matrix/explain.h \
  src/emu/matrix/family.c \
  src/emu/matrix/layout.c src/emu/matrix/layout.h \
  src/emu/matrix/modifiers.c \
  src/emu/matrix/plan.c src/emu/matrix/plan.h \
  src/emu/matrix/reference.c src/emu/matrix/reference.h \
  src/emu/matrix/strips.c src/emu/matrix/strips.h \
  src/emu/matrix/unit.c \
  src/emu/matrix/values.c
lane_sources += \
  src/emu/matrix/lanes/decode.c \
  src/emu/matrix/lanes/grid.c \
  src/emu/matrix/lanes/host.c \
  src/emu/matrix/lanes/lanes.h \
  src/emu/matrix/lanes/run.c

check_PROGRAMS += tests/matrix/engines_test tests/matrix/exact_sum_test
tests_matrix_exact_sum_test_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CFLAGS)
tests_matrix_exact_sum_test_LDADD = $(LDADD) $(MPFR_LIBS)
