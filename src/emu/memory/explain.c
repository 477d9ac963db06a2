// Explaining a memory instruction for one lane: how each address comes about, then what moves. It takes the
// steps that execution does, but for those that would change memory.
#include "emu/memory/buffer.h"
#include "emu/memory/memory.h"
#include "emu/memory/move.h"
#include "emu/memory/tensor.h"
#include "emu/trace.h"

#include <inttypes.h>

typedef struct teller {
    wsh_wave *wave;
    const wsh_memory_op *op;
    const wsh_tracer *tracer;
    unsigned lane; // 0 for a scalar access
    unsigned part;
    int sources; // told so far in this part
} teller;

static void tell(const teller *to, wsh_stage stage, const char *subject, wsh_type type, uint64_t bits,
                 const char *reason) {
    wsh_step step = wsh_value_step(stage, to->part, subject, wsh_type_name(type), bits);
    step.source = stage == WSH_STAGE_READ ? to->sources : -1;
    wsh_trace(to->tracer, step, "%s", reason);
}

// Returns the letter by which a formula refers to it.
static char tell_source(teller *to, const char *subject, wsh_type type, uint64_t bits, const char *reason) {
    tell(to, WSH_STAGE_READ, subject, type, bits, reason);
    return (char)('a' + to->sources++);
}

static void tell_result(teller *to, const char *subject, wsh_type type, uint64_t bits, const char *reason) {
    tell(to, WSH_STAGE_WRITE, subject, type, bits, reason);
    to->part++;
    to->sources = 0;
}

static uint64_t register_value(const teller *to, wsh_reg reg, char name[WSH_MAX_REG_NAME]) {
    uint32_t words[2] = {0};
    wsh_reg_name(to->wave->target, reg, name);
    wsh_wave_get(to->wave, reg, to->lane, words);
    return words[0] | (uint64_t)words[1] << 32;
}

static wsh_reg dword_of(wsh_reg reg, unsigned dword) {
    return (wsh_reg){reg.file, reg.part, reg.index + dword, 1};
}

static char tell_register(teller *to, wsh_reg reg, const char *reason) {
    char name[WSH_MAX_REG_NAME];
    uint64_t value = register_value(to, reg, name);
    return tell_source(to, name, reg.dwords > 1 ? WSH_B64 : WSH_B32, value, reason);
}

// Adds the operand to a sum, if there is one.
static void add_term(teller *to, wsh_text *sum, wsh_operand operand, unsigned scale, const char *reason) {
    wsh_reg reg = wsh_operand_reg(operand);
    uint64_t constant = wsh_read_operand(to->wave, &operand, 0);
    if (!reg.dwords && !constant) return;
    if (sum->length) wsh_text_add(sum, " + ");
    if (reg.dwords)
        wsh_text_printf(sum, "%c", tell_register(to, reg, reason));
    else
        wsh_text_printf(sum, "%" PRIu32, (uint32_t)constant);
    if (scale != 1) wsh_text_printf(sum, " * %u", scale);
}

static void add_constant(wsh_text *sum, int64_t constant) {
    if (!sum->length)
        wsh_text_decimal(sum, constant);
    else if (constant)
        wsh_text_printf(sum, " %c %" PRId64, constant < 0 ? '-' : '+', constant < 0 ? -constant : constant);
}

