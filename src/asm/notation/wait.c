// The operands that list parts by name: s_waitcnt, s_waitcnt_depctr and s_delay_alu.
#include "asm/notation/notation.h"
#include "isa/waitcnt.h"

static bool at_part(const wsh_scanner *scanner) {
    wsh_scanner ahead = *scanner;
    wsh_word name = wsh_scan_word(&ahead);
    return name.length && wsh_scan_peek(&ahead) == '(' && !wsh_word_is(name, "max") &&
           !wsh_word_is(name, "or");
}

// In a list of parts, a name's value is its mask.
static uint32_t all_parts(const wsh_target *target, const wsh_named *parts) {
    uint32_t mask = 0;
    for (const wsh_named *part = parts; part->name; part++)
        if (wsh_meets(target, part->feature)) mask |= part->value;
    return mask;
}

// NAME(COUNT). The highest count waits for nothing. Where `is_lenient`, a counter may come twice, and
// NAME_sat takes a count that is too high. `given` gathers the masks.
static wsh_status scan_counter(const wsh_target *target, wsh_scanner *scanner, const wsh_named *counters,
                               bool is_lenient, uint32_t *given, uint32_t *value, wsh_diag *diag) {
    wsh_word name = wsh_scan_peek_word(scanner);
    size_t stem = name.length - WSH_MIN(name.length, strlen("_sat"));
    bool saturates = is_lenient && wsh_word_is(wsh_word_from(name, name.text + stem), "_sat");
    wsh_scanner name_only = *scanner;
    if (saturates) name_only.end = name.text + stem;
    uint32_t mask, count;
    WSH_TRY(wsh_scan_named(target, &name_only, counters, "a counter", &mask, diag));
    if (*given & mask && !is_lenient)
        return wsh_fail(diag, wsh_scan_here(scanner), "this counter is already given");
    *given |= mask;
    wsh_scan_word(scanner);
    WSH_TRY(wsh_scan_expect(scanner, '(', diag));
    unsigned most = wsh_gather_bits(mask, mask);
    WSH_TRY(wsh_scan_unsigned(scanner, saturates ? UINT32_MAX : most, wsh_name_of(target, counters, mask),
                              &count, diag));
    *value = wsh_scatter_bits(*value, mask, WSH_MIN(count, most));
    return wsh_scan_expect(scanner, ')', diag);
}

static wsh_status scan_counters(const wsh_target *target, wsh_scanner *scanner, const wsh_named *counters,
                                bool is_lenient, uint32_t *value, wsh_diag *diag) {
    if (!at_part(scanner)) return wsh_scan_bits16(scanner, value, diag);
    uint32_t given = 0;
    *value = all_parts(target, counters);
    do WSH_TRY(scan_counter(target, scanner, counters, is_lenient, &given, value, diag));
    while (wsh_scan_accept(scanner, '&') || wsh_scan_accept(scanner, ',') || at_part(scanner));
    return WSH_OK;
}

// Shows those that wait for something, or all of them if none does.
static void print_counters(const wsh_target *target, const wsh_named *counters, uint32_t value,
                           wsh_text *text) {
    uint32_t all = all_parts(target, counters);
    size_t start = text->length;
    for (const wsh_named *counter = counters; counter->name; counter++) {
        bool is_shown = (value & counter->value) != counter->value || (value & all) == all;
        if (!wsh_meets(target, counter->feature) || !is_shown) continue;
        if (text->length > start) wsh_text_add(text, " ");
        wsh_text_add(text, counter->name);
        wsh_text_add(text, "(");
        wsh_text_decimal(text, wsh_gather_bits(value, counter->value));
        wsh_text_add(text, ")");
    }
}

static wsh_status scan_waitcnt(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                               wsh_diag *diag) {
    return scan_counters(target, scanner, wsh_waitcnt_counters(target), true, value, diag);
}

static void print_waitcnt(const wsh_target *target, uint32_t value, wsh_text *text) {
    print_counters(target, wsh_waitcnt_counters(target), value, text);
}

static bool waitcnt_may_hide(const wsh_target *target, uint32_t value) {
    return value & ~all_parts(target, wsh_waitcnt_counters(target));
}

static void list_waitcnt(const wsh_target *target, wsh_name_sink sink) {
    wsh_list_named(target, wsh_waitcnt_counters(target), sink);
}

const wsh_notation wsh_waitcnt_notation = {.scan = scan_waitcnt,
                                           .print = print_waitcnt,
                                           .may_hide = waitcnt_may_hide,
                                           .list_values = list_waitcnt,
                                           .parts = wsh_waitcnt_counters};

static wsh_status scan_depctr(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                              wsh_diag *diag) {
    return scan_counters(target, scanner, wsh_depctr_counters, false, value, diag);
}

