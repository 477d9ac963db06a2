// One row for each matrix opcode, or for the four that pair fp8 with bf8.
#include "emu/matrix/forms.h"

#include "base/bits.h"

#define DENSE .sparse = false
#define SPARSE .sparse = true
#define SCALED(block) .scale_block = block

#define ROW(id, style, m, n, k, blocks, a, b, c, d, variant)                                                 \
    [WSH_OP_##                                                                                               \
        id] = {WSH_STYLE_##style, m,      n, k, blocks, WSH_ELEMENT_##a, WSH_ELEMENT_##b, WSH_ELEMENT_##c,   \
               WSH_ELEMENT_##d,   variant}
#define FORM(id, style, m, n, k, blocks, ab, ...) ROW(id, style, m, n, k, blocks, ab, ab, __VA_ARGS__)
#define FP8S(stem, style, m, n, k, blocks, ...)                                                              \
    ROW(stem##_fp8_fp8, style, m, n, k, blocks, fp8, fp8, __VA_ARGS__),                                      \
        ROW(stem##_fp8_bf8, style, m, n, k, blocks, fp8, bf8, __VA_ARGS__),                                  \
        ROW(stem##_bf8_fp8, style, m, n, k, blocks, bf8, fp8, __VA_ARGS__),                                  \
        ROW(stem##_bf8_bf8, style, m, n, k, blocks, bf8, bf8, __VA_ARGS__)

// clang-format off
static const wsh_matrix_form forms[] = {
    //   opcode                                 style       M   N    K  blocks A, B C     D
    FORM(v_mfma_f64_4x4x4_4b_f64,               MFMA,       4,  4,   4,  4, f64,  f64,  f64,  DENSE),
    FORM(v_mfma_f64_16x16x4_f64,                MFMA,      16, 16,   4,  1, f64,  f64,  f64,  DENSE),
    FORM(v_mfma_f32_4x4x1_16b_f32,              MFMA,       4,  4,   1, 16, f32,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x1_4b_f32,             MFMA,      16, 16,   1,  4, f32,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x4_f32,                MFMA,      16, 16,   4,  1, f32,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x1_2b_f32,             MFMA,      32, 32,   1,  2, f32,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x2_f32,                MFMA,      32, 32,   2,  1, f32,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x8_xf32,               MFMA,      16, 16,   8,  1, xf32, f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x4_xf32,               MFMA,      32, 32,   4,  1, xf32, f32,  f32,  DENSE),
    FORM(v_mfma_f32_4x4x4_16b_f16,              MFMA,       4,  4,   4, 16, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x4_4b_f16,             MFMA,      16, 16,   4,  4, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x16_f16,               MFMA,      16, 16,  16,  1, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x32_f16,               MFMA,      16, 16,  32,  1, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x4_2b_f16,             MFMA,      32, 32,   4,  2, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x8_f16,                MFMA,      32, 32,   8,  1, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x16_f16,               MFMA,      32, 32,  16,  1, f16,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_4x4x2bf16,                  MFMA,       4,  4,   2, 16, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_4x4x4_16b_bf16,             MFMA,       4,  4,   4, 16, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x2bf16,                MFMA,      16, 16,   2,  4, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x4_4b_bf16,            MFMA,      16, 16,   4,  4, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x8bf16,                MFMA,      16, 16,   8,  1, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x16_bf16,              MFMA,      16, 16,  16,  1, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x32_bf16,              MFMA,      16, 16,  32,  1, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x2bf16,                MFMA,      32, 32,   2,  2, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x4_2b_bf16,            MFMA,      32, 32,   4,  2, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x4bf16,                MFMA,      32, 32,   4,  1, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x8_bf16,               MFMA,      32, 32,   8,  1, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x16_bf16,              MFMA,      32, 32,  16,  1, bf16, f32,  f32,  DENSE),
    FORM(v_mfma_i32_4x4x4_16b_i8,               MFMA,       4,  4,   4, 16, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_16x16x4_4b_i8,              MFMA,      16, 16,   4,  4, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_16x16x16i8,                 MFMA,      16, 16,  16,  1, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_16x16x32_i8,                MFMA,      16, 16,  32,  1, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_16x16x64_i8,                MFMA,      16, 16,  64,  1, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_32x32x4_2b_i8,              MFMA,      32, 32,   4,  2, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_32x32x8i8,                  MFMA,      32, 32,   8,  1, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_32x32x16_i8,                MFMA,      32, 32,  16,  1, i8,   i32,  i32,  DENSE),
    FORM(v_mfma_i32_32x32x32_i8,                MFMA,      32, 32,  32,  1, i8,   i32,  i32,  DENSE),
    FP8S(v_mfma_f32_16x16x32,                   MFMA,      16, 16,  32,  1,       f32,  f32,  DENSE),
    FP8S(v_mfma_f32_32x32x16,                   MFMA,      32, 32,  16,  1,       f32,  f32,  DENSE),
    FORM(v_mfma_f32_16x16x128_f8f6f4,           MFMA,      16, 16, 128,  1, any,  f32,  f32,  DENSE),
    FORM(v_mfma_f32_32x32x64_f8f6f4,            MFMA,      32, 32,  64,  1, any,  f32,  f32,  DENSE),

    FORM(v_mfma_scale_f32_16x16x128_f8f6f4,     MFMA,      16, 16, 128,  1, any,  f32,  f32,  SCALED(32)),
    FORM(v_mfma_scale_f32_32x32x64_f8f6f4,      MFMA,      32, 32,  64,  1, any,  f32,  f32,  SCALED(32)),

    FORM(v_smfmac_f32_16x16x32_f16,             MFMA,      16, 16,  32,  1, f16,  f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_16x16x64_f16,             MFMA,      16, 16,  64,  1, f16,  f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_32x32x16_f16,             MFMA,      32, 32,  16,  1, f16,  f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_32x32x32_f16,             MFMA,      32, 32,  32,  1, f16,  f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_16x16x32_bf16,            MFMA,      16, 16,  32,  1, bf16, f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_16x16x64_bf16,            MFMA,      16, 16,  64,  1, bf16, f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_32x32x16_bf16,            MFMA,      32, 32,  16,  1, bf16, f32,  f32,  SPARSE),
    FORM(v_smfmac_f32_32x32x32_bf16,            MFMA,      32, 32,  32,  1, bf16, f32,  f32,  SPARSE),
    FORM(v_smfmac_i32_16x16x64_i8,              MFMA,      16, 16,  64,  1, i8,   i32,  i32,  SPARSE),
    FORM(v_smfmac_i32_16x16x128_i8,             MFMA,      16, 16, 128,  1, i8,   i32,  i32,  SPARSE),
    FORM(v_smfmac_i32_32x32x32_i8,              MFMA,      32, 32,  32,  1, i8,   i32,  i32,  SPARSE),
    FORM(v_smfmac_i32_32x32x64_i8,              MFMA,      32, 32,  64,  1, i8,   i32,  i32,  SPARSE),
    FP8S(v_smfmac_f32_16x16x64,                 MFMA,      16, 16,  64,  1,       f32,  f32,  SPARSE),
    FP8S(v_smfmac_f32_16x16x128,                MFMA,      16, 16, 128,  1,       f32,  f32,  SPARSE),
    FP8S(v_smfmac_f32_32x32x32,                 MFMA,      32, 32,  32,  1,       f32,  f32,  SPARSE),
    FP8S(v_smfmac_f32_32x32x64,                 MFMA,      32, 32,  64,  1,       f32,  f32,  SPARSE),

    FORM(v_wmma_f32_16x16x16_f16,               WMMA,      16, 16,  16,  1, f16,  f32,  f32,  DENSE),
    FORM(v_wmma_f16_16x16x16_f16,               WMMA,      16, 16,  16,  1, f16,  f16,  f16,  DENSE),
    FORM(v_wmma_f32_16x16x16_bf16,              WMMA,      16, 16,  16,  1, bf16, f32,  f32,  DENSE),
    FORM(v_wmma_bf16_16x16x16_bf16,             WMMA,      16, 16,  16,  1, bf16, bf16, bf16, DENSE),
    FORM(v_wmma_i32_16x16x16_iu8,               WMMA,      16, 16,  16,  1, iu8,  i32,  i32,  DENSE),
    FORM(v_wmma_i32_16x16x16_iu4,               WMMA,      16, 16,  16,  1, iu4,  i32,  i32,  DENSE),
    FORM(v_wmma_i32_16x16x32_iu4,               WMMA,      16, 16,  32,  1, iu4,  i32,  i32,  DENSE),
    FP8S(v_wmma_f32_16x16x16,                   WMMA,      16, 16,  16,  1,       f32,  f32,  DENSE),

    FORM(v_swmmac_f32_16x16x32_f16,             WMMA,      16, 16,  32,  1, f16,  f32,  f32,  SPARSE),
    FORM(v_swmmac_f16_16x16x32_f16,             WMMA,      16, 16,  32,  1, f16,  f16,  f16,  SPARSE),
    FORM(v_swmmac_f32_16x16x32_bf16,            WMMA,      16, 16,  32,  1, bf16, f32,  f32,  SPARSE),
    FORM(v_swmmac_bf16_16x16x32_bf16,           WMMA,      16, 16,  32,  1, bf16, bf16, bf16, SPARSE),
    FORM(v_swmmac_i32_16x16x32_iu8,             WMMA,      16, 16,  32,  1, iu8,  i32,  i32,  SPARSE),
    FORM(v_swmmac_i32_16x16x32_iu4,             WMMA,      16, 16,  32,  1, iu4,  i32,  i32,  SPARSE),
    FORM(v_swmmac_i32_16x16x64_iu4,             WMMA,      16, 16,  64,  1, iu4,  i32,  i32,  SPARSE),
    FP8S(v_swmmac_f32_16x16x32,                 WMMA,      16, 16,  32,  1,       f32,  f32,  SPARSE),

    FORM(v_wmma_f32_16x16x4_f32,                WIDE_WMMA, 16, 16,   4,  1, f32,  f32,  f32,  DENSE),
    FORM(v_wmma_f32_16x16x32_f16,               WIDE_WMMA, 16, 16,  32,  1, f16,  f32,  f32,  DENSE),
    FORM(v_wmma_f16_16x16x32_f16,               WIDE_WMMA, 16, 16,  32,  1, f16,  f16,  f16,  DENSE),
    FORM(v_wmma_f32_16x16x32_bf16,              WIDE_WMMA, 16, 16,  32,  1, bf16, f32,  f32,  DENSE),
    FORM(v_wmma_bf16_16x16x32_bf16,             WIDE_WMMA, 16, 16,  32,  1, bf16, bf16, bf16, DENSE),
    FORM(v_wmma_bf16f32_16x16x32_bf16,          WIDE_WMMA, 16, 16,  32,  1, bf16, f32,  bf16, DENSE),
    FORM(v_wmma_i32_16x16x64_iu8,               WIDE_WMMA, 16, 16,  64,  1, iu8,  i32,  i32,  DENSE),
    FP8S(v_wmma_f32_16x16x64,                   WIDE_WMMA, 16, 16,  64,  1,       f32,  f32,  DENSE),
    FP8S(v_wmma_f32_16x16x128,                  WIDE_WMMA, 16, 16, 128,  1,       f32,  f32,  DENSE),
    FP8S(v_wmma_f16_16x16x64,                   WIDE_WMMA, 16, 16,  64,  1,       f16,  f16,  DENSE),
    FP8S(v_wmma_f16_16x16x128,                  WIDE_WMMA, 16, 16, 128,  1,       f16,  f16,  DENSE),
    FORM(v_wmma_f32_16x16x128_f8f6f4,           WIDE_WMMA, 16, 16, 128,  1, any,  f32,  f32,  DENSE),
    FORM(v_wmma_f32_32x16x128_f4,               WIDE_WMMA, 32, 16, 128,  1, fp4,  f32,  f32,  DENSE),

    FORM(v_wmma_scale16_f32_16x16x128_f8f6f4,   WIDE_WMMA, 16, 16, 128,  1, any,  f32,  f32,  SCALED(16)),
    FORM(v_wmma_scale_f32_16x16x128_f8f6f4,     WIDE_WMMA, 16, 16, 128,  1, any,  f32,  f32,  SCALED(32)),
    FORM(v_wmma_scale16_f32_32x16x128_f4,       WIDE_WMMA, 32, 16, 128,  1, fp4,  f32,  f32,  SCALED(16)),
    FORM(v_wmma_scale_f32_32x16x128_f4,         WIDE_WMMA, 32, 16, 128,  1, fp4,  f32,  f32,  SCALED(32)),

    FORM(v_swmmac_f32_16x16x64_f16,             WIDE_WMMA, 16, 16,  64,  1, f16,  f32,  f32,  SPARSE),
    FORM(v_swmmac_f16_16x16x64_f16,             WIDE_WMMA, 16, 16,  64,  1, f16,  f16,  f16,  SPARSE),
    FORM(v_swmmac_f32_16x16x64_bf16,            WIDE_WMMA, 16, 16,  64,  1, bf16, f32,  f32,  SPARSE),
    FORM(v_swmmac_bf16_16x16x64_bf16,           WIDE_WMMA, 16, 16,  64,  1, bf16, bf16, bf16, SPARSE),
    FORM(v_swmmac_bf16f32_16x16x64_bf16,        WIDE_WMMA, 16, 16,  64,  1, bf16, f32,  bf16, SPARSE),
    FORM(v_swmmac_i32_16x16x128_iu8,            WIDE_WMMA, 16, 16, 128,  1, iu8,  i32,  i32,  SPARSE),
    FP8S(v_swmmac_f32_16x16x128,                WIDE_WMMA, 16, 16, 128,  1,       f32,  f32,  SPARSE),
    FP8S(v_swmmac_f16_16x16x128,                WIDE_WMMA, 16, 16, 128,  1,       f16,  f16,  SPARSE),
};
// clang-format on

const wsh_matrix_form *wsh_matrix_form_of(wsh_opcode_id id) {
    return id < WSH_COUNT(forms) && forms[id].m ? &forms[id] : NULL;
}
