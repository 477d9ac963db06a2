// Following unwritten values through the ALUs, to the branches and addresses that they decide.
#include "check/checker.h"

#include <stdio.h>

#define ALL UINT64_MAX

void wsh_extent_add(wsh_extent *extent, wsh_range range) {
    const unsigned end = WSH_MIN(range.first + range.count, WSH_FLAT_COUNT);
    if (range.first >= WSH_FLAT_AGPR)
        extent->agprs = WSH_MAX(extent->agprs, end - WSH_FLAT_AGPR);
    else if (range.first >= WSH_FLAT_VGPR)
        extent->vgprs = WSH_MAX(extent->vgprs, end - WSH_FLAT_VGPR);
}

static void forget(wsh_unwritten *state, unsigned first, unsigned count) {
    memset(state->written + first, 0, count * sizeof *state->written);
    memset(state->origins + first, 0, count * sizeof *state->origins);
}

// Leaves only what the hardware or the driver sets up for every wave. A short kernel would spend most of its
// time in clearing registers that it does not have.
static void start(wsh_checker *checker, wsh_unwritten *state) {
    forget(state, 0, WSH_FLAT_VGPR + checker->named.vgprs);
    forget(state, WSH_FLAT_AGPR, checker->named.agprs);
    memset(state->loaded, 0, sizeof state->loaded);
    state->era = ++checker->eras;
    wsh_unwritten_assign(state, (wsh_range){WSH_SLOT_TTMP, WSH_SLOT_M0 - WSH_SLOT_TTMP}, ALL);
    wsh_unwritten_assign(state, (wsh_range){WSH_SLOT_EXEC, WSH_SLOT_NULL - WSH_SLOT_EXEC}, ALL);
    wsh_unwritten_assign(state, (wsh_range){WSH_FLAT_HARDWARE, WSH_FLAT_VGPR - WSH_FLAT_HARDWARE}, ALL);
}

void wsh_unwritten_start_kernel(wsh_checker *checker, wsh_unwritten *state,
                                const wsh_initial_registers *initial) {
    start(checker, state);
    for (unsigned slot = 0; slot < WSH_SLOT_NULL; slot++)
        if (initial->scalars[slot]) state->written[slot] = ALL;
    wsh_unwritten_assign(state, (wsh_range){WSH_FLAT_VGPR, initial->vgpr_count}, ALL);
}

void wsh_unwritten_start_wave(wsh_checker *checker, wsh_unwritten *state, const wsh_wave *wave) {
    checker->named = (wsh_extent){wave->target->vgpr_count, wave->target->agpr_count};
    start(checker, state);
    for (unsigned slot = 0; slot < WSH_SLOT_NULL; slot++)
        if (wave->scalars[slot]) state->written[slot] = ALL;
    if (wave->scc) state->written[WSH_FLAT_SCC] = ALL;
    static const uint32_t zeros[WSH_MAX_LANES];
    unsigned vgprs = wave->target->vgpr_count;
    for (unsigned index = 0; index < vgprs + wave->target->agpr_count; index++)
        if (memcmp(wave->vectors + index * wave->lanes, zeros, 4 * wave->lanes) != 0)
            state->written[index < vgprs ? WSH_FLAT_VGPR + index : WSH_FLAT_AGPR + index - vgprs] = ALL;
}

wsh_doubt wsh_doubt_of(const wsh_checker *checker, unsigned reg) {
    const wsh_unwritten *state = &checker->checks->unwritten;
    uint64_t mask = ~state->written[reg] & wsh_ones(reg < WSH_FLAT_VGPR ? 32 : checker->wave->lanes);
    return (wsh_doubt){mask, state->origins[reg] ? state->origins[reg] : wsh_origin_at(checker->site, reg)};
}

