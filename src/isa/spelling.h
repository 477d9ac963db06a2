// Finds the name that a misspelt word was most likely meant to be.
#ifndef WSH_ISA_SPELLING_H
#define WSH_ISA_SPELLING_H

#include <stddef.h>

typedef struct wsh_spelling {
    const char *word;
    size_t length;
    unsigned distance;   // what a candidate has to beat
    const char *nearest; // null while nothing is near enough; not terminated
    int nearest_length;
} wsh_spelling;

wsh_spelling wsh_spelling_of(const char *word, size_t length);

// `candidates` holds names in lower case, separated by spaces. It must outlive the result.
void wsh_spelling_consider(wsh_spelling *spelling, const char *candidates);

#endif
