// What a solver can be told of a primitive.
#ifndef WSH_EXPLORE_PROOF_DEFINITION_H
#define WSH_EXPLORE_PROOF_DEFINITION_H

#include "explore/proof/term.h"

// Each function gives a term that equals the application, whatever its arguments are.
typedef struct wsh_term_definition {
    const wsh_term *(*exact)(wsh_terms *terms, const wsh_term *application); // with no primitive of its own
    // For a primitive whose exact form is costly: the application itself, inside terms that show what it
    // cannot be. The solver gets this first, and takes the application for an uninterpreted function.
    const wsh_term *(*outline)(wsh_terms *terms, const wsh_term *application);
} wsh_term_definition;

#endif
