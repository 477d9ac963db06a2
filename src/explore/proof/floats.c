// The float nodes of a formula, and the float steps of a plan, as terms. A real is not a term: it is followed
// down to floats from the node that rounds it. A function here that meets a shape that it does not know
// returns NO_FLOAT, and the node above becomes an opaque function.
#include "explore/proof/float_arithmetic.h"
#include "explore/proof/float_minmax.h"
#include "explore/proof/float_opaque.h"
#include "explore/proof/float_payload.h"

#define NO_FLOAT ((wsh_float){NULL, NULL})

static const wsh_node *operand_of(const wsh_node *node, unsigned index) {
    return &wsh_nodes[node->operands[index]];
}

static wsh_float float_of(wsh_frame *frame, const wsh_node *node);
static wsh_float rounded(wsh_frame *frame, const wsh_node *node, wsh_float_goal goal);

static const wsh_term *whole_integer(wsh_frame *frame, const wsh_node *node) {
    return wsh_integer_node(frame, node, node->bits);
}

// Of a `choose` node.
static wsh_float choice(wsh_frame *frame, const wsh_node *node, wsh_float x, wsh_float y) {
    if (!x.bits || x.format != y.format) return NO_FLOAT;
    return wsh_float_choose(frame->terms,
                            wsh_equals(frame->terms, whole_integer(frame, operand_of(node, 0)), 0), y, x);
}

// Reals

static wsh_float exact_constant(wsh_terms *terms, const wsh_node *node, const wsh_fp_format *format) {
    const double number = node->bits ? (double)(int64_t)node->value : wsh_as_f64(node->value);
    if (!format || node->bits > 32) return NO_FLOAT;
    const wsh_float constant = wsh_float_constant(terms, format, wsh_fp_from_double(number));
    return wsh_fp_to_double(format, (uint64_t)constant.bits->value) == number ? constant : NO_FLOAT;
}

// What `round` and `round_sum` round to. They leave a NaN as it is.
static wsh_float_goal goal_of_steps(const wsh_valu_op *op) {
    const wsh_fp_format *format = op->rules.source_formats[0];
    return (wsh_float_goal){
        format, {.direction = wsh_mode_direction(op->base.context.mode, format), .flush = true}, false};
}

static wsh_float exact(wsh_frame *frame, const wsh_node *node);

// The operands of a node on reals. False unless each is exact.
static bool exact_operands(wsh_frame *frame, const wsh_node *node, wsh_float x[3]) {
    for (unsigned i = 0; i < node->operand_count; i++) {
        x[i] = exact(frame, operand_of(node, i));
        if (!x[i].bits) return false;
    }
    return true;
}

static wsh_float rounded_step(wsh_frame *frame, const wsh_node *node) {
    const wsh_float_goal goal = goal_of_steps(frame->op);
    const bool is_sum = node->operation == WSH_NODE_round_sum;
    const wsh_node *operation = is_sum ? node : operand_of(node, 0);
    wsh_float x[3] = {0};
    if (!is_sum && operation->operation != WSH_NODE_product) return NO_FLOAT;
    // A narrower format would lose some of a NaN's payload.
    if (!exact_operands(frame, operation, x) || x[0].format != goal.format || x[1].format != goal.format)
        return NO_FLOAT;
    return (is_sum ? wsh_float_sum : wsh_float_product)(frame->terms, goal, x[0], x[1]);
}

static wsh_float integral(wsh_frame *frame, const wsh_node *node, wsh_fp_direction direction) {
    const wsh_float x = exact(frame, operand_of(node, 0));
    return x.bits ? wsh_float_integral(frame->terms, x, direction) : NO_FLOAT;
}

// A real whose value is that of some float.
static wsh_float exact(wsh_frame *frame, const wsh_node *node) {
    wsh_float x[3] = {0};
    switch (node->operation) {
    case WSH_NODE_constant: return exact_constant(frame->terms, node, frame->op->rules.source_formats[0]);
    case WSH_NODE_unpack:
        return operand_of(node, 1)->value < WSH_AS_fp8 ? float_of(frame, operand_of(node, 0)) : NO_FLOAT;
    case WSH_NODE_negate:
        return exact_operands(frame, node, x) ? wsh_float_negate(frame->terms, x[0]) : NO_FLOAT;
    case WSH_NODE_round:
    case WSH_NODE_round_sum: return rounded_step(frame, node);
    case WSH_NODE_floor: return integral(frame, node, WSH_FP_DOWNWARD);
    case WSH_NODE_ceil: return integral(frame, node, WSH_FP_UPWARD);
    case WSH_NODE_trunc: return integral(frame, node, WSH_FP_TOWARD_ZERO);
    case WSH_NODE_nearest_even: return integral(frame, node, WSH_FP_NEAREST_EVEN);
    case WSH_NODE_integral: return integral(frame, node, frame->op->rules.rounding.direction);
    case WSH_NODE_choose:
        x[0] = exact(frame, operand_of(node, 1));
        return choice(frame, node, x[0], exact(frame, operand_of(node, 2)));
    default: return NO_FLOAT;
    }
}