void wsh_set_doubt(wsh_checker *checker, unsigned reg, uint64_t lanes, wsh_doubt doubt) {
    wsh_unwritten *state = &checker->checks->unwritten;
    bool is_scalar = reg < WSH_FLAT_VGPR;
    doubt.mask &= is_scalar ? UINT32_MAX : lanes;
    if (doubt.mask && (reg == WSH_SLOT_EXEC || reg == WSH_SLOT_EXEC + 1)) {
        wsh_report_unwritten(checker, doubt.origin, "EXEC, and so decides a branch", 0);
        doubt.mask = 0;
    }
    if (state->written[reg] & doubt.mask) state->era = ++checker->eras;
    state->written[reg] = (state->written[reg] | (is_scalar ? ALL : lanes)) & ~doubt.mask;
    if (doubt.mask) state->origins[reg] = doubt.origin;
}

void wsh_report_unwritten(wsh_checker *checker, wsh_doubt_origin origin, const char *sink, uint64_t lanes) {
    const wsh_site *first = wsh_site_with_id(&checker->sites, origin & wsh_ones(WSH_SITE_ID_BITS));
    wsh_check_finding *finding =
        wsh_finding_new(checker, WSH_RULE_unwritten, first, checker->wave->index_in_group);
    if (!finding) return;
    unsigned place = origin >> WSH_SITE_ID_BITS;
    wsh_name name = place == WSH_ORIGIN_LDS       ? (wsh_name){"LDS"}
                    : place == WSH_ORIGIN_SCRATCH ? (wsh_name){"scratch"}
                                                  : wsh_range_name(checker, (wsh_range){place, 1});
    wsh_text message = wsh_text_in(finding->message, sizeof finding->message);
    wsh_text_printf(&message, "a value in %s that nothing wrote reaches %s", name.text, sink);
    if (lanes && lanes != checker->exec) wsh_text_printf(&message, " in lane %d", __builtin_ctzll(lanes));
    bool is_shared = place == WSH_ORIGIN_LDS && checker->wave_count > 1;
    snprintf(finding->fix, sizeof finding->fix, "write %s before %s reads it%s", name.text,
             wsh_inst_mnemonic(&first->inst),
             is_shared ? "; if another wave does, put a barrier between" : "");
}

// Combining doubts.

static wsh_doubt either(wsh_doubt a, wsh_doubt b) {
    return (wsh_doubt){a.mask | b.mask, a.mask ? a.origin : b.origin};
}
static wsh_doubt both(wsh_doubt a, wsh_doubt b) { return (wsh_doubt){a.mask & b.mask, b.origin}; }
static wsh_doubt within(wsh_doubt doubt, uint64_t mask) {
    return (wsh_doubt){doubt.mask & mask, doubt.origin};
}
static wsh_doubt everywhere(wsh_doubt doubt) { return (wsh_doubt){doubt.mask ? ALL : 0, doubt.origin}; }

// The bits of one or two scalar registers; a constant has none.
static wsh_doubt bits_of(const wsh_checker *checker, wsh_range range) {
    if (!range.count) return (wsh_doubt){0};
    wsh_doubt high = range.count > 1 ? wsh_doubt_of(checker, range.first + 1) : (wsh_doubt){0};
    high.mask <<= 32;
    return either(wsh_doubt_of(checker, range.first), high);
}

// The running lanes in which one dword of an operand is unwritten. For the scalar ALU that is all or none.
static wsh_doubt lanes_of(const wsh_checker *checker, wsh_range range, unsigned dword) {
    if (dword >= range.count) return (wsh_doubt){0};
    wsh_doubt doubt = wsh_doubt_of(checker, range.first + dword);
    return wsh_has_lanes(range) ? within(doubt, checker->exec) : everywhere(doubt);
}

// Compilers leave half of a wide integer or packed source unwritten when they want only half of the result.
static wsh_doubt source_doubt(const wsh_checker *checker, const wsh_touch *source) {
    if (source->ports & WSH_PORT_MASK && !(source->ports & WSH_PORT_CONSTANT))
        return bits_of(checker, source->range);
    wsh_doubt doubt = lanes_of(checker, source->range, 0);
    for (unsigned dword = 1; dword < source->range.count; dword++)
        doubt = (source->type == WSH_F64 ? either : both)(lanes_of(checker, source->range, dword), doubt);
    return doubt;
}

