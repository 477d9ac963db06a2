// From an address to the host's bytes, or to a fault that says where the address is instead.
#include "emu/memory/access.h"
#include "emu/memory/memory.h"
#include "emu/memory/tensor.h"

#include <inttypes.h>

// CDNA5 10.2: a flat scratch address names its lane.
static wsh_location flat_place(const wsh_wave *wave, uint64_t address, unsigned lane) {
    if (address >> 32 == WSH_SHARED_APERTURE >> 32)
        return (wsh_location){WSH_SPACE_LDS, (uint32_t)address, lane};
    if (wsh_has(wave->target, scratch_address_has_lane) && address >> 57 == WSH_PRIVATE_APERTURE >> 57)
        return (wsh_location){WSH_SPACE_SCRATCH, wsh_extract(address, 0, 52), wsh_extract(address, 52, 5)};
    if (address >> 32 == WSH_PRIVATE_APERTURE >> 32)
        return (wsh_location){WSH_SPACE_SCRATCH, (uint32_t)address, lane};
    return (wsh_location){WSH_SPACE_GLOBAL, address, lane};
}

// RDNA3 11.1.1 and RDNA4 11.2: the registers pick the aperture, and the offset is added within it.
static wsh_location place_before_offset(const wsh_wave *wave, uint64_t address, int64_t offset,
                                        unsigned lane) {
    wsh_location at = flat_place(wave, address - offset, lane);
    at.address += offset;
    if (at.space != WSH_SPACE_GLOBAL && wsh_has(wave->target, flat_addresses_wrap))
        at.address &= wsh_ones(at.space == WSH_SPACE_LDS ? 17 : 32);
    return at;
}

// The scratch window interleaves the lanes a dword at a time.
static wsh_location buffer_place(const wsh_wave *wave, uint64_t address, unsigned lane) {
    uint64_t offset = address - WSH_SCRATCH_WINDOW, dword = offset / 4;
    if (offset >> WSH_BUFFER_SLOT_BITS) return (wsh_location){WSH_SPACE_GLOBAL, address, lane};
    return (wsh_location){WSH_SPACE_SCRATCH, dword / wave->lanes * 4 + offset % 4, dword % wave->lanes};
}

WSH_INLINE wsh_location location_of(const wsh_wave *wave, const wsh_memory_op *op, wsh_memory_trait memory,
                                    uint64_t address, unsigned lane) {
    switch (memory) {
    case WSH_MEMORY_lds: return (wsh_location){WSH_SPACE_LDS, address, lane};
    case WSH_MEMORY_scratch: return (wsh_location){WSH_SPACE_SCRATCH, address, lane};
    case WSH_MEMORY_buffer: return buffer_place(wave, address, lane);
    case WSH_MEMORY_flat:
        return place_before_offset(wave, address,
                                   wsh_has(wave->target, aperture_follows_offset) ? 0 : op->offset, lane);
    default: return (wsh_location){WSH_SPACE_GLOBAL, address, lane};
    }
}

wsh_location wsh_location_of(const wsh_wave *wave, const wsh_memory_op *op, wsh_memory_trait memory,
                             uint64_t address, unsigned lane) {
    return location_of(wave, op, memory, address, lane);
}

static bool fits(uint64_t address, uint64_t size, uint64_t limit) {
    return size <= limit && address <= limit - size;
}

