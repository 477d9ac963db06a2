// Families that claim nothing, for as long as the real ones are not linked.
#include "emu/families.h"

static bool claims_nothing(wsh_opcode_id id) { return id == WSH_OPCODE_COUNT; }

#define UNFINISHED(name) __attribute__((weak)) const wsh_family name = {.claims = claims_nothing}
UNFINISHED(wsh_memory_family);
