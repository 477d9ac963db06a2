// The registers that an op reads and writes.
#include "emu/op.h"

#include <stdlib.h>

static void add_use(wsh_use *uses, unsigned *count, size_t capacity, wsh_use use) {
    if (use.reg.dwords && *count < capacity) uses[(*count)++] = use;
}

static void add_read(wsh_footprint *footprint, wsh_use use) {
    add_use(footprint->reads, &footprint->read_count, WSH_COUNT(footprint->reads), use);
}

static void add_write(wsh_footprint *footprint, wsh_use use) {
    add_use(footprint->writes, &footprint->write_count, WSH_COUNT(footprint->writes), use);
}

static wsh_use use_of(wsh_operand operand) {
    return (wsh_use){wsh_operand_reg(operand), wsh_type_name(operand.type)};
}

static wsh_use state_use(const wsh_wave *wave, wsh_reg_file file, uint16_t index, wsh_type type) {
    uint16_t dwords = type == WSH_MASK ? wave->lanes / 32 : type == WSH_B64 ? 2 : 1;
    return (wsh_use){{file, WSH_REG_WHOLE, index, dwords}, wsh_type_name(type)};
}

// src_vccz and src_execz read a mask as one number, not a bit for each lane.
static wsh_use source_use(const wsh_wave *wave, wsh_operand operand) {
    if (operand.kind != WSH_SPECIAL) return use_of(operand);
    wsh_type mask = wave->lanes == 64 ? WSH_B64 : WSH_B32;
    switch (operand.index) {
    case WSH_SCC: return state_use(wave, WSH_REG_SCC, 0, WSH_B32);
    case WSH_VCCZ: return state_use(wave, WSH_REG_SCALAR, WSH_SLOT_VCC, mask);
    case WSH_EXECZ: return state_use(wave, WSH_REG_SCALAR, WSH_SLOT_EXEC, mask);
    default: return use_of(operand);
    }
}

void wsh_footprint_read(const wsh_wave *wave, wsh_footprint *footprint, wsh_operand operand) {
    add_read(footprint, source_use(wave, operand));
}

void wsh_footprint_write(wsh_footprint *footprint, wsh_operand operand) {
    add_write(footprint, use_of(operand));
}

static void add_implicit(const wsh_wave *wave, const wsh_op *op, wsh_footprint *footprint) {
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
    for (size_t i = 0; i < WSH_COUNT(registers); i++) {
        wsh_use use = state_use(wave, registers[i].file, registers[i].index, registers[i].type);
        if (op->implicit & registers[i].read) add_read(footprint, use);
        if (op->implicit & registers[i].write) add_write(footprint, use);
    }
    if (op->implicit & WSH_READS_DST) wsh_footprint_read(wave, footprint, op->operands[WSH_DST]);
}

void wsh_plain_footprint(const wsh_wave *wave, const wsh_op *op, wsh_footprint *footprint) {
    footprint->read_count = footprint->write_count = 0;
    if (op->refusal) return;
    wsh_footprint_write(footprint, op->operands[WSH_DST]);
    wsh_footprint_write(footprint, op->operands[WSH_DST2]);
    for (wsh_role role = WSH_SRC0; role < WSH_ROLE_COUNT; role++)
        wsh_footprint_read(wave, footprint, op->operands[role]);
    add_implicit(wave, op, footprint);
}

void wsh_op_footprint(const wsh_wave *wave, const wsh_op *op, wsh_footprint *footprint) {
    wsh_plain_footprint(wave, op, footprint);
    if (!op->refusal && op->family->adjust_footprint) op->family->adjust_footprint(wave, op, footprint);
}

wsh_status wsh_wave_footprint(const wsh_wave *wave, const wsh_inst *inst, wsh_footprint *footprint,
                              wsh_diag *diag) {
    wsh_op *op;
    WSH_TRY(wsh_op_for(wave, inst, &op, diag));
    wsh_op_footprint(wave, op, footprint);
    free(op);
    return WSH_OK;
}
