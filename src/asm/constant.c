// The rules for what text means are LLVM's (AMDGPUOperandSyntax, "Conversion of Integer Values" and
// "Conversion of Floating-Point Values"); those for what an operand receives are the manuals' (RDNA3
// section 4.1).
#include "asm/constant.h"

#include "fp/round.h"

enum { LARGEST_INLINE = 64, LEAST_INLINE = -16, CODE_INVERSE_2PI = 248, NOT_INLINE = 0 };

static const struct inline_float {
    char text[12];
    uint16_t f16, bf16;
    uint32_t f32;
    uint64_t f64;
} inline_floats[] = {
    {"0.5", 0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000},
    {"-0.5", 0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000},
    {"1.0", 0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000},
    {"-1.0", 0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000},
    {"2.0", 0x4000, 0x4000, 0x40000000, 0x4000000000000000},
    {"-2.0", 0xc000, 0xc000, 0xc0000000, 0xc000000000000000},
    {"4.0", 0x4400, 0x4080, 0x40800000, 0x4010000000000000},
    {"-4.0", 0xc400, 0xc080, 0xc0800000, 0xc010000000000000},
    {"0.15915494", 0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882},
};

static const struct inline_float *const inverse_2pi = &inline_floats[CODE_INVERSE_2PI - WSH_CODE_FLOATS];

// The width of one constant: a pair of 32-bit values takes the same constant for both.
static unsigned constant_bits(wsh_type type) {
    return type == WSH_B32X2 || type == WSH_F32X2 || type == WSH_MASK ? 32 : wsh_type_bits(type);
}

// A float for a 16-bit integer is an f32, of which the operand sees the low half.
static const wsh_fp_format *float_format(wsh_type type) {
    if (type == WSH_F16 || type == WSH_F16X2) return &wsh_fp_f16;
    if (type == WSH_BF16 || type == WSH_BF16X2) return &wsh_fp_bf16;
    return constant_bits(type) == 64 ? &wsh_fp_f64 : &wsh_fp_f32;
}

static bool is_short_integer(wsh_type type) {
    return constant_bits(type) == 16 && float_format(type) == &wsh_fp_f32;
}

static uint64_t float_bits(const struct inline_float *number, const wsh_fp_format *format) {
    if (format == &wsh_fp_f32) return number->f32;
    return format == &wsh_fp_f16 ? number->f16 : format == &wsh_fp_bf16 ? number->bf16 : number->f64;
}

// LLVM types some operands unlike the hardware. It would make a float for a scalar f16 an f32; that is not
// followed.
static wsh_type written_type(const wsh_item *item, bool is_float) {
    if (wsh_allows(item, as_b32) && !is_float) return WSH_B32;
    if (wsh_allows(item, as_b16) && !is_float) return WSH_B16;
    return wsh_allows(item, as_f16) ? WSH_F16 : item->element;
}

static int inline_integer(unsigned code) {
    int count = (int)code - WSH_CODE_ZERO;
    return count <= LARGEST_INLINE ? count : LARGEST_INLINE - count;
}

bool wsh_is_inline_code(const wsh_target *target, unsigned code) {
    if (code >= WSH_CODE_FLOATS)
        return code < CODE_INVERSE_2PI || (code == CODE_INVERSE_2PI && wsh_has(target, inverse_2pi));
    return code >= WSH_CODE_ZERO && inline_integer(code) >= LEAST_INLINE;
}

uint64_t wsh_inline_constant(unsigned code, wsh_type type) {
    if (code >= WSH_CODE_FLOATS)
        return float_bits(&inline_floats[code - WSH_CODE_FLOATS], float_format(type));
    return (int64_t)inline_integer(code) & wsh_ones(constant_bits(type) == 64 || type == WSH_MASK ? 64 : 32);
}

