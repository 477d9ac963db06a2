#include "explore/shorten/match.h"

#include "asm/parse.h"
#include "emu/element.h"

#include <stdlib.h>

enum {
    HEAVIEST = 12,
    MOST_LESSONS = 8,
    SEARCH_SAMPLES = 2048,
    SEARCH_COST = 200,     // in instructions tried
    SOLVING_BUDGET = 1536, // for one literal: every value of each byte, and some second thoughts
    SOLVING_SAMPLES = 6,
};

typedef struct matcher {
    const wsh_shorten_goal *goal;
    const wsh_form *form;
    wsh_wave *scratch;
    wsh_match *match;
    uint64_t tried, limit;
    wsh_status status;
    bool is_over;

    // Counterexamples to the instructions that the goal's samples let through.
    size_t lesson_count;
    wsh_sample lessons[MOST_LESSONS];

    // The instruction so far.
    wsh_inst inst;
    wsh_choice chosen[WSH_MOST_SLOTS];
    unsigned modifier_count, weight;
} matcher;

static bool goes_on(const matcher *self) { return !self->is_over && self->tried < self->limit; }

static void fail(matcher *self, wsh_status status) {
    self->status = status;
    self->is_over = true;
}

static void flip(matcher *self, const uint32_t flips[WSH_FORM_WORDS]) {
    for (unsigned i = 0; i < WSH_FORM_WORDS; i++) self->inst.words[i] ^= flips[i];
}

// Returns false if the operands need two literals, as an instruction has only one.
static bool add_literal(const matcher *self, wsh_inst *inst) {
    const wsh_choice *first = NULL;
    for (size_t i = 0; i < self->form->slot_count; i++) {
        const wsh_choice *choice = &self->chosen[i];
        if (!choice->is_literal) continue;
        if (first && first->value != choice->value) return false;
        first = choice;
        const bool is_high_half = self->form->slots[i].item->type == WSH_F64;
        wsh_inst_set_literal(inst, is_high_half ? choice->value >> 32 : (uint32_t)choice->value, 4);
    }
    return true;
}

static bool has_side_effects(const wsh_shorten_goal *goal, const wsh_op *op) {
    const bool may_write_exec = goal->outputs.halves[WSH_REG_SCALAR][WSH_SLOT_EXEC];
    return op->implicit &
           (WSH_READS_M0 | WSH_WRITES_M0 | WSH_WRITES_MODE | (may_write_exec ? 0 : WSH_WRITES_EXEC));
}

// Returns null if the instruction so far cannot be run.
static wsh_op *prepare(matcher *self) {
    wsh_inst inst = self->inst;
    if (!add_literal(self, &inst)) return NULL;
    self->tried++;
    wsh_op *op = wsh_op_new(self->scratch, &inst, self->scratch->pc);
    if (!op) {
        fail(self, WSH_NO_MEMORY);
        return NULL;
    }
    self->is_over |= has_side_effects(self->goal, op);
    if (!self->is_over && !op->refusal) return op;
    free(op);
    return NULL;
}

static bool fits_all(const matcher *self, const wsh_op *op, const wsh_sample *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!wsh_sample_fits(&samples[i], self->goal, op, self->scratch)) return false;
    return true;
}

static void note_warning(void *context, const wsh_diag *warning) {
    (void)warning;
    *(bool *)context = true;
}

// What is listed is text, so it is the text's instruction that has to be right.
static bool reassemble(const wsh_inst *inst, wsh_inst *again) {
    char text[WSH_MAX_INST_TEXT];
    bool warned = false;
    wsh_scanner scanner = wsh_scan(text, wsh_inst_text(inst, text), NULL);
    const wsh_reporter warnings = {note_warning, &warned};
    return wsh_inst_encode(again, inst->target, &scanner, WSH_STRICT, &warnings, NULL) == WSH_OK && !warned;
}

