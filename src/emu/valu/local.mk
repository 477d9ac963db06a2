core_sources += \
  src/emu/valu/dpp.c src/emu/valu/dpp.h \
  src/emu/valu/dual.c \
  src/emu/valu/evaluate.h \
  src/emu/valu/explain.c \
  src/emu/valu/family.c src/emu/valu/family.h \
  src/emu/valu/lane.c src/emu/valu/lane.h \
  src/emu/valu/plan.c src/emu/valu/plan.h \
  src/emu/valu/reference.c src/emu/valu/reference.h \
  src/emu/valu/table.h \
  src/emu/valu/warnings.c \
  src/emu/valu/ops/graphics.c src/emu/valu/ops/graphics.def

lane_sources += \
  src/emu/valu/fetch.c \
  src/emu/valu/finish.c \
  src/emu/valu/loop.h \
  src/emu/valu/vector.c src/emu/valu/vector.h \
  src/emu/valu/ops/arithmetic.c src/emu/valu/ops/arithmetic.def \
  src/emu/valu/ops/compare.c src/emu/valu/ops/compare.def \
  src/emu/valu/ops/division.c src/emu/valu/ops/division.def \
  src/emu/valu/ops/floats.h \
  src/emu/valu/ops/halves.h \
  src/emu/valu/ops/minmax.c src/emu/valu/ops/minmax.def \
  src/emu/valu/ops/move.c src/emu/valu/ops/move.def \
  src/emu/valu/ops/parts.c src/emu/valu/ops/parts.def \
  src/emu/valu/ops/transcendental.c src/emu/valu/ops/transcendental.def

include src/emu/valu/ops/local.mk

check_PROGRAMS += tests/valu/engines_test tests/valu/mpfr_test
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
