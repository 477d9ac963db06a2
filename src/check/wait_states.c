// Applying the rules of wait_state_rules.c.
#include "check/checker.h"

#include <stdio.h>

static unsigned needed_after(const wsh_spacing *spacing, const wsh_site *first) {
    unsigned column = 0;
    while (column + 1 < WSH_PASS_COLUMNS && 2U << column < first->passes) column++;
    return spacing->wait_states[column];
}

void wsh_wait_states_prepare(const wsh_spacings *spacings, wsh_site *site) {
    site->waits_for_matrix_core = wsh_waits_for_matrix_core(site);
    for (unsigned i = 0; i < spacings->count; i++) {
        const wsh_spacing *spacing = spacings->all[i].spacing;
        if (wsh_takes_part(site, spacing->second)) site->closes |= UINT64_C(1) << i;
        if (!wsh_takes_part(site, spacing->first)) continue;
        uint8_t *most = &site->wait_states[spacings->all[i].clock];
        site->opens |= UINT64_C(1) << i;
        *most = WSH_MAX(*most, needed_after(spacing, site));
    }
}

// `gone` is a site to drop, or null.
static void let_pass(wsh_pipeline *pipeline, unsigned instructions, unsigned valus, const wsh_site *gone) {
    unsigned kept = 0;
    pipeline->open = 0;
    for (unsigned i = 0; i < pipeline->count; i++) {
        wsh_recent recent = pipeline->recent[i];
        uint8_t *since = recent.since;
        const uint8_t *needed = recent.site->wait_states;
        since[WSH_ANY_INSTRUCTION] = WSH_MIN(since[WSH_ANY_INSTRUCTION] + instructions, WSH_MAX_WAIT_STATES);
        since[WSH_VECTOR_ALU] = WSH_MIN(since[WSH_VECTOR_ALU] + valus, WSH_MAX_WAIT_STATES);
        bool is_over = since[WSH_ANY_INSTRUCTION] >= needed[WSH_ANY_INSTRUCTION] &&
                       since[WSH_VECTOR_ALU] >= needed[WSH_VECTOR_ALU];
        if (is_over || recent.site == gone) continue;
        pipeline->recent[kept++] = recent;
        pipeline->open |= recent.site->opens;
    }
    pipeline->count = kept;
}

void wsh_wait_states_advance(wsh_pipeline *pipeline, const wsh_site *site) {
    bool is_valu = site->traits & WSH_IS_VECTOR_ALU;
    let_pass(pipeline, is_valu ? 1 : site->weight, is_valu, site);
    for (unsigned i = 0; site->waits_for_matrix_core && i < pipeline->count; i++)
        pipeline->recent[i].has_stalled = pipeline->recent[i].site->traits & WSH_IS_XDL;
    if (!site->opens) return;
    pipeline->recent[pipeline->count++] = (wsh_recent){.site = site};
    pipeline->open |= site->opens;
}

static wsh_recent *find_recent(wsh_pipeline *pipeline, const wsh_site *site) {
    for (wsh_recent *recent = pipeline->recent; recent < pipeline->recent + pipeline->count; recent++)
        if (recent->site == site) return recent;
    return NULL;
}

bool wsh_wait_states_join(wsh_pipeline *into, const wsh_pipeline *from, bool *has_overflowed) {
    enum { ROOM = WSH_MAX_RECENT - WSH_MAX_WAIT_STATES - 1 }; // the rest is for the instructions that follow
    bool changed = false, agreed[WSH_MAX_RECENT] = {0};
    for (const wsh_recent *other = from->recent; other < from->recent + from->count; other++) {
        wsh_recent *known = find_recent(into, other->site);
        if (!known && into->count >= ROOM) {
            *has_overflowed = true;
        } else if (!known) {
            into->recent[into->count] = *other;
            into->recent[into->count++].is_uncertain = changed = true;
            into->open |= other->site->opens;
        } else {
            agreed[known - into->recent] =
                !other->is_uncertain && !memcmp(known->since, other->since, sizeof known->since);
            changed |= known->has_stalled && !other->has_stalled;
            known->has_stalled &= other->has_stalled;
            for (wsh_clock clock = 0; clock < WSH_CLOCK_COUNT; clock++) {
                changed |= other->since[clock] < known->since[clock];
                known->since[clock] = WSH_MIN(known->since[clock], other->since[clock]);
            }
        }
    }
    for (unsigned i = 0; i < into->count; i++) {
        changed |= !agreed[i] && !into->recent[i].is_uncertain;
        into->recent[i].is_uncertain |= !agreed[i];
    }
    return changed;
}

// Checking.

typedef struct shortfall {
    const wsh_recent *first;
    unsigned index; // of the spacing
    wsh_range registers;
    unsigned missing;
    wsh_rule_id rule;
} shortfall;

// The largest shortfall under one rule.
typedef struct search {
    const wsh_checker *checker;
    const wsh_pipeline *pipeline;
    uint64_t spacings; // those of the rule that the running instruction closes
    shortfall worst;
    shortfall worst_excused; // of those that are only advice
} search;

static bool relates(const wsh_spacing *spacing, const wsh_site *first, wsh_range early,
                    const wsh_site *second, wsh_range late) {
    bool same_tuple = early.first == late.first && early.count == late.count;
    switch (spacing->relation) {
    case WSH_SAME_TUPLE: return same_tuple;
    case WSH_OTHER_TUPLE: return !same_tuple;
    case WSH_PAST_FIRST: return late.first + late.count > early.first + 1;
    case WSH_FIRST_ONLY: return late.first + late.count == early.first + 1;
    case WSH_OTHER_OPCODE: return wsh_site_opcode(first) != wsh_site_opcode(second);
    default: return true;
    }
}

