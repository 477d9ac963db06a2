// wsh_wave_shorten, on every fourth generation.
#include "test.h"

#include <string.h>
#include <wavesh/wavesh.h>

static wsh_status shorten(const wsh_target *target, const char *first, const char *second,
                          const wsh_equiv_options *options, wsh_shortening *found) {
    wsh_inst *insts[] = {wsh_encode(target, first, strlen(first), WSH_STRICT, NULL, NULL),
                         wsh_encode(target, second, strlen(second), WSH_STRICT, NULL, NULL)};
    wsh_wave *wave = wsh_wave_new(target, NULL);
    const wsh_status status =
        wsh_wave_shorten(wave, (wsh_inst_list){(const wsh_inst **)insts, 2}, options, found, NULL);
    wsh_wave_free(wave);
    wsh_inst_free(insts[0]);
    wsh_inst_free(insts[1]);
    return status;
}

static void finds_a_bit_field_insert(void) {
    for (size_t i = 0; wsh_generation_at(i); i++) {
        if (i % 4) continue;
        const wsh_target *target = wsh_generation_at(i);
        wsh_shortening found;
        char text[WSH_MAX_INST_TEXT] = "";
        const wsh_status status = shorten(target, "v_not_b32 v3, v1", "v_and_b32 v0, v3, v2",
                                          &(wsh_equiv_options){.time_limit = 600}, &found);
        if (status == WSH_OK && found.count) wsh_inst_text(found.candidates[0].inst, text);
        CHECK(strcmp(text, "v_bfi_b32 v0, v1, 0, v2") == 0, "generation %zu gives '%s'", i, text);
        CHECK(found.candidates[0].conclusion == WSH_PROVED, "generation %zu does not prove it", i);
        wsh_shortening_release(&found);
    }
}

static bool stop(void *context, uint64_t done, uint64_t total) {
    (void)context, (void)done, (void)total;
    return false;
}

static void can_be_stopped(void) {
    wsh_shortening found;
    const wsh_status status = shorten(wsh_generation_at(0), "v_not_b32 v3, v1", "v_and_b32 v0, v3, v2",
                                      &(wsh_equiv_options){.progress = stop}, &found);
    CHECK(status == WSH_INTERRUPTED && !found.count, "status %d, with %zu candidates", status, found.count);
}

int main(void) {
    RUN(finds_a_bit_field_insert);
    RUN(can_be_stopped);
}
