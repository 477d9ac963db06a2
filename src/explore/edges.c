#include "explore/edges.h"

#include "emu/element.h"
#include "fp/round.h"
#include "isa/isa.h"

wsh_packing wsh_packing_of(const char *type) {
    for (wsh_type known = WSH_B16; known <= WSH_MASK; known++)
        if (strcmp(type, wsh_type_name(known)) == 0)
            return (wsh_packing){wsh_element_width(known), wsh_is_pair(known) ? 2 : 1,
                                 wsh_element_format(known)};
    return (wsh_packing){32, 1, NULL};
}

uint64_t wsh_infinity_bits(const wsh_fp_format *format) { return wsh_fp_largest(format) + 1; }

typedef struct value_set {
    uint64_t *values;
    size_t count;
} value_set;

static void add(value_set *set, uint64_t value) {
    for (size_t i = 0; i < set->count; i++)
        if (set->values[i] == value) return;
    set->values[set->count++] = value;
}

static uint64_t bits_of(const wsh_fp_format *format, double number) {
    return wsh_fp_round(format, wsh_fp_from_double(number), WSH_FP_NEAREST);
}

static void add_floats(value_set *set, const wsh_fp_format *format) {
    uint64_t one = bits_of(format, 1), infinity = wsh_infinity_bits(format);
    uint64_t least_normal = UINT64_C(1) << format->fraction_bits;
    const uint64_t magnitudes[] = {
        0,
        one,
        infinity,
        infinity | least_normal >> 1, // a quiet NaN
        bits_of(format, 0.5),
        bits_of(format, 1.5),
        bits_of(format, 2.5),
        one + 1,
        one - 1,
        bits_of(format, least_normal), // from here on every value is an integer
        infinity - 1,
        least_normal,
        least_normal - 1,
        1,
        infinity + 1, // a signalling NaN
    };
    for (size_t i = 0; i < WSH_COUNT(magnitudes); i++) {
        add(set, magnitudes[i]);
        add(set, magnitudes[i] | wsh_fp_sign_bit(format));
    }
}

static void add_integers(value_set *set, unsigned width) {
    static const int64_t small[] = {0, 1, -1, 2, -2, 3};
    // Shift counts, and the limits of bytes, halves, 24-bit factors and words, signed and unsigned.
    static const unsigned powers[] = {4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63};
    for (size_t i = 0; i < WSH_COUNT(small); i++) add(set, small[i] & wsh_ones(width));
    for (size_t i = 0; i < WSH_COUNT(powers) && powers[i] < width; i++) {
        add(set, wsh_ones(powers[i]));
        add(set, wsh_ones(powers[i]) + 1);
    }
    add(set, UINT64_C(0x5555555555555555) & wsh_ones(width));
    add(set, UINT64_C(0xaaaaaaaaaaaaaaaa) & wsh_ones(width));
}

size_t wsh_edge_values(const char *type, uint64_t values[WSH_MAX_EDGES]) {
    wsh_packing packing = wsh_packing_of(type);
    uint64_t singles[WSH_MAX_EDGES];
    value_set set = {packing.elements == 1 ? values : singles, 0};
    if (packing.format)
        add_floats(&set, packing.format);
    else
        add_integers(&set, packing.element_bits);
    if (packing.elements == 1) return set.count;

    // All pairs would be too many. Each value stands beside itself, and beside one that is unlike it.
    for (size_t i = 0; i < set.count; i++) {
        values[i] = singles[i] | singles[i] << packing.element_bits;
        values[set.count + i] = singles[i] | singles[(i + 3) % set.count] << packing.element_bits;
    }
    return 2 * set.count;
}

static uint64_t moderate_element(wsh_packing packing, uint64_t bits) {
    const wsh_fp_format *format = packing.format;
    if (!format) return wsh_sign_extend(bits, 8);
    const unsigned low = format->fraction_bits + format->padding;
    uint64_t exponent = format->bias - 3 + wsh_extract(bits, low, 3);
    return wsh_deposit(bits, low, format->exponent_bits, exponent);
}

uint64_t wsh_draw_value(wsh_packing packing, uint64_t bits, bool moderate) {
    for (unsigned low = 0; moderate && low < 64; low += packing.element_bits)
        bits = wsh_deposit(bits, low, packing.element_bits, moderate_element(packing, bits >> low));
    return bits & wsh_ones(packing.element_bits * packing.elements);
}
