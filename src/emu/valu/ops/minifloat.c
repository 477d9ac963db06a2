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
    const char *result_name, *source_name; // of all the values together: "fp8x2"
    unsigned count;                        // of values
    unsigned value_sources;                // two sources are interleaved
    bool stochastic;
    scaling scaling;
} conversion;

static const conversion *conversion_of(const wsh_op *op) {
    return (const conversion *)((const wsh_valu_op *)op)->opcode;
}

static unsigned scale_source(const conversion *how) { return how->value_sources + how->stochastic; }

static bool is_small(const wsh_fp_format *format) { return wsh_fp_width(format) <= 8; }

// CDNA5 7.6.3: in three opcodes the clamp bit makes the 8-bit float a scale.
static bool may_be_e5m3(const wsh_target *target, const conversion *how) {
    return wsh_has(target, clamp_selects_e5m3) &&
           (how->id == WSH_OP_v_cvt_f32_fp8 || how->id == WSH_OP_v_cvt_pk_fp8_f32 ||
            how->id == WSH_OP_v_cvt_sr_fp8_f32);
}

static bool is_e5m3(const wsh_lane_rules *rules, const conversion *how) {
    return rules->clamp && may_be_e5m3(rules->target, how);
}

static const wsh_fp_format *on_target(const wsh_lane_rules *rules, const conversion *how,
                                      const wsh_fp_format *format) {
    if (format == &wsh_fp_bf8) return wsh_target_bf8(rules->target);
    if (format != &wsh_fp_fp8) return format;
    return is_e5m3(rules, how) ? &wsh_fp_e5m3 : wsh_target_fp8(rules->target);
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
    const bool follows_mode =
        format == &wsh_fp_f32 || (!is_small(format) && conversion_of(lane->op)->scaling == OVER_F32 &&
                                  wsh_has(lane->rules->target, scaled_conversions_flush));
    bool flushes = follows_mode && wsh_mode_flushes_sources(lane->op->context.mode, format);
    return flushes ? wsh_fp_flush(value) : value;
}

// CDNA5 7.6.3, tables 36 and 37, with the cells that are illegible there from MLIR's amdgpu dialect. Sixteen
// lanes hold the scales for the whole wave.
enum { HIGH_LANES = 1, HIGH_SCALES = 2, ODD_SCALE = 4, NARROW_BLOCKS_OF_16 = 4, BYTE_BLOCKS_OF_16 = 8 };

static uint32_t block_scale(const wsh_lane *lane, const conversion *how) {
    uint32_t select = lane->rules->control;
    unsigned high = (select & HIGH_SCALES) != 0, upper_lanes = lane->index / 16 % 2, byte;
    if (wsh_fp_width(how->from) == 8)
        byte = 2 * high + (select & BYTE_BLOCKS_OF_16 ? upper_lanes : (select & ODD_SCALE) != 0);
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
        value = wsh_fp_ldexp(value, factor.exponent);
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
    if (source_bits == 8) return select < WSH_SDWA_WORD_0 ? 8 * select : 0;
    return select % 4 == WSH_SDWA_WORD_1 % 4 ? 16 : 0;
}

static const char *name_for_explain(const wsh_valu_op *op, const conversion *how, const char *usual) {
    if (!is_e5m3(&op->rules, how)) return usual;
    return how->count == 1 ? "e5m3" : "e5m3x2";
}

// The low bits of op_sel pick the byte or the half that small values come from. Without a scale, a byte's two
// are the other way round.
static void pick_source(wsh_valu_op *op, const conversion *how) {
    const unsigned bits = how->count * wsh_fp_width(how->from), op_sel = wsh_valu_field(op, op_sel);
    if (!is_small(how->from) || bits > 16) return;
    const char *name = name_for_explain(op, how, how->source_name);
    const unsigned byte = how->scaling == UNSCALED ? (op_sel & 1) << 1 | (op_sel >> 1 & 1) : op_sel & 3;
    const unsigned selected = bits == 8 ? 8 * byte : 16 * (op_sel & 1);
    const wsh_input *planned = &op->inputs[0][0]; // the name of a half may have chosen already
    if (selected)
        wsh_valu_pick_source(op, 0, selected, bits, name, "op_sel");
    else if (wsh_valu_has_field(op, src0_sel))
        wsh_valu_pick_source(op, 0, sdwa_low_bit(wsh_valu_field(op, src0_sel), bits), bits, name,
                             planned->picked_by);
    else
        wsh_valu_pick_source(op, 0, planned->low, bits, name, planned->picked_by);
}

// Its high bits pick the byte or the half that the result goes to.
static void pick_result(wsh_valu_op *op, const conversion *how) {
    const unsigned bits = how->count * wsh_fp_width(how->to);
    const char *name = is_small(how->to) ? name_for_explain(op, how, how->result_name) : how->result_name;
    const bool high = wsh_valu_selects_high_result(op) || op->base.operands[WSH_DST].high;
    if (bits == 8) wsh_valu_pick_result(op, 8 * (wsh_valu_field(op, op_sel) >> 2), bits, name, "op_sel");
    if (bits == 16) wsh_valu_pick_result(op, 16 * high, bits, name, "op_sel");
}

// CDNA4 7.3: MODE.FP16_OVFL covers the 8-bit formats too. The smaller ones have nothing but finite values.
static wsh_fp_overflow overflow_rule(const wsh_valu_op *op, const conversion *how) {
    const wsh_target *target = op->rules.target;
    if (wsh_fp_width(how->to) != 8)
        return wsh_valu_saturates_overflow(op, how->to) ? WSH_FP_SATURATE_FINITE : WSH_FP_OVERFLOW;
    if (!wsh_mode_saturates(target, op->base.context.mode)) return WSH_FP_OVERFLOW;
    return wsh_has(target, fp8_saturates_infinity) ? WSH_FP_SATURATE_ALL : WSH_FP_SATURATE_FINITE;
}

