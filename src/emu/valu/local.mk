core_sources += \
  src/emu/valu/dpp.c src/emu/valu/dpp.h \
  src/emu/valu/dual.c \
  src/emu/valu/explain.c \
  src/emu/valu/family.c src/emu/valu/family.h \
  src/emu/valu/formulas.c \
  src/emu/valu/lane.h \
  src/emu/valu/lanes.c \
  src/emu/valu/minifloat.c src/emu/valu/minifloat.h \
  src/emu/valu/plan.c src/emu/valu/plan.h \
  src/emu/valu/primitives/arithmetic.c \
  src/emu/valu/primitives/convert.c \
  src/emu/valu/primitives/cube.c \
  src/emu/valu/primitives/division.c src/emu/valu/primitives/division.h \
  src/emu/valu/primitives/dot.c \
  src/emu/valu/primitives/minmax.c \
  src/emu/valu/primitives/primitives.h \
  src/emu/valu/primitives/transcendental.c src/emu/valu/primitives/transcendental.h \
  src/emu/valu/primitives/wide.c \
  src/emu/valu/reference.c src/emu/valu/reference.h \
  src/emu/valu/relative.c \
  src/emu/valu/swap.c \
  src/emu/valu/warnings.c

lane_sources += \
  src/emu/valu/columns/arithmetic.c \
  src/emu/valu/columns/column.h \
  src/emu/valu/columns/convert.c \
  src/emu/valu/columns/division.c \
  src/emu/valu/columns/dot.c \
  src/emu/valu/columns/f64.c \
  src/emu/valu/columns/formulas.c \
  src/emu/valu/columns/select.c \
  src/emu/valu/columns/transcendental.c \
  src/emu/valu/columns/unit.c src/emu/valu/columns/unit.h \
  src/emu/valu/enter.h \
  src/emu/valu/fetch.c \
  src/emu/valu/finish.c \
  src/emu/valu/loops/arithmetic.c \
  src/emu/valu/loops/byte_floats.c \
  src/emu/valu/loops/choose.c \
  src/emu/valu/loops/convert.c \
  src/emu/valu/loops/division.c \
  src/emu/valu/loops/fast.h \
  src/emu/valu/loops/halves.h \
  src/emu/valu/loops/loop.h \
  src/emu/valu/loops/minmax.c \
  src/emu/valu/loops/parts.c \
  src/emu/valu/vector.c src/emu/valu/vector.h

check_PROGRAMS += tests/alu/coverage_test tests/alu/explain_test
check_PROGRAMS += tests/valu/convert_test tests/valu/digests_test tests/valu/engines_test \
  tests/valu/footprint_test tests/valu/modes_test tests/valu/mpfr_test
tests_valu_convert_test_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CFLAGS)
tests_valu_convert_test_LDADD = $(LDADD) $(MPFR_LIBS)
tests_valu_mpfr_test_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CFLAGS)
tests_valu_mpfr_test_LDADD = $(LDADD) $(MPFR_LIBS)

check_PROGRAMS += tests/bench/alu_native
tests_bench_alu_native_LDADD = -lm
if WITH_AVX2
# These have to come after the user's CFLAGS.
tests/bench/alu_native.$(OBJEXT): override CFLAGS += -O3 -mavx2 -mfma
else
tests/bench/alu_native.$(OBJEXT): override CFLAGS += -O3
endif
