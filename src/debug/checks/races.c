#include "debug/monitor.h"

#include <stdio.h>

// One access to a dword. A ticket of 0 means that there was none, and lies before any barrier.
typedef struct stamp {
    uint32_t ticket;
    uint32_t site : WSH_SITE_ID_BITS, wave : 5, bytes : 4, queue : 2, atomic : 1;
} stamp;

// Reads by two different waves, so that one of them is not the next writer's own.
typedef struct readers {
    stamp last, other;
} readers;

// Barriers.

enum { GROUP_BARRIER = -1, BARRIER_ID_BITS = 5 };

static bool names_group_barrier(const wsh_monitor *monitor, const wsh_op *op) {
    uint64_t id = wsh_read_operand(monitor->wave, &op->operands[WSH_SRC0], 0);
    return wsh_sign_extend(id, BARRIER_ID_BITS) == GROUP_BARRIER;
}

static wsh_horizon horizon_of(const wsh_counters *counters) {
    wsh_horizon horizon = {.issued = counters->issued};
    for (wsh_queue_id id = 0; id < WSH_QUEUE_COUNT; id++) horizon.finished[id] = wsh_finished(counters, id);
    return horizon;
}

static void arrive(wsh_wave_checks *checks) {
    checks->barriers.at_arrival[++checks->barriers.arrived % 2] = horizon_of(&checks->counters);
}

// A wave that never arrived has ended, or else the barrier is a named one, whose members are not followed.
// Either way all that it has done counts as seen.
static void pass(wsh_monitor *monitor, bool of_group) {
    wsh_barrier_view *own = &monitor->checks->barriers;
    own->passed += of_group;
    for (unsigned wave = 0; wave < monitor->wave_count; wave++) {
        const wsh_wave_checks *other = wsh_checks_of(monitor, wave);
        bool arrived = of_group && other->barriers.arrived >= own->passed;
        own->seen[wave] =
            arrived ? other->barriers.at_arrival[own->passed % 2] : horizon_of(&other->counters);
    }
}

void wsh_races_before(wsh_monitor *monitor, const wsh_op *op) {
    wsh_opcode_id id = op->inst.opcode->id;
    bool signals = id == WSH_OP_s_barrier_signal || id == WSH_OP_s_barrier_signal_isfirst;
    if (id == WSH_OP_s_barrier || (signals && names_group_barrier(monitor, op))) arrive(monitor->checks);
}

void wsh_races_after(wsh_monitor *monitor, const wsh_op *op) {
    wsh_opcode_id id = op->inst.opcode->id;
    if (id == WSH_OP_s_barrier) pass(monitor, true);
    if (id == WSH_OP_s_barrier_wait) pass(monitor, names_group_barrier(monitor, op));
}

// Accesses.

static const char *verb_of(const wsh_access *access) {
    return access->kind == WSH_LOAD ? "reads" : access->kind == WSH_STORE ? "writes" : "updates";
}

static void report(wsh_monitor *monitor, const wsh_access *access, uint32_t dword, stamp earlier,
                   bool wrote) {
    bool barrier_between = earlier.ticket <= monitor->checks->barriers.seen[earlier.wave].issued;
    const wsh_site *first = wsh_site_with_id(&monitor->sites, earlier.site);
    wsh_check_finding *finding =
        wsh_finding_new(monitor, barrier_between ? WSH_FINDING_WAIT : WSH_FINDING_RACE, first, earlier.wave);
    if (!finding) return;
    snprintf(finding->message, sizeof finding->message, "wave %u %s LDS 0x%x, which wave %u %s, %s",
             monitor->wave->index_in_group, verb_of(access), 4 * dword, earlier.wave,
             wrote ? "wrote" : "read", barrier_between ? "but did not wait for" : "with no barrier between");
    wsh_text fix = wsh_text_in(finding->fix, sizeof finding->fix);
    wsh_text_add(&fix, "needs ");
    wsh_name_wait(monitor->target, wrote ? earlier.queue : WSH_QUEUE_LDS, 0, &fix);
    if (barrier_between)
        wsh_text_add(&fix, " before the barrier");
    else if (wsh_has(monitor->target, split_wait_counters))
        wsh_text_add(&fix, ", `s_barrier_signal -1` and `s_barrier_wait -1`");
    else
        wsh_text_add(&fix, " and `s_barrier`");
}

