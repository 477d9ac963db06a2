// Float instructions, and the sequences that clang emits for division and square root, against MPFR.
#include "config.h"
#include "test.h"

#ifdef HAVE_MPFR
#include "edges.h"
#include "emu/state.h"
#include "fp/round.h"

#include <inttypes.h>
#include <math.h>
#include <mpfr.h>
#include <string.h>

typedef int model(mpfr_t result, const mpfr_t a, const mpfr_t b, const mpfr_t c, mpfr_rnd_t direction);

// The sources are in v2, v4 and v6, and the result goes to v0. Lines are separated by semicolons.
typedef struct subject {
    const char *target, *program;
    const wsh_fp_format *result, *sources;
    model *truth;
} subject;

#define MODEL(name, call)                                                                                    \
    static int name(mpfr_t r, const mpfr_t a, const mpfr_t b, const mpfr_t c, mpfr_rnd_t d) {                \
        (void)a, (void)b, (void)c, (void)d;                                                                  \
        return call;                                                                                         \
    }

// MPFR gives the sine of a negative half turn as -0, and 1/sqrt(-0) as +infinity; AMD's manuals do not.
static int sine_of_turns(mpfr_t r, const mpfr_t a, mpfr_rnd_t d) {
    int inexact = mpfr_sinu(r, a, 1, d);
    if (mpfr_zero_p(r) && !mpfr_zero_p(a)) mpfr_set_zero(r, 1);
    return inexact;
}

MODEL(sum, mpfr_add(r, a, b, d))
MODEL(difference, mpfr_sub(r, a, b, d))
MODEL(reversed_difference, mpfr_sub(r, b, a, d))
MODEL(product, mpfr_mul(r, a, b, d))
MODEL(fused, mpfr_fma(r, a, b, c, d))
MODEL(quotient, mpfr_div(r, a, b, d))
MODEL(least, mpfr_min(r, a, b, d))
MODEL(greatest, mpfr_max(r, a, b, d))
MODEL(scaled_down, mpfr_mul_2si(r, a, -9, d))
MODEL(scaled_up, mpfr_mul_2si(r, a, 9, d))
MODEL(to_floor, mpfr_rint_floor(r, a, d))
MODEL(to_ceiling, mpfr_rint_ceil(r, a, d))
MODEL(to_zero, mpfr_rint_trunc(r, a, d))
MODEL(to_even, mpfr_rint_roundeven(r, a, d))
MODEL(reciprocal, mpfr_ui_div(r, 1, a, d))
MODEL(root, mpfr_sqrt(r, a, d))
MODEL(reciprocal_root, mpfr_zero_p(a) ? mpfr_ui_div(r, 1, a, d) : mpfr_rec_sqrt(r, a, d))
MODEL(power, mpfr_exp2(r, a, d))
MODEL(logarithm, mpfr_log2(r, a, d))
MODEL(sine, sine_of_turns(r, a, d))
MODEL(cosine, mpfr_cosu(r, a, 1, d))
MODEL(hyperbolic_tangent, mpfr_tanh(r, a, d))

#define F16 &wsh_fp_f16, &wsh_fp_f16
#define BF16 &wsh_fp_bf16, &wsh_fp_bf16
#define F32 &wsh_fp_f32, &wsh_fp_f32
#define F64 &wsh_fp_f64, &wsh_fp_f64

