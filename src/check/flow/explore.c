// Most functions have only direct branches, and one pass finds all of them. The others are then followed with
// what is known of their scalar registers, which may lead to more code.
#include "check/flow/explore.h"

#include <stdlib.h>

typedef struct wsh_known {
    wsh_constants constants;
    uint32_t fork; // the innermost that has not been joined, or WSH_NO_INDEX
} wsh_known;

uint32_t wsh_code_word(const wsh_explorer *explorer, uint64_t address) {
    const wsh_module *module = explorer->graph->module;
    if (address < module->code_start || address >= module->code_end || address % 4) return WSH_NO_INDEX;
    uint32_t word = (address - module->code_start) / 4;
    return explorer->words[word] & WSH_WORD_IS_CODE ? word : WSH_NO_INDEX;
}

bool wsh_decode_at(const wsh_explorer *explorer, const wsh_target *target, uint64_t address, wsh_inst *inst) {
    const wsh_module *module = explorer->graph->module;
    const uint8_t *bytes = module->image->bytes + (address - module->image->address);
    return wsh_inst_decode(inst, target, bytes, module->code_end - address, NULL) == WSH_OK;
}

static wsh_spot *spot_of(const wsh_explorer *explorer, uint32_t index) {
    return &explorer->spots.items[index];
}

// Direct edges. Adding a spot moves the others.

static bool add_spot(wsh_explorer *explorer, uint32_t word, uint64_t address) {
    wsh_spot spot = {.address = address,
                     .next = WSH_NO_INDEX,
                     .jumps = {WSH_NO_INDEX, WSH_NO_INDEX},
                     .owner = WSH_NO_INDEX,
                     .outer_fork = WSH_NO_INDEX};
    wsh_inst inst;
    if (address != explorer->entry && explorer->words[word] & WSH_WORD_STARTS_FUNCTION) {
        spot.callee = address;
        spot.exit = WSH_EXIT_RETURN;
    } else if (wsh_decode_at(explorer, explorer->target, address, &inst)) {
        spot.description = wsh_catalog_find(&explorer->graph->catalog, &inst, (wsh_addressing){0});
        if (!spot.description) return false;
        for (unsigned i = 0; i < inst.size / 4U; i++) explorer->words[word + i] |= WSH_WORD_IS_REACHED;
    } else {
        spot.gaps = 1 << WSH_GAP_UNDECODED;
        spot.exit = WSH_EXIT_UNKNOWN;
    }
    spot.is_leader = !spot.description;
    explorer->spot_at[word] = explorer->spots.count;
    return WSH_PUSH(explorer->spots, spot);
}

static bool enqueue(wsh_explorer *explorer, uint32_t index) {
    if (index == WSH_NO_INDEX || spot_of(explorer, index)->is_queued) return true;
    spot_of(explorer, index)->is_queued = true;
    return WSH_PUSH(explorer->queue, index);
}

// The spot at an address in the code, or WSH_NO_INDEX when memory is short. Reaching one a second time makes
// it a leader, and then what ran through it must be followed again.
static uint32_t reach(wsh_explorer *explorer, uint64_t address, bool leads) {
    const uint32_t word = wsh_code_word(explorer, address), known = explorer->spot_at[word];
    const bool is_new = known >= explorer->spots.count || spot_of(explorer, known)->address != address;
    if (is_new && !add_spot(explorer, word, address)) return WSH_NO_INDEX;
    wsh_spot *spot = spot_of(explorer, explorer->spot_at[word]);
    if (spot->is_leader || (is_new && !leads)) return explorer->spot_at[word];
    spot->is_leader = true;
    return enqueue(explorer, spot->owner) ? explorer->spot_at[word] : WSH_NO_INDEX;
}

static void give_up(wsh_spot *spot, wsh_gap_kind gap) {
    spot->gaps |= 1 << gap;
    if (gap != WSH_GAP_CALL) spot->exit = WSH_EXIT_UNKNOWN;
}

static bool branch_to(wsh_explorer *explorer, uint32_t index, uint64_t destination) {
    wsh_spot *spot = spot_of(explorer, index);
    const bool calls = wsh_trait(&spot->description->site.inst, call);
    if (wsh_code_word(explorer, destination) == WSH_NO_INDEX) {
        if (!calls && destination == explorer->graph->module->code_end)
            spot->exit = WSH_EXIT_END; // as a snippet does
        else
            give_up(spot, calls ? WSH_GAP_CALL : WSH_GAP_OUTSIDE);
        return true;
    }
    if (calls) {
        spot->callee = destination;
        return true;
    }
    uint32_t reached = reach(explorer, destination, true);
    spot_of(explorer, index)->jumps[0] = reached;
    return reached != WSH_NO_INDEX;
}

