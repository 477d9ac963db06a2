// Macros and repetitions. Each fills arguments into the text of a body, and assembles the result.
#include "asm/source/assembler.h"

#include <stdlib.h>

enum { MAX_PARAMETERS = 256, MAX_ARGUMENT_SIZE = 1 << 16, MAX_ERRORS_IN_CALL = 100 };

typedef struct parameter {
    wsh_word name, default_value;
    bool is_required, takes_the_rest;
} parameter;

struct wsh_macro {
    wsh_source_input body;
    size_t line_count;
    const parameter *parameters;
    size_t parameter_count;
    uint64_t expansions; // what \+ stands for
};

static const wsh_block_syntax macro_block = {{".endm", ".endmacro"}, {".macro"}};
static const wsh_block_syntax repeated_block = {{".endr"}, {".rept", ".rep", ".irp", ".irpc"}};

// An argument as it was written; or, for .altmacro's %EXPRESSION, its value.
typedef struct argument {
    wsh_word text;
    bool is_given, is_number;
    int64_t number;
} argument;

static bool is_operator(char c) { return c && strchr("+-~/*=|^&!<>", c); }

// As in llvm-mc, a blank ends an argument as a comma does, unless an operator is on either side of it.
static wsh_word scan_argument_text(wsh_scanner *scanner) {
    const char *start = scanner->at;
    for (unsigned depth = 0; !wsh_scan_done(scanner);) {
        char c = *scanner->at;
        bool after_blank = scanner->at > start && scanner->at != scanner->taken;
        if (!depth && (c == ',' || (after_blank && !is_operator(c) && !is_operator(scanner->taken[-1]))))
            break;
        if (c == '(' || c == '[') depth++;
        if ((c == ')' || c == ']') && depth) depth--;
        wsh_scan_advance(scanner, wsh_step_length(wsh_scan_remainder(scanner)));
    }
    wsh_word text = wsh_scan_text_since(scanner, start);
    bool is_string = text.length > 1 && *start == '"' && wsh_quoted_length(text) == text.length;
    return is_string ? (wsh_word){start + 1, text.length - 2} : text;
}

static wsh_status scan_argument(const wsh_assembler *assembler, wsh_scanner *scanner, argument *argument,
                                wsh_diag *diag) {
    *argument = (struct argument){.is_given = true};
    if (assembler->has_alternate_macros && wsh_scan_accept(scanner, '%')) {
        argument->is_number = true;
        return wsh_scan_integer(scanner, &argument->number, diag);
    }
    bool is_bracketed = assembler->has_alternate_macros && wsh_scan_peek(scanner) == '<';
    const char *closer = is_bracketed ? wsh_word_find(wsh_scan_remainder(scanner), ">") : NULL;
    if (closer) {
        argument->text = (wsh_word){scanner->at + 1, closer - scanner->at - 1};
        wsh_scan_advance(scanner, argument->text.length + 2);
    } else {
        argument->text = scan_argument_text(scanner);
        argument->is_given = argument->text.length;
    }
    return WSH_OK;
}

static size_t find_parameter(const wsh_macro *macro, wsh_word name) {
    size_t index = 0;
    while (index < macro->parameter_count && !wsh_words_equal(macro->parameters[index].name, name)) index++;
    return index;
}

static bool add_number(wsh_chars *out, int64_t number) {
    char buffer[24];
    wsh_text text = wsh_text_in(buffer, sizeof buffer);
    wsh_text_decimal(&text, number);
    return wsh_chars_add(out, (wsh_word){buffer, text.length});
}

static bool add_argument(wsh_chars *out, const parameter *parameter, const argument *argument) {
    if (argument->is_number) return add_number(out, argument->number);
    return wsh_chars_add(out, argument->is_given ? argument->text : parameter->default_value);
}

