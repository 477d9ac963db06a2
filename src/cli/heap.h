// An allocator for the program's one Lua state. Start-up makes tens of thousands of small objects, and malloc
// and free would take a fifth of its time.
#ifndef WSH_CLI_HEAP_H
#define WSH_CLI_HEAP_H

#include <lua.h>

// The state must have come from luaL_newstate.
void wsh_use_quick_heap(lua_State *L);

#endif
