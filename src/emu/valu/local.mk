core_sources += \
  src/emu/valu/lane.h \
  src/emu/valu/loop.h \
  src/emu/valu/plan.h \
  src/emu/valu/table.h

include src/emu/valu/ops/local.mk
