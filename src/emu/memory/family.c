// Preparing a memory instruction: reading its fields, and choosing the code that runs it.
#include "asm/memory/offset.h"
#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/memory/barrier.h"
#include "emu/memory/data_bits.h"
#include "emu/memory/quick.h"
#include "emu/memory/tensor.h"

#include <stdatomic.h>

// Memory has no caches here. The fence keeps the order that the program asks for between the host's threads.
static wsh_flow run_fence(wsh_wave *wave, const wsh_op *op) {
    (void)wave, (void)op;
    atomic_thread_fence(memory_order_seq_cst);
    return WSH_FLOW_NEXT;
}

static wsh_flow run_read_clock(wsh_wave *wave, const wsh_op *op) {
    wsh_set_pair(wave, op->operands[WSH_DST].index, wave->steps);
    return WSH_FLOW_NEXT;
}

static wsh_flow run_read_wave_id(wsh_wave *wave, const wsh_op *op) {
    wave->scalars[op->operands[WSH_DST].index] = wave->index_in_group;
    return WSH_FLOW_NEXT;
}

static void read_offsets(wsh_memory_op *op) {
    const wsh_inst *inst = &op->op.inst;
    op->scale = op->is_scalar && wsh_addresses(op, scratch) ? 64 : 1;
    if (wsh_inst_field(inst, WSH_FIELD_scale_offset) && !wsh_addresses(op, buffer)) op->scale = op->size;
    if (!op->traits->two_offsets) {
        op->offset = wsh_inst_offset(inst);
        return;
    }
    unsigned unit = op->size * (op->traits->stride64 ? 64 : 1);
    op->offset = unit * wsh_inst_field(inst, WSH_FIELD_offset0);
    op->second_offset = unit * wsh_inst_field(inst, WSH_FIELD_offset1);
}

static void read_access(wsh_memory_op *op) {
    static const wsh_access_kind kinds[WSH_ACCESS_COUNT] = {
        [WSH_ACCESS_load] = WSH_LOAD, [WSH_ACCESS_store] = WSH_STORE, [WSH_ACCESS_atomic] = WSH_ATOMIC};
    static const wsh_reg_part parts[WSH_D16_COUNT] = {
        [WSH_D16_NONE] = WSH_REG_WHOLE, [WSH_D16_low] = WSH_REG_LOW, [WSH_D16_high] = WSH_REG_HIGH};
    const wsh_inst *inst = &op->op.inst;
    const wsh_traits *traits = op->traits;
    op->kind = kinds[traits->access];
    op->size = traits->bytes;
    op->part = parts[traits->d16];
    op->is_scalar = inst->opcode->group == WSH_GROUP_smem;
    op->extends_sign = traits->datum == WSH_DATUM_i8 || traits->datum == WSH_DATUM_i16;
    op->with_lds = traits->with_lds || wsh_inst_field(inst, WSH_FIELD_lds);
    op->has_index = wsh_inst_field(inst, WSH_FIELD_idxen);
    op->has_offset = wsh_inst_field(inst, WSH_FIELD_offen);
    op->has_address = wsh_inst_field(inst, WSH_FIELD_addr64);
    if (traits->typed) op->format = wsh_format_numbered(inst->target, wsh_inst_field(inst, WSH_FIELD_format));
    read_offsets(op);
}

static bool reads_m0(const wsh_memory_op *op) {
    if (op->traits->multicast) return true;
    if (op->with_lds) return wsh_copies_at_m0(op);
    if (!wsh_addresses(op, lds) && !wsh_addresses(op, flat)) return op->traits->block;
    return op->traits->addressing == WSH_ADDRESSING_lane || wsh_has(op->op.inst.target, lds_limit_in_m0);
}

// What the bits allow, but has no meaning; or null.
static const char *access_obstacle(const wsh_memory_op *op) {
    bool can_load_to_lds = op->kind == WSH_LOAD && op->traits->components <= 1 && op->part == WSH_REG_WHOLE;
    if (wsh_addresses(op, buffer) && op->op.operands[WSH_BASE].kind != WSH_SCALAR)
        return "its descriptor is not in registers";
    return op->with_lds && !op->traits->with_lds && !can_load_to_lds ? "the lds bit has no meaning for it"
                                                                     : NULL;
}

