// What a kernel finds in memory and in its registers when it starts.
#ifndef WSH_RUNTIME_ABI_H
#define WSH_RUNTIME_ABI_H

#include "emu/op.h"
#include "loader/module.h"
#include "runtime/dispatch.h"
#include "runtime/printf/hostcall.h"

// What v0 to v2 hold for each work-item of a group.
typedef struct wsh_item_ids {
    unsigned count;
    uint32_t by_register[3][WSH_MAX_GROUP_SIZE];
} wsh_item_ids;

// All that the groups of one launch have in common.
typedef struct wsh_abi {
    wsh_module *module;
    const wsh_loaded_kernel *kernel;
    uint32_t grid_size[3], groups[3], group_size[3], cluster_size[3];
    unsigned dimensions;
    uint64_t group_count;
    bool has_clusters;       // without them, each group counts as a cluster of one
    unsigned cluster_groups; // in a cluster
    unsigned wave_count;     // in the largest group
    uint32_t lds_size, scratch_size;
    wsh_buffer *kernarg, *packet;
    wsh_buffer *printf_buffer; // this and the buffer of the next are null unless the kernel can use them
    wsh_hostcalls hostcalls;
    wsh_order order;
    uint64_t seed;

    // What the run has met.
    wsh_caveat_log caveats;

    wsh_initial_registers initial;
    uint32_t mode;
    uint32_t user_sgprs[64];
    unsigned user_sgpr_count;
    wsh_item_ids item_ids; // of a full group
} wsh_abi;

// Checks the launch and fills in a zeroed `abi`. It must be released even after a failure.
wsh_status wsh_abi_prepare(wsh_abi *abi, wsh_module *module, const wsh_kernel *kernel,
                           const wsh_launch *launch, wsh_diag *diag);
void wsh_abi_release(wsh_abi *abi);

// Checks and fills in the sizes of the grid, its clusters and its groups.
wsh_status wsh_abi_shape_grid(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag);

// The groups of a kernel that can print run one after another, which keeps its output in order.
WSH_INLINE bool wsh_abi_prints(const wsh_abi *abi) { return abi->printf_buffer || abi->hostcalls.buffer; }

// Makes the kernarg segment, and adds what the arguments set aside to `lds_size`.
wsh_status wsh_abi_pass_arguments(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag);

// Works out the registers that all waves start with, once the segments are there.
wsh_status wsh_abi_prepare_registers(wsh_abi *abi, wsh_diag *diag);

// Sets up the waves of a group, the first of which owns its LDS, to run from the kernel's entry. Groups
// are counted cluster by cluster, and both clusters and the groups in one go x fastest.
void wsh_abi_start_group(const wsh_abi *abi, wsh_wave *const *waves, uint64_t group_index);

// The packet's buffer holds the queue too.
enum { WSH_HSA_QUEUE_OFFSET = 64, WSH_HSA_QUEUE_SIZE = 256 };

#endif
