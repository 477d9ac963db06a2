// Sorting instructions into the kinds that the manuals' rules and the statistics speak of.
#include "check/site.h"

#include "emu/families.h"
#include "emu/valu/plan.h"

#include <wavesh/matrix.h>

bool wsh_site_is_one_of(const wsh_site *site, const wsh_opcode_id *ids, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ids[i] == wsh_site_opcode(site)) return true;
    return false;
}

// The traits of the opcode, as bits that a rule can test at once.
static uint64_t opcode_traits(const wsh_traits *of) {
    return (of->unit == WSH_UNIT_dot) * WSH_IS_DOT | (of->unit == WSH_UNIT_trans) * WSH_IS_TRANS |
           of->cross_lane * WSH_IS_CROSS_LANE | of->reads_lane * WSH_IS_LANE_READ |
           of->selects_lane * WSH_IS_LANE_SELECT | of->swaps_lanes * WSH_IS_LANE_SWAP |
           of->from_agpr * WSH_IS_ACC_READ | of->to_agpr * WSH_IS_ACC_WRITE |
           of->reads_vcc * WSH_IS_DIV_FMAS | of->relative * WSH_IS_RELATIVE | of->early_m0 * WSH_IS_EARLY_M0 |
           of->gets_hwreg * WSH_IS_GETREG | of->sets_hwreg * WSH_IS_SETREG |
           (of->replies | of->sends) * WSH_IS_MESSAGE | of->after_async * WSH_IS_ASYNC |
           of->ends * WSH_IS_END | of->branch * WSH_IS_BRANCH | WSH_IS_ANY;
}

static wsh_class class_of(const wsh_traits *traits) {
    switch (traits->unit) {
    case WSH_UNIT_salu: return WSH_CLASS_SALU;
    case WSH_UNIT_control: return traits->branch ? WSH_CLASS_BRANCH : WSH_CLASS_CONTROL;
    case WSH_UNIT_valu:
    case WSH_UNIT_trans:
    case WSH_UNIT_dot: return WSH_CLASS_VALU;
    case WSH_UNIT_matrix: return WSH_CLASS_MATRIX;
    case WSH_UNIT_smem: return WSH_CLASS_SMEM;
    case WSH_UNIT_lds: return WSH_CLASS_LDS;
    default: return WSH_CLASS_VMEM;
    }
}

// CDNA3 4.5: SDWA or op_sel changes where in its register the result goes.
static bool shifts_result(const wsh_op *op) {
    if (op->family != &wsh_valu_family) return false;
    const wsh_output *output = &((const wsh_valu_op *)op)->output;
    const bool is_sdwa = wsh_inst_has_field(&op->inst, WSH_FIELD_dst_sel);
    return output->picked_by && (output->low || (is_sdwa && output->width < 32));
}

static uint32_t valu_traits(const wsh_op *op) {
    uint32_t traits = WSH_IS_VALU | (shifts_result(op) ? WSH_IS_SHIFTED : 0);
    if (wsh_inst_has_field(&op->inst, WSH_FIELD_attr)) traits |= WSH_IS_EARLY_M0;
    if (wsh_inst_has_field(&op->inst, WSH_FIELD_dpp_ctrl) ||
        wsh_inst_has_field(&op->inst, WSH_FIELD_lane_sel))
        traits |= WSH_IS_DPP | WSH_IS_CROSS_LANE;
    return traits;
}

static uint32_t copy_traits(const wsh_memory_op *op) {
    if (wsh_copies_at_m0(op)) return WSH_IS_TO_LDS | WSH_IS_EARLY_M0;
    return op->with_lds ? WSH_IS_ASYNC : 0;
}