static bool survives_search(matcher *self, const wsh_inst *inst) {
    const wsh_shorten_goal *goal = self->goal;
    wsh_equiv_options options = goal->options;
    options.samples = SEARCH_SAMPLES;
    options.threads = 1;
    options.progress = NULL;
    options.every_mode = false; // a lesson is for the wave's own mode
    wsh_verdict verdict;
    const wsh_status status =
        wsh_wave_equiv(goal->wave, goal->code, (wsh_inst_list){&inst, 1}, &options, &verdict, NULL);
    self->limit -= WSH_MIN(self->limit, SEARCH_COST);
    if (status == WSH_NO_MEMORY) fail(self, status);
    if (status != WSH_OK || verdict.equal) return status == WSH_OK;
    if (self->lesson_count == MOST_LESSONS) wsh_sample_release(&self->lessons[--self->lesson_count]);
    const wsh_status learned =
        wsh_sample_init(&self->lessons[self->lesson_count++], goal, verdict.counterexample, NULL);
    if (learned != WSH_OK) fail(self, learned);
    return false;
}

static void record(matcher *self, const wsh_inst *inst) {
    wsh_match *match = self->match;
    *match = (wsh_match){.inst = *inst, .modifier_count = self->modifier_count, .weight = self->weight};
    uint32_t named = 0;
    for (size_t i = 0; i < self->form->slot_count; i++) {
        const wsh_slot *slot = &self->form->slots[i];
        const wsh_choice *choice = &self->chosen[i];
        match->source_count += wsh_is_source_slot(slot);
        match->result_count += !wsh_is_source_slot(slot);
        if (choice->sources & named ||
            (choice->is_constant && wsh_is_neutral(slot->item->type, choice->value)))
            match->filler_count++;
        else if (choice->is_constant)
            match->constants[match->constant_count++] = choice->value;
        named |= choice->sources;
    }
    match->names_register = named;
    self->is_over = true;
}

static void try_instruction(matcher *self) {
    wsh_op *op = prepare(self);
    wsh_inst inst;
    if (op && fits_all(self, op, self->goal->samples, self->goal->sample_count) &&
        fits_all(self, op, self->lessons, self->lesson_count) && reassemble(&op->inst, &inst) &&
        survives_search(self, &inst))
        record(self, &inst);
    free(op);
}

// Tries each set of modifiers, from setting `first` on, that weighs exactly `weight`.
static void choose_modifiers(matcher *self, size_t first, unsigned weight) {
    if (!weight) try_instruction(self);
    for (size_t i = first; weight && i < self->form->setting_count && goes_on(self); i++) {
        const wsh_setting *setting = &self->form->settings[i];
        if (setting->weight > weight) continue;
        flip(self, setting->flips);
        self->modifier_count++;
        choose_modifiers(self, setting->next_modifier, weight - setting->weight);
        self->modifier_count--;
        flip(self, setting->flips);
    }
}

// Whether the slots from `first` on have room for the sources that are not named yet.
static bool can_name_rest(const matcher *self, size_t first, uint32_t named) {
    int missing = __builtin_popcount(self->goal->needed & ~named);
    for (size_t i = first; i < self->form->slot_count; i++)
        missing -= __builtin_popcount(self->form->slots[i].choices[0].sources);
    return missing <= 0;
}

static void choose_operands(matcher *self, size_t index, uint32_t named, unsigned weight) {
    if (!can_name_rest(self, index, named)) return;
    if (index == self->form->slot_count) {
        choose_modifiers(self, 0, weight);
        return;
    }
    const wsh_slot *slot = &self->form->slots[index];
    for (size_t i = 0; i < slot->count && slot->choices[i].weight <= weight && goes_on(self); i++) {
        const wsh_choice *choice = &slot->choices[i];
        const unsigned own = choice->weight + (choice->sources & named ? WSH_LIKELY : WSH_FREE);
        if (own > weight) continue;
        self->chosen[index] = *choice;
        flip(self, choice->flips);
        choose_operands(self, index + 1, named | choice->sources, weight - own);
        flip(self, choice->flips);
    }
}

// Tries the value in a slot. Returns the bits of the result that are wrong in any of a few samples.
static uint64_t try_literal(matcher *self, size_t index, uint64_t value, uint64_t telling) {
    const wsh_choice choice = wsh_choose_number(self->form, &self->form->slots[index], value);
    self->chosen[index] = choice;
    flip(self, choice.flips);
    wsh_op *op = prepare(self);
    uint64_t misses = op ? 0 : UINT64_MAX;
    for (size_t i = 0; i < WSH_MIN(self->goal->sample_count, SOLVING_SAMPLES) && !(misses & telling); i++)
        misses |= wsh_sample_misses(&self->goal->samples[i], self->goal, op, self->scratch);
    free(op);
    if (!misses) try_instruction(self);
    flip(self, choice.flips);
    return misses;
}

