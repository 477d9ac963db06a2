// Ctrl-C, for a host that forwards it. The module installs no signal handler of its own.
#include "lua/binding.h"

#define INTERRUPT "wavesh.interrupt"

typedef struct interrupt {
    volatile sig_atomic_t pending;
    unsigned deferrals;
} interrupt;

static interrupt *interrupt_of(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, INTERRUPT);
    interrupt *state = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return state;
}

volatile sig_atomic_t *wsh_lua_interrupt_flag(lua_State *L) { return &interrupt_of(L)->pending; }

bool wsh_lua_take_interrupt(lua_State *L) {
    interrupt *state = interrupt_of(L);
    if (!state->pending) return false;
    state->pending = 0;
    return true;
}

static void raise_if_due(lua_State *L) {
    const interrupt *state = interrupt_of(L);
    if (!state->pending || state->deferrals > 0) return;
    wsh_lua_raise(L, &(wsh_diag){.status = WSH_INTERRUPTED, .message = "interrupted"}, NULL);
}

void wsh_lua_interrupt_hook(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_sethook(L, NULL, 0, 0);
    raise_if_due(L);
}

static int interrupted(lua_State *L) {
    lua_pushboolean(L, wsh_lua_take_interrupt(L));
    return 1;
}

static int defer_interrupts(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    interrupt *state = interrupt_of(L);
    state->deferrals++;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    state->deferrals--;
    if (status != LUA_OK) return lua_error(L);
    luaL_checkstack(L, 1, NULL);
    raise_if_due(L);
    return lua_gettop(L);
}

void wsh_lua_open_interrupt(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"interrupted", interrupted},
        {"defer_interrupts", defer_interrupts},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    if (interrupt_of(L)) return; // the host holds its address
    interrupt *state = lua_newuserdatauv(L, sizeof *state, 0);
    *state = (interrupt){0};
    lua_setfield(L, LUA_REGISTRYINDEX, INTERRUPT);
}
