// From bytes to an instruction, and what its bits say.
#include "asm/constant.h"
#include "asm/parse.h"
#include "base/bytes.h"
#include "isa/tables.h"

static bool has_fixed_bits(const wsh_format *format, const uint32_t *words) {
    const uint32_t *fixed = &wsh_patterns[format->fixed], *initial = &wsh_patterns[format->initial];
    for (unsigned i = 0; i < format->size / 4; i++)
        if ((words[i] ^ initial[i]) & fixed[i]) return false;
    return true;
}

const wsh_format *wsh_second_half_format(const wsh_variant *variant, const wsh_format *first) {
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        if (format->op_field == WSH_FIELD_opy && format->size == first->size) return format;
    }
    return NULL;
}

static void become(wsh_inst *inst, const wsh_variant *variant, const wsh_format *format) {
    inst->opcode = &wsh_opcodes[variant->opcode];
    inst->variant = variant;
    inst->format = format;
}

bool wsh_inst_second_half(const wsh_inst *inst, wsh_inst *half) {
    if (inst->format->op_field == WSH_FIELD_op) return false;
    const wsh_decoder *decoder = wsh_first_decoder(inst->target, inst->words[0]);
    while ((inst->words[0] & decoder->mask) != decoder->bits) decoder++;
    const wsh_variant *variant = wsh_variant_numbered(decoder, wsh_get(inst, WSH_FIELD_opy));
    const wsh_format *format = variant ? wsh_second_half_format(variant, inst->format) : NULL;
    if (!format) return false;
    *half = *inst;
    become(half, variant, format);
    return true;
}

static unsigned trailing_bytes(const wsh_inst *inst) {
    unsigned bytes = 0;
    for (unsigned i = 0; i < inst->format->operands_end; i++) {
        const wsh_item *item = wsh_format_item(inst->format, i);
        const wsh_kind *kind = wsh_kind_of(item);
        unsigned needed = kind->trailing_bytes ? kind->trailing_bytes(inst, item) : 0;
        bytes = WSH_MAX(bytes, needed);
    }
    return bytes;
}

// Finds the format that the words are in among an opcode's, of which the last are the most specific.
static bool match_format(wsh_inst *inst, const wsh_variant *variant) {
    for (unsigned i = wsh_variant_format_count(variant); i-- > 0;) {
        const wsh_format *format = wsh_variant_format(variant, i);
        if (format->op_field == WSH_FIELD_opy || !has_fixed_bits(format, inst->words)) continue;
        become(inst, variant, format);
        if (wsh_get(inst, format->op_field) != format->first_number + variant->number) continue;
        unsigned trailing = trailing_bytes(inst);
        if (format->op_field == WSH_FIELD_opx) {
            wsh_inst second;
            if (!wsh_inst_second_half(inst, &second)) continue;
            trailing = WSH_MAX(trailing, trailing_bytes(&second));
        }
        inst->size = format->size + trailing;
        return true;
    }
    return false;
}

static wsh_status decode_words(wsh_inst *inst, size_t size, wsh_diag *diag) {
    const wsh_target *target = inst->target;
    for (const wsh_decoder *decoder = wsh_first_decoder(target, inst->words[0]); decoder->mask; decoder++) {
        if ((inst->words[0] & decoder->mask) != decoder->bits) continue;
        const wsh_variant *variant = wsh_variant_numbered(decoder, wsh_field_get(&decoder->op, inst->words));
        if (!variant || !match_format(inst, variant)) continue;
        if (inst->size > size)
            return wsh_fail(diag, WSH_NO_SPAN, "this %s has %u bytes, and only %zu are here",
                            wsh_variant_mnemonic(variant), inst->size, size);
        for (unsigned i = 1; i < WSH_COUNT(inst->words); i++) inst->words[i] *= 4 * i < inst->size;
        return WSH_OK;
    }
    return wsh_fail(diag, WSH_NO_SPAN, "no instruction of %s in wave%u starts with the word %08x",
                    target->name, target->wave_size, inst->words[0]);
}

wsh_status wsh_inst_decode(wsh_inst *inst, const wsh_target *target, const uint8_t *bytes, size_t size,
                           wsh_diag *diag) {
    if (size < 4) return wsh_fail(diag, WSH_NO_SPAN, "an instruction has at least 4 bytes, not %zu", size);
    *inst = (wsh_inst){.target = target};
    for (size_t i = 0; i < WSH_COUNT(inst->words) && i < size / 4; i++)
        inst->words[i] = wsh_load_word(bytes + 4 * i);
    return decode_words(inst, size, diag);
}

wsh_status wsh_inst_decode_again(wsh_inst *inst, wsh_diag *diag) {
    return decode_words(inst, WSH_MAX_INST_BYTES, diag);
}

const wsh_target *wsh_inst_target(const wsh_inst *inst) { return inst->target; }
const char *wsh_inst_mnemonic(const wsh_inst *inst) { return wsh_variant_mnemonic(inst->variant); }
const char *wsh_inst_format(const wsh_inst *inst) { return wsh_string(inst->format->name); }

size_t wsh_inst_bytes(const wsh_inst *inst, uint8_t bytes[WSH_MAX_INST_BYTES]) {
    for (size_t i = 0; i < inst->size / 4; i++) wsh_store_integer(bytes + 4 * i, 4, inst->words[i]);
    return inst->size;
}

uint32_t wsh_inst_field(const wsh_inst *inst, wsh_field_id field) {
    // DPP8 has no bit for FI; it has two codes.
    if (field == WSH_FIELD_fi && wsh_inst_has_field(inst, WSH_FIELD_lane_sel))
        return wsh_get(inst, WSH_FIELD_extension) == WSH_CODE_DPP8_FI;
    return wsh_get(inst, field);
}

bool wsh_inst_has_field(const wsh_inst *inst, wsh_field_id field) {
    return wsh_format_field(inst->format, field) != NULL;
}

uint64_t wsh_inst_literal(const wsh_inst *inst) {
    const uint32_t *literal = &inst->words[inst->format->size / 4];
    unsigned bytes = inst->size - inst->format->size;
    return bytes == 0 ? 0 : bytes == 4 ? literal[0] : literal[0] | (uint64_t)literal[1] << 32;
}

void wsh_inst_set_literal(wsh_inst *inst, uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes / 4; i++) inst->words[inst->format->size / 4 + i] = value >> 32 * i;
    inst->size = inst->format->size + bytes;
}

const wsh_item *wsh_operand_item(const wsh_format *format, wsh_role role) {
    for (unsigned i = 0; i < format->operands_end; i++)
        if (wsh_format_item(format, i)->role == role) return wsh_format_item(format, i);
    return NULL;
}

wsh_operand wsh_inst_operand(const wsh_inst *inst, wsh_role role) {
    const wsh_item *item = wsh_operand_item(inst->format, role);
    return item && wsh_kind_of(item)->read ? wsh_kind_of(item)->read(inst, item) : (wsh_operand){0};
}

bool wsh_inst_halves(const wsh_inst *inst, wsh_inst halves[2]) {
    if (inst->opcode->group != WSH_GROUP_dual || !wsh_inst_second_half(inst, &halves[1])) return false;
    halves[0] = *inst;
    for (unsigned i = 0; i < 2; i++) halves[i].opcode = &wsh_opcodes[halves[i].opcode->plain];
    return true;
}
