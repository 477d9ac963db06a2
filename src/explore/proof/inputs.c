#include "explore/proof/inputs.h"

#include "explore/proof/store.h"

enum { KIND_AT = 112, LANE_BITS = 8 };

static const char fixed_topic, ballot_topic, lane_bit_topic;

static const wsh_term *input(wsh_start *start, unsigned width, wsh_input_kind kind, uint64_t number,
                             unsigned marks) {
    const size_t count = wsh_terms_count(start->terms);
    const wsh_term *variable = wsh_unknown(
        start->terms, width, (wsh_bits)marks << WSH_MARKS_AT | (wsh_bits)kind << KIND_AT | number);
    const bool is_listed = variable->id < count || WSH_PUSH(start->variables, variable);
    return is_listed ? variable : wsh_give_up(start->terms, width, "out of memory");
}

wsh_input_name wsh_name_of_input(const wsh_term *term) {
    if (term->kind != WSH_TERM_VARIABLE) return (wsh_input_name){0};
    const wsh_input_kind kind = (uint8_t)(term->value >> KIND_AT);
    if (kind != WSH_INPUT_CELL && kind != WSH_INPUT_LANE_BIT) return (wsh_input_name){.kind = kind};
    return (wsh_input_name){kind, (uint32_t)term->value >> LANE_BITS, (uint8_t)term->value};
}

unsigned wsh_cell_of_reg(const wsh_target *target, wsh_reg reg, unsigned dword) {
    if (reg.file == WSH_REG_SCC) return WSH_CELL_SCC;
    if (!wsh_reg_has_lanes(reg)) return reg.index + dword;
    return WSH_CELL_VECTORS + (reg.file == WSH_REG_AGPR ? target->vgpr_count : 0) + reg.index + dword;
}

wsh_reg wsh_reg_of_cell(const wsh_target *target, unsigned cell) {
    if (cell == WSH_CELL_SCC) return (wsh_reg){WSH_REG_SCC, .dwords = 1};
    if (cell < WSH_CELL_VECTORS) return (wsh_reg){WSH_REG_SCALAR, .index = cell, .dwords = 1};
    const unsigned index = cell - WSH_CELL_VECTORS;
    if (index < target->vgpr_count) return (wsh_reg){WSH_REG_VGPR, .index = index, .dwords = 1};
    return (wsh_reg){WSH_REG_AGPR, .index = index - target->vgpr_count, .dwords = 1};
}

const wsh_term *wsh_cell_variable(wsh_start *start, unsigned cell, unsigned lane) {
    const bool is_vector = cell >= WSH_CELL_VECTORS;
    return input(start, cell == WSH_CELL_SCC ? 1 : 32, WSH_INPUT_CELL,
                 cell << LANE_BITS | (is_vector ? lane : 0), is_vector ? WSH_VARIES_BY_LANE : 0);
}

const wsh_term *wsh_initial(wsh_start *start, unsigned cell, unsigned lane) {
    if (cell >= WSH_SLOT_NULL && cell < WSH_CELL_SCC) return wsh_constant(start->terms, 32, 0);
    const wsh_term *variable = wsh_cell_variable(start, cell, lane);
    const wsh_term **fixed = wsh_term_memo(start->terms, &fixed_topic, variable, 0);
    return fixed && *fixed ? *fixed : variable;
}

void wsh_set_initial(wsh_start *start, unsigned cell, unsigned lane, const wsh_term *term) {
    const wsh_term **fixed =
        wsh_term_memo(start->terms, &fixed_topic, wsh_cell_variable(start, cell, lane), 0);
    if (fixed) *fixed = term;
}

void wsh_start_release(wsh_start *start) {
    wsh_terms_free(start->terms);
    WSH_RELEASE(start->conditions);
    WSH_RELEASE(start->variables);
}

const wsh_term *wsh_lane_number(wsh_start *start, unsigned lane) {
    if (start->lanes > 1) return wsh_constant(start->terms, 32, lane);
    const unsigned width = wsh_bit_length(start->wave->lanes - 1);
    return wsh_zext(start->terms, input(start, width, WSH_INPUT_LANE, 0, WSH_VARIES_BY_LANE), 32);
}

// The bit that the one lane's number picks.
static const wsh_term *picked_bit(wsh_start *start, const wsh_term *mask) {
    const wsh_term *number =
        wsh_slice(start->terms, wsh_lane_number(start, 0), 0, wsh_bit_length(mask->width - 1));
    return wsh_slice(start->terms, wsh_lshr(start->terms, mask, number), 0, 1);
}

static const wsh_term *initial_mask(wsh_start *start, unsigned cell) {
    const wsh_term *low = wsh_cell_variable(start, cell, 0);
    return start->wave->lanes == 64 ? wsh_concat(start->terms, wsh_cell_variable(start, cell + 1, 0), low)
                                    : low;
}

static const wsh_term *balloted_bit(wsh_start *start, const wsh_term *variable) {
    const wsh_term **bit = wsh_term_memo(start->terms, &ballot_topic, variable, 0);
    return bit && *bit ? *bit : wsh_constant(start->terms, 1, 0);
}

