// Arming points, and comparing what watchpoints watch around each instruction.
#include "debug/points.h"

#include "debug/copies.h"

#include <stdlib.h>

enum { MAX_WATCHED_DWORDS = 32 };

static uint8_t *watched_bytes(const wsh_point *point, wsh_wave *wave, wsh_diag *diag) {
    return wsh_wave_bytes(wave, point->space, __builtin_ctzll(point->lanes), point->address, point->size,
                          diag);
}

static wsh_status check_watch(wsh_point *point, wsh_wave *wave, wsh_diag *diag) {
    bool is_memory = point->kind == WSH_WATCH_MEMORY;
    bool by_lane = is_memory ? point->space == WSH_SPACE_SCRATCH : wsh_reg_has_lanes(point->reg);
    point->lanes = by_lane ? point->lanes & wsh_ones(wave->lanes) : 1;
    if (!point->lanes) return wsh_fail(diag, WSH_NO_SPAN, "the wave has lanes 0 to %u", wave->lanes - 1);
    if (!is_memory) {
        point->size = (size_t)wave->lanes * point->reg.dwords * 4;
        return point->reg.dwords <= MAX_WATCHED_DWORDS
                   ? WSH_OK
                   : wsh_fail(diag, WSH_NO_SPAN, "a watchpoint takes at most %d registers",
                              MAX_WATCHED_DWORDS);
    }
    if (!point->size || point->size > WSH_MAX_WATCH_SIZE)
        return wsh_fail(diag, WSH_NO_SPAN, "a watchpoint takes 1 to %d bytes", WSH_MAX_WATCH_SIZE);
    if (point->space == WSH_SPACE_GLOBAL && point->address >= WSH_SHARED_APERTURE)
        return wsh_fail(diag, WSH_NO_SPAN,
                        "the address is not in global memory; watch LDS or scratch by its offset");
    return watched_bytes(point, wave, diag) ? WSH_OK : WSH_BAD_INPUT;
}

wsh_status wsh_point_arm(wsh_armed_point *armed, const wsh_point *point, wsh_wave *wave, wsh_diag *diag) {
    *armed = (wsh_armed_point){.point = *point};
    if (point->kind == WSH_BREAK_NAN || point->kind == WSH_BREAK_INFINITY) {
        armed->specials = wsh_special_watch_new(point->kind == WSH_BREAK_NAN);
        return armed->specials ? WSH_OK : wsh_no_memory(diag);
    }
    if (point->kind != WSH_WATCH_REGISTER && point->kind != WSH_WATCH_MEMORY) return WSH_OK;
    WSH_TRY(check_watch(&armed->point, wave, diag));
    armed->old = malloc(armed->point.size);
    return armed->old ? WSH_OK : wsh_no_memory(diag);
}

void wsh_point_release(wsh_armed_point *armed) {
    free(armed->old);
    free(armed->specials);
}

bool wsh_point_is_private(const wsh_point *point) {
    return point->kind == WSH_WATCH_MEMORY ? point->space == WSH_SPACE_SCRATCH
                                           : point->kind == WSH_BREAK_AT || point->kind == WSH_WATCH_REGISTER;
}

// Registers are compared around every instruction, which also catches those that its footprint cannot
// foresee.

// Dword by dword, each with all its lanes.
static const uint32_t *register_words(const wsh_wave *wave, wsh_reg reg, uint32_t *scalar_words,
                                      size_t *count) {
    *count = reg.dwords * (wsh_reg_has_lanes(reg) ? wave->lanes : 1);
    if (wsh_reg_has_lanes(reg)) return wsh_reg_words(wave, reg);
    wsh_wave_get(wave, reg, 0, scalar_words);
    return scalar_words;
}

void wsh_watch_before(wsh_armed_point *armed, const wsh_wave *wave) {
    armed->touched = false;
    if (armed->relay) armed->relay->load.lanes = 0;
    if (armed->point.kind != WSH_WATCH_REGISTER) return;
    uint32_t scalar_words[MAX_WATCHED_DWORDS];
    size_t count;
    const uint32_t *words = register_words(wave, armed->point.reg, scalar_words, &count);
    memcpy(armed->old, words, 4 * count);
}

