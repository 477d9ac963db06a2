// Loads and stores of the symbolic machine, and whether two machines leave memory different.
#include "explore/proof/memory.h"

#include "base/random.h"
#include "emu/memory/data_bits.h"
#include "explore/proof/formula.h"

// Comparing takes each stored byte against each other of its lane.
enum { MAX_BYTES_OF_ONE_LANE = 1024, MAX_BYTES_OF_EACH_LANE = 128 };

typedef struct stored_byte {
    const wsh_term *happens, *value;
    wsh_byte_place place;
    const struct stored_byte *earlier; // of the same lane
    const wsh_op *store;
    unsigned index; // in that store's data, whose bytes are one array
} stored_byte;

struct wsh_symbolic_memory {
    const stored_byte *latest[WSH_MAX_LANES];
    unsigned count; // in each lane
    // By the kind of a load: a name for all the stores that it might see, or null if there are none.
    const wsh_term *histories[WSH_MEMORY_COUNT];
    unsigned stored, accessed; // a bit for each wsh_memory_trait
};

static const wsh_symbolic_memory untouched;

static const wsh_symbolic_memory *memory_of(const wsh_machine *machine) {
    return machine->memory ? machine->memory : &untouched;
}

uint8_t wsh_made_up_byte(wsh_location at) {
    return wsh_random_at(at.lane * WSH_SPACE_COUNT + at.space, at.address);
}

enum { OWN_VIEW = WSH_ADDRESS_ARG + 1 };

static wsh_bits make_up_contents(const wsh_term *term, const wsh_bits *args) {
    (void)term;
    return wsh_made_up_byte((wsh_location){args[WSH_SPACE_ARG], args[WSH_ADDRESS_ARG], args[WSH_OWNER_ARG]});
}

static wsh_bits take_own_view(const wsh_term *term, const wsh_bits *args) {
    (void)term;
    return args[OWN_VIEW];
}

const wsh_primitive wsh_first_contents = {.name = "memory", .evaluate = make_up_contents, .is_free = true};

// The byte at a place after the history that is its parameter. Its last argument is what it would be if no
// other lane had stored.
static const wsh_primitive later_contents = {
    .name = "stored_memory", .evaluate = take_own_view, .is_free = true};

// A history is the one that is its parameter, and one more store. Only its identity is ever used.
static const wsh_primitive history = {.name = "history", .evaluate = take_own_view, .is_free = true};

static const wsh_term *first_contents(wsh_terms *terms, const wsh_byte_place *place) {
    const wsh_term *args[] = {place->space, place->owner, place->address};
    return wsh_apply(terms, &wsh_first_contents, NULL, 0, 8, WSH_COUNT(args), args);
}

static const wsh_term *is_same_place(wsh_terms *terms, const wsh_byte_place *a, const wsh_byte_place *b) {
    if (a->flat && b->flat) return wsh_eq(terms, a->flat, b->flat);
    const wsh_term *same =
        wsh_and(terms, wsh_eq(terms, a->space, b->space), wsh_eq(terms, a->owner, b->owner));
    return wsh_is_zero(same) ? same : wsh_and(terms, same, wsh_eq(terms, a->address, b->address));
}

// What one lane's stores leave at a place, given that the bit `given` is set.
static const wsh_term *own_view(wsh_terms *terms, const stored_byte *latest, const wsh_byte_place *place,
                                const wsh_term *given) {
    const wsh_term *hits[MAX_BYTES_OF_ONE_LANE], *values[MAX_BYTES_OF_ONE_LANE];
    unsigned count = 0;
    for (const stored_byte *byte = latest; byte && !(count && wsh_is_ones(hits[count - 1]));
         byte = byte->earlier) {
        const wsh_term *same = is_same_place(terms, &byte->place, place);
        hits[count] = byte->happens == given ? same : wsh_and(terms, byte->happens, same);
        values[count] = byte->value;
        count += !wsh_is_zero(hits[count]);
    }
    const wsh_term *value = first_contents(terms, place);
    while (count--) value = wsh_ite(terms, hits[count], values[count], value);
    return value;
}

