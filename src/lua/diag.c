// Diagnostics as Lua tables. lua/wavesh/diagnostic.lua gives them their methods.
#include "lua/binding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIAGNOSTIC "wavesh.Diagnostic"
#define DEFERRED_ERROR "wavesh.deferred_error"

static const char *const status_names[] = {
    [WSH_OK] = "ok",
    [WSH_BAD_INPUT] = "bad_input",
    [WSH_ILLEGAL] = "illegal",
    [WSH_NOT_EMULATED] = "not_emulated",
    [WSH_FAULT] = "fault",
    [WSH_LIMIT] = "limit",
    [WSH_INTERRUPTED] = "interrupted",
    [WSH_NO_MEMORY] = "no_memory",
    [WSH_IO] = "io",
};

void wsh_lua_push_diag(lua_State *L, const wsh_diag *diag, const char *text) {
    luaL_checkstack(L, 3, NULL);
    lua_createtable(L, 0, 6);
    wsh_lua_set_string(L, "status", status_names[diag->status]);
    lua_pushstring(L, diag->message);
    lua_setfield(L, -2, "message");
    wsh_lua_set_string(L, "note", diag->note);
    if (text && diag->span.length > 0) {
        wsh_lua_set_string(L, "text", text);
        wsh_lua_set_integer(L, "column", diag->span.offset + 1);
        wsh_lua_set_integer(L, "length", diag->span.length);
    }
    luaL_setmetatable(L, DIAGNOSTIC);
}

void wsh_lua_defer_error(lua_State *L) { lua_setfield(L, LUA_REGISTRYINDEX, DEFERRED_ERROR); }

static bool push_deferred_error(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, DEFERRED_ERROR) == LUA_TNIL) return false;
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, DEFERRED_ERROR);
    return true;
}

void wsh_lua_raise(lua_State *L, const wsh_diag *diag, const char *text) {
    bool stopped = diag->status == WSH_INTERRUPTED;
    if (stopped) wsh_lua_take_interrupt(L);
    if (!stopped || !push_deferred_error(L)) wsh_lua_push_diag(L, diag, text);
    lua_error(L);
    abort(); // lua_error does not return, but is not declared so
}

void wsh_lua_fail(lua_State *L, const char *format, ...) {
    wsh_diag diag = {.status = WSH_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diag.message, sizeof diag.message, format, arguments);
    va_end(arguments);
    wsh_lua_raise(L, &diag, NULL);
}

int wsh_lua_refuse(lua_State *L, const wsh_diag *diag, const char *text) {
    luaL_pushfail(L);
    wsh_lua_push_diag(L, diag, text);
    return 2;
}

static int read_diag(lua_State *L) {
    wsh_diag *diag = lua_touserdata(L, 2);
    const bool is_diagnostic = lua_istable(L, 1);
    const char *message = is_diagnostic ? wsh_lua_option_string(L, 1, "message", "") : lua_tostring(L, 1);
    snprintf(diag->message, sizeof diag->message, "%s", message ? message : "");
    if (!is_diagnostic) return 0;
    snprintf(diag->note, sizeof diag->note, "%s", wsh_lua_option_string(L, 1, "note", ""));
    const char *status = wsh_lua_option_string(L, 1, "status", "");
    for (wsh_status each = WSH_BAD_INPUT; each <= WSH_IO; each++)
        if (strcmp(status, status_names[each]) == 0) diag->status = each;
    return 0;
}

wsh_status wsh_lua_call_for_c(lua_State *L, int arguments, int results, wsh_diag *diag) {
    const int outcome = lua_pcall(L, arguments, results, 0);
    if (outcome == LUA_OK) return WSH_OK;
    wsh_diag failure = {.status = outcome == LUA_ERRMEM ? WSH_NO_MEMORY : WSH_BAD_INPUT};
    lua_pushcfunction(L, read_diag);
    lua_insert(L, -2);
    lua_pushlightuserdata(L, &failure);
    if (lua_pcall(L, 2, 0, 0) != LUA_OK) lua_pop(L, 1);
    if (diag) *diag = failure;
    return failure.status;
}

static int edit_distance(lua_State *L) {
    size_t length, name_length;
    const char *word = luaL_checklstring(L, 1, &length), *name = luaL_checklstring(L, 2, &name_length);
    lua_pushinteger(L, (lua_Integer)wsh_edit_distance(word, length, name, name_length));
    return 1;
}

void wsh_lua_open_diag(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"edit_distance", edit_distance}, {NULL, NULL}}, 0);
    luaL_newmetatable(L, DIAGNOSTIC);
    lua_setfield(L, -2, "Diagnostic");
}