// A destination that is merged into, rather than added to, is no source.
static bool is_source(const wsh_site *site, const wsh_touch *touch) {
    bool merged_into = touch->type == WSH_TYPE_NONE && touch->range.first == site->operands[WSH_DST].first &&
                       site->operands[WSH_DST].count;
    return touch->ports & WSH_PORT_IN && !merged_into;
}

static wsh_doubt from_sources(const wsh_checker *checker, const wsh_site *site) {
    wsh_doubt result = {0};
    bool is_first = true;
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->touch_count; touch++) {
        if (!is_source(site, touch)) continue;
        wsh_doubt doubt = source_doubt(checker, touch);
        if (site->dependence == WSH_FROM_OTHER_LANES && checker->exec & ~doubt.mask) doubt.mask = 0;
        result = site->dependence == WSH_FROM_ALL && !is_first ? both(doubt, result) : either(result, doubt);
        is_first = false;
    }
    return result;
}

static uint64_t mask_in(const wsh_checker *checker, wsh_range range) {
    return range.first < WSH_SLOT_NULL ? wsh_get_mask(checker->wave, range.first) : 0;
}

static wsh_doubt selected(const wsh_checker *checker, const wsh_site *site, unsigned dword) {
    // A dual-issue half has no operand for its VCC.
    wsh_range mask = site->operands[WSH_SRC2].count ? site->operands[WSH_SRC2] : (wsh_range){WSH_SLOT_VCC, 1};
    uint64_t picks_src1 = mask_in(checker, mask);
    wsh_doubt src0 = within(lanes_of(checker, site->operands[WSH_SRC0], dword), ~picks_src1);
    wsh_doubt src1 = within(lanes_of(checker, site->operands[WSH_SRC1], dword), picks_src1);
    return either(within(bits_of(checker, mask), checker->exec), either(src0, src1));
}

// The result of an instruction that treats all its destinations alike, a dword for each of the first two.
typedef struct outcome {
    wsh_doubt dwords[2];
} outcome;

static outcome outcome_of(const wsh_checker *checker, const wsh_site *site) {
    wsh_range source = site->operands[WSH_SRC0];
    wsh_doubt doubt = {0};
    switch (site->dependence) {
    case WSH_FROM_COPY: return (outcome){{lanes_of(checker, source, 0), lanes_of(checker, source, 1)}};
    case WSH_FROM_SELECT: doubt = selected(checker, site, 0); break;
    case WSH_FROM_NOTHING: break;
    default: doubt = from_sources(checker, site);
    }
    return (outcome){{doubt, doubt}};
}

static void write_outcome(wsh_checker *checker, const wsh_site *site, outcome result) {
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->touch_count; touch++) {
        if (!(touch->ports & WSH_PORT_OUT)) continue;
        bool is_lane_mask =
            site->traits & WSH_IS_VALU && (touch->type == WSH_MASK || touch->range.first == WSH_SLOT_EXEC);
        for (unsigned dword = 0; dword < touch->range.count; dword++) {
            wsh_doubt doubt = result.dwords[dword > 0];
            uint64_t lanes = checker->exec;
            if (is_lane_mask)
                doubt.mask = (doubt.mask & lanes) >> 32 * dword;
            else if (!wsh_has_lanes(touch->range))
                doubt = everywhere(doubt);
            else if (touch->halves != WSH_BOTH_HALVES) // either half makes the register a written one
                doubt.mask &= wsh_doubt_of(checker, touch->range.first).mask;
            wsh_set_doubt(checker, touch->range.first + dword, lanes, doubt);
        }
    }
}

// The scalar ALU's work on lane masks. Compilers merge a mask into an unwritten one lane by lane.

static void write_bits(wsh_checker *checker, wsh_range range, wsh_doubt doubt) {
    for (unsigned dword = 0; dword < range.count; dword++)
        wsh_set_doubt(checker, range.first + dword, ALL, (wsh_doubt){doubt.mask >> 32 * dword, doubt.origin});
}

