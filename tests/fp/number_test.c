// The public face of the float formats.
#include "test.h"

#include <math.h>
#include <string.h>
#include <wavesh/number.h>

static const char *name_on(const char *target, const char *name) {
    return wsh_number_format_name(wsh_number_format_find(wsh_target_find(target, 0, NULL), name, NULL));
}

static void the_target_decides_fp8(void) {
    CHECK(strcmp(name_on("gfx942", "fp8"), "fp8_fnuz") == 0, "%s", name_on("gfx942", "fp8"));
    CHECK(strcmp(name_on("gfx950", "bf8"), "bf8_ocp") == 0, "%s", name_on("gfx950", "bf8"));
    wsh_diag diag;
    CHECK(!wsh_number_format_find(NULL, "fp7", &diag) && strstr(diag.note, "fp6"), "%s", diag.note);
}

static void a_value_is_rounded_or_refused(void) {
    enum { REFUSED = -1 };
    static const struct {
        const char *format;
        double value;
        int bits;
    } cases[] = {
        {"f16", 1e6, 0x7c00},
        {"fp8_ocp", 464, 0x7e},
        {"fp8_ocp", 465, REFUSED},
        {"fp8_ocp", NAN, 0x7f},
        {"fp8_fnuz", -0.0, 0},
        {"fp8_fnuz", 1e30, REFUSED},
        {"bf8_fnuz", -INFINITY, REFUSED},
        {"fp4", -6.9, 0xf},
        {"fp4", 7, REFUSED},
        {"fp4", NAN, REFUSED},
        {"e8m0", 4, 129},
        {"e8m0", 0, REFUSED},
        {"e5m3", -1, REFUSED},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t bits;
        wsh_status status = wsh_number_from_double(wsh_number_format_find(NULL, cases[i].format, NULL),
                                                   cases[i].value, &bits, NULL);
        int got = status == WSH_OK ? (int)bits : REFUSED;
        CHECK(got == cases[i].bits, "%g in %s: got %x", cases[i].value, cases[i].format, got);
    }
}

int main(void) {
    RUN(the_target_decides_fp8);
    RUN(a_value_is_rounded_or_refused);
}
