#include "explore/proof/condition.h"

static wsh_status compile(wsh_precondition *condition, const char *text, wsh_diag *diag) {
    WSH_TRY(wsh_parse_condition(&condition->start, text, &condition->term, diag));
    if (!wsh_circuit_init(&condition->circuit, condition->start.terms, condition->term))
        return wsh_no_memory(diag);
    if (condition->circuit.parts.count <= WSH_MAX_CONDITION_TERMS) return WSH_OK;
    return wsh_fail_as(diag, WSH_LIMIT, "the condition is too long: the limit is %d operands and operations",
                       WSH_MAX_CONDITION_TERMS);
}

wsh_precondition *wsh_condition_new(const wsh_wave *wave, const char *text, wsh_diag *diag) {
    wsh_precondition *condition = calloc(1, sizeof *condition);
    if (condition) condition->start = (wsh_start){.terms = wsh_terms_new(), .wave = wave, .lanes = 1};
    const wsh_status status =
        condition && condition->start.terms ? compile(condition, text, diag) : wsh_no_memory(diag);
    if (status == WSH_OK) return condition;
    wsh_condition_free(condition);
    return NULL;
}

void wsh_condition_free(wsh_precondition *condition) {
    if (!condition) return;
    wsh_circuit_release(&condition->circuit);
    wsh_start_release(&condition->start);
    free(condition);
}

bool wsh_condition_holds(const wsh_precondition *condition, const wsh_wave *wave, unsigned lane) {
    wsh_bits values[WSH_MAX_CONDITION_TERMS];
    const wsh_term_list parts = condition->circuit.parts;
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i]->kind == WSH_TERM_VARIABLE)
            values[i] = wsh_reg_value(
                wave, wsh_reg_of_cell(wave->target, wsh_name_of_input(parts.items[i]).cell), lane);
    return wsh_circuit_run(&condition->circuit, values);
}

bool wsh_condition_holds_throughout(const wsh_precondition *condition, const wsh_wave *wave) {
    for (unsigned lane = 0; lane < (condition->term->marks & WSH_VARIES_BY_LANE ? wave->lanes : 1); lane++)
        if (!wsh_condition_holds(condition, wave, lane)) return false;
    return true;
}

static bool add_conjuncts(wsh_term_list *list, const wsh_term *term) {
    if (term->kind != WSH_TERM_AND) return wsh_is_ones(term) || WSH_PUSH(*list, term);
    return add_conjuncts(list, term->args[0]) && add_conjuncts(list, term->args[1]);
}

// Bits of a cell's variable; none if the term is anything else.
typedef struct field {
    unsigned cell, low, width;
} field;

static field field_of(const wsh_term *term) {
    const bool is_slice = term->kind == WSH_TERM_EXTRACT;
    const wsh_input_name name = wsh_name_of_input(is_slice ? term->args[0] : term);
    if (name.kind != WSH_INPUT_CELL) return (field){0};
    return (field){name.cell, is_slice ? (unsigned)term->value : 0, term->width};
}

// Makes the bits of a field from `from` up those of `value`, or else copies of the bit below them.
static void fix(wsh_start *start, field bits, unsigned from, const wsh_bits *value) {
    wsh_terms *terms = start->terms;
    const unsigned low = bits.low + from, width = bits.width - from;
    for (unsigned lane = 0; from < bits.width && lane < start->lanes; lane++) {
        const wsh_term *old = wsh_initial(start, bits.cell, lane);
        const wsh_term *fixed = value ? wsh_constant(terms, width, *value)
                                      : wsh_sext(terms, wsh_slice(terms, old, low - 1, 1), width);
        wsh_set_initial(start, bits.cell, lane, wsh_insert(terms, old, low, fixed));
    }
}

// Where `fact` is x < high, and another says that x >= low.
static void fix_signs(wsh_start *start, wsh_term_list facts, const wsh_term *fact) {
    const wsh_term *x = fact->args[0], *high = fact->args[1];
    if (!high->value || high->value >> (x->width - 1)) return;
    for (size_t i = 0; i < facts.count; i++) {
        const wsh_term *other = facts.items[i]->kind == WSH_TERM_NOT ? facts.items[i]->args[0] : NULL;
        if (!other || other->kind != WSH_TERM_SLT || other->args[0] != x || !wsh_is_known(other->args[1]))
            continue;
        const wsh_bits low = other->args[1]->value,
                       depth = low >> (x->width - 1) ? ~low & wsh_all_ones(x->width) : 0;
        fix(start, field_of(x), wsh_bit_length((high->value - 1) | depth) + 1, NULL);
    }
}

// Whether x == y says that the field x is copies of the bit below it.
static bool is_extension(const wsh_term *x, const wsh_term *y) {
    const field top = field_of(x), sign = y->kind == WSH_TERM_SEXT ? field_of(y->args[0]) : (field){0};
    return top.width && sign.width && top.cell == sign.cell && top.low == sign.low + 1;
}

// Each change gives a cell a term that equals its variable wherever the facts hold.
static void learn(wsh_start *start, wsh_term_list facts, const wsh_term *fact) {
    const wsh_bits zero = 0, truth = fact->kind != WSH_TERM_NOT;
    fix(start, field_of(truth ? fact : fact->args[0]), 0, &truth);
    if (fact->kind != WSH_TERM_EQ && fact->kind != WSH_TERM_ULT && fact->kind != WSH_TERM_SLT) return;
    for (unsigned i = 0; i < 2 && fact->kind == WSH_TERM_EQ; i++)
        if (is_extension(fact->args[i], fact->args[!i])) fix(start, field_of(fact->args[i]), 0, NULL);
    const wsh_term *x = fact->args[0], *y = fact->args[1];
    if (!wsh_is_known(y)) return;
    if (fact->kind == WSH_TERM_EQ) fix(start, field_of(x), 0, &y->value);
    if (fact->kind == WSH_TERM_ULT) fix(start, field_of(x), wsh_bit_length(y->value - 1), &zero);
    if (fact->kind == WSH_TERM_SLT) fix_signs(start, facts, fact);
}

static const wsh_term *in_lane(const wsh_precondition *condition, wsh_start *start, unsigned lane) {
    const wsh_term *images[WSH_MAX_CONDITION_TERMS], *image = NULL;
    const wsh_term_list parts = condition->circuit.parts;
    for (size_t i = 0; i < parts.count; i++) {
        const wsh_term *part = parts.items[i], *args[WSH_MAX_ARGS] = {0};
        for (unsigned j = 0; j < part->arg_count; j++)
            args[j] = images[wsh_place_among(parts, part->args[j])];
        const bool is_cell = part->kind == WSH_TERM_VARIABLE;
        image = images[i] = is_cell ? wsh_initial(start, wsh_name_of_input(part).cell, lane)
                                    : wsh_rebuild(start->terms, part, args);
    }
    return image;
}

void wsh_assume_condition(const wsh_precondition *condition, wsh_start *start) {
    wsh_term_list facts = {0};
    bool fits = add_conjuncts(&facts, condition->term);
    for (size_t i = 0; i < facts.count; i++) learn(start, facts, facts.items[i]);
    WSH_RELEASE(facts);
    for (unsigned lane = 0; lane < start->lanes; lane++)
        fits &= add_conjuncts(&start->conditions, in_lane(condition, start, lane));
    if (!fits) wsh_give_up(start->terms, 1, "out of memory");
}
