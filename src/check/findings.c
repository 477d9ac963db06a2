// The table of rules, and the list of findings. A hash table beside the list holds a key for each pair of
// instructions, and one for each family of pairs that are repeats of each other.
#include "check/checker.h"

#include "base/random.h"
#include "base/spelling.h"

#include <stdlib.h>

_Static_assert(WSH_RULE_COUNT <= 8 * sizeof(wsh_rule_set), "a set has no room for the rules");

static const wsh_check_rule rules[] = {
#define RULE(id, name, kind, severity, repeats, summary)                                                     \
    {name, summary, WSH_FINDING_##kind, WSH_SEVERITY_##severity},
#include "check/rules.def"
#undef RULE
};

static const enum {
    BY_OPCODES,
    AS_ONE
} folding[] = {
#define RULE(id, name, kind, severity, repeats, summary) repeats,
#include "check/rules.def"
#undef RULE
};

const wsh_check_rule *wsh_check_rule_at(size_t index) {
    return index < WSH_RULE_COUNT ? &rules[index] : NULL;
}

wsh_status wsh_rule_set_add(wsh_rule_set *set, const char *name, wsh_diag *diag) {
    wsh_spelling spelling = wsh_spelling_of(name, strlen(name));
    for (wsh_rule_id id = 0; id < WSH_RULE_COUNT; id++) {
        if (strcmp(name, rules[id].name) == 0) {
            *set |= UINT64_C(1) << id;
            return WSH_OK;
        }
        wsh_spelling_consider_all(&spelling, rules[id].name);
    }
    (void)wsh_fail(diag, WSH_NO_SPAN, "the checks have no rule named '%.60s'", name);
    if (spelling.nearest)
        wsh_note(diag, "did you mean %.*s?", spelling.nearest_length, spelling.nearest);
    else
        wsh_note(diag, "`checks --rules` at the prompt lists them");
    return WSH_BAD_INPUT;
}

// The keys.

enum { FIRST_SLOT_COUNT = 16 };

typedef struct slot {
    uint64_t key;    // 0 in a free slot
    uint32_t leader; // the index of the first finding of the family
    bool is_unlisted;
    uint64_t cluster; // that came upon it first
} slot;

typedef struct key_table {
    size_t count, slot_count;
    size_t listed[WSH_RULE_COUNT];
    slot slots[];
} key_table;

static key_table *keys_of(const wsh_checker *checker) {
    const wsh_shadow *shadow = &checker->shadows[WSH_SHADOW_FINDING_KEYS];
    return shadow->used ? shadow->data : NULL;
}

static slot *slot_for(key_table *table, uint64_t key) {
    size_t index = key % table->slot_count;
    while (table->slots[index].key && table->slots[index].key != key) index = (index + 1) % table->slot_count;
    return &table->slots[index];
}

static void enter(key_table *table, slot entry) {
    *slot_for(table, entry.key) = entry;
    table->count++;
}

// The table, with room for a pair and its family.
static key_table *roomy_keys(wsh_checker *checker) {
    key_table *old = keys_of(checker);
    if (old && 2 * (old->count + 2) <= old->slot_count) return old;
    size_t slot_count = old ? 2 * old->slot_count : FIRST_SLOT_COUNT;
    size_t size = sizeof(key_table) + slot_count * sizeof(slot);
    wsh_shadow *shadow = &checker->shadows[WSH_SHADOW_FINDING_KEYS];
    size_t capacity = WSH_MAX(size, shadow->capacity);
    key_table *table = calloc(1, capacity);
    if (!table) {
        (void)wsh_no_memory(&checker->failure);
        return NULL;
    }
    table->slot_count = slot_count;
    if (old) memcpy(table->listed, old->listed, sizeof table->listed);
    for (size_t i = 0; old && i < old->slot_count; i++)
        if (old->slots[i].key) enter(table, old->slots[i]);
    free(shadow->data);
    *shadow = (wsh_shadow){table, size, capacity};
    return table;
}

static uint64_t culprit_key(const wsh_culprit *culprit) {
    uint64_t key = wsh_random_at(0, culprit->address);
    for (size_t i = 0; i < WSH_COUNT(culprit->inst->words); i++)
        key = wsh_random_at(key, culprit->inst->words[i]);
    return key;
}

static uint64_t key_of(wsh_rule_id rule, uint64_t first, uint64_t second) {
    // In a race, which of the two came first is an accident of the schedule.
    bool swaps = rules[rule].kind == WSH_FINDING_RACE && first > second;
    return wsh_random_at(wsh_random_at(wsh_random_at(0, rule), swaps ? second : first),
                         swaps ? first : second) |
           1;
}

static uint64_t family_key(const wsh_checker *checker, wsh_rule_id rule, const wsh_culprit *first,
                           const wsh_culprit *second) {
    if (folding[rule] == AS_ONE) return key_of(rule, checker->subject, 0);
    return key_of(rule, first->inst->opcode->id, second->inst->opcode->id);
}

// The list.

static wsh_check_finding *list_of(const wsh_checker *checker) {
    return checker->shadows[WSH_SHADOW_FINDINGS].data;
}

static void count_unlisted(wsh_checker *checker, key_table *table, uint64_t pair, uint32_t leader) {
    enter(table, (slot){pair, leader, true, checker->cluster});
    list_of(checker)[leader].count++;
}

static wsh_check_finding *add(wsh_checker *checker, wsh_rule_id rule, wsh_culprit first, wsh_culprit second) {
    uint64_t pair = key_of(rule, culprit_key(&first), culprit_key(&second));
    key_table *table = roomy_keys(checker);
    if (!table || slot_for(table, pair)->key) return NULL;
    uint64_t family = family_key(checker, rule, &first, &second);
    const slot known = *slot_for(table, family);
    bool is_full = !checker->lists_all_repeats && table->listed[rule] >= WSH_MAX_FINDINGS;
    if (known.key && (is_full || folding[rule] == AS_ONE)) {
        count_unlisted(checker, table, pair, known.leader);
        return NULL;
    }
    size_t index = wsh_finding_count(checker);
    wsh_check_finding *list = wsh_checker_reach(checker, WSH_SHADOW_FINDINGS, (index + 1) * sizeof *list);
    if (!list) return NULL;
    uint32_t leader = known.key ? known.leader : index;
    if (!known.key) enter(table, (slot){family, leader, false, checker->cluster});
    enter(table, (slot){pair, leader, false, checker->cluster});
    table->listed[rule]++;
    list[index] = (wsh_check_finding){
        .kind = rules[rule].kind, .first = first, .second = second, .rule = &rules[rule], .leader = leader};
    list[leader].count++;
    return &list[index];
}

wsh_check_finding *wsh_finding_new(wsh_checker *checker, wsh_rule_id rule, const wsh_site *first,
                                   unsigned first_wave) {
    if (checker->is_quiet || !wsh_rule_is_on(checker, rule)) return NULL;
    const wsh_site *second = checker->site;
    const wsh_wave *wave = checker->wave;
    wsh_check_finding *finding =
        add(checker, rule, (wsh_culprit){&first->inst, first->address, first_wave},
            (wsh_culprit){&second->inst, second->address, wave ? wave->index_in_group : 0});
    if (finding && wave) memcpy(finding->group, wave->group->id, sizeof finding->group);
    return finding;
}

// Merging.

static wsh_rule_id rule_of(const wsh_check_finding *finding) { return (wsh_rule_id)(finding->rule - rules); }

static uint64_t cluster_of(const wsh_checker *checker, const wsh_check_finding *finding) {
    uint64_t pair = key_of(rule_of(finding), culprit_key(&finding->first), culprit_key(&finding->second));
    return slot_for(keys_of(checker), pair)->cluster;
}

static void adopt(wsh_checker *into, const wsh_check_finding *finding) {
    wsh_culprit first = finding->first, second = finding->second;
    first.inst = wsh_arena_copy(&into->adopted, first.inst, sizeof *first.inst);
    second.inst = wsh_arena_copy(&into->adopted, second.inst, sizeof *second.inst);
    if (!first.inst || !second.inst) {
        (void)wsh_no_memory(&into->failure);
        return;
    }
    wsh_check_finding *copy = add(into, rule_of(finding), first, second);
    if (!copy) return;
    memcpy(copy->group, finding->group, sizeof copy->group);
    memcpy(copy->message, finding->message, sizeof copy->message);
    memcpy(copy->fix, finding->fix, sizeof copy->fix);
}

static void adopt_unlisted(wsh_checker *into, const wsh_checker *source, uint64_t last_cluster) {
    const key_table *theirs = keys_of(source);
    for (size_t i = 0; theirs && i < theirs->slot_count && into->failure.status == WSH_OK; i++) {
        const slot *entry = &theirs->slots[i];
        key_table *ours = entry->is_unlisted && entry->cluster <= last_cluster ? roomy_keys(into) : NULL;
        if (!ours || slot_for(ours, entry->key)->key) continue;
        const wsh_check_finding *leader = wsh_finding_at(source, entry->leader);
        uint64_t family = family_key(into, rule_of(leader), &leader->first, &leader->second);
        count_unlisted(into, ours, entry->key, slot_for(ours, family)->leader);
    }
}

void wsh_findings_merge(wsh_checker *into, const wsh_checker *const *sources, size_t count,
                        uint64_t last_cluster) {
    size_t *taken = calloc(count + 1, sizeof *taken);
    if (!taken) (void)wsh_no_memory(&into->failure);
    while (taken) {
        const wsh_check_finding *earliest = NULL;
        uint64_t least = last_cluster;
        size_t owner = 0;
        for (size_t i = 0; i < count; i++) {
            if (taken[i] == wsh_finding_count(sources[i])) continue;
            const wsh_check_finding *next = wsh_finding_at(sources[i], taken[i]);
            const uint64_t cluster = cluster_of(sources[i], next);
            if (cluster > least) continue;
            least = cluster;
            earliest = next;
            owner = i;
        }
        if (!earliest) break;
        adopt(into, earliest);
        taken[owner]++;
    }
    free(taken);
    for (size_t i = 0; i < count; i++) adopt_unlisted(into, sources[i], last_cluster);
}
