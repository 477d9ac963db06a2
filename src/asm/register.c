#include "asm/register.h"

#include "asm/expr.h"

enum { LONGEST_TUPLE = 32, TRAP_BASE_CODE = 108 };

// Where a register has two names, the one that LLVM prints comes first.
static const struct named_register {
    char name[28];
    uint8_t kind, index, dwords;
    uint16_t feature;
} named_registers[] = {
    {"vcc", WSH_SCALAR, WSH_SLOT_VCC, 2, WSH_ON_ALL},
    {"vcc_lo", WSH_SCALAR, WSH_SLOT_VCC, 1, WSH_ON_ALL},
    {"vcc_hi", WSH_SCALAR, WSH_SLOT_VCC + 1, 1, WSH_ON_ALL},
    {"exec", WSH_SCALAR, WSH_SLOT_EXEC, 2, WSH_ON_ALL},
    {"exec_lo", WSH_SCALAR, WSH_SLOT_EXEC, 1, WSH_ON_ALL},
    {"exec_hi", WSH_SCALAR, WSH_SLOT_EXEC + 1, 1, WSH_ON_ALL},
    {"m0", WSH_SCALAR, WSH_SLOT_M0, 1, WSH_ON_ALL},
    {"null", WSH_SCALAR, WSH_SLOT_NULL, 1, WSH_HAS_null_register},
    {"flat_scratch", WSH_SCALAR, WSH_SLOT_FLAT_SCRATCH, 2, WSH_HAS_flat_scratch_register},
    {"flat_scratch_lo", WSH_SCALAR, WSH_SLOT_FLAT_SCRATCH, 1, WSH_HAS_flat_scratch_register},
    {"flat_scratch_hi", WSH_SCALAR, WSH_SLOT_FLAT_SCRATCH + 1, 1, WSH_HAS_flat_scratch_register},
    {"xnack_mask", WSH_SCALAR, WSH_SLOT_XNACK_MASK, 2, WSH_HAS_xnack_mask_register},
    {"xnack_mask_lo", WSH_SCALAR, WSH_SLOT_XNACK_MASK, 1, WSH_HAS_xnack_mask_register},
    {"xnack_mask_hi", WSH_SCALAR, WSH_SLOT_XNACK_MASK + 1, 1, WSH_HAS_xnack_mask_register},
    {"tba", WSH_SCALAR, WSH_SLOT_TBA, 2, WSH_HAS_trap_base_registers},
    {"tba_lo", WSH_SCALAR, WSH_SLOT_TBA, 1, WSH_HAS_trap_base_registers},
    {"tba_hi", WSH_SCALAR, WSH_SLOT_TBA + 1, 1, WSH_HAS_trap_base_registers},
    {"tma", WSH_SCALAR, WSH_SLOT_TMA, 2, WSH_HAS_trap_base_registers},
    {"tma_lo", WSH_SCALAR, WSH_SLOT_TMA, 1, WSH_HAS_trap_base_registers},
    {"tma_hi", WSH_SCALAR, WSH_SLOT_TMA + 1, 1, WSH_HAS_trap_base_registers},
    {"src_scc", WSH_SPECIAL, WSH_SCC, 1, WSH_ON_ALL},
    {"src_vccz", WSH_SPECIAL, WSH_VCCZ, 1, WSH_HAS_zero_flag_sources},
    {"src_execz", WSH_SPECIAL, WSH_EXECZ, 1, WSH_HAS_zero_flag_sources},
    {"src_lds_direct", WSH_SPECIAL, WSH_LDS_DIRECT, 1, WSH_HAS_lds_direct_code},
    {"src_shared_base", WSH_SPECIAL, WSH_SHARED_BASE, 1, WSH_HAS_aperture_sources},
    {"src_shared_limit", WSH_SPECIAL, WSH_SHARED_LIMIT, 1, WSH_HAS_aperture_sources},
    {"src_private_base", WSH_SPECIAL, WSH_PRIVATE_BASE, 1, WSH_HAS_aperture_sources},
    {"src_private_limit", WSH_SPECIAL, WSH_PRIVATE_LIMIT, 1, WSH_HAS_aperture_sources},
    {"src_pops_exiting_wave_id", WSH_SPECIAL, WSH_POPS_EXITING_WAVE_ID, 1, WSH_HAS_pops_source},
    {"src_flat_scratch_base_lo", WSH_SPECIAL, WSH_FLAT_SCRATCH_BASE_LO, 1, WSH_HAS_flat_scratch_sources},
    {"src_flat_scratch_base_hi", WSH_SPECIAL, WSH_FLAT_SCRATCH_BASE_HI, 1, WSH_HAS_flat_scratch_sources},
};

