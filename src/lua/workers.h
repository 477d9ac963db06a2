// Lua work on all cores. A Lua state serves one thread, so the workers are forked processes: each inherits
// the whole state, and sends back strings.
#ifndef WSH_LUA_WORKERS_H
#define WSH_LUA_WORKERS_H

#include <lua.h>

// Adds wavesh.in_parallel to the table on top of the stack.
void wsh_lua_open_workers(lua_State *L);

#endif
