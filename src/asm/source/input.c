// Where lines come from, and how a finding is traced back to its file, line and column.
#include "asm/source/assembler.h"

#include <stdlib.h>

static bool ends_line(wsh_word text, size_t index) {
    if (text.text[index] == '\n') return true;
    return text.text[index] == '\r' && !(index + 1 < text.length && text.text[index + 1] == '\n');
}

static wsh_finding locate(const wsh_source_line *line, const wsh_diag *diag) {
    wsh_finding finding = {.diag = *diag, .file = line->origin.file, .line = line->origin.line};
    finding.call_file = line->call.file;
    finding.call_line = line->call.line;
    size_t offset = WSH_MIN(diag->span.offset, line->text.length), start = 0, end = offset;
    if (!diag->span.length)
        offset = end = wsh_scan(line->text.text, line->text.length, NULL).at - line->text.text;
    for (size_t i = 0; i < offset; i++) {
        if (!ends_line(line->text, i)) continue;
        start = i + 1;
        finding.line++;
    }
    while (end < line->text.length && line->text.text[end] != '\n' && line->text.text[end] != '\r') end++;
    finding.text = line->text.text + start;
    finding.text_length = end - start;
    finding.diag.span.offset = offset - start;
    finding.column = offset - start + 1;
    return finding;
}

void wsh_report_error(wsh_assembler *assembler, const wsh_source_line *line, const wsh_diag *diag) {
    wsh_finding finding = locate(line, diag);
    finding.is_error = true;
    if (assembler->error_count++ == 0) {
        wsh_diag_set(&assembler->first_error, diag->status, WSH_NO_SPAN, "%s:%u:%u: %s", finding.file,
                     finding.line, finding.column, diag->message);
        wsh_note(&assembler->first_error, "%s", diag->note);
    }
    if (diag->status == WSH_LIMIT || diag->status == WSH_NO_MEMORY)
        assembler->must_stop = assembler->was_cut_short = true;
    if (assembler->options->report) assembler->options->report(assembler->options->context, &finding);
}

void wsh_report_warning(wsh_assembler *assembler, const wsh_source_line *line, const wsh_diag *diag) {
    if (assembler->has_warned) return;
    wsh_finding finding = locate(line, diag);
    if (assembler->options->report) assembler->options->report(assembler->options->context, &finding);
}

wsh_status wsh_count_source(wsh_assembler *assembler, uint64_t size, wsh_diag *diag) {
    if (size > WSH_MAX_SOURCE_SIZE - assembler->source_size)
        return wsh_fail_as(diag, WSH_LIMIT, "a source and its includes can have at most %d MiB",
                           WSH_MAX_SOURCE_SIZE >> 20);
    assembler->source_size += size;
    return WSH_OK;
}

wsh_status wsh_input_of_file(wsh_word text, const char *file, wsh_source_input *input, wsh_diag *diag) {
    if (memchr(text.text, '\0', text.length)) {
        bool is_utf16 = wsh_word_starts_with(text, "\xff\xfe") || wsh_word_starts_with(text, "\xfe\xff");
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s is %s", file, is_utf16 ? "in UTF-16" : "not text");
        wsh_note(diag, is_utf16 ? "save it as UTF-8"
                                : "assembly is ASCII or UTF-8; machine code is for `wavesh dis`");
        return WSH_BAD_INPUT;
    }
    *input = (wsh_source_input){wsh_without_bom(text), {file, 1}, wsh_newline_of(text)};
    return WSH_OK;
}

uint64_t wsh_rounds_of_line(const wsh_assembler *assembler) {
    return assembler->conditions.count > assembler->repetition.conditions ? 1 : assembler->repetition.rounds;
}

static const char *end_of_line(const wsh_source_input *input, const char *from) {
    wsh_word rest = wsh_word_from(input->rest, from);
    const char *end = memchr(rest.text, input->newline, rest.length);
    return end ? end : rest.text + rest.length;
}

