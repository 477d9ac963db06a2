#include "explore/proof/points.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "explore/proof/inputs.h"

#include <stdatomic.h>

bool wsh_circuit_init(wsh_circuit *circuit, wsh_terms *terms, const wsh_term *term) {
    const wsh_term_list parts = wsh_terms_under(terms, &term, 1);
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++) count += parts.items[i]->arg_count;
    *circuit = (wsh_circuit){parts, calloc(count + 1, sizeof *circuit->operands)};
    if (!circuit->operands) wsh_give_up(terms, 1, "out of memory");
    uint32_t *operand = circuit->operands;
    for (size_t i = 0; operand && i < parts.count; i++)
        for (unsigned j = 0; j < parts.items[i]->arg_count; j++)
            *operand++ = (uint32_t)wsh_place_among(parts, parts.items[i]->args[j]);
    return !wsh_why_given_up(terms);
}

void wsh_circuit_release(wsh_circuit *circuit) {
    WSH_RELEASE(circuit->parts);
    free(circuit->operands);
}

wsh_bits wsh_circuit_run(const wsh_circuit *circuit, wsh_bits *values) {
    const uint32_t *operand = circuit->operands;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        wsh_bits args[WSH_MAX_ARGS];
        for (unsigned j = 0; j < part->arg_count; j++) args[j] = values[*operand++];
        if (part->kind != WSH_TERM_VARIABLE) values[i] = wsh_operate(part, args);
    }
    return values[circuit->parts.count - 1];
}

static wsh_bits draw_value(const wsh_circuit *circuit, wsh_random *random, wsh_bits previous) {
    static const uint32_t edges[] = {0,          1,          2,          0x7f,       0x80,       0x7fff,
                                     0x8000,     0xffff,     0x800000,   0x3c003c00, 0x3f800000, 0x7c007c00,
                                     0x7f800000, 0x7fc00000, 0x7ff00000, 0x7fffffff, 0x80000000, 0xffffffff};
    const uint64_t choice = wsh_random_next(random), bits = wsh_random_next(random);
    const wsh_term *other = circuit->parts.items[bits % circuit->parts.count];
    switch (choice % 8) {
    case 0: return edges[bits % WSH_COUNT(edges)];
    case 1: return -(wsh_bits)(bits & 1);
    case 2: return previous;
    case 3: return (uint32_t)bits >> choice / 8 % 32;
    case 4:
        return wsh_is_known(other) ? other->value + choice / 8 % 3 - 1
                                   : ~(wsh_bits)((uint32_t)bits >> choice / 8 % 32);
    default: return (wsh_bits)choice << 64 | bits;
    }
}

void wsh_circuit_draw(const wsh_circuit *circuit, wsh_random *random, wsh_bits *values) {
    const bool has_all_lanes_on = wsh_random_next(random) % 2;
    wsh_bits previous = 0;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        if (part->kind != WSH_TERM_VARIABLE) continue;
        const bool is_exec = wsh_name_of_input(part).cell / 2 == WSH_SLOT_EXEC / 2;
        previous = is_exec && has_all_lanes_on ? ~(wsh_bits)0 : draw_value(circuit, random, previous);
        values[i] = previous & wsh_all_ones(part->width);
    }
}

static void fill_model(const wsh_circuit *circuit, const wsh_bits *values, wsh_model *model) {
    for (size_t i = 0; i < circuit->parts.count; i++)
        if (wsh_is_unknown(circuit->parts.items[i])) wsh_model_set(model, circuit->parts.items[i], values[i]);
}

wsh_answer wsh_try_some(const wsh_query *query, uint64_t seed, wsh_model *model) {
    enum { EFFORT = 1 << 19, FEWEST_POINTS = 16, MOST_POINTS = 2048 };
    wsh_circuit circuit;
    wsh_bits *values = wsh_circuit_init(&circuit, query->terms, query->assertion)
                           ? calloc(circuit.parts.count, sizeof *values)
                           : NULL;
    const size_t points =
        values ? WSH_MIN(FEWEST_POINTS + EFFORT / circuit.parts.count, (size_t)MOST_POINTS) : 0;
    wsh_random random = {seed, 0};
    bool is_met = false;
    for (size_t point = 0; point < points && !is_met; point++) {
        wsh_circuit_draw(&circuit, &random, values);
        is_met = wsh_circuit_run(&circuit, values);
    }
    if (is_met) fill_model(&circuit, values, model);
    free(values);
    wsh_circuit_release(&circuit);
    return is_met ? WSH_SAT : WSH_UNDECIDED;
}

