// The store of terms, which keeps one copy of each.
#include "explore/proof/store.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RECORDS = 1 << 22, DEEPEST = 200, LONGEST_REASON = 256 };

// Bytes that the store has one copy of, and what goes with them.
typedef struct record {
    struct record *next;
    const void *payload;
    uint32_t hash, size;
    uint64_t key[];
} record;

struct wsh_terms {
    wsh_arena arena;
    record **buckets;
    size_t bucket_count, record_count;
    uint32_t term_count, depth;
    const wsh_term *zeros[WSH_MAX_WIDTH + 1];
    char reason[LONGEST_REASON];
};

// The first word of a key.
enum { KEY_OF_TERM, KEY_OF_PARAMETERS, KEY_OF_MEMO };

const wsh_term *wsh_give_up(wsh_terms *terms, unsigned width, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (!terms->reason[0]) vsnprintf(terms->reason, sizeof terms->reason, format, args);
    va_end(args);
    return terms->zeros[WSH_MIN(width, (unsigned)WSH_MAX_WIDTH)];
}

const char *wsh_why_given_up(const wsh_terms *terms) { return terms->reason[0] ? terms->reason : NULL; }

size_t wsh_terms_count(const wsh_terms *terms) { return terms->term_count; }

bool wsh_descend(wsh_terms *terms) {
    if (terms->depth == DEEPEST) return false;
    terms->depth++;
    return true;
}

void wsh_ascend(wsh_terms *terms) { terms->depth--; }

void *wsh_terms_take(wsh_terms *terms, size_t size) {
    const size_t alignment = _Alignof(wsh_term);
    char *memory = wsh_arena_take(&terms->arena, size + alignment);
    if (memory) return memory + -(uintptr_t)memory % alignment;
    wsh_give_up(terms, 1, "out of memory");
    return NULL;
}

static void add_buckets(wsh_terms *terms) {
    const size_t count = terms->bucket_count ? 4 * terms->bucket_count : 1024;
    record **buckets = (record **)calloc(count, sizeof *buckets);
    if (!buckets) return; // the chains get longer
    for (size_t i = 0; i < terms->bucket_count; i++)
        for (record *moved = terms->buckets[i], *next; moved; moved = next) {
            next = moved->next;
            moved->next = buckets[moved->hash & (count - 1)];
            buckets[moved->hash & (count - 1)] = moved;
        }
    free((void *)terms->buckets);
    terms->buckets = buckets;
    terms->bucket_count = count;
}

// The record of a key, with a null payload if it is new. Null after giving up.
static record *enter(wsh_terms *terms, const uint64_t *key, size_t words) {
    uint64_t mixed = words;
    for (size_t i = 0; i < words; i++)
        mixed = ((mixed ^ mixed >> 29) + key[i]) * UINT64_C(0x9e3779b97f4a7c15);
    const uint32_t hash = (uint32_t)(mixed >> 32), size = (uint32_t)(words * sizeof *key);
    record **bucket = &terms->buckets[hash & (terms->bucket_count - 1)];
    for (record *found = *bucket; found; found = found->next)
        if (found->hash == hash && found->size == size && memcmp(found->key, key, size) == 0) return found;

    if (terms->record_count == MOST_RECORDS) wsh_give_up(terms, 1, "the terms grow too large");
    record *added = terms->reason[0] ? NULL : wsh_terms_take(terms, sizeof *added + size);
    if (!added) return NULL;
    *added = (record){.next = *bucket, .hash = hash, .size = size};
    memcpy(added->key, key, size);
    *bucket = added;
    if (++terms->record_count > terms->bucket_count) add_buckets(terms);
    return added;
}

static const wsh_term *intern(wsh_terms *terms, const wsh_term *head, const wsh_term *const *args) {
    uint64_t key[6 + WSH_MAX_ARGS] = {KEY_OF_TERM | head->kind << 8 | head->width << 16 |
                                          head->arg_count << 24,
                                      (uint64_t)head->value, (uint64_t)(head->value >> 64)};
    size_t words = 3;
    for (unsigned i = 0; i < head->arg_count; i++) key[words++] = args[i]->id;
    if (head->primitive) {
        key[words++] = (uintptr_t)head->primitive;
        key[words++] = (uintptr_t)head->parameters;
    }
    record *entry = enter(terms, key, words);
    if (entry && entry->payload) return entry->payload;
    wsh_term *term = entry ? wsh_terms_take(terms, sizeof *term + head->arg_count * sizeof *args) : NULL;
    if (!term) return terms->zeros[head->width];

    *term = *head;
    term->id = terms->term_count++;
    bool is_constant = term->arg_count && !(term->primitive && term->primitive->is_free);
    if (wsh_is_unknown(term))
        term->marks = term->primitive ? WSH_VARIES_BY_LANE : term->value >> WSH_MARKS_AT;
    wsh_bits values[WSH_MAX_ARGS];
    for (unsigned i = 0; i < term->arg_count; i++) {
        term->args[i] = args[i];
        term->marks |= args[i]->marks;
        values[i] = args[i]->value;
        is_constant &= wsh_is_known(args[i]);
    }
    wsh_infer_bits(term);
    if (is_constant)
        entry->payload = wsh_constant(terms, term->width, wsh_operate(term, values));
    else if (term->arg_count && (term->zeros | term->ones) == wsh_all_ones(term->width))
        entry->payload = wsh_constant(terms, term->width, term->ones);
    else
        entry->payload = term;
    return entry->payload;
}

