// C's conversions, and OpenCL C's vectors: %v4hlf.
#include "runtime/printf/format.h"

#include "base/text.h"
#include "fp/round.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDEST_FIELD = 4096, SLOT = 8 };

typedef struct conversion {
    char flags[8];
    int width, precision; // the latter is negative if there is none
    unsigned count;       // of a vector's elements; 0 for a scalar
    unsigned size;        // in bytes, as the length modifier has it; 0 if there is none
    char letter;
} conversion;

static wsh_word take_bytes(wsh_word *bytes, size_t size) {
    const wsh_word taken = {bytes->text, WSH_MIN(size, bytes->length)};
    *bytes = wsh_word_from(*bytes, taken.text + taken.length);
    return taken;
}

static wsh_word up_to_null(wsh_word bytes) {
    return (wsh_word){bytes.text, strnlen(bytes.text, bytes.length)};
}

wsh_word wsh_take_padded_string(wsh_word *bytes) {
    const wsh_word string = up_to_null(*bytes);
    take_bytes(bytes, (string.length / SLOT + 1) * SLOT);
    return string;
}

static bool take_argument(wsh_printf_arguments *arguments, bool is_string, wsh_word *argument) {
    if (!arguments->bytes.length || (arguments->sizes && !arguments->size_count)) return false;
    if (arguments->sizes) {
        *argument = take_bytes(&arguments->bytes, *arguments->sizes++);
        arguments->size_count--;
    } else {
        *argument =
            is_string ? wsh_take_padded_string(&arguments->bytes) : take_bytes(&arguments->bytes, SLOT);
    }
    return true;
}

static uint64_t bits_of(wsh_word bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes.text, WSH_MIN(bytes.length, sizeof bits));
    return bits;
}

static bool starts_with_one_of(wsh_word text, const char *letters) {
    return text.length && text.text[0] && strchr(letters, text.text[0]);
}

// Digits, or an argument for a star. One that is too large comes out as WIDEST_FIELD + 1, with its sign.
static int take_number(wsh_word *format, wsh_printf_arguments *arguments) {
    int64_t number = 0;
    wsh_word argument;
    if (arguments && wsh_word_take(format, "*")) {
        number =
            take_argument(arguments, false, &argument) ? wsh_sign_extend(bits_of(argument), 32) : INT32_MAX;
    } else {
        while (starts_with_one_of(*format, "0123456789")) {
            const int digit = take_bytes(format, 1).text[0] - '0';
            number = WSH_MIN(10 * number + digit, INT32_MAX);
        }
    }
    return (int)WSH_MAX(WSH_MIN(number, WIDEST_FIELD + 1), -WIDEST_FIELD - 1);
}

static unsigned take_length_modifier(wsh_word *format) {
    static const struct {
        const char *text;
        unsigned size;
    } modifiers[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8},
                     {"j", 8},  {"z", 8},  {"t", 8}, {"L", 8}};
    for (size_t i = 0; i < WSH_COUNT(modifiers); i++)
        if (wsh_word_take(format, modifiers[i].text)) return modifiers[i].size;
    return 0;
}

// From just after the percent sign.
static bool take_conversion(wsh_word *format, wsh_printf_arguments *arguments, conversion *taken) {
    *taken = (conversion){.precision = -1};
    while (starts_with_one_of(*format, "-+ #0")) {
        const char flag = take_bytes(format, 1).text[0];
        if (!strchr(taken->flags, flag)) taken->flags[strlen(taken->flags)] = flag;
    }
    taken->width = take_number(format, arguments);
    if (wsh_word_take(format, ".")) taken->precision = take_number(format, arguments);
    if (wsh_word_take(format, "v")) taken->count = take_number(format, NULL);
    taken->size = take_length_modifier(format);
    if (!starts_with_one_of(*format, "diouxXcfFeEgGaAspn")) return false;
    taken->letter = take_bytes(format, 1).text[0];
    return abs(taken->width) <= WIDEST_FIELD && taken->precision <= WIDEST_FIELD && taken->count <= 16;
}

