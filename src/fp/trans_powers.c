// Powers of two, and logarithms to that base.
#include "fp/trans.h"
#include "fp/trans_steps.h"

#include <math.h>

double wsh_trans_exp(double x) {
    if (isnan(x)) return x;
    if (fabs(x) < 0x1p-24) return 1;
    if (x >= 128) return INFINITY;
    if (x < -126) return 0;
    // In fixed point, a negative source is the one's complement of its magnitude.
    const int64_t magnitude = (int64_t)(fabs(x) * 0x1p29), fixed = x < 0 ? ~magnitude : magnitude;
    const wsh_cubic *cubic = &wsh_exp_cubics[fixed >> 24 & 31];
    const int64_t offset = fixed & 0xffffff, coarse = offset >> 6;
    const int64_t linear = wsh_shift_product(cubic->c1 * offset, 23, 48) >> 1;
    const int64_t coefficient = wsh_shift_nearest(wsh_times_power(cubic->c2, 7) + cubic->c3 * coarse, 7);
    const int64_t sum = 256 * (cubic->c0 + linear) + wsh_curvature(coarse * coarse >> 12, coefficient);
    return wsh_scale((double)wsh_shift_nearest(sum, 13), (int)(fixed >> 29) - 23);
}

static int64_t bend(const wsh_cubic *cubic, int64_t along) {
    return wsh_shift_nearest(wsh_times_power(cubic->c2, 22) + cubic->c3 * along, 22);
}

static int64_t log_curvature(const wsh_cubic *cubic, int64_t offset, int gain) {
    return wsh_curvature(offset * offset << gain >> 12, bend(cubic, -(2 * offset + 1)));
}

static double log_away_from_one(int exponent, unsigned segment, int64_t offset) {
    const wsh_cubic *cubic =
        &wsh_log_cubics[segment == 1 && offset >> 17 ? WSH_LOG_UPPER_HALF_OF_SECOND : segment];
    const int64_t sum = 32 * (cubic->c0 + (cubic->c1 * offset >> 16)) - log_curvature(cubic, offset, 0);
    return wsh_scale((double)wsh_floor_to_24_bits(wsh_times_power(exponent, 35) + sum), -35);
}

static double log_just_above_one(int64_t offset) {
    const wsh_cubic *cubic = &wsh_log_cubics[WSH_LOG_JUST_ABOVE_ONE + WSH_MIN(offset >> 16, 2)];
    const int gain = wsh_spare_digits(offset, WSH_LOG_OFFSET_BITS);
    const int64_t sum =
        cubic->c0 + 4 * (cubic->c1 * offset << gain >> 13) - log_curvature(cubic, offset, gain);
    return nextafterf((float)wsh_scale((double)wsh_floor_to_24_bits(sum), -35 - gain), INFINITY);
}

// `distance` counts the f32 values between the source and 1.
static double log_just_below_one(int64_t distance) {
    const wsh_cubic *cubic = &wsh_log_cubics[WSH_LOG_JUST_BELOW_ONE + (distance >> 17 != 0)];
    const int gain = wsh_spare_digits(distance, WSH_LOG_OFFSET_BITS);
    const int64_t linear = (2 * distance * cubic->c1) & ~(int64_t)(wsh_ones(14) >> gain);
    const int64_t square = (distance * distance) & ~(int64_t)(wsh_ones(12) >> gain);
    const int64_t curved = wsh_shift_up(bend(cubic, distance - 1) * square, 38 - gain);
    const int64_t sum = wsh_times_power(cubic->c0, 16) + 4 * linear + wsh_times_power(curved, 16 - gain);
    return wsh_scale((double)wsh_floor_to_24_bits(-sum), -50);
}

double wsh_trans_log(double x) {
    if (x <= 0 || x == 1 || !isfinite(x)) return log2(x);
    if (x >= 1 - 0x1p-6 && x < 1) return log_just_below_one((int64_t)((1 - x) * 0x1p24));
    const uint64_t bits = wsh_f64_bits(x);
    const int64_t offset = (int64_t)wsh_extract(bits, 47 - WSH_LOG_OFFSET_BITS, WSH_LOG_OFFSET_BITS);
    if (x > 1 && x < 1 + 0x1p-5) return log_just_above_one(offset);
    return log_away_from_one((int)(bits >> 52) - 1023, (unsigned)wsh_extract(bits, 47, 5), offset);
}
