pkginclude_HEADERS += include/wavesh/monitor.h include/wavesh/session.h
core_sources += \
  src/debug/checked_run.c \
  src/debug/copies.c src/debug/copies.h \
  src/debug/history.c src/debug/history.h \
  src/debug/monitor.c src/debug/monitor.h \
  src/debug/moves.c \
  src/debug/points.c src/debug/points.h \
  src/debug/session.c src/debug/session.h \
  src/debug/specials.c src/debug/specials.h \
  src/debug/state.c \
  src/debug/statistics.c
check_PROGRAMS += tests/debug/api_test tests/debug/cause_test
