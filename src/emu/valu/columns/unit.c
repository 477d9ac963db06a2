// Each function finds every lane's row of its table, copies those rows, and then evaluates them all. Special
// sources go through the same steps as ordinary ones, and their results are replaced at the end.
#include "emu/valu/columns/unit.h"

#include "fp/doubles.h"
#include "fp/trans_roots.h"

// Vectors load whole rows much faster than they gather each coefficient.
static __attribute__((noinline)) void look_up(wsh_cubic *out, const wsh_cubic *table, const int32_t *rows) {
    _Pragma("GCC unroll 32") for (size_t i = 0; i < WSH_BLOCK; i++) out[i] = table[(uint32_t)rows[i]];
}

#define CUBIC_AT(cubics, i) ((wsh_cubic){(cubics)[i].c0, (cubics)[i].c1, (cubics)[i].c2, (cubics)[i].c3})

WSH_INLINE bool is_positive_number(double x) { return (x > 0) & (x <= DBL_MAX); }

WSH_INLINE uint64_t mask_if(bool condition) { return condition ? UINT64_MAX : 0; }

WSH_INLINE double blend(uint64_t mask, double x, double y) {
    return wsh_as_f64((wsh_f64_bits(x) & mask) | (wsh_f64_bits(y) & ~mask));
}

// Reciprocals and roots

typedef struct arguments {
    int32_t exponent[WSH_BLOCK];
    uint32_t fraction[WSH_BLOCK]; // its top 32 bits
    double significand[WSH_BLOCK];
    wsh_cubic cubics[WSH_BLOCK];
} arguments;

WSH_INLINE int segment_of(const arguments *at, size_t i, unsigned bits) {
    return (int)(at->fraction[i] >> (32 - bits));
}

WSH_INLINE int offset_of(const arguments *at, size_t i, unsigned bits) {
    return (int)(at->fraction[i] << bits >> (32 - WSH_ROOT_OFFSET_BITS));
}

// A table for roots has the rows for an odd exponent second. Only an f64 can be a denormal here.
WSH_INLINE void get_arguments(arguments *at, const double *x, const wsh_cubic *table, unsigned bits,
                              bool is_root, bool is_f64) {
    int32_t rows[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double parts = wsh_split(x[i]);
        const uint64_t normal = wsh_f64_bits(is_f64 ? parts.significand : x[i]);
        at->exponent[i] = is_f64 ? (int32_t)parts.exponent : (int32_t)(normal >> 52 & 0x7ff) - 1023;
        at->fraction[i] = (uint32_t)(normal >> 20);
        if (is_f64) at->significand[i] = fabs(parts.significand);
        rows[i] = (at->exponent[i] & is_root) << bits | segment_of(at, i, bits);
    }
    look_up(at->cubics, table, rows);
}

// The first segment gives an f64 whose offset is 0 a power of two, or just less if the source was more. The
// reciprocal of the last significand is just more than one.
#define FIRST_OFFSET_END (1 + 0x1p-29)
#define LAST_SIGNIFICAND (2 - DBL_EPSILON)

WSH_INLINE void reciprocals(double *out, const double *x, bool is_f64) {
    arguments at;
    get_arguments(&at, x, wsh_rcp_cubics, 5, false, is_f64);
    WSH_DOWN_COLUMN_ROLLED {
        double size =
            wsh_rcp_cubic(CUBIC_AT(at.cubics, i), segment_of(&at, i, 5), offset_of(&at, i, 5), is_f64);
        if (is_f64) {
            const double significand = at.significand[i];
            const uint64_t is_first = mask_if(significand < FIRST_OFFSET_END),
                           is_last = mask_if(significand == LAST_SIGNIFICAND);
            size = wsh_scale(blend(is_first, 1, blend(is_last, 0.5, size)), -at.exponent[i]);
            const uint64_t step = (is_first & mask_if(significand != 1)) - is_last;
            size = wsh_as_f64(wsh_f64_bits(size) + (step & mask_if(wsh_is_finite(size))));
        } else {
            size *= wsh_power_of_two(-at.exponent[i]);
        }
        size = x[i] == 0 ? INFINITY : size;
        out[i] = copysign(wsh_is_finite(x[i]) ? size : 0, x[i]);
    }
}

