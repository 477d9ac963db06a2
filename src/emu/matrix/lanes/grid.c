// The adders that cut their terms to a grid, in 32-bit integers. adder.c is their plain statement.
#include "emu/matrix/lanes/lanes.h"

enum {
    F32_BIAS = 127,
    F32_FRACTION_BITS = 23,
    F16_LOWEST_EXPONENT = -14,
    // Between these exponents of the grid's top, no result overflows f32 or is a denormal.
    LOWEST_TOP = 1 - F32_BIAS + WSH_GRID_BITS + WSH_SUM_GUARD_BITS,
    HIGHEST_TOP = 120,
    MOST_CUT_TOGETHER = 8,
    ALL_ZERO_BELOW = WSH_NO_EXPONENT / 2,
};

typedef enum result_type { AS_F32, AS_F16, AS_BF16 } result_type;

typedef struct grid_work {
    wsh_split_plane a, b;
    wsh_strip_work *strips;
} grid_work;

// units * 2^(exponent - WSH_GRID_BITS) in each column.
typedef struct grid_sums {
    int32_t units[WSH_STRIP], exponent[WSH_STRIP];
} grid_sums;

// floor(value / 2^places) for any places from 0 up.
WSH_INLINE int32_t shift_down(int32_t value, int32_t places) {
    return value >> WSH_MIN((uint32_t)places, 31U);
}

// `sign` is 0 or -1.
WSH_INLINE int32_t with_sign(int32_t magnitude, int32_t sign) { return (magnitude ^ sign) - sign; }

typedef struct term {
    int32_t magnitude, exponent, sign; // magnitude * 2^(exponent - WSH_GRID_BITS)
} term;

WSH_INLINE term product_of(const grid_work *work, size_t a, size_t b) {
    return (term){work->a.magnitude[a] * work->b.magnitude[b], work->a.exponent[a] + work->b.exponent[b],
                  work->a.sign[a] ^ work->b.sign[b]};
}

// C with `guard` more bits, and an exponent lower by as much: the top of the grid that would keep them all. A
// zero has the exponent of the denormals, whose bits are less than they would be with a hidden bit.
WSH_INLINE term term_of_c(uint32_t bits, int guard) {
    const int32_t hidden = 1 << F32_FRACTION_BITS, magnitude = (int32_t)(bits & INT32_MAX);
    int32_t significand = WSH_MIN(magnitude, (magnitude & (hidden - 1)) | hidden);
    return (term){significand << (WSH_GRID_BITS - F32_FRACTION_BITS + guard),
                  WSH_MAX(magnitude >> F32_FRACTION_BITS, 1) - (F32_BIAS + guard), (int32_t)bits >> 31};
}

// The products' loops are unrolled, which leaves the loop over the columns innermost, to be vectorised.
#define EACH_PRODUCT(i, count) _Pragma("GCC unroll 8") for (size_t i = 0; i < (count); i++)

// Adds `count` products, `stride` apart from `first` on, each cut to `bits` below the largest exponent.
WSH_INLINE void add_cut(const grid_work *work, size_t strip, size_t first, size_t count, size_t stride,
                        int bits, bool chop, grid_sums *restrict sums) {
    size_t a[MOST_CUT_TOGETHER], b[MOST_CUT_TOGETHER];
    EACH_PRODUCT(i, count) {
        a[i] = wsh_a_entry(work->strips, strip, first + i * stride);
        b[i] = wsh_b_entry(work->strips, strip, first + i * stride);
    }
    WSH_EACH_COLUMN(j) {
        int32_t largest = INT32_MIN, units = 0;
        EACH_PRODUCT(i, count) largest = WSH_MAX(largest, product_of(work, a[i], b[i] + j).exponent);
        EACH_PRODUCT(i, count) {
            term product = product_of(work, a[i], b[i] + j);
            int32_t places = largest + (WSH_GRID_BITS - bits) - product.exponent;
            units += chop ? with_sign(shift_down(product.magnitude, places), product.sign)
                          : shift_down(with_sign(product.magnitude, product.sign), places);
        }
        sums->exponent[j] = largest;
        sums->units[j] = units * (1 << (WSH_GRID_BITS - bits));
    }
}

WSH_INLINE int32_t regrid(const grid_sums *sums, size_t j, int32_t top) {
    return shift_down(sums->units[j], top - sums->exponent[j]);
}

WSH_INLINE void merge(grid_sums *restrict into, const grid_sums *restrict other) {
    WSH_EACH_COLUMN(j) {
        int32_t top = WSH_MAX(into->exponent[j], other->exponent[j]);
        into->units[j] = regrid(into, j, top) + regrid(other, j, top);
        into->exponent[j] = top;
    }
}