const wsh_term *wsh_byte_left(const wsh_machine *machine, unsigned lane, const wsh_byte_place *place) {
    return own_view(machine->terms, memory_of(machine)->latest[lane], place, NULL);
}

static wsh_memory_trait kind_of(const wsh_memory_op *op) {
    return op->is_scalar ? WSH_MEMORY_global : op->traits->memory;
}

static bool may_meet(wsh_memory_trait a, wsh_memory_trait b) {
    if (a == b || a == WSH_MEMORY_flat || b == WSH_MEMORY_flat) return true;
    return (a == WSH_MEMORY_buffer || b == WSH_MEMORY_buffer) && a != WSH_MEMORY_lds && b != WSH_MEMORY_lds;
}

static const wsh_term *load_byte(const wsh_machine *machine, const wsh_memory_op *op, unsigned lane,
                                 const wsh_byte_place *place, const wsh_term *is_on) {
    wsh_terms *terms = machine->terms;
    const wsh_symbolic_memory *memory = memory_of(machine);
    const wsh_term *before = memory->histories[kind_of(op)];
    if (!before) return first_contents(terms, place);
    // A scalar must not depend on the lane.
    const wsh_term *seen = own_view(terms, op->is_scalar ? NULL : memory->latest[lane], place, is_on);
    // A buffer can reach another lane's scratch.
    if (kind_of(op) == WSH_MEMORY_scratch && !(memory->stored & 1 << WSH_MEMORY_buffer)) return seen;
    const wsh_term *args[] = {place->space, place->owner, place->address, seen};
    return wsh_apply(terms, &later_contents, before, 0, 8, WSH_COUNT(args), args);
}

// What `bytes` make of one register of the destination, where it has a part in them.
static const wsh_term *loaded_word(wsh_terms *terms, const wsh_memory_op *op, const wsh_term *const *bytes,
                                   unsigned count) {
    const wsh_term *word = bytes[0];
    for (unsigned i = 1; i < WSH_MIN(count, 4U); i++) word = wsh_concat(terms, bytes[i], word);
    const unsigned width = op->part == WSH_REG_WHOLE || !wsh_packs_halves(op) ? 32 : 16;
    word = wsh_zext(terms, (op->extends_sign ? wsh_sext : wsh_zext)(terms, word, width), 32);
    return wsh_shl(terms, word, wsh_constant(terms, 32, op->part == WSH_REG_HIGH ? 16 : 0));
}

static void load(wsh_machine *machine, const wsh_memory_op *op, unsigned lane, const wsh_term *is_on) {
    wsh_terms *terms = machine->terms;
    const wsh_operand *destination = &op->op.operands[WSH_DST];
    wsh_byte_place places[WSH_MAX_ACCESS_BYTES];
    const wsh_term *bytes[WSH_MAX_ACCESS_BYTES];
    const unsigned count = wsh_place_access(machine, op, lane, is_on, places);
    const wsh_term *happens = wsh_and(terms, machine->path, is_on);
    for (unsigned i = 0; i < count; i++)
        bytes[i] = wsh_ite(terms, places[i].is_reached, load_byte(machine, op, lane, &places[i], happens),
                           wsh_constant(terms, 8, 0));
    for (unsigned dword = 0; 4 * dword < count; dword++) {
        const wsh_term *kept = wsh_constant(terms, 32, ~wsh_bits_replaced(op, dword));
        const wsh_term *old = wsh_given(terms, is_on, wsh_get_word(machine, destination, dword, lane));
        const wsh_term *word = loaded_word(terms, op, bytes + 4 * dword, count - 4 * dword);
        wsh_set_word(machine, destination, dword, lane, is_on,
                     wsh_or(terms, wsh_and(terms, old, kept), word));
    }
}

static const wsh_term *sent_byte(const wsh_machine *machine, const wsh_memory_op *op, unsigned lane,
                                 unsigned index, const wsh_term *is_on) {
    const bool is_second = index >= op->size;
    const wsh_operand *data = &op->op.operands[is_second ? WSH_DATA1 : WSH_DATA0];
    const unsigned byte = is_second ? index - op->size : index, shift = op->part == WSH_REG_HIGH ? 16 : 0;
    const wsh_term *word = wsh_given(machine->terms, is_on, wsh_get_word(machine, data, byte / 4, lane));
    return wsh_slice(machine->terms, word, shift + byte % 4 * 8, 8);
}

