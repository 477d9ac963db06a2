#include "explore/proof/solver.h"

#include <stdio.h>

wsh_answer wsh_solve(const wsh_query *query, wsh_reply *reply) {
    (void)query;
    snprintf(reply->reason, sizeof reply->reason, "no solver was asked");
    return WSH_UNDECIDED;
}

bool wsh_write_smt(wsh_terms *terms, const wsh_term *assertion, wsh_chars *text) {
    (void)terms, (void)assertion, (void)text;
    return false;
}
