// The wavesh module: the C bindings, and then lua/wavesh/init.lua, which completes them.
#include "config.h"
#include "lua/binding.h"
#include "lua/embedded.h"

static int load_embedded(lua_State *L) {
    const wsh_lua_file *file = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbufferx(L, file->bytecode, file->size, file->name, "b") != LUA_OK) return lua_error(L);
    lua_pushstring(L, file->name);
    lua_call(L, 1, 1);
    return 1;
}

void wsh_lua_preload(lua_State *L, const wsh_lua_file *files) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const wsh_lua_file *file = files; file->name; file++) {
        lua_pushlightuserdata(L, (void *)file);
        lua_pushcclosure(L, load_embedded, 1);
        lua_setfield(L, -2, file->name);
    }
    lua_pop(L, 1);
}

int luaopen_wavesh(lua_State *L) {
    luaL_checkversion(L);
    wsh_lua_preload(L, wsh_module_files);

    enum { ROOM_FOR_NAMES = 128 }; // growing a table step by step is slow
    lua_createtable(L, 0, ROOM_FOR_NAMES);
    wsh_lua_set_string(L, "version", PACKAGE_VERSION);
    wsh_lua_open_diag(L);
    wsh_lua_open_interrupt(L);
    wsh_lua_open_target(L);
    wsh_lua_open_inst(L);
    wsh_lua_open_wave(L);
    wsh_lua_open_number(L);
    wsh_lua_open_pattern(L);
    wsh_lua_open_system(L);
    wsh_lua_open_source(L);
    wsh_lua_open_matrix(L);
    wsh_lua_open_kernel(L);
    wsh_lua_open_debug(L);
    wsh_lua_open_explore(L);

    // The module's Lua files require it in their turn.
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "wavesh");
    lua_pop(L, 1);

    lua_getglobal(L, "require");
    lua_pushliteral(L, "wavesh.init");
    lua_call(L, 1, 0);
    return 1;
}
