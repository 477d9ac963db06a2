// The syntax of one operand: -|v1|, neg(abs(1.0)), sext(v2), lit(1).
#include "asm/kinds/operands.h"
#include "asm/register.h"

static bool at_call(const wsh_scanner *scanner, const char *name) {
    wsh_scanner ahead = *scanner;
    return wsh_scan_keyword_then(&ahead, name, '(');
}

WSH_INLINE bool accept_call(wsh_scanner *scanner, const char *name) {
    return wsh_scan_peek(scanner) == name[0] && wsh_scan_peek_at(scanner, 1) == name[1] &&
           wsh_scan_keyword_then(scanner, name, '(');
}

// A minus is the neg modifier before a register or an abs. Before a number it is part of the number.
static bool accept_minus(const wsh_target *target, wsh_scanner *scanner) {
    if (wsh_scan_peek(scanner) != '-') return false;
    wsh_scanner rest = *scanner;
    wsh_scan_advance(&rest, 1);
    wsh_scanner ahead = rest;
    wsh_operand reg;
    bool negates = wsh_scan_peek(&rest) == '|' || at_call(&rest, "abs") ||
                   wsh_scan_register(target, &ahead, &reg, NULL) != WSH_OK || reg.kind != WSH_ABSENT;
    if (negates) *scanner = rest;
    return negates;
}

// For an operand that starts with a name that means nothing.
static void advise(wsh_scanner operand, wsh_diag *diag) {
    wsh_scan_accept(&operand, '-');
    wsh_word name = wsh_scan_word(&operand);
    if (wsh_word_is_any_case(name, "inf") || wsh_word_is_any_case(name, "nan"))
        wsh_note(diag, "write its bits: as an f32, infinity is 0x7f800000 and a NaN is 0x7fc00000");
    else if (name.length)
        wsh_note(diag, "an operand is a number, or a register in lower case, such as v0, s[2:3] or vcc");
}

static wsh_status scan_bare(wsh_parser *parser, bool between_bars, wsh_written *written) {
    wsh_scanner *scanner = &parser->scanner;
    WSH_TRY(wsh_scan_register(parser->inst.target, scanner, &written->reg, parser->diag));
    if (written->reg.kind != WSH_ABSENT) return WSH_OK;
    written->forced_bytes = accept_call(scanner, "lit") ? 4 : accept_call(scanner, "lit64") ? 8 : 0;
    wsh_scanner operand = *scanner;
    wsh_status status =
        wsh_scan_constant(scanner, between_bars && !written->forced_bytes, &written->value, parser->diag);
    if (status != WSH_OK && parser->diag && !parser->diag->note[0]) advise(operand, parser->diag);
    WSH_TRY(status);
    return written->forced_bytes ? wsh_scan_expect(scanner, ')', parser->diag) : WSH_OK;
}

static wsh_status scan_modified(wsh_parser *parser, wsh_written *written) {
    wsh_scanner *scanner = &parser->scanner;
    if (wsh_scan_peek(scanner) == '-' && wsh_scan_peek_at(scanner, 1) == '-')
        return wsh_refuse(parser, wsh_scan_here(scanner), "two minus signs are ambiguous\nwrite neg(-1)");
    bool sext = accept_call(scanner, "sext");
    bool neg_call = !sext && accept_call(scanner, "neg");
    bool minus = !sext && !neg_call && accept_minus(parser->inst.target, scanner);
    bool abs_call = !sext && accept_call(scanner, "abs");
    bool bars = !sext && !abs_call && wsh_scan_accept(scanner, '|');
    WSH_TRY(scan_bare(parser, bars, written));
    if (bars) WSH_TRY(wsh_scan_expect(scanner, '|', parser->diag));
    for (int open = sext + neg_call + abs_call; open > 0; open--)
        WSH_TRY(wsh_scan_expect(scanner, ')', parser->diag));
    written->reg.neg = neg_call || minus;
    written->reg.abs = abs_call || bars;
    written->reg.sext = sext;
    return WSH_OK;
}

wsh_status wsh_scan_operand(wsh_parser *parser, const wsh_item *item, wsh_written *written) {
    const char *start = parser->scanner.at;
    if (wsh_scan_done(&parser->scanner))
        return wsh_refuse(parser, wsh_scan_here(&parser->scanner), "%s of %s is missing\nits signature is %s",
                          WSH_OPERAND_OF(parser, item), wsh_variant_signature(parser->inst.variant));
    *written = (wsh_written){0};
    bool is_bare = wsh_scan_peek(&parser->scanner) == 'v' ||
                   wsh_char_is(wsh_scan_peek(&parser->scanner), WSH_CHAR_DIGIT);
    WSH_TRY(is_bare ? scan_bare(parser, false, written) : scan_modified(parser, written));
    written->span = wsh_scan_since(&parser->scanner, start);
    return WSH_OK;
}
