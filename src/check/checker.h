// What the checks share: all that they have learned, the instruction that they are looking at, and their
// findings. Whoever drives them fills in the instruction and calls each.
#ifndef WSH_CHECK_CHECKER_H
#define WSH_CHECK_CHECKER_H

#include "base/containers.h"
#include "check/allocation.h"
#include "check/counters.h"
#include "check/findings.h"
#include "check/forwarding.h"
#include "check/holds.h"
#include "check/memo.h"
#include "check/races.h"
#include "check/unwritten.h"
#include "check/wait_states.h"

// What is pending at a point in a program: see hazards.h.
typedef struct wsh_hazards {
    wsh_hold_history history;
    wsh_shared_file shared_file;
    wsh_pipeline pipeline;
    wsh_queues queues;
    wsh_trails trails;
} wsh_hazards;

// What the checks know of one wave.
typedef struct wsh_wave_checks {
    wsh_memo_cursor cursor;
    wsh_hazards hazards; // stale if the cursor says so
    wsh_queued_lanes lanes;
    wsh_barrier_view barriers;
    wsh_unwritten unwritten;
} wsh_wave_checks;

typedef struct wsh_group_checks {
    uint64_t waiting;        // a bit for each wave whose instruction has begun and must wait
    uint64_t logged_blocks;  // of LDS, which the loads in the log may have read
    uint32_t writing_queues; // a bit for each through which LDS has been written
    uint32_t written_dwords; // so many at the start of LDS are known to hold written values
} wsh_group_checks;

typedef enum wsh_shadow_id {
    WSH_SHADOW_FINDINGS, // of wsh_check_finding
    WSH_SHADOW_FINDING_KEYS,
    WSH_SHADOW_COUNTS, // of wsh_counts, by site id
    // The rest are about the resident work-group, and are forgotten with it.
    WSH_SHADOW_WAVES, // of wsh_wave_checks
    WSH_SHADOW_GROUP, // a wsh_group_checks
    WSH_SHADOW_CALLS, // of site ids, by depth and then by wave: a session's calls that have not returned
    WSH_SHADOW_NOTES, // a session's notes on the waves, while another group of the cluster has its turn
    WSH_SHADOW_LDS_WRITES,
    WSH_SHADOW_LDS_BLOCK_WRITES,
    WSH_SHADOW_LDS_READS,
    WSH_SHADOW_LDS_LOG,
    WSH_SHADOW_LDS_ORIGINS,
    WSH_SHADOW_SCRATCH_ORIGINS,
    WSH_SHADOW_COUNT
} wsh_shadow_id;

enum { WSH_UNKNOWN_SPACES = (2 << WSH_SPACE_COUNT) - 1 }; // more than any access reaches

struct wsh_checker {
    const wsh_target *target;
    unsigned wave_count;
    wsh_allocation allocated;
    wsh_sites sites;
    wsh_counting counting;
    wsh_hold_rules holds;
    wsh_spacings spacings;
    bool follows_forwarding;
    unsigned lds_block_bits; // see races.c
    wsh_shadow shadows[WSH_SHADOW_COUNT];
    wsh_memo *memo;   // may be null
    wsh_extent named; // by its sites or by the host; no wave's checks know of other registers
    uint64_t eras;    // that it has given out: see wsh_settled
    wsh_diag failure; // why it has given up

    wsh_rule_set disabled;
    bool is_quiet; // it makes no findings
    bool lists_all_repeats;
    uint64_t cluster;  // the index of the first work-group of the one that is running
    uint64_t subject;  // tells kernels apart, for the rules whose findings all fold into one
    wsh_arena adopted; // the instructions of findings that it has merged

    // The instruction that is running.
    const wsh_site *site;
    const wsh_wave *wave;
    wsh_wave_checks *checks;                       // without them, any lanes may be shared
    uint64_t exec;                                 // as it was before
    unsigned spaces;                               // a bit for each wsh_space that it has reached
    bool found_shared_lanes, found_separate_lanes; // in the pending loads of its registers
};

WSH_INLINE wsh_wave_checks *wsh_checks_of(const wsh_checker *checker, unsigned wave) {
    return (wsh_wave_checks *)checker->shadows[WSH_SHADOW_WAVES].data + wave;
}

WSH_INLINE wsh_group_checks *wsh_group_checks_of(const wsh_checker *checker) {
    return checker->shadows[WSH_SHADOW_GROUP].data;
}

WSH_INLINE uint64_t wsh_waiting_waves(const wsh_checker *checker) {
    return wsh_group_checks_of(checker)->waiting;
}

// Whether the wave's next instruction has been tried before, and had to wait for other waves.
WSH_INLINE bool wsh_is_retry(const wsh_checker *checker, const wsh_wave *wave) {
    return wsh_waiting_waves(checker) >> wave->index_in_group & 1;
}

WSH_INLINE size_t wsh_finding_count(const wsh_checker *checker) {
    return checker->shadows[WSH_SHADOW_FINDINGS].used / sizeof(wsh_check_finding);
}

WSH_INLINE const wsh_check_finding *wsh_finding_at(const wsh_checker *checker, size_t index) {
    return (const wsh_check_finding *)checker->shadows[WSH_SHADOW_FINDINGS].data + index;
}

// As wsh_shadow_reach, but the checker gives up when memory is short.
WSH_INLINE void *wsh_checker_reach(wsh_checker *checker, wsh_shadow_id shadow, size_t size) {
    void *data = wsh_shadow_reach(&checker->shadows[shadow], size);
    if (!data) (void)wsh_no_memory(&checker->failure);
    return data;
}

WSH_INLINE bool wsh_rule_is_on(const wsh_checker *checker, wsh_rule_id rule) {
    return !(checker->disabled >> rule & 1);
}

// As wsh_finding_new, where one wave has both instructions.
WSH_INLINE wsh_check_finding *wsh_own_finding_new(wsh_checker *checker, wsh_rule_id rule,
                                                  const wsh_site *first) {
    return wsh_finding_new(checker, rule, first, checker->wave ? checker->wave->index_in_group : 0);
}

typedef struct wsh_name {
    char text[WSH_MAX_REG_NAME];
} wsh_name;

wsh_name wsh_range_name(const wsh_checker *checker, wsh_range range);

// Whether all LDS before `end` is known to hold written values.
WSH_INLINE bool wsh_lds_is_written(const wsh_checker *checker, uint64_t end) {
    return end <= sizeof(uint32_t) * wsh_group_checks_of(checker)->written_dwords;
}

void wsh_errata_prepare(wsh_site *site);
void wsh_errata_report(wsh_checker *checker);

void wsh_lds_range_report(wsh_checker *checker, const wsh_lds_overrun *overrun);

#endif
