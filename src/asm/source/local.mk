pkginclude_HEADERS += include/wavesh/hex.h include/wavesh/program.h

# Source files, hex text and listings.
core_sources += \
  src/asm/source/amdgpu.c \
  src/asm/source/assembler.h \
  src/asm/source/condition.c \
  src/asm/source/data.c \
  src/asm/source/declaration.c \
  src/asm/source/descriptor.c src/asm/source/descriptor.h \
  src/asm/source/disassemble.c \
  src/asm/source/formula.c \
  src/asm/source/hex.c \
  src/asm/source/hex_dump.c src/asm/source/hex_dump.h \
  src/asm/source/include.c \
  src/asm/source/input.c \
  src/asm/source/kernel_code.c \
  src/asm/source/listing.c \
  src/asm/source/macro.c \
  src/asm/source/output.h \
  src/asm/source/program.c \
  src/asm/source/section.c \
  src/asm/source/statement.c \
  src/asm/source/symbol.c \
  src/asm/source/target.c
