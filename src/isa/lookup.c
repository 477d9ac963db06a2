// Finding an opcode by id and by name.
#include "isa/tables.h"

const wsh_variant *wsh_variant_of(const wsh_target *target, wsh_opcode_id id) {
    unsigned place = wsh_variants_by_id[target->generation * WSH_OPCODE_COUNT + id];
    return place ? &wsh_variants[place] : NULL;
}

const char *wsh_variant_mnemonic(const wsh_variant *variant) { return wsh_string(variant->mnemonic); }

const char *wsh_variant_signature(const wsh_variant *variant) {
    return wsh_string(wsh_shapes[variant->shape].signature);
}

// FNV-1a, as the generator computes it.
static uint32_t hash(const char *name, size_t length) {
    uint32_t value = 2166136261U;
    for (size_t i = 0; i < length; i++) value = (value ^ (uint8_t)name[i]) * 16777619U;
    return value;
}

const wsh_meaning *wsh_name_find(const char *name, size_t length) {
    for (uint32_t slot = hash(name, length); wsh_name_slots[slot % WSH_NAME_SLOTS]; slot++) {
        const wsh_meaning *meaning = &wsh_meanings[wsh_name_slots[slot % WSH_NAME_SLOTS]];
        if (meaning->length == length && memcmp(wsh_string(meaning->name), name, length) == 0) return meaning;
    }
    return NULL;
}

const wsh_meaning *wsh_meaning_on(const wsh_target *target, const wsh_meaning *first) {
    for (const wsh_meaning *meaning = first; first && meaning->name == first->name; meaning++)
        if (wsh_meaning_holds(meaning, target)) return meaning;
    return NULL;
}