static const char special_prefix[] = "src_"; // which may be left out

static const struct register_file {
    char prefix[5];
    uint8_t kind, first;
} register_files[] = {
    {"v", WSH_VGPR, 0},
    {"s", WSH_SCALAR, 0},
    {"acc", WSH_AGPR, 0},
    {"a", WSH_AGPR, 0},
    {"ttmp", WSH_SCALAR, WSH_SLOT_TTMP},
};

static const struct named_register *name_of(wsh_operand_kind kind, unsigned index, unsigned dwords) {
    bool any_size = kind == WSH_SPECIAL || index == WSH_SLOT_NULL;
    for (size_t i = 0; i < WSH_COUNT(named_registers); i++) {
        const struct named_register *named = &named_registers[i];
        if (named->kind == kind && named->index == index && (any_size || named->dwords == dwords))
            return named;
    }
    return NULL;
}

static unsigned ttmp_count(const wsh_target *target) {
    return wsh_has(target, trap_base_registers) ? 12 : 16;
}

static bool is_ttmp(unsigned slot) { return slot >= WSH_SLOT_TTMP && slot < WSH_SLOT_M0; }

static bool is_its_own_code(unsigned slot) {
    return slot / 2 == WSH_SLOT_VCC / 2 || slot / 2 == WSH_SLOT_EXEC / 2;
}

int wsh_slot_code(const wsh_target *target, unsigned slot) {
    if (slot < WSH_SLOT_VCC) return slot < target->sgpr_count ? (int)slot : WSH_NO_CODE;
    if (is_ttmp(slot)) {
        unsigned code = slot - WSH_SLOT_TTMP + WSH_SLOT_M0 - ttmp_count(target);
        return is_ttmp(code) ? (int)code : WSH_NO_CODE;
    }
    if (is_its_own_code(slot)) return slot;
    const struct named_register *named = name_of(WSH_SCALAR, slot, 1);
    if (!named || !wsh_meets(target, named->feature)) return WSH_NO_CODE;
    if (slot == WSH_SLOT_M0) return WSH_SLOT_M0 + wsh_has(target, null_before_m0);
    if (slot == WSH_SLOT_NULL) return WSH_SLOT_M0 + !wsh_has(target, null_before_m0);
    if (slot >= WSH_SLOT_TBA) return slot - WSH_SLOT_TBA + TRAP_BASE_CODE;
    // FLAT_SCRATCH and then XNACK_MASK follow the last SGPR.
    return slot - WSH_SLOT_FLAT_SCRATCH + target->sgpr_count;
}

int wsh_code_slot(const wsh_target *target, unsigned code) {
    if (code < target->sgpr_count) return code;
    unsigned first_ttmp = WSH_SLOT_M0 - ttmp_count(target);
    if (code >= first_ttmp && code < WSH_SLOT_M0) return code - first_ttmp + WSH_SLOT_TTMP;
    if (is_its_own_code(code)) return code;
    if (code == (unsigned)wsh_slot_code(target, WSH_SLOT_M0)) return WSH_SLOT_M0;
    for (unsigned slot = WSH_SLOT_NULL; slot >= WSH_SLOT_FLAT_SCRATCH; slot--)
        if (code == (unsigned)wsh_slot_code(target, slot)) return slot;
    return WSH_NO_CODE;
}

bool wsh_slots_are_tuple(const wsh_target *target, unsigned slot, unsigned dwords) {
    if (slot < WSH_SLOT_VCC) return slot + dwords <= target->sgpr_count;
    if (is_ttmp(slot)) return slot + dwords <= WSH_SLOT_TTMP + ttmp_count(target);
    return name_of(WSH_SCALAR, slot, dwords) != NULL;
}

WSH_INLINE wsh_operand register_of(wsh_operand_kind kind, unsigned index, unsigned dwords) {
    return (wsh_operand){.kind = kind, .type = wsh_register_type(dwords), .index = index, .dwords = dwords};
}

