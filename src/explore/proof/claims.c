// What has to be shown: a claim for each output, in each lane or case, and what it may assume.
#include "explore/proof/formula.h"
#include "explore/proof/proof.h"

static void push_claim(wsh_proof *proof, wsh_claim claim) {
    bool is_new = !wsh_is_zero(claim.fails);
    for (size_t i = 0; i < proof->claims.count && is_new; i++)
        is_new = proof->claims.items[i].fails != claim.fails;
    if (is_new && !WSH_PUSH(proof->claims, claim)) wsh_give_up(proof->start.terms, 1, "out of memory");
}

static const wsh_term *starts_on(wsh_proof *proof, unsigned lane) {
    wsh_machine fresh;
    return wsh_machine_init(&fresh, &proof->start) ? wsh_lane_is_on(&fresh, lane) : fresh.path;
}

// With one lane, most of what EXEC does to a term goes away once the lane is known to start on, or off.
static void add_claim(wsh_proof *proof, const wsh_term *fails, const wsh_use *output, const wsh_term *is_on) {
    wsh_terms *terms = proof->start.terms;
    if (wsh_is_zero(fails)) return;
    fails = wsh_with_assumptions(proof, fails);
    if (wsh_name_of_input(is_on).kind != WSH_INPUT_LANE_BIT) {
        push_claim(proof, (wsh_claim){.fails = fails, .output = output});
        return;
    }
    for (unsigned is_off = 0; is_off < 2; is_off++) {
        const wsh_term *in_case = wsh_substitute(terms, fails, is_on, wsh_constant(terms, 1, !is_off));
        push_claim(proof, (wsh_claim){.fails = in_case, .output = output, .lane_is_off = is_off});
    }
}

static const wsh_term *final_value(const wsh_proof *proof, unsigned side, wsh_reg reg, unsigned lane) {
    wsh_terms *terms = proof->start.terms;
    if (reg.file == WSH_REG_MODE) return wsh_constant(terms, 32, proof->problem->sides[side]->final_mode);
    const wsh_machine *end = &proof->ends[side];
    const unsigned cell = wsh_cell_of_reg(proof->start.wave->target, reg, 0);
    const wsh_term *value = wsh_get_cell(end, cell, lane);
    if (reg.dwords == 2) value = wsh_concat(terms, wsh_get_cell(end, cell + 1, lane), value);
    return reg.part == WSH_REG_WHOLE ? value : wsh_slice(terms, value, reg.part == WSH_REG_HIGH ? 16 : 0, 16);
}

// Two masks are equal if they agree in the one lane, which is any.
static const wsh_term *masks_differ(wsh_proof *proof, wsh_reg reg, const wsh_term *values[2]) {
    wsh_terms *terms = proof->start.terms;
    const unsigned lanes = proof->start.wave->lanes;
    const wsh_term *differs = wsh_constant(terms, 1, 0), *difference = wsh_xor(terms, values[0], values[1]);
    if (lanes == 64 && difference->width <= 32 && reg.index % 2)
        difference = wsh_concat(terms, difference, wsh_constant(terms, 32, 0));
    difference = wsh_zext(terms, difference, 64);
    for (unsigned low = 0; low < 64; low += lanes)
        differs = wsh_or(terms, differs,
                         wsh_bit_of_lane(&proof->start, wsh_slice(terms, difference, low, lanes), 0));
    return differs;
}

static const wsh_term *output_differs(wsh_proof *proof, const wsh_use *output, unsigned lane) {
    wsh_terms *terms = proof->start.terms;
    const wsh_term *values[] = {final_value(proof, 0, output->reg, lane),
                                final_value(proof, 1, output->reg, lane)};
    if (values[0] == values[1]) return wsh_constant(terms, 1, 0);
    const bool is_mask = wsh_packing_of(output->type).element_bits == 1 ||
                         (values[0]->marks | values[1]->marks) & WSH_HAS_BALLOT;
    if (is_mask && output->reg.file == WSH_REG_SCALAR && proof->start.lanes == 1)
        return masks_differ(proof, output->reg, values);
    const wsh_tolerance tolerance = proof->problem->tolerance;
    const wsh_fp_format *format = wsh_tolerated_format(tolerance, output->type);
    return wsh_not(terms, wsh_values_agree(terms, tolerance, format, values[0], values[1]));
}