WSH_INLINE float power_of_two(int32_t exponent) {
    return wsh_as_f32((uint32_t)(exponent + F32_BIAS) << F32_FRACTION_BITS);
}

// units * 2^(top - bits) as an f32, or rare if `top` is out of range and there are any units.
WSH_INLINE uint32_t place_on_grid(float units, int32_t top, int bits) {
    int is_rare = (top > HIGHEST_TOP) | ((top < LOWEST_TOP) & (units != 0));
    return wsh_rare_if(is_rare, wsh_f32_bits(units * power_of_two(WSH_MAX(top, LOWEST_TOP) - bits)));
}

// Floors to WSH_KEPT_BITS below the leading bit, which for a negative number raises the magnitude.
WSH_INLINE double keep_leading_bits(double value) {
    const uint64_t dropped = wsh_ones(52 - WSH_KEPT_BITS);
    uint64_t bits = wsh_f64_bits(value);
    return wsh_as_f64((bits + (-(bits >> 63) & dropped)) & ~dropped);
}

// The total has 38 bits, so it is put together in a double.
WSH_INLINE void cdna_accumulate(const grid_sums *products, bool drops_far_c, uint32_t *restrict sums) {
    WSH_EACH_COLUMN(j) {
        term c = term_of_c(sums[j], 0);
        int32_t top = WSH_MAX(products->exponent[j], c.exponent);
        int32_t c_units = shift_down(with_sign(c.magnitude, c.sign), top - c.exponent);
        if (drops_far_c) c_units &= -(top - c.exponent <= WSH_FAR_C);
        int32_t places = top - products->exponent[j] - WSH_SUM_GUARD_BITS;
        double fine =
            shift_down(products->units[j], WSH_MAX(places, 0)) * (double)power_of_two(WSH_MAX(-places, 0));
        double total = keep_leading_bits(fine + c_units * (double)(1 << WSH_SUM_GUARD_BITS));
        sums[j] = place_on_grid((float)total, top, WSH_GRID_BITS + WSH_SUM_GUARD_BITS);
    }
}

WSH_INLINE void add_aligned(const grid_work *work, size_t step) {
    WSH_EACH_STEP(work->strips, k, strip) {
        grid_sums products;
        add_cut(work, strip, k, step, 1, WSH_GRID_BITS, true, &products);
        cdna_accumulate(&products, false, work->strips->sums[strip]);
    }
}

static void add_interleaved(const grid_work *work) {
    WSH_EACH_STEP(work->strips, k, strip) {
        grid_sums even, odd;
        add_cut(work, strip, k, WSH_SHORT_RUN, 2, WSH_GRID_BITS, true, &even);
        add_cut(work, strip, k + 1, WSH_SHORT_RUN, 2, WSH_GRID_BITS, true, &odd);
        merge(&even, &odd);
        cdna_accumulate(&even, true, work->strips->sums[strip]);
    }
}

static void add_short_runs(const grid_work *work) {
    WSH_EACH_STEP(work->strips, k, strip) {
        grid_sums products = {0}, run;
        WSH_EACH_COLUMN(j) products.exponent[j] = 2 * WSH_NO_EXPONENT;
        for (size_t first = k; first < k + work->strips->op->plan.adder.step; first += WSH_SHORT_RUN) {
            add_cut(work, strip, first, WSH_SHORT_RUN, 1, WSH_SHORT_GRID_BITS, true, &run);
            merge(&products, &run);
        }
        cdna_accumulate(&products, true, work->strips->sums[strip]);
    }
}

// Rounds to the nearest multiple, ties to even, of the last place that an f16 of this size has.
WSH_INLINE int32_t round_as_f16(int32_t units, int32_t top) {
    enum { F16_FRACTION_BITS = 10 };
    int32_t leading = (int32_t)(wsh_f32_bits((float)units) >> F32_FRACTION_BITS & 0xff) - F32_BIAS;
    int32_t lowest = F16_LOWEST_EXPONENT - (top - WSH_GRID_BITS);
    int32_t places = WSH_MAX(WSH_MAX(leading, lowest) - F16_FRACTION_BITS, 0), dropped = (1 << places) - 1;
    return (units + ((dropped + (units >> places & 1)) >> 1)) & ~dropped;
}

WSH_INLINE uint32_t rdna_round(int32_t units, int32_t top, result_type type) {
    enum { F16_LARGEST = 0x477fe000 };
    uint32_t bits =
        place_on_grid((float)(type == AS_F16 ? round_as_f16(units, top) : units), top, WSH_GRID_BITS);
    if (type == AS_F16) return wsh_rare_if((int32_t)(bits & INT32_MAX) > F16_LARGEST, bits);
    return type == AS_BF16 ? bits & 0xffff0000 : bits;
}

