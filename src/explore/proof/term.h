// Terms: what a register holds, as a function of the inputs. They are bit-vectors of 1 to 128 bits with the
// meanings of SMT-LIB, and a truth value is one bit. Equal terms are one object, and the builders simplify,
// so two sides that come to the same pointer are proved equal.
#ifndef WSH_EXPLORE_PROOF_TERM_H
#define WSH_EXPLORE_PROOF_TERM_H

#include "base/bits.h"
#include "base/containers.h"
#include "base/text.h"

#include <stdlib.h>

enum { WSH_MAX_WIDTH = 128, WSH_MAX_ARGS = 8 };

typedef unsigned __int128 wsh_bits;

WSH_INLINE wsh_bits wsh_all_ones(unsigned width) {
    return width >= WSH_MAX_WIDTH ? ~(wsh_bits)0 : ((wsh_bits)1 << width) - 1;
}

WSH_INLINE unsigned wsh_bit_length(wsh_bits value) {
    if (value >> 64) return 128 - __builtin_clzll((uint64_t)(value >> 64));
    return value ? 64 - __builtin_clzll((uint64_t)value) : 0;
}

// At most `width`.
WSH_INLINE unsigned wsh_trailing_zeros(wsh_bits value, unsigned width) {
    if (!(value & wsh_all_ones(width))) return width;
    return (uint64_t)value ? __builtin_ctzll((uint64_t)value) : 64 + __builtin_ctzll((uint64_t)(value >> 64));
}

WSH_INLINE unsigned wsh_count_ones(wsh_bits value) {
    return __builtin_popcountll((uint64_t)value) + __builtin_popcountll((uint64_t)(value >> 64));
}

typedef enum wsh_term_kind {
    WSH_TERM_CONSTANT,
    WSH_TERM_VARIABLE,
    WSH_TERM_PRIMITIVE,
    WSH_TERM_NOT,
    // Two operands, as wide as the result.
    WSH_TERM_AND,
    WSH_TERM_XOR,
    WSH_TERM_ADD,
    WSH_TERM_MUL,
    WSH_TERM_UDIV, // all ones for a divisor of 0
    WSH_TERM_SHL,  // a count of the width or more shifts everything out
    WSH_TERM_LSHR,
    WSH_TERM_ASHR,
    // Two operands of one width, and a result of one bit.
    WSH_TERM_EQ,
    WSH_TERM_ULT,
    WSH_TERM_SLT,

    WSH_TERM_ITE,     // a bit, the value for 1, and the value for 0
    WSH_TERM_EXTRACT, // `width` bits from bit `value` up
    WSH_TERM_CONCAT,  // the high part, and the low part
    WSH_TERM_SEXT,
} wsh_term_kind;

typedef struct wsh_term wsh_term;
typedef struct wsh_terms wsh_terms;

// A function that is not made of the other kinds, such as a float operation or the contents of memory. Two
// applications are the same function if they have the same primitive, parameters and widths.
typedef struct wsh_primitive {
    const char *name;
    wsh_bits (*evaluate)(const wsh_term *term, const wsh_bits *args); // threads may call it at once
    // Optional: applies it to other arguments, with its own simplifications.
    const wsh_term *(*rebuild)(wsh_terms *terms, const wsh_term *term, const wsh_term *const *args);
    // It stands for any function, as memory does. A model gives its values, and `evaluate` only makes some
    // up.
    bool is_free;
    const void *definition; // for the writer of SMT-LIB; without one the function is uninterpreted
} wsh_primitive;

// A variable has these at the top of its key, and a term has those of its operands. A free primitive may
// vary.
enum { WSH_VARIES_BY_LANE = 1, WSH_HAS_BALLOT = 2, WSH_MARKS_AT = 120 };

struct wsh_term {
    uint8_t kind; // a wsh_term_kind
    uint8_t width, arg_count, marks;
    uint32_t id;          // counts up from 0, so operands have lower ones
    wsh_bits value;       // a constant, a variable's key, or the lowest bit that is extracted
    wsh_bits zeros, ones; // the bits that are known, whatever the inputs are
    const wsh_primitive *primitive;
    const void *parameters; // of a primitive; equal ones have one address
    const wsh_term *args[];
};

typedef WSH_LIST(const wsh_term *) wsh_term_list;

// The store that owns terms. It serves one thread.
wsh_terms *wsh_terms_new(void);
void wsh_terms_free(wsh_terms *terms);
size_t wsh_terms_count(const wsh_terms *terms);
void *wsh_terms_take(wsh_terms *terms, size_t size); // zeroed, and freed with the store; null after giving up

// Says that something is not modelled exactly, or that memory is short. The first reason is kept. From then
// on terms mean nothing, and the verdict is "unknown". It returns a term of `width` bits to carry on with, so
// no builder ever returns null.
const wsh_term *wsh_give_up(wsh_terms *terms, unsigned width, const char *format, ...) WSH_PRINTF(3);
const char *wsh_why_given_up(const wsh_terms *terms); // null while all is well

