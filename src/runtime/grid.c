// The shape of a launch: its grid, its clusters and its work-groups.
#include "runtime/abi.h"

#define SIZES "%u x %u x %u"
#define EACH_AXIS(sizes) (sizes)[0], (sizes)[1], (sizes)[2]

static bool is_given(const uint32_t sizes[3]) { return sizes[0] || sizes[1] || sizes[2]; }
static double volume(const uint32_t sizes[3]) { return (double)sizes[0] * sizes[1] * sizes[2]; }

static wsh_status check_group_size(const wsh_abi *abi, wsh_diag *diag) {
    const wsh_kernel *kernel = &abi->kernel->kernel;
    const uint32_t *size = abi->group_size, *required = kernel->required_group_size;
    uint32_t most = WSH_MIN(kernel->max_group_size, (uint32_t)WSH_MAX_GROUP_SIZE);
    if (volume(size) > most) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "a work-group of %.80s has at most %u work-items, not " SIZES,
                       kernel->title, most, EACH_AXIS(size));
        if (most < WSH_MAX_GROUP_SIZE)
            wsh_note(diag, "the kernel was built for no more: see its .max_flat_workgroup_size");
        return WSH_BAD_INPUT;
    }
    if (required[0] && memcmp(size, required, sizeof abi->group_size) != 0)
        return wsh_fail(diag, WSH_NO_SPAN, "%.80s requires work-groups of " SIZES, kernel->title,
                        EACH_AXIS(required));
    return WSH_OK;
}

static wsh_status shape_groups(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag) {
    bool counts_items = is_given(launch->grid_size);
    if (counts_items && is_given(launch->groups))
        return wsh_fail(diag, WSH_NO_SPAN, "give the grid in work-groups or in work-items, not both");
    const uint32_t *given = counts_items ? launch->grid_size : launch->groups;
    unsigned items = abi->dimensions = abi->group_count = 1, lanes = abi->kernel->kernel.target->wave_size;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (given[axis] || launch->group_size[axis]) abi->dimensions = axis + 1;
        uint64_t group_size = WSH_MAX(launch->group_size[axis], 1U),
                 grid_size = WSH_MAX(given[axis], 1U) * (counts_items ? 1 : group_size),
                 groups = wsh_round_up(grid_size, group_size) / group_size;
        if (grid_size > UINT32_MAX || (axis && groups > UINT16_MAX + 1))
            return wsh_fail_as(
                diag, WSH_LIMIT,
                "a grid has under 2^32 work-items along an axis, and at most 65536 groups along y or z");
        abi->grid_size[axis] = grid_size;
        abi->group_size[axis] = group_size;
        abi->groups[axis] = groups;
        abi->group_count *= groups;
        items *= WSH_MIN(group_size, grid_size);
    }
    abi->wave_count = (items + lanes - 1) / lanes;
    return check_group_size(abi, diag);
}

// CDNA5 2.3.
static wsh_status shape_clusters(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag) {
    const wsh_kernel *kernel = &abi->kernel->kernel;
    const uint32_t *required = kernel->required_cluster_size, *size = abi->cluster_size,
                   *given = is_given(launch->cluster_size) ? launch->cluster_size : required;
    abi->has_clusters = is_given(given);
    if (abi->has_clusters && !wsh_has(kernel->target, clusters))
        return wsh_fail(diag, WSH_NO_SPAN, "%s has no clusters of work-groups", kernel->target->name);
    for (unsigned axis = 0; axis < 3; axis++) {
        abi->cluster_size[axis] = WSH_MAX(given[axis], 1U);
        if (required[axis] && size[axis] != required[axis])
            return wsh_fail(diag, WSH_NO_SPAN, "%.80s requires clusters of " SIZES " work-groups",
                            kernel->title, EACH_AXIS(required));
    }
    if (volume(size) > WSH_MAX_CLUSTER_GROUPS)
        return wsh_fail(diag, WSH_NO_SPAN, "a cluster has at most %d work-groups, not " SIZES,
                        WSH_MAX_CLUSTER_GROUPS, EACH_AXIS(size));
    abi->cluster_groups = size[0] * size[1] * size[2];
    for (unsigned axis = 0; axis < 3; axis++)
        if (abi->groups[axis] % size[axis])
            return wsh_fail(diag, WSH_NO_SPAN,
                            "a grid of " SIZES " work-groups does not divide into clusters of " SIZES,
                            EACH_AXIS(abi->groups), EACH_AXIS(size));
    return WSH_OK;
}

static wsh_status check_partial_groups(const wsh_abi *abi, wsh_diag *diag) {
    bool has_any = false;
    for (unsigned axis = 0; axis < 3; axis++) has_any |= abi->grid_size[axis] % abi->group_size[axis];
    if (!has_any || !(abi->kernel->needs_full_groups || abi->cluster_groups > 1)) return WSH_OK;
    (void)wsh_fail(diag, WSH_NO_SPAN,
                   "a grid of " SIZES " work-items does not divide into work-groups of " SIZES,
                   EACH_AXIS(abi->grid_size), EACH_AXIS(abi->group_size));
    if (abi->cluster_groups > 1)
        wsh_note(diag, "the work-groups of a cluster all have the same size");
    else
        wsh_note(
            diag,
            "%.80s was compiled for full work-groups only; clang's -fno-offload-uniform-block lifts that",
            abi->kernel->kernel.title);
    return WSH_BAD_INPUT;
}

wsh_status wsh_abi_shape_grid(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag) {
    WSH_TRY(shape_groups(abi, launch, diag));
    WSH_TRY(shape_clusters(abi, launch, diag));
    return check_partial_groups(abi, diag);
}
