// Floats as their shortest decimals. One long approximation of a number tells how each shorter one rounds,
// and whether that reads back; the C library decides only where the approximation is too close to call.
#include "base/text.h"
#include "fp/round.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wavesh/number.h>

// `digits` has `count` of them, and the first stands for 10^exponent.
typedef struct decimal {
    uint64_t digits;
    int count, exponent;
} decimal;

#define DECADE(tens)                                                                                         \
    1e##tens##0, 1e##tens##1, 1e##tens##2, 1e##tens##3, 1e##tens##4, 1e##tens##5, 1e##tens##6, 1e##tens##7,  \
        1e##tens##8, 1e##tens##9
static const double powers_of_ten[] = {DECADE(0), DECADE(1), DECADE(2), DECADE(3),
                                       DECADE(4), DECADE(5), DECADE(6)};

// Correctly rounded. `read_back` is the double that the digits stand for.
static decimal printed(double number, int count, double *read_back) {
    char text[40];
    snprintf(text, sizeof text, "%.*e", count - 1, number);
    if (read_back) *read_back = strtod(text, NULL);
    decimal found = {.count = count};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at >= '0' && *at <= '9') found.digits = 10 * found.digits + (uint64_t)(*at - '0');
    found.exponent = (int)strtol(at + 1, NULL, 10);
    return found;
}

// Within 2 of its last digit.
static decimal approximate(double number, bool is_single) {
    enum { SINGLE_DIGITS = 15, DOUBLE_DIGITS = 19 };
    if (!is_single) return printed(number, DOUBLE_DIGITS, NULL);
    const int binary_exponent = wsh_fp_stored_exponent(&wsh_fp_f64, wsh_f64_bits(number)) - wsh_fp_f64.bias;
    for (int exponent = (int)floor(binary_exponent * (M_LN2 / M_LN10));; exponent++) {
        const int shift = SINGLE_DIGITS - 1 - exponent;
        const double scaled = shift < 0 ? number / powers_of_ten[-shift] : number * powers_of_ten[shift];
        if (scaled < powers_of_ten[SINGLE_DIGITS])
            return (decimal){(uint64_t)scaled, SINGLE_DIGITS, exponent};
    }
}

// Of a positive number that `format`, which is f32 or f64, holds.
static decimal shortest(double number, const wsh_fp_format *format) {
    enum { DOUBT = 3 };
    const bool is_single = format == &wsh_fp_f32;
    const uint64_t bits = is_single ? wsh_f32_bits((float)number) : wsh_f64_bits(number);
    const wsh_fp_value value = wsh_fp_unpack(format, bits);
    const decimal full = approximate(number, is_single);

    // What reads back lies within half of the gap to the next float, which is narrower below a power of two.
    const double reach_up = (double)full.digits / (double)(2 * value.significand);
    const bool starts_binade =
        !(bits & wsh_ones(format->fraction_bits)) && wsh_fp_stored_exponent(format, bits) > 1;
    const double reach_down = starts_binade ? reach_up / 2 : reach_up;

    // A normal number that needs fewer digits than these still gets them, once its last zeros are dropped.
    const int enough = is_single ? 6 : 15;
    for (int count = value.kind == WSH_FP_NORMAL ? enough : 1;; count++) {
        const uint64_t unit = (uint64_t)powers_of_ten[full.count - count], rest = full.digits % unit;
        const bool is_up = rest > unit / 2;
        const double distance = (double)(is_up ? unit - rest : rest), reach = is_up ? reach_up : reach_down;
        if (distance > reach_up + DOUBT) continue;
        if (distance < reach - DOUBT && distance < (double)unit / 2 - DOUBT) {
            const uint64_t digits = full.digits / unit + is_up;
            if (digits == (uint64_t)powers_of_ten[count]) return (decimal){1, 1, full.exponent + 1};
            return (decimal){digits, count, full.exponent};
        }
        double read_back;
        const decimal sure = printed(number, count, &read_back);
        if ((is_single ? (float)read_back : read_back) == number) return sure;
    }
}

// As %g lays it out, but a whole number ends in ".0".
static void add_decimal(wsh_text *text, decimal number) {
    char buffer[24];
    wsh_text digits = wsh_text_in(buffer, sizeof buffer);
    wsh_text_decimal(&digits, (int64_t)number.digits);
    while (buffer[digits.length - 1] == '0') buffer[--digits.length] = '\0';

    const bool is_scientific = number.exponent < -4 || number.exponent >= number.count;
    if (!is_scientific && number.exponent < 0) {
        wsh_text_append(text, "0.000", (size_t)(1 - number.exponent));
        wsh_text_add(text, buffer);
        return;
    }
    const size_t whole = is_scientific ? 1 : (size_t)number.exponent + 1;
    wsh_text_append(text, buffer, WSH_MIN(whole, digits.length));
    for (size_t place = digits.length; place < whole; place++) wsh_text_add(text, "0");
    if (digits.length > whole || !is_scientific) {
        wsh_text_add(text, ".");
        wsh_text_add(text, digits.length > whole ? buffer + whole : "0");
    }
    if (!is_scientific) return;
    wsh_text_add(text, number.exponent < 0 ? "e-" : "e+");
    if (abs(number.exponent) < 10) wsh_text_add(text, "0");
    wsh_text_decimal(text, abs(number.exponent));
}

size_t wsh_number_text(const wsh_number_format *format, uint64_t bits, char text[WSH_MAX_NUMBER_TEXT]) {
    wsh_text out = wsh_text_in(text, WSH_MAX_NUMBER_TEXT);
    const wsh_fp_value value = wsh_fp_unpack(format, bits);
    const bool is_signless = wsh_fp_is_nan(value) && format->specials == WSH_FP_SIGN_NAN;
    if (value.negative && !is_signless) wsh_text_add(&out, "-");
    if (!wsh_fp_is_finite(value)) {
        wsh_text_add(&out, value.kind == WSH_FP_INFINITE    ? "inf"
                           : value.kind == WSH_FP_QUIET_NAN ? "nan"
                                                            : "snan");
        return out.length;
    }
    const double number = ldexp((double)value.significand, value.exponent);
    if (number < 1e15 && number == floor(number)) {
        wsh_text_decimal(&out, (int64_t)number);
        wsh_text_add(&out, ".0");
    } else {
        add_decimal(&out, shortest(number, format == &wsh_fp_f64 ? &wsh_fp_f64 : &wsh_fp_f32));
    }
    return out.length;
}
