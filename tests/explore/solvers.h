// Giving the prover one solver at a time: PATH becomes a folder that holds only that one.
#ifndef WSH_TESTS_EXPLORE_SOLVERS_H
#define WSH_TESTS_EXPLORE_SOLVERS_H

#include "explore/proof/solver.h"
#include "test.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const solver_names[] = {"z3", "cvc5", "bitwuzla"};
static char solver_folder[] = "/tmp/wavesh-solvers-XXXXXX", *usual_path;

static const char *in_solver_folder(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", solver_folder, name);
    return path;
}

static void empty_solver_folder(void) {
    for (size_t i = 0; i < WSH_COUNT(solver_names); i++) unlink(in_solver_folder(solver_names[i]));
}

static void remove_solver_folder(void) {
    empty_solver_folder();
    rmdir(solver_folder);
    free(usual_path);
}

static void hide_solvers(void) {
    if (!usual_path) {
        const char *path = getenv("PATH");
        usual_path = strdup(path ? path : "");
        if (!usual_path || !mkdtemp(solver_folder)) abort();
        setenv("PATH", solver_folder, true);
        atexit(remove_solver_folder);
    }
    empty_solver_folder();
}

// False if it is not installed.
static bool offer_solver(const char *name) {
    for (wsh_word rest = wsh_word_of(usual_path); rest.length;) {
        const wsh_word folder = wsh_take_line(&rest, ':');
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", (int)folder.length, folder.text, name);
        if (access(path, X_OK) == 0) return symlink(path, in_solver_folder(name)) == 0;
    }
    return false;
}

static void run_with_each_solver(const char *title, void (*test)(void)) {
    for (size_t i = 0; i < WSH_COUNT(solver_names); i++) {
        char name[100];
        snprintf(name, sizeof name, "%s, with %s", title, solver_names[i]);
        hide_solvers();
        if (offer_solver(solver_names[i])) test_run(name, test);
    }
}

static wsh_answer solve(wsh_terms *terms, const wsh_term *assertion, wsh_reply *reply) {
    wsh_model_release(&reply->model);
    *reply = (wsh_reply){0};
    return wsh_solve(&(wsh_query){.terms = terms, .assertion = assertion, .seconds = 300}, reply);
}

#endif
