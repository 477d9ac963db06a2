// Following barriers, and checking each access to LDS against those before it: see races.h.
#include "check/checker.h"
#include "emu/memory/barrier.h"

#include <stdio.h>

// One access to a dword. A ticket of 0 means that there was none, and lies before any barrier.
typedef struct stamp {
    uint32_t ticket : 31, atomic : 1;
    uint32_t site : WSH_SITE_ID_BITS, wave : 5, bytes : 4, queue : 3;
} stamp;

// Reads by two different waves, so that one of them is not the next writer's own.
typedef struct readers {
    stamp last, other;
} readers;

// A load that is not yet in the dwords' stamps. Most never are: a barrier comes before any store could meet
// them.
typedef struct logged_load {
    stamp made;
    uint32_t barriers; // that its wave had arrived at
    uint32_t start, end, size;
    uint64_t blocks, lanes;
    uint64_t addresses[WSH_MAX_LANES];
} logged_load;

enum { LONGEST_LOG = 1024 };

static size_t log_length(const wsh_checker *checker) {
    return checker->shadows[WSH_SHADOW_LDS_LOG].used / sizeof(logged_load);
}

// LDS is cut into at most 64 blocks, which let most accesses pass without a look at their dwords. This is the
// last write to a block by one wave.
typedef struct block_write {
    uint32_t tickets[WSH_LDS_QUEUE_COUNT];
} block_write;

enum { LEAST_BLOCK_BITS = 9, BLOCK_COUNT_BITS = 6 };

WSH_INLINE uint64_t blocks_of(const wsh_checker *checker, const wsh_access *access) {
    const uint32_t last_address = checker->wave->group->lds_size - 1;
    const unsigned bits = 32 - __builtin_clz(last_address >> BLOCK_COUNT_BITS | wsh_ones(LEAST_BLOCK_BITS));
    return (UINT64_C(2) << ((access->end - 1) >> bits)) - (UINT64_C(1) << (access->start >> bits));
}

// Barriers.

static wsh_horizon horizon_of(const wsh_queues *queues) {
    wsh_horizon horizon;
    for (wsh_queue_id id = 0; id < WSH_LDS_QUEUE_COUNT; id++) {
        horizon.issued[id] = queues->issued[id];
        horizon.finished[id] = wsh_finished(queues, id);
    }
    return horizon;
}

static void arrive(wsh_wave_checks *checks) {
    checks->barriers.at_arrival[++checks->barriers.arrived % 2] = horizon_of(&checks->hazards.queues);
}

WSH_INLINE bool has_finished(const wsh_checker *checker, stamp access) {
    return access.ticket <= checker->checks->barriers.seen[access.wave].finished[access.queue];
}

// Drops the loads that finished before the barrier, unless a wave that has signalled it may still store
// before it waits.
static void prune_log(wsh_checker *checker) {
    uint32_t passed = checker->checks->barriers.passed;
    logged_load *log = checker->shadows[WSH_SHADOW_LDS_LOG].data;
    if (!log_length(checker) || log[0].barriers >= passed) return;
    uint64_t at_rest = wsh_waiting_waves(checker) | checker->wave->group->barriers.ended;
    for (unsigned wave = 0; wave < checker->wave_count; wave++)
        if (!(at_rest >> wave & 1) && wsh_checks_of(checker, wave)->barriers.passed < passed) return;
    logged_load *kept = log;
    uint64_t blocks = 0;
    for (const logged_load *load = log, *end = log + log_length(checker); load < end; load++) {
        if (load->barriers < passed && has_finished(checker, load->made)) continue;
        blocks |= load->blocks;
        if (kept != load) *kept = *load;
        kept++;
    }
    wsh_group_checks_of(checker)->logged_blocks = blocks;
    checker->shadows[WSH_SHADOW_LDS_LOG].used = (kept - log) * sizeof *log;
}

// A wave that never arrived has ended, or else the barrier is a named one, whose members are not followed.
// Either way all that it has done counts as seen.
static void pass(wsh_checker *checker, bool of_group) {
    wsh_barrier_view *own = &checker->checks->barriers;
    own->passed += of_group;
    for (unsigned wave = 0; wave < checker->wave_count; wave++) {
        const wsh_wave_checks *other = wsh_checks_of(checker, wave);
        bool arrived = of_group && other->barriers.arrived >= own->passed;
        own->seen[wave] =
            arrived ? other->barriers.at_arrival[own->passed % 2] : horizon_of(&other->hazards.queues);
    }
    prune_log(checker);
}

static bool is_of_group(const wsh_checker *checker, const wsh_op *op) {
    return wsh_trait(&op->inst, barrier) == WSH_BARRIER_meet ||
           wsh_barrier_id(checker->wave, op) == WSH_GROUP_BARRIER;
}