static bool ends_wave(const wsh_inst *inst) {
    const uint32_t immediate = wsh_inst_field(inst, WSH_FIELD_simm16);
    switch (inst->opcode->id) {
    case WSH_OP_s_code_end: return true;
    case WSH_OP_s_setkill: return immediate & 1;
    // Compilers put unrelated code after an abort: LLVM's AMDGPUUsage, "Trap Handler ABI".
    case WSH_OP_s_trap: return immediate == 2;
    default: return wsh_trait(inst, ends);
    }
}

static bool link(wsh_explorer *explorer, uint32_t index) {
    const wsh_description *description = spot_of(explorer, index)->description;
    if (!description) return true;
    const wsh_inst *inst = &description->site.inst;
    const uint64_t address = spot_of(explorer, index)->address, after = address + inst->size;
    const bool branches = wsh_trait(inst, branch);
    uint64_t destination;
    const bool is_direct = branches && wsh_inst_branch_target(inst, address, &destination);
    if (is_direct && !branch_to(explorer, index, destination)) return false;
    explorer->needs_constants |=
        (branches && !is_direct) || description->writes_mode || wsh_trait(inst, relative);
    if (branches && !wsh_trait(inst, conditional) && !wsh_trait(inst, call)) return true;

    const uint32_t word = wsh_code_word(explorer, after);
    if (ends_wave(inst) || word == WSH_NO_INDEX || explorer->words[word] & WSH_WORD_IS_BOUNDARY) {
        if (spot_of(explorer, index)->exit == WSH_EXIT_NONE) spot_of(explorer, index)->exit = WSH_EXIT_END;
        return true;
    }
    uint32_t next = reach(explorer, after, branches);
    spot_of(explorer, index)->next = next;
    return next != WSH_NO_INDEX;
}

static bool link_all(wsh_explorer *explorer) {
    for (; explorer->linked < explorer->spots.count; explorer->linked++) {
        if (explorer->spots.count > WSH_MAX_CHECKED_INSTRUCTIONS || !link(explorer, explorer->linked))
            return false;
    }
    return true;
}

// Constants.

static bool pass_on(wsh_explorer *explorer, uint32_t index, const wsh_known *known) {
    if (index == WSH_NO_INDEX) return true;
    wsh_spot *spot = spot_of(explorer, index);
    if (!spot->known) {
        spot->known = malloc(sizeof *known);
        if (!spot->known) return false;
        *spot->known = *known;
        return enqueue(explorer, index);
    }
    bool changed = wsh_constants_join(&spot->known->constants, &known->constants);
    // The sides of a fork are reached again from its join, with the same fork open.
    if (spot->known->fork != known->fork && spot->known->fork != WSH_NO_INDEX) {
        spot->known->fork = WSH_NO_INDEX;
        changed = true;
    }
    return !changed || enqueue(explorer, index);
}

// Each operand has its own bits of MODE, so those that are not known may well pick none of its registers.
static bool note_unknown_mode(wsh_explorer *explorer, wsh_spot *spot, uint32_t unknown) {
    if (!unknown) return true;
    const wsh_site *site = &spot->description->site;
    const wsh_addressing all_set = {spot->description->addressing.mode | unknown, UINT32_MAX};
    const wsh_description *other = wsh_catalog_find(&explorer->graph->catalog, &site->inst, all_set);
    if (!other) return false;
    for (unsigned i = 0; i < site->touch_count; i++)
        if (site->touches[i].range.first != other->site.touches[i].range.first)
            spot->gaps |= 1 << WSH_GAP_MODE;
    return true;
}

static bool find_registers(wsh_explorer *explorer, wsh_spot *spot, const wsh_constants *constants) {
    const uint32_t vskip = 1U << WSH_MODE_VSKIP;
    const wsh_description *described = spot->description;
    wsh_addressing doubt, addressing = wsh_addressing_of(constants, &described->site, &doubt);
    if (addressing.mode != described->addressing.mode || addressing.m0 != described->addressing.m0)
        spot->description = wsh_catalog_find(&explorer->graph->catalog, &described->site.inst, addressing);
    if (doubt.mode & vskip) spot->gaps |= 1 << WSH_GAP_VSKIP;
    if (doubt.m0) spot->gaps |= 1 << WSH_GAP_INDEX;
    return spot->description && note_unknown_mode(explorer, spot, doubt.mode & ~vskip);
}