// A wave's own accesses keep their order, except that a load into LDS lands when it likes.
static void check_own_write(wsh_monitor *monitor, const wsh_access *access, uint32_t dword, stamp write,
                            stamp now) {
    if (write.queue == now.queue || write.ticket <= wsh_finished(&monitor->checks->counters, write.queue))
        return;
    char subject[32];
    snprintf(subject, sizeof subject, "LDS 0x%x", 4 * dword);
    wsh_report_missing_wait(monitor, write.queue, write.ticket, subject,
                            access->kind == WSH_LOAD ? "read" : "overwritten");
}

// An atomic races only with a plain store: a load that is meant to be atomic is an ordinary instruction.
WSH_INLINE void check_write(wsh_monitor *monitor, const wsh_access *access, uint32_t dword, stamp write,
                            stamp now) {
    if (!(write.bytes & now.bytes)) return;
    if (write.wave == now.wave) {
        if (write.queue != WSH_QUEUE_LDS) check_own_write(monitor, access, dword, write, now);
    } else if (write.ticket > monitor->checks->barriers.seen[write.wave].finished[write.queue]) {
        if (!write.atomic || access->kind == WSH_STORE) report(monitor, access, dword, write, true);
    }
}

WSH_INLINE void check_read(wsh_monitor *monitor, const wsh_access *access, uint32_t dword, stamp read,
                           stamp now) {
    if (!now.atomic && read.wave != now.wave && read.bytes & now.bytes &&
        read.ticket > monitor->checks->barriers.seen[read.wave].issued)
        report(monitor, access, dword, read, false);
}

// The bytes of a dword that lie in [start, end), a bit for each.
WSH_INLINE unsigned bytes_within(uint32_t dword, uint32_t start, uint32_t end) {
    uint32_t low = WSH_MAX(start, 4 * dword) - 4 * dword, high = WSH_MIN(end - 4 * dword, 4);
    return (1U << high) - (1U << low);
}

// The lanes of one instruction may share a dword, each with bytes of its own.
WSH_INLINE stamp merged(stamp old, stamp now) {
    if (old.ticket == now.ticket && old.wave == now.wave) now.bytes |= old.bytes;
    return now;
}

void wsh_races_access(wsh_monitor *monitor, const wsh_access *access) {
    const wsh_site *site = monitor->site;
    bool alone = monitor->wave_count == 1;
    if (alone && !monitor->shadows[WSH_SHADOW_LDS_WRITES].used && wsh_lds_queue(site) == WSH_QUEUE_LDS) return;
    size_t dwords = (wsh_access_end(access) + 3) / 4;
    stamp *writes = wsh_monitor_reach(monitor, WSH_SHADOW_LDS_WRITES, dwords * sizeof *writes);
    readers *reads = wsh_monitor_reach(monitor, WSH_SHADOW_LDS_READS, dwords * sizeof *reads);
    if (!writes || !reads) return;

    stamp now = {.ticket = monitor->checks->counters.issued + 1,
                 .site = site->id,
                 .wave = monitor->wave->index_in_group,
                 .queue = wsh_lds_queue(site),
                 .atomic = access->kind == WSH_ATOMIC};
    uint32_t previous = UINT32_MAX;
    WSH_EACH_BIT (lane, access->lanes) {
        uint32_t start = access->addresses[lane], end = start + access->size;
        if (start == previous) continue;
        previous = start;
        for (uint32_t dword = start / 4; 4 * dword < end; dword++) {
            now.bytes = bytes_within(dword, start, end);
            check_write(monitor, access, dword, writes[dword], now);
            readers *read = &reads[dword];
            if (access->kind == WSH_LOAD) {
                if (read->last.wave != now.wave) read->other = read->last;
                read->last = merged(read->last, now);
            } else {
                check_read(monitor, access, dword, read->last, now);
                check_read(monitor, access, dword, read->other, now);
                writes[dword] = merged(writes[dword], now);
            }
        }
    }
}