void wsh_races_before(wsh_checker *checker, const wsh_op *op) {
    wsh_barrier_trait action = wsh_trait(&op->inst, barrier);
    bool signals =
        action == WSH_BARRIER_meet || action == WSH_BARRIER_signal || action == WSH_BARRIER_signal_first;
    if (signals && is_of_group(checker, op)) arrive(checker->checks);
}

void wsh_races_after(wsh_checker *checker, const wsh_op *op) {
    wsh_barrier_trait action = wsh_trait(&op->inst, barrier);
    if (action == WSH_BARRIER_meet || action == WSH_BARRIER_wait) pass(checker, is_of_group(checker, op));
}

// Accesses.

static const char *verb_of(const wsh_access *access) {
    return access->kind == WSH_LOAD ? "reads" : access->kind == WSH_STORE ? "writes" : "updates";
}

static void report(wsh_checker *checker, const wsh_access *access, uint32_t dword, stamp earlier,
                   bool wrote) {
    bool barrier_between =
        earlier.ticket <= checker->checks->barriers.seen[earlier.wave].issued[earlier.queue];
    const wsh_site *first = wsh_site_with_id(&checker->sites, earlier.site);
    // AMD's GEMMs for gfx950 count on a load from memory into LDS being slower than a load from LDS.
    bool is_slower = !wrote && earlier.queue == WSH_QUEUE_LDS && checker->site->traits & WSH_IS_TO_LDS;
    wsh_rule_id rule = !barrier_between ? WSH_RULE_lds_race
                       : is_slower      ? WSH_RULE_lds_order
                                        : WSH_RULE_barrier_wait;
    wsh_check_finding *finding = wsh_finding_new(checker, rule, first, earlier.wave);
    if (!finding) return;
    snprintf(finding->message, sizeof finding->message, "wave %u %s LDS 0x%x, which wave %u %s, %s",
             checker->wave->index_in_group, verb_of(access), 4 * dword, earlier.wave,
             wrote ? "wrote" : "read", barrier_between ? "but did not wait for" : "with no barrier between");
    wsh_text fix = wsh_text_in(finding->fix, sizeof finding->fix);
    wsh_text_add(&fix, "needs ");
    wsh_name_wait(checker, earlier.queue, 0, &fix);
    if (barrier_between)
        wsh_text_add(&fix, " before the barrier");
    else if (wsh_has(checker->target, split_wait_counters))
        wsh_text_add(&fix, ", `s_barrier_signal -1` and `s_barrier_wait -1`");
    else
        wsh_text_add(&fix, " and `s_barrier`");
}

WSH_INLINE bool is_own_pending(const wsh_checker *checker, stamp earlier, stamp now) {
    return earlier.queue != now.queue &&
           earlier.ticket > wsh_finished(&checker->checks->hazards.queues, earlier.queue);
}

static void report_own(wsh_checker *checker, const wsh_access *access, uint32_t dword, stamp earlier) {
    wsh_queues *queues = &checker->checks->hazards.queues;
    wsh_memo_leave(checker);
    wsh_request request = {.site = wsh_site_with_id(&checker->sites, earlier.site),
                           .number = earlier.ticket,
                           .queue = earlier.queue};
    char subject[32];
    snprintf(subject, sizeof subject, "LDS 0x%x", 4 * dword);
    wsh_report_missing_wait(checker, queues, &request, subject,
                            access->kind == WSH_LOAD ? "read" : "overwritten");
    wsh_queues_settle(queues, &request);
}

// A wave's own accesses keep their order within a queue, and a copy into LDS is too slow to pass an LDS
// instruction. An atomic races only with a plain store: a load that is meant to be atomic is an ordinary
// instruction.
WSH_INLINE void check_write(wsh_checker *checker, const wsh_access *access, uint32_t dword, stamp write,
                            stamp now) {
    if (!(write.bytes & now.bytes) || (write.atomic && access->kind != WSH_STORE)) return;
    if (write.wave == now.wave) {
        if ((write.queue != WSH_QUEUE_LDS || access->kind == WSH_LOAD) && is_own_pending(checker, write, now))
            report_own(checker, access, dword, write);
    } else if (!has_finished(checker, write)) {
        report(checker, access, dword, write, true);
    }
}

// Whether a read is sure to come before the running store. LDS takes its own instructions in the order that
// they were issued, but a barrier does not keep a copy behind a read that is still in flight.
WSH_INLINE bool reads_first(const wsh_checker *checker, stamp read, stamp now) {
    if (read.wave == now.wave) return read.queue == WSH_QUEUE_LDS || !is_own_pending(checker, read, now);
    if (read.queue != WSH_QUEUE_LDS || now.queue != WSH_QUEUE_LDS) return has_finished(checker, read);
    return read.ticket <= checker->checks->barriers.seen[read.wave].issued[WSH_QUEUE_LDS];
}

