// The ordering rules are those of Vega 4.4, CDNA3 4.4, RDNA3 5.6, RDNA4 5.7.1 and CDNA5 5.7.1.
#include "check/checker.h"
#include "isa/waitcnt.h"

#include <stdio.h>

void wsh_count_queue(wsh_counting *counting, unsigned queue, wsh_counter counter, unsigned depth) {
    counting->depths[queue] = depth;
    counting->counters[queue] = counter;
    counting->queues_of[counter] |= wsh_queue_bit(queue);
}

void wsh_counters_choose(wsh_counting *counting, const wsh_target *target) {
    static const wsh_counter counters[WSH_MEMORY_QUEUE_COUNT] = {
        [WSH_QUEUE_LDS] = WSH_COUNTER_DS,           [WSH_QUEUE_GDS] = WSH_COUNTER_DS,
        [WSH_QUEUE_VMEM] = WSH_COUNTER_LOAD,        [WSH_QUEUE_STORE] = WSH_COUNTER_STORE,
        [WSH_QUEUE_ASYNC_LOAD] = WSH_COUNTER_ASYNC, [WSH_QUEUE_ASYNC_STORE] = WSH_COUNTER_ASYNC,
        [WSH_QUEUE_TENSOR] = WSH_COUNTER_TENSOR,    [WSH_QUEUE_SCALAR] = WSH_COUNTER_KM,
        [WSH_QUEUE_SAMPLE] = WSH_COUNTER_SAMPLE,    [WSH_QUEUE_BVH] = WSH_COUNTER_BVH,
        [WSH_QUEUE_PARAMETER] = WSH_COUNTER_EXP,
    };
    *counting = (wsh_counting){0};
    for (unsigned queue = 0; queue < WSH_MEMORY_QUEUE_COUNT; queue++)
        wsh_count_queue(counting, queue, counters[queue],
                        queue == WSH_QUEUE_SCALAR ? WSH_ANY_ORDER : wsh_counter_max(target, counters[queue]));
}

// Preparing.

static wsh_queue_id vector_memory_queue(const wsh_site *site) {
    const wsh_target *target = site->inst.target;
    if (!wsh_has(target, store_counter)) return WSH_QUEUE_VMEM;
    if (site->traits & WSH_IS_STORE) return WSH_QUEUE_STORE;
    if (!(site->traits & WSH_IS_LOAD)) return WSH_MAX_QUEUES;
    if (!wsh_has(target, split_wait_counters)) return WSH_QUEUE_VMEM;
    return site->traits & WSH_IS_SAMPLE ? WSH_QUEUE_SAMPLE
           : site->traits & WSH_IS_BVH  ? WSH_QUEUE_BVH
                                        : WSH_QUEUE_VMEM;
}

static wsh_queue_id memory_queue(const wsh_site *site) {
    uint64_t traits = site->traits;
    if (traits & (WSH_IS_SMEM | WSH_IS_MESSAGE)) return WSH_QUEUE_SCALAR;
    if (traits & WSH_IS_TENSOR) return WSH_QUEUE_TENSOR;
    if (traits & WSH_IS_ASYNC)
        return traits & WSH_IS_VMEM && traits & WSH_IS_STORE ? WSH_QUEUE_ASYNC_STORE : WSH_QUEUE_ASYNC_LOAD;
    if (traits & WSH_IS_PARAMETER_LOAD) return WSH_QUEUE_PARAMETER;
    if (traits & WSH_IS_DS) return traits & WSH_IS_GDS ? WSH_QUEUE_GDS : WSH_QUEUE_LDS;
    return traits & WSH_IS_VMEM ? vector_memory_queue(site) : WSH_MAX_QUEUES;
}

