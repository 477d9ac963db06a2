// Memory, code objects and launches.
#include "lua/binding.h"

void wsh_lua_open_kernel(lua_State *L) { (void)L; }
