// The passes over a sweep's rows. Each takes the plan and a table of options, and returns a table that says
// how far it came, also after Ctrl-C.
#include "lua/sweep.h"

#include <string.h>

enum { PLAN = 1, OPTIONS, ARGUMENT, CALLING, RESULT, ITEMS, LAST_INST }; // on the stack

typedef struct calling {
    lua_State *L;
    const wsh_sweep *sweep;
    wsh_sweep_pass pass;
    bool has_raised; // the error is on top of the stack
    wsh_diag diag;
} calling;

// Calls `body` with the caller's stack and a pointer to `item`, so that no error unwinds through the library.
static bool call_back(calling *self, lua_CFunction body, const void *item) {
    lua_State *L = self->L;
    if (self->has_raised) return false;
    lua_pushcfunction(L, body);
    for (int index = PLAN; index <= LAST_INST; index++) lua_pushvalue(L, index);
    lua_pushlightuserdata(L, (void *)item);
    self->has_raised = wsh_lua_call_back(L, LAST_INST + 1, 1) != LUA_OK;
    if (!self->has_raised) lua_replace(L, LAST_INST);
    return !self->has_raised;
}

// For a body: it takes its item first, and ends with the instruction that the next row may share.
static const void *take_item(lua_State *L) {
    const void *item = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return item;
}

static int end_body(lua_State *L) {
    lua_settop(L, LAST_INST);
    return 1;
}

static int tell_progress(lua_State *L) {
    const wsh_sweep_pass *pass = take_item(L);
    if (lua_getfield(L, OPTIONS, "progress") == LUA_TNIL) return end_body(L);
    lua_pushinteger(L, (lua_Integer)pass->done);
    lua_pushinteger(L, (lua_Integer)pass->count);
    lua_call(L, 2, 0);
    return end_body(L);
}

static bool report_progress(void *context, uint64_t done, uint64_t total) {
    (void)done, (void)total;
    calling *self = context;
    return !*wsh_lua_interrupt_flag(self->L) && call_back(self, tell_progress, &self->pass);
}

static calling *begin_pass(lua_State *L) {
    const wsh_sweep *sweep = wsh_lua_check_handle(L, PLAN, WSH_LUA_SWEEP_PLAN);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    lua_settop(L, ARGUMENT);
    const lua_Integer first = wsh_lua_option_integer(L, OPTIONS, "first", 1);
    const lua_Integer last = wsh_lua_option_integer(L, OPTIONS, "last", 0);
    const lua_Integer jobs = wsh_lua_option_integer(L, OPTIONS, "jobs", 0);
    if (first < 1) wsh_lua_fail(L, "rows are counted from 1");
    if (jobs < 0 || jobs > WSH_MAX_THREADS) wsh_lua_fail(L, "jobs must be from 1 to %d", WSH_MAX_THREADS);

    calling *self = memset(lua_newuserdatauv(L, sizeof *self, 0), 0, sizeof *self);
    self->L = L;
    self->sweep = sweep;
    self->pass.first = last < first ? 0 : (uint64_t)first - 1;
    self->pass.count = last < first ? 0 : (uint64_t)(last - first) + 1;
    self->pass.threads = (unsigned)jobs;
    self->pass.progress = report_progress;
    self->pass.context = self;
    lua_newtable(L);
    lua_newtable(L);
    lua_pushnil(L);
    return self;
}

// Leaves the result on top of the stack, with the items under `key`.
static int end_pass(lua_State *L, const calling *self, wsh_status status, const char *key) {
    if (self->has_raised) return lua_error(L);
    if (status != WSH_OK && status != WSH_INTERRUPTED) wsh_lua_raise(L, &self->diag, NULL);
    lua_settop(L, ITEMS);
    if (key) lua_setfield(L, RESULT, key);
    lua_settop(L, RESULT);
    if (status == WSH_INTERRUPTED) wsh_lua_take_interrupt(L);
    wsh_lua_set_integer(L, "done", (lua_Integer)self->pass.done);
    wsh_lua_set_integer(L, "kept", (lua_Integer)self->pass.kept);
    lua_newtable(L);
    for (size_t i = 0; i < self->pass.caveat_count; i++) wsh_lua_append_caveat(L, &self->pass.caveats[i]);
    lua_setfield(L, RESULT, "caveats");
    return 1;
}

static void push_result(lua_State *L, const wsh_sweep_result *result) {
    lua_createtable(L, 0, 4);
    wsh_lua_set_string(L, "name", result->name);
    wsh_lua_set_string(L, "type", result->use.type);
    wsh_lua_set_integer(L, "width", result->width);
}

static void push_bits(lua_State *L, const uint32_t *words, unsigned dwords) {
    if (dwords <= 2) {
        lua_pushinteger(L, (lua_Integer)(words[0] | (dwords == 2 ? (uint64_t)words[1] << 32 : 0)));
        return;
    }
    lua_createtable(L, (int)dwords, 0);
    for (unsigned i = 0; i < dwords; i++) {
        lua_pushinteger(L, words[i]);
        wsh_lua_append(L, -2);
    }
}

