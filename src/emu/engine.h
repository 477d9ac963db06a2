// Lane code is plain C loops, compiled once for each host ISA with WSH_HOST naming it. A file in
// `lane_sources` defines WSH_PER_HOST(name); other code declares all builds with WSH_DECLARE_PER_HOST and
// picks one with WSH_FOR_ENGINE.
#ifndef WSH_EMU_ENGINE_H
#define WSH_EMU_ENGINE_H

#include "config.h"

typedef enum wsh_engine {
    WSH_ENGINE_REFERENCE,
    WSH_ENGINE_BASELINE,
    WSH_ENGINE_AVX2,
    WSH_ENGINE_AVX512,
} wsh_engine;

wsh_engine wsh_best_engine(void);

// Put before a short loop of known length in which no pass depends on another, even where a result overwrites
// its own source.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" // a loop that stays scalar is still right
#define WSH_VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#else
#define WSH_VECTORISE _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif

#define WSH_JOIN_HOST(name, host) name##_##host
#define WSH_NAME_HOST(name, host) WSH_JOIN_HOST(name, host)
#define WSH_PER_HOST(name) WSH_NAME_HOST(name, WSH_HOST)

// `type` may be a function type.
#define WSH_DECLARE_PER_HOST(type, name) extern type name##_baseline, name##_avx2, name##_avx512

#if WSH_WITH_AVX2
#define WSH_IF_AVX2(engine, value) (engine) == WSH_ENGINE_AVX2 ? (value):
#else
#define WSH_IF_AVX2(engine, value)
#endif
#if WSH_WITH_AVX512
#define WSH_IF_AVX512(engine, value) (engine) == WSH_ENGINE_AVX512 ? (value):
#else
#define WSH_IF_AVX512(engine, value)
#endif

// The address of the engine's build of `name`.
#define WSH_FOR_ENGINE(engine, name)                                                                         \
    (WSH_IF_AVX512(engine, &name##_avx512) WSH_IF_AVX2(engine, &name##_avx2)(&name##_baseline))

#endif
