// Sums and products of floats. Each arithmetic is written once on unrounded values, for every format and
// mode, and has a loop in the host's floats for each format that is worth one.
#include "emu/valu/ops/floats.h"
#include "emu/valu/ops/halves.h"

// DX9's rule: zero times anything, even an infinity or a NaN, is +0.
static bool has_zero(wsh_fp_value a, wsh_fp_value b) {
    return a.kind == WSH_FP_ZERO || b.kind == WSH_FP_ZERO;
}

static wsh_fp_value dx9_product(wsh_fp_value a, wsh_fp_value b) {
    return has_zero(a, b) ? wsh_fp_zero(false) : wsh_fp_mul(a, b);
}

// A step of the unfused multiply-add, rounded and flushed in the format of the sources.
static wsh_fp_value rounded(const wsh_lane *lane, wsh_fp_value value) {
    const wsh_fp_format *format = lane->rules->source_formats[0];
    const wsh_fp_rounding rounding = {.direction = wsh_mode_direction(lane->op->context.mode, format),
                                      .flush = true};
    return wsh_fp_is_finite(value) ? wsh_fp_unpack(format, wsh_fp_round(format, value, rounding)) : value;
}

// v_mullit_f32 gives -FLT_MAX where a light's exponent or its cosine rules it out.
static wsh_fp_value lit_product(wsh_fp_value a, wsh_fp_value b, const wsh_lane *lane) {
    const bool lit = wsh_as_f32(lane->b) > -FLT_MAX && wsh_as_f32(lane->c) > 0;
    return lit ? dx9_product(a, b) : wsh_fp_from_double(-FLT_MAX);
}

// A difference is a sum with one sign flipped, even that of a NaN.
static wsh_fp_value flipped(wsh_fp_value value) {
    value.negative = !value.negative;
    return value;
}

ROUNDED(add, wsh_fp_add(a, b, direction))
ROUNDED(sub, wsh_fp_add(a, flipped(b), direction))
ROUNDED(subrev, wsh_fp_add(flipped(a), b, direction))
ROUNDED(mul, wsh_fp_mul(a, b))
ROUNDED(mul_dx9, dx9_product(a, b))
ROUNDED(mullit, lit_product(a, b, lane))
ROUNDED(fused, wsh_fused(a, b, c, direction))
ROUNDED(fused_dx9,
        has_zero(a, b) ? wsh_fp_add(wsh_fp_zero(false), c, direction) : wsh_fused(a, b, c, direction))
ROUNDED(mad, wsh_fp_add(rounded(lane, wsh_fp_mul(a, b)), c, direction))
ROUNDED(mad_narrowed, rounded(lane, wsh_fp_add(rounded(lane, wsh_fp_mul(a, b)), c,
                                               wsh_mode_direction(lane->op->context.mode, &wsh_fp_f32))))
ROUNDED(mad_dx9, wsh_fp_add(rounded(lane, dx9_product(a, b)), c, direction))

// Accumulating is what kernels do most, so these may overwrite a source: see WSH_SPARES_SOURCES. Any NaN will
// do for wsh_choose_nans, and setting its bits keeps the compiler from making the last loop a slower memcpy.
#define HOST_F32 (HOST | WSH_SPARES_SOURCES)
#define F32_LOOP(name, result, has_addend)                                                                   \
    WSH_LOOP_HEAD(name)                                                                                      \
    uint64_t flags = 0;                                                                                      \
    WSH_EACH_BLOCK(lanes, WSH_BLOCK) {                                                                       \
        uint32_t results[WSH_BLOCK], nans[WSH_BLOCK];                                                        \
        WSH_EACH_IN_BLOCK(WSH_BLOCK) {                                                                       \
            WSH_SOURCES(f32, f32, f32, in_a[at], in_b[at], in_c[at]);                                        \
            results[i] = wsh_f32_bits(result);                                                               \
            nans[i] = -(uint32_t)(bool)isnan(wsh_as_f32(results[i]));                                        \
        }                                                                                                    \
        flags |= (uint64_t)wsh_gather_flags(nans) << first;                                                  \
        if (__builtin_expect(flags != 0, 0) && (out == in_a || out == in_b || (has_addend && out == in_c)))  \
            break;                                                                                           \
        WSH_EACH_IN_BLOCK(WSH_BLOCK) out[at] = results[i] | nans[i];                                         \
    }                                                                                                        \
    return flags;                                                                                            \
    }

F32_LOOP(add_f32, a + b, false)
F32_LOOP(sub_f32, a - b, false)
F32_LOOP(subrev_f32, b - a, false)
F32_LOOP(mul_f32, (a * b), false)
F32_LOOP(fused_f32, fmaf(a, b, c), true)
HOST_LOOP(add_f64, F64, a + b)
HOST_LOOP(mul_f64, F64, (a * b))
HOST_LOOP(fused_f64, F64, fma(a, b, c))

// These leave their NaNs, and products near the least normal value, to the lane function.
WSH_INLINE bool is_tiny(float product) { return (fabsf(product) <= FLT_MIN) & (product != 0); }
LOOP(mul_dx9_f32, F32, wsh_as_f32(wsh_select((a == 0) | (b == 0), 0, wsh_f32_bits((a * b)))), isnan(d))
LOOP(mad_f32, F32, (a * b) + c, (isnan(d) != 0) | is_tiny(a * b))

