#include "check/flow/constants.h"

#include <stdlib.h>

static uint32_t addressing_bits(const wsh_target *target) {
    uint32_t bits = wsh_has(target, mode_vgpr_msb) ? 0xffU << WSH_MODE_VGPR_MSB : 0;
    if (wsh_has(target, mode_vskip)) bits |= 1U << WSH_MODE_VSKIP;
    if (wsh_indexes_vgprs(target, UINT32_MAX)) bits |= 1U << WSH_MODE_GPR_IDX_EN;
    return bits;
}

void wsh_constants_start(wsh_constants *constants, const wsh_target *target) {
    *constants = (wsh_constants){0};
    constants->known[WSH_FLAT_MODE] = addressing_bits(target);
}

wsh_addressing wsh_addressing_of(const wsh_constants *constants, const wsh_site *site,
                                 wsh_addressing *doubt) {
    const uint32_t index_and_operands = 0xf0ff;
    wsh_addressing used = {site->traits & WSH_IS_VECTOR ? addressing_bits(site->inst.target) : 0, 0};
    uint32_t mode = constants->values[WSH_FLAT_MODE] & used.mode;
    if (site->traits & WSH_IS_RELATIVE)
        used.m0 = UINT32_MAX;
    else if (wsh_indexes_vgprs(site->inst.target, mode))
        used.m0 = index_and_operands;
    *doubt = (wsh_addressing){used.mode & ~constants->known[WSH_FLAT_MODE],
                              used.m0 & ~constants->known[WSH_SLOT_M0]};
    return (wsh_addressing){mode, constants->values[WSH_SLOT_M0] & used.m0};
}

static bool is_known(const wsh_constants *constants, wsh_range range) {
    if (range.first + range.count > WSH_FLAT_MODE + 1) return false;
    for (unsigned i = 0; i < range.count; i++)
        if (constants->known[range.first + i] != UINT32_MAX) return false;
    return true;
}

bool wsh_constant_pair(const wsh_constants *constants, wsh_operand operand, uint64_t *value) {
    if (operand.kind == WSH_INLINE_CONSTANT || operand.kind == WSH_LITERAL) {
        *value = operand.value;
        return true;
    }
    if (operand.kind != WSH_SCALAR || !is_known(constants, (wsh_range){operand.index, 2})) return false;
    *value = constants->values[operand.index] | (uint64_t)constants->values[operand.index + 1] << 32;
    return true;
}

static void assign(wsh_constants *constants, unsigned reg, uint32_t value, uint32_t known, bool is_address) {
    constants->values[reg] = value & known;
    constants->known[reg] = known;
    constants->is_address[reg] = is_address;
}

// Spills.

static unsigned find_spill(const wsh_constants *constants, wsh_spilled_address place) {
    unsigned i = 0;
    while (i < constants->spill_count &&
           (constants->spills[i].vgpr != place.vgpr || constants->spills[i].lane != place.lane))
        i++;
    return i;
}

static void drop_spill(wsh_constants *constants, unsigned index) {
    if (index < constants->spill_count)
        constants->spills[index] = constants->spills[--constants->spill_count];
}

// Other writes to the VGPR are not followed: compilers save and restore it whole.
static void move_lane(wsh_constants *constants, const wsh_site *site) {
    const wsh_operand lane = wsh_inst_operand(&site->inst, WSH_SRC1);
    const wsh_range to = site->operands[WSH_DST], from = site->operands[WSH_SRC0];
    if (lane.kind != WSH_INLINE_CONSTANT || !to.count) return;
    const wsh_spilled_address place = {wsh_has_lanes(to) ? to.first : from.first, lane.value, 0};
    unsigned index = find_spill(constants, place);
    if (!wsh_has_lanes(to)) {
        if (index < constants->spill_count && to.first < WSH_SLOT_NULL)
            assign(constants, to.first, constants->spills[index].value, UINT32_MAX, true);
        return;
    }
    drop_spill(constants, index);
    if (!from.count || !is_known(constants, from) || !constants->is_address[from.first]) return;
    if (constants->spill_count == WSH_MAX_SPILLED_ADDRESSES) return;
    constants->spills[constants->spill_count++] =
        (wsh_spilled_address){place.vgpr, place.lane, constants->values[from.first]};
}

bool wsh_constants_join(wsh_constants *into, const wsh_constants *from) {
    bool changed = false;
    for (unsigned reg = 0; reg <= WSH_FLAT_MODE; reg++) {
        uint32_t known = into->known[reg] & from->known[reg] & ~(into->values[reg] ^ from->values[reg]);
        changed |= known != into->known[reg];
        assign(into, reg, into->values[reg], known, into->is_address[reg]);
    }
    for (unsigned i = into->spill_count; i-- > 0;) {
        unsigned theirs = find_spill(from, into->spills[i]);
        if (theirs < from->spill_count && from->spills[theirs].value == into->spills[i].value) continue;
        drop_spill(into, i);
        changed = true;
    }
    return changed;
}

