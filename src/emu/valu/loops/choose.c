// The loops that the generator writes from formulas, and choosing an op's loop.
#include "emu/integer.h"
#include "emu/valu/loops/fast.h"

#include "formula_loops.inc"

static bool suits_mode(unsigned hints, wsh_fp_rounding rounding) {
    if (hints & WSH_KEEPS_RESULTS && (rounding.flush || rounding.overflow != WSH_FP_OVERFLOW)) return false;
    return !(hints & WSH_HOST_ROUNDING) || hints & WSH_FOLLOWS_MODE ||
           (rounding.direction == WSH_FP_NEAREST_EVEN && rounding.overflow == WSH_FP_OVERFLOW);
}

// The first row that will do.
static const wsh_fast_loop *find_fast_loop(const wsh_valu_op *op) {
    static const wsh_fast_loop *const lists[] = {WSH_FAST_LOOPS(arithmetic), WSH_FAST_LOOPS(convert),
                                                 WSH_FAST_LOOPS(division), WSH_FAST_LOOPS(minmax),
                                                 WSH_FAST_LOOPS(parts)};
    const wsh_type source = op->traits->mix ? WSH_F32 : op->inputs[0][0].type;
    for (size_t i = 0; i < WSH_COUNT(lists); i++)
        for (const wsh_fast_loop *row = lists[i]; row->loop; row++)
            if (row->name == op->formula->loop && row->result == op->output.type && row->source == source &&
                suits_mode(row->hints, op->rules.rounding))
                return row;
    return NULL;
}

void WSH_PER_HOST(wsh_choose_loop)(wsh_valu_op *op) {
    if (op->formula->loop == WSH_LOOP_bytes) {
        WSH_PER_HOST(wsh_choose_byte_loop)(op);
    } else if (op->formula->loop == WSH_LOOP_NONE) {
        op->loop = WSH_PER_HOST(wsh_formula_loops)[op->formula - wsh_formulas];
        op->hints = WSH_FLAGS_NO_LANE;
    } else {
        const wsh_fast_loop *fast = find_fast_loop(op);
        if (!fast) return;
        op->loop = fast->loop;
        op->hints = fast->hints;
    }
}
