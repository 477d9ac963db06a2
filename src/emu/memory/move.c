// The plain code of loads, stores and atomics: every case, a lane at a time.
#include "emu/memory/move.h"

#include "emu/memory/data_bits.h"

static unsigned dwords_of(wsh_operand operand) { return operand.kind == WSH_ABSENT ? 0 : operand.dwords; }

// A register of an operand: one word if it is scalar, and otherwise one for each lane.
static uint32_t *words_of(const wsh_wave *wave, wsh_operand operand, unsigned dword) {
    if (operand.kind == WSH_SCALAR) return (uint32_t *)wave->scalars + operand.index + dword;
    return wsh_vector_words(wave, operand) + dword * wave->lanes;
}

void wsh_read_data(const wsh_wave *wave, const wsh_memory_op *op, uint64_t lanes, wsh_block *block) {
    WSH_EACH_BIT (lane, lanes) memset(block->dwords[lane], 0, 4 * sizeof(uint32_t));
    unsigned filled = 0, shift = op->part == WSH_REG_HIGH ? 16 : 0;
    for (wsh_role role = WSH_DATA0; role <= WSH_DATA1; role++) {
        for (unsigned i = 0; i < dwords_of(op->op.operands[role]); i++, filled++) {
            const uint32_t *from = words_of(wave, op->op.operands[role], i), sent = wsh_bits_sent(op, i);
            WSH_EACH_BIT (lane, lanes) block->dwords[lane][filled] = (from[lane] & sent) >> shift;
        }
    }
}

// A value for half a register is in the low half of the block's dword.
static void write_result(wsh_wave *wave, const wsh_memory_op *op, uint64_t lanes, const wsh_block *block) {
    wsh_operand destination = op->op.operands[WSH_DST];
    uint32_t chosen = op->traits->block ? wave->scalars[WSH_SLOT_M0] : UINT32_MAX;
    WSH_EACH_BIT (i, chosen & wsh_ones(dwords_of(destination))) {
        uint32_t *to = words_of(wave, destination, i), replaced = wsh_bits_replaced(op, i);
        uint32_t value_bits = wsh_part_in_use(op, i) == WSH_REG_WHOLE ? UINT32_MAX : 0xffff;
        unsigned shift = op->part == WSH_REG_HIGH ? 16 : 0;
        WSH_EACH_BIT (lane, replaced ? lanes : 0)
            to[lane] = (to[lane] & ~replaced) | (block->dwords[lane][i] & value_bits) << shift;
    }
}

void wsh_gather_block(const wsh_access_plan *plan, wsh_block *block) {
    // Only a block is longer than a scalar load, and none of a block is out of range.
    WSH_EACH_BIT (lane, plan->active)
        memset(block->dwords[lane], 0, WSH_MAX_SCALAR_DWORDS * sizeof(uint32_t));
    for (const wsh_piece *piece = plan->pieces; piece < plan->pieces + plan->count; piece++)
        WSH_EACH_BIT (lane, piece->lanes)
            memcpy(&block->dwords[lane][piece->first_dword], piece->bytes[lane], piece->sizes[lane]);
}

static void scatter(const wsh_access_plan *plan, const wsh_block *block) {
    for (const wsh_piece *piece = plan->pieces; piece < plan->pieces + plan->count; piece++)
        WSH_EACH_BIT (lane, piece->lanes)
            memcpy(piece->bytes[lane], &block->dwords[lane][piece->first_dword], piece->sizes[lane]);
}

static bool is_narrow(const wsh_memory_op *op) { return op->part != WSH_REG_WHOLE; }

void wsh_convert_loaded(const wsh_memory_op *op, const wsh_access_plan *plan, wsh_block *block) {
    WSH_EACH_BIT (lane, op->extends_sign || op->traits->components ? plan->active : 0) {
        uint32_t *dwords = block->dwords[lane];
        if (op->extends_sign) {
            dwords[0] = (uint32_t)wsh_sign_extend(dwords[0], 8 * op->size);
            continue;
        }
        wsh_buffer_format format = plan->format;
        if (!(plan->pieces[0].lanes >> lane & 1)) memset(format.widths, 0, sizeof format.widths);
        wsh_format_unpack(&format, is_narrow(op), dwords);
        if (!wsh_packs_halves(op)) continue;
        dwords[0] |= dwords[1] << 16;
        dwords[1] = dwords[2] | dwords[3] << 16;
    }
}

