// Programs of the kinds that people write, for the GPU and for the host. Each fills ROWS rows of ITEMS words.
enum { ROWS = 4 };

#define EACH_PROGRAM(X)                                                                                      \
    X(sort) X(scan) X(histogram) X(stencil) X(records) X(callbacks) X(stack) X(pressure) X(indexing)         \
    X(pointers) X(wave_sums) X(flags) X(hashing) X(small_floats) X(interpreter) X(uniforms) X(compaction)

#define COUNT_ONE(name) +1
#define INPUT_WORDS 4096
#define OUTPUT_WORDS (ROWS * ITEMS * (0 EACH_PROGRAM(COUNT_ONE)))
#include "prelude.inc"

#define PROGRAM(name) KERNEL void name(const GLOBAL u64 *in, GLOBAL u64 *out)
#define CALLED static __attribute__((noinline))
#define GID (GROUP * GROUP_SIZE + ITEM)
#define RESULT(row) out[(row) * ITEMS + GID]
#define INPUT(type, index) ((const GLOBAL type *)in)[index]
#define VECTOR(name, type, count) typedef type name __attribute__((ext_vector_type(count)))

// A bitonic sort of keys with payloads.
PROGRAM(sort) {
    SHARED u64 keys[GROUP_SIZE];
    SHARED u8 places[GROUP_SIZE];
    u32 own = ITEM;
    keys[own] = in[GID] << 7 | own;
    places[own] = own;
    for (u32 run = 2; run <= GROUP_SIZE; run *= 2) {
        for (u32 gap = run / 2; gap; gap /= 2) {
            barrier();
            u32 other = own ^ gap;
            if (other < own || (keys[own] > keys[other]) == !!(own & run)) continue;
            u64 key = keys[own];
            u8 place = places[own];
            keys[own] = keys[other], places[own] = places[other];
            keys[other] = key, places[other] = place;
        }
    }
    barrier();
    RESULT(0) = keys[own];
    RESULT(1) = places[own];
}

// Blelloch's prefix sum, in which ever fewer lanes work.
PROGRAM(scan) {
    SHARED f32 sums[2 * GROUP_SIZE];
    u32 own = ITEM, step = 1;
    sums[2 * own] = INPUT(i16, 2 * GID) / 8.0F;
    sums[2 * own + 1] = INPUT(i16, 2 * GID + 1) / 3.0F;
    for (u32 busy = GROUP_SIZE; busy; busy /= 2, step *= 2) {
        barrier();
        if (own < busy) sums[step * (2 * own + 2) - 1] += sums[step * (2 * own + 1) - 1];
    }
    if (!own) sums[2 * GROUP_SIZE - 1] = 0;
    for (u32 busy = 1; busy <= GROUP_SIZE; busy *= 2) {
        step /= 2;
        barrier();
        if (own >= busy) continue;
        f32 *left = (f32 *)&sums[step * (2 * own + 1) - 1], kept = *left;
        *left = left[step];
        left[step] += kept;
    }
    barrier();
    RESULT(0) = bits_f32(sums[2 * own]) | (u64)bits_f32(sums[2 * own + 1]) << 32;
}

// Atomics narrower than the hardware's, which become loops.
PROGRAM(histogram) {
    SHARED u16 bins[64];
    SHARED f32 largest;
    if (ITEM < 64) bins[ITEM] = 0;
    if (ITEM == 100) largest = 0;
    barrier();
    for (u32 at = GID; at < 1500; at += ITEMS) __atomic_fetch_add(&bins[INPUT(u8, at) % 64], 1, __ATOMIC_RELAXED);
    __atomic_fetch_max(&largest, (f32)INPUT(i16, GID), __ATOMIC_RELAXED);
    barrier();
    __atomic_fetch_add((GLOBAL u8 *)out + ITEM % 64, bins[ITEM % 64], __ATOMIC_RELAXED);
    __atomic_fetch_add((GLOBAL f64 *)out + ITEMS + ITEM % 5, (f64)largest, __ATOMIC_RELAXED);
    __atomic_fetch_add((GLOBAL f32 *)out + 4 * ITEMS, 1.0F, __ATOMIC_RELAXED);
}

