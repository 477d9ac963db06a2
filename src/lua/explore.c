// Lua's way to explanations, bulk evaluation and equivalence searches.
#include "lua/binding.h"
#include "lua/sweep.h"
#include "lua/workers.h"

#include <stdlib.h>
#include <wavesh/shorten.h>

typedef struct step_list {
    size_t count;
    wsh_step steps[256];
} step_list;

// Steps are gathered first and pushed afterwards, so that no Lua error unwinds through the emulator.
static void gather_step(void *context, const wsh_step *step) {
    step_list *list = context;
    if (list->count < sizeof list->steps / sizeof *list->steps) list->steps[list->count++] = *step;
}

static void push_step(lua_State *L, const wsh_step *step) {
    static const char *const stages[] = {
        [WSH_STAGE_READ] = "read",     [WSH_STAGE_MODIFY] = "modify", [WSH_STAGE_COMPUTE] = "compute",
        [WSH_STAGE_FINISH] = "finish", [WSH_STAGE_WRITE] = "write",   [WSH_STAGE_WARN] = "warn",
    };
    lua_createtable(L, 0, 8);
    wsh_lua_set_string(L, "stage", stages[step->stage]);
    wsh_lua_set_integer(L, "part", step->part);
    if (step->source >= 0) wsh_lua_set_integer(L, "source", step->source);
    if (step->lane >= 0) wsh_lua_set_integer(L, "lane", step->lane);
    wsh_lua_set_string(L, "type", step->type);
    if (step->type) wsh_lua_set_integer(L, "bits", (lua_Integer)step->bits);
    wsh_lua_set_string(L, "subject", step->subject);
    wsh_lua_set_string(L, "reason", step->reason);
}

static int trace(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_inst *inst = wsh_lua_check_inst_or_text(L, 2, wsh_wave_target(wave));
    unsigned lane = wsh_lua_check_lane(L, luaL_optinteger(L, 3, 0), wave);
    step_list list;
    list.count = 0;
    wsh_diag diag;
    if (wsh_wave_explain(wave, inst, lane, (wsh_step_sink){gather_step, &list}, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    lua_createtable(L, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++) {
        push_step(L, &list.steps[i]);
        wsh_lua_append(L, -2);
    }
    return 1;
}

static void note_source_lane(void *context, const wsh_step *step) {
    int *source = context;
    if (*source < 0) *source = step->lane;
}

static int source_lane(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_inst *inst = wsh_lua_check_inst_or_text(L, 2, wsh_wave_target(wave));
    const unsigned lane = wsh_lua_check_lane(L, luaL_checkinteger(L, 3), wave);
    int source = -1;
    wsh_diag diag;
    if (wsh_wave_explain(wave, inst, lane, (wsh_step_sink){note_source_lane, &source}, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    if (source < 0) return 0;
    lua_pushinteger(L, source);
    return 1;
}

// An instruction, its text, or a list of either. What keeps them alive is left on the stack.
static wsh_inst_list check_code(lua_State *L, int index, const wsh_target *target,
                                const wsh_inst *insts[WSH_MAX_SEQUENCE]) {
    bool is_list = lua_istable(L, index);
    size_t count = is_list ? lua_rawlen(L, index) : 1;
    if (count > WSH_MAX_SEQUENCE)
        wsh_lua_fail(L, "a sequence may have at most %d instructions", WSH_MAX_SEQUENCE);
    luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < count; i++) {
        if (is_list)
            lua_rawgeti(L, index, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, index);
        insts[i] = wsh_lua_check_inst_or_text(L, lua_gettop(L), target);
    }
    return (wsh_inst_list){insts, count};
}

// The registers that an option lists by name.
static wsh_reg_list option_regs(lua_State *L, int options, const char *key, const wsh_target *target,
                                wsh_reg regs[WSH_MAX_COMPARED]) {
    if (lua_isnoneornil(L, options) || lua_getfield(L, options, key) == LUA_TNIL)
        return (wsh_reg_list){regs, 0};
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) > WSH_MAX_COMPARED)
        wsh_lua_fail(L, "%s takes a list of at most %d register names", key, WSH_MAX_COMPARED);
    size_t count = lua_rawlen(L, -1);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        regs[i] = wsh_lua_check_reg(L, lua_gettop(L), target);
        lua_pop(L, 1);
    }
    return (wsh_reg_list){regs, count};
}

