// The opcodes that a dispatch has reached whose results are approximate or assumed. All its threads add to
// one list.
#ifndef WSH_RUNTIME_CAVEATS_H
#define WSH_RUNTIME_CAVEATS_H

#include "emu/op.h"

#include <wavesh/dispatch.h>

// It starts as zeros, and is released with free(items).
typedef struct wsh_caveats {
    atomic_bool is_locked;
    size_t count;
    wsh_caveat *items;
} wsh_caveats;

// A wsh_op_listener, whose context is the list.
bool wsh_caveats_hear(void *context, const wsh_op *op);

#endif
