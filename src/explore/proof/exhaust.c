// Trying every input of a claim on the emulator. That runs with all lanes on and varies only some registers,
// so it is a proof only because the claim's term shows that nothing else matters.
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

bool wsh_can_exhaust(const wsh_proof *proof, const wsh_claim *claim, const wsh_circuit *circuit) {
    const wsh_problem *problem = proof->problem;
    const wsh_target *target = proof->usual->target;
    if (proof->start.lanes > 1 || !claim->output || claim->lane_is_off || !wsh_can_search(problem))
        return false;
    if (!problem->lanes_independent || problem->sides[0]->reads_other_state ||
        problem->sides[1]->reads_other_state)
        return false;
    if (wsh_get_mask(proof->usual, WSH_SLOT_EXEC) != wsh_ones(proof->usual->lanes)) return false;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        if (!wsh_is_unknown(part)) continue;
        wsh_bits unvaried = part->kind == WSH_TERM_VARIABLE ? wsh_bits_read(circuit, part) : 1;
        for (size_t j = 0; j < problem->variable_count; j++)
            unvaried &= ~bits_varied(target, &problem->variables[j], part);
        if (unvaried) return false;
    }
    unsigned bits = 0;
    for (size_t i = 0; i < problem->variable_count; i++)
        if (is_needed(target, &problem->variables[i], circuit)) bits += problem->variables[i].bits;
    return bits <= WSH_MOST_EXHAUSTIVE_BITS;
}

// The search passes over inputs that fail the condition. That is safe only if it varies all that the
// condition reads, for it fills other registers with noise.
static bool varies_condition(const wsh_problem *problem, const wsh_target *target) {
    const wsh_circuit *circuit = &problem->condition->circuit;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        wsh_bits unvaried = part->kind == WSH_TERM_VARIABLE ? wsh_bits_read(circuit, part) : 0;
        for (size_t j = 0; j < problem->variable_count; j++)
            unvaried &= ~bits_varied(target, &problem->variables[j], part);
        if (unvaried) return false;
    }
    return true;
}

wsh_status wsh_exhaust(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    const wsh_problem *whole = proof->problem;
    const wsh_target *target = proof->usual->target;
    wsh_problem *part = malloc(sizeof *part);
    wsh_verdict *found = calloc(1, sizeof *found);
    wsh_status status = part && found ? WSH_OK : wsh_no_memory(proof->diag);
    if (status == WSH_OK) {
        *part = *whole;
        part->outputs = (wsh_use_list){1, {*claim->output}};
        part->variable_count = 0;
        for (size_t i = 0; i < whole->variable_count; i++)
            if (is_needed(target, &whole->variables[i], circuit))
                part->variables[part->variable_count++] = whole->variables[i];
        if (!whole->condition || varies_condition(part, target))
            status = wsh_search(part, proof->usual, proof->options,
                                (wsh_effort){WSH_DEFAULT_SAMPLES, WSH_MOST_EXHAUSTIVE_BITS, proof->deadline},
                                found, proof->diag);
    }
    if (status == WSH_OK && found->counterexample) wsh_adopt_counterexample(whole, found, proof->verdict);
    claim->is_closed = status == WSH_OK && found->equal && found->exhaustive;
    free(found);
    free(part);
    return status;
}
