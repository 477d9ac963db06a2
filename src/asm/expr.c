// Expressions by precedence climbing. Arithmetic wraps at 64 bits.
#include "asm/expr.h"

#include "asm/register_count.h"

enum { MAX_NESTING = 64 };

typedef struct parser {
    wsh_scanner *scanner;
    wsh_diag *diag;
    unsigned depth;
    wsh_word unknown_name; // the first that has no value yet
} parser;

typedef enum operation {
    EITHER,
    BOTH,
    EQUAL,
    UNEQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    ADD,
    SUBTRACT,
    OR,
    OR_NOT,
    XOR,
    AND,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    MAXIMUM,
    ALIGN_TO,
} operation;

typedef struct infix {
    char text[3];
    uint8_t precedence;
    operation operation;
} infix;

// GNU as's precedence, not C's: | & ^ bind tighter than + and -. Longer spellings come first.
static const infix infixes[] = {
    {"||", 1, EITHER},      {"&&", 2, BOTH},
    {"==", 3, EQUAL},       {"!=", 3, UNEQUAL},
    {"<>", 3, UNEQUAL},     {"<=", 3, LESS_OR_EQUAL},
    {"<<", 6, SHIFT_LEFT},  {">=", 3, GREATER_OR_EQUAL},
    {">>", 6, SHIFT_RIGHT}, {"<", 3, LESS},
    {">", 3, GREATER},      {"+", 4, ADD},
    {"-", 4, SUBTRACT},     {"|", 5, OR},
    {"!", 5, OR_NOT},       {"^", 5, XOR},
    {"&", 5, AND},          {"*", 6, MULTIPLY},
    {"/", 6, DIVIDE},       {"%", 6, REMAINDER},
};

static const infix *peek_infix(const wsh_scanner *scanner) {
    char first = wsh_scan_peek(scanner), second = wsh_scan_peek_at(scanner, 1);
    bool usual_end = !first || first == ',' || first == ':' || first == ']' || first == ')' ||
                     wsh_char_is(first, WSH_CHAR_LETTER);
    if (usual_end) return NULL;
    for (const infix *entry = infixes; entry < infixes + WSH_COUNT(infixes); entry++)
        if (entry->text[0] == first && (!entry->text[1] || entry->text[1] == second)) return entry;
    return NULL;
}

// A true comparison is -1, as in GNU as; || and && give 1. Shift counts wrap as they do in llvm-mc.
static uint64_t compute(operation operation, int64_t a, int64_t b) {
    switch (operation) {
    case EITHER: return a || b;
    case BOTH: return a && b;
    case EQUAL: return -(a == b);
    case UNEQUAL: return -(a != b);
    case LESS: return -(a < b);
    case LESS_OR_EQUAL: return -(a <= b);
    case GREATER: return -(a > b);
    case GREATER_OR_EQUAL: return -(a >= b);
    case ADD: return (uint64_t)a + b;
    case SUBTRACT: return (uint64_t)a - b;
    case OR: return a | b;
    case OR_NOT: return a | ~b;
    case XOR: return a ^ b;
    case AND: return a & b;
    case MULTIPLY: return (uint64_t)a * b;
    case DIVIDE: return b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
    case REMAINDER: return b == -1 ? 0 : a % b;
    case SHIFT_LEFT: return (uint64_t)a << (b & 63);
    case SHIFT_RIGHT: return (uint64_t)a >> (b & 63);
    case MAXIMUM: return WSH_MAX(a, b);
    case ALIGN_TO: return ((uint64_t)a + b - 1) / b * b;
    }
    return 0;
}

// Before sections are placed, an address can be moved and two in one section subtracted; the rest must wait.
static bool combine_sections(operation operation, uint32_t *left, uint32_t right) {
    if (!right) return !*left || operation == ADD || operation == SUBTRACT;
    bool possible = operation == ADD ? !*left : operation == SUBTRACT && *left == right;
    *left = operation == ADD ? right : 0;
    return possible;
}

static wsh_status combine(parser *parser, const char *start, operation operation, wsh_value *left,
                          wsh_value right) {
    left->is_float = false;
    left->late |= right.late;
    left->is_place =
        operation == SUBTRACT ? left->is_place && !right.is_place : left->is_place || right.is_place;
    left->is_address = (left->is_address || right.is_address) && operation != SUBTRACT;
    left->reference |= right.reference;
    left->unknown |= right.unknown || !combine_sections(operation, &left->section, right.section);
    if (left->unknown) {
        left->number = left->section = 0;
        return WSH_OK;
    }
    if (!right.number && (operation == DIVIDE || operation == REMAINDER || operation == ALIGN_TO))
        return wsh_fail(parser->diag, wsh_scan_since(parser->scanner, start), "division by zero");
    left->number = compute(operation, left->number, right.number);
    return WSH_OK;
}

