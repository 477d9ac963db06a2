#include "isa/buffer_format.h"

#include "isa/isa.h"

enum { NORMS = 0x03, SCALED = 0x0c, INTEGERS = 0x30, FLOAT = 0x80, FIXED = NORMS | SCALED | INTEGERS };

// With each data format, a bit for each number format that it pairs with on gfx10, and from gfx11.
static const struct data_format {
    const char *name;
    uint8_t pairs[2];
} data_formats[WSH_DFMT_COUNT] = {
    {"INVALID", {0, 0}},
    {"8", {FIXED, FIXED}},
    {"16", {FIXED | FLOAT, FIXED | FLOAT}},
    {"8_8", {FIXED, FIXED}},
    {"32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"16_16", {FIXED | FLOAT, FIXED | FLOAT}},
    {"10_11_11", {FIXED | FLOAT, FLOAT}},
    {"11_11_10", {FIXED | FLOAT, FLOAT}},
    {"10_10_10_2", {FIXED, NORMS | INTEGERS}},
    {"2_10_10_10", {FIXED, FIXED}},
    {"8_8_8_8", {FIXED, FIXED}},
    {"32_32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"16_16_16_16", {FIXED | FLOAT, FIXED | FLOAT}},
    {"32_32_32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"32_32_32_32", {INTEGERS | FLOAT, INTEGERS | FLOAT}},
    {"RESERVED_15", {0, 0}},
};

const char *wsh_dfmt_name(unsigned dfmt) { return data_formats[dfmt].name; }

const char *wsh_nfmt_name(const wsh_target *target, unsigned nfmt) {
    static const char *const names[WSH_NFMT_COUNT] = {"UNORM", "SNORM", "USCALED",    "SSCALED",
                                                      "UINT",  "SINT",  "RESERVED_6", "FLOAT"};
    return nfmt == 6 && wsh_has(target, snorm_ogl_format) ? "SNORM_OGL" : names[nfmt];
}

bool wsh_buffer_format_split(const wsh_target *target, unsigned format, unsigned *dfmt, unsigned *nfmt) {
    *dfmt = format % WSH_DFMT_COUNT;
    *nfmt = format / WSH_DFMT_COUNT;
    if (!wsh_has(target, unified_buffer_format) || !format) return true;
    for (*dfmt = 0; *dfmt < WSH_DFMT_COUNT; ++*dfmt)
        for (*nfmt = 0; *nfmt < WSH_NFMT_COUNT; ++*nfmt)
            if (data_formats[*dfmt].pairs[wsh_has(target, fewer_buffer_formats)] >> *nfmt & 1 && !--format)
                return true;
    return false;
}
