pkginclude_HEADERS += include/wavesh/memory.h include/wavesh/moment.h
core_sources += \
  src/emu/memory/access.h \
  src/emu/memory/address.c \
  src/emu/memory/atomic.c src/emu/memory/atomic.h \
  src/emu/memory/barrier.c src/emu/memory/barrier.h \
  src/emu/memory/buffer.c src/emu/memory/buffer.h \
  src/emu/memory/caveats.c \
  src/emu/memory/data_bits.h \
  src/emu/memory/explain.c \
  src/emu/memory/family.c \
  src/emu/memory/format.c src/emu/memory/format.h \
  src/emu/memory/memory.c src/emu/memory/memory.h \
  src/emu/memory/moment.c \
  src/emu/memory/move.c src/emu/memory/move.h \
  src/emu/memory/pages.c src/emu/memory/pages.h \
  src/emu/memory/permute.c \
  src/emu/memory/space.c \
  src/emu/memory/tensor.c src/emu/memory/tensor.h \
  src/emu/memory/tensor_caveats.c \
  src/emu/memory/tensor_explain.c \
  src/emu/memory/tensor_move.c \
  src/emu/memory/transpose.c
lane_sources += src/emu/memory/locate.h src/emu/memory/quick.c src/emu/memory/quick.h
check_PROGRAMS += tests/memory/engines_test
