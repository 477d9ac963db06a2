// The bytes that an access reaches, as terms: emu/memory/address.c and space.c for registers that are not
// known. A test compares the two.
#include "explore/proof/memory.h"

const wsh_term *wsh_get_number(const wsh_machine *machine, const wsh_operand *operand, unsigned lane) {
    const wsh_term *low = wsh_get_word(machine, operand, 0, lane);
    if (operand->dwords < 2) return wsh_zext(machine->terms, low, 64);
    return wsh_concat(machine->terms, wsh_get_word(machine, operand, 1, lane), low);
}

typedef struct access {
    const wsh_machine *machine;
    wsh_terms *terms;
    const wsh_memory_op *op;
    const wsh_target *target;
    unsigned lane;
    const wsh_term *is_on;
    wsh_byte_place *places;
    unsigned count;
} access;

static const wsh_term *read_role(const access *made, wsh_role role) {
    return wsh_given(made->terms, made->is_on,
                     wsh_get_number(made->machine, &made->op->op.operands[role], made->lane));
}

static const wsh_term *plus(wsh_terms *terms, const wsh_term *x, uint64_t number) {
    return wsh_add(terms, x, wsh_constant(terms, x->width, number));
}

static const wsh_term *masked(wsh_terms *terms, const wsh_term *x, uint64_t mask) {
    return wsh_and(terms, x, wsh_constant(terms, x->width, mask));
}

static const wsh_term *scaled(const access *made, const wsh_term *x) {
    return wsh_mul(made->terms, x, wsh_constant(made->terms, x->width, made->op->scale));
}

static const wsh_term *own_lane(const access *made) {
    return wsh_zext(made->terms, wsh_lane_number(made->machine->start, made->lane), WSH_OWNER_BITS);
}

static wsh_byte_place *add_byte(access *made, wsh_space space, const wsh_term *address) {
    wsh_terms *terms = made->terms;
    const wsh_term *owner =
        space == WSH_SPACE_SCRATCH ? own_lane(made) : wsh_constant(terms, WSH_OWNER_BITS, 0);
    made->places[made->count] =
        (wsh_byte_place){wsh_constant(terms, 1, 1), wsh_constant(terms, WSH_SPACE_BITS, space), owner,
                         wsh_zext(terms, address, 64), NULL};
    return &made->places[made->count++];
}

static void add_bytes(access *made, wsh_space space, const wsh_term *address) {
    for (unsigned i = 0; i < made->op->size; i++) add_byte(made, space, plus(made->terms, address, i));
}

// LDS.

static const wsh_term *lds_limit(const access *made) {
    wsh_terms *terms = made->terms;
    const wsh_term *size = wsh_constant(terms, 32, made->machine->start->wave->group->lds_size);
    if (!wsh_has(made->target, lds_limit_in_m0)) return size;
    const wsh_term *m0 = wsh_get_cell(made->machine, WSH_SLOT_M0, 0);
    return wsh_ite(terms, wsh_ult(terms, m0, size), m0, size);
}

// How many of an access's first bytes must be in range for one of them to take part.
static unsigned lds_reach(const access *made, unsigned byte) {
    if (made->op->kind == WSH_STORE) return byte + 1;
    if (wsh_has(made->target, lds_loads_all_or_nothing)) return made->op->size;
    return WSH_MIN(made->op->size, byte / 4 * 4 + 4);
}

static void add_lds_piece(access *made, int64_t offset) {
    wsh_terms *terms = made->terms;
    const wsh_term *address = plus(terms, wsh_zext(terms, read_role(made, WSH_ADDR), 32), offset);
    address = masked(terms, address, wsh_lds_address_mask(made->op));
    const wsh_term *limit = wsh_zext(terms, lds_limit(made), 33);
    for (unsigned i = 0; i < made->op->size; i++) {
        const wsh_term *end = plus(terms, wsh_zext(terms, address, 33), lds_reach(made, i));
        add_byte(made, WSH_SPACE_LDS, plus(terms, address, i))->is_reached =
            wsh_not(terms, wsh_ult(terms, limit, end));
    }
}

static void place_lds(access *made) {
    const wsh_memory_op *op = made->op;
    add_lds_piece(made, op->offset);
    if (wsh_has_second_piece(op)) add_lds_piece(made, op->second_offset);
}

// Global, scratch and flat.

static const wsh_term *flat_address(const access *made) {
    wsh_terms *terms = made->terms;
    const wsh_memory_op *op = made->op;
    const bool is_scratch = wsh_addresses(op, scratch);
    const wsh_term *vector = read_role(made, WSH_ADDR);
    if (!is_scratch && op->op.operands[WSH_ADDR].dwords == 2) return plus(terms, vector, op->offset);
    if (!is_scratch && wsh_has(made->target, signed_vector_offset))
        vector = wsh_sext(terms, wsh_zext(terms, vector, 32), 64);
    const wsh_term *sum =
        plus(terms, wsh_add(terms, read_role(made, WSH_BASE), scaled(made, vector)), op->offset);
    // One that wraps from byte to byte is out of bounds.
    return is_scratch && wsh_has(made->target, signed_scratch_offsets) ? wsh_zext(terms, sum, 32) : sum;
}