static wsh_float rounded(wsh_frame *frame, const wsh_node *node, wsh_float_goal goal) {
    wsh_terms *terms = frame->terms;
    const wsh_node *first = operand_of(node, 0), *second = operand_of(node, 1);
    wsh_float x[3] = {0};
    switch (node->operation) {
    case WSH_NODE_plus:
        return exact_operands(frame, node, x) ? wsh_float_sum(terms, goal, x[0], x[1]) : NO_FLOAT;
    case WSH_NODE_product:
        return exact_operands(frame, node, x) ? wsh_float_product(terms, goal, x[0], x[1]) : NO_FLOAT;
    case WSH_NODE_fused:
        return exact_operands(frame, node, x) ? wsh_float_fused(terms, goal, x[0], x[1], x[2]) : NO_FLOAT;
    case WSH_NODE_from_integer:
        return wsh_float_from_integer(terms, goal, whole_integer(frame, first), first->is_signed);
    case WSH_NODE_ldexp:
        x[0] = exact(frame, first);
        return x[0].bits ? wsh_float_ldexp(terms, goal, x[0], wsh_integer_node(frame, second, 32)) : NO_FLOAT;
    case WSH_NODE_choose:
        x[0] = rounded(frame, second, goal);
        return choice(frame, node, x[0], rounded(frame, operand_of(node, 2), goal));
    default: x[0] = exact(frame, node); return x[0].bits ? wsh_float_convert(terms, goal, x[0]) : NO_FLOAT;
    }
}

// Floats

static wsh_float rounded_by_rules(wsh_frame *frame, const wsh_node *real, const wsh_fp_format *format) {
    const wsh_lane_rules *rules = &frame->op->rules;
    if (!format || rules->rounding.overflow == WSH_FP_SATURATE_ALL) return NO_FLOAT;
    return rounded(frame, real, (wsh_float_goal){format, rules->rounding, rules->quiets});
}

static wsh_float selected(wsh_frame *frame, const wsh_node *node) {
    wsh_terms *terms = frame->terms;
    wsh_float x[3] = {0};
    for (unsigned i = 0; i < node->operand_count; i++) {
        x[i] = float_of(frame, operand_of(node, i));
        if (x[i].format != frame->op->rules.result_format) return NO_FLOAT;
    }
    switch (node->operation) {
    case WSH_NODE_min: return wsh_float_preferring_numbers(terms, frame->op, WSH_LEAST, x[0], x[1]);
    case WSH_NODE_max: return wsh_float_preferring_numbers(terms, frame->op, WSH_GREATEST, x[0], x[1]);
    case WSH_NODE_minimum: return wsh_float_preferring_nans(terms, WSH_LEAST, x[0], x[1]);
    case WSH_NODE_maximum: return wsh_float_preferring_nans(terms, WSH_GREATEST, x[0], x[1]);
    default: return wsh_float_median(terms, frame->op, x[0], x[1], x[2]);
    }
}

static wsh_float opaque_float(wsh_frame *frame, const wsh_node *node) {
    const wsh_fp_format *format = wsh_valu_format(frame->op, frame->op->formula->result.type);
    return (wsh_float){format, wsh_opaque_node(frame, node, wsh_fp_width(format))};
}

// A NaN passes through, which a proof that ignores payloads has to know.
static wsh_float transcendental(wsh_frame *frame, const wsh_node *node) {
    const wsh_float x = exact(frame, operand_of(node, 0));
    if (!x.bits) return NO_FLOAT;
    const wsh_float result = opaque_float(frame, node);
    return wsh_float_choose(frame->terms, wsh_float_is_nan(frame->terms, x),
                            wsh_float_nan_as(frame->terms, result.format, x, frame->op->rules.quiets),
                            result);
}

static wsh_float modelled_float(wsh_frame *frame, const wsh_node *node) {
    switch (node->operation) {
    case WSH_NODE_as_float: {
        const wsh_fp_format *format = wsh_valu_format(frame->op, node->value);
        return (wsh_float){format, wsh_integer_node(frame, operand_of(node, 0), wsh_fp_width(format))};
    }
    case WSH_NODE_choose: {
        const wsh_float x = float_of(frame, operand_of(node, 1));
        return choice(frame, node, x, float_of(frame, operand_of(node, 2)));
    }
    case WSH_NODE_round_result:
        return rounded_by_rules(frame, operand_of(node, 0), frame->op->rules.result_format);
    case WSH_NODE_min:
    case WSH_NODE_max:
    case WSH_NODE_minimum:
    case WSH_NODE_maximum:
    case WSH_NODE_median: return selected(frame, node);
    case WSH_NODE_rcp:
    case WSH_NODE_rsq:
    case WSH_NODE_sqrt:
    case WSH_NODE_exp2:
    case WSH_NODE_log2:
    case WSH_NODE_sin:
    case WSH_NODE_cos:
    case WSH_NODE_tanh: return transcendental(frame, node);
    default: return NO_FLOAT;
    }
}

