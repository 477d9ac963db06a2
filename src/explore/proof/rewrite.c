// Building terms again from other parts.
#include "explore/proof/store.h"

const wsh_term *wsh_rebuild(wsh_terms *terms, const wsh_term *term, const wsh_term *const *args) {
    static wsh_builder *const binary[] = {
        [WSH_TERM_AND] = wsh_and,   [WSH_TERM_XOR] = wsh_xor,   [WSH_TERM_ADD] = wsh_add,
        [WSH_TERM_MUL] = wsh_mul,   [WSH_TERM_UDIV] = wsh_udiv, [WSH_TERM_SHL] = wsh_shl,
        [WSH_TERM_LSHR] = wsh_lshr, [WSH_TERM_ASHR] = wsh_ashr, [WSH_TERM_EQ] = wsh_eq,
        [WSH_TERM_ULT] = wsh_ult,   [WSH_TERM_SLT] = wsh_slt,   [WSH_TERM_CONCAT] = wsh_concat};
    switch (term->kind) {
    case WSH_TERM_CONSTANT: return wsh_constant(terms, term->width, term->value);
    case WSH_TERM_VARIABLE: return wsh_unknown(terms, term->width, term->value);
    case WSH_TERM_PRIMITIVE:
        if (term->primitive->rebuild) return term->primitive->rebuild(terms, term, args);
        return wsh_apply(terms, term->primitive, term->parameters, 0, term->width, term->arg_count, args);
    case WSH_TERM_NOT: return wsh_not(terms, args[0]);
    case WSH_TERM_ITE: return wsh_ite(terms, args[0], args[1], args[2]);
    case WSH_TERM_EXTRACT: return wsh_slice(terms, args[0], (unsigned)term->value, term->width);
    case WSH_TERM_SEXT: return wsh_sext(terms, args[0], term->width);
    default: return binary[term->kind](terms, args[0], args[1]);
    }
}

size_t wsh_place_among(wsh_term_list list, const wsh_term *term) {
    size_t low = 0, high = list.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (list.items[middle]->id < term->id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list.count && list.items[low] == term ? low : list.count;
}

const wsh_term *wsh_rewrite(wsh_terms *terms, const wsh_term *root, wsh_rewriter *rewriter, void *context) {
    const wsh_term_list parts = wsh_terms_under(terms, &root, 1);
    const wsh_term **images = (const wsh_term **)calloc(parts.count + 1, sizeof *images);
    const wsh_term *image = images ? root : wsh_give_up(terms, root->width, "out of memory");
    for (size_t i = 0; images && i < parts.count; i++) {
        const wsh_term *part = parts.items[i], *args[WSH_MAX_ARGS] = {0};
        bool has_changed = false;
        for (unsigned j = 0; j < part->arg_count; j++) {
            args[j] = images[wsh_place_among(parts, part->args[j])];
            has_changed |= args[j] != part->args[j];
        }
        image = images[i] = rewriter(context, part, has_changed ? wsh_rebuild(terms, part, args) : part);
    }
    free((void *)images);
    WSH_RELEASE(parts);
    return image;
}

static const wsh_term *replace(void *context, const wsh_term *old, const wsh_term *rebuilt) {
    const wsh_term *const *pair = (const wsh_term *const *)context;
    return old == pair[0] ? pair[1] : rebuilt;
}

const wsh_term *wsh_substitute(wsh_terms *terms, const wsh_term *root, const wsh_term *old,
                               const wsh_term *value) {
    return wsh_rewrite(terms, root, replace, (void *)(const wsh_term *[]){old, value});
}
