#include "explore/sweep/references.h"

#define DESCRIBE(name, arguments, rounds_correctly, formula, value)                                          \
    {#name, formula, arguments, rounds_correctly},
static const wsh_reference references[] = {WSH_REFERENCES(DESCRIBE)};

const wsh_reference *wsh_reference_at(size_t index) {
    return index < WSH_REFERENCE_COUNT ? &references[index] : NULL;
}

wsh_reference_id wsh_id_of_reference(const wsh_reference *reference) {
    return (wsh_reference_id)(reference - references);
}
