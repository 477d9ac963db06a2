// Compares. Two values stand in one of four relations, and a condition is the set of relations that satisfy
// it. So one loop for each type serves every condition.
#include "emu/valu/loop.h"
#include "fp/half.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, ORDERED = LESS | EQUAL | GREATER };

static uint64_t compare_floats(wsh_lane *lane) {
    const wsh_fp_format *format = lane->rules->source_formats[0];
    const double a = wsh_fp_to_double(format, lane->a), b = wsh_fp_to_double(format, lane->b);
    return (lane->rules->control & (a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED)) != 0;
}

#define ALL_IF(condition) (-(uint32_t)(condition))
#define WHEN(relation, holds) (ALL_IF(rules->control / (relation) % 2) & ALL_IF(holds))

// At most one of `less` and `equal` holds. Where neither does, the answer is that for GREATER.
#define DIFFERS(relation) ALL_IF((rules->control / (relation) ^ rules->control / GREATER) % 2)
#define SATISFIED(less, equal)                                                                               \
    (WHEN(GREATER, true) ^ (DIFFERS(LESS) & ALL_IF(less)) ^ (DIFFERS(EQUAL) & ALL_IF(equal)))
#define SATISFIED_BY_FLOATS(less, equal, unordered)                                                          \
    (SATISFIED(less, equal) ^ (DIFFERS(UNORDERED) & ALL_IF(unordered)))

