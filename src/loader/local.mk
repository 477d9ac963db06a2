pkginclude_HEADERS += include/wavesh/module.h
core_sources += \
  src/loader/bundle.c \
  src/loader/code_object.c \
  src/loader/elf_file.c src/loader/elf_file.h \
  src/loader/join.c \
  src/loader/lines.c \
  src/loader/load.c \
  src/loader/mangling.c src/loader/mangling.h \
  src/loader/metadata.c \
  src/loader/module.c src/loader/module.h \
  src/loader/program.c \
  src/loader/relocate.c src/loader/relocate.h \
  src/loader/unpack.h \
  src/loader/version2.c
