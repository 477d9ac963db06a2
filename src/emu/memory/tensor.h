// gfx1250's tensor moves: CDNA5 10.11. A descriptor in SGPRs gives a tile of a tensor in global memory, whose
// elements lie one after another in LDS.
#ifndef WSH_EMU_MEMORY_TENSOR_H
#define WSH_EMU_MEMORY_TENSOR_H

#include "emu/observer.h"

enum { WSH_TENSOR_AXES = 5, WSH_MAX_GATHERED_ROWS = 16 };

typedef struct wsh_tensor_axis {
    uint32_t tile;   // elements to move; past the first axis, 0 where the axis is not used
    uint32_t extent; // elements that the tensor has, counted from the tile's start
    uint64_t stride; // in elements
} wsh_tensor_axis;

// A descriptor, without what the instruction or its mode ignores.
typedef struct wsh_tensor {
    unsigned count; // 0 for a null descriptor, and 1 for any other of a program's
    unsigned type;
    bool is_restore;
    uint64_t address;
    uint32_t lds_address;
    unsigned element_size;
    wsh_tensor_axis axes[WSH_TENSOR_AXES];

    uint16_t multicast_mask;
    bool arrives; // at the barrier in LDS, afterwards
    uint32_t barrier_address;
    uint32_t pad_interval, pad_size; // in bytes; 0 without padding

    uint32_t iterations;
    uint64_t address_step; // from one iteration to the next, in elements
    uint32_t lds_step;

    unsigned index_count; // the most rows that it can gather; 0 unless it does
    uint32_t rows[WSH_MAX_GATHERED_ROWS];
} wsh_tensor;

wsh_tensor wsh_read_tensor(const wsh_wave *wave, const wsh_op *op);

// Bytes that are in one piece both in global memory and in LDS.
typedef struct wsh_tensor_run {
    uint64_t address, lds_address;
    uint32_t size;
    bool is_outside; // the tensor's extent
} wsh_tensor_run;

// The bytes of one iteration's tile. It can exceed any integer.
double wsh_tile_size(const wsh_tensor *tensor);

// Visits the runs in order, until `visit` returns false. Returns whether it visited all.
bool wsh_walk_tensor(const wsh_tensor *tensor, bool (*visit)(void *context, wsh_tensor_run run),
                     void *context);

// Whether the op can reach so many bytes of global memory. If not, wave->fault says why.
bool wsh_check_tile_bytes(wsh_wave *wave, wsh_access_kind kind, uint64_t address, uint32_t size);

// Whether the move can be made. If not, wave->fault says why.
bool wsh_check_tensor_move(wsh_wave *wave, const wsh_op *op, const wsh_tensor *tensor);

wsh_flow wsh_run_tensor_move(wsh_wave *wave, const wsh_op *op);
void wsh_add_tensor_caveats(wsh_op *op);
wsh_flow wsh_explain_tensor_move(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);

#endif
