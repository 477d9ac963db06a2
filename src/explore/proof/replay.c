// A model on the emulator. Its addresses can be anywhere, so memory is a map of the bytes that are used.
#include "emu/families.h"
#include "emu/memory/memory.h"
#include "explore/proof/memory.h"

#include <inttypes.h>
#include <stdio.h>

enum { DESCRIPTOR_ADDRESS_BITS = 48 };

typedef struct cell {
    wsh_location at;
    uint8_t first, values[2]; // before the code, and on each side
    bool is_stored[2];
    bool is_input;     // a side loads it before storing to it
    bool is_tolerated; // it is part of a float on which the sides agree well enough
} cell;

// The bytes that the emulator has been given for one lane's access.
typedef struct window {
    wsh_location at;
    unsigned size;
    uint8_t *bytes;
    unsigned lane;
} window;

typedef struct float_left {
    const wsh_fp_format *format;
    unsigned side;
    cell *cells[sizeof(uint64_t)];
    uint64_t value;
} float_left;

typedef struct sparse_memory {
    const wsh_problem *problem;
    wsh_arena arena;
    wsh_name_map by_place;
    WSH_LIST(cell *) cells;
    WSH_LIST(window) windows; // of the op that is running
    WSH_LIST(float_left) floats;
    unsigned side;
    bool is_short, is_misaligned;
    bool uses_descriptor, uses_long_pointer;
} sparse_memory;

// A byte that is new gets `first`. Null when memory is short.
static cell *cell_at(sparse_memory *memory, wsh_location at, uint8_t first) {
    const uint64_t key[] = {at.address, at.lane * WSH_SPACE_COUNT + at.space};
    wsh_name_entry *entry =
        wsh_name_map_enter(&memory->by_place, (wsh_word){(const char *)key, sizeof key}, &memory->arena);
    if (entry && entry->value) return entry->value;
    cell *made =
        entry ? wsh_arena_copy(&memory->arena, &(cell){.at = at, .first = first, .values = {first, first}},
                               sizeof *made)
              : NULL;
    if (!made || !WSH_PUSH(memory->cells, made)) {
        memory->is_short = true;
        return NULL;
    }
    return entry->value = made;
}

static cell *cell_in(sparse_memory *memory, const window *open, unsigned index) {
    const wsh_location at = {open->at.space, open->at.address + index, open->at.lane};
    return cell_at(memory, at, wsh_made_up_byte(at));
}

// No wave has 4 GiB of scratch, and only a flat access can use an aperture.
static bool exists(wsh_space space, uint64_t address) {
    const uint64_t high = address >> 32;
    if (space != WSH_SPACE_GLOBAL) return high == 0;
    return high != WSH_SHARED_APERTURE >> 32 && high != WSH_PRIVATE_APERTURE >> 32;
}

static uint8_t *open_window(void *context, wsh_space space, unsigned lane, uint64_t address, uint64_t size) {
    sparse_memory *memory = context;
    if (!exists(space, address) || !exists(space, address + size - 1)) return NULL;
    const window open = {{space, address, space == WSH_SPACE_SCRATCH ? lane : 0},
                         size,
                         wsh_arena_take(&memory->arena, size),
                         lane};
    if (!open.bytes || !WSH_PUSH(memory->windows, open)) return NULL;
    for (unsigned i = 0; i < size; i++) {
        const cell *byte = cell_in(memory, &open, i);
        if (!byte) return NULL;
        open.bytes[i] = byte->values[memory->side];
    }
    return open.bytes;
}

static bool ignores_address_bits(const wsh_wave *wave, const wsh_memory_op *op) {
    if (!op->is_scalar) return false;
    const uint64_t base =
        wsh_addresses(op, buffer) ? 0 : wsh_read_operand(wave, &op->op.operands[WSH_BASE], 0);
    const uint64_t offset = wsh_read_operand(wave, &op->op.operands[WSH_SOFFSET], 0) * op->scale;
    return (base | offset) & ~wsh_scalar_address_mask(op);
}

static uint64_t value_on(const float_left *left, unsigned side) {
    uint64_t value = 0;
    for (unsigned i = wsh_fp_width(left->format) / 8; i-- > 0;)
        value = value << 8 | left->cells[i]->values[side];
    return value;
}

