pkginclude_HEADERS += include/wavesh/check.h

core_sources += \
  src/check/flow/catalog.c src/check/flow/catalog.h \
  src/check/flow/check.c \
  src/check/flow/constants.c src/check/flow/constants.h \
  src/check/flow/explore.c src/check/flow/explore.h \
  src/check/flow/graph.c src/check/flow/graph.h \
  src/check/flow/liveness.c src/check/flow/liveness.h \
  src/check/flow/needless.c src/check/flow/needless.h \
  src/check/flow/occupancy.c src/check/flow/occupancy.h \
  src/check/flow/order.c src/check/flow/order.h \
  src/check/flow/routes.c src/check/flow/routes.h \
  src/check/flow/trace.c src/check/flow/trace.h \
  src/check/flow/walk.c src/check/flow/walk.h \
  src/check/flow/worklist.c src/check/flow/worklist.h

check_PROGRAMS += tests/check/api_test
