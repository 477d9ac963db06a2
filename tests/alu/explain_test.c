// The steps that scalar and cross-lane instructions report.
#include "base/text.h"
#include "test.h"

#include <inttypes.h>
#include <wavesh/wavesh.h>

static void add_step(void *context, const wsh_step *step) {
    static const char *const stages[] = {"read", "modify", "compute", "finish", "write", "warn"};
    wsh_text *text = context;
    wsh_text_printf(text, "%s%s %s", text->length ? "; " : "", stages[step->stage], step->subject);
    if (step->lane >= 0) wsh_text_printf(text, "[%d]", step->lane);
    if (step->type) wsh_text_printf(text, " = %" PRIx64, step->bits);
}

static wsh_inst *encode(const wsh_target *target, const char *line) {
    return wsh_encode(target, line, strlen(line), WSH_STRICT, NULL, NULL);
}

// Explains `line` in lane 2, where v1 is the lane's number and s1 and M0 are 5.
static void check(const char *target_name, const char *line, const char *want) {
    static const char *const setup[] = {"v_mbcnt_lo_u32_b32 v1, -1, 0", "s_mov_b32 s1, 5", "s_mov_b32 m0, 5"};
    const wsh_target *target = wsh_target_find(target_name, 0, NULL);
    wsh_wave *wave = wsh_wave_new(target, NULL);
    for (size_t i = 0; i < sizeof setup / sizeof *setup; i++) {
        wsh_inst *inst = encode(target, setup[i]);
        wsh_wave_exec(wave, inst, NULL);
        wsh_inst_free(inst);
    }
    char got[1024];
    wsh_text text = wsh_text_in(got, sizeof got);
    wsh_inst *inst = encode(target, line);
    if (inst) wsh_wave_explain(wave, inst, 2, (wsh_step_sink){add_step, &text}, NULL);
    CHECK(strcmp(got, want) == 0, "%s: %s", line, got);
    wsh_inst_free(inst);
    wsh_wave_free(wave);
}

static void scalar_steps(void) {
    check("gfx1100", "s_addc_u32 s0, s1, -1",
          "read s1 = 5; read -1 = ffffffff; read scc = 0; compute a + b + scc = 4; write s0 = 4; write "
          "scc = 1");
    check("gfx1100", "s_and_saveexec_b32 s0, s1",
          "read s1 = 5; read exec = ffffffff; compute a & exec = 5; write exec = 5; write s0 = ffffffff; "
          "write scc = 1");
    check("gfx1100", "s_movreld_b32 s2, s1", "read s1 = 5; read m0 = 5; compute a = 5; write s7 = 5");
    check("gfx1100", "s_movrels_b32 s0, s105", "warn m0; read m0 = 5; compute a = 0; write s0 = 0");
    check("gfx1100", "s_movreld_b64 s[2:3], 1", "read 1 = 1; read m0 = 5; compute a = 1; write s[6:7] = 1");
    check("gfx1100", "s_max_u32 s0, s1, 5",
          "read s1 = 5; read 5 = 5; compute max(a, b) = 5; write s0 = 5; write scc = 0");
    check("gfx1100", "s_max_u32 s0, s1, 6",
          "read s1 = 5; read 6 = 6; compute max(a, b) = 6; write s0 = 6; write scc = 0");
    check("gfx1200", "s_mul_f16 s0, 2.0, 4.0",
          "read 2.0 = 4000; read 4.0 = 4400; compute a * b = 4800; write s0 = 4800");
}

static void lane_steps(void) {
    check("gfx1100", "v_readlane_b32 s0, v1, s1", "read v1[5] = 5; compute a = 5; write s0 = 5");
    check("gfx1100", "v_permlanex16_b32 v0, v1, 0x700, 0", "read v1[23] = 17; compute a = 17; write v0 = 17");
    check("gfx1250", "v_permlane16_swap_b32 v1, v0", "read v1[18] = 12; compute a = 12; write v0 = 12");
}

int main(void) {
    RUN(scalar_steps);
    RUN(lane_steps);
}