static bool register_changed(const wsh_armed_point *armed, const wsh_wave *wave, wsh_change *change) {
    wsh_reg reg = armed->point.reg;
    uint32_t scalar_words[MAX_WATCHED_DWORDS];
    size_t count;
    const uint32_t *words = register_words(wave, reg, scalar_words, &count), *old = (uint32_t *)armed->old;
    if (memcmp(old, words, 4 * count) == 0) return false;
    unsigned lanes = wsh_reg_has_lanes(reg) ? wave->lanes : 1;
    unsigned low = reg.part == WSH_REG_HIGH && wsh_reg_has_lanes(reg) ? 16 : 0,
             width = reg.part == WSH_REG_WHOLE ? 32 : 16;
    for (size_t i = 0; i < count; i++) {
        *change = (wsh_change){4 * (i / lanes), i % lanes, wsh_extract(old[i], low, width),
                               wsh_extract(words[i], low, width)};
        if (armed->point.lanes >> change->lane & 1 && change->old_value != change->new_value) return true;
    }
    return false;
}

static void relay_access(wsh_tensor_trail *relay, const wsh_point *point, const wsh_access *access) {
    const bool is_pair = relay->load.lanes == access->lanes && relay->load.size == access->size;
    const bool may_reach = access->kind != WSH_LOAD && access->space == point->space;
    WSH_EACH_BIT (lane, access->lanes) {
        const uint64_t within = point->address - access->addresses[lane];
        if (access->kind == WSH_LOAD) relay->addresses[lane] = access->addresses[lane];
        if (!may_reach || within >= access->size) continue;
        relay->source = (wsh_value_place){.space = relay->load.space,
                                          .address = relay->addresses[lane] + within,
                                          .size = is_pair ? WSH_MIN(access->size - within, point->size) : 0};
    }
    relay->load = access->kind == WSH_LOAD ? *access : (wsh_access){0};
}

void wsh_watch_access(wsh_armed_point *armed, wsh_wave *wave, const wsh_access *access) {
    const wsh_point *point = &armed->point;
    if (armed->relay) relay_access(armed->relay, point, access);
    if (access->kind == WSH_LOAD) return;
    if (point->kind != WSH_WATCH_MEMORY || point->space != access->space || armed->touched) return;
    const uint8_t *bytes = watched_bytes(point, wave, NULL);
    if (!bytes) return;
    uint64_t start = point->space == WSH_SPACE_SCRATCH ? (uint64_t)(bytes - wave->scratch) : point->address;
    WSH_EACH_BIT (lane, access->lanes) {
        uint64_t address = access->addresses[lane];
        armed->touched |= address < start + point->size && start < address + access->size;
    }
    if (armed->touched) memcpy(armed->old, bytes, point->size);
}

static bool memory_changed(const wsh_armed_point *armed, wsh_wave *wave, wsh_change *change) {
    const wsh_point *point = &armed->point;
    const uint8_t *bytes = watched_bytes(point, wave, NULL);
    for (uint64_t offset = 0; offset < point->size; offset += 4) {
        *change = (wsh_change){.offset = offset, .lane = __builtin_ctzll(point->lanes)};
        memcpy(&change->old_value, armed->old + offset, WSH_MIN(point->size - offset, 4));
        memcpy(&change->new_value, bytes + offset, WSH_MIN(point->size - offset, 4));
        if (change->old_value != change->new_value) return true;
    }
    return false;
}

bool wsh_watch_changed(const wsh_armed_point *armed, wsh_wave *wave, wsh_change *change) {
    if (armed->point.kind == WSH_WATCH_REGISTER) return register_changed(armed, wave, change);
    return armed->touched && memory_changed(armed, wave, change);
}

bool wsh_watch_written(const wsh_armed_point *armed, const wsh_checker *checker, const wsh_op *op) {
    const wsh_point *point = &armed->point;
    const wsh_site *site = checker->site;
    if (point->kind == WSH_WATCH_MEMORY) return armed->touched;
    wsh_change change;
    if (register_changed(armed, checker->wave, &change)) return true;
    if (wsh_reg_has_lanes(point->reg) &&
        !(wsh_lanes_written(checker->wave, op, checker->exec, point->reg) & point->lanes))
        return false;
    for (unsigned i = site->read_count; i < site->read_count + site->write_count; i++) {
        const wsh_touch *touch = &site->touches[i];
        if (wsh_overlap(touch->range, wsh_range_of(point->reg)).count &&
            touch->halves & wsh_halves_of(point->reg))
            return true;
    }
    return false;
}
