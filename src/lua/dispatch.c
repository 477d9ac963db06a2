// wavesh.Dispatch: a launch that has been set up, and its waves.
#include "lua/debug.h"
#include "lua/kernel.h"

#include <string.h>

static void destroy_dispatch(void *dispatch) { wsh_dispatch_free(dispatch); }

wsh_dispatch *wsh_lua_check_dispatch(lua_State *L, int index) {
    return wsh_lua_check_handle(L, index, WSH_LUA_DISPATCH);
}

void wsh_lua_push_dimensions(lua_State *L, const uint32_t sizes[3]) {
    lua_createtable(L, 3, 0);
    for (unsigned axis = 0; axis < 3; axis++) {
        lua_pushinteger(L, sizes[axis]);
        wsh_lua_append(L, -2);
    }
}

static uint32_t pop_count(lua_State *L, const char *key, lua_Integer least) {
    int is_whole;
    lua_Integer count = lua_tointegerx(L, -1, &is_whole);
    if (!is_whole || count < least || count > UINT32_MAX)
        wsh_lua_fail(L, "%s takes whole numbers from %lld to 2^32 - 1, not %s", key, least,
                     luaL_tolstring(L, -1, NULL));
    lua_pop(L, 1);
    return (uint32_t)count;
}

static uint32_t option_count(lua_State *L, int index, const char *key) {
    lua_pushinteger(L, wsh_lua_option_integer(L, index, key, 0));
    return pop_count(L, key, 0);
}

// A number, a list of up to three, or nothing.
static void read_dimensions(lua_State *L, int index, const char *key, uint32_t sizes[3]) {
    if (lua_getfield(L, index, key) == LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    if (!lua_istable(L, -1)) {
        sizes[0] = pop_count(L, key, 1);
        return;
    }
    lua_Unsigned count = lua_rawlen(L, -1);
    if (count < 1 || count > 3) wsh_lua_fail(L, "%s takes a list of one to three sizes", key);
    for (unsigned axis = 0; axis < count; axis++) {
        lua_rawgeti(L, -1, axis + 1);
        sizes[axis] = pop_count(L, key, 1);
    }
    lua_pop(L, 1);
}

static wsh_order option_order(lua_State *L, int index) {
    const char *name = wsh_lua_option_string(L, index, "order", wsh_order_name(WSH_ORDER_LOCKSTEP));
    for (wsh_order order = 0; order < WSH_ORDER_COUNT; order++)
        if (strcmp(wsh_order_name(order), name) == 0) return order;
    wsh_lua_fail(L, "the orders are lockstep, serial and random, not '%s'", name);
}

// From a list of strings and buffers. What the result points to is left on the stack.
static const wsh_argument *read_arguments(lua_State *L, int list, const wsh_module *module, size_t count) {
    wsh_argument *arguments = lua_newuserdatauv(L, count * (sizeof *arguments + sizeof(uint64_t)), 0);
    uint64_t *addresses = (uint64_t *)(arguments + count);
    for (size_t i = 0; i < count; i++) {
        if (lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TSTRING) {
            arguments[i].bytes = lua_tolstring(L, -1, &arguments[i].size);
        } else {
            addresses[i] = wsh_lua_check_buffer_address(L, -1, wsh_module_memory(module));
            arguments[i] = (wsh_argument){&addresses[i], sizeof addresses[i]};
        }
        lua_pop(L, 1);
    }
    return arguments;
}

// Pushes a handle that keeps the module, and the value at `kept`, alive.
static wsh_lua_handle *push_handle(lua_State *L, int kept) {
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_DISPATCH, destroy_dispatch);
    wsh_lua_push_attachments(L, -1);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "module");
    lua_pushvalue(L, kept);
    lua_setfield(L, -2, "kept");
    lua_pop(L, 1);
    return handle;
}

static int finish_handle(lua_State *L, const wsh_lua_handle *handle, const wsh_diag *diag) {
    enum { WAVE_BYTES = 1 << 16 };
    if (!handle->object) wsh_lua_raise(L, diag, NULL);
    size_t waves = 0;
    while (wsh_dispatch_wave_at(handle->object, waves)) waves++;
    wsh_lua_account(L, waves * WAVE_BYTES);
    return 1;
}

