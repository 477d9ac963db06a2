// The functions that float results can be judged by.
#ifndef WSH_EXPLORE_SWEEP_REFERENCES_H
#define WSH_EXPLORE_SWEEP_REFERENCES_H

#include <wavesh/sweep.h>

enum { WSH_REFERENCE_RUN = 16 };

// `reference` is one of wsh_reference_at. Each array has room for a whole number of runs.
void wsh_compute_reference(const wsh_reference *reference, const double *const arguments[3], double *values,
                           size_t count);

// Whether it is as exact for an integer of 32 bits or an f64 as for the narrower floats.
bool wsh_takes_any_number(const wsh_reference *reference);

#endif
