// Conversions among integers and the floats of 16 bits and more.
#include "emu/integer.h"
#include "emu/valu/loop.h"
#include "emu/valu/plan.h"
#include "fp/half.h"

#include <math.h>

#define CONVERTED(source) wsh_lane_round(lane, wsh_lane_float(lane, source))

static uint64_t from_integer(wsh_lane *lane, int64_t integer) {
    return wsh_lane_round(lane, wsh_fp_from_integer(integer));
}

// Widening leaves a NaN to the lane function, which knows whether it is quieted.
LOOP(f16_to_f32, (f32, u16, u32, u32), wsh_f16_to_f32(a), isnan(d))
LOOP(bf16_to_f32, (f32, u16, u32, u32), wsh_bf16_to_f32(a), isnan(d))
LOOP(f32_to_f16, (u16, f32, u32, u32), wsh_f32_to_f16(a), false)
LOOP(f32_to_f64, (f64, f32, u32, u32), a, isnan(a))
LOOP(f64_to_f32, (f32, f64, u32, u32), a, isnan(d))
LOOP(f32s_to_f16s, (u32, f32, f32, u32), pack(wsh_f32_to_f16(a), wsh_f32_to_f16(b)), false)
LOOP(f32s_to_bf16s, (u32, f32, f32, u32), pack(wsh_f32_to_bf16(a), wsh_f32_to_bf16(b)), false)
LOOP(f32s_to_f16s_toward_zero, (u32, f32, f32, u32),
     pack(wsh_f32_to_f16_toward_zero(a), wsh_f32_to_f16_toward_zero(b)), false)
LOOP(u16_to_f16, (u16, u16, u32, u32), wsh_f32_to_f16((float)(int32_t)a), false)
LOOP(i16_to_f16, (u16, i16, u32, u32), wsh_f32_to_f16((float)a), false)
LOOP(u32_to_f32, (f32, u32, u32, u32), a, false)
LOOP(i32_to_f32, (f32, i32, u32, u32), a, false)

// Narrowing quiets a NaN whatever MODE.IEEE is.
static void always_quiet(wsh_valu_op *op) { op->rules.quiets = true; }

// CLRX's GcnInstrsVop1.md, V_CVT_F16_F32: MODE has no fields for f16 before gfx8.
static void prepare_from_f16(wsh_valu_op *op) {
    op->inputs[0][0].flush &= wsh_has(op->rules.target, f16_follows_mode);
}

static void prepare_to_f16(wsh_valu_op *op) {
    always_quiet(op);
    if (wsh_has(op->rules.target, f16_follows_mode)) return;
    op->rules.rounding =
        (wsh_fp_rounding){.direction = wsh_mode_direction(op->base.context.mode, &wsh_fp_f32)};
    if (op->rules.rounding.direction != WSH_FP_NEAREST_EVEN) op->loop = NULL;
}

static void note_bf16(wsh_valu_op *op) {
    if (wsh_has(op->rules.target, scaled_conversions_flush))
        op->rules.quiets = op->rules.rounding.flush = false;
}

// CDNA5 7.2.3.1 calls omod unsupported here, without saying what it then does.
static void note_omod(wsh_valu_op *op) {
    if (op->output.omod && wsh_has(op->rules.target, plain_conversions))
        wsh_assume(&op->base, "omod applies, as on gfx12; the manual lists it as not supported");
}

static void prepare_pair(wsh_valu_op *op) {
    always_quiet(op);
    op->output.clamps &= !wsh_has(op->rules.target, plain_conversions);
    op->rules.rounding.flush &= wsh_has(op->rules.target, f16_follows_mode);
    if (op->rules.rounding.flush || op->rules.rounding.overflow != WSH_FP_OVERFLOW) op->loop = NULL;
}

// LLVM's issue 60591.
static void prepare_rtz_pair(wsh_valu_op *op) {
    prepare_pair(op);
    if (!op->output.clamps) return;
    op->output.clamps = !wsh_has(op->rules.target, rtz_pair_ignores_clamp);
    wsh_assume(&op->base, op->output.clamps ? "clamp applies, although gfx10.3 is reported to ignore it"
                                            : "clamp is ignored, by one report from a GPU");
}

// `value` brought into a range, with 0 for a NaN.
WSH_INLINE double within(double value, double least, double most) {
    return isnan(value) ? 0 : limit(value, least, most);
}

WSH_INLINE float within_f32(float value, float least, float most) {
    return wsh_as_f32(wsh_select(isnan(value), 0, wsh_f32_bits(limit(value, least, most))));
}

WSH_INLINE int32_t to_u16(float value) { return (int32_t)within_f32(value, 0, UINT16_MAX); }
WSH_INLINE int32_t to_i16(float value) { return (int32_t)within_f32(value, INT16_MIN, INT16_MAX); }

// The largest 32-bit integers are not floats, so they are selected rather than converted.
WSH_INLINE int32_t to_i32(float value) {
    return (int32_t)wsh_select(value >= 0x1p31F, INT32_MAX,
                               (uint32_t)(int32_t)within_f32(value, -0x1p31F, 0x1.fffffep30F));
}

WSH_INLINE uint32_t to_u32(float value) {
    uint32_t low = (uint32_t)to_i32(max(value, 0)), high = (uint32_t)to_i32(value - 0x1p31F) + 0x80000000;
    return wsh_select(value >= 0x1p31F, high, low);
}

// The manuals give 0 for a NaN, but GCN and gfx1201 were both found to saturate it by its sign.
WSH_INLINE int32_t floored(float value, double offset) {
    int32_t by_sign = (int32_t)wsh_f32_bits(value) < 0 ? INT32_MIN : INT32_MAX;
    return isnan(value) ? by_sign : (int32_t)within(floor(value + offset), INT32_MIN, INT32_MAX);
}

static uint64_t insert_byte(const wsh_lane *lane) {
    const wsh_fp_direction direction = lane->rules->rounding.direction;
    const double value = wsh_fp_nearest_double(wsh_fp_round_to_integral(wsh_lane_float(lane, 0), direction));
    return wsh_deposit(lane->c, 8 * (lane->b & 3), 8, (uint64_t)within(value, 0, UINT8_MAX));
}

#define BYTE_INSERT                                                                                          \
    .says = "c with u8(a), rounded, as byte b",                                                              \
    .assumed = "the manuals name no rounding; it follows MODE, as on GCN and gfx1201"

// The product is exact in a double.
WSH_INLINE uint32_t unorm16(float value) {
    return (int32_t)rint(within_f32(value, 0, 1) * (double)UINT16_MAX);
}
WSH_INLINE uint32_t snorm16(float value) {
    return (int32_t)rint(within_f32(value, -1, 1) * (double)INT16_MAX);
}

#define f32(half) wsh_f16_to_f32(half)

#define WSH_ROWS "emu/valu/ops/convert.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_convert)
#include "emu/valu/table.h"
