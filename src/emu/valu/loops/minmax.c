// Minimum, maximum and median. They leave NaNs to the columns, so one loop serves every family.
#include "emu/valu/loops/fast.h"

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

const wsh_fast_loop WSH_FAST_LOOPS(minmax)[] = {
    {WSH_LOOP_min, WSH_F16, WSH_F16, 0, min_16},
    {WSH_LOOP_min, WSH_F32, WSH_F32, 0, min_32},
    {WSH_LOOP_min, WSH_F64, WSH_F64, 0, min_64},
    {WSH_LOOP_min, WSH_BF16, WSH_BF16, 0, min_16},
    {WSH_LOOP_max, WSH_F16, WSH_F16, 0, max_16},
    {WSH_LOOP_max, WSH_F32, WSH_F32, 0, max_32},
    {WSH_LOOP_max, WSH_F64, WSH_F64, 0, max_64},
    {WSH_LOOP_max, WSH_BF16, WSH_BF16, 0, max_16},
    {WSH_LOOP_min3, WSH_F16, WSH_F16, 0, min3_16},
    {WSH_LOOP_min3, WSH_F32, WSH_F32, 0, min3_32},
    {WSH_LOOP_max3, WSH_F16, WSH_F16, 0, max3_16},
    {WSH_LOOP_max3, WSH_F32, WSH_F32, 0, max3_32},
    {WSH_LOOP_minmax, WSH_F16, WSH_F16, 0, minmax_16},
    {WSH_LOOP_minmax, WSH_F32, WSH_F32, 0, minmax_32},
    {WSH_LOOP_maxmin, WSH_F16, WSH_F16, 0, maxmin_16},
    {WSH_LOOP_maxmin, WSH_F32, WSH_F32, 0, maxmin_32},
    {WSH_LOOP_median, WSH_F16, WSH_F16, 0, med3_16},
    {WSH_LOOP_median, WSH_F32, WSH_F32, 0, med3_32},
    {0},
};
