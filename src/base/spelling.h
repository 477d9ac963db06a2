// Finds the name that a misspelt word was most likely meant to be.
#ifndef WSH_BASE_SPELLING_H
#define WSH_BASE_SPELLING_H

#include <stddef.h>
#include <stdint.h>

enum { WSH_LONGEST_SPELLING = 63, WSH_TALLY_SIZE = 64 };

typedef struct wsh_spelling {
    char word[WSH_LONGEST_SPELLING]; // in lower case
    size_t length;
    uint8_t tally[WSH_TALLY_SIZE]; // how often each character is in it; some share a place
    unsigned distance;             // what a candidate has to beat
    const char *nearest;           // null while nothing is near enough; not terminated
    int nearest_length;
} wsh_spelling;

wsh_spelling wsh_spelling_of(const char *word, size_t length);

// Names are in lower case, and must outlive the result. The second takes several, separated by spaces.
void wsh_spelling_consider(wsh_spelling *spelling, const char *name, size_t length);
void wsh_spelling_consider_all(wsh_spelling *spelling, const char *names);

#endif
