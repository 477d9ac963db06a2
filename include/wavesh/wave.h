// A wave: its registers, and running instructions on them.
#ifndef WAVESH_WAVE_H
#define WAVESH_WAVE_H

#include <signal.h>
#include <wavesh/inst.h>

typedef struct wsh_wave wsh_wave;

enum { WSH_MAX_LANES = 64 };

// A fresh wave has zero in every register, all lanes on, rounds to nearest even, keeps denormals, and has
// MODE.IEEE and MODE.DX10_CLAMP on where they exist. It is alone in a work-group, with memory of its own.
WSH_API wsh_wave *wsh_wave_new(const wsh_target *target, wsh_diag *diag);

// A copy of the registers, LDS and scratch. Global memory stays shared with the original.
WSH_API wsh_wave *wsh_wave_clone(const wsh_wave *wave, wsh_diag *diag);

// Gives `wave` the registers, LDS and scratch of `from`, which must have the same target.
WSH_API wsh_status wsh_wave_restore(wsh_wave *wave, const wsh_wave *from, wsh_diag *diag);

WSH_API void wsh_wave_free(wsh_wave *wave);
WSH_API const wsh_target *wsh_wave_target(const wsh_wave *wave);
WSH_API unsigned wsh_wave_number(const wsh_wave *wave); // in its work-group, from 0

typedef enum wsh_reg_file {
    WSH_REG_SCALAR,
    WSH_REG_VGPR,
    WSH_REG_AGPR,
    WSH_REG_SCC,
    WSH_REG_MODE
} wsh_reg_file;
typedef enum wsh_reg_part { WSH_REG_WHOLE, WSH_REG_LOW, WSH_REG_HIGH } wsh_reg_part;

// Consecutive registers, or a 16-bit half of one.
typedef struct wsh_reg {
    wsh_reg_file file;
    wsh_reg_part part;
    uint16_t index, dwords;
} wsh_reg;

// Whether each lane has a value of its own there.
static inline bool wsh_reg_has_lanes(wsh_reg reg) {
    return reg.file == WSH_REG_VGPR || reg.file == WSH_REG_AGPR;
}

enum { WSH_MAX_REG_NAME = 32 };

// Takes an operand's spellings ("v1", "v1.h", "s[2:3]", "m0"), "scc" and "mode". "exec" and "vcc" are as
// wide as the wave.
WSH_API wsh_status wsh_reg_find(const wsh_target *target, const char *name, wsh_reg *reg, wsh_diag *diag);
WSH_API void wsh_reg_name(const wsh_target *target, wsh_reg reg, char name[WSH_MAX_REG_NAME]);

// "vgpr", "agpr", "sgpr", "ttmp", or else the name of the whole that it is part of: "exec" for exec_hi.
WSH_API const char *wsh_reg_kind(wsh_reg reg);

// Fails unless the wave has that lane.
WSH_API wsh_status wsh_wave_check_lane(const wsh_wave *wave, int64_t lane, wsh_diag *diag);

// One lane's `reg.dwords` words, lowest first. The wave must have the lane, unless the register has none.
WSH_API void wsh_wave_get(const wsh_wave *wave, wsh_reg reg, unsigned lane, uint32_t *words);
WSH_API void wsh_wave_set(wsh_wave *wave, wsh_reg reg, unsigned lane, const uint32_t *words);

// A field of the MODE register.
typedef struct wsh_mode_field {
    const char *name, *description;
    unsigned low, width;
    const char *values[4]; // a name for each value
} wsh_mode_field;

// The target's fields that bear on results; null past the last.
WSH_API const wsh_mode_field *wsh_mode_field_at(const wsh_target *target, size_t index);

// Executes one instruction. A branch only changes the program counter.
WSH_API wsh_status wsh_wave_exec(wsh_wave *wave, const wsh_inst *inst, wsh_diag *diag);

