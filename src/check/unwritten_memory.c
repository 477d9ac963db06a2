// Following unwritten values through LDS and scratch, to the global stores that they reach.
// Global memory counts as written, and so does a dword of which any byte is.
#include "check/checker.h"

WSH_APART void check_global_store(wsh_checker *checker, const wsh_access *access) {
    wsh_range data = wsh_range_of(access->data);
    for (unsigned dword = 0; dword < data.count; dword++) {
        wsh_doubt doubt = wsh_doubt_of(checker, data.first + dword);
        if (!access->scalar) doubt.mask &= access->lanes;
        if (doubt.mask)
            wsh_report_unwritten(checker, doubt.origin, "global memory", access->scalar ? 0 : doubt.mask);
    }
}

// The origins of the dwords that an access reaches in LDS or scratch.
typedef struct cells {
    wsh_doubt_origin *origins;
    size_t step;                    // from one dword of a lane to its next
    uint32_t firsts[WSH_MAX_LANES]; // the index of each lane's first
    const uint8_t *bytes;
    unsigned place;
} cells;

static bool reach_lds(wsh_checker *checker, const wsh_access *access, cells *memory) {
    const size_t size = (access->end + 3) / 4 * sizeof(wsh_doubt_origin);
    memory->origins = wsh_checker_reach(checker, WSH_SHADOW_LDS_ORIGINS, size);
    memory->step = 1;
    memory->bytes = checker->wave->group->lds;
    memory->place = WSH_ORIGIN_LDS;
    WSH_EACH_BIT (lane, access->lanes) memory->firsts[lane] = access->addresses[lane] / 4;
    return memory->origins;
}

// Scratch's cells lie dword by dword rather than lane by lane, so a shallow stack takes few.
static bool reach_scratch(wsh_checker *checker, const wsh_access *access, cells *memory) {
    const wsh_wave *wave = checker->wave;
    const uint32_t row = checker->wave_count * wave->lanes, stride = wave->scratch_size;
    const uint64_t *addresses = access->addresses;
    uint32_t last = 0;
    WSH_EACH_BIT (lane, access->lanes) {
        uint32_t owner = lane, depth = addresses[lane] - owner * stride;
        if (__builtin_expect(depth >= stride, 0)) { // a flat address can name another lane
            owner = addresses[lane] / stride;
            depth = addresses[lane] % stride;
        }
        memory->firsts[lane] = depth / 4 * row + owner;
        last = WSH_MAX(last, depth);
    }
    const size_t rows = (last + access->size + 3) / 4;
    wsh_doubt_origin *origins =
        wsh_checker_reach(checker, WSH_SHADOW_SCRATCH_ORIGINS, rows * row * sizeof *origins);
    if (!origins) return false;
    memory->origins = origins + wave->index_in_group * wave->lanes;
    memory->step = row;
    memory->bytes = wave->scratch;
    memory->place = WSH_ORIGIN_SCRATCH;
    return true;
}

WSH_INLINE wsh_doubt_origin *cell_at(const cells *memory, unsigned lane, size_t dword) {
    return &memory->origins[memory->firsts[lane] + dword * memory->step];
}

// What the host has put in memory is known only by its not being zero.
static wsh_doubt_origin origin_of_cell(const wsh_checker *checker, const cells *memory, wsh_doubt_origin cell,
                                       uint32_t offset) {
    if (cell) return cell;
    return memory->bytes[offset] ? WSH_ORIGIN_NONE : wsh_origin_at(checker->site, memory->place);
}

