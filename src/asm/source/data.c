// Directives that lay down data, padding and alignment.
#include "asm/source/assembler.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ALIGNMENT_BITS = 20 };

typedef wsh_status item_reader(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);

static wsh_status each_item(item_reader *read, wsh_assembler *assembler, wsh_scanner *scanner, int variant,
                            wsh_diag *diag) {
    if (wsh_scan_done(scanner)) return WSH_OK;
    do WSH_TRY(read(assembler, scanner, variant, diag));
    while (wsh_scan_accept(scanner, ','));
    return WSH_OK;
}

// Nothing reads a section that is not loaded, such as debug information, so what it lacks stays 0.
static wsh_status emit_integer(wsh_assembler *assembler, wsh_scanner *scanner, int size, wsh_diag *diag) {
    const char *start = scanner->at;
    wsh_value value;
    wsh_formula_begin(assembler);
    WSH_TRY(wsh_scan_expression(scanner, &value, diag));
    if (value.is_float && size < 8) {
        wsh_diag_set(diag, WSH_BAD_INPUT, wsh_scan_since(scanner, start), "expected an integer, not a float");
        wsh_note(diag, "use .float or .double");
        return WSH_BAD_INPUT;
    }
    wsh_position position = wsh_end_of(assembler->section);
    uint8_t *bytes;
    WSH_TRY(wsh_extend(assembler, assembler->section, size, &bytes, diag));
    if (!value.unknown && !value.section && !value.reference)
        return wsh_store_datum(bytes, size, value.number, wsh_scan_since(scanner, start), diag);
    if (!assembler->section->is_loaded) return WSH_OK;
    return wsh_add_fixup(assembler, start, (wsh_fixup){NULL, position, size, false}, diag);
}

static wsh_status emit_float(wsh_assembler *assembler, wsh_scanner *scanner, int size, wsh_diag *diag) {
    bool is_negative = wsh_scan_accept(scanner, '-');
    if (!is_negative) wsh_scan_accept(scanner, '+');
    wsh_word name = wsh_scan_at_number(scanner) ? wsh_word_of("") : wsh_scan_peek_word(scanner);
    uint64_t bits, sign = (uint64_t)is_negative << (8 * size - 1);
    if (wsh_word_is_any_case(name, "nan")) {
        bits = wsh_ones(8 * size - 1); // llvm-mc's, with every bit of the payload set
        wsh_scan_word(scanner);
    } else if (wsh_word_is_any_case(name, "inf") || wsh_word_is_any_case(name, "infinity")) {
        bits = size == 4 ? wsh_f32_bits(INFINITY) : wsh_f64_bits(INFINITY);
        wsh_scan_word(scanner);
    } else {
        WSH_TRY(wsh_scan_float(scanner, size == 4, &bits, diag));
    }
    uint8_t bytes[8];
    wsh_store_integer(bytes, size, bits | sign);
    return wsh_emit(assembler, bytes, size, diag);
}

static wsh_status emit_leb128(wsh_assembler *assembler, wsh_scanner *scanner, int is_signed, wsh_diag *diag) {
    wsh_value value = {0};
    WSH_TRY(assembler->section->is_loaded ? wsh_scan_integer(scanner, &value.number, diag)
                                          : wsh_scan_expression(scanner, &value, diag));
    for (bool more = true; more;) {
        uint8_t byte = value.number & 0x7f;
        value.number = is_signed ? value.number >> 7 : (int64_t)((uint64_t)value.number >> 7);
        more = value.number != (is_signed && byte & 0x40 ? -1 : 0);
        byte |= more << 7;
        WSH_TRY(wsh_emit(assembler, &byte, 1, diag));
    }
    return WSH_OK;
}

static wsh_status emit_string(wsh_assembler *assembler, wsh_scanner *scanner, int is_terminated,
                              wsh_diag *diag) {
    wsh_chars chars = {0};
    wsh_status status;
    do status = wsh_scan_string(scanner, &chars, diag);
    while (status == WSH_OK && !is_terminated && wsh_scan_peek(scanner) == '"');
    if (status == WSH_OK) status = wsh_emit(assembler, chars.items, chars.count, diag);
    free(chars.items);
    return status == WSH_OK ? wsh_emit_zeros(assembler, is_terminated, diag) : status;
}

static wsh_status integers(wsh_assembler *assembler, wsh_scanner *scanner, int size, wsh_diag *diag) {
    return each_item(emit_integer, assembler, scanner, size, diag);
}

static wsh_status floats(wsh_assembler *assembler, wsh_scanner *scanner, int size, wsh_diag *diag) {
    return each_item(emit_float, assembler, scanner, size, diag);
}

static wsh_status leb128s(wsh_assembler *assembler, wsh_scanner *scanner, int is_signed, wsh_diag *diag) {
    return each_item(emit_leb128, assembler, scanner, is_signed, diag);
}

static wsh_status strings(wsh_assembler *assembler, wsh_scanner *scanner, int is_terminated, wsh_diag *diag) {
    return each_item(emit_string, assembler, scanner, is_terminated, diag);
}

static wsh_status emit_copies(wsh_assembler *assembler, uint64_t count, size_t size, uint64_t value,
                              wsh_diag *diag) {
    uint8_t *bytes;
    WSH_TRY(wsh_extend(assembler, assembler->section, count * size, &bytes, diag));
    if (!count || !value) return WSH_OK;
    wsh_store_integer(bytes, size, value);
    for (size_t done = size, total = count * size; done < total; done *= 2)
        memcpy(bytes + done, bytes, WSH_MIN(done, total - done));
    return WSH_OK;
}

