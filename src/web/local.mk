# The shell as WebAssembly, for a build that is configured for Emscripten. build.sh drives it.
EXTRA_DIST += $(addprefix src/web/,.npmrc build.sh eslint.config.js modules.d.ts package.json package-lock.json page \
  tools tsconfig.json wasm/libraries.mk worker)

if WEB
AM_CPPFLAGS += -include $(srcdir)/src/web/wasm/fma.h
# The page has to be small, and only the lane code has to be as fast as it can.
AM_CFLAGS += -Os -msimd128
lane_cflags += -O2

noinst_PROGRAMS = wavesh.mjs
wavesh_mjs_SOURCES = src/web/wasm/fma.c src/web/wasm/fma.h src/web/wasm/main.c src/web/wasm/no_solver.c
nodist_wavesh_mjs_SOURCES = generated/shell_files.c
wavesh_mjs_LDADD = libbinding.la libcore.la
# At -O1 the link skips Binaryen, which takes minutes and saves little. Lua and the assembler recurse, and
# overflow the default stack of 64 KB.
wavesh_mjs_LDFLAGS = -O1 -sASSERTIONS=0 -Wl,--strip-all --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker \
  -sDYNAMIC_EXECUTION=0 -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sMAXIMUM_MEMORY=2GB \
  -sEXPORTED_FUNCTIONS=_wsh_web_open,_wsh_web_ask,_free -sEXPORTED_RUNTIME_METHODS=ENV,FS,TTY,stringToNewUTF8,UTF8ToString

web-shell: $(BUILT_SOURCES) config.h
	$(MAKE) $(AM_MAKEFLAGS) wavesh.mjs
endif