static void follow_load(wsh_checker *checker, const wsh_access *access, const cells *memory) {
    wsh_range data = wsh_range_of(access->data), destination = checker->site->operands[WSH_DST];
    if (checker->site->traits & WSH_IS_CROSS_LANE || wsh_overlap(data, destination).count != data.count)
        return;
    for (unsigned dword = 0; dword < data.count && 4 * dword < access->size; dword++) {
        wsh_doubt *loaded = &checker->checks->unwritten.loaded[data.first - destination.first + dword];
        wsh_doubt_origin common = WSH_ORIGIN_NONE;
        WSH_EACH_BIT (lane, access->lanes) common &= *cell_at(memory, lane, dword);
        WSH_EACH_BIT (lane, common == WSH_ORIGIN_NONE ? 0 : access->lanes) {
            wsh_doubt_origin origin = *cell_at(memory, lane, dword);
            if (origin == WSH_ORIGIN_NONE) continue;
            origin = origin_of_cell(checker, memory, origin, access->addresses[lane] + 4 * dword);
            if (origin == WSH_ORIGIN_NONE) continue;
            *loaded = (wsh_doubt){loaded->mask | UINT64_C(1) << lane, origin};
            checker->checks->unwritten.has_loaded_doubt = true;
        }
    }
}

static void follow_store(wsh_checker *checker, const wsh_access *access, const cells *memory) {
    wsh_range data = wsh_range_of(access->data);
    for (unsigned dword = 0; 4 * dword < access->size; dword++) {
        wsh_doubt doubt = dword < data.count ? wsh_doubt_of(checker, data.first + dword) : (wsh_doubt){0};
        unsigned size = WSH_MIN(access->size - 4 * dword, 4);
        if (!(doubt.mask & access->lanes) && access->is_dwords) {
            WSH_EACH_BIT (lane, access->lanes) *cell_at(memory, lane, dword) = WSH_ORIGIN_NONE;
            continue;
        }
        WSH_EACH_BIT (lane, access->lanes) {
            wsh_doubt_origin *cell = cell_at(memory, lane, dword);
            if (!(doubt.mask >> lane & 1))
                *cell = *cell_at(memory, lane, dword + (access->addresses[lane] % 4 + size - 1) / 4) =
                    WSH_ORIGIN_NONE;
            else if (size == 4 || !*cell)
                *cell = doubt.origin;
        }
    }
}

// Adding to an unwritten counter leaves it unwritten.
static void follow_update(wsh_checker *checker, const wsh_access *access, const cells *memory) {
    WSH_EACH_BIT (lane, access->lanes) {
        for (unsigned dword = 0; 4 * dword < access->size; dword++) {
            wsh_doubt_origin *cell = cell_at(memory, lane, dword);
            *cell = origin_of_cell(checker, memory, *cell, access->addresses[lane] + 4 * dword);
        }
    }
}

static bool is_exchange(const wsh_site *site) {
    return wsh_trait(&site->inst, atomic) == WSH_ATOMIC_swap &&
           wsh_trait(&site->inst, addressing) != WSH_ADDRESSING_src2;
}

static bool sends_doubt(const wsh_checker *checker, const wsh_access *access) {
    const wsh_range data = wsh_range_of(access->data);
    uint64_t written = UINT64_MAX;
    for (unsigned dword = 0; dword < data.count; dword++)
        written &= checker->checks->unwritten.written[data.first + dword];
    return access->lanes & ~written;
}

// Most kernels soon fill the start of LDS, or all of it. An access there changes nothing unless it sends an
// unwritten value.
static bool stays_written(wsh_checker *checker, const wsh_access *access) {
    uint32_t *count = &wsh_group_checks_of(checker)->written_dwords;
    if (access->kind != WSH_LOAD && sends_doubt(checker, access)) {
        *count = WSH_MIN(*count, access->start / 4);
        return false;
    }
    const wsh_shadow *shadow = &checker->shadows[WSH_SHADOW_LDS_ORIGINS];
    const wsh_doubt_origin *origins = shadow->data;
    size_t known = *count;
    while (known < shadow->used / sizeof *origins && origins[known] == WSH_ORIGIN_NONE) known++;
    *count = known;
    return access->end <= 4 * known;
}

