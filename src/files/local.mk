pkginclude_HEADERS += include/wavesh/files.h
lib_LTLIBRARIES += libwavesh-files.la
libwavesh_files_la_SOURCES = src/files/comparison.c
libwavesh_files_la_LIBADD = libbinding.la libwavesh.la $(LUA_LIBS) -lm
libwavesh_files_la_LDFLAGS = -version-info 0:0:0 -no-undefined
pkgconfig_DATA += wavesh-files.pc

check_PROGRAMS += tests/explore/files_api_test
tests_explore_files_api_test_LDADD = libwavesh-files.la libwavesh.la
