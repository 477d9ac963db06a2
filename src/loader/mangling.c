#include "loader/mangling.h"

#include "base/bits.h"
#include "base/text.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <wavesh/module.h>

typedef struct output {
    wsh_text text;
    jmp_buf full;
} output;

// A short symbol can stand for a text of exponential length. The callback form allocates nothing, so it can
// be left half way.
static void take_piece(const char *piece, size_t length, void *context) {
    output *to = context;
    if (length >= to->text.capacity - to->text.length) longjmp(to->full, 1);
    wsh_text_append(&to->text, piece, length);
}

static bool write_demangled(const char *symbol, output *to) {
    if (setjmp(to->full)) return false;
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_RET_DROP, take_piece, to);
}

// The last of these characters that is in no brackets; an opening bracket counts as outside its own.
static const char *last_outside_brackets(wsh_word word, const char *wanted) {
    int depth = 0;
    for (const char *at = word.text + word.length; at-- > word.text;) {
        depth += (*at == ')' || *at == '>') - (*at == '(' || *at == '<');
        if (depth == 0 && strchr(wanted, *at)) return at;
    }
    return NULL;
}

static wsh_word word_before(wsh_word word, const char *end) { return (wsh_word){word.text, end - word.text}; }

static wsh_word without_scope_or_arguments(wsh_word name) {
    const char *colon = last_outside_brackets(name, ":");
    if (colon) name = wsh_word_from(name, colon + 1);
    const char *bracket = last_outside_brackets(name, "<");
    return bracket ? word_before(name, bracket) : name;
}

static bool split_parameters(wsh_word list, wsh_demangled *function) {
    wsh_word *parameters = function->parameters;
    for (function->parameter_count = 0; list.length; function->parameter_count++) {
        if (function->parameter_count == WSH_COUNT(function->parameters)) return false;
        const char *comma = last_outside_brackets(list, ",");
        memmove(parameters + 1, parameters, function->parameter_count * sizeof *parameters);
        parameters[0] = wsh_word_trim(comma ? wsh_word_from(list, comma + 1) : list);
        list = word_before(list, comma ? comma : list.text);
    }
    return true;
}

bool wsh_demangle(const char *symbol, wsh_demangled *function) {
    output to = {.text = wsh_text_in(function->text, sizeof function->text)};
    if (!write_demangled(symbol, &to)) return false;
    wsh_word whole = wsh_word_of(function->text);
    const char *open = last_outside_brackets(whole, "("), *close = strrchr(whole.text, ')');
    if (!open || !close || close < open) return false;
    function->name = word_before(whole, open);
    function->plain_name = without_scope_or_arguments(function->name);
    return split_parameters(word_before(wsh_word_from(whole, open + 1), close), function);
}

void wsh_readable_name(const char *symbol, wsh_name_form form, char *name, size_t size) {
    wsh_demangled function;
    wsh_word readable = wsh_word_of(symbol);
    if (wsh_demangle(symbol, &function)) {
        const wsh_word forms[] = {function.plain_name, function.name, wsh_word_of(function.text)};
        // A function's static variable has the parameters in the middle of its name.
        const wsh_word whole = forms[WSH_NAME_SIGNATURE];
        const bool is_variable = strstr(strrchr(whole.text, ')'), "::");
        readable = is_variable ? whole : forms[form];
    } else if (write_demangled(symbol, &(output){.text = wsh_text_in(function.text, sizeof function.text)})) {
        readable = wsh_word_of(function.text);
    }
    wsh_text text = wsh_text_in(name, size);
    wsh_text_append(&text, readable.text, readable.length);
}
