#ifndef WSH_LUA_SOURCE_H
#define WSH_LUA_SOURCE_H

#include "lua/binding.h"

#include <wavesh/program.h>

// The `report` of wsh_assembly_options, for a `context` that is a wsh_lua_list.
void wsh_lua_append_finding(void *list, const wsh_finding *finding);

#endif