// Each byte's own address picks its aperture, which is right unless the access or its offset crosses the edge
// of one. Where a scratch address names its lane, lanes share scratch as they do global memory.
static void place_flat(access *made) {
    wsh_terms *terms = made->terms;
    const wsh_term *first = flat_address(made);
    for (unsigned i = 0; i < made->op->size; i++) {
        const wsh_term *flat = plus(terms, first, i), *high = wsh_slice(terms, flat, 32, 32);
        const wsh_term *in_lds = wsh_eq(terms, high, wsh_constant(terms, 32, WSH_SHARED_APERTURE >> 32));
        const wsh_term *in_scratch =
            wsh_has(made->target, scratch_address_has_lane)
                ? wsh_constant(terms, 1, 0)
                : wsh_eq(terms, high, wsh_constant(terms, 32, WSH_PRIVATE_APERTURE >> 32));
        wsh_byte_place *place = add_byte(made, WSH_SPACE_GLOBAL, flat);
        place->flat = flat;
        place->space =
            wsh_ite(terms, in_lds, wsh_constant(terms, WSH_SPACE_BITS, WSH_SPACE_LDS), place->space);
        place->space =
            wsh_ite(terms, in_scratch, wsh_constant(terms, WSH_SPACE_BITS, WSH_SPACE_SCRATCH), place->space);
        place->owner = wsh_ite(terms, in_scratch, own_lane(made), place->owner);
        place->address =
            wsh_ite(terms, wsh_or(terms, in_lds, in_scratch), masked(terms, flat, UINT32_MAX), flat);
    }
}

// Buffers. What a descriptor does to an address is left to the emulator's own code: a solver knows only that
// the same descriptor, index and offsets give the same place.

typedef struct buffer_form {
    const wsh_target *target;
    unsigned dword, size;
    bool is_scalar, has_index, has_address;
} buffer_form;

enum { DESCRIPTOR, VECTOR, OFFSET, SCALAR_OFFSET, LANE, BUFFER_ARGS };
enum { SPACE_AT = 64, OWNER_AT = SPACE_AT + WSH_SPACE_BITS, REACHED_AT = OWNER_AT + WSH_OWNER_BITS };

static wsh_bits evaluate_buffer_place(const wsh_term *term, const wsh_bits *args) {
    enum { DESCRIPTOR_SLOT = 0, VECTOR_SLOT = 4, SCALAR_OFFSET_SLOT = 6 };
    static const wsh_traits traits = {.memory = WSH_MEMORY_buffer};
    const buffer_form *form = term->parameters;
    wsh_wave wave = {.target = form->target, .lanes = form->target->wave_size};
    const unsigned lane = args[LANE] % wave.lanes;
    wsh_set_pair(&wave, DESCRIPTOR_SLOT, args[DESCRIPTOR]);
    wsh_set_pair(&wave, DESCRIPTOR_SLOT + 2, args[DESCRIPTOR] >> 64);
    wsh_set_pair(&wave, VECTOR_SLOT, args[VECTOR]);
    wsh_set_pair(&wave, SCALAR_OFFSET_SLOT, args[SCALAR_OFFSET]);
    wsh_set_mask(&wave, WSH_SLOT_EXEC, UINT64_C(1) << lane);
    const wsh_memory_op op = {
        .op.inst.target = form->target,
        .op.operands = {[WSH_BASE] = {.kind = WSH_SCALAR, .index = DESCRIPTOR_SLOT, .dwords = 4},
                        [WSH_ADDR] = {.kind = WSH_SCALAR, .index = VECTOR_SLOT, .dwords = 2},
                        [WSH_SOFFSET] = {.kind = WSH_SCALAR, .index = SCALAR_OFFSET_SLOT, .dwords = 1}},
        .traits = &traits,
        .kind = WSH_LOAD,
        .size = 4 * form->dword + form->size,
        .is_scalar = form->is_scalar,
        .offset = (int64_t)args[OFFSET],
        .has_index = form->has_index,
        .has_address = form->has_address,
    };
    wsh_access_plan plan;
    if (!wsh_plan_access(&wave, &op, &plan, NULL) || !plan.pieces[form->dword].lanes) return 0;
    const wsh_location at =
        wsh_location_of(&wave, &op, plan.memory, plan.pieces[form->dword].addresses[lane], lane);
    const wsh_bits owner = at.space == WSH_SPACE_SCRATCH ? at.lane : 0;
    return (wsh_bits)1 << REACHED_AT | owner << OWNER_AT | (wsh_bits)at.space << SPACE_AT | at.address;
}

static const wsh_primitive buffer_place = {.name = "buffer_place", .evaluate = evaluate_buffer_place};

