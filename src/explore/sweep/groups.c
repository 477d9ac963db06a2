// A sweep with one row for each different result. Each chunk is grouped alone, and then added to the whole.
#include "explore/sweep/cells.h"
#include "explore/sweep/pass.h"

typedef struct group {
    wsh_word key; // the cells of its result, value and note, each terminated
    uint64_t count;
    const char *members[WSH_GROUP_MEMBERS_SHOWN];
} group;

typedef struct grouping {
    wsh_arena arena;
    wsh_name_map by_key;
    WSH_LIST(group *) groups;
    wsh_chars scratch;
} grouping;

static void release(grouping *self) {
    wsh_arena_free(&self->arena);
    free(self->by_key.entries);
    WSH_RELEASE(self->groups);
    WSH_RELEASE(self->scratch);
}

// Each returns null or false when memory is short.

static group *group_for(grouping *self, wsh_word key) {
    wsh_name_entry *entry = wsh_name_map_enter(&self->by_key, key, &self->arena);
    if (!entry || entry->value) return entry ? entry->value : NULL;
    group *added = entry->value = wsh_arena_take(&self->arena, sizeof *added);
    if (!added || !WSH_PUSH(self->groups, added)) return NULL;
    added->key = entry->name;
    return added;
}

static bool add_member(grouping *self, group *to, wsh_word settings) {
    const char *copy = wsh_arena_copy(&self->arena, settings.text, settings.length);
    to->members[to->count++] = copy;
    return copy;
}

// "WORD_1", for a field whose settings have names.
static bool add_setting_name(wsh_text *text, const wsh_setup *setup, const wsh_axis *axis) {
    wsh_field_info field;
    for (size_t i = 0;
         axis->kind == WSH_AXIS_FIELD && setup->has_inst && wsh_inst_field_at(&setup->inst, i, &field); i++) {
        if (strcmp(field.name, axis->name) != 0) continue;
        const bool is_name = field.meaning[0] >= 'A' && field.meaning[0] <= 'Z' &&
                             !field.meaning[strspn(field.meaning, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
        if (is_name) wsh_text_add(text, field.meaning);
        return is_name;
    }
    return false;
}

static bool add_row(grouping *self, group *to, const wsh_row_walker *walker, size_t point) {
    if (to->count >= WSH_GROUP_MEMBERS_SHOWN) return ++to->count;
    const wsh_sweep *sweep = walker->setup.job->sweep;
    wsh_text text = wsh_text_in(self->scratch.items, self->scratch.capacity);
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        if (axis) wsh_text_add(&text, ",");
        if (!add_setting_name(&text, &walker->setup, &sweep->axes[axis]))
            wsh_add_axis_cell(&text, walker, axis, point);
    }
    return add_member(self, to, (wsh_word){text.data, text.length});
}

static group *group_of_row(grouping *self, const wsh_row_walker *walker, size_t point) {
    wsh_text key = wsh_text_in(self->scratch.items, self->scratch.capacity);
    wsh_add_results_cell(&key, walker, point);
    wsh_text_append(&key, "", 1);
    wsh_add_values_cell(&key, walker, point);
    wsh_text_append(&key, "", 1);
    wsh_add_note_cell(&key, walker);
    return group_for(self, (wsh_word){key.data, key.length});
}

static bool same_results(const wsh_row_walker *walker, size_t a, size_t b) {
    wsh_bulk_column *words = walker->block.results[0].words;
    for (size_t i = 0; walker->block.ran && i < walker->setup.result_columns; i++)
        if (words[i][a] != words[i][b]) return false;
    return true;
}

static bool group_rows(grouping *self, wsh_row_walker *walker) {
    if (!WSH_RESERVE(self->scratch, 2 * WSH_MAX_CELL)) return false;
    for (const wsh_row_block *block; (block = wsh_walker_next(walker));) {
        group *last = NULL;
        for (const uint16_t *point = block->kept; point < block->kept + block->kept_count; point++) {
            if (!last || !same_results(walker, point[-1], point[0]))
                last = group_of_row(self, walker, *point);
            if (!last || !add_row(self, last, walker, *point)) return false;
        }
    }
    return true;
}

static size_t members_of(const group *each) { return WSH_MIN(each->count, WSH_GROUP_MEMBERS_SHOWN); }

// A piece has each group, and after it the texts that it pointed to.
static wsh_status pack(const grouping *self, wsh_chars *piece, wsh_diag *diag) {
    for (size_t i = 0; i < self->groups.count; i++) {
        const group *each = self->groups.items[i];
        WSH_TRY(wsh_piece_add(piece, each, sizeof *each, diag));
        WSH_TRY(wsh_piece_add(piece, each->key.text, each->key.length, diag));
        for (size_t j = 0; j < members_of(each); j++)
            WSH_TRY(wsh_piece_add(piece, each->members[j], strlen(each->members[j]) + 1, diag));
    }
    return WSH_OK;
}

static wsh_status make_groups(WSH_UNUSED void *context, wsh_row_walker *walker, wsh_chars *piece,
                              wsh_diag *diag) {
    grouping chunk = {0};
    const wsh_status status = group_rows(&chunk, walker) ? pack(&chunk, piece, diag) : wsh_no_memory(diag);
    release(&chunk);
    return status;
}

static wsh_status take_groups(void *context, wsh_word piece, wsh_diag *diag) {
    grouping *self = context;
    for (group part; piece.length;) {
        wsh_piece_read(&piece, &part, sizeof part);
        group *whole = group_for(self, (wsh_word){piece.text, part.key.length});
        if (!whole) return wsh_no_memory(diag);
        if (self->groups.count > WSH_MAX_SWEEP_GROUPS)
            return wsh_fail_as(diag, WSH_LIMIT, "at most %d results can be grouped", WSH_MAX_SWEEP_GROUPS);
        const uint64_t count = whole->count + part.count;
        const char *member = piece.text + part.key.length;
        for (size_t i = 0; i < members_of(&part); i++, member += strlen(member) + 1)
            if (whole->count < WSH_GROUP_MEMBERS_SHOWN && !add_member(self, whole, wsh_word_of(member)))
                return wsh_no_memory(diag);
        whole->count = count;
        piece = wsh_word_from(piece, member);
    }
    return WSH_OK;
}

static wsh_sweep_group described(const group *each, wsh_text members) {
    for (size_t i = 0; i < members_of(each); i++)
        wsh_text_printf(&members, "%s%s", i ? " " : "", each->members[i]);
    if (each->count > WSH_GROUP_MEMBERS_SHOWN) wsh_text_add(&members, " ...");
    const char *result = each->key.text, *value = result + strlen(result) + 1;
    return (wsh_sweep_group){result, value, value + strlen(value) + 1, each->count, members.data};
}

wsh_status wsh_sweep_groups(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                            void (*take)(void *context, const wsh_sweep_group *group), wsh_diag *diag) {
    grouping self = {0};
    const wsh_sweep_task task = {
        .chunk_rows = 1 << 14, .make = make_groups, .take = take_groups, .context = &self};
    const wsh_status status = WSH_RESERVE(self.scratch, WSH_MAX_CELL)
                                  ? wsh_sweep_run(sweep, pass, &task, diag)
                                  : wsh_no_memory(diag);
    for (size_t i = 0; (status == WSH_OK || status == WSH_INTERRUPTED) && i < self.groups.count; i++) {
        const wsh_sweep_group found =
            described(self.groups.items[i], wsh_text_in(self.scratch.items, WSH_MAX_CELL));
        take(pass->context, &found);
    }
    release(&self);
    return status;
}
