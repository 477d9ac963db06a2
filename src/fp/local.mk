pkginclude_HEADERS += include/wavesh/number.h
core_sources += \
  src/fp/compare.c \
  src/fp/digits.c \
  src/fp/doubles.h \
  src/fp/exact.c src/fp/exact.h \
  src/fp/format.c src/fp/format.h \
  src/fp/half.h \
  src/fp/number.c src/fp/number.h \
  src/fp/round.c src/fp/round.h \
  src/fp/trans.h src/fp/trans_circle.c src/fp/trans_powers.c src/fp/trans_roots.c \
  src/fp/trans_steps.h src/fp/trans_tables.c

check_PROGRAMS += tests/fp/digits_test tests/fp/mpfr_test tests/fp/number_test
tests_fp_mpfr_test_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CFLAGS)
tests_fp_mpfr_test_LDADD = $(LDADD) $(MPFR_LIBS)
