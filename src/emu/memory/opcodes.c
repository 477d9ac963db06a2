// What each memory opcode does. Opcodes that come in a set for several kinds of address are listed once, in a
// macro that takes the set's prefix.
#include "emu/memory/access.h"

#define ROW(name, ...) [WSH_OP_##name] = {__VA_ARGS__},
#define MOVE(name, action, via, size, ...) ROW(name, WSH_DO_##action, WSH_VIA_##via, size, __VA_ARGS__)
#define LOAD(name, via, size, ...) MOVE(name, LOAD, via, size, __VA_ARGS__)
#define STORE(name, via, size, ...) MOVE(name, STORE, via, size, __VA_ARGS__)
#define ONLY(name, what) ROW(name, .action = WSH_DO_##what)
#define REFUSE(name, reason) ROW(name, WSH_DO_REFUSE, .note = (reason))

#define WHOLE .part = WSH_REG_WHOLE
#define LOW .part = WSH_REG_LOW
#define HIGH .part = WSH_REG_HIGH
#define SIGNED .is_signed = true

#define SIZE_OF(type) (WSH_##type == WSH_U64 || WSH_##type == WSH_I64 || WSH_##type == WSH_F64 ? 8 : 4)
#define COMPUTES(operation, of) SIZE_OF(of), .atomic = WSH_ATOMIC_##operation, .type = WSH_##of
#define ATOMIC(name, via, operation, type) ROW(name, WSH_DO_ATOMIC, WSH_VIA_##via, COMPUTES(operation, type))

// clang-format off

