// .if and its kin. These directives are run in skipped lines too, to keep count of the nesting.
#include "asm/source/assembler.h"

// A test finds a sign, and a directive names the signs for which it holds.
enum { NEGATIVE = 1, ZERO = 2, POSITIVE = 4, NONZERO = NEGATIVE | POSITIVE, SIGNS = 7 };
enum { EXPRESSION = 0, DEFINED = 8, NOT_BLANK = 16, TEXTS_DIFFER = 24, STRINGS_DIFFER = 32 };

bool wsh_is_skipping(const wsh_assembler *assembler) {
    return assembler->conditions.count &&
           !assembler->conditions.items[assembler->conditions.count - 1].is_active;
}

static wsh_status test_defined(wsh_assembler *assembler, wsh_scanner *scanner, int64_t *result,
                               wsh_diag *diag) {
    wsh_word name;
    WSH_TRY(wsh_scan_symbol_name(scanner, &name, diag));
    wsh_definition *symbol = wsh_name_map_get(&assembler->symbols, name);
    *result = symbol && !wsh_missing_name(assembler, symbol);
    return WSH_OK;
}

static wsh_status test_texts(wsh_scanner *scanner, int64_t *result, wsh_diag *diag) {
    wsh_word both = wsh_scan_rest(scanner);
    const char *comma = wsh_word_find(both, ",");
    if (!comma) return wsh_scan_expected(scanner, "two strings with a comma between them", diag);
    wsh_word first = {both.text, comma - both.text};
    *result = !wsh_words_equal(wsh_word_trim(first), wsh_word_trim(wsh_word_from(both, comma + 1)));
    return WSH_OK;
}

static wsh_status test_strings(wsh_assembler *assembler, wsh_scanner *scanner, int64_t *result,
                               wsh_diag *diag) {
    const char *first, *second;
    WSH_TRY(wsh_scan_kept_string(assembler, scanner, &first, diag));
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    WSH_TRY(wsh_scan_kept_string(assembler, scanner, &second, diag));
    *result = strcmp(first, second);
    return WSH_OK;
}

static wsh_status measure(wsh_assembler *assembler, wsh_scanner *scanner, int subject, int64_t *result,
                          wsh_diag *diag) {
    switch (subject) {
    case DEFINED: return test_defined(assembler, scanner, result, diag);
    case NOT_BLANK: *result = wsh_scan_rest(scanner).length; return WSH_OK;
    case TEXTS_DIFFER: return test_texts(scanner, result, diag);
    case STRINGS_DIFFER: return test_strings(assembler, scanner, result, diag);
    default: return wsh_scan_integer(scanner, result, diag);
    }
}

// After an error in the test no branch is taken, which spares the reader errors that only follow from it.
static wsh_status enter_branch(wsh_assembler *assembler, wsh_scanner *scanner, wsh_condition *condition,
                               int test, wsh_diag *diag) {
    condition->is_active = false;
    if (condition->was_taken) return wsh_skip_directive(assembler, scanner, test, diag);
    condition->was_taken = true;
    int64_t result;
    WSH_TRY(measure(assembler, scanner, test & ~SIGNS, &result, diag));
    condition->is_active = condition->was_taken = test & (result < 0 ? NEGATIVE : result ? POSITIVE : ZERO);
    return WSH_OK;
}

static wsh_status begin(wsh_assembler *assembler, wsh_scanner *scanner, int test, wsh_diag *diag) {
    wsh_condition condition = {assembler->line.origin, .was_taken = wsh_is_skipping(assembler)};
    wsh_status status = enter_branch(assembler, scanner, &condition, test, diag);
    return WSH_PUSH(assembler->conditions, condition) ? status : wsh_no_memory(diag);
}

static wsh_status require_open(const wsh_assembler *assembler, wsh_diag *diag) {
    if (assembler->conditions.count > assembler->outer_conditions) return WSH_OK;
    return wsh_fail(diag, WSH_NO_SPAN, "no .if is open here");
}

// .elseif has a test, and .else has none.
static wsh_status otherwise(wsh_assembler *assembler, wsh_scanner *scanner, int test, wsh_diag *diag) {
    WSH_TRY(require_open(assembler, diag));
    wsh_condition *condition = &assembler->conditions.items[assembler->conditions.count - 1];
    if (condition->has_else)
        return wsh_fail(diag, WSH_NO_SPAN, "the .if of line %u already has its .else",
                        condition->origin.line);
    if (test) return enter_branch(assembler, scanner, condition, test, diag);
    condition->has_else = true;
    condition->is_active = !condition->was_taken;
    return WSH_OK;
}

static wsh_status end(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)scanner, (void)variant;
    WSH_TRY(require_open(assembler, diag));
    assembler->conditions.count--;
    return WSH_OK;
}

void wsh_close_conditions(wsh_assembler *assembler) {
    bool left_early = assembler->must_stop || assembler->is_leaving_macro;
    for (size_t i = assembler->outer_conditions; i < assembler->conditions.count && !left_early; i++) {
        wsh_source_line line = {wsh_word_of(""), assembler->conditions.items[i].origin, assembler->line.call};
        wsh_diag diag;
        wsh_diag_set(&diag, WSH_BAD_INPUT, WSH_NO_SPAN, "this .if has no .endif");
        wsh_report_error(assembler, &line, &diag);
    }
    assembler->conditions.count = assembler->outer_conditions;
}

const wsh_directive wsh_condition_directives[] = {
    {".if", begin, EXPRESSION | NONZERO},
    {".ifne", begin, EXPRESSION | NONZERO},
    {".ifeq", begin, EXPRESSION | ZERO},
    {".iflt", begin, EXPRESSION | NEGATIVE},
    {".ifle", begin, EXPRESSION | NEGATIVE | ZERO},
    {".ifgt", begin, EXPRESSION | POSITIVE},
    {".ifge", begin, EXPRESSION | POSITIVE | ZERO},
    {".ifdef", begin, DEFINED | NONZERO},
    {".ifndef", begin, DEFINED | ZERO},
    {".ifnotdef", begin, DEFINED | ZERO},
    {".ifb", begin, NOT_BLANK | ZERO},
    {".ifnb", begin, NOT_BLANK | NONZERO},
    {".ifc", begin, TEXTS_DIFFER | ZERO},
    {".ifnc", begin, TEXTS_DIFFER | NONZERO},
    {".ifeqs", begin, STRINGS_DIFFER | ZERO},
    {".ifnes", begin, STRINGS_DIFFER | NONZERO},
    {".elseif", otherwise, EXPRESSION | NONZERO},
    {".else", otherwise, 0},
    {".endif", end, 0},
    {0},
};