static unsigned file_size(const wsh_target *target, const struct register_file *file) {
    if (file->kind == WSH_VGPR) return target->vgpr_count;
    if (file->kind == WSH_AGPR) return target->agpr_count;
    return file->first == WSH_SLOT_TTMP ? ttmp_count(target) : target->sgpr_count;
}

static wsh_status check_range(const wsh_target *target, const struct register_file *file, int64_t first,
                              int64_t last, wsh_span span, wsh_diag *diag) {
    unsigned size = file_size(target, file);
    if (size == 0) return wsh_fail(diag, span, "%s has no accumulation registers", target->name);
    if (first < 0 || last >= size)
        return wsh_fail(diag, span, "%s has %s0 to %s%u", target->name, file->prefix, file->prefix, size - 1);
    if (last < first) return wsh_fail(diag, span, "a range of registers goes from the lowest to the highest");
    if (last - first >= LONGEST_TUPLE)
        return wsh_fail(diag, span, "an operand has at most %d registers", LONGEST_TUPLE);
    return WSH_OK;
}

// The length of the decimal number that is `offset` characters ahead.
WSH_INLINE size_t peek_digits(const wsh_scanner *scanner, size_t offset, int64_t *number) {
    size_t end = offset;
    int64_t value = 0;
    for (unsigned digit; (digit = wsh_scan_peek_at(scanner, end) - '0') < 10; end++)
        value = WSH_MIN(value * 10 + digit, INT32_MAX);
    *number = value;
    return end - offset;
}

// Nearly every bound of a range is a plain number, which needs no expression parser. A leading 0 means octal.
static wsh_status scan_bound(wsh_scanner *scanner, int64_t *bound, wsh_diag *diag) {
    size_t length = peek_digits(scanner, 0, bound);
    char after = wsh_scan_peek_at(scanner, length);
    bool decimal = length == 1 || (length > 1 && wsh_scan_peek(scanner) != '0');
    if (!decimal || (after != ':' && after != ']')) return wsh_scan_integer(scanner, bound, diag);
    wsh_scan_advance(scanner, length);
    return WSH_OK;
}

// Reads what follows the bracket of v[4:7].
static wsh_status scan_range(wsh_scanner *scanner, int64_t *first, int64_t *last, wsh_diag *diag) {
    WSH_TRY(scan_bound(scanner, first, diag));
    *last = *first;
    if (wsh_scan_accept(scanner, ':')) WSH_TRY(scan_bound(scanner, last, diag));
    return wsh_scan_expect(scanner, ']', diag);
}

// The length of the "12" or "12.h" that ends a word `offset` characters ahead; 0 if that is not there.
WSH_INLINE size_t peek_number(const wsh_scanner *scanner, size_t offset, int64_t *number, char *half) {
    size_t end = offset + peek_digits(scanner, offset, number);
    if (end == offset) return 0;
    if (wsh_scan_peek_at(scanner, end) == '.') {
        *half = wsh_scan_peek_at(scanner, end + 1);
        if (*half != 'l' && *half != 'h') return 0;
        end += 2;
    }
    return wsh_char_is(wsh_scan_peek_at(scanner, end), WSH_CHAR_LETTER | WSH_CHAR_DIGIT) ? 0 : end - offset;
}

// The ".h" of v[1].h.
static char scan_half(wsh_scanner *scanner) {
    return wsh_scan_keyword(scanner, ".l") ? 'l' : wsh_scan_keyword(scanner, ".h") ? 'h' : 0;
}

WSH_INLINE wsh_status scan_numbered(const wsh_target *target, const struct register_file *file,
                                    size_t prefix_length, wsh_scanner *scanner, wsh_operand *reg,
                                    wsh_diag *diag) {
    const char *start = scanner->at;
    int64_t first = 0, last;
    char half = 0;
    size_t length = peek_number(scanner, prefix_length, &first, &half);
    if (length) {
        wsh_scan_advance(scanner, prefix_length + length);
        last = first;
    } else {
        wsh_scanner ahead = *scanner;
        wsh_scan_advance(&ahead, prefix_length);
        if (!wsh_scan_accept(&ahead, '[')) return WSH_OK;
        *scanner = ahead;
        WSH_TRY(scan_range(scanner, &first, &last, diag));
        half = first == last ? scan_half(scanner) : 0;
    }
    wsh_span span = wsh_scan_since(scanner, start);
    WSH_TRY(check_range(target, file, first, last, span, diag));
    *reg = register_of(file->kind, file->first + first, last - first + 1);
    if (file->first == 0) scanner->next_free[file->kind] = WSH_MAX(scanner->next_free[file->kind], last + 1);
    if (!half) return WSH_OK;
    if (file->kind != WSH_VGPR) return wsh_fail(diag, span, "only a VGPR has halves with names");
    reg->type = WSH_B16;
    reg->high = half == 'h';
    return WSH_OK;
}

