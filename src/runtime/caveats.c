// Listing each opcode and note once.
#include "runtime/caveats.h"

#include <stdlib.h>

static bool add(wsh_caveats *list, wsh_caveat caveat) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].note == caveat.note && strcmp(list->items[i].mnemonic, caveat.mnemonic) == 0)
            return true;
    wsh_caveat *items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items) return false;
    items[list->count++] = caveat;
    list->items = items;
    return true;
}

// A thread takes the lock only when it first meets such an instruction, so it may as well spin.
bool wsh_caveats_hear(void *context, const wsh_op *op) {
    wsh_caveats *list = context;
    if (op->basis != WSH_BASIS_APPROXIMATE && op->basis != WSH_BASIS_ASSUMED) return true;
    while (atomic_exchange(&list->is_locked, true)) {
    }
    bool is_added = add(list, (wsh_caveat){wsh_inst_mnemonic(&op->inst), op->basis, op->note});
    atomic_store(&list->is_locked, false);
    return is_added;
}
