// Finding causes through the public C interface alone.
#include "test.h"

#include <string.h>
#include <wavesh/session.h>

static wsh_module *assemble(const char *source) {
    const wsh_assembly_options options = {.target = wsh_target_find("gfx900", 0, NULL)};
    return wsh_module_assemble(source, strlen(source), &options, NULL, NULL);
}

static void a_nan_is_stopped_at_and_followed_back(void) {
    wsh_module *module = assemble("v_sqrt_f32 v1, -1.0\n v_readlane_b32 s2, v1, 7\n v_add_f32 v2, s2, v1\n");
    wsh_dispatch *dispatch = wsh_dispatch_snippet(module, NULL, NULL);
    wsh_session *session = wsh_session_new(dispatch, &(wsh_session_options){.history_size = 1 << 24}, NULL);
    wsh_stop stop;
    wsh_session_add_point(session, &(wsh_point){.kind = WSH_BREAK_NAN}, NULL);
    wsh_session_move(session, WSH_CONTINUE, 0, &stop, NULL);
    CHECK(stop.reason == WSH_STOP_POINT && stop.made.place.reg.index == 1, "no stop at the root");
    wsh_session_move(session, WSH_CONTINUE, 0, &stop, NULL);
    CHECK(stop.reason == WSH_STOP_END, "a stop where it is passed on");
    static wsh_value_trail trail;
    wsh_value_place s2 = {.reg = {WSH_REG_SCALAR, WSH_REG_WHOLE, 2, 1}, .size = 4};
    CHECK(wsh_session_follow(session, &s2, &trail, NULL) == WSH_OK, "not followed");
    CHECK(trail.end == WSH_TRAIL_MADE && trail.count == 2 && trail.writes[1].place.lane == 7,
          "another trail");
    wsh_session_free(session);
    wsh_dispatch_free(dispatch);
    wsh_module_free(module);
}

static void note_steps(void *last, uint64_t groups, uint64_t steps) {
    CHECK(groups == 0 && steps > *(uint64_t *)last, "it does not go forward");
    *(uint64_t *)last = steps;
}

static void a_long_run_reports_progress(void) {
    wsh_module *module = assemble("s_mov_b32 s0, 200000\n loop: s_sub_u32 s0, s0, 1\n s_cbranch_scc0 loop\n");
    wsh_dispatch *dispatch = wsh_dispatch_snippet(module, NULL, NULL);
    uint64_t last = 0;
    wsh_dispatch_report_progress(dispatch, (wsh_progress_hook){note_steps, &last});
    CHECK(wsh_dispatch_run(dispatch, 1, NULL, NULL) == WSH_OK && last > 300000, "no late report");
    wsh_dispatch_free(dispatch);
    wsh_module_free(module);
}

int main(void) {
    RUN(a_nan_is_stopped_at_and_followed_back);
    RUN(a_long_run_reports_progress);
}
