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
  src/emu/valu/warnings.c

lane_sources += \
  src/emu/valu/fetch.c \
  src/emu/valu/finish.c \
  src/emu/valu/loop.h \
  src/emu/valu/vector.c src/emu/valu/vector.h

include src/emu/valu/ops/local.mk

check_PROGRAMS += tests/alu/coverage_test tests/alu/explain_test
check_PROGRAMS += tests/valu/convert_test tests/valu/digests_test tests/valu/engines_test tests/valu/mpfr_test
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