static void prepare_access(wsh_memory_op *op) {
    read_access(op);
    const char *obstacle = access_obstacle(op);
    if (obstacle) {
        wsh_not_emulated(&op->op, obstacle);
        return;
    }
    wsh_add_access_caveats(op);
    op->op.implicit = (op->is_scalar ? 0 : WSH_READS_EXEC) | (reads_m0(op) ? WSH_READS_M0 : 0);
    op->op.run = wsh_run_access;
    if (op->op.engine != WSH_ENGINE_REFERENCE) WSH_FOR_ENGINE(op->op.engine, wsh_prepare_quick_access)(op);
}

static void prepare_effect(wsh_op *op, wsh_effect_trait effect) {
    switch (effect) {
    case WSH_EFFECT_fence: op->run = run_fence; break;
    case WSH_EFFECT_wave_id: op->run = run_read_wave_id; break;
    case WSH_EFFECT_clock:
        op->run = run_read_clock;
        op->implicit = WSH_READS_STEPS;
        wsh_assume(op, "the clock counts the wave's instructions");
        break;
    default: op->run = wsh_do_nothing;
    }
}

static void prepare(wsh_op *plain) {
    static const char *const refusals[WSH_REFUSAL_COUNT] = {
        [WSH_REFUSAL_graphics] = "graphics only",
        [WSH_REFUSAL_ray_tracing] = "ray tracing",
        [WSH_REFUSAL_images] = "images and ray tracing need the texture unit",
        [WSH_REFUSAL_global_sync] = "it synchronises work-groups through GDS",
        [WSH_REFUSAL_context_switch] = "only a trap handler uses it, to switch contexts",
    };
    wsh_memory_op *op = (wsh_memory_op *)plain;
    const wsh_traits *traits = op->traits = wsh_traits_of(plain->inst.variant);
    if (traits->refusal) {
        wsh_not_emulated(plain, refusals[traits->refusal]);
    } else if (wsh_inst_field(&plain->inst, WSH_FIELD_gds)) {
        wsh_not_emulated(plain, "there is no GDS");
    } else if (traits->tensor) {
        plain->run = wsh_run_tensor_move;
        wsh_add_tensor_caveats(plain);
    } else if (traits->access) {
        prepare_access(op);
    } else if (wsh_is_permute(traits)) {
        op->offset = wsh_inst_offset(&plain->inst);
        plain->run = wsh_run_permute;
        plain->implicit = WSH_READS_EXEC;
    } else if (traits->barrier) {
        wsh_prepare_barrier(plain);
    } else {
        prepare_effect(plain, traits->effect);
    }
}

static uint32_t bits_used(const wsh_op *op, wsh_role role, wsh_direction direction, unsigned dword) {
    const wsh_memory_op *access = wsh_as_memory_op(op);
    if (!wsh_trait(&op->inst, access) || wsh_trait(&op->inst, block) || !wsh_is_vector(&op->operands[role]))
        return UINT32_MAX;
    if (direction == WSH_WRITING) return wsh_bits_replaced(access, dword);
    return role == WSH_DATA0 ? wsh_bits_sent(access, dword) : UINT32_MAX;
}

// A block instruction uses the registers that M0 has a bit for. Its use runs from the first to the last.
static void trim_block(wsh_use *use, uint32_t bits[WSH_MAX_USE_DWORDS], uint32_t mask) {
    if (use->reg.dwords != WSH_MAX_ACCESS_DWORDS) return;
    const unsigned skipped = mask ? __builtin_ctz(mask) : 0;
    use->reg.index += skipped;
    use->reg.dwords -= mask ? skipped + __builtin_clz(mask) : 0;
    for (unsigned dword = 0; dword < WSH_MAX_USE_DWORDS; dword++)
        bits[dword] = -(mask >> skipped >> dword & 1);
}

static void add_footprint(const wsh_op *op, uint32_t m0, wsh_footprint *footprint) {
    wsh_add_plain_footprint(op, footprint);
    if (!wsh_trait(&op->inst, block)) return;
    for (unsigned i = 0; i < footprint->read_count; i++)
        trim_block(&footprint->reads[i], footprint->read_bits[i], m0);
    for (unsigned i = 0; i < footprint->write_count; i++)
        trim_block(&footprint->writes[i], footprint->written_bits[i], m0);
}

bool wsh_is_of_memory_family(const wsh_variant *variant) {
    const wsh_traits *traits = wsh_traits_of(variant);
    return traits->access || traits->tensor || traits->barrier || traits->effect || traits->refusal ||
           wsh_is_permute(traits);
}

const wsh_family wsh_memory_family = {
    .op_size = sizeof(wsh_memory_op),
    .prepare = prepare,
    .bits_used = bits_used,
    .add_footprint = add_footprint,
    .explain = wsh_explain_memory,
};
