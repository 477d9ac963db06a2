#include "explore/sweep/series.h"

#include "fp/round.h"

#include <wavesh/support.h>

static uint64_t float_at(const wsh_series *series, uint64_t index) {
    const double number = series->from + (double)index * series->by;
    const uint64_t element = wsh_fp_round(series->format, wsh_fp_from_double(number), WSH_FP_NEAREST);
    uint64_t bits = 0;
    for (unsigned i = 0; i < series->elements; i++) bits |= element << i * wsh_fp_width(series->format);
    return bits;
}

static uint64_t subset_at(const wsh_series *series, uint64_t index) {
    uint64_t bits = series->first;
    WSH_EACH_BIT (bit, series->mask) {
        bits = wsh_deposit(bits, (unsigned)bit, 1, index);
        index >>= 1;
    }
    return bits;
}

static uint64_t uncut_at(const wsh_series *series, uint64_t index) {
    switch (series->kind) {
    case WSH_SERIES_FLOATS: return float_at(series, index);
    case WSH_SERIES_LIST: return series->list[index];
    case WSH_SERIES_RANDOM: return wsh_random_at(series->seed, index) >> (64 - series->width);
    case WSH_SERIES_SUBSETS: return subset_at(series, index);
    default: return series->first + index * series->step;
    }
}

uint64_t wsh_series_at(const wsh_series *series, uint64_t index) {
    return uncut_at(series, index) & wsh_ones(series->width);
}

// In runs of a known length, which the compiler vectorises.
static void count_up(uint32_t *values, uint32_t value, uint32_t step, uint32_t ones, size_t count) {
    enum { RUN = 16 };
    uint32_t offsets[RUN];
    for (unsigned i = 0; i < RUN; i++) offsets[i] = i * step;
    for (; count >= RUN; count -= RUN, values += RUN, value += RUN * step)
        for (unsigned i = 0; i < RUN; i++) values[i] = (value + offsets[i]) & ones;
    for (size_t i = 0; i < count; i++) values[i] = (value + offsets[i]) & ones;
}

void wsh_series_fill(const wsh_series *series, uint64_t stride, uint64_t row, size_t count, uint32_t *low,
                     uint32_t *high) {
    const bool counts_up = stride == 1 && series->kind == WSH_SERIES_INTEGERS && !high;
    uint64_t index = row / stride % series->count, repeats = stride - row % stride;
    for (size_t at = 0, length; at < count; at += length, repeats = stride) {
        const uint64_t value = wsh_series_at(series, index);
        length = WSH_MIN(counts_up ? series->count - index : repeats, count - at);
        if (length == 1)
            low[at] = (uint32_t)value;
        else
            count_up(low + at, (uint32_t)value, counts_up ? (uint32_t)series->step : 0,
                     (uint32_t)wsh_ones(series->width), length);
        for (size_t i = 0; high && i < length; i++) high[at + i] = (uint32_t)(value >> 32);
        index += counts_up ? length : 1;
        if (index == series->count) index = 0;
    }
}
