// Seeded properties that hold for any bytes on every target: nothing crashes, and no bit is lost or goes
// unnamed.
#include "base/random.h"
#include "test.h"

#include <string.h>
#include <wavesh/wavesh.h>

enum { DRAWS = 12000, DESCRIBED_ONE_IN = 16 };

typedef struct sample {
    const wsh_target *target;
    wsh_inst *inst;
    uint8_t bytes[WSH_MAX_INST_BYTES];
    size_t size;
    char text[WSH_MAX_INST_TEXT];
} sample;

static bool has_bytes(const wsh_inst *inst, const sample *sample) {
    uint8_t bytes[WSH_MAX_INST_BYTES];
    return inst && wsh_inst_bytes(inst, bytes) == sample->size &&
           memcmp(bytes, sample->bytes, sample->size) == 0;
}

// Most words start with 11, as the long formats do, and most bits are clear, as in real code.
static void draw_bytes(wsh_random *random, uint8_t *bytes) {
    unsigned sparseness = wsh_random_next(random) % 5;
    for (unsigned i = 0; i < WSH_MAX_INST_BYTES; i++) {
        bytes[i] = wsh_random_next(random);
        for (unsigned round = 0; i != 2 && i != 3 && round < sparseness; round++)
            bytes[i] &= wsh_random_next(random);
    }
    static const uint8_t extensions[] = {0xe9, 0xea, 0xf9, 0xfa, 0xfe, 0xff};
    if (wsh_random_next(random) % 3) bytes[3] |= 0xc0;
    if (wsh_random_next(random) % 4 == 0)
        bytes[wsh_random_next(random) % 2 * 4] = extensions[wsh_random_next(random) % sizeof extensions];
}

static void for_samples(unsigned draws, void (*check)(const sample *)) {
    const wsh_target *generation;
    for (size_t index = 0; (generation = wsh_generation_at(index)); index++) {
        const wsh_target *wave64 = wsh_target_find(wsh_target_name(generation), 64, NULL);
        wsh_random random = {.seed = index};
        unsigned decoded = 0;
        for (unsigned draw = 0; draw < draws; draw++) {
            sample sample = {.target = draw % 4 == 0 && wave64 ? wave64 : generation};
            draw_bytes(&random, sample.bytes);
            wsh_diag diag;
            sample.inst = wsh_decode(sample.target, sample.bytes, sizeof sample.bytes, &diag);
            if (!sample.inst) continue;
            decoded++;
            uint8_t bytes[WSH_MAX_INST_BYTES];
            sample.size = wsh_inst_bytes(sample.inst, bytes);
            wsh_inst_text(sample.inst, sample.text);
            check(&sample);
            wsh_inst_free(sample.inst);
        }
        CHECK(decoded > draws / 5, "%s decoded only %u", wsh_target_name(generation), decoded);
    }
}

#define CHECK_SAMPLE(condition) CHECK(condition, "%s %s", wsh_target_name(sample->target), sample->text)

static void check_bytes(const sample *sample) {
    CHECK_SAMPLE(has_bytes(sample->inst, sample));
    wsh_inst *exact = wsh_decode(sample->target, sample->bytes, sample->size, NULL);
    CHECK_SAMPLE(has_bytes(exact, sample));
    wsh_inst_free(exact);
}

static void count_finding(void *context, const wsh_diag *diag) {
    (void)diag;
    ++*(unsigned *)context;
}

static void check_text(const sample *sample) {
    unsigned findings = 0;
    bool legal = wsh_inst_check(sample->inst, &(wsh_reporter){count_finding, &findings});
    wsh_inst *again = wsh_encode(sample->target, sample->text, strlen(sample->text), WSH_STRICT, NULL, NULL);
    CHECK_SAMPLE(findings > 0 || has_bytes(again, sample));
    CHECK_SAMPLE(legal ? again != NULL : findings > 0 && !has_bytes(again, sample));
    wsh_inst_free(again);
}

static void check_fields(const sample *sample) {
    uint8_t rebuilt[WSH_MAX_INST_BYTES] = {0}, claims[8 * WSH_MAX_INST_BYTES] = {0};
    wsh_field_info field;
    for (size_t index = 0; wsh_inst_field_at(sample->inst, index, &field); index++) {
        for (const wsh_bit_range *piece = field.pieces; piece < field.pieces + field.piece_count; piece++) {
            for (unsigned bit = piece->low; bit < piece->low + piece->width; bit++, field.value >>= 1) {
                claims[bit]++;
                rebuilt[bit / 8] |= (field.value & 1) << bit % 8;
            }
        }
    }
    for (unsigned bit = 0; bit < sizeof claims; bit++) CHECK_SAMPLE(claims[bit] == (bit < 8 * sample->size));
    CHECK_SAMPLE(memcmp(rebuilt, sample->bytes, sample->size) == 0);

    wsh_operand_info operand;
    for (size_t index = 0; wsh_inst_operand_at(sample->inst, index, &operand); index++)
        CHECK_SAMPLE(operand.kind[0]);
}

static void decoding_keeps_every_byte(void) { for_samples(DRAWS, check_bytes); }
static void the_text_gives_the_bytes_or_a_finding_says_why_not(void) { for_samples(DRAWS, check_text); }
static void fields_hold_every_bit_once(void) { for_samples(DRAWS / DESCRIBED_ONE_IN, check_fields); }

static void check_example(void *context, const char *mnemonic) {
    const wsh_target *target = context;
    wsh_opcode_info info;
    wsh_diag diag = {0};
    wsh_inst *inst = wsh_opcode_describe(target, mnemonic, &info, &diag)
                         ? NULL
                         : wsh_encode(target, info.example, strlen(info.example), WSH_STRICT, NULL, &diag);
    CHECK(inst && strstr(info.example, mnemonic), "%s %s: %s", wsh_target_name(target), mnemonic,
          diag.message);
    wsh_inst_free(inst);
}

static void every_mnemonic_has_a_legal_example(void) {
    const wsh_target *target;
    for (size_t index = 0; (target = wsh_generation_at(index)); index++)
        wsh_list_mnemonics(target, (wsh_name_sink){check_example, (void *)target});
}

int main(void) {
    RUN(decoding_keeps_every_byte);
    RUN(the_text_gives_the_bytes_or_a_finding_says_why_not);
    RUN(fields_hold_every_bit_once);
    RUN(every_mnemonic_has_a_legal_example);
}
