// Checking every path through a module's code, without running any of it.
#ifndef WAVESH_CHECK_H
#define WAVESH_CHECK_H

#include <signal.h>
#include <wavesh/finding.h>
#include <wavesh/module.h>

typedef struct wsh_check wsh_check;

typedef struct wsh_check_options {
    wsh_rule_set disabled;
    const volatile sig_atomic_t *interrupt; // may be null; the check fails soon after it becomes non-zero
} wsh_check_options;

// In one function, with those that it calls.
enum { WSH_MAX_CHECKED_INSTRUCTIONS = 2000000 };

// `options` may be null. The module must outlive the check, to which all that follows belongs. Addresses are
// those at which the module is loaded, and each `_at` function returns null past the last.
WSH_API wsh_check *wsh_check_module(const wsh_module *module, const wsh_check_options *options,
                                    wsh_diag *diag);
WSH_API void wsh_check_free(wsh_check *check);

// Findings.

WSH_API const wsh_check_finding *wsh_check_finding_at(const wsh_check *check, size_t index);

// A branch, a call or a return on the way from a finding's first instruction to its second.
typedef struct wsh_turn {
    const wsh_inst *inst;
    uint64_t address, destination;
    bool is_taken;
} wsh_turn;

typedef struct wsh_finding_path {
    uint32_t function; // whose check found it
    bool is_traced;    // else the search gave up, and `turns` is empty
    size_t turn_count;
    const wsh_turn *turns;
} wsh_finding_path;

// Of the finding with the same index.
WSH_API const wsh_finding_path *wsh_check_path_at(const wsh_check *check, size_t index);

// What could not be followed.

typedef enum wsh_gap_kind {
    WSH_GAP_JUMP,      // an indirect jump
    WSH_GAP_CALL,      // an indirect call, or one to a function that the module lacks
    WSH_GAP_OUTSIDE,   // a branch that leaves the code
    WSH_GAP_UNDECODED, // a word that is no instruction
    WSH_GAP_INDEX,     // M0 picks its registers, and is not known
    WSH_GAP_MODE,      // the bits of MODE that pick its registers are not known
    WSH_GAP_VSKIP,     // it may be skipped
    WSH_GAP_LIMIT,     // too much is pending, or calls would make the check too long
} wsh_gap_kind;

typedef struct wsh_gap {
    wsh_gap_kind kind;
    uint32_t function;
    const wsh_inst *inst; // null for WSH_GAP_UNDECODED
    uint64_t address;     // the first of its kind in the function
    uint32_t count;
    const char *message; // what is not known, and what the check did instead
} wsh_gap;

WSH_API const wsh_gap *wsh_check_gap_at(const wsh_check *check, size_t index);

// Functions.

typedef enum wsh_block_exit {
    WSH_EXIT_NONE,    // it only leads to its successors
    WSH_EXIT_END,     // of the wave, or of the code
    WSH_EXIT_RETURN,  // after its call, if it has one
    WSH_EXIT_UNKNOWN, // it may lead where the check cannot follow
} wsh_block_exit;

#define WSH_NO_CALLEE UINT32_MAX
#define WSH_UNKNOWN_CALLEE (UINT32_MAX - 1)

// A basic block. One without instructions stands for a jump into another function, or for what does not
// decode.
typedef struct wsh_basic_block {
    uint64_t address;
    uint32_t size, instruction_count;
    uint32_t callee; // the function that it calls at its end
    wsh_block_exit exit;
    unsigned successor_count;
    uint32_t successors[3];
} wsh_basic_block;

typedef struct wsh_register_counts {
    unsigned sgprs, vgprs, agprs;
} wsh_register_counts;

// The most registers that hold a value which is still needed, and the first instruction that has so many.
typedef struct wsh_peak {
    unsigned count;
    uint64_t address;
} wsh_peak;

typedef enum wsh_occupancy_limit {
    WSH_LIMITED_BY_VGPRS,
    WSH_LIMITED_BY_SGPRS,
    WSH_LIMITED_BY_LDS,
    WSH_LIMITED_BY_GROUP_SIZE, // whole work-groups must fit, and each takes a barrier
    WSH_OCCUPANCY_LIMIT_COUNT
} wsh_occupancy_limit;

// Waves on each SIMD.
typedef struct wsh_occupancy {
    unsigned waves, most;
    unsigned allowed_by[WSH_OCCUPANCY_LIMIT_COUNT];
    unsigned group_size; // in work-items: the kernel's required size, or else its largest
} wsh_occupancy;

typedef struct wsh_needless_wait {
    const wsh_inst *inst;
    uint64_t address;
    bool is_idle; // nothing that it waits for is under way; else nothing needs it before the next wait or the
                  // end
} wsh_needless_wait;

// A kernel, a function, or code that has only a label or not even that.
typedef struct wsh_function {
    const char *name; // null without a symbol
    uint64_t entry;
    const wsh_target *target;
    size_t instruction_count, block_count, needless_wait_count;
    const wsh_basic_block *blocks; // in address order
    const wsh_needless_wait *needless_waits;
    wsh_register_counts used;          // one more than the highest that it or a known callee names
    wsh_peak live_sgprs, live_vectors; // the second counts VGPRs and AGPRs

    const wsh_kernel *kernel; // null for other code, which lacks the next two
    wsh_register_counts allocated;
    wsh_occupancy occupancy;
} wsh_function;

// The kernels come first.
WSH_API const wsh_function *wsh_check_function_at(const wsh_check *check, size_t index);

#endif
