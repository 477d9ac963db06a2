// Planning the modifiers that move or change the values of A, B and C: broadcasts, signs and halves.
#include "emu/matrix/plan.h"

enum { NEG_A = 1, NEG_B = 2, NEG_C = 4, OP_SEL_C = 4 };

// CDNA4 7.1.6.3.
static wsh_lane_map blgp_map(unsigned blgp) {
    static const wsh_lane_map maps[] = {
        {0},
        {.clear = 32},
        {.clear = 32, .set = 32},
        {.rotate = 16},
        {.clear = 48},
        {.clear = 48, .set = 16},
        {.clear = 48, .set = 32},
        {.clear = 48, .set = 48},
    };
    return maps[blgp];
}

// Block `abid` of each 2^cbsz neighbouring blocks stands for them all, as AMD's calculator has it.
static void plan_broadcast_of_a(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_traits *form = plan->form;
    unsigned size = 1U << wsh_matrix_field(op, cbsz), abid = wsh_matrix_field(op, abid);
    if (form->blocks > 1) {
        WSH_OFFER(plan, "cbsz", "in each group of 2^cbsz neighbouring blocks, one block's A is broadcast");
        WSH_OFFER(plan, "abid", "which block of the group supplies that A");
    }
    if (size > form->blocks) {
        wsh_matrix_assume_layout(op, plan, "cbsz names more blocks than there are; all get the A of block 0");
        size = form->blocks;
        abid = 0;
    } else if (abid >= size) {
        wsh_matrix_assume_layout(op, plan, "abid names a block beyond 2^cbsz; its upper bits are ignored");
    }
    plan->matrices[WSH_MATRIX_A].layout.map = (wsh_lane_map){0, (size - 1) * form->m, abid % size * form->m};
}

static void plan_broadcasts(wsh_op *op, wsh_matrix_plan *plan) {
    const unsigned blgp = wsh_matrix_field(op, blgp);
    const wsh_traits *form = plan->form;
    const bool lists_blgp =
        form->blocks > 1 || form->a_type == WSH_ENTRY_f32 || wsh_has(op->inst.target, mfma_blgp_any_shape);
    if (!lists_blgp && form->a_type == WSH_ENTRY_i8) {
        if (blgp || wsh_matrix_field(op, cbsz) || wsh_matrix_field(op, abid))
            wsh_matrix_assume_as_gfx950(op, "cbsz, abid and blgp are ignored, as measured on gfx950");
        return;
    }
    plan_broadcast_of_a(op, plan);
    plan->matrices[WSH_MATRIX_B].layout.map = blgp_map(blgp);
    if (lists_blgp)
        WSH_OFFER(plan, "blgp", "B's lanes: 1-2 broadcast a half, 3 rotates by 16, 4-7 broadcast a quarter");
    else if (blgp)
        wsh_matrix_assume_layout(
            op, plan,
            "blgp moves B as the manual says, although AMD's calculator lists no blgp for this opcode");
}

// blgp holds neg (CDNA4 7.1.6.4), and cbsz was measured to hold abs, up to a value of 4.
static void plan_f64_signs(wsh_op *op, wsh_matrix_plan *plan) {
    const unsigned negated = wsh_matrix_field(op, blgp), absolute = wsh_matrix_field(op, cbsz);
    if (!wsh_has(op->inst.target, mfma_negates_f64)) {
        if (negated || absolute) wsh_assume(op, "cbsz and blgp are ignored; on gfx950 they are abs and neg");
        return;
    }
    WSH_OFFER(plan, "cbsz", "bits 0, 1 and 2 take the absolute values of A, B and C");
    WSH_OFFER(plan, "neg", "negates A, B and C");
    for (wsh_matrix_role role = WSH_MATRIX_A; role <= WSH_MATRIX_C; role++) {
        plan->matrices[role].abs = absolute >> role & 1;
        plan->matrices[role].negate = negated >> role & 1 ? WSH_NEGATE_ALL : 0;
    }
    if (absolute > 4)
        wsh_assume(
            op, "the bits of cbsz select |A|, |B| and |C|; on gfx950 only its values up to 4 were measured");
    else if (absolute)
        wsh_matrix_assume_as_gfx950(op, "the bits of cbsz select |A|, |B| and |C|, as measured on gfx950");
    if (absolute & negated) wsh_assume(op, "neg acts after the absolute value that cbsz takes");
}

