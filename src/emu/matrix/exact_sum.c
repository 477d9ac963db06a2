// The sum is one long fixed-point number in 32-bit digits. Each digit has a 64-bit cell, so carries can wait
// until the end.
#include "emu/matrix/exact_sum.h"

#include "fp/exact.h"

enum {
    DIGIT_BITS = 32,
    LOWEST_EXPONENT = -2 * 1074, // the product of two f64 denormals
    HIGHEST_EXPONENT = 2 * 1024,
    DIGIT_COUNT = (HIGHEST_EXPONENT - LOWEST_EXPONENT) / DIGIT_BITS + 4,
};

typedef struct long_sum {
    int64_t digits[DIGIT_COUNT];
    int first, last; // the digits in use
} long_sum;

static void add_bits(long_sum *sum, bool negative, uint64_t bits, int exponent) {
    if (bits == 0) return;
    int at = (exponent - LOWEST_EXPONENT) / DIGIT_BITS, shift = (exponent - LOWEST_EXPONENT) % DIGIT_BITS;
    uint64_t upper = bits >> (DIGIT_BITS - shift);
    int64_t sign = negative ? -1 : 1;
    sum->digits[at] += sign * (uint32_t)(bits << shift);
    sum->digits[at + 1] += sign * (uint32_t)upper;
    sum->digits[at + 2] += sign * (int64_t)(upper >> DIGIT_BITS);
    sum->first = WSH_MIN(sum->first, at);
    sum->last = WSH_MAX(sum->last, at + 3);
}

// Long multiplication, as two f64 significands make 106 bits.
static void add_product(long_sum *sum, wsh_fp_value a, wsh_fp_value b) {
    for (unsigned i = 0; i < 64 && a.significand >> i; i += DIGIT_BITS)
        for (unsigned j = 0; j < 64 && b.significand >> j; j += DIGIT_BITS)
            add_bits(sum, a.negative != b.negative,
                     wsh_extract(a.significand, i, DIGIT_BITS) * wsh_extract(b.significand, j, DIGIT_BITS),
                     a.exponent + b.exponent + (int)(i + j));
}

// Multiplies by `sign` and brings each digit into its range. Returns whether the number is then negative.
static bool carry(long_sum *sum, int64_t sign) {
    int64_t carried = 0;
    for (int i = sum->first; i < sum->last; i++) {
        carried += sign * sum->digits[i];
        sum->digits[i] = (uint32_t)carried;
        carried >>= DIGIT_BITS;
    }
    sum->digits[sum->last] = sign * sum->digits[sum->last] + carried;
    return sum->digits[sum->last] < 0;
}

static wsh_fp_value leading_bits(long_sum *sum) {
    bool negative = carry(sum, 1);
    if (negative) carry(sum, -1);
    uint64_t bits = 0;
    int at = sum->last + 1;
    while (at > sum->first && bits >> DIGIT_BITS == 0)
        bits = bits << DIGIT_BITS | (uint64_t)sum->digits[--at];
    if (at == sum->first) return wsh_fp_scaled(negative, bits, at * DIGIT_BITS + LOWEST_EXPONENT);

    int room = __builtin_clzll(bits);
    uint64_t next = (uint64_t)sum->digits[at - 1] << room;
    bool lost = (uint32_t)next != 0;
    for (int i = sum->first; i < at - 1; i++) lost |= sum->digits[i] != 0;
    return wsh_fp_scaled(negative, bits << room | next >> DIGIT_BITS | lost,
                         at * DIGIT_BITS + LOWEST_EXPONENT - room);
}

wsh_fp_value wsh_exact_sum(const wsh_fp_value *a, const wsh_fp_value *b, unsigned count, wsh_fp_value c) {
    long_sum sum = {.first = DIGIT_COUNT - 1};
    wsh_fp_value special = c; // becomes the result if any term is not finite
    bool all_negative = c.negative;
    if (wsh_fp_is_finite(c)) add_bits(&sum, c.negative, c.significand, c.exponent);
    for (unsigned k = 0; k < count; k++) {
        all_negative &= a[k].negative != b[k].negative;
        if (wsh_fp_is_finite(a[k]) && wsh_fp_is_finite(b[k]))
            add_product(&sum, a[k], b[k]);
        else
            special = wsh_fp_add(special, wsh_fp_mul(a[k], b[k]), WSH_FP_NEAREST_EVEN);
    }
    if (!wsh_fp_is_finite(special)) return wsh_fp_is_nan(special) ? WSH_FP_DEFAULT_NAN : special;
    wsh_fp_value total = sum.first < sum.last ? leading_bits(&sum) : wsh_fp_from_integer(0);
    return total.kind == WSH_FP_ZERO ? wsh_fp_scaled(all_negative, 0, 0) : total;
}
