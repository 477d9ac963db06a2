#include "base/spelling.h"

#include "base/bits.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <wavesh/diag.h>

static size_t place_in_tally(char c) { return (uint8_t)c % WSH_TALLY_SIZE; }

wsh_spelling wsh_spelling_of(const char *word, size_t length) {
    if (length > WSH_LONGEST_SPELLING) return (wsh_spelling){0};
    wsh_spelling spelling = {.length = length, .distance = 2 + length / 4};
    for (size_t i = 0; i < length; i++) {
        spelling.word[i] = (char)tolower((unsigned char)word[i]);
        spelling.tally[place_in_tally(spelling.word[i])]++;
    }
    return spelling;
}

// Each character that only one of the two has takes an edit. This rules out nearly every name, cheaply.
static bool may_be_nearer(const wsh_spelling *spelling, const char *name, size_t length) {
    size_t longer = WSH_MAX(length, spelling->length), shared = 0;
    if (longer - WSH_MIN(length, spelling->length) >= spelling->distance) return false;
    uint8_t seen[WSH_TALLY_SIZE] = {0};
    for (size_t i = 0; i < length; i++) {
        size_t place = place_in_tally(name[i]);
        shared += seen[place]++ < spelling->tally[place];
    }
    return longer - shared < spelling->distance;
}

size_t wsh_edit_distance(const char *word, size_t length, const char *name, size_t name_length) {
    if (length > WSH_LONGEST_SPELLING) return WSH_MAX(length, name_length);
    unsigned rows[3][WSH_LONGEST_SPELLING + 1];
    for (size_t j = 0; j <= length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= name_length; i++) {
        unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= length; j++) {
            row[j] = WSH_MIN(WSH_MIN(row[j - 1], above[j]) + 1, above[j - 1] + (word[j - 1] != name[i - 1]));
            if (i > 1 && j > 1 && word[j - 1] == name[i - 2] && word[j - 2] == name[i - 1])
                row[j] = WSH_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[name_length % 3][length];
}

void wsh_spelling_consider(wsh_spelling *spelling, const char *name, size_t length) {
    if (!may_be_nearer(spelling, name, length)) return;
    unsigned distance = wsh_edit_distance(spelling->word, spelling->length, name, length);
    if (distance >= spelling->distance) return;
    spelling->distance = distance;
    spelling->nearest = name;
    spelling->nearest_length = (int)length;
}

void wsh_spelling_consider_all(wsh_spelling *spelling, const char *names) {
    for (const char *name = names; *name; name += *name == ' ') {
        size_t length = strcspn(name, " ");
        wsh_spelling_consider(spelling, name, length);
        name += length;
    }
}
