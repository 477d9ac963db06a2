#include "check/flow/catalog.h"

#include <stdlib.h>
#include <wavesh/support.h>

enum { FIRST_SLOT_COUNT = 1024 };

wsh_wave *wsh_catalog_wave(wsh_catalog *catalog, const wsh_target *target) {
    wsh_wave **wave = &catalog->waves[target->wave_size == 64];
    if (!*wave) *wave = wsh_wave_new(target, NULL);
    if (*wave) (*wave)->context.sram_ecc = catalog->sram_ecc;
    return *wave;
}

static bool stands_for(const wsh_description *entry, const wsh_inst *inst, wsh_addressing addressing) {
    return memcmp(entry->site.inst.words, inst->words, sizeof inst->words) == 0 &&
           entry->site.inst.target == inst->target && entry->addressing.mode == addressing.mode &&
           entry->addressing.m0 == addressing.m0;
}

static wsh_description **slot_for(const wsh_catalog *catalog, const wsh_inst *inst,
                                  wsh_addressing addressing) {
    uint64_t hash = (uint64_t)addressing.mode << 32 | addressing.m0;
    for (unsigned i = 0; i < inst->size / sizeof(uint32_t); i++) hash = wsh_random_at(hash, inst->words[i]);
    for (;; hash++) {
        wsh_description **slot = &catalog->slots[hash & (catalog->slot_count - 1)];
        if (!*slot || stands_for(*slot, inst, addressing)) return slot;
    }
}

static bool make_room(wsh_catalog *catalog) {
    if (2 * catalog->count < catalog->slot_count) return true;
    wsh_catalog larger = *catalog;
    larger.slot_count = WSH_MAX(2 * catalog->slot_count, FIRST_SLOT_COUNT);
    larger.slots = (wsh_description **)calloc(larger.slot_count, sizeof(wsh_description *));
    if (!larger.slots) return false;
    for (size_t i = 0; i < catalog->slot_count; i++) {
        wsh_description *entry = catalog->slots[i];
        if (entry) *slot_for(&larger, &entry->site.inst, entry->addressing) = entry;
    }
    free((void *)catalog->slots);
    *catalog = larger;
    return true;
}

static wsh_description *describe(wsh_catalog *catalog, const wsh_inst *inst, wsh_addressing addressing) {
    wsh_wave *wave = wsh_catalog_wave(catalog, inst->target);
    wsh_description *entry = wave ? wsh_arena_take(&catalog->arena, sizeof *entry) : NULL;
    if (!entry) return NULL;
    wave->scalars[WSH_SLOT_M0] = addressing.m0;
    wsh_set_mode(wave, addressing.mode);
    wsh_op *op = wsh_op_new(wave, inst, 0);
    if (!op) return NULL;
    wsh_site_describe(&entry->site, wave, op);
    entry->addressing = addressing;
    entry->writes_mode = op->implicit & WSH_WRITES_MODE;
    free(op);
    return entry;
}

wsh_description *wsh_catalog_find(wsh_catalog *catalog, const wsh_inst *inst, wsh_addressing addressing) {
    if (!make_room(catalog)) return NULL;
    wsh_description **slot = slot_for(catalog, inst, addressing);
    if (*slot) return *slot;
    catalog->count++;
    return *slot = describe(catalog, inst, addressing);
}

void wsh_catalog_free(wsh_catalog *catalog) {
    for (size_t i = 0; i < WSH_COUNT(catalog->waves); i++) wsh_wave_free(catalog->waves[i]);
    wsh_arena_free(&catalog->arena);
    free((void *)catalog->slots);
}
