// A monitor through the public C interface alone.
#include "test.h"

#include <string.h>
#include <wavesh/monitor.h>

static void execute(wsh_wave *wave, const char *text) {
    wsh_diag diag;
    wsh_inst *inst = wsh_encode(wsh_wave_target(wave), text, strlen(text), WSH_STRICT, NULL, &diag);
    CHECK(inst && wsh_wave_exec(wave, inst, &diag) == WSH_OK, "%s", diag.message);
    wsh_inst_free(inst);
}

static bool count_call(void *calls, wsh_wave *wave, const wsh_inst *inst) {
    (void)wave, (void)inst;
    ++*(unsigned *)calls;
    return true;
}

static void a_monitor_checks_counts_and_hooks(void) {
    unsigned calls = 0;
    wsh_wave *wave = wsh_wave_new(wsh_target_find("gfx900", 0, NULL), NULL);
    wsh_monitor_options options = {.checks = true, .statistics = true, .hook = {count_call, &calls}};
    wsh_monitor *monitor = wsh_monitor_new(wave, &options, NULL);
    execute(wave, "v_mov_b32 v1, 1");
    execute(wave, "v_mov_b32_dpp v2, v1 row_shr:1");
    wsh_statistics statistics;
    wsh_monitor_statistics(monitor, &statistics);
    const wsh_check_finding *finding = wsh_monitor_finding_at(monitor, 0);
    CHECK(finding && finding->kind == WSH_FINDING_WAIT_STATES && finding->second.address == 4,
          "no such finding");
    CHECK(calls == 2 && statistics.classes[WSH_CLASS_VALU].active_lanes == 128, "%u calls", calls);
    wsh_wave_free(wave);
    wsh_monitor_free(monitor);
}

int main(void) { RUN(a_monitor_checks_counts_and_hooks); }
