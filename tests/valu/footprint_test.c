// The footprint against what an instruction does. It runs on two waves that agree only in the bits that it is
// said to read: they must then agree in the bits that it is said to replace, and each must keep the others.
#include "test.h"
#include "variety.h"

static unsigned checked;

static void mark(const wsh_wave *wave, snapshot *marked, wsh_reg reg, const uint32_t *bits) {
    for (unsigned dword = 0; dword < reg.dwords; dword++) {
        const unsigned index = reg.index + dword;
        if (reg.file == WSH_REG_SCALAR && index < WSH_SLOT_NULL) marked->scalars[index] |= bits[dword];
        for (unsigned lane = 0; wsh_reg_has_lanes(reg) && index < WATCHED && lane < wave->lanes; lane++)
            marked->vectors[reg.file == WSH_REG_AGPR][index * wave->lanes + lane] |= bits[dword];
    }
}

enum { WORDS = sizeof(snapshot) / sizeof(uint32_t) };

typedef union words {
    snapshot registers;
    uint32_t at[WORDS];
} words;

static bool run(wsh_wave *wave, const wsh_inst *inst, words *before, words *after) {
    transfer(wave, &before->registers, false);
    if (wsh_wave_exec(wave, inst, NULL) != WSH_OK) return false;
    *after = *before;
    transfer(wave, &after->registers, true);
    return true;
}

static void check_footprint(wsh_wave *wave, const wsh_inst *inst) {
    static words read, written, before[2], after[2];
    wsh_footprint footprint;
    wsh_set_mask(wave, WSH_SLOT_EXEC, UINT64_MAX);
    wsh_wave_footprint(wave, inst, &footprint, NULL);
    read = written = (words){0};
    for (unsigned i = 0; i < footprint.read_count; i++)
        mark(wave, &read.registers, footprint.reads[i].reg, footprint.read_bits[i]);
    for (unsigned i = 0; i < footprint.write_count; i++)
        mark(wave, &written.registers, footprint.writes[i].reg, footprint.written_bits[i]);

    transfer(wave, &before[0].registers, true);
    for (size_t i = 0; i < WORDS; i++) before[1].at[i] = before[0].at[i] ^ ~read.at[i];
    if (!run(wave, inst, &before[0], &after[0]) || !run(wave, inst, &before[1], &after[1])) return;
    transfer(wave, &before[0].registers, false);

    uint32_t strayed = 0, differs = 0;
    for (size_t i = 0; i < WORDS; i++) {
        const uint32_t changed = (after[0].at[i] ^ before[0].at[i]) | (after[1].at[i] ^ before[1].at[i]);
        const bool is_kept = footprint.keeps_lanes && !changed;
        strayed |= changed & ~written.at[i];
        differs |= is_kept ? 0 : (after[0].at[i] ^ after[1].at[i]) & written.at[i];
    }
    checked++;
    if (!strayed && !differs) return;
    char text[WSH_MAX_INST_TEXT];
    wsh_inst_text(inst, text);
    CHECK(false, "%s %s: it also writes bits %x, and other inputs reach bits %x", wave->target->name, text,
          strayed, differs);
}

static void footprints_hold(void) {
    try_every_opcode(check_footprint);
    CHECK(checked > 40000, "only %u instructions ran", checked);
}

int main(void) { RUN(footprints_hold); }
