// A vector instruction as the pipeline will run it. Every rule about encodings, modes and generations is
// applied once, to make this plan; the reference, the vector code and `explain` all follow it.
#ifndef WSH_EMU_VALU_PLAN_H
#define WSH_EMU_VALU_PLAN_H

#include "emu/valu/lane.h"

// How a source reaches the arithmetic, in the order of the members.
typedef struct wsh_input {
    uint8_t low, width; // its bits in the operand; no width when the opcode has no such source
    bool sext;          // they are sign-extended rather than zero-extended
    wsh_type type;      // what they are taken for: one element, never a pair
    bool abs, neg, flush;
    bool widen;                            // to f32
    const wsh_fp_format *flushes_elements; // their format, if they are flushed and are more than two

    // For `explain`; either may be null.
    const char *picked_by; // the field that chose the bits
    const char *type_name; // where `type` has no name for them: "fp8"
} wsh_input;

// The values of SDWA's selects. Those before these are the four bytes.
enum { WSH_SDWA_WORD_0 = 4, WSH_SDWA_WORD_1, WSH_SDWA_DWORD };

typedef enum wsh_rest { WSH_REST_KEPT, WSH_REST_CLEARED, WSH_REST_SIGN_EXTENDED } wsh_rest;

// How the result reaches the destination, in the order of the members.
typedef struct wsh_output {
    wsh_type type; // of one element
    bool pair;
    int8_t omod; // a power of two; 0 when there is none or it is ignored
    bool clamps, clamps_nan;
    uint8_t low, width; // its bits in the destination: of a pair, both halves; at most 64
    wsh_rest rest;      // what becomes of the register's other bits

    // For `explain`; any may be null.
    const char *picked_by, *type_name;
    const char *omod_name, *omod_ignored; // "mul:2", and why it does not apply
} wsh_output;

enum { WSH_ROW = 16, WSH_NO_LANE = 0xff }; // lanes are moved about in rows

// Sources that come from other lanes, as with DPP.
typedef struct wsh_gather {
    uint8_t sources; // a bit for each that does
    uint8_t from[WSH_VALU_SOURCES][WSH_MAX_LANES];
    uint8_t dpp_source; // the one that DPP moves
    // That is invalid in a lane if it comes from WSH_NO_LANE, or from an inactive lane that is not fetched.
    bool fetches_inactive;
    bool invalid_reads_zero; // rather than switching the lane off
    uint64_t sourceless;     // the lanes where it comes from WSH_NO_LANE
    uint64_t enabled;        // by row_mask and bank_mask
} wsh_gather;

// How the vector code gets a source, from the cheapest way on.
typedef enum wsh_fetch_kind {
    WSH_FETCH_IN_PLACE, // a vector register as it is
    WSH_FETCH_CONSTANT,
    WSH_FETCH_SCALAR,        // one scalar register as it is
    WSH_FETCH_MASK,          // a mask in scalar registers
    WSH_FETCH_PICKED,        // one element of a vector register, with abs and neg
    WSH_FETCH_FLUSHED,       // the same, flushed
    WSH_FETCH_PICKED_SCALAR, // either of those from a scalar register
    WSH_FETCH_UNIFORM,       // anything else that is the same in every lane
    WSH_FETCH_STAGED,        // anything else
} wsh_fetch_kind;

typedef struct wsh_fetch {
    wsh_fetch_kind kind;
    uint32_t origin; // an offset in the wave's vectors, a constant's value, or a scalar slot
} wsh_fetch;

// A wsh_input as the vector code wants it. The arrays have an entry for each half of a pair, or each dword of
// 64 bits.
typedef struct wsh_picking {
    uint32_t shift[2], keep[2], flip[2];
    uint32_t exponent, sign; // masks for flushing; all ones for a source that is not flushed
} wsh_picking;

// A wsh_output of floats as the vector code wants it, each value at the top of a word.
typedef struct wsh_finish {
    int32_t least_normal, one, infinity;
    uint32_t default_nan;
    uint32_t quieting;                // the quiet bit, or zero where signalling NaNs pass
    uint32_t flips[2];                // the sign bit, for a source that is subtracted
    uint32_t has_addend;              // all ones or zero
    uint32_t omod_step, overflows[2]; // the latter by sign
    uint32_t clamped_nan;             // the bits of a NaN that clamp leaves
} wsh_finish;

// What the pipeline has to know of a loop.
enum {
    WSH_FLAGS_NO_LANE = 1 << 0, // it leaves none to the columns, so `out` may be a source
    // It rounds to nearest even, and neither flushes nor saturates its result. The pipeline flushes for it,
    // and uses columns in other modes.
    WSH_HOST_ROUNDING = 1 << 1,
    WSH_KEEPS_RESULTS = 1 << 2, // it is right only where results are neither flushed nor saturated
    // It flags only NaN results, and the right one is the first NaN source, or else the default NaN.
    WSH_HOST_NANS = 1 << 3,
    WSH_SUBTRACTS_A = 1 << 4, // so a NaN from that source changes its sign
    WSH_SUBTRACTS_B = 1 << 5,
    // Given one of its sources as `out`, it writes nothing if it flags a lane.
    WSH_SPARES_SOURCES = 1 << 6,
    // With WSH_HOST_ROUNDING: it also rounds in the other directions, and saturates, where the rules say so.
    WSH_FOLLOWS_MODE = 1 << 7,
};