static void follow_logic(wsh_checker *checker, const wsh_op *op) {
    const wsh_site *site = checker->site;
    bool on_exec = op->implicit & WSH_WRITES_EXEC;
    wsh_range result = site->operands[WSH_DST];
    if (on_exec) result = (wsh_range){WSH_SLOT_EXEC, op->operands[WSH_DST].dwords};
    wsh_doubt a = bits_of(checker, site->operands[WSH_SRC0]), b = bits_of(checker, site->operands[WSH_SRC1]);
    uint64_t a_value = wsh_read_operand(checker->wave, &op->operands[WSH_SRC0], 0);
    uint64_t b_value = on_exec ? wsh_get_pair(checker->wave, WSH_SLOT_EXEC)
                               : wsh_read_operand(checker->wave, &op->operands[WSH_SRC1], 0);
    uint64_t may_be[2] = {0, 0};
    for (unsigned row = 0; row < 4; row++)
        may_be[site->truth_table >> row & 1] |=
            (a.mask | (row & 2 ? a_value : ~a_value)) & (b.mask | (row & 1 ? b_value : ~b_value));
    uint64_t width = wsh_ones(32 * op->operands[WSH_DST].dwords);
    wsh_doubt doubt = {may_be[0] & may_be[1] & width, either(a, b).origin};
    write_bits(checker, result, doubt);
    if (on_exec) write_bits(checker, site->operands[WSH_DST], (wsh_doubt){0});
    bool surely_nonzero = may_be[1] & ~may_be[0] & width;
    if (op->implicit & WSH_WRITES_SCC)
        wsh_set_doubt(checker, WSH_FLAT_SCC, ALL,
                      surely_nonzero || on_exec ? (wsh_doubt){0} : everywhere(doubt));
}

static void follow_scalar_select(wsh_checker *checker) {
    const wsh_site *site = checker->site;
    wsh_doubt picked = bits_of(checker, site->operands[checker->wave->scc ? WSH_SRC0 : WSH_SRC1]);
    write_bits(checker, site->operands[WSH_DST],
               either(everywhere(wsh_doubt_of(checker, WSH_FLAT_SCC)), picked));
}

// Spills of scalar registers to the lanes of a vector one.

static uint64_t named_lane(const wsh_checker *checker, const wsh_op *op) {
    const wsh_wave *wave = checker->wave;
    if (op->operands[WSH_SRC1].kind == WSH_ABSENT) return checker->exec ? checker->exec & -checker->exec : 1;
    return UINT64_C(1) << wsh_read_operand(wave, &op->operands[WSH_SRC1], 0) % wave->lanes;
}

static void follow_lane_read(wsh_checker *checker, const wsh_op *op) {
    const wsh_range *operands = checker->site->operands;
    wsh_doubt doubt =
        operands[WSH_SRC0].count ? wsh_doubt_of(checker, operands[WSH_SRC0].first) : (wsh_doubt){0};
    write_bits(checker, operands[WSH_DST], everywhere(within(doubt, named_lane(checker, op))));
}

// A lane has room for one bit of doubt, so a mask that is partly written comes back written.
static void follow_lane_write(wsh_checker *checker, const wsh_op *op) {
    wsh_doubt doubt = bits_of(checker, checker->site->operands[WSH_SRC0]);
    doubt.mask = doubt.mask == UINT32_MAX ? ALL : 0;
    wsh_set_doubt(checker, checker->site->operands[WSH_DST].first, named_lane(checker, op), doubt);
}

static void check_address(wsh_checker *checker) {
    const wsh_site *site = checker->site;
    if (site->traits & WSH_IS_VECTOR && !checker->exec) return;
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->read_count; touch++) {
        if (!(touch->ports & (WSH_PORT_ADDRESS | WSH_PORT_M0))) continue;
        for (unsigned dword = 0; dword < touch->range.count; dword++) {
            wsh_doubt doubt = wsh_doubt_of(checker, touch->range.first + dword);
            bool is_vector = wsh_has_lanes(touch->range);
            if (is_vector) doubt.mask &= checker->exec;
            if (doubt.mask)
                wsh_report_unwritten(checker, doubt.origin, "an address", is_vector ? doubt.mask : 0);
        }
    }
}

