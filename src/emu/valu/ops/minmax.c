// Minimum, maximum and median. They select a source, so nothing is rounded and no result is flushed; -0 is
// less than +0. The families differ only in what a NaN does, which the loops leave to the lane functions.
#include "emu/valu/ops/floats.h"

typedef enum extreme { LEAST, GREATEST } extreme;

static wsh_fp_class kind_of(const wsh_lane_rules *rules, uint64_t bits) {
    return wsh_fp_classify(rules->result_format, bits);
}

static bool is_nan(const wsh_lane_rules *rules, uint64_t bits) {
    return kind_of(rules, bits) >= WSH_FP_QUIET_NAN;
}

static uint64_t quieted(const wsh_lane_rules *rules, uint64_t nan) {
    return nan | wsh_fp_quiet_bit(rules->result_format);
}

static uint64_t of_numbers(const wsh_lane_rules *rules, extreme wanted, uint64_t a, uint64_t b) {
    const double x = wsh_fp_to_double(rules->result_format, a), y = wsh_fp_to_double(rules->result_format, b);
    const bool a_is_less = x < y || (x == y && signbit(x));
    return a_is_less == (wanted == LEAST) ? a : b;
}

// v_min and v_max prefer a number to a NaN. Before gfx12, MODE.IEEE lets a signalling NaN win instead.
static uint64_t preferring_numbers(const wsh_lane_rules *rules, extreme wanted, uint64_t a, uint64_t b) {
    const bool by_mode = wsh_has(rules->target, mode_ieee);
    if (by_mode && rules->quiets && kind_of(rules, a) == WSH_FP_SIGNALLING_NAN) return quieted(rules, a);
    if (by_mode && rules->quiets && kind_of(rules, b) == WSH_FP_SIGNALLING_NAN) return quieted(rules, b);
    if (!is_nan(rules, a)) return is_nan(rules, b) ? a : of_numbers(rules, wanted, a, b);
    const bool is_listed = rules->result_format == &wsh_fp_f16 || rules->source_formats[2];
    const bool first_wins = wsh_has(rules->target, minmax_first_of_two_nans) ||
                            (is_listed && wsh_has(rules->target, some_minmax_first_of_two_nans));
    if (!is_nan(rules, b) || !first_wins) return b;
    return by_mode ? a : quieted(rules, a);
}

// v_minimum and v_maximum give the first NaN. The manual puts a signalling one ahead; gfx1201 does not.
static uint64_t preferring_nans(const wsh_lane_rules *rules, extreme wanted, uint64_t a, uint64_t b) {
    if (is_nan(rules, a)) return quieted(rules, a);
    return is_nan(rules, b) ? quieted(rules, b) : of_numbers(rules, wanted, a, b);
}

// The manuals match the greatest source by ==, which would mistake one zero for the other; RDNA does not.
static uint64_t median(wsh_lane *lane) {
    const wsh_lane_rules *rules = lane->rules;
    const uint64_t a = lane->a, b = lane->b, c = lane->c;
    const uint64_t lesser = preferring_numbers(rules, LEAST, a, b);
    if (is_nan(rules, a) || is_nan(rules, b) || is_nan(rules, c))
        return preferring_numbers(rules, LEAST, lesser, c);
    return of_numbers(rules, GREATEST, lesser,
                      of_numbers(rules, LEAST, of_numbers(rules, GREATEST, a, b), c));
}

// Floats that are not NaNs are in the order of their bits as signed integers, reversed when both are
// negative.
#define ORDERED_SELECTS(name, type)                                                                          \
    WSH_INLINE type least_##name(type a, type b) { return (a & b) < 0 ? WSH_MAX(a, b) : WSH_MIN(a, b); }     \
    WSH_INLINE type greatest_##name(type a, type b) { return (a & b) < 0 ? WSH_MIN(a, b) : WSH_MAX(a, b); }
ORDERED_SELECTS(16, int16_t)
ORDERED_SELECTS(32, int32_t)
ORDERED_SELECTS(64, int64_t)

// The least exponent of an f16 NaN is also that of some large bf16 numbers, which then merely go slowly.
#define NAN_16(x) ((int16_t)((x) & INT16_MAX) > WSH_F16_INFINITY)
#define NAN_32(x) (((x) & INT32_MAX) > WSH_F32_INFINITY)
#define NAN_64(x) isnan(wsh_as_f64(x))

#define SELECT_LOOPS(MAKE_LOOP, types, bits)                                                                 \
    MAKE_LOOP(min_##bits, types, least_##bits(a, b), NAN_##bits(a) | NAN_##bits(b))                          \
    MAKE_LOOP(max_##bits, types, greatest_##bits(a, b), NAN_##bits(a) | NAN_##bits(b))
#define SELECT3_LOOP(MAKE_LOOP, name, types, bits, result)                                                   \
    MAKE_LOOP(name##_##bits, types, result, NAN_##bits(a) | NAN_##bits(b) | NAN_##bits(c))
#define SELECT3_LOOPS(MAKE_LOOP, types, bits)                                                                \
    SELECT3_LOOP(MAKE_LOOP, min3, types, bits, least_##bits(least_##bits(a, b), c))                          \
    SELECT3_LOOP(MAKE_LOOP, max3, types, bits, greatest_##bits(greatest_##bits(a, b), c))                    \
    SELECT3_LOOP(MAKE_LOOP, minmax, types, bits, greatest_##bits(least_##bits(a, b), c))                     \
    SELECT3_LOOP(MAKE_LOOP, maxmin, types, bits, least_##bits(greatest_##bits(a, b), c))                     \
    SELECT3_LOOP(MAKE_LOOP, med3, types, bits,                                                               \
                 greatest_##bits(least_##bits(a, b), least_##bits(greatest_##bits(a, b), c)))
SELECT_LOOPS(HALVES_LOOP, I16, 16)
SELECT_LOOPS(LOOP, I32, 32)
SELECT_LOOPS(LOOP, I64, 64)
SELECT3_LOOPS(HALVES_LOOP, I16, 16)
SELECT3_LOOPS(LOOP, I32, 32)

static void follow_denormal_rule(wsh_valu_op *op) {
    if (wsh_has(op->rules.target, minmax_obeys_denormal_mode)) return;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) op->inputs[source][0].flush = false;
}

static void keep_denormals(wsh_valu_op *op) {
    if (!wsh_has(op->rules.target, some_minmax_first_of_two_nans)) return;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++)
        op->inputs[source][0].flush = op->inputs[source][1].flush = false;
}

#define min(a, b) preferring_numbers(rules, LEAST, a, b)
#define max(a, b) preferring_numbers(rules, GREATEST, a, b)
#define minimum(a, b) preferring_nans(rules, LEAST, a, b)
#define maximum(a, b) preferring_nans(rules, GREATEST, a, b)
#define SINCE_GCN .prepare = follow_denormal_rule

#define WSH_ROWS "emu/valu/ops/minmax.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_minmax)
#include "emu/valu/table.h"