// A tile with a halo, whose corners nothing writes.
PROGRAM(stencil) {
    SHARED f16 tile[HEIGHT + 2][WIDTH + 2];
    i32 x = ITEM % WIDTH + 1, y = ITEM / WIDTH + 1, at = 64 + GID;
    tile[y][x] = INPUT(u8, at);
    if (x == 1 || x == WIDTH) tile[y][x == 1 ? 0 : WIDTH + 1] = INPUT(u8, x == 1 ? at - 1 : at + 1);
    if (y == 1 || y == HEIGHT) tile[y == 1 ? 0 : HEIGHT + 1][x] = INPUT(u8, y == 1 ? at - WIDTH : at + WIDTH);
    barrier();
    RESULT(0) = bits_f16(tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x]);
}

VECTOR(f32x3, f32, 3);

typedef struct {
    u8 tag;
    f64 weight;
    f32x3 place;
    i32 low : 5, high : 19;
    u16 more[21];
} record;

typedef struct __attribute__((packed)) {
    u8 tag;
    u64 value;
    u16 rest[3];
} packed_record;

CALLED record moved(record from, f32x3 by) {
    from.place += by;
    from.high += from.low;
    from.more[from.tag % 21] = 7;
    return from;
}

// Structures with padding and bit fields, passed by value, kept in LDS and read unaligned.
PROGRAM(records) {
    SHARED record all[GROUP_SIZE];
    packed_record given = INPUT(packed_record, GID);
    record own;
    own.tag = given.tag, own.weight = (f64)given.value, own.low = given.rest[0], own.high = given.rest[1];
    own.place = (f32x3){given.rest[0], given.rest[1], given.rest[2]};
    __builtin_memcpy(own.more, (const u8 *)in + 3 * GID, sizeof own.more);
    all[ITEM] = moved(own, own.place.zxy);
    barrier();
    record other = all[GROUP_SIZE - 1 - ITEM];
    RESULT(0) = bits_f64(other.weight + other.place.x * other.place.z);
    RESULT(1) = other.high * other.more[given.tag % 21];
    ((GLOBAL packed_record *)(out + 2 * ITEMS))[GID] = given;
}

CALLED u64 doubled(u64 x) { return 2 * x; }
CALLED u64 divided(u64 x) { return x / (x % 1000 + 1); }
CALLED u64 counted(u64 x) { return x < 2 ? x : counted(x % 9 / 2) + counted(x % 7 / 3) + 1; }

CALLED f64 sum_of(u32 count, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, count);
    f64 sum = 0;
    while (count--) sum += __builtin_va_arg(list, i32) * __builtin_va_arg(list, f64);
    return sum;
}

// Calls through pointers that differ between lanes, recursion, and variable arguments.
PROGRAM(callbacks) {
    static u64 (*const table[])(u64) = {doubled, divided, counted};
    RESULT(0) = table[INPUT(u8, GID) % 3](in[GID]);
    RESULT(1) = table[GROUP + 1](in[GID]);
    RESULT(2) = bits_f64(sum_of(ITEM % 3, ITEM, 0.5, -3, (f64)GID));
}

CALLED u32 median_of(const GLOBAL u32 *values, u32 count) {
    u32 sorted[count];
    for (u32 i = 0, at; i < count; sorted[at] = values[i++])
        for (at = i; at && sorted[at - 1] > values[i]; at--) sorted[at] = sorted[at - 1];
    return sorted[count / 2];
}

// Arrays whose size differs between lanes, and a partly filled one.
PROGRAM(stack) {
    RESULT(0) = median_of(&INPUT(u32, GID), 1 + ITEM % 7);
    u8 digits[24];
    u32 count = 0;
    for (u64 rest = in[GID] >> ITEM % 64; rest || !count; rest /= 10) digits[count++] = rest % 10;
    while (count--) RESULT(1) = RESULT(1) * 11 + digits[count];
}

