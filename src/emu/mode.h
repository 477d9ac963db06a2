// What the MODE register asks of floats. It has one set of fields for f32, and another for f16 and f64.
#ifndef WSH_EMU_MODE_H
#define WSH_EMU_MODE_H

#include "emu/state.h"
#include "fp/round.h"

WSH_INLINE wsh_fp_direction wsh_mode_direction(uint32_t mode, const wsh_fp_format *format) {
    return (wsh_fp_direction)wsh_extract(mode,
                                         format == &wsh_fp_f32 ? WSH_MODE_ROUND_32 : WSH_MODE_ROUND_16_64, 2);
}

WSH_INLINE unsigned wsh_mode_denormal_field(const wsh_fp_format *format) {
    return format == &wsh_fp_f32 ? WSH_MODE_DENORM_32 : WSH_MODE_DENORM_16_64;
}

WSH_INLINE bool wsh_mode_flushes_sources(uint32_t mode, const wsh_fp_format *format) {
    return !(mode >> wsh_mode_denormal_field(format) & 1);
}

WSH_INLINE bool wsh_mode_flushes_results(uint32_t mode, const wsh_fp_format *format) {
    return !(mode >> wsh_mode_denormal_field(format) & 2);
}

// MODE.FP16_OVFL: a result that overflows becomes the largest finite value.
WSH_INLINE bool wsh_mode_saturates(const wsh_target *target, uint32_t mode) {
    return wsh_has(target, mode_fp16_ovfl) && mode >> WSH_MODE_FP16_OVFL & 1;
}

#endif
