pkginclude_HEADERS += include/wavesh/dispatch.h include/wavesh/module.h
core_sources += \
  src/loader/dispatch.h
