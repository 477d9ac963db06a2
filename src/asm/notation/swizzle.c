// ds_swizzle_b32's offset, as swizzle(MODE, ...). Several of these modes are special cases of the three
// masks.
#include "isa/swizzle.h"
#include "asm/notation/notation.h"

enum { LANE_BITS = WSH_SWIZZLE_LANE_BITS, LANES = 1 << LANE_BITS, ALL = LANES - 1 };

typedef enum mode { QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, ROTATE, FFT } mode;

static const wsh_named modes[] = {
    {"QUAD_PERM", QUAD_PERM, WSH_ON_ALL}, {"BITMASK_PERM", BITMASK_PERM, WSH_ON_ALL},
    {"BROADCAST", BROADCAST, WSH_ON_ALL}, {"SWAP", SWAP, WSH_ON_ALL},
    {"REVERSE", REVERSE, WSH_ON_ALL},     {"ROTATE", ROTATE, WSH_HAS_swizzle_rotate},
    {"FFT", FFT, WSH_HAS_swizzle_rotate}, {0},
};

static uint32_t masks(uint32_t and_mask, uint32_t or_mask, uint32_t xor_mask) {
    return wsh_swizzle_bits((wsh_swizzle){.and_mask = and_mask, .or_mask = or_mask, .xor_mask = xor_mask});
}

static bool is_power_of_2(uint32_t number) { return number && !(number & (number - 1)); }

static wsh_status scan_group_size(wsh_scanner *scanner, uint32_t least, uint32_t most, uint32_t *size,
                                  wsh_diag *diag) {
    const char *start = scanner->at;
    WSH_TRY(wsh_scan_next_argument(scanner, least, most, "the group size", size, diag));
    return is_power_of_2(*size)
               ? WSH_OK
               : wsh_fail(diag, wsh_scan_since(scanner, start), "a group size is a power of 2");
}

// What becomes of each bit of the lane's number: 0, 1, preserved or inverted.
static const char treatments[] = "01pi";

static uint32_t treatment_masks(unsigned treatment, unsigned bit) {
    return masks(treatment >= 2, treatment == 1, treatment == 3) << bit;
}

static wsh_status scan_pattern(wsh_scanner *scanner, uint32_t *value, wsh_diag *diag) {
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    const char *start = scanner->at;
    wsh_word pattern = wsh_scan_peek(scanner) == '"' ? wsh_scan_name(scanner) : wsh_word_of("");
    bool is_valid = pattern.length == LANE_BITS;
    for (size_t i = 0; is_valid && i < LANE_BITS; i++) {
        const char *treatment = wsh_word_find(wsh_word_of(treatments), (char[]){pattern.text[i], '\0'});
        is_valid = pattern.text[i] && treatment;
        if (is_valid) *value |= treatment_masks(treatment - treatments, LANE_BITS - 1 - i);
    }
    if (is_valid) return WSH_OK;
    return wsh_fail(diag, wsh_scan_since(scanner, start),
                    "expected five of 0, 1, p and i in quotes, as in \"01pip\"");
}

static wsh_status scan_quad(wsh_scanner *scanner, uint32_t *value, wsh_diag *diag) {
    wsh_swizzle swizzle = {.mode = WSH_SWIZZLE_QUAD};
    for (unsigned i = 0; i < 4; i++) {
        uint32_t lane;
        WSH_TRY(wsh_scan_next_argument(scanner, 0, 3, "a lane of the quad", &lane, diag));
        swizzle.quad |= lane << 2 * i;
    }
    *value = wsh_swizzle_bits(swizzle);
    return WSH_OK;
}