const wsh_term *wsh_constant(wsh_terms *terms, unsigned width, wsh_bits value) {
    value &= wsh_all_ones(width);
    if (!value && terms->zeros[width]) return terms->zeros[width];
    return intern(terms, &(wsh_term){.kind = WSH_TERM_CONSTANT, .width = width, .value = value}, NULL);
}

const wsh_term *wsh_unknown(wsh_terms *terms, unsigned width, wsh_bits key) {
    return intern(terms, &(wsh_term){.kind = WSH_TERM_VARIABLE, .width = width, .value = key}, NULL);
}

const wsh_term *wsh_make(wsh_terms *terms, wsh_term_kind kind, unsigned width, unsigned low,
                         const wsh_term *x, const wsh_term *y, const wsh_term *z) {
    if (width > WSH_MAX_WIDTH)
        return wsh_give_up(terms, width, "a value has more than %d bits", WSH_MAX_WIDTH);
    const wsh_term head = {.kind = kind, .width = width, .arg_count = 1 + !!y + !!z, .value = low};
    return intern(terms, &head, (const wsh_term *[]){x, y, z});
}

static const void *share_parameters(wsh_terms *terms, const void *parameters, size_t size) {
    const size_t words = 1 + (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    uint64_t key[words];
    key[words - 1] = 0;
    key[0] = KEY_OF_PARAMETERS | size << 8;
    memcpy(key + 1, parameters, size);
    const record *entry = enter(terms, key, words);
    return entry ? entry->key + 1 : NULL;
}

const wsh_term *wsh_apply(wsh_terms *terms, const wsh_primitive *primitive, const void *parameters,
                          size_t size, unsigned width, unsigned arg_count, const wsh_term *const *args) {
    const void *shared = size ? share_parameters(terms, parameters, size) : parameters;
    if (size && !shared) return terms->zeros[width];
    const wsh_term head = {WSH_TERM_PRIMITIVE, width, arg_count, .primitive = primitive,
                           .parameters = shared};
    return intern(terms, &head, args);
}

const wsh_term **wsh_term_memo(wsh_terms *terms, const void *topic, const wsh_term *x, uint64_t detail) {
    const uint64_t key[] = {KEY_OF_MEMO | (uint64_t)x->id << 8, (uintptr_t)topic, detail};
    record *entry = enter(terms, key, WSH_COUNT(key));
    return entry ? (const wsh_term **)&entry->payload : NULL;
}

wsh_terms *wsh_terms_new(void) {
    wsh_terms *terms = calloc(1, sizeof *terms);
    if (!terms) return NULL;
    add_buckets(terms);
    for (unsigned width = 0; terms->buckets && width <= WSH_MAX_WIDTH; width++)
        terms->zeros[width] = wsh_constant(terms, width, 0);
    if (terms->buckets && !terms->reason[0]) return terms;
    wsh_terms_free(terms);
    return NULL;
}

void wsh_terms_free(wsh_terms *terms) {
    if (!terms) return;
    wsh_arena_free(&terms->arena);
    free((void *)terms->buckets);
    free(terms);
}

static int by_id(const void *x, const void *y) {
    const uint32_t first = (*(const wsh_term *const *)x)->id, second = (*(const wsh_term *const *)y)->id;
    return (first > second) - (first < second);
}

static bool add_new(wsh_term_list *list, uint8_t *seen, const wsh_term *const *terms, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = terms[i]->id;
        if (!(seen[id / 8] >> id % 8 & 1) && !WSH_PUSH(*list, terms[i])) return false;
        seen[id / 8] |= 1 << id % 8;
    }
    return true;
}

wsh_term_list wsh_terms_under(wsh_terms *terms, const wsh_term *const *roots, size_t count) {
    wsh_term_list list = {0};
    uint8_t *seen = calloc(terms->term_count / 8 + 1, 1);
    bool fits = seen && add_new(&list, seen, roots, count);
    for (size_t i = 0; fits && i < list.count; i++)
        fits = add_new(&list, seen, list.items[i]->args, list.items[i]->arg_count);
    free(seen);
    if (!fits) wsh_give_up(terms, 1, "out of memory");
    if (terms->reason[0]) list.count = 0;
    if (list.count) qsort((void *)list.items, list.count, sizeof *list.items, by_id);
    return list;
}
