// The check of all paths through the public C interface alone.
#include "test.h"

#include <string.h>
#include <wavesh/check.h>

static wsh_module *assemble_example(void) {
    static const char source[] = "global_load_dword v1, v0, s[0:1]\n"
                                 "s_cbranch_scc1 use\n"
                                 "s_waitcnt vmcnt(0)\n"
                                 "use: v_mov_b32 v2, v1\n"
                                 "s_setpc_b64 s[4:5]\n";
    const wsh_assembly_options options = {.target = wsh_target_find("gfx900", 0, NULL)};
    return wsh_module_assemble(source, strlen(source), &options, NULL, NULL);
}

static void it_gives_findings_paths_gaps_and_functions(void) {
    wsh_module *module = assemble_example();
    wsh_check *check = wsh_check_module(module, NULL, NULL);
    const wsh_function *function = wsh_check_function_at(check, 0);
    CHECK(function->block_count == 3 && function->used.vgprs == 3, "%zu blocks", function->block_count);
    const wsh_check_finding *finding = wsh_check_finding_at(check, 0);
    CHECK(strcmp(finding->rule->name, "wait") == 0 && finding->second.address == function->entry + 16, "%s",
          finding->message);
    const wsh_finding_path *path = wsh_check_path_at(check, 0);
    CHECK(path->turn_count == 1 && path->turns[0].is_taken, "%zu turns", path->turn_count);
    CHECK(wsh_check_gap_at(check, 0)->kind == WSH_GAP_JUMP, "the jump was followed");
    CHECK(!wsh_check_finding_at(check, 1) && !wsh_check_gap_at(check, 1) && !wsh_check_function_at(check, 1),
          "a list is too long");
    wsh_check_free(check);
    wsh_module_free(module);
}

static void it_can_be_interrupted(void) {
    const volatile sig_atomic_t interrupt = 1;
    wsh_module *module = assemble_example();
    wsh_diag diag;
    wsh_check *check = wsh_check_module(module, &(wsh_check_options){.interrupt = &interrupt}, &diag);
    CHECK(!check && diag.status == WSH_INTERRUPTED, "it went on");
    wsh_module_free(module);
}

int main(void) {
    RUN(it_gives_findings_paths_gaps_and_functions);
    RUN(it_can_be_interrupted);
}
