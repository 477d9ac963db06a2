#include "emu/footprint.h"

#include <stdlib.h>

// Returns the bits of the new use, or null if there is none.
static uint32_t *add_use(wsh_footprint *footprint, wsh_direction direction, wsh_use use, uint32_t bits) {
    const bool is_read = direction == WSH_READING;
    unsigned *count = is_read ? &footprint->read_count : &footprint->write_count;
    if (!use.reg.dwords || *count == (is_read ? WSH_MAX_READS : WSH_MAX_WRITES)) return NULL;
    (is_read ? footprint->reads : footprint->writes)[*count] = use;
    uint32_t *used = (is_read ? footprint->read_bits : footprint->written_bits)[(*count)++];
    for (unsigned dword = 0; dword < WSH_MAX_USE_DWORDS; dword++)
        used[dword] = dword < use.reg.dwords ? bits : 0;
    return used;
}

static wsh_use state_use(const wsh_op *op, wsh_reg_file file, uint16_t index, wsh_type type) {
    uint16_t dwords = type == WSH_MASK ? op->inst.target->wave_size / 32 : type == WSH_B64 ? 2 : 1;
    return (wsh_use){{file, WSH_REG_WHOLE, index, dwords}, wsh_type_name(type)};
}

// src_vccz and src_execz read a mask as one number, not a bit for each lane.
static wsh_use use_of(const wsh_op *op, wsh_operand operand) {
    const wsh_type mask = op->inst.target->wave_size == 64 ? WSH_B64 : WSH_B32;
    switch (operand.kind == WSH_SPECIAL ? operand.index : -1) {
    case WSH_SCC: return state_use(op, WSH_REG_SCC, 0, WSH_B32);
    case WSH_VCCZ: return state_use(op, WSH_REG_SCALAR, WSH_SLOT_VCC, mask);
    case WSH_EXECZ: return state_use(op, WSH_REG_SCALAR, WSH_SLOT_EXEC, mask);
    default: return (wsh_use){wsh_operand_reg(operand), wsh_type_name(operand.type)};
    }
}

void wsh_add_operand(const wsh_op *op, wsh_operand operand, wsh_direction direction, uint32_t bits,
                     wsh_footprint *footprint) {
    add_use(footprint, direction, use_of(op, operand), bits);
}

static void add_role(const wsh_op *op, wsh_role role, wsh_direction direction, wsh_footprint *footprint) {
    const wsh_operand *operand = &op->operands[role];
    uint32_t *bits = add_use(footprint, direction, use_of(op, *operand), UINT32_MAX);
    for (unsigned dword = 0; bits && operand->kind != WSH_SPECIAL && dword < operand->dwords; dword++) {
        if (op->family->bits_used)
            bits[dword] = op->family->bits_used(op, role, direction, dword);
        else if (direction == WSH_READING)
            bits[dword] = wsh_bits_named(operand);
    }
}

void wsh_add_operands(const wsh_op *op, wsh_footprint *footprint) {
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++)
        add_role(op, role, role <= WSH_DST2 ? WSH_WRITING : WSH_READING, footprint);
}

void wsh_add_plain_footprint(const wsh_op *op, wsh_footprint *footprint) {
    static const struct {
        unsigned read, write;
        wsh_reg_file file;
        uint16_t index;
        wsh_type type;
    } registers[] = {
        {WSH_READS_EXEC, WSH_WRITES_EXEC, WSH_REG_SCALAR, WSH_SLOT_EXEC, WSH_MASK},
        {WSH_READS_VCC, 0, WSH_REG_SCALAR, WSH_SLOT_VCC, WSH_MASK},
        {WSH_READS_M0, WSH_WRITES_M0, WSH_REG_SCALAR, WSH_SLOT_M0, WSH_B32},
        {WSH_READS_SCC, WSH_WRITES_SCC, WSH_REG_SCC, 0, WSH_B32},
        {0, WSH_WRITES_MODE, WSH_REG_MODE, 0, WSH_B32},
    };
    wsh_add_operands(op, footprint);
    for (size_t i = 0; i < WSH_COUNT(registers); i++) {
        const wsh_use use = state_use(op, registers[i].file, registers[i].index, registers[i].type);
        if (op->implicit & registers[i].read) add_use(footprint, WSH_READING, use, UINT32_MAX);
        if (op->implicit & registers[i].write) add_use(footprint, WSH_WRITING, use, UINT32_MAX);
    }
    if (op->implicit & WSH_READS_DST) add_role(op, WSH_DST, WSH_READING, footprint);
}

void wsh_op_footprint(const wsh_op *op, uint32_t m0, wsh_footprint *footprint) {
    footprint->read_count = footprint->write_count = 0;
    footprint->keeps_lanes = op->implicit & WSH_KEEPS_LANES;
    if (op->refusal) return;
    if (op->family->add_footprint)
        op->family->add_footprint(op, m0, footprint);
    else
        wsh_add_plain_footprint(op, footprint);
}

wsh_status wsh_wave_footprint(const wsh_wave *wave, const wsh_inst *inst, wsh_footprint *footprint,
                              wsh_diag *diag) {
    wsh_op *op;
    WSH_TRY(wsh_op_for(wave, inst, &op, diag));
    wsh_footprint_now(wave, op, footprint);
    free(op);
    return WSH_OK;
}