// Which way the counters take it.
static uint64_t direction_of(const wsh_op *op, const wsh_traits *traits) {
    if (op->operands[WSH_DST].kind != WSH_ABSENT) return WSH_IS_LOAD;
    if (traits->stores || op->operands[WSH_DATA0].kind != WSH_ABSENT) return WSH_IS_STORE;
    if (traits->access) return traits->access == WSH_ACCESS_load ? WSH_IS_LOAD : WSH_IS_STORE;
    switch (op->inst.opcode->id) {
    case WSH_OP_global_inv: return WSH_IS_LOAD;
    case WSH_OP_global_wb:
    case WSH_OP_global_wbinv: return WSH_IS_STORE;
    default: return traits->effect ? 0 : WSH_IS_LOAD;
    }
}

static uint64_t vmem_traits(const wsh_op *op, const wsh_traits *traits) {
    if (traits->unit == WSH_UNIT_export) return WSH_IS_EXPORT;
    uint64_t common = WSH_IS_VMEM | direction_of(op, traits);
    uint64_t wide = op->operands[WSH_DATA0].dwords > 2 ? WSH_IS_WIDE_STORE : 0;
    bool samples = op->operands[WSH_SAMPLER].kind != WSH_ABSENT || traits->multisample;
    switch (op->inst.opcode->group) {
    case WSH_GROUP_image: return common | (traits->ray ? WSH_IS_BVH : samples ? WSH_IS_SAMPLE : 0);
    case WSH_GROUP_tensor: return common | WSH_IS_TENSOR;
    case WSH_GROUP_flat: return common | wide | (traits->access ? WSH_IS_FLAT : 0);
    default: return common | wide;
    }
}

static uint64_t lds_traits(const wsh_op *op, const wsh_traits *traits) {
    if (op->inst.opcode->group == WSH_GROUP_interpolation) return WSH_IS_PARAMETER_LOAD;
    uint64_t common = WSH_IS_DS | (traits->access ? direction_of(op, traits) : 0);
    return wsh_inst_field(&op->inst, WSH_FIELD_gds) ? common | WSH_IS_GDS | WSH_IS_EARLY_M0 : common;
}

static void classify_matrix(wsh_site *site, const wsh_traits *traits) {
    wsh_matrix_info info;
    if (wsh_matrix_describe(&site->inst, &info, NULL) != WSH_OK) return;
    const bool on_valu = traits->a_type == WSH_ENTRY_f32 && wsh_has(site->inst.target, f32_matrix_on_valu);
    site->traits |= traits->a_type == WSH_ENTRY_f64 ? WSH_IS_DGEMM : on_valu ? WSH_IS_SGEMM : WSH_IS_XDL;
    site->traits |= traits->sparse ? WSH_IS_SPARSE : 0;
    // The rules for the small f64 shape are the same on gfx950, where it is slower.
    site->passes = site->traits & WSH_IS_DGEMM && traits->m == 4 ? 4 : info.passes;
}

// The hardware takes a WMMA's scale for an instruction of its own.
static unsigned weight_of(const wsh_op *op) {
    if (op->inst.opcode->id == WSH_OP_s_nop) return 1 + op->operands[WSH_SRC0].value % WSH_MOST_PER_NOP;
    return wsh_trait(&op->inst, wmma) && op->operands[WSH_SCALE_A].kind != WSH_ABSENT ? 2 : 1;
}

void wsh_site_classify(wsh_site *site, const wsh_op *op) {
    const wsh_traits *traits = wsh_traits_of(op->inst.variant);
    site->traits |= opcode_traits(traits);
    if (op->family == &wsh_memory_family && traits->access) site->traits |= copy_traits(wsh_as_memory_op(op));
    site->weight = weight_of(op);
    site->is_barrier = traits->barrier;
    site->instruction_class = class_of(traits);
    switch (site->instruction_class) {
    case WSH_CLASS_VALU: site->traits |= valu_traits(op); break;
    case WSH_CLASS_MATRIX: classify_matrix(site, traits); break;
    case WSH_CLASS_SALU: site->traits |= WSH_IS_SALU; break;
    case WSH_CLASS_SMEM: site->traits |= WSH_IS_SMEM; break;
    case WSH_CLASS_VMEM: site->traits |= vmem_traits(op, traits); break;
    case WSH_CLASS_LDS: site->traits |= lds_traits(op, traits); break;
    default: break;
    }
}