// The one lane's bit of a word, supposing that the word is the half of a mask in which that lane lies.
static const wsh_term *word_bit(wsh_start *start, const wsh_term *word, unsigned half);

static const wsh_term *find_word_bit(wsh_start *start, const wsh_term *word, unsigned half) {
    const bool is_half = word->kind == WSH_TERM_EXTRACT && word->value == (wsh_bits)32 * half;
    if (wsh_name_of_input(is_half ? word->args[0] : word).kind == WSH_INPUT_BALLOT)
        return balloted_bit(start, is_half ? word->args[0] : word);
    const wsh_input_name name = wsh_name_of_input(word);
    if (name.kind == WSH_INPUT_CELL && (start->wave->lanes == 32 || name.cell % 2 == half))
        return input(start, 1, WSH_INPUT_LANE_BIT, (name.cell - half) << LANE_BITS, WSH_VARIES_BY_LANE);

    const wsh_term *args[3] = {word->arg_count ? word->args[0] : NULL};
    switch (word->kind) {
    case WSH_TERM_SEXT: return args[0];
    case WSH_TERM_NOT:
    case WSH_TERM_AND:
    case WSH_TERM_XOR:
    case WSH_TERM_ITE:
        for (unsigned i = word->kind == WSH_TERM_ITE; i < word->arg_count; i++)
            args[i] = word_bit(start, word->args[i], half);
        return wsh_rebuild(start->terms, word, args);
    default: return wsh_is_ones(word) ? wsh_constant(start->terms, 1, 1) : picked_bit(start, word);
    }
}

static const wsh_term *word_bit(wsh_start *start, const wsh_term *word, unsigned half) {
    const wsh_term **memo = wsh_term_memo(start->terms, &lane_bit_topic, word, half);
    if (memo && !*memo && wsh_descend(start->terms)) {
        *memo = find_word_bit(start, word, half);
        wsh_ascend(start->terms);
    }
    return memo && *memo ? *memo : picked_bit(start, word);
}

const wsh_term *wsh_bit_of_lane(wsh_start *start, const wsh_term *mask, unsigned lane) {
    wsh_terms *terms = start->terms;
    if (start->lanes > 1) return wsh_slice(terms, mask, lane, 1);
    const wsh_term *low = word_bit(start, wsh_slice(terms, mask, 0, 32), 0);
    if (start->wave->lanes == 32) return low;
    const wsh_term *high = word_bit(start, wsh_slice(terms, mask, 32, 32), 1);
    return wsh_ite(terms, wsh_slice(terms, wsh_lane_number(start, 0), 5, 1), high, low);
}

// Every lane works out the same term from its own inputs, so equal bits give equal ballots.
static const wsh_term *ballot_of(wsh_start *start, const wsh_term *bit, unsigned depth) {
    wsh_terms *terms = start->terms;
    const unsigned width = start->wave->lanes;
    if (!(bit->marks & WSH_VARIES_BY_LANE)) return wsh_sext(terms, bit, width);
    if (wsh_name_of_input(bit).kind == WSH_INPUT_LANE_BIT)
        return initial_mask(start, wsh_name_of_input(bit).cell);
    if (depth && (bit->kind == WSH_TERM_NOT || bit->kind == WSH_TERM_AND || bit->kind == WSH_TERM_XOR)) {
        const wsh_term *args[2];
        for (unsigned i = 0; i < bit->arg_count; i++) args[i] = ballot_of(start, bit->args[i], depth - 1);
        return wsh_rebuild(terms, bit, args);
    }
    const wsh_term *variable = input(start, width, WSH_INPUT_BALLOT, bit->id, WSH_HAS_BALLOT);
    const wsh_term **memo = wsh_term_memo(terms, &ballot_topic, variable, 0);
    if (memo) *memo = bit;
    return variable;
}

const wsh_term *wsh_ballot(wsh_start *start, const wsh_term *const *bits) {
    enum { DEPTH = 4 };
    if (start->lanes == 1) return ballot_of(start, bits[0], DEPTH);
    const wsh_term *mask = bits[0];
    for (unsigned lane = 1; lane < start->lanes; lane++) mask = wsh_concat(start->terms, bits[lane], mask);
    return mask;
}

const wsh_term *wsh_guess_of(wsh_start *start, const wsh_term *variable) {
    const wsh_input_name name = wsh_name_of_input(variable);
    if (name.kind == WSH_INPUT_LANE_BIT) return picked_bit(start, initial_mask(start, name.cell));
    return name.kind == WSH_INPUT_BALLOT
               ? wsh_sext(start->terms, balloted_bit(start, variable), variable->width)
               : NULL;
}

const wsh_term *wsh_definition_of(wsh_start *start, const wsh_term *variable) {
    if (wsh_name_of_input(variable).kind == WSH_INPUT_BALLOT)
        return wsh_eq(start->terms, picked_bit(start, variable), balloted_bit(start, variable));
    return wsh_eq(start->terms, variable, wsh_guess_of(start, variable));
}
