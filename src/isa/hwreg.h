// The immediate of s_getreg_b32 and s_setreg_b32, which names some bits of a hardware register.
#ifndef WSH_ISA_HWREG_H
#define WSH_ISA_HWREG_H

#include "base/bits.h"

// Those that code knows, from the tables in RDNA3 3.4 and CDNA5 3.4. The features hwreg_* say who has which.
enum {
    WSH_HWREG_MODE = 1,
    WSH_HWREG_STATUS = 2,
    WSH_HWREG_STATE_PRIV = 4,
    WSH_HWREG_MEM_BASES = 15,
    WSH_HWREG_IB_STS2 = 28,
    WSH_HWREG_EXCP_FLAG_PRIV = 17,
    WSH_HWREG_EXCP_FLAG_USER = 18,
    WSH_HWREG_SCHED_MODE = 26,
    WSH_HWREG_CYCLES = 29,
    WSH_HWREG_CYCLES_HI = 30,
};

// The fields of IB_STS2 that place a wave in a cluster, each of 4 bits. Outside any, the cluster's id is 0.
enum { WSH_IB_STS2_CLUSTER_ID = 6, WSH_IB_STS2_RANK = 21 };

// The parts of the immediate, as masks. The last holds the size less 1.
enum { WSH_HWREG_ID = 0x003f, WSH_HWREG_OFFSET = 0x07c0, WSH_HWREG_SIZE = 0xf800 };

typedef struct wsh_hwreg {
    uint32_t id, offset, size;
} wsh_hwreg;

WSH_INLINE wsh_hwreg wsh_hwreg_of(uint32_t simm16) {
    return (wsh_hwreg){simm16 & WSH_HWREG_ID, (simm16 & WSH_HWREG_OFFSET) >> __builtin_ctz(WSH_HWREG_OFFSET),
                       ((simm16 & WSH_HWREG_SIZE) >> __builtin_ctz(WSH_HWREG_SIZE)) + 1};
}

WSH_INLINE uint32_t wsh_hwreg_bits(wsh_hwreg field) {
    return field.id | field.offset << __builtin_ctz(WSH_HWREG_OFFSET) |
           (field.size - 1) << __builtin_ctz(WSH_HWREG_SIZE);
}

#endif