static void add_buffer_terms(teller *to, wsh_text *sum, int64_t constant) {
    const wsh_memory_op *op = to->op;
    wsh_descriptor descriptor = wsh_read_descriptor(to->wave, op);
    char reason[96], inner[48];
    wsh_text text = wsh_text_in(reason, sizeof reason), offset = wsh_text_in(inner, sizeof inner);
    wsh_text_printf(&text, "the descriptor has %" PRIu64 " records and a stride of %" PRIu32,
                    descriptor.records, descriptor.stride);
    wsh_text_printf(sum, "%c", tell_source(to, "base", WSH_B64, descriptor.base, reason));
    add_term(to, sum, op->op.operands[WSH_SOFFSET], 1, "the scalar offset");
    wsh_operand vector = op->op.operands[WSH_ADDR];
    if (!op->has_address) vector.dwords = 1;
    if (op->has_index) {
        add_term(to, &offset, vector, descriptor.stride, "the index");
        vector.index++;
    }
    if (descriptor.adds_lane && !op->is_scalar)
        wsh_text_printf(&offset, "%slane * %" PRIu32, offset.length ? " + " : "", descriptor.stride);
    if (op->has_offset || op->has_address) add_term(to, &offset, vector, 1, "the lane's offset");
    add_constant(&offset, constant);
    wsh_text_printf(sum, descriptor.swizzled ? " + swizzle(%s)" : " + %s", inner);
}

static void add_terms(teller *to, const wsh_piece *piece, bool is_first, wsh_text *sum) {
    const wsh_memory_op *op = to->op;
    const wsh_operand *operands = op->op.operands;
    wsh_addressing_trait addressing = op->traits->addressing;
    int64_t constant = op->offset + 4 * piece->first_dword;
    if (op->traits->two_offsets) constant = is_first ? op->offset : op->second_offset;
    if (wsh_addresses(op, buffer)) {
        add_buffer_terms(to, sum, constant);
        return;
    }
    if (addressing == WSH_ADDRESSING_lane && wsh_addresses(op, lds))
        add_term(to, sum, (wsh_operand){.kind = WSH_SCALAR, .index = WSH_SLOT_M0, .dwords = 1}, 1,
                 "the base");
    add_term(to, sum, operands[WSH_BASE], 1, "the base, the same in every lane");
    add_term(to, sum, operands[WSH_SOFFSET], op->scale, "the scalar offset");
    add_term(to, sum, operands[WSH_ADDR], operands[WSH_ADDR].dwords == 1 ? op->scale : 1, "");
    if (addressing == WSH_ADDRESSING_lane) wsh_text_add(sum, " + lane * 4");
    if (addressing == WSH_ADDRESSING_src2)
        wsh_text_add(sum, is_first ? "" : " + 4 * distance");
    else
        add_constant(sum, constant);
}

static bool takes_part(const teller *to, const wsh_piece *piece) { return piece->lanes >> to->lane & 1; }

// The bytes that the lane moves, once the plan is resolved.
static unsigned size_moved(const teller *to, const wsh_piece *piece) {
    return takes_part(to, piece) ? piece->sizes[to->lane] : 0;
}

static void tell_address(teller *to, const wsh_access_plan *plan, const wsh_piece *piece) {
    char formula[64], where[160];
    wsh_text sum = wsh_text_in(formula, sizeof formula), text = wsh_text_in(where, sizeof where);
    uint64_t address = piece->addresses[to->lane];
    const wsh_buffer *buffer = wsh_buffer_at(to->wave->memory, address);
    wsh_location at = wsh_location_of(to->wave, to->op, plan->memory, address, to->lane);
    uint32_t lds_limit = wsh_lds_limit(to->wave, to->op);
    if (plan->memory == WSH_MEMORY_buffer && wsh_read_descriptor(to->wave, to->op).unbound)
        wsh_text_add(&text,
                     "the descriptor has no format, which unbinds it: loads give 0 and stores are dropped");
    else if (!takes_part(to, piece) && plan->memory != WSH_MEMORY_lds)
        wsh_text_add(&text, "out of the descriptor's range: loads give 0 and stores are dropped");
    else if (at.space == WSH_SPACE_LDS && (at.address >= lds_limit || at.address + piece->size > lds_limit))
        wsh_text_printf(&text,
                        "LDS ends at 0x%" PRIx32 "; out of its range, loads give 0 and stores are dropped",
                        lds_limit);
    else if (buffer && buffer->name[0])
        wsh_text_printf(&text, "offset %" PRIu64 " of %s", address - buffer->address, buffer->name);
    wsh_type type = plan->memory == WSH_MEMORY_lds || plan->memory == WSH_MEMORY_scratch ? WSH_U32 : WSH_B64;
    add_terms(to, piece, piece == plan->pieces, &sum);
    tell(to, WSH_STAGE_COMPUTE, formula, type, address, "");
    tell_result(to, "address", type, address, where);
}

