// The pipeline over all lanes at once. Each stage is one loop that serves every opcode, and runs only for an
// instruction that needs it. Only for lane_sources.
#ifndef WSH_EMU_VALU_VECTOR_H
#define WSH_EMU_VALU_VECTOR_H

#include "emu/valu/loops/loop.h"
#include "emu/valu/plan.h"

#define wsh_plan_fetch WSH_PER_HOST(wsh_plan_fetch)
#define wsh_fetch_staged WSH_PER_HOST(wsh_fetch_staged)
#define wsh_run_columns WSH_PER_HOST(wsh_run_columns)
#define wsh_plan_finish WSH_PER_HOST(wsh_plan_finish)
#define wsh_choose_nans WSH_PER_HOST(wsh_choose_nans)
#define wsh_flush_results WSH_PER_HOST(wsh_flush_results)
#define wsh_modify_results WSH_PER_HOST(wsh_modify_results)

// An operand in every lane, laid out as for a wsh_lane_loop.
typedef struct wsh_words {
    _Alignas(64) uint32_t at[2 * WSH_MAX_LANES];
} wsh_words;

// Whether a source is delivered as two words.
WSH_INLINE bool wsh_is_wide_source(const wsh_valu_op *op, unsigned source) {
    return op->inputs[source][0].width + op->inputs[source][1].width > 32;
}

WSH_INLINE void wsh_broadcast(uint32_t *words, uint32_t value, size_t lanes) {
    WSH_EACH_LANE(lanes) words[at] = value;
}

WSH_INLINE void wsh_spread_mask(uint32_t *words, uint64_t mask, size_t lanes) {
    WSH_EACH_BLOCK(lanes, WSH_BLOCK) {
        const uint32_t block = (uint32_t)(mask >> first);
        WSH_EACH_IN_BLOCK(WSH_BLOCK) words[at] = (block & wsh_lane_bit[i]) == wsh_lane_bit[i];
    }
}

WSH_INLINE uint32_t wsh_pick(const wsh_picking *picking, unsigned slot, uint32_t word) {
    return (word >> picking->shift[slot] % 32 & picking->keep[slot]) ^ picking->flip[slot];
}

WSH_INLINE uint32_t wsh_pick_flushed(const wsh_picking *picking, unsigned slot, uint32_t word) {
    const uint32_t bits = wsh_pick(picking, slot, word);
    return bits & ~(~picking->sign & -(uint32_t)((bits & picking->exponent) == 0));
}

// `picking` is a copy, which no store can change.
WSH_INLINE void wsh_pick_words(wsh_picking picking, unsigned slot, bool flush, const uint32_t *in,
                               uint32_t *out, size_t lanes) {
    if (flush) {
        WSH_EACH_LANE(lanes) out[at] = wsh_pick_flushed(&picking, slot, in[at]);
    } else {
        WSH_EACH_LANE(lanes) out[at] = wsh_pick(&picking, slot, in[at]);
    }
}

// fetch.c

void wsh_plan_fetch(wsh_valu_op *op, unsigned source);

// Delivers a source of WSH_FETCH_UNIFORM or WSH_FETCH_STAGED into `out`. `invalid` is from
// wsh_dpp_invalid_lanes.
void wsh_fetch_staged(const wsh_wave *wave, const wsh_valu_op *op, unsigned source, uint64_t invalid,
                      uint32_t *out);

// columns/formulas.c

// The formula in every lane, for an op that has no loop or whose loop has left an active lane. `out` gets a
// word of each lane for each dword of the result. Returns the carries.
uint64_t wsh_run_columns(wsh_wave *wave, const wsh_valu_op *op, const uint32_t *const in[WSH_VALU_SOURCES],
                         uint64_t active, uint32_t *out);

// finish.c, for floats

void wsh_plan_finish(wsh_valu_op *op);

// Replaces the NaNs that the host made: see WSH_HOST_NANS. The sources have the format of the result.
void wsh_choose_nans(const wsh_valu_op *op, uint32_t *out, const uint32_t *const in[WSH_VALU_SOURCES]);

// Returns whether some result is the least normal value, which may have been a denormal until it was rounded.
bool wsh_flush_results(const wsh_valu_op *op, uint32_t *out);

// omod and clamp.
void wsh_modify_results(const wsh_valu_op *op, uint32_t *out);

#endif
