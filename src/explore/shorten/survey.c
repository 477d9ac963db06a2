#include "explore/shorten/survey.h"

#include "base/parallel.h"
#include "emu/element.h"
#include "isa/formula.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

// How many instructions of one form are tried. Modifiers mostly fold into an opcode that is in the code
// already, and seldom into one that works on other types.
static const unsigned budgets[] = {
    [WSH_IN_THE_CODE] = 60000, [WSH_ON_ITS_TYPES] = 8000, [WSH_UNRELATED] = 500};

enum { MOST_FORMATS = 8 };

typedef struct survey {
    const wsh_shorten_goal *goal;
    wsh_guesses guesses[WSH_TYPE_COUNT];
    unsigned types;     // that the code works on, as types_of gives them
    wsh_match *matches; // MOST_FORMATS places for each opcode
    atomic_uint next_opcode;
    atomic_uint_fast64_t tried;
    atomic_int stopped; // a wsh_status
} survey;

static unsigned type_bit(wsh_contents contents) {
    if (!contents.count || contents.bits == 1) return 0;
    return 1U << (wsh_holds_floats(contents) ? contents.type : WSH_AS_unsigned);
}

// A bit for each wsh_number_type of its operands, with all integers as one.
static unsigned types_of(const wsh_variant *variant) {
    const wsh_formula *formula = wsh_formula_of(variant);
    if (!formula) return 0;
    unsigned types = type_bit(formula->result);
    for (size_t i = 0; i < WSH_COUNT(formula->sources); i++) types |= type_bit(formula->sources[i]);
    return types;
}

static wsh_kinship kinship_of(const survey *self, const wsh_inst *inst) {
    const wsh_shorten_goal *goal = self->goal;
    for (size_t at = 0; at < goal->code.count; at++)
        if (goal->code.insts[at]->opcode->plain == inst->opcode->id) return WSH_IN_THE_CODE;
    const wsh_fp_format *wanted = wsh_packing_of(goal->problem->outputs.uses[0].type).format;
    const bool gives_type = wsh_element_format(wsh_inst_operand(inst, WSH_DST).type) == wanted;
    return gives_type && !(types_of(inst->variant) & ~self->types) ? WSH_ON_ITS_TYPES : WSH_UNRELATED;
}

// Of the scalar opcodes, those without a formula steer the program.
static bool is_arithmetic(const wsh_variant *variant) {
    const wsh_opcode_group group = wsh_opcodes[variant->opcode].group;
    const wsh_formula *formula = wsh_formula_of(variant);
    return group == WSH_GROUP_valu ||
           (group == WSH_GROUP_salu && formula && !wsh_formula_writes(formula, jump));
}

static void search_opcode(survey *self, const wsh_variant *variant, wsh_form *form, wsh_wave *scratch) {
    wsh_match *matches = &self->matches[(size_t)variant->opcode * MOST_FORMATS];
    unsigned shortest = UINT_MAX;
    uint64_t tried = 0;
    for (unsigned i = 0; i < WSH_MIN(wsh_variant_format_count(variant), MOST_FORMATS); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        if (format->size > shortest || !wsh_form_init(form, self->goal, self->guesses, variant, format))
            continue;
        const wsh_kinship kinship = kinship_of(self, &form->blank);
        const wsh_status status =
            wsh_find_match(self->goal, form, budgets[kinship], scratch, &matches[i], &tried);
        if (status != WSH_OK) self->stopped = status;
        matches[i].kinship = kinship;
        if (matches[i].inst.size) shortest = WSH_MIN(shortest, matches[i].inst.size);
    }
    self->tried += tried;
}

static void work(void *context, unsigned worker) {
    survey *self = context;
    const wsh_equiv_options *options = &self->goal->options;
    wsh_form *form = malloc(sizeof *form);
    wsh_wave *scratch = wsh_wave_clone(self->goal->wave, NULL);
    if (!form || !scratch) self->stopped = WSH_NO_MEMORY;
    while (!self->stopped) {
        const unsigned id = atomic_fetch_add(&self->next_opcode, 1);
        if (id >= WSH_OPCODE_COUNT) break;
        const wsh_variant *variant = wsh_variant_of(self->goal->wave->target, id);
        if (!variant || !is_arithmetic(variant)) continue;
        search_opcode(self, variant, form, scratch);
        if (worker == 0 && options->progress && !options->progress(options->context, id, WSH_OPCODE_COUNT))
            self->stopped = WSH_INTERRUPTED;
    }
    wsh_wave_free(scratch);
    free(form);
}

static int plainer_first(const void *first, const void *second) {
    const wsh_match *a = first, *b = second;
    const unsigned keys[][2] = {
        {a->inst.size, b->inst.size},
        {a->modifier_count, b->modifier_count},
        {a->source_count, b->source_count},
        {a->result_count, b->result_count},
        {a->filler_count, b->filler_count},
        {a->kinship, b->kinship},
        {a->weight, b->weight},
        {a->inst.opcode->id, b->inst.opcode->id},
        {a->inst.format->suffix, b->inst.format->suffix},
    };
    for (size_t i = 0; i < WSH_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static wsh_status prepare(survey *self, wsh_diag *diag) {
    const wsh_shorten_goal *goal = self->goal;
    wsh_wave *scratch = wsh_wave_clone(goal->wave, diag);
    if (!scratch) return WSH_NO_MEMORY;
    for (wsh_type type = WSH_B16; type < WSH_MASK; type++)
        wsh_guess_constants(goal, type, scratch, &self->guesses[type]);
    wsh_wave_free(scratch);
    for (size_t at = 0; at < goal->code.count; at++) self->types |= types_of(goal->code.insts[at]->variant);
    return WSH_OK;
}

wsh_status wsh_survey(const wsh_shorten_goal *goal, wsh_matches *matches, wsh_diag *diag) {
    const size_t places = (size_t)WSH_OPCODE_COUNT * MOST_FORMATS;
    *matches = (wsh_matches){.list = calloc(places, sizeof(wsh_match))};
    if (!matches->list) return wsh_no_memory(diag);
    survey self = {.goal = goal, .matches = matches->list};
    WSH_TRY(prepare(&self, diag));
    wsh_parallel(wsh_thread_count(goal->options.threads), work, &self);
    if (self.stopped == WSH_INTERRUPTED)
        return wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted in the search");
    if (self.stopped) return wsh_no_memory(diag);

    matches->tried = self.tried;
    for (size_t i = 0; i < places; i++)
        if (matches->list[i].inst.size) matches->list[matches->count++] = matches->list[i];
    qsort(matches->list, matches->count, sizeof(wsh_match), plainer_first);
    return WSH_OK;
}
