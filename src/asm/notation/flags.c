// The operands that are sets of named bits: s_set_gpr_idx_on's mode, and s_version.
#include "asm/notation/notation.h"

enum { ALL_INDEX_MODES = 15 };

static const wsh_named index_modes[] = {
    {"SRC0", 1, WSH_ON_ALL}, {"SRC1", 2, WSH_ON_ALL}, {"SRC2", 4, WSH_ON_ALL}, {"DST", 8, WSH_ON_ALL}, {0}};

static void print_set(const wsh_named *names, uint32_t value, const char *separator, wsh_text *text) {
    for (const char *before = ""; names->name; names++) {
        if (!(value & names->value)) continue;
        wsh_text_printf(text, "%s%s", before, names->name);
        before = separator;
    }
}

static wsh_status scan_index_mode(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                                  wsh_diag *diag) {
    if (!wsh_scan_keyword_then(scanner, "gpr_idx", '('))
        return wsh_scan_unsigned(scanner, ALL_INDEX_MODES, "a gpr_idx() as a number", value, diag);
    for (*value = 0; !wsh_scan_accept(scanner, ')');) {
        if (*value) WSH_TRY(wsh_scan_expect(scanner, ',', diag));
        wsh_span span = wsh_scan_here(scanner);
        uint32_t mode;
        WSH_TRY(wsh_scan_named(target, scanner, index_modes, "an operand to index", &mode, diag));
        if (*value & mode) return wsh_fail(diag, span, "this operand is already in the list");
        *value |= mode;
    }
    return WSH_OK;
}

static void print_index_mode(const wsh_target *target, uint32_t value, wsh_text *text) {
    (void)target;
    if (value > ALL_INDEX_MODES) {
        wsh_text_hex(text, value);
    } else {
        wsh_text_add(text, "gpr_idx(");
        print_set(index_modes, value, ",", text);
        wsh_text_add(text, ")");
    }
}

const wsh_notation wsh_index_mode_notation = {.scan = scan_index_mode, .print = print_index_mode};

enum { VERSION_CODE = 0x00ff, VERSION_FLAGS = 0xe000, FIRST_VERSION_FLAG = 4 };

static const wsh_named versions[] = {
    {"UC_VERSION_GFX7", 0, WSH_ON_ALL},
    {"UC_VERSION_GFX10", 4, WSH_ON_ALL},
    {"UC_VERSION_GFX11", 6, WSH_ON_ALL},
    {"UC_VERSION_GFX12", 9, WSH_ON_ALL},
    [FIRST_VERSION_FLAG] = {"UC_VERSION_W64_BIT", 0x2000, WSH_ON_ALL},
    {"UC_VERSION_W32_BIT", 0x4000, WSH_ON_ALL},
    {"UC_VERSION_MDP_BIT", 0x8000, WSH_ON_ALL},
    {0},
};

// The names are symbols that only this operand knows.
static wsh_status find_version(void *outer, wsh_word name, unsigned reference, wsh_value *value,
                               wsh_diag *diag) {
    const wsh_symbols *symbols = outer;
    for (const wsh_named *version = versions; version->name; version++) {
        if (!wsh_word_is(name, version->name)) continue;
        *value = (wsh_value){.number = version->value};
        return WSH_OK;
    }
    if (symbols) return symbols->find(symbols->context, name, reference, value, diag);
    return wsh_fail(diag, WSH_NO_SPAN, "unknown name '%.*s'", WSH_WORD(name));
}

static wsh_status scan_version(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                               wsh_diag *diag) {
    const wsh_symbols *outer = scanner->symbols,
                      symbols = {.find = find_version, .context = (void *)outer, .target = target};
    scanner->symbols = &symbols;
    wsh_status status = wsh_scan_bits16(scanner, value, diag);
    scanner->symbols = outer;
    return status;
}

// As LLVM prints an expression: ((A|B)|C)|D.
static void print_version(const wsh_target *target, uint32_t value, wsh_text *text) {
    if (value & ~(VERSION_CODE | VERSION_FLAGS)) {
        wsh_text_hex(text, value);
        return;
    }
    for (int flags = __builtin_popcount(value & VERSION_FLAGS); flags > 1; flags--) wsh_text_add(text, "(");
    wsh_print_named(target, versions, value & VERSION_CODE, text);
    if (value & VERSION_FLAGS) wsh_text_add(text, "|");
    print_set(versions + FIRST_VERSION_FLAG, value, ")|", text);
}

const wsh_notation wsh_version_notation = {.scan = scan_version, .print = print_version};