static void print_depctr(const wsh_target *target, uint32_t value, wsh_text *text) {
    if (value & ~all_parts(target, wsh_depctr_counters))
        wsh_text_hex(text, value);
    else
        print_counters(target, wsh_depctr_counters, value, text);
}

static void list_depctr(const wsh_target *target, wsh_name_sink sink) {
    wsh_list_named(target, wsh_depctr_counters, sink);
}

const wsh_notation wsh_depctr_notation = {
    .scan = scan_depctr, .print = print_depctr, .list_values = list_depctr};

enum { SKIP_MASK = 0x070 };

static const wsh_named delay_parts[] = {
    {"instid0", 0x00f, WSH_ON_ALL}, {"instskip", SKIP_MASK, WSH_ON_ALL}, {"instid1", 0x780, WSH_ON_ALL}, {0}};

static const wsh_named dependencies[] = {
    {"NO_DEP", 0, WSH_ON_ALL},
    {"VALU_DEP_1", 1, WSH_ON_ALL},
    {"VALU_DEP_2", 2, WSH_ON_ALL},
    {"VALU_DEP_3", 3, WSH_ON_ALL},
    {"VALU_DEP_4", 4, WSH_ON_ALL},
    {"TRANS32_DEP_1", 5, WSH_ON_ALL},
    {"TRANS32_DEP_2", 6, WSH_ON_ALL},
    {"TRANS32_DEP_3", 7, WSH_ON_ALL},
    {"FMA_ACCUM_CYCLE_1", 8, WSH_ON_ALL},
    {"SALU_CYCLE_1", 9, WSH_ON_ALL},
    {"SALU_CYCLE_2", 10, WSH_ON_ALL},
    {"SALU_CYCLE_3", 11, WSH_ON_ALL},
    {0},
};

static const wsh_named skips[] = {
    {"SAME", 0, WSH_ON_ALL},
    {"NEXT", 1, WSH_ON_ALL},
    {"SKIP_1", 2, WSH_ON_ALL},
    {"SKIP_2", 3, WSH_ON_ALL},
    {"SKIP_3", 4, WSH_ON_ALL},
    {"SKIP_4", 5, WSH_ON_ALL},
    {0},
};

static const wsh_named *delay_values(uint32_t mask) { return mask == SKIP_MASK ? skips : dependencies; }

static wsh_status scan_delay(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                             wsh_diag *diag) {
    if (!at_part(scanner)) return wsh_scan_bits16(scanner, value, diag);
    *value = 0;
    do {
        uint32_t mask, part;
        WSH_TRY(wsh_scan_named(target, scanner, delay_parts, "a part of a delay", &mask, diag));
        WSH_TRY(wsh_scan_expect(scanner, '(', diag));
        WSH_TRY(wsh_scan_named(target, scanner, delay_values(mask), "a value's name", &part, diag));
        WSH_TRY(wsh_scan_expect(scanner, ')', diag));
        *value |= wsh_scatter_bits(0, mask, part);
    } while (wsh_scan_accept(scanner, '|'));
    return WSH_OK;
}

// LLVM prints a comment in place of a value that has no name. A number can be assembled again.
static void print_delay(const wsh_target *target, uint32_t value, wsh_text *text) {
    for (const wsh_named *part = delay_parts; part->name; part++) {
        if (wsh_name_of(target, delay_values(part->value), wsh_gather_bits(value, part->value))) continue;
        wsh_text_hex(text, value);
        return;
    }
    if (!(value & all_parts(target, delay_parts))) wsh_text_add(text, "0");
    size_t start = text->length;
    for (const wsh_named *part = delay_parts; part->name; part++) {
        if (!(value & part->value)) continue;
        if (text->length > start) wsh_text_add(text, " | ");
        wsh_text_add(text, part->name);
        wsh_text_add(text, "(");
        wsh_text_add(text,
                     wsh_name_of(target, delay_values(part->value), wsh_gather_bits(value, part->value)));
        wsh_text_add(text, ")");
    }
}

static bool delay_may_hide(const wsh_target *target, uint32_t value) {
    return value & ~all_parts(target, delay_parts);
}

static const wsh_named *parts_of_delay(const wsh_target *target) {
    (void)target;
    return delay_parts;
}

static void list_delay(const wsh_target *target, wsh_name_sink sink) {
    wsh_list_named(target, delay_parts, sink);
    wsh_list_named(target, dependencies, sink);
    wsh_list_named(target, skips, sink);
}

const wsh_notation wsh_delay_notation = {.scan = scan_delay,
                                         .print = print_delay,
                                         .may_hide = delay_may_hide,
                                         .list_values = list_delay,
                                         .parts = parts_of_delay};