// (module, name, shape, arguments)
static int prepare(lua_State *L) {
    wsh_module *module = wsh_lua_check_module(L, 1);
    const wsh_kernel *kernel = wsh_lua_check_kernel(L, 2, module);
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_checktype(L, 4, LUA_TTABLE);
    wsh_launch launch = {
        .lds_size = option_count(L, 3, "lds_size"),
        .stack_size = option_count(L, 3, "stack_size"),
        .argument_count = lua_rawlen(L, 4),
        .order = option_order(L, 3),
        .seed = (uint64_t)wsh_lua_option_integer(L, 3, "seed", 0),
    };
    read_dimensions(L, 3, "groups", launch.groups);
    read_dimensions(L, 3, "group_size", launch.group_size);
    read_dimensions(L, 3, "grid_size", launch.grid_size);
    read_dimensions(L, 3, "cluster_size", launch.cluster_size);
    if (lua_getfield(L, 3, "kernarg") != LUA_TNIL && lua_type(L, -1) != LUA_TSTRING)
        wsh_lua_fail(L, "kernarg takes a string of bytes, not a %s", luaL_typename(L, -1));
    launch.kernarg.bytes = lua_tolstring(L, -1, &launch.kernarg.size);
    launch.arguments = read_arguments(L, 4, module, launch.argument_count);
    wsh_lua_handle *handle = push_handle(L, 4);
    wsh_diag diag;
    handle->object = wsh_dispatch_new(module, kernel, &launch, &diag);
    return finish_handle(L, handle, &diag);
}

static int snippet(lua_State *L) {
    wsh_module *module = wsh_lua_check_module(L, 1);
    lua_settop(L, 2);
    wsh_wave *wave = lua_isnil(L, 2) ? NULL : wsh_lua_check_wave(L, 2);
    if (wave) ((wsh_lua_handle *)lua_touserdata(L, 2))->is_lent = true;
    wsh_lua_handle *handle = push_handle(L, 2);
    wsh_diag diag;
    handle->object = wsh_dispatch_snippet(module, wave, &diag);
    return finish_handle(L, handle, &diag);
}

wsh_run_limits wsh_lua_option_limits(lua_State *L, int index) {
    lua_Integer steps = wsh_lua_option_integer(L, index, "steps", (lua_Integer)WSH_DEFAULT_STEP_LIMIT);
    if (steps < 1) wsh_lua_fail(L, "the step limit must be at least 1");
    return (wsh_run_limits){.steps = (uint64_t)steps, .interrupt = wsh_lua_interrupt_flag(L)};
}

static int run(lua_State *L) {
    wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    wsh_lua_check_options(L, 2, (const char *const[]){"steps", "threads", NULL});
    wsh_run_limits limits = wsh_lua_option_limits(L, 2);
    wsh_diag diag;
    if (wsh_dispatch_run(dispatch, option_count(L, 2, "threads"), &limits, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    return 0;
}

static void destroy_monitor(void *monitor) { wsh_monitor_free(monitor); }

static int check(lua_State *L) {
    wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    wsh_lua_check_options(L, 2, (const char *const[]){"steps", "threads", "disable", NULL});
    wsh_run_limits limits = wsh_lua_option_limits(L, 2);
    wsh_rule_set disabled = wsh_lua_option_disabled(L, 2);
    unsigned threads = option_count(L, 2, "threads");
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_MONITOR, destroy_monitor);
    wsh_monitor *found;
    wsh_diag diag;
    wsh_status status = wsh_dispatch_check(dispatch, disabled, threads, &limits, &found, &diag);
    handle->object = found;
    if (!found) wsh_lua_raise(L, &diag, NULL);
    if (status == WSH_INTERRUPTED) wsh_lua_take_interrupt(L);
    wsh_lua_push_findings(L, found);
    if (status == WSH_OK) return 1;
    wsh_lua_push_diag(L, &diag, NULL);
    return 2;
}

// The thread holds the function and the stack that it runs on. Other threads of the host are running, so no
// finalizer may free a buffer meanwhile. A bar that fails to draw does not stop the run.
static void call_progress(void *context, uint64_t groups, uint64_t steps) {
    lua_State *thread = context;
    const bool was_collecting = lua_gc(thread, LUA_GCISRUNNING);
    lua_gc(thread, LUA_GCSTOP);
    lua_pushvalue(thread, 1);
    lua_pushinteger(thread, (lua_Integer)groups);
    lua_pushinteger(thread, (lua_Integer)steps);
    wsh_lua_call_back(thread, 2, 0);
    lua_settop(thread, 1);
    if (was_collecting) lua_gc(thread, LUA_GCRESTART);
}

static int report_progress(lua_State *L) {
    wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    lua_settop(L, 2);
    wsh_lua_push_attachments(L, 1);
    lua_State *thread = lua_newthread(L);
    lua_sethook(thread, NULL, 0, 0); // Ctrl-C is for the run
    lua_pushvalue(L, 2);
    lua_xmove(L, thread, 1);
    lua_setfield(L, -2, "progress");
    wsh_dispatch_report_progress(dispatch,
                                 (wsh_progress_hook){lua_isnil(L, 2) ? NULL : call_progress, thread});
    return 0;
}

typedef enum stream { STDOUT, STDERR, UNSETTLED, STREAM_COUNT } stream;

// Without `bytes` it only measures, so that nothing in a sink can raise an error.
typedef struct streams {
    char *bytes[STREAM_COUNT];
    size_t sizes[STREAM_COUNT];
} streams;

static void add_printed(void *context, const wsh_printed *printed) {
    streams *all = context;
    const stream which = printed->is_error ? STDERR : printed->is_unsettled ? UNSETTLED : STDOUT;
    if (all->bytes[which]) memcpy(all->bytes[which] + all->sizes[which], printed->text, printed->length);
    all->sizes[which] += printed->length;
}

static int output(lua_State *L) {
    static const char *const names[STREAM_COUNT] = {"stdout", "stderr", "unsettled"};
    const wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    streams measured = {0}, filled = {0};
    wsh_diag diag;
    if (wsh_dispatch_output(dispatch, (wsh_print_sink){add_printed, &measured}, &diag) == WSH_NO_MEMORY)
        wsh_lua_raise(L, &diag, NULL);
    for (stream which = 0; which < STREAM_COUNT; which++)
        filled.bytes[which] = lua_newuserdatauv(L, measured.sizes[which], 0);
    const wsh_status status = wsh_dispatch_output(dispatch, (wsh_print_sink){add_printed, &filled}, &diag);
    lua_createtable(L, 0, STREAM_COUNT + 1);
    for (stream which = 0; which < STREAM_COUNT; which++) {
        lua_pushlstring(L, filled.bytes[which], filled.sizes[which]);
        lua_setfield(L, -2, names[which]);
    }
    if (status == WSH_OK) return 1;
    wsh_lua_push_diag(L, &diag, NULL);
    lua_setfield(L, -2, "warning");
    return 1;
}

static int wave(lua_State *L) {
    const wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    wsh_wave *found = lua_isnoneornil(L, 2) ? wsh_dispatch_current(dispatch)
                                            : wsh_dispatch_wave_at(dispatch, (size_t)luaL_checkinteger(L, 2));
    if (found) wsh_lua_push_borrowed_wave(L, found, 1);
    return found != NULL;
}

static int steps(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wsh_dispatch_steps(wsh_lua_check_dispatch(L, 1)));
    return 1;
}

