// The checks' storage, and the list of what they have found, in which each pair of instructions comes once.
#include "check/checker.h"

void *wsh_checker_reach(wsh_checker *checker, wsh_shadow_id shadow, size_t size) {
    void *data = wsh_shadow_reach(&checker->shadows[shadow], size);
    if (!data) (void)wsh_no_memory(&checker->failure);
    return data;
}

static bool is_at(const wsh_culprit *culprit, const wsh_site *site) {
    return culprit->address == site->address &&
           memcmp(culprit->inst->words, site->inst.words, sizeof site->inst.words) == 0;
}

static bool is_about(const wsh_check_finding *finding, const wsh_site *first, const wsh_site *second) {
    return is_at(&finding->first, first) && is_at(&finding->second, second);
}

wsh_check_finding *wsh_finding_new(wsh_checker *checker, wsh_finding_kind kind, const wsh_site *first,
                                   unsigned first_wave) {
    const wsh_site *second = checker->site;
    size_t count = wsh_finding_count(checker);
    if (count == WSH_MAX_FINDINGS) return NULL;
    for (size_t i = 0; i < count; i++) {
        const wsh_check_finding *known = wsh_finding_at(checker, i);
        if (known->kind != kind) continue;
        // In a race, which of the two came first is an accident of the schedule.
        if (is_about(known, first, second) || (kind == WSH_FINDING_RACE && is_about(known, second, first)))
            return NULL;
    }
    wsh_check_finding *findings =
        wsh_checker_reach(checker, WSH_SHADOW_FINDINGS, (count + 1) * sizeof *findings);
    if (!findings) return NULL;
    wsh_check_finding *finding = &findings[count];
    finding->kind = kind;
    finding->first = (wsh_culprit){&first->inst, first->address, first_wave};
    finding->second = (wsh_culprit){&second->inst, second->address, checker->wave->index_in_group};
    memcpy(finding->group, checker->wave->group->id, sizeof finding->group);
    return finding;
}

wsh_name wsh_range_name(const wsh_checker *checker, wsh_range range) {
    wsh_name name = {"a hardware register"};
    wsh_reg reg = wsh_range_reg(range);
    if (reg.file != WSH_REG_MODE) wsh_reg_name(checker->target, reg, name.text);
    return name;
}
