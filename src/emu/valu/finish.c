// Float results on their way from a loop. Every rule here works on a float moved to the top of a word, so one
// version of it serves f16, bf16 and f32.
#include "emu/valu/vector.h"

#define SIGN UINT32_C(0x80000000)

// Constants of the result's format and of the op, at the top of a word.
typedef struct facts {
    int32_t least_normal, one, infinity;
    uint32_t quiet_bit, quieting; // the second is zero when signalling NaNs pass
    bool fused;
    uint32_t omod_step, overflows[2]; // by sign
    uint32_t nan_mask;                // what clamp leaves of a NaN
} facts;

// Gives a result its new value. `noticed` is for a rule that has something to report.
typedef uint32_t rule(const facts *known, uint32_t result, const uint32_t sources[], uint32_t *noticed);

WSH_INLINE facts facts_of(const wsh_valu_op *op) {
    const wsh_fp_format *format = op->rules.result_format;
    const int32_t least_normal = INT32_C(1) << (31 - format->exponent_bits);
    return (facts){
        .least_normal = least_normal,
        .one = format->bias * least_normal,
        .infinity = (int32_t)(SIGN - least_normal),
        .quiet_bit = least_normal / 2,
        .quieting = op->rules.quiets ? least_normal / 2 : 0,
        .fused = op->rules.source_formats[2] != NULL,
        .nan_mask = op->output.clamps_nan ? 0 : UINT32_MAX,
    };
}

WSH_INLINE uint32_t apply(rule *change, facts known, const wsh_valu_op *op, uint32_t *out, const uint32_t *a,
                          const uint32_t *b, const uint32_t *c) {
    const size_t lanes = op->rules.lanes, words = op->output.width == 64 ? 2 * lanes : lanes;
    const uint32_t top = UINT32_C(0xffff0000);
    uint32_t noticed = 0;
    if (op->rules.result_format == &wsh_fp_f32) {
        WSH_EACH_LANE(words) out[at] = change(&known, out[at], (uint32_t[]){a[at], b[at], c[at]}, &noticed);
        return noticed;
    }
    WSH_EACH_LANE(words) {
        const uint32_t lows[] = {a[at] << 16, b[at] << 16, c[at] << 16};
        const uint32_t highs[] = {a[at] & top, b[at] & top, c[at] & top};
        out[at] = change(&known, out[at] << 16, lows, &noticed) >> 16 |
                  change(&known, out[at] & top, highs, &noticed);
    }
    return noticed;
}

WSH_INLINE int32_t magnitude(uint32_t bits) { return (int32_t)(bits & ~SIGN); }

WSH_INLINE uint32_t choose_nan(const facts *known, uint32_t result, const uint32_t sources[],
                               uint32_t *noticed) {
    const int32_t a = magnitude(sources[0]), b = magnitude(sources[1]), c = magnitude(sources[2]);
    const bool invalid_product = known->fused & (WSH_MIN(a, b) == 0) & (WSH_MAX(a, b) == known->infinity);
    (void)noticed;
    uint32_t nan = SIGN | known->infinity | known->quiet_bit;
    nan = (c > known->infinity) & !invalid_product ? sources[2] : nan;
    nan = b > known->infinity ? sources[1] : nan;
    nan = a > known->infinity ? sources[0] : nan;
    return magnitude(result) > known->infinity ? nan | known->quieting : result;
}

void wsh_choose_nans(const wsh_valu_op *op, uint32_t *out, const uint32_t *const in[WSH_VALU_SOURCES]) {
    const wsh_fp_format *const *formats = op->rules.source_formats;
    apply(choose_nan, facts_of(op), op, out, in[0], in[formats[1] ? 1 : 0], in[formats[2] ? 2 : 0]);
}

WSH_INLINE uint32_t flush(const facts *known, uint32_t result, const uint32_t sources[], uint32_t *noticed) {
    (void)sources;
    *noticed |= -(uint32_t)(magnitude(result) == known->least_normal);
    return magnitude(result) < known->least_normal ? result & SIGN : result;
}

bool wsh_flush_results(const wsh_valu_op *op, uint32_t *out) {
    return apply(flush, facts_of(op), op, out, out, out, out);
}

WSH_INLINE uint32_t scale(const facts *known, uint32_t result, const uint32_t sources[], uint32_t *noticed) {
    const int32_t before = magnitude(result);
    const uint32_t after = before + known->omod_step;
    (void)sources, (void)noticed;
    uint32_t scaled = after < (uint32_t)known->least_normal ? result & SIGN : result + known->omod_step;
    scaled = after < (uint32_t)known->infinity ? scaled
             : result & SIGN                   ? known->overflows[1]
                                               : known->overflows[0];
    scaled = before < known->least_normal ? 0 : scaled;
    return before < known->infinity ? scaled : result;
}

WSH_INLINE uint32_t clamp(const facts *known, uint32_t result, const uint32_t sources[], uint32_t *noticed) {
    const int32_t positive = WSH_MAX((int32_t)result, 0);
    (void)sources, (void)noticed;
    return magnitude(result) > known->infinity ? result & known->nan_mask
                                               : (uint32_t)WSH_MIN(positive, known->one);
}

void wsh_modify_results(const wsh_valu_op *op, uint32_t *out) {
    facts known = facts_of(op);
    if (op->output.omod) {
        const unsigned padding = 32 - wsh_fp_width(op->rules.result_format);
        known.omod_step = (uint32_t)(op->output.omod * known.least_normal);
        for (unsigned sign = 0; sign < 2; sign++)
            known.overflows[sign] =
                (uint32_t)wsh_fp_round(op->rules.result_format, wsh_fp_huge(sign), op->rules.rounding)
                << padding;
        apply(scale, known, op, out, out, out, out);
    }
    if (op->output.clamps) apply(clamp, known, op, out, out, out, out);
}