wsh_bits wsh_bits_read(const wsh_circuit *circuit, const wsh_term *variable) {
    wsh_bits read =
        circuit->parts.items[circuit->parts.count - 1] == variable ? wsh_all_ones(variable->width) : 0;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        for (unsigned j = 0; j < part->arg_count; j++)
            if (part->args[j] == variable)
                read |= part->kind == WSH_TERM_EXTRACT ? wsh_all_ones(part->width) << part->value
                                                       : wsh_all_ones(variable->width);
    }
    return read;
}

unsigned wsh_input_bits(const wsh_circuit *circuit) {
    unsigned count = 0;
    for (size_t i = 0; i < circuit->parts.count && count <= WSH_MAX_WIDTH; i++) {
        const wsh_term *part = circuit->parts.items[i];
        if (part->kind == WSH_TERM_VARIABLE)
            count += wsh_count_ones(wsh_bits_read(circuit, part));
        else if (wsh_is_unknown(part))
            count += WSH_MAX_WIDTH + 1;
    }
    return count;
}

enum { MOST_COUNTED_BITS = 32, CHUNK = 1024 };

// Inputs are numbered, and the lowest number that meets the assertion wins, whatever the timing.
typedef struct count {
    const wsh_query *query;
    const wsh_circuit *circuit;
    double deadline;
    unsigned bits;
    struct {
        size_t part;
        unsigned bit;
    } digits[MOST_COUNTED_BITS];
    atomic_uint_fast64_t next, first_met;
    atomic_int answer; // WSH_UNSAT until the count is cut short
} count;

static bool meets(const count *self, uint64_t number, wsh_bits *values) {
    for (unsigned i = 0; i < self->bits; i++) values[self->digits[i].part] = 0;
    WSH_EACH_BIT (i, number) values[self->digits[i].part] |= (wsh_bits)1 << self->digits[i].bit;
    return wsh_circuit_run(self->circuit, values);
}

static void count_chunks(void *context, unsigned worker) {
    count *self = context;
    wsh_bits *values = calloc(self->circuit->parts.count, sizeof *values);
    if (!values) self->answer = WSH_UNDECIDED;
    while (values && self->answer == WSH_UNSAT) {
        uint64_t number = atomic_fetch_add(&self->next, CHUNK);
        const uint64_t end = WSH_MIN(number + CHUNK, UINT64_C(1) << self->bits);
        if (number >= end || number > self->first_met) break;
        while (number < end && !meets(self, number, values)) number++;
        if (number < end) wsh_lower_to(&self->first_met, number);
        if (worker == 0 && !self->query->carries_on(self->query->context)) self->answer = WSH_CANCELLED;
        if (worker == 0 && self->answer == WSH_UNSAT && wsh_seconds() > self->deadline)
            self->answer = WSH_UNDECIDED;
    }
    free(values);
}

wsh_answer wsh_try_all(const wsh_query *query, const wsh_circuit *circuit, unsigned threads,
                       wsh_model *model) {
    count self = {query, circuit, wsh_seconds() + query->seconds, .first_met = UINT64_MAX,
                  .answer = WSH_UNSAT};
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        const wsh_bits read = part->kind == WSH_TERM_VARIABLE ? wsh_bits_read(circuit, part) : 0;
        for (unsigned bit = 0; bit < wsh_bit_length(read); bit++) {
            if (!(read >> bit & 1)) continue;
            self.digits[self.bits].part = i;
            self.digits[self.bits++].bit = bit;
        }
    }
    wsh_parallel(WSH_MIN(wsh_thread_count(threads), (UINT64_C(1) << self.bits) / CHUNK + 1), count_chunks,
                 &self);
    if (self.first_met == UINT64_MAX || self.answer == WSH_CANCELLED) return self.answer;
    wsh_bits *values = calloc(circuit->parts.count, sizeof *values);
    const bool is_met = values && meets(&self, self.first_met, values);
    if (is_met) fill_model(circuit, values, model);
    free(values);
    return is_met ? WSH_SAT : WSH_UNDECIDED;
}