static uint8_t *bytes_at(wsh_wave *wave, wsh_location at, uint64_t size) {
    const wsh_memory *memory = wave->memory;
    if (memory->stand_in) return memory->stand_in(memory->context, at.space, at.lane, at.address, size);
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
static void report(const wsh_wave *wave, const char *what, wsh_location at, uint64_t size,
                   const char *problem, wsh_diag *diag) {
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

uint32_t wsh_wave_lds_size(const wsh_wave *wave) { return wave->group->lds_size; }

uint8_t *wsh_wave_bytes(wsh_wave *wave, wsh_space space, unsigned lane, uint64_t address, uint64_t size,
                        wsh_diag *diag) {
    if (wsh_wave_check_lane(wave, lane, diag) != WSH_OK) return NULL;
    wsh_location at =
        space == WSH_SPACE_GLOBAL ? flat_place(wave, address, lane) : (wsh_location){space, address, lane};
    uint8_t *bytes = bytes_at(wave, at, size);
    if (!bytes) report(wave, "there are no", at, size, "which is out of bounds", diag);
    return bytes;
}

// Why an access that is not out of bounds may not happen, or null.
static const char *objection(const wsh_wave *wave, wsh_memory_trait memory, wsh_access_kind kind,
                             wsh_location at, unsigned size) {
    if (kind == WSH_ATOMIC && at.address % size) return "but an atomic must be aligned to its size";
    if (kind == WSH_ATOMIC && size > 4 && memory == WSH_MEMORY_flat && at.space == WSH_SPACE_SCRATCH &&
        wsh_has(wave->target, flat_scratch_atomics_narrow))
        return "but a flat atomic in scratch can have only 4 bytes";
    if (at.space == WSH_SPACE_GLOBAL && kind != WSH_LOAD) {
        const wsh_buffer *buffer = wsh_buffer_near(wave->memory, at.address);
        if (buffer && at.address - buffer->address < buffer->constant_size) return "which is read-only";
    }
    return NULL;
}

bool wsh_check_tile_bytes(wsh_wave *wave, wsh_access_kind kind, uint64_t address, uint32_t size) {
    wsh_location at = {WSH_SPACE_GLOBAL, address, 0};
    const char *problem = wsh_memory_bytes(wave->memory, address, size)
                              ? objection(wave, WSH_MEMORY_global, kind, at, size)
                              : "out of bounds";
    if (problem)
        report(wave, kind == WSH_LOAD ? "a row of the tile loads" : "a row of the tile stores", at, size,
               problem, &wave->fault);
    return !problem;
}

// LLVM's code for a function that makes a flat pointer reads the aperture from its offset among the hidden
// arguments, without adding their address.
static bool is_lost_aperture(const wsh_memory_op *op, wsh_location at) {
    enum { PRIVATE_BASE_OFFSET = 0xc0, SHARED_BASE_OFFSET = 0xc4 };
    return op->is_scalar && !wsh_has(op->op.inst.target, aperture_sources) &&
           (at.address == PRIVATE_BASE_OFFSET || at.address == SHARED_BASE_OFFSET);
}

// For a fault whose address does not show its cause; otherwise null.
static const char *hidden_cause(const wsh_wave *wave, const wsh_memory_op *op, wsh_location at) {
    if (is_lost_aperture(op, at))
        return "LLVM 22 miscompiles functions that use flat pointers on gfx7 and gfx8, so that they load the "
               "aperture from this address; compile with -mcode-object-version=4 -mllvm "
               "-amdgpu-attributor-enable=0";
    bool is_global = at.space == WSH_SPACE_GLOBAL;
    if (wsh_addresses(op, flat) && is_global && flat_place(wave, at.address, 0).space != at.space)
        return "the address registers pick the aperture before the offset is added, and they are outside it";
    if (wsh_addresses(op, scratch) && !is_global && at.address >> 32 && (int64_t)at.address > 0)
        return "before gfx12 the registers of a scratch address are unsigned, so an offset cannot make up "
               "for a negative one";
    return NULL;
}

static bool refuse_lane(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, unsigned lane,
                        wsh_location at, unsigned size, const char *problem) {
    char what[32];
    wsh_text text = wsh_text_in(what, sizeof what);
    if (op->is_scalar)
        wsh_text_printf(&text, "the wave %s", wsh_access_verb(kind));
    else
        wsh_text_printf(&text, "lane %u %s", lane, wsh_access_verb(kind));
    report(wave, what, at, size, problem, &wave->fault);
    const char *cause = hidden_cause(wave, op, at);
    if (cause) wsh_note(&wave->fault, "%s", cause);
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

// M0 is no limit where it is the address.
uint32_t wsh_lds_limit(const wsh_wave *wave, const wsh_memory_op *op) {
    bool is_limited = wsh_has(wave->target, lds_limit_in_m0) && !op->with_lds;
    return WSH_MIN(wave->group->lds_size, is_limited ? wave->scalars[WSH_SLOT_M0] : UINT32_MAX);
}

// How many bytes of an access at an LDS address take place: CDNA4 3.6.1 and 3.11, RDNA3 3.3.4.1,
// RDNA4 3.3.5.1. Where a manual is silent about one that is partly in range, RDNA4's rule holds.
static unsigned size_in_lds(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind,
                            uint64_t address, unsigned size) {
    uint32_t limit = wsh_lds_limit(wave, op);
    if (fits(address, size, limit)) return size;
    if (address >= limit || kind == WSH_ATOMIC || wsh_copies_at_m0(op)) return 0;
    if (kind == WSH_STORE) return limit - address;
    return wsh_has(wave->target, lds_loads_all_or_nothing) ? 0 : (limit - address) & ~3U;
}

static wsh_lds_bound bound_passed(const wsh_wave *wave, const wsh_memory_op *op, uint64_t address,
                                  unsigned size) {
    if (!fits(address, size, wave->group->lds_size)) return WSH_LDS_ALLOCATION;
    return fits(address, size, wsh_lds_limit(wave, op)) ? WSH_LDS_REQUEST : WSH_LDS_M0;
}

// For a lane whose access passes one of the limits of LDS. Returns how many of its bytes take place.
static unsigned overrun_lds(const wsh_wave *wave, const wsh_memory_op *op, wsh_lds_overrun access,
                            wsh_access_plan *plan) {
    access.bound = bound_passed(wave, op, access.address, access.size);
    if (!plan->overrun.size) plan->overrun = access;
    return size_in_lds(wave, op, access.kind, access.address, access.size);
}

static bool resolve_piece(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind,
                          wsh_access_plan *plan, wsh_piece *piece) {
    if (op->is_scalar && kind == WSH_LOAD) trim_scalar_load(wave->memory, piece);
    const wsh_memory_trait memory = plan->memory;
    const unsigned size = piece->size, lds_end = WSH_MIN(wsh_lds_limit(wave, op), wave->group->lds_request);
    memset(piece->lanes_in, 0, sizeof piece->lanes_in);
    memset(piece->sizes, (int)size, sizeof piece->sizes);
    WSH_EACH_BIT (lane, piece->lanes) {
        wsh_location at = location_of(wave, op, memory, piece->addresses[lane], lane);
        unsigned moved = size;
        if (at.space == WSH_SPACE_LDS && !fits(at.address, size, lds_end))
            moved = piece->sizes[lane] =
                overrun_lds(wave, op, (wsh_lds_overrun){kind, .lane = lane, size, at.address}, plan);
        uint8_t *bytes = piece->bytes[lane] = moved ? bytes_at(wave, at, moved) : NULL;
        const char *problem = moved && !bytes ? "out of bounds" : objection(wave, memory, kind, at, size);
        if (problem) return refuse_lane(wave, op, kind, lane, at, size, problem);
        piece->lanes_in[at.space] |= (uint64_t)(moved != 0) << lane;
        piece->addresses[lane] = at.address;
        if (at.space == WSH_SPACE_SCRATCH) piece->addresses[lane] += (uint64_t)at.lane * wave->scratch_size;
    }
    piece->lanes = piece->lanes_in[WSH_SPACE_GLOBAL] | piece->lanes_in[WSH_SPACE_LDS] |
                   piece->lanes_in[WSH_SPACE_SCRATCH];
    return true;
}

bool wsh_resolve(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, wsh_access_plan *plan) {
    plan->overrun.size = 0;
    for (unsigned i = 0; i < plan->count; i++)
        if (!resolve_piece(wave, op, kind, plan, &plan->pieces[i])) return false;
    return true;
}

// CDNA4 3.11: a lane whose place at M0 is out of range is turned off, so it cannot fault in memory either.
bool wsh_resolve_copy(wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *memory,
                      wsh_access_plan *lds) {
    bool to_lds = op->kind == WSH_LOAD;
    wsh_plan_lds_side(wave, op, lds);
    if (!wsh_resolve(wave, op, to_lds ? WSH_STORE : WSH_LOAD, lds)) return false;
    for (unsigned i = 0; to_lds && wsh_copies_at_m0(op) && i < memory->count; i++)
        memory->pieces[i].lanes &= lds->pieces[0].lanes;
    return wsh_resolve(wave, op, to_lds ? WSH_LOAD : WSH_STORE, memory);
}