// A lane's windows hold its data in order. A lane that is off has none.
static void note_float(sparse_memory *memory, const wsh_stored_float *stored, unsigned lane) {
    const unsigned size = wsh_fp_width(stored->format) / 8;
    float_left left = {.format = stored->format, .side = memory->side};
    unsigned byte = 0;
    for (size_t at = 0; at < memory->windows.count; at++) {
        const window *open = &memory->windows.items[at];
        for (unsigned i = 0; open->lane == lane && i < open->size; i++, byte++) {
            const unsigned place = byte - stored->first_byte;
            if (place >= size) continue;
            left.cells[place] = cell_in(memory, open, i);
            left.value |= (uint64_t)open->bytes[i] << 8 * place;
        }
    }
    if (byte >= stored->first_byte + size && !WSH_PUSH(memory->floats, left)) memory->is_short = true;
}

static void tolerate_floats(const sparse_memory *memory) {
    for (size_t i = 0; i < memory->floats.count; i++) {
        const float_left *left = &memory->floats.items[i];
        const unsigned width = wsh_fp_width(left->format);
        const bool agrees =
            value_on(left, left->side) == left->value &&
            wsh_floats_agree(memory->problem->tolerance, width, (int64_t)wsh_infinity_bits(left->format),
                             left->value, value_on(left, !left->side));
        for (unsigned byte = 0; byte < width / 8; byte++) left->cells[byte]->is_tolerated |= agrees;
    }
}

// The emulator resolves a store's addresses in the order in which it then writes them.
static wsh_flow run_op(void *context, wsh_wave *wave, const wsh_op *op) {
    sparse_memory *memory = context;
    if (op->family != &wsh_memory_family || op->refusal || !wsh_trait(&op->inst, access))
        return op->run(wave, op);
    memory->is_misaligned |= ignores_address_bits(wave, wsh_as_memory_op(op));
    memory->windows.count = 0;
    const wsh_flow flow = wsh_run_access(wave, op);
    const bool stores = wsh_as_memory_op(op)->kind == WSH_STORE;
    for (size_t at = 0; flow == WSH_FLOW_NEXT && at < memory->windows.count; at++) {
        const window *open = &memory->windows.items[at];
        const bool is_buffer = wsh_addresses(wsh_as_memory_op(op), buffer);
        memory->uses_descriptor |= is_buffer;
        memory->uses_long_pointer |= !is_buffer && open->at.address >> DESCRIPTOR_ADDRESS_BITS;
        for (unsigned i = 0; i < open->size; i++) {
            cell *byte = cell_in(memory, open, i);
            byte->values[memory->side] = open->bytes[i];
            byte->is_stored[memory->side] |= stores;
            byte->is_input |= !byte->is_stored[memory->side];
        }
    }
    for (size_t i = 0; flow == WSH_FLOW_NEXT && i < memory->problem->stored_floats.count; i++) {
        const wsh_stored_float *stored = &memory->problem->stored_floats.items[i];
        for (unsigned lane = 0; stored->store == op && lane < wave->lanes; lane++)
            note_float(memory, stored, lane);
    }
    return flow;
}

static void fill_from_model(sparse_memory *memory, wsh_term_list parts, wsh_model *model) {
    for (size_t i = 0; i < parts.count; i++) {
        const wsh_term *part = parts.items[i];
        if (part->primitive != &wsh_first_contents) continue;
        const wsh_location at = {wsh_model_value(model, part->args[WSH_SPACE_ARG]),
                                 wsh_model_value(model, part->args[WSH_ADDRESS_ARG]),
                                 wsh_model_value(model, part->args[WSH_OWNER_ARG])};
        cell_at(memory, at, wsh_model_value(model, part));
    }
}

