// Debugging sessions.
#include "lua/binding.h"

void wsh_lua_open_debug(lua_State *L) { (void)L; }