// RDNA3 7.9, RDNA4 7.12, CDNA5 7.12. RDNA4 was measured to ignore them all with 8-bit floats.
static void plan_wmma_signs(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_traits *form = plan->form;
    unsigned low = wsh_matrix_field(op, neg), high = wsh_matrix_field(op, neg_hi);
    wsh_element_type type = plan->matrices[WSH_MATRIX_A].type;
    if (!type.format) {
        WSH_OFFER(plan, "neg_lo", "[0] and [1]: A and B are signed");
        WSH_OFFER(plan, "clamp", "the sum saturates instead of wrapping");
        return;
    }
    if (form->wmma == WSH_WMMA_rdna4 && type.bits == 8) return;
    for (wsh_matrix_role role = WSH_MATRIX_A; role <= WSH_MATRIX_B && type.bits >= 16; role++) {
        unsigned odd = type.bits == 16 ? high : low;
        plan->matrices[role].negate =
            (low >> role & 1) * WSH_NEGATE_EVEN | (odd >> role & 1) * WSH_NEGATE_ODD;
    }
    if (form->wmma != WSH_WMMA_cdna5) {
        WSH_OFFER(plan, "neg_lo", "[0] and [1] negate the values in the low halves of A's and B's registers");
        WSH_OFFER(plan, "neg_hi", "[0] and [1] negate those in the high halves");
    } else if ((low | high) & (NEG_A | NEG_B)) {
        wsh_assume(op, "neg on A and B, which the manual forbids, acts as on RDNA4");
    }
    if (form->sparse) {
        // B's signs apply to the two values that the index has picked, so they are as good as A's.
        plan->matrices[WSH_MATRIX_A].negate ^= plan->matrices[WSH_MATRIX_B].negate;
        plan->matrices[WSH_MATRIX_B].negate = 0;
    } else {
        WSH_OFFER(plan, "neg_hi", "[2] takes the absolute value of C");
        WSH_OFFER(plan, "neg_lo", "[2] then negates C");
        plan->matrices[WSH_MATRIX_C].abs = high & NEG_C;
        plan->matrices[WSH_MATRIX_C].negate = low & NEG_C ? WSH_NEGATE_ALL : 0;
    }
}

// RDNA3 7.5: op_sel[2] picks the half of the registers that a 16-bit C and D are in.
static void plan_result_half(const wsh_op *op, wsh_matrix_plan *plan) {
    wsh_matrix *c = &plan->matrices[WSH_MATRIX_C], *d = &plan->matrices[WSH_MATRIX_D];
    if (d->type.bits == d->layout.pitch) return;
    WSH_OFFER(plan, "op_sel", "[2]: C and D are in the high halves of their registers");
    d->layout.first_bit = wsh_matrix_field(op, op_sel) & OP_SEL_C ? 16 : 0;
    if (wsh_matrix_is_vector(c)) c->layout.first_bit = d->layout.first_bit;
}

void wsh_matrix_plan_modifiers(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_traits *form = plan->form;
    if (form->wmma) {
        plan_result_half(op, plan);
        plan_wmma_signs(op, plan);
    } else if (form->a_type == WSH_ENTRY_f64) {
        plan_f64_signs(op, plan);
    } else if (form->a_type != WSH_ENTRY_any && !form->sparse) {
        plan_broadcasts(op, plan);
    }
    if (form->wmma && (form->reuse || form->scale_block)) {
        WSH_OFFER(plan, "matrix_a_reuse", "a hint that the next instruction has the same A");
        WSH_OFFER(plan, "matrix_b_reuse", "a hint that it has the same B");
    }
}