static void set_results(lua_State *L, const wsh_sweep_row *row) {
    lua_createtable(L, (int)row->result_count, 0);
    const uint32_t *words = row->words;
    for (size_t i = 0; i < row->result_count; words += row->results[i++].use.reg.dwords) {
        push_result(L, &row->results[i]);
        push_bits(L, words, row->results[i].use.reg.dwords);
        lua_setfield(L, -2, "bits");
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "results");
}

static bool is_same_inst(const wsh_inst *a, const wsh_inst *b) {
    uint8_t bytes[2][WSH_MAX_INST_BYTES];
    const size_t size = wsh_inst_bytes(a, bytes[0]);
    return wsh_inst_target(a) == wsh_inst_target(b) && size == wsh_inst_bytes(b, bytes[1]) &&
           memcmp(bytes[0], bytes[1], size) == 0;
}

static void set_inst(lua_State *L, const wsh_inst *inst) {
    if (lua_isnil(L, LAST_INST) || !is_same_inst(wsh_lua_check_inst(L, LAST_INST), inst)) {
        wsh_lua_push_inst_copy(L, inst);
        lua_replace(L, LAST_INST);
    }
    lua_pushvalue(L, LAST_INST);
    lua_setfield(L, -2, "inst");
}

static int append_row(lua_State *L) {
    const wsh_sweep_row *row = take_item(L);
    const wsh_sweep *sweep = ((const calling *)lua_touserdata(L, CALLING))->sweep;
    lua_createtable(L, 0, 6);
    lua_createtable(L, 0, (int)sweep->axis_count);
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        wsh_lua_push_axis_value(L, &sweep->axes[axis], row->indexes[axis]);
        lua_setfield(L, -2, sweep->axes[axis].name);
    }
    lua_setfield(L, -2, "values");
    wsh_lua_set_integer(L, "number", (lua_Integer)row->number + 1);
    wsh_lua_set_boolean(L, "legal", row->is_legal);
    wsh_lua_set_string(L, "problem", row->problem);
    wsh_lua_set_string(L, "note", row->note);
    if (row->inst) set_inst(L, row->inst);
    if (row->ran) set_results(L, row);
    wsh_lua_append(L, ITEMS);
    return end_body(L);
}

static bool take_row(void *context, const wsh_sweep_row *row) { return call_back(context, append_row, row); }

static int rows(lua_State *L) {
    calling *self = begin_pass(L);
    return end_pass(L, self, wsh_sweep_rows(self->sweep, &self->pass, take_row, &self->diag), "rows");
}

typedef struct byte_span {
    const void *bytes;
    size_t size;
} byte_span;

static int give_bytes(lua_State *L) {
    const byte_span *piece = take_item(L);
    lua_pushvalue(L, ARGUMENT);
    lua_pushlstring(L, piece->bytes, piece->size);
    lua_call(L, 1, 0);
    return end_body(L);
}

static bool take_bytes(void *context, const void *bytes, size_t size) {
    return call_back(context, give_bytes, &(byte_span){bytes, size});
}

static int write_rows(lua_State *L) {
    static const char *const formats[] = {"table", "cells", "csv", "markdown", "jsonl", "npy", NULL};
    calling *self = begin_pass(L);
    lua_getfield(L, OPTIONS, "format");
    const wsh_sweep_format format = luaL_checkoption(L, -1, NULL, formats);
    lua_pop(L, 1);
    return end_pass(L, self, wsh_sweep_write(self->sweep, &self->pass, format, take_bytes, &self->diag),
                    NULL);
}

