// C = A x B for square f32 matrices, through tiles in LDS.
#define ITEM_X __builtin_amdgcn_workitem_id_x()
#define ITEM_Y __builtin_amdgcn_workitem_id_y()
#define GROUP_X __builtin_amdgcn_workgroup_id_x()
#define GROUP_Y __builtin_amdgcn_workgroup_id_y()
#define TILE 16

static void meet(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The textbook kernel: each work-item computes one element, so it reads LDS twice for each multiply-add.
kernel void simple(global const float *a, global const float *b, global float *c, uint n) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    uint x = ITEM_X, y = ITEM_Y, row = GROUP_Y * TILE + y, column = GROUP_X * TILE + x;
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        meet();
        for (uint k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        meet();
    }
    c[row * n + column] = sum;
}

// Each work-item computes 4 x 4 elements.
kernel void blocked(global const float *a, global const float *b, global float *c, uint n) {
    local float a_tile[TILE][4 * TILE], b_tile[TILE][4 * TILE];
    uint x = ITEM_X, y = ITEM_Y, row = (GROUP_Y * TILE + y) * 4, column = (GROUP_X * TILE + x) * 4;
    float sums[4][4] = {{0}};
    for (uint start = 0; start < n; start += TILE) {
        for (uint i = 0; i < 4; i++) {
            a_tile[x][4 * y + i] = a[(row + i) * n + start + x];
            b_tile[y][4 * x + i] = b[(start + y) * n + column + i];
        }
        meet();
        for (uint k = 0; k < TILE; k++)
            for (uint i = 0; i < 4; i++)
                for (uint j = 0; j < 4; j++) sums[i][j] += a_tile[k][4 * y + i] * b_tile[k][4 * x + j];
        meet();
    }
    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++) c[(row + i) * n + column + j] = sums[i][j];
}