unsigned wsh_convert_stored(const wsh_memory_op *op, const wsh_access_plan *plan, wsh_block *block) {
    unsigned guesses = 0;
    WSH_EACH_BIT (lane, op->traits->components ? plan->pieces[0].lanes : 0) {
        uint32_t *dwords = block->dwords[lane];
        for (unsigned i = 4; is_narrow(op) && i-- > 0;)
            dwords[i] = (wsh_packs_halves(op) ? dwords[i / 2] >> i % 2 * 16 : dwords[i]) & 0xffff;
        unsigned count = op->traits->components;
        while (count < 4 && wsh_has(op->op.inst.target, buffer_store_repeats_x))
            dwords[count++] = dwords[0]; // RDNA4 9.3
        guesses |= wsh_format_pack(&plan->format, is_narrow(op), count, dwords);
    }
    return guesses;
}

static uint64_t element(const uint32_t *dwords, unsigned size, unsigned index) {
    uint64_t value = 0;
    memcpy(&value, dwords + index * size / 4, size);
    return value;
}

wsh_atomic_operands wsh_atomic_operands_of(const wsh_memory_op *op, const wsh_access_plan *plan,
                                           const wsh_block *block, unsigned lane) {
    uint64_t first = element(block->dwords[lane], op->size, 0),
             second = element(block->dwords[lane], op->size, 1);
    bool in_lds = plan->pieces[0].lanes_in[WSH_SPACE_LDS] >> lane & 1;
    wsh_atomic_unit unit = wsh_atomic_unit_of(op, in_lds ? WSH_SPACE_LDS : WSH_SPACE_GLOBAL);
    wsh_atomic_operands operands = {wsh_atomic_rule_for(&op->op, unit), first, second};
    if (op->traits->addressing == WSH_ADDRESSING_constant) operands.data = __builtin_popcountll(plan->active);
    if (op->traits->addressing == WSH_ADDRESSING_src2 && plan->pieces[1].lanes >> lane & 1)
        memcpy(&operands.data, plan->pieces[1].bytes[lane], op->size);
    if (op->traits->atomic == WSH_ATOMIC_arrive && op->op.operands[WSH_DATA0].kind == WSH_ABSENT)
        operands.data = 1;
    return operands;
}

// Lanes that share an address take their turns from lane 0 up.
static void update(wsh_wave *wave, const wsh_memory_op *op, const wsh_access_plan *plan, wsh_block *block) {
    const wsh_piece *piece = &plan->pieces[0];
    uint64_t old = 0;
    WSH_EACH_BIT (lane, plan->active) {
        if (piece->lanes >> lane & 1) {
            wsh_atomic_operands operands = wsh_atomic_operands_of(op, plan, block, lane);
            old = wsh_atomic_update(&operands.rule, piece->bytes[lane], operands.data, operands.second);
        } else if (op->traits->addressing != WSH_ADDRESSING_constant) {
            old = 0;
        }
        memcpy(block->dwords[lane], &old, sizeof old);
    }
    write_result(wave, op, plan->active, block);
}

wsh_reg wsh_piece_registers(const wsh_memory_op *op, wsh_access_kind kind, unsigned first_dword,
                            unsigned size) {
    if (op->with_lds) return (wsh_reg){0};
    wsh_operand operand = op->op.operands[kind == WSH_LOAD ? WSH_DST : WSH_DATA0];
    if (kind != WSH_LOAD && first_dword && first_dword == operand.dwords) {
        operand = op->op.operands[WSH_DATA1];
        first_dword = 0;
    }
    wsh_reg reg = wsh_operand_reg(operand);
    bool whole = op->traits->components || op->traits->transposition || wsh_is_single_atomic(op);
    if (!reg.dwords || whole) return reg;
    return (wsh_reg){reg.file, op->part, reg.index + first_dword, (size + 3) / 4};
}

static void announce_lanes(wsh_wave *wave, const wsh_memory_op *op, const wsh_piece *piece,
                           wsh_access access) {
    access.scalar = op->is_scalar;
    access.addresses = piece->addresses;
    access.data = wsh_piece_registers(op, access.kind, piece->first_dword, access.size);
    access.start = UINT64_MAX;
    uint64_t bits = access.size;
    WSH_EACH_BIT (lane, access.lanes) {
        access.start = WSH_MIN(access.start, piece->addresses[lane]);
        access.end = WSH_MAX(access.end, piece->addresses[lane] + access.size);
        bits |= piece->addresses[lane];
    }
    access.is_dwords = bits % 4 == 0;
    wsh_observe_access(wave, &op->op, &access);
}