static void check_branch(wsh_checker *checker) {
    const wsh_site *site = checker->site;
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->touch_count; touch++) {
        wsh_doubt doubt = touch->ports & WSH_PORT_SCALAR_IN ? bits_of(checker, touch->range) : (wsh_doubt){0};
        bool decided = touch->ports & WSH_PORT_MASK && mask_in(checker, touch->range) & ~doubt.mask;
        if (doubt.mask && !decided) wsh_report_unwritten(checker, doubt.origin, "a branch", 0);
    }
    write_outcome(checker, site, (outcome){0});
}

static void follow(wsh_checker *checker, const wsh_op *op) {
    const wsh_site *site = checker->site;
    if (site->instruction_class == WSH_CLASS_BRANCH) {
        check_branch(checker);
    } else if (site->halves[0]) {
        outcome x = outcome_of(checker, site->halves[0]), y = outcome_of(checker, site->halves[1]);
        write_outcome(checker, site->halves[0], x);
        write_outcome(checker, site->halves[1], y);
    } else if (site->dependence == WSH_FROM_LOGIC) {
        follow_logic(checker, op);
    } else if (site->dependence == WSH_FROM_SELECT && site->traits & WSH_IS_SALU) {
        follow_scalar_select(checker);
    } else {
        write_outcome(checker, site, outcome_of(checker, site));
    }
}

// Nearly every instruction reads only written values.
WSH_INLINE bool reads_written(const wsh_checker *checker) {
    const wsh_site *site = checker->site;
    const uint64_t *written = checker->checks->unwritten.written;
    uint64_t missing = 0;
    for (const wsh_touch *touch = site->touches; touch < site->touches + site->read_count; touch++) {
        uint64_t common = ALL;
        for (unsigned i = 0; i < touch->range.count; i++) common &= written[touch->range.first + i];
        missing |= ~common & (wsh_has_lanes(touch->range) ? checker->exec : ALL);
    }
    return !missing;
}

bool wsh_unwritten_before(wsh_checker *checker, const wsh_op *op) {
    const wsh_site *site = checker->site;
    if (site->dependence == WSH_FROM_READ_LANE) {
        follow_lane_read(checker, op);
    } else if (site->dependence == WSH_FROM_WRITE_LANE) {
        follow_lane_write(checker, op);
    } else if (reads_written(checker)) {
        const unsigned writes = site->dependence == WSH_FROM_MEMORY ? 0 : site->write_count;
        for (unsigned i = site->read_count; i < site->read_count + writes; i++)
            wsh_unwritten_assign(&checker->checks->unwritten, site->touches[i].range, checker->exec);
        return true;
    } else if (site->dependence == WSH_FROM_MEMORY) {
        check_address(checker);
    } else {
        follow(checker, op);
    }
    return false;
}

// Returns false if there is no room.
static bool list_registers(const wsh_touch *touches, unsigned count, bool have_lanes, uint16_t *list,
                           size_t room) {
    size_t length = 0;
    for (const wsh_touch *touch = touches; touch < touches + count; touch++) {
        if (wsh_has_lanes(touch->range) != have_lanes) continue;
        if (length + touch->range.count > room) return false;
        for (unsigned i = 0; i < touch->range.count; i++) list[length++] = touch->range.first + i;
    }
    while (length < room) list[length++] = WSH_FLAT_HARDWARE;
    return true;
}

bool wsh_brief_uses_of(const wsh_site *site, wsh_brief_uses *uses) {
    if (site->dependence == WSH_FROM_READ_LANE || site->dependence == WSH_FROM_WRITE_LANE) return false;
    const wsh_touch *reads = site->touches, *writes = reads + site->read_count;
    const unsigned read_count = site->read_count,
                   write_count = site->dependence == WSH_FROM_MEMORY ? 0 : site->write_count;
    return list_registers(reads, read_count, true, uses->vector_reads, WSH_COUNT(uses->vector_reads)) &&
           list_registers(reads, read_count, false, uses->scalar_reads, WSH_COUNT(uses->scalar_reads)) &&
           list_registers(writes, write_count, true, uses->vector_writes, WSH_COUNT(uses->vector_writes)) &&
           list_registers(writes, write_count, false, uses->scalar_writes, WSH_COUNT(uses->scalar_writes));
}
