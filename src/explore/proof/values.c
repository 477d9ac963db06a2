// What each kind of term means: its value, and the bits of it that are known whatever the inputs are.
#include "explore/proof/store.h"

static __int128 as_signed(wsh_bits value, unsigned width) {
    return (__int128)(value << (WSH_MAX_WIDTH - width)) >> (WSH_MAX_WIDTH - width);
}

WSH_INLINE wsh_bits operate(wsh_term_kind kind, const wsh_term *term, const wsh_bits *args) {
    const unsigned width = term->width;
    switch (kind) {
    case WSH_TERM_CONSTANT: return term->value;
    case WSH_TERM_VARIABLE: return 0;
    case WSH_TERM_PRIMITIVE: return term->primitive->evaluate(term, args);
    case WSH_TERM_NOT: return ~args[0];
    case WSH_TERM_AND: return args[0] & args[1];
    case WSH_TERM_XOR: return args[0] ^ args[1];
    case WSH_TERM_ADD: return args[0] + args[1];
    case WSH_TERM_MUL: return args[0] * args[1];
    case WSH_TERM_UDIV: return args[1] ? args[0] / args[1] : ~(wsh_bits)0;
    case WSH_TERM_SHL: return args[1] < width ? args[0] << args[1] : 0;
    case WSH_TERM_LSHR: return args[1] < width ? args[0] >> args[1] : 0;
    case WSH_TERM_ASHR: return as_signed(args[0], width) >> WSH_MIN(args[1], width - 1);
    case WSH_TERM_EQ: return args[0] == args[1];
    case WSH_TERM_ULT: return args[0] < args[1];
    case WSH_TERM_SLT:
        return as_signed(args[0], term->args[0]->width) < as_signed(args[1], term->args[0]->width);
    case WSH_TERM_ITE: return args[0] ? args[1] : args[2];
    case WSH_TERM_EXTRACT: return args[0] >> term->value;
    case WSH_TERM_CONCAT: return args[0] << term->args[1]->width | args[1];
    case WSH_TERM_SEXT: return as_signed(args[0], term->args[0]->width);
    }
    return 0;
}

wsh_bits wsh_operate(const wsh_term *term, const wsh_bits *args) {
    return operate(term->kind, term, args) & wsh_all_ones(term->width);
}

WSH_INLINE void operate_down(wsh_term_kind kind, const wsh_term *term, const wsh_bits *const *args,
                             wsh_bits *restrict results, size_t count) {
    const wsh_bits *x = args[0], *y = args[term->arg_count > 1], *z = args[term->arg_count - 1];
    const wsh_bits ones = wsh_all_ones(term->width);
    for (size_t i = 0; i < count; i++)
        results[i] = operate(kind, term, (wsh_bits[]){x[i], y[i], z[i]}) & ones;
}

void wsh_operate_on_columns(const wsh_term *term, const wsh_bits *const *args, wsh_bits *results,
                            size_t count) {
#define COMMON(kind)                                                                                         \
    case kind: operate_down(kind, term, args, results, count); return
    switch (term->kind) {
        COMMON(WSH_TERM_NOT);
        COMMON(WSH_TERM_AND);
        COMMON(WSH_TERM_XOR);
        COMMON(WSH_TERM_ADD);
        COMMON(WSH_TERM_MUL);
        COMMON(WSH_TERM_UDIV);
        COMMON(WSH_TERM_EQ);
        COMMON(WSH_TERM_ULT);
        COMMON(WSH_TERM_SLT);
        COMMON(WSH_TERM_ITE);
        COMMON(WSH_TERM_EXTRACT);
        COMMON(WSH_TERM_CONCAT);
        COMMON(WSH_TERM_SEXT);
    default: break;
    }
#undef COMMON
    for (size_t i = 0; i < count; i++) {
        wsh_bits row[WSH_MAX_ARGS] = {0};
        for (unsigned j = 0; j < term->arg_count; j++) row[j] = args[j][i];
        results[i] = wsh_operate(term, row);
    }
}

// The carry into a bit is known where the least and the greatest sum agree on it.
static void infer_sum(wsh_term *term, const wsh_term *x, const wsh_term *y) {
    const wsh_bits least = x->ones + y->ones, most = wsh_largest(x) + wsh_largest(y);
    const wsh_bits open_carries = (least ^ x->ones ^ y->ones) ^ (most ^ wsh_largest(x) ^ wsh_largest(y));
    const wsh_bits known = (x->zeros | x->ones) & (y->zeros | y->ones) & ~open_carries;
    term->ones = least & known;
    term->zeros = ~least & known;
}

static void infer_product(wsh_term *term, const wsh_term *x, const wsh_term *y) {
    wsh_bits most;
    if (!__builtin_mul_overflow(wsh_largest(x), wsh_largest(y), &most))
        term->zeros = ~wsh_all_ones(wsh_bit_length(most));
    term->zeros |= wsh_all_ones(wsh_trailing_zeros(wsh_largest(x), x->width) +
                                wsh_trailing_zeros(wsh_largest(y), y->width));
}

