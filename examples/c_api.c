// libwavesh from C: encode an instruction, list its fields, run it and read the result.
//   cc c_api.c $(pkg-config --cflags --libs wavesh) -o c_api
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <wavesh/wavesh.h>

static void print_fields(const wsh_inst *inst) {
    wsh_field_info field;
    for (size_t i = 0; wsh_inst_field_at(inst, i, &field); i++)
        printf("%-10s 0x%-4" PRIx64 " %s\n", field.name, field.value, field.meaning);
}

static wsh_status set_all_lanes(wsh_wave *wave, const char *name, uint32_t bits, wsh_diag *diag) {
    const wsh_target *target = wsh_wave_target(wave);
    wsh_reg reg;
    wsh_status status = wsh_reg_find(target, name, &reg, diag);
    for (unsigned lane = 0; status == WSH_OK && lane < wsh_target_wave_size(target); lane++)
        wsh_wave_set(wave, reg, lane, &bits);
    return status;
}

static bool run(wsh_wave *wave, const wsh_inst *inst, wsh_diag *diag) {
    wsh_reg v0;
    if (set_all_lanes(wave, "v1", 0x40003c00, diag) != WSH_OK || // f16x2(1, 2)
        set_all_lanes(wave, "v2", 0x44004200, diag) != WSH_OK || // f16x2(3, 4)
        wsh_wave_exec(wave, inst, diag) != WSH_OK ||
        wsh_reg_find(wsh_wave_target(wave), "v0", &v0, diag) != WSH_OK)
        return false;
    uint32_t result;
    wsh_wave_get(wave, v0, 0, &result);
    printf("v0 = 0x%08" PRIx32 "\n", result);
    return true;
}

int main(void) {
    const char *text = "v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]";
    wsh_diag diag;
    const wsh_target *target = wsh_target_find("gfx1100", 32, &diag);
    wsh_inst *inst = target ? wsh_encode(target, text, strlen(text), WSH_STRICT, NULL, &diag) : NULL;
    wsh_wave *wave = inst ? wsh_wave_new(target, &diag) : NULL;
    if (wave) print_fields(inst);
    bool ran = wave && run(wave, inst, &diag);
    if (!ran) fprintf(stderr, "error: %s\n", diag.message);
    wsh_wave_free(wave);
    wsh_inst_free(inst);
    return ran ? 0 : 1;
}
