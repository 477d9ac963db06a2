// Conversions to and from the floats of 8 bits and fewer, and stochastic rounding (CDNA4 7.3, CDNA5 7.6).
// They differ only in data, so one function does them all: take each value, scale it, round it and pack it.
#include "emu/integer.h"
#include "emu/valu/ops/byte_floats.h"
#include "emu/valu/ops/tables.h"
#include "emu/valu/plan.h"

#include "fp/number.h"

typedef enum scaling { UNSCALED, TIMES_F32, OVER_F32, TIMES_BLOCK_SCALE } scaling;

// The sources are the values, then the random bits, then the scale.
typedef struct conversion {
    wsh_valu_opcode opcode;
    wsh_opcode_id id;
    const wsh_fp_format *to, *from;
    const char *result_name, *source_name;
    unsigned count, value_sources; // two sources are interleaved
    bool stochastic;
    scaling scaling;
} conversion;

static const conversion *conversion_of(const wsh_op *op) {
    return (const conversion *)((const wsh_valu_op *)op)->opcode;
}

static unsigned scale_source(const conversion *how) { return how->value_sources + how->stochastic; }

static bool is_small(const wsh_fp_format *format) { return wsh_fp_width(format) <= 8; }

static const wsh_fp_format *on_target(const wsh_lane_rules *rules, const conversion *how,
                                      const wsh_fp_format *format) {
    const wsh_target *target = rules->target;
    if (format == &wsh_fp_bf8) return wsh_target_bf8(target);
    if (format != &wsh_fp_fp8) return format;
    bool may_be_scale = how->id == WSH_OP_v_cvt_f32_fp8 || how->id == WSH_OP_v_cvt_pk_fp8_f32 ||
                        how->id == WSH_OP_v_cvt_sr_fp8_f32;
    return may_be_scale && rules->clamp && wsh_has(target, clamp_selects_e5m3) ? &wsh_fp_e5m3
                                                                               : wsh_target_fp8(target);
}

static uint32_t source_word(const wsh_lane *lane, unsigned source, unsigned dword) {
    if (lane->op->operands[WSH_SRC0 + source].dwords > 2)
        return wsh_lane_word(lane, source, lane->index, dword);
    const uint64_t values[] = {lane->a, lane->b, lane->c};
    return (uint32_t)(values[source] >> 32 * dword);
}

static wsh_fp_value source_value(const wsh_lane *lane, const wsh_fp_format *format, unsigned source,
                                 unsigned index) {
    unsigned width = wsh_fp_width(format), dword = index * width / 32, low = index * width % 32;
    uint64_t bits = source_word(lane, source, dword);
    if (low + width > 32) bits |= (uint64_t)source_word(lane, source, dword + 1) << 32;
    wsh_fp_value value = wsh_fp_unpack(format, bits >> low);
    bool flushes = format == &wsh_fp_f32 && !(lane->op->context.mode >> WSH_MODE_DENORM_32 & 1);
    return flushes ? wsh_fp_flush(value) : value;
}

// CDNA5 7.6.3, tables 36 and 37, with the cells that are illegible there from MLIR's amdgpu dialect. Sixteen
// lanes hold the scales for the whole wave.
enum { HIGH_LANES = 1, HIGH_SCALES = 2, ODD_SCALE = 4, NARROW_BLOCKS_OF_16 = 4, BYTE_BLOCKS_OF_16 = 8 };

static uint32_t block_scale(const wsh_lane *lane, const conversion *how) {
    uint32_t select = lane->rules->control;
    unsigned high = (select & HIGH_SCALES) != 0, upper_lanes = lane->index / 16 % 2, byte;
    if (wsh_fp_width(how->from) == 8)
        byte = 2 * high + ((select & ODD_SCALE) != 0);
    else
        byte = select & NARROW_BLOCKS_OF_16 ? 2 * upper_lanes + high : 2 * high + upper_lanes;
    return wsh_lane_word(lane, 1, lane->index % 16 + (select & HIGH_LANES ? 16 : 0), 0) >> 8 * byte;
}

// A power of two, or a NaN.
static wsh_fp_value scale_factor(const wsh_lane *lane, const conversion *how) {
    if (how->scaling == UNSCALED) return wsh_fp_from_integer(1);
    uint32_t code = how->scaling == TIMES_BLOCK_SCALE ? block_scale(lane, how)
                                                      : source_word(lane, scale_source(how), 0) >> 23;
    wsh_fp_value factor = wsh_fp_unpack(&wsh_fp_e8m0, code);
    if (how->scaling == OVER_F32) factor.exponent = -factor.exponent;
    return factor;
}