WSH_INLINE void check_read(wsh_checker *checker, const wsh_access *access, uint32_t dword, stamp read,
                           stamp now) {
    if (!(read.bytes & now.bytes) || reads_first(checker, read, now)) return;
    if (read.wave == now.wave)
        report_own(checker, access, dword, read);
    else
        report(checker, access, dword, read, false);
}

// The stamp for those bytes of a dword that lie in [start, end).
WSH_INLINE stamp part_of(stamp whole, uint32_t dword, uint32_t start, uint32_t end) {
    uint32_t low = WSH_MAX(start, 4 * dword) - 4 * dword, high = WSH_MIN(end - 4 * dword, 4);
    whole.bytes = (1U << high) - (1U << low);
    return whole;
}

// The lanes of one instruction may share a dword, each with bytes of its own.
WSH_INLINE stamp merged(stamp old, stamp now) {
    if (old.ticket == now.ticket && old.wave == now.wave && old.queue == now.queue) now.bytes |= old.bytes;
    return now;
}

static void stamp_logged_load(const wsh_checker *checker, const logged_load *load) {
    readers *reads = checker->shadows[WSH_SHADOW_LDS_READS].data;
    const stamp whole = load->made;
    WSH_EACH_BIT (lane, load->lanes) {
        const uint32_t start = load->addresses[lane], end = start + load->size;
        const bool is_whole = (start | end) % 4 == 0;
        for (uint32_t dword = start / 4; 4 * dword < end; dword++) {
            readers *read = &reads[dword];
            if (read->last.wave != whole.wave) read->other = read->last;
            read->last = is_whole ? whole : merged(read->last, part_of(whole, dword, start, end));
        }
    }
}

static void empty_log(wsh_checker *checker) {
    const logged_load *log = checker->shadows[WSH_SHADOW_LDS_LOG].data;
    for (size_t i = 0; i < log_length(checker); i++)
        if (wsh_checker_reach(checker, WSH_SHADOW_LDS_READS, (log[i].end + 3) / 4 * sizeof(readers)))
            stamp_logged_load(checker, &log[i]);
    checker->shadows[WSH_SHADOW_LDS_LOG].used = 0;
    wsh_group_checks_of(checker)->logged_blocks = 0;
}

WSH_INLINE void log_load(wsh_checker *checker, const wsh_access *access, stamp now, uint64_t blocks) {
    if (log_length(checker) == LONGEST_LOG) empty_log(checker);
    logged_load *load = wsh_shadow_append(&checker->shadows[WSH_SHADOW_LDS_LOG], sizeof *load);
    if (!load) {
        (void)wsh_no_memory(&checker->failure);
        return;
    }
    wsh_group_checks_of(checker)->logged_blocks |= blocks;
    load->blocks = blocks;
    load->made = now;
    load->barriers = checker->checks->barriers.arrived;
    load->start = access->start;
    load->end = access->end;
    load->size = access->size;
    load->lanes = access->lanes;
    memcpy(load->addresses, access->addresses, checker->wave->lanes * sizeof *access->addresses);
}

static bool may_meet_logged_load(const wsh_checker *checker, const wsh_access *access, stamp now,
                                 uint64_t blocks) {
    if (!(wsh_group_checks_of(checker)->logged_blocks & blocks)) return false;
    const logged_load *log = checker->shadows[WSH_SHADOW_LDS_LOG].data;
    for (const logged_load *load = log, *end = log + log_length(checker); load < end; load++)
        if (load->start < access->end && access->start < load->end && !reads_first(checker, load->made, now))
            return true;
    return false;
}

static bool sees_writes_to(const wsh_checker *checker, unsigned block) {
    const block_write *writes = checker->shadows[WSH_SHADOW_LDS_BLOCK_WRITES].data;
    for (unsigned wave = 0; wave < checker->wave_count; wave++) {
        const uint32_t *tickets = writes[block * checker->wave_count + wave].tickets;
        const bool is_own = wave == checker->wave->index_in_group;
        const uint32_t *finished = checker->checks->barriers.seen[wave].finished;
        for (wsh_queue_id id = is_own ? WSH_QUEUE_VMEM : WSH_QUEUE_LDS; id < WSH_LDS_QUEUE_COUNT; id++)
            if (tickets[id] > (is_own ? wsh_finished(&checker->checks->hazards.queues, id) : finished[id]))
                return false;
    }
    return true;
}

// Whether an LDS instruction that loads from these blocks comes after all writes to them. For a block, that
// holds until some wave writes there again.
static bool sees_writes(const wsh_checker *checker, uint64_t blocks) {
    uint64_t *unseen = &checker->checks->barriers.unseen_blocks;
    WSH_EACH_BIT (block, blocks & *unseen) {
        if (!sees_writes_to(checker, block)) return false;
        *unseen &= ~(UINT64_C(1) << block);
    }
    return true;
}

