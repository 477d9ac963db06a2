// Trying every input of a claim on the emulator. That runs with all lanes on and varies only some registers,
// so it is a proof only because the claim's term shows that nothing else matters.
#include "base/clock.h"
#include "explore/proof/proof.h"
#include "explore/search.h"
#include "explore/usage.h"

// The bits of an input's variable that the search counts through by varying this.
static wsh_bits bits_varied(const wsh_target *target, const wsh_variable *variable, const wsh_term *input) {
    const wsh_input_name name = wsh_name_of_input(input);
    const wsh_reg reg = variable->use.reg;
    const unsigned first = wsh_cell_of_reg(target, reg, 0);
    if (wsh_is_mask(variable->use)) return name.kind == WSH_INPUT_LANE_BIT && name.cell == first;
    if (name.kind != WSH_INPUT_CELL || name.cell < first || name.cell >= first + reg.dwords) return 0;
    return reg.part == WSH_REG_WHOLE ? UINT32_MAX : reg.part == WSH_REG_LOW ? 0xffff : 0xffff0000;
}

static bool is_needed(const wsh_target *target, const wsh_variable *variable, const wsh_circuit *circuit) {
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_bits varied = bits_varied(target, variable, circuit->parts.items[i]);
        if (varied && varied & wsh_bits_read(circuit, circuit->parts.items[i])) return true;
    }
    return false;
}

static bool varies_all_of(const wsh_problem *problem, const wsh_target *target, const wsh_circuit *circuit) {
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        wsh_bits unvaried = wsh_is_unknown(part) ? wsh_bits_read(circuit, part) : 0;
        for (size_t j = 0; j < problem->variable_count; j++)
            unvaried &= ~bits_varied(target, &problem->variables[j], part);
        if (unvaried) return false;
    }
    return true;
}

bool wsh_can_exhaust(const wsh_proof *proof, const wsh_claim *claim, const wsh_circuit *circuit) {
    const wsh_problem *problem = proof->problem;
    const wsh_target *target = proof->usual->target;
    if (proof->start.lanes > 1 || !claim->output || claim->lane_is_off || !wsh_can_search(problem))
        return false;
    if (!problem->lanes_independent || problem->sides[0]->reads_other_state ||
        problem->sides[1]->reads_other_state)
        return false;
    if (wsh_get_mask(proof->usual, WSH_SLOT_EXEC) != wsh_ones(proof->usual->lanes)) return false;
    unsigned bits = 0;
    for (size_t i = 0; i < problem->variable_count; i++)
        if (is_needed(target, &problem->variables[i], circuit)) bits += problem->variables[i].bits;
    return bits <= WSH_MOST_EXHAUSTIVE_BITS && varies_all_of(problem, target, circuit);
}

// Unless the options set a time limit, it has one of its own, since it is sure to end in a verdict.
static wsh_status search_all(wsh_proof *proof, const wsh_problem *part, wsh_verdict *found) {
    enum { OWN_TIME_LIMIT = 60 };
    const bool has_own_limit = !(proof->options->time_limit > 0);
    const double started = wsh_seconds();
    const wsh_effort effort = {WSH_DEFAULT_SAMPLES, WSH_MOST_EXHAUSTIVE_BITS,
                               has_own_limit ? started + OWN_TIME_LIMIT : proof->deadline};
    const wsh_status status = wsh_search(part, proof->usual, proof->options, effort, found, proof->diag);
    if (has_own_limit) proof->deadline += wsh_seconds() - started;
    return status;
}

wsh_status wsh_exhaust(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    const wsh_problem *whole = proof->problem;
    const wsh_target *target = proof->usual->target;
    wsh_problem *part = malloc(sizeof *part);
    if (!part) return wsh_no_memory(proof->diag);
    *part = *whole;
    part->outputs = (wsh_use_list){1, {*claim->output}};
    part->variable_count = 0;
    for (size_t i = 0; i < whole->variable_count; i++)
        if (is_needed(target, &whole->variables[i], circuit))
            part->variables[part->variable_count++] = whole->variables[i];

    // The search skips inputs that fail the condition, which is safe only if it varies all that the condition
    // reads.
    const bool is_safe = !whole->condition || varies_all_of(part, target, &whole->condition->circuit);
    wsh_verdict found = {0};
    const wsh_status status = is_safe ? search_all(proof, part, &found) : WSH_OK;
    claim->is_closed = status == WSH_OK && found.equal && found.exhaustive;
    if (status == WSH_OK && found.counterexample) wsh_adopt_counterexample(whole, &found, proof->verdict);
    free(part);
    return status;
}
