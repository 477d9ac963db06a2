// A site is an instruction at an address, with all that the checks need to know of it worked out once.
// Sites outlive the ops that they were made from, so findings and shadows can name them.
#ifndef WSH_CHECK_SITE_H
#define WSH_CHECK_SITE_H

#include "check/shadow.h"
#include "emu/memory/access.h"

#include <wavesh/monitor.h>

// All registers in one numbering: the scalar slots, then these.
enum {
    WSH_FLAT_SCC = WSH_SLOT_NULL,
    WSH_FLAT_HARDWARE, // the 64 that s_setreg names; MODE is number 1
    WSH_FLAT_VGPR = WSH_FLAT_HARDWARE + 64,
    WSH_FLAT_AGPR = WSH_FLAT_VGPR + 1024,
    WSH_FLAT_COUNT = WSH_FLAT_AGPR + 256,
};

typedef struct wsh_range {
    uint16_t first, count;
} wsh_range;

wsh_range wsh_range_of(wsh_reg reg);
wsh_reg wsh_range_reg(wsh_range range);

WSH_INLINE bool wsh_has_lanes(wsh_range range) { return range.first >= WSH_FLAT_VGPR; }

// The registers that are in both; the count is 0 if there are none.
WSH_INLINE wsh_range wsh_overlap(wsh_range a, wsh_range b) {
    int first = WSH_MAX(a.first, b.first), end = WSH_MIN(a.first + a.count, b.first + b.count);
    return (wsh_range){first, WSH_MAX(end - first, 0)};
}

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
    WSH_PORT_EXEC = 1 << 12,      // as the lanes to work on
    WSH_PORT_M0 = 1 << 13,        // without naming it
    WSH_PORT_ZERO_FLAG = 1 << 14, // VCC or EXEC, through the operand vccz or execz
    WSH_PORT_HARDWARE = 1 << 15,  // the register of s_getreg or s_setreg

    WSH_PORT_IN = WSH_PORT_VECTOR_IN | WSH_PORT_SCALAR_IN,
    WSH_PORT_OUT = WSH_PORT_VECTOR_OUT | WSH_PORT_SCALAR_OUT,
};

typedef struct wsh_touch {
    wsh_range range;
    uint16_t ports;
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
    WSH_IS_WIDE_STORE = 1 << 8, // it sends more than 64 bits, and reads them late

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
    WSH_IS_MESSAGE = 1 << 28,  // its result comes back as a scalar load's does
    WSH_IS_WAIT = 1 << 29,     // for a counter

    WSH_IS_MATRIX = WSH_IS_XDL | WSH_IS_SGEMM | WSH_IS_DGEMM,
    WSH_IS_MEMORY = WSH_IS_SMEM | WSH_IS_VMEM | WSH_IS_DS,
    WSH_IS_VECTOR = WSH_IS_VALU | WSH_IS_MATRIX | WSH_IS_VMEM | WSH_IS_DS,
};

// Instructions finish in order within a queue, the scalar one excepted, and in any order between queues.
typedef enum wsh_queue_id {
    WSH_QUEUE_SCALAR, // scalar loads and messages
    WSH_QUEUE_LDS,
    WSH_QUEUE_VMEM,  // vector loads, and stores too where they have no counter of their own
    WSH_QUEUE_ASYNC, // gfx1250's loads into LDS
    WSH_QUEUE_COUNT
} wsh_queue_id;

enum { WSH_MAX_TOUCHES = 16, WSH_SITE_ID_BITS = 20 };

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

    uint32_t traits;
    wsh_site *next;            // the site that ran after it last time, which spares most look-ups
    uint32_t id;               // from 1
    uint8_t instruction_class; // a wsh_class
    bool is_barrier;
    uint8_t passes; // of a matrix instruction

    // Each check's own notes.
    bool exceeds_allocation;
    uint8_t waits[WSH_QUEUE_COUNT]; // for WSH_IS_WAIT: how many requests may be left
    uint8_t dependence;             // a wsh_dependence
    uint8_t truth_table;
    uint8_t wait_states;    // the most that any rule which it opens asks for
    uint64_t opens, closes; // the wait-state rules in which it comes first, and second

    uint8_t read_count, write_count, touch_count; // the reads come first, and then the writes
    wsh_touch touches[WSH_MAX_TOUCHES];
    wsh_range operands[WSH_ROLE_COUNT];
};

WSH_INLINE wsh_opcode_id wsh_site_opcode(const wsh_site *site) { return site->inst.opcode->id; }

bool wsh_site_is_one_of(const wsh_site *site, const wsh_opcode_id *ids, size_t count);

#define WSH_SITE_IS_ONE_OF(site, ids) wsh_site_is_one_of(site, ids, WSH_COUNT(ids))

// Sets a site's traits, class and passes.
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
