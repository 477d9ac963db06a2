// Reasons to trust a result less than a manual or a measurement. Each says which inputs it bears on, so that
// a guess is said exactly when it is used.
#ifndef WSH_EMU_CAVEAT_H
#define WSH_EMU_CAVEAT_H

#include <stdatomic.h>
#include <wavesh/wave.h>

typedef struct wsh_op wsh_op;

// Asked of the wave as it is before the op runs. A kernel asks at each execution until the answer is yes.
typedef bool wsh_caveat_test(const wsh_wave *wave, const wsh_op *op);

typedef struct wsh_op_caveat {
    wsh_basis basis;
    const char *note;         // a constant string, which names the inputs that it is about
    wsh_caveat_test *applies; // null if it always does
} wsh_op_caveat;

// The basis is WSH_BASIS_MODEL or weaker, or WSH_BASIS_MANUAL for a remark that casts no doubt.
void wsh_add_caveat(wsh_op *op, wsh_basis basis, const char *note, wsh_caveat_test *applies);

#define wsh_assume(op, note) wsh_assume_when(op, note, NULL)
#define wsh_assume_when(op, note, applies) wsh_add_caveat(op, WSH_BASIS_ASSUMED, note, applies)

// For inputs that an op's fast path never takes, which so pays nothing. Its slow path must call
// wsh_log_rare_caveats before it changes the wave; that returns false, with a fault, when memory is short.
void wsh_add_rare_caveat(wsh_op *op, wsh_basis basis, const char *note, wsh_caveat_test *applies);
#define wsh_assume_rarely(op, note, applies) wsh_add_rare_caveat(op, WSH_BASIS_ASSUMED, note, applies)
bool wsh_log_rare_caveats(wsh_wave *wave, const wsh_op *op);

// The approximate and assumed results that a run has used. It starts as zeros, threads can share it, and it
// is released with free(items).
typedef struct wsh_caveat_log {
    atomic_bool is_locked;
    size_t count;
    wsh_caveat *items;
} wsh_caveat_log;

// Makes the op enter each of its caveats in the log when it first runs with inputs that it applies to.
void wsh_log_caveats(wsh_op *op, wsh_caveat_log *log);

#endif
