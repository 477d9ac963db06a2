// Source files, hex text and listings.
#include "lua/binding.h"

void wsh_lua_open_source(lua_State *L) { (void)L; }
