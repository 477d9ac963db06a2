#ifndef WSH_LUA_SOURCE_H
#define WSH_LUA_SOURCE_H

#include "lua/binding.h"

#include <wavesh/program.h>

// The `report` of wsh_assembly_options, for a `context` that is a wsh_lua_list.
void wsh_lua_append_finding(void *list, const wsh_finding *finding);

// Machine code is a string. Lua would turn a number into its digits, which would then be decoded.
const char *wsh_lua_check_code(lua_State *L, int index, size_t *size);

#endif
