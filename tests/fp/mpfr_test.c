// The formats, the rounding routine and the exact arithmetic, against MPFR.
#include "config.h"
#include "test.h"

#ifdef HAVE_MPFR
#include "base/random.h"
#include "float_model.h"
#include "fp/exact.h"
#include "fp/half.h"

#include <inttypes.h>

static void check_rounding(const model *to, double number) {
    if (isnan(number) && to->format->specials == WSH_FP_ALL_FINITE) return;
    if (to->format->is_unsigned) number = fabs(number);
    for (wsh_fp_direction direction = 0; direction <= WSH_FP_TOWARD_ZERO; direction++) {
        uint64_t got =
            wsh_fp_round(to->format, wsh_fp_from_double(number), (wsh_fp_rounding){.direction = direction});
        double want = expected(to, number, 1, copysign(0, number), direction);
        CHECK(same(to, got, want), "%a to %s, direction %d: got %" PRIx64 ", want %a", number,
              to->format->name, direction, got, want);
    }
}

// Codes count up through the representable values, which MPFR finds as the next above each.
static void every_code_has_its_value(void) {
    for (const model *in = models; in < models + WSH_COUNT(models); in++) {
        if (wsh_fp_width(in->format) > 16) continue;
        uint64_t code = 0;
        for (double want = 0; want <= in->largest; code++) {
            CHECK(same(in, code, want), "%s %" PRIx64 " is not %a", in->format->name, code, want);
            if (want == in->largest) break;
            want = expected(in, want, 1, 0x1p-1000, WSH_FP_UPWARD);
        }
        CHECK(code == wsh_fp_largest(in->format), "%s ends at %" PRIx64, in->format->name, code);
    }
}

static void every_boundary_rounds(void) {
    for (const model *to = models; to < models + WSH_COUNT(models); to++) {
        if (wsh_fp_width(to->format) > 16) continue;
        for (uint64_t code = 1; code <= wsh_fp_largest(to->format); code++) {
            double value = wsh_fp_to_double(to->format, code);
            double half = (value - wsh_fp_to_double(to->format, code - 1)) / 2;
            double points[] = {value, value - half, nextafter(value - half, 0),
                               nextafter(value - half, value), value + half};
            for (size_t i = 0; i < WSH_COUNT(points); i++)
                check_rounding(to, code & 2 ? -points[i] : points[i]);
        }
    }
}

static void every_f16_narrows(void) {
    for (const model *to = models; to < models + WSH_COUNT(models); to++)
        for (uint32_t code = 0; code <= UINT16_MAX && wsh_fp_width(to->format) <= 8; code++)
            check_rounding(to, wsh_fp_to_double(&wsh_fp_f16, code));
}

// Any code, often with a run of equal low bits, which makes ties and exact results likely.
static uint64_t random_code(wsh_random *random, const wsh_fp_format *format) {
    uint64_t code = wsh_random_next(random), choice = wsh_random_next(random);
    uint64_t run = wsh_ones((choice >> 8) % wsh_fp_width(format));
    if (choice % 4 == 0) code |= run;
    if (choice % 4 == 1) code &= ~run;
    return code & wsh_ones(wsh_fp_width(format));
}

static void wide_values_round(void) {
    wsh_random random = {1, 0};
    for (int i = 0; i < 4000; i++) {
        double number = wsh_as_f64(random_code(&random, &wsh_fp_f64));
        double nearby = wsh_as_f32(random_code(&random, &wsh_fp_f32)) * (1 + 0x1p-24 * (i % 3));
        for (const model *to = models; to < models + WSH_COUNT(models); to++)
            check_rounding(to, i % 4 ? nearby : number);
    }
}

static void check_arithmetic(const model *in, const uint64_t codes[3], wsh_fp_direction direction) {
    const wsh_fp_format *format = in->format;
    wsh_fp_value a = wsh_fp_unpack(format, codes[0]), b = wsh_fp_unpack(format, codes[1]),
                 c = wsh_fp_unpack(format, codes[2]);
    double x = wsh_fp_to_double(format, codes[0]), y = wsh_fp_to_double(format, codes[1]),
           z = wsh_fp_to_double(format, codes[2]);
    wsh_fp_value got[] = {wsh_fp_fma(a, b, c, direction), wsh_fp_add(a, c, direction), wsh_fp_mul(a, b)};
    double want[] = {expected(in, x, y, z, direction), expected(in, x, 1, z, direction),
                     expected(in, x, y, a.negative != b.negative ? -0.0 : 0.0, direction)};
    for (size_t i = 0; i < WSH_COUNT(got); i++)
        CHECK(same(in, wsh_fp_round(format, got[i], (wsh_fp_rounding){.direction = direction}), want[i]),
              "%s operation %zu on %a %a %a, direction %d: want %a", format->name, i, x, y, z, direction,
              want[i]);
}

