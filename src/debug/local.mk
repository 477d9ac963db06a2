pkginclude_HEADERS += include/wavesh/monitor.h include/wavesh/session.h
core_sources += \
  src/debug/checks/allocation.c \
  src/debug/checks/counters.c src/debug/checks/counters.h \
  src/debug/checks/dependence.c \
  src/debug/checks/lds_range.c \
  src/debug/checks/races.c src/debug/checks/races.h \
  src/debug/checks/unwritten.h src/debug/checks/unwritten_memory.c src/debug/checks/unwritten_registers.c \
  src/debug/checks/wait_state_rules.c \
  src/debug/checks/wait_states.c src/debug/checks/wait_states.h \
  src/debug/findings.c \
  src/debug/history.c src/debug/history.h \
  src/debug/monitor.c src/debug/monitor.h \
  src/debug/moves.c \
  src/debug/points.c src/debug/points.h \
  src/debug/session.c src/debug/session.h \
  src/debug/shadow.c src/debug/shadow.h \
  src/debug/site.c src/debug/site.h \
  src/debug/state.c \
  src/debug/statistics.c \
  src/debug/traits.c
check_PROGRAMS += tests/debug/api_test
