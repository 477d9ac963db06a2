// A typed buffer's format. Up to gfx9 the field is a data format and a number format side by side; from gfx10
// it counts through the pairs that exist.
#include "asm/notation/buffer_format.h"

#include "asm/notation/notation.h"

enum { DFMT_BITS = 4, DFMT_COUNT = 16, NFMT_COUNT = 8, DEFAULT_DFMT = 1, DEFAULT_NFMT = 0, MOST = 127 };
enum { NORMS = 0x03, SCALED = 0x0c, INTEGERS = 0x30, FLOAT = 0x80, FIXED = NORMS | SCALED | INTEGERS };

// With each data format, a bit for each number format that it pairs with on gfx10, and from gfx11.
static const struct data_format {
    const char *name;
    uint8_t pairs[2];
} data_formats[DFMT_COUNT] = {
    {"INVALID", {0, 0}},
    {"8", {FIXED, FIXED}},
    {"16", {FIXED | FLOAT, FIXED | FLOAT}},
    {"8_8", {FIXED, FIXED}},
    {"32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"16_16", {FIXED | FLOAT, FIXED | FLOAT}},
    {"10_11_11", {FIXED | FLOAT, FLOAT}},
    {"11_11_10", {FIXED | FLOAT, FLOAT}},
    {"10_10_10_2", {FIXED, NORMS | INTEGERS}},
    {"2_10_10_10", {FIXED, FIXED}},
    {"8_8_8_8", {FIXED, FIXED}},
    {"32_32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"16_16_16_16", {FIXED | FLOAT, FIXED | FLOAT}},
    {"32_32_32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"32_32_32_32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"RESERVED_15", {0, 0}},
};

static const char data_prefix[] = "BUF_DATA_FORMAT_", number_prefix[] = "BUF_NUM_FORMAT_",
                  pair_prefix[] = "BUF_FMT_";

static const char *number_format_name(const wsh_target *target, unsigned nfmt) {
    static const char *const names[NFMT_COUNT] = {"UNORM", "SNORM", "USCALED",    "SSCALED",
                                                  "UINT",  "SINT",  "RESERVED_6", "FLOAT"};
    return nfmt == 6 && wsh_has(target, snorm_ogl_format) ? "SNORM_OGL" : names[nfmt];
}

bool wsh_buffer_format_split(const wsh_target *target, unsigned format, unsigned *dfmt, unsigned *nfmt) {
    *dfmt = format % DFMT_COUNT;
    *nfmt = format >> DFMT_BITS;
    if (!wsh_has(target, unified_buffer_format) || !format) return true;
    for (*dfmt = 0; *dfmt < DFMT_COUNT; ++*dfmt)
        for (*nfmt = 0; *nfmt < NFMT_COUNT; ++*nfmt)
            if (data_formats[*dfmt].pairs[wsh_has(target, fewer_buffer_formats)] >> *nfmt & 1 && !--format)
                return true;
    return false;
}

static void print_format(const wsh_target *target, uint32_t value, wsh_text *text) {
    unsigned dfmt, nfmt;
    if (!wsh_buffer_format_split(target, value, &dfmt, &nfmt)) {
        wsh_text_decimal(text, value);
        return;
    }
    const char *data = data_formats[dfmt].name, *number = number_format_name(target, nfmt);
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
    for (*dfmt = 0; *dfmt < DFMT_COUNT; ++*dfmt)
        if (wsh_word_is(name, data_formats[*dfmt].name)) return true;
    return false;
}

static bool find_number_format(const wsh_target *target, wsh_word name, unsigned *nfmt) {
    for (*nfmt = 0; *nfmt < NFMT_COUNT; ++*nfmt)
        if (wsh_word_is(name, number_format_name(target, *nfmt))) return true;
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
                    data_formats[dfmt].name, number_format_name(target, nfmt));
}

const wsh_notation wsh_buffer_format_notation = {.scan = scan_format, .print = print_format};