static void infer_shift(wsh_term *term, const wsh_term *x, const wsh_term *count) {
    const unsigned used = wsh_bit_length(wsh_largest(x));
    if (term->kind == WSH_TERM_LSHR) {
        term->zeros = ~wsh_all_ones(used - (unsigned)WSH_MIN(count->ones, used));
        return;
    }
    term->zeros = wsh_all_ones(wsh_trailing_zeros(wsh_largest(x), x->width));
    if (wsh_largest(count) < x->width) term->zeros |= ~wsh_all_ones(used + (unsigned)wsh_largest(count));
}

static void infer(wsh_term *term, const wsh_term *const *args) {
    wsh_bits zeros[WSH_MAX_ARGS] = {0}, ones[WSH_MAX_ARGS] = {0};
    for (unsigned i = 0; i < term->arg_count; i++) {
        zeros[i] = args[i]->zeros;
        ones[i] = args[i]->ones;
    }
    switch (term->kind) {
    case WSH_TERM_CONSTANT: term->zeros = ~term->value, term->ones = term->value; break;
    case WSH_TERM_NOT: term->zeros = ones[0], term->ones = zeros[0]; break;
    case WSH_TERM_AND: term->zeros = zeros[0] | zeros[1], term->ones = ones[0] & ones[1]; break;
    case WSH_TERM_XOR:
        term->zeros = (zeros[0] & zeros[1]) | (ones[0] & ones[1]);
        term->ones = (zeros[0] & ones[1]) | (ones[0] & zeros[1]);
        break;
    case WSH_TERM_ITE: term->zeros = zeros[1] & zeros[2], term->ones = ones[1] & ones[2]; break;
    case WSH_TERM_EXTRACT: term->zeros = zeros[0] >> term->value, term->ones = ones[0] >> term->value; break;
    case WSH_TERM_CONCAT:
        term->zeros = zeros[0] << args[1]->width | zeros[1];
        term->ones = ones[0] << args[1]->width | ones[1];
        break;
    case WSH_TERM_ADD: infer_sum(term, args[0], args[1]); break;
    case WSH_TERM_MUL: infer_product(term, args[0], args[1]); break;
    case WSH_TERM_SHL:
    case WSH_TERM_LSHR: infer_shift(term, args[0], args[1]); break;
    default: break;
    }
}

void wsh_infer_bits(wsh_term *term) {
    infer(term, term->args);
    term->zeros &= wsh_all_ones(term->width);
    term->ones &= wsh_all_ones(term->width);
}

struct wsh_model_entry {
    wsh_bits value;
    bool is_set;
};

static void set_entry(wsh_model *model, const wsh_term *term, wsh_bits value) {
    while (model->entries.count <= term->id && !model->is_short_of_memory)
        model->is_short_of_memory = !WSH_PUSH(model->entries, {0});
    if (!model->is_short_of_memory)
        model->entries.items[term->id] = (struct wsh_model_entry){value & wsh_all_ones(term->width), true};
}

void wsh_model_set(wsh_model *model, const wsh_term *term, wsh_bits value) {
    if (term->primitive) model->is_short_of_memory |= !WSH_PUSH(model->applications, term);
    set_entry(model, term, value);
}

void wsh_model_release(wsh_model *model) {
    WSH_RELEASE(model->entries);
    WSH_RELEASE(model->applications);
}

// A free primitive is a function, so it has the value that it was given for these arguments under any other
// term.
static wsh_bits value_from(wsh_model *model, const wsh_term *term, const wsh_bits *args) {
    for (size_t i = 0; term->kind == WSH_TERM_PRIMITIVE && i < model->applications.count; i++) {
        const wsh_term *given = model->applications.items[i];
        bool is_same = given->primitive == term->primitive && given->parameters == term->parameters &&
                       given->width == term->width && given->arg_count == term->arg_count;
        for (unsigned j = 0; is_same && j < term->arg_count; j++)
            is_same = wsh_model_value(model, given->args[j]) == args[j];
        if (is_same) return wsh_model_value(model, given);
    }
    return wsh_operate(term, args);
}

static bool has_value(const wsh_model *model, const wsh_term *term) {
    return term->id < model->entries.count && model->entries.items[term->id].is_set;
}

// Terms can be deeper than the C stack.
wsh_bits wsh_model_value(wsh_model *model, const wsh_term *term) {
    wsh_term_list pending = {0};
    if (!has_value(model, term)) model->is_short_of_memory |= !WSH_PUSH(pending, term);
    while (pending.count && !model->is_short_of_memory) {
        const size_t count = pending.count;
        const wsh_term *top = pending.items[count - 1];
        wsh_bits args[WSH_MAX_ARGS] = {0};
        for (unsigned i = 0; i < top->arg_count; i++)
            if (has_value(model, top->args[i]))
                args[i] = model->entries.items[top->args[i]->id].value;
            else
                model->is_short_of_memory |= !WSH_PUSH(pending, top->args[i]);
        if (pending.count == count)
            set_entry(model, pending.items[--pending.count], value_from(model, top, args));
    }
    WSH_RELEASE(pending);
    return has_value(model, term) ? model->entries.items[term->id].value : 0;
}