// The first block comment that opens in `text`, which lies in one line; null if none does.
static const char *find_block_comment(wsh_word text) {
    if (!wsh_word_find(text, "/*")) return NULL;
    while (text.length && text.text[0] != ';' && !wsh_word_starts_with(text, "//")) {
        if (wsh_word_starts_with(text, "/*")) return text.text;
        text = wsh_word_from(text, text.text + wsh_step_length(text));
    }
    return NULL;
}

static void refuse_line(wsh_assembler *assembler, wsh_source_line *line, const wsh_diag *diag) {
    wsh_report_error(assembler, line, diag);
    line->text.length = 0;
}

// Lengthens `line` over the block comments that open in it.
static void take_block_comments(wsh_assembler *assembler, wsh_source_line *line) {
    wsh_source_input *input = assembler->input;
    const char *opener = find_block_comment(line->text);
    if (opener && wsh_word_starts_with(wsh_word_trim(line->text), "#")) return;
    while (opener) {
        const char *closer = wsh_word_find(wsh_word_from(input->rest, opener + 2), "*/");
        if (!closer) {
            wsh_diag diag;
            wsh_diag_set(&diag, WSH_BAD_INPUT, (wsh_span){opener - line->text.text, 2},
                         "this comment has no */");
            refuse_line(assembler, line, &diag);
            input->rest.length = 0;
            return;
        }
        const char *after = closer + strlen("*/");
        for (const char *at = opener; at < after; at++) input->origin.line += *at == input->newline;
        if (after > line->text.text + line->text.length)
            line->text.length = end_of_line(input, after) - line->text.text;
        opener = find_block_comment(wsh_word_from(line->text, after));
    }
}

// "#line N" gives the next line its number, as in C.
static void follow_line_mark(wsh_source_input *input, wsh_word text) {
    if (!wsh_word_take(&text, "#line ")) return;
    wsh_scanner scanner = wsh_scan(text.text, text.length, NULL);
    uint64_t number;
    bool is_float;
    if (wsh_scan_at_number(&scanner) && wsh_scan_number(&scanner, &number, &is_float, NULL) == WSH_OK &&
        !is_float && wsh_scan_done(&scanner))
        input->origin.line = (unsigned)number;
}

bool wsh_next_line(wsh_assembler *assembler, wsh_source_line *line) {
    wsh_source_input *input = assembler->input;
    if (!input->rest.length || assembler->must_stop) return false;
    line->text = (wsh_word){input->rest.text, end_of_line(input, input->rest.text) - input->rest.text};
    line->origin = input->origin;
    line->call = assembler->line.call;
    assembler->kept_line = NULL;
    take_block_comments(assembler, line);
    input->origin.line++;
    follow_line_mark(input, line->text);
    input->rest =
        wsh_word_from(input->rest, input->rest.text + WSH_MIN(line->text.length + 1, input->rest.length));
    if (line->text.length > WSH_MAX_SOURCE_LINE) {
        wsh_diag diag;
        wsh_diag_set(&diag, WSH_LIMIT, WSH_NO_SPAN, "a line can have at most %d MiB",
                     WSH_MAX_SOURCE_LINE >> 20);
        refuse_line(assembler, line, &diag);
    }
    return true;
}

// A # starts a comment only at the start of a line, where the C preprocessor leaves its marks.
wsh_scanner wsh_scan_line(wsh_assembler *assembler, const wsh_source_line *line) {
    wsh_scanner scanner = wsh_scan(line->text.text, line->text.length, &assembler->resolver);
    if (wsh_scan_peek(&scanner) == '#') scanner.at = scanner.end;
    return scanner;
}

wsh_scanner wsh_scan_kept(wsh_assembler *assembler, const wsh_source_line *line, size_t start) {
    wsh_scanner scanner = wsh_scan(line->text.text, line->text.length, &assembler->resolver);
    scanner.at = scanner.line;
    wsh_scan_advance(&scanner, start);
    return scanner;
}

