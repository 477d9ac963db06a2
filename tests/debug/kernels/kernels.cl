// Kernels whose waits and wait states are all the compiler's. Each takes an input and an output of 64 KiB.
#define AMD(name) __builtin_amdgcn_##name
#define KERNEL(name, items)                                                                                  \
    kernel __attribute__((reqd_work_group_size(items, 1, 1))) void name(global const float *in, global float *out)
#define VECTOR(name, type, count) typedef type name __attribute__((ext_vector_type(count)))
#define LOAD(type, index) ((global const type *)in)[index]
#define ITEM AMD(workitem_id_x)()

VECTOR(f32x4, float, 4);
VECTOR(f32x8, float, 8);
VECTOR(f32x16, float, 16);
VECTOR(f64x4, double, 4);
VECTOR(f16x4, _Float16, 4);
VECTOR(f16x8, _Float16, 8);
VECTOR(f16x16, _Float16, 16);
VECTOR(i32x8, int, 8);

static void meet(void) {
    AMD(fence)(__ATOMIC_RELEASE, "workgroup");
    AMD(s_barrier)();
    AMD(fence)(__ATOMIC_ACQUIRE, "workgroup");
}

enum { TILE = 16 };

#ifndef SIZE
#define SIZE 32
#endif

// out = in * in, for SIZE by SIZE matrices, with a work-group for each tile.
KERNEL(gemm, TILE * TILE) {
    local float a[TILE][TILE], b[TILE][TILE];
    unsigned x = ITEM % TILE, y = ITEM / TILE;
    unsigned column = AMD(workgroup_id_x)() * TILE + x, row = AMD(workgroup_id_y)() * TILE + y;
    float sum = 0;
#pragma nounroll
    for (unsigned start = 0; start < SIZE; start += TILE) {
        a[y][x] = in[row * SIZE + start + x];
        b[y][x] = in[(start + y) * SIZE + column];
        meet();
        for (unsigned k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
        meet();
    }
    out[row * SIZE + column] = sum;
}

KERNEL(lanes, 64) {
    int value = LOAD(int, ITEM) + 1;
    value += AMD(update_dpp)(0, value, 0x111, 15, 15, false);
    value += AMD(update_dpp)(value, value * 3, 0x112, 15, 15, true);
    value ^= AMD(readlane)(value, AMD(readfirstlane)(value) & 31);
    value += AMD(ds_bpermute)(4 * (value & 31), value);
#if __gfx950__
    value += AMD(permlane32_swap)(value, value + 1, false, false)[1];
#endif
#if __GFX9__
    value = AMD(sdot4)(value, value, value, false) + 1;
#endif
    out[ITEM] = AMD(rcpf)(value) + in[AMD(readfirstlane)(value) & 63] / value;
}

KERNEL(matrix, 64) {
    f32x4 sum = LOAD(f32x4, ITEM);
#if __GFX9__
    f16x4 a = LOAD(f16x4, ITEM);
    sum = AMD(mfma_f32_16x16x16f16)(a, a, sum, 0, 0, 0);
    sum = AMD(mfma_f32_4x4x4f16)(a, a, sum, 0, 0, 0);
    sum = AMD(mfma_f32_16x16x4f32)(sum[0], sum[1], sum, 0, 0, 0);
    f32x16 wide = 0;
#pragma nounroll
    for (int i = 0; i < 3; i++) wide = AMD(mfma_f32_32x32x8f16)(LOAD(f16x4, ITEM + i), a, wide, 0, 0, 0);
    sum += wide.s0123 + wide.scdef;
#endif
#if __GFX9__ && !__gfx908__
    f64x4 precise = AMD(mfma_f64_16x16x4f64)(sum[0], sum[1], (f64x4)0, 0, 0, 0);
    sum[2] += AMD(mfma_f64_4x4x4f64)(precise[0], precise[1], precise[2], 0, 0, 0);
#endif
#if __gfx942__ || __gfx950__
    sum = AMD(smfmac_f32_16x16x32_f16)(a, LOAD(f16x8, ITEM), sum, 0x4444, 0, 0);
#endif
#if __gfx950__
    sum = AMD(mfma_scale_f32_16x16x128_f8f6f4)(LOAD(i32x8, ITEM), LOAD(i32x8, ITEM), sum, 0, 1, 0, ITEM, 0, ITEM);
#endif
#if __gfx1100__
    f32x8 first = AMD(wmma_f32_16x16x16_f16_w32)(LOAD(f16x16, ITEM % 16), LOAD(f16x16, ITEM % 16), (f32x8)0);
    first = AMD(wmma_f32_16x16x16_f16_w32)(__builtin_astype(first, f16x16), LOAD(f16x16, ITEM % 16), LOAD(f32x8, ITEM));
    sum += first.lo;
#endif
#if __gfx1200__
    f32x8 first = AMD(wmma_f32_16x16x16_f16_w32_gfx12)(LOAD(f16x8, ITEM), LOAD(f16x8, ITEM), (f32x8)0);
    first = AMD(wmma_f32_16x16x16_f16_w32_gfx12)(__builtin_astype(first.lo, f16x8), LOAD(f16x8, ITEM), (f32x8)0);
    sum += first.lo;
#endif
#if __gfx1250__
    f16x16 a = LOAD(f16x16, ITEM);
    f32x8 first = AMD(wmma_f32_16x16x32_f16)(false, a, false, a, 0, (f32x8)0, false, false);
    first = AMD(wmma_f32_16x16x32_f16)(false, __builtin_astype(first, f16x16), false, a, 0, first, false, false);
    sum += first.lo;
#endif
    ((global f32x4 *)out)[ITEM] = sum;
}
