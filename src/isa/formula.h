// What an ALU opcode computes, as its table states it: the text, and the terms that the text comes to. The
// generator makes the emulator's arithmetic from the same terms. README.md describes the language.
#ifndef WSH_ISA_FORMULA_H
#define WSH_ISA_FORMULA_H

#include "isa/format.h"
#include "isa_formula_ids.h" // WSH_NODE_add, WSH_LOOP_fused, WSH_WHEN_clamp

// What the bits of an element are taken for.
typedef enum wsh_number_type {
    WSH_AS_unsigned,
    WSH_AS_signed,
    WSH_AS_f64,
    WSH_AS_f32,
    WSH_AS_f16,
    WSH_AS_bf16,
    WSH_AS_fp8,
    WSH_AS_bf8,
    WSH_AS_fp6,
    WSH_AS_bf6,
    WSH_AS_fp4,
} wsh_number_type;

// What an operand holds in a lane; for a packed opcode, in one half. The count is 0 where there is none.
typedef struct wsh_contents {
    uint8_t type; // a wsh_number_type
    uint8_t bits, count;
    wsh_string_id name; // of floats: "fp8x2"
} wsh_contents;

WSH_INLINE bool wsh_holds_floats(wsh_contents contents) { return contents.type > WSH_AS_signed; }
WSH_INLINE bool wsh_holds_small_floats(wsh_contents contents) { return contents.type >= WSH_AS_fp8; }
WSH_INLINE unsigned wsh_contents_width(wsh_contents contents) { return contents.bits * contents.count; }

// The names that a formula can read or set.
typedef enum wsh_formula_place {
    WSH_PLACE_a,
    WSH_PLACE_b,
    WSH_PLACE_c,
    WSH_PLACE_d,
    WSH_PLACE_carry,
    WSH_PLACE_scc,
    WSH_PLACE_vcc,
    WSH_PLACE_exec,
    WSH_PLACE_jump,
    WSH_PLACE_lane,
    WSH_PLACE_clamp,
    WSH_PLACE_bitop3,
    WSH_PLACE_neg,
    WSH_PLACE_op_sel,
} wsh_formula_place;

// One term. Its operands come before it in wsh_nodes, and formulas share equal ones.
typedef struct wsh_node {
    uint8_t operation; // a wsh_operation
    uint8_t operand_count;
    uint8_t bits; // an integer is exact, and this many hold every value of it; 0 for a float
    bool is_signed;
    uint16_t operands[3];
    uint64_t value; // a constant (a double's bits for a real one), an input's place, or a wsh_number_type
} wsh_node;

typedef struct wsh_assignment {
    uint8_t place; // a wsh_formula_place
    uint16_t low;  // a result of more than 64 bits has an assignment for each element, from this bit up
    uint16_t node; // over the inputs as they were before the instruction
    wsh_string_id text;
} wsh_assignment;

typedef struct wsh_formula {
    wsh_string_id text;     // "d = a + b; carry = overflows(a + b)"
    wsh_string_id glossary; // a line on each function that it calls
    wsh_contents sources[3], result;
    uint16_t reads, writes; // a bit for each wsh_formula_place
    uint16_t first_assignment, assignment_count;
    uint16_t with_clamp; // the formula that it becomes when the clamp bit saturates its result, or 0
    uint8_t field;       // the wsh_field_id that it reads, or WSH_FIELD_COUNT
    uint8_t loop;        // a wsh_loop_name, where its fast loops are written by hand
    bool is_packed;      // it runs once for each half
    bool is_elementwise; // it gives each of several elements
} wsh_formula;

typedef enum wsh_note_kind {
    WSH_NO_MORE_NOTES,
    WSH_NOTE_model,
    WSH_NOTE_approximate,
    WSH_NOTE_assumed,
    WSH_NOTE_refused, // why it is not emulated
    WSH_NOTE_idle,    // why it changes nothing
} wsh_note_kind;

typedef struct wsh_opcode_note {
    uint8_t kind; // a wsh_note_kind
    uint8_t when; // a wsh_circumstance
    wsh_string_id text;
} wsh_opcode_note;

extern const wsh_formula wsh_formulas[]; // the first stands for none
extern const wsh_node wsh_nodes[];
extern const wsh_assignment wsh_assignments[];
extern const wsh_opcode_note wsh_opcode_notes[];

// Null for an opcode that is not a function of its lane's values.
WSH_INLINE const wsh_formula *wsh_formula_of(const wsh_variant *variant) {
    return variant->formula ? &wsh_formulas[variant->formula] : NULL;
}

#define wsh_formula_reads(formula, place) ((formula)->reads >> WSH_PLACE_##place & 1)
#define wsh_formula_writes(formula, place) ((formula)->writes >> WSH_PLACE_##place & 1)

#define WSH_EACH_NOTE(note, variant)                                                                         \
    for (const wsh_opcode_note *note = &wsh_opcode_notes[(variant)->first_note]; note->kind; note++)

#endif
