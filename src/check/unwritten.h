// Values that nothing wrote. Reading one is harmless, as compilers copy and spill them freely; so each is
// followed, by lane in vector registers and by bit in scalar ones, until it decides something.
// Where following it exactly would take the opcode's arithmetic, the result gets the benefit of the doubt.
#ifndef WSH_CHECK_UNWRITTEN_H
#define WSH_CHECK_UNWRITTEN_H

#include "check/site.h"
#include "runtime/dispatch.h"

// Where an unwritten value entered the program: the site that first read it, and from where. In a register, 0
// means that it has not been read yet; in memory, that nothing has been stored there.
typedef uint32_t wsh_doubt_origin;

enum { WSH_ORIGIN_LDS = WSH_FLAT_COUNT, WSH_ORIGIN_SCRATCH };

#define WSH_ORIGIN_NONE UINT32_MAX // in memory: the value is a written one

WSH_INLINE wsh_doubt_origin wsh_origin_at(const wsh_site *site, unsigned place) {
    return place << WSH_SITE_ID_BITS | site->id;
}

// The unwritten lanes or bits of a value.
typedef struct wsh_doubt {
    uint64_t mask;
    wsh_doubt_origin origin;
} wsh_doubt;

typedef struct wsh_unwritten {
    uint64_t written[WSH_FLAT_COUNT]; // a scalar register's upper 32 bits are set with its first write
    wsh_doubt_origin origins[WSH_FLAT_COUNT];
    wsh_doubt loaded[WSH_MAX_ACCESS_DWORDS]; // by the running instruction
    bool has_loaded_doubt;
    uint64_t era; // of wsh_settled
} wsh_unwritten;

// How many vector registers of each file are in use.
typedef struct wsh_extent {
    unsigned vgprs, agprs;
} wsh_extent;

void wsh_extent_add(wsh_extent *extent, wsh_range range);

// Each starts a wave of the checker afresh, with the registers that a kernel gets or that are not zero.
void wsh_unwritten_start_kernel(wsh_checker *checker, wsh_unwritten *state,
                                const wsh_initial_registers *initial);
void wsh_unwritten_start_wave(wsh_checker *checker, wsh_unwritten *state, const wsh_wave *wave);

WSH_INLINE void wsh_unwritten_assign(wsh_unwritten *state, wsh_range range, uint64_t lanes) {
    if (!wsh_has_lanes(range)) lanes = UINT64_MAX;
    for (unsigned i = 0; i < range.count; i++) state->written[range.first + i] |= lanes;
}

void wsh_unwritten_prepare(wsh_checker *checker, wsh_site *site);

// Returns whether all that the instruction reads is written, and so will be all that it writes but by a load.
bool wsh_unwritten_before(wsh_checker *checker, const wsh_op *op);

// The registers of most sites, in lists of a fixed length, so that the usual case of that takes no branch. A
// register that is always written fills them up.
typedef struct wsh_brief_uses {
    uint16_t vector_reads[4], scalar_reads[4], vector_writes[2], scalar_writes[2];
} wsh_brief_uses;

// Returns false if the site has too many, or is followed in a way of its own.
bool wsh_brief_uses_of(const wsh_site *site, wsh_brief_uses *uses);

// Does what wsh_unwritten_before does if that would return true, and else nothing.
WSH_INLINE bool wsh_unwritten_pass(wsh_unwritten *state, const wsh_brief_uses *uses, uint64_t exec) {
    uint64_t *written = state->written;
    const uint16_t *vectors = uses->vector_reads, *scalars = uses->scalar_reads;
    const uint64_t lanes =
        written[vectors[0]] & written[vectors[1]] & written[vectors[2]] & written[vectors[3]];
    const uint64_t bits =
        written[scalars[0]] & written[scalars[1]] & written[scalars[2]] & written[scalars[3]];
    if (exec & ~lanes || ~bits) return false;
    for (size_t i = 0; i < WSH_COUNT(uses->vector_writes); i++) written[uses->vector_writes[i]] |= exec;
    for (size_t i = 0; i < WSH_COUNT(uses->scalar_writes); i++) written[uses->scalar_writes[i]] = UINT64_MAX;
    return true;
}

// The lanes of one wave for which wsh_unwritten_before has returned true at one site. It stays so, and there
// is nothing more to follow there, until the wave's era ends: when a written register gets an unwritten
// value. No two waves share an era.
typedef struct wsh_settled {
    uint64_t era, lanes;
} wsh_settled;

void wsh_unwritten_access(wsh_checker *checker, const wsh_access *access);
void wsh_unwritten_after_load(wsh_checker *checker);

// Between the files of this check.

// How an instruction's result depends on its sources.
typedef enum wsh_dependence {
    WSH_FROM_ANY,     // it is unwritten where any source is
    WSH_FROM_ALL,     // only where all are: it takes a part of each, and the other parts may be left out
    WSH_FROM_NOTHING, // as in x ^ x
    WSH_FROM_OTHER_LANES,
    WSH_FROM_COPY,   // dword by dword
    WSH_FROM_SELECT, // from the source that a mask or SCC picks
    WSH_FROM_LOGIC,  // bit by bit, as the site's truth table says
    WSH_FROM_READ_LANE,
    WSH_FROM_WRITE_LANE,
    WSH_FROM_MEMORY,
} wsh_dependence;

// The doubt of one register as the running instruction reads it.
wsh_doubt wsh_doubt_of(const wsh_checker *checker, unsigned reg);

// Gives these lanes of a vector register, or the whole of a scalar one, a new value.
void wsh_set_doubt(wsh_checker *checker, unsigned reg, uint64_t lanes, wsh_doubt doubt);

// `sink` completes "reaches ...". `lanes` are those affected, or 0 for a scalar.
void wsh_report_unwritten(wsh_checker *checker, wsh_doubt_origin origin, const char *sink, uint64_t lanes);

#endif
