// Integer atomics follow each opcode's entry in the manuals; float ones the chapters on float memory atomics
// (CDNA4 9.2, RDNA3 13, RDNA4 13).
#include "emu/memory/atomic.h"

#include "emu/mode.h"
#include "fp/exact.h"

#include <math.h>

static bool is_wide(wsh_type type) { return type == WSH_U64 || type == WSH_I64 || type == WSH_F64; }

// Null for an integer.
static const wsh_fp_format *float_format(wsh_type type) {
    switch (type) {
    case WSH_F32: return &wsh_fp_f32;
    case WSH_F64: return &wsh_fp_f64;
    case WSH_F16X2: return &wsh_fp_f16;
    case WSH_BF16X2: return &wsh_fp_bf16;
    default: return NULL;
    }
}

static bool follows_mode(const wsh_target *target, wsh_atomic_trait atomic, wsh_type type,
                         wsh_atomic_unit unit) {
    if (atomic == WSH_ATOMIC_add && type == WSH_F64) return false;
    if (unit == WSH_IN_LDS) return true;
    if (wsh_has(target, only_ds_atomics_use_mode)) return false;
    if (unit == WSH_IN_LDS_BY_FLAT) return true;
    return atomic != WSH_ATOMIC_add && !wsh_has(target, cache_atomics_ignore_mode);
}

static wsh_type type_of(wsh_datum_trait datum) {
    switch (datum) {
    case WSH_DATUM_i32: return WSH_I32;
    case WSH_DATUM_f32: return WSH_F32;
    case WSH_DATUM_f16x2: return WSH_F16X2;
    case WSH_DATUM_bf16x2: return WSH_BF16X2;
    case WSH_DATUM_b64:
    case WSH_DATUM_u64: return WSH_U64;
    case WSH_DATUM_i64: return WSH_I64;
    case WSH_DATUM_f64: return WSH_F64;
    default: return WSH_U32;
    }
}

wsh_atomic_rule wsh_atomic_rule_for(const wsh_op *op, wsh_atomic_unit unit) {
    const wsh_target *target = op->inst.target;
    wsh_atomic_trait atomic = wsh_trait(&op->inst, atomic);
    wsh_type type = type_of(wsh_trait(&op->inst, datum));
    wsh_atomic_rule rule = {atomic, type, .is_shared = unit == WSH_IN_CACHE,
                            .ieee_2019 = wsh_has(target, atomics_ieee_2019)};
    if (float_format(type) && follows_mode(target, atomic, type, unit)) {
        rule.flush_inputs = wsh_mode_flushes_sources(op->context.mode, float_format(type));
        rule.flush_results = wsh_mode_flushes_results(op->context.mode, float_format(type));
    } else if (atomic == WSH_ATOMIC_add && type == WSH_F32) {
        rule.flush_inputs = rule.flush_results = !wsh_has(target, cache_add_keeps_denormals);
    }
    return rule;
}

static uint64_t flushed(const wsh_atomic_rule *rule, const wsh_fp_format *format, uint64_t bits) {
    bool flush = rule->flush_inputs && wsh_fp_classify(format, bits) == WSH_FP_DENORMAL;
    return flush ? bits & wsh_fp_sign_bit(format) : bits;
}

static bool is_ordinary(float value) { return isnormal(value) || value == 0; }

static uint64_t add_floats(const wsh_atomic_rule *rule, const wsh_fp_format *format, uint64_t a, uint64_t b) {
    // The host's sum is the same wherever the rules for denormals and NaNs have no say.
    if (format == &wsh_fp_f32 && is_ordinary(wsh_as_f32(a)) && is_ordinary(wsh_as_f32(b))) {
        float sum = wsh_as_f32(a) + wsh_as_f32(b);
        if (is_ordinary(sum)) return wsh_f32_bits(sum);
    }
    wsh_fp_value sum = wsh_fp_add(wsh_fp_unpack(format, flushed(rule, format, a)),
                                  wsh_fp_unpack(format, flushed(rule, format, b)), WSH_FP_NEAREST_EVEN);
    return wsh_fp_round(format, sum, (wsh_fp_rounding){.flush = rule->flush_results});
}