// In sums, products, masks and byte selectors, the low bytes of the result depend on only the low bytes of a
// constant. So that can be found a byte at a time.
static void solve_literal(matcher *self, size_t index, uint64_t known, unsigned known_bits) {
    const uint64_t telling = wsh_ones(known_bits + 8);
    const unsigned width = WSH_MIN(wsh_type_bits(self->form->slots[index].item->type), 32);
    for (uint64_t byte = 0; byte <= UINT8_MAX && known_bits < width && goes_on(self); byte++) {
        const uint64_t value = known | byte << known_bits;
        if (!(try_literal(self, index, value, telling) & telling))
            solve_literal(self, index, value, known_bits + 8);
    }
}

// Whether, with this value in a slot, the instruction sets some lanes of the goal's mask and no others.
static bool sets_part_of_mask(matcher *self, size_t index, uint64_t value) {
    const wsh_shorten_goal *goal = self->goal;
    self->chosen[index] = wsh_choose_number(self->form, &self->form->slots[index], value);
    flip(self, self->chosen[index].flips);
    wsh_op *op = prepare(self);
    flip(self, self->chosen[index].flips);
    uint64_t right = 0, wrong = 0;
    for (size_t i = 0; op && i < goal->sample_count && !wrong; i++) {
        const uint64_t wanted = wsh_reg_value(goal->samples[i].result, goal->problem->outputs.uses[0].reg, 0);
        const uint64_t misses = wsh_sample_misses(&goal->samples[i], goal, op, self->scratch);
        right |= wanted & ~misses;
        wrong |= misses & ~wanted;
    }
    free(op);
    return right && !wrong;
}

// In a test of classes, each bit of the constant adds lanes to the result.
static void solve_flags(matcher *self, size_t index) {
    uint64_t flags = 0;
    for (uint64_t flag = 1; flag <= UINT16_MAX; flag <<= 1)
        flags |= sets_part_of_mask(self, index, flag) ? flag : 0;
    try_literal(self, index, flags, UINT64_MAX);
}

// Gives every slot but `unknown` a register.
static void solve_beside_registers(matcher *self, size_t unknown, size_t index, uint32_t named) {
    if (index == self->form->slot_count) {
        self->limit = self->tried + SOLVING_BUDGET;
        if (self->goal->needed & ~named) return;
        if (self->form->slots[0].item->type == WSH_MASK)
            solve_flags(self, unknown);
        else
            solve_literal(self, unknown, 0, 0);
        return;
    }
    if (index == unknown) {
        solve_beside_registers(self, unknown, index + 1, named);
        return;
    }
    const wsh_slot *slot = &self->form->slots[index];
    for (size_t i = 0; i < slot->count && slot->choices[i].weight == WSH_FREE && !self->is_over; i++) {
        const wsh_choice *choice = &slot->choices[i];
        self->chosen[index] = *choice;
        flip(self, choice->flips);
        solve_beside_registers(self, unknown, index + 1, named | choice->sources);
        flip(self, choice->flips);
    }
}

wsh_status wsh_find_match(const wsh_shorten_goal *goal, const wsh_form *form, uint64_t budget,
                          wsh_wave *scratch, wsh_match *match, uint64_t *tried) {
    matcher self = {
        .goal = goal, .form = form, .scratch = scratch, .match = match, .limit = budget, .inst = form->blank};
    for (; self.weight <= HEAVIEST && goes_on(&self); self.weight++)
        choose_operands(&self, 0, 0, self.weight);
    self.weight = WSH_FAR_FETCHED;
    for (size_t i = 0; i < form->slot_count && !self.is_over; i++)
        if (form->slots[i].takes_any_number && !wsh_element_format(form->slots[i].item->type))
            solve_beside_registers(&self, i, 0, 0);
    while (self.lesson_count) wsh_sample_release(&self.lessons[--self.lesson_count]);
    *tried += self.tried;
    return self.status;
}
