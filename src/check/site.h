// A site is an instruction at an address, with all that the checks need to know of it worked out once.
// Sites outlive the ops that they were made from, so findings and shadows can name them.
#ifndef WSH_CHECK_SITE_H
#define WSH_CHECK_SITE_H

#include "check/register_set.h"
#include "check/shadow.h"
#include "check/waits.h"
#include "emu/memory/access.h"
#include "isa/hwreg.h"

#include <wavesh/monitor.h>

wsh_range wsh_range_of(wsh_reg reg);
wsh_reg wsh_range_reg(wsh_range range);

// The ways in which an instruction uses a register.
enum {
    WSH_PORT_VECTOR_IN = 1 << 0,
    WSH_PORT_VECTOR_OUT = 1 << 1,
    WSH_PORT_SCALAR_IN = 1 << 2,
    WSH_PORT_SCALAR_OUT = 1 << 3,
    WSH_PORT_SRC0 = 1 << 4,
    WSH_PORT_SRC1 = 1 << 5,
    WSH_PORT_FACTOR = 1 << 6,   // any vector source but the addend: A, B, a scale or a sparse index
    WSH_PORT_ADDEND = 1 << 7,   // C
    WSH_PORT_CONSTANT = 1 << 8, // a scalar source that is not a lane mask
    WSH_PORT_MASK = 1 << 9,     // a carry in or a select
    WSH_PORT_ADDRESS = 1 << 10,
    WSH_PORT_DATA = 1 << 11,
    WSH_PORT_EXEC = 1 << 12,      // as the lanes to work on, or read in any other way
    WSH_PORT_M0 = 1 << 13,        // without naming it
    WSH_PORT_ZERO_FLAG = 1 << 14, // VCC or EXEC, through the operand vccz or execz
    WSH_PORT_HARDWARE = 1 << 15,  // the register of s_getreg or s_setreg
    WSH_PORT_RESULT = 1 << 16,    // a destination that it names
    WSH_PORT_SGPR_IN = 1 << 17,   // these tell scalar registers apart; a TTMP counts as an SGPR
    WSH_PORT_SGPR_OUT = 1 << 18,
    WSH_PORT_VCC_IN = 1 << 19,
    WSH_PORT_VCC_OUT = 1 << 20,
    WSH_PORT_EXEC_OUT = 1 << 21,

    WSH_PORT_IN = WSH_PORT_VECTOR_IN | WSH_PORT_SCALAR_IN,
    WSH_PORT_OUT = WSH_PORT_VECTOR_OUT | WSH_PORT_SCALAR_OUT,
    WSH_PORT_WRITING = WSH_PORT_OUT | WSH_PORT_SGPR_OUT | WSH_PORT_VCC_OUT | WSH_PORT_EXEC_OUT,
};

typedef struct wsh_touch {
    wsh_range range;
    uint32_t ports;
    uint8_t halves;
    uint8_t type; // a wsh_type
} wsh_touch;

// Kinds of instruction, as the manuals' rules name them.
enum {
    WSH_IS_VALU = 1 << 0, // not counting the matrix instructions
    WSH_IS_SALU = 1 << 1,
    WSH_IS_SMEM = 1 << 2,
    WSH_IS_VMEM = 1 << 3,
    WSH_IS_DS = 1 << 4,
    WSH_IS_FLAT = 1 << 5,   // its address may reach LDS
    WSH_IS_TO_LDS = 1 << 6, // a copy between memory and LDS that counts as a load
    WSH_IS_ASYNC = 1 << 7,
    WSH_IS_WIDE_STORE = 1 << 8, // it sends more than 64 bits, and may read them late

    WSH_IS_XDL = 1 << 9, // a matrix instruction on the matrix cores
    WSH_IS_SGEMM = 1 << 10,
    WSH_IS_DGEMM = 1 << 11,
    WSH_IS_SPARSE = 1 << 12,
    WSH_IS_ACC_READ = 1 << 13,
    WSH_IS_ACC_WRITE = 1 << 14,

