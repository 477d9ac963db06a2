// Minimum, maximum and median. They select a source, so nothing is rounded and no result is flushed; -0 is
// less than +0. The families differ only in what a NaN does.
#include "emu/valu/primitives/primitives.h"

#include <math.h>

typedef enum extreme { LEAST, GREATEST } extreme;

static wsh_fp_class kind_of(const wsh_lane *lane, uint64_t bits) {
    return wsh_fp_classify(lane->rules->result_format, bits);
}

static bool is_nan(const wsh_lane *lane, uint64_t bits) { return kind_of(lane, bits) >= WSH_FP_QUIET_NAN; }

static uint64_t quieted(const wsh_lane *lane, uint64_t nan) {
    return nan | wsh_fp_quiet_bit(lane->rules->result_format);
}

static uint64_t of_numbers(const wsh_lane *lane, extreme wanted, uint64_t a, uint64_t b) {
    const wsh_fp_format *format = lane->rules->result_format;
    const double x = wsh_fp_to_double(format, a), y = wsh_fp_to_double(format, b);
    const bool a_is_less = x < y || (x == y && signbit(x));
    return a_is_less == (wanted == LEAST) ? a : b;
}

// Before gfx12, MODE.IEEE lets a signalling NaN win.
static uint64_t preferring_numbers(const wsh_lane *lane, extreme wanted, uint64_t a, uint64_t b) {
    const bool by_mode = wsh_has(lane->rules->target, mode_ieee);
    if (by_mode && lane->rules->quiets && kind_of(lane, a) == WSH_FP_SIGNALLING_NAN) return quieted(lane, a);
    if (by_mode && lane->rules->quiets && kind_of(lane, b) == WSH_FP_SIGNALLING_NAN) return quieted(lane, b);
    if (!is_nan(lane, a)) return is_nan(lane, b) ? a : of_numbers(lane, wanted, a, b);
    if (!is_nan(lane, b) || !lane->op->traits->first_nan) return b;
    return by_mode ? a : quieted(lane, a);
}

// The manual puts a signalling NaN ahead of an earlier quiet one; gfx1201 does not.
static uint64_t preferring_nans(const wsh_lane *lane, extreme wanted, uint64_t a, uint64_t b) {
    if (is_nan(lane, a)) return quieted(lane, a);
    return is_nan(lane, b) ? quieted(lane, b) : of_numbers(lane, wanted, a, b);
}

uint64_t wsh_formula_min(wsh_lane *lane, uint64_t x, uint64_t y) {
    return preferring_numbers(lane, LEAST, x, y);
}

uint64_t wsh_formula_max(wsh_lane *lane, uint64_t x, uint64_t y) {
    return preferring_numbers(lane, GREATEST, x, y);
}

uint64_t wsh_formula_minimum(wsh_lane *lane, uint64_t x, uint64_t y) {
    return preferring_nans(lane, LEAST, x, y);
}

uint64_t wsh_formula_maximum(wsh_lane *lane, uint64_t x, uint64_t y) {
    return preferring_nans(lane, GREATEST, x, y);
}

// The manuals match the greatest source by ==, which would mistake one zero for the other; RDNA does not.
uint64_t wsh_formula_median(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z) {
    const uint64_t lesser = wsh_formula_min(lane, x, y);
    if (is_nan(lane, x) || is_nan(lane, y) || is_nan(lane, z)) return wsh_formula_min(lane, lesser, z);
    return of_numbers(lane, GREATEST, lesser, of_numbers(lane, LEAST, of_numbers(lane, GREATEST, x, y), z));
}
