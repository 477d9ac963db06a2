// Notes that say what to write instead, or where a line would work. Each is for a `diag` that is not null.
#ifndef WSH_ASM_SUGGEST_H
#define WSH_ASM_SUGGEST_H

#include "asm/parse.h"

// For a name, in lower case and without its suffix, that the target lacks.
void wsh_suggest_mnemonic(const wsh_target *target, wsh_word name, wsh_diag *diag);

// For an opcode that has no such encoding, or no such modifier, on the target at hand. Each says whether
// another generation has it, and otherwise leaves the note alone.
bool wsh_suggest_targets_with_suffix(wsh_opcode_id opcode, wsh_suffix suffix, wsh_diag *diag);
bool wsh_suggest_targets_with_modifier(wsh_opcode_id opcode, wsh_word keyword, wsh_diag *diag);

// Adds a name to a note of the form "try A, B". If it does not fit, ends the note with "..." and gives false.
bool wsh_add_suggestion(wsh_text *note, const char *name);

#endif
