// The text of the instructions that a disassembly has printed. Code repeats itself, and a look-up costs far
// less than printing.
#ifndef WSH_ASM_SOURCE_RECALL_H
#define WSH_ASM_SOURCE_RECALL_H

#include "asm/inst.h"
#include "asm/source/scan.h"

// For one target. It forgets freely. Release it with free(); every function takes a null one, which knows
// nothing.
typedef struct wsh_recall wsh_recall;

// Null where the code is too short to gain from one, or memory is short.
wsh_recall *wsh_recall_new(size_t code_size);

// The text of an instruction with the same bits, or an empty word.
wsh_word wsh_recall_text(const wsh_recall *recall, const wsh_inst *inst);
void wsh_remember_text(wsh_recall *recall, const wsh_inst *inst, wsh_word text);

#endif
