// How many registers a kernel is given for those that it uses. A kernel descriptor needs these rules, and
// clang writes them as functions in expressions where a count depends on a function further down.
#ifndef WSH_ASM_REGISTER_COUNT_H
#define WSH_ASM_REGISTER_COUNT_H

#include "asm/scan.h"

#include <wavesh/target.h>

// The SGPRs above the numbered ones that hold VCC, FLAT_SCRATCH and XNACK_MASK.
unsigned wsh_extra_sgprs(const wsh_target *target, bool vcc, bool flat_scratch, bool xnack);
uint64_t wsh_total_vgprs(const wsh_target *target, uint64_t agprs, uint64_t vgprs);

enum { WSH_MAX_FUNCTION_ARGUMENTS = 3 };

typedef struct wsh_register_function {
    const char *name;
    unsigned argument_count;
    int64_t (*compute)(const wsh_target *target, const int64_t *arguments);
} wsh_register_function;

const wsh_register_function *wsh_register_function_named(wsh_word name);

#endif
