// Watching instructions as they run: checks for the faults that hardware hides, statistics, and a hook.
// A wave that has no monitor pays nothing for them.
#ifndef WAVESH_MONITOR_H
#define WAVESH_MONITOR_H

#include <wavesh/finding.h>
#include <wavesh/wave.h>

typedef struct wsh_monitor wsh_monitor;

// Called before each instruction, with the wave's program counter at it. Returning false stops the run there.
typedef struct wsh_hook {
    bool (*call)(void *context, wsh_wave *wave, const wsh_inst *inst);
    void *context;
} wsh_hook;

typedef struct wsh_monitor_options {
    bool checks, statistics;
    wsh_hook hook; // its `call` may be null
    wsh_rule_set disabled;
} wsh_monitor_options;

// Watches all that `wave` executes from now on. Registers count as written if they are not zero now, or once
// wsh_wave_set has set them. A dispatch gets its monitor from a session: see session.h.
WSH_API wsh_monitor *wsh_monitor_new(wsh_wave *wave, const wsh_monitor_options *options, wsh_diag *diag);
WSH_API void wsh_monitor_free(wsh_monitor *monitor);

// Stops watching, and keeps what has been found. A hook may call this, though not wsh_monitor_free.
WSH_API void wsh_monitor_detach(wsh_monitor *monitor);

enum { WSH_MAX_FINDINGS = 256, WSH_MAX_MONITORED_INSTRUCTIONS = 1000000 };

// Fails once the monitor has given up: it ran out of memory, or met too many different instructions.
WSH_API wsh_status wsh_monitor_status(const wsh_monitor *monitor, wsh_diag *diag);

// Oldest first. Once a rule has WSH_MAX_FINDINGS, its further repeats are only counted. It is null past the
// last, and valid until the wave next runs.
WSH_API const wsh_check_finding *wsh_monitor_finding_at(const wsh_monitor *monitor, size_t index);

typedef enum wsh_class {
    WSH_CLASS_VALU,
    WSH_CLASS_MATRIX,
    WSH_CLASS_SALU,
    WSH_CLASS_BRANCH,
    WSH_CLASS_SMEM,
    WSH_CLASS_VMEM,
    WSH_CLASS_LDS,
    WSH_CLASS_CONTROL, // waits, barriers, no-ops and the end
    WSH_CLASS_COUNT
} wsh_class;

WSH_API const char *wsh_class_name(wsh_class instruction_class); // "valu"

typedef struct wsh_counts {
    uint64_t instructions;
    uint64_t lanes, active_lanes; // of vector instructions: all of them, and those that EXEC had on
    uint64_t lds_passes;          // turns that the LDS took, by the model in docs/debugger.md
    uint64_t lds_conflicts;       // those of them that bank conflicts added
} wsh_counts;

typedef struct wsh_statistics {
    wsh_counts total, classes[WSH_CLASS_COUNT];
} wsh_statistics;

WSH_API void wsh_monitor_statistics(const wsh_monitor *monitor, wsh_statistics *statistics);

typedef struct wsh_inst_counts {
    const wsh_inst *inst;
    uint64_t address;
    wsh_class instruction_class;
    wsh_counts counts;
} wsh_inst_counts;

// The same for each instruction, in the order that they were first met. Returns false past the last.
WSH_API bool wsh_monitor_counts_at(const wsh_monitor *monitor, size_t index, wsh_inst_counts *counts);

// All that a monitor has learned, for a caller that rewinds the wave. It fits only the monitor it came from.
typedef struct wsh_monitor_state wsh_monitor_state;

WSH_API wsh_monitor_state *wsh_monitor_save(const wsh_monitor *monitor, wsh_diag *diag);
WSH_API void wsh_monitor_restore(wsh_monitor *monitor, const wsh_monitor_state *state);
WSH_API void wsh_monitor_state_free(wsh_monitor_state *state);

#endif
