// What each kind of term means: its value, and the bits of it that are known whatever the inputs are.
#include "explore/proof/store.h"

static __int128 as_signed(wsh_bits value, unsigned width) {
    return (__int128)(value << (WSH_MAX_WIDTH - width)) >> (WSH_MAX_WIDTH - width);
}

static wsh_bits operate(const wsh_term *term, const wsh_bits *args) {
    const unsigned width = term->width;
    switch ((wsh_term_kind)term->kind) {
    case WSH_TERM_CONSTANT: return term->value;
    case WSH_TERM_VARIABLE: return 0;
    case WSH_TERM_PRIMITIVE: return term->primitive->evaluate(term, args);
    case WSH_TERM_NOT: return ~args[0];
    case WSH_TERM_AND: return args[0] & args[1];
    case WSH_TERM_OR: return args[0] | args[1];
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
    return operate(term, args) & wsh_all_ones(term->width);
}

void wsh_infer_bits(wsh_term *term) {
    if (!wsh_is_known(term)) return;
    term->ones = term->value;
    term->zeros = ~term->value & wsh_all_ones(term->width);
}

struct wsh_model_entry {
    wsh_bits value;
    bool is_set;
};

void wsh_model_set(wsh_model *model, const wsh_term *term, wsh_bits value) {
    while (model->entries.count <= term->id && !model->is_short_of_memory)
        model->is_short_of_memory = !WSH_PUSH(model->entries, {0});
    if (!model->is_short_of_memory)
        model->entries.items[term->id] = (struct wsh_model_entry){value & wsh_all_ones(term->width), true};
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
            wsh_model_set(model, pending.items[--pending.count], wsh_operate(top, args));
    }
    WSH_RELEASE(pending);
    return has_value(model, term) ? model->entries.items[term->id].value : 0;
}
