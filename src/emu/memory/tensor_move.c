// Running a tensor move. It walks the tile to look for a fault, then to tell any observers, and last to copy
// it.
#include "emu/memory/access.h"
#include "emu/memory/tensor.h"

enum { MOST_BYTES = 4 << 20 }; // many times any LDS

// Runs of one size, which observers are told of as if lanes had moved them.
typedef struct batch {
    unsigned count, size;
    uint64_t addresses[WSH_MAX_LANES], lds_addresses[WSH_MAX_LANES];
} batch;

typedef struct mover {
    wsh_wave *wave;
    const wsh_op *op;
    bool is_load;
    bool has_overrun;
} mover;

static mover mover_of(wsh_wave *wave, const wsh_op *op) {
    return (mover){wave, op, .is_load = wsh_trait(&op->inst, tensor) == WSH_TENSOR_load};
}

// Past the end of LDS, loads give 0 and stores are dropped.
static uint32_t size_in_lds(const wsh_wave *wave, uint64_t address, uint32_t size) {
    return address < wave->group->lds_size ? WSH_MIN(size, wave->group->lds_size - address) : 0;
}

static bool check_run(void *context, wsh_tensor_run run) {
    const mover *self = context;
    return run.is_outside ||
           wsh_check_tile_bytes(self->wave, self->is_load ? WSH_LOAD : WSH_STORE, run.address, run.size);
}

static const char *flaw_of(const wsh_tensor *tensor) {
    if (tensor->count > 1 || tensor->is_restore)
        return "is one for restoring a context: its bits 2:0 must be 1, or 0 for a null descriptor";
    if (tensor->index_count && tensor->axes[1].tile > tensor->index_count)
        return "gathers more rows (tile_dim1) than it has indices for";
    return wsh_tile_size(tensor) * tensor->iterations > MOST_BYTES
               ? "moves more than 4 MiB, which no LDS holds"
               : NULL;
}

bool wsh_check_tensor_move(wsh_wave *wave, const wsh_op *op, const wsh_tensor *tensor) {
    const char *flaw = flaw_of(tensor);
    if (flaw) (void)wsh_fault(wave, "the tensor's descriptor %s", flaw);
    mover self = mover_of(wave, op);
    return !flaw && wsh_walk_tensor(tensor, check_run, &self);
}

// Telling observers.

typedef struct announcer {
    mover mover;
    batch copied, unread; // the second have no bytes to come from, and so get zeros
} announcer;

static void announce_side(const mover *self, const batch *runs, wsh_access_kind kind, wsh_space space) {
    wsh_access access = {kind,
                         space,
                         .size = runs->size,
                         .lanes = wsh_ones(runs->count),
                         .addresses = space == WSH_SPACE_LDS ? runs->lds_addresses : runs->addresses,
                         .start = UINT64_MAX};
    uint64_t bits = runs->size;
    for (unsigned i = 0; i < runs->count; i++) {
        bits |= access.addresses[i];
        access.start = WSH_MIN(access.start, access.addresses[i]);
        access.end = WSH_MAX(access.end, access.addresses[i] + runs->size);
    }
    access.is_dwords = bits % 4 == 0;
    wsh_observe_access(self->wave, self->op, &access);
}

static void flush(announcer *self, batch *runs) {
    const mover *move = &self->mover;
    if (!runs->count) return;
    if (runs == &self->copied)
        announce_side(move, runs, WSH_LOAD, move->is_load ? WSH_SPACE_GLOBAL : WSH_SPACE_LDS);
    announce_side(move, runs, WSH_STORE, move->is_load ? WSH_SPACE_LDS : WSH_SPACE_GLOBAL);
    runs->count = 0;
}

static void add_to(announcer *self, batch *runs, uint64_t address, uint64_t lds_address, uint32_t size) {
    if (!size) return;
    if (size != runs->size || runs->count == self->mover.wave->lanes) flush(self, runs);
    runs->size = size;
    runs->addresses[runs->count] = address;
    runs->lds_addresses[runs->count++] = lds_address;
}

static void announce_overrun(mover *self, wsh_access_kind kind, uint64_t address, uint32_t size) {
    const wsh_group *group = self->wave->group;
    if (self->has_overrun || address + size <= group->lds_request) return;
    self->has_overrun = true;
    wsh_lds_bound bound = address + size > group->lds_size ? WSH_LDS_ALLOCATION : WSH_LDS_REQUEST;
    wsh_observe_lds_overrun(self->wave, &(wsh_lds_overrun){kind, bound, .size = size, .address = address});
}

static bool announce_run(void *context, wsh_tensor_run run) {
    announcer *self = context;
    bool is_load = self->mover.is_load;
    if (run.is_outside && !is_load) return true;
    announce_overrun(&self->mover, is_load ? WSH_STORE : WSH_LOAD, run.lds_address, run.size);
    uint32_t size = size_in_lds(self->mover.wave, run.lds_address, run.size);
    add_to(self, run.is_outside ? &self->unread : &self->copied, run.address, run.lds_address, size);
    if (!is_load) add_to(self, &self->unread, run.address + size, 0, run.size - size);
    return true;
}

static void announce(mover *move, const wsh_tensor *tensor) {
    announcer self = {.mover = *move};
    wsh_walk_tensor(tensor, announce_run, &self);
    flush(&self, &self.copied);
    flush(&self, &self.unread);
}

// Moving.

static bool copy_run(void *context, wsh_tensor_run run) {
    const mover *self = context;
    uint32_t size = size_in_lds(self->wave, run.lds_address, run.size);
    uint8_t *lds = self->wave->group->lds + (size ? run.lds_address : 0);
    uint8_t *global = run.is_outside ? NULL : wsh_memory_bytes(self->wave->memory, run.address, run.size);
    if (self->is_load && global) {
        memcpy(lds, global, size);
    } else if (self->is_load) {
        memset(lds, 0, size);
    } else if (global) {
        memcpy(global, lds, size);
        memset(global + size, 0, run.size - size);
    }
    return true;
}

// As ds_atomic_async_barrier_arrive_b64 does in one lane.
static void arrive(mover *self, uint32_t address) {
    enum { SIZE = sizeof(uint64_t) };
    announce_overrun(self, WSH_ATOMIC, address, SIZE);
    if (size_in_lds(self->wave, address, SIZE) < SIZE) return;
    announce_side(self, &(batch){1, SIZE, .lds_addresses = {address}}, WSH_ATOMIC, WSH_SPACE_LDS);
    wsh_atomic_update(&(wsh_atomic_rule){.atomic = WSH_ATOMIC_arrive, .type = WSH_U64},
                      self->wave->group->lds + address, 1, 0);
}

wsh_flow wsh_run_tensor_move(wsh_wave *wave, const wsh_op *op) {
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    mover self = mover_of(wave, op);
    if (!wsh_check_tensor_move(wave, op, &tensor)) return WSH_FLOW_FAULT;
    if (!wsh_lds(wave)) {
        (void)wsh_no_memory(&wave->fault);
        return WSH_FLOW_FAULT;
    }
    if (wsh_access_is_observed(wave, WSH_STORE, self.is_load ? WSH_SPACE_LDS : WSH_SPACE_GLOBAL))
        announce(&self, &tensor);
    wsh_walk_tensor(&tensor, copy_run, &self);
    if (tensor.arrives) arrive(&self, tensor.barrier_address);
    return WSH_FLOW_NEXT;
}
