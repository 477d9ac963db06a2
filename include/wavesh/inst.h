// One instruction: text to bits and back, and what each bit means.
#ifndef WAVESH_INST_H
#define WAVESH_INST_H

#include <wavesh/target.h>

typedef struct wsh_inst wsh_inst;

enum { WSH_MAX_INST_BYTES = 20, WSH_MAX_INST_TEXT = 512 };

typedef enum wsh_strictness {
    WSH_STRICT,     // refuse what LLVM refuses
    WSH_PERMISSIVE, // encode whatever fits the bits
} wsh_strictness;

// Encodes one line of LLVM's syntax. `warnings`, which may be null, hears of what only the text shows,
// such as a literal that loses precision; wsh_inst_check reports on the bits.
WSH_API wsh_inst *wsh_encode(const wsh_target *target, const char *text, size_t length,
                             wsh_strictness strictness, const wsh_reporter *warnings, wsh_diag *diag);

// Decodes the first instruction of `bytes`, legal or not. No bit is lost.
WSH_API wsh_inst *wsh_decode(const wsh_target *target, const void *bytes, size_t size, wsh_diag *diag);

WSH_API void wsh_inst_free(wsh_inst *inst);

WSH_API const wsh_target *wsh_inst_target(const wsh_inst *inst);
WSH_API const char *wsh_inst_mnemonic(const wsh_inst *inst); // on this target, without _e32 or the like
WSH_API const char *wsh_inst_format(const wsh_inst *inst);   // "VOP3P"

// Each returns the length of what it wrote. The text is exactly LLVM's.
WSH_API size_t wsh_inst_bytes(const wsh_inst *inst, uint8_t bytes[WSH_MAX_INST_BYTES]);
WSH_API size_t wsh_inst_text(const wsh_inst *inst, char text[WSH_MAX_INST_TEXT]);

// Reports each rule that the bits break (WSH_ILLEGAL), and bits that are set but do not show in the text
// (WSH_OK). Returns whether the instruction is legal.
WSH_API bool wsh_inst_check(const wsh_inst *inst, const wsh_reporter *findings);

// Bits of an instruction count from bit 0 of its first word.
typedef struct wsh_bit_range {
    uint8_t low, width;
} wsh_bit_range;

typedef struct wsh_field_info {
    const char *name;        // the manual's, in lower case: "op_sel_hi"; also "encoding", "literal", "unused"
    const char *description; // what the field is for in this instruction
    char meaning[64];        // what this value stands for: "v1", "mul:2"; may be empty
    uint64_t value;          // raw bits, a split field joined
    uint64_t used;           // the bits of `value` that this opcode reads
    unsigned width, piece_count;
    wsh_bit_range pieces[4]; // least significant first
} wsh_field_info;

// The fields cover every bit of the instruction once. Returns false past the last.
WSH_API bool wsh_inst_field_at(const wsh_inst *inst, size_t index, wsh_field_info *info);

// Where a modifier is kept, which need not be a field of its name: byte_sel has some bits of op_sel.
typedef struct wsh_modifier_info {
    unsigned width;
    uint8_t places[32]; // its bits in the instruction, least significant first
    uint32_t value;
    bool is_shared; // other keywords stand for other values of these bits, as mul and div do
    char text[128]; // what the text has for them: "row_shl:3"; may be empty
} wsh_modifier_info;

// `name` is a keyword without its colon; or "neg", "abs" or "sext", for a bit of each source that takes it.
// Returns false if this encoding has no such modifier.
WSH_API bool wsh_inst_modifier(const wsh_inst *inst, const char *name, wsh_modifier_info *info);

typedef struct wsh_field_value {
    const char *name;
    uint64_t value;
} wsh_field_value;

// A copy with fields changed, which may be illegal. Fails for a field that the format lacks, a value that
// is too wide, or bits that are no instruction.
WSH_API wsh_inst *wsh_inst_with(const wsh_inst *inst, const wsh_field_value *changes, size_t count,
                                wsh_diag *diag);

typedef struct wsh_operand_info {
    const char *role; // "dst", "src0", "addr" ...
    const char *type; // "f32", "f16x2", "mask", "b128" ...
    const char *kind; // "vgpr", "agpr", "scalar", "inline", "literal", "special" or "immediate"
    char text[64];    // without its modifiers: "v[2:3]", "0.5"
    unsigned dwords;
    bool is_constant;
    uint64_t value;            // of a constant, as this operand's type reads it
    bool in_second_half;       // of a dual-issue pair
    const char *register_kind; // as wsh_reg_kind gives it, or "null"; a null pointer for no register
    bool is_integer;           // an inline integer or a literal, whatever the operand's type
    int64_t integer;           // that integer, or the literal's own bits
} wsh_operand_info;

