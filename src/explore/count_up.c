// The inner loop of an exhaustive search. It is wsh_trial_run with all that is the same from one run to the
// next worked out ahead, and it only has to be sure of sameness: whatever else it meets, it hands back.
#include "explore/trial.h"

// One dword of state in the trial's three waves: a word for each lane, or a scalar.
typedef struct slice {
    uint32_t *start, *sides[2];
    // Of an output: the bits that count, and for floats that may differ, their size and infinity.
    uint32_t counted, float_bits, infinity;
} slice;

typedef struct slice_list {
    size_t count;
    slice slices[2 * WSH_MAX_COMPARED];
} slice_list;

// The state to put back, or to compare, by kind.
typedef struct state {
    slice_list vectors, scalars;
    bool scc, mode;
} state;

static slice slice_of(const wsh_trial *trial, wsh_reg reg, unsigned dword) {
    reg.index += dword;
    uint32_t counted = reg.part == WSH_REG_WHOLE ? UINT32_MAX : reg.part == WSH_REG_LOW ? 0xffff : 0xffff0000;
    return (slice){.start = wsh_reg_storage(trial->start, reg),
                   .sides = {wsh_reg_storage(trial->waves[0], reg), wsh_reg_storage(trial->waves[1], reg)},
                   .counted = counted};
}

static void gather(state *all, const wsh_trial *trial, const wsh_use_list *list) {
    all->vectors.count = all->scalars.count = 0;
    all->scc = all->mode = false;
    for (const wsh_use *use = list->uses; use < list->uses + list->count; use++) {
        all->scc |= use->reg.file == WSH_REG_SCC;
        all->mode |= use->reg.file == WSH_REG_MODE;
        if (use->reg.file == WSH_REG_SCC || use->reg.file == WSH_REG_MODE) continue;
        const wsh_fp_format *format = wsh_tolerated_format(trial->problem->tolerance, use->type);
        slice_list *slices = wsh_reg_has_lanes(use->reg) ? &all->vectors : &all->scalars;
        for (unsigned i = 0; i < use->reg.dwords; i++) {
            slice *added = &slices->slices[slices->count++];
            *added = slice_of(trial, use->reg, i);
            if (!format || wsh_fp_width(format) > 32) continue;
            added->float_bits = wsh_fp_width(format);
            added->infinity = wsh_infinity_bits(format);
        }
    }
}

WSH_INLINE void put_back(const state *written, const wsh_trial *trial, unsigned side, unsigned lanes) {
    for (size_t i = 0; i < written->vectors.count; i++) {
        const slice *vector = &written->vectors.slices[i];
        uint32_t *restrict to = vector->sides[side];
        const uint32_t *restrict from = vector->start;
        for (unsigned lane = 0; lane < lanes; lane++) to[lane] = from[lane];
    }
    for (size_t i = 0; i < written->scalars.count; i++)
        *written->scalars.slices[i].sides[side] = *written->scalars.slices[i].start;
    if (written->scc) trial->waves[side]->scc = trial->start->scc;
    if (written->mode) trial->waves[side]->context = trial->start->context;
}

// The bits in which the floats at `low` differ, unless that is tolerated.
WSH_INLINE uint32_t float_difference(wsh_tolerance tolerance, uint32_t a, uint32_t b, unsigned low,
                                     unsigned width, int32_t infinity) {
    const uint32_t tolerated = -(uint32_t)wsh_floats_agree(tolerance, width, infinity, a >> low, b >> low);
    return (a ^ b) & (uint32_t)wsh_ones(width) << low & ~tolerated;
}

WSH_INLINE bool slice_same(wsh_tolerance tolerance, const slice *output, unsigned lanes) {
    const uint32_t *a = output->sides[0], *b = output->sides[1];
    int32_t infinity = (int32_t)output->infinity;
    uint32_t different = 0;
    for (unsigned i = 0; i < lanes; i++) different |= a[i] ^ b[i];
    if (!(different & output->counted) || !output->float_bits) return !(different & output->counted);
    different = 0;
    if (output->float_bits == 32)
        for (unsigned i = 0; i < lanes; i++)
            different |= float_difference(tolerance, a[i], b[i], 0, 32, infinity);
    else
        for (unsigned i = 0; i < lanes; i++)
            different |= float_difference(tolerance, a[i], b[i], 0, 16, infinity) |
                         float_difference(tolerance, a[i], b[i], 16, 16, infinity);
    return !(different & output->counted);
}

WSH_INLINE bool all_same(const state *outputs, const wsh_trial *trial, unsigned lanes) {
    for (size_t i = 0; i < outputs->vectors.count; i++)
        if (!slice_same(trial->problem->tolerance, &outputs->vectors.slices[i], lanes)) return false;
    for (size_t i = 0; i < outputs->scalars.count; i++)
        if (!slice_same(trial->problem->tolerance, &outputs->scalars.slices[i], 1)) return false;
    const wsh_wave *a = trial->waves[0], *b = trial->waves[1];
    return !(outputs->scc && a->scc != b->scc) && !(outputs->mode && a->context.mode != b->context.mode);
}

WSH_INLINE void add_to_all(uint32_t *restrict start, uint32_t *restrict a, uint32_t *restrict b,
                           uint32_t addend, unsigned words) {
    for (unsigned i = 0; i < words; i++) a[i] = b[i] = start[i] += addend;
}

// `stride` is how many values one run tries: the lanes, or 1 for a scalar.
WSH_INLINE uint32_t count_up(wsh_trial *trial, uint32_t from, unsigned lanes, unsigned stride) {
    const wsh_problem *problem = trial->problem;
    state written, outputs;
    gather(&written, trial, &problem->written);
    gather(&outputs, trial, &problem->outputs);
    wsh_reg counter_reg = problem->variables[0].use.reg;
    slice counter = slice_of(trial, counter_reg, 0);
    uint32_t addend = stride << (counter_reg.part == WSH_REG_HIGH ? 16 : 0);
    for (uint32_t value = from + stride; value < WSH_COUNTED_VALUES; value += stride) {
        add_to_all(counter.start, counter.sides[0], counter.sides[1], addend, stride);
        for (unsigned side = 0; side < 2; side++) {
            put_back(&written, trial, side, lanes);
            if (!wsh_sequence_run(problem->sides[side], trial->waves[side])) return value;
        }
        if (!all_same(&outputs, trial, lanes)) return value;
    }
    return WSH_COUNTED_VALUES;
}

uint32_t WSH_PER_HOST(wsh_trial_count_up)(wsh_trial *trial, uint32_t from) {
    unsigned lanes = trial->start->lanes;
    if (!trial->problem->variables[0].per_lane) return count_up(trial, from, lanes, 1);
    return lanes == 32 ? count_up(trial, from, 32, 32) : count_up(trial, from, 64, 64);
}
