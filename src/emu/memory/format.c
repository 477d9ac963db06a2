// Buffer formats: CLRX's notes on memory, and RDNA3 9.3 and 10.7.
#include "emu/memory/format.h"

#include "fp/round.h"
#include "isa/buffer_format.h"

#include <math.h>

enum { SELECT_ZERO, SELECT_ONE, SELECT_X = 4 };

enum { SCALED = 1 << WSH_USCALED | 1 << WSH_SSCALED, INTEGER = 1 << WSH_UINT | 1 << WSH_SINT };

// By DFMT.
static const uint8_t component_widths[16][4] = {
    {0},
    {8},
    {16},
    {8, 8},
    {32},
    {16, 16},
    {11, 11, 10},
    {10, 11, 11},
    {2, 10, 10, 10},
    {10, 10, 10, 2},
    {8, 8, 8, 8},
    {32, 32},
    {16, 16, 16, 16},
    {32, 32, 32},
    {32, 32, 32, 32},
};

// Components of 32 bits are integers or floats, and no float has 8 bits or fewer.
static bool go_together(const uint8_t *widths, wsh_buffer_number number) {
    if (number == WSH_FLOAT) return widths[0] > 8 && widths[3] != 2;
    return widths[0] == 32 ? INTEGER >> number & 1 : number != WSH_NUMBER_RESERVED;
}

wsh_buffer_format wsh_format_numbered(const wsh_target *target, unsigned number) {
    unsigned data_format, number_format;
    wsh_buffer_format format = {0};
    if (!wsh_buffer_format_split(target, number, &data_format, &number_format) ||
        !go_together(component_widths[data_format], number_format))
        return format;
    format.number = number_format;
    for (unsigned i = 0; i < 4; i++) {
        format.widths[i] = component_widths[data_format][i];
        format.selects[i] = format.widths[i] ? SELECT_X + i : SELECT_ZERO;
    }
    return format;
}

unsigned wsh_format_size(const wsh_buffer_format *format) {
    return (format->widths[0] + format->widths[1] + format->widths[2] + format->widths[3]) / 8U;
}

const char *wsh_format_obstacle(const wsh_buffer_format *format, bool storing) {
    if (!format->widths[0]) return "is invalid";
    return storing && SCALED >> format->number & 1 ? "is a scaled one, which cannot be stored" : NULL;
}

static const wsh_fp_format *component_float(unsigned width) {
    static const wsh_fp_format f11 = {"f11", 5, 6, 15, WSH_FP_IEEE, .is_unsigned = true};
    static const wsh_fp_format f10 = {"f10", 5, 5, 15, WSH_FP_IEEE, .is_unsigned = true};
    return width == 32 ? &wsh_fp_f32 : width == 16 ? &wsh_fp_f16 : width == 11 ? &f11 : &f10;
}

static const wsh_fp_format *register_float(bool narrow) { return narrow ? &wsh_fp_f16 : &wsh_fp_f32; }

// RDNA3 9.3.1: an f32 is truncated on its way to 16 bits.
static uint32_t convert_float(const wsh_fp_format *to, const wsh_fp_format *from, uint32_t bits) {
    if (to == from) return bits;
    wsh_fp_value value = wsh_fp_unpack(from, bits);
    if (to->is_unsigned && value.negative && !wsh_fp_is_nan(value)) return 0;
    return wsh_fp_round(to, value, (wsh_fp_rounding){.direction = WSH_FP_TOWARD_ZERO});
}

static uint32_t from_number(double number, bool narrow) {
    return wsh_fp_round(register_float(narrow), wsh_fp_from_double(number), WSH_FP_NEAREST);
}

