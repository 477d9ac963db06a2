// Vector registers past those that a kernel's descriptor allocates. The emulator has them all, but the
// hardware reads v0 in their place and drops the instruction that writes one: CDNA4 3.6.1.
#include "check/checker.h"

#include <stdio.h>

static unsigned allocated(const wsh_checker *checker, wsh_reg reg) {
    return reg.file == WSH_REG_AGPR ? checker->allocated_agprs : checker->allocated_vgprs;
}

static const wsh_touch *first_excess(const wsh_checker *checker, const wsh_site *site) {
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->touch_count; touch++) {
        wsh_reg reg = wsh_range_reg(touch->range);
        if (wsh_reg_has_lanes(reg) && reg.index + reg.dwords > allocated(checker, reg)) return touch;
    }
    return NULL;
}

void wsh_allocation_prepare(const wsh_checker *checker, wsh_site *site) {
    site->exceeds_allocation = first_excess(checker, site);
}

void wsh_allocation_report(wsh_checker *checker) {
    wsh_check_finding *finding =
        wsh_finding_new(checker, WSH_RULE_allocation, checker->site, checker->wave->index_in_group);
    if (!finding) return;
    wsh_range range = first_excess(checker, checker->site)->range;
    wsh_reg reg = wsh_range_reg(range);
    snprintf(finding->message, sizeof finding->message,
             "%s is used, but the kernel's descriptor allocates only %u %s",
             wsh_range_name(checker, range).text, allocated(checker, reg),
             reg.file == WSH_REG_AGPR ? "AGPRs" : "VGPRs");
    bool is_split = reg.file == WSH_REG_VGPR && wsh_has(checker->target, accum_offset);
    snprintf(finding->fix, sizeof finding->fix, "raise .amdhsa_next_free_vgpr%s",
             is_split ? " and .amdhsa_accum_offset" : "");
}
