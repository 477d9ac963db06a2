// Each function finds every lane's row of its table, copies those rows, and then evaluates them all. Special
// sources go through the same steps as ordinary ones, and their results are replaced at the end.
#include "emu/valu/columns/unit.h"

#include "fp/doubles.h"
#include "fp/trans_steps.h"

typedef struct cubics {
    _Alignas(64) int32_t c0[WSH_BLOCK], c1[WSH_BLOCK], c2[WSH_BLOCK], c3[WSH_BLOCK];
} cubics;

static __attribute__((noinline)) void look_up(cubics *restrict out, const wsh_cubic *table,
                                              const int32_t *rows) {
#ifdef __AVX2__
    // Loading whole rows and transposing them is twice as fast as what compilers find.
    for (size_t i = 0; i < WSH_BLOCK; i += 8) {
        __m256i pairs[4];
        _Pragma("GCC unroll 4") for (size_t k = 0; k < 4; k++) pairs[k] =
            _mm256_loadu2_m128i((const __m128i *)&table[(uint32_t)rows[i + k + 4]],
                                (const __m128i *)&table[(uint32_t)rows[i + k]]);
        const __m256i low01 = _mm256_unpacklo_epi32(pairs[0], pairs[1]);
        const __m256i low23 = _mm256_unpacklo_epi32(pairs[2], pairs[3]);
        const __m256i high01 = _mm256_unpackhi_epi32(pairs[0], pairs[1]);
        const __m256i high23 = _mm256_unpackhi_epi32(pairs[2], pairs[3]);
        _mm256_store_si256((__m256i *)&out->c0[i], _mm256_unpacklo_epi64(low01, low23));
        _mm256_store_si256((__m256i *)&out->c1[i], _mm256_unpackhi_epi64(low01, low23));
        _mm256_store_si256((__m256i *)&out->c2[i], _mm256_unpacklo_epi64(high01, high23));
        _mm256_store_si256((__m256i *)&out->c3[i], _mm256_unpackhi_epi64(high01, high23));
    }
#else
    for (size_t i = 0; i < WSH_BLOCK; i++) {
        const wsh_cubic row = table[(uint32_t)rows[i]];
        out->c0[i] = row.c0;
        out->c1[i] = row.c1;
        out->c2[i] = row.c2;
        out->c3[i] = row.c3;
    }
#endif
}

// The steps of fp/trans_steps.h

WSH_INLINE int32_t either(bool condition, int32_t x, int32_t y) { return condition ? x : y; }

WSH_INLINE float either_float(bool condition, float x, float y) {
    return wsh_as_f32(wsh_select(condition, wsh_f32_bits(x), wsh_f32_bits(y)));
}

// It wraps, as it may in a step whose result the lane does not use.
WSH_INLINE int32_t shifted_left(int32_t x, int32_t count) { return (int32_t)((uint32_t)x << count); }

WSH_INLINE int32_t shift_nearest(int32_t x, int count) {
    return (x + (1 << (count - 1)) - 1 + (x >> count & 1)) >> count;
}

// A product of at most 52 bits. A float nearly gives it, and its low word shows by how much that missed.
typedef struct product {
    float nearest;
    uint32_t word;
} product;

WSH_INLINE product multiply(int32_t x, int32_t y) {
    return (product){(float)x * (float)y, (uint32_t)x * (uint32_t)y};
}

// The hardware rounds a product that is this long in another way. Just below the power, both ways give it.
WSH_INLINE bool reaches(product x, int power) { return fabsf(x.nearest) >= wsh_f32_power_of_two(power); }

WSH_INLINE int32_t estimate(product x, int count) {
    return (int32_t)(x.nearest * wsh_f32_power_of_two(-count));
}

WSH_INLINE int32_t correction(product x, int32_t bias, int count) {
    return (int32_t)(x.word + bias - ((uint32_t)estimate(x, count) << count)) >> count;
}

// (x + bias) / 2^count, rounded down.
WSH_INLINE int32_t cut(product x, int32_t bias, int count) {
    return estimate(x, count) + correction(x, bias, count);
}

