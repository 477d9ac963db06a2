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
dnl Debian's static library is best, and not every linker can be asked for one by its file name.
AC_CACHE_CHECK([how to link LPeg], [wsh_cv_lpeg_libs], [
  wsh_cv_lpeg_libs=no
  saved_libs=$LIBS
  for flags in ${LPEG_LIBS:+"$LPEG_LIBS"} -l:liblua5.4-lpeg.a -llua5.4-lpeg -llpeg; do
    LIBS="$flags $LUA_LIBS $saved_libs"
    AC_LINK_IFELSE([AC_LANG_CALL([], [luaopen_lpeg])], [wsh_cv_lpeg_libs=$flags; break])
  done
  LIBS=$saved_libs])
AS_IF([test "$wsh_cv_lpeg_libs" = no], [AC_MSG_ERROR([LPeg is needed, as a library to link: see LPEG_LIBS])])
LPEG_LIBS=$wsh_cv_lpeg_libs

PKG_CHECK_MODULES([EDIT], [libedit])
PKG_CHECK_MODULES([PCRE2], [libpcre2-8])
PKG_CHECK_MODULES([ELF], [libelf libdw libzstd zlib])
PKG_CHECK_MODULES([MSGPACK], [msgpack-c], [], [PKG_CHECK_MODULES([MSGPACK], [msgpack])])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
AC_CHECK_HEADER([libiberty/demangle.h], [], [AC_MSG_ERROR([libiberty is needed, for the names of C++ kernels])])
PKG_CHECK_MODULES([MPFR], [mpfr], [AC_DEFINE([HAVE_MPFR], [1], [MPFR is there for the tests.])], [:])

AC_CANONICAL_HOST
# In a browser, threads need headers that not every web host can send.
AM_CONDITIONAL([WEB], [test "$host_os" = emscripten])
AM_COND_IF([WEB], [], [AC_SUBST([THREADS], [-pthread])])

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

dnl WSH_OPTIONAL_FLAG(VARIABLE, FLAG): VARIABLE is FLAG if a program compiles and links with it, and else empty.
AC_DEFUN([WSH_OPTIONAL_FLAG], [
  AC_CACHE_CHECK([whether $CC accepts $2], [wsh_cv_flag_$1], [
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $2"
    AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])], [wsh_cv_flag_$1=yes], [wsh_cv_flag_$1=no])
    CFLAGS=$saved_CFLAGS])
  AS_IF([test "$wsh_cv_flag_$1" = yes], [$1="$2"])
  AC_SUBST([$1])])

dnl gcc would turn a loop that clears or copies a few vectors into a string instruction, which is much slower.
WSH_OPTIONAL_FLAG([KEEP_LOOPS], [-fno-tree-loop-distribute-patterns])
dnl libiberty is a static library, whose symbols a shared one would otherwise export.
WSH_OPTIONAL_FLAG([HIDE_LIBIBERTY], [-Wl,--exclude-libs,libiberty.a])
dnl The dynamic linker searches libraries in order, and most of the symbols that it looks for are libc's.
WSH_OPTIONAL_FLAG([LIBC_FIRST], [-Wl,-lc])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile wavesh.pc:src/wavesh.pc.in wavesh-files.pc:src/files/wavesh-files.pc.in])
AC_OUTPUT
