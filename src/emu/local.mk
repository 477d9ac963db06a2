pkginclude_HEADERS += include/wavesh/explain.h include/wavesh/wave.h
core_sources += \
  src/emu/caveat.c src/emu/caveat.h \
  src/emu/code.c src/emu/code.h \
  src/emu/element.c src/emu/element.h \
  src/emu/engine.c src/emu/engine.h \
  src/emu/explain.c src/emu/trace.h \
  src/emu/families.h \
  src/emu/footprint.c src/emu/footprint.h \
  src/emu/indexing.h \
  src/emu/integer.h \
  src/emu/mode.c src/emu/mode.h \
  src/emu/notes.c src/emu/notes.h \
  src/emu/observer.h \
  src/emu/op.c src/emu/op.h \
  src/emu/registers.c \
  src/emu/state.h \
  src/emu/wave.c
lane_sources += src/emu/chain.c src/emu/chain.h
check_PROGRAMS += tests/emu/random_words_test
