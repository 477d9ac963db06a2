// The list of what the checks have found, in which each pair of instructions comes once.
#include "debug/monitor.h"

static bool is_at(const wsh_culprit *culprit, const wsh_site *site) {
    return culprit->address == site->address &&
           memcmp(culprit->inst->words, site->inst.words, sizeof site->inst.words) == 0;
}

static bool is_about(const wsh_check_finding *finding, const wsh_site *first, const wsh_site *second) {
    return is_at(&finding->first, first) && is_at(&finding->second, second);
}

wsh_check_finding *wsh_finding_new(wsh_monitor *monitor, wsh_finding_kind kind, const wsh_site *first,
                                   unsigned first_wave) {
    const wsh_site *second = monitor->site;
    size_t count = wsh_finding_count(monitor);
    if (count == WSH_MAX_FINDINGS) return NULL;
    for (size_t i = 0; i < count; i++) {
        const wsh_check_finding *known = wsh_monitor_finding_at(monitor, i);
        if (known->kind != kind) continue;
        // In a race, which of the two came first is an accident of the schedule.
        if (is_about(known, first, second) || (kind == WSH_FINDING_RACE && is_about(known, second, first)))
            return NULL;
    }
    wsh_check_finding *findings =
        wsh_monitor_reach(monitor, WSH_SHADOW_FINDINGS, (count + 1) * sizeof *findings);
    if (!findings) return NULL;
    wsh_check_finding *finding = &findings[count];
    finding->kind = kind;
    finding->first = (wsh_culprit){&first->inst, first->address, first_wave};
    finding->second = (wsh_culprit){&second->inst, second->address, monitor->wave->index_in_group};
    memcpy(finding->group, monitor->wave->group->id, sizeof finding->group);
    return finding;
}

const wsh_check_finding *wsh_monitor_finding_at(const wsh_monitor *monitor, size_t index) {
    const wsh_check_finding *findings = monitor->shadows[WSH_SHADOW_FINDINGS].data;
    return index < wsh_finding_count(monitor) ? &findings[index] : NULL;
}

wsh_name wsh_range_name(const wsh_monitor *monitor, wsh_range range) {
    wsh_name name = {"a hardware register"};
    wsh_reg reg = wsh_range_reg(range);
    if (reg.file != WSH_REG_MODE) wsh_reg_name(monitor->target, reg, name.text);
    return name;
}