// Moves the next piece of `rest` to `out`: plain text, or what \NAME, \@, \+ or \() stands for. Under
// .altmacro a name needs no backslash, and & after it joins it to what follows.
static bool substitute_next(const wsh_assembler *assembler, const wsh_macro *macro, const argument *arguments,
                            wsh_word *rest, wsh_chars *out) {
    if (wsh_word_take(rest, "\\()")) return true;
    if (wsh_word_take(rest, "\\@")) return add_number(out, assembler->macro_calls);
    if (wsh_word_take(rest, "\\+")) return add_number(out, macro->expansions);
    wsh_word piece = *rest;
    if (wsh_word_take(rest, "\\") || assembler->has_alternate_macros) {
        wsh_word name = wsh_leading_token(*rest);
        size_t index = find_parameter(macro, name);
        *rest = wsh_word_from(*rest, WSH_MAX(name.text + name.length, piece.text + 1));
        if (arguments && index < macro->parameter_count) {
            if (assembler->has_alternate_macros) wsh_word_take(rest, "&");
            return add_argument(out, &macro->parameters[index], &arguments[index]);
        }
    } else {
        const char *backslash = wsh_word_find(*rest, "\\");
        *rest = wsh_word_from(*rest, backslash ? backslash : rest->text + rest->length);
    }
    return wsh_chars_add(out, (wsh_word){piece.text, rest->text - piece.text});
}

static size_t count_lines(wsh_source_input body) {
    size_t count = 1;
    for (size_t i = 0; i < body.rest.length; i++) count += body.rest.text[i] == body.newline;
    return WSH_MAX(count - 1, 1);
}

// A line under an .if may be read in any number of the rounds around that .if, so those do not count.
static wsh_status refuse_expansion(wsh_diag *diag) {
    return wsh_fail_as(diag, WSH_LIMIT, "macros and repetitions can expand to at most %d lines and %d MiB",
                       WSH_MAX_EXPANDED_LINES, WSH_MAX_EXPANDED_SIZE >> 20);
}

// Whether `amount` fits under `limit`, both after what is `used` and once in each round.
static bool fits(size_t amount, size_t used, uint64_t rounds, size_t limit) {
    return amount <= limit - used && amount * rounds <= limit;
}

static wsh_status substitute(wsh_assembler *assembler, const wsh_macro *macro, const argument *arguments,
                             wsh_chars *out, wsh_diag *diag) {
    uint64_t rounds = wsh_rounds_of_line(assembler);
    if (!fits(macro->line_count, assembler->expanded_lines, rounds, WSH_MAX_EXPANDED_LINES))
        return refuse_expansion(diag);
    for (wsh_word rest = macro->body.rest; rest.length;) {
        if (!substitute_next(assembler, macro, arguments, &rest, out)) return wsh_no_memory(diag);
        if (!fits(out->count, assembler->expanded_size, rounds, WSH_MAX_EXPANDED_SIZE))
            return refuse_expansion(diag);
    }
    assembler->expanded_size += out->count;
    assembler->expanded_lines += macro->line_count;
    return WSH_OK;
}

static wsh_status expand(wsh_assembler *assembler, wsh_macro *macro, const argument *arguments, bool is_call,
                         wsh_diag *diag) {
    wsh_chars text = {0};
    wsh_status status = substitute(assembler, macro, arguments, &text, diag);
    macro->expansions++;
    assembler->macro_calls += is_call;
    wsh_source_input input = {{text.items, text.count}, macro->body.origin, macro->body.newline};
    assembler->open_expansions++;
    if (status == WSH_OK) status = wsh_assemble_nested(assembler, input, diag);
    assembler->open_expansions--;
    free(text.items);
    return status;
}

// Takes "NAME =" if it comes next, and makes that parameter the next one.
static wsh_status scan_keyword(const wsh_macro *macro, wsh_scanner *scanner, size_t *index, wsh_diag *diag) {
    wsh_scanner ahead = *scanner;
    wsh_word name = wsh_scan_word(&ahead);
    if (!name.length || wsh_scan_peek_at(&ahead, 1) == '=' || !wsh_scan_accept(&ahead, '=')) return WSH_OK;
    *index = find_parameter(macro, name);
    if (*index == macro->parameter_count)
        return wsh_fail(diag, wsh_scan_here(scanner), "this macro has no parameter '%.*s'", WSH_WORD(name));
    *scanner = ahead;
    return WSH_OK;
}