#define SCALAR_LOADS(prefix, via)                 \
    LOAD(prefix##_load_u8,   via,  1, WHOLE)      \
    LOAD(prefix##_load_i8,   via,  1, SIGNED)     \
    LOAD(prefix##_load_u16,  via,  2, WHOLE)      \
    LOAD(prefix##_load_i16,  via,  2, SIGNED)     \
    LOAD(prefix##_load_b32,  via,  4, WHOLE)      \
    LOAD(prefix##_load_b64,  via,  8, WHOLE)      \
    LOAD(prefix##_load_b96,  via, 12, WHOLE)      \
    LOAD(prefix##_load_b128, via, 16, WHOLE)      \
    LOAD(prefix##_load_b256, via, 32, WHOLE)      \
    LOAD(prefix##_load_b512, via, 64, WHOLE)

#define SCALAR_DWORDS(name, action, via)          \
    MOVE(name##_dword,   action, via,  4, WHOLE)  \
    MOVE(name##_dwordx2, action, via,  8, WHOLE)  \
    MOVE(name##_dwordx4, action, via, 16, WHOLE)

#define SCALAR_ATOMIC(name, via, operation, kind) \
    ATOMIC(name,      via, operation, kind##32)   \
    ATOMIC(name##_x2, via, operation, kind##64)

#define SCALAR_ATOMICS(prefix, via)                              \
    SCALAR_ATOMIC(prefix##_atomic_swap,    via, SWAP,         U) \
    SCALAR_ATOMIC(prefix##_atomic_cmpswap, via, COMPARE_SWAP, U) \
    SCALAR_ATOMIC(prefix##_atomic_add,     via, ADD,          U) \
    SCALAR_ATOMIC(prefix##_atomic_sub,     via, SUB,          U) \
    SCALAR_ATOMIC(prefix##_atomic_smin,    via, MIN,          I) \
    SCALAR_ATOMIC(prefix##_atomic_umin,    via, MIN,          U) \
    SCALAR_ATOMIC(prefix##_atomic_smax,    via, MAX,          I) \
    SCALAR_ATOMIC(prefix##_atomic_umax,    via, MAX,          U) \
    SCALAR_ATOMIC(prefix##_atomic_and,     via, AND,          U) \
    SCALAR_ATOMIC(prefix##_atomic_or,      via, OR,           U) \
    SCALAR_ATOMIC(prefix##_atomic_xor,     via, XOR,          U) \
    SCALAR_ATOMIC(prefix##_atomic_inc,     via, INC,          U) \
    SCALAR_ATOMIC(prefix##_atomic_dec,     via, DEC,          U)

#define LOADS_AND_STORES(prefix, via)             \
    LOAD(prefix##_load_u8,     via,  1, WHOLE)    \
    LOAD(prefix##_load_i8,     via,  1, SIGNED)   \
    LOAD(prefix##_load_u16,    via,  2, WHOLE)    \
    LOAD(prefix##_load_i16,    via,  2, SIGNED)   \
    LOAD(prefix##_load_b32,    via,  4, WHOLE)    \
    LOAD(prefix##_load_b64,    via,  8, WHOLE)    \
    LOAD(prefix##_load_b96,    via, 12, WHOLE)    \
    LOAD(prefix##_load_b128,   via, 16, WHOLE)    \
    STORE(prefix##_store_b8,   via,  1, WHOLE)    \
    STORE(prefix##_store_b16,  via,  2, WHOLE)    \
    STORE(prefix##_store_b32,  via,  4, WHOLE)    \
    STORE(prefix##_store_b64,  via,  8, WHOLE)    \
    STORE(prefix##_store_b96,  via, 12, WHOLE)    \
    STORE(prefix##_store_b128, via, 16, WHOLE)

#define HALVES(prefix, via)                                \
    LOAD(prefix##_load_d16_u8,       via, 1, LOW)          \
    LOAD(prefix##_load_d16_i8,       via, 1, SIGNED, LOW)  \
    LOAD(prefix##_load_d16_b16,      via, 2, LOW)          \
    LOAD(prefix##_load_d16_hi_u8,    via, 1, HIGH)         \
    LOAD(prefix##_load_d16_hi_i8,    via, 1, SIGNED, HIGH) \
    LOAD(prefix##_load_d16_hi_b16,   via, 2, HIGH)         \
    STORE(prefix##_store_d16_hi_b8,  via, 1, HIGH)         \
    STORE(prefix##_store_d16_hi_b16, via, 2, HIGH)

// `name` is the opcode without its type, whose letter is `letter`; `kind` is how the operation reads it.
#define BOTH_WIDTHS(name, letter, via, operation, kind)   \
    ATOMIC(name##_##letter##32, via, operation, kind##32) \
    ATOMIC(name##_##letter##64, via, operation, kind##64)

#define ATOMICS(prefix, via)                                       \
    BOTH_WIDTHS(prefix##_atomic_swap,    b, via, SWAP,         U)  \
    BOTH_WIDTHS(prefix##_atomic_cmpswap, b, via, COMPARE_SWAP, U)  \
    BOTH_WIDTHS(prefix##_atomic_add,     u, via, ADD,          U)  \
    BOTH_WIDTHS(prefix##_atomic_add,     f, via, ADD,          F)  \
    BOTH_WIDTHS(prefix##_atomic_sub,     u, via, SUB,          U)  \
    BOTH_WIDTHS(prefix##_atomic_min,     i, via, MIN,          I)  \
    BOTH_WIDTHS(prefix##_atomic_min,     u, via, MIN,          U)  \
    BOTH_WIDTHS(prefix##_atomic_min_num, f, via, MIN,          F)  \
    BOTH_WIDTHS(prefix##_atomic_max,     i, via, MAX,          I)  \
    BOTH_WIDTHS(prefix##_atomic_max,     u, via, MAX,          U)  \
    BOTH_WIDTHS(prefix##_atomic_max_num, f, via, MAX,          F)  \
    BOTH_WIDTHS(prefix##_atomic_and,     b, via, AND,          U)  \
    BOTH_WIDTHS(prefix##_atomic_or,      b, via, OR,           U)  \
    BOTH_WIDTHS(prefix##_atomic_xor,     b, via, XOR,          U)  \
    BOTH_WIDTHS(prefix##_atomic_inc,     u, via, INC,          U)  \
    BOTH_WIDTHS(prefix##_atomic_dec,     u, via, DEC,          U)  \
    ATOMIC(prefix##_atomic_cmpswap_f32,   via, COMPARE_SWAP,  F32) \
    ATOMIC(prefix##_atomic_fcmpswap_x2,   via, COMPARE_SWAP,  F64) \
    ATOMIC(prefix##_atomic_sub_clamp_u32, via, SUB_CLAMP,     U32) \
    ATOMIC(prefix##_atomic_cond_sub_u32,  via, SUB_IF_ENOUGH, U32) \
    ATOMIC(prefix##_atomic_pk_add_f16,    via, ADD,         F16X2) \
    ATOMIC(prefix##_atomic_pk_add_bf16,   via, ADD,        BF16X2)

#define COMPONENTS(name, action, via, part) \
    MOVE(name##_x,    action, via, 1, part) \
    MOVE(name##_xy,   action, via, 2, part) \
    MOVE(name##_xyz,  action, via, 3, part) \
    MOVE(name##_xyzw, action, via, 4, part)

#define FORMATS(prefix, via)                                        \
    COMPONENTS(prefix##_load_format,      LOAD_FORMAT,  via, WHOLE) \
    COMPONENTS(prefix##_load_d16_format,  LOAD_FORMAT,  via, LOW)   \
    COMPONENTS(prefix##_store_format,     STORE_FORMAT, via, WHOLE) \
    COMPONENTS(prefix##_store_d16_format, STORE_FORMAT, via, LOW)

#define LOADS_TO_LDS(prefix, via)                               \
    MOVE(prefix##_load_lds_ubyte,  LOAD_TO_LDS, via, 1, WHOLE)  \
    MOVE(prefix##_load_lds_sbyte,  LOAD_TO_LDS, via, 1, SIGNED) \
    MOVE(prefix##_load_lds_ushort, LOAD_TO_LDS, via, 2, WHOLE)  \
    MOVE(prefix##_load_lds_sshort, LOAD_TO_LDS, via, 2, SIGNED) \
    MOVE(prefix##_load_lds_dword,  LOAD_TO_LDS, via, 4, WHOLE)

#define DWORDS(name, action, via)             \
    MOVE(name##_b32,  action, via,  4, WHOLE) \
    MOVE(name##_b64,  action, via,  8, WHOLE) \
    MOVE(name##_b128, action, via, 16, WHOLE)

#define ASYNC_COPIES(name, action)            \
    MOVE(name##_b8, action, GLOBAL, 1, WHOLE) \
    DWORDS(name, action, GLOBAL)

#define LDS_PAIRS(name, ending, action)                               \
    MOVE(name##ending##_b32,            action, LDS_PAIR,    4, WHOLE) \
    MOVE(name##ending##_b64,            action, LDS_PAIR,    8, WHOLE) \
    MOVE(name##_stride64##ending##_b32, action, LDS_PAIR_64, 4, WHOLE) \
    MOVE(name##_stride64##ending##_b64, action, LDS_PAIR_64, 8, WHOLE)

// With and without a returned value.
#define LDS_ATOMIC(name, ending, operation, type)    \
    ATOMIC(name##_##ending,     LDS, operation, type) \
    ATOMIC(name##_rtn_##ending, LDS, operation, type)

#define LDS_ATOMICS(name, letter, operation, kind)     \
    LDS_ATOMIC(name, letter##32, operation, kind##32) \
    LDS_ATOMIC(name, letter##64, operation, kind##64)

#define FROM_LDS(name, operation, type) ROW(name, WSH_DO_ATOMIC_FROM_LDS, WSH_VIA_LDS_SOURCE, COMPUTES(operation, type))

#define SRC2_ATOMICS(name, letter, operation, kind)             \
    FROM_LDS(name##_src2_##letter##32, operation, kind##32) \
    FROM_LDS(name##_src2_##letter##64, operation, kind##64)

#define TRANSPOSED(name, via, size, element_bits, why, ...) \
    MOVE(name, LOAD_TRANSPOSED, via, size, .transposition = {element_bits, {__VA_ARGS__}}, .note = (why))

// CDNA5 10.9.2, whose figure shows which lane loads what; RDNA4 has the first two.
#define WMMA_TRANSPOSED(prefix, via)                                     \
    TRANSPOSED(prefix##_load_tr16_b128, via, 16, 16, NULL, 0, 1, 2)      \
    TRANSPOSED(prefix##_load_tr8_b64,   via,  8,  8, NULL, 0, 1, 3)      \
    TRANSPOSED(prefix##_load_tr6_b96,   via, 12,  6, NULL, 0, 1, 3, 2)   \
    TRANSPOSED(prefix##_load_tr4_b64,   via,  8,  4, NULL, 0, 1, 2, 4)

static const char
    graphics[] = "graphics only",
    ray_tracing[] = "ray tracing",
    global_sync[] = "it synchronises work-groups through GDS",
    row_major[] = "each 16 lanes are taken to load a tile of 16 columns in row-major order",
    counter_address[] = "the address is the offset alone, as in CDNA4 and RDNA4; LLVM also puts a base in M0",
    barrier_width[] = "the pending count is taken to have 29 bits",
    step_clock[] = "the clock counts the wave's instructions";

static const wsh_memory_row rows[WSH_OPCODE_COUNT] = {
    SCALAR_LOADS(s, SCALAR)
    SCALAR_LOADS(s_buffer, SCALAR_BUFFER)
    SCALAR_DWORDS(s_store,         STORE, SCALAR)
    SCALAR_DWORDS(s_buffer_store,  STORE, SCALAR_BUFFER)
    SCALAR_DWORDS(s_scratch_load,  LOAD,  SCALAR_SCRATCH)
    SCALAR_DWORDS(s_scratch_store, STORE, SCALAR_SCRATCH)
    SCALAR_ATOMICS(s, SCALAR)
    SCALAR_ATOMICS(s_buffer, SCALAR_BUFFER)
    ROW(s_memtime,     WSH_DO_READ_CLOCK, .note = step_clock)
    ROW(s_memrealtime, WSH_DO_READ_CLOCK, .note = step_clock)
    ONLY(s_get_waveid_in_workgroup, READ_WAVE_ID)

    LOADS_AND_STORES(flat, FLAT)
    HALVES(flat, FLAT)
    ATOMICS(flat, FLAT)
    DWORDS(flat_load_monitor, LOAD, FLAT)

    LOADS_AND_STORES(global, GLOBAL)
    HALVES(global, GLOBAL)
    ATOMICS(global, GLOBAL)
    DWORDS(global_load_monitor, LOAD, GLOBAL)
    DWORDS(cluster_load, LOAD, GLOBAL) // outside a cluster it is a global load: CDNA5 10.7
    LOAD(global_load_addtid_b32,   GLOBAL_LANE, 4, WHOLE)
    STORE(global_store_addtid_b32, GLOBAL_LANE, 4, WHOLE)
    MOVE(global_load_block,  LOAD_BLOCK,  GLOBAL, 4, WHOLE)
    MOVE(global_store_block, STORE_BLOCK, GLOBAL, 4, WHOLE)
    LOADS_TO_LDS(global, GLOBAL)
    MOVE(global_load_lds_dwordx3, LOAD_TO_LDS, GLOBAL, 12, WHOLE)
    MOVE(global_load_lds_dwordx4, LOAD_TO_LDS, GLOBAL, 16, WHOLE)
    ASYNC_COPIES(global_load_async_to_lds,    LOAD_TO_LDS)
    ASYNC_COPIES(cluster_load_async_to_lds,   LOAD_TO_LDS)
    ASYNC_COPIES(global_store_async_from_lds, STORE_FROM_LDS)
    WMMA_TRANSPOSED(global, GLOBAL)
    REFUSE(global_atomic_ordered_add_b64, graphics)

    LOADS_AND_STORES(scratch, SCRATCH)
    HALVES(scratch, SCRATCH)
    LOADS_TO_LDS(scratch, SCRATCH)
    MOVE(scratch_load_block,  LOAD_BLOCK,  SCRATCH, 4, WHOLE)
    MOVE(scratch_store_block, STORE_BLOCK, SCRATCH, 4, WHOLE)

    LOADS_AND_STORES(buffer, BUFFER)
    HALVES(buffer, BUFFER)
    ATOMICS(buffer, BUFFER)
    FORMATS(buffer, BUFFER)
    FORMATS(tbuffer, TYPED_BUFFER)
    MOVE(buffer_load_d16_hi_format_x,  LOAD_FORMAT,    BUFFER, 1, HIGH)
    MOVE(buffer_store_d16_hi_format_x, STORE_FORMAT,   BUFFER, 1, HIGH)
    MOVE(buffer_store_lds_dword,       STORE_FROM_LDS, BUFFER, 4, WHOLE)

    LOADS_AND_STORES(ds, LDS)
    LOAD(ds_load_u8_d16,       LDS, 1, LOW)
    LOAD(ds_load_i8_d16,       LDS, 1, SIGNED, LOW)
    LOAD(ds_load_u16_d16,      LDS, 2, LOW)
    LOAD(ds_load_u8_d16_hi,    LDS, 1, HIGH)
    LOAD(ds_load_i8_d16_hi,    LDS, 1, SIGNED, HIGH)
    LOAD(ds_load_u16_d16_hi,   LDS, 2, HIGH)
    STORE(ds_store_b8_d16_hi,  LDS, 1, HIGH)
    STORE(ds_store_b16_d16_hi, LDS, 2, HIGH)
    LOAD(ds_load_addtid_b32,   LDS_LANE, 4, WHOLE)
    STORE(ds_store_addtid_b32, LDS_LANE, 4, WHOLE)
    LDS_PAIRS(ds_load_2addr, , LOAD)
    LDS_PAIRS(ds_store_2addr, , STORE)
    LDS_PAIRS(ds_storexchg_2addr, _rtn, EXCHANGE_PAIR)
    WMMA_TRANSPOSED(ds, LDS)
    TRANSPOSED(ds_read_b64_tr_b16, LDS,  8, 16, row_major, 2, 3)
    TRANSPOSED(ds_read_b64_tr_b8,  LDS,  8,  8, row_major, 1, 2, 3)
    TRANSPOSED(ds_read_b96_tr_b6,  LDS, 12,  6, row_major, 0, 1, 2, 3)
    TRANSPOSED(ds_read_b64_tr_b4,  LDS,  8,  4, row_major, 0, 1, 2, 3)

    BOTH_WIDTHS(ds_storexchg_rtn, b, LDS, SWAP, U)
    LDS_ATOMICS(ds_cmpstore, b, COMPARE_SWAP,          U)
    LDS_ATOMICS(ds_cmpstore, f, COMPARE_SWAP,          F)
    LDS_ATOMICS(ds_cmpst,    b, REVERSED_COMPARE_SWAP, U)
    LDS_ATOMICS(ds_cmpst,    f, REVERSED_COMPARE_SWAP, F)
    LDS_ATOMICS(ds_add,      u, ADD,                   U)
    LDS_ATOMICS(ds_add,      f, ADD,                   F)
    LDS_ATOMICS(ds_sub,      u, SUB,                   U)
    LDS_ATOMICS(ds_rsub,     u, REVERSED_SUB,          U)
    LDS_ATOMICS(ds_inc,      u, INC,                   U)
    LDS_ATOMICS(ds_dec,      u, DEC,                   U)
    LDS_ATOMICS(ds_min,      i, MIN,                   I)
    LDS_ATOMICS(ds_min,      u, MIN,                   U)
    LDS_ATOMICS(ds_min_num,  f, MIN,                   F)
    LDS_ATOMICS(ds_max,      i, MAX,                   I)
    LDS_ATOMICS(ds_max,      u, MAX,                   U)
    LDS_ATOMICS(ds_max_num,  f, MAX,                   F)
    LDS_ATOMICS(ds_and,      b, AND,                   U)
    LDS_ATOMICS(ds_or,       b, OR,                    U)
    LDS_ATOMICS(ds_xor,      b, XOR,                   U)
    LDS_ATOMICS(ds_mskor,    b, MASKED_OR,             U)
    LDS_ATOMIC(ds_pk_add,    f16,  ADD,           F16X2)
    LDS_ATOMIC(ds_pk_add,    bf16, ADD,           BF16X2)
    LDS_ATOMIC(ds_cond_sub,  u32,  SUB_IF_ENOUGH, U32)
    LDS_ATOMIC(ds_sub_clamp, u32,  SUB_CLAMP,     U32)
    ATOMIC(ds_wrap_rtn_b32,       LDS, WRAP,        U32)
    ATOMIC(ds_condxchg32_rtn_b64, LDS, SWAP_MARKED, U64)
    ROW(ds_atomic_barrier_arrive_rtn_b64,   WSH_DO_ATOMIC, WSH_VIA_LDS, COMPUTES(ARRIVE, U64), .note = barrier_width)
    ROW(ds_atomic_async_barrier_arrive_b64, WSH_DO_ATOMIC, WSH_VIA_LDS, COMPUTES(ARRIVE, U64), .note = barrier_width)
    ROW(ds_append,  WSH_DO_COUNT_LANES, WSH_VIA_LDS_CONSTANT, COMPUTES(ADD, U32), .note = counter_address)
    ROW(ds_consume, WSH_DO_COUNT_LANES, WSH_VIA_LDS_CONSTANT, COMPUTES(SUB, U32), .note = counter_address)

    SRC2_ATOMICS(ds_write, b, SWAP,         U)
    SRC2_ATOMICS(ds_add,   u, ADD,          U)
    SRC2_ATOMICS(ds_sub,   u, SUB,          U)
    SRC2_ATOMICS(ds_rsub,  u, REVERSED_SUB, U)
    SRC2_ATOMICS(ds_inc,   u, INC,          U)
    SRC2_ATOMICS(ds_dec,   u, DEC,          U)
    SRC2_ATOMICS(ds_min,   i, MIN,          I)
    SRC2_ATOMICS(ds_min,   u, MIN,          U)
    SRC2_ATOMICS(ds_min,   f, MIN,          F)
    SRC2_ATOMICS(ds_max,   i, MAX,          I)
    SRC2_ATOMICS(ds_max,   u, MAX,          U)
    SRC2_ATOMICS(ds_max,   f, MAX,          F)
    SRC2_ATOMICS(ds_and,   b, AND,          U)
    SRC2_ATOMICS(ds_or,    b, OR,           U)
    SRC2_ATOMICS(ds_xor,   b, XOR,          U)
    FROM_LDS(ds_add_src2_f32, ADD, F32)

    ONLY(ds_swizzle_b32,     SWIZZLE)
    ONLY(ds_permute_b32,     PERMUTE)
    ONLY(ds_bpermute_b32,    PERMUTE_BACK)
    ONLY(ds_bpermute_fi_b32, PERMUTE_BACK_ALL)

    REFUSE(ds_gws_init,                     global_sync)
    REFUSE(ds_gws_barrier,                  global_sync)
    REFUSE(ds_gws_sema_v,                   global_sync)
    REFUSE(ds_gws_sema_p,                   global_sync)
    REFUSE(ds_gws_sema_br,                  global_sync)
    REFUSE(ds_gws_sema_release_all,         global_sync)
    REFUSE(ds_ordered_count,                global_sync)
    REFUSE(ds_add_gs_reg_rtn,               graphics)
    REFUSE(ds_sub_gs_reg_rtn,               graphics)
    REFUSE(ds_bvh_stack_push4_pop1_rtn_b32, ray_tracing)
    REFUSE(ds_bvh_stack_push8_pop1_rtn_b32, ray_tracing)
    REFUSE(ds_bvh_stack_push8_pop2_rtn_b64, ray_tracing)

    ONLY(s_barrier,                BARRIER)
    ONLY(s_barrier_signal,         BARRIER_SIGNAL)
    ONLY(s_barrier_signal_isfirst, BARRIER_SIGNAL_FIRST)
    ONLY(s_barrier_wait,           BARRIER_WAIT)
    ONLY(s_barrier_init,           BARRIER_INIT)
    ONLY(s_barrier_join,           BARRIER_JOIN)
    ONLY(s_barrier_leave,          BARRIER_LEAVE)
    ONLY(s_get_barrier_state,      BARRIER_STATE)

    ONLY(s_gl1_inv,           FENCE)
    ONLY(s_dcache_inv,        FENCE)
    ONLY(s_dcache_inv_vol,    FENCE)
    ONLY(s_dcache_wb,         FENCE)
    ONLY(s_dcache_wb_vol,     FENCE)
    ONLY(s_dcache_discard,    FENCE)
    ONLY(s_dcache_discard_x2, FENCE)
    ONLY(global_inv,          FENCE)
    ONLY(global_wb,           FENCE)
    ONLY(global_wbinv,        FENCE)
    ONLY(buffer_gl0_inv,      FENCE)
    ONLY(buffer_gl1_inv,      FENCE)
    ONLY(buffer_wbinvl1,      FENCE)
    ONLY(buffer_wbinvl1_sc,   FENCE)
    ONLY(buffer_wbinvl1_vol,  FENCE)
    ONLY(buffer_wbl2,         FENCE)
    ONLY(buffer_invl2,        FENCE)
    ONLY(buffer_inv,          FENCE)

    ONLY(ds_nop,                 HINT)
    ONLY(s_wakeup_barrier,       HINT)
    ONLY(s_atc_probe,            HINT)
    ONLY(s_atc_probe_buffer,     HINT)
    ONLY(s_prefetch_inst,        HINT)
    ONLY(s_prefetch_inst_pc_rel, HINT)
    ONLY(s_prefetch_data,        HINT)
    ONLY(s_prefetch_data_pc_rel, HINT)
    ONLY(s_buffer_prefetch_data, HINT)
    ONLY(flat_prefetch_b8,       HINT)
    ONLY(global_prefetch_b8,     HINT)
};

// clang-format on

const wsh_memory_row *wsh_memory_row_of(wsh_opcode_id id) {
    static const wsh_memory_row image = {WSH_DO_REFUSE,
                                         .note = "images and ray tracing need the texture unit"},
                                tensor = {WSH_DO_REFUSE, .note = "tensor DMA"},
                                pixels = {WSH_DO_REFUSE, .note = graphics};
    switch (wsh_opcodes[id].group) {
    case WSH_GROUP_image: return &image;
    case WSH_GROUP_tensor: return &tensor;
    case WSH_GROUP_export: return &pixels;
    default: return &rows[id];
    }
}
