// A term of one bit is written as a Bool, which solvers reason about better than a vector of one bit. Terms
// are named with `let`: z3 4.8 takes minutes to read a few thousand that are named with `define-fun`.
#include "explore/proof/smt.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct writer {
    wsh_chars *text;
    wsh_term_list functions; // the first application of each
    bool failed;
} writer;

static const struct {
    const char *of_vectors, *of_truths;
} operators[] = {
    [WSH_TERM_NOT] = {"bvnot", "not"},  [WSH_TERM_AND] = {"bvand", "and"},
    [WSH_TERM_XOR] = {"bvxor", "xor"},  [WSH_TERM_ADD] = {"bvadd", "xor"},
    [WSH_TERM_MUL] = {"bvmul", "and"},  [WSH_TERM_EQ] = {"=", "="},
    [WSH_TERM_ITE] = {"ite", "ite"},    [WSH_TERM_UDIV] = {"bvudiv", NULL},
    [WSH_TERM_SHL] = {"bvshl", NULL},   [WSH_TERM_LSHR] = {"bvlshr", NULL},
    [WSH_TERM_ASHR] = {"bvashr", NULL}, [WSH_TERM_ULT] = {"bvult", NULL},
    [WSH_TERM_SLT] = {"bvslt", NULL},   [WSH_TERM_CONCAT] = {"concat", NULL},
    [WSH_TERM_EXTRACT] = {NULL, NULL},  [WSH_TERM_SEXT] = {NULL, NULL},
};

static WSH_PRINTF(2) void put(writer *self, const char *format, ...) {
    char piece[128];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    self->failed |= (size_t)length >= sizeof piece || !wsh_chars_add(self->text, wsh_word_of(piece));
}

static void put_sort(writer *self, unsigned width) {
    if (width == 1)
        put(self, " Bool");
    else
        put(self, " (_ BitVec %u)", width);
}

static void put_constant(writer *self, const wsh_term *term) {
    const unsigned digit_bits = term->width % 4 ? 1 : 4;
    char digits[WSH_MAX_WIDTH];
    size_t count = 0;
    for (unsigned low = term->width; low > 0; low -= digit_bits)
        digits[count++] = "0123456789abcdef"[term->value >> (low - digit_bits) & wsh_ones(digit_bits)];
    put(self, digit_bits == 4 ? " #x" : " #b");
    self->failed |= !wsh_chars_add(self->text, (wsh_word){digits, count});
}

// In its own sort.
static void put_term(writer *self, const wsh_term *term) {
    if (!wsh_is_known(term))
        put(self, " t%u", term->id);
    else if (term->width == 1)
        put(self, term->value ? " true" : " false");
    else
        put_constant(self, term);
}

static void put_vector(writer *self, const wsh_term *term) {
    if (wsh_is_known(term))
        put_constant(self, term);
    else
        put(self, term->width == 1 ? " (ite t%u #b1 #b0)" : " t%u", term->id);
}

static void put_operands(writer *self, const wsh_term *term, void (*put_one)(writer *, const wsh_term *)) {
    for (unsigned i = 0; i < term->arg_count; i++) put_one(self, term->args[i]);
    put(self, ")");
}

static bool is_same_function(const wsh_term *a, const wsh_term *b) {
    if (a->primitive != b->primitive || a->parameters != b->parameters || a->width != b->width ||
        a->arg_count != b->arg_count)
        return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (a->args[i]->width != b->args[i]->width) return false;
    return true;
}

static void put_function_name(writer *self, const wsh_term *first) {
    put(self, "|%s %u|", first->primitive->name, first->id);
}

// Its first application, which names it. Null if it is yet to be declared.
static const wsh_term *function_of(const writer *self, const wsh_term *application) {
    for (size_t i = 0; i < self->functions.count; i++)
        if (is_same_function(self->functions.items[i], application)) return self->functions.items[i];
    return NULL;
}

static void declare_function(writer *self, const wsh_term *application) {
    self->failed |= !WSH_PUSH(self->functions, application);
    put(self, "(declare-fun ");
    put_function_name(self, application);
    put(self, " (");
    for (unsigned i = 0; i < application->arg_count; i++) put_sort(self, application->args[i]->width);
    put(self, ")");
    put_sort(self, application->width);
    put(self, ")\n");
}

static void put_application(writer *self, const wsh_term *term) {
    const wsh_term *function = function_of(self, term);
    if (!function) return; // memory was short
    put(self, term->arg_count ? " (" : " ");
    put_function_name(self, function);
    if (term->arg_count) put_operands(self, term, put_term);
}

static void put_operation(writer *self, const wsh_term *term) {
    if (operators[term->kind].of_truths) {
        const bool has_truths = term->args[term->arg_count - 1]->width == 1;
        put(self, " (%s", has_truths ? operators[term->kind].of_truths : operators[term->kind].of_vectors);
        put_operands(self, term, put_term);
        return;
    }
    const bool needs_truth = term->width == 1 && term->kind != WSH_TERM_ULT && term->kind != WSH_TERM_SLT;
    if (needs_truth) put(self, " (= #b1");
    if (term->kind == WSH_TERM_EXTRACT)
        put(self, " ((_ extract %u %u)", (unsigned)term->value + term->width - 1, (unsigned)term->value);
    else if (term->kind == WSH_TERM_SEXT)
        put(self, " ((_ sign_extend %u)", term->width - term->args[0]->width);
    else
        put(self, " (%s", operators[term->kind].of_vectors);
    put_operands(self, term, put_vector);
    if (needs_truth) put(self, ")");
}

