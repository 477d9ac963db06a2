// Applying the rules of hold_rules.c.
#include "check/checker.h"
#include "isa/hwreg.h"

static wsh_business business_of(const wsh_hold *hold) {
    return hold->first->ports & WSH_PORT_WRITING ? WSH_BEING_WRITTEN : WSH_BEING_READ;
}

static unsigned queue_of(const wsh_hold_rules *rules, const wsh_hold *hold) {
    WSH_EACH_BIT (queue, rules->all)
        if (rules->of_queue[queue] == hold) return queue;
    return 0;
}

static void add_rule(wsh_checker *checker, const wsh_hold *hold, unsigned queue) {
    wsh_hold_rules *rules = &checker->holds;
    uint64_t bit = wsh_queue_bit(queue);
    rules->of_queue[queue] = hold;
    rules->related[queue] = queue_of(rules, hold->parent ? hold->parent : hold->taken_from);
    rules->all |= bit;
    rules->under[hold->condition] |= bit;
    if (hold->in_order) rules->in_order |= bit;
    if (hold->first->ports)
        rules->with[business_of(hold)] |= bit;
    else
        rules->without_registers |= bit;
    if (!hold->second && hold->depth) rules->clocks |= bit;
    if (!hold->first->ports && hold->first->any_of == WSH_IS_VECTOR_ALU && !hold->depth) rules->single |= bit;
    unsigned depth = hold->in_order ? wsh_counter_max(checker->target, hold->counter) : WSH_ANY_ORDER;
    wsh_count_queue(&checker->counting, queue, hold->counter, hold->depth ? hold->depth : depth);
}

void wsh_holds_choose(wsh_checker *checker) {
    checker->holds = (wsh_hold_rules){0};
    unsigned queue = WSH_MEMORY_QUEUE_COUNT;
    for (const wsh_hold *const *hold = wsh_holds; *hold && queue < WSH_MAX_QUEUES; hold++) {
        bool needs_wave64 = (*hold)->condition == WSH_ONCE_USED_AS_MASK;
        if (wsh_meets(checker->target, (*hold)->feature) &&
            (!needs_wave64 || checker->target->wave_size == 64))
            add_rule(checker, *hold, queue++);
    }
}

static bool changes_history(const wsh_hold_rules *rules, const wsh_site *site) {
    if (site->ends & rules->under[WSH_FIRST_WITHOUT_WAVE]) return true;
    if (site->traits & WSH_IS_SETREG)
        return rules->under[WSH_IN_EXPERT_MODE] | rules->under[WSH_IN_REPLAY_MODE];
    if (rules->under[WSH_ONCE_USED_AS_MASK]) return site->ports & (WSH_PORT_MASK | WSH_PORT_SCALAR_OUT);
    return rules->under[WSH_ONCE_READ_BY_VALU] &&
           (wsh_site_opcode(site) == WSH_OP_ds_nop ||
            (site->traits & WSH_IS_VECTOR_ALU && site->ports & WSH_PORT_SCALAR_IN));
}

void wsh_holds_prepare(const wsh_hold_rules *rules, wsh_site *site) {
    WSH_EACH_BIT (queue, rules->all) {
        const wsh_hold *hold = rules->of_queue[queue];
        uint64_t bit = wsh_queue_bit(queue);
        if (wsh_takes_part(site, hold->first)) site->joins |= bit;
        if (wsh_takes_part(site, hold->second) || wsh_takes_part(site, hold->stalled)) site->meets |= bit;
        for (size_t i = 0; i < WSH_COUNT(hold->ended_by); i++)
            if (wsh_takes_part(site, hold->ended_by[i])) site->ends |= bit;
    }
    site->changes_history = changes_history(rules, site);
}

// An instruction that has finished has let go of its registers, and so have those before it in the order.
void wsh_holds_follow_wait(const wsh_hold_rules *rules, wsh_queues *queues) {
    for (const wsh_request *request = queues->requests; request < queues->requests + queues->count; request++)
        if (rules->in_order >> request->queue & 1 && !wsh_is_pending(queues, request))
            wsh_queue_drain(queues, request->queue, wsh_request_age(queues, request));
}

// Checking.

static uint32_t age_in_parent(const wsh_queues *queues, const wsh_request *request) {
    return queues->issued[request->parent] - request->parent_number;
}

static bool is_prefetch(const wsh_site *site) { return wsh_trait(&site->inst, effect) == WSH_EFFECT_none; }

// A stale register only sends a prefetch to the wrong place.
static wsh_rule_id rule_for(const wsh_checker *checker, const wsh_queues *queues,
                            const wsh_request *request) {
    const wsh_hold *hold = checker->holds.of_queue[request->queue];
    bool is_about_sources = hold->rule == WSH_RULE_xcnt || hold->rule == WSH_RULE_expert_mode;
    if (is_about_sources && (is_prefetch(request->site) || is_prefetch(checker->site)))
        return WSH_RULE_prefetch;
    return hold->distance && age_in_parent(queues, request) >= hold->distance ? hold->distant_rule
                                                                              : hold->rule;
}

