#include "explore/shorten/constants.h"

#include "emu/element.h"
#include "fp/round.h"

enum { MOST_COMBINED = 4 }; // of the code's constants

typedef struct guesser {
    const wsh_shorten_goal *goal;
    wsh_type type;
    const wsh_fp_format *format;
    wsh_guesses *guesses;
} guesser;

static void guess(const guesser *self, uint64_t value, wsh_weight weight) {
    wsh_guesses *guesses = self->guesses;
    value &= wsh_ones(wsh_element_width(self->type) == 16 ? wsh_type_bits(self->type)
                                                          : wsh_element_width(self->type));
    size_t at = 0;
    while (at < guesses->count && guesses->list[at].value != value) at++;
    if (at == WSH_MOST_GUESSES || (at < guesses->count && guesses->list[at].weight <= weight)) return;
    guesses->count += at == guesses->count;
    guesses->list[at].value = value;
    guesses->list[at].weight = weight;
}

static uint64_t as_own_type(const guesser *self, const wsh_operand *operand) {
    const wsh_fp_format *format = wsh_element_format(operand->type);
    if (!format || !self->format || format == self->format) return operand->value;
    return wsh_fp_convert(self->format, format, operand->value, WSH_FP_NEAREST);
}

static bool is_number(const wsh_operand *operand) {
    return operand->kind == WSH_INLINE_CONSTANT || operand->kind == WSH_LITERAL ||
           operand->kind == WSH_IMMEDIATE;
}

// What two integer operations with constants may come to as one.
static void guess_combinations(const guesser *self, const uint64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t a = values[i];
        const uint64_t alone[] = {-a,
                                  ~a,
                                  a + 1,
                                  a - 1,
                                  a < 64 ? UINT64_C(1) << a : 0,
                                  a < 32 ? 32 - a : 0,
                                  a ? __builtin_ctzll(a) : 0};
        for (size_t k = 0; k < WSH_COUNT(alone); k++) guess(self, alone[k], WSH_POSSIBLE);
        for (size_t j = 0; j < i; j++) {
            const uint64_t b = values[j], both[] = {a + b, a - b, b - a, a * b, a | b, a & b, b | a << 16};
            for (size_t k = 0; k < WSH_COUNT(both); k++) guess(self, both[k], WSH_POSSIBLE);
        }
    }
}

static void guess_from_code(const guesser *self) {
    const wsh_sequence *sequence = self->goal->problem->sides[0];
    uint64_t values[MOST_COMBINED];
    size_t count = 0;
    for (size_t at = 0; at < sequence->count; at++)
        for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) {
            const wsh_operand *operand = &sequence->ops[at]->operands[role];
            if (!is_number(operand)) continue;
            const uint64_t value = as_own_type(self, operand);
            guess(self, value, WSH_LIKELY);
            if (wsh_is_pair(self->type)) guess(self, (value & UINT16_MAX) * 0x10001, WSH_POSSIBLE);
            if (self->format) guess(self, value ^ wsh_fp_sign_bit(self->format), WSH_POSSIBLE);
            if (count < MOST_COMBINED) values[count++] = value;
        }
    if (!self->format) guess_combinations(self, values, count);
}

// Where a field lies in an input, also as the scalar unit packs that into one operand.
static void guess_fields(const guesser *self) {
    for (size_t i = 0; i < self->goal->source_count; i++) {
        const uint32_t bits = self->goal->sources[i].telling_bits;
        if (!bits || bits == UINT32_MAX) continue;
        const unsigned low = __builtin_ctz(bits), width = 32 - __builtin_clz(bits) - low;
        guess(self, low, WSH_LIKELY);
        guess(self, width, WSH_LIKELY);
        guess(self, bits, WSH_POSSIBLE);
        guess(self, low | width << 16, WSH_POSSIBLE);
    }
}

// The offset and the slope of the sequence, were it a straight line.
static void guess_from_results(const guesser *self, wsh_wave *scratch) {
    const uint64_t at_zero = wsh_goal_at(self->goal, 0, scratch);
    const uint64_t at_one = wsh_goal_at(self->goal, self->format ? wsh_fp_one(self->format) : 1, scratch);
    guess(self, at_zero, WSH_LIKELY);
    guess(self, self->format ? at_one : at_one - at_zero, WSH_POSSIBLE);
}

void wsh_guess_constants(const wsh_shorten_goal *goal, wsh_type type, wsh_wave *scratch,
                         wsh_guesses *guesses) {
    const guesser self = {goal, type, wsh_element_format(type), guesses};
    guesses->count = 0;
    guess(&self, 0, WSH_LIKELY);
    if (self.format) {
        guess(&self, wsh_fp_one(self.format), WSH_LIKELY);
    } else {
        guess(&self, 1, WSH_POSSIBLE);
        guess(&self, UINT64_MAX, WSH_POSSIBLE);
        guess_fields(&self);
    }
    guess_from_results(&self, scratch);
    guess_from_code(&self);
}

bool wsh_is_neutral(wsh_type type, uint64_t value) {
    const wsh_fp_format *format = wsh_element_format(type);
    const uint64_t ones = wsh_ones(wsh_element_width(type));
    if (format) value &= ~wsh_fp_sign_bit(format);
    value &= ones;
    return value == 0 || value == ones || value == (format ? wsh_fp_one(format) : 1);
}