static void consider(search *search, const wsh_recent *first, unsigned index, wsh_range registers) {
    const wsh_spacings *spacings = &search->checker->spacings;
    unsigned needed = needed_after(spacings->all[index].spacing, first->site);
    unsigned since = first->since[spacings->all[index].clock];
    wsh_rule_id advice = wsh_advice_for(spacings->all[index].spacing, first, search->checker->site);
    bool is_excused = advice != WSH_RULE_COUNT;
    shortfall *worst = is_excused ? &search->worst_excused : &search->worst;
    if (needed <= since + worst->missing) return;
    *worst =
        (shortfall){first, index, registers, needed - since, is_excused ? advice : spacings->all[index].rule};
}

static unsigned age_of(const wsh_recent *recent) {
    return recent->since[WSH_ANY_INSTRUCTION] + recent->since[WSH_VECTOR_ALU];
}

// Matrix instructions finish in order, so the newest that writes a register hides those before it.
static bool is_hidden(const wsh_pipeline *pipeline, const wsh_recent *first, const wsh_touch *early,
                      wsh_range late) {
    if (!(first->site->traits & WSH_IS_MATRIX) || !(early->ports & WSH_PORT_VECTOR_OUT)) return false;
    for (const wsh_recent *other = pipeline->recent; other < pipeline->recent + pipeline->count; other++)
        if (other->site->traits & WSH_IS_MATRIX && age_of(other) < age_of(first) &&
            wsh_overlap(other->site->operands[WSH_DST], late).count)
            return true;
    return false;
}

static void weigh(search *search, const wsh_recent *first) {
    const wsh_site *site = search->checker->site;
    const wsh_spacings *spacings = &search->checker->spacings;
    uint64_t common = first->site->opens & search->spacings;
    WSH_EACH_BIT (index, common & spacings->without_registers) consider(search, first, index, (wsh_range){0});
    WSH_EACH_BIT (index, common & ~spacings->without_registers) {
        const wsh_spacing *spacing = spacings->all[index].spacing;
        if (needed_after(spacing, first->site) <= first->since[spacings->all[index].clock]) continue;
        WSH_EACH_TOUCH (early, first->site) {
            if (!(early->ports & spacing->first->ports)) continue;
            WSH_EACH_TOUCH (late, site) {
                if (!(late->ports & spacing->second->ports)) continue;
                wsh_range registers = wsh_overlap(early->range, late->range);
                if (registers.count && relates(spacing, first->site, early->range, site, late->range) &&
                    !is_hidden(search->pipeline, first, early, late->range))
                    consider(search, first, index, registers);
            }
        }
    }
}

static void suggest(wsh_clock clock, unsigned missing, wsh_text *fix) {
    wsh_text_printf(fix, "needs %u more: ", missing);
    if (clock == WSH_VECTOR_ALU) {
        wsh_text_add(fix, "`v_nop`");
        if (missing > 1) wsh_text_printf(fix, " %u times", missing);
        return;
    }
    for (; missing > WSH_MOST_PER_NOP; missing -= WSH_MOST_PER_NOP)
        wsh_text_printf(fix, "`s_nop %d` and ", WSH_MOST_PER_NOP - 1);
    wsh_text_printf(fix, "`s_nop %u`", missing - 1);
}

static void report(wsh_checker *checker, shortfall worst) {
    const wsh_spacing *spacing = checker->spacings.all[worst.index].spacing;
    wsh_clock clock = checker->spacings.all[worst.index].clock;
    wsh_check_finding *finding = wsh_own_finding_new(checker, worst.rule, worst.first->site);
    if (!finding) return;
    wsh_text message = wsh_text_in(finding->message, sizeof finding->message),
             fix = wsh_text_in(finding->fix, sizeof finding->fix);
    wsh_describe_parties(checker, spacing->first, spacing->second, worst.registers, &message);
    unsigned since = worst.first->since[clock];
    wsh_text_printf(&message, " after %u of %u wait states", since, since + worst.missing);
    suggest(clock, worst.missing, &fix);
}

// Goes on as if a fault had been mended, as far as that holds on every path.
static void mend(const wsh_checker *checker, wsh_pipeline *pipeline, shortfall worst) {
    bool by_valu = checker->spacings.all[worst.index].clock == WSH_VECTOR_ALU;
    if (worst.first->is_uncertain)
        let_pass(pipeline, 0, 0, worst.first->site);
    else
        let_pass(pipeline, worst.missing, by_valu ? worst.missing : 0, NULL);
}

// Under each rule, reports the largest shortfall, whose fix mends the others.
void wsh_wait_states_check(wsh_checker *checker, wsh_pipeline *pipeline) {
    for (uint64_t left = checker->site->closes & pipeline->open; left;) {
        wsh_rule_id rule = checker->spacings.all[__builtin_ctzll(left)].rule;
        search search = {checker, pipeline, left & checker->spacings.of_rule[rule], {0}, {0}};
        left &= ~search.spacings;
        if (!wsh_rule_is_on(checker, rule)) continue;
        for (unsigned i = pipeline->count; i-- > 0;)
            if (pipeline->recent[i].site->opens & search.spacings) weigh(&search, &pipeline->recent[i]);
        if (search.worst_excused.missing > search.worst.missing) report(checker, search.worst_excused);
        if (!search.worst.missing) continue;
        report(checker, search.worst);
        if (wsh_check_rule_at(rule)->severity == WSH_SEVERITY_FAULT) mend(checker, pipeline, search.worst);
    }
}
