// Lua files that embed.lua has compiled into the program.
#ifndef WSH_LUA_EMBEDDED_H
#define WSH_LUA_EMBEDDED_H

#include <lauxlib.h>
#include <lua.h>

typedef struct wsh_lua_file {
    const char *name; // as `require` takes it; null past the last
    const char *bytecode;
    size_t size;
} wsh_lua_file;

extern const wsh_lua_file wsh_module_files[]; // lua/wavesh
extern const wsh_lua_file wsh_shell_files[];  // the rest of lua/

// Enters each file in package.preload. None is read before it is required.
void wsh_lua_preload(lua_State *L, const wsh_lua_file *files);

int luaopen_lpeg(lua_State *L);

// For a front end of the shell: enters the shell's files, and the library that they need.
static inline void wsh_lua_preload_shell(lua_State *L) {
    wsh_lua_preload(L, wsh_shell_files);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_lpeg);
    lua_setfield(L, -2, "lpeg");
    lua_pop(L, 1);
}

#endif