static void arithmetic_rounds_once(void) {
    wsh_random random = {2, 0};
    for (const model *in = models; in < models + ARITHMETIC_MODELS; in++)
        for (int i = 0; i < 60000; i++) {
            const wsh_fp_format *format = in->format;
            uint64_t codes[3];
            for (int n = 0; n < 3; n++) codes[n] = random_code(&random, format);
            // An addend near the negated product, or the negated first operand, cancels most of it.
            double product = wsh_fp_to_double(format, codes[0]) * wsh_fp_to_double(format, codes[1]);
            if (i % 3 == 1)
                codes[2] =
                    wsh_fp_round(format, wsh_fp_from_double(-product), WSH_FP_NEAREST) ^ (codes[2] & 1);
            if (i % 3 == 2) codes[2] = codes[0] ^ wsh_fp_sign_bit(format) ^ (codes[2] >> i % 64);
            check_arithmetic(in, codes, (wsh_fp_direction)(wsh_random_next(&random) % DIRECTIONS));
        }
}

static void check_inline_narrowing(uint32_t bits) {
    float value = wsh_as_f32(bits);
    wsh_fp_rounding toward_zero = {.direction = WSH_FP_TOWARD_ZERO};
    CHECK(wsh_f32_to_f16(value) == wsh_fp_convert(&wsh_fp_f16, &wsh_fp_f32, bits, WSH_FP_NEAREST), "%08x",
          bits);
    CHECK(wsh_f32_to_f16_toward_zero(value) == wsh_fp_convert(&wsh_fp_f16, &wsh_fp_f32, bits, toward_zero),
          "%08x", bits);
    CHECK(wsh_f32_to_bf16(value) == wsh_fp_convert(&wsh_fp_bf16, &wsh_fp_f32, bits, WSH_FP_NEAREST), "%08x",
          bits);
}

static void inline_conversions_agree(void) {
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        uint32_t quiet = wsh_fp_classify(&wsh_fp_f16, code) == WSH_FP_SIGNALLING_NAN ? 0x400000 : 0;
        CHECK((wsh_f32_bits(wsh_f16_to_f32(code)) ^ quiet) ==
                  wsh_fp_convert(&wsh_fp_f32, &wsh_fp_f16, code, WSH_FP_NEAREST),
              "%04x", code);
    }
    for (uint32_t top = 0; top < 1 << 20; top++)
        for (int step = -1; step <= 1; step++) check_inline_narrowing((top << 12) + step);
}

static void options_apply(void) {
    static const struct {
        const wsh_fp_format *format;
        double value;
        wsh_fp_rounding rounding;
        uint64_t want;
    } cases[] = {
        {&wsh_fp_f16, 1e6, {.overflow = WSH_FP_SATURATE_FINITE}, 0x7bff},
        {&wsh_fp_f16, -INFINITY, {.overflow = WSH_FP_SATURATE_FINITE}, 0xfc00},
        {&wsh_fp_bf8, -INFINITY, {.overflow = WSH_FP_SATURATE_ALL}, 0xfb},
        {&wsh_fp_f16, -0x1p-15, {.flush = true}, 0x8000},
        {&wsh_fp_f32, 0x1.fffffep-127, {.flush = true}, 0},
        {&wsh_fp_f32, 0x1.ffffffp-127, {.flush = true}, 0x00800000},
        {&wsh_fp_f16, 0x1p-14, {.flush = true}, 0x0400},
        {&wsh_fp_fp8, 1 + 0x1p-5, {.direction = WSH_FP_STOCHASTIC, .random = 0xbfffffff}, 0x38},
        {&wsh_fp_fp8, 1 + 0x1p-5, {.direction = WSH_FP_STOCHASTIC, .random = 0xc0000000}, 0x39},
        {&wsh_fp_fp8, -1, {.direction = WSH_FP_STOCHASTIC, .random = 0xffffffff}, 0xb8},
        {&wsh_fp_e8m0, 1, {0}, 127},
        {&wsh_fp_e8m0, 0x1.7p-127, {0}, 0},
        {&wsh_fp_e8m0, 0x1p-200, {0}, 0},
        {&wsh_fp_e8m0, 0x1.9p126, {0}, 254},
        {&wsh_fp_e8m0, 0x1p128, {0}, 255},
    };
    for (size_t i = 0; i < WSH_COUNT(cases); i++) {
        uint64_t got = wsh_fp_round(cases[i].format, wsh_fp_from_double(cases[i].value), cases[i].rounding);
        CHECK(got == cases[i].want, "case %zu: got %" PRIx64, i, got);
    }
}

int main(void) {
    RUN(every_code_has_its_value);
    RUN(every_boundary_rounds);
    RUN(every_f16_narrows);
    RUN(wide_values_round);
    RUN(arithmetic_rounds_once);
    RUN(inline_conversions_agree);
    RUN(options_apply);
}
#else
int main(void) { test_skip("float formats", "configure found no MPFR"); }
#endif
