// Running one function on several threads.
#ifndef WSH_BASE_PARALLEL_H
#define WSH_BASE_PARALLEL_H

#include <stdatomic.h>
#include <wavesh/support.h>

// Calls `work` with each worker number below `threads`, and returns when all have. Worker 0 runs on the
// calling thread. A worker whose thread cannot be started is left out, so workers must share out the job
// as they go.
void wsh_parallel(unsigned threads, void (*work)(void *context, unsigned worker), void *context);

static inline void wsh_lower_to(atomic_uint_fast64_t *least, uint64_t value) {
    uint_fast64_t seen = atomic_load(least);
    while (value < seen && !atomic_compare_exchange_weak(least, &seen, value)) continue;
}

#endif
