// Reading a sweep from Lua's tables. The plan keeps a copy of all that it points to among its attachments.
#include "lua/sweep.h"

#include <string.h>

enum { WAVE = 1, DESCRIPTION, PLAN, KEPT }; // on the stack

static void *keep_memory(lua_State *L, size_t count, size_t size) {
    void *memory = memset(lua_newuserdatauv(L, count * size, 0), 0, count * size);
    wsh_lua_append(L, KEPT);
    return memory;
}

// Each of these reads a field of the table on top of the stack.

static const char *keep_string(lua_State *L, const char *key) {
    const char *text = wsh_lua_option_string(L, lua_gettop(L), key, NULL);
    if (!text) return NULL;
    text = lua_pushstring(L, text);
    wsh_lua_append(L, KEPT);
    return text;
}

static uint64_t integer_field(lua_State *L, const char *key) {
    return (uint64_t)wsh_lua_option_integer(L, lua_gettop(L), key, 0);
}

static double number_field(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    const double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static int choice_field(lua_State *L, const char *key, const char *const *choices) {
    lua_getfield(L, -1, key);
    const int choice = luaL_checkoption(L, -1, NULL, choices);
    lua_pop(L, 1);
    return choice;
}

// Reads the item on top of the stack.
typedef void item_reader(lua_State *L, void *item);

// Null if there is no such list.
static void *keep_list(lua_State *L, const char *key, size_t item_size, item_reader *read, size_t *count) {
    const int type = lua_getfield(L, -1, key);
    if (type != LUA_TNIL && type != LUA_TTABLE) wsh_lua_fail(L, "%s takes a list", key);
    *count = type == LUA_TNIL ? 0 : lua_rawlen(L, -1);
    char *items = *count ? keep_memory(L, *count, item_size) : NULL;
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        read(L, items + i * item_size);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return items;
}

static void *keep_one_for_each(lua_State *L, const char *key, size_t item_size, item_reader *read,
                               uint64_t wanted) {
    size_t count;
    void *items = keep_list(L, key, item_size, read, &count);
    if (items && count != wanted) wsh_lua_fail(L, "%s must have one item for each value", key);
    return items;
}

static void read_bits(lua_State *L, void *item) { *(uint64_t *)item = (uint64_t)luaL_checkinteger(L, -1); }

static void read_string(lua_State *L, void *item) {
    *(const char **)item = lua_pushstring(L, luaL_checkstring(L, -1));
    wsh_lua_append(L, KEPT);
}

static void read_inst(lua_State *L, void *item) {
    wsh_lua_push_inst_copy(L, wsh_lua_check_inst(L, lua_gettop(L)));
    *(const wsh_inst **)item = wsh_lua_check_inst(L, lua_gettop(L));
    wsh_lua_append(L, KEPT);
}

static wsh_series read_series(lua_State *L) {
    static const char *const kinds[] = {"integers", "floats", "list", "random", "subsets", NULL};
    wsh_series series = {.kind = choice_field(L, "kind", kinds), .count = integer_field(L, "count")};
    series.width = (unsigned)wsh_lua_option_integer(L, lua_gettop(L), "width", 64);
    series.first = integer_field(L, "first");
    series.step = integer_field(L, "step");
    series.mask = integer_field(L, "mask");
    series.seed = integer_field(L, "seed");
    series.from = number_field(L, "from");
    series.by = number_field(L, "by");
    series.elements = (unsigned)integer_field(L, "elements");
    series.list = keep_one_for_each(L, "list", sizeof *series.list, read_bits, series.count);
    series.format =
        wsh_number_format_find(NULL, wsh_lua_option_string(L, lua_gettop(L), "format", "f32"), NULL);
    if (!series.format || (series.kind == WSH_SERIES_LIST && !series.list))
        wsh_lua_fail(L, "the values lack their list or format");
    return series;
}

static void read_axis(lua_State *L, void *item) {
    static const char *const kinds[] = {"register", "field", "mode", "target", "mnemonic", NULL};
    wsh_axis *axis = item;
    luaL_checktype(L, -1, LUA_TTABLE);
    axis->kind = choice_field(L, "kind", kinds);
    axis->name = keep_string(L, "name");
    axis->type = keep_string(L, "type");
    if (lua_getfield(L, -1, "values") != LUA_TTABLE || !axis->name)
        wsh_lua_fail(L, "an axis has a name and values");
    axis->values = read_series(L);
    lua_pop(L, 1);
    axis->labels =
        (const char **)keep_one_for_each(L, "labels", sizeof *axis->labels, read_string, axis->values.count);
    axis->settings = keep_one_for_each(L, "settings", sizeof *axis->settings, read_bits, axis->values.count);
}

static wsh_inst_list keep_code(lua_State *L, const char *key) {
    wsh_inst_list code;
    code.insts = (const wsh_inst **)keep_list(L, key, sizeof *code.insts, read_inst, &code.count);
    return code;
}

static void read_version(lua_State *L, void *item) {
    wsh_code_version *version = item;
    luaL_checktype(L, -1, LUA_TTABLE);
    version->code = keep_code(L, "code");
    version->other = keep_code(L, "other");
    version->problem = keep_string(L, "problem");
}

static uint64_t count_rows(lua_State *L, const wsh_sweep *sweep) {
    uint64_t count;
    wsh_diag diag;
    if (wsh_sweep_count(sweep, &count, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    return count;
}

static int new_plan(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, WAVE);
    luaL_checktype(L, DESCRIPTION, LUA_TTABLE);
    lua_settop(L, DESCRIPTION);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_SWEEP_PLAN, NULL);
    wsh_lua_push_attachments(L, PLAN);
    wsh_sweep *sweep = keep_memory(L, 1, sizeof *sweep);
    wsh_diag diag;
    wsh_wave *copy = wsh_wave_clone(wave, &diag);
    if (!copy) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_push_wave(L, copy);
    wsh_lua_append(L, KEPT);
    sweep->wave = copy;

    lua_pushvalue(L, DESCRIPTION);
    sweep->axes = keep_list(L, "axes", sizeof *sweep->axes, read_axis, &sweep->axis_count);
    sweep->results =
        (const char **)keep_list(L, "results", sizeof *sweep->results, read_string, &sweep->result_count);
    sweep->lane = wsh_lua_check_lane(L, (lua_Integer)integer_field(L, "lane"), wave);
    sweep->where = keep_string(L, "where");
    count_rows(L, sweep);
    uint64_t versions = 1;
    for (const wsh_axis *axis = sweep->axes; axis && axis < sweep->axes + sweep->axis_count; axis++)
        if (axis->kind == WSH_AXIS_TARGET || axis->kind == WSH_AXIS_MNEMONIC) versions *= axis->values.count;
    sweep->versions = keep_one_for_each(L, "versions", sizeof *sweep->versions, read_version, versions);
    if (!sweep->versions) wsh_lua_fail(L, "a sweep needs versions of its code");
    handle->object = sweep;
    lua_settop(L, PLAN);
    return 1;
}

void wsh_lua_push_axis_value(lua_State *L, const wsh_axis *axis, uint64_t index) {
    if (axis->labels)
        lua_pushstring(L, axis->labels[index]);
    else
        lua_pushinteger(L, (lua_Integer)wsh_series_at(&axis->values, index));
}

static int value_at(lua_State *L) {
    const wsh_sweep *sweep = wsh_lua_check_handle(L, 1, WSH_LUA_SWEEP_PLAN);
    const uint64_t axis = (uint64_t)luaL_checkinteger(L, 2) - 1,
                   index = (uint64_t)luaL_checkinteger(L, 3) - 1;
    luaL_argcheck(L, axis < sweep->axis_count, 2, "there is no such axis");
    luaL_argcheck(L, index < sweep->axes[axis].values.count, 3, "the axis has no such value");
    wsh_lua_push_axis_value(L, &sweep->axes[axis], index);
    return 1;
}

static int count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)count_rows(L, wsh_lua_check_handle(L, 1, WSH_LUA_SWEEP_PLAN)));
    return 1;
}

static int references(lua_State *L) {
    lua_newtable(L);
    const wsh_reference *reference;
    for (size_t i = 0; (reference = wsh_reference_at(i)); i++) {
        lua_createtable(L, 0, 4);
        wsh_lua_set_string(L, "name", reference->name);
        wsh_lua_set_string(L, "formula", reference->formula);
        wsh_lua_set_integer(L, "arguments", reference->argument_count);
        wsh_lua_set_boolean(L, "rounds_correctly", reference->rounds_correctly);
        wsh_lua_append(L, -2);
    }
    return 1;
}

void wsh_lua_open_sweep(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"references", references}, {NULL, NULL}}, 0);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, (const luaL_Reg[]){{"plan_sweep", new_plan}, {NULL, NULL}});
    wsh_lua_define_type(L, WSH_LUA_SWEEP_PLAN, (const luaL_Reg[]){{"value", value_at}, {NULL, NULL}},
                        (const luaL_Reg[]){{"count", count}, {NULL, NULL}}, NULL);
    wsh_lua_add_sweep_passes(L);
}