static wsh_status scan_arguments(const wsh_assembler *assembler, const wsh_macro *macro, wsh_scanner *scanner,
                                 argument *arguments, wsh_diag *diag) {
    for (size_t index = 0; !wsh_scan_done(scanner); index++) {
        WSH_TRY(scan_keyword(macro, scanner, &index, diag));
        if (index >= macro->parameter_count)
            return wsh_fail(diag, wsh_scan_here(scanner), "too many arguments: this macro takes %zu",
                            macro->parameter_count);
        if (macro->parameters[index].takes_the_rest)
            arguments[index] = (argument){.text = wsh_scan_rest(scanner), .is_given = true};
        else
            WSH_TRY(scan_argument(assembler, scanner, &arguments[index], diag));
        if (arguments[index].text.length > MAX_ARGUMENT_SIZE)
            return wsh_fail_as(diag, WSH_LIMIT, "a macro's argument can have at most %d KiB",
                               MAX_ARGUMENT_SIZE >> 10);
        wsh_scan_accept(scanner, ',');
    }
    for (size_t i = 0; i < macro->parameter_count; i++)
        if (macro->parameters[i].is_required && !arguments[i].is_given)
            return wsh_fail(diag, wsh_scan_here(scanner), "this macro needs a value for '%.*s'",
                            WSH_WORD(macro->parameters[i].name));
    return WSH_OK;
}

// Macros that each call several others multiply the work, and the errors, long before they nest too deep.
static wsh_status count_call(wsh_assembler *assembler, wsh_diag *diag) {
    if (!assembler->line.call.file) {
        assembler->outermost_call.nested_calls = 0;
        assembler->outermost_call.earlier_errors = assembler->error_count;
    } else if (++assembler->outermost_call.nested_calls > WSH_MAX_NESTED_CALLS) {
        wsh_diag_set(diag, WSH_LIMIT, WSH_NO_SPAN, "one call of a macro can lead to at most %d others",
                     WSH_MAX_NESTED_CALLS);
        wsh_note(diag, "a macro that calls itself twice doubles the work at each level");
        return WSH_LIMIT;
    } else if (assembler->error_count - assembler->outermost_call.earlier_errors >= MAX_ERRORS_IN_CALL) {
        return wsh_fail_as(diag, WSH_LIMIT, "assembly stops after %d errors in one call of a macro",
                           MAX_ERRORS_IN_CALL);
    }
    return WSH_OK;
}

wsh_status wsh_call_macro(wsh_assembler *assembler, wsh_macro *macro, wsh_scanner *scanner, wsh_diag *diag) {
    WSH_TRY(count_call(assembler, diag));
    argument *arguments = calloc(macro->parameter_count + 1, sizeof *arguments);
    if (!arguments) return wsh_no_memory(diag);
    wsh_origin outer_call = assembler->line.call;
    if (!outer_call.file) assembler->line.call = assembler->line.origin;
    wsh_status status = scan_arguments(assembler, macro, scanner, arguments, diag);
    if (status == WSH_OK) status = expand(assembler, macro, arguments, true, diag);
    assembler->line.call = outer_call;
    assembler->is_leaving_macro = false;
    free(arguments);
    return status;
}

// NAME[:req|:vararg][=DEFAULT]
static wsh_status scan_parameter(wsh_scanner *scanner, parameter *parameter, wsh_diag *diag) {
    *parameter = (struct parameter){.name = wsh_scan_word(scanner)};
    if (!parameter->name.length) return wsh_scan_expected(scanner, "a parameter's name", diag);
    if (wsh_scan_accept(scanner, ':')) {
        parameter->is_required = wsh_scan_keyword(scanner, "req");
        parameter->takes_the_rest = !parameter->is_required;
        if (parameter->takes_the_rest && !wsh_scan_keyword(scanner, "vararg"))
            return wsh_scan_expected(scanner, "req or vararg", diag);
    }
    if (wsh_scan_accept(scanner, '=')) parameter->default_value = scan_argument_text(scanner);
    return WSH_OK;
}