WSH_INLINE void reciprocal_roots(double *out, const double *x, bool is_f64) {
    arguments at;
    get_arguments(&at, x, wsh_rsq_cubics, 5, true, is_f64);
    WSH_DOWN_COLUMN_ROLLED {
        const double power = wsh_power_of_two(-(at.exponent[i] >> 1));
        double size =
            wsh_rsq_cubic(CUBIC_AT(at.cubics, i), segment_of(&at, i, 5), offset_of(&at, i, 5), is_f64) *
            power;
        if (is_f64) {
            const double significand = at.significand[i],
                         lowered = wsh_as_f64(wsh_f64_bits(power) + mask_if(significand != 1));
            size = significand + (at.exponent[i] & 1) < FIRST_OFFSET_END ? lowered : size;
        }
        size = wsh_is_finite(x[i]) ? size : 0;
        size = x[i] == 0 ? copysign(INFINITY, x[i]) : size;
        out[i] = x[i] < 0 ? NAN : size;
    }
}

WSH_INLINE void roots(double *out, const double *x, bool is_f64) {
    arguments at;
    get_arguments(&at, x, wsh_sqrt_cubics, 4, true, is_f64);
    WSH_DOWN_COLUMN_ROLLED {
        const double cubic =
            wsh_sqrt_cubic(CUBIC_AT(at.cubics, i), segment_of(&at, i, 4), offset_of(&at, i, 4), is_f64);
        const double size = cubic * wsh_power_of_two(at.exponent[i] >> 1), special = x[i] < 0 ? NAN : x[i];
        out[i] = is_positive_number(x[i]) ? size : special;
    }
}

void WSH_COLUMN(unit_rcp)(double *out, const double *x) { reciprocals(out, x, false); }
void WSH_COLUMN(unit_rsq)(double *out, const double *x) { reciprocal_roots(out, x, false); }
void WSH_COLUMN(unit_sqrt)(double *out, const double *x) { roots(out, x, false); }
void WSH_COLUMN(unit_rcp64)(double *out, const double *x) { reciprocals(out, x, true); }
void WSH_COLUMN(unit_rsq64)(double *out, const double *x) { reciprocal_roots(out, x, true); }
void WSH_COLUMN(unit_sqrt64)(double *out, const double *x) { roots(out, x, true); }

// The steps of fp/trans_steps.h

// `unit` is 2^-count, and `wide` is 2^(width - 1).
WSH_INLINE double shift_product(double product, double unit, double wide) {
    const double shorter = rint(product * unit), longer = 2 * rint(product * (unit / 2));
    return fabs(product) < wide ? shorter : longer;
}

// 2 to the power of wsh_spare_digits.
WSH_INLINE float gain_of(int32_t offset, int width) {
    const int32_t exponent = (int32_t)(wsh_f32_bits((float)offset) >> 23) - 126, bits = WSH_MAX(exponent, 0);
    return wsh_as_f32((uint32_t)(127 + (WSH_MAX(width - bits, 0) & ~3)) << 23);
}

// Of a power of two.
WSH_INLINE float inverse(float power) { return wsh_as_f32(2 * wsh_f32_bits(1) - wsh_f32_bits(power)); }

WSH_INLINE float either(bool condition, float x, float y) {
    return wsh_as_f32(wsh_select(condition, wsh_f32_bits(x), wsh_f32_bits(y)));
}

#define BELOW_24_BITS wsh_ones(DBL_MANT_DIG - FLT_MANT_DIG)

WSH_INLINE double floor_to_24_bits(double value) {
    return wsh_as_f64((wsh_f64_bits(value) + (value < 0 ? BELOW_24_BITS : 0)) & ~BELOW_24_BITS);
}

// Powers and logarithms

