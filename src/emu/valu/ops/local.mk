core_sources += \
  src/emu/valu/ops/dot.c src/emu/valu/ops/dot.def \
  src/emu/valu/ops/graphics.c src/emu/valu/ops/graphics.def \
  src/emu/valu/ops/lanes.c src/emu/valu/ops/lanes.def \
  src/emu/valu/ops/minifloat.c src/emu/valu/ops/minifloat.def \
  src/emu/valu/ops/relative.c src/emu/valu/ops/relative.def \
  src/emu/valu/ops/tables.h

lane_sources += \
  src/emu/valu/ops/arithmetic.c src/emu/valu/ops/arithmetic.def \
  src/emu/valu/ops/bits.c src/emu/valu/ops/bits.def \
  src/emu/valu/ops/byte_floats.c src/emu/valu/ops/byte_floats.h \
  src/emu/valu/ops/bytes.c src/emu/valu/ops/bytes.def \
  src/emu/valu/ops/compare.c src/emu/valu/ops/compare.def \
  src/emu/valu/ops/convert.c src/emu/valu/ops/convert.def \
  src/emu/valu/ops/division.c src/emu/valu/ops/division.def \
  src/emu/valu/ops/floats.h \
  src/emu/valu/ops/halves.h \
  src/emu/valu/ops/integer.c src/emu/valu/ops/integer.def \
  src/emu/valu/ops/minmax.c src/emu/valu/ops/minmax.def \
  src/emu/valu/ops/move.c src/emu/valu/ops/move.def \
  src/emu/valu/ops/order.c src/emu/valu/ops/order.def \
  src/emu/valu/ops/parts.c src/emu/valu/ops/parts.def \
  src/emu/valu/ops/transcendental.c src/emu/valu/ops/transcendental.def
