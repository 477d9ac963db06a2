// What each matrix opcode multiplies, on any target.
#ifndef WSH_EMU_MATRIX_FORMS_H
#define WSH_EMU_MATRIX_FORMS_H

#include "isa/isa.h"

// The families of opcodes that share their layouts and modifiers.
typedef enum wsh_matrix_style {
    WSH_STYLE_MFMA,      // CDNA1 to CDNA4
    WSH_STYLE_WMMA,      // RDNA3 and RDNA4
    WSH_STYLE_WIDE_WMMA, // CDNA5
} wsh_matrix_style;

typedef enum wsh_element_kind {
    WSH_ELEMENT_f64,
    WSH_ELEMENT_f32,
    WSH_ELEMENT_xf32,
    WSH_ELEMENT_f16,
    WSH_ELEMENT_bf16,
    WSH_ELEMENT_fp8, // OCP or FNUZ, by target
    WSH_ELEMENT_bf8,
    WSH_ELEMENT_fp4,
    WSH_ELEMENT_any, // a float of 8, 6 or 4 bits, as a field says
    WSH_ELEMENT_i32,
    WSH_ELEMENT_i8,
    WSH_ELEMENT_iu8, // signed or not, as a field says
    WSH_ELEMENT_iu4,
} wsh_element_kind;

typedef struct wsh_matrix_form {
    wsh_matrix_style style;
    uint8_t m, n, k, blocks;
    wsh_element_kind a, b, c, d;
    bool sparse;
    uint8_t scale_block;
} wsh_matrix_form;

// Null for an opcode that multiplies no matrices.
const wsh_matrix_form *wsh_matrix_form_of(wsh_opcode_id id);

#endif
