// Following unwritten values through LDS and scratch, to the global stores that they reach.
// Global memory counts as written, and so does a dword of which any byte is.
#include "check/checker.h"

static void check_global_store(wsh_checker *checker, const wsh_access *access) {
    wsh_range data = wsh_range_of(access->data);
    for (unsigned dword = 0; dword < data.count; dword++) {
        wsh_doubt doubt = wsh_doubt_of(checker, data.first + dword);
        if (!access->scalar) doubt.mask &= access->lanes;
        if (doubt.mask)
            wsh_report_unwritten(checker, doubt.origin, "global memory", access->scalar ? 0 : doubt.mask);
    }
}

// The origins of the dwords of LDS or scratch.
typedef struct cells {
    wsh_doubt_origin *origins;
    const uint8_t *bytes;
    uint32_t stride; // bytes from one lane's scratch to the next; 0 in LDS
    unsigned place;
} cells;

// Scratch's cells lie dword by dword rather than lane by lane, so a shallow stack takes few.
WSH_INLINE size_t cell_index(const cells *memory, unsigned lanes, uint32_t offset) {
    return memory->stride ? offset % memory->stride / 4 * lanes + offset / memory->stride : offset / 4;
}

static bool reach_cells(wsh_checker *checker, const wsh_access *access, cells *memory) {
    const wsh_wave *wave = checker->wave;
    if (access->space == WSH_SPACE_LDS) {
        size_t size = (access->end + 3) / 4 * sizeof(wsh_doubt_origin);
        *memory = (cells){wsh_checker_reach(checker, WSH_SHADOW_LDS_ORIGINS, size), wave->group->lds, 0,
                          WSH_ORIGIN_LDS};
        return memory->origins;
    }
    uint32_t deepest = 0;
    WSH_EACH_BIT (lane, access->lanes)
        deepest = WSH_MAX(deepest, (uint32_t)access->addresses[lane] % wave->scratch_size);
    size_t row = (size_t)checker->wave_count * wave->lanes, rows = (deepest + access->size + 3) / 4;
    wsh_doubt_origin *origins =
        wsh_checker_reach(checker, WSH_SHADOW_SCRATCH_ORIGINS, rows * row * sizeof *origins);
    if (!origins) return false;
    *memory = (cells){origins + wave->index_in_group * wave->lanes, wave->scratch, wave->scratch_size,
                      WSH_ORIGIN_SCRATCH};
    return true;
}

WSH_INLINE wsh_doubt_origin *cell_at(const wsh_checker *checker, const cells *memory, uint32_t offset) {
    return &memory->origins[cell_index(memory, checker->wave_count * checker->wave->lanes, offset)];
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
        WSH_EACH_BIT (lane, access->lanes) {
            uint32_t offset = access->addresses[lane] + 4 * dword;
            wsh_doubt_origin origin = *cell_at(checker, memory, offset);
            if (origin != WSH_ORIGIN_NONE) origin = origin_of_cell(checker, memory, origin, offset);
            if (origin != WSH_ORIGIN_NONE) *loaded = (wsh_doubt){loaded->mask | UINT64_C(1) << lane, origin};
        }
    }
}

static void follow_store(wsh_checker *checker, const wsh_access *access, const cells *memory) {
    wsh_range data = wsh_range_of(access->data);
    for (unsigned dword = 0; 4 * dword < access->size; dword++) {
        wsh_doubt doubt = dword < data.count ? wsh_doubt_of(checker, data.first + dword) : (wsh_doubt){0};
        unsigned size = WSH_MIN(access->size - 4 * dword, 4);
        WSH_EACH_BIT (lane, access->lanes) {
            uint32_t offset = access->addresses[lane] + 4 * dword;
            wsh_doubt_origin *cell = cell_at(checker, memory, offset);
            if (!(doubt.mask >> lane & 1))
                *cell = *cell_at(checker, memory, offset + size - 1) = WSH_ORIGIN_NONE;
            else if (size == 4 || !*cell)
                *cell = doubt.origin;
        }
    }
}

// Adding to an unwritten counter leaves it unwritten.
static void follow_update(wsh_checker *checker, const wsh_access *access, const cells *memory) {
    WSH_EACH_BIT (lane, access->lanes) {
        for (uint32_t offset = access->addresses[lane]; offset < access->addresses[lane] + access->size;
             offset += 4) {
            wsh_doubt_origin *cell = cell_at(checker, memory, offset);
            *cell = origin_of_cell(checker, memory, *cell, offset);
        }
    }
}

static bool is_exchange(const wsh_site *site) {
    return wsh_trait(&site->inst, atomic) == WSH_ATOMIC_swap &&
           wsh_trait(&site->inst, addressing) != WSH_ADDRESSING_src2;
}

// Whether every cell from the first lane's to the last lane's is: each then equals the next.
static bool is_all_written(const wsh_access *access, const cells *lds) {
    const wsh_doubt_origin *first = &lds->origins[access->start / 4];
    size_t others = (access->end - 1) / 4 - access->start / 4;
    return *first == WSH_ORIGIN_NONE && memcmp(first, first + 1, others * sizeof *first) == 0;
}

void wsh_unwritten_access(wsh_checker *checker, const wsh_access *access) {
    if (access->space == WSH_SPACE_GLOBAL) {
        if (access->kind != WSH_LOAD) check_global_store(checker, access);
        return;
    }
    cells memory;
    if (!reach_cells(checker, access, &memory)) return;
    if (access->space == WSH_SPACE_LDS && access->kind != WSH_STORE && is_all_written(access, &memory))
        return;
    if (access->kind == WSH_LOAD)
        follow_load(checker, access, &memory);
    else if (access->kind == WSH_STORE || is_exchange(checker->site))
        follow_store(checker, access, &memory);
    else
        follow_update(checker, access, &memory);
}

void wsh_unwritten_after_load(wsh_checker *checker) {
    if (checker->site->dependence != WSH_FROM_MEMORY) return;
    wsh_range destination = checker->site->operands[WSH_DST];
    wsh_doubt *loaded = checker->checks->unwritten.loaded;
    uint64_t dwords = wsh_ones(destination.count);
    if (wsh_trait(&checker->site->inst, block)) dwords &= checker->site->m0;
    WSH_EACH_BIT (dword, dwords) {
        if (checker->site->touches[checker->site->read_count].halves != WSH_BOTH_HALVES)
            loaded[dword].mask &= wsh_doubt_of(checker, destination.first).mask;
        wsh_set_doubt(checker, destination.first + dword, checker->exec, loaded[dword]);
        loaded[dword].mask = 0;
    }
}