// Stepping.

static uint32_t register_of(const wsh_wave *wave, unsigned reg) {
    return reg == WSH_FLAT_SCC ? wave->scc : wave->scalars[reg];
}

// Runs it with `filler` in the bits that are not known.
static bool run(const wsh_constants *constants, const wsh_site *site, uint64_t address, uint32_t filler,
                wsh_wave *wave) {
    for (unsigned slot = 0; slot < WSH_SLOT_NULL; slot++)
        wave->scalars[slot] = constants->values[slot] | (filler & ~constants->known[slot]);
    wave->scc = constants->values[WSH_FLAT_SCC] & 1;
    wsh_set_mode(wave, constants->values[WSH_FLAT_MODE] | (filler & ~constants->known[WSH_FLAT_MODE]));
    wsh_op *op = wsh_op_new(wave, &site->inst, address);
    if (!op) return false;
    op->run(wave, op);
    free(op);
    return true;
}

// An instruction that writes MODE only moves bits, to there and to M0. So a bit of its result is known if it
// comes out the same whether those that are not known are all zeros or all ones.
static bool set_mode(wsh_constants *constants, const wsh_site *site, uint64_t address, wsh_wave *wave) {
    if (!run(constants, site, address, 0, wave)) return false;
    const uint32_t mode = wave->context.mode, m0 = wave->scalars[WSH_SLOT_M0];
    if (!run(constants, site, address, UINT32_MAX, wave)) return false;
    assign(constants, WSH_FLAT_MODE, mode, ~(mode ^ wave->context.mode), false);
    assign(constants, WSH_SLOT_M0, m0, ~(m0 ^ wave->scalars[WSH_SLOT_M0]), false);
    return true;
}

// A function's address, from the global offset table or from constant data.
static bool load_address(const wsh_constants *constants, const wsh_site *site, const wsh_module *module,
                         uint64_t *value) {
    uint64_t from;
    if (wsh_site_opcode(site) != WSH_OP_s_load_b64 || site->read_count != 1 ||
        wsh_inst_field(&site->inst, WSH_FIELD_offset) ||
        !wsh_constant_pair(constants, wsh_inst_operand(&site->inst, WSH_BASE), &from))
        return false;
    const wsh_buffer *image = module->image;
    const uint64_t offset = from - image->address;
    if (offset >= image->size || image->size - offset < sizeof *value) return false;
    const wsh_symbol *owner = wsh_module_symbol_before(module, from);
    if (offset >= image->constant_size && owner && from - owner->address < WSH_MAX(owner->size, 1))
        return false;
    memcpy(value, image->bytes + offset, sizeof *value);
    return *value >= module->code_start && *value < module->code_end;
}

static bool is_computable(const wsh_constants *constants, const wsh_site *site) {
    if (site->instruction_class != WSH_CLASS_SALU || !site->write_count) return false;
    if (site->traits & (WSH_IS_GETREG | WSH_IS_MESSAGE) ||
        wsh_site_opcode(site) == WSH_OP_s_get_shader_cycles_u64)
        return false;
    for (unsigned i = 0; i < site->read_count; i++)
        if (!is_known(constants, site->touches[i].range)) return false;
    return true;
}

bool wsh_constants_step(wsh_constants *constants, const wsh_description *instruction, uint64_t address,
                        const wsh_module *module, wsh_wave *wave) {
    const wsh_site *site = &instruction->site;
    if (instruction->writes_mode && site->instruction_class != WSH_CLASS_BRANCH)
        return set_mode(constants, site, address, wave);
    uint64_t loaded;
    const bool loads = site->traits & WSH_IS_SMEM && load_address(constants, site, module, &loaded);
    const bool computes = is_computable(constants, site);
    if (computes && !run(constants, site, address, 0, wave)) return false;

    bool is_address = wsh_site_opcode(site) == WSH_OP_s_get_pc_i64;
    const wsh_touch *writes = site->touches + site->read_count;
    for (const wsh_touch *read = site->touches; computes && read < writes; read++)
        is_address |= constants->is_address[read->range.first];
    for (const wsh_touch *write = writes; write < writes + site->write_count; write++) {
        const unsigned end = WSH_MIN(write->range.first + write->range.count, WSH_FLAT_SCC + 1);
        for (unsigned reg = write->range.first; reg < end; reg++) {
            if (loads)
                assign(constants, reg, loaded >> 32 * (reg - write->range.first), UINT32_MAX, true);
            else
                assign(constants, reg, register_of(wave, reg), computes ? UINT32_MAX : 0, is_address);
        }
    }
    if (site->traits & WSH_IS_LANE_SELECT) move_lane(constants, site);
    return true;
}
