// Running an op's formula by columns: the code that the generator writes, and how values get in and out.
#include "emu/integer.h"
#include "emu/valu/columns/column.h"
#include "emu/valu/vector.h"

#define OUT_OF_LINE static __attribute__((noinline))

// neg and abs can leave bits set above those that the formula reads.
OUT_OF_LINE void get_narrow(const wsh_batch *batch, wsh_column *out, unsigned source, unsigned width) {
    const uint32_t *words = batch->in[source] + batch->first;
    const uint32_t shift = batch->half * width, mask = (1U << width) - 1;
    WSH_DOWN_COLUMN out->low[i] = words[i] >> shift & mask;
}

OUT_OF_LINE void get_word(const wsh_batch *batch, wsh_column *out, unsigned source) {
    const uint32_t *words = batch->in[source] + batch->first + (size_t)batch->half * batch->op->rules.lanes;
    WSH_DOWN_COLUMN out->low[i] = words[i];
}

OUT_OF_LINE void get_wide(const wsh_batch *batch, wsh_column *out, unsigned source) {
    const uint32_t *words = batch->in[source] + batch->first, *next = words + batch->op->rules.lanes;
    WSH_DOWN_COLUMN out->low[i] = words[i];
    WSH_DOWN_COLUMN out->high[i] = next[i];
}

// A source of at most 64 bits.
WSH_INLINE void get(const wsh_batch *batch, wsh_column *out, unsigned source, unsigned width) {
    if (width < 32)
        get_narrow(batch, out, source, width);
    else if (width == 32)
        get_word(batch, out, source);
    else
        get_wide(batch, out, source);
}

// An element of a source of more than 64 bits, which is in vector registers and takes no modifier.
OUT_OF_LINE WSH_UNUSED void get_field(const wsh_batch *batch, wsh_column *out, unsigned source, unsigned low,
                                      unsigned width) {
    const size_t lanes = batch->op->rules.lanes;
    const uint32_t *words = batch->wave->vectors + batch->op->fetches[source].origin + batch->first;
    const uint32_t *first = words + low / 32 * lanes, *last = words + (low + width - 1) / 32 * lanes;
    const uint32_t mask = (uint32_t)wsh_ones(width), shift = low % 32;
    WSH_DOWN_COLUMN out->low[i] = (first[i] >> shift | last[i] << (32 - shift) % 32) & mask;

    const wsh_fp_format *flushed = batch->op->inputs[source][0].flushes_elements;
    if (!flushed) return;
    const uint32_t exponent = (uint32_t)wsh_ones(flushed->exponent_bits) << flushed->fraction_bits;
    const uint32_t sign = (uint32_t)wsh_fp_sign_bit(flushed);
    WSH_DOWN_COLUMN out->low[i] &= out->low[i] & exponent ? mask : sign;
}

// The elements of a result come in order, so the first to reach a word clears it.
OUT_OF_LINE void put(wsh_batch *batch, wsh_bits_in x, unsigned low, unsigned width) {
    const size_t lanes = batch->op->rules.lanes;
    const unsigned shift = (batch->low + low) % 32;
    uint32_t *words = batch->out + (batch->low + low) / 32 * lanes, *next = words + lanes;
    if (shift) {
        WSH_DOWN_COLUMN words[i] |= x->low[i] << shift;
    } else {
        WSH_DOWN_COLUMN words[i] = x->low[i];
    }
    if (width > 32) {
        WSH_DOWN_COLUMN next[i] = x->high[i];
    } else if (shift + width > 32) {
        WSH_DOWN_COLUMN next[i] = x->low[i] >> (32 - shift);
    }
}

OUT_OF_LINE void put_carry(wsh_batch *batch, wsh_bits_in x) {
    uint32_t flags[WSH_BLOCK];
    WSH_DOWN_COLUMN flags[i] = -x->low[i];
    batch->carries = wsh_gather_flags(flags);
}

typedef void column_formula(wsh_batch *batch);

#include "formula_columns.inc"

uint64_t wsh_run_columns(wsh_wave *wave, const wsh_valu_op *op, const uint32_t *const in[WSH_VALU_SOURCES],
                         uint64_t active, uint32_t *out) {
    column_formula *const run = column_formulas[op->formula - wsh_formulas];
    const uint64_t vcc = wsh_get_mask(wave, WSH_SLOT_VCC);
    uint64_t carries = 0, rare = 0;
    wsh_batch batch;
    batch.op = op;
    batch.wave = wave;
    batch.in = in;
    batch.widening.format = batch.narrowing.format = NULL;
    for (batch.first = 0; batch.first < op->rules.lanes; batch.first += WSH_BLOCK) {
        batch.out = out + batch.first;
        batch.vcc = (uint32_t)(vcc >> batch.first);
        batch.carries = batch.rare = 0;
        for (batch.half = 0; batch.half < wsh_valu_parts(op); batch.half++) {
            batch.low = batch.half * op->formula->result.bits;
            run(&batch);
        }
        carries |= (uint64_t)batch.carries << batch.first;
        rare |= (uint64_t)batch.rare << batch.first;
    }
    if (rare & active) wsh_log_rare_caveats(wave, &op->base);
    return carries;
}
