// Results that are one of the sources: minimum, maximum and median, and the coordinates of a cube map.
#include "emu/valu/columns/column.h"

#define LEAST 0
#define GREATEST UINT32_MAX

WSH_INLINE uint32_t is_nan(wsh_top_aligned how, wsh_top_float x) {
    return wsh_mask_if(wsh_top_magnitude(x) > how.infinity);
}

// Floats are in the order of their bits as signed integers, reversed when both are negative.
WSH_INLINE uint32_t is_less(wsh_top_float x, wsh_top_float y) {
    const uint32_t by_rest = wsh_mask_if(x.top == y.top) & wsh_mask_if(x.rest < y.rest);
    return (wsh_mask_if((int32_t)x.top < (int32_t)y.top) | by_rest) ^ wsh_mask_of_sign(x.top & y.top);
}

// The families differ only in what a NaN does. These are masks.
typedef struct family {
    uint32_t quiet_nans_win, signalling_nans_win; // and come out quiet
    uint32_t takes_first_nan, quiets_first_nan;   // of two that do not win
} family;

static family preferring_numbers(const wsh_valu_op *op) {
    const bool by_mode = wsh_has(op->rules.target, mode_ieee);
    return (family){.signalling_nans_win = wsh_mask_if(by_mode && op->rules.quiets),
                    .takes_first_nan = wsh_mask_if(op->traits->first_nan),
                    .quiets_first_nan = wsh_mask_if(!by_mode)};
}

static const family preferring_nans = {.quiet_nans_win = UINT32_MAX, .signalling_nans_win = UINT32_MAX};

WSH_INLINE void select_aligned(wsh_top_aligned how, wsh_column *out, wsh_bits_in x, wsh_bits_in y,
                               uint32_t wanted, family rules) {
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_top_float a = wsh_top_at(how, x, i), b = wsh_top_at(how, y, i);
        const uint32_t a_nan = is_nan(how, a), b_nan = is_nan(how, b);
        const uint32_t a_wins = a_nan & (rules.quiet_nans_win |
                                         (rules.signalling_nans_win & wsh_mask_if(!(a.top & how.quiet_bit))));
        const uint32_t b_wins = b_nan & (rules.quiet_nans_win |
                                         (rules.signalling_nans_win & wsh_mask_if(!(b.top & how.quiet_bit))));
        const uint32_t is_first = a_nan & b_nan & rules.takes_first_nan;
        const uint32_t otherwise = is_first | (~a_nan & (b_nan | (is_less(a, b) ^ wanted)));
        wsh_top_float result = wsh_top_blend(a_wins | (otherwise & ~b_wins), a, b);
        result.top |= (a_wins | b_wins | (is_first & rules.quiets_first_nan)) & how.quiet_bit;
        wsh_top_set(how, out, i, result);
    }
}

// Narrower formats get a loop of their own, without the low words.
static void select_extreme(const wsh_batch *batch, wsh_column *out, wsh_bits_in x, wsh_bits_in y,
                           uint32_t wanted, family rules) {
    const wsh_top_aligned how = wsh_align_results(batch);
    if (how.is_f64)
        select_aligned(how, out, x, y, wanted, rules);
    else
        select_aligned((wsh_top_aligned){how.shift, 0, how.least_normal, how.infinity, how.quiet_bit}, out, x,
                       y, wanted, rules);
}

WSH_TO_BITS(min, wsh_bits_in x, wsh_bits_in y) {
    select_extreme(batch, out, x, y, LEAST, preferring_numbers(batch->op));
}
WSH_TO_BITS(max, wsh_bits_in x, wsh_bits_in y) {
    select_extreme(batch, out, x, y, GREATEST, preferring_numbers(batch->op));
}
WSH_TO_BITS(minimum, wsh_bits_in x, wsh_bits_in y) {
    select_extreme(batch, out, x, y, LEAST, preferring_nans);
}
WSH_TO_BITS(maximum, wsh_bits_in x, wsh_bits_in y) {
    select_extreme(batch, out, x, y, GREATEST, preferring_nans);
}

