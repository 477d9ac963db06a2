// The text of a precondition as a term, by precedence climbing (Lua 5.4 manual, 3.4.8).
#include "asm/scan.h"
#include "explore/edges.h"
#include "explore/proof/condition.h"
#include "fp/round.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

enum { NUMBER = WSH_MAX_WIDTH, TRUTH = 1 }; // the two types are widths
enum { DEEPEST = 100, LONGEST = 64 << 10 };

typedef enum level {
    OR = 1,
    AND,
    COMPARISON,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    UNARY,
    POWER
} level;

typedef struct parser {
    wsh_start *start;
    const char *at;
    unsigned depth;
    wsh_diag *diag;
} parser;

static const wsh_term *differs(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    return wsh_not(terms, wsh_eq(terms, x, y));
}

static const wsh_term *above(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    return wsh_slt(terms, y, x);
}

static const wsh_term *at_most(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    return wsh_not(terms, above(terms, x, y));
}

static const wsh_term *at_least(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    return at_most(terms, y, x);
}

// Both round toward minus infinity, for a positive divisor.
static const wsh_term *quotient(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const wsh_term *signs = wsh_sext(terms, wsh_sign(terms, x), NUMBER);
    return wsh_xor(terms, wsh_udiv(terms, wsh_xor(terms, x, signs), y), signs);
}

static const wsh_term *modulo(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const wsh_term *below = wsh_constant(terms, NUMBER, y->value - 1);
    if (!(y->value & below->value)) return wsh_and(terms, x, below);
    const unsigned width = wsh_bit_length(y->value);
    return wsh_zext(terms,
                    wsh_slice(terms, wsh_sub(terms, x, wsh_mul(terms, quotient(terms, x, y), y)), 0, width),
                    NUMBER);
}

static const wsh_term *power(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const wsh_term *result = wsh_constant(terms, NUMBER, 1);
    for (unsigned i = 0; i < y->value; i++) result = wsh_mul(terms, result, x);
    return result;
}

typedef struct infix {
    const char *text;
    level level;
    wsh_builder *build;
} infix;

// Longer ones first.
static const infix infixes[] = {
    {"or", OR, wsh_or},         {"and", AND, wsh_and},       {"<<", SHIFT, wsh_shl},
    {">>", SHIFT, wsh_ashr},    {"<=", COMPARISON, at_most}, {">=", COMPARISON, at_least},
    {"==", COMPARISON, wsh_eq}, {"~=", COMPARISON, differs}, {"<", COMPARISON, wsh_slt},
    {">", COMPARISON, above},   {"|", BIT_OR, wsh_or},       {"~", BIT_XOR, wsh_xor},
    {"&", BIT_AND, wsh_and},    {"+", SUM, wsh_add},         {"-", SUM, wsh_sub},
    {"*", PRODUCT, wsh_mul},    {"//", PRODUCT, quotient},   {"%", PRODUCT, modulo},
    {"^", POWER, power},
};

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

static bool looks_at(parser *self, const char *text) {
    self->at += strspn(self->at, " \t\r\n");
    const size_t length = strlen(text);
    return strncmp(self->at, text, length) == 0 && !(is_in_name(text[0]) && is_in_name(self->at[length]));
}

static bool take(parser *self, const char *text) {
    const bool is_there = looks_at(self, text);
    if (is_there) self->at += strlen(text);
    return is_there;
}

// Takes an operator of level `least` or above.
static const infix *take_infix(parser *self, unsigned least) {
    for (const infix *sign = infixes; sign < infixes + WSH_COUNT(infixes); sign++)
        if (looks_at(self, sign->text)) return sign->level >= least && take(self, sign->text) ? sign : NULL;
    return NULL;
}

static void describe_need(const parser *self, const char *what) {
    if (!*self->at) {
        wsh_diag_set(self->diag, WSH_BAD_INPUT, WSH_NO_SPAN, "the condition ends where it needs %s", what);
        return;
    }
    wsh_diag_set(self->diag, WSH_BAD_INPUT, WSH_NO_SPAN, "the condition needs %s at '%.20s'", what, self->at);
    if (strchr("!=&|/", *self->at)) wsh_note(self->diag, "it has Lua's operators: ==, ~=, and, or, not, //");
}

// Without branches, so that the static analyser sees at any depth that it fails.
static wsh_status expected(const parser *self, const char *what) {
    describe_need(self, what);
    return WSH_BAD_INPUT;
}