// An opcode that is not a function of each lane's sources. A list of them ends with an empty row.
typedef struct wsh_wave_opcode {
    wsh_opcode_id id;
    wsh_flow (*run)(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer); // `tracer` may be null
    uint32_t control;                                                                 // for `rules.control`
    void (*prepare)(wsh_valu_op *op); // optional: runs once the op has its usual plan
} wsh_wave_opcode;

struct wsh_valu_op {
    wsh_op base;

    // For the vector code. What every op reads comes first, and shares a cache line with the end of `base`.
    wsh_lane_loop *loop; // null when this op has to go by columns
    wsh_fetch fetches[WSH_VALU_SOURCES];
    uint32_t destination;   // an offset in the wave's vectors
    uint8_t mask_slots[2];  // where a mask goes: its operand, and EXEC; else WSH_SLOT_DISCARD
    bool writes_in_place;   // the loop may be given the destination itself
    bool flushes, modifies; // whether the loop's results need flushing, and omod or clamp
    wsh_lane_rules rules;
    wsh_picking pickings[WSH_VALU_SOURCES];
    wsh_finish finish;

    unsigned hints; // about the loop
    const wsh_traits *traits;
    const wsh_formula *formula; // with clamp applied. Either this is null, or `whole` is
    wsh_lane_function *lane;
    const wsh_wave_opcode *whole;
    wsh_input inputs[WSH_VALU_SOURCES][2]; // the second is the high half of a pair
    wsh_output output;
    wsh_gather gather;
};

// Makes the plan of an op whose `base` is filled in, but for DPP and small floats. It may refuse the op
// instead.
void wsh_valu_plan(wsh_valu_op *op, const wsh_wave_opcode *whole);

// Draws the conclusions that need the whole plan.
void wsh_valu_close_plan(wsh_valu_op *op);

// Makes a source `width` bits of its operand from bit `low` up, because `field` says so. With a `type_name`
// they are no longer a float that the pipeline knows.
void wsh_valu_pick_source(wsh_valu_op *op, unsigned source, unsigned low, unsigned width,
                          const char *type_name, const char *field);

// Makes a source come from the lanes, on or off, that the caller then puts in op->gather.from.
void wsh_valu_gather(wsh_valu_op *op, unsigned source);

// For a swap, which reads both of its destinations. Refuses the op unless they are VGPRs.
void wsh_valu_plan_swap(wsh_valu_op *op);

// What MODE and the op's traits ask of a float.
bool wsh_valu_flushes_source(const wsh_valu_op *op, unsigned source, const wsh_fp_format *format);
wsh_fp_rounding wsh_valu_rounding(const wsh_valu_op *op, const wsh_fp_format *format);

// The format that a type stands for in this op: fp8 depends on the target, and on the clamp bit.
const wsh_fp_format *wsh_valu_format(const wsh_valu_op *op, wsh_number_type type);

// A field of the instruction, by its name: 0 where the encoding has none.
#define wsh_valu_field(op, name) wsh_inst_field(&(op)->base.inst, WSH_FIELD_##name)
#define wsh_valu_has_field(op, name) wsh_inst_has_field(&(op)->base.inst, WSH_FIELD_##name)

// In VOP3 the destination's bit of op_sel comes after those of the sources.
WSH_INLINE bool wsh_valu_selects_high_result(const wsh_valu_op *op) {
    return !wsh_valu_has_field(op, op_sel_hi) && wsh_valu_field(op, op_sel) >> WSH_VALU_SOURCES;
}

WSH_INLINE const wsh_operand *wsh_valu_source(const wsh_valu_op *op, unsigned source) {
    return &op->base.operands[WSH_SRC0 + source];
}

WSH_INLINE bool wsh_valu_is_pair(const wsh_valu_op *op, unsigned source) {
    return op->inputs[source][1].width;
}

WSH_INLINE bool wsh_valu_is_packed(const wsh_valu_op *op) { return op->formula && op->formula->is_packed; }

// Whether the result has more than 64 bits, and so comes in a lane's `words`.
WSH_INLINE bool wsh_valu_is_wide(const wsh_valu_op *op) {
    return wsh_contents_width(op->formula->result) > 64;
}

#define wsh_valu_reads_field(op, name) ((op)->formula->field == WSH_FIELD_##name)

WSH_INLINE unsigned wsh_valu_parts(const wsh_valu_op *op) { return wsh_valu_is_packed(op) ? 2 : 1; }

// Where the result of a compare goes, or else the carries; it may be absent.
WSH_INLINE const wsh_operand *wsh_valu_mask_operand(const wsh_valu_op *op) {
    return &op->base.operands[op->output.type == WSH_MASK ? WSH_DST : WSH_DST2];
}

// The opcode works once, whatever EXEC is, and writes a scalar register: v_s_rcp_f32.
WSH_INLINE bool wsh_valu_is_uniform(const wsh_valu_op *op) {
    return op->base.operands[WSH_DST].kind == WSH_SCALAR && op->output.type != WSH_MASK;
}

// Whether two vector operands have a register in common.
WSH_INLINE bool wsh_operands_overlap(const wsh_operand *a, const wsh_operand *b) {
    return a->kind == b->kind && a->index < b->index + b->dwords && b->index < a->index + a->dwords;
}

WSH_INLINE bool wsh_is_constant(const wsh_operand *operand) {
    return operand->kind == WSH_INLINE_CONSTANT || operand->kind == WSH_LITERAL;
}

#endif