static bool add_padded(wsh_chars *text, const conversion *form, wsh_word word) {
    const size_t width = abs(form->width), padding = width - WSH_MIN(width, word.length);
    if (!WSH_RESERVE(*text, padding + word.length)) return false;
    const bool pads_after = form->width < 0 || strchr(form->flags, '-');
    memset(text->items + text->count, ' ', padding + word.length);
    memcpy(text->items + text->count + (pads_after ? 0 : padding), word.text, word.length);
    text->count += padding + word.length;
    return true;
}

// The bytes say how wide a float is, since clang passes one that it knows to be exact as 32 bits.
static bool add_number(wsh_chars *text, const conversion *form, wsh_word bytes) {
    enum { LONGEST_NUMBER = WIDEST_FIELD + 512 };
    const bool is_float = strchr("fFeEgGaA", form->letter);
    const unsigned width = 8 * (form->size ? form->size : form->count ? WSH_MIN(bytes.length, 8U) : 4);
    const wsh_fp_format *format = bytes.length >= 8   ? &wsh_fp_f64
                                  : bytes.length >= 4 ? &wsh_fp_f32
                                                      : &wsh_fp_f16;
    const uint64_t bits = bits_of(bytes);
    char checked[16], number[LONGEST_NUMBER];
    snprintf(checked, sizeof checked, "%%%s*.*%s%c", form->flags, is_float ? "" : "ll", form->letter);
    if (is_float)
        snprintf(number, sizeof number, checked, form->width, form->precision,
                 wsh_fp_to_double(format, bits));
    else if (strchr("di", form->letter))
        snprintf(number, sizeof number, checked, form->width, form->precision,
                 (long long)wsh_sign_extend(bits, width));
    else
        snprintf(number, sizeof number, checked, form->width, form->precision,
                 (unsigned long long)(bits & wsh_ones(width)));
    return wsh_chars_add(text, wsh_word_of(number));
}

static bool add_scalar(wsh_chars *text, const conversion *form, wsh_word bytes) {
    char pointer[24];
    wsh_text address = wsh_text_in(pointer, sizeof pointer);
    switch (form->letter) {
    case 'n': return true;
    case 'c': return add_padded(text, form, take_bytes(&bytes, 1));
    case 's':
        if (form->precision >= 0) bytes = take_bytes(&bytes, form->precision);
        return add_padded(text, form, up_to_null(bytes));
    case 'p':
        wsh_text_hex(&address, bits_of(bytes));
        return add_padded(text, form, wsh_word_of(bits_of(bytes) ? pointer : "(nil)"));
    default: return bytes.length == 0 || add_number(text, form, bytes);
    }
}

// A vector of three takes the room of four.
static bool add_argument(wsh_chars *text, const conversion *form, wsh_word bytes) {
    if (!form->count) return add_scalar(text, form, bytes);
    const size_t size = bytes.length / (form->count == 3 ? 4 : form->count);
    for (unsigned i = 0; i < form->count; i++)
        if ((i && !wsh_chars_add(text, wsh_word_of(","))) ||
            !add_scalar(text, form, take_bytes(&bytes, size)))
            return false;
    return true;
}

static bool add_conversion(wsh_chars *text, wsh_word *format, wsh_printf_arguments *arguments) {
    const char *start = take_bytes(format, 1).text;
    if (wsh_word_take(format, "%")) return wsh_chars_add(text, wsh_word_of("%"));
    conversion form;
    wsh_word argument;
    const bool is_usable = take_conversion(format, arguments, &form);
    if (form.letter && take_argument(arguments, form.letter == 's', &argument) && is_usable)
        return add_argument(text, &form, argument);
    return wsh_chars_add(text, (wsh_word){start, format->text - start});
}

bool wsh_format_printf(wsh_chars *text, wsh_word format, wsh_printf_arguments arguments) {
    const size_t start = text->count;
    while (format.length && text->count - start < WSH_MAX_PRINTF_TEXT) {
        const char *percent = memchr(format.text, '%', format.length);
        if (!wsh_chars_add(text,
                           take_bytes(&format, percent ? (size_t)(percent - format.text) : format.length)))
            return false;
        if (percent && !add_conversion(text, &format, &arguments)) return false;
    }
    return true;
}
