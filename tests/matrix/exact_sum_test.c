// The exact sum of products against MPFR.
#include "config.h"
#include "test.h"

#ifdef HAVE_MPFR
#include "base/random.h"
#include "emu/matrix/exact_sum.h"
#include "fp/round.h"

#include <math.h>
#include <mpfr.h>

enum { TERMS = 6, ROUNDS = 20000, WHOLE_RANGE = 4400 };

static wsh_random rng = {.seed = 1};

// Few bits make ties, and a narrow spread makes cancellations.
static double random_number(unsigned bits, unsigned spread) {
    uint64_t draw = wsh_random_next(&rng);
    int exponent = (int)(wsh_random_next(&rng) % spread) - (int)(spread / 2 + bits);
    return ldexp((double)(draw >> (64 - bits)), exponent) * (draw & 1 ? -1 : 1);
}

static void exact_sums_round_as_mpfr_does(void) {
    static const unsigned spreads[] = {1, 4, 60, 200, 2040};
    mpfr_t sum, a, b;
    mpfr_init2(sum, WHOLE_RANGE);
    mpfr_inits2(53, a, b, NULL);
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned bits = 1 + round % 53, spread = spreads[round % WSH_COUNT(spreads)];
        wsh_fp_value x[TERMS], y[TERMS];
        double c = random_number(bits, spread);
        mpfr_set_d(sum, c, MPFR_RNDN);
        for (unsigned k = 0; k < TERMS; k++) {
            bool cancels = k == 1 && round % 2;
            mpfr_set_d(a, cancels ? -mpfr_get_d(a, MPFR_RNDN) : random_number(bits, spread), MPFR_RNDN);
            if (!cancels) mpfr_set_d(b, random_number(bits, spread), MPFR_RNDN);
            mpfr_fma(sum, a, b, sum, MPFR_RNDN);
            x[k] = wsh_fp_from_double(mpfr_get_d(a, MPFR_RNDN));
            y[k] = wsh_fp_from_double(mpfr_get_d(b, MPFR_RNDN));
        }
        wsh_fp_value total = wsh_exact_sum(x, y, TERMS, wsh_fp_from_double(c));
        CHECK(wsh_fp_round(&wsh_fp_f64, total, WSH_FP_NEAREST) == wsh_f64_bits(mpfr_get_d(sum, MPFR_RNDN)),
              "round %u", round);
        CHECK(wsh_fp_round(&wsh_fp_f32, total, WSH_FP_NEAREST) == wsh_f32_bits(mpfr_get_flt(sum, MPFR_RNDN)),
              "round %u", round);
    }
    mpfr_clears(sum, a, b, NULL);
    mpfr_free_cache();
}

int main(void) { RUN(exact_sums_round_as_mpfr_does); }
#else
int main(void) { test_skip("exact_sums_round_as_mpfr_does", "configure found no MPFR"); }
#endif