static wsh_status check_type(const parser *self, const wsh_term *term, unsigned type, const char *user) {
    if (term->width == type) return WSH_OK;
    if (type == NUMBER)
        return wsh_fail(self->diag, WSH_NO_SPAN, "'%s' takes numbers, not a comparison", user);
    const wsh_status status =
        wsh_fail(self->diag, WSH_NO_SPAN, "'%s' takes a comparison, not a number", user);
    wsh_note(self->diag, "compare it: v1 & 1 ~= 0");
    return status;
}

static wsh_status parse(parser *self, unsigned least, const wsh_term **term);

static wsh_status parse_number(parser *self, const wsh_term **term) {
    const int base = tolower((unsigned char)self->at[1]) == 'x' ? 16 : 10;
    const bool is_binary = self->at[0] == '0' && self->at[1] == 'b' && isdigit((unsigned char)self->at[2]);
    char *end;
    errno = 0;
    const uint64_t value = is_binary ? strtoull(self->at + 2, &end, 2) : strtoull(self->at, &end, base);
    if (errno || is_in_name(*end) || *end == '.') {
        const wsh_status status = expected(self, "an integer of at most 64 bits");
        if (*end == '.') wsh_note(self->diag, "to compare a register as a float, write as_f32(v1) < 0.5");
        return status;
    }
    self->at = end;
    *term = wsh_constant(self->start->terms, NUMBER, value);
    return WSH_OK;
}

static wsh_status parse_group(parser *self, const wsh_term **term) {
    if (!take(self, "(")) return expected(self, "'('");
    WSH_TRY(parse(self, OR, term));
    return take(self, ")") ? WSH_OK : expected(self, "')'");
}

static const wsh_fp_format *take_float_cast(parser *self) {
    if (take(self, "as_f16")) return &wsh_fp_f16;
    if (take(self, "as_bf16")) return &wsh_fp_bf16;
    if (take(self, "as_f32")) return &wsh_fp_f32;
    return take(self, "as_f64") ? &wsh_fp_f64 : NULL;
}

static wsh_status refuse_float(const parser *self) {
    const wsh_status status =
        wsh_fail(self->diag, WSH_NO_SPAN,
                 "a condition can only compare a float, with a decimal constant or a float of its type");
    wsh_note(self->diag, "write as_f32(v1) < 0.5, or compare bits: v1 == 0x3f000000");
    return status;
}

// Not a hexadecimal integer, which is surely meant as bits.
static bool take_float_constant(parser *self, double *value) {
    const double sign = take(self, "-") ? -1 : 1;
    *value = sign * INFINITY;
    if (take(self, "inf")) return true;
    wsh_scanner scanner = wsh_scan(self->at, strlen(self->at), NULL);
    uint64_t bits;
    if (wsh_scan_float(&scanner, false, &bits, NULL) != WSH_OK) return false;
    *value = sign * wsh_as_f64(bits);
    self->at = scanner.at;
    return true;
}

// A side of a comparison of floats: the bits of one, or without a format a constant.
typedef struct float_side {
    const wsh_fp_format *format;
    const wsh_term *bits;
    double constant;
} float_side;

static wsh_status parse_float_side(parser *self, float_side *side) {
    side->format = take_float_cast(self);
    if (!side->format) return take_float_constant(self, &side->constant) ? WSH_OK : refuse_float(self);
    WSH_TRY(parse_group(self, &side->bits));
    return check_type(self, side->bits, NUMBER, "as_");
}

// Floats are numbered in their order by the even integers, and both zeros are 0. A constant that lies between
// two floats gets the odd one, so it is compared exactly.
static const wsh_term *place_in_order(wsh_terms *terms, const wsh_fp_format *format, float_side side,
                                      const wsh_term **is_ordered) {
    if (!side.format) {
        const uint64_t below = wsh_fp_round(format, wsh_fp_from_double(fabs(side.constant)),
                                            (wsh_fp_rounding){.direction = WSH_FP_TOWARD_ZERO});
        const wsh_bits place = 2 * (wsh_bits)below + (wsh_fp_to_double(format, below) != fabs(side.constant));
        return wsh_constant(terms, NUMBER, side.constant < 0 ? -place : place);
    }
    const unsigned sign_bit = wsh_fp_width(format) - 1;
    const wsh_term *magnitude = wsh_slice(terms, side.bits, 0, sign_bit);
    const wsh_term *first_nan = wsh_constant(terms, sign_bit, wsh_infinity_bits(format) + 1);
    *is_ordered = wsh_and(terms, *is_ordered, wsh_ult(terms, magnitude, first_nan));
    const wsh_term *place = wsh_zext(terms, wsh_concat(terms, magnitude, wsh_constant(terms, 1, 0)), NUMBER);
    return wsh_ite(terms, wsh_slice(terms, side.bits, sign_bit, 1),
                   wsh_sub(terms, wsh_constant(terms, NUMBER, 0), place), place);
}

