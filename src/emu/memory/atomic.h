// The arithmetic of memory atomics.
#ifndef WSH_EMU_MEMORY_ATOMIC_H
#define WSH_EMU_MEMORY_ATOMIC_H

#include "emu/op.h"

WSH_INLINE bool wsh_atomic_has_second(wsh_atomic_trait atomic) {
    return atomic == WSH_ATOMIC_compare_swap || atomic == WSH_ATOMIC_reversed_compare_swap ||
           atomic == WSH_ATOMIC_wrap || atomic == WSH_ATOMIC_masked_or;
}

typedef struct wsh_atomic_rule {
    wsh_atomic_trait atomic;
    wsh_type type;
    bool is_shared; // with other threads
    bool flush_inputs, flush_results;
    bool ieee_2019; // min and max are minimumNumber and maximumNumber
} wsh_atomic_rule;

// Which unit carries an atomic out decides what it does with denormals.
typedef enum wsh_atomic_unit { WSH_IN_LDS, WSH_IN_LDS_BY_FLAT, WSH_IN_CACHE } wsh_atomic_unit;

wsh_atomic_rule wsh_atomic_rule_for(const wsh_op *op, wsh_atomic_unit unit);

// What replaces `old`.
uint64_t wsh_atomic_result(const wsh_atomic_rule *rule, uint64_t old, uint64_t data, uint64_t second);

// Updates aligned bytes, atomically where other threads share them, and returns what they held.
uint64_t wsh_atomic_update(const wsh_atomic_rule *rule, uint8_t *bytes, uint64_t data, uint64_t second);

// The operation for a reader, with a for `old`, b for `data` and c for `second`.
const char *wsh_atomic_formula(wsh_atomic_trait atomic);

#endif
