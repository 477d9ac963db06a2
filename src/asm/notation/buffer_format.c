// A typed buffer's format, by the names of its data format and its number format.
#include "isa/buffer_format.h"
#include "asm/notation/notation.h"

enum { DEFAULT_DFMT = 1, DEFAULT_NFMT = 0, MOST = 127 };
static const char data_prefix[] = "BUF_DATA_FORMAT_", number_prefix[] = "BUF_NUM_FORMAT_",
                  pair_prefix[] = "BUF_FMT_";

static void print_format(const wsh_target *target, uint32_t value, wsh_text *text) {
    unsigned dfmt, nfmt;
    if (!wsh_buffer_format_split(target, value, &dfmt, &nfmt)) {
        wsh_text_decimal(text, value);
        return;
    }
    const char *data = wsh_dfmt_name(dfmt), *number = wsh_nfmt_name(target, nfmt);
    if (wsh_has(target, unified_buffer_format))
        wsh_text_printf(text, "[%s%s%s%s]", pair_prefix, data, value ? "_" : "", value ? number : "");
    else if (nfmt == DEFAULT_NFMT)
        wsh_text_printf(text, "[%s%s]", data_prefix, data);
    else if (dfmt == DEFAULT_DFMT)
        wsh_text_printf(text, "[%s%s]", number_prefix, number);
    else
        wsh_text_printf(text, "[%s%s,%s%s]", data_prefix, data, number_prefix, number);
}

static bool find_data_format(wsh_word name, unsigned *dfmt) {
    for (*dfmt = 0; *dfmt < WSH_DFMT_COUNT; ++*dfmt)
        if (wsh_word_is(name, wsh_dfmt_name(*dfmt))) return true;
    return false;
}

static bool find_number_format(const wsh_target *target, wsh_word name, unsigned *nfmt) {
    for (*nfmt = 0; *nfmt < WSH_NFMT_COUNT; ++*nfmt)
        if (wsh_word_is(name, wsh_nfmt_name(target, *nfmt))) return true;
    return false;
}

static bool read_name(const wsh_target *target, wsh_word name, unsigned *dfmt, unsigned *nfmt) {
    if (wsh_word_take(&name, data_prefix)) return find_data_format(name, dfmt);
    if (wsh_word_take(&name, number_prefix)) return find_number_format(target, name, nfmt);
    if (!wsh_has(target, unified_buffer_format) || !wsh_word_take(&name, pair_prefix)) return false;
    wsh_word data = name;
    while (data.length && data.text[data.length - 1] != '_') data.length--;
    if (!data.length) return find_data_format(name, dfmt) && !*dfmt;
    data.length--;
    return find_data_format(data, dfmt) &&
           find_number_format(target, wsh_word_from(name, data.text + data.length + 1), nfmt);
}

// Which of the two formats a name sets.
static unsigned parts_named(wsh_word name) {
    enum { DATA = 1, NUMBER = 2 };
    if (wsh_word_starts_with(name, data_prefix)) return DATA;
    return wsh_word_starts_with(name, number_prefix) ? NUMBER : DATA | NUMBER;
}

static wsh_status scan_names(const wsh_target *target, wsh_scanner *scanner, unsigned *dfmt, unsigned *nfmt,
                             wsh_diag *diag) {
    unsigned given = 0;
    do {
        wsh_word name = wsh_scan_peek_word(scanner);
        if (!read_name(target, name, dfmt, nfmt)) {
            wsh_scan_describe_surprise(scanner, "a buffer format", diag);
            wsh_note(diag, "on %s one looks like format:[%s]", target->name,
                     wsh_has(target, unified_buffer_format) ? "BUF_FMT_32_FLOAT"
                                                            : "BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT");
            return WSH_BAD_INPUT;
        }
        if (given & parts_named(name))
            return wsh_fail(diag, wsh_scan_here(scanner), "a list has one data format and one number format");
        given |= parts_named(name);
        wsh_scan_word(scanner);
    } while (wsh_scan_accept(scanner, ','));
    return WSH_OK;
}

static wsh_status scan_format(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                              wsh_diag *diag) {
    const char *start = scanner->at;
    if (!wsh_scan_accept(scanner, '[')) return wsh_scan_unsigned(scanner, MOST, "the format", value, diag);
    unsigned dfmt = DEFAULT_DFMT, nfmt = DEFAULT_NFMT;
    WSH_TRY(scan_names(target, scanner, &dfmt, &nfmt, diag));
    WSH_TRY(wsh_scan_expect(scanner, ']', diag));
    for (*value = 0; *value <= MOST; ++*value) {
        unsigned its_dfmt, its_nfmt;
        if (wsh_buffer_format_split(target, *value, &its_dfmt, &its_nfmt) && its_dfmt == dfmt &&
            its_nfmt == nfmt)
            return WSH_OK;
    }
    return wsh_fail(diag, wsh_scan_since(scanner, start), "%s has no format with %s data as %s", target->name,
                    wsh_dfmt_name(dfmt), wsh_nfmt_name(target, nfmt));
}

const wsh_notation wsh_buffer_format_notation = {.scan = scan_format, .print = print_format};
