// The ordering rules are those of Vega 4.4, CDNA3 4.4, RDNA3 5.6, RDNA4 5.7.1 and CDNA5 5.7.1.
#include "check/checker.h"
#include "isa/waitcnt.h"

#include <stdio.h>

static wsh_request *request_at(wsh_queue *queue, unsigned age_rank) {
    return &queue->requests[(queue->oldest + age_rank) % WSH_QUEUE_SIZE];
}

static void count_pending(wsh_counters *counters, wsh_range fills, int change) {
    for (unsigned i = 0; i < fills.count; i++) counters->pending[fills.first + i] += change;
    if (fills.count) counters->loading += change;
}

WSH_INLINE void drain(wsh_counters *counters, wsh_queue_id id, unsigned left) {
    wsh_queue *queue = &counters->queues[id];
    for (; queue->count > left; queue->count--, queue->oldest++)
        count_pending(counters, request_at(queue, 0)->fills, -1);
}

uint32_t wsh_finished(const wsh_counters *counters, wsh_queue_id id) {
    const wsh_queue *queue = &counters->queues[id];
    return queue->count ? queue->requests[queue->oldest % WSH_QUEUE_SIZE].ticket - 1 : counters->issued;
}

wsh_queue_id wsh_lds_queue(const wsh_site *site) {
    if (site->traits & WSH_IS_ASYNC) return WSH_QUEUE_ASYNC;
    return site->traits & WSH_IS_TO_LDS ? WSH_QUEUE_VMEM : WSH_QUEUE_LDS;
}

// The most that a queue's counter can hold. The hardware holds an instruction back rather than overflow it.
unsigned wsh_queue_depth(const wsh_target *target, wsh_queue_id id) {
    if (id == WSH_QUEUE_SCALAR || wsh_has(target, split_wait_counters)) return WSH_QUEUE_SIZE - 1;
    return wsh_waitcnt_max(target, id == WSH_QUEUE_LDS ? WSH_LGKMCNT : WSH_VMCNT);
}

// Issuing.

static void enqueue(wsh_checker *checker, wsh_queue_id id, bool fills_registers) {
    wsh_counters *counters = &checker->checks->counters;
    wsh_queue *queue = &counters->queues[id];
    const wsh_site *site = checker->site;
    wsh_range fills = fills_registers ? site->operands[WSH_DST] : (wsh_range){0};
    *request_at(queue, queue->count++) =
        (wsh_request){site, id == WSH_QUEUE_SCALAR ? UINT64_MAX : checker->exec, counters->issued, fills,
                      checker->loaded_halves};
    count_pending(counters, fills, 1);
    drain(counters, id, checker->queue_depths[id]);
}

static bool counts_as_load(const wsh_target *target, const wsh_site *site) {
    return !wsh_has(target, store_counter) || site->operands[WSH_DST].count || site->traits & WSH_IS_TO_LDS ||
           wsh_site_opcode(site) == WSH_OP_global_inv;
}

// A flat instruction raises both counters, but its registers wait only for the memory that it reached. Up to
// gfx9 the other counter may drop at once, out of turn, so there it takes no place in the queue.
static void issue_flat(wsh_checker *checker) {
    bool reached_lds = checker->spaces & 1U << WSH_SPACE_LDS;
    bool reached_memory = checker->spaces != 1U << WSH_SPACE_LDS;
    bool in_turn = wsh_has(checker->target, store_counter);
    if (reached_lds || in_turn) enqueue(checker, WSH_QUEUE_LDS, reached_lds);
    if ((reached_memory || in_turn) && counts_as_load(checker->target, checker->site))
        enqueue(checker, WSH_QUEUE_VMEM, reached_memory);
}