static int compare_places(const void *first, const void *second) {
    const wsh_location *a = &(*(const cell *const *)first)->at, *b = &(*(const cell *const *)second)->at;
    if (a->space != b->space) return a->space < b->space ? -1 : 1;
    if (a->lane != b->lane) return a->lane < b->lane ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

static bool follows(const cell *next, const cell *last) {
    return next->at.space == last->at.space && next->at.lane == last->at.lane &&
           next->at.address == last->at.address + 1;
}

static void name_place(wsh_text *text, wsh_location at) {
    wsh_text_printf(text, "%s memory at 0x%" PRIx64, wsh_space_name(at.space), at.address);
    if (at.space == WSH_SPACE_SCRATCH) wsh_text_printf(text, " of lane %u", at.lane);
}

static void list_inputs(const sparse_memory *memory, wsh_effects *effects) {
    const cell *last = NULL;
    wsh_loaded_run *run = NULL;
    for (size_t i = 0; i < memory->cells.count; i++) {
        const cell *byte = memory->cells.items[i];
        if (!byte->is_input) continue;
        if (!last || !follows(byte, last) || run->size == WSH_MAX_LOADED_BYTES) {
            effects->loads_more = effects->loaded_count == WSH_MAX_LOADED_RUNS;
            if (effects->loads_more) return;
            run = &effects->loaded[effects->loaded_count++];
            *run =
                (wsh_loaded_run){.space = byte->at.space, .lane = byte->at.lane, .address = byte->at.address};
        }
        run->bytes[run->size++] = byte->first;
        last = byte;
    }
}

static void describe_ends(const wsh_end ends[2], wsh_effects *effects) {
    static const char *const words[] = {
        [WSH_RUNS_ON] = "it runs on", [WSH_ENDS_WAVE] = "the wave ends", [WSH_ABORTS] = "the program aborts"};
    snprintf(effects->name, sizeof effects->name, "the way out");
    for (unsigned side = 0; side < 2; side++)
        if (ends[side].kind == WSH_RETURNS)
            snprintf(effects->values[side], sizeof effects->values[side], "it returns to 0x%" PRIx64,
                     ends[side].address);
        else
            snprintf(effects->values[side], sizeof effects->values[side], "%s", words[ends[side].kind]);
}

static void describe_stores(const sparse_memory *memory, bool has_ended, wsh_effects *effects) {
    for (size_t i = 0; i < memory->cells.count; i++) {
        const cell *byte = memory->cells.items[i];
        if (byte->values[0] == byte->values[1] || byte->is_tolerated) continue;
        if (has_ended && byte->at.space == WSH_SPACE_SCRATCH) continue;
        wsh_text name = wsh_text_in(effects->name, sizeof effects->name);
        name_place(&name, byte->at);
        effects->in_scratch = byte->at.space == WSH_SPACE_SCRATCH;
        for (unsigned side = 0; side < 2; side++)
            snprintf(effects->values[side], sizeof effects->values[side], "0x%02x%s", byte->values[side],
                     byte->is_stored[side] ? "" : ", as it was");
        return;
    }
}

wsh_replay_outcome wsh_replay_model(wsh_term_list parts, wsh_model *model, const wsh_problem *problem,
                                    wsh_wave *const waves[2], wsh_effects *effects) {
    sparse_memory memory = {.problem = problem};
    wsh_memory *stand_in = wsh_memory_new();
    if (!stand_in) return WSH_REPLAY_FAULTS;
    stand_in->stand_in = open_window;
    stand_in->context = &memory;
    fill_from_model(&memory, parts, model);

    wsh_end ends[2] = {0};
    bool ran = !memory.is_short;
    for (; ran && memory.side < 2; memory.side++) {
        wsh_wave *wave = waves[memory.side];
        wsh_memory *own = wave->memory;
        wave->memory = stand_in;
        ran = wsh_replay_code(problem->sides[memory.side], wave, run_op, &memory, &ends[memory.side]);
        wave->memory = own;
    }
    // No GPU has memory where a descriptor cannot point, so a difference that needs some is not real.
    ran &= !memory.is_short && !(memory.uses_descriptor && memory.uses_long_pointer);
    *effects = (wsh_effects){.is_misaligned = memory.is_misaligned};
    if (ran) {
        if (memory.cells.count)
            qsort((void *)memory.cells.items, memory.cells.count, sizeof(cell *), compare_places);
        tolerate_floats(&memory);
        list_inputs(&memory, effects);
        if (ends[0].kind != ends[1].kind || ends[0].address != ends[1].address)
            describe_ends(ends, effects);
        else
            describe_stores(&memory, ends[0].kind >= WSH_ENDS_WAVE, effects);
    }
    wsh_memory_release(stand_in);
    wsh_arena_free(&memory.arena);
    free(memory.by_place.entries);
    WSH_RELEASE(memory.cells);
    WSH_RELEASE(memory.windows);
    WSH_RELEASE(memory.floats);
    if (!ran) return WSH_REPLAY_FAULTS;
    return ends[0].kind >= WSH_ENDS_WAVE ? WSH_REPLAY_ENDS_WAVE : WSH_REPLAY_GOES_ON;
}
