pkginclude_HEADERS += include/wavesh/inst.h
core_sources += \
  src/asm/catalog.c \
  src/asm/check.c \
  src/asm/constant.c src/asm/constant.h \
  src/asm/decode.c \
  src/asm/edit.c \
  src/asm/encode.c \
  src/asm/example.c \
  src/asm/expr.c src/asm/expr.h \
  src/asm/inspect.c \
  src/asm/inst.c src/asm/inst.h \
  src/asm/kind.c src/asm/kind.h \
  src/asm/mnemonic.c \
  src/asm/modifier.c src/asm/modifier.h \
  src/asm/parse.c src/asm/parse.h \
  src/asm/print.c \
  src/asm/register.c src/asm/register.h \
  src/asm/register_count.c src/asm/register_count.h \
  src/asm/scan.c src/asm/scan.h \
  src/asm/suggest.c src/asm/suggest.h \
  src/asm/kinds/buses.c \
  src/asm/kinds/dpp.c \
  src/asm/kinds/export.c \
  src/asm/kinds/implied.c \
  src/asm/kinds/interpolation.c \
  src/asm/kinds/matrix.c src/asm/kinds/matrix.h \
  src/asm/kinds/meanings.c \
  src/asm/kinds/numbers.c src/asm/kinds/numbers.h \
  src/asm/kinds/operands.c src/asm/kinds/operands.h \
  src/asm/kinds/selects.c \
  src/asm/kinds/written.c

# The operand kinds of the memory formats.
core_sources += \
  src/asm/memory/buffer.c \
  src/asm/memory/cache.c \
  src/asm/memory/ds.c \
  src/asm/memory/flat.c \
  src/asm/memory/image.c \
  src/asm/memory/image_address.c src/asm/memory/image_address.h \
  src/asm/memory/memory.c src/asm/memory/memory.h \
  src/asm/memory/offset.h \
  src/asm/memory/scalar.c

# Symbolic operands.
core_sources += \
  src/asm/notation/buffer_format.c \
  src/asm/notation/flags.c \
  src/asm/notation/hwreg.c \
  src/asm/notation/kinds.c \
  src/asm/notation/message.c \
  src/asm/notation/notation.c src/asm/notation/notation.h \
  src/asm/notation/swizzle.c \
  src/asm/notation/wait.c

check_PROGRAMS += tests/asm/any_bytes_test
