// The comparison of whole files, from C.
#include "test.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wavesh/files.h>

typedef struct file {
    char path[32];
} file;

static file file_with(const char *text) {
    file made = {"/tmp/wavesh-test-XXXXXX"};
    const int descriptor = mkstemp(made.path);
    CHECK(descriptor >= 0 && write(descriptor, text, strlen(text)) > 0, "cannot write %s", made.path);
    close(descriptor);
    return made;
}

#define RETURN "\ns_setpc_b64 s[30:31]\n"

// A letter for each function's conclusion, or else the error.
static wsh_diag conclusions(const wsh_comparison_options *options) {
    const file old = file_with("sum:\nv_add_f32 v0, v0, v1" RETURN "byte:\nv_and_b32 v0, 0xff, v0" RETURN
                               "gone:\nv_not_b32 v0, v0" RETURN);
    const file new = file_with("sum:\nv_add_f32 v0, v1, v0" RETURN "byte:\nv_mov_b32 v0, v0" RETURN);
    wsh_diag result = {0};
    wsh_comparison *comparison = wsh_compare_files(old.path, new.path, options, &result);
    for (size_t i = 0; comparison && i < wsh_comparison_count(comparison); i++) {
        wsh_function_verdict verdict;
        if (wsh_comparison_settle(comparison, i, &verdict, &result) != WSH_OK) break;
        result.message[i] = "UPR"[verdict.conclusion];
        CHECK(!verdict.reason == (verdict.conclusion != WSH_UNKNOWN), "%s has a wrong reason", verdict.name);
        CHECK(!strstr(verdict.json, "counterexample") == (verdict.conclusion != WSH_REFUTED), "%s",
              verdict.json);
        CHECK(strcmp(verdict.target, "gfx900") == 0, "the target is %s", verdict.target);
    }
    wsh_comparison_free(comparison);
    unlink(old.path);
    unlink(new.path);
    return result;
}

static void takes_its_options(void) {
    const wsh_target *target = wsh_target_find("gfx900", 0, NULL);
    const struct {
        wsh_comparison_options options;
        const char *expected;
    } cases[] = {
        {{.target = target}, "RRU"},
        {{.target = target, .ignore_nan_payloads = true}, "PRU"},
        {{.target = target, .where = "v0 < 256 and v1 < 256"}, "PPU"},
        {{.target = target, .outputs = (const char *const[]){"v1", NULL}}, "PPU"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const wsh_diag got = conclusions(&cases[i].options);
        CHECK(strcmp(got.message, cases[i].expected) == 0, "case %zu gives %s", i, got.message);
    }
}

static void says_why_it_fails(void) {
    wsh_diag diag = conclusions(NULL);
    CHECK(diag.status == WSH_BAD_INPUT && strstr(diag.message, "names no target"), "%s", diag.message);
    CHECK(!wsh_compare_diff("/no/such/file", NULL, &diag) && diag.status == WSH_IO, "%s", diag.message);
    CHECK(!wsh_compare_test("/no/such/file", NULL, NULL), "a missing file is compared");
}

static void compares_the_prefixes_of_a_test(void) {
    const file test =
        file_with("; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck -check-prefix=A %s\n"
                  "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -O0 < %s | FileCheck -check-prefix=B %s\n"
                  "define i32 @twice(i32 %x) {\n"
                  "; A-LABEL: twice:\n; A: ; %bb.0:\n; A-NEXT: v_add_u32 v0, v0, v0\n"
                  "; A-NEXT: s_setpc_b64 s[30:31]\n"
                  "; B-LABEL: twice:\n; B: ; %bb.0:\n; B-NEXT: v_lshlrev_b32 v0, 1, v0\n"
                  "; B-NEXT: s_setpc_b64 s[30:31]\n}\n");
    wsh_diag diag = {0};
    wsh_comparison *comparison =
        wsh_compare_test(test.path, &(wsh_comparison_options){.prefixes = {"A", "B"}}, &diag);
    wsh_function_verdict verdict = {0};
    CHECK(comparison && wsh_comparison_settle(comparison, 0, &verdict, &diag) == WSH_OK, "%s", diag.message);
    CHECK(verdict.conclusion == WSH_PROVED && strcmp(verdict.name, "twice") == 0, "%s", verdict.json);
    CHECK(comparison && wsh_comparison_settle(comparison, 1, &verdict, NULL) == WSH_BAD_INPUT,
          "there is a second function");
    wsh_comparison_free(comparison);
    unlink(test.path);
}

int main(void) {
    RUN(takes_its_options);
    RUN(says_why_it_fails);
    RUN(compares_the_prefixes_of_a_test);
}
