// Running one instruction on every engine, each of which must leave the registers as the reference does.
#ifndef WSH_TESTS_VALU_ENGINES_H
#define WSH_TESTS_VALU_ENGINES_H

#include "test.h"
#include "variety.h"

static unsigned compared;

static void report(const wsh_wave *wave, const wsh_inst *inst, const char *engine, const snapshot *before,
                   const snapshot *want, const snapshot *got) {
    char text[WSH_MAX_INST_TEXT];
    wsh_inst_text(inst, text);
    size_t at = 0;
    while (at < WATCHED * wave->lanes - 1 && want->vectors[0][at] == got->vectors[0][at]) at++;
    CHECK(false, "%s on %s, %s, mode %x: v%zu[%zu] is %08x, not %08x", engine, wave->target->name, text,
          wave->context.mode, at / wave->lanes, at % wave->lanes, got->vectors[0][at], want->vectors[0][at]);
    for (size_t i = 0; i < REGISTERS && test_failures <= TEST_FAILURES_SHOWN; i++)
        printf("  v%zu=%08x%s", i, before->vectors[0][i * wave->lanes + at % wave->lanes],
               i + 1 < REGISTERS ? "" : "\n");
}

static void compare_engines(wsh_wave *wave, const wsh_inst *inst) {
    static snapshot before, want, got;
    transfer(wave, &before, true);
    for (size_t i = 0; wsh_engine_at(i); i++) {
        transfer(wave, &before, false);
        wsh_wave_set_engine(wave, wsh_engine_at(i), NULL);
        wsh_diag diag = {0};
        const bool ran = wsh_wave_exec(wave, inst, &diag) == WSH_OK;
        if (i == 0 && !ran) return;
        CHECK(ran, "%s fails where the reference runs: %s", wsh_engine_at(i), diag.message);
        if (i == 0) transfer(wave, &want, true);
        got = want;
        transfer(wave, &got, true);
        if (memcmp(&got, &want, sizeof got) != 0) report(wave, inst, wsh_engine_at(i), &before, &want, &got);
    }
    compared++;
}

#endif