const wsh_source_line *wsh_keep_line(wsh_assembler *assembler) {
    if (assembler->kept_line) return assembler->kept_line;
    wsh_source_line line = assembler->line;
    line.text.text = wsh_arena_copy(&assembler->program->arena, line.text.text, line.text.length);
    if (line.text.text) assembler->kept_line = wsh_arena_copy(&assembler->program->arena, &line, sizeof line);
    return assembler->kept_line;
}

wsh_status wsh_skip_directive(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)assembler, (void)variant, (void)diag;
    wsh_scan_rest(scanner);
    return WSH_OK;
}

static bool is_among(wsh_word directive, const char *const *names, size_t count) {
    for (size_t i = 0; i < count && names[i]; i++)
        if (wsh_word_is_any_case(directive, names[i])) return true;
    return false;
}

wsh_status wsh_take_block(wsh_assembler *assembler, const wsh_block_syntax *syntax, wsh_source_input *body,
                          wsh_diag *diag) {
    *body = *assembler->input;
    wsh_source_line line;
    for (size_t depth = 1; wsh_next_line(assembler, &line);) {
        wsh_scanner scanner = wsh_scan_line(assembler, &line);
        wsh_word directive = wsh_scan_word(&scanner);
        depth += is_among(directive, syntax->openers, WSH_COUNT(syntax->openers));
        if (is_among(directive, syntax->closers, WSH_COUNT(syntax->closers)) && --depth == 0) {
            body->rest.length = line.text.text - body->rest.text;
            return WSH_OK;
        }
    }
    return wsh_fail(diag, WSH_NO_SPAN, "this block has no %s", syntax->closers[0]);
}

wsh_status wsh_read_block(wsh_assembler *assembler, const char *closer, wsh_line_reader *read, void *context,
                          wsh_diag *diag) {
    wsh_source_input body, *outer_input = assembler->input;
    wsh_source_line outer_line = assembler->line;
    WSH_TRY(wsh_take_block(assembler, &(wsh_block_syntax){.closers = {closer}}, &body, diag));
    for (assembler->input = &body; wsh_next_line(assembler, &assembler->line);) {
        wsh_scanner scanner = wsh_scan_line(assembler, &assembler->line);
        if (wsh_scan_done(&scanner)) continue;
        if (read(assembler, &scanner, context, diag) != WSH_OK ||
            wsh_scan_expect_end(&scanner, diag) != WSH_OK)
            wsh_report_error(assembler, &assembler->line, diag);
    }
    assembler->input = outer_input;
    assembler->line = outer_line;
    assembler->kept_line = NULL;
    return WSH_OK;
}

wsh_status wsh_scan_string(wsh_scanner *scanner, wsh_chars *chars, wsh_diag *diag) {
    if (wsh_scan_peek(scanner) != '"') return wsh_scan_expected(scanner, "a string in double quotes", diag);
    size_t length = wsh_quoted_length(wsh_scan_remainder(scanner));
    if (length == 1) return wsh_fail(diag, wsh_scan_here(scanner), "this string has no closing quote");
    if (!WSH_RESERVE(*chars, length)) return wsh_no_memory(diag);
    for (const char *at = scanner->at + 1, *end = scanner->at + length - 1; at < end;)
        chars->items[chars->count++] = wsh_unescape(&at, end);
    wsh_scan_advance(scanner, length);
    return WSH_OK;
}

wsh_status wsh_scan_kept_string(wsh_assembler *assembler, wsh_scanner *scanner, const char **string,
                                wsh_diag *diag) {
    wsh_chars chars = {0};
    wsh_status status = wsh_scan_string(scanner, &chars, diag);
    *string = wsh_arena_copy(&assembler->program->arena, chars.items, chars.count);
    free(chars.items);
    return *string ? status : wsh_no_memory(diag);
}
