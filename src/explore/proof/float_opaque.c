#include "explore/proof/float_opaque.h"

#include "emu/valu/primitives/primitives.h"

// All that the function can depend on: it is evaluated in an op that has nothing else.
typedef struct function {
    const wsh_node *node;
    const wsh_formula *formula;
    const wsh_target *target;
    const wsh_fp_format *source_format, *result_format;
    uint32_t mode;
    uint8_t direction, overflow;
    bool flush, quiets, is_e5m3, infinity_is_nan;
} function;

// A node's value: a real, or else an integer or the bits of a float.
typedef union value {
    wsh_fp_value real;
    uint64_t bits;
} value;

// The functions of functions.txt, each with the kind of its result and its arguments.
#define REAL(n) args[n].real
#define BITS(n) args[n].bits
#define EACH_FUNCTION(X)                                                                                     \
    X(real, unpack, BITS(0), BITS(1))                                                                        \
    X(real, from_integer, BITS(0))                                                                           \
    X(real, e8m0, BITS(0))                                                                                   \
    X(real, negate, REAL(0))                                                                                 \
    X(real, plus, REAL(0), REAL(1))                                                                          \
    X(real, product, REAL(0), REAL(1))                                                                       \
    X(real, fused, REAL(0), REAL(1), REAL(2))                                                                \
    X(real, unscaled, REAL(0), REAL(1))                                                                      \
    X(real, ldexp, REAL(0), BITS(1))                                                                         \
    X(real, round, REAL(0))                                                                                  \
    X(real, floor, REAL(0))                                                                                  \
    X(real, nearest_even, REAL(0))                                                                           \
    X(real, significand, REAL(0))                                                                            \
    X(real, two_over_pi, BITS(0), BITS(1))                                                                   \
    X(real, div_scale, BITS(0), BITS(1), BITS(2))                                                            \
    X(real, cube_major, BITS(0), BITS(1), BITS(2))                                                           \
    X(bits, round_result, REAL(0))                                                                           \
    X(bits, round_element, REAL(0))                                                                          \
    X(bits, round_randomly, REAL(0), BITS(1))                                                                \
    X(bits, to_integer, REAL(0))                                                                             \
    X(bits, exponent, REAL(0))                                                                               \
    X(bits, fract, REAL(0))                                                                                  \
    X(bits, rcp, REAL(0))                                                                                    \
    X(bits, rsq, REAL(0))                                                                                    \
    X(bits, sqrt, REAL(0))                                                                                   \
    X(bits, exp2, REAL(0))                                                                                   \
    X(bits, log2, REAL(0))                                                                                   \
    X(bits, sin, REAL(0))                                                                                    \
    X(bits, cos, REAL(0))                                                                                    \
    X(bits, tanh, REAL(0))                                                                                   \
    X(bits, finite, BITS(0))                                                                                 \
    X(bits, finite_or_zero, BITS(0))                                                                         \
    X(bits, is_scaled, BITS(0), BITS(1))                                                                     \
    X(bits, unscaling, BITS(0))                                                                              \
    X(bits, div_fixup, BITS(0), BITS(1), BITS(2))                                                            \
    X(bits, cube_face, BITS(0), BITS(1), BITS(2))                                                            \
    X(bits, cube_s, BITS(0), BITS(1), BITS(2))                                                               \
    X(bits, cube_t, BITS(0), BITS(1), BITS(2))                                                               \
    X(bits, dot, BITS(0), BITS(1), BITS(2))

#define DEFINE_CALL(kind, name, ...)                                                                         \
    static value call_##name(wsh_lane *lane, const value *args) {                                            \
        return (value){.kind = wsh_formula_##name(lane, __VA_ARGS__)};                                       \
    }
EACH_FUNCTION(DEFINE_CALL)

static wsh_bits evaluate(const wsh_term *term, const wsh_bits *args);

