// Modules, dispatches and memory, for the other files of the Lua module.
#ifndef WSH_LUA_KERNEL_H
#define WSH_LUA_KERNEL_H

#include "lua/binding.h"

#include <wavesh/dispatch.h>

#define WSH_LUA_MODULE "wavesh.Module"
#define WSH_LUA_DISPATCH "wavesh.Dispatch"
#define WSH_LUA_BUFFER "wavesh.Buffer"

wsh_module *wsh_lua_check_module(lua_State *L, int index);

// The kernel that the value at `index` names; nil stands for the only one.
const wsh_kernel *wsh_lua_check_kernel(lua_State *L, int index, const wsh_module *module);

// Pushes { x, y, z }.
void wsh_lua_push_dimensions(lua_State *L, const uint32_t sizes[3]);

// Its handle keeps its buffers alive, and a snippet's wave.
wsh_dispatch *wsh_lua_check_dispatch(lua_State *L, int index);

// The memory of a module or a wave.
wsh_memory *wsh_lua_check_memory(lua_State *L, int index);

// The field `space` of a table of options, which may be absent.
wsh_space wsh_lua_option_space(lua_State *L, int index);

// Its field `steps`, with the flag that Ctrl-C sets.
wsh_run_limits wsh_lua_option_limits(lua_State *L, int index);

// For wsh_lua_open_kernel, once the module's type is defined.
void wsh_lua_open_memory(lua_State *L);
void wsh_lua_open_moment(lua_State *L);

enum { WSH_LUA_TYPICAL_WAVE_BYTES = 1 << 18 }; // registers and LDS
void wsh_lua_open_dispatch(lua_State *L);

// The address of the buffer at `index`, which must be in `memory`.
uint64_t wsh_lua_check_buffer_address(lua_State *L, int index, const wsh_memory *memory);

#endif