static wsh_float float_of(wsh_frame *frame, const wsh_node *node) {
    const wsh_float modelled = modelled_float(frame, node);
    return modelled.bits ? modelled : opaque_float(frame, node);
}

// Integers

// One side may be a constant. Null if that is not exact in the other's format.
static const wsh_term *comparison(wsh_frame *frame, const wsh_node *node) {
    wsh_terms *terms = frame->terms;
    const unsigned second = operand_of(node, 0)->operation != WSH_NODE_constant;
    const wsh_node *other = operand_of(node, second);
    wsh_float x[2];
    x[!second] = float_of(frame, operand_of(node, !second));
    x[second] = other->operation == WSH_NODE_constant ? exact_constant(terms, other, x[!second].format)
                                                      : float_of(frame, other);
    if (x[0].format != x[1].format) return NULL;
    for (unsigned i = 0; i < 2; i++) x[i] = wsh_without_payload(terms, x[i]);
    if (node->operation == WSH_NODE_equal) return wsh_float_equal(terms, x[0], x[1]);
    const wsh_term *less = wsh_float_less(terms, x[0], x[1]);
    return node->operation == WSH_NODE_less ? less : wsh_or(terms, less, wsh_float_equal(terms, x[0], x[1]));
}

static const wsh_term *modelled_integer(wsh_frame *frame, const wsh_node *node) {
    wsh_float x[3] = {0};
    switch (node->operation) {
    case WSH_NODE_less:
    case WSH_NODE_at_most:
    case WSH_NODE_equal: return comparison(frame, node);
    case WSH_NODE_bits: return float_of(frame, operand_of(node, 0)).bits;
    case WSH_NODE_quiet: return rounded_by_rules(frame, operand_of(node, 0), &wsh_fp_f16).bits;
    case WSH_NODE_class: return exact_operands(frame, node, x) ? wsh_float_class(frame->terms, x[0]) : NULL;
    case WSH_NODE_to_integer:
        return exact_operands(frame, node, x) ? wsh_float_to_integer(frame->terms, x[0]) : NULL;
    default: return NULL;
    }
}

const wsh_term *wsh_float_node(wsh_frame *frame, const wsh_node *node) {
    if (!node->bits) return float_of(frame, node).bits;
    const wsh_term *modelled = modelled_integer(frame, node);
    return modelled ? modelled : wsh_opaque_node(frame, node, node->bits);
}

// The plan's steps, as in emu/valu/reference.c

static wsh_float element_as(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *element) {
    return (wsh_float){format, wsh_zext(terms, element, wsh_fp_width(format))};
}

const wsh_term *wsh_float_input(wsh_terms *terms, const wsh_input *input, const wsh_term *element) {
    if (!input->flush && !input->widen) return element;
    wsh_float x = element_as(terms, wsh_element_format(input->type), element);
    if (input->flush) x = wsh_float_convert(terms, (wsh_float_goal){x.format, {.flush = true}, false}, x);
    return input->widen ? wsh_float_widen(terms, &wsh_fp_f32, x).bits : x.bits;
}

static wsh_float apply_omod(wsh_terms *terms, const wsh_valu_op *op, wsh_float x) {
    wsh_float_goal goal = {x.format, op->rules.rounding, false};
    goal.rounding.flush = true;
    return wsh_float_choose(terms, wsh_float_is_tiny(terms, wsh_without_payload(terms, x)),
                            wsh_float_constant(terms, x.format, wsh_fp_zero(false)),
                            wsh_float_ldexp(terms, goal, x, wsh_power(terms, op->output.omod)));
}

static wsh_float apply_clamp(wsh_terms *terms, const wsh_valu_op *op, wsh_float x) {
    const wsh_float zero = wsh_float_constant(terms, x.format, wsh_fp_zero(false));
    const wsh_float one = wsh_float_constant(terms, x.format, wsh_fp_from_integer(1));
    const wsh_float value = wsh_without_payload(terms, x);
    const wsh_float capped = wsh_float_choose(terms, wsh_ult(terms, value.bits, one.bits), value, one);
    return wsh_float_choose(terms, wsh_float_is_nan(terms, value), op->output.clamps_nan ? zero : x,
                            wsh_float_choose(terms, wsh_float_sign(terms, value), zero, capped));
}

const wsh_term *wsh_float_output(wsh_terms *terms, const wsh_valu_op *op, const wsh_term *element) {
    if (!op->output.omod && !op->output.clamps) return element;
    wsh_float x = element_as(terms, op->rules.result_format, element);
    if (op->output.omod) x = apply_omod(terms, op, x);
    if (op->output.clamps) x = apply_clamp(terms, op, x);
    return wsh_zext(terms, x.bits, element->width);
}