static int npy_header(lua_State *L) {
    const wsh_sweep *sweep = wsh_lua_check_handle(L, PLAN, WSH_LUA_SWEEP_PLAN);
    char header[WSH_MAX_NPY_HEADER];
    size_t size;
    wsh_diag diag;
    if (wsh_sweep_npy_header(sweep, (uint64_t)luaL_checkinteger(L, 2), header, &size, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    lua_pushlstring(L, header, size);
    return 1;
}

static int append_group(lua_State *L) {
    const wsh_sweep_group *group = take_item(L);
    lua_createtable(L, 0, 5);
    lua_pushstring(L, group->result);
    lua_setfield(L, -2, "result");
    lua_pushstring(L, group->value);
    lua_setfield(L, -2, "value");
    lua_pushstring(L, group->members);
    lua_setfield(L, -2, "rows");
    wsh_lua_set_string(L, "note", group->note);
    wsh_lua_set_integer(L, "count", (lua_Integer)group->count);
    wsh_lua_append(L, ITEMS);
    return end_body(L);
}

static void take_group(void *context, const wsh_sweep_group *group) {
    call_back(context, append_group, group);
}

static int groups(lua_State *L) {
    calling *self = begin_pass(L);
    return end_pass(L, self, wsh_sweep_groups(self->sweep, &self->pass, take_group, &self->diag), "groups");
}

static int append_solution(lua_State *L) {
    const wsh_sweep_row *row = take_item(L);
    lua_createtable(L, 0, 2);
    wsh_lua_set_integer(L, "number", (lua_Integer)row->number + 1);
    set_inst(L, row->inst);
    wsh_lua_append(L, ITEMS);
    return end_body(L);
}

static bool take_solution(void *context, uint64_t row, const wsh_inst *inst) {
    return call_back(context, append_solution, &(wsh_sweep_row){.number = row, .inst = inst});
}

static int solve(lua_State *L) {
    calling *self = begin_pass(L);
    const wsh_wave *goal = wsh_lua_check_wave(L, ARGUMENT);
    return end_pass(L, self, wsh_sweep_solve(self->sweep, &self->pass, goal, take_solution, &self->diag),
                    "rows");
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_witness(lua_State *L, const char *key, const wsh_sweep_witness *witness) {
    lua_createtable(L, 0, 4);
    wsh_lua_set_integer(L, "row", (lua_Integer)witness->row + 1);
    wsh_lua_set_integer(L, "expected", (lua_Integer)witness->expected);
    set_number(L, "exact", witness->exact);
    set_number(L, "error", witness->error);
    lua_setfield(L, -2, key);
}

static void set_histogram(lua_State *L, const wsh_sweep_summary *summary) {
    lua_newtable(L);
    for (size_t bin = 0; bin < WSH_ERROR_BINS; bin++) {
        lua_createtable(L, 0, 2);
        set_number(L, "limit", wsh_error_bin_limit(bin));
        wsh_lua_set_integer(L, "count", (lua_Integer)summary->histogram[bin]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "histogram");
}

static void set_summary(lua_State *L, const wsh_sweep_summary *summary) {
    wsh_lua_set_integer(L, "compared", (lua_Integer)summary->compared);
    wsh_lua_set_integer(L, "different", (lua_Integer)summary->different);
    wsh_lua_set_integer(L, "not_finite", (lua_Integer)summary->not_finite);
    wsh_lua_set_integer(L, "opposite_zeros", (lua_Integer)summary->opposite_zeros);
    wsh_lua_set_integer(L, "not_run", (lua_Integer)summary->not_run);
    wsh_lua_set_string(L, "obstacle", summary->obstacle.message);
    if (summary->different) set_witness(L, "first_different", &summary->first_different);
    if (summary->not_finite) set_witness(L, "first_not_finite", &summary->first_not_finite);
    if (summary->worst.error > 0) set_witness(L, "worst", &summary->worst);
    if (summary->has_errors) set_histogram(L, summary);
    if (!summary->compared) return;
    push_result(L, &summary->result);
    lua_setfield(L, -2, "result");
}

static void set_map(lua_State *L, const wsh_sweep_map *map) {
    lua_createtable(L, 0, 4);
    wsh_lua_set_integer(L, "rows", (lua_Integer)map->rows);
    wsh_lua_set_integer(L, "columns", (lua_Integer)map->columns);
    lua_newtable(L);
    for (size_t i = 0; i < map->axis_count; i++) {
        lua_pushinteger(L, (lua_Integer)map->axes[i] + 1);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "axes");
    lua_newtable(L);
    for (size_t i = 0; i < map->rows * map->columns; i++) {
        lua_pushnumber(L, map->cells[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "cells");
    lua_setfield(L, -2, "map");
}

static wsh_summary_options check_comparison(lua_State *L) {
    luaL_checktype(L, ARGUMENT, LUA_TTABLE);
    wsh_summary_options options = {
        .reference = wsh_reference_at((size_t)wsh_lua_option_integer(L, ARGUMENT, "reference", 0) - 1),
        .ignore_nan_payloads = wsh_lua_option_boolean(L, OPTIONS, "ignore_nan", false)};
    for (unsigned i = 0; options.reference && i < options.reference->argument_count; i++) {
        lua_rawgeti(L, ARGUMENT, i + 1);
        options.arguments[i] = (size_t)lua_tointeger(L, -1) - 1;
        lua_pop(L, 1);
    }
    return options;
}

static int summarize(lua_State *L) {
    calling *self = begin_pass(L);
    const wsh_summary_options options = check_comparison(L);
    const bool wants_map = wsh_lua_option_boolean(L, OPTIONS, "map", false);
    wsh_sweep_map *map = wants_map ? lua_newuserdatauv(L, sizeof *map, 0) : NULL;
    if (map) lua_setfield(L, RESULT, "map"); // until it is a table
    wsh_sweep_summary summary;
    end_pass(L, self, wsh_sweep_summarize(self->sweep, &self->pass, &options, &summary, map, &self->diag),
             NULL);
    set_summary(L, &summary);
    if (map) set_map(L, map);
    return 1;
}

void wsh_lua_add_sweep_passes(lua_State *L) {
    static const luaL_Reg methods[] = {{"rows", rows},     {"write", write_rows}, {"npy_header", npy_header},
                                       {"groups", groups}, {"solve", solve},      {"summarize", summarize},
                                       {NULL, NULL}};
    wsh_lua_add_methods(L, WSH_LUA_SWEEP_PLAN, methods);
}