// The random bits for value `index`, leaving in `seed` what the next one needs.
static uint32_t draw(const wsh_lane *lane, const conversion *how, unsigned index, uint32_t *seed) {
    uint32_t bits = *seed;
    bool by_halves = how->count > 1 && wsh_has(lane->rules->target, random_by_halves);
    if (by_halves && index % 2 == 0) return bits << 16;
    *seed = next_random(bits);
    return by_halves ? bits & 0xffff0000 : bits;
}

// As many as the conversion drops from a normal value.
static uint32_t used_random_bits(const conversion *how) {
    return how->stochastic ? ~(UINT32_MAX >> (how->from->fraction_bits - how->to->fraction_bits)) : 0;
}

static bool infinity_is_nan(const wsh_lane_rules *rules, const conversion *how) {
    return how->scaling == OVER_F32 && rules->rounding.overflow == WSH_FP_SATURATE_ALL &&
           wsh_has(rules->target, scaled_infinity_is_nan);
}

static uint64_t convert(wsh_lane *lane) {
    const conversion *how = conversion_of(lane->op);
    const wsh_fp_format *to = on_target(lane->rules, how, how->to),
                        *from = on_target(lane->rules, how, how->from);
    wsh_fp_rounding rounding = lane->rules->rounding;
    wsh_fp_value factor = scale_factor(lane, how);
    uint32_t seed = how->stochastic ? source_word(lane, how->value_sources, 0) : 0;
    uint32_t words[WSH_VALU_MAX_DWORDS + 1] = {0};
    for (unsigned i = 0, at = 0; i < how->count; i++, at += wsh_fp_width(to)) {
        wsh_fp_value value = source_value(lane, from, i % how->value_sources, i / how->value_sources);
        value.exponent += factor.exponent;
        if (wsh_fp_is_nan(factor) || (value.kind == WSH_FP_INFINITE && infinity_is_nan(lane->rules, how)))
            value.kind = WSH_FP_QUIET_NAN;
        if (wsh_fp_is_nan(value) && (is_small(from) || is_small(to))) value = WSH_FP_DEFAULT_NAN;
        rounding.random = draw(lane, how, i, &seed) & used_random_bits(how);
        uint64_t code = wsh_fp_round(to, value, rounding) << at % 32;
        words[at / 32] |= (uint32_t)code;
        words[at / 32 + 1] |= (uint32_t)(code >> 32);
    }
    if (how->opcode.wide) memcpy(lane->words, words, WSH_VALU_MAX_DWORDS * sizeof *words);
    return words[0] | (uint64_t)words[1] << 32;
}

// CDNA4 allows only SDWA's byte selects for one value, and its word selects for two. Its entries for these
// opcodes say what the others do.
static unsigned sdwa_low_bit(uint32_t select, unsigned source_bits) {
    enum { BYTE_3 = 3, WORD_1 = 5 };
    if (source_bits == 8) return select <= BYTE_3 ? 8 * select : 0;
    return select % 4 == WORD_1 % 4 ? 16 : 0;
}

// op_sel picks the byte or the half of a register that small values come from, or go to.
static void pick_parts(wsh_valu_op *op, const conversion *how) {
    uint32_t op_sel = wsh_inst_field(&op->base.inst, WSH_FIELD_op_sel);
    unsigned source_bits = how->count * wsh_fp_width(how->from),
             result_bits = how->count * wsh_fp_width(how->to);
    unsigned byte = how->scaling == UNSCALED ? (op_sel & 1) << 1 | (op_sel >> 1 & 1) : op_sel & 3;
    if (is_small(how->from) && source_bits <= 16) {
        // Without op_sel, SDWA or the name of a half may have chosen already.
        unsigned low = source_bits == 8 ? 8 * byte : 16 * (op_sel & 1);
        wsh_input *chosen = &op->inputs[0][0];
        if (wsh_inst_has_field(&op->base.inst, WSH_FIELD_src0_sel))
            chosen->low = sdwa_low_bit(wsh_inst_field(&op->base.inst, WSH_FIELD_src0_sel), source_bits);
        wsh_valu_pick_source(op, 0, low ? low : chosen->low, source_bits, how->source_name,
                             low ? "op_sel" : chosen->picked_by);
    }
    if (result_bits == 8) wsh_valu_pick_result(op, 8 * (op_sel >> 2), 8, how->result_name, "op_sel");
    if (result_bits == 16)
        wsh_valu_pick_result(op, op_sel >> 3 || op->base.operands[WSH_DST].high ? 16 : 0, 16,
                             how->result_name, "op_sel");
}

static wsh_fp_overflow overflow_rule(const wsh_valu_op *op, const conversion *how) {
    if (!(op->base.context.mode >> WSH_MODE_FP16_OVFL & 1) || how->to == &wsh_fp_f32) return WSH_FP_OVERFLOW;
    return is_small(how->to) && wsh_has(op->rules.target, fp8_saturates_infinity) ? WSH_FP_SATURATE_ALL
                                                                                  : WSH_FP_SATURATE_FINITE;
}