// The operands, those that the encoding implies too. Returns false past the last.
WSH_API bool wsh_inst_operand_at(const wsh_inst *inst, size_t index, wsh_operand_info *info);

// Something that the ISA tables say of an opcode, such as its "unit", or that it is a "branch".
typedef struct wsh_trait_value {
    const char *name, *description;
    char word[32];   // of a trait that is one of several words: "trans"; or else empty
    unsigned number; // of a trait that is a number; or else 0
    bool is_rule;    // it bears on the result, and its description says how
} wsh_trait_value;

// The traits that the opcode has on its target; of a dual-issue pair, its first half's. Returns false past
// the last.
WSH_API bool wsh_inst_trait_at(const wsh_inst *inst, size_t index, wsh_trait_value *trait);

// Where a branch at `address` leads. Returns false unless the instruction holds its target: the trait
// "direct".
WSH_API bool wsh_inst_branch_target(const wsh_inst *inst, uint64_t address, uint64_t *target);

typedef struct wsh_operand_change {
    const char *role; // as in a wsh_operand_info
    const char *text; // in LLVM's syntax: "v[2:3]", "0.5"
    bool in_second_half;
} wsh_operand_change;

// The next two keep the encoding if it is legal, or else take one that is. Failing that, the result is
// illegal. `warnings` is as for wsh_encode. Bits that the text does not show are lost.

// A copy with other operands, which keep the neg, abs and sext of those that they replace.
WSH_API wsh_inst *wsh_inst_with_operands(const wsh_inst *inst, const wsh_operand_change *changes,
                                         size_t count, const wsh_reporter *warnings, wsh_diag *diag);

// The same operation on the same operands, as another target encodes it. Lane masks take its wave size.
WSH_API wsh_inst *wsh_inst_retarget(const wsh_inst *inst, const wsh_target *target,
                                    const wsh_reporter *warnings, wsh_diag *diag);

// Another opcode, or with a suffix such as _e64 another encoding, on the same operands and modifiers. Fails
// unless that is legal.
WSH_API wsh_inst *wsh_inst_with_mnemonic(const wsh_inst *inst, const char *mnemonic, wsh_diag *diag);

typedef struct wsh_name_sink {
    void (*add)(void *context, const char *name);
    void *context;
} wsh_name_sink;

// What the assembler takes on a target, for completion. A modifier with a value ends in a colon.
WSH_API void wsh_list_mnemonics(const wsh_target *target, wsh_name_sink sink);
WSH_API void wsh_list_modifiers(const wsh_target *target, const char *mnemonic, wsh_name_sink sink);
WSH_API void wsh_list_special_registers(const wsh_target *target, wsh_name_sink sink);

// The names that can follow a modifier such as "dst_sel:"; for an empty one, those of a symbolic operand.
WSH_API void wsh_list_values(const wsh_target *target, const char *mnemonic, const char *modifier,
                             wsh_name_sink sink);

typedef struct wsh_opcode_info {
    const char *id;                  // the same on every target, whatever each calls it
    const char *mnemonic;            // this target's name for it
    const char *format;              // its shortest encoding
    unsigned number;                 // its opcode there
    char encodings[96];              // all of them: "VOP2 VOP3 DPP16 DPP8"
    char signature[96];              // "f32 <- f32 f32"
    char source_modifiers[16];       // those that some source takes: "neg abs sext"
    char example[WSH_MAX_INST_TEXT]; // a legal line, with a register of its own for each operand
    // What it computes from its sources a, b and c: "d = a + b". Null unless it is a function of a lane's
    // values.
    const char *formula;
    const char *glossary; // a line on each function that the formula calls
} wsh_opcode_info;

// `name` is a mnemonic or alias on this target, or else an id.
WSH_API wsh_status wsh_opcode_describe(const wsh_target *target, const char *name, wsh_opcode_info *info,
                                       wsh_diag *diag);

// An instruction of that opcode in one of its `encodings`, with a register of its own for each operand.
WSH_API wsh_inst *wsh_opcode_example(const wsh_target *target, const char *name, const char *format,
                                     wsh_diag *diag);

// As wsh_inst_trait_at. An unknown name has none.
WSH_API bool wsh_opcode_trait_at(const wsh_target *target, const char *name, size_t index,
                                 wsh_trait_value *trait);

#endif
