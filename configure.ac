AC_PREREQ([2.69])
AC_INIT([wavesh], [0.1.0])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_MACRO_DIRS([.aux/m4])
AC_CONFIG_SRCDIR([include/wavesh/wavesh.h])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

PKG_PROG_PKG_CONFIG
lua_package=lua5.4
for name in lua5.4 lua-5.4 lua54 lua; do
  PKG_CHECK_EXISTS([$name >= 5.4 $name < 5.5], [lua_package=$name; break])
done
PKG_CHECK_MODULES([LUA], [$lua_package])
AC_PATH_PROGS([LUA], [lua5.4 lua-5.4 lua54 lua])
AS_IF([test -z "$LUA"], [AC_MSG_ERROR([the Lua 5.4 interpreter is needed to compile the ISA tables])])

# These two Lua libraries become part of the program, so that it needs neither when it runs.
AC_ARG_VAR([DKJSON], [the path of dkjson.lua])
AC_ARG_VAR([LPEG_LIBS], [linker flags for LPeg])
AS_IF([test -z "$DKJSON"], [DKJSON=$("$LUA" -e 'io.write(package.searchpath("dkjson", package.path) or "")')])
AS_IF([test ! -f "$DKJSON"], [AC_MSG_ERROR([the Lua library dkjson is needed])])
: "${LPEG_LIBS:=-l:liblua5.4-lpeg.a}"
saved_libs=$LIBS
LIBS="$LPEG_LIBS $LUA_LIBS $LIBS"
AC_CHECK_FUNC([luaopen_lpeg], [], [AC_MSG_ERROR([LPeg is needed, as a library to link: see LPEG_LIBS])])
LIBS=$saved_libs

PKG_CHECK_MODULES([EDIT], [libedit])
PKG_CHECK_MODULES([PCRE2], [libpcre2-8])
PKG_CHECK_MODULES([ELF], [libelf libdw libzstd zlib])
PKG_CHECK_MODULES([MSGPACK], [msgpack-c], [], [PKG_CHECK_MODULES([MSGPACK], [msgpack])])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
AC_CHECK_HEADER([libiberty/demangle.h], [], [AC_MSG_ERROR([libiberty is needed, for the names of C++ kernels])])
PKG_CHECK_MODULES([MPFR], [mpfr], [AC_DEFINE([HAVE_MPFR], [1], [MPFR is there for the tests.])], [:])

AC_CANONICAL_HOST
AS_CASE([$host_cpu], [x86_64], [default_vectors="avx2 avx512"], [default_vectors=no])
AC_ARG_WITH([vectors],
  [AS_HELP_STRING([--with-vectors=LIST], [x86 builds of the lane code: any of "avx2 avx512", or "no"])],
  [], [with_vectors=yes])
AS_IF([test "$with_vectors" = yes], [with_vectors=$default_vectors])
AS_CASE([$with_vectors], [*avx2*], [avx2=1], [avx2=0])
AS_CASE([$with_vectors], [*avx512*], [avx512=1], [avx512=0])
AC_DEFINE_UNQUOTED([WSH_WITH_AVX2], [$avx2], [Lane code is also built for AVX2.])
AC_DEFINE_UNQUOTED([WSH_WITH_AVX512], [$avx512], [Lane code is also built for AVX-512.])
AM_CONDITIONAL([WITH_AVX2], [test $avx2 = 1])
AM_CONDITIONAL([WITH_AVX512], [test $avx512 = 1])

dnl gcc would turn a loop that clears or copies a few vectors into a string instruction, which is much slower.
AC_CACHE_CHECK([whether $CC accepts -fno-tree-loop-distribute-patterns], [wsh_cv_keeps_loops], [
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Werror -fno-tree-loop-distribute-patterns"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([int unused;])], [wsh_cv_keeps_loops=yes], [wsh_cv_keeps_loops=no])
  CFLAGS=$saved_CFLAGS])
AS_IF([test "$wsh_cv_keeps_loops" = yes], [AC_SUBST([KEEP_LOOPS], [-fno-tree-loop-distribute-patterns])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile wavesh.pc:src/wavesh.pc.in wavesh-files.pc:src/files/wavesh-files.pc.in])
AC_OUTPUT