void wsh_counters_prepare(const wsh_counting *counting, wsh_site *site) {
    site->queue = memory_queue(site);
    if (site->queue != WSH_MAX_QUEUES) site->joins |= wsh_queue_bit(site->queue);
    if (site->traits & WSH_IS_FLAT) site->joins |= wsh_queue_bit(WSH_QUEUE_LDS);
    if (site->ports & (WSH_PORT_IN | WSH_PORT_OUT)) site->meets |= wsh_ones(WSH_MEMORY_QUEUE_COUNT);
    site->waits = wsh_waits_of(&site->inst);
    for (wsh_counter counter = 0; counter < WSH_COUNTER_COUNT; counter++)
        if (site->waits.counts[counter] != WSH_NO_WAIT) site->awaits |= counting->queues_of[counter];
}

// Waiting and issuing.

void wsh_counters_wait(const wsh_checker *checker, wsh_queues *queues) {
    const wsh_site *site = checker->site;
    // gfx10's s_waitcnt_vmcnt and the other waits in SOPK add a register to the immediate.
    bool adds = site->instruction_class == WSH_CLASS_CONTROL && site->read_count && checker->wave;
    unsigned added = adds ? wsh_wait_count(checker->wave->scalars[site->touches[0].range.first]) : 0;
    WSH_EACH_BIT (queue, site->awaits)
        wsh_queue_drain(queues, queue, site->waits.counts[checker->counting.counters[queue]] + added);
}

static void add_result(const wsh_checker *checker, wsh_queues *queues, wsh_queue_id queue,
                       bool is_uncertain) {
    if (!checker->site->write_count) return;
    wsh_queues_add(queues, (wsh_request){.site = checker->site,
                                         .ports = WSH_PORT_OUT,
                                         .queue = queue,
                                         .parent = queue,
                                         .business = WSH_BEING_LOADED,
                                         .is_uncertain = is_uncertain});
}

// A flat instruction raises both counters, but its registers wait only for the memory that it reached. Up to
// gfx9 the other counter may drop at once, out of turn, so there it takes no place in that queue; and it
// takes a place in neither if it is not known which it reached.
static void issue_flat(const wsh_checker *checker, wsh_queues *queues) {
    const unsigned lds = 1U << WSH_SPACE_LDS;
    unsigned spaces = checker->spaces;
    if (spaces == WSH_UNKNOWN_SPACES && wsh_has(checker->target, flat_for_global)) spaces = 0;
    bool in_turn = wsh_has(checker->target, store_counter);
    WSH_EACH_BIT (queue, checker->site->joins & wsh_ones(WSH_MEMORY_QUEUE_COUNT)) {
        bool reached = queue == WSH_QUEUE_LDS ? spaces & lds : spaces != lds;
        bool takes_place = in_turn || spaces != WSH_UNKNOWN_SPACES;
        if (reached || in_turn)
            wsh_queue_issue(queues, queue, takes_place ? checker->counting.depths[queue] : WSH_ANY_ORDER);
        // Mending one that has no place must not drain the queue, or it would hide what a run finds next.
        if (reached) add_result(checker, queues, queue, !takes_place);
    }
}

void wsh_counters_issue(const wsh_checker *checker, wsh_queues *queues) {
    const wsh_site *site = checker->site;
    if (site->traits & WSH_IS_FLAT) {
        issue_flat(checker, queues);
        return;
    }
    wsh_queue_issue(queues, site->queue, checker->counting.depths[site->queue]);
    add_result(checker, queues, site->queue, false);
}

// Checking.

void wsh_name_wait(const wsh_checker *checker, unsigned queue, unsigned count, wsh_text *text) {
    wsh_text_add(text, "`");
    wsh_print_wait(checker->target, checker->counting.counters[queue], count, text);
    wsh_text_add(text, "`");
}

static bool has_other_request(const wsh_queues *queues, const wsh_request *request) {
    for (const wsh_request *other = queues->requests; other < queues->requests + queues->count; other++)
        if (other != request && other->queue == request->queue) return true;
    return false;
}

