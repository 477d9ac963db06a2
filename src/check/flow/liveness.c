// A register is live where some path reads it before writing it. EXEC is not followed, so a write counts for
// all lanes, as in a compiler's estimate of register pressure.
#include "check/flow/liveness.h"

#include <stdlib.h>

enum { SET_WORDS = (2 * WSH_FLAT_COUNT + 63) / 64 };

// Two bits for each register, one for each half.
typedef struct register_set {
    uint64_t words[SET_WORDS];
} register_set;

typedef struct census {
    register_set live;
    unsigned counts[2]; // of SGPRs, and of vector registers
} census;

static unsigned halves_in(const register_set *set, unsigned reg) {
    return set->words[reg / 32] >> 2 * (reg % 32) & 3;
}

static bool is_counted(unsigned reg) { return reg < WSH_SLOT_VCC || reg >= WSH_FLAT_VGPR; }

WSH_INLINE void change(census *now, wsh_range range, unsigned removed, unsigned added) {
    for (unsigned reg = range.first; reg < range.first + range.count && is_counted(reg); reg++) {
        const unsigned before = halves_in(&now->live, reg), after = (before & ~removed) | added;
        now->live.words[reg / 32] ^= (uint64_t)(before ^ after) << 2 * (reg % 32);
        now->counts[reg >= WSH_FLAT_VGPR] += (after != 0) - (before != 0);
    }
}

static bool add_all(register_set *into, const register_set *from) {
    uint64_t added = 0;
    for (unsigned i = 0; i < SET_WORDS; i++) {
        added |= from->words[i] & ~into->words[i];
        into->words[i] |= from->words[i];
    }
    return added;
}

static void raise_peak(wsh_peak *peak, unsigned count, uint64_t address) {
    if (count > peak->count || (count == peak->count && address < peak->address))
        *peak = (wsh_peak){count, address};
}

static void raise_peaks(wsh_function *function, const census *now, uint64_t address) {
    raise_peak(&function->live_sgprs, now->counts[0], address);
    raise_peak(&function->live_vectors, now->counts[1], address);
}

typedef struct analysis {
    wsh_routine *routine;
    const register_set *arguments; // of each function: what is live at its entry
    register_set *entries;         // of each block
} analysis;

static void start_at_end(const analysis *flow, const wsh_basic_block *block, census *now) {
    *now = (census){0};
    for (unsigned i = 0; i < block->successor_count; i++)
        add_all(&now->live, &flow->entries[block->successors[i]]);
    if (block->callee < WSH_UNKNOWN_CALLEE) add_all(&now->live, &flow->arguments[block->callee]);
}

static void count_live(census *now) {
    for (unsigned word = 0; word < SET_WORDS; word++) {
        const uint64_t bits = now->live.words[word];
        now->counts[32 * word >= WSH_SLOT_VCC] += __builtin_popcountll((bits | bits >> 1) & UINT64_MAX / 3);
    }
}

// Goes through a block from its end. A result needs a register even if nothing reads it.
static void walk_back(const analysis *flow, uint32_t number, census *now, bool finds_peaks) {
    wsh_function *function = &flow->routine->function;
    const wsh_placed *instructions = wsh_block_instructions(flow->routine, number);
    start_at_end(flow, &function->blocks[number], now);
    count_live(now);
    for (uint32_t i = function->blocks[number].instruction_count; i-- > 0;) {
        const wsh_site *site = &instructions[i].description->site;
        const wsh_touch *writes = site->touches + site->read_count, *end = writes + site->write_count;
        const bool writes_one_lane = site->traits & WSH_IS_LANE_SELECT && !(site->traits & WSH_IS_LANE_READ);
        if (finds_peaks && !writes_one_lane) {
            for (const wsh_touch *write = writes; write < end; write++)
                change(now, write->range, 0, write->halves);
            raise_peaks(function, now, instructions[i].address);
        }
        for (const wsh_touch *write = writes; write < end && !writes_one_lane; write++)
            change(now, write->range, write->halves, 0);
        for (const wsh_touch *read = site->touches; read < writes; read++)
            change(now, read->range, 0, read->halves);
        if (finds_peaks) raise_peaks(function, now, instructions[i].address);
    }
}

// Gives a block what is live at its entry, and returns whether that has grown.
static bool update_entry(void *context, uint32_t number) {
    const analysis *flow = context;
    census now;
    walk_back(flow, number, &now, false);
    return add_all(&flow->entries[number], &now.live);
}

