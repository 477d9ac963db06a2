// The integer nodes of formulas as terms. A formula's integers are exact, and each is built only as wide as
// is asked of it.
#include "explore/proof/formula.h"
#include "explore/proof/store.h"

static const wsh_node *operand_of(const wsh_node *node, unsigned index) {
    return &wsh_nodes[node->operands[index]];
}

static const wsh_term *exact(wsh_frame *frame, const wsh_node *node) {
    return wsh_integer_node(frame, node, node->bits);
}

static const wsh_term *extend(wsh_terms *terms, const wsh_term *x, bool is_signed, unsigned width) {
    return (is_signed ? wsh_sext : wsh_zext)(terms, x, width);
}

static const wsh_term *compare(wsh_frame *frame, wsh_operation operation, const wsh_node *x,
                               const wsh_node *y) {
    const bool is_signed = x->is_signed || y->is_signed;
    const unsigned width =
        WSH_MAX(x->bits + (is_signed && !x->is_signed), y->bits + (is_signed && !y->is_signed));
    const wsh_term *left = wsh_integer_node(frame, x, width), *right = wsh_integer_node(frame, y, width);
    wsh_builder *less = is_signed ? wsh_slt : wsh_ult;
    if (operation == WSH_NODE_equal) return wsh_eq(frame->terms, left, right);
    if (operation == WSH_NODE_less) return less(frame->terms, left, right);
    return wsh_not(frame->terms, less(frame->terms, right, left));
}

static const wsh_term *count_ones(wsh_terms *terms, const wsh_term *x) {
    enum { WIDTH = 7 };
    if (x->width == 1) return wsh_zext(terms, x, WIDTH);
    const unsigned half = 1U << (wsh_bit_length(x->width - 1U) - 1);
    return wsh_add(terms, count_ones(terms, wsh_slice(terms, x, 0, half)),
                   count_ones(terms, wsh_slice(terms, x, half, x->width - half)));
}

// The number of the lowest bit that is set, or -1.
static const wsh_term *lowest_one(wsh_terms *terms, const wsh_term *x) {
    enum { WIDTH = 8 };
    const wsh_term *found = wsh_constant(terms, WIDTH, ~(wsh_bits)0);
    for (unsigned bit = x->width; bit-- > 0;)
        found = wsh_ite(terms, wsh_slice(terms, x, bit, 1), wsh_constant(terms, WIDTH, bit), found);
    return found;
}

static const wsh_term *reverse(wsh_terms *terms, const wsh_term *x) {
    const wsh_term *reversed = wsh_sign(terms, x);
    for (unsigned bit = x->width - 1; bit-- > 0;)
        reversed = wsh_concat(terms, wsh_slice(terms, x, bit, 1), reversed);
    return reversed;
}

static const wsh_term *wide_field(wsh_frame *frame, unsigned source, unsigned low, unsigned width) {
    wsh_terms *terms = frame->terms;
    const wsh_term *const *words = frame->words[source] + low / 32;
    const wsh_term *bits = low % 32 + width > 32 ? wsh_concat(terms, words[1], words[0]) : words[0];
    const wsh_fp_format *flushed = frame->op->inputs[source][0].flushes_elements;
    bits = wsh_slice(terms, bits, low % 32, width);
    if (!flushed) return bits;
    const wsh_type type = width == 32 ? WSH_F32 : flushed == &wsh_fp_bf16 ? WSH_BF16 : WSH_F16;
    return wsh_float_input(terms, &(wsh_input){.width = width, .type = type, .flush = true}, bits);
}

// The term may have any width, and is extended as the node's sign says.
static const wsh_term *operate(wsh_frame *frame, const wsh_node *node, unsigned width) {
    static wsh_builder *const ring[WSH_NODE_COUNT] = {
        [WSH_NODE_add] = wsh_add,     [WSH_NODE_subtract] = wsh_sub, [WSH_NODE_multiply] = wsh_mul,
        [WSH_NODE_bit_and] = wsh_and, [WSH_NODE_bit_or] = wsh_or,    [WSH_NODE_bit_xor] = wsh_xor};
    wsh_terms *terms = frame->terms;
    const wsh_node *x = operand_of(node, 0), *y = operand_of(node, 1);
    if (ring[node->operation]) {
        const wsh_term *left = wsh_integer_node(frame, x, width);
        return ring[node->operation](terms, left, wsh_integer_node(frame, y, width));
    }
    switch (node->operation) {
    case WSH_NODE_constant: return wsh_constant(terms, 64, node->value);
    case WSH_NODE_input: return wsh_zext(terms, frame->places[node->value], width);
    case WSH_NODE_field: return wide_field(frame, x->value, y->value, operand_of(node, 2)->value);
    case WSH_NODE_low_bits:
    case WSH_NODE_low_signed: return wsh_integer_node(frame, x, width);
    case WSH_NODE_shift_left: return wsh_shl(terms, wsh_integer_node(frame, x, width), exact(frame, y));
    case WSH_NODE_shift_right:
        return (x->is_signed ? wsh_ashr : wsh_lshr)(terms, exact(frame, x), exact(frame, y));
    case WSH_NODE_less:
    case WSH_NODE_at_most:
    case WSH_NODE_equal:
        return x->bits && y->bits ? compare(frame, node->operation, x, y) : wsh_float_node(frame, node);
    case WSH_NODE_least:
    case WSH_NODE_greatest: {
        const bool is_least = node->operation == WSH_NODE_least;
        return wsh_ite(terms, compare(frame, WSH_NODE_less, x, y),
                       wsh_integer_node(frame, is_least ? x : y, width),
                       wsh_integer_node(frame, is_least ? y : x, width));
    }
    case WSH_NODE_choose:
        return wsh_ite(terms, wsh_any(terms, exact(frame, x)), wsh_integer_node(frame, y, width),
                       wsh_integer_node(frame, operand_of(node, 2), width));
    case WSH_NODE_count_ones: return count_ones(terms, wsh_integer_node(frame, x, 64));
    case WSH_NODE_trailing_zeros: return lowest_one(terms, wsh_integer_node(frame, x, 64));
    case WSH_NODE_leading_zeros:
        return lowest_one(terms, reverse(terms, wsh_integer_node(frame, x, y->value)));
    case WSH_NODE_reverse: return reverse(terms, wsh_integer_node(frame, x, 32));
    default: return wsh_float_node(frame, node);
    }
}

const wsh_term *wsh_integer_node(wsh_frame *frame, const wsh_node *node, unsigned width) {
    wsh_terms *terms = frame->terms;
    if (width > WSH_MAX_WIDTH)
        return wsh_give_up(terms, width, "a value has more than %d bits", WSH_MAX_WIDTH);
    if (!node->bits) return wsh_zext(terms, wsh_float_node(frame, node), width);
    if (width > node->bits) return extend(terms, exact(frame, node), node->is_signed, width);

    const unsigned key = (unsigned)(node - wsh_nodes), slot = (key + 61 * width) % WSH_COUNT(frame->built);
    if (!frame->built[slot] || frame->built_nodes[slot] != key || frame->built[slot]->width != width) {
        const wsh_term *term = extend(terms, operate(frame, node, width), node->is_signed, width);
        frame->built_nodes[slot] = key;
        frame->built[slot] = term;
    }
    return frame->built[slot];
}