WSH_INLINE int32_t bias_to_nearest(product x, int count) {
    return (1 << (count - 1)) - 1 + (int32_t)(x.word >> count & 1);
}

WSH_INLINE int32_t cut_to_nearest(product x, int count) { return cut(x, bias_to_nearest(x, count), count); }

// For factors that floats hold exactly. The host has then rounded a long product as the hardware does.
WSH_INLINE int32_t shift_product(product x, int count) {
    const int32_t is_short = -!reaches(x, count + FLT_MANT_DIG);
    return estimate(x, count) + (correction(x, bias_to_nearest(x, count), count) & is_short);
}

WSH_INLINE int32_t curvature(product x) { return shift_product(x, 23); }

// Rounds down to an f32.
WSH_INLINE float floor_to_24_bits(int32_t x) {
    const float nearest = (float)x;
    return wsh_as_f32(wsh_f32_bits(nearest) - (wsh_mask_if((int32_t)nearest > x) & (x >> 31 | 1)));
}

// x * y >> count, for factors up to 2^18.
WSH_INLINE int32_t short_product(int32_t x, int32_t y, int count) {
    return (x * (y >> 6) + (x * (y & 63) >> 6)) >> (count - 6);
}

WSH_INLINE int32_t spare_digits(int32_t offset, int width) {
    const int32_t bits = (int32_t)(wsh_f32_bits((float)(offset | 1)) >> 23) - 126, spare = width - bits;
    return WSH_MAX(spare, 0) & ~3;
}

// Reciprocals and roots

typedef struct arguments {
    double significand[WSH_BLOCK];
    int64_t exponent[WSH_BLOCK];
    int32_t row[WSH_BLOCK], offset[WSH_BLOCK], curved[WSH_BLOCK];
    cubics table;
} arguments;

// A table for roots has the rows for an odd exponent second. Only an f64 can be a denormal here.
WSH_INLINE void get_arguments(arguments *at, const double *x, const wsh_cubic *table, unsigned bits,
                              bool is_root, bool is_f64) {
    const unsigned used = bits + WSH_ROOT_OFFSET_BITS;
    uint64_t places[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double parts = is_f64 ? wsh_split(fabs(x[i])) : wsh_split_normal(fabs(x[i]));
        const uint64_t fraction = wsh_f64_bits(parts.significand) - wsh_f64_bits(1);
        at->significand[i] = parts.significand;
        at->exponent[i] = parts.exponent;
        places[i] = (uint64_t)(parts.exponent & is_root) << used | fraction >> (DBL_MANT_DIG - 1 - used);
    }
    WSH_DOWN_COLUMN {
        at->row[i] = (int32_t)places[i] >> WSH_ROOT_OFFSET_BITS;
        at->offset[i] = (int32_t)places[i] & (int32_t)wsh_ones(WSH_ROOT_OFFSET_BITS);
    }
    look_up(&at->table, table, at->row);
}

// 2^(exponent / 2), rounded down to a power of two.
WSH_INLINE double root_of_power(int64_t exponent) {
    return wsh_as_f64((uint64_t)(exponent + 2046) >> 1 << 52);
}

static void get_curvatures(arguments *at, int c2_shift, int c3_shift) {
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t coarse = at->offset[i] >> 7, steps = (at->offset[i] >> 4) + 1;
        const int32_t coefficient =
            (at->table.c2[i] << c2_shift) - shift_nearest(at->table.c3[i] * steps, c3_shift);
        at->curved[i] = curvature(multiply(short_product(coarse, coarse, 10), coefficient));
    }
}

// In eighths of the table's unit.
WSH_INLINE int32_t constant_term(const arguments *at, size_t i, bool is_raised) {
    return 8 * at->table.c0[i] + either(is_raised, 4, 0);
}

// The first segment gives an f64 whose offset is 0 a power of two, or just less if the source was more. The
// reciprocal of the last significand is just more than one.
#define FIRST_OFFSET_END (1 + 0x1p-29)
#define LAST_SIGNIFICAND (2 - DBL_EPSILON)

