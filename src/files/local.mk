pkginclude_HEADERS += include/wavesh/files.h
lib_LTLIBRARIES += libwavesh-files.la
libwavesh_files_la_SOURCES = src/files/comparison.c
# Programs link libwavesh too, as pkg-config tells them. Naming it here would make libtool link again at `make install`,
# which then refuses any other prefix than the one that was configured.
libwavesh_files_la_LIBADD = libbinding.la $(LUA_LIBS) -lm
libwavesh_files_la_LDFLAGS = -version-info 0:0:0
pkgconfig_DATA += wavesh-files.pc

check_PROGRAMS += tests/explore/files_api_test
tests_explore_files_api_test_LDADD = libwavesh-files.la libwavesh.la