static bool compares_floats(parser ahead) {
    if (take_float_cast(&ahead)) return true;
    return take_float_constant(&ahead, &(double){0}) && take_infix(&ahead, COMPARISON) &&
           take_float_cast(&ahead);
}

// As in Lua, only ~= holds of a NaN.
static wsh_status parse_float_comparison(parser *self, const wsh_term **term) {
    float_side x = {0}, y = {0};
    WSH_TRY(parse_float_side(self, &x));
    const infix *sign = take_infix(self, COMPARISON);
    if (!sign || sign->level != COMPARISON) return refuse_float(self);
    WSH_TRY(parse_float_side(self, &y));
    const wsh_fp_format *format = x.format ? x.format : y.format;
    if (!format || (y.format && y.format != format) || take_infix(self, BIT_OR)) return refuse_float(self);

    wsh_terms *terms = self->start->terms;
    const wsh_term *is_ordered = wsh_constant(terms, TRUTH, 1);
    const wsh_term *left = place_in_order(terms, format, x, &is_ordered);
    const wsh_term *holds = sign->build(terms, left, place_in_order(terms, format, y, &is_ordered));
    *term = sign->build == differs ? wsh_or(terms, wsh_not(terms, is_ordered), holds)
                                   : wsh_and(terms, is_ordered, holds);
    return WSH_OK;
}

// as_i32(v1), as the shell has it, for any width.
static wsh_status parse_cast(parser *self, const wsh_term **term) {
    if (take_float_cast(self)) return refuse_float(self);
    const char letter = self->at[strlen("as_")];
    char *end = NULL;
    const unsigned long width =
        letter == 'i' || letter == 'u' ? strtoul(self->at + strlen("as_i"), &end, 10) : 0;
    if (width < 1 || width > 64) return expected(self, "a type, as in as_i32(v1) or as_f32(v1),");
    self->at = end;
    WSH_TRY(parse_group(self, term));
    WSH_TRY(check_type(self, *term, NUMBER, "as_"));
    wsh_terms *terms = self->start->terms;
    *term = (letter == 'i' ? wsh_sext : wsh_zext)(terms, wsh_slice(terms, *term, 0, width), NUMBER);
    return WSH_OK;
}

static wsh_status parse_register(parser *self, const wsh_term **term) {
    char name[WSH_MAX_REG_NAME] = "";
    size_t length = 0;
    while (is_in_name(self->at[length]) || self->at[length] == '.') length++;
    if (self->at[length] == '[' && strchr(self->at, ']')) length = strchr(self->at, ']') + 1 - self->at;
    if (!length || length >= sizeof name) return expected(self, "a register or a number");
    memcpy(name, self->at, length);
    self->at += length;

    const wsh_wave *wave = self->start->wave;
    wsh_reg reg;
    wsh_diag why;
    if (wsh_reg_find(wave->target, name, &reg, &why) != WSH_OK || reg.file == WSH_REG_MODE || reg.dwords > 2)
        return wsh_fail(self->diag, WSH_NO_SPAN,
                        "the condition cannot read '%s': it takes registers of up to 64 bits", name);
    wsh_terms *terms = self->start->terms;
    *term = wsh_initial(self->start, wsh_cell_of_reg(wave->target, reg, 0), 0);
    if (reg.dwords == 2)
        *term = wsh_concat(terms, wsh_initial(self->start, wsh_cell_of_reg(wave->target, reg, 1), 0), *term);
    if (reg.part != WSH_REG_WHOLE) *term = wsh_slice(terms, *term, reg.part == WSH_REG_HIGH ? 16 : 0, 16);
    *term = wsh_zext(terms, *term, NUMBER);
    return WSH_OK;
}

