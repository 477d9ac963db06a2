// Registers to planes. A plane keeps the order of the registers, so decoding moves nothing across lanes.
#include "emu/matrix/lanes/lanes.h"
#include "emu/matrix/reference.h"

#include <math.h>

enum { MOST_SOURCE_WORDS = 8 * WSH_MAX_LANES, MOST_SCALES = 32 * 8 };

// The operand's registers as its lanes see them: `moved` holds them if a broadcast applies.
static const uint32_t *source_words(const wsh_wave *wave, const wsh_matrix *matrix, uint32_t *moved) {
    const uint32_t *words = wsh_vector_words(wave, matrix->operand);
    if (!wsh_layout_moves_lanes(&matrix->layout)) return words;
    for (unsigned at = 0; at < matrix->operand.dwords * wave->lanes; at += wave->lanes)
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            moved[at + lane] = words[at + wsh_layout_lane(&matrix->layout, lane)];
    return moved;
}

// Returns the number of entries, which are followed by a strip of zeros.
static size_t read_codes(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                         uint32_t *restrict codes) {
    const wsh_matrix *matrix = &plan->matrices[role];
    size_t lanes = wave->lanes, slots = wsh_layout_slots(&matrix->layout, plan->form->blocks);
    unsigned bits = matrix->type.bits;
    WSH_EACH_COLUMN(j) codes[slots * lanes + j] = 0;
    if (!wsh_matrix_is_vector(matrix)) {
        uint32_t code = wsh_matrix_get(wave, matrix, (wsh_matrix_spot){0});
        for (size_t i = 0; i < slots * lanes; i++) codes[i] = code;
        return slots * lanes;
    }
    uint32_t moved[MOST_SOURCE_WORDS], mask = wsh_ones(bits);
    const uint32_t *words = source_words(wave, matrix, moved);
    for (size_t slot = 0; slot < slots; slot++) {
        unsigned bit = wsh_layout_bit(&matrix->layout, slot), low = bit % 32;
        uint32_t flip = (uint32_t)(matrix->negate >> slot % 2 & 1) << (bits - 1);
        for (size_t lane = 0; lane < lanes; lane += WSH_STRIP) {
            const uint32_t *restrict from = words + bit / 32 * lanes + lane;
            uint32_t *restrict to = codes + slot * lanes + lane;
            if (low + bits > 32)
                WSH_EACH_COLUMN(j) to[j] = ((from[j] >> low | from[lanes + j] << (32 - low)) & mask) ^ flip;
            else
                WSH_EACH_COLUMN(j) to[j] = (from[j] >> low & mask) ^ flip;
        }
    }
    return slots * lanes;
}

void WSH_PER_HOST(wsh_decode_integers)(const wsh_wave *wave, const wsh_matrix_plan *plan,
                                       wsh_matrix_role role, int32_t *plane) {
    wsh_element_type type = plan->matrices[role].type;
    size_t count = read_codes(wave, plan, role, (uint32_t *)plane);
    int32_t sign = type.is_signed << (type.bits - 1);
    for (size_t i = 0; i < count; i++) plane[i] = (plane[i] ^ sign) - sign;
}

// What a loop needs to know of a format.
typedef struct decoder {
    uint32_t sign_bit;
    int32_t magnitude_mask, largest;
    int32_t least_kept; // a smaller magnitude counts as zero
    int32_t least_stored, bias;
    uint32_t sign_nan; // FNUZ's NaN; in other formats, a code that is no number anyway
    unsigned padding, fraction_bits;
} decoder;

static decoder decoder_for(const wsh_matrix_plan *plan, wsh_matrix_role role) {
    const wsh_fp_format *format = plan->matrices[role].type.format;
    wsh_adder_kind kind = plan->adder.kind;
    bool flush = plan->adder.flush_sources || kind == WSH_ADDER_PAIRWISE ||
                 (kind == WSH_ADDER_COMPLEMENT && format != &wsh_fp_f16);
    return (decoder){
        .sign_bit = wsh_fp_sign_bit(format),
        .magnitude_mask = (int32_t)wsh_ones(format->exponent_bits + format->fraction_bits),
        .largest = (int32_t)(wsh_fp_largest(format) >> format->padding),
        .least_kept = flush ? 1 << format->fraction_bits : !format->lacks_zero,
        .least_stored = !format->lacks_zero,
        .bias = format->bias,
        .sign_nan = format->specials == WSH_FP_SIGN_NAN ? wsh_fp_sign_bit(format) : UINT32_MAX,
        .padding = format->padding,
        .fraction_bits = format->fraction_bits,
    };
}

typedef struct parts {
    int32_t significand, exponent, sign;
} parts;

WSH_INLINE parts take_apart(const decoder *format, uint32_t code) {
    int32_t magnitude = (int32_t)(code >> format->padding) & format->magnitude_mask;
    int32_t stored = WSH_MAX(magnitude >> format->fraction_bits, format->least_stored);
    int32_t significand = magnitude - ((stored - 1) * (1 << format->fraction_bits));
    bool is_zero = magnitude < format->least_kept;
    bool is_rare = (magnitude > format->largest) | (code == format->sign_nan);
    int32_t exponent = is_zero ? WSH_NO_EXPONENT : stored - format->bias;
    return (parts){is_zero ? 0 : significand, is_rare ? WSH_RARE_EXPONENT : exponent,
                   code & format->sign_bit ? -1 : 0};
}

