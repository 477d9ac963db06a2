// From an address to the host's bytes, or to a fault that says where the address is instead.
#include "emu/memory/access.h"
#include "emu/memory/memory.h"

#include <inttypes.h>

// An address in one space. In scratch it counts from the start of the bytes of `lane`.
typedef struct place {
    wsh_space space;
    uint64_t address;
    unsigned lane;
} place;

// CDNA5 10.2: a flat scratch address names its lane.
static place flat_place(const wsh_wave *wave, uint64_t address, unsigned lane) {
    if (address >> 32 == WSH_SHARED_APERTURE >> 32) return (place){WSH_SPACE_LDS, (uint32_t)address, lane};
    if (wsh_has(wave->target, scratch_address_has_lane) && address >> 57 == WSH_PRIVATE_APERTURE >> 57)
        return (place){WSH_SPACE_SCRATCH, wsh_extract(address, 0, 52), wsh_extract(address, 52, 5)};
    if (address >> 32 == WSH_PRIVATE_APERTURE >> 32)
        return (place){WSH_SPACE_SCRATCH, (uint32_t)address, lane};
    return (place){WSH_SPACE_GLOBAL, address, lane};
}

static place place_of(const wsh_wave *wave, wsh_view view, uint64_t address, unsigned lane) {
    if (view == WSH_VIEW_FLAT) return flat_place(wave, address, lane);
    if (view == WSH_VIEW_LDS) return (place){WSH_SPACE_LDS, address, lane};
    if (view == WSH_VIEW_SCRATCH) return (place){WSH_SPACE_SCRATCH, address, lane};
    uint64_t offset = address - WSH_SCRATCH_WINDOW;
    if (view == WSH_VIEW_GLOBAL || offset >> WSH_BUFFER_SLOT_BITS)
        return (place){WSH_SPACE_GLOBAL, address, lane};
    // The window interleaves the lanes a dword at a time.
    uint64_t dword = offset / 4;
    return (place){WSH_SPACE_SCRATCH, dword / wave->lanes * 4 + offset % 4, dword % wave->lanes};
}

static bool fits(uint64_t address, uint64_t size, uint64_t limit) {
    return size <= limit && address <= limit - size;
}

static uint8_t *bytes_at(wsh_wave *wave, place at, uint64_t size) {
    switch (at.space) {
    case WSH_SPACE_LDS:
        return fits(at.address, size, wave->group->lds_size) && wsh_lds(wave) ? wave->group->lds + at.address
                                                                              : NULL;
    case WSH_SPACE_SCRATCH:
        return fits(at.address, size, wave->scratch_size) && wsh_scratch(wave)
                   ? wave->scratch + (size_t)at.lane * wave->scratch_size + at.address
                   : NULL;
    default: return wsh_memory_bytes(wave->memory, at.address, size);
    }
}

const char *wsh_space_name(wsh_space space) {
    static const char *const names[WSH_SPACE_COUNT] = {"global", "lds", "scratch"};
    return names[space];
}

static const char *space_words(wsh_space space) {
    return space == WSH_SPACE_LDS ? "LDS address " : space == WSH_SPACE_SCRATCH ? "scratch address " : "";
}

static void note_nearest_buffer(const wsh_memory *memory, uint64_t address, wsh_diag *diag) {
    const wsh_buffer *buffer = wsh_buffer_near(memory, address);
    if (!buffer || address - buffer->address > WSH_MAX_BUFFER_SIZE + (WSH_MAX_BUFFER_SIZE >> 1))
        buffer = wsh_buffer_near(memory, address + (WSH_MAX_BUFFER_SIZE >> 1));
    if (!buffer) {
        wsh_note(diag, "no buffer is near that address");
        return;
    }
    wsh_note(diag, "that is offset %" PRId64 " of %s, which has %" PRIu64 " bytes from 0x%" PRIx64,
             (int64_t)(address - buffer->address), buffer->name[0] ? buffer->name : "a buffer", buffer->size,
             buffer->address);
}

