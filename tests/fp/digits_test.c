// The shortest decimal of a float, against trying each length with the C library.
#include "base/bits.h"
#include "test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wavesh/number.h>
#include <wavesh/support.h>

static void check_digits(const char *name, uint64_t bits) {
    const wsh_number_format *format = wsh_number_format_find(NULL, name, NULL);
    const bool is_double = strcmp(name, "f64") == 0;
    const double number = wsh_number_to_double(format, bits);
    if (!isfinite(number)) return;
    char wanted[40], got[WSH_MAX_NUMBER_TEXT];
    for (int digits = 1;; digits++) {
        snprintf(wanted, sizeof wanted, "%.*g", digits, number);
        if ((is_double ? strtod(wanted, NULL) : strtof(wanted, NULL)) == number) break;
    }
    if (fabs(number) < 1e15 && number == floor(number)) snprintf(wanted, sizeof wanted, "%.0f", number);
    wsh_number_text(format, bits, got);
    const size_t length = strlen(wanted);
    CHECK(strncmp(got, wanted, length) == 0 && strcmp(got + length, strpbrk(wanted, ".e") ? "" : ".0") == 0,
          "%s %#llx is %s, not %s", name, (unsigned long long)bits, got, wanted);
}

static void digits_are_the_fewest_that_read_back(void) {
    for (uint64_t i = 0; i < 1 << 16; i++) check_digits("f16", i);
    for (uint64_t i = 0; i < 1 << 16; i++) check_digits("f32", (uint32_t)wsh_random_at(1, i));
    for (uint64_t i = 0; i < 1 << 13; i++) check_digits("f64", wsh_random_at(2, i));
    for (int step = -1; step <= 1; step++) {
        for (uint64_t exponent = 1; exponent < 256; exponent++) check_digits("f32", (exponent << 23) + step);
        for (uint64_t exponent = 1; exponent < 2048; exponent++) check_digits("f64", (exponent << 52) + step);
        for (int tens = -44; tens < 39; tens++)
            check_digits("f32", wsh_f32_bits((float)pow(10, tens)) + step);
        for (int tens = -322; tens < 309; tens++) check_digits("f64", wsh_f64_bits(pow(10, tens)) + step);
    }
}

int main(void) { RUN(digits_are_the_fewest_that_read_back); }
