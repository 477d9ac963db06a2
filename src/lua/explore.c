// Explanations, sweeps and comparisons.
#include "lua/binding.h"

void wsh_lua_open_explore(lua_State *L) { (void)L; }