// Orders numbers as integers, with -0 below +0.
static int64_t rank(const wsh_fp_format *format, uint64_t bits) {
    uint64_t sign = wsh_fp_sign_bit(format);
    return bits & sign ? -1 - (int64_t)(bits & ~sign) : (int64_t)bits;
}

static uint64_t pick_float(const wsh_atomic_rule *rule, const wsh_fp_format *format, uint64_t a, uint64_t b) {
    uint64_t quiet = UINT64_C(1) << (format->fraction_bits - 1);
    wsh_fp_class a_class = wsh_fp_classify(format, a), b_class = wsh_fp_classify(format, b);
    if (!rule->ieee_2019 && a_class == WSH_FP_SIGNALLING_NAN) return a | quiet;
    if (!rule->ieee_2019 && b_class == WSH_FP_SIGNALLING_NAN) return b | quiet;
    uint64_t a_seen = flushed(rule, format, a), b_seen = flushed(rule, format, b);
    bool take_b = rule->atomic == WSH_ATOMIC_min ? rank(format, b_seen) < rank(format, a_seen)
                                                 : rank(format, b_seen) > rank(format, a_seen);
    if (a_class >= WSH_FP_QUIET_NAN && b_class >= WSH_FP_QUIET_NAN) return a | quiet;
    if (a_class >= WSH_FP_QUIET_NAN || b_class >= WSH_FP_QUIET_NAN) take_b = a_class >= WSH_FP_QUIET_NAN;
    // The older units flush for the comparison alone.
    return rule->ieee_2019 ? (take_b ? b_seen : a_seen) : (take_b ? b : a);
}

static uint64_t swap_if_equal(const wsh_atomic_rule *rule, const wsh_fp_format *format, uint64_t old,
                              uint64_t expected, uint64_t replacement) {
    bool equal = wsh_fp_to_double(format, flushed(rule, format, old)) ==
                 wsh_fp_to_double(format, flushed(rule, format, expected));
    return flushed(rule, format, equal ? replacement : old);
}

static uint64_t float_result(const wsh_atomic_rule *rule, const wsh_fp_format *format, uint64_t old,
                             uint64_t data, uint64_t second) {
    if (rule->atomic == WSH_ATOMIC_compare_swap) return swap_if_equal(rule, format, old, second, data);
    if (rule->atomic == WSH_ATOMIC_reversed_compare_swap)
        return swap_if_equal(rule, format, old, data, second);
    if (rule->atomic != WSH_ATOMIC_add) return pick_float(rule, format, old, data);
    if (wsh_fp_width(format) > 16) return add_floats(rule, format, old, data);
    return add_floats(rule, format, old & 0xffff, data & 0xffff) |
           add_floats(rule, format, old >> 16, data >> 16) << 16;
}

// Each dword whose top bit is set.
static uint64_t swap_marked(uint64_t old, uint64_t data) {
    for (unsigned low = 0; low < 64; low += 32)
        if (data >> (low + 31) & 1) old = wsh_deposit(old, low, 32, wsh_extract(data, low, 31));
    return old;
}

// CDNA5 11.2.2: a phase above a pending count, and in the next dword the count to start again from. The
// width of the count is a setting of the hardware.
static uint64_t arrive(uint64_t old, uint32_t count) {
    enum { COUNT_BITS = 29 };
    uint32_t state = (uint32_t)old - count;
    if (state >> (COUNT_BITS - 1) & 1) state = wsh_deposit(state, 0, COUNT_BITS, wsh_extract(old, 32, 16));
    return wsh_deposit(old, 0, 32, state);
}

