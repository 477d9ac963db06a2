// Finding an opcode by id, by number and by name.
#include "isa/tables.h"

const wsh_variant *wsh_variant_of(const wsh_target *target, wsh_opcode_id id) {
    const wsh_variant *variants = &wsh_variants[wsh_opcodes[id].first_variant];
    for (unsigned i = 0; i < wsh_opcodes[id].variant_count; i++)
        if (variants[i].generations & target->generation) return &variants[i];
    return NULL;
}

const char *wsh_variant_mnemonic(const wsh_variant *variant) { return wsh_string(variant->mnemonic); }

const char *wsh_variant_signature(const wsh_variant *variant) {
    return wsh_string(wsh_shapes[variant->shape].signature);
}

const wsh_variant *wsh_variant_numbered(const wsh_target *target, const wsh_decoder *decoder, unsigned op) {
    unsigned number = op - decoder->first_number;
    if (number >= decoder->number_count) return NULL;
    const uint16_t *start = &wsh_number_starts[decoder->first_start + number];
    for (unsigned i = start[0]; i < start[1]; i++) {
        const wsh_variant *variant = &wsh_variants[wsh_numbered_variants[i]];
        if (variant->generations & target->generation) return variant;
    }
    return NULL;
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
        const char *candidate = wsh_string(meaning->name);
        if (strncmp(candidate, name, length) == 0 && strlen(candidate) == length) return meaning;
    }
    return NULL;
}

const wsh_meaning *wsh_meaning_on(const wsh_target *target, const wsh_meaning *first) {
    for (const wsh_meaning *meaning = first; first && meaning->name == first->name; meaning++)
        if (meaning->generations & target->generation) return meaning;
    return NULL;
}
