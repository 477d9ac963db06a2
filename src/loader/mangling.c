// Each `read` function returns false at something that it does not know, and the reading then ends.
#include "loader/mangling.h"

#include "base/bits.h"
#include "base/text.h"

#include <stdlib.h>

enum { MAX_DEPTH = 32 };

typedef struct type_list {
    size_t count;
    wsh_identifier items[WSH_MAX_MANGLED_TYPES];
} type_list;

typedef struct reader {
    const char *at;
    unsigned depth;
    type_list seen;      // what S_, S0_ and so on stand for
    type_list arguments; // of the function's template: T_, T0_
} reader;

static bool take(reader *from, const char *code) {
    bool matches = strncmp(from->at, code, strlen(code)) == 0;
    if (matches) from->at += strlen(code);
    return matches;
}

static void spell(wsh_identifier *name, const char *text, size_t length) {
    wsh_text copy = wsh_text_in(name->text, sizeof name->text);
    wsh_text_append(&copy, text, length);
}

static bool append(type_list *list, const wsh_identifier *type) {
    if (list->count == WSH_COUNT(list->items)) return false;
    list->items[list->count++] = *type;
    return true;
}

// "5saxpy"
static bool read_identifier(reader *from, wsh_identifier *name) {
    if (*from->at < '1' || *from->at > '9') return false;
    char *text;
    size_t length = strtoul(from->at, &text, 10);
    if (length > strlen(text)) return false;
    spell(name, text, length);
    from->at = text + length;
    return true;
}

// "_" is the first of the list, and "0_" the second.
static bool read_reference(reader *from, const type_list *list, int base, wsh_identifier *type) {
    size_t index = 0;
    if (*from->at != '_') {
        char *end;
        index = strtoul(from->at, &end, base) + 1;
        from->at = end;
    }
    if (!take(from, "_") || index >= list->count) return false;
    *type = list->items[index];
    return true;
}

static bool read_builtin(reader *from, wsh_identifier *type) {
    static const struct {
        const char *code, *name;
    } builtins[] = {
        {"v", "void"},  {"b", "bool"},     {"c", "char"},     {"a", "char"},  {"h", "uchar"},
        {"s", "short"}, {"t", "ushort"},   {"i", "int"},      {"j", "uint"},  {"l", "long"},
        {"m", "ulong"}, {"x", "long"},     {"y", "ulong"},    {"f", "float"}, {"d", "double"},
        {"Dh", "half"}, {"DF16_", "half"}, {"DF16b", "bf16"},
    };
    for (size_t i = 0; i < WSH_COUNT(builtins); i++) {
        if (!take(from, builtins[i].code)) continue;
        spell(type, builtins[i].name, strlen(builtins[i].name));
        return true;
    }
    return false;
}

static bool read_type(reader *from, wsh_identifier *type);

// After their "I". A value, as in "Li16E", counts as its type. `list` may be null.
static bool read_template_arguments(reader *from, type_list *list) {
    while (!take(from, "E")) {
        wsh_identifier type;
        bool is_value = take(from, "L");
        if (!read_type(from, &type) || (list && !append(list, &type))) return false;
        if (is_value) from->at += strspn(from->at, "n0123456789");
        if (is_value && !take(from, "E")) return false;
    }
    return true;
}

// "5saxpy", or "N4blas5saxpyIfEE" with a namespace and template arguments. Each start of it that is not the
// whole can be referred to later.
static bool read_name(reader *from, wsh_identifier *name, type_list *arguments) {
    bool is_nested = take(from, "N"), is_known = take(from, "S");
    take(from, "L"); // static
    if (!(is_known ? read_reference(from, &from->seen, 36, name) : read_identifier(from, name))) return false;
    for (;; is_known = false) {
        if (is_nested ? take(from, "E") : *from->at != 'I') return true;
        if (!is_known && !append(&from->seen, name)) return false;
        if (!(take(from, "I") ? read_template_arguments(from, arguments) : read_identifier(from, name)))
            return false;
    }
}

// Any type that is not built in.
static bool read_compound(reader *from, wsh_identifier *type) {
    wsh_identifier target;
    size_t qualifiers = strspn(from->at, "rVK");
    from->at += qualifiers;
    if (qualifiers) return read_type(from, type);
    if (take(from, "T")) return read_reference(from, &from->arguments, 10, type);
    if (!take(from, "P")) return read_name(from, type, NULL);
    if (!read_type(from, &target)) return false;
    wsh_text text = wsh_text_in(type->text, sizeof type->text);
    wsh_text_printf(&text, "%s*", target.text);
    return true;
}

static bool read_type(reader *from, wsh_identifier *type) {
    if (read_builtin(from, type)) return true;
    const char *start = from->at;
    bool is_read = ++from->depth <= MAX_DEPTH && read_compound(from, type);
    from->depth--;
    bool is_bare_reference = is_read && *start == 'S' && from->at[-1] == '_';
    return is_read && (is_bare_reference || append(&from->seen, type));
}

static bool read_parameters(reader *from, wsh_demangled *function) {
    if (from->arguments.count && !take(from, "v")) return false; // a template's result
    for (; *from->at; function->parameter_count++) {
        if (function->parameter_count == WSH_COUNT(function->parameters)) return false;
        if (!read_type(from, &function->parameters[function->parameter_count])) return false;
    }
    return true;
}

bool wsh_demangle(const char *symbol, wsh_demangled *function) {
    reader from = {.at = symbol};
    function->name.text[0] = '\0';
    function->parameter_count = 0;
    if (!take(&from, "_Z")) return false;
    if (!read_name(&from, &function->name, &from.arguments) || !read_parameters(&from, function))
        function->parameter_count = 0;
    return function->name.text[0];
}
