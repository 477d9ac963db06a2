// The bulk path for points that the caller has packed one after another.
#include "explore/bulk.h"

#include <stdlib.h>

static wsh_status run_blocks(wsh_bulk *bulk, size_t count, const uint32_t *values, uint32_t *results,
                             wsh_diag *diag) {
    const size_t input_count = bulk->inputs.count, output_count = bulk->outputs.count;
    wsh_bulk_column *inputs = malloc((input_count + output_count + 1) * sizeof *inputs);
    if (!inputs) return wsh_no_memory(diag);
    wsh_bulk_column *outputs = inputs + input_count;
    bool ran = true;
    for (size_t points; count && ran; count -= points) {
        points = WSH_MIN(count, WSH_BATCH);
        for (size_t point = 0; point < points; point++)
            for (size_t i = 0; i < input_count; i++) inputs[i][point] = *values++;
        ran = wsh_bulk_run(bulk, inputs, outputs, 0, points) == points;
        for (size_t point = 0; ran && point < points; point++)
            for (size_t i = 0; i < output_count; i++) *results++ = outputs[i][point];
    }
    free(inputs);
    return ran ? WSH_OK : wsh_pass_on(diag, &bulk->work->fault);
}

wsh_status wsh_wave_evaluate(const wsh_wave *wave, const wsh_evaluation *evaluation, size_t count,
                             const uint32_t *values, uint32_t *results, wsh_diag *diag) {
    WSH_TRY(wsh_wave_check_lane(wave, evaluation->lane, diag));
    wsh_bulk bulk = {0};
    wsh_wave *start = wsh_wave_clone(wave, diag), *work = wsh_wave_clone(wave, diag);
    wsh_status status = start && work ? wsh_bulk_load(&bulk, start, evaluation->code, diag) : WSH_NO_MEMORY;
    if (status == WSH_OK)
        status = wsh_bulk_connect(&bulk, start, work, evaluation->inputs, evaluation->outputs,
                                  evaluation->lane, diag);
    if (status == WSH_OK) status = run_blocks(&bulk, count, values, results, diag);
    wsh_bulk_release(&bulk);
    wsh_wave_free(work);
    wsh_wave_free(start);
    return status;
}