typedef struct cell_name {
    char text[48];
} cell_name;

// The place of a piece's dword, once the plan is resolved: "lds[0x10]".
static cell_name name_cell(const teller *to, const wsh_piece *piece, unsigned lane, unsigned dword) {
    wsh_space space = WSH_SPACE_GLOBAL;
    while (space < WSH_SPACE_SCRATCH && !(piece->lanes_in[space] >> lane & 1)) space++;
    uint64_t address = piece->addresses[lane] + 4 * dword;
    if (space == WSH_SPACE_SCRATCH) address %= to->wave->scratch_size;
    cell_name name;
    wsh_text text = wsh_text_in(name.text, sizeof name.text);
    wsh_text_printf(&text, "%s[0x%" PRIx64 "]", wsh_space_name(space), address);
    return name;
}

static uint64_t bytes_of(const wsh_piece *piece, unsigned lane, unsigned offset, unsigned most) {
    uint64_t value = 0;
    memcpy(&value, piece->bytes[lane] + offset, WSH_MIN(piece->sizes[lane] - offset, most));
    return value;
}

static const char *width_note(const teller *to, const wsh_piece *piece) {
    if (to->op->traits->components) return "in the buffer's format";
    if (piece->size >= 4) return "";
    if (to->op->extends_sign)
        return piece->size == 1 ? "one byte, sign-extended" : "two bytes, sign-extended";
    return piece->size == 1 ? "one byte" : "two bytes";
}

static void tell_written(teller *to, wsh_reg reg, const char *reason) {
    char name[WSH_MAX_REG_NAME];
    uint64_t value = register_value(to, reg, name);
    bool is_half = reg.part != WSH_REG_WHOLE;
    if (is_half)
        reason =
            to->op->op.context.sram_ecc ? "with ECC, the other half is cleared" : "the other half is kept";
    tell_result(to, name, is_half ? WSH_B16 : reg.dwords > 1 ? WSH_B64 : WSH_B32, value, reason);
}

// After the op has run.
static void tell_load(teller *to, const wsh_piece *piece) {
    wsh_reg loaded = wsh_piece_registers(to->op, WSH_LOAD, piece->first_dword, piece->size);
    unsigned cells = (size_moved(to, piece) + 3) / 4;
    for (unsigned i = 0; i < loaded.dwords; i++) {
        if (i < cells)
            tell_source(to, name_cell(to, piece, to->lane, i).text, WSH_B32,
                        bytes_of(piece, to->lane, 4 * i, 4), width_note(to, piece));
        tell_written(to, dword_of(loaded, i), "");
    }
}

static void tell_transposed(teller *to) {
    wsh_reg loaded = wsh_operand_reg(to->op->op.operands[WSH_DST]);
    unsigned bits = wsh_transposed_bits(to->op);
    for (unsigned i = 0; i < loaded.dwords; i++) {
        char reason[160];
        wsh_text text = wsh_text_in(reason, sizeof reason);
        wsh_text_printf(&text, "%u-bit element %u of what was loaded by lanes", bits,
                        wsh_transposed_source(to->op, to->lane, 0).element);
        for (unsigned element = 32 * i / bits; element * bits < 32 * (i + 1); element++)
            wsh_text_printf(&text, " %u", wsh_transposed_source(to->op, to->lane, element).lane);
        tell_written(to, dword_of(loaded, i), reason);
    }
}

