// The values of an axis, a column at a time.
#ifndef WSH_EXPLORE_SWEEP_SERIES_H
#define WSH_EXPLORE_SWEEP_SERIES_H

#include <wavesh/sweep.h>

// The values for `count` rows from `row`, of an axis that moves on every `stride` rows. `high` may be null.
void wsh_series_fill(const wsh_series *series, uint64_t stride, uint64_t row, size_t count, uint32_t *low,
                     uint32_t *high);

#endif
