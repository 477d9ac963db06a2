// Filling in diagnostics. Each function takes a null `diag` from a caller that wants only the status,
// and then formats nothing, so trying an alternative is cheap.
#ifndef WSH_BASE_DIAG_H
#define WSH_BASE_DIAG_H

#include <wavesh/diag.h>

#define WSH_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))
#define WSH_NO_SPAN ((wsh_span){0, 0})

void wsh_diag_set(wsh_diag *diag, wsh_status status, wsh_span span, const char *format, ...) WSH_PRINTF(4);

// These are macros so that the compiler and the analyser can see that they never yield WSH_OK.
#define wsh_fail(diag, span, ...) (wsh_diag_set(diag, WSH_BAD_INPUT, span, __VA_ARGS__), WSH_BAD_INPUT)
#define wsh_illegal(diag, span, ...) (wsh_diag_set(diag, WSH_ILLEGAL, span, __VA_ARGS__), WSH_ILLEGAL)
#define wsh_fail_as(diag, status, ...) (wsh_diag_set(diag, status, WSH_NO_SPAN, __VA_ARGS__), (status))
#define wsh_no_memory(diag) wsh_fail_as(diag, WSH_NO_MEMORY, "out of memory")

// Says what would work, after the diagnostic has been set.
void wsh_note(wsh_diag *diag, const char *format, ...) WSH_PRINTF(2);

// Hands the caller a diagnostic that was filled in elsewhere, and yields its status.
static inline wsh_status wsh_pass_on(wsh_diag *diag, const wsh_diag *cause) {
    if (diag) *diag = *cause;
    return cause->status;
}

// Returns from the calling function when `call` fails.
#define WSH_TRY(call)                                                                                        \
    do {                                                                                                     \
        wsh_status tried = (call);                                                                           \
        if (tried != WSH_OK) return tried;                                                                   \
    } while (0)

static inline void wsh_report(const wsh_reporter *reporter, const wsh_diag *diag) {
    if (reporter) reporter->report(reporter->context, diag);
}

#endif
