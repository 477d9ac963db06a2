// Kernels that strain the checks in other ways than a GEMM. Each takes n * n random numbers and leaves as many,
// with a work-item for each, in groups of 256.
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define INDEX (GROUP * 256 + ITEM)
#define KERNEL(name) kernel void name(global const uint *in, global uint *out, uint n)

static void meet(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// No wave runs an instruction twice.
KERNEL(scale) { out[INDEX] = 3 * in[INDEX] + n; }

// EXEC depends on the data, for loads too.
KERNEL(divergent) {
    uint value = in[INDEX], sum = 0;
    for (; value > 1; value >>= 1 + (value & 1))
        if (value & 2) sum += in[value & (n * n - 1)];
    out[INDEX] = sum;
}

// A bitonic sort of each group's numbers: little but LDS and barriers.
KERNEL(sort) {
    local uint keys[256];
    keys[ITEM] = in[INDEX];
    for (uint size = 2; size <= 256; size *= 2) {
        for (uint stride = size / 2; stride; stride /= 2) {
            meet();
            uint other = ITEM ^ stride, low = keys[ITEM], high = keys[other];
            meet();
            if (other > ITEM && low > high == !(ITEM & size)) keys[ITEM] = high, keys[other] = low;
        }
    }
    meet();
    out[INDEX] = keys[ITEM];
}

KERNEL(histogram) {
    local uint bins[256];
    bins[ITEM] = 0;
    meet();
    for (uint row = 0; row < 16; row++) __sync_fetch_and_add(&bins[in[(INDEX + row * n) & (n * n - 1)] % 256], 1);
    meet();
    out[INDEX] = bins[ITEM];
}

// Its array lies in scratch.
KERNEL(stack) {
    volatile uint slots[32];
    uint value = in[INDEX];
    for (uint i = 0; i < 32; i++) slots[i] = value * i;
    for (uint i = 0; i < 32; i++) value += slots[(value >> 7) % 32];
    out[INDEX] = value;
}

// Through a tile of 16 x 16 whose rows are padded, so that LDS has holes which nothing writes.
KERNEL(transpose) {
    local uint tile[16][17];
    uint x = ITEM % 16, y = ITEM / 16, row = GROUP / (n / 16) * 16, column = GROUP % (n / 16) * 16;
    tile[y][x] = in[(row + y) * n + column + x];
    meet();
    out[(column + y) * n + row + x] = tile[x][y];
}

// Many loads from LDS with no barrier between.
KERNEL(table) {
    local uint entries[256];
    uint value = entries[ITEM] = in[INDEX];
    meet();
    for (uint i = 0; i < n; i++) value += entries[value >> 24];
    out[INDEX] = value;
}

// Stores of 16 bits, so that the lanes share dwords.
KERNEL(halves) {
    local ushort tile[8][256];
    uint value = in[INDEX];
    for (uint round = 0; round < n / 64; round++) {
        for (uint row = 0; row < 8; row++) tile[row][ITEM] = value >> row;
        meet();
        for (uint row = 0; row < 8; row++) value += tile[row][ITEM ^ 255];
        meet();
    }
    out[INDEX] = value;
}
