// LDS accesses past what the work-group asked for. The hardware goes on from these, and so does the emulator.
#include "check/checker.h"

#include <inttypes.h>

void wsh_lds_range_report(wsh_checker *checker, const wsh_lds_overrun *overrun) {
    const wsh_wave *wave = checker->wave;
    wsh_check_finding *finding =
        wsh_finding_new(checker, WSH_RULE_lds_range, checker->site, wave->index_in_group);
    if (!finding) return;
    wsh_text message = wsh_text_in(finding->message, sizeof finding->message),
             fix = wsh_text_in(finding->fix, sizeof finding->fix);
    wsh_text_printf(&message, "lane %u %s %u byte%s at LDS address 0x%" PRIx64, overrun->lane,
                    wsh_access_verb(overrun->kind), overrun->size, overrun->size == 1 ? "" : "s",
                    overrun->address);
    if (overrun->bound == WSH_LDS_M0)
        wsh_text_printf(&message, ", past the limit in M0 (0x%" PRIx32 ")", wave->scalars[WSH_SLOT_M0]);
    else
        wsh_text_printf(&message, ", past the work-group's %" PRIu32 " bytes", wave->group->lds_request);
    if (overrun->bound == WSH_LDS_REQUEST)
        wsh_text_printf(&message, "; it works only because LDS is allocated in blocks of %" PRIu32,
                        wave->target->lds_block);
    else
        wsh_text_add(&message, "; out of range, loads give 0 and stores are dropped");
    if (overrun->bound == WSH_LDS_M0)
        wsh_text_add(&fix, "s_mov_b32 m0, -1 lifts the limit");
    else if (overrun->address < wave->target->lds_size && wave->group->lds_request < wave->target->lds_size)
        wsh_text_add(&fix, "raise .amdhsa_group_segment_fixed_size, or launch with --lds");
    else
        wsh_text_add(&fix, "unless that is meant, check the address");
}
