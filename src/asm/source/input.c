// Where lines come from, and how a finding is traced back to its file, line and column.
#include "asm/source/assembler.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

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

wsh_status wsh_input_of_file(wsh_word text, const char *file, wsh_input *input, wsh_diag *diag) {
    if (memchr(text.text, '\0', text.length)) {
        bool is_utf16 = wsh_word_starts_with(text, "\xff\xfe") || wsh_word_starts_with(text, "\xfe\xff");
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s is %s", file, is_utf16 ? "in UTF-16" : "not text");
        wsh_note(diag, is_utf16 ? "save it as UTF-8"
                                : "assembly is ASCII or UTF-8; machine code is for `wavesh dis`");
        return WSH_BAD_INPUT;
    }
    *input = (wsh_input){wsh_without_bom(text), {file, 1}, wsh_newline_of(text)};
    return WSH_OK;
}

static const char *end_of_line(const wsh_input *input, const char *from) {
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
    wsh_input *input = assembler->input;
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

bool wsh_next_line(wsh_assembler *assembler, wsh_source_line *line) {
    wsh_input *input = assembler->input;
    if (!input->rest.length || assembler->must_stop) return false;
    line->text = (wsh_word){input->rest.text, end_of_line(input, input->rest.text) - input->rest.text};
    line->origin = input->origin;
    line->call = assembler->line.call;
    assembler->kept_line = NULL;
    take_block_comments(assembler, line);
    input->origin.line++;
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

static bool is_among(wsh_word directive, const char *const *names, size_t count) {
    for (size_t i = 0; i < count && names[i]; i++)
        if (wsh_word_is_any_case(directive, names[i])) return true;
    return false;
}

wsh_status wsh_take_block(wsh_assembler *assembler, const wsh_block_syntax *syntax, wsh_input *body,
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
    wsh_input body, *outer_input = assembler->input;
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

// Only regular files count: a pipe or a device could keep the assembler waiting for ever.
static bool find_in(wsh_word folder, const char *name, char path[PATH_MAX], struct stat *info) {
    const char *slash = folder.length && folder.text[folder.length - 1] != '/' ? "/" : "";
    int length = snprintf(path, PATH_MAX, "%.*s%s%s", (int)folder.length, folder.text, slash, name);
    return length < PATH_MAX && stat(path, info) == 0 && S_ISREG(info->st_mode);
}

static bool find_file(const wsh_assembler *assembler, const char *name, char path[PATH_MAX],
                      struct stat *info) {
    const char *including = assembler->line.origin.file, *slash = strrchr(including, '/');
    if (name[0] == '/') return find_in(wsh_word_of(""), name, path, info);
    if (slash && find_in((wsh_word){including, slash + 1 - including}, name, path, info)) return true;
    if (find_in(wsh_word_of(""), name, path, info)) return true;
    for (const char *const *folder = assembler->options->include_folders; folder && *folder; folder++)
        if (find_in(wsh_word_of(*folder), name, path, info)) return true;
    return false;
}

static wsh_status read_file(const char *path, size_t size, wsh_chars *content, wsh_diag *diag) {
    if (!WSH_RESERVE(*content, size)) return wsh_no_memory(diag);
    FILE *file = fopen(path, "rb");
    if (!file) return wsh_fail_as(diag, WSH_IO, "cannot open %s: %s", path, strerror(errno));
    content->count = fread(content->items, 1, size, file);
    bool failed = ferror(file);
    fclose(file);
    return failed ? wsh_fail_as(diag, WSH_IO, "cannot read %s", path) : WSH_OK;
}

static wsh_status load_named_file(wsh_assembler *assembler, wsh_scanner *scanner, const char **kept_path,
                                  wsh_chars *content, wsh_diag *diag) {
    const char *start = scanner->at, *name;
    WSH_TRY(wsh_scan_kept_string(assembler, scanner, &name, diag));
    wsh_span span = wsh_scan_since(scanner, start);
    if (assembler->options->forbid_files) return wsh_fail(diag, span, "this source may not read files");
    char path[PATH_MAX];
    struct stat info;
    if (!find_file(assembler, name, path, &info)) {
        wsh_diag_set(diag, WSH_IO, span, "cannot find the file '%s'", name);
        wsh_note(diag, "it is looked for beside this file, in the current folder and in those given with -I");
        return WSH_IO;
    }
    // Each file counts as a page at least, so that including an empty one without end meets the limit soon.
    WSH_TRY(wsh_count_source(assembler, WSH_MAX(info.st_size, 4096), diag));
    *kept_path = wsh_arena_copy(&assembler->program->arena, path, strlen(path));
    return *kept_path ? read_file(path, info.st_size, content, diag) : wsh_no_memory(diag);
}

static wsh_status include_source(wsh_assembler *assembler, const char *path, wsh_word text, wsh_diag *diag) {
    wsh_input input;
    WSH_TRY(wsh_input_of_file(text, path, &input, diag));
    return wsh_assemble_nested(assembler, input, diag);
}

// .incbin "FILE" [, SKIP [, COUNT]]
static wsh_status include_bytes(wsh_assembler *assembler, wsh_scanner *scanner, wsh_word bytes,
                                wsh_diag *diag) {
    int64_t skip = 0, count = bytes.length;
    if (wsh_scan_accept(scanner, ',') && wsh_scan_peek(scanner) != ',')
        WSH_TRY(wsh_scan_integer_in(scanner, 0, bytes.length, "the bytes to skip", &skip, diag));
    if (wsh_scan_accept(scanner, ','))
        WSH_TRY(wsh_scan_integer_in(scanner, 0, INT64_MAX, "the count", &count, diag));
    return wsh_emit(assembler, bytes.text + skip, WSH_MIN((size_t)count, bytes.length - skip), diag);
}

static wsh_status include(wsh_assembler *assembler, wsh_scanner *scanner, int is_binary, wsh_diag *diag) {
    const char *path;
    wsh_chars content = {0};
    wsh_status status = load_named_file(assembler, scanner, &path, &content, diag);
    wsh_word text = {content.items, content.count};
    if (status == WSH_OK)
        status = is_binary ? include_bytes(assembler, scanner, text, diag)
                           : include_source(assembler, path, text, diag);
    free(content.items);
    return status;
}

static wsh_status end_source(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    assembler->must_stop = true;
    return wsh_skip_directive(assembler, scanner, variant, diag);
}

static wsh_status speak(wsh_assembler *assembler, wsh_scanner *scanner, int is_error, wsh_diag *diag) {
    const char *message = is_error ? "the source stops with .error" : "the source has a .warning";
    if (!wsh_scan_done(scanner)) WSH_TRY(wsh_scan_kept_string(assembler, scanner, &message, diag));
    wsh_diag_set(diag, is_error ? WSH_BAD_INPUT : WSH_OK, WSH_NO_SPAN, "%s", message);
    if (!is_error) wsh_report_warning(assembler, &assembler->line, diag);
    return diag->status;
}

const wsh_directive wsh_input_directives[] = {
    {".include", include, false}, {".incbin", include, true},
    {".end", end_source, 0},      {".error", speak, true},
    {".err", speak, true},        {".warning", speak, false},
    {".print", speak, false},     {0},
};