    WSH_IS_DOT = 1 << 15,
    WSH_IS_TRANS = 1 << 16,
    WSH_IS_DPP = 1 << 17,
    WSH_IS_SHIFTED = 1 << 18, // SDWA or op_sel moves its result within the register
    WSH_IS_LANE_READ = 1 << 19,
    WSH_IS_LANE_SELECT = 1 << 20, // its second source picks a lane
    WSH_IS_LANE_SWAP = 1 << 21,
    WSH_IS_DIV_FMAS = 1 << 22,
    WSH_IS_CROSS_LANE = 1 << 23, // a lane may read another lane's registers

    WSH_IS_SETREG = 1 << 24,
    WSH_IS_GETREG = 1 << 25,
    WSH_IS_EARLY_M0 = 1 << 26, // it reads M0 before a scalar write just ahead of it has landed
    WSH_IS_RELATIVE = 1 << 27, // M0 picks its registers
    WSH_IS_MESSAGE = 1 << 28,  // it counts as a scalar load does
    WSH_IS_END = 1 << 29,

    WSH_IS_MATRIX = WSH_IS_XDL | WSH_IS_SGEMM | WSH_IS_DGEMM,
    WSH_IS_VECTOR_ALU = WSH_IS_VALU | WSH_IS_MATRIX,
    WSH_IS_MEMORY = WSH_IS_SMEM | WSH_IS_VMEM | WSH_IS_DS,
};

// An enumerator has no room for these.
#define WSH_IS_ANY (UINT64_C(1) << 30)
#define WSH_IS_BRANCH (UINT64_C(1) << 31)
#define WSH_IS_LOAD                                                                                          \
    (UINT64_C(1) << 32) // in vector memory or LDS: it counts as one, like an atomic with a result
#define WSH_IS_STORE (UINT64_C(1) << 33) // and like an atomic without
#define WSH_IS_TENSOR (UINT64_C(1) << 34)
#define WSH_IS_GDS (UINT64_C(1) << 35)
#define WSH_IS_SAMPLE (UINT64_C(1) << 36)
#define WSH_IS_BVH (UINT64_C(1) << 37)
#define WSH_IS_EXPORT (UINT64_C(1) << 38)
#define WSH_IS_PARAMETER_LOAD (UINT64_C(1) << 39)
#define WSH_IS_VECTOR (WSH_IS_VECTOR_ALU | WSH_IS_VMEM | WSH_IS_DS | WSH_IS_EXPORT | WSH_IS_PARAMETER_LOAD)

enum { WSH_RETURN_ADDRESS_SGPR = 30 }; // and the next, in LLVM's calling convention

// What counts as a wait state.
typedef enum wsh_clock { WSH_ANY_INSTRUCTION, WSH_VECTOR_ALU, WSH_CLOCK_COUNT } wsh_clock;

enum { WSH_MAX_TOUCHES = 18, WSH_SITE_ID_BITS = 20, WSH_MOST_PER_NOP = 16 };

typedef struct wsh_site wsh_site;
typedef struct wsh_checker wsh_checker;

// The members that every instruction needs lie together, in the middle.
struct wsh_site {
    wsh_site *neighbour; // in its bucket
    wsh_site *halves[2]; // of a dual-issue pair

    // Which op it stands for.
    wsh_inst inst;
    uint64_t address;
    uint16_t vgpr_bias[WSH_BIAS_COUNT];
    uint32_t m0; // for WSH_IS_RELATIVE

    uint64_t traits;
    wsh_site *next;            // the site that ran after it last time, which spares most look-ups
    uint32_t id;               // from 1
    uint8_t instruction_class; // a wsh_class
    bool is_barrier;
    uint8_t passes; // of a matrix instruction
    uint8_t weight; // how many instructions it counts as: more than 1 for s_nop, and for WMMA with a scale

    // Each check's own notes.
    uint8_t allocation, erratum;
    uint8_t queue;        // that it joins as a memory instruction: a wsh_queue_id
    bool changes_history; // of the holds
    uint8_t dependence;   // a wsh_dependence
    uint8_t truth_table;
    bool waits_for_matrix_core;
    uint8_t wait_states[WSH_CLOCK_COUNT]; // the most that any rule which it opens asks for
    uint64_t opens, closes;               // the wait-state rules in which it comes first, and second
    // A bit for each queue: those that it joins, may clash with, empties, and waits for.
    uint64_t joins, meets, ends, awaits;