static bool bears_name(const struct named_register *named, wsh_word word) {
    const char *name = named->name;
    if (named->kind == WSH_SPECIAL && !wsh_word_starts_with(word, special_prefix))
        name += strlen(special_prefix);
    return name[0] == word.text[0] && wsh_word_is(word, name);
}

static wsh_status scan_named(const wsh_target *target, wsh_scanner *scanner, wsh_operand *reg,
                             wsh_diag *diag) {
    wsh_word word = wsh_scan_peek_word(scanner);
    for (size_t i = 0; word.length && i < WSH_COUNT(named_registers); i++) {
        const struct named_register *named = &named_registers[i];
        if (!bears_name(named, word)) continue;
        if (!wsh_meets(target, named->feature))
            return wsh_fail(diag, wsh_scan_span_of(scanner, word), "%s has no %.*s", target->name,
                            WSH_WORD(word));
        wsh_scan_advance(scanner, word.length);
        *reg = register_of(named->kind, named->index, named->dwords);
        break;
    }
    return WSH_OK;
}

// An operand code that stands for nothing prints as reserved(209).
static bool at_reserved(const wsh_scanner *scanner) {
    wsh_scanner ahead = *scanner;
    return wsh_scan_peek(scanner) == 'r' && wsh_scan_keyword_then(&ahead, "reserved", '(');
}

static wsh_status refuse_reserved(const wsh_target *target, wsh_scanner *scanner, wsh_diag *diag) {
    const char *start = scanner->at;
    wsh_scan_word(scanner);
    int64_t code;
    WSH_TRY(wsh_scan_integer(scanner, &code, diag));
    return wsh_fail(diag, wsh_scan_since(scanner, start),
                    "operand code %lld means nothing in this place on %s", (long long)code, target->name);
}

static wsh_status scan_plain(const wsh_target *target, wsh_scanner *scanner, wsh_operand *reg,
                             wsh_diag *diag) {
    *reg = (wsh_operand){0};
    char initial = wsh_scan_peek(scanner);
    if (!wsh_char_is(initial, WSH_CHAR_LETTER)) return WSH_OK;
#pragma GCC unroll 8 // so that each file's facts are constants
    for (size_t i = 0; i < WSH_COUNT(register_files); i++) {
        const char *prefix = register_files[i].prefix;
        if (prefix[0] != initial) continue;
        size_t length = 1;
        while (prefix[length] && prefix[length] == wsh_scan_peek_at(scanner, length)) length++;
        if (prefix[length]) continue;
        WSH_TRY(scan_numbered(target, &register_files[i], length, scanner, reg, diag));
        if (reg->kind != WSH_ABSENT) return WSH_OK;
    }
    if (at_reserved(scanner)) return refuse_reserved(target, scanner, diag);
    return scan_named(target, scanner, reg, diag);
}

static bool is_tuple(const wsh_target *target, wsh_operand first, unsigned dwords) {
    if (first.kind == WSH_SPECIAL) return dwords == 1;
    return dwords <= LONGEST_TUPLE &&
           (first.kind != WSH_SCALAR || wsh_slots_are_tuple(target, first.index, dwords));
}

// [s4, s5] is another way to write s[4:5].
static wsh_status scan_list(const wsh_target *target, wsh_scanner *scanner, wsh_operand *reg,
                            wsh_diag *diag) {
    const char *start = scanner->at;
    wsh_scan_advance(scanner, 1);
    unsigned count = 0;
    do {
        wsh_operand next;
        WSH_TRY(scan_plain(target, scanner, &next, diag));
        if (next.kind == WSH_ABSENT) return wsh_scan_expected(scanner, "a register", diag);
        if (count == 0) *reg = next;
        bool follows = next.type == WSH_B32 && next.kind == reg->kind && next.index == reg->index + count;
        count++;
        if (!follows || !is_tuple(target, *reg, count))
            return wsh_fail(diag, wsh_scan_since(scanner, start),
                            "a list holds single, consecutive registers");
    } while (wsh_scan_accept(scanner, ','));
    *reg = register_of(reg->kind, reg->index, count);
    return wsh_scan_expect(scanner, ']', diag);
}

