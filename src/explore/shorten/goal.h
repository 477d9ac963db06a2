// What `shorten` has to match: the outputs of a sequence, the inputs that they depend on, and a few samples
// of both that rule out nearly every instruction at once.
#ifndef WSH_EXPLORE_SHORTEN_GOAL_H
#define WSH_EXPLORE_SHORTEN_GOAL_H

#include "explore/problem.h"
#include "explore/usage.h"

enum { WSH_DRAWN_SAMPLES = 24, WSH_MOST_SAMPLES = 40, WSH_MOST_GOAL_SOURCES = 16 };

typedef struct wsh_sample {
    wsh_wave *start, *result;
} wsh_sample;

// One register that the sequence reads.
typedef struct wsh_goal_source {
    wsh_reg reg;
    uint32_t telling_bits; // those that were seen to change an output
} wsh_goal_source;

typedef struct wsh_shorten_goal {
    wsh_wave *wave; // a copy of the caller's that meets the condition
    wsh_inst_list code;
    wsh_equiv_options options; // the caller's, with the outputs named
    wsh_reg output_regs[WSH_MAX_COMPARED];
    wsh_problem *problem; // the sequence against itself
    wsh_reg_set outputs;

    size_t source_count;
    wsh_goal_source sources[WSH_MOST_GOAL_SOURCES];
    uint32_t needed; // a bit for each source that an instruction has to name

    size_t sample_count;
    wsh_sample samples[WSH_MOST_SAMPLES];
} wsh_shorten_goal;

// The goal must be zeroed first, and released whether or not this fails.
wsh_status wsh_goal_init(wsh_shorten_goal *goal, const wsh_wave *wave, wsh_inst_list code,
                         const wsh_equiv_options *options, wsh_diag *diag);
void wsh_goal_release(wsh_shorten_goal *goal);

// Takes over a counterexample, and makes it a sample if there is room and it has the goal's mode.
wsh_status wsh_goal_learn(wsh_shorten_goal *goal, wsh_wave *counterexample, wsh_diag *diag);

// Runs the sequence from `start`, which the sample takes over even if this fails.
wsh_status wsh_sample_init(wsh_sample *sample, const wsh_shorten_goal *goal, wsh_wave *start, wsh_diag *diag);
void wsh_sample_release(wsh_sample *sample);

// The first output in lane 0, when every input is `value`. `scratch` is a copy of the goal's wave.
uint64_t wsh_goal_at(const wsh_shorten_goal *goal, uint64_t value, wsh_wave *scratch);

// Whether the op gives the sample's outputs.
bool wsh_sample_fits(const wsh_sample *sample, const wsh_shorten_goal *goal, const wsh_op *op,
                     wsh_wave *scratch);

// The bits of the first output that the op gets wrong in some lane.
uint64_t wsh_sample_misses(const wsh_sample *sample, const wsh_shorten_goal *goal, const wsh_op *op,
                           wsh_wave *scratch);

#endif
