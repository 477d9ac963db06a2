// The elements of each operand type.
#include "emu/element.h"

#include <stddef.h>

typedef struct type_facts {
    wsh_type element;
    unsigned width; // of the element
    const wsh_fp_format *format;
} type_facts;

static const type_facts types[WSH_TYPE_COUNT] = {
    [WSH_B16] = {WSH_B16, 16, NULL},
    [WSH_U16] = {WSH_U16, 16, NULL},
    [WSH_I16] = {WSH_I16, 16, NULL},
    [WSH_F16] = {WSH_F16, 16, &wsh_fp_f16},
    [WSH_BF16] = {WSH_BF16, 16, &wsh_fp_bf16},
    [WSH_B32] = {WSH_B32, 32, NULL},
    [WSH_U32] = {WSH_U32, 32, NULL},
    [WSH_I32] = {WSH_I32, 32, NULL},
    [WSH_F32] = {WSH_F32, 32, &wsh_fp_f32},
    [WSH_B64] = {WSH_B64, 64, NULL},
    [WSH_U64] = {WSH_U64, 64, NULL},
    [WSH_I64] = {WSH_I64, 64, NULL},
    [WSH_F64] = {WSH_F64, 64, &wsh_fp_f64},
    [WSH_U16X2] = {WSH_U16, 16, NULL},
    [WSH_I16X2] = {WSH_I16, 16, NULL},
    [WSH_F16X2] = {WSH_F16, 16, &wsh_fp_f16},
    [WSH_BF16X2] = {WSH_BF16, 16, &wsh_fp_bf16},
    [WSH_B32X2] = {WSH_B32, 32, NULL},
    [WSH_F32X2] = {WSH_F32, 32, &wsh_fp_f32},
    [WSH_MASK] = {WSH_MASK, 1, NULL},
    [WSH_TUPLE] = {WSH_TUPLE, 64, NULL},
};

wsh_type wsh_element_of(wsh_type type) { return types[type].element; }
unsigned wsh_element_width(wsh_type type) { return types[type].width; }
const wsh_fp_format *wsh_element_format(wsh_type type) { return types[type].format; }
