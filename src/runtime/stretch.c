// Finding stretches: see stretch.h.
#include "runtime/stretch.h"

#include "emu/families.h"
#include "emu/memory/access.h"

#include <stdlib.h>

wsh_status wsh_stretches_prepare(wsh_stretches *stretches, const wsh_module *module, const wsh_target *target,
                                 wsh_diag *diag) {
    uint64_t size = module->code_end - module->code_start;
    *stretches = (wsh_stretches){
        .target = target,
        .bytes = module->image->bytes + (module->code_start - module->image->address),
        .address = module->code_start,
        .size = size,
        .by_dword = calloc(size / 4 + 1, sizeof(wsh_stretch)),
    };
    return stretches->by_dword ? WSH_OK : wsh_no_memory(diag);
}

static bool concerns_other_waves(const wsh_inst *inst) {
    const wsh_traits *traits = wsh_traits_of(inst->variant);
    if (!wsh_is_of_memory_family(inst->variant)) return traits->ends;
    if (traits->access == WSH_ACCESS_load) return traits->with_lds || wsh_inst_field(inst, WSH_FIELD_lds);
    if (traits->access) return inst->opcode->group != WSH_GROUP_scratch;
    return traits->effect != WSH_EFFECT_fence && traits->effect != WSH_EFFECT_none && !wsh_is_permute(traits);
}

// Decodes as far as the stretch's end, or a known stretch that is the rest of it. Returns that rest, and
// counts the instructions before it. Bytes that are no instruction end a stretch, since they will fault.
static wsh_stretch decode_ahead(wsh_stretches *stretches, uint32_t dword, uint32_t *count) {
    for (; 4 * (uint64_t)dword < stretches->size; ++*count) {
        wsh_stretch *at = &stretches->by_dword[dword];
        if (at->dwords) return *at;
        wsh_inst inst;
        size_t offset = 4 * (size_t)dword;
        bool is_decoded = wsh_inst_decode(&inst, stretches->target, stretches->bytes + offset,
                                          stretches->size - offset, NULL) == WSH_OK;
        *at = (wsh_stretch){.end = dword, .dwords = is_decoded ? inst.size / 4 : 1};
        if (!is_decoded || concerns_other_waves(&inst)) return *at;
        dword += at->dwords;
        if (wsh_trait(&inst, branch)) return *at = (wsh_stretch){1, dword, at->dwords};
    }
    return (wsh_stretch){.end = dword};
}

void wsh_stretches_find(wsh_stretches *stretches, uint32_t dword) {
    uint32_t count = 0;
    wsh_stretch rest = decode_ahead(stretches, dword, &count);
    for (wsh_stretch *at = &stretches->by_dword[dword]; count; count--, at += at->dwords) {
        at->length = count + rest.length;
        at->end = rest.end;
    }
}

unsigned wsh_instructions_between(wsh_stretches *stretches, uint64_t start, uint64_t end, unsigned most) {
    unsigned count = 0;
    for (; start < end && count < most; count++) start += 4 * wsh_stretch_at(stretches, start).dwords;
    return count;
}
