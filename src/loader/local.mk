pkginclude_HEADERS += include/wavesh/dispatch.h include/wavesh/module.h
core_sources += \
  src/loader/abi.c src/loader/abi.h \
  src/loader/arguments.c \
  src/loader/bundle.c \
  src/loader/caveats.c src/loader/caveats.h \
  src/loader/code_object.c src/loader/code_object.h \
  src/loader/dispatch.c src/loader/dispatch.h \
  src/loader/lines.c \
  src/loader/mangling.c src/loader/mangling.h \
  src/loader/metadata.c \
  src/loader/module.c src/loader/module.h \
  src/loader/program.c \
  src/loader/registers.c \
  src/loader/relocate.c \
  src/loader/schedule.c src/loader/schedule.h \
  src/loader/snapshot.c
