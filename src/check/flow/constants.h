// The bits of the scalar registers that are the same on every path to a point. They tell where an indirect
// jump leads, and which registers an instruction uses under M0 and MODE. The emulator does the arithmetic.
#ifndef WSH_CHECK_FLOW_CONSTANTS_H
#define WSH_CHECK_FLOW_CONSTANTS_H

#include "check/flow/catalog.h"
#include "isa/hwreg.h"
#include "loader/module.h"

enum { WSH_FLAT_MODE = WSH_FLAT_HARDWARE + WSH_HWREG_MODE, WSH_MAX_SPILLED_ADDRESSES = 32 };

// Half of an address that waits in a lane of a VGPR, as at -O0.
typedef struct wsh_spilled_address {
    uint16_t vgpr, lane;
    uint32_t value;
} wsh_spilled_address;

typedef struct wsh_constants {
    uint32_t values[WSH_FLAT_MODE + 1], known[WSH_FLAT_MODE + 1]; // a bit that is not known is 0 in `values`
    bool is_address[WSH_FLAT_MODE + 1];                           // it comes from the program counter
    unsigned spill_count;
    wsh_spilled_address spills[WSH_MAX_SPILLED_ADDRESSES];
} wsh_constants;

// A function starts with its registers addressed plainly, and nothing else known.
void wsh_constants_start(wsh_constants *constants, const wsh_target *target);

// Returns whether `into` changed.
bool wsh_constants_join(wsh_constants *into, const wsh_constants *from);

// Passes over an instruction, with `wave` to compute on. Returns false when memory is short.
bool wsh_constants_step(wsh_constants *constants, const wsh_description *instruction, uint64_t address,
                        const wsh_module *module, wsh_wave *wave);

// Returns false unless a 64-bit operand is known.
bool wsh_constant_pair(const wsh_constants *constants, wsh_operand operand, uint64_t *value);

// What an instruction's registers depend on, with 0 for each bit that is not known. `doubt` gets those bits.
wsh_addressing wsh_addressing_of(const wsh_constants *constants, const wsh_site *site, wsh_addressing *doubt);

#endif
