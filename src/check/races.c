// Following barriers, and checking each access to LDS against those before it: see races.h.
#include "check/checker.h"
#include "emu/memory/barrier.h"

#include <stdio.h>

// One access to a dword. A ticket of 0 means that there was none, and lies before any barrier.
typedef union stamp {
    struct {
        uint32_t ticket : 31, atomic : 1;
        uint32_t site : WSH_SITE_ID_BITS, wave : 5, bytes : 4, queue : 3;
    };
    uint64_t bits;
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
    uint64_t lanes;
    uint32_t base, offsets[WSH_MAX_LANES];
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

enum { LEAST_BLOCK_BITS = 9, MOST_BLOCKS = 64 };

WSH_INLINE uint64_t blocks_of(const wsh_checker *checker, uint32_t start, uint32_t end) {
    const unsigned bits = checker->lds_block_bits;
    return (UINT64_C(2) << ((end - 1) >> bits)) - (UINT64_C(1) << (start >> bits));
}

void wsh_races_choose(wsh_checker *checker, uint32_t lds_size) {
    checker->lds_block_bits = LEAST_BLOCK_BITS;
    while (lds_size > (uint32_t)MOST_BLOCKS << checker->lds_block_bits) checker->lds_block_bits++;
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
        blocks |= blocks_of(checker, load->start, load->end);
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

// These work on a stamp's `bits`, since compilers take its fields apart one by one.
#define BITS_OF(...) ((stamp){{__VA_ARGS__}}.bits)

WSH_INLINE stamp with_bytes(stamp whole, unsigned bytes) {
    return (stamp){.bits = (whole.bits & ~BITS_OF(.bytes = 0xf)) | bytes * BITS_OF(.bytes = 1)};
}

WSH_INLINE bool is_same_wave(stamp a, stamp b) { return !((a.bits ^ b.bits) & BITS_OF(.wave = 31)); }

// The lanes of one instruction may share a dword, each with bytes of its own.
WSH_INLINE stamp merged(stamp old, stamp now) {
    const bool is_same = !((old.bits ^ now.bits) & BITS_OF(.ticket = INT32_MAX, .wave = 31, .queue = 7));
    return (stamp){.bits = now.bits | (is_same ? old.bits & BITS_OF(.bytes = 0xf) : 0)};
}

// The stamp for those bytes of a dword that lie in [start, end).
WSH_INLINE stamp part_of(stamp whole, uint32_t dword, uint32_t start, uint32_t end) {
    uint32_t low = WSH_MAX(start, 4 * dword) - 4 * dword, high = WSH_MIN(end - 4 * dword, 4);
    return with_bytes(whole, (1U << high) - (1U << low));
}

WSH_INLINE void note_read(readers *read, stamp made) {
    const readers old = *read;
    *read = (readers){made, {.bits = is_same_wave(old.last, made) ? old.other.bits : old.last.bits}};
}

static void stamp_logged_load(const wsh_checker *checker, const logged_load *load) {
    readers *reads = checker->shadows[WSH_SHADOW_LDS_READS].data;
    const stamp whole = load->made;
    const uint32_t base = load->base, size = load->size;
    WSH_EACH_BIT (lane, load->lanes) {
        const uint32_t start = base + load->offsets[lane], end = start + size;
        if (size == 4 && start % 4 == 0) {
            note_read(&reads[start / 4], whole);
            continue;
        }
        const bool is_whole = (start | end) % 4 == 0;
        for (uint32_t dword = start / 4; 4 * dword < end; dword++)
            note_read(&reads[dword],
                      is_whole ? whole : merged(reads[dword].last, part_of(whole, dword, start, end)));
    }
}

WSH_APART void empty_log(wsh_checker *checker) {
    const logged_load *log = checker->shadows[WSH_SHADOW_LDS_LOG].data;
    for (size_t i = 0; i < log_length(checker); i++)
        if (wsh_checker_reach(checker, WSH_SHADOW_LDS_READS, (log[i].end + 3) / 4 * sizeof(readers)))
            stamp_logged_load(checker, &log[i]);
    checker->shadows[WSH_SHADOW_LDS_LOG].used = 0;
    wsh_group_checks_of(checker)->logged_blocks = 0;
}

// An entry for the caller to give its addresses, or null if the load needs none or memory is short.
WSH_INLINE logged_load *log_load(wsh_checker *checker, stamp now, uint32_t start, uint32_t end) {
    if (now.queue == WSH_QUEUE_LDS && checker->wave_count == 1) return NULL;
    wsh_shadow *log = &checker->shadows[WSH_SHADOW_LDS_LOG];
    if (log->used == LONGEST_LOG * sizeof(logged_load)) empty_log(checker);
    logged_load *load = wsh_shadow_append(log, sizeof *load);
    if (!load) {
        (void)wsh_no_memory(&checker->failure);
        return NULL;
    }
    wsh_group_checks_of(checker)->logged_blocks |= blocks_of(checker, start, end);
    load->made = now;
    load->barriers = checker->checks->barriers.arrived;
    load->start = start;
    load->end = end;
    return load;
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

WSH_APART bool sees_writes_to(const wsh_checker *checker, unsigned block) {
    const block_write *writes = checker->shadows[WSH_SHADOW_LDS_BLOCK_WRITES].data;
    const wsh_wave_checks *own = checker->checks;
    const size_t waves = checker->wave_count, own_index = checker->wave->index_in_group;
    writes += block * waves;
    WSH_EACH_BIT (queue, wsh_group_checks_of(checker)->writing_queues) {
        if (queue != WSH_QUEUE_LDS &&
            writes[own_index].tickets[queue] > wsh_finished(&own->hazards.queues, queue))
            return false;
        for (size_t wave = 0; wave < waves; wave++)
            if (writes[wave].tickets[queue] > own->barriers.seen[wave].finished[queue] && wave != own_index)
                return false;
    }
    return true;
}

// Whether an LDS instruction that loads from these blocks comes after all writes to them. For a block, that
// holds until some wave writes there again.
WSH_INLINE bool sees_writes(const wsh_checker *checker, uint64_t blocks) {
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
    wsh_group_checks_of(checker)->writing_queues |= 1U << now.queue;
    WSH_EACH_BIT (block, blocks) writes[block * waves + now.wave].tickets[now.queue] = now.ticket;
    for (unsigned wave = 0; wave < waves; wave++)
        wsh_checks_of(checker, wave)->barriers.unseen_blocks |= blocks;
}

// `read` is null if no load can matter.
WSH_APART void check_dword(wsh_checker *checker, const wsh_access *access, uint32_t dword, stamp write,
                           const readers *read, stamp now) {
    check_write(checker, access, dword, write, now);
    if (!read) return;
    check_read(checker, access, dword, read->last, now);
    check_read(checker, access, dword, read->other, now);
}

WSH_INLINE bool is_plainly_earlier(const wsh_checker *checker, stamp write, stamp now) {
    return !((write.bits ^ now.bits) & BITS_OF(.wave = 31, .queue = 7)) || has_finished(checker, write);
}

WSH_INLINE void check_part(wsh_checker *checker, const wsh_access *access, stamp *writes,
                           const readers *reads, uint32_t dword, stamp part) {
    if (reads || !is_plainly_earlier(checker, writes[dword], part))
        check_dword(checker, access, dword, writes[dword], reads ? &reads[dword] : NULL, part);
    if (access->kind != WSH_LOAD) writes[dword] = merged(writes[dword], part);
}

WSH_APART void check_bytes(wsh_checker *checker, const wsh_access *access, stamp *writes,
                           const readers *reads, stamp now) {
    const uint32_t size = access->size, own_bytes = wsh_ones(WSH_MIN(size, 4));
    WSH_EACH_BIT (lane, access->lanes) {
        const uint32_t start = access->addresses[lane], end = start + size;
        if (start % 4 + size <= 4) {
            check_part(checker, access, writes, reads, start / 4, with_bytes(now, own_bytes << start % 4));
            continue;
        }
        for (uint32_t dword = start / 4; 4 * dword < end; dword++)
            check_part(checker, access, writes, reads, dword, part_of(now, dword, start, end));
    }
}

// Neighbouring dwords mostly have the same past, and a second look at that would find nothing new.
WSH_INLINE void check_whole(wsh_checker *checker, const wsh_access *access, stamp *writes,
                            const readers *reads, stamp now, size_t count, bool stores) {
    const uint64_t *addresses = access->addresses;
    uint64_t known_write = 0, known_last = 0, known_other = 0;
    WSH_EACH_BIT (lane, access->lanes) {
        const size_t first = addresses[lane] / 4;
        for (size_t dword = first; dword - first < count; dword++) {
            const bool is_known =
                writes[dword].bits == known_write &&
                (!reads || (reads[dword].last.bits == known_last && reads[dword].other.bits == known_other));
            if (__builtin_expect(!is_known, 0)) {
                if (reads || !is_plainly_earlier(checker, writes[dword], now))
                    check_dword(checker, access, dword, writes[dword], reads ? &reads[dword] : NULL, now);
                known_write = writes[dword].bits;
                known_last = reads ? reads[dword].last.bits : 0;
                known_other = reads ? reads[dword].other.bits : 0;
            }
            if (stores) writes[dword] = now;
        }
    }
}

WSH_APART void check_dwords(wsh_checker *checker, const wsh_access *access, stamp now) {
    const size_t end = (access->end + 3) / 4, count = access->size / 4;
    const bool needs_reads = access->kind == WSH_STORE && checker->shadows[WSH_SHADOW_LDS_READS].used;
    const readers *reads =
        needs_reads ? wsh_checker_reach(checker, WSH_SHADOW_LDS_READS, end * sizeof *reads) : NULL;
    stamp *writes = wsh_checker_reach(checker, WSH_SHADOW_LDS_WRITES, end * sizeof *writes);
    if (!writes) return;
    if (!access->is_dwords)
        check_bytes(checker, access, writes, reads, now);
    else if (access->kind == WSH_LOAD)
        check_whole(checker, access, writes, NULL, now, count, false);
    else if (reads)
        check_whole(checker, access, writes, reads, now, count, true);
    else if (count == 1)
        check_whole(checker, access, writes, NULL, now, 1, true);
    else
        check_whole(checker, access, writes, NULL, now, count, true);
}

WSH_INLINE stamp stamp_for(const wsh_checker *checker, wsh_queue_id queue) {
    return (stamp){.ticket = checker->checks->hazards.queues.issued[queue] + 1,
                   .site = checker->site->id,
                   .wave = checker->wave->index_in_group,
                   .bytes = 0xf,
                   .queue = queue};
}

void wsh_races_access(wsh_checker *checker, const wsh_access *access) {
    const uint64_t blocks = blocks_of(checker, access->start, access->end);
    stamp now = stamp_for(checker, wsh_lds_queue(checker->site));
    if (access->kind != WSH_LOAD) {
        now.atomic = access->kind == WSH_ATOMIC;
        if (!now.atomic && may_meet_logged_load(checker, access, now, blocks)) empty_log(checker);
        check_dwords(checker, access, now);
        note_write(checker, now, blocks);
        return;
    }
    if (now.queue != WSH_QUEUE_LDS || !sees_writes(checker, blocks)) check_dwords(checker, access, now);
    logged_load *logged = log_load(checker, now, access->start, access->end);
    if (!logged) return;
    logged->size = access->size;
    logged->lanes = access->lanes;
    logged->base = 0;
    WSH_EACH_BIT (lane, access->lanes) logged->offsets[lane] = access->addresses[lane];
}

bool wsh_races_take_load(wsh_checker *checker, const wsh_lds_load *load) {
    if (checker->site->queue != WSH_QUEUE_LDS) return false;
    const uint32_t least = load->least, reach = load->most + load->size;
    const uint32_t first = load->bases[0], last = load->bases[load->piece_count - 1];
    if (!sees_writes(checker, blocks_of(checker, WSH_MIN(first, last) + least, WSH_MAX(first, last) + reach)))
        return false;
    const stamp now = stamp_for(checker, WSH_QUEUE_LDS);
    for (unsigned piece = 0; piece < load->piece_count; piece++) {
        const uint32_t base = load->bases[piece];
        logged_load *logged = log_load(checker, now, base + least, base + reach);
        if (!logged) break;
        logged->size = load->size;
        logged->lanes = load->lanes;
        logged->base = base;
        memcpy(logged->offsets, load->offsets, 32 * sizeof *load->offsets);
        if (load->lanes >> 32) memcpy(logged->offsets + 32, load->offsets + 32, 32 * sizeof *load->offsets);
    }
    return true;
}
