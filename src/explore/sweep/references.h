// The functions that float results can be judged by.
#ifndef WSH_EXPLORE_SWEEP_REFERENCES_H
#define WSH_EXPLORE_SWEEP_REFERENCES_H

#include "emu/engine.h"

#include <wavesh/sweep.h>

// Name, arguments, whether it rounds correctly, formula, and its value as reference_loops.c computes it.
#define WSH_REFERENCES(ROW)                                                                                  \
    ROW(identity, 1, true, "a", a)                                                                           \
    ROW(add, 2, true, "a + b", odd_sum(a, b))                                                                \
    ROW(sub, 2, true, "a - b", odd_sum(a, -b))                                                               \
    ROW(mul, 2, true, "a * b", (a * b))                                                                      \
    ROW(div, 2, true, "a / b", a / b)                                                                        \
    ROW(fma, 3, true, "a * b + c", odd_sum((a * b), c))                                                      \
    ROW(rcp, 1, true, "1 / a", 1 / a)                                                                        \
    ROW(sqrt, 1, true, "sqrt(a)", a < 0 ? NAN : sqrt(a))                                                     \
    ROW(rsq, 1, false, "1 / sqrt(a)", a < 0 ? NAN : 1 / sqrt(a))                                             \
    ROW(exp2, 1, false, "2^a", below_one_if(a < 0, exp2(a)))                                                 \
    ROW(exp, 1, false, "e^a", below_one_if(a < 0, exp(a)))                                                   \
    ROW(log2, 1, false, "log2(a)", log2(a))                                                                  \
    ROW(log, 1, false, "ln(a)", log(a))                                                                      \
    ROW(sin2pi, 1, false, "sin(2 pi a)", sin_of_turns(a))                                                    \
    ROW(cos2pi, 1, false, "cos(2 pi a)", cos_of_turns(a))                                                    \
    ROW(sin, 1, false, "sin(a)", within(within(sin(a), a), 1))                                               \
    ROW(cos, 1, false, "cos(a)", below_one_if(a != 0, cos(a)))                                               \
    ROW(tanh, 1, false, "tanh(a)", below_one_if(isfinite(a), within(tanh(a), a)))

#define WSH_NUMBER_REFERENCE(name, ...) WSH_REFERENCE_##name,
typedef enum wsh_reference_id { WSH_REFERENCES(WSH_NUMBER_REFERENCE) WSH_REFERENCE_COUNT } wsh_reference_id;

wsh_reference_id wsh_id_of_reference(const wsh_reference *reference); // which is one of wsh_reference_at

typedef struct wsh_reference_loops {
    void (*compute[WSH_REFERENCE_COUNT])(const double *as, const double *bs, const double *cs, double *values,
                                         size_t count);
} wsh_reference_loops;

WSH_DECLARE_PER_HOST(const wsh_reference_loops, wsh_reference_loops);

#endif
