// What an opcode supplies, and what its arithmetic is given. By the time it runs, the pipeline has chosen
// each source's lane and bits and applied abs, neg and the flush of denormals. Afterwards the pipeline
// applies omod and a float's clamp, and writes the bits and lanes that should be written.
#ifndef WSH_EMU_VALU_LANE_H
#define WSH_EMU_VALU_LANE_H

#include "base/text.h"
#include "emu/element.h"
#include "emu/mode.h"
#include "emu/op.h"

typedef struct wsh_valu_op wsh_valu_op;

enum { WSH_VALU_SOURCES = 3, WSH_VALU_MAX_DWORDS = 32 };

// What is the same in every lane, worked out when the op is prepared.
typedef struct wsh_lane_rules {
    unsigned lanes;
    uint32_t control; // the opcode's own, such as a truth table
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
    bool carry;       // set it to set this lane's bit of the second destination

    const wsh_wave *wave; // for wsh_lane_word
    const wsh_op *op;
    uint32_t *words; // WSH_VALU_MAX_DWORDS of them, zeroed, for the result of a WIDE opcode

    // What happened on the way to the result, for `explain`.
    bool rounded, saturated;
    wsh_fp_value unrounded;
} wsh_lane;

// Rounds to the result's format by the rules. A signalling NaN stays one unless they say that it is quieted.
uint64_t wsh_lane_round(wsh_lane *lane, wsh_fp_value value);

// Source 0, 1 or 2 as a float.
wsh_fp_value wsh_lane_float(const wsh_lane *lane, unsigned source);

// Any dword of a source in any lane, with no modifier applied: for operands of more than 64 bits.
uint32_t wsh_lane_word(const wsh_lane *lane, unsigned source, unsigned lane_id, unsigned dword);

// The low bits of `exact`; or with the clamp bit, the nearest integer of that width.
uint64_t wsh_lane_saturate(wsh_lane *lane, __int128 exact, unsigned width, bool is_signed);

// The same arithmetic over all lanes at once, active or not. An operand has a word for each lane, followed by
// its high words if it has 64 bits; a packed one has both halves in its word, and an absent one any bits.
// Returns a bit for each lane: the result of a compare, or the carry, or else the lanes that the loop leaves
// to the lane function.
typedef uint64_t wsh_lane_loop(uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *c,
                               const wsh_lane_rules *rules);

// An opcode's traits: how it departs from what its operand types imply.
enum {
    WSH_PACKED = 1 << 0,        // the arithmetic runs once for each half; other opcodes get a pair whole
    WSH_MIXED = 1 << 1,         // op_sel_hi makes a source a 16-bit float, which is widened to f32
    WSH_READS_CLAMP = 1 << 2,   // the clamp bit is the opcode's business: see `rules->clamp`
    WSH_READS_OP_SEL = 1 << 3,  // so is op_sel
    WSH_NO_CLAMP = 1 << 4,      // a float result that ignores clamp
    WSH_NO_OMOD = 1 << 5,       // a float result that ignores omod
    WSH_TAKES_SIGNS = 1 << 6,   // abs and neg act on the top bit of a source that is not a float
    WSH_NEG_IS_SIGNED = 1 << 7, // bits 0 and 1 of neg make a source signed; they come in `rules->control`
    WSH_SETS_EXEC = 1 << 8,     // the result, a mask, also goes to EXEC
    WSH_READS_LANE_ID = 1 << 9, // the result depends on the lane's number, or on other lanes

    // A 16-bit result on gfx9:
    WSH_GFX9_KEEPS_HIGH = 1 << 10,   // leaves the other half alone, as on later generations
    WSH_GFX9_SELECTS_HIGH = 1 << 11, // goes where op_sel says, although the syntax has no op_sel

    // Whatever MODE says:
    WSH_FLUSHES = 1 << 12,              // denormal sources and results are flushed
    WSH_KEEPS_DENORMAL_INPUT = 1 << 13, // no source is flushed
    WSH_KEEPS_DENORMAL_RESULT = 1 << 14,
    WSH_KEEPS_DENORMALS = WSH_KEEPS_DENORMAL_INPUT | WSH_KEEPS_DENORMAL_RESULT,
    WSH_ROUNDS_TO_NEAREST = 1 << 15,
    WSH_ROUNDS_TOWARD_ZERO = 1 << 16,

    // The loop rounds to nearest even, and neither flushes nor saturates its result. The pipeline flushes for
    // it, and uses the lane function in other modes.
    WSH_HOST_ROUNDING = 1 << 17,
    // The loop flags only NaN results, and the right one is the first NaN source, or else the default NaN.
    WSH_HOST_NANS = 1 << 18,
    WSH_SUBTRACTS_A = 1 << 19, // so a NaN from that source changes its sign
    WSH_SUBTRACTS_B = 1 << 20,
    // The lane function reads the lane's bit of VCC; the loop is right only where that is clear.
    WSH_READS_VCC_BIT = 1 << 21,
    // Given one of its sources as `out`, the loop writes no block of which it flags a lane.
    WSH_SPARES_SOURCES = 1 << 22,

    // Integer opcodes whose sources the hardware exchanges before DPP moves one:
    WSH_REVERSED_DIFFERENCE = 1 << 23,
    WSH_REVERSED_SHIFT = 1 << 24,
};

typedef struct wsh_valu_opcode {
    uint64_t (*lane)(wsh_lane *lane); // the reference, and the slow path
    wsh_lane_loop *loop;              // optional
    // Instead of both, for an opcode that is not a function of each lane's sources. `tracer` may be null.
    wsh_flow (*wave)(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer);
    bool saturates;      // clamp makes an integer result saturate, which the loop does not
    bool wide;           // the result is in `words`
    bool loops_in_place; // the loop flags no lane for the lane function, so `out` may be a source

    unsigned traits;
    uint32_t control; // for `rules->control`
    const char *code; // the row's expression
    const char *says; // for `explain`, where that would not do: "popcount(a) + b"
    // Optional: tells `explain` what the formula and the sources do not show.
    void (*remark)(const wsh_lane *lane, wsh_text *text);
    // Optional: runs once the op has its usual plan, to change that, its basis or its note. See plan.h.
    void (*prepare)(wsh_valu_op *op);
    // Optional: corrects a footprint that the operands do not tell in full.
    void (*footprint)(const wsh_wave *wave, const wsh_valu_op *op, wsh_footprint *footprint);

    const char *refused;     // why it is not emulated
    const char *approximate; // the bound
    const char *assumed;     // what is assumed, where it has not been measured
} wsh_valu_opcode;

// One file's opcodes. Returns null for any other.
typedef const wsh_valu_opcode *wsh_valu_table(wsh_opcode_id id);

#endif