static int group(lua_State *L) {
    uint32_t id[3];
    wsh_dispatch_group(wsh_lua_check_dispatch(L, 1), id);
    wsh_lua_push_dimensions(L, id);
    return 1;
}

static int groups(lua_State *L) {
    uint32_t counts[3];
    wsh_dispatch_grid(wsh_lua_check_dispatch(L, 1), counts);
    wsh_lua_push_dimensions(L, counts);
    return 1;
}

static int warnings(lua_State *L) {
    const wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    wsh_lua_list list = wsh_lua_new_list(L);
    wsh_reporter reporter = wsh_lua_reporter(&list);
    wsh_dispatch_warnings(dispatch, &reporter);
    return 1;
}

static int caveats(lua_State *L) {
    const wsh_dispatch *dispatch = wsh_lua_check_dispatch(L, 1);
    lua_newtable(L);
    for (size_t index = 0; wsh_dispatch_caveat_at(dispatch, index); index++)
        wsh_lua_append_caveat(L, wsh_dispatch_caveat_at(dispatch, index));
    return 1;
}

static int module(lua_State *L) {
    wsh_lua_check_dispatch(L, 1);
    wsh_lua_push_attachments(L, 1);
    lua_getfield(L, -1, "module");
    return 1;
}

void wsh_lua_open_dispatch(lua_State *L) {
    static const luaL_Reg methods[] = {{"run", run},
                                       {"check", check},
                                       {"wave", wave},
                                       {"output", output},
                                       {"report_progress", report_progress},
                                       {NULL, NULL}};
    static const luaL_Reg properties[] = {{"steps", steps},   {"group", group},       {"groups", groups},
                                          {"module", module}, {"warnings", warnings}, {"caveats", caveats},
                                          {NULL, NULL}};
    wsh_lua_define_type(L, WSH_LUA_DISPATCH, methods, properties, NULL);
    // Its waves are lent out, so only the collector may free it.
    luaL_getmetatable(L, WSH_LUA_DISPATCH);
    lua_pushnil(L);
    lua_setfield(L, -2, "__close");
    lua_pop(L, 1);
    wsh_lua_add_methods(L, WSH_LUA_MODULE,
                        (const luaL_Reg[]){{"prepare", prepare}, {"snippet", snippet}, {NULL, NULL}});
}