// Runs the statement for each strip of A's or B's plane, at `entry`, whose scales are at `scale`.
#define EACH_SCALED_STRIP(wave, plan, role, statement)                                                       \
    do {                                                                                                     \
        const wsh_layout *values = &(plan)->matrices[role].layout;                                           \
        const wsh_layout *blocks = &(plan)->matrices[WSH_MATRIX_SCALE_A + (role)].layout;                    \
        for (unsigned line = 0; line < values->lines; line += WSH_STRIP)                                     \
            for (unsigned k = 0; k < values->length; k += WSH_STRIP) {                                       \
                size_t first = wsh_plane_entry(values, (wave)->lanes, 0, line, k);                           \
                size_t scale =                                                                               \
                    wsh_plane_entry(blocks, (wave)->lanes, 0, line, k / (plan)->form->scale_block);          \
                for (size_t entry = first; entry < first + WSH_STRIP * (wave)->lanes;                        \
                     entry += (wave)->lanes)                                                                 \
                    statement;                                                                               \
            }                                                                                                \
    } while (0)

static void scale_exponents(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                            int32_t *restrict exponents) {
    uint32_t codes[MOST_SCALES + WSH_STRIP];
    int32_t scales[MOST_SCALES];
    const decoder format = decoder_for(plan, WSH_MATRIX_SCALE_A + role);
    size_t count = read_codes(wave, plan, WSH_MATRIX_SCALE_A + role, codes);
    for (size_t i = 0; i < count; i++) scales[i] = take_apart(&format, codes[i]).exponent;
    EACH_SCALED_STRIP(wave, plan, role, WSH_EACH_COLUMN(j) exponents[entry + j] += scales[scale + j]);
}

void WSH_PER_HOST(wsh_decode_split)(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                                    wsh_split_plane *plane) {
    _Alignas(64) uint32_t codes[WSH_PLANE];
    const decoder format = decoder_for(plan, role);
    size_t count = read_codes(wave, plan, role, codes) + WSH_STRIP;
    for (size_t i = 0; i < count; i++) {
        parts value = take_apart(&format, codes[i]);
        plane->magnitude[i] = value.significand << (WSH_FACTOR_BITS - format.fraction_bits);
        plane->exponent[i] = value.exponent;
        plane->sign[i] = value.sign;
    }
    if (plan->form->scale_block) scale_exponents(wave, plan, role, plane->exponent);
}

// An infinity becomes a NaN, which is as rare.
static void read_doubles(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                         double *restrict plane) {
    enum { F64_BIAS = 1023, F64_TOP = 2047, LARGEST_EXPONENT = 128 };
    _Alignas(64) uint32_t codes[WSH_PLANE];
    const decoder format = decoder_for(plan, role);
    size_t count = read_codes(wave, plan, role, codes) + WSH_STRIP;
    for (size_t i = 0; i < count; i++) {
        parts value = take_apart(&format, codes[i]);
        int32_t stored = WSH_MAX(value.exponent - (int32_t)format.fraction_bits + F64_BIAS, 1);
        uint32_t high = (uint32_t)WSH_MIN(stored, F64_TOP) << 20 | (uint32_t)value.sign << 31;
        int32_t significand = value.exponent > LARGEST_EXPONENT ? 0 : value.significand;
        plane[i] = significand * wsh_as_f64((uint64_t)high << 32);
    }
}

void WSH_PER_HOST(wsh_decode_doubles)(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                                      double *plane) {
    read_doubles(wave, plan, role, plane);
    if (!plan->form->scale_block) return;
    double scales[MOST_SCALES + WSH_STRIP];
    read_doubles(wave, plan, WSH_MATRIX_SCALE_A + role, scales);
    EACH_SCALED_STRIP(wave, plan, role, WSH_EACH_COLUMN(j) plane[entry + j] *= scales[scale + j]);
}

// Whether an operand holds an infinity, a NaN, or a bf16 so large that a sum of products may overflow
// on its way. Adding `margin` to such an exponent carries into the sign.
static bool holds_huge_value(const wsh_wave *wave, const wsh_matrix *matrix) {
    if (!wsh_matrix_is_vector(matrix)) return false;
    const wsh_fp_format *format = matrix->type.format;
    const unsigned stride = matrix->type.bits == 64 ? 2 : 1, margin = format == &wsh_fp_bf16 ? 70 : 1;
    const uint32_t signs = matrix->type.bits == 16 ? 0x80008000 : 0x80000000,
                   ones = signs >> format->exponent_bits;
    const uint32_t *words = wsh_vector_words(wave, matrix->operand);
    uint32_t sums[WSH_STRIP] = {0}, any = 0;
    for (size_t i = stride - 1; i < matrix->operand.dwords; i += stride)
        for (size_t at = i * WSH_MAX_LANES; at < (i + 1) * WSH_MAX_LANES; at += WSH_STRIP)
            WSH_EACH_COLUMN(j) sums[j] |= (words[at + j] & (signs - ones)) + margin * ones;
    for (size_t j = 0; j < WSH_STRIP; j++) any |= sums[j];
    return any & signs;
}

bool WSH_PER_HOST(wsh_matrix_may_give_nan)(const wsh_wave *wave, const wsh_matrix_plan *plan) {
    for (wsh_matrix_role role = WSH_MATRIX_A; role <= WSH_MATRIX_C; role++)
        if (holds_huge_value(wave, &plan->matrices[role])) return true;
    return false;
}
