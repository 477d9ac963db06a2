// Preparing a memory instruction: reading its fields, and choosing the code that runs it.
#include "asm/memory/offset.h"
#include "emu/families.h"
#include "emu/memory/barrier.h"
#include "emu/memory/quick.h"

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
    const wsh_memory_row *row = op->row;
    op->scale = row->addressing == WSH_VIA_SCALAR_SCRATCH ? 64 : 1;
    if (wsh_inst_field(inst, WSH_FIELD_scale_offset) && row->addressing != WSH_VIA_SCALAR_BUFFER)
        op->scale = row->size;
    if (!wsh_is_lds_pair(row)) {
        op->offset = wsh_inst_offset(inst);
        return;
    }
    unsigned unit = row->size * (row->addressing == WSH_VIA_LDS_PAIR ? 1 : 64);
    op->offset = unit * wsh_inst_field(inst, WSH_FIELD_offset0);
    op->second_offset = unit * wsh_inst_field(inst, WSH_FIELD_offset1);
}

static bool reads_m0(const wsh_memory_op *op) {
    if (wsh_copies_with_lds(op)) return wsh_copies_at_m0(op);
    return wsh_is_block(op->row) || op->row->addressing == WSH_VIA_LDS_LANE ||
           (wsh_is_lds_access(op->row) && wsh_has(op->op.inst.target, lds_limit_in_m0));
}

// What the manuals leave open, or null.
static const char *assumption(const wsh_memory_op *op) {
    const wsh_memory_row *row = op->row;
    const wsh_target *target = op->op.inst.target;
    if (op->action == WSH_DO_STORE_FORMAT)
        return wsh_has(target, buffer_store_repeats_x) || row->size == 4
                   ? "a value outside the format's range is clamped"
                   : "a value outside the format's range is clamped, and a component without a value gets 0";
    bool adds_in_cache = op->action == WSH_DO_ATOMIC && row->atomic == WSH_ATOMIC_ADD &&
                         row->type == WSH_F32 && !wsh_is_lds_access(row);
    if (adds_in_cache && wsh_has(target, cache_add_keeps_denormals) && !wsh_has(target, atomics_ieee_2019))
        return "denormals are kept, as LLVM takes them to be; the manual says that they are flushed";
    return row->note;
}

static void prepare_access(wsh_memory_op *op) {
    const wsh_inst *inst = &op->op.inst;
    if (wsh_inst_field(inst, WSH_FIELD_lds) && op->action != WSH_DO_STORE_FROM_LDS) {
        bool is_load = op->action == WSH_DO_LOAD || (op->action == WSH_DO_LOAD_FORMAT && op->row->size == 1);
        if (!is_load || op->row->part != WSH_REG_WHOLE) {
            wsh_not_emulated(&op->op, "the lds bit has no meaning for it");
            return;
        }
        op->action = WSH_DO_LOAD_TO_LDS;
    }
    if (op->row->addressing == WSH_VIA_TYPED_BUFFER)
        op->format = wsh_format_numbered(inst->target, wsh_inst_field(inst, WSH_FIELD_format));
    op->has_index = wsh_inst_field(inst, WSH_FIELD_idxen);
    op->has_offset = wsh_inst_field(inst, WSH_FIELD_offen);
    op->has_address = wsh_inst_field(inst, WSH_FIELD_addr64);
    op->op.implicit =
        (wsh_is_scalar_access(op->row) ? 0 : WSH_READS_EXEC) | (reads_m0(op) ? WSH_READS_M0 : 0);
    op->op.run = wsh_run_access;
    if (op->op.engine != WSH_ENGINE_REFERENCE) WSH_FOR_ENGINE(op->op.engine, wsh_prepare_quick_access)(op);
}

// A descriptor or base that is `null` or a constant, which the bits allow, has no registers to read.
static bool lacks_descriptor(const wsh_memory_op *op) {
    return wsh_has_descriptor(op->row) && op->op.operands[WSH_BASE].kind != WSH_SCALAR;
}

static void prepare(wsh_op *plain) {
    wsh_memory_op *op = (wsh_memory_op *)plain;
    op->row = wsh_memory_row_of(plain->inst.opcode->id);
    op->action = op->row->action;
    const char *assumed = assumption(op);
    if (assumed) wsh_assume(plain, assumed);
    if (op->action == WSH_DO_REFUSE) {
        wsh_not_emulated(plain, op->row->note);
    } else if (wsh_inst_field(&plain->inst, WSH_FIELD_gds)) {
        wsh_not_emulated(plain, "there is no GDS");
    } else if (lacks_descriptor(op)) {
        wsh_not_emulated(plain, "its descriptor is not in registers");
    } else if (op->row->addressing != WSH_VIA_NOTHING) {
        read_offsets(op);
        prepare_access(op);
    } else if (wsh_is_permute(op->action)) {
        read_offsets(op);
        plain->run = wsh_run_permute;
        plain->implicit = WSH_READS_EXEC;
    } else if (wsh_is_barrier(op->action)) {
        plain->run = wsh_run_barrier;
        if (op->action == WSH_DO_BARRIER_SIGNAL_FIRST || op->action == WSH_DO_BARRIER_LEAVE)
            plain->implicit = WSH_WRITES_SCC;
    } else if (op->action == WSH_DO_READ_CLOCK) {
        plain->run = run_read_clock;
        plain->implicit = WSH_READS_STEPS;
    } else if (op->action == WSH_DO_READ_WAVE_ID) {
        plain->run = run_read_wave_id;
    } else {
        plain->run = op->action == WSH_DO_FENCE ? run_fence : wsh_do_nothing;
    }
}

// A block instruction uses the registers from the first to the last that M0 has a bit for.
static void trim_block(wsh_use *uses, unsigned count, uint32_t mask) {
    for (wsh_use *use = uses; use < uses + count; use++) {
        if (use->reg.dwords != WSH_MAX_ACCESS_DWORDS || !mask) continue;
        use->reg.index += __builtin_ctz(mask);
        use->reg.dwords -= __builtin_ctz(mask) + __builtin_clz(mask);
    }
}

static void adjust_footprint(const wsh_wave *wave, const wsh_op *op, wsh_footprint *footprint) {
    if (!wsh_is_block(wsh_as_memory_op(op)->row)) return;
    trim_block(footprint->reads, footprint->read_count, wave->scalars[WSH_SLOT_M0]);
    trim_block(footprint->writes, footprint->write_count, wave->scalars[WSH_SLOT_M0]);
}

static bool claims(wsh_opcode_id id) { return wsh_memory_row_of(id)->action != WSH_DO_UNCLAIMED; }

const wsh_family wsh_memory_family = {
    .op_size = sizeof(wsh_memory_op),
    .claims = claims,
    .prepare = prepare,
    .adjust_footprint = adjust_footprint,
    .explain = wsh_explain_memory,
};
