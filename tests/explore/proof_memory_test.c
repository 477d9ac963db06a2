// The terms of loads, stores and permutes give what the emulator does, for random instructions and registers.
#include "base/random.h"
#include "emu/families.h"
#include "emu/memory/buffer.h"
#include "emu/memory/memory.h"
#include "explore/proof/memory.h"
#include "test.h"

#include <wavesh/wavesh.h>

enum { OPS_FOR_A_TARGET = 250, MAX_ACCESSES = WSH_MAX_ACCESS_DWORDS };

static wsh_random random_bits = {.seed = 1};
static uint64_t below(uint64_t limit) { return wsh_random_next(&random_bits) % limit; }

// The emulator's accesses of the one lane that is on.
typedef struct record {
    unsigned count;
    struct {
        wsh_location at;
        unsigned size;
        uint8_t bytes[WSH_MAX_ACCESS_BYTES];
    } accesses[MAX_ACCESSES];
} record;

static uint8_t *give_bytes(void *context, wsh_space space, unsigned lane, uint64_t address, uint64_t size) {
    record *seen = context;
    if (space != WSH_SPACE_GLOBAL && (address >> 32 || (address + size) >> 32)) return NULL;
    __typeof__(&seen->accesses[0]) access = &seen->accesses[seen->count++];
    access->at = (wsh_location){space, address, space == WSH_SPACE_SCRATCH ? lane : 0};
    access->size = size;
    for (unsigned i = 0; i < size; i++)
        access->bytes[i] = wsh_made_up_byte((wsh_location){space, address + i, access->at.lane});
    return access->bytes;
}

static uint32_t random_word(const wsh_wave *wave) {
    switch (below(6)) {
    case 0: return 0;
    case 1: return below(256);
    case 2: return wave->group->lds_size - below(20);
    case 3: return -below(64);
    default: return wsh_random_next(&random_bits);
    }
}

static wsh_op *random_op(const wsh_wave *wave) {
    for (;;) {
        uint32_t words[WSH_MAX_INST_BYTES / 4];
        for (size_t i = 0; i < WSH_COUNT(words); i++) words[i] = wsh_random_next(&random_bits);
        words[0] = (words[0] | 0xc0000000) & (below(2) ? UINT32_MAX : ~0xfff0U);
        wsh_inst *inst = wsh_decode(wave->target, words, sizeof words, NULL);
        wsh_op *op = inst && wsh_is_of_memory_family(inst->variant) ? wsh_op_new(wave, inst, 0) : NULL;
        wsh_inst_free(inst);
        if (op && !op->refusal) return op;
        free(op);
    }
}

static uint32_t *word_of(wsh_wave *wave, const wsh_operand *operand, unsigned dword, unsigned lane) {
    if (operand->kind == WSH_SCALAR) return &wave->scalars[operand->index + dword];
    return wsh_vector_words(wave, *operand) + dword * wave->lanes + lane;
}

static bool is_register(const wsh_operand *operand) {
    return wsh_is_vector(operand) || (operand->kind == WSH_SCALAR && operand->index < WSH_SLOT_NULL);
}

static void scramble(wsh_wave *wave, const wsh_memory_op *op, uint64_t exec) {
    const wsh_operand *operands = op->op.operands, *base = &operands[WSH_BASE];
    wave->scalars[WSH_SLOT_M0] = below(2) ? UINT32_MAX : random_word(wave);
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++)
        for (unsigned i = 0; is_register(&operands[role]) && i < operands[role].dwords; i++)
            for (unsigned lane = 0; lane < wave->lanes; lane++)
                *word_of(wave, &operands[role], i, lane) = random_word(wave);
    if (wsh_addresses(op, buffer) && base->index < WSH_SLOT_VCC && below(2))
        wsh_buffer_descriptor(wave->target, below(1 << 20), random_word(wave), &wave->scalars[base->index]);
    if (wsh_addresses(op, flat) && operands[WSH_ADDR].dwords == 2 && below(2)) {
        const bool to_scratch = below(2) && !wsh_has(wave->target, scratch_address_has_lane);
        *word_of(wave, &operands[WSH_ADDR], 0, __builtin_ctzll(exec)) = 0x4000 + below(256);
        *word_of(wave, &operands[WSH_ADDR], 1, __builtin_ctzll(exec)) =
            (to_scratch ? WSH_PRIVATE_APERTURE : WSH_SHARED_APERTURE) >> 32;
    }
    wsh_set_mask(wave, WSH_SLOT_EXEC, exec);
}

static void copy_registers(wsh_machine *machine, wsh_wave *wave, const wsh_op *op) {
    for (unsigned slot = 0; slot < WSH_SLOT_NULL + 4; slot++)
        wsh_set_cell(machine, slot, 0, wsh_constant(machine->terms, 32, wave->scalars[slot]));
    for (const wsh_operand *operand = op->operands; operand < op->operands + WSH_ROLE_COUNT; operand++)
        for (unsigned i = 0; wsh_is_vector(operand) && i < operand->dwords; i++)
            for (unsigned lane = 0; lane < wave->lanes; lane++)
                wsh_set_cell(machine, wsh_cell_of(machine, operand, i), lane,
                             wsh_constant(machine->terms, 32, *word_of(wave, operand, i, lane)));
}

