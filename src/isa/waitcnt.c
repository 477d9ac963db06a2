#include "isa/waitcnt.h"

const wsh_named *wsh_waitcnt_counters(const wsh_target *target) {
    enum { FIRST, SPLIT_VM, LONG_LGKM, REORDERED };
    static const wsh_named layouts[][4] = {
        {{"vmcnt", 0x000f, WSH_ON_ALL}, {"expcnt", 0x0070, WSH_ON_ALL}, {"lgkmcnt", 0x0f00, WSH_ON_ALL}},
        {{"vmcnt", 0xc00f, WSH_ON_ALL}, {"expcnt", 0x0070, WSH_ON_ALL}, {"lgkmcnt", 0x0f00, WSH_ON_ALL}},
        {{"vmcnt", 0xc00f, WSH_ON_ALL}, {"expcnt", 0x0070, WSH_ON_ALL}, {"lgkmcnt", 0x3f00, WSH_ON_ALL}},
        {{"vmcnt", 0xfc00, WSH_ON_ALL}, {"expcnt", 0x0007, WSH_ON_ALL}, {"lgkmcnt", 0x03f0, WSH_ON_ALL}},
    };
    if (wsh_has(target, waitcnt_reordered)) return layouts[REORDERED];
    if (wsh_has(target, waitcnt_long_lgkm)) return layouts[LONG_LGKM];
    return layouts[wsh_has(target, waitcnt_split_vm) ? SPLIT_VM : FIRST];
}

const wsh_named wsh_depctr_counters[] = {
    [WSH_HOLD_CNT] = {"depctr_hold_cnt", 0x0080, WSH_HAS_depctr_hold},
    [WSH_SA_SDST] = {"depctr_sa_sdst", 0x0001, WSH_ON_ALL},
    [WSH_VA_VDST] = {"depctr_va_vdst", 0xf000, WSH_ON_ALL},
    [WSH_VA_SDST] = {"depctr_va_sdst", 0x0e00, WSH_ON_ALL},
    [WSH_VA_SSRC] = {"depctr_va_ssrc", 0x0100, WSH_ON_ALL},
    [WSH_VA_VCC] = {"depctr_va_vcc", 0x0002, WSH_ON_ALL},
    [WSH_VM_VSRC] = {"depctr_vm_vsrc", 0x001c, WSH_ON_ALL},
    {0},
};