static bool is_less(wsh_type type, uint64_t a, uint64_t b) {
    if (type == WSH_I32) return (int32_t)a < (int32_t)b;
    return type == WSH_I64 ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t integer_result(const wsh_atomic_rule *rule, uint64_t old, uint64_t data, uint64_t second) {
    switch (rule->atomic) {
    case WSH_ATOMIC_swap: return data;
    case WSH_ATOMIC_compare_swap: return old == second ? data : old;
    case WSH_ATOMIC_reversed_compare_swap: return old == data ? second : old;
    case WSH_ATOMIC_add: return old + data;
    case WSH_ATOMIC_sub: return old - data;
    case WSH_ATOMIC_reversed_sub: return data - old;
    case WSH_ATOMIC_sub_clamp: return old >= data ? old - data : 0;
    case WSH_ATOMIC_sub_if_enough: return old >= data ? old - data : old;
    case WSH_ATOMIC_wrap: return old >= data ? old - data : old + second;
    case WSH_ATOMIC_inc: return old >= data ? 0 : old + 1;
    case WSH_ATOMIC_dec: return old == 0 || old > data ? data : old - 1;
    case WSH_ATOMIC_min: return is_less(rule->type, data, old) ? data : old;
    case WSH_ATOMIC_max: return is_less(rule->type, old, data) ? data : old;
    case WSH_ATOMIC_and: return old & data;
    case WSH_ATOMIC_or: return old | data;
    case WSH_ATOMIC_xor: return old ^ data;
    case WSH_ATOMIC_masked_or: return (old & ~data) | second;
    case WSH_ATOMIC_swap_marked: return swap_marked(old, data);
    default: return arrive(old, data);
    }
}

const char *wsh_atomic_formula(wsh_atomic_trait atomic) {
    static const char *const formulas[] = {
        [WSH_ATOMIC_swap] = "b",
        [WSH_ATOMIC_compare_swap] = "a == c ? b : a",
        [WSH_ATOMIC_reversed_compare_swap] = "a == b ? c : a",
        [WSH_ATOMIC_add] = "a + b",
        [WSH_ATOMIC_sub] = "a - b",
        [WSH_ATOMIC_reversed_sub] = "b - a",
        [WSH_ATOMIC_sub_clamp] = "a >= b ? a - b : 0",
        [WSH_ATOMIC_sub_if_enough] = "a >= b ? a - b : a",
        [WSH_ATOMIC_wrap] = "a >= b ? a - b : a + c",
        [WSH_ATOMIC_inc] = "a >= b ? 0 : a + 1",
        [WSH_ATOMIC_dec] = "a == 0 || a > b ? b : a - 1",
        [WSH_ATOMIC_min] = "min(a, b)",
        [WSH_ATOMIC_max] = "max(a, b)",
        [WSH_ATOMIC_and] = "a & b",
        [WSH_ATOMIC_or] = "a | b",
        [WSH_ATOMIC_xor] = "a ^ b",
        [WSH_ATOMIC_masked_or] = "(a & ~b) | c",
        [WSH_ATOMIC_swap_marked] = "swap_marked(a, b)",
        [WSH_ATOMIC_arrive] = "arrive(a, b)",
    };
    return formulas[atomic];
}

uint64_t wsh_atomic_result(const wsh_atomic_rule *rule, uint64_t old, uint64_t data, uint64_t second) {
    const wsh_fp_format *format = float_format(rule->type);
    uint64_t result =
        format ? float_result(rule, format, old, data, second) : integer_result(rule, old, data, second);
    return is_wide(rule->type) ? result : (uint32_t)result;
}

static uint64_t load(const uint8_t *bytes, bool wide) {
    return wide ? __atomic_load_n((const uint64_t *)bytes, __ATOMIC_RELAXED)
                : __atomic_load_n((const uint32_t *)bytes, __ATOMIC_RELAXED);
}

// Fails if another thread has changed the bytes since they held `old`.
static bool replace(const wsh_atomic_rule *rule, void *bytes, uint64_t old, uint64_t result) {
    bool wide = is_wide(rule->type);
    if (rule->is_shared)
        return wide ? __sync_bool_compare_and_swap((uint64_t *)bytes, old, result)
                    : __sync_bool_compare_and_swap((uint32_t *)bytes, (uint32_t)old, (uint32_t)result);
    if (wide)
        *(uint64_t *)bytes = result;
    else
        *(uint32_t *)bytes = (uint32_t)result;
    return true;
}

uint64_t wsh_atomic_update(const wsh_atomic_rule *rule, uint8_t *bytes, uint64_t data, uint64_t second) {
    for (;;) {
        uint64_t old = load(bytes, is_wide(rule->type));
        if (replace(rule, bytes, old, wsh_atomic_result(rule, old, data, second))) return old;
    }
}
