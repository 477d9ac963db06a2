// The public face of the float formats.
#include "fp/number.h"

#include "base/text.h"
#include "fp/round.h"
#include "isa/isa.h"

#include <math.h>

static const wsh_fp_format *const formats[] = {
    &wsh_fp_f64,      &wsh_fp_f32,      &wsh_fp_xf32, &wsh_fp_f16, &wsh_fp_bf16, &wsh_fp_fp8,  &wsh_fp_bf8,
    &wsh_fp_fp8_fnuz, &wsh_fp_bf8_fnuz, &wsh_fp_fp6,  &wsh_fp_bf6, &wsh_fp_fp4,  &wsh_fp_e8m0, &wsh_fp_e5m3,
};

static bool uses_fnuz(const wsh_target *target) { return target && wsh_has(target, fp8_fnuz); }

const wsh_fp_format *wsh_target_fp8(const wsh_target *target) {
    return uses_fnuz(target) ? &wsh_fp_fp8_fnuz : &wsh_fp_fp8;
}

const wsh_fp_format *wsh_target_bf8(const wsh_target *target) {
    return uses_fnuz(target) ? &wsh_fp_bf8_fnuz : &wsh_fp_bf8;
}

const wsh_number_format *wsh_number_format_at(size_t index) {
    return index < WSH_COUNT(formats) ? formats[index] : NULL;
}

// Names that count exponent and mantissa bits, as the OCP specifications and PyTorch do.
static const char *own_name(const char *name) {
    static const char *const synonyms[][2] = {
        {"e4m3", "fp8"},          {"e5m2", "bf8"}, {"e4m3fn", "fp8_ocp"}, {"e4m3fnuz", "fp8_fnuz"},
        {"e5m2fnuz", "bf8_fnuz"}, {"e2m3", "fp6"}, {"e3m2", "bf6"},       {"e2m1", "fp4"},
    };
    for (size_t i = 0; i < WSH_COUNT(synonyms); i++)
        if (strcmp(name, synonyms[i][0]) == 0) return synonyms[i][1];
    return name;
}

const wsh_number_format *wsh_number_format_find(const wsh_target *target, const char *name, wsh_diag *diag) {
    name = own_name(name);
    if (strcmp(name, "fp8") == 0) return wsh_target_fp8(target);
    if (strcmp(name, "bf8") == 0) return wsh_target_bf8(target);
    for (size_t i = 0; i < WSH_COUNT(formats); i++)
        if (strcmp(name, formats[i]->name) == 0) return formats[i];

    char buffer[sizeof diag->note];
    wsh_text names = wsh_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < WSH_COUNT(formats); i++) wsh_text_printf(&names, "%s, ", formats[i]->name);
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "there is no float format '%s'", name);
    wsh_note(diag, "use %sfp8 or bf8", buffer);
    return NULL;
}

const char *wsh_number_format_name(const wsh_number_format *format) { return format->name; }

unsigned wsh_number_format_width(const wsh_number_format *format) { return wsh_fp_width(format); }

wsh_number_layout wsh_number_format_layout(const wsh_number_format *format) {
    return (wsh_number_layout){!format->is_unsigned, format->exponent_bits, format->fraction_bits,
                               format->bias};
}

double wsh_number_to_double(const wsh_number_format *format, uint64_t bits) {
    return wsh_fp_to_double(format, bits);
}

// Whether a number that is not a NaN is in range once rounded. With one more exponent bit, the format shows
// what the number would round to if it had no upper limit.
static bool can_hold(const wsh_fp_format *format, double number) {
    if (format->specials == WSH_FP_IEEE) return true;
    if ((format->is_unsigned && number < 0) || (format->lacks_zero && number == 0)) return false;
    wsh_fp_format wider = *format;
    wider.exponent_bits++;
    wsh_fp_rounding saturating = {.overflow = WSH_FP_SATURATE_ALL};
    return wsh_fp_round(&wider, wsh_fp_from_double(fabs(number)), saturating) <= wsh_fp_largest(format);
}

wsh_status wsh_number_from_double(const wsh_number_format *format, double value, uint64_t *bits,
                                  wsh_diag *diag) {
    wsh_fp_value unpacked = wsh_fp_from_double(value);
    if (wsh_fp_is_nan(unpacked) ? format->specials != WSH_FP_ALL_FINITE : can_hold(format, value)) {
        *bits = wsh_fp_round(format, unpacked, WSH_FP_NEAREST);
        return WSH_OK;
    }
    double largest = wsh_fp_to_double(format, wsh_fp_largest(format));
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s cannot hold %g", format->name, value);
    wsh_note(diag, "its values run from %g to %g",
             format->is_unsigned ? wsh_fp_to_double(format, 0) : -largest, largest);
    return WSH_BAD_INPUT;
}

const char *wsh_number_class(const wsh_number_format *format, uint64_t bits) {
    static const char *const names[] = {
        [WSH_FP_ZERO] = "zero",           [WSH_FP_DENORMAL] = "denormal",
        [WSH_FP_NORMAL] = "normal",       [WSH_FP_INFINITE] = "infinity",
        [WSH_FP_QUIET_NAN] = "quiet NaN", [WSH_FP_SIGNALLING_NAN] = "signalling NaN",
    };
    return names[wsh_fp_classify(format, bits)];
}