void wsh_report_missing_wait(wsh_checker *checker, const wsh_queues *queues, const wsh_request *request,
                             const char *subject, const char *verb) {
    wsh_check_finding *finding = wsh_own_finding_new(checker, WSH_RULE_wait, request->site);
    if (!finding) return;
    snprintf(finding->message, sizeof finding->message, "%s is %s before its %s has been waited for", subject,
             verb, request->site->traits & WSH_IS_STORE ? "store" : "load");
    wsh_text fix = wsh_text_in(finding->fix, sizeof finding->fix);
    wsh_text_add(&fix, "needs ");
    wsh_name_wait(checker, request->queue, wsh_request_age(queues, request), &fix);
    if (request->queue == WSH_QUEUE_SCALAR && has_other_request(queues, request))
        wsh_text_add(&fix, ": scalar loads return in any order");
}

// One load may follow another into a register if they share a queue that keeps order. Samples and rays pass
// other vector loads; and from gfx12 on, all are counted in order but may write their registers out of it.
static bool overwrites_in_turn(const wsh_site *site, const wsh_request *request) {
    if (request->queue == WSH_QUEUE_LDS) return site->queue == WSH_QUEUE_LDS;
    return request->queue == WSH_QUEUE_VMEM && site->queue == WSH_QUEUE_VMEM &&
           !((site->traits ^ request->site->traits) & (WSH_IS_SAMPLE | WSH_IS_BVH)) &&
           !wsh_has(site->inst.target, split_wait_counters);
}

static bool shares_lanes(const wsh_checker *checker, unsigned queue, uint32_t number) {
    const uint64_t used = checker->site->traits & WSH_IS_CROSS_LANE ? UINT64_MAX : checker->exec;
    return used & checker->checks->lanes.by_number[queue][number % WSH_DEEPEST_QUEUE];
}

bool wsh_shares_lanes_with_all(const wsh_checker *checker) {
    const wsh_queues *queues = &checker->checks->hazards.queues;
    for (unsigned queue = 0; queue < WSH_EMULATED_QUEUE_COUNT; queue++)
        for (unsigned age = 0; wsh_queue_has_lanes(queue) && age < queues->outstanding[queue]; age++)
            if (!shares_lanes(checker, queue, queues->issued[queue] - age)) return false;
    return true;
}

static bool is_in_other_lanes(wsh_checker *checker, const wsh_request *request) {
    if (!checker->checks || !wsh_queue_has_lanes(request->queue)) return false;
    const bool is_shared = shares_lanes(checker, request->queue, request->number);
    checker->found_shared_lanes |= is_shared;
    checker->found_separate_lanes |= !is_shared;
    return !is_shared;
}

static wsh_clash clash_with_load(const wsh_checker *checker, const wsh_request *request) {
    const wsh_site *site = checker->site;
    uint32_t ports = overwrites_in_turn(site, request) ? WSH_PORT_IN : WSH_PORT_IN | WSH_PORT_OUT;
    bool writes_whole = site->traits & WSH_IS_VALU && wsh_has(checker->target, d16_writes_whole);
    return wsh_clash_with(request, site, ports, writes_whole);
}

// Waiting for the newest request that clashes covers the older ones of its queue.
static bool report_newest_clash(wsh_checker *checker, wsh_queues *queues) {
    wsh_request *newest = NULL;
    wsh_clash clash = {0};
    for (wsh_request *request = queues->requests + queues->count; request-- > queues->requests;) {
        if (request->business != WSH_BEING_LOADED || !wsh_is_pending(queues, request)) continue;
        if (newest && wsh_request_age(queues, request) >= wsh_request_age(queues, newest)) continue;
        wsh_clash found = clash_with_load(checker, request);
        if (!found.registers.count || is_in_other_lanes(checker, request)) continue;
        newest = request;
        clash = found;
    }
    if (!newest) return false;
    wsh_report_missing_wait(checker, queues, newest, wsh_range_name(checker, clash.registers).text,
                            clash.is_read ? "read" : "overwritten");
    wsh_queues_settle(queues, newest);
    return true;
}

void wsh_counters_check(wsh_checker *checker, wsh_queues *queues) {
    wsh_queues_sweep(queues);
    if (!wsh_set_is_used_by(&queues->busy[WSH_BEING_LOADED], checker->site)) return;
    while (report_newest_clash(checker, queues)) continue;
}
