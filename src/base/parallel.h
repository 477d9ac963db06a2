// Running one function on several threads.
#ifndef WSH_BASE_PARALLEL_H
#define WSH_BASE_PARALLEL_H

#include <wavesh/support.h>

// Calls `work` with each worker number below `threads`, and returns when all have. Worker 0 runs on the
// calling thread. A worker whose thread cannot be started is left out, so workers must share out the job
// as they go.
void wsh_parallel(unsigned threads, void (*work)(void *context, unsigned worker), void *context);

#endif