// `bits` are those of the operand's type, or of a 32-bit literal for a 16-bit integer.
static unsigned inline_code(const wsh_target *target, const wsh_item *item, wsh_type type, uint64_t bits) {
    const wsh_fp_format *format = float_format(type);
    int64_t integer = wsh_sign_extend(bits, is_short_integer(type) ? 32 : constant_bits(type));
    if (integer >= 0 && integer <= LARGEST_INLINE) return WSH_CODE_ZERO + integer;
    if (integer < 0 && integer >= LEAST_INLINE) return WSH_CODE_ZERO + LARGEST_INLINE - integer;
    for (unsigned i = 0; i < WSH_COUNT(inline_floats); i++) {
        uint64_t candidate = float_bits(&inline_floats[i], format);
        if (wsh_allows(item, written_twice)) candidate |= candidate << 16;
        if (candidate == bits)
            return wsh_is_inline_code(target, WSH_CODE_FLOATS + i) ? WSH_CODE_FLOATS + i : NOT_INLINE;
    }
    return NOT_INLINE;
}

static bool fits_format(const wsh_fp_format *format, uint64_t f64) {
    uint64_t bits = wsh_fp_convert(format, &wsh_fp_f64, f64, WSH_FP_NEAREST);
    return wsh_fp_classify(format, bits) == WSH_FP_NORMAL ||
           wsh_f64_bits(wsh_fp_to_double(format, bits)) == f64;
}

// Whether a number is 1/(2 pi) to the last place of an f32.
static bool is_inverse_2pi(uint64_t f64) {
    int64_t error = (int64_t)wsh_fp_convert(&wsh_fp_f32, &wsh_fp_f64, f64, WSH_FP_NEAREST) - inverse_2pi->f32;
    return error >= -1 && error <= 1;
}

static wsh_status convert_float(wsh_parser *parser, wsh_type type, const wsh_written *written,
                                uint64_t *bits) {
    const wsh_fp_format *format = float_format(type);
    uint64_t f64 = written->value.number;
    *bits = wsh_fp_convert(format, &wsh_fp_f64, f64, WSH_FP_NEAREST);
    if (format == &wsh_fp_bf16 && is_inverse_2pi(f64))
        *bits = inverse_2pi->bf16; // which is cut short, not rounded
    if (is_short_integer(type)) {
        wsh_warn(parser, written->span,
                 "this float is converted to an f32, and a 16-bit integer operand gets only the low half\n"
                 "write the bits that it should get, in hex");
        format = &wsh_fp_f16;
    }
    if (format == &wsh_fp_f64 || fits_format(format, f64)) return WSH_OK;
    return wsh_break_rule(parser, written->span, "%g is outside the normal range of %s", wsh_as_f64(f64),
                          format->name);
}

// For an f64, a 32-bit number that is not inline is the high half.
static bool is_high_half(const wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                         int64_t number) {
    if (written->forced_bytes == 8 || !wsh_fits(number, 32)) return false;
    return written->forced_bytes || written->value.late || wsh_allows(item, only_literal) ||
           !inline_code(parser->inst.target, item, WSH_F64, number);
}

static wsh_status convert_integer(wsh_parser *parser, const wsh_item *item, wsh_type type,
                                  const wsh_written *written, uint64_t *bits) {
    const wsh_symbols *symbols = parser->scanner.symbols;
    int64_t number = wsh_value_at(written->value, symbols ? symbols->value_address : 0);
    unsigned width = constant_bits(type);
    if (width == 64) {
        *bits = (uint64_t)number << (type == WSH_F64 && is_high_half(parser, item, written, number) ? 32 : 0);
        return WSH_OK;
    }
    *bits = (uint32_t)number;
    if (!wsh_fits(number, width))
        return wsh_reject(parser, wsh_fits(number, 32), written->span,
                          "this operand has %u bits, and the number needs more", width);
    if (width == 16 && !is_short_integer(type) && !wsh_allows(item, only_literal)) *bits &= UINT16_MAX;
    return WSH_OK;
}

// Where the format has no bit for a constant's neg or abs, they are applied here.
static uint64_t fold_signs(const wsh_item *item, wsh_type type, const wsh_written *written, uint64_t bits) {
    uint64_t sign = UINT64_C(1) << (wsh_fp_width(float_format(type)) - 1);
    if (written->reg.abs && !item->bits[WSH_BIT_ABS]) bits &= ~sign;
    return written->reg.neg && !item->bits[WSH_BIT_NEG] ? bits ^ sign : bits;
}