static void suggest(const wsh_checker *checker, const wsh_queues *queues, const wsh_request *request,
                    wsh_text *fix) {
    const wsh_hold *hold = checker->holds.of_queue[request->queue];
    wsh_text_add(fix, "needs ");
    if (hold->fix) {
        wsh_text_add(fix, hold->fix);
    } else if (hold->counter != WSH_COUNTER_NONE) {
        wsh_name_wait(checker, request->queue, hold->in_order ? wsh_request_age(queues, request) : 0, fix);
    } else if (hold->taken_from) {
        wsh_name_wait(checker, request->site->queue, 0, fix);
        wsh_text_add(fix, " before the barrier, unless the two never touch the same bytes");
    } else {
        wsh_name_wait(checker, request->parent, age_in_parent(queues, request), fix);
    }
}

static void report(wsh_checker *checker, wsh_rule_id rule, const wsh_queues *queues,
                   const wsh_request *request, wsh_range registers) {
    const wsh_hold *hold = checker->holds.of_queue[request->queue];
    wsh_check_finding *finding = wsh_own_finding_new(checker, rule, request->site);
    if (!finding) return;
    wsh_text message = wsh_text_in(finding->message, sizeof finding->message),
             fix = wsh_text_in(finding->fix, sizeof finding->fix);
    wsh_describe_parties(checker, hold->first, hold->second, registers, &message);
    if (!hold->fix && rule != WSH_RULE_lds_order) wsh_text_add(&message, " with no wait between");
    suggest(checker, queues, request, &fix);
}

// Waiting for the newest request that clashes covers the older ones.
static bool settle_newest_clash(wsh_checker *checker, wsh_queues *queues, unsigned queue) {
    const wsh_hold *hold = checker->holds.of_queue[queue];
    bool is_stalled = wsh_takes_part(checker->site, hold->stalled);
    uint32_t ports = (is_stalled ? hold->stalled : hold->second)->ports;
    wsh_request *newest = NULL;
    wsh_range registers = {0};
    for (wsh_request *request = queues->requests + queues->count; request-- > queues->requests;) {
        if (request->queue != queue || !wsh_is_pending(queues, request)) continue;
        if (newest && wsh_request_age(queues, request) >= wsh_request_age(queues, newest)) continue;
        wsh_range common = wsh_clash_with(request, checker->site, ports, false).registers;
        if (request->ports && !common.count) continue;
        newest = request;
        registers = common;
    }
    if (!newest) return false;
    if (is_stalled) {
        newest->is_uncertain = false;
    } else {
        wsh_rule_id rule = rule_for(checker, queues, newest);
        report(checker, rule, queues, newest, registers);
        newest->is_uncertain |= rule == WSH_RULE_prefetch; // so that it hides no fault of an older request
    }
    wsh_queues_settle(queues, newest);
    return true;
}

static uint64_t suspects(const wsh_hold_rules *rules, const wsh_queues *queues, const wsh_site *site) {
    uint64_t met = site->meets & queues->open, found = met & rules->without_registers;
    if (met & rules->with[WSH_BEING_READ] && wsh_set_is_written_by(&queues->busy[WSH_BEING_READ], site))
        found |= met & rules->with[WSH_BEING_READ];
    if (met & rules->with[WSH_BEING_WRITTEN] && wsh_set_is_touched_by(&queues->busy[WSH_BEING_WRITTEN], site))
        found |= met & rules->with[WSH_BEING_WRITTEN];
    return found;
}

void wsh_holds_check(wsh_checker *checker, wsh_queues *queues) {
    if (!suspects(&checker->holds, queues, checker->site)) return;
    wsh_queues_sweep(queues);
    WSH_EACH_BIT (queue, suspects(&checker->holds, queues, checker->site))
        while (settle_newest_clash(checker, queues, queue)) continue;
}

// Advancing.

static void follow_setreg(const wsh_checker *checker, wsh_hold_history *history) {
    static const struct {
        wsh_hold_condition condition;
        wsh_hwreg field;
    } modes[] = {
        {WSH_IN_EXPERT_MODE, {WSH_HWREG_SCHED_MODE, 0, 2}},
        {WSH_IN_REPLAY_MODE, {WSH_HWREG_MODE, WSH_MODE_REPLAY, 1}},
    };
    wsh_hwreg set = wsh_site_hwreg(checker->site);
    wsh_operand source = wsh_inst_operand(&checker->site->inst, WSH_SRC1);
    // A value that only a run knows is taken to turn a mode off.
    uint64_t value = source.value;
    if (source.kind == WSH_SCALAR) value = checker->wave ? checker->wave->scalars[source.index] : 0;
    for (size_t i = 0; i < WSH_COUNT(modes); i++) {
        wsh_hwreg field = modes[i].field;
        uint64_t bits = wsh_ones(set.size) << set.offset & wsh_ones(field.size) << field.offset;
        if (set.id != field.id || !bits) continue;
        history->enabled &= ~checker->holds.under[modes[i].condition];
        if (value << set.offset & bits) history->enabled |= checker->holds.under[modes[i].condition];
    }
}

