// The names and sizes of operand types and roles.
#include "isa/operand.h"

static const struct {
    char name[8];
    uint8_t bits;
} types[WSH_TYPE_COUNT] = {
    [WSH_TYPE_NONE] = {"none", 0}, [WSH_B16] = {"b16", 16},     [WSH_U16] = {"u16", 16},
    [WSH_I16] = {"i16", 16},       [WSH_F16] = {"f16", 16},     [WSH_BF16] = {"bf16", 16},
    [WSH_B32] = {"b32", 32},       [WSH_U32] = {"u32", 32},     [WSH_I32] = {"i32", 32},
    [WSH_F32] = {"f32", 32},       [WSH_B64] = {"b64", 64},     [WSH_U64] = {"u64", 64},
    [WSH_I64] = {"i64", 64},       [WSH_F64] = {"f64", 64},     [WSH_U16X2] = {"u16x2", 32},
    [WSH_I16X2] = {"i16x2", 32},   [WSH_F16X2] = {"f16x2", 32}, [WSH_BF16X2] = {"bf16x2", 32},
    [WSH_B32X2] = {"b32x2", 64},   [WSH_F32X2] = {"f32x2", 64}, [WSH_MASK] = {"mask", 0},
    [WSH_TUPLE] = {"tuple", 0},
};

const char *wsh_type_name(wsh_type type) { return types[type].name; }

unsigned wsh_type_bits(wsh_type type) { return types[type].bits; }

const char *wsh_role_name(wsh_role role) {
    static const char names[WSH_ROLE_COUNT][8] = {
        [WSH_DST] = "dst",     [WSH_DST2] = "dst2",   [WSH_SRC0] = "src0",       [WSH_SRC1] = "src1",
        [WSH_SRC2] = "src2",   [WSH_SRC3] = "src3",   [WSH_SCALE_A] = "scale_a", [WSH_SCALE_B] = "scale_b",
        [WSH_INDEX] = "index", [WSH_ADDR] = "addr",   [WSH_BASE] = "base",       [WSH_SOFFSET] = "soffset",
        [WSH_DATA0] = "data0", [WSH_DATA1] = "data1", [WSH_SAMPLER] = "sampler",
    };
    return names[role];
}
