bin_PROGRAMS = wavesh
wavesh_SOURCES = src/cli/editor.c src/cli/editor.h src/cli/main.c
nodist_wavesh_SOURCES = generated/shell_files.c
wavesh_LDADD = libbinding.la $(LUA_LIBS) $(EDIT_LIBS)