static const subject by_mode[] = {
    {"gfx1100", "v_add_f16 v0, v2, v4", F16, sum},
    {"gfx1100", "v_add_f32 v0, v2, v4", F32, sum},
    {"gfx1100", "v_add_f64 v[0:1], v[2:3], v[4:5]", F64, sum},
    {"gfx1100", "v_sub_f16 v0, v2, v4", F16, difference},
    {"gfx1100", "v_sub_f32 v0, v2, v4", F32, difference},
    {"gfx1100", "v_subrev_f16 v0, v2, v4", F16, reversed_difference},
    {"gfx1100", "v_subrev_f32 v0, v2, v4", F32, reversed_difference},
    {"gfx1100", "v_mul_f16 v0, v2, v4", F16, product},
    {"gfx1100", "v_mul_f32 v0, v2, v4", F32, product},
    {"gfx1100", "v_mul_f64 v[0:1], v[2:3], v[4:5]", F64, product},
    {"gfx1100", "v_fma_f16 v0, v2, v4, v6", F16, fused},
    {"gfx1100", "v_fma_f32 v0, v2, v4, v6", F32, fused},
    {"gfx1100", "v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]", F64, fused},
    {"gfx1100", "v_pk_fma_f16 v0, v2, v4, v6", F16, fused},
    {"gfx942", "v_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[6:7]", F32, fused},
    {"gfx1100", "v_fma_mixlo_f16 v0, v2, v4, v6", &wsh_fp_f16, &wsh_fp_f32, fused},
    {"gfx1100", "v_fma_mixlo_f16 v0, v2, v4, v6 op_sel_hi:[1,1,1]", F16, fused},
    {"gfx1100", "v_fma_mix_f32 v0, v2, v4, v6 op_sel_hi:[1,1,1]", &wsh_fp_f32, &wsh_fp_f16, fused},
    {"gfx1100", "v_ldexp_f16 v0, v2, -9", F16, scaled_down},
    {"gfx1100", "v_ldexp_f32 v0, v2, -9", F32, scaled_down},
    {"gfx1100", "v_ldexp_f32 v0, v2, 9", F32, scaled_up},
    {"gfx1100", "v_ldexp_f64 v[0:1], v[2:3], -9", F64, scaled_down},
    {"gfx1100", "v_floor_f32 v0, v2", F32, to_floor},
    {"gfx1100", "v_ceil_f32 v0, v2", F32, to_ceiling},
    {"gfx1100", "v_trunc_f64 v[0:1], v[2:3]", F64, to_zero},
    {"gfx1100", "v_rndne_f64 v[0:1], v[2:3]", F64, to_even},
};

static const subject to_nearest[] = {
    {"gfx1250", "v_pk_add_bf16 v0, v2, v4", BF16, sum},
    {"gfx1250", "v_pk_mul_bf16 v0, v2, v4", BF16, product},
    {"gfx1250", "v_pk_fma_bf16 v0, v2, v4, v6", BF16, fused},
    {"gfx1250", "v_fma_mixlo_bf16 v0, v2, v4, v6", &wsh_fp_bf16, &wsh_fp_f32, fused},
    {"gfx1250", "v_pk_min_num_bf16 v0, v2, v4", BF16, least},
    {"gfx1200", "v_min_num_f16 v0, v2, v4", F16, least},
    {"gfx1200", "v_max_num_f32 v0, v2, v4", F32, greatest},
    {"gfx1200", "v_min_num_f64 v[0:1], v[2:3], v[4:5]", F64, least},
};

// The transcendental unit only comes near the true value.
static const subject circular[] = {
    {"gfx1200", "v_sin_f32 v0, v2", F32, sine},
    {"gfx1200", "v_cos_f32 v0, v2", F32, cosine},
};

static const subject half_precise[] = {
    {"gfx1200", "v_rcp_f64 v[0:1], v[2:3]", F64, reciprocal},
    {"gfx1200", "v_rsq_f64 v[0:1], v[2:3]", F64, reciprocal_root},
    {"gfx1200", "v_sqrt_f64 v[0:1], v[2:3]", F64, root},
};

static const subject flushing[] = {
    {"gfx1200", "v_rcp_f32 v0, v2", F32, reciprocal}, {"gfx1200", "v_rsq_f32 v0, v2", F32, reciprocal_root},
    {"gfx1200", "v_sqrt_f32 v0, v2", F32, root},      {"gfx1200", "v_exp_f32 v0, v2", F32, power},
    {"gfx1200", "v_log_f32 v0, v2", F32, logarithm},
};

static const subject unary_16_bit[] = {
    {"gfx1250", "v_floor_f16 v0, v2", F16, to_floor},
    {"gfx1250", "v_ceil_f16 v0, v2", F16, to_ceiling},
    {"gfx1250", "v_trunc_f16 v0, v2", F16, to_zero},
    {"gfx1250", "v_rndne_f16 v0, v2", F16, to_even},
    {"gfx1250", "v_rcp_f16 v0, v2", F16, reciprocal},
    {"gfx1250", "v_rsq_f16 v0, v2", F16, reciprocal_root},
    {"gfx1250", "v_sqrt_f16 v0, v2", F16, root},
    {"gfx1250", "v_exp_f16 v0, v2", F16, power},
    {"gfx1250", "v_log_f16 v0, v2", F16, logarithm},
    {"gfx1250", "v_tanh_f16 v0, v2", F16, hyperbolic_tangent},
    {"gfx1250", "v_rcp_bf16 v0, v2", BF16, reciprocal},
    {"gfx1250", "v_rsq_bf16 v0, v2", BF16, reciprocal_root},
    {"gfx1250", "v_sqrt_bf16 v0, v2", BF16, root},
    {"gfx1250", "v_exp_bf16 v0, v2", BF16, power},
    {"gfx1250", "v_log_bf16 v0, v2", BF16, logarithm},
    {"gfx1250", "v_sin_bf16 v0, v2", BF16, sine},
    {"gfx1250", "v_cos_bf16 v0, v2", BF16, cosine},
    {"gfx1250", "v_tanh_bf16 v0, v2", BF16, hyperbolic_tangent},
};