static void store(wsh_machine *machine, wsh_symbolic_memory *memory, const wsh_memory_op *op, unsigned lane,
                  const wsh_term *is_on) {
    wsh_terms *terms = machine->terms;
    wsh_byte_place places[WSH_MAX_ACCESS_BYTES];
    const unsigned count = wsh_place_access(machine, op, lane, is_on, places);
    if (lane == 0) memory->count += count;
    const unsigned limit = machine->start->lanes == 1 ? MAX_BYTES_OF_ONE_LANE : MAX_BYTES_OF_EACH_LANE;
    if (memory->count > limit) wsh_give_up(terms, 1, "each lane stores more than %u bytes", limit);
    stored_byte *bytes = wsh_terms_take(terms, count * sizeof *bytes);
    for (unsigned i = 0; bytes && !wsh_why_given_up(terms) && i < count; i++) {
        const wsh_term *happens = wsh_and(terms, wsh_and(terms, machine->path, is_on), places[i].is_reached);
        bytes[i] = (stored_byte){
            happens, sent_byte(machine, op, lane, i, is_on), places[i], memory->latest[lane], &op->op, i};
        memory->latest[lane] = &bytes[i];
        const wsh_term *args[] = {places[i].space, places[i].owner, places[i].address, bytes[i].value,
                                  happens};
        for (wsh_memory_trait kind = WSH_MEMORY_global; kind < WSH_MEMORY_COUNT; kind++)
            if (may_meet(kind, kind_of(op)))
                memory->histories[kind] =
                    wsh_apply(terms, &history, memory->histories[kind], 0, 1, WSH_COUNT(args), args);
    }
}

// Why an op of the memory family is not modelled, or null.
static const char *obstacle_to(const wsh_memory_op *op) {
    const wsh_traits *traits = op->traits;
    if (op->op.refusal) return op->op.refusal;
    if (traits->barrier || traits->effect == WSH_EFFECT_fence) return "its effect is on other waves";
    if (traits->tensor || op->with_lds) return "it copies between memory and LDS";
    if (!traits->access) return "it reads state that is not in a register";
    if (op->kind == WSH_ATOMIC) return "it is atomic";
    if (op->is_scalar && op->kind == WSH_STORE) return "it stores through the scalar cache";
    if (op->is_scalar && wsh_addresses(op, scratch)) return "it is a scalar load from scratch";
    if (traits->components) return "it converts a format";
    if (traits->addressing || traits->block || traits->transposition)
        return "it has an addressing mode of its own";
    return NULL;
}

void wsh_step_memory(wsh_machine *machine, const wsh_op *plain) {
    wsh_terms *terms = machine->terms;
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    if (op->traits->effect == WSH_EFFECT_none && !plain->refusal) return;
    if (wsh_is_permute(op->traits) && !plain->refusal) {
        wsh_step_permute(machine, op);
        return;
    }
    const char *obstacle = obstacle_to(op);
    if (obstacle) wsh_give_up(terms, 1, "%s is not modelled: %s", wsh_inst_mnemonic(&plain->inst), obstacle);
    wsh_symbolic_memory *memory = wsh_terms_take(terms, sizeof *memory);
    if (!memory || obstacle) return;
    *memory = *memory_of(machine);
    memory->accessed |= 1 << kind_of(op);
    memory->stored |= (op->kind == WSH_STORE) << kind_of(op);
    if (op->is_scalar) load(machine, op, 0, wsh_constant(terms, 1, 1));
    for (unsigned lane = 0; !op->is_scalar && lane < machine->start->lanes; lane++)
        if (op->kind == WSH_LOAD)
            load(machine, op, lane, wsh_lane_is_on(machine, lane));
        else
            store(machine, memory, op, lane, wsh_lane_is_on(machine, lane));
    machine->memory = memory;
}

