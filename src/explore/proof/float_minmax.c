#include "explore/proof/float_minmax.h"

static wsh_float quieted(wsh_terms *terms, wsh_float nan) {
    return wsh_float_nan_as(terms, nan.format, nan, true);
}

static wsh_float of_numbers(wsh_terms *terms, wsh_extreme wanted, wsh_float x, wsh_float y) {
    const wsh_term *x_wins =
        wanted == WSH_LEAST ? wsh_float_precedes(terms, x, y) : wsh_float_precedes(terms, y, x);
    return wsh_float_choose(terms, x_wins, x, y);
}

wsh_float wsh_float_preferring_numbers(wsh_terms *terms, const wsh_valu_op *op, wsh_extreme wanted,
                                       wsh_float x, wsh_float y) {
    const bool by_mode = wsh_has(op->rules.target, mode_ieee);
    const wsh_term *y_is_nan = wsh_float_is_nan(terms, y);
    wsh_float of_nans = y;
    if (op->traits->first_nan) of_nans = by_mode ? x : quieted(terms, x);
    wsh_float result =
        wsh_float_choose(terms, wsh_float_is_nan(terms, x), wsh_float_choose(terms, y_is_nan, of_nans, y),
                         wsh_float_choose(terms, y_is_nan, x, of_numbers(terms, wanted, x, y)));
    if (!by_mode || !op->rules.quiets) return result;
    result = wsh_float_choose(terms, wsh_float_is_signalling(terms, y), quieted(terms, y), result);
    return wsh_float_choose(terms, wsh_float_is_signalling(terms, x), quieted(terms, x), result);
}

wsh_float wsh_float_preferring_nans(wsh_terms *terms, wsh_extreme wanted, wsh_float x, wsh_float y) {
    const wsh_float unless_x = wsh_float_choose(terms, wsh_float_is_nan(terms, y), quieted(terms, y),
                                                of_numbers(terms, wanted, x, y));
    return wsh_float_choose(terms, wsh_float_is_nan(terms, x), quieted(terms, x), unless_x);
}

wsh_float wsh_float_median(wsh_terms *terms, const wsh_valu_op *op, wsh_float x, wsh_float y, wsh_float z) {
    const wsh_term *has_nan =
        wsh_or(terms, wsh_or(terms, wsh_float_is_nan(terms, x), wsh_float_is_nan(terms, y)),
               wsh_float_is_nan(terms, z));
    const wsh_float lesser = wsh_float_preferring_numbers(terms, op, WSH_LEAST, x, y);
    const wsh_float capped = of_numbers(terms, WSH_LEAST, of_numbers(terms, WSH_GREATEST, x, y), z);
    return wsh_float_choose(terms, has_nan, wsh_float_preferring_numbers(terms, op, WSH_LEAST, lesser, z),
                            of_numbers(terms, WSH_GREATEST, lesser, capped));
}