// A join goes back to whichever side of its fork has not run yet.
static void join_fork(wsh_explorer *explorer, wsh_spot *join, uint32_t fork) {
    if (fork == WSH_NO_INDEX) {
        give_up(join, WSH_GAP_JUMP);
        return;
    }
    join->jumps[0] = spot_of(explorer, fork)->jumps[0];
    join->jumps[1] = spot_of(explorer, fork)->next;
}

static bool find_destination(wsh_explorer *explorer, uint32_t index, const wsh_known *known) {
    wsh_spot *spot = spot_of(explorer, index);
    const wsh_inst *inst = &spot->description->site.inst;
    if (!wsh_trait(inst, branch) || wsh_trait(inst, direct)) return true;
    const wsh_opcode_id id = inst->opcode->id;
    if (id == WSH_OP_s_cbranch_join) {
        join_fork(explorer, spot, known->fork);
        return true;
    }
    uint64_t destination;
    const wsh_role role = id == WSH_OP_s_cbranch_g_fork ? WSH_SRC1 : WSH_SRC0;
    if (!wsh_constant_pair(&known->constants, wsh_inst_operand(inst, role), &destination)) {
        give_up(spot, wsh_trait(inst, call) ? WSH_GAP_CALL : WSH_GAP_JUMP);
        return true;
    }
    if (id == WSH_OP_s_add_pc_i64) destination += spot->address + inst->size;
    return branch_to(explorer, index, destination) && link_all(explorer);
}

static bool leave(wsh_explorer *explorer, uint32_t index, wsh_known *known) {
    wsh_spot *spot = spot_of(explorer, index);
    const wsh_site *site = &spot->description->site;
    const wsh_opcode_id id = wsh_site_opcode(site);
    if (id == WSH_OP_s_cbranch_i_fork || id == WSH_OP_s_cbranch_g_fork) {
        spot->outer_fork = known->fork;
        known->fork = index;
    }
    // A callee keeps the registers that hold addresses of later calls, but perhaps not M0.
    if (wsh_trait(&site->inst, call))
        known->constants.known[WSH_SLOT_M0] = known->constants.values[WSH_SLOT_M0] = 0;
    if (!pass_on(explorer, spot->jumps[0], known) || !pass_on(explorer, spot->jumps[1], known)) return false;
    if (id == WSH_OP_s_cbranch_join && known->fork != WSH_NO_INDEX)
        known->fork = spot_of(explorer, known->fork)->outer_fork;
    return pass_on(explorer, spot->next, known);
}

static bool follow_block(wsh_explorer *explorer, uint32_t leader, wsh_wave *wave) {
    wsh_known known = *spot_of(explorer, leader)->known;
    for (uint32_t index = leader; spot_of(explorer, index)->description;) {
        spot_of(explorer, index)->owner = leader;
        if (!find_registers(explorer, spot_of(explorer, index), &known.constants) ||
            !find_destination(explorer, index, &known))
            return false;
        const wsh_spot *spot = spot_of(explorer, index);
        if (!wsh_constants_step(&known.constants, spot->description, spot->address, explorer->graph->module,
                                wave))
            return false;
        if (spot->next == WSH_NO_INDEX || spot_of(explorer, spot->next)->is_leader)
            return leave(explorer, index, &known);
        index = spot->next;
    }
    return true;
}

static bool follow_constants(wsh_explorer *explorer) {
    wsh_wave *wave = wsh_catalog_wave(&explorer->graph->catalog, explorer->target);
    wsh_known start = {.fork = WSH_NO_INDEX};
    wsh_constants_start(&start.constants, explorer->target);
    bool succeeded = wave && pass_on(explorer, 0, &start);
    for (size_t i = 0; succeeded && i < explorer->queue.count; i++) {
        const uint32_t leader = explorer->queue.items[i];
        spot_of(explorer, leader)->is_queued = false;
        succeeded = follow_block(explorer, leader, wave);
    }
    for (size_t i = 0; i < explorer->spots.count; i++) free(spot_of(explorer, i)->known);
    return succeeded;
}

wsh_status wsh_explore(wsh_explorer *explorer, const wsh_target *target, uint64_t entry, wsh_diag *diag) {
    explorer->target = target;
    explorer->entry = entry;
    explorer->spots.count = explorer->queue.count = explorer->linked = 0;
    explorer->needs_constants = false;
    if (reach(explorer, entry, true) != WSH_NO_INDEX && link_all(explorer) &&
        (!explorer->needs_constants || follow_constants(explorer)))
        return WSH_OK;
    if (explorer->spots.count <= WSH_MAX_CHECKED_INSTRUCTIONS) return wsh_no_memory(diag);
    return wsh_fail_as(diag, WSH_LIMIT,
                       "a function has more than %d instructions, which is too many to check",
                       WSH_MAX_CHECKED_INSTRUCTIONS);
}