// RDNA4 5.7. LLVM clears the record with a few ds_nop, on request.
static void mark_pairs_read(const wsh_site *site, wsh_register_set *marked) {
    if (wsh_site_opcode(site) == WSH_OP_ds_nop) *marked = (wsh_register_set){0};
    if (!(site->traits & WSH_IS_VECTOR_ALU)) return;
    WSH_EACH_TOUCH (touch, site) {
        unsigned first = touch->range.first & ~1U, end = (touch->range.first + touch->range.count + 1) & ~1U;
        if (touch->ports & (WSH_PORT_SGPR_IN | WSH_PORT_VCC_IN))
            wsh_set_add(marked, (wsh_range){first, end - first});
    }
}

static void mark_masks(const wsh_site *site, wsh_register_set *marked) {
    WSH_EACH_TOUCH (touch, site)
        if (touch->ports & WSH_PORT_SCALAR_OUT) wsh_set_remove(marked, touch->range);
    WSH_EACH_TOUCH (touch, site)
        if (site->traits & WSH_IS_VALU && touch->ports & WSH_PORT_MASK &&
            touch->ports & (WSH_PORT_SGPR_IN | WSH_PORT_VCC_IN))
            wsh_set_add(marked, touch->range);
}

static void take_over(wsh_queues *queues, unsigned queue, unsigned from) {
    wsh_queues_sweep(queues);
    for (unsigned i = queues->count; i-- > 0 && queues->count < WSH_MAX_REQUESTS;) {
        wsh_request request = queues->requests[i];
        if (request.queue != from) continue;
        request.queue = request.parent = queue;
        wsh_queues_add(queues, request);
        return;
    }
}

static void open_hold(const wsh_checker *checker, wsh_queues *queues, unsigned queue) {
    const wsh_site *site = checker->site;
    const wsh_hold *hold = checker->holds.of_queue[queue];
    unsigned related = checker->holds.related[queue];
    if (hold->taken_from && !(queues->open >> related & 1)) return;
    for (unsigned i = 0; i < site->weight; i++)
        wsh_queue_issue(queues, queue, checker->counting.depths[queue]);
    if (hold->taken_from) {
        take_over(queues, queue, related);
    } else if (!(checker->holds.clocks >> queue & 1)) {
        // A flat instruction may have joined either of its queues.
        bool is_counted = !hold->outlasts_memory && site->queue != WSH_MAX_QUEUES &&
                          (!(site->traits & WSH_IS_FLAT) || wsh_has(checker->target, store_counter));
        unsigned parent = hold->parent ? related : is_counted ? site->queue : queue;
        if (!queues->outstanding[parent]) wsh_queue_issue(queues, parent, checker->counting.depths[parent]);
        wsh_queues_add(queues, (wsh_request){.site = site,
                                             .ports = hold->first->ports,
                                             .queue = queue,
                                             .parent = parent,
                                             .business = business_of(hold)});
    }
}

void wsh_holds_advance(const wsh_checker *checker, wsh_queues *queues, wsh_hold_history *history,
                       uint64_t joins) {
    const wsh_hold_rules *rules = &checker->holds;
    const wsh_site *site = checker->site;
    WSH_EACH_BIT (queue, site->ends & queues->open) wsh_queue_drain(queues, queue, 0);
    if (site->changes_history && rules->under[WSH_ONCE_READ_BY_VALU]) mark_pairs_read(site, &history->marked);
    uint64_t marked = rules->under[WSH_ONCE_USED_AS_MASK] | rules->under[WSH_ONCE_READ_BY_VALU];
    if (joins & marked && !wsh_set_is_written_by(&history->marked, site)) joins &= ~marked;
    WSH_EACH_BIT (queue, joins & rules->all) open_hold(checker, queues, queue);
    history->spent |= (joins | site->ends) & rules->under[WSH_FIRST_WITHOUT_WAVE];
    if (!site->changes_history) return;
    if (site->traits & WSH_IS_SETREG)
        follow_setreg(checker, history);
    else if (rules->under[WSH_ONCE_USED_AS_MASK])
        mark_masks(site, &history->marked);
}

bool wsh_hold_history_join(wsh_hold_history *into, const wsh_hold_history *from) {
    bool changed = from->enabled & ~into->enabled || into->spent & ~from->spent;
    into->spent &= from->spent;
    into->enabled |= from->enabled;
    return wsh_set_join(&into->marked, &from->marked) || changed;
}
