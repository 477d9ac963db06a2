#include "explore/proof/float_payload.h"

#include "explore/proof/definition.h"

enum { MOST_SELECTS = 4 }; // how many it looks through, one inside another

static const wsh_fp_format *format_of(const wsh_term *application) {
    return *(const wsh_fp_format *const *)application->parameters;
}

static wsh_bits evaluate(const wsh_term *term, const wsh_bits *args) {
    return args[wsh_fp_is_nan(wsh_fp_unpack(format_of(term), (uint64_t)args[0]))];
}

static const wsh_term *as_select(wsh_terms *terms, const wsh_term *application) {
    const wsh_term *value = application->args[0];
    return wsh_ite(terms, wsh_float_is_nan(terms, (wsh_float){format_of(application), value}),
                   application->args[1], value);
}

// It is a primitive so that the simplifier leaves it whole, to be found again.
static const wsh_primitive with_payload = {.name = "with_payload",
                                           .evaluate = evaluate,
                                           .definition = &(const wsh_term_definition){as_select, NULL}};

wsh_float wsh_with_payload(wsh_terms *terms, wsh_float value, wsh_float nan) {
    const wsh_term *args[] = {value.bits, nan.bits};
    value.bits = wsh_apply(terms, &with_payload, (const void *)&value.format, sizeof(const wsh_fp_format *),
                           value.bits->width, WSH_COUNT(args), args);
    return value;
}

// It sees through selects, and through changes of sign.
static wsh_float strip(wsh_terms *terms, wsh_float x, unsigned selects) {
    const wsh_term *const *args = x.bits->args;
    if (x.bits->kind == WSH_TERM_ITE && selects < MOST_SELECTS) {
        const wsh_float first = strip(terms, (wsh_float){x.format, args[1]}, selects + 1);
        return wsh_float_choose(terms, args[0], first,
                                strip(terms, (wsh_float){x.format, args[2]}, selects + 1));
    }
    const wsh_term *magnitude = wsh_float_magnitude(terms, x);
    if (magnitude->kind != WSH_TERM_EXTRACT || magnitude->value != 0) return x;
    const wsh_term *whole = magnitude->args[0];
    if (whole->primitive != &with_payload || format_of(whole) != x.format) return x;
    const wsh_float value = {x.format, whole->args[0]};
    const wsh_term *sign = wsh_float_sign(terms, x), *old_sign = wsh_top_bit(terms, whole);
    if (sign == old_sign) return value;
    if (sign == wsh_not(terms, old_sign)) return wsh_float_negate(terms, value);
    return wsh_float_signed(terms, x.format, sign, wsh_float_magnitude(terms, value));
}

wsh_float wsh_without_payload(wsh_terms *terms, wsh_float x) { return strip(terms, x, 0); }
