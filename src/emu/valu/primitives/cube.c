// Cube maps: the face that a direction points at, and its coordinates there.
#include "emu/valu/primitives/primitives.h"

#include <math.h>

// The axes, in the order of their faces. Each has its positive face first.
typedef enum axis { X, Y, Z } axis;

// Denormals count as zero in the choice. Ties go to z, then y.
unsigned wsh_formula_cube_face(WSH_UNUSED wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z) {
    const uint64_t given[] = {x, y, z};
    float along[3];
    for (axis each = X; each <= Z; each++)
        along[each] = wsh_as_f32((uint32_t)wsh_fp_flush_bits(&wsh_fp_f32, given[each]));
    const bool is_z = fabsf(along[Z]) >= fabsf(along[X]) && fabsf(along[Z]) >= fabsf(along[Y]);
    const axis major = is_z ? Z : fabsf(along[Y]) >= fabsf(along[X]) ? Y : X;
    return 2 * major + (along[major] < 0);
}

typedef struct direction {
    axis along;
    bool reversed;
} direction;

// The source is copied, even a denormal.
static uint64_t coordinate(wsh_lane *lane, const direction by_face[6], uint64_t x, uint64_t y, uint64_t z) {
    const direction wanted = by_face[wsh_formula_cube_face(lane, x, y, z)];
    const uint64_t bits = (uint64_t[]){x, y, z}[wanted.along] ^ (uint64_t)wanted.reversed << 31;
    const wsh_fp_value value = wsh_fp_unpack(&wsh_fp_f32, bits);
    return wsh_fp_is_nan(value) ? wsh_formula_round_result(lane, value) : bits;
}

uint64_t wsh_formula_cube_s(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z) {
    static const direction by_face[] = {{Z, true}, {Z, false}, {X, false}, {X, false}, {X, false}, {X, true}};
    return coordinate(lane, by_face, x, y, z);
}

uint64_t wsh_formula_cube_t(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z) {
    static const direction by_face[] = {{Y, true}, {Y, true}, {Z, false}, {Z, true}, {Y, true}, {Y, true}};
    return coordinate(lane, by_face, x, y, z);
}

// The doubling is an addition of the product to +0, as the sign of a zero shows.
wsh_fp_value wsh_formula_cube_major(wsh_lane *lane, uint64_t x, uint64_t y, uint64_t z) {
    const uint64_t major = (uint64_t[]){x, y, z}[wsh_formula_cube_face(lane, x, y, z) / 2];
    return wsh_formula_plus(lane, wsh_fp_ldexp(wsh_fp_flush(wsh_fp_unpack(&wsh_fp_f32, major)), 1),
                            wsh_fp_zero(false));
}
