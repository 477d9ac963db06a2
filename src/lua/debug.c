// wavesh.Monitor: checks, statistics and a hook on one wave.
#include "lua/debug.h"

#include "lua/kernel.h"

#define MONITOR_STATE "wavesh.MonitorState"
#define CALLBACKS "wavesh.callbacks" // finds a callback's userdata by its address, without keeping it alive

enum { CALLBACK_FUNCTION = 1, CALLBACK_WAVES, CALLBACK_STACK = 8 };

typedef struct invocation {
    const wsh_lua_callback *callback;
    const wsh_wave *wave;
    const wsh_inst *inst;
} invocation;

// All that may raise an error happens here, under lua_pcall, so that none unwinds the emulator.
static int invoke(lua_State *L) {
    const invocation *call = lua_touserdata(L, 1);
    const int self = 2;
    if (lua_isnil(L, self)) return 0;
    lua_getiuservalue(L, self, CALLBACK_WAVES);
    lua_getiuservalue(L, self, CALLBACK_FUNCTION);
    lua_rawgeti(L, self + 1, wsh_wave_number(call->wave));
    wsh_lua_push_inst_copy(L, call->inst);
    wsh_place place;
    if (call->callback->session && wsh_session_place(call->callback->session, 0, &place)) {
        lua_pushinteger(L, wsh_wave_number(call->wave));
        lua_pushinteger(L, (lua_Integer)place.group);
    }
    lua_call(L, lua_gettop(L) - self - 2, 1);
    return 1;
}

// An error stops the run, whether it came from a hook or from a condition.
static bool call_back(void *context, wsh_wave *wave, const wsh_inst *inst) {
    wsh_lua_callback *callback = context;
    lua_State *L = callback->L;
    if (callback->is_running || !lua_checkstack(L, CALLBACK_STACK)) return !callback->is_condition;
    if (callback->failed && *callback->failed) return callback->is_condition;
    invocation call = {callback, wave, inst};
    // The function may take itself away, so its userdata stays on the stack.
    lua_getfield(L, LUA_REGISTRYINDEX, CALLBACKS);
    lua_rawgetp(L, -1, callback);
    lua_pushcfunction(L, invoke);
    lua_pushlightuserdata(L, &call);
    lua_pushvalue(L, -3);
    callback->is_running = true;
    int status = wsh_lua_call_back(L, 2, 1);
    callback->is_running = false;
    bool answer = callback->is_condition;
    if (status == LUA_OK) {
        answer = lua_toboolean(L, -1) || (!callback->is_condition && lua_isnil(L, -1));
        lua_pop(L, 1);
    } else {
        wsh_lua_defer_error(L);
        if (callback->failed) *callback->failed = true;
    }
    lua_pop(L, 2);
    return answer;
}

wsh_hook wsh_lua_push_callback(lua_State *L, int function, int waves, wsh_lua_callback settings) {
    function = lua_absindex(L, function);
    waves = lua_absindex(L, waves);
    if (lua_isnoneornil(L, function)) {
        lua_pushnil(L);
        return (wsh_hook){0};
    }
    if (!lua_isfunction(L, function))
        wsh_lua_fail(L, "a %s is a function, not a %s value", settings.is_condition ? "condition" : "hook",
                     luaL_typename(L, function));
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    settings.L = lua_tothread(L, -1);
    lua_pop(L, 1);
    wsh_lua_callback *callback = lua_newuserdatauv(L, sizeof *callback, 2);
    *callback = settings;
    lua_pushvalue(L, function);
    lua_setiuservalue(L, -2, CALLBACK_FUNCTION);
    lua_pushvalue(L, waves);
    lua_setiuservalue(L, -2, CALLBACK_WAVES);
    lua_getfield(L, LUA_REGISTRYINDEX, CALLBACKS);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, callback);
    lua_pop(L, 1);
    return (wsh_hook){call_back, callback};
}

// Findings and statistics.

void wsh_lua_set_instruction(lua_State *L, const wsh_inst *inst, uint64_t address) {
    char text[WSH_MAX_INST_TEXT];
    wsh_inst_text(inst, text);
    wsh_lua_set_string(L, "text", text);
    wsh_lua_set_integer(L, "address", (lua_Integer)address);
}

