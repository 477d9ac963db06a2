// Instructions that some processors get wrong whatever comes before them.
#include "check/checker.h"

#include <stdio.h>

static bool jumps_by_3f(const wsh_site *site) {
    return wsh_trait(&site->inst, direct) && !wsh_trait(&site->inst, call) &&
           wsh_inst_field(&site->inst, WSH_FIELD_simm16) == 0x3f;
}

static bool sets_prefetch(const wsh_site *site) {
    return wsh_site_opcode(site) == WSH_OP_s_set_inst_prefetch_distance;
}

static bool overwrites_own_factor(const wsh_site *site) {
    static const wsh_opcode_id wide_mads[] = {WSH_OP_v_mad_co_u64_u32, WSH_OP_v_mad_co_i64_i32};
    const wsh_range *operands = site->operands;
    return WSH_SITE_IS_ONE_OF(site, wide_mads) && (wsh_overlap(operands[WSH_DST], operands[WSH_SRC0]).count ||
                                                   wsh_overlap(operands[WSH_DST], operands[WSH_SRC1]).count);
}

// Each is a feature of LLVM's: offset-3f-bug, inst-fwd-prefetch-bug and mad-intra-fwd-bug.
static const struct erratum {
    wsh_feature feature;
    bool (*applies)(const wsh_site *site);
    const char *message, *fix;
} errata[] = {
    {WSH_HAS_rdna1_hazards, jumps_by_3f, "a branch whose offset is 0x3f goes wrong",
     "needs `s_nop 0` after it"},
    {WSH_HAS_rdna1_hazards, sets_prefetch, "s_inst_prefetch can hang the wave", "remove it"},
    {WSH_HAS_wide_mad_hazard, overwrites_own_factor, "a 64-bit multiply-add cannot overwrite its own factors",
     "give it another destination"},
};

void wsh_errata_prepare(wsh_site *site) {
    for (size_t i = 0; i < WSH_COUNT(errata); i++)
        if (site->inst.target->features[errata[i].feature] && errata[i].applies(site)) site->erratum = i + 1;
}

void wsh_errata_report(wsh_checker *checker) {
    const struct erratum *erratum = &errata[checker->site->erratum - 1];
    wsh_check_finding *finding = wsh_own_finding_new(checker, WSH_RULE_erratum, checker->site);
    if (!finding) return;
    snprintf(finding->message, sizeof finding->message, "%s on %s", erratum->message, checker->target->name);
    snprintf(finding->fix, sizeof finding->fix, "%s", erratum->fix);
}
