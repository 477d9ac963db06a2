// Scalar instructions as they are prepared. Those without a formula have a row in one of the tables here.
#ifndef WSH_EMU_SALU_SALU_H
#define WSH_EMU_SALU_SALU_H

#include "emu/indexing.h"
#include "emu/trace.h"
#include "emu/valu/plan.h"

typedef struct wsh_salu_op wsh_salu_op;

typedef struct wsh_salu_row {
    wsh_opcode_id id;
    wsh_runner *run;
    const char *effect; // for `explain`, in words about the sources a and b
    unsigned implicit;
    void (*prepare)(wsh_salu_op *op); // optional
    wsh_indexing indexing;            // of a relative move
} wsh_salu_row;

// Each ends with an empty row.
extern const wsh_salu_row wsh_salu_flow_rows[], wsh_salu_state_rows[];

// A source is a register ORed with a constant, of which one is zero, so reading it takes no decision.
typedef struct wsh_salu_source {
    uint64_t constant;
    unsigned slot;
} wsh_salu_source;

enum { WSH_SALU_SOURCES = 3 };

struct wsh_salu_op {
    wsh_op base;
    unsigned destination;                      // a slot
    uint32_t immediate;                        // simm16, where the format has it
    wsh_salu_source sources[WSH_SALU_SOURCES]; // in the order of the text
    wsh_salu_source old_destination;
    uint64_t branch_target;  // of a direct branch
    wsh_runner *run;         // `base.run` may do more around it
    const wsh_salu_row *row; // null for an opcode with a formula
    wsh_valu_op twin;        // of a formula on floats
};

WSH_INLINE const wsh_salu_op *wsh_salu(const wsh_op *op) { return (const wsh_salu_op *)op; }

WSH_INLINE uint32_t wsh_salu_word(const wsh_wave *wave, const wsh_op *op, unsigned source) {
    const wsh_salu_source *from = &wsh_salu(op)->sources[source];
    return wave->scalars[from->slot] | (uint32_t)from->constant;
}

WSH_INLINE uint64_t wsh_salu_pair(const wsh_wave *wave, const wsh_op *op, unsigned source) {
    const wsh_salu_source *from = &wsh_salu(op)->sources[source];
    return wsh_get_pair(wave, from->slot) | from->constant;
}

// Writes as many registers as the destination has.
static inline wsh_flow wsh_salu_write(wsh_wave *wave, const wsh_op *op, uint64_t value) {
    wave->scalars[wsh_salu(op)->destination] = (uint32_t)value;
    if (op->operands[WSH_DST].dwords == 2) wsh_set_pair(wave, wsh_salu(op)->destination, value);
    return WSH_FLOW_NEXT;
}

WSH_INLINE wsh_flow wsh_salu_jump(wsh_wave *wave, uint64_t address) {
    wave->pc = address;
    return WSH_FLOW_JUMP;
}

// Sets `run` and `implicit`.
void wsh_salu_prepare_formula(wsh_salu_op *op, const wsh_formula *formula);

// Sets MODE. The ops that follow are specialised for it, so they are looked up afresh.
static inline wsh_flow wsh_salu_set_mode(wsh_wave *wave, const wsh_op *op, uint32_t mode) {
    wsh_set_mode(wave, mode);
    wave->pc = wsh_op_end(op);
    return WSH_FLOW_JUMP;
}

bool wsh_aborts(const wsh_op *op); // whether an op of any family is the s_trap of llvm.trap

// The op with M0 added to the operands that it indexes; one that is then out of range is WSH_ABSENT.
wsh_op wsh_salu_displaced(const wsh_op *op, uint32_t m0);

wsh_flow wsh_salu_explain(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);

#endif