static wsh_status scan_parameters(wsh_arena *arena, wsh_scanner *scanner, wsh_macro *macro, wsh_diag *diag) {
    parameter parameters[MAX_PARAMETERS];
    size_t count = 0;
    for (; wsh_scan_accept(scanner, ','), !wsh_scan_done(scanner); count++) {
        if (count == MAX_PARAMETERS)
            return wsh_fail(diag, wsh_scan_here(scanner), "a macro can have at most %d parameters",
                            MAX_PARAMETERS);
        WSH_TRY(scan_parameter(scanner, &parameters[count], diag));
        wsh_word name = parameters[count].name;
        if (find_parameter(&(wsh_macro){.parameters = parameters, .parameter_count = count}, name) < count)
            return wsh_fail(diag, wsh_scan_span_of(scanner, name),
                            "this macro already has a parameter '%.*s'", WSH_WORD(name));
    }
    macro->parameter_count = count;
    macro->parameters = wsh_arena_copy(arena, parameters, count * sizeof *parameters);
    return macro->parameters ? WSH_OK : wsh_no_memory(diag);
}

static wsh_status define_macro(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    wsh_arena *arena = &assembler->program->arena;
    wsh_source_input body;
    WSH_TRY(wsh_take_block(assembler, &macro_block, &body, diag));
    const wsh_source_line *line = wsh_keep_line(assembler);
    wsh_macro *macro = wsh_arena_take(arena, sizeof *macro);
    body.rest.text = wsh_arena_copy(arena, body.rest.text, body.rest.length);
    if (!line || !macro || !body.rest.text) return wsh_no_memory(diag);
    *macro = (wsh_macro){.body = body, .line_count = count_lines(body)};

    // The parameters' names must outlast the text that is being read.
    *scanner = wsh_scan_kept(assembler, line, scanner->at - scanner->line);
    wsh_word name = wsh_scan_word(scanner);
    if (!name.length) return wsh_scan_expected(scanner, "the macro's name", diag);
    WSH_TRY(scan_parameters(arena, scanner, macro, diag));
    wsh_name_entry *entry = wsh_name_map_enter(&assembler->macros, name, arena);
    if (!entry) return wsh_no_memory(diag);
    if (entry->value) {
        wsh_diag_set(diag, WSH_BAD_INPUT, wsh_scan_span_of(scanner, name),
                     "the macro '%.*s' is already defined", WSH_WORD(name));
        wsh_note(diag, "remove the old one first, with .purgem");
        return WSH_BAD_INPUT;
    }
    entry->value = macro;
    return WSH_OK;
}

static wsh_status purge_macro(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    wsh_word name = wsh_scan_peek_word(scanner);
    if (!wsh_name_map_get(&assembler->macros, name))
        return wsh_scan_expected(scanner, "a macro's name", diag);
    wsh_name_entry *entry =
        wsh_name_map_enter(&assembler->macros, wsh_scan_word(scanner), &assembler->program->arena);
    if (!entry) return wsh_no_memory(diag);
    entry->value = NULL;
    return WSH_OK;
}

// .exitm ends the innermost macro or repetition, with all its rounds.
static wsh_status leave_macro(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)scanner, (void)variant;
    if (!assembler->open_expansions)
        return wsh_fail(diag, WSH_NO_SPAN, ".exitm is outside any macro or repetition");
    assembler->is_leaving_macro = true;
    return WSH_OK;
}