WSH_INLINE uint64_t mask_if(bool condition) { return condition ? UINT64_MAX : 0; }

WSH_INLINE void reciprocals(double *out, const double *x, bool is_f64) {
    arguments at;
    get_arguments(&at, x, wsh_rcp_cubics, 5, false, is_f64);
    get_curvatures(&at, 8, 12);
    WSH_DOWN_COLUMN_ROLLED {
        const product slope = multiply(at.table.c1[i], at.offset[i]);
        const int32_t bias = either(reaches(slope, 44), bias_to_nearest(slope, 21), (3 << 19) - 1);
        const int32_t straight = constant_term(&at, i, is_f64 & (at.row[i] != 0)) - cut(slope, bias, 21);
        out[i] = straight * 0x1p-29 + at.curved[i] * 0x1p-35;
    }
    WSH_DOWN_COLUMN_ROLLED {
        double size;
        if (is_f64) {
            const double significand = at.significand[i];
            const bool is_first = significand < FIRST_OFFSET_END, is_last = significand == LAST_SIGNIFICAND;
            const double cubic = out[i], unless_first = is_last ? 0.5 : cubic;
            // Each half of the power is in range.
            size = (is_first ? 1 : unless_first) * root_of_power(-at.exponent[i]) *
                   root_of_power(1 - at.exponent[i]);
            const uint64_t step = mask_if(is_first & (significand != 1)) - mask_if(is_last);
            size = wsh_as_f64(wsh_f64_bits(size) + (step & mask_if(size <= DBL_MAX)));
        } else {
            size = out[i] * wsh_power_of_two(-at.exponent[i]);
        }
        size = x[i] == 0 ? INFINITY : size;
        out[i] = copysign(wsh_is_finite(x[i]) ? size : 0, x[i]);
    }
}

WSH_INLINE void reciprocal_roots(double *out, const double *x, bool is_f64) {
    arguments at;
    get_arguments(&at, x, wsh_rsq_cubics, 5, true, is_f64);
    get_curvatures(&at, 9, 11);
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t segment = at.row[i] & 31, ignored = either(is_f64 & (segment == 31), 0x30, 0);
        const product slope = multiply(at.table.c1[i], at.offset[i] & ~ignored);
        const int32_t bias = either(reaches(slope, 43), (3 << 19) - 1, (7 << 18) - 1);
        const int32_t straight = constant_term(&at, i, is_f64 & (segment != 0)) - cut(slope, bias, 21);
        out[i] = straight * 0x1p-29 + at.curved[i] * 0x1p-36;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const double power = wsh_inverse_of_power(root_of_power(at.exponent[i]));
        double size = out[i] * power;
        // Only the first offset gives 1.
        if (is_f64) size = wsh_as_f64(wsh_f64_bits(size) + mask_if((out[i] == 1) & (at.significand[i] != 1)));
        size = x[i] <= DBL_MAX ? size : 0;
        size = x[i] == 0 ? copysign(INFINITY, x[i]) : size;
        out[i] = x[i] < 0 ? NAN : size;
    }
}

// The table holds the root less 1.
WSH_INLINE void roots(double *out, const double *x, bool is_f64) {
    arguments at;
    get_arguments(&at, x, wsh_sqrt_cubics, 4, true, is_f64);
    get_curvatures(&at, 8, 11);
    WSH_DOWN_COLUMN_ROLLED {
        const product slope = multiply(at.table.c1[i], at.offset[i]);
        const int32_t bias = either(reaches(slope, 45), bias_to_nearest(slope, 22), 1 << 20);
        const int32_t straight =
            (1 << 28) + constant_term(&at, i, is_f64 & ((at.row[i] & 15) != 15)) + cut(slope, bias, 22);
        out[i] = straight * 0x1p-28 - at.curved[i] * 0x1p-35;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const double size = out[i] * root_of_power(at.exponent[i]), special = x[i] < 0 ? NAN : x[i];
        out[i] = ((x[i] > 0) & (x[i] <= DBL_MAX)) ? size : special;
    }
}

