// What the worker calls: a Lua state with the module and the shell's files in it. bridge.lua does the rest.
#include "lua/binding.h"
#include "lua/embedded.h"

#include <locale.h>
#include <lualib.h>
#include <string.h>

void wsh_web_open(const char *bridge);
const char *wsh_web_ask(const char *request);

static lua_State *interpreter;

// Runs the bridge's source, and leaves the function that it returns at the bottom of the stack.
void wsh_web_open(const char *bridge) {
    setlocale(LC_CTYPE, "");
    lua_State *L = interpreter = luaL_newstate();
    luaL_openlibs(L);
    luaL_requiref(L, "wavesh", luaopen_wavesh, false);
    wsh_lua_preload_shell(L);
    lua_settop(L, 0);
    if (luaL_loadbuffer(L, bridge, strlen(bridge), "@wavesh:bridge.lua") != LUA_OK) lua_error(L);
    lua_call(L, 0, 1);
}

// The answer lasts until the next request. The bridge catches the shell's errors, so any other aborts.
const char *wsh_web_ask(const char *request) {
    lua_State *L = interpreter;
    lua_settop(L, 1);
    lua_pushvalue(L, 1);
    lua_pushstring(L, request);
    lua_call(L, 1, 1);
    fflush(NULL);
    return lua_tostring(L, -1);
}
