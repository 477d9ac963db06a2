// Proves or refutes each function that a diff changes.
//     cc review_diff.c $(pkg-config --cflags --libs wavesh-files) -o review_diff && ./review_diff fold.diff
#include <stdio.h>
#include <wavesh/files.h>

int main(int count, char **words) {
    static const char *const conclusions[] = {
        [WSH_UNKNOWN] = "unknown", [WSH_PROVED] = "proved", [WSH_REFUTED] = "refuted"};
    wsh_diag diag;
    wsh_comparison *comparison = wsh_compare_diff(count > 1 ? words[1] : "-", NULL, &diag);
    wsh_status status = comparison ? WSH_OK : diag.status;
    for (size_t i = 0; status == WSH_OK && i < wsh_comparison_count(comparison); i++) {
        wsh_function_verdict verdict;
        status = wsh_comparison_settle(comparison, i, &verdict, &diag);
        if (status == WSH_OK) printf("%s: %s\n", verdict.name, conclusions[verdict.conclusion]);
    }
    if (status != WSH_OK) fprintf(stderr, "error: %s\n", diag.message);
    wsh_comparison_free(comparison);
    return status != WSH_OK;
}