void WSH_COLUMN(unit_rcp)(double *out, const double *x) { reciprocals(out, x, false); }
void WSH_COLUMN(unit_rsq)(double *out, const double *x) { reciprocal_roots(out, x, false); }
void WSH_COLUMN(unit_sqrt)(double *out, const double *x) { roots(out, x, false); }
void WSH_COLUMN(unit_rcp64)(double *out, const double *x) { reciprocals(out, x, true); }
void WSH_COLUMN(unit_rsq64)(double *out, const double *x) { reciprocal_roots(out, x, true); }
void WSH_COLUMN(unit_sqrt64)(double *out, const double *x) { roots(out, x, true); }

// Powers and logarithms

void WSH_COLUMN(unit_exp)(double *out, const double *x) {
    int32_t whole[WSH_BLOCK], offsets[WSH_BLOCK], rows[WSH_BLOCK], curved[WSH_BLOCK], sums[WSH_BLOCK];
    cubics table;
    WSH_DOWN_COLUMN_ROLLED {
        const float source = (float)x[i], size = either_float(fabsf(source) < 128, fabsf(source), 0);
        const int32_t integer = (int32_t)size, complement = (int32_t)wsh_f32_bits(source) >> 31;
        const int32_t fraction = (int32_t)((size - (float)integer) * 0x1p29F) ^ complement;
        whole[i] = integer ^ complement;
        rows[i] = fraction >> 24 & 31;
        offsets[i] = fraction & 0xffffff;
    }
    look_up(&table, wsh_exp_cubics, rows);
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t coarse = offsets[i] >> 6;
        const int32_t coefficient = shift_nearest(128 * table.c2[i] + table.c3[i] * coarse, 7);
        curved[i] = curvature(multiply(short_product(coarse, coarse, 12), coefficient));
    }
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t linear = shift_product(multiply(table.c1[i], offsets[i]), 23) >> 1;
        // The bits of the curvature below the others' last place only make the sum inexact.
        sums[i] = shift_nearest((table.c0[i] + linear + (curved[i] >> 8)) | ((curved[i] & 255) != 0), 5);
    }
    WSH_DOWN_COLUMN_ROLLED {
        double result = sums[i] * wsh_power_of_two(whole[i] - 23);
        result = fabs(x[i]) < 0x1p-24 ? 1 : result;
        result = x[i] >= 128 ? INFINITY : result;
        out[i] = x[i] < -126 ? 0 : result;
    }
}

typedef struct mantissas {
    float source[WSH_BLOCK];
    uint32_t is_above[WSH_BLOCK], is_below[WSH_BLOCK]; // masks, for the segments on either side of 1
    int32_t row[WSH_BLOCK], offset[WSH_BLOCK], gain[WSH_BLOCK];
} mantissas;

WSH_INLINE void get_mantissas(mantissas *at, const double *x) {
    const uint32_t span = 1 << WSH_LOG_OFFSET_BITS, segment_of_one = wsh_f32_bits(1) / span;
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t bits = wsh_f32_bits((float)x[i]),
                       is_below = wsh_mask_if(bits / span == segment_of_one - 1);
        at->source[i] = wsh_as_f32(bits);
        at->is_above[i] = wsh_mask_if(bits / span == segment_of_one);
        at->is_below[i] = is_below;
        at->offset[i] = (int32_t)((bits ^ is_below) % span - is_below);
        at->row[i] =
            either((bits >> 17 & 63) == 3, WSH_LOG_UPPER_HALF_OF_SECOND, (int32_t)(bits / span % 32));
    }
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t offset = at->offset[i], above = WSH_LOG_JUST_ABOVE_ONE + WSH_MIN(offset >> 16, 2);
        const int32_t below = WSH_LOG_JUST_BELOW_ONE + WSH_MIN(offset >> 17, 1);
        at->row[i] =
            (int32_t)wsh_blend(at->is_below[i], below, wsh_blend(at->is_above[i], above, at->row[i]));
        at->gain[i] =
            spare_digits(offset, WSH_LOG_OFFSET_BITS) & (int32_t)(at->is_above[i] | at->is_below[i]);
    }
}

