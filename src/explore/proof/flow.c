// Branches. Each op is visited once, after all that lead to it, with the states of their paths merged.
#include "emu/salu/salu.h"
#include "explore/proof/formula.h"
#include "explore/proof/memory.h"

// The index of the op at an address: `count` for the end of the code, and SIZE_MAX where no op starts.
static size_t index_at(const wsh_sequence *code, uint64_t address) {
    if (address == wsh_op_end(code->ops[code->count - 1])) return code->count;
    size_t low = 0, high = code->count;
    const uint64_t first = code->ops[0]->address;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (code->ops[middle]->address - first <= address - first)
            low = middle;
        else
            high = middle;
    }
    return code->ops[low]->address == address ? low : SIZE_MAX;
}

// The formula that says when an op jumps, if it is a plain branch.
static const wsh_formula *jump_formula(const wsh_op *op) {
    const wsh_formula *formula = wsh_formula_of(op->inst.variant);
    return formula && wsh_formula_writes(formula, jump) ? formula : NULL;
}

static bool is_last_of_path(const wsh_op *op) {
    return wsh_trait(&op->inst, returns) || wsh_trait(&op->inst, ends) || wsh_aborts(op);
}

// Where the wave can go from an op: first on, and then by a jump. Each is SIZE_MAX if it cannot.
static void find_successors(const wsh_sequence *code, size_t index, size_t successors[2]) {
    const wsh_op *op = code->ops[index];
    const bool jumps = jump_formula(op), goes_on = jumps ? wsh_trait(&op->inst, conditional) : true;
    successors[0] = is_last_of_path(op) ? code->count : goes_on ? index + 1 : SIZE_MAX;
    successors[1] = jumps ? index_at(code, wsh_salu(op)->branch_target) : SIZE_MAX;
}

typedef struct place {
    unsigned awaited; // edges that lead here, and have not been followed yet
    bool is_reached;
    wsh_machine machine;
} place;

typedef struct walk {
    const wsh_sequence *code;
    place *places; // before each op, and at the end
    size_t *ready, ready_count;
} walk;

static void count_edges(walk *state) {
    state->ready[state->ready_count++] = 0;
    while (state->ready_count) {
        size_t successors[2];
        find_successors(state->code, state->ready[--state->ready_count], successors);
        for (unsigned i = 0; i < 2; i++) {
            const size_t next = successors[i];
            if (next == SIZE_MAX || state->places[next].awaited++) continue;
            if (next && next < state->code->count) state->ready[state->ready_count++] = next;
        }
    }
}

static void arrive(walk *state, size_t index, const wsh_machine *machine) {
    place *at = &state->places[index];
    wsh_terms *terms = machine->terms;
    if (at->is_reached) {
        wsh_machine_merge(&at->machine, machine->path, machine);
        at->machine.ending = wsh_ite(terms, machine->path, machine->ending, at->machine.ending);
        at->machine.path = wsh_or(terms, at->machine.path, machine->path);
    } else {
        at->machine = *machine;
    }
    at->is_reached = true;
    if (!--at->awaited) state->ready[state->ready_count++] = index;
}

static const wsh_term *jump_condition(const wsh_machine *machine, const wsh_formula *formula) {
    wsh_frame frame = {.terms = machine->terms};
    if (wsh_formula_reads(formula, scc)) frame.places[WSH_PLACE_scc] = wsh_get_cell(machine, WSH_CELL_SCC, 0);
    if (wsh_formula_reads(formula, vcc))
        frame.places[WSH_PLACE_vcc] = wsh_get_lane_mask(machine, WSH_SLOT_VCC);
    if (wsh_formula_reads(formula, exec))
        frame.places[WSH_PLACE_exec] = wsh_get_lane_mask(machine, WSH_SLOT_EXEC);
    return wsh_integer_node(&frame, &wsh_nodes[wsh_assignments[formula->first_assignment].node], 1);
}

static const wsh_term *ending_at(const wsh_machine *machine, const wsh_op *op) {
    wsh_terms *terms = machine->terms;
    if (!wsh_trait(&op->inst, returns))
        return wsh_ending(terms, wsh_aborts(op) ? WSH_ABORTS : WSH_ENDS_WAVE, NULL);
    return wsh_ending(terms, WSH_RETURNS, wsh_get_number(machine, &op->operands[WSH_SRC0], 0));
}

