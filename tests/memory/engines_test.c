// Every memory opcode has semantics or a reason. With random fields and registers, every engine gives what
// the plain code gives: the same registers, memory and faults, and the same bytes reported to observers.
// Explaining an instruction changes no memory.
#include "base/random.h"
#include "emu/families.h"
#include "emu/memory/buffer.h"
#include "emu/memory/memory.h"
#include "test.h"

#include <stdlib.h>
#include <wavesh/explain.h>

enum { SIZE = 4096, TRIALS = 12, USED_VGPRS = 48, USED_SGPRS = 24 };

static bool is_memory(const wsh_opcode *opcode) {
    return opcode->group != WSH_GROUP_salu && opcode->group != WSH_GROUP_valu &&
           opcode->group != WSH_GROUP_dual && opcode->group != WSH_GROUP_matrix &&
           opcode->group != WSH_GROUP_interpolation;
}

// A sum over the bytes accessed, so that it does not matter how an access is split.
typedef struct tally {
    wsh_observer observer;
    uint64_t sum;
} tally;

static void count_access(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, const wsh_access *access) {
    (void)wave, (void)op;
    WSH_EACH_BIT (lane, access->lanes)
        CHECK(access->addresses[lane] >= access->start &&
                  access->addresses[lane] + access->size <= access->end,
              "bounds");
    WSH_EACH_BIT (lane, access->lanes)
        for (unsigned byte = 0; byte < access->size; byte++)
            ((tally *)observer)->sum +=
                wsh_random_at(access->addresses[lane] + byte, lane << 4 | access->space << 2 | access->kind);
}

static void count_overrun(wsh_observer *observer, const wsh_lds_overrun *overrun) {
    ((tally *)observer)->sum += wsh_random_at(overrun->address, overrun->bound);
}

static void fill(uint8_t *bytes, size_t size, wsh_random *random) {
    for (size_t i = 0; i < size; i += 8) memcpy(bytes + i, &(uint64_t){wsh_random_next(random)}, 8);
}

// Lanes store to places of their own, since which wins a shared one is not defined.
static void aim(wsh_wave *wave, const wsh_op *op, uint64_t buffer, wsh_random *random) {
    const wsh_operand *address = &op->operands[WSH_ADDR], *base = &op->operands[WSH_BASE];
    const uint64_t starts[] = {buffer, buffer, WSH_SHARED_APERTURE, WSH_PRIVATE_APERTURE};
    const int32_t firsts[] = {0, 16, 33, -8, SIZE - 1000, SIZE - 500};
    uint64_t start = starts[wsh_random_next(random) % WSH_COUNT(starts)];
    int32_t first = firsts[wsh_random_next(random) % WSH_COUNT(firsts)];
    unsigned turn = wsh_random_next(random) % 2 ? 8 : 5;
    const wsh_traits *traits = wsh_traits_of(op->inst.variant);
    unsigned layout = wsh_random_next(random) % 3, stride = layout == 0 && traits->bytes <= 4 ? 4 : 16;
    unsigned varying = layout == 1 && traits->access == WSH_ACCESS_load ? ~7U : ~0U;
    for (unsigned lane = 0; address->kind == WSH_VGPR && lane < wave->lanes; lane++) {
        uint64_t offset = first + (int64_t)((lane ^ turn) & varying) * stride;
        uint32_t *words = wave->vectors + wsh_vector_offset(wave->target, *address) + lane;
        words[0] = (uint32_t)offset;
        if (address->dwords > 1) words[wave->lanes] = base->dwords == 4 ? 0 : (start + offset) >> 32;
    }
    if (base->kind == WSH_SCALAR && base->dwords == 2) wsh_set_pair(wave, base->index, buffer);
    if (base->kind == WSH_SCALAR && base->dwords == 4) {
        uint32_t *words = wave->scalars + base->index;
        wsh_buffer_descriptor(wave->target, buffer, SIZE - wsh_random_next(random) % 2 * 700, words);
        if (start == WSH_PRIVATE_APERTURE) wsh_scratch_descriptor(wave->target, words);
    }
}

static void randomise(wsh_wave *wave, const wsh_op *op, wsh_buffer *buffer, wsh_random *random) {
    fill((uint8_t *)wave->vectors, USED_VGPRS * sizeof(uint32_t) * wave->lanes, random);
    for (unsigned i = 0; i < USED_SGPRS; i++) wave->scalars[i] = wsh_random_next(random) % 3 * 256;
    wave->scalars[WSH_SLOT_M0] = wsh_random_next(random) % 4 ? SIZE : 600;
    wsh_set_mask(wave, WSH_SLOT_EXEC, wsh_random_next(random) % 3 ? UINT64_MAX : wsh_random_next(random));
    aim(wave, op, buffer->address, random);
}

static bool same_state(wsh_wave *a, wsh_wave *b, const wsh_buffer *buffer) {
    return memcmp(a->vectors, b->vectors, USED_VGPRS * sizeof(uint32_t) * a->lanes) == 0 &&
           memcmp(a->scalars, b->scalars, sizeof a->scalars) == 0 &&
           memcmp(wsh_lds(a), wsh_lds(b), SIZE) == 0 &&
           memcmp(wsh_scratch(a), wsh_scratch(b), wsh_scratch_bytes(a)) == 0 &&
           memcmp(wsh_buffer_at(a->memory, buffer->address)->bytes,
                  wsh_buffer_at(b->memory, buffer->address)->bytes, SIZE) == 0;
}

typedef struct outcome {
    wsh_wave *wave;
    wsh_status status;
    wsh_diag diag;
    tally tally;
} outcome;

