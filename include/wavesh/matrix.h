// Matrix instructions (MFMA, SMFMAC, WMMA, SWMMAC) seen as matrices: D = A x B + C, with A of M x K and B of
// K x N. Rows, columns and blocks count from 0.
#ifndef WAVESH_MATRIX_H
#define WAVESH_MATRIX_H

#include <wavesh/wave.h>

typedef enum wsh_matrix_role {
    WSH_MATRIX_A, // a sparse A too has K columns, of which it stores two in every four
    WSH_MATRIX_B,
    WSH_MATRIX_C, // in a sparse instruction, the destination
    WSH_MATRIX_D,
    WSH_MATRIX_INDEX,   // M x K: the two 2-bit positions of a sparse A's stored values in that group of four
    WSH_MATRIX_SCALE_A, // M x (K / scale_block)
    WSH_MATRIX_SCALE_B, // (K / scale_block) x N
    WSH_MATRIX_ROLE_COUNT
} wsh_matrix_role;

// "A", "B", "C", "D", "K", "SA" or "SB".
WSH_API const char *wsh_matrix_role_name(wsh_matrix_role role);

typedef struct wsh_matrix_operand {
    const char *type; // a format of number.h, or "i32", "i8", "u8", "i4", "u4", "u2"; null if there is none
    unsigned bits;    // of one element
    unsigned rows, columns;
    unsigned copies;    // of each element, in different lanes
    unsigned alignment; // the first register's number is a multiple of this
    wsh_reg reg;        // 0 dwords for a constant
} wsh_matrix_operand;

typedef struct wsh_matrix_info {
    unsigned m, n, k;
    unsigned blocks;      // products that one instruction computes side by side
    unsigned scale_block; // values along K that share a scale; 0 without scales
    bool sparse;
    bool layout_assumed;    // nothing published settles where the elements lie: see wsh_wave_basis
    unsigned operations;    // multiplications and additions, a sparse A's zeros included
    unsigned cycles;        // 0 where none are published
    unsigned step;          // products that are added between two roundings
    const char *arithmetic; // how they are added, in a line
    wsh_matrix_operand operands[WSH_MATRIX_ROLE_COUNT];
    unsigned passes; // of four cycles, by which the rules on wait states go; LLVM's where `cycles` is 0
} wsh_matrix_info;

// Fails for any other kind of instruction, and for one whose bits have no meaning.
WSH_API wsh_status wsh_matrix_describe(const wsh_inst *inst, wsh_matrix_info *info, wsh_diag *diag);

typedef struct wsh_matrix_modifier {
    const char *name, *description;
} wsh_matrix_modifier;

// The modifiers that mean something to this opcode; null past the last.
WSH_API const wsh_matrix_modifier *wsh_matrix_modifier_at(const wsh_inst *inst, size_t index);

typedef struct wsh_matrix_element {
    unsigned block, row, column;
} wsh_matrix_element;

typedef struct wsh_matrix_place {
    unsigned reg; // counted from the operand's first
    unsigned lane;
    unsigned low, width; // bits past 31 run on into the next register
} wsh_matrix_place;

// Where the instruction reads or writes an element, under its modifiers. The four columns of a group in a
// sparse A give one place, which holds both stored values; so do those of the index.
WSH_API wsh_status wsh_matrix_locate(const wsh_inst *inst, wsh_matrix_role role, wsh_matrix_element element,
                                     unsigned copy, wsh_matrix_place *place, wsh_diag *diag);

// Whole operands are arrays of blocks x rows x columns doubles, which hold every value of every type.

// The values as stored, before neg, abs or a scale. A sparse A is expanded through its index.
WSH_API wsh_status wsh_matrix_read(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role,
                                   double *values, wsh_diag *diag);

// Rounds to nearest even and packs; `*rounded` counts the values that this changed. A sparse A sets its index
// too. Fails, changing nothing, for a value that the type cannot come near, a group of a sparse A with over
// two non-zeros, and different values that the modifiers would read from the same bits.
WSH_API wsh_status wsh_matrix_write(wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role,
                                    const double *values, size_t *rounded, wsh_diag *diag);

// The D that executing `inst` now would give, beside the true result rounded once to nearest even (for
// integers, neither wrapped nor saturated). `distance` counts the values of D's type from the second up to
// the first; it is 0 between two NaNs and a NaN between a NaN and a number. The wave is not changed.
WSH_API wsh_status wsh_matrix_compare(const wsh_wave *wave, const wsh_inst *inst, double *hardware,
                                      double *exact, double *distance, wsh_diag *diag);

#endif