// Nothing can read the scratch of a wave that has ended.
static const wsh_term *outlasts_code(const wsh_machine *machine, const wsh_byte_place *place) {
    wsh_terms *terms = machine->terms;
    const wsh_term *in_scratch =
        wsh_eq(terms, place->space, wsh_constant(terms, WSH_SPACE_BITS, WSH_SPACE_SCRATCH));
    return wsh_not(terms, wsh_and(terms, wsh_has_ended(machine), in_scratch));
}

static void refuse_scratch_by_two_names(const wsh_machine *a, const wsh_machine *b) {
    const unsigned accessed = memory_of(a)->accessed | memory_of(b)->accessed;
    if (wsh_has(a->start->wave->target, scratch_address_has_lane) && accessed & 1 << WSH_MEMORY_flat &&
        accessed & (1 << WSH_MEMORY_scratch | 1 << WSH_MEMORY_buffer))
        wsh_give_up(a->terms, 1, "how flat addresses reach scratch on this target is not modelled");
}

// The bytes of a stored float, which may differ between the sides where `is_tolerated` is set.
typedef struct leeway {
    const stored_byte *bytes;
    unsigned size;
    const wsh_term *is_tolerated;
} leeway;

typedef WSH_LIST(leeway) leeways;

// The float must still be there in the end, and agree with what the other side has in its place.
static leeway leeway_of(wsh_terms *terms, wsh_tolerance tolerance, const wsh_fp_format *format,
                        const stored_byte *bytes, const stored_byte *own, const stored_byte *other) {
    const unsigned size = wsh_fp_width(format) / 8;
    const wsh_term *remains = wsh_constant(terms, 1, 1), *value = NULL, *counterpart = NULL;
    for (const stored_byte *byte = bytes; byte < bytes + size; byte++) {
        const wsh_term *left = own_view(terms, own, &byte->place, byte->happens);
        const wsh_term *other_left = own_view(terms, other, &byte->place, byte->happens);
        remains = wsh_and(terms, remains, wsh_and(terms, byte->happens, wsh_eq(terms, left, byte->value)));
        value = value ? wsh_concat(terms, byte->value, value) : byte->value;
        counterpart = counterpart ? wsh_concat(terms, other_left, counterpart) : other_left;
    }
    const wsh_term *agrees =
        wsh_and(terms, remains, wsh_values_agree(terms, tolerance, format, value, counterpart));
    const wsh_term *is_cut = wsh_and(terms, bytes[0].happens, wsh_not(terms, bytes[size - 1].happens));
    return (leeway){bytes, size, wsh_or(terms, agrees, is_cut)};
}

static leeways leeways_of(wsh_terms *terms, const wsh_problem *problem, const stored_byte *const sides[2]) {
    leeways found = {0};
    for (size_t i = 0; i < problem->stored_floats.count; i++) {
        const wsh_stored_float *stored = &problem->stored_floats.items[i];
        for (unsigned side = 0; side < 2; side++)
            for (const stored_byte *byte = sides[side]; byte; byte = byte->earlier)
                if (byte->store == stored->store && byte->index == stored->first_byte &&
                    !WSH_PUSH(found, leeway_of(terms, problem->tolerance, stored->format, byte, sides[side],
                                               sides[!side])))
                    wsh_give_up(terms, 1, "out of memory");
    }
    return found;
}

static const wsh_term *may_differ(wsh_terms *terms, leeways floats, const wsh_byte_place *place) {
    const wsh_term *may = wsh_constant(terms, 1, 0);
    for (size_t i = 0; i < floats.count; i++)
        for (unsigned j = 0; j < floats.items[i].size; j++) {
            const wsh_term *is_in_float = is_same_place(terms, &floats.items[i].bytes[j].place, place);
            may = wsh_or(terms, may, wsh_and(terms, is_in_float, floats.items[i].is_tolerated));
        }
    return may;
}

