// The plain code of loads, stores and atomics: every case, a lane at a time.
#include "emu/memory/move.h"

// The first word of a register operand in a lane; the next register's is `stride` words on.
static uint32_t *words_of(wsh_wave *wave, wsh_operand operand, unsigned lane, unsigned *stride) {
    bool scalar = operand.kind == WSH_SCALAR;
    *stride = scalar ? 1 : wave->lanes;
    return scalar ? wave->scalars + operand.index : wsh_vector_words(wave, operand) + lane;
}

static unsigned dwords_of(wsh_operand operand) { return operand.kind == WSH_ABSENT ? 0 : operand.dwords; }

void wsh_read_data(const wsh_wave *wave, const wsh_memory_op *op, uint64_t lanes, wsh_block *block) {
    WSH_EACH_BIT (lane, lanes) {
        uint32_t *to = block->dwords[lane];
        memset(to, 0, 4 * sizeof *to);
        for (wsh_role role = WSH_DATA0; role <= WSH_DATA1; role++) {
            wsh_operand sent = op->op.operands[role];
            for (unsigned i = 0; i < dwords_of(sent); i++)
                *to++ = sent.kind == WSH_SCALAR ? wave->scalars[sent.index + i]
                                                : wsh_vector_words(wave, sent)[i * wave->lanes + lane];
        }
        if (op->part == WSH_REG_HIGH) block->dwords[lane][0] >>= 16;
    }
}

// Writes the registers of the destination that `dwords` has a bit for. `last_part` says which part of the
// last of them, whose value is then in the low half of the block's dword.
static void write_result(wsh_wave *wave, const wsh_memory_op *op, uint64_t lanes, const wsh_block *block,
                         uint32_t dwords, wsh_reg_part last_part) {
    wsh_operand destination = op->op.operands[WSH_DST];
    dwords &= wsh_ones(dwords_of(destination));
    if (!dwords) return;
    WSH_EACH_BIT (lane, lanes) {
        unsigned stride;
        uint32_t *to = words_of(wave, destination, lane, &stride);
        WSH_EACH_BIT (i, dwords) {
            uint32_t word = block->dwords[lane][i], kept = wave->sram_ecc ? 0 : to[i * stride];
            bool is_half = last_part != WSH_REG_WHOLE && dwords >> i == 1;
            to[i * stride] = is_half ? wsh_deposit(kept, last_part == WSH_REG_HIGH ? 16 : 0, 16, word) : word;
        }
    }
}

static uint32_t dwords_for(unsigned size) { return wsh_ones((size + 3) / 4); }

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

static bool packs_halves(const wsh_memory_op *op) {
    return is_narrow(op) && !wsh_has(op->op.inst.target, unpacked_d16);
}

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
        if (!packs_halves(op)) continue;
        dwords[0] |= dwords[1] << 16;
        dwords[1] = dwords[2] | dwords[3] << 16;
    }
}

unsigned wsh_convert_stored(const wsh_memory_op *op, const wsh_access_plan *plan, wsh_block *block) {
    unsigned guesses = 0;
    WSH_EACH_BIT (lane, op->traits->components ? plan->pieces[0].lanes : 0) {
        uint32_t *dwords = block->dwords[lane];
        for (unsigned i = 4; is_narrow(op) && i-- > 0;)
            dwords[i] = (packs_halves(op) ? dwords[i / 2] >> i % 2 * 16 : dwords[i]) & 0xffff;
        unsigned count = op->traits->components;
        while (count < 4 && wsh_has(op->op.inst.target, buffer_store_repeats_x))
            dwords[count++] = dwords[0]; // RDNA4 9.3
        guesses |= wsh_format_pack(&plan->format, is_narrow(op), count, dwords);
    }
    return guesses;
}

static void finish_load(wsh_wave *wave, const wsh_memory_op *op, const wsh_access_plan *plan,
                        const wsh_block *block) {
    unsigned components = op->traits->components;
    uint32_t dwords = UINT32_MAX;
    wsh_reg_part part = op->part;
    if (components) {
        dwords = dwords_for(components * (packs_halves(op) ? 2 : 4));
        if (!packs_halves(op) || components % 2 == 0) part = WSH_REG_WHOLE;
    } else if (op->traits->block) {
        dwords = wave->scalars[WSH_SLOT_M0];
    } else if (plan->memory == WSH_MEMORY_buffer) {
        dwords = dwords_for(op->size); // TFE's status register is written only on a page fault
    }
    write_result(wave, op, plan->active, block, dwords, part);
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
    write_result(wave, op, plan->active, block, dwords_for(op->size), WSH_REG_WHOLE);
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
    WSH_EACH_BIT (lane, access.lanes) {
        access.start = WSH_MIN(access.start, piece->addresses[lane]);
        access.end = WSH_MAX(access.end, piece->addresses[lane] + access.size);
    }
    wsh_observe_access(wave, &op->op, &access);
}

// The lanes that have the same space and size make one access.
static void announce_piece(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind,
                           const wsh_piece *piece) {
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
    if (!wsh_access_is_observed(wave, kind != WSH_LOAD)) return;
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
    write_result(wave, op, wsh_ones(wave->lanes), &traded, UINT32_MAX, WSH_REG_WHOLE);
}

static void exchange_pair(wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan,
                          const wsh_block *sent) {
    wsh_block old;
    wsh_gather_block(plan, &old);
    if (op->offset == op->second_offset) plan->count = 1;
    scatter(plan, sent);
    write_result(wave, op, plan->active, &old, UINT32_MAX, WSH_REG_WHOLE);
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
        finish_load(wave, op, &plan, &block);
    }
    return WSH_FLOW_NEXT;
}