WSH_TO_BITS(median, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z) {
    const wsh_top_aligned how = wsh_align_results(batch);
    wsh_column lesser, least;
    WSH_COLUMN(min)(batch, &lesser, x, y);
    WSH_COLUMN(min)(batch, &least, &lesser, z);
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_top_float a = wsh_top_at(how, x, i), b = wsh_top_at(how, y, i), c = wsh_top_at(how, z, i);
        const uint32_t ab = is_less(a, b), bc = is_less(b, c), ac = is_less(a, c);
        const wsh_top_float middle = wsh_top_blend(ab ^ bc, wsh_top_blend(ab ^ ac, a, c), b);
        const uint32_t has_nan = is_nan(how, a) | is_nan(how, b) | is_nan(how, c);
        wsh_top_set(how, out, i, wsh_top_blend(has_nan, wsh_top_at(how, &least, i), middle));
    }
}

// Cube maps

typedef struct face {
    uint32_t is_y, is_z; // all ones or zero; with neither, the axis is x
    uint32_t major;      // the flushed coordinate along it
    uint32_t sign;       // the sign bit, for a negative face
} face;

WSH_INLINE uint32_t flushed(uint32_t bits) {
    return wsh_select((bits & WSH_F32_INFINITY) != 0, bits, bits & WSH_TOP_BIT);
}
WSH_INLINE uint32_t reaches(uint32_t x, uint32_t y) {
    return -(uint32_t)(fabsf(wsh_as_f32(x)) >= fabsf(wsh_as_f32(y)));
}

WSH_INLINE face face_of(uint32_t given_x, uint32_t given_y, uint32_t given_z) {
    const uint32_t x = flushed(given_x), y = flushed(given_y), z = flushed(given_z);
    const uint32_t is_z = reaches(z, x) & reaches(z, y), is_y = reaches(y, x) & ~is_z;
    const uint32_t major = wsh_blend(is_z, z, wsh_blend(is_y, y, x));
    return (face){is_y, is_z, major, wsh_as_f32(major) < 0 ? WSH_TOP_BIT : 0};
}

WSH_TO_BITS(cube_face, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z) {
    (void)batch;
    WSH_DOWN_COLUMN_ROLLED {
        const face at = face_of(x->low[i], y->low[i], z->low[i]);
        out->low[i] = (at.is_z & 4) | (at.is_y & 2) | at.sign >> 31;
    }
}

static void quiet_nans(const wsh_batch *batch, wsh_column *out) {
    const uint32_t quieting = batch->op->rules.quiets ? (uint32_t)wsh_fp_quiet_bit(&wsh_fp_f32) : 0;
    WSH_DOWN_COLUMN out->low[i] |= isnan(wsh_as_f32(out->low[i])) ? quieting : 0;
}

WSH_TO_BITS(cube_s, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z) {
    WSH_DOWN_COLUMN_ROLLED {
        const face at = face_of(x->low[i], y->low[i], z->low[i]);
        out->low[i] =
            wsh_blend(at.is_y, x->low[i], wsh_blend(at.is_z, x->low[i], z->low[i] ^ WSH_TOP_BIT) ^ at.sign);
    }
    quiet_nans(batch, out);
}

WSH_TO_BITS(cube_t, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z) {
    WSH_DOWN_COLUMN_ROLLED {
        const face at = face_of(x->low[i], y->low[i], z->low[i]);
        out->low[i] = wsh_blend(at.is_y, z->low[i] ^ at.sign, y->low[i] ^ WSH_TOP_BIT);
    }
    quiet_nans(batch, out);
}

WSH_TO_REAL(cube_major, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z) {
    wsh_column major;
    wsh_real_column doubled, zero;
    WSH_DOWN_COLUMN major.low[i] = face_of(x->low[i], y->low[i], z->low[i]).major;
    WSH_COLUMN(unpack)(batch, &doubled, &major, WSH_AS_f32);
    WSH_DOWN_COLUMN doubled.value[i] *= 2;
    WSH_COLUMN(constant)(batch, &zero, 0);
    WSH_COLUMN(plus)(batch, out, &doubled, &zero);
}