// Assembles a body `count` times. `values` has the argument of each round, or is null.
static wsh_status run_rounds(wsh_assembler *assembler, wsh_macro *macro, uint64_t count,
                             const argument *values, wsh_diag *diag) {
    uint64_t outer_rounds = wsh_rounds_of_line(assembler);
    if (count > WSH_MAX_EXPANDED_LINES / outer_rounds) return refuse_expansion(diag);
    macro->line_count = count_lines(macro->body);
    wsh_repetition outer = assembler->repetition;
    assembler->repetition = (wsh_repetition){outer_rounds * count, assembler->conditions.count};
    size_t errors = assembler->error_count;
    wsh_status status = WSH_OK;
    for (uint64_t round = 0; round < count && status == WSH_OK; round++) {
        status = expand(assembler, macro, values ? &values[round] : NULL, false, diag);
        // An error would only be told again in each later round.
        if (assembler->error_count != errors || assembler->is_leaving_macro || assembler->must_stop) break;
    }
    assembler->repetition = outer;
    assembler->is_leaving_macro = false;
    return status;
}

static wsh_status repeat(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    wsh_macro macro = {0};
    int64_t count;
    WSH_TRY(wsh_take_block(assembler, &repeated_block, &macro.body, diag));
    WSH_TRY(wsh_scan_integer_in(scanner, 0, INT64_MAX, "the count", &count, diag));
    return run_rounds(assembler, &macro, count, NULL, diag);
}

typedef WSH_LIST(argument) argument_list;

static wsh_status scan_characters(wsh_scanner *scanner, argument_list *values, wsh_diag *diag) {
    wsh_word characters = scan_argument_text(scanner);
    if (characters.length > WSH_MAX_EXPANDED_LINES) return refuse_expansion(diag);
    for (size_t i = 0; i < characters.length; i++)
        if (!WSH_PUSH(*values, (argument){{characters.text + i, 1}, .is_given = true}))
            return wsh_no_memory(diag);
    return WSH_OK;
}

static wsh_status scan_values(const wsh_assembler *assembler, wsh_scanner *scanner, argument_list *values,
                              wsh_diag *diag) {
    for (; !wsh_scan_done(scanner); wsh_scan_accept(scanner, ',')) {
        argument value;
        WSH_TRY(scan_argument(assembler, scanner, &value, diag));
        if (!WSH_PUSH(*values, value)) return wsh_no_memory(diag);
    }
    return WSH_OK;
}

// .irp NAME, VALUE... and .irpc NAME, CHARACTERS
static wsh_status iterate(wsh_assembler *assembler, wsh_scanner *scanner, int by_character, wsh_diag *diag) {
    parameter variable = {.name = wsh_scan_word(scanner)};
    wsh_macro macro = {.parameters = &variable, .parameter_count = 1};
    WSH_TRY(wsh_take_block(assembler, &repeated_block, &macro.body, diag));
    if (!variable.name.length) return wsh_scan_expected(scanner, "a parameter's name", diag);
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    argument_list values = {0};
    wsh_status status = by_character ? scan_characters(scanner, &values, diag)
                                     : scan_values(assembler, scanner, &values, diag);
    if (status == WSH_OK) status = run_rounds(assembler, &macro, values.count, values.items, diag);
    WSH_RELEASE(values);
    return status;
}

static wsh_status choose_syntax(wsh_assembler *assembler, wsh_scanner *scanner, int is_alternate,
                                wsh_diag *diag) {
    assembler->has_alternate_macros = is_alternate;
    return wsh_scan_expect_end(scanner, diag);
}

static wsh_status stray_end(wsh_assembler *assembler, wsh_scanner *scanner, int is_macro, wsh_diag *diag) {
    (void)assembler, (void)scanner;
    return wsh_fail(diag, WSH_NO_SPAN, "no %s is open here", is_macro ? ".macro" : ".rept, .irp or .irpc");
}

const wsh_directive wsh_macro_directives[] = {
    {".macro", define_macro, 0},
    {".endm", stray_end, true},
    {".endmacro", stray_end, true},
    {".exitm", leave_macro, 0},
    {".purgem", purge_macro, 0},
    {".altmacro", choose_syntax, true},
    {".noaltmacro", choose_syntax, false},
    {".rept", repeat, 0},
    {".rep", repeat, 0},
    {".irp", iterate, false},
    {".irpc", iterate, true},
    {".endr", stray_end, false},
    {0},
};
