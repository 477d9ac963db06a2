// The check of all paths, as one table. lua/wavesh/check adds the places in the source.
#include "lua/debug.h"
#include "lua/kernel.h"

#include <wavesh/check.h>

#define CHECK "wavesh.Check"

static void destroy_check(void *check) { wsh_check_free(check); }

static void set_branch(lua_State *L, const wsh_inst *inst, uint64_t address) {
    wsh_lua_set_instruction(L, inst, address);
    uint64_t target;
    if (wsh_inst_branch_target(inst, address, &target))
        wsh_lua_set_integer(L, "branch_target", (lua_Integer)target);
}

static void push_path(lua_State *L, const wsh_finding_path *path) {
    lua_createtable(L, (int)path->turn_count, 0);
    for (const wsh_turn *turn = path->turns; turn && turn < path->turns + path->turn_count; turn++) {
        lua_createtable(L, 0, 6);
        set_branch(L, turn->inst, turn->address);
        wsh_lua_set_integer(L, "destination", (lua_Integer)turn->destination);
        wsh_lua_set_boolean(L, "taken", turn->is_taken);
        wsh_lua_append(L, -2);
    }
}

static void set_findings(lua_State *L, const wsh_check *check) {
    lua_newtable(L);
    const wsh_check_finding *finding;
    for (size_t index = 0; (finding = wsh_check_finding_at(check, index)); index++) {
        const wsh_finding_path *path = wsh_check_path_at(check, index);
        wsh_lua_push_check_finding(L, finding);
        wsh_lua_set_integer(L, "within", path->function + 1);
        if (path->is_traced) {
            push_path(L, path);
            lua_setfield(L, -2, "path");
        }
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "findings");
}

static void set_gaps(lua_State *L, const wsh_check *check) {
    static const char *const kinds[] = {
        [WSH_GAP_JUMP] = "jump",           [WSH_GAP_CALL] = "call",   [WSH_GAP_OUTSIDE] = "outside",
        [WSH_GAP_UNDECODED] = "undecoded", [WSH_GAP_INDEX] = "index", [WSH_GAP_MODE] = "mode",
        [WSH_GAP_VSKIP] = "vskip",         [WSH_GAP_LIMIT] = "limit",
    };
    lua_newtable(L);
    const wsh_gap *gap;
    for (size_t index = 0; (gap = wsh_check_gap_at(check, index)); index++) {
        lua_createtable(L, 0, 8);
        wsh_lua_set_string(L, "kind", kinds[gap->kind]);
        wsh_lua_set_string(L, "message", gap->message);
        wsh_lua_set_integer(L, "count", gap->count);
        wsh_lua_set_integer(L, "within", gap->function + 1);
        wsh_lua_set_integer(L, "address", (lua_Integer)gap->address);
        if (gap->inst && gap->kind == WSH_GAP_OUTSIDE)
            wsh_lua_set_instruction(L, gap->inst, gap->address);
        else if (gap->inst)
            set_branch(L, gap->inst, gap->address);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "gaps");
}

static void push_block(lua_State *L, const wsh_basic_block *block) {
    static const char *const exits[] = {
        [WSH_EXIT_END] = "end", [WSH_EXIT_RETURN] = "return", [WSH_EXIT_UNKNOWN] = "unknown"};
    lua_createtable(L, 0, 6);
    wsh_lua_set_integer(L, "address", (lua_Integer)block->address);
    wsh_lua_set_integer(L, "size", block->size);
    wsh_lua_set_integer(L, "instructions", block->instruction_count);
    wsh_lua_set_string(L, "exit", exits[block->exit]);
    if (block->callee == WSH_UNKNOWN_CALLEE)
        wsh_lua_set_boolean(L, "calls_unknown", true);
    else if (block->callee != WSH_NO_CALLEE)
        wsh_lua_set_integer(L, "callee", block->callee + 1);
    lua_createtable(L, (int)block->successor_count, 0);
    for (unsigned i = 0; i < block->successor_count; i++) {
        lua_pushinteger(L, block->successors[i] + 1);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "successors");
}

static void set_registers(lua_State *L, const char *key, wsh_register_counts counts) {
    lua_createtable(L, 0, 3);
    wsh_lua_set_integer(L, "sgprs", counts.sgprs);
    wsh_lua_set_integer(L, "vgprs", counts.vgprs);
    wsh_lua_set_integer(L, "agprs", counts.agprs);
    lua_setfield(L, -2, key);
}

static void set_peak(lua_State *L, const char *key, wsh_peak peak) {
    lua_createtable(L, 0, 4);
    wsh_lua_set_integer(L, "count", peak.count);
    wsh_lua_set_integer(L, "address", (lua_Integer)peak.address);
    lua_setfield(L, -2, key);
}

