// Work in numbered pieces, which any thread makes and the caller's thread takes in order. Only a few pieces
// exist at a time, so memory stays flat, and what is taken does not depend on the number of threads.
#ifndef WSH_BASE_RELAY_H
#define WSH_BASE_RELAY_H

#include <wavesh/support.h>

enum { WSH_SLOTS_PER_THREAD = 4 };

// The caller has WSH_SLOTS_PER_THREAD places for pieces for each thread. Each function returns false to end
// the work, and no piece that is unfinished then is taken.
typedef struct wsh_relay {
    uint64_t pieces;
    unsigned threads;
    bool (*make)(void *context, unsigned worker, uint64_t piece, size_t slot); // worker 0 is the caller
    bool (*take)(void *context, size_t slot);
    bool (*wait)(void *context); // called now and then while the caller has nothing else to do
    void *context;
} wsh_relay;

void wsh_relay_run(const wsh_relay *relay);

#endif
