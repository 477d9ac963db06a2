// Telling whether an instruction makes a NaN or an infinity: an element of its result is one, and nothing
// that the element is computed from is. So a move, a load or a constant makes none.
#ifndef WSH_DEBUG_SPECIALS_H
#define WSH_DEBUG_SPECIALS_H

#include "emu/op.h"

#include <wavesh/session.h>

typedef struct wsh_special_watch wsh_special_watch;

// For NaNs, or else for infinities. Release it with free(). It is null when memory is short.
wsh_special_watch *wsh_special_watch_new(bool wants_nans);

// It hears of each instruction before it runs, and is asked afterwards. The first such element is told.
void wsh_special_before(wsh_special_watch *watch, wsh_wave *wave, const wsh_op *op);
bool wsh_special_made(wsh_special_watch *watch, wsh_wave *wave, const wsh_op *op, wsh_made_value *made);

#endif
