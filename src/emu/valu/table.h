// Turns a file of opcode rows into code and a wsh_valu_table. Include it last, once:
//
//   #define WSH_ROWS "emu/valu/ops/integer.def"
//   #define WSH_TABLE WSH_PER_HOST(wsh_valu_integer)
//   #include "emu/valu/table.h"
//
// A row gives an opcode's id and its arithmetic, and may end with members of wsh_valu_opcode. `types` and the
// names that an expression sees are those of loop.h. These shapes make a lane function and a loop:
//
//   LANE(id, types, result)          any expression
//   SUM(id, types, result)           one of + - and *, which wraps, or saturates when clamp is set
//   CARRY(id, types, result, carry)  a SUM with a carry out, which sees the wrapped result as `d`
//
// These have no loop unless the row names one, so they also suit core_sources:
//
//   EXACT(id, result)     sees `a`, `b` and `c` as uint64_t, `rules`, and the wsh_lane as `lane`
//   WIDE(id, statement)   sees the same, and fills lane->words
//   WAVE(id, function)    does everything itself
//   REFUSED(id, reason)   is not emulated
//   OPCODE(id, ...)       has only the members that the row gives
#include "emu/valu/loop.h"
#include "emu/valu/ops/tables.h"
#include "emu/valu/plan.h"

#define WSH_LANE_HEAD(id)                                                                                    \
    static uint64_t id##_lane(wsh_lane *lane) {                                                              \
        WSH_UNUSED const wsh_lane_rules *rules = lane->rules;                                                \
        WSH_UNUSED const unsigned lane_id = lane->index;

#define WSH_TYPED_LANE(id, D, A, B, C, result)                                                               \
    WSH_LANE_HEAD(id)                                                                                        \
    WSH_SOURCES(A, B, C, lane->a, lane->b, lane->c);                                                         \
    return wsh_to_bits_##D((wsh_value_##D)(result));                                                         \
    }

// Sums and products have the same low bits at any width, so a loop may do them unsigned, where they wrap.
#define WSH_UNSIGNED_u16 u16
#define WSH_UNSIGNED_i16 u16
#define WSH_UNSIGNED_u32 u32
#define WSH_UNSIGNED_i32 u32
#define WSH_UNSIGNED_u64 u64
#define WSH_UNSIGNED_i64 u64
#define WSH_RETYPE(type, a_value, b_value, c_value, result)                                                  \
    __extension__({                                                                                          \
        const type given[] = {(type)(a_value), (type)(b_value), (type)(c_value)};                            \
        WSH_UNUSED const type a = given[0], b = given[1], c = given[2];                                      \
        (result);                                                                                            \
    })
#define WSH_WRAPPED(D, A, B, C, result) WSH_RETYPE(WSH_APPLY_VALUE(WSH_UNSIGNED_##D), a, b, c, result)
#define WSH_APPLY_VALUE(type) WSH_VALUE_OF(type)
#define WSH_VALUE_OF(type) wsh_value_##type

#define WSH_SUM_LANE(id, D, A, B, C, result, carry_out)                                                      \
    WSH_LANE_HEAD(id)                                                                                        \
    WSH_SOURCES(A, B, C, lane->a, lane->b, lane->c);                                                         \
    __int128 exact = WSH_RETYPE(__int128, a, b, c, result);                                                  \
    WSH_UNUSED const wsh_value_##D d = wsh_from_bits_##D((uint64_t)exact);                                   \
    lane->carry = (carry_out);                                                                               \
    return wsh_lane_saturate(lane, exact, WSH_WIDTH_##D, WSH_SIGNED_##D);                                    \
    }

#define WSH_CODE(...) __VA_ARGS__
#define OPCODE(id, ...) static const wsh_valu_opcode id##_opcode = {__VA_ARGS__};
#define WSH_WITH_LOOP(id) .lane = id##_lane, .loop = id##_loop, .loops_in_place = true

#define LANE(id, types, result, ...)                                                                         \
    WSH_CODE(WSH_APPLY(WSH_TYPED_LANE, id, WSH_SPREAD types, result))                                        \
    WSH_CODE(PLAIN_LOOP(id##_loop, types, result))                                                           \
    OPCODE(id, WSH_WITH_LOOP(id), .code = #result, __VA_ARGS__)

#define SUM(id, types, result, ...)                                                                          \
    WSH_CODE(WSH_APPLY(WSH_SUM_LANE, id, WSH_SPREAD types, result, false))                                   \
    WSH_CODE(PLAIN_LOOP(id##_loop, types, WSH_APPLY(WSH_WRAPPED, WSH_SPREAD types, result)))                 \
    OPCODE(id, WSH_WITH_LOOP(id), .saturates = true, .code = #result, __VA_ARGS__)

#define CARRY(id, types, result, carry_out, ...)                                                             \
    WSH_CODE(WSH_APPLY(WSH_SUM_LANE, id, WSH_SPREAD types, result, carry_out))                               \
    WSH_CODE(LOOP(id##_loop, types, WSH_APPLY(WSH_WRAPPED, WSH_SPREAD types, result), carry_out))            \
    OPCODE(id, WSH_WITH_LOOP(id), .saturates = true, .code = #result, __VA_ARGS__)

#define EXACT(id, result, ...)                                                                               \
    WSH_CODE(WSH_TYPED_LANE(id, u64, u64, u64, u64, result))                                                 \
    OPCODE(id, .lane = id##_lane, .code = #result, __VA_ARGS__)

#define WIDE(id, statement, ...)                                                                             \
    WSH_CODE(WSH_TYPED_LANE(id, u64, u64, u64, u64, (statement, 0)))                                         \
    OPCODE(id, .lane = id##_lane, .wide = true, .code = #statement, __VA_ARGS__)

#define WAVE(id, function, ...) OPCODE(id, .wave = function, __VA_ARGS__)
#define REFUSED(id, reason) OPCODE(id, .refused = reason)

#include WSH_ROWS

// The second reading of the rows keeps only their ids.
#undef WSH_CODE
#undef OPCODE
#define WSH_CODE(...)
#define OPCODE(id, ...)                                                                                      \
    case WSH_OP_##id: return &id##_opcode;

const wsh_valu_opcode *WSH_TABLE(wsh_opcode_id id) {
    switch (id) {
#include WSH_ROWS
    default: return NULL;
    }
}
