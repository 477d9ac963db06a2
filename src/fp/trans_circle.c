// Sines and cosines. The angle is folded into the first eighth of a turn, where each has 16 segments.
#include "fp/trans.h"
#include "fp/trans_steps.h"

#include <math.h>
#include <stdbool.h>

typedef struct angle {
    unsigned quadrant;
    bool is_mirrored; // it lies in the second half of its quadrant, and is counted back from the end
    int64_t folded;
} angle;

static angle fold(double turns) {
    const int64_t fixed = fabs(turns) < 0x1p24 ? (int64_t)(fabs(turns) * 0x1p31) : 0;
    const bool is_mirrored = fixed >> WSH_OCTANT_BITS & 1;
    return (angle){(unsigned)(fixed >> (WSH_OCTANT_BITS + 1) & 3), is_mirrored,
                   (is_mirrored ? ~fixed : fixed) & (int64_t)wsh_ones(WSH_OCTANT_BITS)};
}

// Rounds off the low bits, ties upward, with a carry that cannot pass 20 places.
static int64_t shortened(int64_t offset, int dropped) {
    const int64_t down = offset >> dropped, up = (offset + (1 << (dropped - 1))) >> dropped;
    return (up % (1 << 20) ? up : down) << dropped;
}

static int64_t curvature(const wsh_cubic *cubic, int64_t offset, bool is_cosine, int gain) {
    const int64_t coarse = offset >> 7, along = (offset >> 6) + is_cosine;
    return wsh_shift_nearest(-wsh_times_power(cubic->c2, 18) - cubic->c3 * along, 11) *
           (coarse * coarse << gain >> 10);
}

static double first_segment_of_sine(int64_t offset, bool is_mirrored) {
    const wsh_cubic *cubic = &wsh_circle_cubics[0];
    const int64_t distance = offset + is_mirrored;
    const int gain = wsh_spare_digits(distance, WSH_CIRCLE_OFFSET_BITS),
              lead = wsh_spare_digits(distance, WSH_CIRCLE_OFFSET_BITS + 1);
    const int64_t factor = (distance << lead) - (is_mirrored && (distance << gain) % (1 << 20) == 0);
    const int64_t linear = cubic->c1 * factor >> (18 + lead - gain);
    const int64_t sum = 4 * linear - wsh_shift_nearest(curvature(cubic, offset, false, gain), 23);
    return wsh_scale((double)wsh_floor_to_24_bits(sum), -34 - gain);
}

static double second_segment_of_sine(int64_t offset) {
    const wsh_cubic *cubic = &wsh_circle_cubics[1];
    const int64_t linear = cubic->c1 * shortened(offset, 2) >> 20;
    const int64_t sum =
        256 * (int64_t)cubic->c0 + 16 * linear - wsh_shift_nearest(curvature(cubic, offset, false, 0), 23);
    return wsh_scale((double)wsh_floor_to_24_bits(sum), -34);
}

static double magnitude(angle at, bool is_cosine) {
    const int64_t segment = at.folded >> WSH_CIRCLE_OFFSET_BITS,
                  offset = at.folded & (int64_t)wsh_ones(WSH_CIRCLE_OFFSET_BITS);
    if (is_cosine && at.folded < WSH_FLAT_TOP) return 1;
    if (!is_cosine && segment == 0) return first_segment_of_sine(offset, at.is_mirrored);
    if (!is_cosine && segment == 1) return second_segment_of_sine(offset);
    const wsh_cubic *cubic = &wsh_circle_cubics[(is_cosine ? WSH_COSINE_ROWS : 0) + segment];
    const int64_t linear = wsh_shift_product(cubic->c1 * shortened(offset, 4), 21, 46);
    const int64_t curved = curvature(cubic, offset, is_cosine, 0);
    const int64_t bias = curved >= INT64_C(1) << 47 ? 1 << 23 : 1 << 22;
    return wsh_scale(
        (double)wsh_floor_to_24_bits(8 * (int64_t)cubic->c0 + linear - 2 * wsh_shift_up(curved - bias, 29)),
        -29);
}

// The sine of the angle, `quarters` of a turn later. Its zeros are positive.
static double sine(double turns, unsigned quarters, bool is_negated) {
    if (!isfinite(turns)) return NAN;
    const angle at = fold(turns);
    const unsigned quadrant = (at.quadrant + quarters) % 4;
    const double size = magnitude(at, (quadrant + at.is_mirrored) % 2);
    return size != 0 && (quadrant >= 2) != is_negated ? -size : size;
}

double wsh_trans_sin(double turns) {
    return fabs(turns) < WSH_SMALL_ANGLE ? turns * WSH_NEARLY_TWO_PI : sine(turns, 0, turns < 0);
}

double wsh_trans_cos(double turns) { return sine(turns, 1, false); }