static wsh_status scan_arguments(wsh_scanner *scanner, mode mode, uint32_t *value, wsh_diag *diag) {
    uint32_t first, second;
    switch (mode) {
    case QUAD_PERM: return scan_quad(scanner, value, diag);
    case BITMASK_PERM: return scan_pattern(scanner, value, diag);
    case BROADCAST:
        WSH_TRY(scan_group_size(scanner, 2, LANES, &first, diag));
        WSH_TRY(wsh_scan_next_argument(scanner, 0, first - 1, "the lane", &second, diag));
        *value = masks(LANES - first, second, 0);
        break;
    case SWAP:
        WSH_TRY(scan_group_size(scanner, 1, LANES / 2, &first, diag));
        *value = masks(ALL, 0, first);
        break;
    case REVERSE:
        WSH_TRY(scan_group_size(scanner, 2, LANES, &first, diag));
        *value = masks(ALL, 0, first - 1);
        break;
    case ROTATE:
        WSH_TRY(wsh_scan_next_argument(scanner, 0, 1, "the direction (0 left, 1 right)", &first, diag));
        WSH_TRY(wsh_scan_next_argument(scanner, 0, ALL, "the count", &second, diag));
        *value = wsh_swizzle_bits((wsh_swizzle){WSH_SWIZZLE_ROTATE, .goes_right = first, .count = second});
        break;
    case FFT:
        WSH_TRY(wsh_scan_next_argument(scanner, 0, ALL, "the swizzle", &first, diag));
        *value = wsh_swizzle_bits((wsh_swizzle){WSH_SWIZZLE_FFT, .kept = first});
        break;
    }
    return WSH_OK;
}

static wsh_status scan_swizzle(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                               wsh_diag *diag) {
    if (!wsh_scan_keyword_then(scanner, "swizzle", '('))
        return wsh_scan_unsigned(scanner, UINT16_MAX, "the offset", value, diag);
    uint32_t mode;
    *value = 0;
    WSH_TRY(wsh_scan_named(target, scanner, modes, "a swizzle mode", &mode, diag));
    WSH_TRY(scan_arguments(scanner, mode, value, diag));
    return wsh_scan_expect(scanner, ')', diag);
}

// Different masks can have one effect, and the pattern shows only the effect.
static void print_pattern(uint32_t from_zeros, uint32_t from_ones, wsh_text *text) {
    wsh_text_add(text, "swizzle(BITMASK_PERM,\"");
    for (unsigned bit = LANE_BITS; bit-- > 0;) {
        unsigned treatment = (from_zeros >> bit & 1) + 2 * ((from_zeros ^ from_ones) >> bit & 1);
        wsh_text_append(text, &treatments[treatment], 1);
    }
    wsh_text_add(text, "\")");
}

static void print_masks(uint32_t and_mask, uint32_t or_mask, uint32_t xor_mask, wsh_text *text) {
    uint32_t group_size = LANES - and_mask;
    bool only_flips = and_mask == ALL && !or_mask;
    if (only_flips && is_power_of_2(xor_mask))
        wsh_text_printf(text, "swizzle(SWAP,%u)", xor_mask);
    else if (only_flips && xor_mask && is_power_of_2(xor_mask + 1))
        wsh_text_printf(text, "swizzle(REVERSE,%u)", xor_mask + 1);
    else if (group_size > 1 && is_power_of_2(group_size) && or_mask < group_size && !xor_mask)
        wsh_text_printf(text, "swizzle(BROADCAST,%u,%u)", group_size, or_mask);
    else
        print_pattern(or_mask ^ xor_mask, (and_mask | or_mask) ^ xor_mask, text);
}

static void print_swizzle(const wsh_target *target, uint32_t value, wsh_text *text) {
    wsh_swizzle swizzle = wsh_swizzle_of(target, value);
    if (swizzle.mode == WSH_SWIZZLE_MASKS)
        print_masks(swizzle.and_mask, swizzle.or_mask, swizzle.xor_mask, text);
    else if (swizzle.mode == WSH_SWIZZLE_FFT)
        wsh_text_printf(text, "swizzle(FFT,%u)", swizzle.kept);
    else if (swizzle.mode == WSH_SWIZZLE_ROTATE)
        wsh_text_printf(text, "swizzle(ROTATE,%u,%u)", swizzle.goes_right, swizzle.count);
    else if (wsh_swizzle_bits(swizzle) == value)
        wsh_text_printf(text, "swizzle(QUAD_PERM,%u,%u,%u,%u)", swizzle.quad & 3, swizzle.quad >> 2 & 3,
                        swizzle.quad >> 4 & 3, swizzle.quad >> 6);
    else
        wsh_text_decimal(text, value);
}

static bool swizzle_may_hide(const wsh_target *target, uint32_t value) {
    (void)target;
    return value < WSH_SWIZZLE_QUAD || value >= WSH_SWIZZLE_ROTATE;
}

const wsh_notation wsh_swizzle_notation = {
    .scan = scan_swizzle, .print = print_swizzle, .may_hide = swizzle_may_hide};
