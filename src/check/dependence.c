// How each instruction's result depends on its sources, for the check of unwritten values. The opcode's
// formula tells most of it.
#include "check/checker.h"

#include "isa/formula.h"

// A truth table is the operation applied to these. For a saveexec, B is EXEC.
enum { A = 0xc, B = 0xa, ALL_ROWS = 0xf, NOT_LOGIC = -1 };

static const wsh_node *operand_of(const wsh_node *node, unsigned index) {
    return &wsh_nodes[node->operands[index]];
}

// The term, without the steps that only cut a value to its operand's width.
static const wsh_node *bare(const wsh_node *node) {
    while ((node->operation == WSH_NODE_low_bits || node->operation == WSH_NODE_low_signed) &&
           node->bits >= 32)
        node = operand_of(node, 0);
    return node;
}

static bool is_input(const wsh_node *node, wsh_formula_place place) {
    return bare(node)->operation == WSH_NODE_input && bare(node)->value == place;
}

// What the formula computes: for a saveexec, the new EXEC. Null if there is no formula.
static const wsh_node *result_of(const wsh_site *site) {
    const wsh_formula *formula = wsh_formula_of(site->inst.variant);
    if (!formula) return NULL;
    const wsh_assignment *assignment = &wsh_assignments[formula->first_assignment];
    while (wsh_formula_writes(formula, exec) && assignment->place != WSH_PLACE_exec) assignment++;
    return bare(&wsh_nodes[assignment->node]);
}

static int truth_table(const wsh_node *node, unsigned width) {
    node = bare(node);
    if (is_input(node, WSH_PLACE_a)) return A;
    if (is_input(node, WSH_PLACE_b) || is_input(node, WSH_PLACE_exec)) return B;
    if (node->operation == WSH_NODE_constant) return ~node->value & wsh_ones(width) ? NOT_LOGIC : ALL_ROWS;
    if (node->operand_count != 2) return NOT_LOGIC;
    const int x = truth_table(operand_of(node, 0), width), y = truth_table(operand_of(node, 1), width);
    if (x == NOT_LOGIC || y == NOT_LOGIC) return NOT_LOGIC;
    switch (node->operation) {
    case WSH_NODE_bit_and: return x & y;
    case WSH_NODE_bit_or: return x | y;
    case WSH_NODE_bit_xor: return x ^ y;
    default: return NOT_LOGIC;
    }
}

// Only scalar registers are followed bit by bit. An immediate may be extended, and so is no plain source.
static int scalar_logic(const wsh_site *site, const wsh_node *result) {
    const unsigned width = wsh_type_bits(wsh_inst_operand(&site->inst, WSH_DST).type);
    const bool is_scalar = site->traits & WSH_IS_SALU && !(site->traits & WSH_IS_RELATIVE);
    if (!result || !is_scalar || wsh_inst_has_field(&site->inst, WSH_FIELD_simm16)) return NOT_LOGIC;
    return truth_table(result, width);
}

// The usual ways to make zero, or all ones, from any register: x ^ x, x - x, x == x and x != x.
static bool cancels_itself(const wsh_site *site, const wsh_node *result) {
    const wsh_range a = site->operands[WSH_SRC0], b = site->operands[WSH_SRC1];
    if (!result || !a.count || !b.count || a.first != b.first) return false;
    if (result->operation == WSH_NODE_bit_xor && operand_of(result, 1)->operation == WSH_NODE_constant)
        result = bare(operand_of(result, 0));
    const bool cancels = result->operation == WSH_NODE_bit_xor || result->operation == WSH_NODE_subtract ||
                         result->operation == WSH_NODE_equal;
    return cancels && is_input(operand_of(result, 0), WSH_PLACE_a) &&
           is_input(operand_of(result, 1), WSH_PLACE_b);
}

static bool picks_a_source(const wsh_node *result) {
    if (!result || result->operation != WSH_NODE_choose) return false;
    const wsh_node *condition = operand_of(result, 0), *x = operand_of(result, 1), *y = operand_of(result, 2);
    return is_input(condition, WSH_PLACE_scc)
               ? is_input(x, WSH_PLACE_a) && is_input(y, WSH_PLACE_b)
               : is_input(condition, WSH_PLACE_c) && is_input(x, WSH_PLACE_b) && is_input(y, WSH_PLACE_a);
}

static bool is_packed(wsh_type type) { return type >= WSH_U16X2 && type <= WSH_BF16X2; }

static bool takes_parts(const wsh_site *site) {
    const bool packs = is_packed(wsh_inst_operand(&site->inst, WSH_DST).type) &&
                       !is_packed(wsh_inst_operand(&site->inst, WSH_SRC0).type);
    return packs || wsh_trait(&site->inst, merges);
}

static wsh_dependence dependence_of(const wsh_site *site, const wsh_node *result) {
    const wsh_traits *traits = wsh_traits_of(site->inst.variant);
    if (cancels_itself(site, result)) return WSH_FROM_NOTHING;
    if (scalar_logic(site, result) != NOT_LOGIC) return WSH_FROM_LOGIC;
    if (takes_parts(site)) return WSH_FROM_ALL;
    if (traits->reads_lane) return WSH_FROM_READ_LANE;
    if (traits->selects_lane) return WSH_FROM_WRITE_LANE;
    if (wsh_is_permute(traits)) return WSH_FROM_OTHER_LANES;
    if (site->traits & WSH_IS_MEMORY) return WSH_FROM_MEMORY;
    if (site->traits & WSH_IS_CROSS_LANE) return WSH_FROM_OTHER_LANES;
    if (picks_a_source(result)) return WSH_FROM_SELECT;
    const bool copies = result && is_input(result, WSH_PLACE_a) && site->operands[WSH_DST].count == 2;
    return copies ? WSH_FROM_COPY : WSH_FROM_ANY;
}

static void prepare(wsh_site *site) {
    const wsh_node *result = result_of(site);
    site->dependence = dependence_of(site, result);
    site->truth_table = scalar_logic(site, result);
}

void wsh_unwritten_prepare(wsh_checker *checker, wsh_site *site) {
    WSH_EACH_TOUCH (touch, site) wsh_extent_add(&checker->named, touch->range);
    wsh_extent_add(&checker->named, site->operands[WSH_DST]);
    prepare(site);
    for (size_t i = 0; i < WSH_COUNT(site->halves) && site->halves[i]; i++) prepare(site->halves[i]);
}