void WSH_COLUMN(unit_exp)(double *out, const double *x) {
    int32_t whole[WSH_BLOCK], offsets[WSH_BLOCK], rows[WSH_BLOCK];
    wsh_cubic cubics[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const float source = (float)x[i], size = either(fabsf(source) < 128, fabsf(source), 0);
        const int32_t integer = (int32_t)size, complement = (int32_t)wsh_f32_bits(source) >> 31;
        const int32_t fraction = (int32_t)((size - (float)integer) * 0x1p29F) ^ complement;
        whole[i] = integer ^ complement;
        rows[i] = fraction >> 24 & 31;
        offsets[i] = fraction & 0xffffff;
    }
    look_up(cubics, wsh_exp_cubics, rows);
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_cubic cubic = CUBIC_AT(cubics, i);
        const double coarse = offsets[i] >> 6;
        const double linear = floor(shift_product(cubic.c1 * (double)offsets[i], 0x1p-23, 0x1p47) / 2);
        const double coefficient = rint(cubic.c2 + cubic.c3 * coarse * 0x1p-7);
        const double curved = shift_product(floor(coarse * coarse * 0x1p-12) * coefficient, 0x1p-23, 0x1p47);
        double result =
            rint((256 * (cubic.c0 + linear) + curved) * 0x1p-13) * wsh_power_of_two(whole[i] - 23);
        result = fabs(x[i]) < 0x1p-24 ? 1 : result;
        result = x[i] >= 128 ? INFINITY : result;
        out[i] = x[i] < -126 ? 0 : result;
    }
}

void WSH_COLUMN(unit_log)(double *out, const double *x) {
    int32_t exponents[WSH_BLOCK], offsets[WSH_BLOCK], alongs[WSH_BLOCK], rows[WSH_BLOCK];
    float gains[WSH_BLOCK];
    wsh_cubic cubics[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t bits = (int32_t)wsh_f32_bits((float)fabs(x[i])),
                      past_one = bits - (int32_t)wsh_f32_bits(1);
        const int32_t span = 1 << WSH_LOG_OFFSET_BITS, segment = bits >> WSH_LOG_OFFSET_BITS & 31;
        const bool is_above = (uint32_t)past_one < (uint32_t)span,
                   is_below = (uint32_t)~past_one < (uint32_t)span;
        const int32_t offset = (int32_t)wsh_select(is_below, -past_one, bits & (span - 1));
        uint32_t row = wsh_select((bits >> 17 & 63) == 3, WSH_LOG_UPPER_HALF_OF_SECOND, segment);
        row = wsh_select(is_above, WSH_LOG_JUST_ABOVE_ONE + WSH_MIN(offset >> 16, 2), row);
        rows[i] = (int32_t)wsh_select(is_below, WSH_LOG_JUST_BELOW_ONE + WSH_MIN(offset >> 17, 1), row);
        exponents[i] = (bits >> 23) - 127;
        offsets[i] = offset;
        alongs[i] = (int32_t)wsh_select(is_below, offset - 1, -(2 * offset + 1));
        gains[i] = either((uint32_t)(past_one + span) < 2U * span, gain_of(offset, WSH_LOG_OFFSET_BITS), 1);
    }
    look_up(cubics, wsh_log_cubics, rows);
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_cubic cubic = CUBIC_AT(cubics, i);
        const double offset = offsets[i], gain = gains[i], loss = inverse(gains[i]),
                     slope = cubic.c1 * offset;
        const double bend = rint(cubic.c2 + cubic.c3 * (double)alongs[i] * 0x1p-22);
        const double product = floor(offset * offset * gain * 0x1p-12) * bend;
        const double curved = shift_product(product, 0x1p-23, 0x1p47), linear = floor(slope * gain * 0x1p-13);

        const double away = exponents[i] * 0x1p35 + 32 * (cubic.c0 + floor(slope * 0x1p-16)) - curved;
        const double above = cubic.c0 + 4 * linear - curved;
        const double below = -2 * (cubic.c0 * gain + linear + ceil(product * 0x1p-26));
        const double near = x[i] < 1 ? below : above;
        const bool is_near = (x[i] >= 1 - 0x1p-6) & (x[i] < 1 + 0x1p-5);
        const double rounded = floor_to_24_bits(is_near ? near : away) * 0x1p-35 * loss;
        double result = wsh_as_f64(wsh_f64_bits(rounded) + ((is_near & (x[i] > 1)) ? BELOW_24_BITS + 1 : 0));
        result = x[i] == 1 ? 0 : result;
        result = wsh_is_finite(x[i]) ? result : x[i];
        result = x[i] == 0 ? -INFINITY : result;
        out[i] = x[i] < 0 ? NAN : result;
    }
}

// Sines and cosines

WSH_INLINE int32_t shortened(int32_t offset, int dropped) {
    const int32_t down = offset >> dropped, up = (offset + (1 << (dropped - 1))) >> dropped;
    return (int32_t)wsh_select((up & 0xfffff) != 0, up, down) << dropped;
}

