// Decode once, run many times: an op is an instruction prepared for one wave size, engine and context.
// Each family of instructions extends wsh_op, as the first member of its own structure, with whatever it
// has worked out ahead.
#ifndef WSH_EMU_OP_H
#define WSH_EMU_OP_H

#include "asm/inst.h"
#include "emu/state.h"

typedef struct wsh_tracer wsh_tracer;

typedef enum wsh_flow {
    WSH_FLOW_NEXT,
    WSH_FLOW_JUMP,  // go on at wave->pc, under the wave's context as it now is
    WSH_FLOW_END,   // s_endpgm
    WSH_FLOW_WAIT,  // it cannot complete until another wave acts, as at a barrier; it will be run again
    WSH_FLOW_FAULT, // it changed no register; wave->fault says why
    WSH_FLOW_PAUSE, // only from wsh_code_run: the steps are used up, or an observer asked
} wsh_flow;

// What the operands do not tell: chiefly, registers that an instruction uses without naming them.
enum {
    WSH_READS_EXEC = 1 << 0,
    WSH_READS_VCC = 1 << 1,
    WSH_READS_SCC = 1 << 2,
    WSH_READS_M0 = 1 << 3,
    WSH_READS_DST = 1 << 4, // as an input; keeping a half or an inactive lane does not count
    WSH_WRITES_EXEC = 1 << 5,
    WSH_WRITES_SCC = 1 << 6,
    WSH_WRITES_M0 = 1 << 7,
    WSH_WRITES_MODE = 1 << 8,
    WSH_LANEWISE = 1 << 9,     // each lane computes the same function of its own values and of scalars
    WSH_READS_STEPS = 1 << 10, // wave->steps, as a clock
    WSH_KEEPS_LANES = 1 << 11, // as wsh_footprint's keeps_lanes
};

typedef enum wsh_direction { WSH_READING, WSH_WRITING } wsh_direction;

typedef struct wsh_family {
    size_t op_size;

    // Sets `run` and `implicit`, and adds caveats. It may instead refuse through wsh_not_emulated.
    void (*prepare)(wsh_op *op);
    // Optional: the bits that it reads, or replaces, of one register of an operand. Without it, a source is
    // read as far as its type goes, and a destination is replaced whole.
    uint32_t (*bits_used)(const wsh_op *op, wsh_role role, wsh_direction direction, unsigned dword);
    // Optional: makes a footprint that wsh_add_plain_footprint does not tell in full.
    void (*add_footprint)(const wsh_op *op, uint32_t m0, wsh_footprint *footprint);
    // Optional: runs the op on a throw-away wave and tells the tracer what it does. Global memory is the
    // user's and must not change. Without it, the reads and writes of the footprint are reported.
    wsh_flow (*explain)(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);
} wsh_family;

typedef wsh_flow wsh_runner(wsh_wave *wave, const wsh_op *op);

enum { WSH_CACHE_LINE = 64, WSH_COLD_LINES = 12 };

// What the run loop reads comes last and starts a cache line, so the first members of a family's structure
// share that line.
struct wsh_op {
    union {
        char cold_lines[WSH_COLD_LINES * WSH_CACHE_LINE];
        struct {
            const wsh_family *family;
            uint64_t address;
            wsh_inst inst;
            wsh_context context;
            // With the context's VGPR bias applied, and a null destination redirected to WSH_SLOT_DISCARD.
            // Every register is inside its file.
            wsh_operand operands[WSH_ROLE_COUNT];
            wsh_engine engine;
            unsigned implicit;
            wsh_op *jumped_to; // last time

            const char *refusal; // why it is not emulated, or null
            unsigned caveat_count;
            wsh_op_caveat caveats[WSH_MAX_CAVEATS];
            struct {
                wsh_caveat_log *log;
                unsigned awaited; // a bit for each caveat that is not in the log yet
                unsigned rare;    // and for each that the op asks about itself
                wsh_runner *run;
                unsigned shape;
            } logging;
        };
    };

    wsh_runner *run;
    wsh_op *next;   // the op after it in the code, once that has been reached
    unsigned shape; // if `run` is a runner that the hot loop calls by name, which: see valu/enter.h
};

_Static_assert(offsetof(wsh_op, run) % WSH_CACHE_LINE == 0, "raise WSH_COLD_LINES");

// Returns a new op, to be released with free(), or null when memory is short. An instruction that is not
// emulated still gives an op, which faults when it is run.
wsh_op *wsh_op_new(const wsh_wave *wave, const wsh_inst *inst, uint64_t address);

// As wsh_op_new at the wave's program counter, for an instruction from a caller: it may be another target's.
wsh_status wsh_op_for(const wsh_wave *wave, const wsh_inst *inst, wsh_op **op, wsh_diag *diag);

// Fills in the common part of a zeroed op, for a family that nests ops, such as a dual-issue pair.
// Returns false, with the op made one that faults, when a register lies outside its file.
bool wsh_op_init(wsh_op *op, const wsh_inst *inst, wsh_context context, wsh_engine engine);

// Makes the op one that faults, giving `reason`: "graphics only".
void wsh_not_emulated(wsh_op *op, const char *reason);

// What a wave's s_sendmsg of MSG_INTERRUPT runs. Embed this as the first member of the handler's own state.
struct wsh_interrupt_handler {
    wsh_flow (*run)(const wsh_interrupt_handler *handler, wsh_wave *wave, const wsh_op *op);
};

enum { WSH_MESSAGE_INTERRUPT = 1 };

bool wsh_interrupts_host(const wsh_inst *inst);

// A `run` for an op that has no effect.
wsh_flow wsh_do_nothing(wsh_wave *wave, const wsh_op *op);

#define wsh_fault(wave, ...)                                                                                 \
    (wsh_diag_set(&(wave)->fault, WSH_FAULT, WSH_NO_SPAN, __VA_ARGS__), WSH_FLOW_FAULT)

WSH_INLINE bool wsh_is_vector(const wsh_operand *operand) {
    return operand->kind == WSH_VGPR || operand->kind == WSH_AGPR;
}

WSH_INLINE uint64_t wsh_op_end(const wsh_op *op) { return op->address + op->inst.size; }

// Whether the op is for the wave's program counter and context.
WSH_INLINE bool wsh_op_suits(const wsh_op *op, const wsh_wave *wave) {
    return op->address == wave->pc && wsh_same_context(&op->context, &wave->context);
}

// Runs one op with the wave's observers told, and moves the program counter and the step count on.
wsh_flow wsh_op_execute(wsh_wave *wave, const wsh_op *op);

// The status of a lone wave that came to `flow`.
wsh_status wsh_flow_status(const wsh_wave *wave, wsh_flow flow, wsh_diag *diag);

#endif
