#include "asm/register_count.h"

#include "isa/isa.h"

// They are stacked in this order, so each one takes the room of those before it too.
unsigned wsh_extra_sgprs(const wsh_target *target, bool vcc, bool flat_scratch, bool xnack) {
    bool has_xnack_slot = wsh_has(target, xnack_sgpr_slot);
    if (wsh_has(target, counted_sgprs) && (flat_scratch || wsh_has(target, hardware_scratch_base)))
        return has_xnack_slot ? 6 : 4;
    return xnack && has_xnack_slot ? 4 : vcc ? 2 : 0;
}

static int64_t extra_sgprs(const wsh_target *target, const int64_t *arguments) {
    return wsh_extra_sgprs(target, arguments[0], arguments[1], arguments[2]);
}

uint64_t wsh_total_vgprs(const wsh_target *target, uint64_t agprs, uint64_t vgprs) {
    return agprs && wsh_has(target, accum_offset) ? (vgprs + 3) / 4 * 4 + agprs : WSH_MAX(agprs, vgprs);
}

static int64_t total_vgprs(const wsh_target *target, const int64_t *arguments) {
    return wsh_total_vgprs(target, arguments[0], arguments[1]);
}

const wsh_register_function *wsh_register_function_named(wsh_word name) {
    static const wsh_register_function functions[] = {
        {"extrasgprs", 3, extra_sgprs},
        {"totalnumvgprs", 2, total_vgprs},
    };
    for (size_t i = 0; i < WSH_COUNT(functions); i++)
        if (wsh_word_is(name, functions[i].name)) return &functions[i];
    return NULL;
}
