pkginclude_HEADERS += include/wavesh/sweep.h
core_sources += \
  src/explore/sweep/cells.c src/explore/sweep/cells.h \
  src/explore/sweep/error_loops.h \
  src/explore/sweep/errors.c src/explore/sweep/errors.h \
  src/explore/sweep/groups.c \
  src/explore/sweep/job.c src/explore/sweep/job.h \
  src/explore/sweep/npy.c src/explore/sweep/npy.h \
  src/explore/sweep/pass.c src/explore/sweep/pass.h \
  src/explore/sweep/references.c src/explore/sweep/references.h \
  src/explore/sweep/rows.c \
  src/explore/sweep/series.c src/explore/sweep/series.h \
  src/explore/sweep/setup.c src/explore/sweep/setup.h \
  src/explore/sweep/solve.c \
  src/explore/sweep/summary.c \
  src/explore/sweep/text.c \
  src/explore/sweep/value_type.c src/explore/sweep/value_type.h \
  src/explore/sweep/walker.c src/explore/sweep/walker.h
lane_sources += src/explore/sweep/error_loops.c src/explore/sweep/reference_loops.c

check_PROGRAMS += tests/explore/sweep_api_test tests/explore/sweep_errors_test
tests_explore_sweep_errors_test_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CFLAGS)
tests_explore_sweep_errors_test_LDADD = $(LDADD) $(MPFR_LIBS)

check_PROGRAMS += tests/bench/sweep_printf
tests_bench_sweep_printf_LDADD =
