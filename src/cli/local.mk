bin_PROGRAMS = wavesh
wavesh_SOURCES = src/cli/cleanup.c src/cli/cleanup.h src/cli/editor.c src/cli/editor.h src/cli/heap.c src/cli/heap.h \
  src/cli/main.c
nodist_wavesh_SOURCES = generated/shell_files.c
wavesh_LDFLAGS = $(LIBC_FIRST)
wavesh_LDADD = libbinding.la libcore.la $(LPEG_LIBS) $(LUA_LIBS) $(EDIT_LIBS)

dist_man_MANS = docs/wavesh.1

# bash-completion finds a file by the name of its command.
completiondir = $(datadir)/bash-completion/completions
completion_DATA = generated/wavesh
generated/wavesh: src/cli/completion.bash
	$(AM_V_GEN)$(MKDIR_P) generated && cp $(srcdir)/src/cli/completion.bash $@
CLEANFILES += generated/wavesh
EXTRA_DIST += src/cli/completion.bash