#define WSH_DEFAULT_STEP_LIMIT UINT64_C(4000000000)

typedef struct wsh_run_limits {
    uint64_t steps;                         // for each wave; 0 means WSH_DEFAULT_STEP_LIMIT
    const volatile sig_atomic_t *interrupt; // may be null; the run stops soon after it becomes non-zero
} wsh_run_limits;

// Runs from the first byte to s_endpgm or the end of the bytes. `limits` may be null. After a failure the
// wave stands at the instruction that did not run.
WSH_API wsh_status wsh_wave_run(wsh_wave *wave, const void *code, size_t size, const wsh_run_limits *limits,
                                wsh_diag *diag);

WSH_API uint64_t wsh_wave_pc(const wsh_wave *wave);
WSH_API uint64_t wsh_wave_steps(const wsh_wave *wave); // instructions executed so far

// A register that an instruction reads or writes, and the type that it takes it for.
typedef struct wsh_use {
    wsh_reg reg;
    const char *type; // as in wsh_operand_info
} wsh_use;

enum { WSH_MAX_READS = 16, WSH_MAX_WRITES = 8, WSH_MAX_USE_DWORDS = 32 };

typedef struct wsh_footprint {
    unsigned read_count, write_count;
    wsh_use reads[WSH_MAX_READS], writes[WSH_MAX_WRITES];
    // For each register of each use: the bits that it takes in, and those that it replaces. It keeps the
    // rest.
    uint32_t read_bits[WSH_MAX_READS][WSH_MAX_USE_DWORDS], written_bits[WSH_MAX_WRITES][WSH_MAX_USE_DWORDS];
    bool keeps_lanes; // even with every lane on, it leaves some unwritten, as a DPP mask does
} wsh_footprint;

// The registers that `inst` would read and write if the wave executed it now.
WSH_API wsh_status wsh_wave_footprint(const wsh_wave *wave, const wsh_inst *inst, wsh_footprint *footprint,
                                      wsh_diag *diag);

// How far an instruction's result can be trusted.
typedef enum wsh_basis {
    WSH_BASIS_MEASURED,    // follows published measurements
    WSH_BASIS_MANUAL,      // follows the manual
    WSH_BASIS_MODEL,       // follows a published model, which no capture has checked
    WSH_BASIS_APPROXIMATE, // the hardware's result is within a bound of ours
    WSH_BASIS_ASSUMED,     // nothing published says
    WSH_BASIS_NONE,        // not emulated
} wsh_basis;

// A reason to trust a result less. One whose basis is WSH_BASIS_MANUAL is only a remark.
typedef struct wsh_caveat {
    const char *mnemonic;
    wsh_basis basis;
    const char *note; // a constant string: the bound, what is assumed, or why it is not emulated
    bool depends_on_inputs;
    bool applies; // to the values that the wave has
} wsh_caveat;

enum { WSH_MAX_CAVEATS = 8 };

// All that the instruction has under the wave's MODE. Returns their number.
WSH_API size_t wsh_wave_caveats(const wsh_wave *wave, const wsh_inst *inst,
                                wsh_caveat caveats[WSH_MAX_CAVEATS]);

// The approximate and assumed results that the last wsh_wave_run used. It is null past the last.
WSH_API const wsh_caveat *wsh_wave_run_caveat_at(const wsh_wave *wave, size_t index);

// The weakest basis among the caveats that apply if the wave executes `inst` now, with its note or null.
WSH_API wsh_basis wsh_wave_basis(const wsh_wave *wave, const wsh_inst *inst, const char **note);

// Every engine gives the same bits. "reference" is the plain lane-by-lane code; the others are vector
// builds ("baseline", "avx2", "avx512"). A new wave uses the last that this machine can run.
WSH_API const char *wsh_engine_at(size_t index);
WSH_API wsh_status wsh_wave_set_engine(wsh_wave *wave, const char *name, wsh_diag *diag);

#endif