static void declare_constant(writer *self, char letter, size_t number, unsigned width) {
    put(self, "(declare-const %c%zu", letter, number);
    put_sort(self, width);
    put(self, ")\n");
}

static void put_declarations(writer *self, wsh_term_list all, wsh_term_list wanted) {
    bool has_functions = false;
    for (size_t i = 0; i < all.count; i++) has_functions |= all.items[i]->kind == WSH_TERM_PRIMITIVE;
    if (wanted.count) put(self, "(set-option :produce-models true)\n");
    put(self, "(set-logic %s)\n", has_functions ? "QF_UFBV" : "QF_BV");
    for (size_t i = 0; i < all.count; i++) {
        const wsh_term *term = all.items[i];
        if (term->kind == WSH_TERM_VARIABLE) declare_constant(self, 't', term->id, term->width);
        if (term->kind == WSH_TERM_PRIMITIVE && !function_of(self, term)) declare_function(self, term);
    }
    for (size_t i = 0; i < wanted.count; i++) declare_constant(self, 'm', i, wanted.items[i]->width);
}

// A name from `let` ends with the assertion, so each wanted term is equated with a constant that outlasts it.
static void put_assertion(writer *self, wsh_term_list all, const wsh_term *assertion, wsh_term_list wanted) {
    size_t depth = 0;
    put(self, "(assert\n");
    for (size_t i = 0; i < all.count; i++) {
        const wsh_term *term = all.items[i];
        if (wsh_is_known(term) || term->kind == WSH_TERM_VARIABLE) continue;
        put(self, "(let ((t%u", term->id);
        (term->kind == WSH_TERM_PRIMITIVE ? put_application : put_operation)(self, term);
        put(self, "))\n");
        depth++;
    }
    if (wanted.count) put(self, "(and");
    put_term(self, assertion);
    for (size_t i = 0; i < wanted.count; i++) {
        put(self, " (= m%zu", i);
        put_term(self, wanted.items[i]);
        put(self, ")");
    }
    for (depth += wanted.count != 0; depth > 0; depth--) put(self, ")");
    put(self, ")\n");
}

static void put_script(writer *self, wsh_term_list all, const wsh_term *assertion, wsh_term_list wanted) {
    put_declarations(self, all, wanted);
    put_assertion(self, all, assertion, wanted);
    put(self, "(check-sat)\n");
    if (!wanted.count) return;
    put(self, "(get-value (");
    for (size_t i = 0; i < wanted.count; i++) put(self, " m%zu", i);
    put(self, "))\n");
}

bool wsh_smt_script(wsh_terms *terms, const wsh_term *assertion, wsh_term_list wanted, wsh_chars *text) {
    wsh_term_list roots = {0};
    writer self = {.text = text, .failed = !WSH_PUSH(roots, assertion)};
    for (size_t i = 0; i < wanted.count; i++) self.failed |= !WSH_PUSH(roots, wanted.items[i]);
    wsh_term_list all = wsh_terms_under(terms, roots.items, roots.count);
    put_script(&self, all, assertion, wanted);
    self.failed |= !all.count;
    WSH_RELEASE(all);
    WSH_RELEASE(roots);
    WSH_RELEASE(self.functions);
    return !self.failed;
}

static const char *past_spaces(const char *text) { return text + strspn(text, " \t\r\n"); }

// One symbol or literal, or a list with all that is in it.
static const char *past_expression(const char *text) {
    if (*text != '(') return text + strcspn(text, " \t\r\n()");
    for (unsigned depth = 0; *text; text++) {
        depth += *text == '(';
        if (*text == ')' && --depth == 0) return text + 1;
    }
    return text;
}

static wsh_bits read_digits(const char *text, unsigned base) {
    wsh_bits value = 0;
    for (; isxdigit((unsigned char)*text); text++)
        value = value * base + (*text <= '9' ? *text - '0' : wsh_lower(*text) - 'a' + 10);
    return value;
}

// The reply is a list of pairs, of which this takes one: `((t1 #x0f) (t2 true) (t3 (_ bv5 7)))`.
bool wsh_smt_read_value(const char **text, wsh_bits *value) {
    const char *pair = past_spaces(*text);
    if (*pair != '(') return false;
    const char *start = past_spaces(past_expression(past_spaces(pair + 1)));
    wsh_word literal = {start, past_expression(start) - start};
    if (wsh_word_take(&literal, "#x"))
        *value = read_digits(literal.text, 16);
    else if (wsh_word_take(&literal, "#b"))
        *value = read_digits(literal.text, 2);
    else if (wsh_word_take(&literal, "(_ bv"))
        *value = read_digits(literal.text, 10);
    else if (wsh_word_is(literal, "true") || wsh_word_is(literal, "false"))
        *value = wsh_word_is(literal, "true");
    else
        return false;
    *text = past_expression(pair);
    return true;
}