static uint64_t widen_literal(wsh_type type, uint32_t literal) {
    return type == WSH_F64 ? (uint64_t)literal << 32 : type == WSH_I64 ? (uint64_t)(int32_t)literal : literal;
}

static bool needs_literal64(wsh_type type, uint64_t bits) {
    return type == WSH_F64 ? (uint32_t)bits != 0 : bits > INT32_MAX;
}

static wsh_status use_wide_literal(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                                   uint64_t bits, unsigned *code) {
    const wsh_inst *inst = &parser->inst;
    wsh_type type = written_type(item, written->value.is_float);
    if (written->value.is_float && type != WSH_F64)
        return wsh_refuse(
            parser, written->span,
            "a 64-bit integer operand takes a float only if it is an inline constant\nwrite its bits in hex");
    bool forced = written->forced_bytes == 8 || written->value.reference & WSH_REF_WIDE;
    if (forced && !wsh_has(inst->target, literal64))
        return wsh_refuse(parser, written->span, "%s has no 64-bit literals", inst->target->name);
    // A late value gets all the room that it could need.
    bool is_needed = written->value.late || needs_literal64(type, bits);
    bool is_allowed = wsh_allows(item, literal64) && !written->forced_bytes;
    if (forced || wsh_allows(item, only_literal64) || (is_needed && is_allowed)) {
        if (!wsh_allows(item, literal64))
            wsh_warn(parser, written->span, "only 32-bit encodings may have a 64-bit literal");
        *code = WSH_CODE_LITERAL64;
        return wsh_use_literal(parser, bits, 8, written->span);
    }

    uint32_t literal = type == WSH_F64 ? bits >> 32 : bits;
    bool loses_bits = widen_literal(type, literal) != bits;
    if (loses_bits && !written->value.is_float && (type == WSH_F64 || !wsh_fits(bits, 32)))
        return wsh_refuse(
            parser, written->span,
            "a literal has 32 bits here, and the number needs more\nbuild it in a pair of registers");
    if (type == WSH_F64 && !written->value.is_float && !wsh_fits(written->value.number, 32) &&
        !wsh_has(inst->target, literal64))
        WSH_TRY(wsh_break_rule(parser, written->span, "an f64 literal is written as its high half\nuse 0x%x",
                               literal));
    if (loses_bits && (written->value.is_float || written->value.number < 0))
        wsh_warn(parser, written->span, "a literal has 32 bits, so this operand gets 0x%016llx",
                 (unsigned long long)widen_literal(type, literal));
    return wsh_use_literal(parser, literal, 4, written->span);
}

// Without literals in VOP3, the only source that can be one is src0 of a 32-bit encoding.
static bool only_src0_takes_literal(const wsh_inst *inst, const wsh_item *item) {
    const wsh_item *src0 = wsh_operand_item(wsh_variant_format(inst->variant, 0), WSH_SRC0);
    return item->role == WSH_SRC1 && !wsh_has(inst->target, vop3_literal) && src0 &&
           wsh_allows(src0, literal);
}

static wsh_status refuse_literal(wsh_parser *parser, const wsh_item *item, wsh_span span) {
    const wsh_inst *inst = &parser->inst;
    return wsh_refuse(
        parser, span, "%s of %s cannot be a literal in %s on %s\n%suse a register%s",
        WSH_OPERAND_OF(parser, item), wsh_inst_format(inst), inst->target->name,
        only_src0_takes_literal(inst, item) ? "only src0 can, in the 32-bit encoding; otherwise " : "",
        wsh_allows(item, inline)
            ? ", or an inline constant: -16 to 64, or 0.5, 1.0, 2.0 or 4.0 with either sign"
            : "");
}