void WSH_COLUMN(unit_log)(double *out, const double *x) {
    int32_t bends[WSH_BLOCK], linears[WSH_BLOCK], sums[WSH_BLOCK], places[WSH_BLOCK];
    mantissas at;
    cubics table;
    get_mantissas(&at, x);
    look_up(&table, wsh_log_cubics, at.row);
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t offset = at.offset[i], c2 = table.c2[i];
        const product change =
            multiply(table.c3[i], (int32_t)wsh_blend(at.is_below[i], offset - 1, ~(2 * offset)));
        bends[i] =
            c2 + cut(change, bias_to_nearest((product){.word = change.word + ((uint32_t)c2 << 22)}, 22), 22);
        linears[i] = cut(multiply(table.c1[i], offset << at.gain[i]), 0, 13);
    }
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t c0 = table.c0[i], linear = linears[i];
        const product curved =
            multiply(short_product(at.offset[i], at.offset[i] << at.gain[i], 12), bends[i]);
        const int32_t bent = curvature(curved);
        const uint32_t above = c0 + 4U * linear - bent;
        const uint32_t below = -2U * (shifted_left(c0, at.gain[i]) + linear + cut(curved, (1 << 26) - 1, 26));
        const uint32_t away = c0 + (linear >> 3) + (-bent >> 5);
        sums[i] = (int32_t)wsh_blend(at.is_below[i], below, wsh_blend(at.is_above[i], above, away));
    }
    // A sum keeps only the binary places that its f32 can need, which leaves room for the whole part.
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t is_near = at.is_above[i] | at.is_below[i];
        const int32_t whole = (int32_t)(((wsh_f32_bits(at.source[i]) << 1 >> 24) - 127) & ~is_near);
        const int32_t dropped = whole == whole >> 31 ? 0 : 7;
        sums[i] = shifted_left(whole, 30 - dropped) + (sums[i] >> dropped);
        places[i] = 30 - dropped + (int32_t)(is_near & 5) + at.gain[i];
    }
    WSH_DOWN_COLUMN_ROLLED {
        const float source = at.source[i],
                    size = floor_to_24_bits(sums[i]) * wsh_f32_power_of_two(-places[i]);
        float result = wsh_as_f32(wsh_f32_bits(size) - at.is_above[i]);
        result = either_float(source == 1, 0, result);
        result = either_float(source <= FLT_MAX, result, source);
        result = either_float(source == 0, -INFINITY, result);
        out[i] = either_float(source < 0, NAN, result);
    }
}

// Sines and cosines

WSH_INLINE int32_t shortened(int32_t offset, int32_t unit) {
    const int32_t up = (offset + (unit >> 1)) & -unit;
    return (int32_t)wsh_select((up & ((unit << 20) - 1)) != 0, up, offset & -unit);
}

// Angles, folded into the first eighth of a turn. The loops over them are short, so that each one's constants
// stay in the host's registers.
typedef struct angles {
    int32_t row[WSH_BLOCK], offset[WSH_BLOCK], is_mirrored[WSH_BLOCK];
    float sign[WSH_BLOCK];
    float zero[WSH_BLOCK]; // adding this makes every zero positive, and gives a NaN for an infinity
} angles;

