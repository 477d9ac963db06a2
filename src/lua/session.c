// wavesh.Session: a dispatch under the debugger. lua/wavesh/debug/methods.lua adds what is easier in Lua.
#include "lua/debug.h"
#include "lua/kernel.h"

#include <stdlib.h>

#define SESSION_STATE "wavesh.SessionState"

typedef struct bound_session {
    wsh_session *session;
    unsigned last_point;
    bool failed; // a hook or a condition has raised an error during this call
} bound_session;

static void destroy(void *object) {
    bound_session *bound = object;
    wsh_session_free(bound->session);
    free(bound);
}

static bound_session *check_bound(lua_State *L) { return wsh_lua_check_handle(L, 1, WSH_LUA_SESSION); }
static wsh_session *check_session(lua_State *L) { return check_bound(L)->session; }

static void push_attachment(lua_State *L, const char *key) {
    wsh_lua_push_attachments(L, 1);
    lua_getfield(L, -1, key);
    lua_remove(L, -2);
}

// Pops a value, which then lives as long as the session at index 1.
static void attach(lua_State *L, const char *key) {
    wsh_lua_push_attachments(L, 1);
    lua_insert(L, -2);
    lua_setfield(L, -2, key);
    lua_pop(L, 1);
}

static void check_status(lua_State *L, wsh_status status, const wsh_diag *diag) {
    if (status != WSH_OK) wsh_lua_raise(L, diag, NULL);
}

static wsh_hook push_callback(lua_State *L, int function, bool is_condition) {
    bound_session *bound = check_bound(L);
    push_attachment(L, "waves");
    wsh_lua_callback settings = {
        .session = bound->session, .is_condition = is_condition, .failed = &bound->failed};
    wsh_hook hook = wsh_lua_push_callback(L, function, -1, settings);
    lua_remove(L, -2);
    return hook;
}

static int set_hook(lua_State *L) {
    lua_settop(L, 2);
    wsh_hook hook = push_callback(L, 2, false);
    attach(L, "hook");
    wsh_session_set_hook(check_session(L), hook);
    return 0;
}

static wsh_session_options check_options(lua_State *L, int index) {
    wsh_lua_check_options(
        L, index,
        (const char *const[]){"checks", "disable", "statistics", "history", "hook", "steps", "setup", NULL});
    lua_Integer history = wsh_lua_option_integer(L, index, "history", WSH_DEFAULT_HISTORY_SIZE);
    if (history < 0) wsh_lua_fail(L, "history is a size in bytes, or 0 for none");
    wsh_session_options options = {
        .monitor.checks = wsh_lua_option_boolean(L, index, "checks", false),
        .monitor.statistics = wsh_lua_option_boolean(L, index, "statistics", false),
        .monitor.disabled = wsh_lua_option_disabled(L, index),
        .history_size = (size_t)history,
        .limits = wsh_lua_option_limits(L, index),
    };
    if (lua_getfield(L, index, "setup") != LUA_TNIL)
        options.setup = wsh_lua_check_handle(L, -1, WSH_LUA_MONITOR);
    lua_pop(L, 1);
    return options;
}

static int new_session(lua_State *L) {
    enum { SESSION = 1, DISPATCH, OPTIONS };
    wsh_dispatch *dispatch = wsh_lua_check_handle(L, 1, WSH_LUA_DISPATCH);
    if (lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_newtable(L);
    }
    lua_settop(L, 2);
    wsh_session_options options = check_options(L, 2);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_SESSION, destroy);
    lua_insert(L, SESSION);
    lua_pushvalue(L, DISPATCH);
    attach(L, "dispatch");
    lua_newtable(L);
    attach(L, "conditions");
    lua_newtable(L);
    for (size_t index = 0; wsh_dispatch_wave_at(dispatch, index); index++) {
        wsh_lua_push_borrowed_wave(L, wsh_dispatch_wave_at(dispatch, index), DISPATCH);
        lua_rawseti(L, -2, (lua_Integer)index);
    }
    attach(L, "waves");

    bound_session *bound = handle->object = calloc(1, sizeof *bound);
    if (!bound) return luaL_error(L, "out of memory");
    wsh_diag diag;
    bound->session = wsh_session_new(dispatch, &options, &diag);
    if (!bound->session) wsh_lua_raise(L, &diag, NULL);
    lua_getfield(L, OPTIONS, "hook");
    lua_replace(L, 2);
    set_hook(L);
    lua_settop(L, SESSION);
    return 1;
}