// A flat access is modelled only within one aperture, and within LDS.
static bool is_in_bounds(const wsh_memory_op *op, const record *seen) {
    if (!wsh_addresses(op, flat)) return true;
    const uint64_t address = seen->accesses[0].at.address;
    if (!seen->count || seen->accesses[0].size != op->size) return false;
    return seen->accesses[0].at.space != WSH_SPACE_GLOBAL ||
           ((address >> 32) - (WSH_SHARED_APERTURE >> 32) + 1 > 2 &&
            (address >> 32) - (WSH_PRIVATE_APERTURE >> 32) + 1 > 2);
}

static bool stores_agree(const wsh_machine *machine, wsh_model *model, const record *seen, unsigned lane) {
    wsh_terms *terms = machine->terms;
    // The bytes around each access must keep their values.
    for (unsigned at = 0; at < seen->count; at++) {
        const wsh_location start = seen->accesses[at].at;
        for (int offset = -4; offset < (int)seen->accesses[at].size + 4; offset++) {
            const wsh_location byte = {start.space, start.address + offset, start.lane};
            uint8_t wanted = wsh_made_up_byte(byte);
            for (unsigned i = 0; i < seen->count; i++) {
                const wsh_location other = seen->accesses[i].at;
                if (other.space == byte.space && other.lane == byte.lane &&
                    byte.address - other.address < seen->accesses[i].size)
                    wanted = seen->accesses[i].bytes[byte.address - other.address];
            }
            const wsh_byte_place place = {NULL, wsh_constant(terms, WSH_SPACE_BITS, byte.space),
                                          wsh_constant(terms, WSH_OWNER_BITS, byte.lane),
                                          wsh_constant(terms, 64, byte.address), NULL};
            if (wsh_model_value(model, wsh_byte_left(machine, lane, &place)) != wanted) return false;
        }
    }
    return true;
}

static bool results_agree(const wsh_machine *machine, wsh_model *model, wsh_wave *wave, const wsh_op *op) {
    const wsh_operand *destination = &op->operands[WSH_DST];
    for (unsigned i = 0; is_register(destination) && i < destination->dwords; i++)
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            if (wsh_model_value(model, wsh_get_word(machine, destination, i, lane)) !=
                *word_of(wave, destination, i, lane))
                return false;
    return true;
}

// Returns whether the op is modelled, and ran.
static bool compare(wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    const unsigned lane = below(wave->lanes);
    const bool permutes = wsh_is_permute(op->traits);
    if (!permutes && !op->traits->access) return false;
    scramble(wave, op, UINT64_C(1) << lane | (permutes ? wsh_random_next(&random_bits) : 0));
    wsh_machine machine;
    wsh_model model = {0};
    wsh_terms *terms = wsh_terms_new();
    wsh_start start = {.terms = terms, .wave = wave, .lanes = wave->lanes};
    wsh_machine_init(&machine, &start);
    copy_registers(&machine, wave, plain);
    wsh_step_memory(&machine, plain);

    record seen = {0};
    wave->memory->stand_in = give_bytes;
    wave->memory->context = &seen;
    const bool ran = !wsh_why_given_up(terms) &&
                     (permutes ? wsh_run_permute : wsh_run_access)(wave, plain) == WSH_FLOW_NEXT &&
                     is_in_bounds(op, &seen);
    char text[WSH_MAX_INST_TEXT];
    wsh_inst_text(&plain->inst, text);
    CHECK(!ran || results_agree(&machine, &model, wave, plain), "%s: %s", wave->target->name, text);
    CHECK(!ran || op->kind != WSH_STORE || stores_agree(&machine, &model, &seen, lane), "%s: %s",
          wave->target->name, text);
    wsh_model_release(&model);
    wsh_start_release(&start);
    return ran;
}

static void terms_agree_with_the_emulator(void) {
    static const char *const names[] = {"gfx600",  "gfx700",  "gfx803",  "gfx900", "gfx942",
                                        "gfx1030", "gfx1100", "gfx1200", "gfx1250"};
    const char *setting = getenv("WAVESH_ROUNDS");
    const unsigned count = OPS_FOR_A_TARGET * (setting ? strtoul(setting, NULL, 10) : 1);
    for (size_t i = 0; i < WSH_COUNT(names); i++) {
        wsh_wave *wave = wsh_wave_new(wsh_target_find(names[i], 0, NULL), NULL);
        unsigned compared = 0;
        for (unsigned n = 0; n < count; n++) {
            wsh_op *op = random_op(wave);
            compared += compare(wave, op);
            free(op);
        }
        CHECK(compared > count / 20, "%s: only %u ops were compared", names[i], compared);
        wsh_wave_free(wave);
    }
}

int main(void) { RUN(terms_agree_with_the_emulator); }
