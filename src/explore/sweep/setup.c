#include "explore/sweep/setup.h"

#include "asm/parse.h"
#include "explore/usage.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_field(const wsh_inst *inst, const char *name) {
    for (unsigned i = 0; i < inst->format->field_count; i++)
        if (strcmp(name, wsh_field_name(wsh_fields[inst->format->first_field + i].id)) == 0) return true;
    return strcmp(name, "literal") == 0;
}

static wsh_status set_modifier(wsh_inst *inst, wsh_field_value change, wsh_diag *diag) {
    wsh_modifier_info modifier;
    if (!wsh_inst_modifier(inst, change.name, &modifier)) {
        char text[WSH_MAX_INST_TEXT];
        wsh_inst_text(inst, text);
        return wsh_fail(diag, WSH_NO_SPAN, "%.160s has no modifier %.40s", text, change.name);
    }
    if (change.value > wsh_ones(modifier.width))
        return wsh_fail(diag, WSH_NO_SPAN, "%" PRIu64 " does not fit the %u-bit %s", change.value,
                        modifier.width, change.name);
    WSH_EACH_BIT (bit, change.value ^ modifier.value)
        inst->words[modifier.places[bit] / 32] ^= UINT32_C(1) << modifier.places[bit] % 32;
    return wsh_inst_decode_again(inst, diag);
}

// Fields are set together, as no step between need be an instruction, and then modifiers.
static wsh_status set_fields(wsh_setup *setup, wsh_diag *diag) {
    const wsh_sweep_job *job = setup->job;
    wsh_field_value fields[WSH_MAX_AXES], modifiers[WSH_MAX_AXES];
    size_t field_count = 0, modifier_count = 0;
    for (size_t i = 0; i < job->first_input; i++) {
        const wsh_axis *axis = &job->sweep->axes[i];
        if (axis->kind != WSH_AXIS_FIELD) continue;
        const uint64_t index = wsh_index_on_axis(job, i, setup->first_row);
        const wsh_field_value change = {axis->name, axis->settings ? axis->settings[index]
                                                                   : wsh_series_at(&axis->values, index)};
        *(is_field(&setup->inst, axis->name) ? &fields[field_count++] : &modifiers[modifier_count++]) =
            change;
    }
    if (field_count) {
        wsh_inst *changed = wsh_inst_with(&setup->inst, fields, field_count, diag);
        if (!changed) return diag->status;
        setup->inst = *changed;
        wsh_inst_free(changed);
    }
    for (size_t i = 0; i < modifier_count; i++) WSH_TRY(set_modifier(&setup->inst, modifiers[i], diag));
    return WSH_OK;
}

static void keep_broken_rule(void *context, const wsh_diag *finding) {
    wsh_diag *first = context;
    if (first->status == WSH_OK) *first = *finding;
}

static wsh_inst_list code_of(const wsh_setup *setup) {
    return (wsh_inst_list){setup->code.items, setup->code.count};
}

static wsh_status make_code(wsh_setup *setup, wsh_diag *diag) {
    const wsh_inst_list code = setup->version->code;
    if (setup->version->problem) return wsh_fail(diag, WSH_NO_SPAN, "%s", setup->version->problem);
    if (!code.count) return wsh_fail(diag, WSH_NO_SPAN, "there is no instruction");
    setup->inst = *code.insts[code.count - 1];
    WSH_TRY(set_fields(setup, diag));

    setup->code.count = 0;
    setup->broken_rule.status = WSH_OK;
    for (size_t i = 0; i < code.count; i++) {
        const wsh_inst *inst = i + 1 < code.count ? code.insts[i] : &setup->inst;
        if (!WSH_PUSH(setup->code, inst)) return wsh_no_memory(diag);
        if (!wsh_inst_check(inst, NULL)) // which is quicker without a reporter
            wsh_inst_check(inst, &(wsh_reporter){keep_broken_rule, &setup->broken_rule});
    }
    setup->has_inst = true;
    setup->is_legal = setup->broken_rule.status == WSH_OK;
    setup->target = setup->inst.target;
    return WSH_OK;
}

// The registers that only the other code or the condition reads are carried too.
static wsh_wave *carried_wave(const wsh_setup *setup, wsh_diag *diag) {
    const wsh_sweep_job *job = setup->job;
    const wsh_inst_list other = setup->version->other;
    const wsh_inst **both = (const wsh_inst **)calloc(other.count + setup->code.count, sizeof *both);
    if (!both) return NULL;
    for (size_t i = 0; i < other.count + setup->code.count; i++)
        both[i] = i < other.count ? other.insts[i] : setup->code.items[i - other.count];
    wsh_wave *wave =
        wsh_wave_carry(job->sweep->wave, (wsh_inst_list){both, other.count + setup->code.count}, diag);
    free((void *)both);
    for (const wsh_reg *reg = job->watched; wave && reg < job->watched + job->watched_count; reg++)
        if (wsh_reg_has_lanes(*reg) || !wsh_reg_value(wave, *reg, 0))
            wsh_wave_carry_register(wave, job->sweep->wave, (wsh_use){*reg, NULL});
    return wave;
}