// More live values than there are registers.
#ifdef __AMDGCN__
__attribute__((amdgpu_num_vgpr(40)))
#endif
PROGRAM(pressure) {
    f32 values[72];
#pragma unroll
    for (u32 i = 0; i < 72; i++) values[i] = INPUT(i8, GID + 7 * i);
#pragma nounroll
    for (u32 round = 0; round < INPUT(u8, GID) % 3; round++) {
#pragma unroll
        for (u32 i = 0; i < 72; i++) values[i] += values[(i * 7 + 3) % 72] * 0.25F;
    }
    f32 sum = 0;
#pragma unroll
    for (u32 i = 0; i < 72; i++) sum += values[i];
    RESULT(0) = bits_f32(sum);
}

VECTOR(u32x32, u32, 32);
VECTOR(u64x16, u64, 16);
VECTOR(u16x8, u16, 8);

// Registers picked by an index, the same in all lanes or not.
PROGRAM(indexing) {
    u32x32 words = INPUT(u32x32, GID % 100);
    u64x16 same = INPUT(u64x16, GROUP);
    u16x8 halves = INPUT(u16x8, GID);
    u32 uniform = in[GROUP], own = in[GID];
    words[uniform % 32] = own;
    words[own % 32] += 1;
    same[uniform % 16] ^= uniform;
    halves[own % 8] = uniform;
    RESULT(0) = words[(own >> 8) % 32] + (u64)words[(uniform >> 8) % 32];
    RESULT(1) = same[(uniform >> 4) % 16] + same[own % 16];
    RESULT(2) = halves[(own >> 3) % 8];
    u32 filled[12];
    for (u32 i = 0; i <= uniform % 12; i++) filled[i] = own * i;
    RESULT(3) = filled[own % (uniform % 12 + 1)];
}

CALLED u64 bump(u64 *cell, u64 by) {
    *cell ^= by >> 3;
    return __atomic_add_fetch(cell, by, __ATOMIC_SEQ_CST) + __atomic_fetch_or((u32 *)cell, 9, __ATOMIC_RELAXED);
}

// One pointer that reaches LDS, scratch or global memory, by lane.
PROGRAM(pointers) {
    SHARED u64 shared[GROUP_SIZE];
    u64 own = 1, *places[] = {&own, (u64 *)&shared[ITEM], (u64 *)&RESULT(0), 0};
    shared[ITEM] = 2;
    u64 *place = places[in[GID] % 4];
    if (place) *place += 5;
    if (place && place != &own) RESULT(1) = bump(place, in[GID]);
    RESULT(2) = own + shared[ITEM];
}

// Atomics on one address, which the compiler turns into a sum over the wave.
PROGRAM(wave_sums) {
    SHARED u64 total;
    SHARED u32 tickets, seen[GROUP_SIZE];
    if (!ITEM) total = tickets = 0;
    seen[ITEM] = 0;
    barrier();
    if (in[GID] & 1) __atomic_fetch_add(&total, in[GID], __ATOMIC_RELAXED);
    if (in[GID] & 2) seen[__atomic_fetch_add(&tickets, 1, __ATOMIC_RELAXED)] = 1;
    if (in[GID] & 4) __atomic_fetch_max((GLOBAL i32 *)out, (i32)in[GID], __ATOMIC_RELAXED);
    barrier();
    RESULT(1) = total;
    RESULT(2) = seen[ITEM];
}

// Loops with several exits, and variables that only some paths set.
PROGRAM(flags) {
    f32 x = 0, y = 0, real = ITEM % 16 / 6.0F - 2, imaginary = GID / 16 / 8.0F - 1, last;
    _Bool escaped = 0, crossed = 0;
    u32 steps = 0, crossing;
    do {
        f32 next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        if ((next < 0) != (x < 0) && !crossed) crossed = 1, crossing = steps;
        x = next;
        if (x * x + y * y > 4) {
            escaped = 1, last = x;
            break;
        }
    } while (++steps < 20);
    if (escaped) RESULT(0) = bits_f32(last);
    if (crossed) RESULT(1) = crossing;
    for (u32 i = 0; i < 6; i++)
        for (u32 j = i; j < 6; j++)
            if (INPUT(u8, GID + i) % 16 == INPUT(u8, GID + j + 1) % 16) {
                RESULT(2) = i * 8 + j;
                return;
            }
    RESULT(3) = steps;
}

