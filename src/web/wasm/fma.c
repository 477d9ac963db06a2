#include "web/wasm/fma.h"

#include "fp/exact.h"

double wsh_web_fma(double a, double b, double c) {
    return wsh_fp_nearest_double(
        wsh_fp_fma(wsh_fp_from_double(a), wsh_fp_from_double(b), wsh_fp_from_double(c), WSH_FP_NEAREST_EVEN));
}
