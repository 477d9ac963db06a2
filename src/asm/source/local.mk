pkginclude_HEADERS += include/wavesh/hex.h include/wavesh/program.h
core_sources += \
  src/asm/source/expr.c src/asm/source/expr.h \
  src/asm/source/hex.c \
  src/asm/source/scan.c src/asm/source/scan.h