// What clang 22 emits for a / b and sqrt(a), with other registers.
static const subject sequences[] = {
    {"gfx1100",
     "v_div_scale_f32 v8, null, v4, v4, v2; v_rcp_f32 v9, v8; v_fma_f32 v10, -v8, v9, 1.0;"
     "v_fmac_f32 v9, v10, v9; v_div_scale_f32 v10, vcc_lo, v2, v4, v2; v_mul_f32 v11, v10, v9;"
     "v_fma_f32 v12, -v8, v11, v10; v_fmac_f32 v11, v12, v9; v_fma_f32 v8, -v8, v11, v10;"
     "v_div_fmas_f32 v8, v8, v9, v11; v_div_fixup_f32 v0, v8, v4, v2",
     F32, quotient},
    {"gfx942",
     "v_div_scale_f64 v[8:9], s[0:1], v[4:5], v[4:5], v[2:3]; v_rcp_f64 v[10:11], v[8:9];"
     "v_div_scale_f64 v[14:15], vcc, v[2:3], v[4:5], v[2:3]; v_fma_f64 v[12:13], -v[8:9], v[10:11], 1.0;"
     "v_fmac_f64 v[10:11], v[10:11], v[12:13]; v_fma_f64 v[12:13], -v[8:9], v[10:11], 1.0;"
     "v_fmac_f64 v[10:11], v[10:11], v[12:13]; v_mul_f64 v[12:13], v[14:15], v[10:11];"
     "v_fma_f64 v[8:9], -v[8:9], v[12:13], v[14:15]; v_div_fmas_f64 v[8:9], v[8:9], v[10:11], v[12:13];"
     "v_div_fixup_f64 v[0:1], v[8:9], v[4:5], v[2:3]",
     F64, quotient},
    {"gfx1100",
     "v_cvt_f32_f16 v8, v4; v_cvt_f32_f16 v9, v2; v_rcp_f32 v8, v8; v_mul_f32 v9, v9, v8;"
     "v_fma_mix_f32 v10, -v4, v9, v2 op_sel_hi:[1,0,1]; v_fmac_f32 v9, v10, v8;"
     "v_fma_mix_f32 v0, -v4, v9, v2 op_sel_hi:[1,0,1]; v_mul_f32 v0, v0, v8; v_and_b32 v0, 0xff800000, v0;"
     "v_add_f32 v0, v0, v9; v_cvt_f16_f32 v0, v0; v_div_fixup_f16 v0, v0, v4, v2",
     F16, quotient},
    {"gfx1100",
     "v_mul_f32 v1, 0x4f800000, v2; v_cmp_gt_f32 vcc_lo, 0xf800000, v2; v_cndmask_b32 v0, v2, v1, vcc_lo;"
     "v_sqrt_f32 v1, v0; v_add_nc_u32 v8, -1, v1; v_add_nc_u32 v9, 1, v1; v_fma_f32 v10, -v8, v1, v0;"
     "v_fma_f32 v11, -v9, v1, v0; v_cmp_ge_f32 s0, 0, v10; v_cndmask_b32 v1, v1, v8, s0;"
     "v_cmp_lt_f32 s0, 0, v11; v_cndmask_b32 v1, v1, v9, s0; v_mul_f32 v8, 0x37800000, v1;"
     "v_cndmask_b32 v1, v1, v8, vcc_lo; v_cmp_class_f32 vcc_lo, v0, 0x260; v_cndmask_b32 v0, v1, v0, vcc_lo",
     F32, root},
    {"gfx1100",
     "v_cmp_gt_f64 vcc_lo, 0x10000000, v[2:3]; v_cndmask_b32 v8, 0, 0x100, vcc_lo; v_ldexp_f64 v[0:1], "
     "v[2:3], v8;"
     "v_rsq_f64 v[8:9], v[0:1]; v_mul_f64 v[10:11], v[0:1], v[8:9]; v_mul_f64 v[8:9], v[8:9], 0.5;"
     "v_fma_f64 v[12:13], -v[8:9], v[10:11], 0.5; v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11];"
     "v_fma_f64 v[8:9], v[8:9], v[12:13], v[8:9]; v_fma_f64 v[12:13], -v[10:11], v[10:11], v[0:1];"
     "v_fma_f64 v[10:11], v[12:13], v[8:9], v[10:11]; v_fma_f64 v[12:13], -v[10:11], v[10:11], v[0:1];"
     "v_fma_f64 v[8:9], v[12:13], v[8:9], v[10:11]; v_cndmask_b32 v10, 0, 0xffffff80, vcc_lo;"
     "v_cmp_class_f64 vcc_lo, v[0:1], 0x260; v_ldexp_f64 v[8:9], v[8:9], v10;"
     "v_dual_cndmask_b32 v0, v8, v0 :: v_dual_cndmask_b32 v1, v9, v1",
     F64, root},
};

