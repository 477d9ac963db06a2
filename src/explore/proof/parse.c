// The text of a precondition as a term, by precedence climbing (Lua 5.4 manual, 3.4.8).
#include "explore/proof/condition.h"

#include <ctype.h>
#include <errno.h>

enum { NUMBER = WSH_MAX_WIDTH, TRUTH = 1, DEEPEST = 100 }; // the two types are widths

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

static wsh_status expected(const parser *self, const char *what) {
    if (!*self->at) return wsh_fail(self->diag, WSH_NO_SPAN, "the condition ends where it needs %s", what);
    const wsh_status status =
        wsh_fail(self->diag, WSH_NO_SPAN, "the condition needs %s at '%.20s'", what, self->at);
    if (strchr("!=&|/", *self->at)) wsh_note(self->diag, "it has Lua's operators: ==, ~=, and, or, not, //");
    return status;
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
    if (errno || is_in_name(*end) || *end == '.') return expected(self, "an integer of at most 64 bits");
    self->at = end;
    *term = wsh_constant(self->start->terms, NUMBER, value);
    return WSH_OK;
}

static wsh_status parse_group(parser *self, const wsh_term **term) {
    if (!take(self, "(")) return expected(self, "'('");
    WSH_TRY(parse(self, OR, term));
    return take(self, ")") ? WSH_OK : expected(self, "')'");
}

// as_i32(v1), as the shell has it, for any width.
static wsh_status parse_cast(parser *self, const wsh_term **term) {
    const char letter = self->at[strlen("as_")];
    char *end = NULL;
    const unsigned long width =
        letter == 'i' || letter == 'u' ? strtoul(self->at + strlen("as_i"), &end, 10) : 0;
    if (width < 1 || width > 64) return expected(self, "an integer type, as in as_i32(v1),");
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

static wsh_status check_operands(const parser *self, const infix *sign, const wsh_term *x,
                                 const wsh_term *y) {
    const bool is_equality = sign->build == wsh_eq || sign->build == differs;
    const unsigned type = sign->level < COMPARISON || (is_equality && x->width == y->width) ? TRUTH : NUMBER;
    if (!is_equality || type == NUMBER) {
        WSH_TRY(check_type(self, x, type, sign->text));
        WSH_TRY(check_type(self, y, type, sign->text));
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
        return wsh_fail_as(self->diag, WSH_LIMIT, "the condition is nested too deeply");
    WSH_TRY(parse_operand(self, term));
    for (;;) {
        const infix *sign = infixes;
        while (sign < infixes + WSH_COUNT(infixes) && !looks_at(self, sign->text)) sign++;
        if (sign == infixes + WSH_COUNT(infixes) || sign->level < least) break;
        take(self, sign->text);
        const wsh_term *right;
        WSH_TRY(parse(self, sign->level == POWER ? UNARY : sign->level + 1, &right));
        WSH_TRY(check_operands(self, sign, *term, right));
        *term = sign->build(self->start->terms, *term, right);
    }
    self->depth--;
    return WSH_OK;
}

wsh_status wsh_parse_condition(wsh_start *start, const char *text, const wsh_term **term, wsh_diag *diag) {
    parser self = {start, text, .diag = diag};
    WSH_TRY(parse(&self, OR, term));
    if (*self.at) return expected(&self, "an operator");
    return check_type(&self, *term, TRUTH, "where");
}