wsh_status wsh_scan_register(const wsh_target *target, wsh_scanner *scanner, wsh_operand *reg,
                             wsh_diag *diag) {
    if (wsh_scan_peek(scanner) == '[') return scan_list(target, scanner, reg, diag);
    return scan_plain(target, scanner, reg, diag);
}

wsh_status wsh_register_parse(const wsh_target *target, const char *name, wsh_operand *reg, wsh_diag *diag) {
    wsh_scanner scanner = wsh_scan(name, strlen(name), NULL);
    WSH_TRY(wsh_scan_register(target, &scanner, reg, diag));
    if (reg->kind == WSH_ABSENT)
        return wsh_scan_expected(&scanner, "a register, such as v1, s[2:3] or vcc", diag);
    return wsh_scan_expect_end(&scanner, diag);
}

// Registers are most of what a disassembler prints, so each is put together here and appended at once. A
// leading zero is overwritten, as a branch on the number's length would often be mispredicted.
WSH_INLINE char *put_number(char *at, unsigned number) {
    if (number >= 1000) *at++ = '0' + number / 1000 % 10;
    *at = '0' + number / 100 % 10;
    at += number >= 100;
    *at = '0' + number / 10 % 10;
    at += number >= 10;
    *at = '0' + number % 10;
    return at + 1;
}

WSH_INLINE void print_range(const char *prefix, unsigned first, unsigned dwords, wsh_text *text) {
    char name[sizeof "ttmp[1000:1031]"], *at = name;
    while (*prefix) *at++ = *prefix++;
    if (dwords > 1) *at++ = '[';
    at = put_number(at, first);
    if (dwords > 1) {
        *at++ = ':';
        at = put_number(at, first + dwords - 1);
        *at++ = ']';
    }
    wsh_text_append(text, name, at - name);
}

void wsh_register_print(const wsh_target *target, wsh_operand reg, wsh_text *text) {
    if (reg.kind == WSH_VGPR) {
        print_range("v", reg.index, reg.dwords, text);
        if (reg.high || (wsh_type_bits(reg.type) == 16 && wsh_has(target, true16)))
            wsh_text_add(text, reg.high ? ".h" : ".l");
    } else if (reg.kind == WSH_AGPR) {
        print_range("a", reg.index, reg.dwords, text);
    } else if (reg.kind == WSH_SCALAR && reg.index < WSH_SLOT_VCC) {
        print_range("s", reg.index, reg.dwords, text);
    } else if (reg.kind == WSH_SCALAR && is_ttmp(reg.index)) {
        print_range("ttmp", reg.index - WSH_SLOT_TTMP, reg.dwords, text);
    } else {
        // A register of the wrong size, as in an illegal encoding, is shown by its first dword.
        const struct named_register *named = name_of(reg.kind, reg.index, reg.dwords);
        if (!named) named = name_of(reg.kind, reg.index, 1);
        if (named && wsh_meets(target, named->feature))
            wsh_text_add(text, named->name);
        else
            wsh_text_printf(text, "reserved(%u)", reg.index);
    }
}

const char *wsh_register_kind(wsh_operand reg) {
    if (reg.kind == WSH_VGPR) return "vgpr";
    if (reg.kind == WSH_AGPR) return "agpr";
    if (reg.kind != WSH_SCALAR) return NULL;
    if (reg.index < WSH_SLOT_VCC) return "sgpr";
    if (is_ttmp(reg.index)) return "ttmp";
    const struct named_register *pair = name_of(WSH_SCALAR, reg.index & ~1U, 2);
    return pair ? pair->name : "m0";
}

void wsh_list_special_registers(const wsh_target *target, wsh_name_sink sink) {
    for (size_t i = 0; i < WSH_COUNT(named_registers); i++)
        if (wsh_meets(target, named_registers[i].feature)) sink.add(sink.context, named_registers[i].name);
}