// `what` is the start of the message: "lane 3 loads".
static void report(const wsh_wave *wave, const char *what, place at, uint64_t size, const char *problem,
                   wsh_diag *diag) {
    wsh_diag_set(diag, WSH_FAULT, WSH_NO_SPAN, "%s %" PRIu64 " byte%s at %s0x%" PRIx64 ", %s", what, size,
                 size == 1 ? "" : "s", space_words(at.space), at.address, problem);
    if (at.space == WSH_SPACE_GLOBAL)
        note_nearest_buffer(wave->memory, at.address, diag);
    else if (at.space == WSH_SPACE_LDS)
        wsh_note(diag, "the work-group has %" PRIu32 " bytes of LDS%s", wave->group->lds_size,
                 wave->group->lds_size < wave->target->lds_size ? "; a launch can ask for more (--lds)" : "");
    else
        wsh_note(diag, "each lane has %" PRIu32 " bytes of scratch; a launch can ask for more (--stack)",
                 wave->scratch_size);
}

uint8_t *wsh_wave_bytes(wsh_wave *wave, wsh_space space, unsigned lane, uint64_t address, uint64_t size,
                        wsh_diag *diag) {
    if (wsh_wave_check_lane(wave, lane, diag) != WSH_OK) return NULL;
    place at = place_of(wave, space == WSH_SPACE_GLOBAL ? WSH_VIEW_FLAT : (wsh_view)space, address, lane);
    uint8_t *bytes = bytes_at(wave, at, size);
    if (!bytes) report(wave, "there are no", at, size, "which is out of bounds", diag);
    return bytes;
}

// Why an access that is in bounds may not happen, or null.
static const char *objection(const wsh_wave *wave, wsh_access_kind kind, place at, unsigned size) {
    if (kind == WSH_ATOMIC && at.address % size) return "but an atomic must be aligned to its size";
    if (at.space == WSH_SPACE_LDS && wsh_has(wave->target, lds_limit_in_m0) &&
        !fits(at.address, size, wave->scalars[WSH_SLOT_M0]))
        return "past the limit in M0; s_mov_b32 m0, -1 lifts it";
    if (at.space == WSH_SPACE_GLOBAL && kind != WSH_LOAD) {
        const wsh_buffer *buffer = wsh_buffer_near(wave->memory, at.address);
        if (at.address - buffer->address < buffer->constant_size) return "which is read-only";
    }
    return NULL;
}

static bool refuse_lane(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, unsigned lane,
                        place at, unsigned size, const char *problem) {
    static const char *const verbs[] = {
        [WSH_LOAD] = "loads", [WSH_STORE] = "stores", [WSH_ATOMIC] = "updates"};
    char what[32];
    wsh_text text = wsh_text_in(what, sizeof what);
    if (wsh_is_scalar_access(op->row))
        wsh_text_printf(&text, "the wave %s", verbs[kind]);
    else
        wsh_text_printf(&text, "lane %u %s", lane, verbs[kind]);
    report(wave, what, at, size, problem, &wave->fault);
    return false;
}

// Compilers widen scalar loads, so one that starts in a buffer may run on to the end of its cache line.
static void trim_scalar_load(const wsh_memory *memory, wsh_piece *piece) {
    enum { LINE = 64 };
    uint64_t address = piece->addresses[0];
    const wsh_buffer *buffer = wsh_buffer_at(memory, address);
    if (!buffer) return;
    uint64_t room = buffer->address + buffer->size - address;
    if (room < piece->size && (address + room - 1) / LINE == (address + piece->size - 1) / LINE)
        piece->size = room;
}

static bool resolve_piece(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, wsh_view view,
                          wsh_piece *piece) {
    memset(piece->lanes_in, 0, sizeof piece->lanes_in);
    if (wsh_is_scalar_access(op->row) && kind == WSH_LOAD) trim_scalar_load(wave->memory, piece);
    WSH_EACH_BIT (lane, piece->lanes) {
        place at = place_of(wave, view, piece->addresses[lane], lane);
        piece->bytes[lane] = bytes_at(wave, at, piece->size);
        const char *problem = piece->bytes[lane] ? objection(wave, kind, at, piece->size) : "out of bounds";
        if (problem) return refuse_lane(wave, op, kind, lane, at, piece->size, problem);
        piece->lanes_in[at.space] |= UINT64_C(1) << lane;
        piece->addresses[lane] = at.address;
        if (at.space == WSH_SPACE_SCRATCH) piece->addresses[lane] += (uint64_t)at.lane * wave->scratch_size;
    }
    return true;
}

bool wsh_resolve(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, wsh_plan *plan) {
    for (unsigned i = 0; i < plan->count; i++)
        if (!resolve_piece(wave, op, kind, plan->view, &plan->pieces[i])) return false;
    return true;
}