// Where things stand.

static unsigned check_wave_number(lua_State *L, int index, wsh_place *place) {
    const wsh_session *session = check_session(L);
    lua_Integer number = luaL_optinteger(L, index, wsh_session_focus(session));
    if (number < 0 || number > UINT16_MAX || !wsh_session_place(session, number, place))
        wsh_lua_fail(L, "the work-group has no wave %lld", number);
    return number;
}

static int wave(lua_State *L) {
    wsh_place unused;
    unsigned number = check_wave_number(L, 2, &unused);
    push_attachment(L, "waves");
    lua_rawgeti(L, -1, number);
    return 1;
}

static int focus(lua_State *L) {
    wsh_place unused;
    wsh_diag diag;
    luaL_checkinteger(L, 2);
    check_status(L, wsh_session_set_focus(check_session(L), check_wave_number(L, 2, &unused), &diag), &diag);
    return 0;
}

static void push_place(lua_State *L, unsigned number, const wsh_place *place) {
    static const char *const states[] = {
        [WSH_WAVE_READY] = "ready", [WSH_WAVE_WAITING] = "waiting", [WSH_WAVE_ENDED] = "ended"};
    lua_createtable(L, 0, 10);
    wsh_lua_set_integer(L, "wave", number);
    wsh_lua_set_integer(L, "group", (lua_Integer)place->group);
    wsh_lua_set_integer(L, "time", (lua_Integer)place->time);
    wsh_lua_set_integer(L, "pc", (lua_Integer)place->pc);
    wsh_lua_set_integer(L, "steps", (lua_Integer)place->steps);
    wsh_lua_set_integer(L, "depth", place->depth);
    wsh_lua_set_string(L, "state", states[place->state]);
}

static int place(lua_State *L) {
    wsh_place found;
    unsigned number = check_wave_number(L, 2, &found);
    push_place(L, number, &found);
    return 1;
}

static int calls(lua_State *L) {
    wsh_place unused;
    unsigned number = check_wave_number(L, 2, &unused);
    lua_newtable(L);
    uint64_t address;
    for (size_t index = 0; wsh_session_call_at(check_session(L), number, index, &address); index++) {
        lua_pushinteger(L, (lua_Integer)address);
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int wave_count(lua_State *L) {
    push_attachment(L, "waves");
    lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1) + 1);
    return 1;
}

static int dispatch(lua_State *L) {
    check_session(L);
    push_attachment(L, "dispatch");
    return 1;
}

static int findings(lua_State *L) { return wsh_lua_push_findings(L, wsh_session_monitor(check_session(L))); }
static int statistics(lua_State *L) {
    return wsh_lua_push_statistics(L, wsh_session_monitor(check_session(L)));
}

static int history(lua_State *L) {
    wsh_history_info info;
    wsh_session_history(check_session(L), &info);
    lua_createtable(L, 0, 4);
    wsh_lua_set_integer(L, "start", (lua_Integer)info.start);
    wsh_lua_set_integer(L, "checkpoints", (lua_Integer)info.checkpoints);
    wsh_lua_set_integer(L, "size", (lua_Integer)info.size);
    wsh_lua_set_integer(L, "original_size", (lua_Integer)info.original_size);
    return 1;
}

// Points.

// All lanes unless one is given, and none for one that no wave has.
static uint64_t option_lanes(lua_State *L, int index) {
    lua_Integer lane = wsh_lua_option_integer(L, index, "lane", LUA_MININTEGER);
    if (lane == LUA_MININTEGER) return UINT64_MAX;
    return lane >= 0 && lane < WSH_MAX_LANES ? UINT64_C(1) << lane : 0;
}

static const wsh_target *target_of(lua_State *L) {
    push_attachment(L, "waves");
    lua_rawgeti(L, -1, 0);
    const wsh_target *target = wsh_wave_target(wsh_lua_check_wave(L, -1));
    lua_pop(L, 2);
    return target;
}