static size_t bytes_of(wsh_reg_list list) {
    size_t dwords = 0;
    for (size_t i = 0; i < list.count; i++) dwords += list.regs[i].dwords;
    return dwords * sizeof(uint32_t);
}

static int evaluate(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_target *target = wsh_wave_target(wave);
    size_t size;
    const char *values = luaL_checklstring(L, 3, &size);
    luaL_checktype(L, 4, LUA_TTABLE);
    wsh_lua_check_options(L, 4, (const char *const[]){"inputs", "outputs", "lane", NULL});
    const wsh_inst *insts[WSH_MAX_SEQUENCE];
    wsh_reg inputs[WSH_MAX_COMPARED], outputs[WSH_MAX_COMPARED];
    wsh_evaluation evaluation = {
        .code = check_code(L, 2, target, insts),
        .inputs = option_regs(L, 4, "inputs", target, inputs),
        .outputs = option_regs(L, 4, "outputs", target, outputs),
        .lane = wsh_lua_check_lane(L, wsh_lua_option_integer(L, 4, "lane", 0), wave),
    };
    size_t point_size = bytes_of(evaluation.inputs);
    if (point_size ? size % point_size : size)
        wsh_lua_fail(L, "the inputs take %zu bytes a point, which does not divide %zu", point_size, size);
    size_t count = point_size ? size / point_size : 1, result_size = count * bytes_of(evaluation.outputs);

    // Lua aligns the contents of strings and of userdata for any number.
    uint32_t *results = lua_newuserdatauv(L, result_size, 0);
    wsh_diag diag;
    if (wsh_wave_evaluate(wave, &evaluation, count, (const void *)values, results, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    lua_pushlstring(L, (const char *)results, result_size);
    return 1;
}

static int carry(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const size_t count = (size_t)lua_gettop(L) - 1;
    const wsh_inst **insts = (const wsh_inst **)lua_newuserdatauv(L, count * sizeof *insts, 0);
    for (size_t i = 0; i < count; i++) insts[i] = wsh_lua_check_inst(L, (int)i + 2);
    wsh_diag diag;
    wsh_wave *copy = wsh_wave_carry(wave, (wsh_inst_list){insts, count}, &diag);
    if (!copy) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_push_wave(L, copy);
    return 1;
}

static int carry_register(lua_State *L) {
    const wsh_wave *from = wsh_lua_check_wave(L, 2);
    const wsh_use use = {wsh_lua_check_reg(L, 3, wsh_wave_target(from)), luaL_optstring(L, 4, NULL)};
    wsh_wave_carry_register(wsh_lua_check_wave(L, 1), from, use);
    return 0;
}

typedef struct progress {
    lua_State *L;
    int callback; // its place on the stack
    bool raised;  // the error is on top of the stack
} progress;

static bool report_progress(void *context, uint64_t done, uint64_t total) {
    progress *self = context;
    if (*wsh_lua_interrupt_flag(self->L)) return false;
    if (lua_isnil(self->L, self->callback)) return true;
    lua_pushvalue(self->L, self->callback);
    lua_pushinteger(self->L, (lua_Integer)done);
    lua_pushinteger(self->L, (lua_Integer)total);
    self->raised = wsh_lua_call_back(self->L, 2, 0) != LUA_OK;
    return !self->raised;
}

static void set_uses(lua_State *L, const char *key, const wsh_target *target, const wsh_use_list *list) {
    lua_createtable(L, (int)list->count, 0);
    for (size_t i = 0; i < list->count; i++) {
        wsh_lua_push_use(L, target, list->uses[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, key);
}

static void push_loaded_run(lua_State *L, const wsh_loaded_run *run) {
    lua_createtable(L, 0, 4);
    wsh_lua_set_string(L, "space", wsh_space_name(run->space));
    if (run->space == WSH_SPACE_SCRATCH) wsh_lua_set_integer(L, "lane", run->lane);
    wsh_lua_set_integer(L, "address", (lua_Integer)run->address);
    lua_pushlstring(L, (const char *)run->bytes, run->size);
    lua_setfield(L, -2, "bytes");
}

static void push_effects(lua_State *L, const wsh_verdict *verdict) {
    const wsh_effects *effects = &verdict->effects;
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < effects->loaded_count; i++) {
        push_loaded_run(L, &effects->loaded[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "loaded");
    wsh_lua_set_boolean(L, "loads_more", effects->loads_more);
    wsh_lua_set_string(L, "name", effects->name);
    wsh_lua_set_boolean(L, "is_misaligned", effects->is_misaligned);
    wsh_lua_set_boolean(L, "in_scratch", effects->in_scratch);
    for (unsigned side = 0; side < 2; side++) {
        lua_newtable(L);
        wsh_lua_set_string(L, "text", effects->values[side]);
        wsh_lua_set_integer(L, "bits", (lua_Integer)verdict->results[side]);
        wsh_lua_append(L, -2);
    }
}

static void set_modes(lua_State *L, const wsh_verdict *verdict) {
    wsh_lua_set_integer(L, "modes", verdict->modes);
    lua_newtable(L);
    for (size_t i = verdict->memory_caveat_count; i < verdict->caveat_count; i++)
        wsh_lua_append_caveat(L, &verdict->caveats[i]);
    lua_setfield(L, -2, "caveats");
}

static void push_verdict(lua_State *L, const wsh_target *target, const wsh_verdict *verdict) {
    lua_createtable(L, 0, 10);
    if (!verdict->equal) {
        wsh_lua_push_wave(L, verdict->counterexample);
        lua_setfield(L, -2, "wave");
        push_effects(L, verdict);
        lua_setfield(L, -2, "effects");
    }
    lua_newtable(L);
    for (size_t i = 0; i < verdict->memory_caveat_count; i++) {
        lua_pushstring(L, verdict->caveats[i].note);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "assumptions");
    if (!verdict->equal && verdict->output.type) {
        wsh_lua_push_use(L, target, verdict->output);
        lua_setfield(L, -2, "output");
        wsh_lua_set_integer(L, "lane", verdict->lane);
    }
    static const char *const conclusions[] = {
        [WSH_UNKNOWN] = "unknown", [WSH_PROVED] = "proved", [WSH_REFUTED] = "refuted"};
    wsh_lua_set_string(L, "verdict", conclusions[verdict->conclusion]);
    wsh_lua_set_string(L, "method", verdict->method);
    wsh_lua_set_string(L, "reason", verdict->reason[0] ? verdict->reason : NULL);
    wsh_lua_set_string(L, "smt", verdict->smt);
    wsh_lua_set_boolean(L, "equal", verdict->equal);
    wsh_lua_set_boolean(L, "exhaustive", verdict->exhaustive);
    wsh_lua_set_boolean(L, "reads_other_state", verdict->reads_other_state);
    if (verdict->modes) set_modes(L, verdict);
    wsh_lua_set_integer(L, "input_bits", verdict->input_bits);
    wsh_lua_set_integer(L, "tried", (lua_Integer)verdict->tried);
    set_uses(L, "inputs", target, &verdict->inputs);
    set_uses(L, "outputs", target, &verdict->outputs);
    set_uses(L, "uncompared", target, &verdict->uncompared);
}

static lua_Integer option_count(lua_State *L, int options, const char *key, lua_Integer most) {
    lua_Integer count = wsh_lua_option_integer(L, options, key, 0);
    if (count < 0 || count > most) wsh_lua_fail(L, "%s must be from 1 to %lld", key, most);
    return count;
}

static double option_seconds(lua_State *L, int options, const char *key) {
    enum { LONGEST = 1000000 };
    const bool is_given = lua_getfield(L, options, key) != LUA_TNIL;
    const double seconds = lua_tonumber(L, -1);
    if (is_given && !(seconds > 0 && seconds <= LONGEST))
        wsh_lua_fail(L, "%s must be more than 0 seconds, and at most %d", key, LONGEST);
    lua_pop(L, 1);
    return seconds;
}

// The options point into `reporter` and `outputs`.
static wsh_equiv_options check_equiv_options(lua_State *L, int index, const wsh_target *target,
                                             progress *reporter, wsh_reg outputs[WSH_MAX_COMPARED]) {
    luaL_checktype(L, index, LUA_TTABLE);
    wsh_lua_check_options(L, index,
                          (const char *const[]){"outputs", "ignore_nan", "ignore_zero_sign", "ulps",
                                                "samples", "seed", "jobs", "progress", "where", "time_limit",
                                                "smt", "active_lanes", "returned", "effects_only",
                                                "every_mode", "aligned_loads", NULL});
    lua_getfield(L, index, "progress");
    *reporter = (progress){L, lua_gettop(L), false};
    return (wsh_equiv_options){
        .outputs = option_regs(L, index, "outputs", target, outputs),
        .ignore_nan_payloads = wsh_lua_option_boolean(L, index, "ignore_nan", false),
        .ignore_zero_signs = wsh_lua_option_boolean(L, index, "ignore_zero_sign", false),
        .ulps = option_count(L, index, "ulps", UINT32_MAX),
        .samples = option_count(L, index, "samples", LUA_MAXINTEGER / 2),
        .seed = wsh_lua_option_integer(L, index, "seed", 0),
        .threads = option_count(L, index, "jobs", WSH_MAX_THREADS),
        .progress = report_progress,
        .context = reporter,
        .where = wsh_lua_option_string(L, index, "where", NULL),
        .time_limit = option_seconds(L, index, "time_limit"),
        .active_lanes_only = wsh_lua_option_boolean(L, index, "active_lanes", false),
        .outputs_are_returned = wsh_lua_option_boolean(L, index, "returned", false),
        .effects_only = wsh_lua_option_boolean(L, index, "effects_only", false),
        .every_mode = wsh_lua_option_boolean(L, index, "every_mode", false),
        .aligned_loads = wsh_lua_option_boolean(L, index, "aligned_loads", false),
        .wants_smt = wsh_lua_option_boolean(L, index, "smt", false),
    };
}

static int search(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_target *target = wsh_wave_target(wave);
    progress reporter;
    wsh_reg outputs[WSH_MAX_COMPARED];
    wsh_equiv_options options = check_equiv_options(L, 4, target, &reporter, outputs);
    const wsh_inst *insts[2][WSH_MAX_SEQUENCE];
    wsh_inst_list a = check_code(L, 2, target, insts[0]), b = check_code(L, 3, target, insts[1]);
    wsh_verdict verdict;
    wsh_diag diag;
    wsh_status status = wsh_wave_equiv(wave, a, b, &options, &verdict, &diag);
    if (reporter.raised) return lua_error(L);
    if (status != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    push_verdict(L, target, &verdict);
    free(verdict.smt);
    return 1;
}

// Takes over the instruction.
static void push_candidate(lua_State *L, const wsh_target *target, const wsh_candidate *candidate) {
    const bool is_proved = candidate->conclusion == WSH_PROVED;
    lua_createtable(L, 0, 6);
    wsh_lua_push_inst(L, candidate->inst);
    lua_setfield(L, -2, "inst");
    wsh_lua_set_string(L, "verdict", is_proved ? "proved" : "unknown");
    wsh_lua_set_string(L, is_proved ? "method" : "reason", is_proved ? candidate->method : candidate->reason);
    lua_createtable(L, (int)candidate->clobber_count, 0);
    for (size_t i = 0; i < candidate->clobber_count; i++) {
        wsh_lua_push_use(L, target, candidate->clobbers[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "clobbers");
}

static int find_candidates(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_target *target = wsh_wave_target(wave);
    progress reporter;
    wsh_reg outputs[WSH_MAX_COMPARED];
    wsh_equiv_options options = check_equiv_options(L, 3, target, &reporter, outputs);
    const wsh_inst *insts[WSH_MAX_SEQUENCE];
    wsh_shortening found;
    wsh_diag diag;
    wsh_status status = wsh_wave_shorten(wave, check_code(L, 2, target, insts), &options, &found, &diag);
    if (reporter.raised) return lua_error(L);
    if (status != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    lua_createtable(L, 0, 5);
    lua_createtable(L, (int)found.count, 0);
    for (size_t i = 0; i < found.count; i++) {
        push_candidate(L, target, &found.candidates[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "candidates");
    set_uses(L, "outputs", target, &found.outputs);
    set_uses(L, "uncompared", target, &found.uncompared);
    wsh_lua_set_integer(L, "tried", (lua_Integer)found.tried);
    wsh_lua_set_integer(L, "left_out", (lua_Integer)found.left_out);
    return 1;
}

static int edge_values(lua_State *L) {
    uint64_t values[WSH_MAX_EDGES];
    size_t count = wsh_edge_values(luaL_checkstring(L, 1), values);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)values[i]);
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int random_bits(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wsh_random_at(luaL_checkinteger(L, 1), luaL_checkinteger(L, 2)));
    return 1;
}

void wsh_lua_open_explore(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"edge_values", edge_values}, {"random_bits", random_bits}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"trace", trace},
                                       {"evaluate", evaluate},
                                       {"carry", carry},
                                       {"carry_register", carry_register},
                                       {"search", search},
                                       {"find_candidates", find_candidates},
                                       {"source_lane", source_lane},
                                       {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, methods);
    wsh_lua_open_sweep(L);
    wsh_lua_open_workers(L);
}
