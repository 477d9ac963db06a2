// The float formats that registers hold, for giving and showing typed values.
#ifndef WAVESH_NUMBER_H
#define WAVESH_NUMBER_H

#include <wavesh/target.h>

// Formats are constant and are never freed.
typedef struct wsh_fp_format wsh_number_format;

// Every format; null past the last. Their names are f64, f32, xf32, f16, bf16, fp8_ocp, bf8_ocp, fp8_fnuz,
// bf8_fnuz, fp6, bf6, fp4, e8m0 and e5m3.
WSH_API const wsh_number_format *wsh_number_format_at(size_t index);

// Also takes "fp8" and "bf8", which are FNUZ where the target's instructions use that, and otherwise, or
// when `target` is null, OCP.
WSH_API const wsh_number_format *wsh_number_format_find(const wsh_target *target, const char *name,
                                                        wsh_diag *diag);

WSH_API const char *wsh_number_format_name(const wsh_number_format *format);
WSH_API unsigned wsh_number_format_width(const wsh_number_format *format); // in bits

// From the highest bit down: the sign, the exponent and the fraction. Any bits below those are ignored.
typedef struct wsh_number_layout {
    unsigned sign_bits, exponent_bits, fraction_bits;
    int bias;
} wsh_number_layout;

WSH_API wsh_number_layout wsh_number_format_layout(const wsh_number_format *format);

// Exact, except that a signalling NaN is quieted. Bits above the format's width are ignored.
WSH_API double wsh_number_to_double(const wsh_number_format *format, uint64_t bits);

// Rounds to nearest even; too large a value becomes an infinity. Fails where the format has nothing to stand
// for the value: 1000 in fp8, a NaN in fp4, -1 or 0 in e8m0.
WSH_API wsh_status wsh_number_from_double(const wsh_number_format *format, double value, uint64_t *bits,
                                          wsh_diag *diag);

enum { WSH_MAX_NUMBER_TEXT = 32 };

// The fewest digits that read back as the same number, or "inf", "nan" or "snan". Formats narrower than f32
// get an f32's digits, so that their rounding shows: 0.1 in f16 is 0.099975586. Returns the length.
WSH_API size_t wsh_number_text(const wsh_number_format *format, uint64_t bits,
                               char text[WSH_MAX_NUMBER_TEXT]);

// "zero", "denormal", "normal", "infinity", "quiet NaN" or "signalling NaN".
WSH_API const char *wsh_number_class(const wsh_number_format *format, uint64_t bits);

// Elements as a GPU holds them: little-endian, and those of less than a byte packed from the lowest bit up.
typedef struct wsh_elements {
    const void *bytes;
    const wsh_number_format *format; // null for integers
    unsigned width;                  // of an integer: 1 to 64 bits
    bool is_signed;
} wsh_elements;

// An element agrees with an expected one, e, if it is what e rounds to, or is within `ulps` codes of that, or
// within absolute + relative * |e| of e. A NaN agrees with any NaN and nothing else, and -0 with 0.
typedef struct wsh_closeness {
    double absolute, relative;
    uint64_t ulps;
} wsh_closeness;

typedef struct wsh_disagreement {
    uint64_t count;        // of the elements that do not agree; the rest means nothing if this is 0
    uint64_t first, worst; // their indexes
    double distance;       // of the worst from what was expected; an infinity if either is not finite
} wsh_disagreement;

WSH_API wsh_disagreement wsh_elements_compare(const wsh_elements *found, const wsh_elements *expected,
                                              uint64_t count, wsh_closeness tolerance);

#endif