static void note_write(wsh_checker *checker, stamp now, uint64_t blocks) {
    const size_t waves = checker->wave_count, block_count = 64 - __builtin_clzll(blocks);
    block_write *writes =
        wsh_checker_reach(checker, WSH_SHADOW_LDS_BLOCK_WRITES, block_count * waves * sizeof *writes);
    if (!writes) return;
    WSH_EACH_BIT (block, blocks) writes[block * waves + now.wave].tickets[now.queue] = now.ticket;
    for (unsigned wave = 0; wave < waves; wave++)
        wsh_checks_of(checker, wave)->barriers.unseen_blocks |= blocks;
}

// All that is known of one dword. It has no readers past those that the log has been emptied into.
static void check_dword(wsh_checker *checker, const wsh_access *access, uint32_t dword, stamp write,
                        const readers *read, stamp now) {
    check_write(checker, access, dword, write, now);
    if (!read) return;
    check_read(checker, access, dword, read->last, now);
    check_read(checker, access, dword, read->other, now);
}

WSH_INLINE bool is_same(stamp a, stamp b) { return memcmp(&a, &b, sizeof a) == 0; }

// Neighbouring dwords mostly have the same past, and a second look at that would find nothing new.
WSH_INLINE void check_lanes(wsh_checker *checker, const wsh_access *access, stamp *writes, stamp now,
                            bool is_whole, bool stores, size_t read_dwords) {
    const readers *reads = checker->shadows[WSH_SHADOW_LDS_READS].data;
    const uint64_t *addresses = access->addresses;
    const uint32_t size = access->size;
    stamp checked_write = {0};
    readers checked_reads = {0};
    WSH_EACH_BIT (lane, access->lanes) {
        const uint32_t start = addresses[lane], end = start + size;
        for (size_t dword = start / 4; 4 * dword < end; dword++) {
            const stamp write = writes[dword], part = is_whole ? now : part_of(now, dword, start, end);
            const readers *read = dword < read_dwords ? &reads[dword] : NULL;
            const bool is_known =
                is_same(write, checked_write) && (!read || (is_same(read->last, checked_reads.last) &&
                                                            is_same(read->other, checked_reads.other)));
            if (!is_whole || !is_known) {
                check_dword(checker, access, dword, write, read, part);
                checked_write = write;
                if (read) checked_reads = *read;
            }
            if (stores) writes[dword] = is_whole ? now : merged(write, part);
        }
    }
}

static void check_dwords(wsh_checker *checker, const wsh_access *access, stamp now) {
    stamp *writes = wsh_checker_reach(checker, WSH_SHADOW_LDS_WRITES, (access->end + 3) / 4 * sizeof *writes);
    if (!writes) return;
    const size_t read_dwords =
        access->kind == WSH_STORE ? checker->shadows[WSH_SHADOW_LDS_READS].used / sizeof(readers) : 0;
    const bool stores = access->kind != WSH_LOAD;
    if (!access->is_dwords)
        check_lanes(checker, access, writes, now, false, stores, read_dwords);
    else if (!stores)
        check_lanes(checker, access, writes, now, true, false, 0);
    else if (!read_dwords)
        check_lanes(checker, access, writes, now, true, true, 0);
    else
        check_lanes(checker, access, writes, now, true, true, read_dwords);
}

static void follow_write(wsh_checker *checker, const wsh_access *access, stamp now, uint64_t blocks) {
    now.atomic = access->kind == WSH_ATOMIC;
    if (access->kind == WSH_STORE && may_meet_logged_load(checker, access, now, blocks)) empty_log(checker);
    check_dwords(checker, access, now);
    note_write(checker, now, blocks);
}

void wsh_races_access(wsh_checker *checker, const wsh_access *access) {
    const wsh_queue_id queue = wsh_lds_queue(checker->site);
    const uint64_t blocks = blocks_of(checker, access);
    const stamp now = {.ticket = checker->checks->hazards.queues.issued[queue] + 1,
                       .site = checker->site->id,
                       .wave = checker->wave->index_in_group,
                       .bytes = 0xf,
                       .queue = queue};
    if (access->kind != WSH_LOAD) {
        follow_write(checker, access, now, blocks);
        return;
    }
    const bool may_be_unseen = checker->checks->barriers.unseen_blocks & blocks;
    if (queue != WSH_QUEUE_LDS || (may_be_unseen && !sees_writes(checker, blocks)))
        check_dwords(checker, access, now);
    if (queue != WSH_QUEUE_LDS || checker->wave_count > 1) log_load(checker, access, now, blocks);
}