wsh_status wsh_encode_constant(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                               unsigned *code) {
    uint64_t bits;
    wsh_type type = written_type(item, written->value.is_float);
    WSH_TRY(written->value.is_float ? convert_float(parser, type, written, &bits)
                                    : convert_integer(parser, item, type, written, &bits));
    bits = fold_signs(item, type, written, bits);
    bool may_be_inline = !written->forced_bytes && !written->value.late && !wsh_allows(item, only_literal) &&
                         (wsh_allows(item, inline) || !wsh_allows(item, literal));
    *code = may_be_inline ? inline_code(parser->inst.target, item, type, bits) : NOT_INLINE;
    if (*code != NOT_INLINE) return WSH_OK;
    if (!wsh_allows(item, literal)) return refuse_literal(parser, item, written->span);
    *code = WSH_CODE_LITERAL;
    if (constant_bits(type) == 64) return use_wide_literal(parser, item, written, bits, code);
    return wsh_use_literal(parser, bits, 4, written->span);
}

void wsh_read_constant(const wsh_inst *inst, const wsh_item *item, unsigned code, wsh_operand *operand) {
    operand->index = code;
    if (code >= WSH_CODE_LITERAL64) {
        uint64_t literal = wsh_inst_literal(inst);
        operand->kind = WSH_LITERAL;
        operand->value = code == WSH_CODE_LITERAL ? widen_literal(item->element, literal) : literal;
        return;
    }
    operand->kind = WSH_INLINE_CONSTANT;
    operand->value = wsh_inline_constant(code, wsh_allows(item, f32_constant) ? WSH_F32 : item->element);
    if (wsh_allows(item, replicated)) operand->value = (operand->value & UINT16_MAX) * 0x10001;
}

static void print_forced(const char *keyword, uint64_t value, wsh_text *text) {
    wsh_text_add(text, keyword);
    wsh_text_hex(text, value);
    wsh_text_add(text, ")");
}

// lit() and lit64() mark a literal that the plain number would not give.
static void print_literal(const wsh_inst *inst, const wsh_item *item, unsigned code, wsh_text *text) {
    uint64_t literal = wsh_inst_literal(inst);
    wsh_type type = written_type(item, false);
    bool fixed = wsh_allows(item, only_literal);
    if (code == WSH_CODE_LITERAL64) {
        bool plain = literal > UINT32_MAX && wsh_allows(item, literal64) &&
                     (fixed || !inline_code(inst->target, item, type, literal));
        if (plain && needs_literal64(type, literal))
            wsh_text_hex(text, literal);
        else if (plain && wsh_allows(item, only_literal64))
            wsh_text_hex(text, literal >> 32);
        else
            print_forced("lit64(", literal, text);
        return;
    }
    literal &= wsh_ones(constant_bits(type) == 16 ? 16 : 32);
    bool is_inline = inline_code(inst->target, item, type, literal) ||
                     (type == WSH_F64 && inline_code(inst->target, item, type, literal << 32));
    if (is_inline && !fixed && wsh_allows(item, inline))
        print_forced("lit(", literal, text);
    else
        wsh_text_hex(text, literal);
}

// For some operands that cannot be inline, LLVM prints a literal from -16 to 64 as if it were.
static unsigned printed_code(const wsh_inst *inst, const wsh_item *item, unsigned code) {
    if (code != WSH_CODE_LITERAL || !wsh_allows(item, small_in_decimal)) return code;
    unsigned look_alike = inline_code(inst->target, item, item->element, wsh_inst_literal(inst));
    return look_alike != NOT_INLINE && look_alike < WSH_CODE_FLOATS ? look_alike : code;
}

void wsh_print_constant(const wsh_inst *inst, const wsh_item *item, unsigned code, wsh_text *text) {
    code = printed_code(inst, item, code);
    if (code >= WSH_CODE_LITERAL64)
        print_literal(inst, item, code, text);
    else if (code < WSH_CODE_FLOATS)
        wsh_text_decimal(text, inline_integer(code));
    else if (wsh_allows(item, written_twice)) // LLVM prints the float, which it then assembles as a literal
        wsh_text_hex(text, wsh_inline_constant(code, item->element) * 0x10001);
    else if (code == CODE_INVERSE_2PI && constant_bits(written_type(item, false)) == 64)
        wsh_text_add(text, "0.15915494309189532");
    else
        wsh_text_add(text, inline_floats[code - WSH_CODE_FLOATS].text);
}
