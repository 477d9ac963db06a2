// Cube maps: the face that a direction (a, b, c) = (x, y, z) points at, and its coordinates there.
#include "emu/valu/ops/floats.h"

// The axes, in the order of their faces. Each has its positive face first.
typedef enum axis { X, Y, Z } axis;

// Denormals count as zero in the choice. Ties go to z, then y.
static float coordinate(const wsh_lane *lane, axis which) {
    const float value = wsh_as_f32(which == X ? lane->a : which == Y ? lane->b : lane->c);
    return fabsf(value) < FLT_MIN ? 0 : value;
}

static axis major_axis(const wsh_lane *lane) {
    const float x = fabsf(coordinate(lane, X)), y = fabsf(coordinate(lane, Y)),
                z = fabsf(coordinate(lane, Z));
    return z >= x && z >= y ? Z : y >= x ? Y : X;
}

static unsigned face(const wsh_lane *lane) {
    return 2 * major_axis(lane) + (coordinate(lane, major_axis(lane)) < 0);
}

typedef struct direction {
    axis along;
    bool reversed;
} direction;

static const direction s_of_face[] = {{Z, true}, {Z, false}, {X, false}, {X, false}, {X, false}, {X, true}};
static const direction t_of_face[] = {{Y, true}, {Y, true}, {Z, false}, {Z, true}, {Y, true}, {Y, true}};

// The source is copied, even a denormal.
static uint64_t component(wsh_lane *lane, direction wanted) {
    wsh_fp_value value = wsh_lane_float(lane, wanted.along);
    value.negative ^= wanted.reversed;
    if (wsh_fp_is_nan(value)) return wsh_lane_round(lane, value);
    return wsh_fp_round(&wsh_fp_f32, value, WSH_FP_NEAREST);
}

// The doubling is an addition of the product to +0, as the sign of a zero shows.
static uint64_t doubled_major(wsh_lane *lane) {
    const wsh_fp_value doubled = wsh_fp_ldexp(wsh_fp_flush(wsh_lane_float(lane, major_axis(lane))), 1);
    return wsh_lane_round(lane, wsh_fp_add(doubled, wsh_fp_zero(false), lane->rules->rounding.direction));
}

#define CUBE .traits = WSH_FLUSHES | WSH_KEEPS_DENORMAL_INPUT

#define WSH_ROWS "emu/valu/ops/graphics.def"
#define WSH_TABLE wsh_valu_graphics
#include "emu/valu/table.h"