void wsh_counters_issue(wsh_checker *checker) {
    uint32_t traits = checker->site->traits;
    checker->checks->counters.issued++;
    if (traits & (WSH_IS_SMEM | WSH_IS_MESSAGE))
        enqueue(checker, WSH_QUEUE_SCALAR, true);
    else if (traits & WSH_IS_ASYNC)
        enqueue(checker, WSH_QUEUE_ASYNC, false);
    else if (traits & WSH_IS_DS)
        enqueue(checker, WSH_QUEUE_LDS, true);
    else if (traits & WSH_IS_FLAT)
        issue_flat(checker);
    else if (counts_as_load(checker->target, checker->site))
        enqueue(checker, WSH_QUEUE_VMEM, true);
}

// Waiting.

enum { NO_WAIT = UINT8_MAX };

static void read_waitcnt(const wsh_inst *inst, uint8_t waits[WSH_QUEUE_COUNT]) {
    uint32_t immediate = wsh_inst_field(inst, WSH_FIELD_simm16);
    if (wsh_has(inst->target, split_wait_counters)) {
        memset(waits, 0, WSH_QUEUE_COUNT);
        return;
    }
    waits[WSH_QUEUE_VMEM] = wsh_waitcnt_get(inst->target, WSH_VMCNT, immediate);
    waits[WSH_QUEUE_LDS] = waits[WSH_QUEUE_SCALAR] = wsh_waitcnt_get(inst->target, WSH_LGKMCNT, immediate);
}

void wsh_counters_prepare(wsh_site *site) {
    const wsh_inst *inst = &site->inst;
    uint8_t *waits = memset(site->waits, NO_WAIT, sizeof site->waits);
    uint32_t simm16 = wsh_inst_field(inst, WSH_FIELD_simm16);
    switch (wsh_site_opcode(site)) {
    case WSH_OP_s_waitcnt: read_waitcnt(inst, waits); break;
    case WSH_OP_s_waitcnt_lgkmcnt:
        waits[WSH_QUEUE_LDS] = waits[WSH_QUEUE_SCALAR] = wsh_wait_count(simm16);
        break;
    case WSH_OP_s_waitcnt_vmcnt:
    case WSH_OP_s_wait_loadcnt: waits[WSH_QUEUE_VMEM] = wsh_wait_count(simm16); break;
    case WSH_OP_s_wait_kmcnt: waits[WSH_QUEUE_SCALAR] = wsh_wait_count(simm16); break;
    case WSH_OP_s_wait_asynccnt: waits[WSH_QUEUE_ASYNC] = wsh_wait_count(simm16); break;
    case WSH_OP_s_wait_dscnt:
    case WSH_OP_s_wait_storecnt_dscnt: waits[WSH_QUEUE_LDS] = wsh_wait_count(simm16); break;
    case WSH_OP_s_wait_loadcnt_dscnt:
        waits[WSH_QUEUE_VMEM] = wsh_first_wait_count(simm16);
        waits[WSH_QUEUE_LDS] = wsh_wait_count(simm16);
        break;
    case WSH_OP_s_endpgm:
    case WSH_OP_s_wait_idle: memset(waits, 0, sizeof site->waits); break;
    default: return;
    }
    site->traits |= WSH_IS_WAIT;
}

void wsh_counters_wait(wsh_checker *checker) {
    const wsh_site *site = checker->site;
    // gfx10's s_waitcnt_vmcnt and its kin add a register to the immediate.
    unsigned added =
        site->read_count ? wsh_wait_count(checker->wave->scalars[site->touches[0].range.first]) : 0;
    for (wsh_queue_id id = 0; id < WSH_QUEUE_COUNT; id++) {
        unsigned left = site->waits[id] + added;
        // Scalar loads come back in any order, so only a count of 0 says anything of them.
        if (id != WSH_QUEUE_SCALAR || left == 0) drain(&checker->checks->counters, id, left);
    }
}

// Checking.

