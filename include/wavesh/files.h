// Proofs about whole files, as `wavesh equiv` makes them: see "Whole files" in docs/proofs.md.
//
// These functions are in a library of their own, whose pkg-config name is wavesh-files. It reads the files
// with the Lua module, so it needs Lua 5.4, which libwavesh does not.
#ifndef WAVESH_FILES_H
#define WAVESH_FILES_H

#include <wavesh/explore.h>

// Two versions of a program, with their functions paired by name.
typedef struct wsh_comparison wsh_comparison;

// Every member may be null or 0.
typedef struct wsh_comparison_options {
    const wsh_target *target;   // for a file that names none; in a test, it chooses among the RUN lines
    const char *ir;             // the path of LLVM IR that has the functions' signatures
    const char *prefixes[2];    // of the two versions in a test; otherwise SelectionDAG's and GlobalISel's
    const char *const *outputs; // names of the registers to take for the result, up to a null

    // As in wsh_equiv_options, for each function.
    const char *where;
    double time_limit;
    uint32_t ulps;
    bool ignore_nan_payloads, ignore_zero_signs, every_mode, aligned_loads;
} wsh_comparison_options;

// Each takes paths: of two files, of a unified diff, or of one LLVM test. They prove nothing yet, and fail if
// there is no function to compare. `options` may be null.
WSH_API wsh_comparison *wsh_compare_files(const char *old_path, const char *new_path,
                                          const wsh_comparison_options *options, wsh_diag *diag);
WSH_API wsh_comparison *wsh_compare_diff(const char *path, const wsh_comparison_options *options,
                                         wsh_diag *diag);
WSH_API wsh_comparison *wsh_compare_test(const char *path, const wsh_comparison_options *options,
                                         wsh_diag *diag);
WSH_API void wsh_comparison_free(wsh_comparison *comparison);

WSH_API size_t wsh_comparison_count(const wsh_comparison *comparison); // of its functions

// Its strings live until the comparison is next used. Those that do not apply are null.
typedef struct wsh_function_verdict {
    const char *name, *target;
    wsh_conclusion conclusion;
    const char *reason; // why it is unknown
    const char *json;   // all that `wavesh equiv --json` prints: what was compared, the counterexample, notes
} wsh_function_verdict;

// Proves or refutes one function, on the calling thread. To use several cores, give each thread a comparison
// of the same files and a share of the indices.
WSH_API wsh_status wsh_comparison_settle(wsh_comparison *comparison, size_t index,
                                         wsh_function_verdict *verdict, wsh_diag *diag);

#endif
