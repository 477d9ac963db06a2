core_sources += \
  src/emu/valu/ops/dot.c src/emu/valu/ops/dot.def \
  src/emu/valu/ops/lanes.c src/emu/valu/ops/lanes.def \
  src/emu/valu/ops/minifloat.c src/emu/valu/ops/minifloat.def \
  src/emu/valu/ops/relative.c src/emu/valu/ops/relative.def \
  src/emu/valu/ops/tables.h

lane_sources += \
  src/emu/valu/ops/bits.c src/emu/valu/ops/bits.def \
  src/emu/valu/ops/byte_floats.c src/emu/valu/ops/byte_floats.h \
  src/emu/valu/ops/bytes.c src/emu/valu/ops/bytes.def \
  src/emu/valu/ops/convert.c src/emu/valu/ops/convert.def \
  src/emu/valu/ops/integer.c src/emu/valu/ops/integer.def \
  src/emu/valu/ops/order.c src/emu/valu/ops/order.def

check_PROGRAMS += tests/alu/convert_test tests/alu/coverage_test tests/alu/explain_test
tests_alu_convert_test_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CFLAGS)
tests_alu_convert_test_LDADD = $(LDADD) $(MPFR_LIBS)