static wsh_status parse_term(parser *parser, wsh_value *value);

static wsh_status parse_operators(parser *parser, unsigned precedence, wsh_value *value) {
    const char *start = parser->scanner->at;
    WSH_TRY(parse_term(parser, value));
    for (const infix *next; (next = peek_infix(parser->scanner)) && next->precedence >= precedence;) {
        wsh_value right;
        wsh_scan_advance(parser->scanner, strlen(next->text));
        WSH_TRY(parse_operators(parser, next->precedence + 1, &right));
        WSH_TRY(combine(parser, start, next->operation, value, right));
    }
    return WSH_OK;
}

static wsh_status parse_reference(parser *parser, uint8_t *reference) {
    enum { GOT = WSH_REF_GOT | WSH_REF_RELATIVE };
    static const struct {
        const char *name;
        uint8_t flags;
    } references[] = {
        {"@rel32@lo", WSH_REF_RELATIVE},
        {"@rel32@hi", WSH_REF_RELATIVE | WSH_REF_HIGH},
        {"@rel64", WSH_REF_RELATIVE | WSH_REF_WIDE},
        {"@abs32@lo", 0},
        {"@abs32@hi", WSH_REF_HIGH},
        {"@abs64", WSH_REF_WIDE},
        {"@gotpcrel32@lo", GOT},
        {"@gotpcrel32@hi", GOT | WSH_REF_HIGH},
        {"@gotpcrel", GOT | WSH_REF_WIDE},
    };
    wsh_scanner *scanner = parser->scanner;
    if (wsh_scan_peek(scanner) != '@') return WSH_OK;
    const char *start = scanner->at;
    while (wsh_scan_accept(scanner, '@')) wsh_scan_word(scanner);
    wsh_word suffix = wsh_scan_text_since(scanner, start);
    for (size_t i = 0; i < WSH_COUNT(references); i++) {
        if (!wsh_word_is_any_case(suffix, references[i].name)) continue;
        *reference = references[i].flags | WSH_REF_SPECIFIED;
        return WSH_OK;
    }
    wsh_diag_set(parser->diag, WSH_BAD_INPUT, wsh_scan_since(scanner, start), "unknown relocation '%.*s'",
                 WSH_WORD(suffix));
    wsh_note(parser->diag,
             "use @rel32, @abs32 or @gotpcrel32 with @lo or @hi, or @rel64, @abs64 or @gotpcrel");
    return WSH_BAD_INPUT;
}

static wsh_status parse_symbol(parser *parser, wsh_word name, wsh_value *value) {
    const wsh_symbols *symbols = parser->scanner->symbols;
    wsh_span span = wsh_scan_span_of(parser->scanner, name);
    if (!symbols) return wsh_fail(parser->diag, span, "unknown name '%.*s'", WSH_WORD(name));
    uint8_t reference = 0;
    WSH_TRY(parse_reference(parser, &reference));
    wsh_status status = symbols->find(symbols->context, name, reference, value, parser->diag);
    if (status != WSH_OK && parser->diag) parser->diag->span = span;
    value->reference |= reference;
    if (value->unknown && !parser->unknown_name.length) parser->unknown_name = name;
    return status;
}

// max(a, b, ...), or(a, b, ...) and alignto(a, b), after the parenthesis.
static wsh_status parse_fold(parser *parser, const char *start, operation operation, wsh_value *value) {
    WSH_TRY(parse_operators(parser, 0, value));
    while (wsh_scan_accept(parser->scanner, ',')) {
        wsh_value next;
        WSH_TRY(parse_operators(parser, 0, &next));
        WSH_TRY(combine(parser, start, operation, value, next));
    }
    return wsh_scan_expect(parser->scanner, ')', parser->diag);
}

// A function of the target's register files, after the parenthesis.
static wsh_status parse_call(parser *parser, const wsh_register_function *function, wsh_value *value) {
    int64_t arguments[WSH_MAX_FUNCTION_ARGUMENTS];
    for (unsigned i = 0; i < function->argument_count; i++) {
        wsh_value argument;
        if (i) WSH_TRY(wsh_scan_expect(parser->scanner, ',', parser->diag));
        WSH_TRY(parse_operators(parser, 0, &argument));
        arguments[i] = argument.number;
        value->late |= argument.late;
        value->unknown |= argument.unknown || argument.section;
    }
    if (!value->unknown) value->number = function->compute(parser->scanner->symbols->target, arguments);
    return wsh_scan_expect(parser->scanner, ')', parser->diag);
}

