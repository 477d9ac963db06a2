// One site for each different instruction of a module, wherever it stands. Code repeats itself, and
// describing an instruction costs more than checking it.
#ifndef WSH_CHECK_FLOW_CATALOG_H
#define WSH_CHECK_FLOW_CATALOG_H

#include "base/containers.h"
#include "check/site.h"

// The state that decides which registers an instruction uses.
typedef struct wsh_addressing {
    uint32_t mode, m0;
} wsh_addressing;

typedef struct wsh_description {
    wsh_site site; // without an address, or the checks' notes
    wsh_addressing addressing;
    bool writes_mode;
    uint32_t prepared_for; // these two are the driver's
    const wsh_site *prepared;
} wsh_description;

typedef struct wsh_catalog {
    bool sram_ecc;
    wsh_wave *waves[2]; // to prepare ops on, one of each size
    wsh_arena arena;
    wsh_description **slots;
    size_t count, slot_count;
} wsh_catalog;

// Each is null when memory is short.
wsh_description *wsh_catalog_find(wsh_catalog *catalog, const wsh_inst *inst, wsh_addressing addressing);
wsh_wave *wsh_catalog_wave(wsh_catalog *catalog, const wsh_target *target);

void wsh_catalog_free(wsh_catalog *catalog);

#endif
