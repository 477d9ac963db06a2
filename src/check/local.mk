pkginclude_HEADERS += include/wavesh/finding.h

core_sources += \
  src/check/allocation.c \
  src/check/checker.c src/check/checker.h \
  src/check/classify.c \
  src/check/counters.c src/check/counters.h \
  src/check/dependence.c \
  src/check/findings.c src/check/findings.h src/check/rules.def \
  src/check/lds_range.c \
  src/check/races.c src/check/races.h \
  src/check/shadow.c src/check/shadow.h \
  src/check/site.c src/check/site.h \
  src/check/unwritten.h \
  src/check/unwritten_memory.c \
  src/check/unwritten_registers.c \
  src/check/wait_state_rules.c \
  src/check/wait_states.c src/check/wait_states.h
