// Matrix operands and their layouts.
#include "lua/binding.h"

void wsh_lua_open_matrix(lua_State *L) { (void)L; }
