// Whatever decodes can be run and explained, on every target and from any state: it works or it says why not.
#include "base/random.h"
#include "test.h"

#include <stdlib.h>
#include <wavesh/wavesh.h>

enum { WORDS_FOR_A_TARGET = 2000, RUNS_FROM_A_STATE = 250 };

static wsh_random random_bits = {.seed = 1};

// Small numbers make addresses that are in bounds, and wild ones the others.
static void scramble(wsh_wave *wave, wsh_reg_file file, uint16_t count) {
    for (uint16_t index = 0; index < count; index++) {
        uint32_t mask = wsh_random_next(&random_bits) % 2 ? UINT32_MAX : 0xfc;
        for (unsigned lane = 0; lane < wsh_target_wave_size(wsh_wave_target(wave)); lane++) {
            uint32_t word = wsh_random_next(&random_bits) & mask;
            wsh_wave_set(wave, (wsh_reg){file, WSH_REG_WHOLE, index, 1}, lane, &word);
        }
    }
}

static void ignore_step(void *context, const wsh_step *step) { (void)context, (void)step; }

// The long formats all start with two ones, and most of their random encodings have no opcode.
static wsh_inst *random_inst(const wsh_target *target) {
    for (;;) {
        uint32_t words[WSH_MAX_INST_BYTES / 4];
        for (size_t i = 0; i < WSH_MAX_INST_BYTES / 4; i++) words[i] = wsh_random_next(&random_bits);
        uint64_t choice = wsh_random_next(&random_bits);
        if (choice % 8) words[0] |= choice % 8 == 1 ? 0x80000000 : 0xc0000000;
        wsh_inst *inst = wsh_decode(target, words, sizeof words, NULL);
        if (inst) return inst;
    }
}

static unsigned run_words(const wsh_target *target, unsigned count) {
    wsh_wave *wave = wsh_wave_new(target, NULL);
    scramble(wave, WSH_REG_VGPR, 256);
    scramble(wave, WSH_REG_SCALAR, 102);
    unsigned ran = 0;
    for (unsigned i = 0; i < count; i++) {
        wsh_inst *inst = random_inst(target);
        char text[WSH_MAX_INST_TEXT];
        wsh_inst_text(inst, text);
        wsh_diag diag = {0};
        wsh_footprint footprint;
        CHECK(wsh_wave_footprint(wave, inst, &footprint, &diag) == WSH_OK, "%s: %s", text, diag.message);
        if (i % 8 == 0) wsh_wave_explain(wave, inst, i % 32, (wsh_step_sink){ignore_step, NULL}, NULL);
        wsh_status status = wsh_wave_exec(wave, inst, &diag);
        CHECK(status == WSH_OK || diag.message[0], "%s fails without a word", text);
        ran += status == WSH_OK;
        wsh_inst_free(inst);
    }
    wsh_wave_free(wave);
    return ran;
}

static void random_words_run_or_are_refused(void) {
    const char *setting = getenv("WAVESH_ROUNDS");
    unsigned words = WORDS_FOR_A_TARGET * (setting ? strtoul(setting, NULL, 10) : 1);
    for (size_t index = 0; wsh_target_at(index); index++) {
        for (unsigned lanes = 32; lanes <= 64; lanes += 32) {
            const wsh_target *target = wsh_target_find(wsh_target_name(wsh_target_at(index)), lanes, NULL);
            unsigned ran = 0;
            for (unsigned done = 0; target && done < words; done += RUNS_FROM_A_STATE)
                ran += run_words(target, RUNS_FROM_A_STATE);
            CHECK(!target || ran > words / 8, "only %u ran on %s", ran, wsh_target_name(target));
        }
    }
}

int main(void) { RUN(random_words_run_or_are_refused); }
