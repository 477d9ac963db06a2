// What an instruction does in one lane, step by step, as told by the code that executes it.
#ifndef WAVESH_EXPLAIN_H
#define WAVESH_EXPLAIN_H

#include <wavesh/wave.h>

typedef enum wsh_stage {
    WSH_STAGE_READ,    // a source's value, and where it came from
    WSH_STAGE_MODIFY,  // neg, abs, sext or a flush changed that source
    WSH_STAGE_COMPUTE, // the operation's result
    WSH_STAGE_FINISH,  // rounding, omod, clamp or a NaN rule changed that result
    WSH_STAGE_WRITE,   // what a destination received, and what it kept
    WSH_STAGE_WARN,    // something that assembles but may mislead
} wsh_stage;

typedef struct wsh_step {
    wsh_stage stage;
    unsigned part;    // results that one lane computes apart: packed halves, the two of a dual pair
    int source;       // which source a READ or MODIFY is about, else -1
    int lane;         // where lanes are crossed, the one that a READ took its value from; else -1
    const char *type; // of `bits`, as in wsh_operand_info; null when the step has no value
    uint64_t bits;
    char subject[96]; // READ, WRITE: "v1.hi". COMPUTE: the operation on a, b and c, "a * b + c". Else "neg"
    char reason[192]; // "op_sel[0]=1 picks v1.hi"; may be empty
} wsh_step;

typedef struct wsh_step_sink {
    void (*add)(void *context, const wsh_step *step);
    void *context;
} wsh_step_sink;

// Explains what executing `inst` now would do. The wave and its memory are not changed.
WSH_API wsh_status wsh_wave_explain(const wsh_wave *wave, const wsh_inst *inst, unsigned lane,
                                    wsh_step_sink sink, wsh_diag *diag);

WSH_API const char *wsh_basis_name(wsh_basis basis); // "approximate"

#endif
