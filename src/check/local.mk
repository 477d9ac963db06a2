pkginclude_HEADERS += include/wavesh/finding.h

core_sources += \
  src/check/allocation.c src/check/allocation.h \
  src/check/checker.c src/check/checker.h \
  src/check/classify.c \
  src/check/counters.c src/check/counters.h \
  src/check/dependence.c \
  src/check/errata.c \
  src/check/findings.c src/check/findings.h src/check/rules.def \
  src/check/forwarding.c src/check/forwarding.h \
  src/check/hazards.c src/check/hazards.h \
  src/check/hold_rules.c \
  src/check/holds.c src/check/holds.h \
  src/check/lds_range.c \
  src/check/party.h \
  src/check/memo.c src/check/memo.h \
  src/check/queues.c src/check/queues.h \
  src/check/races.c src/check/races.h \
  src/check/register_set.h \
  src/check/shadow.c src/check/shadow.h \
  src/check/site.c src/check/site.h \
  src/check/unwritten.h \
  src/check/unwritten_memory.c \
  src/check/unwritten_registers.c \
  src/check/wait_state_rules.c \
  src/check/wait_states.c src/check/wait_states.h \
  src/check/waits.c src/check/waits.h
