// Results that are used before they have been waited for. The emulator finishes a load at once; this keeps
// the queues that the hardware has, and takes from them only what a wait instruction guarantees.
#ifndef WSH_CHECK_COUNTERS_H
#define WSH_CHECK_COUNTERS_H

#include "check/queues.h"

// How a target's queues are counted.
typedef struct wsh_counting {
    uint8_t depths[WSH_MAX_QUEUES];
    uint8_t counters[WSH_MAX_QUEUES];      // each a wsh_counter
    uint64_t queues_of[WSH_COUNTER_COUNT]; // the reverse
} wsh_counting;

// Sets up the memory queues; the other call, one more queue.
void wsh_counters_choose(wsh_counting *counting, const wsh_target *target);
void wsh_count_queue(wsh_counting *counting, unsigned queue, wsh_counter counter, unsigned depth);

void wsh_counters_prepare(const wsh_counting *counting, wsh_site *site);
void wsh_counters_wait(const wsh_checker *checker, wsh_queues *queues);
void wsh_counters_check(wsh_checker *checker, wsh_queues *queues);
void wsh_counters_issue(const wsh_checker *checker, wsh_queues *queues);

enum { WSH_DEEPEST_QUEUE = 64 }; // more than any counter holds

// EXEC as it was for a wave's last instructions in each queue. A load clashes only with a use in one of its
// lanes. That is kept out of the queues, so that their state does not depend on the data.
typedef struct wsh_queued_lanes {
    uint64_t by_number[WSH_EMULATED_QUEUE_COUNT][WSH_DEEPEST_QUEUE];
} wsh_queued_lanes;

// For an instruction that is about to run.
WSH_INLINE void wsh_note_lanes(wsh_queued_lanes *lanes, const wsh_queues *queues, const wsh_site *site,
                               uint64_t exec) {
    WSH_EACH_BIT (queue, site->joins & wsh_ones(WSH_EMULATED_QUEUE_COUNT))
        lanes->by_number[queue][(queues->issued[queue] + 1) % WSH_DEEPEST_QUEUE] = exec;
}

// Whether the running instruction has a lane in common with each that is outstanding.
bool wsh_shares_lanes_with_all(const wsh_checker *checker);

// The queue on which a site's access to LDS finishes.
WSH_INLINE wsh_queue_id wsh_lds_queue(const wsh_site *site) {
    return site->traits & WSH_IS_FLAT ? WSH_QUEUE_LDS : site->queue;
}

// Writes the instruction that waits until a queue has `count` requests left.
void wsh_name_wait(const wsh_checker *checker, unsigned queue, unsigned count, wsh_text *text);

// Reports that the running instruction needs a request to have finished. `subject` and `verb` open the
// message: "v1", "read".
void wsh_report_missing_wait(wsh_checker *checker, const wsh_queues *queues, const wsh_request *request,
                             const char *subject, const char *verb);

#endif
