// One side of a rule: a kind of instruction that uses a register in some way.
#ifndef WSH_CHECK_PARTY_H
#define WSH_CHECK_PARTY_H

#include "check/site.h"

typedef struct wsh_party {
    uint64_t any_of, none_of;              // traits
    uint32_t ports;                        // 0 if the rule is about no register
    const char *phrase;                    // completes "v1 is ...", or with no register names the instruction
    bool (*only_if)(const wsh_site *site); // optional: what the traits do not tell
} wsh_party;

WSH_INLINE bool wsh_takes_part(const wsh_site *site, const wsh_party *party) {
    return party && site->traits & party->any_of && !(site->traits & party->none_of) &&
           (!party->ports || site->ports & party->ports) && (!party->only_if || party->only_if(site));
}

// "v1 is written, then read", or with no registers, "a store is followed by a branch".
void wsh_describe_parties(const wsh_checker *checker, const wsh_party *first, const wsh_party *second,
                          wsh_range registers, wsh_text *text);

#endif
