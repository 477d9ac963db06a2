// Handles, lists, records and options: the plumbing of every binding.
#include "lua/binding.h"

#include <string.h>

static int index_handle(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(2)) == LUA_TNIL) return 1;
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int collect_handle(lua_State *L) {
    wsh_lua_handle *handle = lua_touserdata(L, 1);
    if (!handle || !handle->destroy || !handle->object) return 0;
    void *object = handle->object;
    handle->object = NULL;
    handle->destroy(object);
    return 0;
}

// How many callbacks are running, each inside a call into the library.
static unsigned *callback_depth(lua_State *L) {
    static const char key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TNIL) {
        lua_pop(L, 1);
        *(unsigned *)lua_newuserdatauv(L, sizeof(unsigned), 0) = 0;
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
    }
    unsigned *depth = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return depth;
}

int wsh_lua_call_back(lua_State *L, int arguments, int results) {
    unsigned *depth = callback_depth(L);
    ++*depth;
    int status = lua_pcall(L, arguments, results, 0);
    --*depth;
    return status;
}

int wsh_lua_close_handle(lua_State *L) {
    wsh_lua_handle *handle = lua_touserdata(L, 1);
    if (!handle || !handle->destroy) return 0;
    handle->is_closed = true;
    return handle->is_lent || *callback_depth(L) ? 0 : collect_handle(L);
}

static void add_functions(lua_State *L, const char *type, const char *kind, const luaL_Reg *functions) {
    if (!functions) return;
    luaL_getmetatable(L, type);
    lua_getfield(L, -1, kind);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 2);
}

void wsh_lua_add_methods(lua_State *L, const char *type, const luaL_Reg *methods) {
    add_functions(L, type, "methods", methods);
}

void wsh_lua_add_properties(lua_State *L, const char *type, const luaL_Reg *properties) {
    add_functions(L, type, "properties", properties);
}

void wsh_lua_define_type(lua_State *L, const char *type, const luaL_Reg *methods, const luaL_Reg *properties,
                         const luaL_Reg *metamethods) {
    static const luaL_Reg lifetime[] = {
        {"__gc", collect_handle}, {"__close", wsh_lua_close_handle}, {NULL, NULL}};
    callback_depth(L); // is made now, since a callback must not raise an error
    int module = lua_gettop(L), metatable = module + 1;
    luaL_newmetatable(L, type);
    luaL_setfuncs(L, lifetime, 0);
    if (metamethods) luaL_setfuncs(L, metamethods, 0);

    luaL_getsubtable(L, metatable, "methods");
    lua_pushvalue(L, -1);
    lua_setfield(L, module, type + strlen("wavesh."));
    luaL_getsubtable(L, metatable, "properties");
    lua_pushcclosure(L, index_handle, 2);
    lua_setfield(L, metatable, "__index");
    lua_pop(L, 1);

    wsh_lua_add_methods(L, type, methods);
    wsh_lua_add_properties(L, type, properties);
}

wsh_lua_handle *wsh_lua_new_handle(lua_State *L, const char *type, void (*destroy)(void *object)) {
    wsh_lua_handle *handle = lua_newuserdatauv(L, sizeof *handle, 1);
    *handle = (wsh_lua_handle){.destroy = destroy};
    luaL_setmetatable(L, type);
    return handle;
}

void *wsh_lua_check_handle(lua_State *L, int index, const char *type) {
    const wsh_lua_handle *handle = luaL_checkudata(L, index, type);
    if (!handle->object || handle->is_closed) wsh_lua_fail(L, "this %s has been closed", type);
    return handle->object;
}

void wsh_lua_push_attachments(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_getiuservalue(L, index, 1) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, 1);
}

void wsh_lua_account(lua_State *L, size_t bytes) {
    enum { MOST_KIB = 1 << 20 };
    size_t kib = bytes / 1024;
    if (kib > 0 && lua_gc(L, LUA_GCISRUNNING) > 0)
        lua_gc(L, LUA_GCSTEP, kib < MOST_KIB ? (int)kib : MOST_KIB);
}

wsh_lua_list wsh_lua_new_list(lua_State *L) {
    lua_newtable(L);
    return (wsh_lua_list){L, lua_gettop(L), NULL};
}

void wsh_lua_append(lua_State *L, int index) { lua_rawseti(L, index, (lua_Integer)lua_rawlen(L, index) + 1); }

static void append_diag(void *context, const wsh_diag *diag) {
    const wsh_lua_list *list = context;
    wsh_lua_push_diag(list->L, diag, list->text);
    wsh_lua_append(list->L, list->index);
}

static void append_name(void *context, const char *name) {
    const wsh_lua_list *list = context;
    lua_pushstring(list->L, name);
    wsh_lua_append(list->L, list->index);
}

wsh_reporter wsh_lua_reporter(wsh_lua_list *list) { return (wsh_reporter){append_diag, list}; }
wsh_name_sink wsh_lua_name_sink(wsh_lua_list *list) { return (wsh_name_sink){append_name, list}; }

void wsh_lua_set_string(lua_State *L, const char *key, const char *value) {
    if (!value || !value[0]) return;
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

void wsh_lua_set_integer(lua_State *L, const char *key, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

void wsh_lua_set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

static bool is_listed(const char *const *keys, const char *key) {
    while (*keys && strcmp(*keys, key) != 0) keys++;
    return *keys != NULL;
}

void wsh_lua_check_options(lua_State *L, int index, const char *const *keys) {
    if (lua_isnoneornil(L, index)) return;
    index = lua_absindex(L, index);
    luaL_checktype(L, index, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING && is_listed(keys, lua_tostring(L, -2))) continue;
        wsh_diag diag = {.status = WSH_BAD_INPUT};
        snprintf(diag.message, sizeof diag.message, "unknown option '%s'", luaL_tolstring(L, -2, NULL));
        lua_pushfstring(L, "the options are %s", keys[0]);
        for (const char *const *key = keys + 1; *key; key++) {
            lua_pushfstring(L, ", %s", *key);
            lua_concat(L, 2);
        }
        snprintf(diag.note, sizeof diag.note, "%s", lua_tostring(L, -1));
        wsh_lua_raise(L, &diag, NULL);
    }
}

// Pushes the option, unless it is absent.
static bool push_option(lua_State *L, int index, const char *key, int type) {
    if (lua_isnoneornil(L, index)) return false;
    luaL_checktype(L, index, LUA_TTABLE);
    int found = lua_getfield(L, index, key);
    if (found == type) return true;
    if (found != LUA_TNIL)
        wsh_lua_fail(L, "option '%s' must be a %s, not a %s", key, lua_typename(L, type),
                     lua_typename(L, found));
    lua_pop(L, 1);
    return false;
}

bool wsh_lua_option_boolean(lua_State *L, int index, const char *key, bool fallback) {
    if (!push_option(L, index, key, LUA_TBOOLEAN)) return fallback;
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

lua_Integer wsh_lua_option_integer(lua_State *L, int index, const char *key, lua_Integer fallback) {
    if (!push_option(L, index, key, LUA_TNUMBER)) return fallback;
    int whole;
    lua_Integer value = lua_tointegerx(L, -1, &whole);
    if (!whole) wsh_lua_fail(L, "option '%s' must be a whole number", key);
    lua_pop(L, 1);
    return value;
}

const char *wsh_lua_option_string(lua_State *L, int index, const char *key, const char *fallback) {
    if (!push_option(L, index, key, LUA_TSTRING)) return fallback;
    const char *value = lua_tostring(L, -1); // the table keeps it alive
    lua_pop(L, 1);
    return value;
}