// Only a sine follows the sign of its angle.
WSH_INLINE void fold(angles *at, const double *x, uint32_t quarters) {
    const uint32_t by_sign = quarters ? 0 : WSH_TOP_BIT;
    WSH_DOWN_COLUMN_ROLLED {
        const float turns = (float)x[i], size = either_float(fabsf(turns) < 0x1p24F, fabsf(turns), 0);
        const uint32_t fixed = 2U * (int32_t)((size - (float)(int32_t)size) * 0x1p31F) + (quarters << 30);
        const uint32_t mirror = wsh_mask_of_sign(fixed << 2), folded = (fixed ^ mirror) << 3 >> 4;
        const uint32_t is_cosine = wsh_mask_of_sign(fixed << 1) ^ mirror;
        at->row[i] = (int32_t)((is_cosine & WSH_COSINE_ROWS) + (folded >> WSH_CIRCLE_OFFSET_BITS));
        at->offset[i] = (int32_t)(folded & (uint32_t)wsh_ones(WSH_CIRCLE_OFFSET_BITS));
        at->is_mirrored[i] = (int32_t)(mirror >> 31);
        at->sign[i] = wsh_as_f32(wsh_f32_bits(1) | ((fixed ^ (wsh_f32_bits(turns) & by_sign)) & WSH_TOP_BIT));
        at->zero[i] = turns * 0 + 0;
    }
}

// The sine of each angle, `quarters` of a turn later.
static void sines(double *out, const double *x, uint32_t quarters) {
    int32_t factors[WSH_BLOCK], gains[WSH_BLOCK], excesses[WSH_BLOCK];
    uint32_t earlies[WSH_BLOCK], laters[WSH_BLOCK]; // for the first two segments of the sine, and the others
    angles at;
    cubics table;
    fold(&at, x, quarters);
    look_up(&table, wsh_circle_cubics, at.row);
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t is_first = wsh_mask_if(at.row[i] == 0);
        const int32_t distance = at.offset[i] + at.is_mirrored[i];
        const int32_t gain = spare_digits(distance, WSH_CIRCLE_OFFSET_BITS) & (int32_t)is_first;
        const int32_t lead = spare_digits(distance, WSH_CIRCLE_OFFSET_BITS + 1) & (int32_t)is_first;
        const int32_t first = (distance << lead) - (at.is_mirrored[i] & -((distance << gain & 0xfffff) == 0));
        factors[i] =
            (int32_t)wsh_blend(is_first, first, shortened(at.offset[i], 16 - (12 & -(at.row[i] == 1))));
        gains[i] = gain;
        excesses[i] = lead - gain;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const product slope = multiply(table.c1[i], factors[i]);
        // The second segment drops two more bits than the first.
        earlies[i] = 256U * table.c0[i] + 4U * (cut(slope, 0, 18) >> excesses[i] & ~(3 * at.row[i]));
        laters[i] = 8 * table.c0[i] + shift_product(slope, 21);
    }
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t coarse = at.offset[i] >> 7,
                      along = (at.offset[i] >> 6) + (at.row[i] >= WSH_COSINE_ROWS);
        const int32_t coefficient = -128 * table.c2[i] - shift_nearest(table.c3[i] * along, 11);
        const product curved = multiply(short_product(coarse, coarse << gains[i], 10), coefficient);
        const int32_t bias = (1 << 29) - 1 - either(reaches(curved, 47), 1 << 23, 1 << 22);
        earlies[i] -= cut_to_nearest(curved, 23);
        laters[i] -= 2 * cut(curved, bias, 29);
    }
    WSH_DOWN_COLUMN_ROLLED {
        const bool is_early = at.row[i] < 2,
                   is_flat = (at.row[i] == WSH_COSINE_ROWS) & (at.offset[i] < WSH_FLAT_TOP);
        const int32_t sum =
            (int32_t)wsh_select(is_early, earlies[i], wsh_select(is_flat, 1 << 29, laters[i]));
        const float size = floor_to_24_bits(sum);
        out[i] = size * wsh_f32_power_of_two(either(is_early, -34, -29) - gains[i]) * at.sign[i] + at.zero[i];
    }
}

void WSH_COLUMN(unit_sin)(double *out, const double *x) {
    sines(out, x, 0);
    WSH_DOWN_COLUMN {
        const double linear = x[i] * WSH_NEARLY_TWO_PI, curved = out[i];
        out[i] = fabs(x[i]) < WSH_SMALL_ANGLE ? linear : curved;
    }
}

void WSH_COLUMN(unit_cos)(double *out, const double *x) { sines(out, x, 1); }