static wsh_point check_watched(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    wsh_lua_check_options(L, index,
                          (const char *const[]){"register", "lane", "space", "address", "size", NULL});
    wsh_point point = {.lanes = option_lanes(L, index)};
    if (lua_getfield(L, index, "register") != LUA_TNIL) {
        point.kind = WSH_WATCH_REGISTER;
        point.reg = wsh_lua_check_reg(L, -1, target_of(L));
        lua_pop(L, 1);
        return point;
    }
    lua_pop(L, 1);
    point.kind = WSH_WATCH_MEMORY;
    point.space = wsh_lua_option_space(L, index);
    point.address = (uint64_t)wsh_lua_option_integer(L, index, "address", 0);
    point.size = (uint64_t)wsh_lua_option_integer(L, index, "size", 4);
    return point;
}

// Gives the point a new number, and the condition at `condition`.
static void number_point(lua_State *L, wsh_point *point, int condition) {
    lua_settop(L, condition);
    point->id = check_bound(L)->last_point + 1;
    push_attachment(L, "conditions");
    point->condition = push_callback(L, condition, true);
    lua_rawseti(L, -2, point->id);
}

static void add_point(lua_State *L, const wsh_point *point) {
    wsh_diag diag;
    check_status(L, wsh_session_add_point(check_session(L), point, &diag), &diag);
    check_bound(L)->last_point = point->id;
}

static int break_at_addresses(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    wsh_point point = {.kind = WSH_BREAK_AT};
    number_point(L, &point, 3);
    for (lua_Integer index = 1; lua_rawgeti(L, 2, index) != LUA_TNIL; index++) {
        point.address = (uint64_t)luaL_checkinteger(L, -1);
        add_point(L, &point);
        lua_pop(L, 1);
    }
    lua_pushinteger(L, point.id);
    return 1;
}

static int add_single(lua_State *L, wsh_point point, int condition) {
    number_point(L, &point, condition);
    add_point(L, &point);
    lua_pushinteger(L, point.id);
    return 1;
}

static int break_on_finding(lua_State *L) { return add_single(L, (wsh_point){.kind = WSH_BREAK_FINDING}, 2); }
static int break_on_nan(lua_State *L) { return add_single(L, (wsh_point){.kind = WSH_BREAK_NAN}, 2); }
static int break_on_infinity(lua_State *L) {
    return add_single(L, (wsh_point){.kind = WSH_BREAK_INFINITY}, 2);
}
static int watch(lua_State *L) { return add_single(L, check_watched(L, 2), 3); }

static int delete_point(lua_State *L) {
    lua_Integer id = luaL_checkinteger(L, 2);
    wsh_diag diag;
    if (id < 1 || id > check_bound(L)->last_point)
        wsh_lua_fail(L, "there is no breakpoint or watchpoint %lld", id);
    check_status(L, wsh_session_remove_points(check_session(L), id, &diag), &diag);
    push_attachment(L, "conditions");
    lua_pushnil(L);
    lua_rawseti(L, -2, id);
    return 0;
}

// Moves and questions.

static const struct {
    const char *name;
    lua_Integer default_amount; // or -1 where one must be given
} moves[] = {
    [WSH_CONTINUE] = {"continue", 0},
    [WSH_STEP] = {"step", 1},
    [WSH_NEXT] = {"next", 1},
    [WSH_FINISH] = {"finish", 0},
    [WSH_UNTIL] = {"run_to_address", -1},
    [WSH_BACK] = {"back", 1},
    [WSH_REVERSE_CONTINUE] = {"reverse_continue", 0},
    [WSH_GO_TO_TIME] = {"go_to_time", -1},
    [WSH_GO_TO_GROUP] = {"go_to_group", -1},
    [WSH_GO_TO_INSTRUCTION] = {"go_to_instruction", -1},
};

static void set_change(lua_State *L, const wsh_change *change) {
    lua_createtable(L, 0, 4);
    wsh_lua_set_integer(L, "offset", (lua_Integer)change->offset);
    wsh_lua_set_integer(L, "lane", change->lane);
    wsh_lua_set_integer(L, "old", change->old_value);
    wsh_lua_set_integer(L, "new", change->new_value);
    lua_setfield(L, -2, "change");
}

