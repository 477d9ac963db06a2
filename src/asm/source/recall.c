#include "asm/source/recall.h"

#include <stdlib.h>

enum { SLOT_BITS = 16, TEXT_SIZE = 1 << 21, SHORTEST_CODE = 1 << 12 };

typedef struct slot {
    uint32_t words[WSH_MAX_INST_BYTES / 4];
    uint32_t text_start;
    uint32_t text_length; // 0 in an empty slot
} slot;

// Each instruction has one slot that it can be in, and takes it from whichever was there.
struct wsh_recall {
    slot texts[1 << SLOT_BITS];
    size_t text_size;
    char text[TEXT_SIZE];
};

wsh_recall *wsh_recall_new(size_t code_size) {
    return code_size < SHORTEST_CODE ? NULL : calloc(1, sizeof(wsh_recall));
}

static size_t place_of(const wsh_inst *inst) {
    uint64_t hash = 0;
    for (size_t i = 0; i < inst->size / 4U; i++)
        hash = (hash ^ hash >> 29 ^ inst->words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return hash >> (64 - SLOT_BITS);
}

wsh_word wsh_recall_text(const wsh_recall *recall, const wsh_inst *inst) {
    const slot *slot = recall ? &recall->texts[place_of(inst)] : NULL;
    bool is_there = slot && memcmp(slot->words, inst->words, sizeof slot->words) == 0;
    return is_there ? (wsh_word){recall->text + slot->text_start, slot->text_length} : wsh_word_of("");
}

void wsh_remember_text(wsh_recall *recall, const wsh_inst *inst, wsh_word text) {
    if (!recall) return;
    if (text.length > TEXT_SIZE - recall->text_size) {
        memset(recall->texts, 0, sizeof recall->texts);
        recall->text_size = 0;
    }
    slot *slot = &recall->texts[place_of(inst)];
    memcpy(slot->words, inst->words, sizeof slot->words);
    slot->text_start = recall->text_size;
    slot->text_length = text.length;
    memcpy(recall->text + recall->text_size, text.text, text.length);
    recall->text_size += text.length;
}
