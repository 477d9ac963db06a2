// Counting instructions, the lanes that they use, and the turns that the LDS takes for them.
#include "debug/monitor.h"

enum { MAX_BANKS = 64, MAX_LANES_PER_PASS = 32 };

const char *wsh_class_name(wsh_class instruction_class) {
    static const char *const names[WSH_CLASS_COUNT] = {
        [WSH_CLASS_VALU] = "valu",     [WSH_CLASS_MATRIX] = "matrix",   [WSH_CLASS_SALU] = "salu",
        [WSH_CLASS_BRANCH] = "branch", [WSH_CLASS_SMEM] = "smem",       [WSH_CLASS_VMEM] = "vmem",
        [WSH_CLASS_LDS] = "lds",       [WSH_CLASS_CONTROL] = "control",
    };
    return names[instruction_class];
}

static wsh_counts *running_counts(wsh_checker *checker) {
    uint32_t id = checker->site->id;
    wsh_counts *counts = wsh_checker_reach(checker, WSH_SHADOW_COUNTS, (id + 1) * sizeof *counts);
    return counts ? &counts[id] : NULL;
}

void wsh_statistics_after(wsh_checker *checker) {
    wsh_counts *counts = running_counts(checker);
    if (!counts) return;
    counts->instructions++;
    if (!(checker->site->traits & WSH_IS_VECTOR)) return;
    counts->lanes += checker->wave->lanes;
    counts->active_lanes += __builtin_popcountll(checker->exec);
}

// A bank gives one dword in a pass. Lanes that read the same dword share it; atomics on it take turns.
static unsigned passes_for(const wsh_access *access, uint64_t lanes, unsigned banks) {
    bool fits_banks = (access->end - 1) / 4 - access->start / 4 < banks;
    if (fits_banks && access->kind != WSH_ATOMIC) return lanes != 0;
    uint32_t dwords[MAX_BANKS][MAX_LANES_PER_PASS];
    uint8_t depths[MAX_BANKS] = {0};
    unsigned passes = 0;
    WSH_EACH_BIT (lane, lanes) {
        uint64_t address = access->addresses[lane];
        for (uint32_t dword = address / 4; dword <= (address + access->size - 1) / 4; dword++) {
            unsigned bank = dword & (banks - 1), at = access->kind == WSH_ATOMIC ? depths[bank] : 0;
            while (at < depths[bank] && dwords[bank][at] != dword) at++;
            if (at == depths[bank]) dwords[bank][depths[bank]++] = dword;
            passes = WSH_MAX(passes, depths[bank]);
        }
    }
    return passes;
}

// The LDS serves as many neighbouring lanes together as its banks are wide.
void wsh_statistics_access(wsh_checker *checker, const wsh_access *access) {
    bool is_by_lanes = access->space == WSH_SPACE_LDS && !wsh_trait(&checker->site->inst, tensor);
    wsh_counts *counts = is_by_lanes ? running_counts(checker) : NULL;
    if (!counts) return;
    unsigned banks = wsh_has(checker->target, lds_64_banks) ? 64 : 32;
    unsigned dwords = access->size <= 4 ? 1 : access->size <= 8 ? 2 : 4;
    unsigned together = WSH_MIN(banks / dwords, MAX_LANES_PER_PASS);
    for (unsigned first = 0; first < checker->wave->lanes; first += together) {
        unsigned passes = passes_for(access, access->lanes & wsh_ones(together) << first, banks);
        counts->lds_passes += passes;
        counts->lds_conflicts += passes ? passes - 1 : 0;
    }
}

bool wsh_monitor_counts_at(const wsh_monitor *monitor, size_t index, wsh_inst_counts *counts) {
    const wsh_shadow *all = &monitor->checker.shadows[WSH_SHADOW_COUNTS];
    size_t id = index + 1;
    if (id >= all->used / sizeof(wsh_counts)) return false;
    const wsh_site *site = wsh_site_with_id(&monitor->checker.sites, id);
    *counts =
        (wsh_inst_counts){&site->inst, site->address, site->instruction_class, ((wsh_counts *)all->data)[id]};
    return true;
}

static void add_counts(wsh_counts *sum, const wsh_counts *more) {
    sum->instructions += more->instructions;
    sum->lanes += more->lanes;
    sum->active_lanes += more->active_lanes;
    sum->lds_passes += more->lds_passes;
    sum->lds_conflicts += more->lds_conflicts;
}

void wsh_monitor_statistics(const wsh_monitor *monitor, wsh_statistics *statistics) {
    *statistics = (wsh_statistics){0};
    wsh_inst_counts one;
    for (size_t index = 0; wsh_monitor_counts_at(monitor, index, &one); index++) {
        add_counts(&statistics->total, &one.counts);
        add_counts(&statistics->classes[one.instruction_class], &one.counts);
    }
}