static void set_value_place(lua_State *L, const char *key, const wsh_value_place *place) {
    lua_createtable(L, 0, 4);
    if (place->reg.dwords) {
        wsh_lua_push_reg_name(L, target_of(L), place->reg);
        lua_setfield(L, -2, "register");
    } else {
        wsh_lua_set_string(L, "space", wsh_space_name(place->space));
    }
    wsh_lua_set_integer(L, place->reg.dwords ? "byte" : "address", (lua_Integer)place->address);
    wsh_lua_set_integer(L, "size", place->size);
    if (place->reg.dwords ? wsh_reg_has_lanes(place->reg) : place->space == WSH_SPACE_SCRATCH)
        wsh_lua_set_integer(L, "lane", place->lane);
    lua_setfield(L, -2, key);
}

static void set_made(lua_State *L, const wsh_made_value *made) {
    lua_createtable(L, 0, 4);
    set_value_place(L, "place", &made->place);
    wsh_lua_set_integer(L, "lane", made->place.lane);
    wsh_lua_set_string(L, "type", wsh_number_format_name(made->format));
    wsh_lua_set_integer(L, "bits", (lua_Integer)made->bits);
    lua_setfield(L, -2, "made");
}

static int move(lua_State *L) {
    static const char *const reasons[] = {
        [WSH_STOP_ARRIVED] = "arrived",
        [WSH_STOP_POINT] = "point",
        [WSH_STOP_WAVE_ENDED] = "wave_ended",
        [WSH_STOP_WAVE_START] = "wave_start",
        [WSH_STOP_END] = "end",
        [WSH_STOP_START] = "start",
        [WSH_STOP_INTERRUPTED] = "interrupted",
        [WSH_STOP_FAULT] = "fault",
    };
    bound_session *bound = check_bound(L);
    wsh_move kind = lua_tointeger(L, lua_upvalueindex(1));
    lua_Integer amount = luaL_optinteger(L, 2, moves[kind].default_amount);
    if (amount < 0) wsh_lua_fail(L, "%s needs a whole number from 0 up", moves[kind].name);
    wsh_stop stop;
    wsh_diag diag;
    bound->failed = false;
    check_status(L, wsh_session_move(bound->session, kind, (uint64_t)amount, &stop, &diag), &diag);
    if (bound->failed) wsh_lua_raise(L, &(wsh_diag){.status = WSH_INTERRUPTED}, NULL);
    if (stop.reason == WSH_STOP_INTERRUPTED) wsh_lua_take_interrupt(L);

    lua_settop(L, 1);
    place(L);
    wsh_lua_set_string(L, "reason", reasons[stop.reason]);
    if (stop.reason == WSH_STOP_POINT) wsh_lua_set_integer(L, "point", stop.point);
    if (stop.change.old_value != stop.change.new_value) set_change(L, &stop.change);
    if (stop.made.format) set_made(L, &stop.made);
    if (stop.reason == WSH_STOP_FAULT) {
        wsh_lua_push_diag(L, &stop.fault, NULL);
        lua_setfield(L, -2, "fault");
    }
    return 1;
}

static int push_event(lua_State *L, const wsh_event *event) {
    if (!event->inst && !event->assigned) return 0;
    lua_createtable(L, 0, 6);
    if (event->inst) wsh_lua_set_instruction(L, event->inst, event->address);
    if (event->assigned) wsh_lua_set_boolean(L, "assigned", true);
    wsh_lua_set_integer(L, "time", (lua_Integer)event->time);
    wsh_lua_set_integer(L, "group", (lua_Integer)event->group);
    wsh_lua_set_integer(L, "wave", event->wave);
    return 1;
}

static int who(lua_State *L) {
    wsh_point what = check_watched(L, 2);
    wsh_event event;
    wsh_diag diag;
    check_status(L, wsh_session_who(check_session(L), &what, &event, &diag), &diag);
    return push_event(L, &event);
}

static wsh_value_place check_value_place(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    wsh_lua_check_options(
        L, index, (const char *const[]){"register", "byte", "lane", "space", "address", "size", NULL});
    wsh_value_place place = {.space = wsh_lua_option_space(L, index)};
    if (lua_getfield(L, index, "register") != LUA_TNIL)
        place.reg = wsh_lua_check_reg(L, lua_gettop(L), target_of(L));
    lua_pop(L, 1);
    lua_Integer lane = wsh_lua_option_integer(L, index, "lane", 0);
    lua_Integer size = wsh_lua_option_integer(L, index, "size", place.reg.part == WSH_REG_WHOLE ? 4 : 2);
    place.lane = lane >= 0 && lane < WSH_MAX_LANES ? (unsigned)lane : WSH_MAX_LANES;
    place.size = size >= 0 && size <= WSH_MAX_FOLLOWED_SIZE ? (unsigned)size : 0;
    place.address = (uint64_t)wsh_lua_option_integer(L, index, place.reg.dwords ? "byte" : "address", 0);
    if (place.reg.part == WSH_REG_HIGH) place.address += 2;
    place.reg.part = WSH_REG_WHOLE;
    return place;
}

