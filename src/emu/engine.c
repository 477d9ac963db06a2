// Which builds of the lane code this machine can run.
#include "emu/engine.h"

#include "emu/state.h"

static const char *const engine_names[] = {
    [WSH_ENGINE_REFERENCE] = "reference",
    [WSH_ENGINE_BASELINE] = "baseline",
    [WSH_ENGINE_AVX2] = "avx2",
    [WSH_ENGINE_AVX512] = "avx512",
};

#if WSH_WITH_AVX2 || WSH_WITH_AVX512
// No processor has these without the rest of x86-64-v3, which not every compiler can ask about.
static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}
#endif

static bool available(wsh_engine engine) {
#if WSH_WITH_AVX2
    if (engine == WSH_ENGINE_AVX2) return has_avx2();
#endif
#if WSH_WITH_AVX512
    if (engine == WSH_ENGINE_AVX512)
        return has_avx2() && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
#endif
    return engine <= WSH_ENGINE_BASELINE;
}

wsh_engine wsh_best_engine(void) {
    wsh_engine engine = WSH_ENGINE_AVX512;
    while (!available(engine)) engine--;
    return engine;
}

const char *wsh_engine_at(size_t index) {
    for (wsh_engine engine = 0; engine < WSH_COUNT(engine_names); engine++)
        if (available(engine) && index-- == 0) return engine_names[engine];
    return NULL;
}

wsh_status wsh_wave_set_engine(wsh_wave *wave, const char *name, wsh_diag *diag) {
    char choices[64];
    wsh_text text = wsh_text_in(choices, sizeof choices);
    for (wsh_engine engine = 0; engine < WSH_COUNT(engine_names); engine++) {
        if (!available(engine)) continue;
        if (strcmp(name, engine_names[engine]) == 0) {
            wave->engine = engine;
            return WSH_OK;
        }
        wsh_text_printf(&text, " %s", engine_names[engine]);
    }
    wsh_status status = wsh_fail(diag, WSH_NO_SPAN, "there is no engine '%s' here", name);
    wsh_note(diag, "this build and machine have:%s", choices);
    return status;
}
