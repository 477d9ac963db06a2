// WebAssembly has no fused multiply-add, and Emscripten's C library gets both of its own wrong: fma loses the
// sign of a product that underflows, and fmaf rounds a denormal twice. The build includes this in every file.
#ifndef WSH_WEB_WASM_FMA_H
#define WSH_WEB_WASM_FMA_H

#include <math.h>
#include <stdint.h>

double wsh_web_fma(double a, double b, double c);

// The product is exact in a double. The sum is rounded to odd, which a second rounding to a narrower format
// cannot tell from the exact sum (Boldo and Melquiond, 2008). With no branch, a loop of these vectorises.
static inline float wsh_web_fmaf(float a, float b, float c) {
    const double product = (double)a * b;
    union {
        double value;
        int64_t bits;
    } sum = {product + c};
    const double from_c = sum.value - product;
    const double error = (product - (sum.value - from_c)) + (c - from_c);
    const int64_t is_inexact = fabs(error) > 0, is_too_large = is_inexact & ((error < 0) != (sum.value < 0));
    sum.bits = (sum.bits - is_too_large) | is_inexact;
    return (float)sum.value;
}

#ifdef __EMSCRIPTEN__
#define fma wsh_web_fma
#define fmaf wsh_web_fmaf
#endif

#endif
