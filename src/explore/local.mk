pkginclude_HEADERS += include/wavesh/explore.h
check_PROGRAMS += tests/explore/bulk_test tests/explore/sequence_terms_test
core_sources += \
  src/explore/bulk.c src/explore/bulk.h \
  src/explore/carry.c \
  src/explore/draw.c src/explore/draw.h \
  src/explore/edges.c src/explore/edges.h \
  src/explore/equiv.c \
  src/explore/evaluate.c \
  src/explore/modes.c src/explore/modes.h \
  src/explore/origins.c src/explore/origins.h \
  src/explore/problem.c src/explore/problem.h \
  src/explore/search.c src/explore/search.h \
  src/explore/sequence.c src/explore/sequence.h \
  src/explore/tolerance.h \
  src/explore/trial.c src/explore/trial.h \
  src/explore/usage.c src/explore/usage.h
lane_sources += src/explore/count_up.c
