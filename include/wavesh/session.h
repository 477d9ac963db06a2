// A debug session: a dispatch that runs on one thread, stops where it is told to, and can go backwards.
#ifndef WAVESH_SESSION_H
#define WAVESH_SESSION_H

#include <wavesh/dispatch.h>
#include <wavesh/monitor.h>
#include <wavesh/number.h>

typedef struct wsh_session wsh_session;

#define WSH_DEFAULT_HISTORY_SIZE ((size_t)256 << 20)

typedef struct wsh_session_options {
    wsh_monitor_options monitor; // the hook hears the moves from WSH_CONTINUE to WSH_UNTIL
    // Bytes for checkpoints, or 0 for no history. The start of the run is always kept, which takes one more
    // copy of the global memory that the run writes.
    size_t history_size;
    wsh_run_limits limits;
    // May be null. It saw a snippet's wave being set up, so it knows what is written.
    const wsh_monitor *setup;
} wsh_session_options;

// The dispatch must stand at its start, and must outlive the session.
WSH_API wsh_session *wsh_session_new(wsh_dispatch *dispatch, const wsh_session_options *options,
                                     wsh_diag *diag);
WSH_API void wsh_session_free(wsh_session *session);

WSH_API void wsh_session_set_hook(wsh_session *session, wsh_hook hook);

// Its findings and statistics are those of the run up to the present moment.
WSH_API const wsh_monitor *wsh_session_monitor(const wsh_session *session);

// The wave of the resident work-group that stepping is about. A stop moves the focus to the wave that
// stopped.
WSH_API unsigned wsh_session_focus(const wsh_session *session);
WSH_API wsh_status wsh_session_set_focus(wsh_session *session, unsigned wave, wsh_diag *diag);

typedef struct wsh_place {
    uint64_t time;  // instructions executed so far, by all waves
    uint64_t group; // how many work-groups came before the resident one
    uint64_t pc, steps;
    unsigned depth; // calls that have not returned
    wsh_wave_state state;
} wsh_place;

// Where a wave of the resident work-group stands. Returns false past the last.
WSH_API bool wsh_session_place(const wsh_session *session, unsigned wave, wsh_place *place);

enum { WSH_MAX_CALL_DEPTH = 1 << 16 }; // deeper calls are not counted

// The address of one of the wave's calls that have not returned, the innermost at index 0. Returns false past
// the last.
WSH_API bool wsh_session_call_at(const wsh_session *session, unsigned wave, size_t index, uint64_t *address);

// Breakpoints and watchpoints.

typedef enum wsh_point_kind {
    WSH_BREAK_AT,       // before the instruction at `address`
    WSH_BREAK_FINDING,  // after an instruction that the checks report
    WSH_WATCH_REGISTER, // after `reg` has changed in one of `lanes`
    WSH_WATCH_MEMORY,   // after `size` bytes at `address` in `space` have changed
    // After an instruction that makes one: an element of its result is one, and no source of that element is.
    WSH_BREAK_NAN,
    WSH_BREAK_INFINITY,
} wsh_point_kind;

enum { WSH_MAX_WATCH_SIZE = 1 << 20 };

typedef struct wsh_point {
    wsh_point_kind kind;
    unsigned id; // the caller's; several points may share one
    uint64_t address, size;
    wsh_space space;
    wsh_reg reg;
    uint64_t lanes; // for a vector register or scratch
    // May be null. The point stops the run only if this returns true. It is also called during replays, so it
    // must change nothing.
    wsh_hook condition;
} wsh_point;

WSH_API wsh_status wsh_session_add_point(wsh_session *session, const wsh_point *point, wsh_diag *diag);
WSH_API wsh_status wsh_session_remove_points(wsh_session *session, unsigned id, wsh_diag *diag);

// Moving.

typedef enum wsh_stop_reason {
    WSH_STOP_ARRIVED,     // the move is complete
    WSH_STOP_POINT,       // see `point`
    WSH_STOP_WAVE_ENDED,  // the focus ended before the move was complete
    WSH_STOP_WAVE_START,  // going back, the focus has no earlier instruction
    WSH_STOP_END,         // of the dispatch
    WSH_STOP_START,       // of the history
    WSH_STOP_INTERRUPTED, // by the limits' flag, or by the hook
    WSH_STOP_FAULT,       // see `fault`; the focus stands at the instruction that did not run
} wsh_stop_reason;

// The first dword that a watchpoint saw change.
typedef struct wsh_change {
    uint64_t offset; // in bytes, from the start of what is watched
    unsigned lane;
    uint32_t old_value, new_value;
} wsh_change;

// Bytes of one register in one lane, or of memory.
typedef struct wsh_value_place {
    wsh_reg reg; // one whole SGPR, VGPR or AGPR; it has 0 dwords for memory
    wsh_space space;
    unsigned lane;    // of a vector register or of scratch
    uint64_t address; // in a register, the number of the first byte
    unsigned size;
} wsh_value_place;

// The first NaN or infinity that an instruction made. An f64 runs on into the next register.
typedef struct wsh_made_value {
    wsh_value_place place;           // for an atomic, `lane` is the one that made it
    const wsh_number_format *format; // null unless the point is for such values
    uint64_t bits;
} wsh_made_value;