static void follow_branch(walk *state, wsh_machine *machine, const wsh_op *op, const size_t successors[2]) {
    wsh_terms *terms = machine->terms;
    if (successors[1] == SIZE_MAX) {
        wsh_give_up(terms, 1, "%s leads out of the code, or into the middle of an instruction",
                    wsh_inst_mnemonic(&op->inst));
        return;
    }
    if (successors[0] != SIZE_MAX) {
        const wsh_term *jumps = jump_condition(machine, jump_formula(op));
        wsh_machine other;
        if (!wsh_machine_copy(&other, machine)) return;
        other.path = wsh_and(terms, machine->path, wsh_not(terms, jumps));
        machine->path = wsh_and(terms, machine->path, jumps);
        arrive(state, successors[1], machine);
        arrive(state, successors[0], &other);
    } else {
        arrive(state, successors[1], machine);
    }
}

static void follow(walk *state, wsh_machine *machine, size_t index) {
    const wsh_op *op = state->code->ops[index];
    size_t successors[2];
    find_successors(state->code, index, successors);
    if (jump_formula(op)) {
        follow_branch(state, machine, op, successors);
        return;
    }
    if (is_last_of_path(op))
        machine->ending = ending_at(machine, op);
    else if (wsh_trait(&op->inst, call))
        wsh_give_up(machine->terms, 1, "%s calls a function, which is not followed",
                    wsh_inst_mnemonic(&op->inst));
    else if (wsh_trait(&op->inst, branch))
        wsh_give_up(machine->terms, 1, "where %s leads is not modelled", wsh_inst_mnemonic(&op->inst));
    else
        wsh_machine_step(machine, op);
    arrive(state, successors[0], machine);
}

// Ops are prepared for the MODE that those before them in the text leave.
static const wsh_op *mode_change_after_branch(const wsh_sequence *code) {
    bool branches = false;
    for (size_t i = 0; i < code->count; i++) {
        const wsh_op *op = code->ops[i];
        branches |= jump_formula(op) || is_last_of_path(op);
        if (branches && op->implicit & WSH_WRITES_MODE) return op;
    }
    return NULL;
}

void wsh_machine_run(wsh_machine *machine, const wsh_sequence *code) {
    wsh_terms *terms = machine->terms;
    machine->ending = wsh_ending(terms, WSH_RUNS_ON, NULL);
    const wsh_op *change = mode_change_after_branch(code);
    if (change) wsh_give_up(terms, 1, "%s changes MODE after a branch", wsh_inst_mnemonic(&change->inst));
    walk state = {code, wsh_terms_take(terms, (code->count + 1) * sizeof(place)),
                  wsh_terms_take(terms, (code->count + 1) * sizeof(size_t)), 0};
    if (!code->count || wsh_why_given_up(terms)) return;
    count_edges(&state);
    state.places[0].awaited++;
    arrive(&state, 0, machine);

    // Each store is guarded by its path, so one record of them serves all paths.
    const wsh_symbolic_memory *memory = machine->memory;
    const wsh_term *whole_path = machine->path;
    while (state.ready_count && !wsh_why_given_up(terms)) {
        const size_t index = state.ready[--state.ready_count];
        wsh_machine *here = &state.places[index].machine;
        if (index == code->count) break;
        here->memory = memory;
        follow(&state, here, index);
        memory = here->memory;
    }
    for (size_t i = 0; i <= code->count; i++)
        if (state.places[i].awaited) wsh_give_up(terms, 1, "the code has a loop");
    if (wsh_why_given_up(terms)) return;
    *machine = state.places[code->count].machine;
    machine->memory = memory;
    machine->path = whole_path;
}

const wsh_term *wsh_has_ended(const wsh_machine *machine) {
    return wsh_sign(machine->terms, machine->ending); // the high bit of the kind
}

bool wsh_replay_code(const wsh_sequence *code, wsh_wave *wave, wsh_op_runner *run, void *context,
                     wsh_end *end) {
    *end = (wsh_end){WSH_RUNS_ON, 0};
    for (size_t index = 0, steps = 0; index != code->count; steps++) {
        if (index == SIZE_MAX || steps == code->count) {
            (void)wsh_fail(&wave->fault, WSH_NO_SPAN, "the code loops, or branches out of itself");
            return false;
        }
        const wsh_op *op = code->ops[index];
        if (wsh_aborts(op)) {
            end->kind = WSH_ABORTS;
            return true;
        }
        const wsh_flow flow = run(context, wave, op);
        if (flow == WSH_FLOW_END || (flow == WSH_FLOW_JUMP && wsh_trait(&op->inst, returns))) {
            *end = flow == WSH_FLOW_END ? (wsh_end){WSH_ENDS_WAVE, 0} : (wsh_end){WSH_RETURNS, wave->pc};
            return true;
        }
        const bool jumps = flow == WSH_FLOW_JUMP && jump_formula(op);
        if (!jumps && flow != WSH_FLOW_NEXT && !wsh_sequence_resumes(code, index, wave, flow)) return false;
        index = jumps ? index_at(code, wave->pc) : index + 1;
    }
    return true;
}