// AMD has published how gfx1201 treats NaNs and random bits. Other targets are taken to do the same.
static void state_basis(wsh_valu_op *op, const conversion *how) {
    if (wsh_has(op->rules.target, measured_as_rdna4)) return;
    if (how->stochastic)
        wsh_assume(&op->base,
                   "the top random bits are added below the result's last place and the sum is truncated, "
                   "as on gfx1201; the manuals' pseudocode differs");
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

// The type of one register full of values. Those of 6 bits straddle registers, and have none.
static const char *register_type(const wsh_fp_format *format) {
    static const struct {
        const wsh_fp_format *format;
        const char *name;
    } types[] = {{&wsh_fp_f32, "f32"},   {&wsh_fp_f16, "f16x2"}, {&wsh_fp_bf16, "bf16x2"},
                 {&wsh_fp_fp8, "fp8x4"}, {&wsh_fp_bf8, "bf8x4"}, {&wsh_fp_fp4, "fp4x8"}};
    for (size_t i = 0; i < WSH_COUNT(types); i++)
        if (types[i].format == format) return types[i].name;
    return NULL;
}

// `explain` shows an operand of more than 64 bits a register at a time.
static void name_many_values(wsh_valu_op *op, const conversion *how) {
    for (unsigned source = 0; source < how->value_sources; source++)
        op->inputs[source][0].type_name =
            wsh_valu_source(op, source)->dwords > 2 ? register_type(how->from) : how->source_name;
    op->output.type_name = how->opcode.wide ? register_type(how->to) : how->result_name;
}

static void prepare(wsh_valu_op *op) {
    const conversion *how = conversion_of(&op->base);
    wsh_lane_rules *rules = &op->rules;
    rules->rounding =
        (wsh_fp_rounding){.direction = how->stochastic ? WSH_FP_STOCHASTIC : WSH_FP_NEAREST_EVEN,
                          .overflow = overflow_rule(op, how)};
    rules->rounding.flush =
        how->scaling == TIMES_F32 && wsh_mode_flushes_results(op->base.context.mode, how->to);
    if (may_be_e5m3(rules->target, how)) op->traits |= WSH_READS_CLAMP;
    state_basis(op, how);
    if (how->count > 2) name_many_values(op, how);
    if (how->scaling != TIMES_BLOCK_SCALE) {
        pick_source(op, how);
        pick_result(op, how);
        choose_loop(op, how);
        return;
    }
    rules->control = wsh_valu_field(op, op_sel);
    if (wsh_fp_width(how->from) == 8 && rules->control >= BYTE_BLOCKS_OF_16 + ODD_SCALE)
        wsh_not_emulated(&op->base, "scale_sel 12 to 15 are reserved for 8-bit sources");
}

// The type of the whole destination, where its operand's does not tell.
static const char *destination_type(const wsh_valu_op *op, const conversion *how) {
    if (!register_type(how->to)) return NULL;
    if (how->count > 2) return how->result_name;
    if (!is_small(how->to)) return NULL;
    return is_e5m3(&op->rules, how) ? "e5m3x4" : register_type(how->to);
}

static void name_destination(const wsh_wave *wave, const wsh_valu_op *op, wsh_footprint *footprint) {
    (void)wave;
    const char *type = destination_type(op, conversion_of(&op->base));
    if (type && footprint->write_count) footprint->writes[0].type = type;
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
#define NAME(format, values) ((values) == 1 ? #format : #format "x" #values)
#define TRAITS (WSH_KEEPS_DENORMALS | WSH_READS_OP_SEL | WSH_NO_CLAMP | WSH_NO_OMOD)

#define ROW(name, result, source, values, sources, is_stochastic, scaled, tail)                              \
    {.opcode = {.lane = convert,                                                                             \
                .wide = BITS_##result * (values) > 64,                                                       \
                .says = #result "(" VALUES_##sources tail,                                                   \
                .traits = TRAITS | (scaled == TIMES_BLOCK_SCALE ? WSH_READS_LANE_ID : 0),                    \
                .prepare = prepare,                                                                          \
                .footprint = name_destination},                                                              \
     .id = WSH_OP_##name,                                                                                    \
     .to = &wsh_fp_##result,                                                                                 \
     .from = &wsh_fp_##source,                                                                               \
     .result_name = NAME(result, values),                                                                    \
     .source_name = NAME(source, values),                                                                    \
     .count = values,                                                                                        \
     .value_sources = sources,                                                                               \
     .stochastic = is_stochastic,                                                                            \
     .scaling = scaled},
#define PLAIN(...) ROW(__VA_ARGS__, false, UNSCALED, ")")
#define STOCHASTIC(...) ROW(__VA_ARGS__, true, UNSCALED, "), stochastically")
#define SCALED_UP(...) ROW(__VA_ARGS__, false, TIMES_F32, ", times the scale)")
#define BLOCK_SCALED(...) ROW(__VA_ARGS__, false, TIMES_BLOCK_SCALE, ", times the block's scale)")
#define SCALED_DOWN(...) ROW(__VA_ARGS__, false, OVER_F32, ", over the scale)")
#define SCALED_STOCHASTIC(...) ROW(__VA_ARGS__, true, OVER_F32, ", over the scale), stochastically")

static const conversion conversions[] = {
#include "emu/valu/ops/minifloat.def"
};

const wsh_valu_opcode *wsh_valu_minifloat(wsh_opcode_id id) {
    for (const conversion *how = conversions; how < conversions + WSH_COUNT(conversions); how++)
        if (how->id == id) return &how->opcode;
    return NULL;
}