static wsh_status parse_operand(parser *self, const wsh_term **term) {
    static const char *const prefixes[] = {"not", "~", "-"};
    wsh_terms *terms = self->start->terms;
    for (unsigned i = 0; i < WSH_COUNT(prefixes); i++) {
        if (!take(self, prefixes[i])) continue;
        WSH_TRY(parse(self, UNARY, term));
        WSH_TRY(check_type(self, *term, i ? NUMBER : TRUTH, prefixes[i]));
        *term = prefixes[i][0] == '-' ? wsh_sub(terms, wsh_constant(terms, NUMBER, 0), *term)
                                      : wsh_not(terms, *term);
        return WSH_OK;
    }
    if (looks_at(self, "(")) return parse_group(self, term);
    if (isdigit((unsigned char)*self->at)) return parse_number(self, term);
    return strncmp(self->at, "as_", strlen("as_")) == 0 ? parse_cast(self, term) : parse_register(self, term);
}

// In `v1 > -4 and v1 < 4`, the first half would always hold and the second would rule -1 out, so a proof
// would cover less than it seems to.
static bool is_unsigned_against_negative(const wsh_term *x, const wsh_term *y) {
    return !wsh_is_known(x) && x->zeros >> (NUMBER - 1) && wsh_is_known(y) && y->value >> (NUMBER - 1);
}

static wsh_status check_operands(const parser *self, const infix *sign, const wsh_term *x,
                                 const wsh_term *y) {
    const bool is_equality = sign->build == wsh_eq || sign->build == differs;
    const unsigned type = sign->level < COMPARISON || (is_equality && x->width == y->width) ? TRUTH : NUMBER;
    if (!is_equality || type == NUMBER) {
        WSH_TRY(check_type(self, x, type, sign->text));
        WSH_TRY(check_type(self, y, type, sign->text));
    }
    if (sign->level == COMPARISON &&
        (is_unsigned_against_negative(x, y) || is_unsigned_against_negative(y, x))) {
        const wsh_status status = wsh_fail(
            self->diag, WSH_NO_SPAN, "'%s' compares an unsigned value with a negative number", sign->text);
        wsh_note(self->diag, "registers are unsigned; write as_i32(v1) to read one as signed");
        return status;
    }
    const bool may_be_negative = !(y->zeros >> (NUMBER - 1));
    if (sign->level == SHIFT && may_be_negative)
        return wsh_fail(self->diag, WSH_NO_SPAN, "the count of '%s' must never be negative", sign->text);
    if ((sign->build == quotient || sign->build == modulo) &&
        (!wsh_is_known(y) || may_be_negative || !y->value))
        return wsh_fail(self->diag, WSH_NO_SPAN, "'%s' needs a positive constant on its right", sign->text);
    if (sign->level == POWER && (!wsh_is_known(x) || !wsh_is_known(y) || y->value > 64))
        return wsh_fail(self->diag, WSH_NO_SPAN,
                        "'^' is a power of constants, as in 2^24; exclusive or is '~'");
    return WSH_OK;
}

static wsh_status parse(parser *self, unsigned least, const wsh_term **term) {
    if (++self->depth > DEEPEST)
        return wsh_fail_as(self->diag, WSH_LIMIT,
                           "the condition is nested too deeply: the limit is %d levels", DEEPEST);
    const bool has_floats = least <= COMPARISON && compares_floats(*self);
    WSH_TRY(has_floats ? parse_float_comparison(self, term) : parse_operand(self, term));
    for (const infix *sign; (sign = take_infix(self, least));) {
        const wsh_term *right;
        WSH_TRY(parse(self, sign->level == POWER ? UNARY : sign->level + 1, &right));
        WSH_TRY(check_operands(self, sign, *term, right));
        *term = sign->build(self->start->terms, *term, right);
    }
    self->depth--;
    return WSH_OK;
}

wsh_status wsh_parse_condition(wsh_start *start, const char *text, const wsh_term **term, wsh_diag *diag) {
    if (strlen(text) > LONGEST)
        return wsh_fail_as(diag, WSH_LIMIT, "the condition is too long: the limit is %d KiB", LONGEST >> 10);
    parser self = {start, text, .diag = diag};
    WSH_TRY(parse(&self, OR, term));
    if (*self.at) return expected(&self, "an operator");
    return check_type(&self, *term, TRUTH, "where");
}