static void tell_store(teller *to, const wsh_piece *piece, const wsh_block *block) {
    wsh_reg sent = wsh_piece_registers(to->op, WSH_STORE, piece->first_dword, piece->size);
    for (unsigned i = 0; 4 * i < size_moved(to, piece); i++) {
        if (i < sent.dwords) tell_register(to, dword_of(sent, i), "");
        uint32_t value = block->dwords[to->lane][piece->first_dword + i] &
                         wsh_ones(8 * WSH_MIN(size_moved(to, piece) - 4 * i, 4));
        tell_result(to, name_cell(to, piece, to->lane, i).text, WSH_B32, value, width_note(to, piece));
    }
}

static uint64_t updated(const teller *to, const wsh_access_plan *plan, const wsh_block *block, unsigned lane,
                        uint64_t old) {
    wsh_atomic_operands operands = wsh_atomic_operands_of(to->op, plan, block, lane);
    return wsh_atomic_result(&operands.rule, old, operands.data, operands.second);
}

static void tell_atomic(teller *to, const wsh_access_plan *plan, const wsh_block *block) {
    const wsh_piece *piece = &plan->pieces[0];
    if (!piece->lanes) return;
    unsigned lane = to->op->traits->addressing == WSH_ADDRESSING_constant
                        ? (unsigned)__builtin_ctzll(piece->lanes)
                        : to->lane;
    if (!(piece->lanes >> lane & 1)) return;
    uint64_t first = bytes_of(piece, lane, 0, 8), old = first;
    WSH_EACH_BIT (earlier, piece->lanes & wsh_ones(lane))
        if (piece->bytes[earlier] == piece->bytes[lane]) old = updated(to, plan, block, earlier, old);
    wsh_atomic_operands operands = wsh_atomic_operands_of(to->op, plan, block, lane);
    cell_name cell = name_cell(to, piece, lane, 0);
    wsh_type type = operands.rule.type;
    const char *formula = wsh_atomic_formula(operands.rule.atomic);
    tell_source(to, cell.text, type, old, old == first ? "" : "after the lower lanes with the same address");
    tell_source(to, "data", type, operands.data, "");
    if (wsh_atomic_has_second(operands.rule.atomic))
        tell_source(to, "second data", type, operands.second, "");
    uint64_t result = updated(to, plan, block, lane, old);
    tell(to, WSH_STAGE_COMPUTE, formula, type, result, "");
    tell_result(to, cell.text, type, result, "");

    char name[WSH_MAX_REG_NAME];
    wsh_reg returned = wsh_operand_reg(to->op->op.operands[WSH_DST]);
    if (!returned.dwords) return;
    returned.dwords = to->op->size / 4;
    wsh_reg_name(to->wave->target, returned, name);
    tell_result(to, name, type, old, "what memory held before");
}

static wsh_flow tell_copy(teller *to, wsh_access_plan *memory) {
    wsh_access_plan lds;
    wsh_block block;
    bool to_lds = to->op->kind == WSH_LOAD;
    if (!wsh_resolve_copy(to->wave, to->op, memory, &lds)) return WSH_FLOW_FAULT;
    const wsh_access_plan *from = to_lds ? memory : &lds;
    const wsh_piece *target = to_lds ? lds.pieces : memory->pieces;
    wsh_gather_block(from, &block);
    wsh_convert_loaded(to->op, from, &block);
    for (const wsh_piece *piece = from->pieces; piece < from->pieces + from->count; piece++) {
        for (unsigned i = 0; 4 * i < piece->size && takes_part(to, target); i++) {
            unsigned dword = piece->first_dword + i;
            if (4 * i < size_moved(to, piece))
                tell_source(to, name_cell(to, piece, to->lane, i).text, WSH_B32,
                            bytes_of(piece, to->lane, 4 * i, 4), width_note(to, piece));
            tell_result(to, name_cell(to, target, to->lane, dword).text, WSH_B32,
                        block.dwords[to->lane][dword], "");
        }
    }
    return WSH_FLOW_NEXT;
}

