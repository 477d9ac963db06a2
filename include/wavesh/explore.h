// Running instructions over many inputs: to tabulate results, or to prove that two sequences agree.
// The wave that is passed gives the starting state and the float mode, and is never changed.
#ifndef WAVESH_EXPLORE_H
#define WAVESH_EXPLORE_H

#include <wavesh/memory.h>

enum { WSH_MAX_EDGES = 96, WSH_MAX_SEQUENCE = 4096, WSH_MAX_COMPARED = 256 };

// The values of a type ("f32", "i16", "f16x2") at which behaviour tends to change, plainest first.
// Returns how many there are.
WSH_API size_t wsh_edge_values(const char *type, uint64_t values[WSH_MAX_EDGES]);

// Instructions that run one after another. Only in a proof may they branch or store.
typedef struct wsh_inst_list {
    const wsh_inst *const *insts;
    size_t count;
} wsh_inst_list;

typedef struct wsh_reg_list {
    const wsh_reg *regs;
    size_t count;
} wsh_reg_list;

typedef struct wsh_evaluation {
    wsh_inst_list code;
    wsh_reg_list inputs;  // each is given its value in all lanes
    wsh_reg_list outputs; // each is read in `lane`
    unsigned lane;
} wsh_evaluation;

// Runs the code from the same state for each of `count` points. `values` holds the words of all the inputs
// for one point after another, and `results` receives those of the outputs likewise.
WSH_API wsh_status wsh_wave_evaluate(const wsh_wave *wave, const wsh_evaluation *evaluation, size_t count,
                                     const uint32_t *values, uint32_t *results, wsh_diag *diag);

// Gives `to`, a wave of another target, a register as `from` has it, if both have such a register. A wider
// wave repeats the lanes of a narrower one, and so the bits of a register whose type is "mask".
WSH_API void wsh_wave_carry_register(wsh_wave *to, const wsh_wave *from, wsh_use use);

// A new wave for code of any target to start from. It has the float mode and the memory of `wave`, and the
// registers that the code names. Returns null on failure.
WSH_API wsh_wave *wsh_wave_carry(const wsh_wave *wave, wsh_inst_list code, wsh_diag *diag);

#define WSH_DEFAULT_SAMPLES (UINT64_C(1) << 22)
#define WSH_DEFAULT_TIME_LIMIT 10.0

typedef struct wsh_equiv_options {
    wsh_reg_list outputs;     // what to compare; if empty, every register that both sides write
    bool ignore_nan_payloads; // any NaN equals any other
    uint64_t samples; // if not 0, there is only a search: of this many inputs, if that is fewer than all
    uint64_t seed;
    unsigned threads; // 0 for all cores; the verdict is the same for any number
    // May be null. Called now and then, on the caller's thread; returning false stops the search.
    bool (*progress)(void *context, uint64_t done, uint64_t total);
    void *context;
    const char *where; // may be null: a condition that the inputs meet, such as "v1 < 256 and s0 & 3 == 0"
    double time_limit; // in seconds; 0 for the default
    bool wants_smt;    // asks for the verdict's `smt`
    bool ignore_zero_signs; // -0 equals +0
    uint32_t ulps; // finite floats may be this many units in the last place apart; if not 0, -0 equals +0
    bool active_lanes_only;    // compares vector outputs only in the lanes that start on
    bool outputs_are_returned; // so they are not compared on a path that ends the wave
    bool effects_only;         // compares no register, but only memory and how the code ends
    // Compares in every setting of MODE's float fields, not only the wave's. The time limit is then for each.
    bool every_mode;
    bool aligned_loads; // assumes that the registers of each scalar load's address are aligned
} wsh_equiv_options;

typedef struct wsh_use_list {
    size_t count;
    wsh_use uses[WSH_MAX_COMPARED];
} wsh_use_list;

typedef enum wsh_conclusion { WSH_UNKNOWN, WSH_PROVED, WSH_REFUTED } wsh_conclusion;

enum { WSH_MAX_VERDICT_REASON = 256, WSH_MAX_VERDICT_CAVEATS = 32 };

enum { WSH_MAX_LOADED_RUNS = 16, WSH_MAX_LOADED_BYTES = 16 };

// Bytes that a side loads, as they are before the code runs.
typedef struct wsh_loaded_run {
    wsh_space space;
    unsigned lane; // whose scratch it is
    uint64_t address;
    unsigned size;
    uint8_t bytes[WSH_MAX_LOADED_BYTES];
} wsh_loaded_run;

// What a counterexample does beside setting registers.
typedef struct wsh_effects {
    size_t loaded_count;
    wsh_loaded_run loaded[WSH_MAX_LOADED_RUNS];
    bool loads_more;    // than `loaded` has room for
    char name[64];      // the first effect that differs, or empty: "global memory at 0x1000"
    char values[2][40]; // what each side makes of it
    bool in_scratch;
    bool is_misaligned; // a scalar load ignores low bits that are set in its address
} wsh_effects;

typedef struct wsh_verdict {
    bool equal;             // no difference was found; only `conclusion` says whether there is none
    bool exhaustive;        // every value of the inputs is covered; otherwise edge and random ones
    unsigned input_bits;    // for one lane where lanes are independent, else for the whole wave
    bool reads_other_state; // such as memory, which was left as it is; the search is then not exhaustive
    uint64_t tried;         // up to and including a counterexample
    wsh_use_list inputs, outputs;
    wsh_use_list uncompared; // written, but left out of the comparison
    // When not equal: a wave, which the caller frees, from which the two sides differ in `output` and `lane`.
    wsh_wave *counterexample;
    wsh_use output;
    unsigned lane;

    wsh_conclusion conclusion;
    const char *method; // what settled it: "search", "simplification", "exhaustion" or a solver's name
    char reason[WSH_MAX_VERDICT_REASON]; // why it is unknown
    size_t caveat_count;                 // the approximate and assumed results that it rests on
    wsh_caveat caveats[WSH_MAX_VERDICT_CAVEATS];
    char *smt; // if it was asked for and the code is modelled: the query in SMT-LIB, which the caller frees
    size_t memory_caveat_count; // how many of the first caveats are about memory as a whole
    // For a counterexample: each side's `output`, and the effects. Its wave does not have their memory.
    uint64_t results[2];
    wsh_effects effects;
    unsigned modes; // with `every_mode`, how many the code can tell apart; otherwise 0
} wsh_verdict;

// Proves or refutes that two sequences give the same outputs, for every input and every EXEC, in the wave's
// MODE. A search alone, which `samples` asks for, has all lanes on. docs/proofs.md has the details.
WSH_API wsh_status wsh_wave_equiv(const wsh_wave *wave, wsh_inst_list a, wsh_inst_list b,
                                  const wsh_equiv_options *options, wsh_verdict *verdict, wsh_diag *diag);

#endif
