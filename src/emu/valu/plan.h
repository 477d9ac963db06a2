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
    bool widen; // to f32

    // For `explain`; either may be null.
    const char *picked_by; // the field that chose the bits
    const char *type_name; // where `type` has no name for them: "fp8"
} wsh_input;

typedef enum wsh_rest { WSH_REST_KEPT, WSH_REST_CLEARED, WSH_REST_SIGN_EXTENDED } wsh_rest;

// Where the result goes in the destination, and what becomes of the register's other bits.
typedef struct wsh_output {
    uint8_t low, width; // of a pair, both halves; at most 64
    wsh_rest rest;
    wsh_type type; // of one element
    const char *picked_by, *type_name;
} wsh_output;

struct wsh_valu_op {
    wsh_op base;
    const wsh_valu_opcode *opcode;
    unsigned traits; // the opcode's, on this target
    wsh_lane_rules rules;
    wsh_lane_loop *loop; // null when this op has to go lane by lane

    // The second is the high half of a source that is a pair.
    wsh_input inputs[WSH_VALU_SOURCES][2];
    wsh_output output;
};

// For an opcode's `prepare`: makes a source, or the result, `width` bits of its operand from bit `low` up,
// because `field` says so. The destination keeps its other bits.
void wsh_valu_pick_source(wsh_valu_op *op, unsigned source, unsigned low, unsigned width,
                          const char *type_name, const char *field);
void wsh_valu_pick_result(wsh_valu_op *op, unsigned low, unsigned width, const char *type_name,
                          const char *field);

#endif