// Wide integers, carries and bytes. LLVM 22 miscompiles __builtin_bswap64 at -O0 for gfx1100.
PROGRAM(hashing) {
    unsigned __int128 wide = (unsigned __int128)in[GID] << 64 | in[GID + 1];
    wide = wide * wide + (wide >> in[GID + 2] % 128);
    RESULT(0) = wide % (in[GID + 3] | 1);
    u64 sum;
    i32 product;
    RESULT(1) = __builtin_add_overflow(in[GID], in[GID + 1], &sum) +
                2 * __builtin_mul_overflow((i32)in[GID], (i32)in[GID + 1] >> 12, &product);
    RESULT(2) = __builtin_rotateleft64(sum, product) ^ __builtin_bswap32(sum);
    u8x4 a = INPUT(u8x4, GID), b = INPUT(u8x4, GID + 1);
    u32 distance = 0, dot = 0;
    for (u32 i = 0; i < 4; i++) distance += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i], dot += a[i] * b[i];
    RESULT(3) = (u64)distance << 32 | dot;
}

VECTOR(f16x3, f16, 3);
VECTOR(i8x3, i8, 3);

// Vectors of three, whose fourth part is never written, and bf16.
PROGRAM(small_floats) {
    i8x3 bytes = {INPUT(i8, GID), INPUT(i8, GID + 5), INPUT(i8, GID + 9)};
    f16x3 halves = __builtin_convertvector(bytes, f16x3);
    halves = halves * halves.yzx + halves.zxy;
    GLOBAL f16 *to = (GLOBAL f16 *)&RESULT(0);
    to[0] = halves.x, to[1] = halves.y, to[2] = halves.z;
    bytes = bytes * bytes.zxy >> 1;
    RESULT(1) = bytes.x + 256 * bytes.y + 65536 * bytes.z;
    f32 exact = INPUT(i32, GID) / 1024.0F;
    RESULT(2) = (i64)exact + (i64)__builtin_roundf(exact) + (u64)(f64)(f32)(in[GID] >> 1);
    i32 exponent;
    RESULT(3) = bits_f32(__builtin_frexpf(exact, &exponent)) + exponent;
}

// Each lane runs a program of its own.
PROGRAM(interpreter) {
    i32 stack[8] = {ITEM}, depth = 1;
    for (u32 at = 0; at < 12; at++) {
        u8 code = INPUT(u8, 12 * GID + at);
        switch (code % 7) {
        case 0: if (depth < 8) stack[depth++] = code; break;
        case 1: if (depth > 1) depth--, stack[depth - 1] += stack[depth]; break;
        case 2: stack[depth - 1] *= -3; continue;
        case 3: if (stack[0] & 1) goto done;
        case 4: at += code & 1; break;
        case 5: if (depth < 8) stack[depth] = stack[depth - 1] / (code + 1), depth++;
        }
        stack[0] ^= at;
    }
done:
    RESULT(0) = stack[depth - 1] + ((u64)depth << 40);
}

// More values that all lanes share than there are scalar registers.
PROGRAM(uniforms) {
    u64 weights[64], sum = 0;
#pragma unroll
    for (u32 i = 0; i < 64; i++) weights[i] = first_lane(in[3 * i]) * (u64)first_lane(in[i]);
#pragma nounroll
    for (u32 round = 0; round <= ITEM % 3; round++) {
#pragma unroll
        for (u32 i = 0; i < 64; i++) sum = (sum >> 1) + weights[i];
    }
    RESULT(0) = sum;
}

// Keeping the odd values, in order, with a ballot for each wave.
PROGRAM(compaction) {
    SHARED u32 counts[GROUP_SIZE / WAVE];
    u64 value = in[GID], odd = ballot(value & 1);
    if (!lane_number()) counts[ITEM / WAVE] = __builtin_popcountl(odd);
    barrier();
    u32 place = __builtin_popcountl(odd & ((1UL << lane_number()) - 1));
    for (u32 wave = 0; wave < ITEM / WAVE; wave++) place += counts[wave];
    if (value & 1) out[GROUP * GROUP_SIZE + place] = value;
}

#ifndef __AMDGCN__
void fuzz(const u64 *in, u64 *out, u32 seed, u64 wide_seed) {
#define RUN(name) name(in, out), barrier(), out += ROWS * ITEMS;
    EACH_PROGRAM(RUN)
}
#endif