// The lanes that have the same space and size make one access.
static void announce_piece(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind,
                           const wsh_piece *piece) {
    const bool is_global = !piece->lanes_in[WSH_SPACE_LDS] && !piece->lanes_in[WSH_SPACE_SCRATCH];
    if (is_global && !wsh_access_is_observed(wave, kind, WSH_SPACE_GLOBAL)) return;
    for (wsh_space space = 0; space < WSH_SPACE_COUNT; space++) {
        for (uint64_t left = piece->lanes_in[space]; left;) {
            wsh_access access = {.kind = kind, .space = space, .size = piece->sizes[__builtin_ctzll(left)]};
            WSH_EACH_BIT (lane, left) access.lanes |= (uint64_t)(piece->sizes[lane] == access.size) << lane;
            announce_lanes(wave, op, piece, access);
            left &= ~access.lanes;
        }
    }
}

static void announce(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind,
                     const wsh_access_plan *plan) {
    if (plan->overrun.size) wsh_observe_lds_overrun(wave, &plan->overrun);
    if (!wave->observers && !wave->memory->moments) return;
    for (unsigned i = 0; i < plan->count; i++) {
        bool is_only_read = op->traits->addressing == WSH_ADDRESSING_src2 && i > 0;
        announce_piece(wave, op, is_only_read ? WSH_LOAD : kind, &plan->pieces[i]);
    }
}

static wsh_flow copy_with_lds(wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *memory) {
    wsh_access_plan lds;
    wsh_block block;
    bool to_lds = op->kind == WSH_LOAD;
    if (!wsh_resolve_copy(wave, op, memory, &lds)) return WSH_FLOW_FAULT;
    const wsh_access_plan *from = to_lds ? memory : &lds, *to = to_lds ? &lds : memory;
    announce(wave, op, WSH_LOAD, from);
    announce(wave, op, WSH_STORE, to);
    wsh_gather_block(from, &block);
    wsh_convert_loaded(op, from, &block);
    scatter(to, &block);
    return WSH_FLOW_NEXT;
}

static void load_transposed(wsh_wave *wave, const wsh_memory_op *op, const wsh_access_plan *plan) {
    wsh_block loaded, traded;
    if (!plan->active) return;
    wsh_gather_block(plan, &loaded);
    wsh_transpose(op, &loaded, &traded);
    write_result(wave, op, wsh_ones(wave->lanes), &traded);
}

static void exchange_pair(wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan,
                          const wsh_block *sent) {
    wsh_block old;
    wsh_gather_block(plan, &old);
    if (op->offset == op->second_offset) plan->count = 1;
    scatter(plan, sent);
    write_result(wave, op, plan->active, &old);
}

wsh_flow wsh_run_access(wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    wsh_access_kind kind = op->kind;
    wsh_access_plan plan;
    wsh_block block;
    if (!wsh_plan_access(wave, op, &plan, &wave->fault)) return WSH_FLOW_FAULT;
    if (plan.memory == WSH_MEMORY_buffer && !wsh_log_rare_caveats(wave, plain)) return WSH_FLOW_FAULT;
    if (op->with_lds) return copy_with_lds(wave, op, &plan);
    if (!wsh_resolve(wave, op, kind, &plan)) return WSH_FLOW_FAULT;
    if (plan.overrun.size && !wsh_log_rare_caveats(wave, plain)) return WSH_FLOW_FAULT;
    announce(wave, op, kind, &plan);
    if (kind != WSH_LOAD) wsh_read_data(wave, op, plan.active, &block);
    if (op->traits->transposition) {
        load_transposed(wave, op, &plan);
    } else if (kind == WSH_ATOMIC && op->traits->two_offsets) {
        exchange_pair(wave, op, &plan, &block);
    } else if (kind == WSH_ATOMIC) {
        update(wave, op, &plan, &block);
    } else if (kind == WSH_STORE) {
        wsh_convert_stored(op, &plan, &block);
        scatter(&plan, &block);
    } else {
        wsh_gather_block(&plan, &block);
        wsh_convert_loaded(op, &plan, &block);
        write_result(wave, op, plan.active, &block);
    }
    return WSH_FLOW_NEXT;
}