// Takes ", NUMBER" if it comes next. An empty place between two commas leaves the number as it is.
static wsh_status scan_option(wsh_scanner *scanner, int64_t *number, wsh_diag *diag) {
    if (!wsh_scan_accept(scanner, ',') || wsh_scan_peek(scanner) == ',') return WSH_OK;
    return wsh_scan_integer(scanner, number, diag);
}

// .fill COUNT [, SIZE [, VALUE]]. As in GNU as, only the low four bytes of a value count.
static wsh_status fill(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    int64_t count, size = 1, value = 0;
    WSH_TRY(wsh_scan_integer_in(scanner, 0, INT64_MAX, "the count", &count, diag));
    if (wsh_scan_accept(scanner, ',')) WSH_TRY(wsh_scan_integer_in(scanner, 0, 8, "the size", &size, diag));
    WSH_TRY(scan_option(scanner, &value, diag));
    WSH_TRY(wsh_foresee_bytes(assembler, WSH_MIN(count, UINT32_MAX) * size, diag));
    return emit_copies(assembler, count, size, (uint32_t)value, diag);
}

// .space SIZE [, BYTE]
static wsh_status space(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    int64_t size, value = 0;
    WSH_TRY(wsh_scan_integer_in(scanner, 0, INT64_MAX, "the size", &size, diag));
    WSH_TRY(scan_option(scanner, &value, diag));
    WSH_TRY(wsh_foresee_bytes(assembler, size, diag));
    return emit_copies(assembler, size, 1, value, diag);
}

// .org OFFSET [, BYTE]
wsh_status wsh_move_to(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    const char *start = scanner->at;
    wsh_position here = wsh_end_of(assembler->section);
    wsh_value place;
    int64_t value = 0;
    WSH_TRY(wsh_scan_expression(scanner, &place, diag));
    if (place.unknown || (place.section && place.section != here.section) || place.number < here.offset)
        return wsh_fail(diag, wsh_scan_since(scanner, start),
                        "expected a known offset in this section, no less than the current %u", here.offset);
    WSH_TRY(scan_option(scanner, &value, diag));
    return emit_copies(assembler, place.number - here.offset, 1, value, diag);
}

wsh_status wsh_scan_alignment(wsh_scanner *scanner, uint64_t *alignment, wsh_diag *diag) {
    const char *start = scanner->at;
    int64_t bytes;
    WSH_TRY(wsh_scan_integer_in(scanner, 0, 1 << MAX_ALIGNMENT_BITS, "an alignment", &bytes, diag));
    if (bytes & (bytes - 1))
        return wsh_fail(diag, wsh_scan_since(scanner, start), "an alignment is a power of 2");
    *alignment = WSH_MAX(bytes, 1);
    return WSH_OK;
}

// After the alignment: [, FILLER [, MOST]]. Code is padded with s_nop 0, which is the same on every target.
static wsh_status pad(wsh_assembler *assembler, wsh_scanner *scanner, uint64_t alignment, size_t filler_size,
                      wsh_diag *diag) {
    const int64_t s_nop = 0xbf800000, no_filler = INT64_MIN;
    int64_t filler = no_filler, most = 0;
    WSH_TRY(scan_option(scanner, &filler, diag));
    WSH_TRY(scan_option(scanner, &most, diag));
    if (filler == no_filler && assembler->section->is_code) {
        filler = s_nop;
        filler_size = 4;
    }
    uint64_t size = wsh_require_alignment(assembler->section, alignment);
    if (most > 0 && size > (uint64_t)most) return WSH_OK;
    WSH_TRY(wsh_emit_zeros(assembler, size % filler_size, diag));
    return emit_copies(assembler, size / filler_size, filler_size, filler, diag);
}

static wsh_status align_to_bytes(wsh_assembler *assembler, wsh_scanner *scanner, int filler_size,
                                 wsh_diag *diag) {
    uint64_t alignment;
    WSH_TRY(wsh_scan_alignment(scanner, &alignment, diag));
    return pad(assembler, scanner, alignment, filler_size, diag);
}

static wsh_status align_to_power(wsh_assembler *assembler, wsh_scanner *scanner, int filler_size,
                                 wsh_diag *diag) {
    int64_t bits;
    WSH_TRY(wsh_scan_integer_in(scanner, 0, MAX_ALIGNMENT_BITS, "the power of 2", &bits, diag));
    return pad(assembler, scanner, UINT64_C(1) << bits, filler_size, diag);
}

const wsh_directive wsh_data_directives[] = {
    {".byte", integers, 1},
    {".short", integers, 2},
    {".2byte", integers, 2},
    {".value", integers, 2},
    {".long", integers, 4},
    {".int", integers, 4},
    {".4byte", integers, 4},
    {".quad", integers, 8},
    {".8byte", integers, 8},
    {".float", floats, 4},
    {".single", floats, 4},
    {".double", floats, 8},
    {".uleb128", leb128s, false},
    {".sleb128", leb128s, true},
    {".ascii", strings, false},
    {".asciz", strings, true},
    {".string", strings, true},
    {".fill", fill, 0},
    {".space", space, 0},
    {".skip", space, 0},
    {".zero", space, 0},
    {".org", wsh_move_to, 0},
    {".align", align_to_bytes, 1},
    {".balign", align_to_bytes, 1},
    {".balignw", align_to_bytes, 2},
    {".balignl", align_to_bytes, 4},
    {".p2align", align_to_power, 1},
    {".p2alignw", align_to_power, 2},
    {".p2alignl", align_to_power, 4},
    {0},
};
