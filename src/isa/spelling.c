#include "isa/spelling.h"

#include "base/bits.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

wsh_spelling wsh_spelling_of(const char *word, size_t length) {
    return (wsh_spelling){word, length, length > LONGEST_WORD ? 0 : 2 + length / 4, NULL, 0};
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn the word into `name`.
static unsigned edit_distance(const char *word, size_t length, const char *name, size_t name_length) {
    unsigned rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= name_length; i++) {
        unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= length; j++) {
            int letter = tolower((unsigned char)word[j - 1]);
            row[j] = WSH_MIN(WSH_MIN(row[j - 1], above[j]) + 1, above[j - 1] + (letter != name[i - 1]));
            if (i > 1 && j > 1 && letter == name[i - 2] && word[j - 2] == name[i - 1])
                row[j] = WSH_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[name_length % 3][length];
}

void wsh_spelling_consider(wsh_spelling *spelling, const char *candidates) {
    for (const char *name = candidates; *name; name += *name == ' ') {
        size_t length = strcspn(name, " ");
        size_t gap = WSH_MAX(length, spelling->length) - WSH_MIN(length, spelling->length);
        if (gap < spelling->distance) {
            unsigned distance = edit_distance(spelling->word, spelling->length, name, length);
            if (distance < spelling->distance)
                *spelling = (wsh_spelling){spelling->word, spelling->length, distance, name, length};
        }
        name += length;
    }
}