void wsh_make_claims(wsh_proof *proof) {
    const wsh_problem *problem = proof->problem;
    wsh_start *start = &proof->start;
    if (problem->condition) wsh_assume_condition(problem->condition, start);
    for (unsigned side = 0; side < 2; side++)
        if (wsh_machine_init(&proof->ends[side], start))
            wsh_machine_run(&proof->ends[side], problem->sides[side]);
    if (wsh_why_given_up(start->terms) || start->needs_all_lanes) return;

    const wsh_term *is_on[WSH_MAX_LANES] = {starts_on(proof, 0)};
    for (unsigned lane = 1; lane < start->lanes; lane++) is_on[lane] = starts_on(proof, lane);
    for (const wsh_use *output = problem->outputs.uses;
         output < problem->outputs.uses + problem->outputs.count; output++) {
        const bool has_lanes = wsh_reg_has_lanes(output->reg);
        for (unsigned lane = 0; lane < (has_lanes ? start->lanes : 1); lane++) {
            const wsh_term *fails = output_differs(proof, output, lane);
            if (has_lanes && proof->options->active_lanes_only)
                fails = wsh_and(start->terms, fails, is_on[lane]);
            if (proof->options->outputs_are_returned)
                fails = wsh_and(start->terms, fails, wsh_not(start->terms, wsh_has_ended(&proof->ends[0])));
            add_claim(proof, fails, output, is_on[0]);
        }
    }
    add_claim(proof, wsh_effects_differ(problem, &proof->ends[0], &proof->ends[1]), NULL, is_on[0]);
}

const wsh_term *wsh_any_claim_fails(wsh_proof *proof) {
    wsh_terms *terms = proof->start.terms;
    const wsh_term *is_on = starts_on(proof, 0), *any = wsh_constant(terms, 1, 0);
    for (size_t i = 0; i < proof->claims.count; i++) {
        const wsh_claim *claim = &proof->claims.items[i];
        const bool needs_lane_off = claim->lane_is_off;
        any = wsh_or(terms, any,
                     needs_lane_off ? wsh_and(terms, claim->fails, wsh_not(terms, is_on)) : claim->fails);
    }
    return any;
}

// Whether a term has any variable that `parts` have, other than auxiliary ones and the lane's number.
static bool shares_cell(wsh_terms *terms, const wsh_term *term, wsh_term_list parts) {
    const wsh_term_list own = wsh_terms_under(terms, &term, 1);
    bool shares = false;
    for (size_t i = 0; i < own.count && !shares; i++)
        shares = wsh_name_of_input(own.items[i]).kind == WSH_INPUT_CELL &&
                 wsh_place_among(parts, own.items[i]) < parts.count;
    WSH_RELEASE(own);
    return shares;
}

// Adds those that bear on the roots as they are, and returns whether there were any.
static bool add_assumptions(wsh_start *start, wsh_term_list *roots) {
    wsh_terms *terms = start->terms;
    const size_t count = roots->count;
    const wsh_term_list parts = wsh_terms_under(terms, roots->items, count);
    const size_t candidates = start->conditions.count + parts.count;
    for (size_t i = 0; i < candidates; i++) {
        const wsh_term *part = i < parts.count ? parts.items[i] : NULL;
        const wsh_input_kind kind = part ? wsh_name_of_input(part).kind : WSH_INPUT_OTHER;
        if (part && kind != WSH_INPUT_BALLOT && kind != WSH_INPUT_LANE_BIT) continue;
        const wsh_term *fact =
            part ? wsh_definition_of(start, part) : start->conditions.items[i - parts.count];
        bool is_new = true;
        for (size_t j = 0; j < roots->count && is_new; j++) is_new = roots->items[j] != fact;
        if (is_new && (kind == WSH_INPUT_BALLOT || shares_cell(terms, fact, parts)) &&
            !WSH_PUSH(*roots, fact))
            wsh_give_up(terms, 1, "out of memory");
    }
    WSH_RELEASE(parts);
    return roots->count > count;
}

// Leaving an assumption out can only make a claim harder to prove.
const wsh_term *wsh_with_assumptions(wsh_proof *proof, const wsh_term *term) {
    wsh_terms *terms = proof->start.terms;
    wsh_term_list roots = {0};
    if (!WSH_PUSH(roots, term)) return wsh_give_up(terms, 1, "out of memory");
    while (add_assumptions(&proof->start, &roots)) continue;
    for (size_t i = 1; i < roots.count; i++) term = wsh_and(terms, term, roots.items[i]);
    WSH_RELEASE(roots);
    return term;
}

static const wsh_term *guess(void *context, const wsh_term *old, const wsh_term *rebuilt) {
    const wsh_term *guessed = wsh_guess_of(context, old);
    return guessed ? guessed : rebuilt;
}

const wsh_term *wsh_with_lanes_alike(wsh_proof *proof, const wsh_term *term) {
    wsh_start *start = &proof->start;
    for (const wsh_term *before = NULL; term != before;) { // a ballot's bit may hold an earlier ballot
        before = term;
        term = wsh_rewrite(start->terms, term, guess, start);
    }
    return wsh_with_assumptions(proof, term);
}