static int follow(lua_State *L) {
    static const char *const ends[] = {[WSH_TRAIL_MADE] = "made",
                                       [WSH_TRAIL_GIVEN] = "given",
                                       [WSH_TRAIL_ASSIGNED] = "assigned",
                                       [WSH_TRAIL_LOST] = "lost"};
    wsh_value_place place = check_value_place(L, 2);
    wsh_value_trail *trail = lua_newuserdatauv(L, sizeof *trail, 0);
    wsh_diag diag;
    check_status(L, wsh_session_follow(check_session(L), &place, trail, &diag), &diag);
    lua_createtable(L, 0, 3);
    wsh_lua_set_string(L, "origin", ends[trail->end]);
    set_value_place(L, "source", &trail->source);
    lua_newtable(L);
    for (const wsh_value_write *write = trail->writes; write < trail->writes + trail->count; write++) {
        push_event(L, &write->event);
        set_value_place(L, "place", &write->place);
        wsh_lua_set_integer(L, "bits", write->bits);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "writes");
    return 1;
}

static int previous(lua_State *L) {
    wsh_event event;
    wsh_wave *before;
    wsh_diag diag;
    check_status(L, wsh_session_previous(check_session(L), &event, &before, &diag), &diag);
    if (!before) return 0;
    wsh_lua_push_wave(L, before);
    push_event(L, &event);
    lua_insert(L, -2);
    lua_setfield(L, -2, "before");
    wsh_lua_push_inst_copy(L, event.inst);
    lua_setfield(L, -2, "inst");
    return 1;
}

// Saving.

static void destroy_state(void *state) { wsh_session_state_free(state); }

static int save(lua_State *L) {
    wsh_session *session = check_session(L);
    wsh_lua_handle *handle = wsh_lua_new_state(L, SESSION_STATE, destroy_state);
    wsh_diag diag;
    handle->object = wsh_session_save(session, &diag);
    if (!handle->object) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_account(L, WSH_LUA_TYPICAL_WAVE_BYTES);
    return 1;
}

static int restore(lua_State *L) {
    const wsh_session_state *state = wsh_lua_check_state(L, SESSION_STATE);
    wsh_diag diag;
    check_status(L, wsh_session_load(check_session(L), state, &diag), &diag);
    return 0;
}

void wsh_lua_open_session(lua_State *L) {
    static const luaL_Reg dispatch_methods[] = {{"debug", new_session}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"wave", wave},
        {"focus", focus},
        {"place", place},
        {"calls", calls},
        {"hook", set_hook},
        {"findings", findings},
        {"statistics", statistics},
        {"history", history},
        {"break_at_addresses", break_at_addresses},
        {"break_on_finding", break_on_finding},
        {"break_on_nan", break_on_nan},
        {"break_on_infinity", break_on_infinity},
        {"watch", watch},
        {"delete", delete_point},
        {"who", who},
        {"follow", follow},
        {"previous", previous},
        {"save", save},
        {"restore", restore},
        {NULL, NULL},
    };
    static const luaL_Reg properties[] = {{"wave_count", wave_count}, {"dispatch", dispatch}, {NULL, NULL}};
    wsh_lua_add_methods(L, WSH_LUA_DISPATCH, dispatch_methods);
    wsh_lua_define_type(L, WSH_LUA_SESSION, methods, properties, NULL);
    wsh_lua_define_type(L, SESSION_STATE, NULL, NULL, NULL);
    lua_getfield(L, -1, "Session");
    for (size_t kind = 0; kind < sizeof moves / sizeof moves[0]; kind++) {
        lua_pushinteger(L, (lua_Integer)kind);
        lua_pushcclosure(L, move, 1);
        lua_setfield(L, -2, moves[kind].name);
    }
    lua_pop(L, 1);
}
