// The reverse of an equivalence: which single instructions do what a sequence does?
#ifndef WAVESH_SHORTEN_H
#define WAVESH_SHORTEN_H

#include <wavesh/explore.h>

enum { WSH_MAX_CANDIDATES = 12 };

typedef struct wsh_candidate {
    wsh_inst *inst;
    wsh_conclusion conclusion;           // WSH_PROVED, or WSH_UNKNOWN for one that only passed the search
    const char *method;                  // as in a wsh_verdict
    char reason[WSH_MAX_VERDICT_REASON]; // why it is unknown
    size_t clobber_count;
    wsh_use clobbers[WSH_MAX_WRITES]; // what it writes beside the outputs, such as SCC
} wsh_candidate;

typedef struct wsh_shortening {
    wsh_use_list outputs, uncompared; // what the sequence writes
    uint64_t tried;                   // instructions
    size_t count;
    wsh_candidate candidates[WSH_MAX_CANDIDATES]; // the shortest first
    size_t left_out;                              // respellings of those, and any beyond the last
} wsh_shortening;

// Searches the ALU opcodes of the wave's target, with their encodings, modifiers and constants. The search is
// bounded, so finding none proves nothing. Unless the options name outputs, they are the results that the
// sequence does not go on to read, without SCC and carries. The time limit is for all the proofs together.
// After success, the shortening must be released.
WSH_API wsh_status wsh_wave_shorten(const wsh_wave *wave, wsh_inst_list code,
                                    const wsh_equiv_options *options, wsh_shortening *shortening,
                                    wsh_diag *diag);
WSH_API void wsh_shortening_release(wsh_shortening *shortening);

#endif