static wsh_status parse_name(parser *parser, wsh_value *value) {
    wsh_scanner *scanner = parser->scanner;
    const char *start = scanner->at;
    if (wsh_scan_keyword_then(scanner, "max", '(')) return parse_fold(parser, start, MAXIMUM, value);
    if (wsh_scan_keyword_then(scanner, "or", '(')) return parse_fold(parser, start, OR, value);
    if (wsh_scan_keyword_then(scanner, "alignto", '(')) return parse_fold(parser, start, ALIGN_TO, value);
    wsh_word name = wsh_scan_name(scanner);
    if (!name.length) return wsh_scan_expected(scanner, "a number or an expression", parser->diag);
    if (wsh_scan_peek(scanner) == '(' && scanner->symbols && scanner->symbols->target) {
        const wsh_register_function *function = wsh_register_function_named(name);
        if (function && wsh_scan_accept(scanner, '(')) return parse_call(parser, function, value);
    }
    return parse_symbol(parser, name, value);
}

// The length of a reference to a numeric label, such as 1f or 2b, if one comes next.
static size_t numeric_label_length(const wsh_scanner *scanner) {
    size_t digits = 0;
    while (wsh_char_is(wsh_scan_peek_at(scanner, digits), WSH_CHAR_DIGIT)) digits++;
    char direction = wsh_scan_peek_at(scanner, digits);
    bool ends_there = !wsh_char_is(wsh_scan_peek_at(scanner, digits + 1), WSH_CHAR_LETTER | WSH_CHAR_DIGIT);
    return (direction == 'f' || direction == 'b') && ends_there ? digits + 1 : 0;
}

static wsh_status parse_number(parser *parser, wsh_value *value) {
    wsh_scanner *scanner = parser->scanner;
    wsh_word label = {scanner->at, scanner->symbols ? numeric_label_length(scanner) : 0};
    if (label.length) {
        wsh_scan_advance(scanner, label.length);
        return parse_symbol(parser, label, value);
    }
    uint64_t bits;
    WSH_TRY(wsh_scan_number(scanner, &bits, &value->is_float, parser->diag));
    value->number = bits;
    return WSH_OK;
}

static wsh_status parse_character(parser *parser, wsh_value *value) {
    wsh_scanner *scanner = parser->scanner;
    const char *at = scanner->at + 1;
    if (at < scanner->end) value->number = (uint8_t)wsh_unescape(&at, scanner->end);
    if (at == scanner->end || *at != '\'')
        return wsh_fail(parser->diag, wsh_scan_here(scanner), "single quotes hold one character, as in 'a'");
    wsh_scan_advance(scanner, at + 1 - scanner->at);
    return WSH_OK;
}

static wsh_status parse_group(parser *parser, char closer, wsh_value *value) {
    wsh_scan_advance(parser->scanner, 1);
    WSH_TRY(parse_operators(parser, 0, value));
    value->is_float = false;
    WSH_TRY(wsh_scan_expect(parser->scanner, closer, parser->diag));
    return parse_reference(parser, &value->reference);
}

// Each prefix is an infix with a constant on its left: -x is 0 - x, and ~x is -1 ^ x.
static wsh_status parse_prefixed(parser *parser, int64_t constant, operation operation, wsh_value *value) {
    const char *start = parser->scanner->at;
    wsh_value operand;
    wsh_scan_advance(parser->scanner, 1);
    WSH_TRY(parse_term(parser, &operand));
    value->number = constant;
    WSH_TRY(combine(parser, start, operation, value, operand));
    if (operation == EQUAL) value->number &= 1;
    return WSH_OK;
}

static wsh_status parse_nested_term(parser *parser, wsh_value *value) {
    switch (wsh_scan_peek(parser->scanner)) {
    case '(': return parse_group(parser, ')', value);
    case '[': return parse_group(parser, ']', value);
    case '-': return parse_prefixed(parser, 0, SUBTRACT, value);
    case '+': return parse_prefixed(parser, 0, ADD, value);
    case '~': return parse_prefixed(parser, -1, XOR, value);
    case '!': return parse_prefixed(parser, 0, EQUAL, value);
    case '\'': return parse_character(parser, value);
    default: return parse_name(parser, value);
    }
}

static wsh_status parse_term(parser *parser, wsh_value *value) {
    *value = (wsh_value){0};
    if (wsh_scan_at_number(parser->scanner)) return parse_number(parser, value);
    if (parser->depth == MAX_NESTING) {
        wsh_diag_set(parser->diag, WSH_LIMIT, wsh_scan_here(parser->scanner),
                     "an expression can nest at most %d deep", MAX_NESTING);
        return WSH_LIMIT;
    }
    parser->depth++;
    wsh_status status = parse_nested_term(parser, value);
    parser->depth--;
    return status;
}