static void set_occupancy(lua_State *L, const wsh_occupancy *occupancy) {
    static const char *const limits[] = {[WSH_LIMITED_BY_VGPRS] = "vgprs",
                                         [WSH_LIMITED_BY_SGPRS] = "sgprs",
                                         [WSH_LIMITED_BY_LDS] = "lds",
                                         [WSH_LIMITED_BY_GROUP_SIZE] = "group_size"};
    lua_createtable(L, 0, 5);
    wsh_lua_set_integer(L, "waves", occupancy->waves);
    wsh_lua_set_integer(L, "most", occupancy->most);
    wsh_lua_set_integer(L, "group_size", occupancy->group_size);
    lua_newtable(L);
    for (unsigned limit = 0; limit < WSH_OCCUPANCY_LIMIT_COUNT; limit++) {
        if (occupancy->allowed_by[limit] > occupancy->waves || occupancy->waves == occupancy->most) continue;
        lua_pushstring(L, limits[limit]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "limited_by");
    lua_newtable(L);
    for (unsigned limit = 0; limit < WSH_OCCUPANCY_LIMIT_COUNT; limit++)
        wsh_lua_set_integer(L, limits[limit], occupancy->allowed_by[limit]);
    lua_setfield(L, -2, "allowed_by");
    lua_setfield(L, -2, "occupancy");
}

static void set_needless_waits(lua_State *L, const wsh_function *function) {
    lua_newtable(L);
    for (size_t i = 0; i < function->needless_wait_count; i++) {
        const wsh_needless_wait *wait = &function->needless_waits[i];
        lua_createtable(L, 0, 6);
        wsh_lua_set_instruction(L, wait->inst, wait->address);
        wsh_lua_set_string(L, "message",
                           wait->is_idle ? "nothing that it waits for is under way"
                                         : "the next wait does as well");
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "needless_waits");
}

static void push_function(lua_State *L, const wsh_function *function, bool with_blocks) {
    lua_newtable(L);
    wsh_lua_set_string(L, "name", function->name);
    wsh_lua_set_integer(L, "address", (lua_Integer)function->entry);
    wsh_lua_set_integer(L, "wave_size", wsh_target_wave_size(function->target));
    wsh_lua_set_integer(L, "instructions", (lua_Integer)function->instruction_count);
    wsh_lua_set_integer(L, "block_count", (lua_Integer)function->block_count);
    wsh_lua_set_boolean(L, "is_kernel", function->kernel != NULL);
    set_registers(L, "used", function->used);
    set_peak(L, "live_sgprs", function->live_sgprs);
    set_peak(L, "live_vectors", function->live_vectors);
    set_needless_waits(L, function);
    if (function->kernel) {
        set_registers(L, "allocated", function->allocated);
        set_occupancy(L, &function->occupancy);
        wsh_lua_set_integer(L, "lds_size", function->kernel->lds_size);
        wsh_lua_set_integer(L, "scratch_size", function->kernel->scratch_size);
    }
    if (!with_blocks) return;
    lua_createtable(L, (int)function->block_count, 0);
    for (size_t i = 0; i < function->block_count; i++) {
        push_block(L, &function->blocks[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "blocks");
}

static int check_paths(lua_State *L) {
    enum { MODULE = 1, OPTIONS, HANDLE };
    const wsh_module *module = wsh_lua_check_module(L, MODULE);
    lua_settop(L, OPTIONS);
    wsh_lua_check_options(L, OPTIONS, (const char *const[]){"disable", "blocks", NULL});
    const wsh_check_options options = {wsh_lua_option_disabled(L, OPTIONS), wsh_lua_interrupt_flag(L)};
    const bool with_blocks = wsh_lua_option_boolean(L, OPTIONS, "blocks", false);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, CHECK, destroy_check);
    lua_toclose(L, HANDLE);
    wsh_diag diag;
    const wsh_check *check = handle->object = wsh_check_module(module, &options, &diag);
    if (!check) wsh_lua_raise(L, &diag, NULL);

    lua_newtable(L);
    set_findings(L, check);
    set_gaps(L, check);
    lua_newtable(L);
    const wsh_function *function;
    for (size_t index = 0; (function = wsh_check_function_at(check, index)); index++) {
        push_function(L, function, with_blocks);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "functions");
    return 1;
}

void wsh_lua_open_check(lua_State *L) {
    static const luaL_Reg functions[] = {{"check_paths", check_paths}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_define_type(L, CHECK, NULL, NULL, NULL);
}