#define ROW(kind, function, ...)                                                                             \
    [WSH_NODE_##function] = {call_##function, {.name = #function, .evaluate = evaluate}},
static const struct {
    value (*call)(wsh_lane *lane, const value *args);
    wsh_primitive primitive;
} functions[WSH_NODE_COUNT] = {EACH_FUNCTION(ROW)};

static const wsh_node *operand_of(const wsh_node *node, unsigned index) {
    return &wsh_nodes[node->operands[index]];
}

// Takes an argument for each integer under the node, in the order in which `collect` met them.
static value value_of(wsh_lane *lane, const wsh_node *node, const wsh_bits **next) {
    value args[WSH_COUNT(node->operands)] = {0};
    for (unsigned i = 0; i < node->operand_count; i++) {
        const wsh_node *operand = operand_of(node, i);
        args[i] = operand->bits ? (value){.bits = (uint64_t)*(*next)++} : value_of(lane, operand, next);
    }
    switch (node->operation) {
    case WSH_NODE_constant: return (value){.real = wsh_fp_from_double(wsh_as_f64(node->value))};
    case WSH_NODE_format: return (value){.bits = node->value};
    case WSH_NODE_as_float: return args[0];
    case WSH_NODE_choose: return args[args[0].bits ? 1 : 2];
    default: return functions[node->operation].call(lane, args);
    }
}

static wsh_bits evaluate(const wsh_term *term, const wsh_bits *args) {
    const function *self = term->parameters;
    const wsh_traits traits = {.clamp_is_e5m3 = true, .infinity_is_nan = self->infinity_is_nan};
    const wsh_valu_op op = {
        .base.context.mode = self->mode,
        .traits = &traits,
        .formula = self->formula,
        .rules = {
            .target = self->target,
            .source_formats = {self->source_format},
            .result_format = self->result_format,
            .rounding = {.direction = self->direction, .overflow = self->overflow, .flush = self->flush},
            .quiets = self->quiets,
            .clamp = self->is_e5m3}};
    return value_of(&(wsh_lane){.rules = &op.rules, .op = &op}, self->node, &args).bits;
}

typedef struct application {
    const wsh_primitive
        *primitive; // only its name matters: that of the first function that is no mere conversion
    unsigned count;
    const wsh_term *args[WSH_MAX_ARGS];
} application;

// False if the node has a function that `value_of` lacks, or too many integers.
static bool collect(wsh_frame *frame, const wsh_node *node, application *found) {
    const wsh_operation operation = node->operation;
    const bool is_built_in = operation == WSH_NODE_constant || operation == WSH_NODE_format ||
                             operation == WSH_NODE_as_float || operation == WSH_NODE_choose;
    if (!is_built_in && !functions[operation].call) return false;
    if (!is_built_in && !found->primitive && operation != WSH_NODE_round_result &&
        operation != WSH_NODE_unpack)
        found->primitive = &functions[operation].primitive;
    for (unsigned i = 0; i < node->operand_count; i++) {
        const wsh_node *operand = operand_of(node, i);
        if (operand->bits && found->count < WSH_MAX_ARGS)
            found->args[found->count++] = wsh_integer_node(frame, operand, 64);
        else if (operand->bits || !collect(frame, operand, found))
            return false;
    }
    return true;
}

const wsh_term *wsh_opaque_node(wsh_frame *frame, const wsh_node *node, unsigned width) {
    const wsh_valu_op *op = frame->op;
    application found = {0};
    if (!collect(frame, node, &found))
        return wsh_give_up(frame->terms, width, "`%s` is not modelled", wsh_string(op->formula->text));
    if (!found.primitive) found.primitive = &functions[WSH_NODE_unpack].primitive;

    function self;
    memset(&self, 0, sizeof self);
    self.node = node;
    self.formula = op->formula;
    self.target = op->rules.target;
    self.source_format = op->rules.source_formats[0];
    self.result_format = op->rules.result_format;
    self.mode = op->base.context.mode;
    self.direction = op->rules.rounding.direction;
    self.overflow = op->rules.rounding.overflow;
    self.flush = op->rules.rounding.flush;
    self.quiets = op->rules.quiets;
    self.is_e5m3 = op->rules.clamp && op->traits->clamp_is_e5m3;
    self.infinity_is_nan = op->traits->infinity_is_nan;
    return wsh_apply(frame->terms, found.primitive, &self, sizeof self, width, found.count, found.args);
}
