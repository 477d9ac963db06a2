// Loops that do f16 arithmetic in the host's f32, over both halves of each word. Compilers do not vectorise
// the conversions into F16C's instructions, so these use vector types.
#ifndef WSH_EMU_VALU_LOOPS_HALVES_H
#define WSH_EMU_VALU_LOOPS_HALVES_H

#include "emu/valu/loops/loop.h"
#include "fp/half.h"

#ifdef __F16C__
#include <immintrin.h>

enum { WSH_FLOATS = 8 };
#else
enum { WSH_FLOATS = 4 };
#endif

typedef float wsh_floats __attribute__((vector_size(4 * WSH_FLOATS)));
typedef int32_t wsh_float_bits __attribute__((vector_size(4 * WSH_FLOATS)));

WSH_INLINE wsh_floats wsh_widen_halves(const uint32_t *words, size_t at) {
    const wsh_half *halves = (const wsh_half *)words + at;
#ifdef __F16C__
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)halves));
#else
    float each[WSH_FLOATS];
    for (size_t i = 0; i < WSH_FLOATS; i++) each[i] = wsh_f16_to_f32(halves[i]);
    return (wsh_floats){each[0], each[1], each[2], each[3]};
#endif
}

WSH_INLINE void wsh_narrow_halves(uint32_t *words, size_t at, wsh_floats floats) {
    wsh_half *halves = (wsh_half *)words + at;
#ifdef __F16C__
    _mm_storeu_si128((__m128i *)halves, _mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT));
#else
    for (size_t i = 0; i < WSH_FLOATS; i++) halves[i] = (uint16_t)wsh_f32_to_f16(floats[i]);
#endif
}

WSH_INLINE wsh_float_bits wsh_either(wsh_float_bits masks, wsh_float_bits x, wsh_float_bits y) {
    return (x & masks) | (y & ~masks);
}

WSH_INLINE bool wsh_any_bit(wsh_float_bits masks) {
#ifdef __F16C__
    return _mm256_movemask_ps((__m256)masks);
#else
    return masks[0] | masks[1] | masks[2] | masks[3];
#endif
}

// `result` sees `a`, `b` and `c` as wsh_floats. Any NaN flags every lane.
#define F16_LOOP(name, result)                                                                               \
    WSH_LOOP_HEAD(name)                                                                                      \
    wsh_float_bits nans = {0};                                                                               \
    WSH_EACH_BLOCK(2 * lanes, 2 * WSH_BLOCK) {                                                               \
        for (size_t i = 0; i < 2 * WSH_BLOCK; i += WSH_FLOATS) {                                             \
            WSH_UNUSED const wsh_floats a = wsh_widen_halves(in_a, first + i),                               \
                                        b = wsh_widen_halves(in_b, first + i),                               \
                                        c = wsh_widen_halves(in_c, first + i);                               \
            const wsh_floats d = (result);                                                                   \
            nans |= d != d;                                                                                  \
            wsh_narrow_halves(out, first + i, d);                                                            \
        }                                                                                                    \
    }                                                                                                        \
    return wsh_any_bit(nans) ? UINT64_MAX : 0;                                                               \
    }

#endif