static wsh_status make_waves(wsh_setup *setup, wsh_diag *diag) {
    const wsh_wave *origin = setup->job->sweep->wave;
    if (setup->work && setup->target == origin->target && setup->work->target == origin->target) {
        setup->start->context = origin->context;
        return WSH_OK;
    }
    wsh_wave_free(setup->start);
    wsh_wave_free(setup->work);
    setup->start = carried_wave(setup, diag);
    setup->work = setup->start ? wsh_wave_clone(setup->start, diag) : NULL;
    return setup->work ? WSH_OK : wsh_no_memory(diag);
}

static wsh_status set_modes(wsh_setup *setup, wsh_diag *diag) {
    const wsh_sweep_job *job = setup->job;
    for (size_t i = 0; i < job->first_input; i++) {
        const wsh_axis *axis = &job->sweep->axes[i];
        if (axis->kind != WSH_AXIS_MODE) continue;
        const wsh_mode_field *field = wsh_mode_field_named(setup->target, axis->name);
        if (!field)
            return wsh_fail(diag, WSH_NO_SPAN, "%s has no mode '%s'", setup->target->name, axis->name);
        const uint64_t value = wsh_series_at(&axis->values, wsh_index_on_axis(job, i, setup->first_row));
        wsh_set_mode(setup->start,
                     (uint32_t)wsh_deposit(setup->start->context.mode, field->low, field->width, value));
    }
    setup->work->context = setup->start->context;
    return WSH_OK;
}

static wsh_status settle(wsh_setup *setup, wsh_status status) {
    setup->runs = status == WSH_OK;
    return status == WSH_NO_MEMORY ? status : WSH_OK;
}

wsh_status wsh_setup_edit(wsh_setup *setup, uint64_t row) {
    const wsh_sweep_job *job = setup->job;
    size_t version = 0;
    for (size_t i = 0; i < job->first_input; i++)
        if (wsh_chooses_version(&job->sweep->axes[i]))
            version = version * job->sweep->axes[i].values.count + wsh_index_on_axis(job, i, row);
    setup->version = &job->sweep->versions[version];
    setup->first_row = row - row % job->points;
    setup->target = job->sweep->wave->target;
    setup->has_inst = setup->is_legal = false;
    setup->result_count = setup->result_columns = 0;

    wsh_status status = make_code(setup, &setup->obstacle);
    if (status == WSH_OK) status = make_waves(setup, &setup->obstacle);
    if (status == WSH_OK) status = set_modes(setup, &setup->obstacle);
    return settle(setup, status);
}

static void add_result(wsh_setup *setup, wsh_use use) {
    wsh_sweep_result *result = &setup->results[setup->result_count++];
    result->use = use;
    result->width = wsh_reg_width(use.reg);
    wsh_reg_name(setup->target, use.reg, result->name);
    setup->result_columns += use.reg.dwords;
}

// In wave32, "exec" and "vcc" name one dword, so a write to both of theirs is given as two.
static void add_write(wsh_setup *setup, wsh_use use) {
    const bool is_named_half = setup->target->wave_size == 32 && use.reg.file == WSH_REG_SCALAR &&
                               (use.reg.index == WSH_SLOT_EXEC || use.reg.index == WSH_SLOT_VCC);
    if (is_named_half && use.reg.dwords == 2) {
        use = (wsh_use){{WSH_REG_SCALAR, WSH_REG_WHOLE, use.reg.index, 1}, wsh_type_name(WSH_B32)};
        add_result(setup, use);
        use.reg.index++;
    }
    add_result(setup, use);
}

// The last write to any of the register, or null. `bits` receives those of its first dword.
static const wsh_use *last_write(const wsh_sequence *code, wsh_reg reg, uint32_t *bits) {
    for (const wsh_footprint *used = code->footprints + code->count; used-- > code->footprints;)
        for (const wsh_use *use = used->writes; use < used->writes + used->write_count; use++) {
            if (use->reg.file != reg.file || use->reg.index >= reg.index + reg.dwords ||
                reg.index >= use->reg.index + use->reg.dwords)
                continue;
            *bits = used->written_bits[use - used->writes][0];
            return use;
        }
    return NULL;
}

