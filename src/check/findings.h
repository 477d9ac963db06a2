// What the checks have found. Each pair of instructions comes once under each rule, and a pair that repeats
// an earlier one is counted there. Only so many repeats are listed, so no fault is crowded out by another.
#ifndef WSH_CHECK_FINDINGS_H
#define WSH_CHECK_FINDINGS_H

#include "check/site.h"

typedef enum wsh_rule_id {
#define RULE(id, ...) WSH_RULE_##id,
#include "check/rules.def"
#undef RULE
    WSH_RULE_COUNT
} wsh_rule_id;

// Starts a finding about `first`, which `first_wave` ran, and the running instruction. The caller fills in
// its text. Returns null if there is none to fill in: the pair is known, or only counted, or the rule is off.
wsh_check_finding *wsh_finding_new(wsh_checker *checker, wsh_rule_id rule, const wsh_site *first,
                                   unsigned first_wave);

// Adds the findings of checkers that have each run some of a launch's clusters, in rising order. The result
// is that of one checker which ran them all as far as `last_cluster`, and does not refer to the sources.
void wsh_findings_merge(wsh_checker *into, const wsh_checker *const *sources, size_t count,
                        uint64_t last_cluster);

#endif
