#ifndef WSH_LUA_SOURCE_H
#define WSH_LUA_SOURCE_H

#include "lua/binding.h"

#include <wavesh/program.h>

// Reads the options `permissive`, `include` and `defsym`, and pushes a few values that keep them alive. The
// caller sets the `context` to the wsh_lua_list that is to get the findings.
wsh_assembly_options wsh_lua_source_options(lua_State *L, int index);

// Machine code is a string. Lua would turn a number into its digits, which would then be decoded.
const char *wsh_lua_check_code(lua_State *L, int index, size_t *size);

#endif
