// Reading one input within another, and the directives that bring in a file or stop the reading.
#include "asm/source/assembler.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void wsh_assemble_input(wsh_assembler *assembler, wsh_source_input input) {
    wsh_source_input *outer_input = assembler->input;
    wsh_source_line outer_line = assembler->line;
    size_t outer_conditions = assembler->outer_conditions;
    assembler->input = &input;
    assembler->outer_conditions = assembler->conditions.count;
    while (!assembler->is_leaving_macro && wsh_next_line(assembler, &assembler->line)) {
        wsh_diag diag;
        if (assembler->assemble_line(assembler, &diag) != WSH_OK)
            wsh_report_error(assembler, &assembler->line, &diag);
    }
    wsh_close_conditions(assembler);
    assembler->input = outer_input;
    assembler->line = outer_line;
    assembler->kept_line = NULL;
    assembler->outer_conditions = outer_conditions;
}

wsh_status wsh_assemble_nested(wsh_assembler *assembler, wsh_source_input input, wsh_diag *diag) {
    if (assembler->depth == WSH_MAX_SOURCE_DEPTH) {
        wsh_diag_set(diag, WSH_LIMIT, WSH_NO_SPAN,
                     "macros, repetitions and includes can nest at most %d deep", WSH_MAX_SOURCE_DEPTH);
        wsh_note(diag,
                 "a macro that calls itself, or a file that includes itself, needs an .if that ends it");
        return WSH_LIMIT;
    }
    assembler->depth++;
    wsh_assemble_input(assembler, input);
    assembler->depth--;
    return WSH_OK;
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
    wsh_writer included = assembler->options->included;
    if (included.write) included.write(included.context, path, strlen(path));
    *kept_path = wsh_arena_copy(&assembler->program->arena, path, strlen(path));
    return *kept_path ? read_file(path, info.st_size, content, diag) : wsh_no_memory(diag);
}

static wsh_status include_source(wsh_assembler *assembler, const char *path, wsh_word text, wsh_diag *diag) {
    wsh_source_input input;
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
