// The bulk path may give each lane a point of its own. It must agree with one plain run for each point.
#include "explore/bulk.h"
#include "test.h"

#include "../valu/variety.h"

enum { POINTS = 67, MOST_REGS = 16, MOST_WORDS = 64 }; // a wave64 and a few more

static unsigned compared, widened;

static size_t add_regs(wsh_reg *regs, size_t *count, const wsh_use *uses, unsigned use_count,
                       bool leaves_some) {
    size_t words = 0;
    for (const wsh_use *use = uses; use < uses + use_count && *count < MOST_REGS; use++) {
        if (use->reg.dwords > 2 || use->reg.file == WSH_REG_MODE) continue;
        if (leaves_some && any(4) < (wsh_reg_has_lanes(use->reg) ? 1U : 3U)) continue;
        if (leaves_some && use->reg.file == WSH_REG_SCALAR && use->reg.index == WSH_SLOT_M0) continue;
        regs[(*count)++] = use->reg;
        words += use->reg.dwords;
    }
    return words;
}

static bool run_plainly(wsh_wave *wave, const wsh_evaluation *job, const uint32_t *values,
                        uint32_t *results) {
    for (const wsh_reg *reg = job->inputs.regs; reg < job->inputs.regs + job->inputs.count;
         values += reg++->dwords)
        for (unsigned lane = 0; lane < (wsh_reg_has_lanes(*reg) ? wave->lanes : 1); lane++)
            wsh_wave_set(wave, *reg, lane, values);
    for (size_t i = 0; i < job->code.count; i++)
        if (wsh_wave_exec(wave, job->code.insts[i], NULL) != WSH_OK) return false;
    for (const wsh_reg *reg = job->outputs.regs; reg < job->outputs.regs + job->outputs.count;
         results += reg++->dwords)
        wsh_wave_get(wave, *reg, job->lane, results);
    return true;
}

static bool is_wide(wsh_wave *wave, const wsh_evaluation *job) {
    wsh_bulk bulk = {0};
    const bool is_ready =
        wsh_bulk_load(&bulk, wave, job->code, NULL) == WSH_OK &&
        wsh_bulk_connect(&bulk, wave, wave, job->inputs, job->outputs, job->lane, NULL) == WSH_OK;
    wsh_bulk_release(&bulk);
    return is_ready && bulk.is_wide;
}

static void check_code(wsh_wave *wave, wsh_inst_list code) {
    wsh_reg inputs[MOST_REGS], outputs[MOST_REGS];
    wsh_evaluation job = {
        .code = code, .inputs = {inputs, 0}, .outputs = {outputs, 0}, .lane = any(wave->lanes)};
    size_t input_words = 0, output_words = 0;
    for (size_t i = 0; i < code.count; i++) {
        wsh_footprint used;
        if (wsh_wave_footprint(wave, code.insts[i], &used, NULL) != WSH_OK) return;
        input_words += add_regs(inputs, &job.inputs.count, used.reads, used.read_count, true);
        output_words += add_regs(outputs, &job.outputs.count, used.writes, used.write_count, false);
    }
    static uint32_t values[POINTS * MOST_WORDS], results[POINTS * MOST_WORDS];
    for (size_t i = 0; i < POINTS * input_words; i++) // a repeated scalar lets points share a run
        values[i] = i >= input_words && any(2) ? values[i - input_words]
                                               : any_word(any(2) ? WSH_F32 : WSH_U32, 0, true);
    if (wsh_wave_evaluate(wave, &job, POINTS, values, results, NULL) != WSH_OK) return;
    compared++;
    widened += is_wide(wave, &job);

    const size_t points[] = {any(POINTS), POINTS - 1};
    for (size_t i = 0; i < WSH_COUNT(points); i++) {
        uint32_t wanted[MOST_WORDS];
        char text[WSH_MAX_INST_TEXT];
        wsh_inst_text(code.insts[code.count - 1], text);
        wsh_wave *plain = wsh_wave_clone(wave, NULL);
        CHECK(run_plainly(plain, &job, values + points[i] * input_words, wanted) &&
                  memcmp(wanted, results + points[i] * output_words, output_words * sizeof *wanted) == 0,
              "%s on %s differs at point %zu in lane %u", text, wave->target->name, points[i], job.lane);
        wsh_wave_free(plain);
    }
}

static void check_instruction(wsh_wave *wave, const wsh_inst *inst) {
    if (any(4) == 0) check_code(wave, (wsh_inst_list){&inst, 1});
}

static void vector_instructions_agree_with_plain_runs(void) {
    try_every_opcode(check_instruction);
    CHECK(widened > 2000 && compared > widened + 2000, "%u were compared, %u of them wide", compared,
          widened);
}

// These pass values through masks, scalars, EXEC and other lanes, where a point for each lane would be wrong.
static void sequences_agree_with_plain_runs(void) {
    enum { LONGEST = 4, SEQUENCES = 4000 };
    static const char *const lines[] = {
        "v_add_f32 v0, v1, v2",
        "v_xor_b32 v1, s2, v0",
        "v_cmp_lt_i32 vcc, v1, v2",
        "v_cmp_gt_f32 s[0:1], v0, v1",
        "v_cndmask_b32 v2, v0, v1, vcc",
        "v_cndmask_b32 v0, v2, v1, s[0:1]",
        "v_addc_co_u32 v1, vcc, v0, v2, vcc",
        "v_cmpx_gt_i32 vcc, v0, v2",
        "v_readfirstlane_b32 s2, v1",
        "v_mov_b32 v2, v0 row_shr:1",
        "v_mov_b32 v0, s0",
        "v_mbcnt_lo_u32_b32 v1, -1, v0",
        "s_add_u32 s2, s2, s3",
        "s_cselect_b32 s3, s2, 7",
        "s_and_b64 vcc, vcc, s[0:1]",
        "s_not_b64 exec, exec",
        "s_bcnt1_i32_b64 s2, vcc",
        "s_mov_b64 s[0:1], 5",
    };
    const wsh_target *target = wsh_target_find("gfx942", 0, NULL);
    wsh_inst *insts[WSH_COUNT(lines)];
    for (size_t i = 0; i < WSH_COUNT(lines); i++) {
        insts[i] = wsh_encode(target, lines[i], strlen(lines[i]), WSH_STRICT, NULL, NULL);
        CHECK(insts[i], "%s does not assemble", lines[i]);
        if (!insts[i]) return;
    }
    wsh_wave *wave = wsh_wave_new(target, NULL);
    compared = widened = 0;
    for (unsigned trial = 0; trial < SEQUENCES; trial++) {
        const wsh_inst *code[LONGEST];
        const size_t count = 1 + any(LONGEST);
        for (size_t i = 0; i < count; i++) fill_operands(wave, code[i] = insts[any(WSH_COUNT(insts))]);
        check_code(wave, (wsh_inst_list){code, count});
    }
    CHECK(compared == SEQUENCES && widened > 100, "%u were compared, %u of them wide", compared, widened);
    wsh_wave_free(wave);
    for (size_t i = 0; i < WSH_COUNT(insts); i++) wsh_inst_free(insts[i]);
}

int main(void) {
    RUN(vector_instructions_agree_with_plain_runs);
    RUN(sequences_agree_with_plain_runs);
}
