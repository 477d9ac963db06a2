// The wave's own state: hardware registers, MODE, and registers that are indexed through M0.
#include "emu/salu/salu.h"
#include "isa/hwreg.h"

// From the tables of hardware registers in RDNA3 3.4 and CDNA5 3.4.
enum {
    STATUS_SCC = 0,
    STATUS_EXECZ = 9,
    STATUS_VCCZ = 10,
    STATUS_IN_GROUP = 11,
    STATUS_VALID = 16,
    STATUS_WAVE64 = 29,
    STATE_PRIV_SCC = 9
};

static wsh_hwreg field_of(const wsh_op *op) { return wsh_hwreg_of(wsh_salu(op)->immediate); }

static uint32_t status(const wsh_wave *wave) {
    const bool has_state_priv = wsh_has(wave->target, hwreg_state_priv);
    uint32_t bits = 1U << STATUS_VALID;
    if (wave->scc && !has_state_priv) bits |= 1U << STATUS_SCC;
    if (!wsh_exec(wave)) bits |= 1U << STATUS_EXECZ;
    if (!wsh_get_mask(wave, WSH_SLOT_VCC)) bits |= 1U << STATUS_VCCZ;
    if (wave->group->wave_count > 1) bits |= 1U << STATUS_IN_GROUP;
    if (wave->lanes == 64 && wsh_has(wave->target, status_has_wave64)) bits |= 1U << STATUS_WAVE64;
    return bits;
}

static uint32_t hardware_register(const wsh_wave *wave, unsigned id) {
    const wsh_target *target = wave->target;
    if (id == WSH_HWREG_MODE) return wave->context.mode;
    if (id == WSH_HWREG_STATUS) return status(wave);
    if (id == WSH_HWREG_STATE_PRIV && wsh_has(target, hwreg_state_priv))
        return (uint32_t)wave->scc << STATE_PRIV_SCC;
    if (id == WSH_HWREG_MEM_BASES && wsh_has(target, hwreg_mem_bases))
        return WSH_SHARED_APERTURE >> 48 << 16 | WSH_PRIVATE_APERTURE >> 48;
    if (id == WSH_HWREG_CYCLES && wsh_has(target, hwreg_cycles_20)) return wsh_extract(wave->steps, 0, 20);
    if (id == WSH_HWREG_CYCLES && wsh_has(target, hwreg_cycles_64)) return (uint32_t)wave->steps;
    if (id == WSH_HWREG_CYCLES_HI && wsh_has(target, hwreg_cycles_64)) return wave->steps >> 32;
    return wave->hardware_registers[id];
}

static wsh_flow get_register(wsh_wave *wave, const wsh_op *op) {
    wsh_hwreg field = field_of(op);
    return wsh_salu_write(wave, op, wsh_extract(hardware_register(wave, field.id), field.offset, field.size));
}

static wsh_flow set_mode(wsh_wave *wave, const wsh_op *op, uint32_t mode) {
    if (!wsh_has(wave->target, mode_ieee)) mode &= ~(1U << WSH_MODE_DX10_CLAMP | 1U << WSH_MODE_IEEE);
    if (!wsh_has(wave->target, mode_fp16_ovfl)) mode &= ~(1U << WSH_MODE_FP16_OVFL);
    return wsh_salu_set_mode(wave, op, mode);
}

static wsh_flow set_mode_field(wsh_wave *wave, const wsh_op *op, unsigned low, unsigned width,
                               uint32_t value) {
    return set_mode(wave, op, (uint32_t)wsh_deposit(wave->context.mode, low, width, value));
}

static uint32_t mode_by_manual(const wsh_wave *wave, const wsh_op *op) {
    wsh_hwreg field = field_of(op);
    return (uint32_t)wsh_deposit(wave->context.mode, field.offset, field.size, wsh_salu_word(wave, op, 1));
}