int wsh_lua_push_findings(lua_State *L, const wsh_monitor *monitor) {
    wsh_diag diag;
    if (wsh_monitor_status(monitor, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    lua_newtable(L);
    const wsh_check_finding *finding;
    for (size_t index = 0; (finding = wsh_monitor_finding_at(monitor, index)); index++) {
        wsh_lua_push_check_finding(L, finding);
        wsh_lua_push_dimensions(L, finding->group);
        lua_setfield(L, -2, "group");
        wsh_lua_append(L, -2);
    }
    return 1;
}

static void push_counts(lua_State *L, const wsh_counts *counts) {
    lua_createtable(L, 0, 8);
    wsh_lua_set_integer(L, "instructions", (lua_Integer)counts->instructions);
    wsh_lua_set_integer(L, "lanes", (lua_Integer)counts->lanes);
    wsh_lua_set_integer(L, "active_lanes", (lua_Integer)counts->active_lanes);
    wsh_lua_set_integer(L, "lds_passes", (lua_Integer)counts->lds_passes);
    wsh_lua_set_integer(L, "lds_conflicts", (lua_Integer)counts->lds_conflicts);
}

int wsh_lua_push_statistics(lua_State *L, const wsh_monitor *monitor) {
    wsh_diag diag;
    if (wsh_monitor_status(monitor, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    wsh_statistics statistics;
    wsh_monitor_statistics(monitor, &statistics);
    push_counts(L, &statistics.total);
    lua_createtable(L, 0, WSH_CLASS_COUNT);
    for (wsh_class each = 0; each < WSH_CLASS_COUNT; each++) {
        push_counts(L, &statistics.classes[each]);
        lua_setfield(L, -2, wsh_class_name(each));
    }
    lua_setfield(L, -2, "classes");
    lua_newtable(L);
    wsh_inst_counts one;
    for (size_t index = 0; wsh_monitor_counts_at(monitor, index, &one); index++) {
        if (!one.counts.instructions) continue;
        push_counts(L, &one.counts);
        wsh_lua_set_instruction(L, one.inst, one.address);
        wsh_lua_set_string(L, "class", wsh_class_name(one.instruction_class));
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "by_instruction");
    return 1;
}

// The monitor of a lone wave.

static wsh_monitor *check_monitor(lua_State *L) { return wsh_lua_check_handle(L, 1, WSH_LUA_MONITOR); }

static void destroy_monitor(void *monitor) { wsh_monitor_free(monitor); }
static void destroy_state(void *state) { wsh_monitor_state_free(state); }

// The wave keeps its monitors alive, so a script need not.
static int new_monitor(lua_State *L) {
    enum { WAVE = 1, OPTIONS, HANDLE, WAVES, HOOK };
    wsh_wave *wave = wsh_lua_check_wave(L, WAVE);
    wsh_lua_check_options(L, OPTIONS, (const char *const[]){"checks", "disable", "statistics", "hook", NULL});
    wsh_monitor_options options = {.checks = wsh_lua_option_boolean(L, OPTIONS, "checks", false),
                                   .statistics = wsh_lua_option_boolean(L, OPTIONS, "statistics", false),
                                   .disabled = wsh_lua_option_disabled(L, OPTIONS)};
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    lua_settop(L, OPTIONS);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_MONITOR, destroy_monitor);
    lua_newtable(L);
    lua_pushvalue(L, WAVE);
    lua_rawseti(L, WAVES, 0);
    lua_getfield(L, OPTIONS, "hook");
    options.hook = wsh_lua_push_callback(L, HOOK, WAVES, (wsh_lua_callback){0});
    wsh_lua_push_attachments(L, HANDLE);
    lua_insert(L, -2);
    lua_setfield(L, -2, "hook");
    wsh_lua_push_attachments(L, WAVE);
    lua_pushvalue(L, HANDLE);
    lua_rawsetp(L, -2, handle);

    wsh_diag diag;
    handle->object = wsh_monitor_new(wave, &options, &diag);
    if (!handle->object) wsh_lua_raise(L, &diag, NULL);
    lua_settop(L, HANDLE);
    return 1;
}

static int findings(lua_State *L) { return wsh_lua_push_findings(L, check_monitor(L)); }
static int statistics(lua_State *L) { return wsh_lua_push_statistics(L, check_monitor(L)); }

static int detach(lua_State *L) {
    wsh_monitor_detach(check_monitor(L));
    return 0;
}

// It stops watching at once, even if it cannot be freed yet.
static int close_monitor(lua_State *L) {
    const wsh_lua_handle *handle = luaL_checkudata(L, 1, WSH_LUA_MONITOR);
    if (handle->object) wsh_monitor_detach(handle->object);
    return wsh_lua_close_handle(L);
}

wsh_lua_handle *wsh_lua_new_state(lua_State *L, const char *type, void (*destroy)(void *state)) {
    wsh_lua_handle *handle = wsh_lua_new_handle(L, type, destroy);
    wsh_lua_push_attachments(L, -1);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "source");
    lua_pop(L, 1);
    return handle;
}

const void *wsh_lua_check_state(lua_State *L, const char *type) {
    const void *state = wsh_lua_check_handle(L, 2, type);
    wsh_lua_push_attachments(L, 2);
    lua_getfield(L, -1, "source");
    if (!lua_rawequal(L, 1, -1)) wsh_lua_fail(L, "that state was saved from another monitor or session");
    lua_pop(L, 2);
    return state;
}

static int save(lua_State *L) {
    const wsh_monitor *monitor = check_monitor(L);
    wsh_lua_handle *handle = wsh_lua_new_state(L, MONITOR_STATE, destroy_state);
    wsh_diag diag;
    handle->object = wsh_monitor_save(monitor, &diag);
    if (!handle->object) wsh_lua_raise(L, &diag, NULL);
    return 1;
}

static int restore(lua_State *L) {
    wsh_monitor_restore(check_monitor(L), wsh_lua_check_state(L, MONITOR_STATE));
    return 0;
}

void wsh_lua_open_debug(lua_State *L) {
    static const luaL_Reg wave_methods[] = {{"monitor", new_monitor}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"findings", findings}, {"statistics", statistics}, {"detach", detach},
        {"save", save},         {"restore", restore},       {NULL, NULL},
    };
    wsh_lua_open_findings(L);
    wsh_lua_open_check(L);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, wave_methods);
    wsh_lua_define_type(L, WSH_LUA_MONITOR, methods, NULL,
                        (const luaL_Reg[]){{"__close", close_monitor}, {NULL, NULL}});
    wsh_lua_define_type(L, MONITOR_STATE, NULL, NULL, NULL);

    luaL_getsubtable(L, LUA_REGISTRYINDEX, CALLBACKS);
    lua_createtable(L, 0, 1);
    wsh_lua_set_string(L, "__mode", "v");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
    wsh_lua_open_session(L);
}
