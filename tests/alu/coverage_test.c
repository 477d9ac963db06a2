// Every ALU opcode, in each of its encodings on each processor, has semantics or a reason to have none.
#include "asm/parse.h"
#include "base/text.h"
#include "emu/op.h"
#include "isa/format.h"
#include "test.h"

#include <stdlib.h>

static const char *const accepted_reasons[] = {"graphics", "privileged"};

static bool is_accepted(const char *reason) {
    for (size_t i = 0; i < WSH_COUNT(accepted_reasons); i++)
        if (strstr(reason, accepted_reasons[i])) return true;
    return false;
}

static bool is_alu(const wsh_opcode *opcode) {
    return opcode->group == WSH_GROUP_salu || opcode->group == WSH_GROUP_valu ||
           opcode->group == WSH_GROUP_dual || opcode->group == WSH_GROUP_interpolation;
}

// A blank instruction, changed where a swap or a dual-issue pair could not run with zeros.
static wsh_inst sample(const wsh_target *target, const wsh_variant *variant, const wsh_format *format) {
    enum { ANY_SOURCE_BITS = 9, V1 = 257 };
    wsh_inst inst = wsh_inst_blank(target, variant, format);
    const wsh_field *source = wsh_format_field(format, WSH_FIELD_src0);
    if (source && wsh_field_width(source) == ANY_SOURCE_BITS) wsh_field_put(source, inst.words, V1);
    if (inst.opcode->group != WSH_GROUP_dual) return inst;

    uint8_t bytes[WSH_MAX_INST_BYTES] = {0};
    wsh_field_put(wsh_format_field(format, WSH_FIELD_vdsty), inst.words, 3);
    wsh_inst_bytes(&inst, bytes);
    CHECK(wsh_inst_decode(&inst, target, bytes, sizeof bytes, NULL) == WSH_OK, "%s",
          wsh_variant_mnemonic(variant));
    return inst;
}

// Returns the number of encodings.
static unsigned check_variant(const wsh_wave *wave, const wsh_variant *variant) {
    CHECK(wsh_variant_format_count(variant), "%s has no encoding", wsh_variant_mnemonic(variant));
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        wsh_inst inst = sample(wave->target, variant, format);
        const char *note;
        wsh_basis basis = wsh_wave_basis(wave, &inst, &note);
        const char *name = wsh_variant_mnemonic(variant), *encoding = wsh_string(format->name);
        CHECK(basis <= WSH_BASIS_MANUAL || note, "%s %s as %s has no note", wave->target->name, name,
              encoding);
        CHECK(basis != WSH_BASIS_NONE || (note && is_accepted(note)), "%s %s as %s: %s", wave->target->name,
              name, encoding, note ? note : "");
    }
    return wsh_variant_format_count(variant);
}

static void check_target(const wsh_target *target) {
    wsh_wave *wave = wsh_wave_new(target, NULL);
    unsigned encodings = 0;
    for (const wsh_opcode *opcode = wsh_opcodes; wave && opcode < wsh_opcodes + WSH_OPCODE_COUNT; opcode++) {
        const wsh_variant *variant = wsh_variant_of(target, opcode->id);
        if (variant && is_alu(opcode)) encodings += check_variant(wave, variant);
    }
    CHECK(encodings > 500, "%s has only %u", target->name, encodings);
    wsh_wave_free(wave);
}

static void every_opcode_has_semantics_or_a_reason(void) {
    for (size_t i = 0; wsh_target_at(i); i++)
        for (unsigned lanes = 32; lanes <= 64; lanes += 32) {
            const wsh_target *target = wsh_target_find(wsh_target_at(i)->name, lanes, NULL);
            if (target) check_target(target);
        }
}

int main(void) { RUN(every_opcode_has_semantics_or_a_reason); }