// The two waves that run an instruction, each with a memory of its own.
static wsh_wave *plain_wave, *other_wave;

static void execute(outcome *result, wsh_wave *wave, const wsh_wave *start, const char *engine,
                    const wsh_inst *inst, bool observed) {
    *result =
        (outcome){.wave = wave, .tally.observer = {.access = count_access, .lds_overrun = count_overrun}};
    wsh_wave_restore(wave, start, NULL);
    memcpy(wsh_buffer_next(wave->memory, NULL)->bytes, wsh_buffer_next(start->memory, NULL)->bytes, SIZE);
    wsh_wave_set_engine(wave, engine, NULL);
    wave->observers = observed ? &result->tally.observer : NULL;
    result->status = wsh_wave_exec(wave, inst, &result->diag);
    wave->observers = NULL;
}

static wsh_wave *separate_copy(const wsh_wave *wave) {
    wsh_wave *copy = wsh_wave_clone(wave, NULL);
    wsh_wave_copy_memory(copy, NULL);
    return copy;
}

static void ignore_step(void *context, const wsh_step *step) { (void)context, (void)step; }

static unsigned completed, faulted;

static void compare_engines(wsh_wave *wave, const wsh_inst *inst, const wsh_buffer *buffer, bool observed) {
    char text[WSH_MAX_INST_TEXT];
    wsh_inst_text(inst, text);
    outcome plain, other;
    execute(&plain, plain_wave, wave, "reference", inst, observed);
    *(plain.status == WSH_OK ? &completed : &faulted) += 1;
    if (observed) wsh_wave_explain(wave, inst, 3, (wsh_step_sink){ignore_step, NULL}, NULL);
    CHECK(plain.status == WSH_OK || same_state(plain.wave, wave, buffer), "%s: a fault changed the state",
          text);
    for (size_t i = 1; wsh_engine_at(i); i++) {
        execute(&other, other_wave, wave, wsh_engine_at(i), inst, observed);
        CHECK(other.status == plain.status && strcmp(other.diag.message, plain.diag.message) == 0 &&
                  other.tally.sum == plain.tally.sum && same_state(other.wave, plain.wave, buffer),
              "%s, %s on %s", wave->target->name, text, wsh_engine_at(i));
    }
}

// The instruction with some of its address fields changed, where it has them.
static wsh_inst *vary(const wsh_inst *example, wsh_random *random) {
    const wsh_field_value choices[] = {
        {"offset", wsh_random_next(random) % 3 * 8},   {"offset1", 64}, {"offen", 1},
        {"scale_offset", wsh_random_next(random) % 2}, {"saddr", 8},    {"sve", 1},
    };
    wsh_inst *inst = wsh_inst_with(example, NULL, 0, NULL);
    for (size_t i = 0; i < WSH_COUNT(choices); i++) {
        wsh_inst *changed = wsh_random_next(random) % 3 ? wsh_inst_with(inst, &choices[i], 1, NULL) : NULL;
        if (!changed) continue;
        wsh_inst_free(inst);
        inst = changed;
    }
    return inst;
}

static void try_opcode(wsh_wave *wave, wsh_buffer *buffer, const wsh_opcode *opcode, wsh_random *random) {
    wsh_opcode_info info;
    wsh_opcode_describe(wave->target, opcode->name, &info, NULL);
    wsh_inst *example =
        wsh_encode(wave->target, info.example, strlen(info.example), WSH_PERMISSIVE, NULL, NULL);
    CHECK(example, "%s: '%s' does not assemble", wave->target->name, info.example);
    const wsh_variant *variant = wsh_variant_of(wave->target, opcode->id);
    CHECK(wsh_is_of_memory_family(variant), "%s has no traits that say what it does", opcode->name);
    const wsh_traits *traits = wsh_traits_of(variant);
    unsigned trials = traits->bytes && traits->access != WSH_ACCESS_atomic ? TRIALS : 2;
    for (unsigned trial = 0; example && trial < trials; trial++) {
        wsh_inst *inst = vary(example, random);
        wsh_op *op = wsh_op_new(wave, inst, 0);
        randomise(wave, op, buffer, random);
        compare_engines(wave, inst, buffer, trial % 2 == 0);
        free(op);
        wsh_inst_free(inst);
    }
    wsh_inst_free(example);
}

static void engines_agree(void) {
    wsh_random random = {.seed = 7};
    const wsh_target *target;
    for (size_t i = 0; (target = wsh_generation_at(i)); i++) {
        wsh_wave *wave = wsh_wave_new(target, NULL);
        wsh_buffer *buffer = wsh_buffer_new(wave->memory, SIZE, NULL, NULL);
        wave->group->lds_size = SIZE;
        wave->group->lds_request = SIZE - 100;
        wave->scratch_size = SIZE / 4 + 64;
        fill(buffer->bytes, SIZE, &random);
        fill(wsh_lds(wave), SIZE, &random);
        fill(wsh_scratch(wave), wsh_scratch_bytes(wave), &random);
        plain_wave = separate_copy(wave);
        other_wave = separate_copy(wave);
        for (const wsh_opcode *opcode = wsh_opcodes; opcode < wsh_opcodes + WSH_OPCODE_COUNT; opcode++)
            if (is_memory(opcode) && wsh_variant_of(target, opcode->id))
                try_opcode(wave, buffer, opcode, &random);
        wsh_wave_free(wave);
        wsh_wave_free(plain_wave);
        wsh_wave_free(other_wave);
    }
    CHECK(completed > faulted / 2 && faulted > completed / 20, "%u completed and %u faulted", completed,
          faulted);
}

int main(void) { RUN(engines_agree); }