// The erratum takes the MSBs from their own place in the value, whatever the field's offset and size. LLVM's
// kernels set their first MSBs in that way (its feature setreg-vgpr-msb-fixup).
static uint32_t mode_written(const wsh_wave *wave, const wsh_op *op) {
    uint32_t mode = mode_by_manual(wave, op), value = wsh_salu_word(wave, op, 1);
    if (!wsh_has(wave->target, setreg_writes_vgpr_msb)) return mode;
    return (uint32_t)wsh_deposit(mode, WSH_MODE_VGPR_MSB, 8, value >> WSH_MODE_VGPR_MSB);
}

static wsh_flow set_register(wsh_wave *wave, const wsh_op *op) {
    wsh_hwreg field = field_of(op);
    if (field.id == WSH_HWREG_MODE) return set_mode(wave, op, mode_written(wave, op));
    uint32_t value = wsh_salu_word(wave, op, 1);
    uint32_t *stored = &wave->hardware_registers[field.id];
    *stored = (uint32_t)wsh_deposit(*stored, field.offset, field.size, value);
    return WSH_FLOW_NEXT;
}

static void note_clock(wsh_salu_op *op) {
    op->base.implicit |= WSH_READS_STEPS;
    wsh_assume(&op->base, "the clock counts this wave's instructions");
}

// The bits of a register that follow from the wave's state, the clock aside.
static uint32_t modelled_bits(const wsh_target *target, unsigned id) {
    enum { FLAGS = 1 << STATUS_EXECZ | 1 << STATUS_VCCZ | 1 << STATUS_IN_GROUP | 1 << STATUS_VALID };
    bool has_state_priv = wsh_has(target, hwreg_state_priv);
    if (id == WSH_HWREG_MODE || (id == WSH_HWREG_MEM_BASES && wsh_has(target, hwreg_mem_bases)))
        return UINT32_MAX;
    if (id == WSH_HWREG_STATUS)
        return FLAGS | (has_state_priv ? 0 : 1U << STATUS_SCC) |
               (wsh_has(target, status_has_wave64) ? 1U << STATUS_WAVE64 : 0);
    if (id == WSH_HWREG_IB_STS2 && wsh_has(target, clusters))
        return 0xf << WSH_IB_STS2_CLUSTER_ID | 0xf << WSH_IB_STS2_RANK;
    return id == WSH_HWREG_STATE_PRIV && has_state_priv ? 1U << STATE_PRIV_SCC : 0;
}

static void note_register(wsh_salu_op *op) {
    wsh_assume(&op->base,
               "beyond MODE, the flags in STATUS, the apertures and the clock, a hardware register "
               "holds zero or what was last written to it");
}

static void prepare_get_register(wsh_salu_op *op) {
    const wsh_target *target = op->base.inst.target;
    wsh_hwreg field = field_of(&op->base);
    bool has_both_words = wsh_has(target, hwreg_cycles_64),
         has_clock = has_both_words || wsh_has(target, hwreg_cycles_20);
    if ((field.id == WSH_HWREG_CYCLES && has_clock) || (field.id == WSH_HWREG_CYCLES_HI && has_both_words))
        note_clock(op);
    else if (wsh_extract(~modelled_bits(target, field.id), field.offset, field.size))
        note_register(op);
}

static bool writes_msbs_by_erratum(const wsh_wave *wave, const wsh_op *op) {
    return mode_written(wave, op) != mode_by_manual(wave, op);
}

static void prepare_set_register(wsh_salu_op *op) {
    wsh_op *base = &op->base;
    if (field_of(base).id != WSH_HWREG_MODE) {
        note_register(op);
        return;
    }
    base->implicit |= WSH_WRITES_MODE;
    // LLVM relies on the erratum only where the value is a constant.
    wsh_basis basis =
        base->inst.opcode->id == WSH_OP_s_setreg_imm32_b32 ? WSH_BASIS_MANUAL : WSH_BASIS_ASSUMED;
    if (wsh_has(base->inst.target, setreg_writes_vgpr_msb))
        wsh_add_caveat(base, basis,
                       "the VGPR MSBs become bits 19:12 of the value, by an erratum that LLVM describes",
                       writes_msbs_by_erratum);
}

static wsh_flow read_clock(wsh_wave *wave, const wsh_op *op) { return wsh_salu_write(wave, op, wave->steps); }

