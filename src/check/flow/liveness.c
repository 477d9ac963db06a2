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

static uint32_t *order_blocks(const wsh_function *function) {
    WSH_LIST(wsh_arc) arcs = {0};
    bool succeeded = true;
    for (uint32_t number = 0; number < function->block_count; number++)
        for (unsigned i = 0; succeeded && i < function->blocks[number].successor_count; i++)
            succeeded = WSH_PUSH(arcs, {number, function->blocks[number].successors[i]});
    wsh_digraph blocks = {0};
    succeeded = succeeded && wsh_digraph_make(&blocks, function->block_count, arcs.items, arcs.count);
    uint32_t *order = succeeded ? wsh_postorder(&blocks) : NULL;
    wsh_digraph_free(&blocks);
    WSH_RELEASE(arcs);
    return order;
}

// A block is walked again only if the entry of a successor has grown since its last walk.
static void settle(const analysis *flow, const uint32_t *order, size_t *walked_at, size_t *grew_at) {
    const wsh_function *function = &flow->routine->function;
    for (size_t time = 0, before = 1; time != before;) {
        before = time;
        for (size_t i = 0; i < function->block_count; i++) {
            const uint32_t number = order[i];
            const wsh_basic_block *block = &function->blocks[number];
            bool is_stale = !walked_at[number];
            for (unsigned next = 0; next < block->successor_count; next++)
                is_stale |= grew_at[block->successors[next]] > walked_at[number];
            if (!is_stale) continue;
            census now;
            walked_at[number] = ++time;
            walk_back(flow, number, &now, false);
            if (add_all(&flow->entries[number], &now.live)) grew_at[number] = ++time;
        }
    }
}

static bool find_peaks(wsh_routine *routine, register_set *arguments, register_set *own_arguments) {
    const size_t count = routine->function.block_count;
    const analysis flow = {routine, arguments, calloc(count, sizeof(register_set))};
    uint32_t *order = order_blocks(&routine->function);
    size_t *times = calloc(2 * count, sizeof *times);
    const bool has_room = flow.entries && order && times;
    if (has_room) {
        settle(&flow, order, times, times + count);
        routine->function.live_sgprs.address = routine->function.live_vectors.address =
            routine->function.entry;
        census now;
        for (uint32_t number = 0; number < count; number++) walk_back(&flow, number, &now, true);
        *own_arguments = flow.entries[routine->entry_block];
    }
    free(flow.entries);
    free(order);
    free(times);
    return has_room;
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

static bool find_calls(const wsh_graph *graph, wsh_digraph *calls) {
    WSH_LIST(wsh_arc) arcs = {0};
    bool succeeded = true;
    for (uint32_t caller = 0; caller < graph->routines.count; caller++) {
        const wsh_function *function = &graph->routines.items[caller].function;
        for (size_t i = 0; succeeded && i < function->block_count; i++)
            if (function->blocks[i].callee < WSH_UNKNOWN_CALLEE)
                succeeded = WSH_PUSH(arcs, {caller, function->blocks[i].callee});
    }
    succeeded = succeeded && wsh_digraph_make(calls, graph->routines.count, arcs.items, arcs.count);
    WSH_RELEASE(arcs);
    return succeeded;
}

// Callees come before their callers, but for recursion.
bool wsh_find_register_use(wsh_graph *graph) {
    wsh_routine *routines = graph->routines.items;
    wsh_digraph calls = {0};
    uint32_t *order = find_calls(graph, &calls) ? wsh_postorder(&calls) : NULL;
    register_set *arguments = calloc(graph->routines.count + 1, sizeof *arguments);
    bool succeeded = order && arguments;
    for (uint32_t i = 0; succeeded && i < calls.count; i++) {
        count_used(&routines[order[i]]);
        succeeded = find_peaks(&routines[order[i]], arguments, &arguments[order[i]]);
    }
    for (bool grew = succeeded; grew;) {
        grew = false;
        for (uint32_t i = 0; i < calls.count; i++)
            for (uint32_t arc = calls.starts[order[i]]; arc < calls.starts[order[i] + 1]; arc++)
                grew |= widen(&routines[order[i]].function.used, routines[calls.targets[arc]].function.used);
    }
    wsh_digraph_free(&calls);
    free(order);
    free(arguments);
    return succeeded;
}
