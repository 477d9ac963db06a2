// wavesh.Moment: a wave and its memory as they once were.
#include "lua/kernel.h"

#define MOMENT "wavesh.Moment"

static void destroy(void *moment) { wsh_moment_free(moment); }

static const wsh_moment *check_moment(lua_State *L, int index) {
    return wsh_lua_check_handle(L, index, MOMENT);
}

static int new_moment(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, MOMENT, destroy);
    wsh_diag diag;
    handle->object = wsh_moment_new(wave, &diag);
    if (!handle->object) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_account(L, WSH_LUA_TYPICAL_WAVE_BYTES);
    return 1;
}

static int restore(lua_State *L) {
    wsh_diag diag;
    if (wsh_moment_restore(check_moment(L, 1), wsh_lua_check_wave(L, 2), &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    return 0;
}

static int wave(lua_State *L) {
    wsh_diag diag;
    wsh_wave *copy = wsh_wave_clone(wsh_moment_wave(check_moment(L, 1)), &diag);
    if (!copy) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_push_wave(L, copy);
    return 1;
}

static int size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wsh_moment_size(check_moment(L, 1)));
    return 1;
}

static int equals(lua_State *L) {
    lua_pushboolean(L, wsh_moments_are_equal(check_moment(L, 1), check_moment(L, 2)));
    return 1;
}

enum { EARLIER = 1, LATER, CHANGES };

static void add_change(void *context, const wsh_memory_change *change) {
    lua_State *L = context;
    lua_createtable(L, 0, 5);
    wsh_lua_set_string(L, "space", wsh_space_name(change->space));
    wsh_lua_set_integer(L, "lane", change->lane);
    wsh_lua_set_integer(L, "address", (lua_Integer)change->address);
    lua_pushlstring(L, (const char *)change->earlier, change->size);
    lua_setfield(L, -2, "earlier");
    lua_pushlstring(L, (const char *)change->later, change->size);
    lua_setfield(L, -2, "later");
    wsh_lua_append(L, CHANGES);
}

static int changes(lua_State *L) {
    lua_settop(L, LATER);
    lua_newtable(L);
    wsh_moment_changes(check_moment(L, EARLIER), check_moment(L, LATER), (wsh_change_sink){add_change, L});
    return 1;
}

void wsh_lua_open_moment(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"restore", restore}, {"wave", wave},       {"size", size},
        {"equals", equals},   {"changes", changes}, {NULL, NULL},
    };
    wsh_lua_define_type(L, MOMENT, methods, NULL, NULL);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, (const luaL_Reg[]){{"moment", new_moment}, {NULL, NULL}});
}
