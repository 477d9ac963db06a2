#include "check/checker.h"

#include <stdio.h>

// The bits of a site's `allocation`.
enum { EXCEEDS = 1, PASSES_OFFSET = 2, USES_AGPRS = 4 };

static unsigned allocated(const wsh_allocation *allocation, wsh_reg_file file) {
    return file == WSH_REG_AGPR   ? allocation->agprs
           : file == WSH_REG_VGPR ? allocation->vgprs
                                  : allocation->sgprs;
}

static unsigned use_of(const wsh_checker *checker, wsh_range range) {
    const wsh_allocation *allocation = &checker->allocated;
    wsh_reg reg = wsh_range_reg(range);
    unsigned end = reg.index + reg.dwords;
    if (!wsh_reg_has_lanes(reg) && range.first >= checker->target->sgpr_count) return 0;
    if (end > allocated(allocation, reg.file)) return EXCEEDS;
    if (reg.file == WSH_REG_AGPR) return allocation->own_vgprs < allocation->vgprs ? USES_AGPRS : 0;
    return reg.file == WSH_REG_VGPR && end > allocation->own_vgprs ? PASSES_OFFSET : 0;
}

void wsh_allocation_prepare(const wsh_checker *checker, wsh_site *site) {
    WSH_EACH_TOUCH (touch, site) site->allocation |= use_of(checker, touch->range);
}

static wsh_range registers_with(const wsh_checker *checker, const wsh_site *site, unsigned use) {
    const wsh_touch *touch = site->touches;
    while (use_of(checker, touch->range) != use) touch++;
    return touch->range;
}

static void report_excess(wsh_checker *checker) {
    wsh_check_finding *finding = wsh_own_finding_new(checker, WSH_RULE_allocation, checker->site);
    if (!finding) return;
    wsh_range range = registers_with(checker, checker->site, EXCEEDS);
    wsh_reg_file file = wsh_range_reg(range).file;
    snprintf(finding->message, sizeof finding->message,
             "%s is used, but the kernel's descriptor allocates only %u %s",
             wsh_range_name(checker, range).text, allocated(&checker->allocated, file),
             file == WSH_REG_AGPR   ? "AGPRs"
             : file == WSH_REG_VGPR ? "VGPRs"
                                    : "SGPRs");
    bool is_split = file == WSH_REG_VGPR && wsh_has(checker->target, accum_offset);
    snprintf(finding->fix, sizeof finding->fix, "raise .amdhsa_next_free_%s%s",
             file == WSH_REG_SCALAR ? "sgpr" : "vgpr", is_split ? " and .amdhsa_accum_offset" : "");
}

static void report_sharing(wsh_checker *checker, const wsh_shared_file *file) {
    const wsh_site *other = file->as_vgpr == checker->site ? file->as_agpr : file->as_vgpr;
    wsh_check_finding *finding = wsh_own_finding_new(checker, WSH_RULE_allocation, other);
    if (!finding) return;
    snprintf(finding->message, sizeof finding->message,
             "%s is used, but the kernel's descriptor gives the registers from v%u on to the AGPRs",
             wsh_range_name(checker, registers_with(checker, file->as_vgpr, PASSES_OFFSET)).text,
             checker->allocated.own_vgprs);
    snprintf(finding->fix, sizeof finding->fix, "raise .amdhsa_accum_offset and .amdhsa_next_free_vgpr");
}

void wsh_allocation_check(wsh_checker *checker, wsh_shared_file *file) {
    const wsh_site *site = checker->site;
    if (site->allocation & EXCEEDS) report_excess(checker);
    if (site->allocation & PASSES_OFFSET) file->as_vgpr = site;
    if (site->allocation & USES_AGPRS) file->as_agpr = site;
    if (!file->as_vgpr || !file->as_agpr || site->allocation == EXCEEDS) return;
    report_sharing(checker, file);
    file->as_vgpr = NULL;
}

bool wsh_allocation_join(wsh_shared_file *into, const wsh_shared_file *from) {
    bool changed = (!into->as_vgpr && from->as_vgpr) || (!into->as_agpr && from->as_agpr);
    if (!into->as_vgpr) into->as_vgpr = from->as_vgpr;
    if (!into->as_agpr) into->as_agpr = from->as_agpr;
    return changed;
}
