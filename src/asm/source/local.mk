pkginclude_HEADERS += include/wavesh/hex.h include/wavesh/program.h
binding_sources += src/lua/source.h

# Source files, hex text and listings.
core_sources += \
  src/asm/source/amdgpu.c \
  src/asm/source/assembler.h \
  src/asm/source/condition.c \
  src/asm/source/data.c \
  src/asm/source/descriptor.c src/asm/source/descriptor.h \
  src/asm/source/disassemble.c \
  src/asm/source/expr.c src/asm/source/expr.h \
  src/asm/source/formula.c \
  src/asm/source/hex.c \
  src/asm/source/input.c \
  src/asm/source/kernel_code.c \
  src/asm/source/listing.c \
  src/asm/source/macro.c \
  src/asm/source/output.h \
  src/asm/source/program.c \
  src/asm/source/recall.c src/asm/source/recall.h \
  src/asm/source/register_count.c src/asm/source/register_count.h \
  src/asm/source/scan.c src/asm/source/scan.h \
  src/asm/source/section.c \
  src/asm/source/statement.c \
  src/asm/source/store.c src/asm/source/store.h \
  src/asm/source/symbol.c

# The operand kinds of the memory and graphics formats.
core_sources += \
  src/asm/memory/buffer.c \
  src/asm/memory/cache.c \
  src/asm/memory/ds.c \
  src/asm/memory/export.c \
  src/asm/memory/flat.c \
  src/asm/memory/image.c \
  src/asm/memory/image_address.c \
  src/asm/memory/interpolation.c \
  src/asm/memory/memory.c src/asm/memory/memory.h \
  src/asm/memory/offset.h \
  src/asm/memory/scalar.c

# Symbolic operands.
core_sources += \
  src/asm/notation/buffer_format.c src/asm/notation/buffer_format.h \
  src/asm/notation/flags.c \
  src/asm/notation/hwreg.c \
  src/asm/notation/kinds.c \
  src/asm/notation/message.c \
  src/asm/notation/notation.c src/asm/notation/notation.h \
  src/asm/notation/swizzle.c \
  src/asm/notation/wait.c src/asm/notation/wait.h
