// The float formats as MPFR sees them, for tests that have HAVE_MPFR.
#ifndef WSH_TEST_FLOAT_MODEL_H
#define WSH_TEST_FLOAT_MODEL_H

#include "fp/round.h"

#include <math.h>
#include <mpfr.h>

// Each format as its specification states it: the bits of precision, and the range.
typedef struct model {
    const wsh_fp_format *format;
    int precision;
    double smallest, largest;
    double beyond; // what overflow gives
} model;

static const model models[] = {
    {&wsh_fp_f64, 53, 0x1p-1074, 0x1.fffffffffffffp1023, INFINITY},
    {&wsh_fp_f32, 24, 0x1p-149, 0x1.fffffep127, INFINITY},
    {&wsh_fp_f16, 11, 0x1p-24, 65504, INFINITY},
    {&wsh_fp_bf16, 8, 0x1p-133, 0x1.fep127, INFINITY},
    {&wsh_fp_xf32, 11, 0x1p-136, 0x1.ffcp127, INFINITY},
    {&wsh_fp_fp8, 4, 0x1p-9, 448, NAN},
    {&wsh_fp_bf8, 3, 0x1p-16, 57344, INFINITY},
    {&wsh_fp_fp8_fnuz, 4, 0x1p-10, 240, NAN},
    {&wsh_fp_bf8_fnuz, 3, 0x1p-17, 57344, NAN},
    {&wsh_fp_fp6, 4, 0.125, 7.5, 7.5},
    {&wsh_fp_bf6, 3, 0.0625, 28, 28},
    {&wsh_fp_fp4, 2, 0.5, 6, 6},
    {&wsh_fp_e5m3, 4, 0x1p-17, 114688, NAN},
};
enum { ARITHMETIC_MODELS = 4, DIRECTIONS = 4 };

static const mpfr_rnd_t mpfr_directions[DIRECTIONS] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};

// a * b + c rounded once into the model.
static inline double expected(const model *to, double a, double b, double c, wsh_fp_direction direction) {
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(z, 53);
    MPFR_DECL_INIT(result, 53);
    mpfr_rnd_t mode = mpfr_directions[direction];
    mpfr_set_d(x, a, mode);
    mpfr_set_d(y, b, mode);
    mpfr_set_d(z, c, mode);
    mpfr_prec_round(result, to->precision, mode);
    int error = mpfr_fma(result, x, y, z, mode);
    mpfr_exp_t usual = mpfr_get_emin();
    mpfr_set_emin(ilogb(to->smallest) + 1);
    mpfr_subnormalize(result, mpfr_check_range(result, error, mode), mode);
    mpfr_set_emin(usual);

    double rounded = mpfr_get_d(result, mode);
    if (!(fabs(rounded) > to->largest)) return rounded;
    bool inward = mode == MPFR_RNDZ || mode == (rounded < 0 ? MPFR_RNDU : MPFR_RNDD);
    return copysign(inward && !mpfr_inf_p(result) ? to->largest : to->beyond, rounded);
}

static inline bool same(const model *in, uint64_t bits, double want) {
    double got = wsh_fp_to_double(in->format, bits);
    if (isnan(want)) return isnan(got);
    if (want == 0 && in->format->specials == WSH_FP_SIGN_NAN) return bits == 0;
    return wsh_f64_bits(got) == wsh_f64_bits(want);
}

#endif