static bool find_entries(analysis *flow) {
    const wsh_function *function = &flow->routine->function;
    WSH_LIST(wsh_arc) arcs = {0};
    bool succeeded = true;
    for (uint32_t number = 0; number < function->block_count; number++)
        for (unsigned i = 0; succeeded && i < function->blocks[number].successor_count; i++)
            succeeded = WSH_PUSH(arcs, {number, function->blocks[number].successors[i]});
    succeeded =
        succeeded && wsh_solve_backwards(function->block_count, arcs.items, arcs.count, update_entry, flow);
    WSH_RELEASE(arcs);
    return succeeded;
}

static bool find_peaks(wsh_routine *routine, register_set *arguments, register_set *own_arguments) {
    wsh_function *function = &routine->function;
    analysis flow = {routine, arguments, calloc(function->block_count, sizeof(register_set))};
    const bool succeeded = flow.entries && find_entries(&flow);
    if (succeeded) {
        function->live_sgprs.address = function->live_vectors.address = function->entry;
        census now;
        for (uint32_t number = 0; number < function->block_count; number++)
            walk_back(&flow, number, &now, true);
        *own_arguments = flow.entries[routine->entry_block];
    }
    free(flow.entries);
    return succeeded;
}

static bool widen(wsh_register_counts *counts, wsh_register_counts by) {
    const bool grows = by.sgprs > counts->sgprs || by.vgprs > counts->vgprs || by.agprs > counts->agprs;
    *counts = (wsh_register_counts){WSH_MAX(counts->sgprs, by.sgprs), WSH_MAX(counts->vgprs, by.vgprs),
                                    WSH_MAX(counts->agprs, by.agprs)};
    return grows;
}

static void count_used(wsh_routine *routine) {
    wsh_register_counts *used = &routine->function.used;
    for (size_t i = 0; i < routine->function.instruction_count; i++) {
        const wsh_site *site = &routine->instructions[i].description->site;
        for (unsigned touch = 0; touch < site->read_count + site->write_count; touch++) {
            const unsigned first = site->touches[touch].range.first,
                           end = first + site->touches[touch].range.count;
            if (first >= WSH_FLAT_AGPR)
                used->agprs = WSH_MAX(used->agprs, end - WSH_FLAT_AGPR);
            else if (first >= WSH_FLAT_VGPR)
                used->vgprs = WSH_MAX(used->vgprs, end - WSH_FLAT_VGPR);
            else if (first < WSH_SLOT_VCC)
                used->sgprs = WSH_MAX(used->sgprs, end);
        }
    }
}

typedef struct call_graph {
    wsh_routine *routines;
    WSH_LIST(wsh_arc) calls;
    wsh_digraph callees;
} call_graph;

static bool find_calls(call_graph *calling, size_t count) {
    for (uint32_t caller = 0; caller < count; caller++) {
        const wsh_function *function = &calling->routines[caller].function;
        for (size_t i = 0; i < function->block_count; i++) {
            const uint32_t callee = function->blocks[i].callee;
            if (callee < WSH_UNKNOWN_CALLEE && !WSH_PUSH(calling->calls, {caller, callee})) return false;
        }
    }
    return wsh_digraph_make(&calling->callees, count, calling->calls.items, calling->calls.count);
}

static bool add_use_by_callees(void *context, uint32_t caller) {
    const call_graph *calling = context;
    const wsh_digraph *callees = &calling->callees;
    bool grew = false;
    for (uint32_t arc = callees->starts[caller]; arc < callees->starts[caller + 1]; arc++)
        grew |= widen(&calling->routines[caller].function.used,
                      calling->routines[callees->targets[arc]].function.used);
    return grew;
}

// Callees come before their callers, but for recursion.
bool wsh_find_register_use(wsh_graph *graph) {
    const size_t count = graph->routines.count;
    call_graph calling = {.routines = graph->routines.items};
    uint32_t *order = find_calls(&calling, count) ? wsh_postorder(&calling.callees) : NULL;
    register_set *arguments = calloc(count + 1, sizeof *arguments);
    bool succeeded = order && arguments;
    for (uint32_t i = 0; succeeded && i < count; i++) {
        count_used(&calling.routines[order[i]]);
        succeeded = find_peaks(&calling.routines[order[i]], arguments, &arguments[order[i]]);
    }
    succeeded = succeeded && wsh_solve_backwards(count, calling.calls.items, calling.calls.count,
                                                 add_use_by_callees, &calling);
    wsh_digraph_free(&calling.callees);
    WSH_RELEASE(calling.calls);
    free(order);
    free(arguments);
    return succeeded;
}