const wsh_term *wsh_constant(wsh_terms *terms, unsigned width, wsh_bits value); // its low bits
const wsh_term *wsh_unknown(wsh_terms *terms, unsigned width, wsh_bits key); // a variable, named by its key

// `parameters` is copied, and compared by its bytes: clear its padding. With a `size` of 0 it is kept as it
// is, and compared by its address. Constant arguments are folded, unless the primitive is free.
const wsh_term *wsh_apply(wsh_terms *terms, const wsh_primitive *primitive, const void *parameters,
                          size_t size, unsigned width, unsigned arg_count, const wsh_term *const *args);

const wsh_term *wsh_not(wsh_terms *terms, const wsh_term *x);
const wsh_term *wsh_and(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_or(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_xor(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_add(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_sub(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_mul(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_udiv(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
// The count is unsigned, and may have any width.
const wsh_term *wsh_shl(wsh_terms *terms, const wsh_term *x, const wsh_term *count);
const wsh_term *wsh_lshr(wsh_terms *terms, const wsh_term *x, const wsh_term *count);
const wsh_term *wsh_ashr(wsh_terms *terms, const wsh_term *x, const wsh_term *count);
const wsh_term *wsh_eq(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_ult(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_slt(wsh_terms *terms, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_ite(wsh_terms *terms, const wsh_term *condition, const wsh_term *x, const wsh_term *y);
const wsh_term *wsh_slice(wsh_terms *terms, const wsh_term *x, unsigned low, unsigned width);
const wsh_term *wsh_concat(wsh_terms *terms, const wsh_term *high, const wsh_term *low);
// To `width` bits. Each takes the low bits of a term that is wider.
const wsh_term *wsh_zext(wsh_terms *terms, const wsh_term *x, unsigned width);
const wsh_term *wsh_sext(wsh_terms *terms, const wsh_term *x, unsigned width);
// `x` with `field` in place of its bits from `low` up.
const wsh_term *wsh_insert(wsh_terms *terms, const wsh_term *x, unsigned low, const wsh_term *field);

typedef const wsh_term *wsh_builder(wsh_terms *terms, const wsh_term *x, const wsh_term *y);

WSH_INLINE const wsh_term *wsh_sign(wsh_terms *terms, const wsh_term *x) {
    return wsh_slice(terms, x, x->width - 1, 1);
}

// A bit: whether any of these is set.
WSH_INLINE const wsh_term *wsh_any(wsh_terms *terms, const wsh_term *x) {
    return wsh_not(terms, wsh_eq(terms, x, wsh_constant(terms, x->width, 0)));
}

// The same operation on other operands of the same widths.
const wsh_term *wsh_rebuild(wsh_terms *terms, const wsh_term *term, const wsh_term *const *args);

// Builds a term again from the bottom up. The rewriter gets each part, and that part on its new operands.
typedef const wsh_term *wsh_rewriter(void *context, const wsh_term *old, const wsh_term *rebuilt);
const wsh_term *wsh_rewrite(wsh_terms *terms, const wsh_term *root, wsh_rewriter *rewriter, void *context);
const wsh_term *wsh_substitute(wsh_terms *terms, const wsh_term *root, const wsh_term *old,
                               const wsh_term *value);

// Whether a model gives its value.
WSH_INLINE bool wsh_is_unknown(const wsh_term *term) {
    return term->kind == WSH_TERM_VARIABLE || (term->primitive && term->primitive->is_free);
}

// No value of it is greater, or has another bit.
WSH_INLINE wsh_bits wsh_largest(const wsh_term *term) { return ~term->zeros & wsh_all_ones(term->width); }

WSH_INLINE bool wsh_is_known(const wsh_term *term) { return term->kind == WSH_TERM_CONSTANT; }
WSH_INLINE bool wsh_is_zero(const wsh_term *term) { return wsh_is_known(term) && !term->value; }
WSH_INLINE bool wsh_is_ones(const wsh_term *term) {
    return wsh_is_known(term) && term->value == wsh_all_ones(term->width);
}

// Every term that `roots` are made of, once, with operands first. Release the list with WSH_RELEASE. It is
// empty after giving up.
wsh_term_list wsh_terms_under(wsh_terms *terms, const wsh_term *const *roots, size_t count);

// Where such a list has the term, or else its count.
size_t wsh_place_among(wsh_term_list list, const wsh_term *term);

// The value of a term other than a variable, given those of its operands.
wsh_bits wsh_operate(const wsh_term *term, const wsh_bits *args);
void wsh_operate_on_columns(const wsh_term *term, const wsh_bits *const *args, wsh_bits *results,
                            size_t count); // `count` times

// A model: values for variables and for applications of free primitives, and so for every term. A variable
// that has not been given one is 0. Give all values before asking for any.
typedef struct wsh_model {
    WSH_LIST(struct wsh_model_entry) entries; // by the term's id
    wsh_term_list applications;               // of free primitives, that have been given values
    bool is_short_of_memory;
} wsh_model;

void wsh_model_set(wsh_model *model, const wsh_term *term, wsh_bits value);
wsh_bits wsh_model_value(wsh_model *model, const wsh_term *term);
void wsh_model_release(wsh_model *model);

#endif