static const wsh_term *stores_differ(const wsh_problem *problem, const wsh_machine *machine,
                                     const stored_byte *const sides[2]) {
    wsh_terms *terms = machine->terms;
    const wsh_term *differs = wsh_constant(terms, 1, 0);
    leeways floats = leeways_of(terms, problem, sides);
    for (unsigned side = 0; side < 2; side++)
        for (const stored_byte *byte = sides[side]; byte && !wsh_why_given_up(terms); byte = byte->earlier) {
            const wsh_term *same = wsh_eq(terms, own_view(terms, sides[0], &byte->place, byte->happens),
                                          own_view(terms, sides[1], &byte->place, byte->happens));
            if (!wsh_is_ones(same)) same = wsh_or(terms, same, may_differ(terms, floats, &byte->place));
            const wsh_term *counts = wsh_and(terms, byte->happens, outlasts_code(machine, &byte->place));
            differs = wsh_or(terms, differs, wsh_and(terms, counts, wsh_not(terms, same)));
        }
    WSH_RELEASE(floats);
    return differs;
}

const wsh_term *wsh_effects_differ(const wsh_problem *problem, const wsh_machine *a, const wsh_machine *b) {
    wsh_terms *terms = a->terms;
    refuse_scratch_by_two_names(a, b);
    if (wsh_why_given_up(terms)) return wsh_constant(terms, 1, 1);
    const wsh_term *differs = wsh_not(terms, wsh_eq(terms, a->ending, b->ending));
    for (unsigned lane = 0; lane < a->start->lanes; lane++) {
        const stored_byte *sides[] = {memory_of(a)->latest[lane], memory_of(b)->latest[lane]};
        differs = wsh_or(terms, differs, stores_differ(problem, a, sides));
    }
    return differs;
}

const wsh_term *wsh_memory_is_plain(const wsh_start *start, const wsh_term *assertion) {
    wsh_terms *terms = start->terms;
    const wsh_term *holds = start->is_aligned ? start->is_aligned : wsh_constant(terms, 1, 1);
    wsh_term_list parts = wsh_terms_under(terms, &assertion, 1);
    for (size_t i = 0; i < parts.count; i++) {
        const wsh_term *part = parts.items[i];
        if (part->primitive == &later_contents)
            holds = wsh_and(terms, holds, wsh_eq(terms, part, part->args[OWN_VIEW]));
    }
    WSH_RELEASE(parts);
    return holds;
}

static void assume(wsh_verdict *verdict, const wsh_op *op, const char *note) {
    if (op && verdict->caveat_count < WSH_MAX_VERDICT_CAVEATS)
        verdict->caveats[verdict->caveat_count++] =
            (wsh_caveat){wsh_inst_mnemonic(&op->inst), WSH_BASIS_ASSUMED, note, false, true};
}

void wsh_add_memory_caveats(wsh_verdict *verdict, const wsh_problem *problem) {
    wsh_sequence *const *sides = problem->sides;
    const wsh_op *access = NULL, *flat = NULL, *further_store = NULL, *bounded_float = NULL;
    for (size_t i = 0; i < problem->stored_floats.count; i++) {
        const wsh_memory_op *op = wsh_as_memory_op(problem->stored_floats.items[i].store);
        if (wsh_addresses(op, lds) || wsh_addresses(op, buffer)) bounded_float = &op->op;
    }
    for (unsigned side = 0; side < 2; side++) {
        unsigned stores = 0;
        for (size_t i = 0; i < sides[side]->count; i++) {
            const wsh_op *plain = sides[side]->ops[i];
            if (!wsh_trait(&plain->inst, access) || plain->refusal) continue;
            const wsh_memory_op *op = wsh_as_memory_op(plain);
            access = plain;
            if (wsh_addresses(op, flat)) flat = plain;
            if (op->kind != WSH_STORE || wsh_addresses(op, scratch)) continue;
            stores += op->traits->two_offsets || (wsh_addresses(op, buffer) && op->size > 4) ? 2 : 1;
            if (stores > 1) further_store = plain;
        }
    }
    assume(verdict, access,
           "this assumes that no access faults or meets another wave's; waits and cache policies are not "
           "compared");
    assume(verdict, flat,
           "this assumes that no flat access or offset crosses the edge of an aperture or the end of LDS");
    assume(verdict, bounded_float,
           "this assumes that no float is stored across the end of LDS or of a buffer");
    assume(verdict, further_store, "where several lanes store to one byte, which lane wins is not compared");
}
