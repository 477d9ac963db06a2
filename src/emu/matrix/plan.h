// A matrix instruction with its fields worked out: what each operand holds, where, and how it is added.
// Execution, explanations and the public functions all start from this, so they cannot disagree.
#ifndef WSH_EMU_MATRIX_PLAN_H
#define WSH_EMU_MATRIX_PLAN_H

#include "emu/matrix/adder.h"
#include "emu/matrix/layout.h"
#include "emu/op.h"

#include <wavesh/matrix.h>

enum { WSH_LONGEST_LINE = 128, WSH_MOST_ELEMENTS = 32 * WSH_LONGEST_LINE, WSH_MOST_RESULTS = 2048 };
enum { WSH_MOST_MATRIX_MODIFIERS = 12 };

// A sparse A stores so many values of each so many columns.
enum { WSH_SPARSE_STORED = 2, WSH_SPARSE_GROUP = 4 };

typedef struct wsh_element_type {
    const wsh_fp_format *format; // null for an integer
    uint8_t bits;
    bool is_signed;
} wsh_element_type;

enum { WSH_NEGATE_EVEN = 1, WSH_NEGATE_ODD = 2, WSH_NEGATE_ALL = 3 };

typedef struct wsh_matrix {
    wsh_operand operand; // one that is no vector register gives its bits from `layout.first_bit` to all
    wsh_element_type type;
    wsh_layout layout;
    bool abs;
    uint8_t negate; // which slots of a lane, after abs
} wsh_matrix;

typedef struct wsh_matrix_plan {
    const wsh_traits *form; // its shape and types: see src/isa/traits/matrix.txt
    wsh_matrix matrices[WSH_MATRIX_ROLE_COUNT];
    wsh_adder adder;
    bool layout_assumed; // nothing published settles where some elements lie
    unsigned modifier_count;
    const wsh_matrix_modifier *modifiers[WSH_MOST_MATRIX_MODIFIERS]; // those that mean something to it
} wsh_matrix_plan;

// For an MFMA or a WMMA, which gets a caveat for each guess about its modifiers and MODE. Returns
// why its bits have no meaning, or null.
const char *wsh_matrix_plan_op(wsh_op *op, wsh_matrix_plan *plan);

// For a caller's instruction, under the wave's context or, if `wave` is null, the default one.
wsh_status wsh_matrix_plan_inst(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_plan *plan,
                                wsh_diag *diag);

// The later steps of planning: modifiers.c applies broadcasts, signs and halves, and unit.c picks the adder.
void wsh_matrix_plan_modifiers(wsh_op *op, wsh_matrix_plan *plan);
void wsh_matrix_choose_adder(wsh_op *op, wsh_matrix_plan *plan);

// What an instruction reads of an operand, or writes of D: the same bits in each of its first few registers.
// Every lane of D is written, whatever EXEC is, and its other bits are kept.
typedef struct wsh_matrix_extent {
    unsigned dwords;
    uint32_t bits;
} wsh_matrix_extent;

wsh_matrix_extent wsh_matrix_extent_of(const wsh_matrix_plan *plan, wsh_matrix_role role);

const char *wsh_matrix_arithmetic(const wsh_adder *adder);

const char *wsh_element_type_name(wsh_element_type type);

#define wsh_matrix_field(op, name) wsh_inst_field(&(op)->inst, WSH_FIELD_##name)

// Lists a modifier for wsh_matrix_modifier_at. It stands beside the code that gives the modifier this
// meaning.
#define WSH_OFFER(plan, name, description)                                                                   \
    do {                                                                                                     \
        static const wsh_matrix_modifier offered = {name, description};                                      \
        (plan)->modifiers[(plan)->modifier_count++] = &offered;                                              \
    } while (0)

WSH_INLINE void wsh_matrix_assume_layout(wsh_op *op, wsh_matrix_plan *plan, const char *note) {
    wsh_assume(op, note);
    plan->layout_assumed = true;
}

// A caveat for a rule that was measured on gfx950 alone.
WSH_INLINE void wsh_matrix_assume_as_gfx950(wsh_op *op, const char *note) {
    if (!wsh_has(op->inst.target, mfma_details_measured)) wsh_assume(op, note);
}

WSH_INLINE bool wsh_matrix_is_present(const wsh_matrix *matrix) { return matrix->operand.kind != WSH_ABSENT; }

WSH_INLINE bool wsh_matrix_is_vector(const wsh_matrix *matrix) {
    return matrix->operand.kind == WSH_VGPR || matrix->operand.kind == WSH_AGPR;
}

// Whether the role's lines are its rows.
WSH_INLINE bool wsh_matrix_is_by_rows(wsh_matrix_role role) {
    return role == WSH_MATRIX_A || role == WSH_MATRIX_INDEX || role == WSH_MATRIX_SCALE_A;
}

// The products that make one element of D.
WSH_INLINE unsigned wsh_matrix_depth(const wsh_matrix_plan *plan) {
    return plan->matrices[WSH_MATRIX_A].layout.length;
}

// What one lane holds of one sparse A's index.
WSH_INLINE unsigned wsh_matrix_index_set_bits(const wsh_matrix_plan *plan) {
    const wsh_layout *layout = &plan->matrices[WSH_MATRIX_INDEX].layout;
    return wsh_layout_slots(layout, 1) * layout->pitch;
}

// Where A and B are replicated, a lane is taken to compute its results from the copy in its own group.
WSH_INLINE unsigned wsh_matrix_copy_for(const wsh_matrix_plan *plan, unsigned row) {
    return wsh_within(row, plan->matrices[WSH_MATRIX_A].layout.copies);
}

// The dense column of a sparse A's `stored`th value, given its index.
WSH_INLINE unsigned wsh_dense_column(unsigned stored, unsigned index) {
    return stored / WSH_SPARSE_STORED * WSH_SPARSE_GROUP + index;
}

#endif