wsh_status wsh_scan_expression(wsh_scanner *scanner, wsh_value *value, wsh_diag *diag) {
    return parse_operators(&(parser){.scanner = scanner, .diag = diag}, 0, value);
}

int64_t wsh_value_at(wsh_value value, uint64_t address) {
    if (value.unknown || value.section) return 0;
    if (!value.reference) return value.number;
    uint64_t number = value.number - (value.reference & WSH_REF_RELATIVE ? address : 0);
    if (value.reference & WSH_REF_WIDE) return number;
    return wsh_sign_extend(value.reference & WSH_REF_HIGH ? number >> 32 : number, 32);
}

// Takes a float, with or without a minus sign, if one comes next.
static bool accept_float(wsh_scanner *scanner, wsh_value *value) {
    wsh_scanner ahead = *scanner;
    uint64_t sign = (uint64_t)wsh_scan_accept(&ahead, '-') << 63, bits;
    bool is_float;
    if (wsh_scan_number(&ahead, &bits, &is_float, NULL) != WSH_OK || !is_float) return false;
    *value = (wsh_value){.number = bits ^ sign, .is_float = true};
    *scanner = ahead;
    return true;
}

wsh_status wsh_scan_constant(wsh_scanner *scanner, bool between_bars, wsh_value *value, wsh_diag *diag) {
    if (accept_float(scanner, value)) return WSH_OK;
    parser parser = {.scanner = scanner, .diag = diag};
    WSH_TRY(between_bars ? parse_term(&parser, value) : parse_operators(&parser, 0, value));
    // As in llvm-mc, a bare label in a literal is its distance from there, to add to what s_getpc_b64 gave.
    if (value->is_address && !value->reference) value->reference = WSH_REF_RELATIVE;
    return WSH_OK;
}

wsh_status wsh_scan_integer(wsh_scanner *scanner, int64_t *number, wsh_diag *diag) {
    const char *start = scanner->at;
    parser parser = {.scanner = scanner, .diag = diag};
    wsh_value value;
    *number = 0;
    if (wsh_scan_peek(scanner) != '-' || !accept_float(scanner, &value))
        WSH_TRY(parse_operators(&parser, 0, &value));
    if (value.is_float)
        return wsh_fail(diag, wsh_scan_since(scanner, start), "expected an integer, not a float");
    if (value.unknown || value.section) {
        wsh_word text =
            parser.unknown_name.length ? parser.unknown_name : wsh_scan_text_since(scanner, start);
        wsh_diag_set(diag, WSH_BAD_INPUT, wsh_scan_span_of(scanner, text), "'%.*s' has no value yet",
                     WSH_WORD(text));
        wsh_note(diag, "a number is needed here: use only symbols that .set has defined above this line");
        return WSH_BAD_INPUT;
    }
    *number = value.number;
    return WSH_OK;
}

wsh_status wsh_scan_integer_in(wsh_scanner *scanner, int64_t low, int64_t high, const char *what,
                               int64_t *number, wsh_diag *diag) {
    const char *start = scanner->at;
    WSH_TRY(wsh_scan_integer(scanner, number, diag));
    if (*number >= low && *number <= high) return WSH_OK;
    return wsh_fail(diag, wsh_scan_since(scanner, start), "%s must be from %lld to %lld, not %lld", what,
                    (long long)low, (long long)high, (long long)*number);
}

wsh_status wsh_scan_branch(wsh_scanner *scanner, uint16_t *simm16, wsh_diag *diag) {
    const char *start = scanner->at;
    wsh_value value;
    *simm16 = 0;
    WSH_TRY(wsh_scan_expression(scanner, &value, diag));
    if (value.unknown || value.section) return WSH_OK;
    wsh_span span = wsh_scan_since(scanner, start);
    int64_t words = value.number;
    if (value.is_place) {
        int64_t bytes = value.number - (scanner->symbols->address + 4);
        if (bytes % 4) return wsh_fail(diag, span, "a branch target must be a multiple of 4 bytes away");
        words = bytes / 4;
    }
    if (value.is_float || words < INT16_MIN || words > (value.is_place ? INT16_MAX : UINT16_MAX)) {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "a branch reaches from -32768 to 32767 words");
        wsh_note(diag, "for a longer jump, compute the address and use s_setpc_b64");
        return WSH_BAD_INPUT;
    }
    *simm16 = (uint16_t)words;
    return WSH_OK;
}
