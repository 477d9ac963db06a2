pkginclude_HEADERS += include/wavesh/dispatch.h
core_sources += \
  src/runtime/abi.c src/runtime/abi.h \
  src/runtime/arguments.c \
  src/runtime/cluster.c \
  src/runtime/dispatch.c src/runtime/dispatch.h \
  src/runtime/grid.c \
  src/runtime/printf/buffered.c src/runtime/printf/buffered.h \
  src/runtime/printf/format.c src/runtime/printf/format.h \
  src/runtime/printf/hostcall.c src/runtime/printf/hostcall.h \
  src/runtime/registers.c \
  src/runtime/schedule.c src/runtime/schedule.h \
  src/runtime/snapshot.c \
  src/runtime/stretch.c src/runtime/stretch.h \
  src/runtime/turns.c src/runtime/turns.h \
  src/runtime/workers.c src/runtime/workers.h
