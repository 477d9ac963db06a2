// What a wave has begun and is not known to have finished. Instructions join queues and are numbered there.
// A wait only lowers the count of those outstanding, so nothing is searched until an instruction uses a
// register that may be busy.
#ifndef WSH_CHECK_QUEUES_H
#define WSH_CHECK_QUEUES_H

#include "check/site.h"

// The queues of memory instructions. Those of the holds (holds.h) are numbered after them.
typedef enum wsh_queue_id {
    WSH_QUEUE_LDS,
    WSH_QUEUE_VMEM,       // vector loads, and stores too where they have no counter of their own
    WSH_QUEUE_ASYNC_LOAD, // gfx1250's copies between memory and LDS
    WSH_QUEUE_ASYNC_STORE,
    WSH_QUEUE_TENSOR,
    WSH_LDS_QUEUE_COUNT,                    // only those above reach LDS
    WSH_QUEUE_SCALAR = WSH_LDS_QUEUE_COUNT, // scalar loads and messages
    WSH_QUEUE_GDS,
    WSH_QUEUE_STORE,
    WSH_EMULATED_QUEUE_COUNT, // no wave can run the instructions of the rest
    WSH_QUEUE_SAMPLE = WSH_EMULATED_QUEUE_COUNT,
    WSH_QUEUE_BVH,
    WSH_QUEUE_PARAMETER, // loads of parameters from LDS
    WSH_MEMORY_QUEUE_COUNT,
    WSH_MAX_QUEUES = 48,
} wsh_queue_id;

WSH_INLINE uint64_t wsh_queue_bit(unsigned queue) { return UINT64_C(1) << queue; }

WSH_INLINE bool wsh_queue_has_lanes(unsigned queue) {
    return queue < WSH_EMULATED_QUEUE_COUNT && queue != WSH_QUEUE_SCALAR;
}

// The depth of a queue whose instructions finish in any order. They share one number, so that only a count of
// 0 says anything of them.
enum { WSH_ANY_ORDER = 0 };

// Why a register is busy.
typedef enum wsh_business {
    WSH_BEING_LOADED,
    WSH_BEING_READ,
    WSH_BEING_WRITTEN,
    WSH_BUSINESS_COUNT
} wsh_business;

// An instruction in a queue. It is over once it has left that queue or its parent, which may be the same.
typedef struct wsh_request {
    const wsh_site *site;
    uint32_t ports; // of the registers that it keeps busy
    uint32_t number, parent_number;
    uint8_t queue, parent;
    uint8_t business;  // a wsh_business
    bool is_uncertain; // its place in the queue is not known, as where paths that differ have met
} wsh_request;

enum { WSH_MAX_REQUESTS = 256 };

typedef struct wsh_queues {
    uint64_t open; // those that may have a request
    uint32_t issued[WSH_MAX_QUEUES];
    uint8_t outstanding[WSH_MAX_QUEUES];       // at most
    wsh_register_set busy[WSH_BUSINESS_COUNT]; // may have more than the requests do
    bool has_overflowed;                       // and forgotten some
    unsigned count;
    wsh_request requests[WSH_MAX_REQUESTS]; // some may be over
} wsh_queues;

// How many have joined the request's queue since it did: the count of the wait that covers it.
WSH_INLINE uint32_t wsh_request_age(const wsh_queues *queues, const wsh_request *request) {
    return queues->issued[request->queue] - request->number;
}

WSH_INLINE bool wsh_is_outstanding(const wsh_queues *queues, unsigned queue, uint32_t number) {
    return queues->issued[queue] - number < queues->outstanding[queue];
}

WSH_INLINE bool wsh_is_pending(const wsh_queues *queues, const wsh_request *request) {
    return wsh_is_outstanding(queues, request->queue, request->number) &&
           wsh_is_outstanding(queues, request->parent, request->parent_number);
}

// The number up to which all of a queue is known to have finished.
WSH_INLINE uint32_t wsh_finished(const wsh_queues *queues, unsigned queue) {
    return queues->issued[queue] - queues->outstanding[queue];
}

// Counts one more. The hardware holds an instruction back rather than overflow a counter, so one that `depth`
// others have followed has finished.
WSH_INLINE void wsh_queue_issue(wsh_queues *queues, unsigned queue, unsigned depth) {
    bool is_empty = !queues->outstanding[queue];
    queues->issued[queue] += is_empty || depth != WSH_ANY_ORDER;
    queues->outstanding[queue] += is_empty || queues->outstanding[queue] < depth;
}

WSH_INLINE void wsh_queue_drain(wsh_queues *queues, unsigned queue, unsigned left) {
    if (left < queues->outstanding[queue]) queues->outstanding[queue] = left;
    if (!left) queues->open &= ~wsh_queue_bit(queue);
}

// Adds a request for the instruction that its queue and its parent have counted last.
void wsh_queues_add(wsh_queues *queues, wsh_request request);

// Drops the requests that are over, and makes `open` and `busy` exact.
void wsh_queues_sweep(wsh_queues *queues);

// Numbers the same requests as if the queues had counted so many instructions.
void wsh_queues_renumber(wsh_queues *queues, const uint32_t issued[WSH_MAX_QUEUES]);

// Goes on as if the wait that a request needs had been there, as far as that holds on every path.
void wsh_queues_settle(wsh_queues *queues, wsh_request *request);

bool wsh_queues_join(wsh_queues *into, const wsh_queues *from);

// A use by `site`, through one of `ports`, of a register that a request keeps busy.
typedef struct wsh_clash {
    wsh_range registers; // none if there is no such use
    bool is_read;
} wsh_clash;

// With `writes_whole`, a write to one half of a register clashes with the other half too.
wsh_clash wsh_clash_with(const wsh_request *request, const wsh_site *site, uint32_t ports, bool writes_whole);

#endif
