pkginclude_HEADERS += include/wavesh/diag.h include/wavesh/support.h
core_sources += \
  src/base/bits.h \
  src/base/bytes.h \
  src/base/containers.c src/base/containers.h \
  src/base/diag.c src/base/diag.h \
  src/base/parallel.c src/base/parallel.h \
  src/base/clock.h \
  src/base/random.h \
  src/base/relay.c src/base/relay.h \
  src/base/spelling.c src/base/spelling.h \
  src/base/text.c src/base/text.h \
  src/base/word.c src/base/word.h
