// Float results on their way from a loop. Every rule here works on a float moved to the top of a word, so one
// version of it serves every format.
#include "emu/valu/vector.h"
#include "fp/half.h"

#include <math.h>

#define SIGN UINT32_C(0x80000000)

void wsh_plan_finish(wsh_valu_op *op) {
    const wsh_fp_format *format = op->rules.result_format;
    const int32_t least_normal = INT32_C(1) << (31 - format->exponent_bits);
    const uint32_t infinity = SIGN - least_normal, quiet_bit = least_normal / 2;
    op->finish = (wsh_finish){
        .least_normal = least_normal,
        .one = format->bias * least_normal,
        .infinity = (int32_t)infinity,
        .default_nan = SIGN | infinity | quiet_bit,
        .quieting = op->rules.quiets ? quiet_bit : 0,
        .flips = {op->hints & WSH_SUBTRACTS_A ? SIGN : 0, op->hints & WSH_SUBTRACTS_B ? SIGN : 0},
        .has_addend = op->rules.source_formats[2] ? UINT32_MAX : 0,
        .omod_step = (uint32_t)(op->output.omod * least_normal),
        .clamped_nan = op->output.clamps_nan ? 0 : UINT32_MAX,
    };
    for (unsigned sign = 0; sign < 2 && op->output.omod; sign++) {
        const uint64_t overflow = wsh_fp_round(format, wsh_fp_huge(sign), op->rules.rounding);
        op->finish.overflows[sign] = (uint32_t)(overflow << (64 - wsh_fp_width(format)) >> 32);
    }
}

// What a rule is given for one result. Only some look at the sources, or have anything to report.
typedef struct element {
    uint32_t result, a, b, c;
    uint32_t *noticed;
} element;

// The 16-bit floats at bit `low` of each word, moved to its top.
WSH_INLINE element half_at(element words, unsigned low) {
    return (element){words.result >> low << 16, words.a >> low << 16, words.b >> low << 16,
                     words.c >> low << 16, words.noticed};
}

typedef uint32_t rule(const wsh_finish *known, element given);

// A rule sees the high word of an f64, whose last two bits become 01 if they or the low word have any bit
// set. It leaves those two as they are, or gives a value whose bits from there on are all zeros or all ones.
WSH_INLINE void change_f64(rule *change, const wsh_finish *known, uint32_t *low, uint32_t *high,
                           uint32_t *noticed) {
    const uint32_t folded = (*high & ~3U) | ((*high & 3) != 0) | (*low != 0);
    const uint32_t result = change(known, (element){.result = folded, .noticed = noticed});
    const bool is_kept = (result & 3) == 1;
    *low = wsh_select(is_kept, *low, -(result & 1));
    *high = wsh_select(is_kept, (result & ~3U) | (*high & 3), result);
}

WSH_INLINE bool apply(rule *change, const wsh_valu_op *op, uint32_t *out, const uint32_t *a,
                      const uint32_t *b, const uint32_t *c) {
    const wsh_finish known = op->finish;
    const size_t lanes = op->rules.lanes;
    uint32_t noticed = 0;
    if (op->output.type == WSH_F32) {
        WSH_EACH_LANE(lanes << op->output.pair)
        out[at] = change(&known, (element){out[at], a[at], b[at], c[at], &noticed});
    } else if (op->output.type == WSH_F64) {
        WSH_EACH_LANE(lanes) change_f64(change, &known, &out[at], &out[lanes + at], &noticed);
    } else if (op->output.pair) {
        WSH_EACH_LANE(lanes) {
            const element words = {out[at], a[at], b[at], c[at], &noticed};
            out[at] = change(&known, half_at(words, 0)) >> 16 | change(&known, half_at(words, 16));
        }
    } else {
        WSH_EACH_LANE(lanes)
        out[at] = change(&known, half_at((element){out[at], a[at], b[at], c[at], &noticed}, 0)) >> 16;
    }
    return noticed;
}

WSH_INLINE int32_t magnitude(uint32_t bits) { return (int32_t)(bits & ~SIGN); }

WSH_INLINE uint32_t choose_nan(const wsh_finish *known, element given) {
    const int32_t a = magnitude(given.a), b = magnitude(given.b), c = magnitude(given.c & known->has_addend);
    const bool invalid_product = (WSH_MIN(a, b) == 0) & (WSH_MAX(a, b) == known->infinity);
    uint32_t nan = ((c > known->infinity) & !invalid_product) ? given.c : known->default_nan;
    nan = b > known->infinity ? given.b ^ known->flips[1] : nan;
    nan = a > known->infinity ? given.a ^ known->flips[0] : nan;
    return magnitude(given.result) > known->infinity ? nan | known->quieting : given.result;
}