void wsh_name_wait(const wsh_target *target, wsh_queue_id id, unsigned count, wsh_text *text) {
    static const struct {
        const char *combined, *split;
    } names[WSH_QUEUE_COUNT] = {
        [WSH_QUEUE_SCALAR] = {"lgkmcnt", "kmcnt"},
        [WSH_QUEUE_LDS] = {"lgkmcnt", "dscnt"},
        [WSH_QUEUE_VMEM] = {"vmcnt", "loadcnt"},
        [WSH_QUEUE_ASYNC] = {"asynccnt", "asynccnt"},
    };
    if (wsh_has(target, split_wait_counters))
        wsh_text_printf(text, "`s_wait_%s %u`", names[id].split, count);
    else
        wsh_text_printf(text, "`s_waitcnt %s(%u)`", names[id].combined, count);
}

void wsh_report_missing_wait(wsh_checker *checker, wsh_queue_id id, uint32_t ticket, const char *subject,
                             const char *verb) {
    wsh_counters *counters = &checker->checks->counters;
    wsh_queue *queue = &counters->queues[id];
    unsigned rank = 0;
    while (rank + 1 < queue->count && request_at(queue, rank)->ticket != ticket) rank++;
    unsigned later = id == WSH_QUEUE_SCALAR ? 0 : queue->count - 1 - rank;
    wsh_check_finding *finding =
        wsh_finding_new(checker, WSH_RULE_wait, request_at(queue, rank)->site, checker->wave->index_in_group);
    if (finding) {
        snprintf(finding->message, sizeof finding->message, "%s is %s before its load has been waited for",
                 subject, verb);
        wsh_text fix = wsh_text_in(finding->fix, sizeof finding->fix);
        wsh_text_add(&fix, "needs ");
        wsh_name_wait(checker->target, id, later, &fix);
        if (id == WSH_QUEUE_SCALAR && queue->count > 1)
            wsh_text_add(&fix, ": scalar loads return in any order");
    }
    drain(counters, id, later);
}

// One load may follow another into a register if they share a queue that keeps order. From gfx12 on, vector
// loads are counted in order but may write their registers out of it.
static bool overwrites_in_turn(const wsh_site *site, wsh_queue_id id) {
    if (id == WSH_QUEUE_LDS) return site->traits & WSH_IS_DS;
    return id == WSH_QUEUE_VMEM && site->traits & WSH_IS_VMEM &&
           !wsh_has(site->inst.target, split_wait_counters);
}

static const wsh_touch *clash(const wsh_checker *checker, wsh_queue_id id, const wsh_request *request) {
    const wsh_site *site = checker->site;
    uint64_t lanes = site->traits & WSH_IS_CROSS_LANE || id == WSH_QUEUE_SCALAR ? UINT64_MAX : checker->exec;
    if (!(lanes & request->lanes)) return NULL;
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->touch_count; touch++) {
        if (!(touch->halves & request->halves) || !wsh_overlap(touch->range, request->fills).count) continue;
        if (touch->ports & WSH_PORT_IN || !overwrites_in_turn(site, id)) return touch;
    }
    return NULL;
}

// Waiting for the newest request that clashes covers the older ones.
static void check_queue(wsh_checker *checker, wsh_queue_id id) {
    wsh_queue *queue = &checker->checks->counters.queues[id];
    for (unsigned rank = queue->count; rank-- > 0;) {
        const wsh_request *request = request_at(queue, rank);
        const wsh_touch *touch = clash(checker, id, request);
        if (!touch) continue;
        wsh_name name = wsh_range_name(checker, wsh_overlap(touch->range, request->fills));
        wsh_report_missing_wait(checker, id, request->ticket, name.text,
                                touch->ports & WSH_PORT_IN ? "read" : "overwritten");
        return;
    }
}

void wsh_counters_before(wsh_checker *checker) {
    const wsh_site *site = checker->site;
    const uint8_t *pending = checker->checks->counters.pending;
    unsigned any = 0;
    for (unsigned i = 0; i < site->read_count + site->write_count; i++) {
        wsh_range range = site->touches[i].range;
        for (unsigned reg = range.first; reg < range.first + range.count; reg++) any |= pending[reg];
    }
    for (wsh_queue_id id = 0; any && id < WSH_QUEUE_COUNT; id++) check_queue(checker, id);
}
