// What a random kernel is built on: its types, and what the GPU provides, with a plain equivalent for the host.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef u8 u8x4 __attribute__((ext_vector_type(4)));
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef i16 i16x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef f32 f32x2 __attribute__((ext_vector_type(2)));

enum { WIDTH = 16, HEIGHT = 8, GROUP_SIZE = WIDTH * HEIGHT, GROUPS = 2, ITEMS = GROUP_SIZE * GROUPS };

#define INLINE static inline __attribute__((always_inline))

// Results are compared as bits, with all NaNs alike. No signalling NaN gets in.
#define FLOAT_BITS(type, bits)                                                                       \
    INLINE bits bits_##type(type x) { return x != x ? 1 : (union { type f; bits b; }){.f = x}.b; }   \
    INLINE type as_##type(bits b) {                                                                  \
        type x = (union { bits b; type f; }){.b = b}.f;                                              \
        return x != x ? (type)__builtin_nanf("") : x;                                                \
    }
FLOAT_BITS(f16, u16)
FLOAT_BITS(f32, u32)
FLOAT_BITS(f64, u64)

#ifdef __AMDGCN__

#define KERNEL __attribute__((amdgpu_kernel))
#define GLOBAL __attribute__((address_space(1)))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define ITEM (__builtin_amdgcn_workitem_id_x() + __builtin_amdgcn_workgroup_size_x() * __builtin_amdgcn_workitem_id_y())
#define GROUP __builtin_amdgcn_workgroup_id_y()

INLINE void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#if WAVE == 32
#define lane_number() __builtin_amdgcn_mbcnt_lo(~0U, 0)
#define ballot(condition) (u64) __builtin_amdgcn_ballot_w32(condition)
#else
#define lane_number() __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0))
#define ballot(condition) __builtin_amdgcn_ballot_w64(condition)
#endif
#define first_lane(x) (u32) __builtin_amdgcn_readfirstlane(x)
#define read_lane(x, lane) (u32) __builtin_amdgcn_readlane(x, (lane) % WAVE)
#define gather(x, lane) (u32) __builtin_amdgcn_ds_bpermute(4 * ((lane_number() & 32) | (lane) % 32), x)
#define send_xor(x, mask) (u32) __builtin_amdgcn_ds_permute(4 * (lane_number() ^ (mask)), x)
#define swizzle_xor(x, mask) (u32) __builtin_amdgcn_ds_swizzle(x, (mask) << 10 | 31)
#define quad_permute(x, pattern) (u32) __builtin_amdgcn_update_dpp(0U, x, pattern, 15, 15, 1)
#define row_shift_right(old, x, count) (u32) __builtin_amdgcn_update_dpp(old, x, 0x110 + (count), 15, 15, 0)

#else

// Each work-item is a coroutine, and a barrier gives the others their turn.
#include <stdio.h>
#include <ucontext.h>

#define KERNEL
#define GLOBAL
#define SHARED static

static u32 ITEM, GROUP;
static ucontext_t scheduler, items[GROUP_SIZE];

static void barrier(void) { swapcontext(&items[ITEM], &scheduler); }
static u32 lane_number(void) { return ITEM % WAVE; }

static u32 read_lane(u32 x, u32 lane) {
    static u32 offered[GROUP_SIZE];
    offered[ITEM] = x;
    barrier();
    u32 taken = offered[ITEM - lane_number() + lane % WAVE];
    barrier();
    return taken;
}

static u64 ballot(_Bool condition) {
    u64 mask = 0;
    for (u32 lane = 0; lane < WAVE; lane++) mask |= (u64)read_lane(condition, lane) << lane;
    return mask;
}

static u32 first_lane(u32 x) { return read_lane(x, 0); }
static u32 gather(u32 x, u32 lane) { return read_lane(x, (lane_number() & 32) | lane % 32); }
static u32 swizzle_xor(u32 x, u32 mask) { return read_lane(x, lane_number() ^ mask); }
static u32 send_xor(u32 x, u32 mask) { return swizzle_xor(x, mask); }
static u32 quad_permute(u32 x, u32 pattern) { return read_lane(x, (lane_number() & ~3) | (pattern >> ITEM % 4 * 2 & 3)); }

static u32 row_shift_right(u32 old, u32 x, u32 count) {
    u32 taken = read_lane(x, lane_number() - count);
    return ITEM % 16 < count ? old : taken;
}

static u64 input[INPUT_WORDS], output[OUTPUT_WORDS];
static u32 finished;

void fuzz(const u64 *in, u64 *out, u32 seed, u64 wide_seed);

static void start(void) {
    fuzz(input, output, (u32)input[0], input[1]);
    finished++;
}

int main(void) {
    static char stacks[GROUP_SIZE][1 << 16];
    if (fread(input, sizeof input, 1, stdin) != 1) return 1;
    for (GROUP = 0; GROUP < GROUPS; GROUP++) {
        for (ITEM = 0; ITEM < GROUP_SIZE; ITEM++) {
            getcontext(&items[ITEM]);
            items[ITEM].uc_stack = (stack_t){.ss_sp = stacks[ITEM], .ss_size = sizeof stacks[ITEM]};
            items[ITEM].uc_link = &scheduler;
            makecontext(&items[ITEM], start, 0);
        }
        for (finished = 0; finished < GROUP_SIZE;)
            for (ITEM = 0; ITEM < GROUP_SIZE; ITEM++) swapcontext(&scheduler, &items[ITEM]);
    }
    return fwrite(output, sizeof output, 1, stdout) != 1;
}

#endif
