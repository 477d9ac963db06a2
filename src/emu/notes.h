// The notes under an opcode's row, which say that it is refused or does nothing, or give it caveats.
#ifndef WSH_EMU_NOTES_H
#define WSH_EMU_NOTES_H

#include "emu/op.h"

// Why the opcode changes nothing, or null.
const char *wsh_idle_reason(const wsh_inst *inst);

// For an op that its family has prepared.
void wsh_apply_notes(wsh_op *op);

// Whether EXEC has a lane off.
wsh_caveat_test wsh_has_idle_lanes;

#endif