    uint8_t read_count, write_count, touch_count; // the reads come first, and then the writes
    wsh_touch touches[WSH_MAX_TOUCHES];
    wsh_range operands[WSH_ROLE_COUNT];
    uint32_t ports; // of all its touches
    wsh_waits waits;
};

#define WSH_EACH_TOUCH(touch, site)                                                                          \
    for (const wsh_touch *touch = (site)->touches; touch < (site)->touches + (site)->touch_count; touch++)

WSH_INLINE bool wsh_set_meets_touches(const wsh_register_set *set, const wsh_touch *touches, unsigned count) {
    bool meets = false;
    for (unsigned i = 0; i < count; i++) meets |= wsh_set_meets(set, touches[i].range);
    return meets;
}

// The last includes what only the rules care about, such as EXEC.
WSH_INLINE bool wsh_set_is_written_by(const wsh_register_set *set, const wsh_site *site) {
    return wsh_set_meets_touches(set, site->touches + site->read_count, site->write_count);
}
WSH_INLINE bool wsh_set_is_used_by(const wsh_register_set *set, const wsh_site *site) {
    return wsh_set_meets_touches(set, site->touches, site->read_count + site->write_count);
}
WSH_INLINE bool wsh_set_is_touched_by(const wsh_register_set *set, const wsh_site *site) {
    return wsh_set_meets_touches(set, site->touches, site->touch_count);
}

// What s_getreg or s_setreg names.
WSH_INLINE wsh_hwreg wsh_site_hwreg(const wsh_site *site) {
    return wsh_hwreg_of(wsh_inst_field(&site->inst, WSH_FIELD_simm16));
}

WSH_INLINE wsh_opcode_id wsh_site_opcode(const wsh_site *site) { return site->inst.opcode->id; }

bool wsh_site_is_one_of(const wsh_site *site, const wsh_opcode_id *ids, size_t count);

#define WSH_SITE_IS_ONE_OF(site, ids) wsh_site_is_one_of(site, ids, WSH_COUNT(ids))

// Fills in a zeroed site, all but its id and its halves. The wave gives M0.
void wsh_site_describe(wsh_site *site, const wsh_wave *wave, const wsh_op *op);

// The part of that which sets its traits, class, passes and weight.
void wsh_site_classify(wsh_site *site, const wsh_op *op);

typedef struct wsh_sites {
    wsh_shadow by_id; // of wsh_site *
    size_t count;
    wsh_site **buckets;
    size_t bucket_count; // a power of two
    wsh_site *last;
} wsh_sites;

WSH_INLINE bool wsh_site_stands_for(const wsh_site *site, const wsh_wave *wave, const wsh_op *op) {
    return site->address == op->address &&
           memcmp(site->inst.words, op->inst.words, sizeof op->inst.words) == 0 &&
           memcmp(site->vgpr_bias, op->context.vgpr_bias, sizeof site->vgpr_bias) == 0 &&
           (!(site->traits & WSH_IS_RELATIVE) || site->m0 == wave->scalars[WSH_SLOT_M0]);
}

wsh_site *wsh_sites_search(wsh_sites *sites, const wsh_wave *wave, const wsh_op *op);

// The site of an op that the wave is about to run, or null if it has none yet.
WSH_INLINE wsh_site *wsh_sites_find(wsh_sites *sites, const wsh_wave *wave, const wsh_op *op) {
    wsh_site *likely = sites->last ? sites->last->next : NULL;
    if (!likely || !wsh_site_stands_for(likely, wave, op)) return wsh_sites_search(sites, wave, op);
    return sites->last = likely;
}

wsh_status wsh_sites_add(wsh_sites *sites, const wsh_wave *wave, const wsh_op *op, wsh_site **added,
                         wsh_diag *diag);
void wsh_sites_free(wsh_sites *sites);

WSH_INLINE const wsh_site *wsh_site_with_id(const wsh_sites *sites, uint32_t id) {
    return ((wsh_site **)sites->by_id.data)[id];
}

#endif
