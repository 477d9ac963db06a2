// wavesh.SweepPlan: a wsh_sweep, which lua/wavesh/sweep makes from words and builds its methods on.
#ifndef WSH_LUA_SWEEP_H
#define WSH_LUA_SWEEP_H

#include "lua/binding.h"

#define WSH_LUA_SWEEP_PLAN "wavesh.SweepPlan"

void wsh_lua_open_sweep(lua_State *L);
void wsh_lua_add_sweep_passes(lua_State *L);

// The value at an index of an axis: its label, or else its bits.
void wsh_lua_push_axis_value(lua_State *L, const wsh_axis *axis, uint64_t index);

#endif
