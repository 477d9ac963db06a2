// Results that are used before they have been waited for. The emulator finishes a load at once; this keeps
// the queues that the hardware has, and takes from them only what a wait instruction guarantees.
#ifndef WSH_CHECK_COUNTERS_H
#define WSH_CHECK_COUNTERS_H

#include "check/site.h"

enum { WSH_QUEUE_SIZE = 64 };

typedef struct wsh_request {
    const wsh_site *site;
    uint64_t lanes;
    uint32_t ticket;
    wsh_range fills;
    uint8_t halves;
} wsh_request;

typedef struct wsh_queue {
    unsigned oldest, count;
    wsh_request requests[WSH_QUEUE_SIZE];
} wsh_queue;

typedef struct wsh_counters {
    uint32_t issued;  // memory instructions so far; the running one has the next number as its ticket
    unsigned loading; // requests that fill registers
    uint8_t pending[WSH_FLAT_COUNT]; // those of them that fill each register
    wsh_queue queues[WSH_QUEUE_COUNT];
} wsh_counters;

unsigned wsh_queue_depth(const wsh_target *target, wsh_queue_id queue);

void wsh_counters_prepare(wsh_site *site);
void wsh_counters_before(wsh_checker *checker);
void wsh_counters_issue(wsh_checker *checker);
void wsh_counters_wait(wsh_checker *checker);

// The queue on which a site's access to LDS finishes.
wsh_queue_id wsh_lds_queue(const wsh_site *site);

// The last ticket up to which all of a queue is known to have finished.
uint32_t wsh_finished(const wsh_counters *counters, wsh_queue_id queue);

// Writes the instruction that waits until a queue has `count` requests left.
void wsh_name_wait(const wsh_target *target, wsh_queue_id queue, unsigned count, wsh_text *text);

// Reports that the running instruction needs a ticket's request to have finished, and goes on as if it had.
// `subject` and `verb` open the message: "v1", "read".
void wsh_report_missing_wait(wsh_checker *checker, wsh_queue_id queue, uint32_t ticket, const char *subject,
                             const char *verb);

#endif