static void prepare_message(wsh_salu_op *op) {
    enum { GET_REALTIME = 131 };
    if (op->sources[0].constant == GET_REALTIME)
        note_clock(op);
    else
        wsh_not_emulated(&op->base, "its answer comes from the driver or the graphics pipeline");
}

static wsh_flow allocate_vgprs(wsh_wave *wave, const wsh_op *op) {
    (void)op;
    wave->scc = true;
    return WSH_FLOW_NEXT;
}

static wsh_flow set_rounding(wsh_wave *wave, const wsh_op *op) {
    return set_mode_field(wave, op, WSH_MODE_ROUND_32, 4, wsh_salu(op)->immediate);
}

static wsh_flow set_denormals(wsh_wave *wave, const wsh_op *op) {
    return set_mode_field(wave, op, WSH_MODE_DENORM_32, 4, wsh_salu(op)->immediate);
}

static wsh_flow set_vector_skip(wsh_wave *wave, const wsh_op *op) {
    return set_mode_field(wave, op, WSH_MODE_VSKIP, 1,
                          wsh_salu_word(wave, op, 0) >> (wsh_salu_word(wave, op, 1) & 31));
}

// CDNA5 3.3.2.3: the immediate has the destination's two bits last, and MODE has them first.
static wsh_flow set_vgpr_high_bits(wsh_wave *wave, const wsh_op *op) {
    uint32_t bits = wsh_salu(op)->immediate;
    return set_mode_field(wave, op, WSH_MODE_VGPR_MSB, 8, bits << 2 | wsh_extract(bits, 6, 2));
}

// The indexing mode of gfx8 and gfx9 keeps its index, and the operands that it applies to, in M0.
static void set_index(wsh_wave *wave, uint32_t index) {
    wave->scalars[WSH_SLOT_M0] = wsh_deposit(wave->scalars[WSH_SLOT_M0], 0, 8, index);
}

static void set_indexed_operands(wsh_wave *wave, uint32_t operands) {
    wave->scalars[WSH_SLOT_M0] = wsh_deposit(wave->scalars[WSH_SLOT_M0], 12, 4, operands);
}

static wsh_flow start_indexing(wsh_wave *wave, const wsh_op *op) {
    set_index(wave, wsh_salu_word(wave, op, 0));
    set_indexed_operands(wave, wsh_salu_word(wave, op, 1));
    return set_mode_field(wave, op, WSH_MODE_GPR_IDX_EN, 1, 1);
}

static wsh_flow stop_indexing(wsh_wave *wave, const wsh_op *op) {
    return set_mode_field(wave, op, WSH_MODE_GPR_IDX_EN, 1, 0);
}

static wsh_flow change_index(wsh_wave *wave, const wsh_op *op) {
    set_index(wave, wsh_salu_word(wave, op, 0));
    return wsh_salu_set_mode(wave, op, wave->context.mode);
}

static wsh_flow change_indexed_operands(wsh_wave *wave, const wsh_op *op) {
    set_indexed_operands(wave, wsh_salu(op)->immediate);
    return wsh_salu_set_mode(wave, op, wave->context.mode);
}

// An index may not leave the SGPRs and VCC, or the trap temporaries (RDNA3 3.3.1.4). That of a pair loses
// its lowest bit (RDNA3 3.3.1.3).
static wsh_operand displaced(wsh_operand operand, uint32_t offset) {
    if (operand.dwords == 2) offset &= ~1U;
    if (operand.kind != WSH_SCALAR || offset == 0) return operand;
    uint64_t end = operand.index < WSH_SLOT_TTMP ? WSH_SLOT_TTMP : WSH_SLOT_M0;
    if ((uint64_t)operand.index + offset + operand.dwords > end) operand.kind = WSH_ABSENT;
    operand.index += offset;
    return operand;
}

