# The libraries that wavesh links, compiled for WebAssembly with their headers in include/.
# It runs in a folder that holds Debian's source packages, unpacked. Their own configure scripts would take longer
# than the compiling does, so each library's few settings are given here.
here := $(dir $(lastword $(MAKEFILE_LIST)))
folder_of = $(patsubst %/,%,$(wildcard $(1)-[0-9]*/))

lua := $(call folder_of,lua5.4)/src
lpeg := $(call folder_of,lua-lpeg)
pcre2 := $(call folder_of,pcre2)/src
elfutils := $(call folder_of,elfutils)
zstd := $(call folder_of,libzstd)/lib
zlib := $(call folder_of,zlib)
msgpack := $(call folder_of,msgpack-c)
yaml := $(call folder_of,libyaml)
iberty := $(call folder_of,libiberty)

sources = \
  $(filter-out %/lua.c %/luac.c,$(wildcard $(lua)/*.c)) \
  $(wildcard $(lpeg)/*.c) \
  $(patsubst %,$(pcre2)/pcre2_%.c,auto_possess chartables compile context error extuni find_bracket match \
    match_data newline ord2utf pattern_info script_run string_utils study tables ucd valid_utf xclass) \
  $(wildcard $(elfutils)/libelf/*.c $(elfutils)/libdw/*.c) $(elfutils)/lib/next_prime.c \
  $(elfutils)/lib/error.c $(elfutils)/libebl/eblclosebackend.c $(elfutils)/libdwelf/dwelf_dwarf_gnu_debugaltlink.c \
  $(wildcard $(zstd)/common/*.c $(zstd)/decompress/*.c) \
  $(filter-out $(zlib)/gz%,$(wildcard $(zlib)/*.c)) \
  $(wildcard $(msgpack)/src/*.c) \
  $(wildcard $(yaml)/src/*.c) \
  $(iberty)/libiberty/cp-demangle.c

CFLAGS = -Os -w -Iinclude

$(lua)/%.o: CFLAGS += -O2
$(pcre2)/%.o: CFLAGS += -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE -DHAVE_MEMMOVE
$(elfutils)/%.o: CFLAGS := -D_GNU_SOURCE -DHAVE_CONFIG_H -include libgen.h -Iconfig \
  $(addprefix -I$(elfutils)/,lib libelf libdw libdwelf libebl libdwfl libasm) $(CFLAGS)
$(zstd)/%.o: CFLAGS += -DZSTD_NO_INLINE -DZSTD_STRIP_ERROR_STRINGS
$(yaml)/%.o: CFLAGS += -DYAML_VERSION_STRING='""' -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=0 -DYAML_VERSION_PATCH=0
$(iberty)/%.o: CFLAGS += -DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_LIMITS_H -DHAVE_ALLOCA_H -I$(iberty)/include

# One archive holds them all. It takes the name of the only one that the project's Makefile asks for by name.
libiberty.a: $(sources:.c=.o)
	emar rcs $@ $^

$(sources:.c=.o) $(pcre2)/pcre2_chartables.c: include/.done

include/.done: $(here)libraries.mk
	mkdir -p config include/elfutils include/libiberty
	echo '#define DEB_HOST_MULTIARCH "wasm32"' >include/lua5.4-deb-multiarch.h
	cp $(pcre2)/config.h.generic $(pcre2)/config.h
	cp $(pcre2)/pcre2_chartables.c.dist $(pcre2)/pcre2_chartables.c
	cp $(pcre2)/pcre2.h.generic include/pcre2.h
	printf '#define %s 1\n' HAVE_ERR_H HAVE_DECL_MEMPCPY HAVE_DECL_MEMRCHR HAVE_DECL_REALLOCARRAY HAVE_STDATOMIC_H \
	  >config/config.h
	echo '#include <eu-config.h>' >>config/config.h
	cp $(addprefix $(lua)/,lua.h luaconf.h lualib.h lauxlib.h) $(zstd)/zstd.h $(zstd)/zstd_errors.h \
	  $(zlib)/zlib.h $(zlib)/zconf.h $(yaml)/include/yaml.h \
	  $(elfutils)/libelf/libelf.h $(elfutils)/libelf/gelf.h $(elfutils)/libelf/elf.h $(elfutils)/libdw/dwarf.h include
	cp $(elfutils)/libdw/libdw.h include/elfutils
	cp $(addprefix $(iberty)/include/,demangle.h libiberty.h ansidecl.h) include/libiberty
	cp -R $(msgpack)/include/. include
	for header in sysdep.h pack_template.h; do \
	  sed 's/@MSGPACK_ENDIAN_BIG_BYTE@/0/; s/@MSGPACK_ENDIAN_LITTLE_BYTE@/1/' $(msgpack)/cmake/$$header.in \
	    >include/msgpack/$$header; \
	done
	touch $@