enum { NEAREST, KEEP = false, FLUSH = true };

// A flushed result is one that is below the normal range after rounding with no lower limit.
static double true_result(const subject *tested, const double sources[3], unsigned rounding, bool flush) {
    static const mpfr_rnd_t directions[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    const wsh_fp_format *format = tested->result;
    const double least_normal = ldexp(1, 1 - format->bias),
                 least_source = ldexp(1, 1 - tested->sources->bias);
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    MPFR_DECL_INIT(c, 53);
    MPFR_DECL_INIT(result, format->fraction_bits + 1);
    const mpfr_ptr operands[] = {a, b, c};
    for (unsigned i = 0; i < 3; i++)
        mpfr_set_d(operands[i],
                   flush && fabs(sources[i]) < least_source ? copysign(0, sources[i]) : sources[i],
                   MPFR_RNDN);

    int inexact = tested->truth(result, a, b, c, directions[rounding]);
    const bool tiny = mpfr_regular_p(result) && mpfr_get_exp(result) <= ilogb(least_normal);
    if (flush && tiny) return mpfr_signbit(result) ? -0.0 : 0.0;

    const mpfr_exp_t lowest = mpfr_get_emin(), highest = mpfr_get_emax();
    mpfr_set_emin(2 - format->bias - (int)format->fraction_bits);
    mpfr_set_emax(format->bias + 1);
    mpfr_subnormalize(result, mpfr_check_range(result, inexact, directions[rounding]), directions[rounding]);
    mpfr_set_emin(lowest);
    mpfr_set_emax(highest);
    return mpfr_get_d(result, MPFR_RNDN);
}

static void run_program(wsh_wave *wave, const char *program) {
    while (*program) {
        const size_t length = strcspn(program, ";");
        wsh_diag diag;
        wsh_inst *inst = wsh_encode(wave->target, program, length, WSH_STRICT, NULL, &diag);
        CHECK(inst && wsh_wave_exec(wave, inst, &diag) == WSH_OK, "%.*s: %s", (int)length, program,
              diag.message);
        wsh_inst_free(inst);
        program += length + (program[length] != '\0');
    }
}

static wsh_reg pair_at(unsigned index) { return (wsh_reg){WSH_REG_VGPR, WSH_REG_WHOLE, index, 2}; }

static void set_pair(wsh_wave *wave, unsigned index, unsigned lane, uint64_t bits) {
    wsh_wave_set(wave, pair_at(index), lane, (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)});
}

static double get_float(const wsh_wave *wave, unsigned index, unsigned lane, const wsh_fp_format *format) {
    uint32_t words[2];
    wsh_wave_get(wave, pair_at(index), lane, words);
    return wsh_fp_to_double(format, words[0] | (uint64_t)words[1] << 32);
}

static bool is_within(const wsh_fp_format *format, double got, double want, uint64_t ulps) {
    if (isnan(want) || isnan(got)) return isnan(want) && isnan(got);
    const uint64_t one = wsh_fp_round(format, wsh_fp_from_double(got), WSH_FP_NEAREST);
    const uint64_t other = wsh_fp_round(format, wsh_fp_from_double(want), WSH_FP_NEAREST);
    return WSH_MAX(one, other) - WSH_MIN(one, other) <= ulps;
}

