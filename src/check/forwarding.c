#include "check/checker.h"

#include <stdio.h>

static bool feeds(const wsh_site *writer, const wsh_touch *source) {
    WSH_EACH_TOUCH (result, writer)
        if (result->ports & WSH_PORT_VECTOR_OUT && result->halves & source->halves &&
            wsh_overlap(result->range, source->range).count)
            return true;
    return false;
}

// Where in the trail a source was last written, or -1.
static int last_write(const wsh_trail *trail, const wsh_touch *source) {
    int index = trail->count - 1;
    while (index >= 0 && !feeds(trail->sites[index], source)) index--;
    return index;
}

// The source that the trail's first instruction wrote, if the hazard is there; or null.
static const wsh_touch *endangered_source(const wsh_trail *trail, const wsh_site *site) {
    const wsh_touch *early = NULL;
    int latest = 0;
    WSH_EACH_TOUCH (source, site) {
        int index = source->ports & WSH_PORT_VECTOR_IN ? last_write(trail, source) : -1;
        if (index == 0) early = source;
        latest = WSH_MAX(latest, index);
    }
    bool is_near = latest - 1 <= WSH_BETWEEN_WRITES && trail->count - 1 - latest <= WSH_BEFORE_READ;
    return latest >= trail->before_exec && is_near ? early : NULL;
}

void wsh_forwarding_check(wsh_checker *checker, wsh_trails *trails) {
    if (!(checker->site->traits & WSH_IS_VECTOR_ALU)) return;
    unsigned kept = 0;
    for (const wsh_trail *trail = trails->all; trail < trails->all + trails->count; trail++) {
        const wsh_touch *source = trail->before_exec ? endangered_source(trail, checker->site) : NULL;
        if (!source) {
            trails->all[kept++] = *trail;
            continue;
        }
        wsh_check_finding *finding =
            wsh_own_finding_new(checker, WSH_RULE_partial_forwarding, trail->sites[0]);
        if (!finding) continue;
        snprintf(finding->message, sizeof finding->message,
                 "%s is written just before EXEC changes, then read with a register written just after",
                 wsh_range_name(checker, source->range).text);
        snprintf(finding->fix, sizeof finding->fix, "needs `s_waitcnt_depctr depctr_va_vdst(0)`");
    }
    trails->count = kept;
}

static void extend(wsh_trails *trails, const wsh_site *site) {
    unsigned kept = 0;
    for (wsh_trail *trail = trails->all; trail < trails->all + trails->count; trail++) {
        if (trail->count == (trail->before_exec ? WSH_COUNT(trail->sites) : WSH_BETWEEN_WRITES + 1)) continue;
        trail->sites[trail->count++] = site;
        trails->all[kept++] = *trail;
    }
    if (site->ports & WSH_PORT_VECTOR_OUT && kept < WSH_MAX_TRAILS)
        trails->all[kept++] = (wsh_trail){.sites = {site}, .count = 1};
    trails->count = kept;
}

void wsh_forwarding_advance(wsh_trails *trails, const wsh_site *site) {
    // A memory instruction or an export waits for the vector ALU by itself.
    if (site->traits & (WSH_IS_VMEM | WSH_IS_DS | WSH_IS_EXPORT) ||
        site->waits.counts[WSH_COUNTER_VA_VDST] == 0) {
        trails->count = 0;
    } else if (site->traits & WSH_IS_VECTOR_ALU) {
        extend(trails, site);
    } else if (site->traits & WSH_IS_SALU && site->ports & WSH_PORT_EXEC_OUT) {
        for (wsh_trail *trail = trails->all; trail < trails->all + trails->count; trail++)
            if (!trail->before_exec) trail->before_exec = trail->count;
    }
}

static bool has_trail(const wsh_trails *trails, const wsh_trail *wanted) {
    for (const wsh_trail *trail = trails->all; trail < trails->all + trails->count; trail++)
        if (trail->before_exec == wanted->before_exec &&
            memcmp((const void *)trail->sites, (const void *)wanted->sites, sizeof trail->sites) == 0)
            return true;
    return false;
}

bool wsh_forwarding_join(wsh_trails *into, const wsh_trails *from, bool *has_overflowed) {
    unsigned count = into->count;
    for (const wsh_trail *trail = from->all; trail < from->all + from->count; trail++) {
        if (has_trail(into, trail)) continue;
        if (into->count < WSH_MAX_TRAILS)
            into->all[into->count++] = *trail;
        else
            *has_overflowed = true;
    }
    return into->count != count;
}