// An f32 has more than twice the digits of an f16, so a sum or a product can be rounded twice without harm. A
// fused multiply-add cannot; but its product is exact, and rounding the sum to odd keeps what the second
// rounding has to know. The error of the sum is Knuth's TwoSum.
WSH_INLINE wsh_floats add_to_odd(wsh_floats x, wsh_floats y) {
    const wsh_floats sum = x + y, y_seen = sum - x, error = (x - (sum - y_seen)) + (y - y_seen);
    const wsh_float_bits inexact = error * error > 0, bits = (wsh_float_bits)sum;
    const wsh_float_bits overshot = ((wsh_float_bits)error ^ bits) >> 31 & inexact;
    return (wsh_floats)((bits + overshot) | (inexact & 1));
}

F16_LOOP(add_f16, a + b)
F16_LOOP(sub_f16, a - b)
F16_LOOP(subrev_f16, b - a)
F16_LOOP(mul_f16, (a * b))
F16_LOOP(fused_f16, add_to_odd((a * b), c))

// Narrowing a rounded f32 again goes wrong only when that lies halfway between two of the narrow values.
WSH_INLINE bool may_round_twice(float wide, uint32_t dropped_bits, float least_normal) {
    const uint32_t halfway = UINT32_C(1) << (dropped_bits - 1),
                   dropped = wsh_f32_bits(wide) & (2 * halfway - 1);
    return (dropped == halfway) | (!(fabsf(wide) >= least_normal) & (wide != 0));
}

WSH_INLINE float bf16_fma(uint32_t a, uint32_t b, uint32_t c) {
    return fmaf(wsh_bf16_to_f32(a), wsh_bf16_to_f32(b), wsh_bf16_to_f32(c));
}

enum { BF16_EXTRA_BITS = 16, BF16_ONE = 0x3f80, BF16_MINUS_ZERO = 0x8000 };

#define BF16_LOOP(name, wide, doubtful) HALVES_LOOP(name, U16, wsh_f32_to_bf16(wide), doubtful)
BF16_LOOP(add_bf16, bf16_fma(a, BF16_ONE, b), isnan(bf16_fma(a, BF16_ONE, b)))
BF16_LOOP(mul_bf16, bf16_fma(a, b, BF16_MINUS_ZERO),
          !isnormal(bf16_fma(a, b, BF16_MINUS_ZERO)) & ((d & INT16_MAX) != 0))
BF16_LOOP(fused_bf16, bf16_fma(a, b, c), may_round_twice(bf16_fma(a, b, c), BF16_EXTRA_BITS, FLT_MIN))
LOOP(mixed_to_f16, (u16, f32, f32, f32), wsh_f32_to_f16(fmaf(a, b, c)),
     may_round_twice(fmaf(a, b, c), WSH_F16_EXTRA_BITS, 0x1p-14F))
LOOP(mixed_to_bf16, (u16, f32, f32, f32), wsh_f32_to_bf16(fmaf(a, b, c)),
     may_round_twice(fmaf(a, b, c), BF16_EXTRA_BITS, FLT_MIN))

// Narrowing quiets a NaN whatever MODE.IEEE is.
static void write_low_half(wsh_valu_op *op) { op->rules.quiets = true; }

static void write_high_half(wsh_valu_op *op) {
    op->rules.quiets = true;
    op->base.operands[WSH_DST].high = true;
    wsh_valu_pick_result(op, 16, 16, NULL, NULL);
}

// VINTERP: each pixel of a quad holds one of the parameters P0, P10 and P20 (RDNA4 12.3).
static void interpolate_first(wsh_valu_op *op) {
    wsh_valu_gather_in_quads(op, 0, 1);
    wsh_valu_gather_in_quads(op, 2, 0);
}

static void interpolate_second(wsh_valu_op *op) { wsh_valu_gather_in_quads(op, 0, 2); }

static const char mad_mix_note[] =
    "each step is rounded to f32, and all denormals are flushed, as Mesa found";
static const char bf16_mix_note[] = "it rounds once, to nearest even, and keeps bf16 denormals";
static const char once_note[] = "it rounds once, as v_fma_mixlo_f16 does";
static const char high_half_note[] =
    "gfx9 keeps the high half, as LLVM and Mesa expect; the CDNA manuals clear it";

#define MIXED_TO_HALF (WSH_MIXED | WSH_HOST_ROUNDING | WSH_GFX9_KEEPS_HIGH)
#define MAD_TO_HALF (WSH_MIXED | WSH_FLUSHES | WSH_GFX9_KEEPS_HIGH)

#define ADD .lane = add, .says = "a + b"
#define SUB .lane = sub, .says = "a - b"
#define SUBREV .lane = subrev, .says = "b - a"
#define MUL .lane = mul, .says = "a * b"
#define FMA .lane = fused, .says = "a * b + c"
#define MAD .lane = mad, .says = "round(a * b) + c"
#define MAD_NARROWED .lane = mad_narrowed, .says = "round(round(a * b) + c)"
#define MUL_DX9 .lane = mul_dx9, .says = "a * b, with 0 * x = 0"
#define FMA_DX9 .lane = fused_dx9, .says = "a * b + c, with 0 * x = 0"
#define MAD_DX9 .lane = mad_dx9, .says = "round(a * b) + c, with 0 * x = 0"

#define WSH_ROWS "emu/valu/ops/arithmetic.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_arithmetic)
#include "emu/valu/table.h"
