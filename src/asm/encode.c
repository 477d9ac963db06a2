// Chooses a line's format: the first in which it is legal, or else the one in which it comes closest.
#include "asm/modifier.h"
#include "asm/suggest.h"

static bool is_candidate(const wsh_mnemonic *mnemonic, const wsh_format *format) {
    if (format->op_field == WSH_FIELD_opy) return false;
    if (mnemonic->suffix == WSH_SUFFIX_NONE || mnemonic->suffix == format->suffix) return true;
    return mnemonic->suffix == WSH_SUFFIX_E32 && format->suffix == WSH_SUFFIX_NONE; // LLVM takes s_nop_e32
}

static wsh_status attempt(wsh_parser *parser, const wsh_scanner *operands, const wsh_mnemonic *mnemonic,
                          const wsh_format *format) {
    parser->scanner = *operands;
    return wsh_parse_in_format(parser, mnemonic, format);
}

static const wsh_format *first_legal(wsh_parser *parser, const wsh_scanner *operands,
                                     const wsh_mnemonic *mnemonic) {
    parser->permissive = false;
    parser->unknown_modifier.length = 0;
    for (unsigned i = 0; i < wsh_variant_format_count(mnemonic->variant); i++) {
        const wsh_format *format = wsh_variant_format(mnemonic->variant, i);
        if (!is_candidate(mnemonic, format)) continue;
        if (parser->unknown_modifier.length && !wsh_find_modifier(format, parser->unknown_modifier)) continue;
        if (attempt(parser, operands, mnemonic, format) == WSH_OK) return format;
    }
    return NULL;
}

// How near a line comes to a format, from what counts most to what counts least.
enum { FITS, MODIFIERS_KNOWN, CHARACTERS_READ, RULES_KEPT, IS_GENERAL, MEASURE_COUNT };
typedef struct nearness {
    int64_t measures[MEASURE_COUNT];
} nearness;

static nearness measure(wsh_parser *parser, const wsh_scanner *operands, const wsh_mnemonic *mnemonic,
                        const wsh_format *format) {
    bool fits = attempt(parser, operands, mnemonic, format) == WSH_OK;
    return (nearness){{[FITS] = fits,
                       [MODIFIERS_KNOWN] = wsh_count_modifiers(format, *operands),
                       [CHARACTERS_READ] = parser->scanner.at - operands->at,
                       [RULES_KEPT] = -(int64_t)parser->broken_rules,
                       // What VOP3 refuses is refused for the opcode's sake, and not for want of room.
                       [IS_GENERAL] = !fits && format->suffix == WSH_SUFFIX_E64}};
}

static bool is_nearer(const nearness *a, const nearness *b) {
    for (unsigned i = 0; i < MEASURE_COUNT; i++)
        if (a->measures[i] != b->measures[i]) return a->measures[i] > b->measures[i];
    return false;
}

static const wsh_format *closest(wsh_parser *parser, const wsh_scanner *operands,
                                 const wsh_mnemonic *mnemonic) {
    const wsh_format *best = NULL;
    nearness nearest;
    parser->permissive = true;
    for (unsigned i = 0; i < wsh_variant_format_count(mnemonic->variant); i++) {
        const wsh_format *format = wsh_variant_format(mnemonic->variant, i);
        if (!is_candidate(mnemonic, format)) continue;
        nearness near = measure(parser, operands, mnemonic, format);
        if (best && !is_nearer(&near, &nearest)) continue;
        best = format;
        nearest = near;
    }
    return best;
}

static wsh_status refuse_encoding(const wsh_target *target, const wsh_mnemonic *mnemonic, wsh_diag *diag) {
    const char *name = wsh_variant_mnemonic(mnemonic->variant);
    if (mnemonic->suffix == WSH_SUFFIX_NONE) {
        wsh_diag_set(diag, WSH_BAD_INPUT, mnemonic->span, "%s can only be the second half of a pair", name);
        wsh_note(diag, "put it after the `::`");
    } else {
        wsh_diag_set(diag, WSH_BAD_INPUT, mnemonic->span, "%s has no %s encoding on %s", name,
                     wsh_suffix_text(mnemonic->suffix), target->name);
        if (diag && !wsh_suggest_targets_with_suffix(mnemonic->variant->opcode, mnemonic->suffix, diag))
            wsh_note(diag, "leave the suffix out");
    }
    return WSH_BAD_INPUT;
}

wsh_status wsh_inst_encode(wsh_inst *inst, const wsh_target *target, wsh_scanner *scanner,
                           wsh_strictness strictness, const wsh_reporter *warnings, wsh_diag *diag) {
    wsh_mnemonic mnemonic;
    WSH_TRY(wsh_scan_mnemonic(target, scanner, &mnemonic, diag));
    wsh_parser parser; // too large to clear for every line
    parser.inst.target = target;
    parser.diag = NULL;
    parser.warnings = NULL;

    const wsh_format *format = first_legal(&parser, scanner, &mnemonic);
    // What one format took for an unknown modifier may be an operand of another, which was then skipped.
    if (!format && !diag && strictness == WSH_STRICT && !parser.unknown_modifier.length) return WSH_BAD_INPUT;
    if (!format || (parser.warning_count && warnings)) {
        if (!format) format = closest(&parser, scanner, &mnemonic);
        if (!format) return refuse_encoding(target, &mnemonic, diag);
        parser.diag = diag;
        parser.warnings = warnings;
        parser.permissive = strictness == WSH_PERMISSIVE;
        WSH_TRY(attempt(&parser, scanner, &mnemonic, format));
    }
    *scanner = parser.scanner;
    *inst = parser.inst;
    return wsh_trait(inst, alias) ? wsh_inst_decode_again(inst, diag) : WSH_OK;
}