wsh_op wsh_salu_displaced(const wsh_op *op, uint32_t m0) {
    if (!wsh_trait(&op->inst, relative)) return *op;
    const wsh_indexes indexes = wsh_indexes_in_m0(m0, wsh_salu(op)->row->indexing);
    wsh_op moved = *op;
    moved.operands[WSH_DST] = displaced(op->operands[WSH_DST], indexes.destination);
    moved.operands[WSH_SRC0] = displaced(op->operands[WSH_SRC0], indexes.source);
    return moved;
}

static wsh_flow move_relative(wsh_wave *wave, const wsh_op *op) {
    const wsh_op moved = wsh_salu_displaced(op, wave->scalars[WSH_SLOT_M0]);
    const wsh_operand destination = moved.operands[WSH_DST], source = moved.operands[WSH_SRC0];
    uint64_t value = wsh_read_operand(wave, &source, 0);
    if (source.kind == WSH_ABSENT && !wsh_has(wave->target, stray_sgpr_reads_zero))
        value = wsh_get_pair(wave, 0);
    if (destination.kind != WSH_SCALAR) return WSH_FLOW_NEXT;
    wave->scalars[destination.index] = (uint32_t)value;
    if (destination.dwords == 2) wsh_set_pair(wave, destination.index, value);
    return WSH_FLOW_NEXT;
}

#define CHANGES_M0 (WSH_READS_M0 | WSH_WRITES_M0)
#define RELATIVE(how) move_relative, "a", .implicit = WSH_READS_M0, .indexing = (how)

const wsh_salu_row wsh_salu_state_rows[] = {
    {WSH_OP_s_getreg_b32, get_register, "the field that a names", .prepare = prepare_get_register},
    {WSH_OP_s_setreg_b32, set_register, "put b in the field that a names", .prepare = prepare_set_register},
    {WSH_OP_s_setreg_imm32_b32, set_register, "put b in the field that a names",
     .prepare = prepare_set_register},
    {WSH_OP_s_get_shader_cycles_u64, read_clock, "the clock", .prepare = note_clock},
    {WSH_OP_s_sendmsg_rtn_b32, read_clock, "the clock", .prepare = prepare_message},
    {WSH_OP_s_sendmsg_rtn_b64, read_clock, "the clock", .prepare = prepare_message},
    {WSH_OP_s_alloc_vgpr, allocate_vgprs, "allocate a VGPRs", .implicit = WSH_WRITES_SCC},

    {WSH_OP_s_round_mode, set_rounding, "MODE.FP_ROUND = a", .implicit = WSH_WRITES_MODE},
    {WSH_OP_s_denorm_mode, set_denormals, "MODE.FP_DENORM = a", .implicit = WSH_WRITES_MODE},
    {WSH_OP_s_setvskip, set_vector_skip, "MODE.VSKIP = bit b of a", .implicit = WSH_WRITES_MODE},
    {WSH_OP_s_set_vgpr_msb, set_vgpr_high_bits, "high bits of src0, src1, src2 and dst = a",
     .implicit = WSH_WRITES_MODE},

    {WSH_OP_s_set_gpr_idx_on, start_indexing, "index the operands b by a",
     .implicit = CHANGES_M0 | WSH_WRITES_MODE},
    {WSH_OP_s_set_gpr_idx_off, stop_indexing, "MODE.GPR_IDX_EN = 0", .implicit = WSH_WRITES_MODE},
    {WSH_OP_s_set_gpr_idx_idx, change_index, "m0[7:0] = a", .implicit = CHANGES_M0},
    {WSH_OP_s_set_gpr_idx_mode, change_indexed_operands, "m0[15:12] = a", .implicit = CHANGES_M0},

    {WSH_OP_s_movrels_b32, RELATIVE(WSH_INDEXES_SOURCE)},
    {WSH_OP_s_movrels_b64, RELATIVE(WSH_INDEXES_SOURCE)},
    {WSH_OP_s_movreld_b32, RELATIVE(WSH_INDEXES_DESTINATION)},
    {WSH_OP_s_movreld_b64, RELATIVE(WSH_INDEXES_DESTINATION)},
    {WSH_OP_s_movrelsd_2_b32, RELATIVE(WSH_INDEXES_EACH)},
    {0},
};
