// The functions of src/isa/functions.txt that are written in C, which that file describes. A real is a
// wsh_fp_value that has yet to be rounded, and a float is the bits of a source or of the result.
#ifndef WSH_EMU_VALU_PRIMITIVES_PRIMITIVES_H
#define WSH_EMU_VALU_PRIMITIVES_PRIMITIVES_H

#include "emu/integer.h"
#include "emu/matrix/adder.h"
#include "emu/valu/plan.h"
#include "fp/exact.h"

enum { WSH_CLASS_OF_MINUS_ZERO = 5, WSH_CLASS_OF_PLUS_ZERO = 6 }; // the others lie on either side, by size

// arithmetic.c
wsh_fp_value wsh_formula_plus(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y);
wsh_fp_value wsh_formula_product(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y);
wsh_fp_value wsh_formula_fused(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y, wsh_fp_value z);
wsh_fp_value wsh_formula_negate(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_round(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_round_sum(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y);
wsh_fp_value wsh_formula_floor(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_ceil(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_trunc(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_nearest_even(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_integral(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_fract(wsh_lane *lane, wsh_fp_value x);
int32_t wsh_formula_exponent(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_significand(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_ldexp(wsh_lane *lane, wsh_fp_value x, int32_t power);
unsigned wsh_formula_class(wsh_lane *lane, wsh_fp_value x);

// convert.c
wsh_fp_value wsh_formula_unpack(wsh_lane *lane, uint64_t bits, wsh_number_type type);
wsh_fp_value wsh_formula_from_integer(wsh_lane *lane, int64_t x);
int64_t wsh_formula_to_integer(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_round_result(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_round_element(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_round_randomly(wsh_lane *lane, wsh_fp_value x, uint32_t random);
uint32_t wsh_valu_random_bits(const wsh_valu_op *op); // those that count in a random word
uint32_t wsh_formula_quiet(wsh_lane *lane, wsh_fp_value x);
wsh_fp_value wsh_formula_e8m0(wsh_lane *lane, uint32_t code);
wsh_fp_value wsh_formula_unscaled(wsh_lane *lane, wsh_fp_value x, wsh_fp_value power);

// wide.c: an element of a source, or of the result, of more than 64 bits.
uint32_t wsh_formula_field(const wsh_lane *lane, unsigned source, unsigned low, unsigned width);
void wsh_lane_put(wsh_lane *lane, unsigned low, uint64_t bits);

// minmax.c
uint64_t wsh_formula_min(wsh_lane *lane, uint64_t x, uint64_t y);
uint64_t wsh_formula_max(wsh_lane *lane, uint64_t x, uint64_t y);
uint64_t wsh_formula_minimum(wsh_lane *lane, uint64_t x, uint64_t y);
uint64_t wsh_formula_maximum(wsh_lane *lane, uint64_t x, uint64_t y);
uint64_t wsh_formula_median(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z);

// transcendental.c
uint64_t wsh_formula_rcp(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_rsq(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_sqrt(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_exp2(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_log2(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_sin(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_cos(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_tanh(wsh_lane *lane, wsh_fp_value x);
uint64_t wsh_formula_finite(wsh_lane *lane, uint64_t x);
uint64_t wsh_formula_finite_or_zero(wsh_lane *lane, uint64_t x);
wsh_fp_value wsh_formula_two_over_pi(wsh_lane *lane, uint64_t x, unsigned number);

// division.c
wsh_fp_value wsh_formula_div_scale(wsh_lane *lane, uint64_t x, uint64_t divisor, uint64_t dividend);
bool wsh_formula_is_scaled(wsh_lane *lane, uint64_t divisor, uint64_t dividend);
int32_t wsh_formula_unscaling(wsh_lane *lane, uint64_t x);
uint64_t wsh_formula_div_fixup(wsh_lane *lane, uint64_t x, uint64_t divisor, uint64_t dividend);

// cube.c
unsigned wsh_formula_cube_face(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z);
uint64_t wsh_formula_cube_s(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z);
uint64_t wsh_formula_cube_t(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z);
wsh_fp_value wsh_formula_cube_major(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z);

// dot.c
wsh_adder wsh_dot_adder(const wsh_valu_op *op);
uint64_t wsh_formula_dot(wsh_lane *lane, uint32_t x, uint32_t y, uint64_t addend);

WSH_INLINE uint32_t wsh_lane_vcc(const wsh_lane *lane) {
    return wsh_get_mask(lane->wave, WSH_SLOT_VCC) >> lane->index & 1;
}

#endif