// Tries `count` random inputs, or with a count of 0 every value of a 16-bit source.
static void try_within(const subject *tested, unsigned rounding, bool flush, unsigned count, uint64_t ulps) {
    wsh_random random = {.seed = rounding};
    wsh_wave *wave = wsh_wave_new(wsh_target_find(tested->target, 0, NULL), NULL);
    const uint32_t roundings = rounding << WSH_MODE_ROUND_32 | rounding << WSH_MODE_ROUND_16_64;
    wsh_set_mode(wave, (wsh_default_mode(wave->target) & (flush ? ~0xffU : ~0U)) | roundings);
    for (unsigned first = 0; first < (count ? count : 0x10000); first += wave->lanes) {
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            for (unsigned source = 2; source <= 6; source += 2)
                set_pair(wave, source, lane,
                         count ? edge_float(&random, tested->sources, first % 256 == 0) : first + lane);
        run_program(wave, tested->program);
        for (unsigned lane = 0; lane < wave->lanes; lane++) {
            double in[3];
            for (unsigned i = 0; i < 3; i++) in[i] = get_float(wave, 2 + 2 * i, lane, tested->sources);
            const double got = get_float(wave, 0, lane, tested->result),
                         want = true_result(tested, in, rounding, flush);
            CHECK(is_within(tested->result, got, want, ulps),
                  "%.40s of %a, %a, %a, rounding %u, flush %d: %a, not %a", tested->program, in[0], in[1],
                  in[2], rounding, flush, got, want);
        }
    }
    wsh_wave_free(wave);
}

static void try_subject(const subject *tested, unsigned rounding, bool flush, unsigned count) {
    try_within(tested, rounding, flush, count, 0);
}

#define EACH(list) for (const subject *tested = list; tested < list + WSH_COUNT(list); tested++)

static void arithmetic_rounds_once_in_every_mode(void) {
    EACH(by_mode) for (unsigned mode = 0; mode < 8; mode++) try_subject(tested, mode % 4, mode / 4, 3000);
    EACH(to_nearest) try_subject(tested, NEAREST, KEEP, 8000);
}

// The manuals' bounds. They give none for a sine. Its slope is 6 ulp short of 2 pi, which is up to 12 in a
// result.
static void transcendentals_are_within_their_bounds(void) {
    EACH(flushing) try_within(tested, NEAREST, FLUSH, 20000, 1);
    EACH(half_precise) try_within(tested, NEAREST, KEEP, 20000, 1 << 29);
    EACH(circular) try_within(tested, NEAREST, KEEP, 20000, 13);
}

static void every_16_bit_input_is_right(void) { EACH(unary_16_bit) try_subject(tested, NEAREST, KEEP, 0); }

static void compiled_division_and_root_round_correctly(void) {
    EACH(sequences) try_subject(tested, NEAREST, KEEP, 60000);
}

// The first three segments hold 159 bits of 2/pi, from those on that still move a * 2/pi within a turn.
static void trig_preop_gives_the_bits_of_two_over_pi(void) {
    wsh_wave *wave = wsh_wave_new(wsh_target_find("gfx1100", 0, NULL), NULL);
    MPFR_DECL_INIT(rest, 1400);
    for (int exponent = 1000; exponent < 2047; exponent += 7) {
        const int skipped = WSH_MAX(exponent - 1077, 0), scale = exponent >= 1968 ? 128 : 0;
        set_pair(wave, 6, 0, (uint64_t)exponent << 52);
        run_program(wave, "v_trig_preop_f64 v[0:1], v[6:7], 0; v_trig_preop_f64 v[2:3], v[6:7], 1;"
                          "v_trig_preop_f64 v[4:5], v[6:7], 2");
        mpfr_const_pi(rest, MPFR_RNDN);
        mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
        mpfr_mul_2si(rest, rest, skipped, MPFR_RNDN);
        mpfr_frac(rest, rest, MPFR_RNDN);
        for (unsigned i = 0; i < 6; i += 2)
            mpfr_sub_d(rest, rest, ldexp(get_float(wave, i, 0, &wsh_fp_f64), skipped - scale), MPFR_RNDN);
        CHECK(mpfr_sgn(rest) > 0 && mpfr_get_exp(rest) <= -159, "exponent %d leaves %a", exponent,
              mpfr_get_d(rest, MPFR_RNDN));
    }
    wsh_wave_free(wave);
}

int main(void) {
    RUN(arithmetic_rounds_once_in_every_mode);
    RUN(transcendentals_are_within_their_bounds);
    RUN(every_16_bit_input_is_right);
    RUN(compiled_division_and_root_round_correctly);
    RUN(trig_preop_gives_the_bits_of_two_over_pi);
    mpfr_free_cache();
}
#else
int main(void) { test_skip("float instructions", "configure found no MPFR"); }
#endif