WSH_INLINE bool pass_own_dwords(const wsh_checker *checker, const wsh_access *access, size_t count,
                                uint64_t lanes, bool stores) {
    const wsh_wave *wave = checker->wave;
    const wsh_shadow *shadow = &checker->shadows[WSH_SHADOW_SCRATCH_ORIGINS];
    const size_t row = checker->wave_count * wave->lanes, stride = wave->scratch_size;
    const size_t rows = WSH_MIN(shadow->used / sizeof(wsh_doubt_origin) / row, stride / 4);
    if (rows < count) return false;
    wsh_doubt_origin *own = (wsh_doubt_origin *)shadow->data + wave->index_in_group * wave->lanes;
    const uint64_t *addresses = access->addresses;
    wsh_doubt_origin common = WSH_ORIGIN_NONE;
    const size_t lane_count = wave->lanes;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lane_count; lane++) {
        if (lanes != UINT64_MAX && !(lanes >> lane & 1)) continue;
        const size_t first = (addresses[lane] - lane * stride) / 4;
        if (first > rows - count) return false;
        for (size_t dword = first; dword - first < count; dword++) {
            if (stores)
                own[dword * row + lane] = WSH_ORIGIN_NONE;
            else
                common &= own[dword * row + lane];
        }
    }
    return common == WSH_ORIGIN_NONE;
}

// Most accesses to scratch move written values, in whole dwords of each lane's own that have their cells.
// Returns true if this is one, and has been followed.
WSH_APART bool pass_scratch(const wsh_checker *checker, const wsh_access *access) {
    const size_t count = access->size / 4;
    if (!access->is_dwords || access->kind == WSH_ATOMIC) return false;
    const bool stores = access->kind == WSH_STORE;
    if (stores && sends_doubt(checker, access)) return false;
    if (count > 1 || access->lanes != wsh_ones(checker->wave->lanes))
        return pass_own_dwords(checker, access, count, access->lanes, stores);
    return stores ? pass_own_dwords(checker, access, 1, UINT64_MAX, true)
                  : pass_own_dwords(checker, access, 1, UINT64_MAX, false);
}

WSH_APART void follow_access(wsh_checker *checker, const wsh_access *access) {
    const bool is_lds = access->space == WSH_SPACE_LDS;
    if (is_lds ? stays_written(checker, access) : pass_scratch(checker, access)) return;
    cells memory;
    if (!(is_lds ? reach_lds(checker, access, &memory) : reach_scratch(checker, access, &memory))) return;
    if (access->kind == WSH_LOAD)
        follow_load(checker, access, &memory);
    else if (access->kind == WSH_STORE || is_exchange(checker->site))
        follow_store(checker, access, &memory);
    else
        follow_update(checker, access, &memory);
}

void wsh_unwritten_access(wsh_checker *checker, const wsh_access *access) {
    if (access->space == WSH_SPACE_GLOBAL) {
        if (access->kind != WSH_LOAD) check_global_store(checker, access);
        return;
    }
    const bool loads_written = access->kind == WSH_LOAD && access->space == WSH_SPACE_LDS &&
                               wsh_lds_is_written(checker, access->end);
    if (!loads_written) follow_access(checker, access);
}

void wsh_unwritten_after_load(wsh_checker *checker) {
    if (checker->site->dependence != WSH_FROM_MEMORY) return;
    wsh_range destination = checker->site->operands[WSH_DST];
    wsh_unwritten *state = &checker->checks->unwritten;
    const bool is_block = wsh_trait(&checker->site->inst, block);
    if (!state->has_loaded_doubt && !is_block) {
        wsh_unwritten_assign(state, destination, checker->exec);
        return;
    }
    state->has_loaded_doubt = false;
    wsh_doubt *loaded = state->loaded;
    uint64_t dwords = wsh_ones(destination.count);
    if (is_block) dwords &= checker->site->m0;
    WSH_EACH_BIT (dword, dwords) {
        if (checker->site->touches[checker->site->read_count].halves != WSH_BOTH_HALVES)
            loaded[dword].mask &= wsh_doubt_of(checker, destination.first).mask;
        wsh_set_doubt(checker, destination.first + dword, checker->exec, loaded[dword]);
        loaded[dword].mask = 0;
    }
}
