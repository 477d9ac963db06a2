// The quick code for common loads and stores.
#ifndef WSH_EMU_MEMORY_QUICK_H
#define WSH_EMU_MEMORY_QUICK_H

#include "emu/memory/access.h"

// Replaces the op's run function if there is a quicker one for it.
typedef void wsh_quick_preparer(wsh_memory_op *op);
WSH_DECLARE_PER_HOST(wsh_quick_preparer, wsh_prepare_quick_access);

#endif
