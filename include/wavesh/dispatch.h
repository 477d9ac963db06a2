// A dispatch is one run of a kernel over a grid of work-groups, or of some code on one wave.
#ifndef WAVESH_DISPATCH_H
#define WAVESH_DISPATCH_H

#include <wavesh/module.h>

typedef struct wsh_dispatch wsh_dispatch;

enum { WSH_MAX_GROUP_SIZE = 1024 };

// One argument, as the bytes that the kernel receives: a buffer's 64-bit address, or a value. For a
// WSH_PARAMETER_LDS it is the size to set aside, in 32 bits.
typedef struct wsh_argument {
    const void *bytes;
    size_t size;
} wsh_argument;

// How the waves of a work-group take turns. Each order gives the same result on every run.
typedef enum wsh_order {
    WSH_ORDER_LOCKSTEP, // an instruction each, which hides the races that a GPU usually hides
    WSH_ORDER_SERIAL,   // one wave at a time, up to its next barrier
    WSH_ORDER_RANDOM,   // turns of random lengths
    WSH_ORDER_COUNT
} wsh_order;

WSH_API const char *wsh_order_name(wsh_order order); // "lockstep", "serial" or "random"

// A zero in `groups` or `group_size` counts as 1. The grid's dimensions end at the last axis with a size.
typedef struct wsh_launch {
    uint32_t groups[3], group_size[3];
    uint32_t lds_size;   // dynamic LDS, after the kernel's own
    uint32_t stack_size; // more scratch for each lane; 0 gives 16 KiB to a kernel with a dynamic stack
    // Without metadata, the arguments are laid out in order, each aligned to its size.
    const wsh_argument *arguments;
    size_t argument_count;
    wsh_order order;
    uint64_t seed; // of WSH_ORDER_RANDOM
    // The grid in work-items, in place of `groups`. The last group along an axis gets what is left over.
    uint32_t grid_size[3];
    // The work-groups of a cluster, on gfx1250. Zeros give what the kernel requires, or else no clusters.
    uint32_t cluster_size[3];
    // The kernarg segment as one block, in place of `arguments`, whatever the metadata lists. Only the hidden
    // arguments past its end are filled in.
    wsh_argument kernarg;
} wsh_launch;

// Each returns a dispatch that stands before its first instruction. It keeps the module alive.
WSH_API wsh_dispatch *wsh_dispatch_new(wsh_module *module, const wsh_kernel *kernel, const wsh_launch *launch,
                                       wsh_diag *diag);

// Runs a module's code from its start on `wave`, which stays the caller's and must outlive the dispatch. To
// reach the module's data, the wave needs the module's memory. With a null `wave` the dispatch makes a fresh
// one that uses the module's memory.
WSH_API wsh_dispatch *wsh_dispatch_snippet(wsh_module *module, wsh_wave *wave, wsh_diag *diag);

WSH_API void wsh_dispatch_free(wsh_dispatch *dispatch);

// Runs to the end, with the work-groups spread over `threads` threads, or over all cores for 0. `limits` may
// be null. After a failure, the current wave is the one that stopped, at the instruction that did not run;
// if several groups fail, it is of the first. Only a run on one thread can go on after that.
WSH_API wsh_status wsh_dispatch_run(wsh_dispatch *dispatch, unsigned threads, const wsh_run_limits *limits,
                                    wsh_diag *diag);

// Called now and then while a dispatch runs, also in a session, on the thread that started the run. It is
// told about how many work-groups have ended, and how many instructions that thread has executed. Other
// threads run on meanwhile, so it must leave the dispatch and its memory alone.
typedef struct wsh_progress_hook {
    void (*call)(void *context, uint64_t groups, uint64_t steps); // may be null
    void *context;
} wsh_progress_hook;

WSH_API void wsh_dispatch_report_progress(wsh_dispatch *dispatch, wsh_progress_hook hook);

// The text of one lane's printf or failed assert. It is not terminated, and may hold any bytes.
typedef struct wsh_printed {
    const char *text;
    size_t length;
    bool is_error; // it is for standard error
    // It is from the printf buffer and its work-group has not ended, so its arguments may still be zeros.
    bool is_unsettled;
} wsh_printed;

typedef struct wsh_print_sink {
    void (*add)(void *context, const wsh_printed *printed);
    void *context;
} wsh_print_sink;

enum { WSH_MAX_PRINTED = 16 << 20 };

// Gives all that the kernel has printed so far, in an order that does not depend on the threads. After that
// it fails if some is lost, as past WSH_MAX_PRINTED bytes.
WSH_API wsh_status wsh_dispatch_output(const wsh_dispatch *dispatch, wsh_print_sink sink, wsh_diag *diag);

// Reports what the run has gone on from, though the hardware would not have.
WSH_API void wsh_dispatch_warnings(const wsh_dispatch *dispatch, const wsh_reporter *reporter);

// The approximate and assumed results that the run has used: one for each opcode and note, in no set order.
// It is null past the last, and valid until the dispatch next runs.
WSH_API const wsh_caveat *wsh_dispatch_caveat_at(const wsh_dispatch *dispatch, size_t index);

// How many work-groups there are along each axis.
WSH_API void wsh_dispatch_grid(const wsh_dispatch *dispatch, uint32_t groups[3]);

// Instructions executed so far, by all waves.
WSH_API uint64_t wsh_dispatch_steps(const wsh_dispatch *dispatch);

// One work-group is resident at a time, and the groups of a cluster take turns. Its waves belong to the
// dispatch, and the next group reuses them. Those that a partial group lacks count as ended.
WSH_API void wsh_dispatch_group(const wsh_dispatch *dispatch, uint32_t id[3]);
WSH_API wsh_wave *wsh_dispatch_wave_at(const wsh_dispatch *dispatch, size_t index); // null past the last

// The wave that runs next.
WSH_API wsh_wave *wsh_dispatch_current(const wsh_dispatch *dispatch);

typedef enum wsh_wave_state { WSH_WAVE_READY, WSH_WAVE_WAITING, WSH_WAVE_ENDED } wsh_wave_state;

WSH_API wsh_wave_state wsh_dispatch_wave_state(const wsh_dispatch *dispatch, size_t index);

#endif
