# Each part adds its files to these lists in its own local.mk.
core_sources =      # libwavesh
lane_sources =      # libwavesh, compiled once per host ISA: see src/emu/engine.h
generated_sources = # libwavesh, written at build time
pkginclude_HEADERS = include/wavesh/wavesh.h
check_PROGRAMS =
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES)
# These folders need no lists, but a build leaves its test programs in one of them.
unlisted_files = $(shell cd $(srcdir) && find docs examples lua tests -type f ! -path '*/.*' ! -name '*.o')
EXTRA_DIST = LICENSE dev $(filter-out $(check_PROGRAMS),$(unlisted_files))

ACLOCAL_AMFLAGS = -I .aux/m4
AM_CPPFLAGS = -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -I$(srcdir)/include -I$(srcdir)/src -Igenerated -I$(srcdir)/tests/support \
  $(ELF_CFLAGS) $(MSGPACK_CFLAGS) $(YAML_CFLAGS) $(LUA_CFLAGS) $(PCRE2_CFLAGS) $(EDIT_CFLAGS)
# Without -ffp-contract=off the compiler fuses a * b + c, which changes results.
AM_CFLAGS = -std=c11 -Wall -Wextra $(WERROR) -ffp-contract=off -fvisibility=hidden $(THREADS)

# The shell, the module and the tests link this archive, so they start without a search for libraries.
noinst_LTLIBRARIES = libcore.la libbaseline.la
libcore_la_SOURCES = $(core_sources)
nodist_libcore_la_SOURCES = $(generated_sources)
libcore_la_LIBADD = libbaseline.la $(ELF_LIBS) $(MSGPACK_LIBS) $(YAML_LIBS) -liberty -lm

lane_cflags = $(AM_CFLAGS) -fno-math-errno -fno-trapping-math -ftree-vectorize $(KEEP_LOOPS)
libbaseline_la_SOURCES = $(lane_sources)
libbaseline_la_CFLAGS = $(lane_cflags) -DWSH_HOST=baseline
if WITH_AVX2
noinst_LTLIBRARIES += libavx2.la
libcore_la_LIBADD += libavx2.la
libavx2_la_SOURCES = $(lane_sources)
libavx2_la_CFLAGS = $(lane_cflags) -DWSH_HOST=avx2 -march=x86-64-v3
endif
if WITH_AVX512
noinst_LTLIBRARIES += libavx512.la
libcore_la_LIBADD += libavx512.la
libavx512_la_SOURCES = $(lane_sources)
libavx512_la_CFLAGS = $(lane_cflags) -DWSH_HOST=avx512 -march=x86-64-v4
endif

lib_LTLIBRARIES = libwavesh.la
libwavesh_la_SOURCES =
libwavesh_la_LIBADD = libcore.la
libwavesh_la_LDFLAGS = -version-info 1:0:0 -no-undefined $(HIDE_LIBIBERTY)

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = wavesh.pc

# What a test program links.
LDADD = libcore.la
AM_DEFAULT_SOURCE_EXT = .c

include src/base/local.mk
include src/isa/local.mk
include src/fp/local.mk
include src/asm/local.mk
include src/asm/source/local.mk
include src/emu/local.mk
include src/emu/salu/local.mk
include src/emu/valu/local.mk
include src/emu/matrix/local.mk
include src/emu/memory/local.mk
include src/loader/local.mk
include src/runtime/local.mk
include src/check/local.mk
include src/check/flow/local.mk
include src/debug/local.mk
include src/explore/local.mk
include src/explore/proof/local.mk
include src/explore/shorten/local.mk
include src/explore/sweep/local.mk
include src/lua/local.mk
include src/files/local.mk
include src/cli/local.mk
include src/web/local.mk

test_environment = WAVESH='$(abs_builddir)/wavesh' WAVESH_SOURCE='$(abs_srcdir)' WAVESH_BUILD='$(abs_builddir)' \
  LUA='$(LUA)' CC='$(CC)' CFLAGS='$(CFLAGS)' LUA_PATH='$(abs_srcdir)/tests/support/?.lua;;'

.PHONY: test-programs bench fuzzer print-tidy-flags

test-programs: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)

# ONLY='asm fp' picks the files whose paths hold one of those words.
check-local: all $(check_PROGRAMS)
	$(test_environment) $(LUA) $(srcdir)/tests/run.lua $(ONLY)

bench: test-programs
	for name in $(or $(ONLY),$(basename $(notdir $(wildcard $(srcdir)/tests/bench/*.lua)))); do \
	  $(test_environment) ./wavesh $(srcdir)/tests/bench/$$name.lua && echo || exit 1; \
	done

# Needs a build configured for libFuzzer, as `./dev fuzz` makes.
fuzzer: all
	$(LINK) $(DEFS) -I. $(AM_CPPFLAGS) -fsanitize=fuzzer $(srcdir)/tests/fuzz/$(FUZZER).c $(fuzzer_libraries)
	mv fuzzer fuzz-$(FUZZER)
fuzzer_libraries = generated/shell_files.c libbinding.la libcore.la $(LPEG_LIBS) $(LUA_LIBS)

print-tidy-flags:
	@echo -std=c11 -DWSH_HOST=baseline -I$(abs_builddir) -I$(abs_builddir)/generated \
	  $(subst -I$(srcdir),-I$(abs_srcdir),$(AM_CPPFLAGS))