static uint32_t unpack_component(wsh_buffer_number number, unsigned width, uint32_t bits, bool narrow) {
    double as_signed = (double)wsh_sign_extend(bits, width);
    switch (number) {
    case WSH_UNORM: return from_number(bits / (double)wsh_ones(width), narrow);
    case WSH_SNORM: return from_number(fmax(as_signed / (double)wsh_ones(width - 1), -1), narrow);
    case WSH_USCALED: return from_number(bits, narrow);
    case WSH_SSCALED: return from_number(as_signed, narrow);
    case WSH_UINT: return bits;
    case WSH_SINT: return (uint32_t)wsh_sign_extend(bits, width);
    default: return convert_float(register_float(narrow), component_float(width), bits);
    }
}

void wsh_format_unpack(const wsh_buffer_format *format, bool narrow, uint32_t dwords[4]) {
    uint32_t one = INTEGER >> format->number & 1 ? 1 : from_number(1, narrow);
    uint32_t choices[8] = {[SELECT_ONE] = one, [SELECT_X + 3] = format->widths[0] ? one : 0};
    for (unsigned i = 0, low = 0; i < 4 && format->widths[i]; low += format->widths[i++]) {
        uint32_t bits = wsh_extract(dwords[low / 32], low % 32, format->widths[i]);
        choices[SELECT_X + i] = unpack_component(format->number, format->widths[i], bits, narrow);
    }
    for (unsigned i = 0; i < 4; i++) dwords[i] = choices[format->selects[i]] & wsh_ones(narrow ? 16 : 32);
}

// A NaN becomes 0.
static uint32_t clamp_and_round(double number, double least, double most, unsigned *guesses) {
    if (!(number >= least && number <= most)) *guesses |= WSH_PACK_CLAMPS;
    return isnan(number) ? 0 : (uint32_t)(int64_t)nearbyint(fmin(fmax(number, least), most));
}

static uint32_t pack_float(const wsh_fp_format *to, const wsh_fp_format *from, uint32_t bits,
                           unsigned *guesses) {
    uint32_t packed = convert_float(to, from, bits);
    double number = wsh_fp_to_double(from, bits), infinity_at = ldexp(1, to->bias + 1);
    if ((to->is_unsigned && number < 0) || (isfinite(number) && fabs(number) >= infinity_at))
        *guesses |= WSH_PACK_CLAMPS;
    return packed;
}

static uint32_t pack_component(wsh_buffer_number number, unsigned width, uint32_t bits, bool narrow,
                               unsigned *guesses) {
    double as_float = wsh_fp_to_double(register_float(narrow), bits);
    double most = (double)wsh_ones(width), most_signed = (double)wsh_ones(width - 1);
    switch (number) {
    case WSH_UNORM: return clamp_and_round(as_float * most, 0, most, guesses);
    case WSH_SNORM: return clamp_and_round(as_float * most_signed, -most_signed, most_signed, guesses);
    case WSH_UINT: return clamp_and_round(bits, 0, most, guesses);
    case WSH_SINT:
        return clamp_and_round((double)wsh_sign_extend(bits, narrow ? 16 : 32), -most_signed - 1, most_signed,
                               guesses);
    default: return pack_float(component_float(width), register_float(narrow), bits, guesses);
    }
}

unsigned wsh_format_pack(const wsh_buffer_format *format, bool narrow, unsigned count, uint32_t dwords[4]) {
    uint32_t choices[8] = {0};
    unsigned given = 0, guesses = 0;
    for (unsigned i = count; i-- > 0;) {
        choices[format->selects[i]] = dwords[i];
        given |= 1U << format->selects[i];
    }
    for (unsigned i = 0, low = 0; i < 4 && format->widths[i]; low += format->widths[i++]) {
        if (!(given >> (SELECT_X + i) & 1)) guesses |= WSH_PACK_FILLS;
        uint32_t bits =
            pack_component(format->number, format->widths[i], choices[SELECT_X + i], narrow, &guesses);
        dwords[low / 32] = wsh_deposit(dwords[low / 32], low % 32, format->widths[i], bits);
    }
    return guesses;
}
