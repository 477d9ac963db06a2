// Running one function on several threads.
#ifndef WSH_BASE_PARALLEL_H
#define WSH_BASE_PARALLEL_H

enum { WSH_MAX_THREADS = 256 };

// `wanted` within 1 to WSH_MAX_THREADS, or for 0 the number of cores that this process may use.
unsigned wsh_thread_count(unsigned wanted);

// Calls `work` with each worker number below `threads`, and returns when all have. Worker 0 runs on the
// calling thread. A worker whose thread cannot be started is left out, so workers must share out the job
// as they go.
void wsh_parallel(unsigned threads, void (*work)(void *context, unsigned worker), void *context);

#endif
