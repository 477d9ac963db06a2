// The MODE register: its fields, and the context that follows from it.
#include "emu/mode.h"

typedef struct mode_row {
    wsh_mode_field field;
    bool optional;
    wsh_feature feature; // of the targets that have an optional field
} mode_row;

#define ROUNDINGS {"nearest", "up", "down", "zero"}
#define DENORMALS {"flush", "flush_results", "flush_inputs", "keep"}
#define SWITCH {"off", "on"}

static const mode_row rows[] = {
    {.field = {"round32", "rounding of f32", WSH_MODE_ROUND_32, 2, ROUNDINGS}},
    {.field = {"round16_64", "rounding of f16 and f64", WSH_MODE_ROUND_16_64, 2, ROUNDINGS}},
    {.field = {"denorm32", "f32 denormals", WSH_MODE_DENORM_32, 2, DENORMALS}},
    {.field = {"denorm16_64", "f16 and f64 denormals", WSH_MODE_DENORM_16_64, 2, DENORMALS}},
    {{"dx10_clamp", "clamp turns NaN into 0", WSH_MODE_DX10_CLAMP, 1, SWITCH}, true, WSH_HAS_mode_ieee},
    {{"ieee", "quiet signalling NaNs; ignore omod", WSH_MODE_IEEE, 1, SWITCH}, true, WSH_HAS_mode_ieee},
    {{"fp16_ovfl", "f16 overflow saturates", WSH_MODE_FP16_OVFL, 1, SWITCH}, true, WSH_HAS_mode_fp16_ovfl},
};

const wsh_mode_field *wsh_mode_field_at(const wsh_target *target, size_t index) {
    for (const mode_row *row = rows; row < rows + WSH_COUNT(rows); row++)
        if ((!row->optional || target->features[row->feature]) && index-- == 0) return &row->field;
    return NULL;
}

uint32_t wsh_default_mode(const wsh_target *target) {
    uint32_t keep_denormals = 3U << WSH_MODE_DENORM_32 | 3U << WSH_MODE_DENORM_16_64;
    return keep_denormals |
           (wsh_has(target, mode_ieee) ? 1U << WSH_MODE_DX10_CLAMP | 1U << WSH_MODE_IEEE : 0);
}

void wsh_set_mode(wsh_wave *wave, uint32_t mode) {
    wave->context = (wsh_context){.mode = mode, .sram_ecc = wave->context.sram_ecc};
    uint16_t *bias = wave->context.vgpr_bias;
    if (wsh_has(wave->target, mode_vgpr_msb)) {
        // CDNA5 3.4.3: two bits each for the destination, src0, src1 and src2.
        static const wsh_bias_slot order[] = {WSH_BIAS_DST, WSH_BIAS_SRC0, WSH_BIAS_SRC1, WSH_BIAS_SRC2};
        for (unsigned i = 0; i < WSH_BIAS_COUNT; i++)
            bias[order[i]] = wsh_extract(mode, WSH_MODE_VGPR_MSB + 2 * i, 2) << 8;
    } else if (wsh_indexes_vgprs(wave->target, mode)) {
        // Vega 6.6.1: M0 holds the index, and from bit 12 the operands that it applies to.
        uint32_t m0 = wave->scalars[WSH_SLOT_M0];
        for (unsigned slot = 0; slot < WSH_BIAS_COUNT; slot++)
            bias[slot] = m0 >> (12 + slot) & 1 ? m0 & 0xff : 0;
    }
}