// `args` lacks the descriptor.
static void add_buffer_dword(access *made, unsigned dword, const wsh_term *args[BUFFER_ARGS]) {
    wsh_terms *terms = made->terms;
    const wsh_memory_op *op = made->op;
    const wsh_operand *base = &op->op.operands[WSH_BASE];
    args[DESCRIPTOR] = wsh_get_word(made->machine, base, 0, 0);
    for (unsigned i = 1; i < 4; i++)
        args[DESCRIPTOR] = wsh_concat(terms, wsh_get_word(made->machine, base, i, 0), args[DESCRIPTOR]);
    buffer_form form;
    memset(&form, 0, sizeof form);
    form.target = made->target, form.dword = dword, form.size = WSH_MIN(op->size, 4U);
    form.is_scalar = op->is_scalar, form.has_index = op->has_index, form.has_address = op->has_address;
    const wsh_term *place =
        wsh_apply(terms, &buffer_place, &form, sizeof form, REACHED_AT + 1, BUFFER_ARGS, args);
    for (unsigned i = 0; i < form.size; i++) {
        wsh_byte_place *byte =
            add_byte(made, WSH_SPACE_GLOBAL, plus(terms, wsh_slice(terms, place, 0, 64), i));
        byte->is_reached = wsh_slice(terms, place, REACHED_AT, 1);
        if (op->is_scalar) continue;
        byte->space = wsh_slice(terms, place, SPACE_AT, WSH_SPACE_BITS);
        byte->owner = wsh_slice(terms, place, OWNER_AT, WSH_OWNER_BITS);
    }
}

static void place_buffer(access *made) {
    wsh_terms *terms = made->terms;
    const wsh_memory_op *op = made->op;
    const wsh_term *vector = read_role(made, WSH_ADDR), *zero = wsh_constant(terms, 64, 0);
    const wsh_term *offset = wsh_zext(terms, wsh_slice(terms, vector, op->has_index ? 32 : 0, 32), 64);
    const wsh_term *args[BUFFER_ARGS] = {
        [VECTOR] = masked(terms, vector,
                          op->has_address ? UINT64_MAX
                          : op->has_index ? UINT32_MAX
                                          : 0),
        [OFFSET] = plus(terms, op->has_offset ? offset : zero, op->offset),
        [SCALAR_OFFSET] = wsh_zext(terms, read_role(made, WSH_SOFFSET), 32),
        [LANE] = own_lane(made),
    };
    for (unsigned dword = 0; 4 * dword < op->size; dword++) add_buffer_dword(made, dword, args);
}

// Scalar loads.

// A register of a scalar address, without the low bits that are ignored, or taken to be 0.
static const wsh_term *aligned_part(const access *made, const wsh_term *part) {
    wsh_terms *terms = made->terms;
    wsh_start *start = made->machine->start;
    const wsh_term *kept = masked(terms, part, wsh_scalar_address_mask(made->op));
    if (!start->aligned_loads) return kept;
    const wsh_term *holds = wsh_or(terms, wsh_not(terms, made->machine->path), wsh_eq(terms, kept, part));
    start->is_aligned = wsh_and(terms, start->is_aligned ? start->is_aligned : holds, holds);
    return part;
}

static void place_scalar(access *made) {
    wsh_terms *terms = made->terms;
    const wsh_memory_op *op = made->op;
    const uint64_t aligned = wsh_scalar_address_mask(op);
    if (wsh_scalar_offset_obstacle(op, op->offset))
        wsh_give_up(terms, 1, "%s has a negative offset, which may fault", wsh_inst_mnemonic(&op->op.inst));
    const wsh_term *from_register = scaled(made, masked(terms, read_role(made, WSH_SOFFSET), UINT32_MAX));
    const wsh_term *offset = plus(terms, aligned_part(made, from_register), op->offset & aligned);
    if (!wsh_addresses(op, buffer)) {
        add_bytes(made, WSH_SPACE_GLOBAL,
                  wsh_add(terms, aligned_part(made, read_role(made, WSH_BASE)), offset));
        return;
    }
    const wsh_term *zero = wsh_constant(terms, 1, 0);
    for (unsigned done = 0; done < op->size; done += 4) {
        const wsh_term *args[BUFFER_ARGS] = {NULL, zero, plus(terms, offset, done), zero, zero};
        add_buffer_dword(made, 0, args);
    }
}

unsigned wsh_place_access(const wsh_machine *machine, const wsh_memory_op *op, unsigned lane,
                          const wsh_term *is_on, wsh_byte_place places[WSH_MAX_ACCESS_BYTES]) {
    access made = {machine, machine->terms, op, op->op.inst.target, lane, is_on, places, 0};
    if (op->is_scalar)
        place_scalar(&made);
    else if (wsh_addresses(op, buffer))
        place_buffer(&made);
    else if (wsh_addresses(op, lds))
        place_lds(&made);
    else if (wsh_addresses(op, flat))
        place_flat(&made);
    else
        add_bytes(&made, wsh_addresses(op, scratch) ? WSH_SPACE_SCRATCH : WSH_SPACE_GLOBAL,
                  flat_address(&made));
    return made.count;
}
