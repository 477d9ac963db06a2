// The clock for time limits.
#ifndef WSH_BASE_CLOCK_H
#define WSH_BASE_CLOCK_H

#include <time.h>

// Since some fixed moment.
static inline double wsh_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