typedef struct wsh_stop {
    wsh_stop_reason reason;
    unsigned point;
    wsh_change change;
    wsh_made_value made;
    wsh_diag fault;
} wsh_stop;

// The other waves run as the schedule has them. While a move is about the focus, their breakpoints and
// register watchpoints are passed over.
typedef enum wsh_move {
    WSH_CONTINUE,
    WSH_STEP,             // `amount` instructions of the focus
    WSH_NEXT,             // the same, with a call counted as one
    WSH_FINISH,           // until the focus returns from its function
    WSH_UNTIL,            // until the focus reaches the address `amount`
    WSH_BACK,             // `amount` instructions of the focus
    WSH_REVERSE_CONTINUE, // to the last point; a watchpoint stops before the instruction that made the change
    WSH_GO_TO_TIME,       // to when the time is `amount`, either way, past any point
    WSH_GO_TO_GROUP,      // likewise, to the start of the work-group that has `amount` others before it
    WSH_GO_TO_INSTRUCTION, // as WSH_GO_TO_TIME, and the focus turns to the wave whose instruction runs then
} wsh_move;

// Fails for a move that cannot be made; what the program does is told in `stop`. Registers may be set between
// moves, which forgets what came after. A change to global memory (wsh_memory_edited) forgets all history.
WSH_API wsh_status wsh_session_move(wsh_session *session, wsh_move move, uint64_t amount, wsh_stop *stop,
                                    wsh_diag *diag);

// Asking about the past. The session ends up where it was.

// One execution of an instruction. `inst` belongs to the session, and is null if there was no such event.
typedef struct wsh_event {
    const wsh_inst *inst;
    uint64_t address;
    uint64_t time;  // before it ran
    uint64_t group; // how many came before its own
    unsigned wave;
    bool assigned; // it was no instruction that wrote the register, but wsh_wave_set at `time`
} wsh_event;

// The last write to what a watchpoint would watch, whether or not it changed the value. Registers and scratch
// are those of the focus.
WSH_API wsh_status wsh_session_who(wsh_session *session, const wsh_point *what, wsh_event *event,
                                   wsh_diag *diag);

enum { WSH_MAX_FOLLOWED_SIZE = 4, WSH_MAX_FOLLOWED_WRITES = 256 };

typedef struct wsh_value_write {
    wsh_event event;
    wsh_value_place place; // the bytes that are followed, which get fewer where they have different pasts
    uint32_t bits;
} wsh_value_write;

typedef enum wsh_trail_end {
    WSH_TRAIL_MADE,     // the last write is no copy: it computed the value, or has it as a constant
    WSH_TRAIL_GIVEN,    // `source` has held it since its work-group, or the history, started
    WSH_TRAIL_ASSIGNED, // the last write was by hand
    WSH_TRAIL_LOST,     // the last write cannot be followed, or there is no room for more
} wsh_trail_end;

typedef struct wsh_value_trail {
    wsh_trail_end end;
    wsh_value_place source;
    size_t count;
    wsh_value_write writes[WSH_MAX_FOLLOWED_WRITES]; // the latest first
} wsh_value_trail;

// Follows a value back from write to write: through moves, selects, moves between lanes, whole halves that
// are shifted or packed, LDS, scratch and global memory. Registers and scratch are at first the focus's.
WSH_API wsh_status wsh_session_follow(wsh_session *session, const wsh_value_place *place,
                                      wsh_value_trail *trail, wsh_diag *diag);

// The focus's last instruction and, for the caller to free, a copy of the wave from just before it. Both are
// null if history holds no such instruction.
WSH_API wsh_status wsh_session_previous(wsh_session *session, wsh_event *event, wsh_wave **before,
                                        wsh_diag *diag);

// A session as it once was: its waves, its focus, its findings and its history. That leaves out its points,
// and global memory, which must have been brought back first: see wavesh/moment.h.
typedef struct wsh_session_state wsh_session_state;

WSH_API wsh_session_state *wsh_session_save(wsh_session *session, wsh_diag *diag);
WSH_API wsh_status wsh_session_load(wsh_session *session, const wsh_session_state *state, wsh_diag *diag);
WSH_API void wsh_session_state_free(wsh_session_state *state);

typedef struct wsh_history_info {
    uint64_t start; // the earliest time that can be reached
    size_t checkpoints;
    size_t size;          // of the checkpoints, in bytes
    size_t original_size; // of global memory as it was at the start
} wsh_history_info;

WSH_API void wsh_session_history(const wsh_session *session, wsh_history_info *info);

// As wsh_dispatch_run, for a dispatch that has not started, with the checks and no debugger. `*found` gets a
// monitor with the findings, even after a failure, unless the run could not begin; the caller frees it. They
// are the same for any number of threads, and atomics on global memory happen in the order of their
// work-groups.
WSH_API wsh_status wsh_dispatch_check(wsh_dispatch *dispatch, wsh_rule_set disabled, unsigned threads,
                                      const wsh_run_limits *limits, wsh_monitor **found, wsh_diag *diag);

#endif