static wsh_flow tell_inactive(const teller *to) {
    wsh_trace_warning(to->tracer, "exec", "the lane is off, so it takes no part");
    return WSH_FLOW_NEXT;
}

static wsh_flow tell_access(teller *to) {
    const wsh_memory_op *op = to->op;
    wsh_access_kind kind = op->kind;
    wsh_access_plan plan;
    wsh_block block;
    if (!wsh_plan_access(to->wave, op, &plan, &to->wave->fault)) return WSH_FLOW_FAULT;
    bool is_active = plan.active >> to->lane & 1, is_transposed = op->traits->transposition && plan.active;
    if (!is_active && !is_transposed) return tell_inactive(to);
    for (unsigned i = 0; is_active && i < plan.count; i++) tell_address(to, &plan, &plan.pieces[i]);
    if (op->with_lds) return tell_copy(to, &plan);
    if (!wsh_resolve(to->wave, op, kind, &plan)) return WSH_FLOW_FAULT;
    if (kind == WSH_LOAD) {
        wsh_run_access(to->wave, &op->op);
        if (is_transposed) tell_transposed(to);
        for (unsigned i = 0; !is_transposed && i < plan.count; i++) tell_load(to, &plan.pieces[i]);
        return WSH_FLOW_NEXT;
    }
    wsh_read_data(to->wave, op, plan.active, &block);
    wsh_convert_stored(op, &plan, &block);
    if (wsh_is_single_atomic(op)) {
        tell_atomic(to, &plan, &block);
        return WSH_FLOW_NEXT;
    }
    for (unsigned i = 0; i < plan.count; i++) tell_store(to, &plan.pieces[i], &block);
    return WSH_FLOW_NEXT;
}

static wsh_flow tell_permute(teller *to) {
    const wsh_memory_op *op = to->op;
    uint64_t exec = wsh_exec(to->wave);
    if (!(exec >> to->lane & 1)) return tell_inactive(to);
    int source = wsh_permute_source(to->wave, op, to->lane);
    bool is_read = source >= 0 && (exec >> source & 1 || op->traits->permute == WSH_PERMUTE_fetch_any);
    char name[WSH_MAX_REG_NAME], reason[96];
    wsh_text text = wsh_text_in(reason, sizeof reason);
    if (source < 0)
        wsh_text_add(&text, "no lane sends to this one");
    else if (op->traits->swizzles)
        wsh_text_printf(&text, "the pattern picks lane %d", source);
    else if (op->traits->permute == WSH_PERMUTE_send)
        wsh_text_printf(&text, "lane %d is the highest whose address / 4 names this lane", source);
    else
        wsh_text_printf(&text, "this lane's address / 4 picks lane %d", source);
    if (source >= 0 && !is_read) wsh_text_add(&text, ", which is off");
    if (is_read) {
        wsh_reg_name(to->wave->target, wsh_operand_reg(op->op.operands[WSH_DATA0]), name);
        uint64_t bits = wsh_read_operand(to->wave, &op->op.operands[WSH_DATA0], source);
        wsh_step step = wsh_value_step(WSH_STAGE_READ, 0, name, wsh_type_name(WSH_B32), bits);
        step.source = 0;
        step.lane = source;
        wsh_trace(to->tracer, step, "%s", reason);
    }
    wsh_run_permute(to->wave, &op->op);
    tell_written(to, wsh_operand_reg(op->op.operands[WSH_DST]), is_read ? "" : reason);
    return WSH_FLOW_NEXT;
}

wsh_flow wsh_explain_memory(wsh_wave *wave, const wsh_op *plain, const wsh_tracer *tracer) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    teller to = {wave, op, tracer, .lane = op->is_scalar ? 0 : tracer->lane};
    if (op->traits->access) return tell_access(&to);
    if (op->traits->tensor) return wsh_explain_tensor_move(wave, plain, tracer);
    return wsh_is_permute(op->traits) ? tell_permute(&to) : wsh_trace_footprint(wave, plain, tracer);
}
