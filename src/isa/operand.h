// An operand as its instruction's bits describe it, in the same terms for every format and generation.
#ifndef WSH_ISA_OPERAND_H
#define WSH_ISA_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

typedef enum wsh_role {
    WSH_DST,  // also the registers that a load or a returning atomic fills
    WSH_DST2, // a carry out; the register that a swap also writes
    WSH_SRC0, // also the immediate of SOPP
    WSH_SRC1,
    WSH_SRC2, // also a carry in or a select mask, and the destination where it is the addend too
    WSH_SRC3, // of an export or a tensor move
    WSH_SCALE_A,
    WSH_SCALE_B,
    WSH_INDEX,   // where a sparse matrix has its values
    WSH_ADDR,    // the vector part of an address
    WSH_BASE,    // the scalar part: sbase, saddr, or a buffer or image descriptor
    WSH_SOFFSET, // a scalar offset
    WSH_DATA0,   // what a store or an atomic sends
    WSH_DATA1,
    WSH_SAMPLER,
    WSH_ROLE_COUNT
} wsh_role;

// How an opcode reads an operand, which decides what constants and modifiers mean for it.
typedef enum wsh_type {
    WSH_TYPE_NONE,
    WSH_B16,
    WSH_U16,
    WSH_I16,
    WSH_F16,
    WSH_BF16,
    WSH_B32,
    WSH_U32,
    WSH_I32,
    WSH_F32,
    WSH_B64,
    WSH_U64,
    WSH_I64,
    WSH_F64,
    WSH_U16X2,
    WSH_I16X2,
    WSH_F16X2,
    WSH_BF16X2,
    WSH_B32X2,
    WSH_F32X2,
    WSH_MASK,  // a bit for each lane: one scalar register in wave32, two in wave64
    WSH_TUPLE, // more registers, which the opcode gives meaning to
    WSH_TYPE_COUNT
} wsh_type;

typedef enum wsh_operand_kind {
    WSH_ABSENT, // the opcode has no such operand, or it is `off`
    WSH_SCALAR, // `index` is a wsh_scalar_slot
    WSH_VGPR,
    WSH_AGPR,
    WSH_INLINE_CONSTANT, // `index` is its source code, 128 to 248
    WSH_LITERAL,
    WSH_SPECIAL,   // `index` is its source code: a wsh_special
    WSH_IMMEDIATE, // a number in a field of its own, such as simm16
} wsh_operand_kind;

// Scalar registers in one numbering. The codes in an encoding vary by generation.
typedef enum wsh_scalar_slot {
    WSH_SLOT_VCC = 106,
    WSH_SLOT_TTMP = 108,
    WSH_SLOT_M0 = 124,
    WSH_SLOT_EXEC = 126,
    WSH_SLOT_FLAT_SCRATCH = 128,
    WSH_SLOT_XNACK_MASK = 130,
    WSH_SLOT_TBA = 132,
    WSH_SLOT_TMA = 134,
    WSH_SLOT_NULL = 136, // reads as zero at any width, and drops what is written
} wsh_scalar_slot;

typedef enum wsh_special {
    WSH_FLAT_SCRATCH_BASE_LO = 230,
    WSH_FLAT_SCRATCH_BASE_HI = 231,
    WSH_SHARED_BASE = 235,
    WSH_SHARED_LIMIT = 236,
    WSH_PRIVATE_BASE = 237,
    WSH_PRIVATE_LIMIT = 238,
    WSH_POPS_EXITING_WAVE_ID = 239,
    WSH_VCCZ = 251,
    WSH_EXECZ = 252,
    WSH_SCC = 253,
    WSH_LDS_DIRECT = 254,
} wsh_special;

typedef struct wsh_operand {
    wsh_operand_kind kind;
    wsh_type type;
    uint16_t index;
    uint8_t dwords;
    bool neg, abs, sext; // from VOP3, SDWA, DPP or VOPD3; VOP3P's selects and signs are read as fields
    bool high;           // bits 31:16 of the register: v1.h, or VOP3's op_sel on a 16-bit operand
    bool tied;           // a source that is the destination's own register, as the addend of v_fmac_f32
    uint64_t value;      // a constant or an immediate, as this type reads it on this target
} wsh_operand;

const char *wsh_role_name(wsh_role role); // "src0"
const char *wsh_type_name(wsh_type type); // "f16x2"
unsigned wsh_type_bits(wsh_type type);    // 0 for a mask or a tuple, whose size is the operand's

#endif
