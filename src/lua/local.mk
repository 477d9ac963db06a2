binding_sources = \
  src/lua/binding.c src/lua/binding.h \
  src/lua/check.c \
  src/lua/debug.c src/lua/debug.h \
  src/lua/diag.c \
  src/lua/dispatch.c \
  src/lua/embedded.h \
  src/lua/explore.c \
  src/lua/finding.c \
  src/lua/inst.c \
  src/lua/interrupt.c \
  src/lua/kernel.h \
  src/lua/matrix.c \
  src/lua/memory.c \
  src/lua/module.c \
  src/lua/moment.c \
  src/lua/number.c \
  src/lua/open.c \
  src/lua/parts.h \
  src/lua/pattern.c \
  src/lua/session.c \
  src/lua/source.c src/lua/source.h \
  src/lua/sweep.c src/lua/sweep.h src/lua/sweep_passes.c \
  src/lua/system.c \
  src/lua/target.c \
  src/lua/wave.c \
  src/lua/workers.c src/lua/workers.h

noinst_LTLIBRARIES += libbinding.la
libbinding_la_SOURCES = $(binding_sources)
nodist_libbinding_la_SOURCES = generated/module_files.c
libbinding_la_LIBADD = $(PCRE2_LIBS)

# The module takes Lua's functions from the interpreter that loads it: a second copy of Lua would corrupt
# the first one's tables.
luaexecdir = $(libdir)/lua/5.4
luaexec_LTLIBRARIES = wavesh.la
wavesh_la_SOURCES =
wavesh_la_LIBADD = libbinding.la libcore.la
wavesh_la_LDFLAGS = -module -avoid-version -shared $(HIDE_LIBIBERTY)

# Every Lua file is embedded, but for the annotations. A folder's time changes when a file leaves it.
lua_tree := $(shell cd $(srcdir)/lua && find * -type d -o -name '[!.]*.lua' | LC_ALL=C sort)
module_tree = $(filter wavesh wavesh/%,$(lua_tree))
shell_tree = $(filter-out $(module_tree) meta meta/%,$(lua_tree))
embed = $(MKDIR_P) generated && $(LUA) $(srcdir)/src/lua/embed.lua $(1) $(srcdir)/lua $(filter %.lua,$(2)) $(3) \
  >$@.part && mv $@.part $@

generated/module_files.c: src/lua/embed.lua $(DKJSON) $(addprefix $(srcdir)/lua/,$(module_tree))
	$(AM_V_GEN)$(call embed,wsh_module_files,$(module_tree),wavesh.dkjson='$(DKJSON)')

generated/shell_files.c: src/lua/embed.lua $(addprefix $(srcdir)/lua/,$(shell_tree))
	$(AM_V_GEN)$(call embed,wsh_shell_files,$(shell_tree))

CLEANFILES += generated/module_files.c generated/shell_files.c
EXTRA_DIST += src/lua/embed.lua

# For editors: the bindings' annotations, and the module's Lua files, which carry their own.
annotated_files = $(addprefix lua/,$(filter %.lua,$(module_tree) $(filter meta/%,$(lua_tree))))
nobase_pkgdata_DATA = $(annotated_files)