#define INTEGER_COMPARE(type)                                                                                \
    static uint64_t compare_##type(wsh_lane *lane) {                                                         \
        WSH_SOURCES(type, type, type, lane->a, lane->b, 0);                                                  \
        return (lane->rules->control & (a < b ? LESS : a == b ? EQUAL : GREATER)) != 0;                      \
    }                                                                                                        \
    LOOP(compare_##type##_loop, (mask, type, type, u32), SATISFIED(a < b, a == b), d)
INTEGER_COMPARE(i16)
INTEGER_COMPARE(u16)
INTEGER_COMPARE(i32)
INTEGER_COMPARE(u32)
INTEGER_COMPARE(i64)
INTEGER_COMPARE(u64)

#define COMPARE_HOST_FLOATS(a, b) SATISFIED_BY_FLOATS((a) < (b), (a) == (b), __builtin_isunordered(a, b))
LOOP(compare_f16_loop, (mask, u32, u32, u32), COMPARE_HOST_FLOATS(wsh_f16_to_f32(a), wsh_f16_to_f32(b)), d)
LOOP(compare_f32_loop, (mask, f32, f32, u32), COMPARE_HOST_FLOATS(a, b), d)
LOOP(compare_f64_loop, (mask, f64, f64, u32), COMPARE_HOST_FLOATS(a, b), d)

// The bits of the second source stand for: signalling NaN, quiet NaN, -infinity, -normal, -denormal, -0, and
// from bit 6 the same four with a positive sign, in reverse.
enum { NEGATIVE_ZERO_BIT = 5, POSITIVE_ZERO_BIT = 6 };

static unsigned class_bit(const wsh_lane *lane) {
    const wsh_fp_value value = wsh_lane_float(lane, 0);
    if (wsh_fp_is_nan(value)) return value.kind == WSH_FP_QUIET_NAN;
    return value.negative ? NEGATIVE_ZERO_BIT - value.kind : POSITIVE_ZERO_BIT + value.kind;
}

static uint64_t test_class(wsh_lane *lane) { return lane->b >> class_bit(lane) & 1; }

static void tell_class(const wsh_lane *lane, wsh_text *text) {
    static const char *const names[] = {"signalling NaN", "quiet NaN", "-infinity", "-normal",
                                        "-denormal",      "-0",        "+0",        "+denormal",
                                        "+normal",        "+infinity"};
    const unsigned bit = class_bit(lane);
    wsh_text_printf(text, "its class is %s, which is bit %u", names[bit], bit);
}

// For a float at the top of a word, with any bits that did not fit folded into the lowest.
WSH_INLINE bool in_class(uint32_t bits, uint32_t classes, unsigned exponent_bits) {
    const int32_t least_normal = INT32_C(1) << (31 - exponent_bits), infinity = INT32_MAX - least_normal + 1;
    const int32_t magnitude = (int32_t)(bits & INT32_MAX);
    const int32_t rank = (magnitude > 0) + (magnitude >= least_normal) + (magnitude >= infinity);
    const int32_t number = (int32_t)bits < 0 ? NEGATIVE_ZERO_BIT - rank : POSITIVE_ZERO_BIT + rank;
    return classes >> (magnitude > infinity ? magnitude >= infinity + least_normal / 2 : number) & 1;
}

LOOP(class_f16_loop, (mask, u32, u32, u32), in_class(a << 16, b, 5), d)
LOOP(class_f32_loop, (mask, u32, u32, u32), in_class(a, b, 8), d)
LOOP(class_f64_loop, (mask, u64, u32, u32), in_class((uint32_t)(a >> 32) | ((uint32_t)a != 0), b, 11), d)

#define COMPARE(id, function, type, relations, text, ...)                                                    \
    OPCODE(id, .lane = function, .loop = compare_##type##_loop, .control = (relations), .says = text,        \
           __VA_ARGS__)

// `always` is the name of the condition that is always true.
#define FLOAT_COMPARES(prefix, type, always, ...)                                                            \
    COMPARE(prefix##_f_##type, compare_floats, type, 0, "false", __VA_ARGS__)                                \
    COMPARE(prefix##_lt_##type, compare_floats, type, LESS, "a < b", __VA_ARGS__)                            \
    COMPARE(prefix##_eq_##type, compare_floats, type, EQUAL, "a == b", __VA_ARGS__)                          \
    COMPARE(prefix##_le_##type, compare_floats, type, LESS | EQUAL, "a <= b", __VA_ARGS__)                   \
    COMPARE(prefix##_gt_##type, compare_floats, type, GREATER, "a > b", __VA_ARGS__)                         \
    COMPARE(prefix##_lg_##type, compare_floats, type, LESS | GREATER, "a < b || a > b", __VA_ARGS__)         \
    COMPARE(prefix##_ge_##type, compare_floats, type, GREATER | EQUAL, "a >= b", __VA_ARGS__)                \
    COMPARE(prefix##_o_##type, compare_floats, type, ORDERED, "ordered(a, b)", __VA_ARGS__)                  \
    COMPARE(prefix##_u_##type, compare_floats, type, UNORDERED, "unordered(a, b)", __VA_ARGS__)              \
    COMPARE(prefix##_nge_##type, compare_floats, type, UNORDERED | LESS, "!(a >= b)", __VA_ARGS__)           \
    COMPARE(prefix##_nlg_##type, compare_floats, type, UNORDERED | EQUAL, "!(a < b || a > b)", __VA_ARGS__)  \
    COMPARE(prefix##_ngt_##type, compare_floats, type, UNORDERED | LESS | EQUAL, "!(a > b)", __VA_ARGS__)    \
    COMPARE(prefix##_nle_##type, compare_floats, type, UNORDERED | GREATER, "!(a <= b)", __VA_ARGS__)        \
    COMPARE(prefix##_neq_##type, compare_floats, type, UNORDERED | LESS | GREATER, "!(a == b)", __VA_ARGS__) \
    COMPARE(prefix##_nlt_##type, compare_floats, type, UNORDERED | GREATER | EQUAL, "!(a < b)", __VA_ARGS__) \
    COMPARE(prefix##_##always##_##type, compare_floats, type, UNORDERED | ORDERED, "true", __VA_ARGS__)

#define INTEGER_COMPARES(prefix, type, ...)                                                                  \
    COMPARE(prefix##_f_##type, compare_##type, type, 0, "false", __VA_ARGS__)                                \
    COMPARE(prefix##_lt_##type, compare_##type, type, LESS, "a < b", __VA_ARGS__)                            \
    COMPARE(prefix##_eq_##type, compare_##type, type, EQUAL, "a == b", __VA_ARGS__)                          \
    COMPARE(prefix##_le_##type, compare_##type, type, LESS | EQUAL, "a <= b", __VA_ARGS__)                   \
    COMPARE(prefix##_gt_##type, compare_##type, type, GREATER, "a > b", __VA_ARGS__)                         \
    COMPARE(prefix##_ne_##type, compare_##type, type, LESS | GREATER, "a != b", __VA_ARGS__)                 \
    COMPARE(prefix##_ge_##type, compare_##type, type, GREATER | EQUAL, "a >= b", __VA_ARGS__)                \
    COMPARE(prefix##_t_##type, compare_##type, type, ORDERED, "true", __VA_ARGS__)

#define CLASS(id, type, more_traits, ...)                                                                    \
    OPCODE(id, .lane = test_class, .loop = class_##type##_loop, .says = "class(a) in b",                     \
           .remark = tell_class, .traits = WSH_KEEPS_DENORMAL_INPUT | (more_traits), __VA_ARGS__)

#define WSH_ROWS "emu/valu/ops/compare.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_compare)
#include "emu/valu/table.h"
