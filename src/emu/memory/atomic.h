// The arithmetic of memory atomics.
#ifndef WSH_EMU_MEMORY_ATOMIC_H
#define WSH_EMU_MEMORY_ATOMIC_H

#include "emu/op.h"

typedef enum wsh_atomic {
    WSH_ATOMIC_SWAP,
    WSH_ATOMIC_COMPARE_SWAP,
    WSH_ATOMIC_REVERSED_COMPARE_SWAP, // the value to compare with comes first
    WSH_ATOMIC_ADD,
    WSH_ATOMIC_SUB,
    WSH_ATOMIC_REVERSED_SUB,
    WSH_ATOMIC_SUB_CLAMP,
    WSH_ATOMIC_SUB_IF_ENOUGH,
    WSH_ATOMIC_WRAP,
    WSH_ATOMIC_INC,
    WSH_ATOMIC_DEC,
    WSH_ATOMIC_MIN,
    WSH_ATOMIC_MAX,
    WSH_ATOMIC_AND,
    WSH_ATOMIC_OR,
    WSH_ATOMIC_XOR,
    WSH_ATOMIC_MASKED_OR,
    WSH_ATOMIC_SWAP_MARKED, // each dword whose top bit is set
    WSH_ATOMIC_ARRIVE,      // at a barrier that is kept in LDS
} wsh_atomic;

WSH_INLINE bool wsh_atomic_has_second(wsh_atomic atomic) {
    return atomic == WSH_ATOMIC_COMPARE_SWAP || atomic == WSH_ATOMIC_REVERSED_COMPARE_SWAP ||
           atomic == WSH_ATOMIC_WRAP || atomic == WSH_ATOMIC_MASKED_OR;
}

typedef struct wsh_atomic_rule {
    wsh_atomic atomic;
    wsh_type type;
    bool is_shared; // with other threads
    bool flush_inputs, flush_results;
    bool ieee_2019; // min and max are minimumNumber and maximumNumber
} wsh_atomic_rule;

// Which unit carries an atomic out decides what it does with denormals.
typedef enum wsh_atomic_unit { WSH_UNIT_LDS, WSH_UNIT_LDS_BY_FLAT, WSH_UNIT_CACHE } wsh_atomic_unit;

wsh_atomic_rule wsh_atomic_rule_for(const wsh_op *op, wsh_atomic atomic, wsh_type type, wsh_atomic_unit unit);

// What replaces `old`.
uint64_t wsh_atomic_result(const wsh_atomic_rule *rule, uint64_t old, uint64_t data, uint64_t second);

// Updates aligned bytes, atomically where other threads share them, and returns what they held.
uint64_t wsh_atomic_update(const wsh_atomic_rule *rule, uint8_t *bytes, uint64_t data, uint64_t second);

// The operation for a reader, with a for `old`, b for `data` and c for `second`.
const char *wsh_atomic_formula(wsh_atomic atomic);

#endif
