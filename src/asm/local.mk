pkginclude_HEADERS += include/wavesh/inst.h
core_sources += \
  src/asm/catalog.c \
  src/asm/check.c \
  src/asm/constant.c src/asm/constant.h \
  src/asm/decode.c \
  src/asm/encode.c \
  src/asm/example.c \
  src/asm/inspect.c \
  src/asm/inst.c src/asm/inst.h \
  src/asm/kind.c src/asm/kind.h \
  src/asm/mnemonic.c \
  src/asm/parse.c src/asm/parse.h \
  src/asm/print.c \
  src/asm/register.c src/asm/register.h \
  src/asm/kinds/buses.c \
  src/asm/kinds/dpp.c \
  src/asm/kinds/implied.c \
  src/asm/kinds/matrix.c \
  src/asm/kinds/meanings.c \
  src/asm/kinds/numbers.c src/asm/kinds/numbers.h \
  src/asm/kinds/operands.c src/asm/kinds/operands.h \
  src/asm/kinds/selects.c \
  src/asm/kinds/written.c

check_PROGRAMS += tests/asm/any_bytes_test
