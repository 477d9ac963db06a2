// The transcendental unit over whole binades, against the digests that AMD published with rocjitsu
// (ROCm/rocm-systems). Those of f32 come from gfx1100 and gfx1201, and those of f16 from AMD's model.
#include "emu/state.h"
#include "test.h"

#include <inttypes.h>

typedef uint32_t source_at(uint32_t index);

static uint32_t from_one(uint32_t index) { return 0x3f800000 + index; }
static uint32_t from_half(uint32_t index) { return 0x3f000000 + index; }
static uint32_t evenly(uint32_t index) { return wsh_f32_bits((float)index * 0x1p-24F); }
static uint32_t evenly_negative(uint32_t index) { return evenly(index) | 0x80000000; }
static uint32_t itself(uint32_t index) { return index; }

// FNV-1a over whole results.
static void check(const char *target, const char *line, source_at *source, uint32_t count, uint64_t want) {
    wsh_wave *wave = wsh_wave_new(wsh_target_find(target, 0, NULL), NULL);
    wsh_inst *inst = wsh_encode(wave->target, line, strlen(line), WSH_STRICT, NULL, NULL);
    uint32_t *v0 = wave->vectors, *v1 = v0 + wave->lanes;
    uint64_t digest = UINT64_C(14695981039346656037);
    for (uint32_t first = 0; first < count; first += wave->lanes) {
        for (unsigned lane = 0; lane < wave->lanes; lane++) v1[lane] = source(first + lane);
        wsh_wave_exec(wave, inst, NULL);
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            digest = (digest ^ v0[lane]) * UINT64_C(1099511628211);
    }
    CHECK(digest == want, "%s gives %016" PRIx64, line, digest);
    wsh_inst_free(inst);
    wsh_wave_free(wave);
}

static void reciprocals_and_roots(void) {
    check("gfx1100", "v_rcp_f32 v0, v1", from_one, 1 << 23, 0xd54ec24992572df9);
    check("gfx1201", "v_rsq_f32 v0, v1", from_one, 1 << 24, 0x010bc79eb6e48caf);
    check("gfx950", "v_sqrt_f32 v0, v1", from_one, 1 << 24, 0x514d49d31f12176b);
}

static void powers_and_logarithms(void) {
    check("gfx1100", "v_log_f32 v0, v1", from_half, 1 << 24, 0xc33a54efbae098be);
    check("gfx1201", "v_exp_f32 v0, v1", evenly, 1 << 24, 0x68959bb684f42e5f);
    check("gfx600", "v_exp_f32 v0, v1", evenly_negative, 1 << 24, 0x88b75684494db8d3);
}

static void sines_and_cosines_of_f16(void) {
    check("gfx1100", "v_sin_f16 v0, v1", itself, 1 << 16, 0xb6245e65a23f99f9);
    check("gfx1201", "v_cos_f16 v0, v1", itself, 1 << 16, 0xc6c3112c531e4391);
}

int main(void) {
    RUN(reciprocals_and_roots);
    RUN(powers_and_logarithms);
    RUN(sines_and_cosines_of_f16);
}