// The same rule. No f64 loop subtracts.
static void choose_f64_nans(const wsh_valu_op *op, uint32_t *out,
                            const uint32_t *const in[WSH_VALU_SOURCES]) {
    const size_t lanes = op->rules.lanes;
    const uint32_t *in_a = in[0], *in_b = in[op->rules.source_formats[1] ? 1 : 0];
    const uint32_t *in_c = op->finish.has_addend ? in[2] : in_a;
    const uint64_t quieting = (uint64_t)op->finish.quieting << 32;
    const double default_nan = wsh_as_f64((uint64_t)op->finish.default_nan << 32);
    WSH_EACH_LANE(lanes) {
        WSH_SOURCES(f64, f64, f64, wsh_load_lane(in_a + at, 64, lanes), wsh_load_lane(in_b + at, 64, lanes),
                    wsh_load_lane(in_c + at, 64, lanes));
        const uint64_t result = wsh_load_lane(out + at, 64, lanes);
        const bool is_addend_nan = isnan(c), is_product_nan = isnan(a * b);
        double nan = (is_addend_nan & !is_product_nan) ? c : default_nan;
        nan = isnan(b) ? b : nan;
        nan = isnan(a) ? a : nan;
        wsh_store_lane(out + at, 64, lanes,
                       isnan(wsh_as_f64(result)) ? wsh_f64_bits(nan) | quieting : result);
    }
}

void wsh_choose_nans(const wsh_valu_op *op, uint32_t *out, const uint32_t *const in[WSH_VALU_SOURCES]) {
    if (op->output.type == WSH_F64)
        choose_f64_nans(op, out, in);
    else
        apply(choose_nan, op, out, in[0], in[op->rules.source_formats[1] ? 1 : 0], in[2]);
}

WSH_INLINE uint32_t flush(const wsh_finish *known, element given) {
    const int32_t size = magnitude(given.result);
    *given.noticed |= -(uint32_t)(size == known->least_normal);
    return given.result ^ (size & -(int32_t)(size < known->least_normal));
}

bool wsh_flush_results(const wsh_valu_op *op, uint32_t *out) { return apply(flush, op, out, out, out, out); }

WSH_INLINE uint32_t scale(const wsh_finish *known, element given) {
    const int32_t before = magnitude(given.result);
    const uint32_t after = before + known->omod_step, sign = given.result & SIGN;
    const uint32_t overflow = sign ? known->overflows[1] : known->overflows[0];
    uint32_t scaled = after < (uint32_t)known->least_normal ? sign : sign | after;
    scaled = after < (uint32_t)known->infinity ? scaled : overflow;
    scaled = before < known->least_normal ? 0 : scaled;
    return before < known->infinity ? scaled : given.result;
}

WSH_INLINE uint32_t clamp(const wsh_finish *known, element given) {
    const int32_t positive = WSH_MAX((int32_t)given.result, 0), limited = WSH_MIN(positive, known->one);
    return magnitude(given.result) > known->infinity ? given.result & known->clamped_nan : (uint32_t)limited;
}

// The same, without the folding that `apply` does for an f64.
static void clamp_f64(wsh_finish known, uint32_t *low, uint32_t *high, size_t lanes) {
    WSH_EACH_LANE(lanes) {
        const uint32_t is_nan = -(uint32_t)(magnitude(high[at] | WSH_MIN(low[at], 1U)) > known.infinity);
        const uint32_t stays = -(uint32_t)(high[at] < (uint32_t)known.one) | (is_nan & known.clamped_nan);
        const uint32_t limit = known.one & ~(is_nan | -(high[at] >> 31));
        low[at] &= stays;
        high[at] = (high[at] & stays) | (limit & ~stays);
    }
}

void wsh_modify_results(const wsh_valu_op *op, uint32_t *out) {
    if (op->output.omod) apply(scale, op, out, out, out, out);
    if (op->output.clamps && op->output.type == WSH_F64)
        clamp_f64(op->finish, out, out + op->rules.lanes, op->rules.lanes);
    else if (op->output.clamps)
        apply(clamp, op, out, out, out, out);
}
