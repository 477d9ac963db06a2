pkginclude_HEADERS += include/wavesh/inst.h
core_sources += \
  src/asm/inst.h \
  src/asm/register.c src/asm/register.h
