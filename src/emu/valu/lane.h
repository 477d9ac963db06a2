// What an opcode's arithmetic is given. By the time it runs, the pipeline has chosen each source's lane and
// bits and applied abs, neg and the flush of denormals. Afterwards the pipeline applies omod and a float's
// clamp, and writes the bits and lanes that should be written.
#ifndef WSH_EMU_VALU_LANE_H
#define WSH_EMU_VALU_LANE_H

#include "emu/element.h"
#include "emu/mode.h"
#include "emu/op.h"
#include "isa/formula.h"

typedef struct wsh_valu_op wsh_valu_op;

enum { WSH_VALU_SOURCES = 3, WSH_VALU_MAX_DWORDS = 32 };

// What is the same in every lane, worked out when the op is prepared.
typedef struct wsh_lane_rules {
    unsigned lanes;
    uint32_t control; // the field that the formula reads, such as a truth table
    const wsh_target *target;
    // Of one element of each operand; null for an integer.
    const wsh_fp_format *source_formats[WSH_VALU_SOURCES], *result_format;
    wsh_fp_rounding rounding; // what MODE, omod and the traits ask of the result
    bool quiets;              // a signalling NaN comes out quiet
    bool clamp;               // the instruction's bit
} wsh_lane_rules;

// One lane's work, or one half of it for a packed opcode.
typedef struct wsh_lane {
    const wsh_lane_rules *rules;
    unsigned index;
    uint64_t a, b, c; // zero-extended; a mask gives this lane's bit
    bool carry;       // this lane's bit of the second destination

    const wsh_wave *wave;
    const wsh_valu_op *op;
    uint32_t *words; // WSH_VALU_MAX_DWORDS of them, zeroed, for a result of more than 64 bits

    // What happened on the way to the result, for `explain` and for caveats.
    bool rounded, met_nan;
    wsh_fp_value unrounded;
    const char *remark;
} wsh_lane;

// The reference. The generator writes one for each formula.
typedef uint64_t wsh_lane_function(wsh_lane *lane);

// The same arithmetic over all lanes at once, active or not. An operand has a word for each lane, followed by
// its high words if it has 64 bits; a packed one has both halves in its word, and an absent one any bits.
// Returns a bit for each lane: the result of a compare, or the carry, or else the lanes that the loop leaves
// to the formula's columns.
typedef uint64_t wsh_lane_loop(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *c,
                               const wsh_lane_rules *rules, size_t lanes);

// By the formula's place in wsh_formulas.
extern wsh_lane_function *const wsh_formula_lanes[];

#endif