// The sine of each angle, `quarters` of a turn later. Only a sine follows the sign of its angle.
static void sines(double *out, const double *x, uint32_t quarters) {
    const uint32_t by_sign = quarters ? 0 : UINT32_C(1) << 31;
    int32_t rows[WSH_BLOCK], factors[WSH_BLOCK], coarses[WSH_BLOCK], alongs[WSH_BLOCK];
    float gains[WSH_BLOCK], units[WSH_BLOCK], signs[WSH_BLOCK], tops[WSH_BLOCK];
    wsh_cubic cubics[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const float turns = (float)x[i], size = either(fabsf(turns) < 0x1p24F, fabsf(turns), 0);
        const int32_t fixed = (int32_t)((size - (float)(int32_t)size) * 0x1p31F);
        const int32_t is_mirrored = fixed >> WSH_OCTANT_BITS & 1;
        const int32_t folded = (fixed ^ -is_mirrored) & (int32_t)wsh_ones(WSH_OCTANT_BITS);
        const uint32_t quadrant = (uint32_t)(fixed >> (WSH_OCTANT_BITS + 1)) + quarters;
        const int32_t is_cosine = (int32_t)(quadrant + is_mirrored) & 1;
        const int32_t offset = folded & (int32_t)wsh_ones(WSH_CIRCLE_OFFSET_BITS),
                      distance = offset + is_mirrored;
        const int32_t row = is_cosine * WSH_COSINE_ROWS + (folded >> WSH_CIRCLE_OFFSET_BITS);

        const float gain = gain_of(distance, WSH_CIRCLE_OFFSET_BITS),
                    lead = gain_of(distance, WSH_CIRCLE_OFFSET_BITS + 1);
        const int32_t is_round = ((int32_t)((float)distance * gain) & 0xfffff) == 0;
        const int32_t first_factor = (int32_t)((float)distance * lead) - (is_mirrored & is_round);
        const uint32_t later_factor = wsh_select(row == 1, shortened(offset, 2), shortened(offset, 4));
        rows[i] = row;
        factors[i] = (int32_t)wsh_select(row == 0, first_factor, later_factor);
        coarses[i] = offset >> 7;
        alongs[i] = (offset >> 6) + is_cosine;
        gains[i] = either(row == 0, gain, 1);
        units[i] = either(row == 0, 0x1p-18F * gain * inverse(lead), 0x1p-20F);
        tops[i] = either(is_cosine & (folded < WSH_FLAT_TOP), 1, 0);
        signs[i] = wsh_as_f32(wsh_f32_bits(1) | (quadrant >> 1 << 31 ^ (wsh_f32_bits(turns) & by_sign)));
    }
    look_up(cubics, wsh_circle_cubics, rows);
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_cubic cubic = CUBIC_AT(cubics, i);
        const double row = rows[i], coarse = coarses[i], slope = cubic.c1 * (double)factors[i];
        const double curved = rint(cubic.c2 * -0x1p7 - cubic.c3 * (double)alongs[i] * 0x1p-11) *
                              floor(coarse * coarse * gains[i] * 0x1p-10);
        const double early =
            256.0 * cubic.c0 + (4 + 12 * row) * floor(slope * units[i]) - rint(curved * 0x1p-23);
        const double bias = curved >= 0x1p47 ? 0x1p23 : 0x1p22;
        const double later =
            8.0 * cubic.c0 + shift_product(slope, 0x1p-21, 0x1p45) - 2 * ceil((curved - bias) * 0x1p-29);
        const double size = floor_to_24_bits(row < 2 ? early : 32 * later) * 0x1p-34 * inverse(gains[i]);
        // Adding 0 makes every zero positive, and the difference is a NaN for an infinity.
        out[i] = (tops[i] != 0.0 ? 1 : size) * signs[i] + (x[i] - x[i]);
    }
}

void WSH_COLUMN(unit_sin)(double *out, const double *x) {
    sines(out, x, 0);
    WSH_DOWN_COLUMN_ROLLED {
        const double linear = x[i] * WSH_NEARLY_TWO_PI, curved = out[i];
        out[i] = fabs(x[i]) < WSH_SMALL_ANGLE ? linear : curved;
    }
}

void WSH_COLUMN(unit_cos)(double *out, const double *x) { sines(out, x, 1); }
