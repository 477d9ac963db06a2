#include "explore/draw.h"

#include "emu/families.h"
#include "emu/matrix/strips.h"

// One NaN or one huge product hides the rest of a matrix instruction's sum, and random bits put both into
// every row. So a run draws all its matrices in one of these ways.
typedef enum filling {
    MODERATE, // every entry is near 1, so every product shows
    SPARSE,   // any bits, but so few that a denormal or an infinity is alone in its sum
    SPARSER,
    ANY_BITS,
    FILLING_COUNT
} filling;

static uint64_t draw_entries(const wsh_fp_format *format, filling how, uint64_t choice, uint64_t bits) {
    const unsigned width = wsh_fp_width(format);
    const bool is_scale = format->is_unsigned;
    if (how != MODERATE && !is_scale) return choice % (how == SPARSE ? 4 : 16) ? 0 : bits;
    if (format->specials == WSH_FP_ALL_FINITE) return bits;
    // The words of an f64 are drawn apart, and any value will do for the low one.
    if (width == 64) return wsh_draw_value((wsh_packing){64, 1, format}, bits, true) >> 32;
    return wsh_draw_value((wsh_packing){width, 64 / width, format}, bits, true);
}

static uint64_t draw_plain(const wsh_variable *variable, uint64_t choice, uint64_t bits) {
    if (choice % 4 == 0) return variable->edges[choice / 4 % variable->edge_count];
    return wsh_draw_value(variable->packing, bits, choice % 4 == 1);
}

void wsh_draw_inputs(const wsh_problem *problem, wsh_random random, wsh_wave *start) {
    const filling how = random.seed % FILLING_COUNT;
    const unsigned side = random.seed / FILLING_COUNT % 2;
    for (size_t i = 0; i < problem->variable_count; i++) {
        const wsh_variable *variable = &problem->variables[i];
        const wsh_fp_format *entries = how == ANY_BITS ? NULL : variable->entries[side];
        for (unsigned lane = 0; lane < (variable->per_lane ? start->lanes : 1); lane++) {
            const uint64_t choice = wsh_random_next(&random), bits = wsh_random_next(&random);
            wsh_variable_set(variable, start, lane,
                             entries ? draw_entries(entries, how, choice, bits)
                                     : draw_plain(variable, choice, bits));
        }
    }
}

// In products of a matrix instruction on its slowest path, which NaNs and scales can force.
enum { PLAIN_OP_WORK = 4, CHEAP_RUN_WORK = 16 * PLAIN_OP_WORK };

static uint64_t work_of(const wsh_op *op) {
    if (op->family != &wsh_matrix_family || op->refusal) return PLAIN_OP_WORK;
    const wsh_matrix_plan *plan = &((const wsh_matrix_op *)op)->plan;
    return (uint64_t)plan->form->blocks * plan->form->m * plan->form->n * wsh_matrix_depth(plan);
}

unsigned wsh_run_cost(const wsh_problem *problem) {
    uint64_t work = 0;
    for (unsigned side = 0; side < 2; side++)
        for (size_t at = 0; at < problem->sides[side]->count; at++)
            work += work_of(problem->sides[side]->ops[at]);
    unsigned cost = 1;
    while (UINT64_C(2) * cost * CHEAP_RUN_WORK <= work) cost *= 2;
    return cost;
}
