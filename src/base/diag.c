#include "base/diag.h"

#include <stdarg.h>
#include <stdio.h>

void wsh_diag_set(wsh_diag *diag, wsh_status status, wsh_span span, const char *format, ...) {
    if (!diag) return;
    diag->status = status;
    diag->span = span;
    diag->code = 0;
    diag->note[0] = '\0';
    va_list args;
    va_start(args, format);
    vsnprintf(diag->message, sizeof diag->message, format, args);
    va_end(args);
}

void wsh_note(wsh_diag *diag, const char *format, ...) {
    if (!diag) return;
    va_list args;
    va_start(args, format);
    vsnprintf(diag->note, sizeof diag->note, format, args);
    va_end(args);
}
