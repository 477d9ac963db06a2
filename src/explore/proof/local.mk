core_sources += src/explore/proof/build.c
core_sources += src/explore/proof/floats.c
core_sources += src/explore/proof/formula.h src/explore/proof/machine.h
core_sources += src/explore/proof/flow.c
core_sources += src/explore/proof/memory.c
core_sources += src/explore/proof/solver.c src/explore/proof/solver.h
core_sources += src/explore/proof/store.c src/explore/proof/store.h src/explore/proof/term.h src/explore/proof/values.c
core_sources += src/explore/proof/step.c
