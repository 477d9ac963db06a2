// Applying the rules of wait_state_rules.c to the instructions that a wave runs.
#include "check/checker.h"

#include <stdio.h>

enum { MOST_PER_NOP = 16 };

static bool takes_part(const wsh_site *site, const wsh_party *party) {
    if (!(site->traits & party->any_of) || site->traits & party->none_of) return false;
    for (unsigned i = 0; i < site->touch_count; i++)
        if (site->touches[i].ports & party->ports) return true;
    return false;
}

static unsigned needed_after(const wsh_rule *rule, const wsh_site *first) {
    unsigned column = 0;
    while (column + 1 < WSH_PASS_COLUMNS && 2U << column < first->passes) column++;
    return rule->wait_states[column];
}

void wsh_wait_states_prepare(const wsh_rules *rules, wsh_site *site) {
    for (unsigned i = 0; i < rules->count; i++) {
        const wsh_rule *rule = rules->all[i];
        if (takes_part(site, rule->second)) site->closes |= UINT64_C(1) << i;
        if (!takes_part(site, rule->first)) continue;
        site->opens |= UINT64_C(1) << i;
        site->wait_states = WSH_MAX(site->wait_states, needed_after(rule, site));
    }
}

static void let_pass(wsh_pipeline *pipeline, unsigned wait_states) {
    unsigned kept = 0;
    pipeline->open = 0;
    for (unsigned i = 0; i < pipeline->count; i++) {
        const wsh_site *site = pipeline->recent[i].site;
        unsigned since = pipeline->recent[i].since + wait_states;
        if (since >= site->wait_states) continue;
        pipeline->recent[kept].site = site;
        pipeline->recent[kept++].since = since;
        pipeline->open |= site->opens;
    }
    pipeline->count = kept;
}

static unsigned wait_states_of(const wsh_checker *checker, const wsh_op *op) {
    if (wsh_trait(&op->inst, ends)) return WSH_MAX_WAIT_STATES;
    if (checker->rules.count_valu_only) return (checker->site->traits & (WSH_IS_VALU | WSH_IS_MATRIX)) != 0;
    return op->inst.opcode->id == WSH_OP_s_nop ? 1 + op->operands[WSH_SRC0].value % MOST_PER_NOP : 1;
}

void wsh_wait_states_after(wsh_checker *checker, const wsh_op *op) {
    wsh_pipeline *pipeline = &checker->checks->pipeline;
    const wsh_site *site = checker->site;
    if (pipeline->count) let_pass(pipeline, wait_states_of(checker, op));
    if (!site->wait_states) return;
    pipeline->recent[pipeline->count].site = site;
    pipeline->recent[pipeline->count++].since = 0;
    pipeline->open |= site->opens;
}

typedef struct shortfall {
    const wsh_site *first;
    const wsh_rule *rule;
    wsh_range registers;
    unsigned since, missing;
} shortfall;

static bool relates(const wsh_rule *rule, const wsh_site *first, wsh_range early, const wsh_site *second,
                    wsh_range late) {
    bool same_tuple = early.first == late.first && early.count == late.count;
    switch (rule->relation) {
    case WSH_SAME_TUPLE: return same_tuple;
    case WSH_OTHER_TUPLE: return !same_tuple;
    case WSH_OTHER_OPCODE: return wsh_site_opcode(first) != wsh_site_opcode(second);
    default: return true;
    }
}

// Weighs one use by an earlier instruction against one by the running instruction, of common registers.
static void weigh(const wsh_checker *checker, shortfall candidate, const wsh_touch *early,
                  const wsh_touch *late, shortfall *worst) {
    WSH_EACH_BIT (index, candidate.first->opens & checker->site->closes) {
        const wsh_rule *rule = candidate.rule = checker->rules.all[index];
        if (!(early->ports & rule->first->ports) || !(late->ports & rule->second->ports)) continue;
        unsigned needed = needed_after(rule, candidate.first);
        if (needed <= candidate.since + worst->missing) continue;
        if (!relates(rule, candidate.first, early->range, checker->site, late->range)) continue;
        candidate.missing = needed - candidate.since;
        *worst = candidate;
    }
}

// Matrix instructions finish in order, so the newest that writes a register hides those before it.
static void weigh_use(const wsh_checker *checker, const wsh_touch *late, shortfall *worst) {
    const wsh_pipeline *pipeline = &checker->checks->pipeline;
    bool hidden = false;
    for (unsigned i = pipeline->count; i-- > 0;) {
        const wsh_site *first = pipeline->recent[i].site;
        if (!(first->opens & checker->site->closes) && !(first->traits & WSH_IS_MATRIX)) continue;
        for (const wsh_touch *early = first->touches; early < first->touches + first->touch_count; early++) {
            wsh_range common = wsh_overlap(early->range, late->range);
            bool is_matrix_result = first->traits & WSH_IS_MATRIX && early->ports & WSH_PORT_VECTOR_OUT;
            if (!common.count || (is_matrix_result && hidden)) continue;
            hidden |= is_matrix_result;
            shortfall candidate = {.first = first, .registers = common, .since = pipeline->recent[i].since};
            weigh(checker, candidate, early, late, worst);
        }
    }
}

static void suggest(const wsh_rules *rules, unsigned missing, wsh_text *fix) {
    wsh_text_printf(fix, "needs %u more: ", missing);
    if (rules->count_valu_only) {
        wsh_text_add(fix, "`v_nop`");
        if (missing > 1) wsh_text_printf(fix, " %u times", missing);
        return;
    }
    for (; missing > MOST_PER_NOP; missing -= MOST_PER_NOP)
        wsh_text_printf(fix, "`s_nop %d` and ", MOST_PER_NOP - 1);
    wsh_text_printf(fix, "`s_nop %u`", missing - 1);
}

// Reports the largest shortfall, whose fix mends the others, and goes on as if it had been made.
void wsh_wait_states_before(wsh_checker *checker) {
    shortfall worst = {0};
    for (unsigned i = 0; i < checker->site->touch_count; i++)
        weigh_use(checker, &checker->site->touches[i], &worst);
    if (!worst.missing) return;
    let_pass(&checker->checks->pipeline, worst.missing);
    wsh_check_finding *finding =
        wsh_finding_new(checker, WSH_RULE_wait_states, worst.first, checker->wave->index_in_group);
    if (!finding) return;
    snprintf(finding->message, sizeof finding->message, "%s is %s, then %s after %u of %u wait states",
             wsh_range_name(checker, worst.registers).text, worst.rule->first->phrase,
             worst.rule->second->phrase, worst.since, worst.since + worst.missing);
    wsh_text fix = wsh_text_in(finding->fix, sizeof finding->fix);
    suggest(&checker->rules, worst.missing, &fix);
}