// AMD has published how gfx1201 treats NaNs and random bits. Other targets are taken to do the same.
static void state_basis(wsh_valu_op *op, const conversion *how) {
    if (wsh_has(op->rules.target, measured_as_rdna4))
        op->base.basis = WSH_BASIS_MEASURED;
    else if (how->stochastic)
        wsh_valu_assume(
            op, "the top random bits are added below the result's last place and the sum is truncated, "
                "as on gfx1201; the manuals' pseudocode differs");
    else if (how->to->specials == WSH_FP_ALL_FINITE)
        op->base.note = "the manuals do not say what a NaN becomes; here, the most negative value";
    else
        op->base.note =
            "the manuals do not give the bits of a NaN result; here it is negative, as on gfx1201";
}

static void choose_loop(wsh_valu_op *op, const conversion *how) {
    const bool widens = how->to == &wsh_fp_f32;
    const wsh_fp_format *small = on_target(&op->rules, how, widens ? how->from : how->to);
    if (how->scaling != UNSCALED || how->stochastic || small->is_unsigned ||
        !(widens || how->from == &wsh_fp_f32))
        return;
    wsh_byte_conversion kind = !widens ? WSH_NARROW_TWO : how->count == 1 ? WSH_WIDEN_ONE : WSH_WIDEN_TWO;
    WSH_FOR_ENGINE(op->base.engine, wsh_set_byte_loop)(op, small, kind);
}

static void prepare(wsh_valu_op *op) {
    const conversion *how = conversion_of(&op->base);
    wsh_lane_rules *rules = &op->rules;
    rules->rounding =
        (wsh_fp_rounding){.direction = how->stochastic ? WSH_FP_STOCHASTIC : WSH_FP_NEAREST_EVEN,
                          .overflow = overflow_rule(op, how)};
    state_basis(op, how);
    if (how->scaling != TIMES_BLOCK_SCALE) {
        pick_parts(op, how);
        choose_loop(op, how);
        return;
    }
    rules->control = wsh_inst_field(&op->base.inst, WSH_FIELD_op_sel);
    if (wsh_fp_width(how->from) == 8 && rules->control & BYTE_BLOCKS_OF_16)
        wsh_not_emulated(&op->base, "the manual's table of scales for 8-bit blocks of 16 is illegible");
}

enum {
    BITS_f32 = 32,
    BITS_f16 = 16,
    BITS_bf16 = 16,
    BITS_fp8 = 8,
    BITS_bf8 = 8,
    BITS_fp6 = 6,
    BITS_bf6 = 6,
    BITS_fp4 = 4
};

#define VALUES_1 "a"
#define VALUES_2 "a, b"
#define NAME_1(format) format
#define NAME_2(format) format "x2"
#define NAME_8(format) NULL
#define NAME_16(format) NULL
#define NAME_32(format) NULL

#define ROW(name, result, source, values, sources, is_stochastic, scaled, tail)                              \
    {{.lane = convert,                                                                                       \
      .wide = BITS_##result * (values) > 64,                                                                 \
      .says = #result "(" VALUES_##sources tail,                                                             \
      .traits = WSH_KEEPS_DENORMALS | WSH_READS_CLAMP | WSH_NO_CLAMP | WSH_NO_OMOD |                         \
                (scaled == TIMES_BLOCK_SCALE ? WSH_READS_LANE_ID : 0),                                       \
      .prepare = prepare},                                                                                   \
     WSH_OP_##name,                                                                                          \
     &wsh_fp_##result,                                                                                       \
     &wsh_fp_##source,                                                                                       \
     NAME_##values(#result),                                                                                 \
     NAME_##values(#source),                                                                                 \
     values,                                                                                                 \
     sources,                                                                                                \
     is_stochastic,                                                                                          \
     scaled},
#define PLAIN(...) ROW(__VA_ARGS__, false, UNSCALED, ")")
#define STOCHASTIC(...) ROW(__VA_ARGS__, true, UNSCALED, "), stochastically")
#define SCALED_UP(...) ROW(__VA_ARGS__, false, TIMES_F32, " * scale)")
#define BLOCK_SCALED(...) ROW(__VA_ARGS__, false, TIMES_BLOCK_SCALE, " * the block's scale)")
#define SCALED_DOWN(...) ROW(__VA_ARGS__, false, OVER_F32, " / scale)")
#define SCALED_STOCHASTIC(...) ROW(__VA_ARGS__, true, OVER_F32, " / scale), stochastically")

static const conversion conversions[] = {
#include "emu/valu/ops/minifloat.def"
};

const wsh_valu_opcode *wsh_valu_minifloat(wsh_opcode_id id) {
    for (const conversion *how = conversions; how < conversions + WSH_COUNT(conversions); how++)
        if (how->id == id) return &how->opcode;
    return NULL;
}