static wsh_status add_named_result(wsh_setup *setup, const char *name, wsh_diag *diag) {
    wsh_reg reg;
    WSH_TRY(wsh_reg_find(setup->target, name, &reg, diag));
    const wsh_use *write = last_write(setup->bulk.code, reg, &(uint32_t){0});
    if (!write) return wsh_fail(diag, WSH_NO_SPAN, "the code does not write %s", name);
    const unsigned element = wsh_value_type_of(setup->target, write->type).width;
    const bool is_whole = write->reg.index == reg.index && write->reg.dwords == reg.dwords;
    const bool keeps_type =
        reg.part == WSH_REG_WHOLE ? is_whole || (reg.dwords == 1 && element == 32) : element == 16;
    add_result(setup, (wsh_use){reg, keeps_type ? write->type : wsh_type_name(WSH_B32)});
    return WSH_OK;
}

static wsh_status choose_results(wsh_setup *setup, wsh_diag *diag) {
    const wsh_sweep *sweep = setup->job->sweep;
    const wsh_sequence *code = setup->bulk.code;
    for (size_t i = 0; i < sweep->result_count; i++)
        WSH_TRY(add_named_result(setup, sweep->results[i], diag));
    for (size_t at = code->count; !setup->result_count && at-- > 0;)
        for (unsigned i = 0; i < code->footprints[at].write_count; i++)
            add_write(setup, code->footprints[at].writes[i]);
    if (setup->result_count) last_write(code, setup->results[0].use.reg, &setup->first_written);
    return WSH_OK;
}

// The job's registers are those of the wave's target, and another may lack them or size them otherwise.
static wsh_status check_registers(const wsh_setup *setup, wsh_reg_list list, bool must_fit, wsh_diag *diag) {
    const wsh_target *origin = setup->job->sweep->wave->target;
    for (const wsh_reg *reg = list.regs; setup->target != origin && reg < list.regs + list.count; reg++) {
        char name[WSH_MAX_REG_NAME];
        wsh_reg found;
        wsh_reg_name(origin, *reg, name);
        WSH_TRY(wsh_reg_find(setup->target, name, &found, diag));
        if (must_fit && found.dwords != reg->dwords)
            return wsh_fail(diag, WSH_NO_SPAN, "%s has another size on %s", name, setup->target->name);
    }
    return WSH_OK;
}

static wsh_status connect(wsh_setup *setup, wsh_bulk *bulk, wsh_reg_list outputs, wsh_diag *diag) {
    const wsh_sweep_job *job = setup->job;
    const wsh_reg_list inputs = {job->regs + job->first_input, job->sweep->axis_count - job->first_input};
    WSH_TRY(check_registers(setup, inputs, true, diag));
    for (size_t i = 0; i < bulk->code->count; i++) wsh_log_caveats(bulk->code->ops[i], &setup->log);
    return wsh_bulk_connect(bulk, setup->start, setup->work, inputs, outputs,
                            job->sweep->lane % setup->start->lanes, diag);
}

static wsh_status load(wsh_setup *setup, wsh_diag *diag) {
    const wsh_sweep_job *job = setup->job;
    WSH_TRY(wsh_bulk_load(&setup->bulk, setup->start, code_of(setup), diag));
    WSH_TRY(choose_results(setup, diag));
    WSH_TRY(check_registers(setup, (wsh_reg_list){job->watched, job->watched_count}, false, diag));
    wsh_reg outputs[WSH_MAX_RESULTS + WSH_MAX_COMPARED];
    for (size_t i = 0; i < setup->result_count; i++) outputs[i] = setup->results[i].use.reg;
    memcpy(outputs + setup->result_count, job->watched, job->watched_count * sizeof *outputs);
    WSH_TRY(connect(setup, &setup->bulk, (wsh_reg_list){outputs, setup->result_count + job->watched_count},
                    diag));
    if (!setup->runs_other || !setup->result_count) return WSH_OK;

    WSH_TRY(wsh_bulk_load(&setup->other, setup->start, setup->version->other, diag));
    if (!last_write(setup->other.code, outputs[0], &(uint32_t){0}))
        return wsh_fail(diag, WSH_NO_SPAN, "the second side does not write %s", setup->results[0].name);
    return connect(setup, &setup->other, (wsh_reg_list){outputs, 1}, diag);
}

wsh_status wsh_setup_load(wsh_setup *setup) {
    return setup->runs ? settle(setup, load(setup, &setup->obstacle)) : WSH_OK;
}

void wsh_setup_release(wsh_setup *setup) {
    wsh_bulk_release(&setup->bulk);
    wsh_bulk_release(&setup->other);
    wsh_wave_free(setup->start);
    wsh_wave_free(setup->work);
    WSH_RELEASE(setup->code);
    free(setup->log.items);
}