// The top of the grid that C asks for. An f16 denormal is a normal number in the sums.
WSH_INLINE int32_t top_for_c(term c, result_type type) {
    return type == AS_F16 ? WSH_MAX(c.exponent, F16_LOWEST_EXPONENT - WSH_C_GUARD_BITS) : c.exponent;
}

WSH_INLINE void add_complemented(const grid_work *work, result_type type) {
    WSH_EACH_STEP(work->strips, k, strip) {
        size_t a0 = wsh_a_entry(work->strips, strip, k), a1 = wsh_a_entry(work->strips, strip, k + 1);
        size_t b0 = wsh_b_entry(work->strips, strip, k), b1 = wsh_b_entry(work->strips, strip, k + 1);
        uint32_t *restrict sums = work->strips->sums[strip];
        WSH_EACH_COLUMN(j) {
            term p = product_of(work, a0, b0 + j), q = product_of(work, a1, b1 + j);
            term c = term_of_c(sums[j], WSH_C_GUARD_BITS);
            int32_t largest = WSH_MAX(p.exponent, q.exponent), top = WSH_MAX(largest, top_for_c(c, type));
            int32_t products = (shift_down(p.magnitude, top - p.exponent) ^ p.sign ^ c.sign) +
                               (shift_down(q.magnitude, top - q.exponent) ^ q.sign ^ c.sign);
            // What two zero products take off is always rounded back, and must not show when C is zero too.
            int32_t units =
                shift_down(c.magnitude, top - c.exponent) + (products & -(largest > ALL_ZERO_BELOW));
            sums[j] = rdna_round(with_sign(units, c.sign), top, type);
        }
    }
}

WSH_INLINE void add_halves(const grid_work *work, unsigned half, result_type type) {
    int32_t lowest_normal = type == AS_F16 ? F16_LOWEST_EXPONENT : 1 - F32_BIAS;
    WSH_EACH_STEP(work->strips, k, strip) {
        grid_sums first, second;
        add_cut(work, strip, k, half, 1, WSH_GRID_BITS, false, &first);
        add_cut(work, strip, k + half, half, 1, WSH_GRID_BITS, false, &second);
        uint32_t *restrict sums = work->strips->sums[strip];
        WSH_EACH_COLUMN(j) {
            term c = term_of_c(sums[j], WSH_C_GUARD_BITS);
            int32_t top = WSH_MAX(WSH_MAX(first.exponent[j], second.exponent[j]), top_for_c(c, type));
            int c_is_lost =
                (shift_down(c.magnitude, top - c.exponent) == 0) & (top - WSH_GRID_BITS > lowest_normal);
            int32_t c_units = shift_down(with_sign(c.magnitude, c.sign), top - c.exponent) & (c_is_lost - 1);
            sums[j] = rdna_round(regrid(&first, j, top) + regrid(&second, j, top) + c_units, top, type);
        }
    }
}

WSH_INLINE void add_rdna(const grid_work *work, result_type type) {
    const wsh_adder *adder = &work->strips->op->plan.adder;
    if (adder->kind == WSH_ADDER_COMPLEMENT)
        add_complemented(work, type);
    else if (type == AS_F32 && adder->step == 8)
        add_halves(work, 4, type);
    else
        add_halves(work, 2, type);
}

void WSH_PER_HOST(wsh_add_on_grids)(const wsh_wave *wave, wsh_strip_work *strips) {
    const wsh_matrix_plan *plan = &strips->op->plan;
    grid_work work;
    work.strips = strips;
    WSH_PER_HOST(wsh_decode_split)(wave, plan, WSH_MATRIX_A, &work.a);
    WSH_PER_HOST(wsh_decode_split)(wave, plan, WSH_MATRIX_B, &work.b);
    if (plan->adder.kind == WSH_ADDER_ALIGNED && plan->adder.step == 4)
        add_aligned(&work, 4);
    else if (plan->adder.kind == WSH_ADDER_ALIGNED)
        add_aligned(&work, 8);
    else if (plan->adder.kind == WSH_ADDER_INTERLEAVED)
        add_interleaved(&work);
    else if (plan->adder.kind == WSH_ADDER_SHORT_RUNS)
        add_short_runs(&work);
    else if (plan->adder.d == &wsh_fp_f32)
        add_rdna(&work, AS_F32);
    else if (plan->adder.d == &wsh_fp_f16)
        add_rdna(&work, AS_F16);
    else
        add_rdna(&work, AS_BF16);
}
