#include "check/waits.h"

#include "isa/waitcnt.h"

enum { NOT_A_FIELD = -1 };

// clang-format off
static const struct {
    const char *own_name; // in gfx12's instruction for it
    int waitcnt, depctr;  // its field of s_waitcnt, and of s_waitcnt_depctr
    uint8_t max;          // where it is neither
} counters[WSH_COUNTER_COUNT] = {
    [WSH_COUNTER_NONE]    = {NULL,        NOT_A_FIELD, NOT_A_FIELD, 0},
    [WSH_COUNTER_LOAD]    = {"loadcnt",   WSH_VMCNT,   NOT_A_FIELD, 63},
    [WSH_COUNTER_STORE]   = {"storecnt",  NOT_A_FIELD, NOT_A_FIELD, 63},
    [WSH_COUNTER_DS]      = {"dscnt",     WSH_LGKMCNT, NOT_A_FIELD, 63},
    [WSH_COUNTER_KM]      = {"kmcnt",     WSH_LGKMCNT, NOT_A_FIELD, 31},
    [WSH_COUNTER_EXP]     = {"expcnt",    WSH_EXPCNT,  NOT_A_FIELD, 7},
    [WSH_COUNTER_SAMPLE]  = {"samplecnt", NOT_A_FIELD, NOT_A_FIELD, 63},
    [WSH_COUNTER_BVH]     = {"bvhcnt",    NOT_A_FIELD, NOT_A_FIELD, 7},
    [WSH_COUNTER_ASYNC]   = {"asynccnt",  NOT_A_FIELD, NOT_A_FIELD, 63},
    [WSH_COUNTER_TENSOR]  = {"tensorcnt", NOT_A_FIELD, NOT_A_FIELD, 63},
    [WSH_COUNTER_X]       = {"xcnt",      NOT_A_FIELD, NOT_A_FIELD, 63},
    [WSH_COUNTER_VM_VSRC] = {NULL,        NOT_A_FIELD, WSH_VM_VSRC, 0},
    [WSH_COUNTER_VA_VDST] = {NULL,        NOT_A_FIELD, WSH_VA_VDST, 0},
    [WSH_COUNTER_VA_SDST] = {NULL,        NOT_A_FIELD, WSH_VA_SDST, 0},
    [WSH_COUNTER_VA_VCC]  = {NULL,        NOT_A_FIELD, WSH_VA_VCC,  0},
    [WSH_COUNTER_SA_SDST] = {NULL,        NOT_A_FIELD, WSH_SA_SDST, 0},
};

// The instructions that name their counters. Of two, the second has the low bits of the immediate.
static const struct {
    wsh_opcode_id opcode;
    wsh_counter counter;
    bool is_first;
} named[] = {
    {WSH_OP_s_waitcnt_vmcnt,       WSH_COUNTER_LOAD,   false},
    {WSH_OP_s_waitcnt_vscnt,       WSH_COUNTER_STORE,  false},
    {WSH_OP_s_waitcnt_expcnt,      WSH_COUNTER_EXP,    false},
    {WSH_OP_s_waitcnt_lgkmcnt,     WSH_COUNTER_DS,     false},
    {WSH_OP_s_waitcnt_lgkmcnt,     WSH_COUNTER_KM,     false},
    {WSH_OP_s_wait_loadcnt,        WSH_COUNTER_LOAD,   false},
    {WSH_OP_s_wait_storecnt,       WSH_COUNTER_STORE,  false},
    {WSH_OP_s_wait_dscnt,          WSH_COUNTER_DS,     false},
    {WSH_OP_s_wait_kmcnt,          WSH_COUNTER_KM,     false},
    {WSH_OP_s_wait_expcnt,         WSH_COUNTER_EXP,    false},
    {WSH_OP_s_wait_samplecnt,      WSH_COUNTER_SAMPLE, false},
    {WSH_OP_s_wait_bvhcnt,         WSH_COUNTER_BVH,    false},
    {WSH_OP_s_wait_asynccnt,       WSH_COUNTER_ASYNC,  false},
    {WSH_OP_s_wait_tensorcnt,      WSH_COUNTER_TENSOR, false},
    {WSH_OP_s_wait_xcnt,           WSH_COUNTER_X,      false},
    {WSH_OP_s_wait_loadcnt_dscnt,  WSH_COUNTER_LOAD,   true},
    {WSH_OP_s_wait_loadcnt_dscnt,  WSH_COUNTER_DS,     false},
    {WSH_OP_s_wait_storecnt_dscnt, WSH_COUNTER_STORE,  true},
    {WSH_OP_s_wait_storecnt_dscnt, WSH_COUNTER_DS,     false},
};

// Interpolation and the loads of parameters have a wait built in.
static const struct {
    wsh_field_id field;
    wsh_counter counter;
    bool is_flag; // only 0 waits
} built_in[] = {
    {WSH_FIELD_wait_exp,     WSH_COUNTER_EXP,     false},
    {WSH_FIELD_wait_vdst,    WSH_COUNTER_VA_VDST, false},
    {WSH_FIELD_wait_va_vdst, WSH_COUNTER_VA_VDST, false},
    {WSH_FIELD_wait_vm_vsrc, WSH_COUNTER_VM_VSRC, true},
};
// clang-format on

// The counter's field of s_waitcnt or s_waitcnt_depctr, or null if it has an instruction of its own.
static const wsh_named *field_of(const wsh_target *target, wsh_counter counter) {
    if (counters[counter].depctr != NOT_A_FIELD) return &wsh_depctr_counters[counters[counter].depctr];
    if (counters[counter].waitcnt == NOT_A_FIELD || wsh_has(target, split_wait_counters)) return NULL;
    return &wsh_waitcnt_counters(target)[counters[counter].waitcnt];
}

unsigned wsh_counter_max(const wsh_target *target, wsh_counter counter) {
    const wsh_named *field = field_of(target, counter);
    return field ? wsh_gather_bits(UINT16_MAX, field->value) : counters[counter].max;
}

static void set_count(wsh_waits *waits, const wsh_target *target, wsh_counter counter, unsigned count) {
    if (count < wsh_counter_max(target, counter)) waits->counts[counter] = count;
}

static void read_fields(wsh_waits *waits, const wsh_inst *inst, wsh_counter first, wsh_counter end) {
    for (wsh_counter counter = first; counter < end; counter++) {
        const wsh_named *field = field_of(inst->target, counter);
        if (field)
            set_count(waits, inst->target, counter,
                      wsh_gather_bits(wsh_inst_field(inst, WSH_FIELD_simm16), field->value));
    }
}

wsh_waits wsh_waits_of(const wsh_inst *inst) {
    wsh_waits waits;
    memset(&waits, WSH_NO_WAIT, sizeof waits);
    wsh_opcode_id opcode = inst->opcode->id;
    if (inst->opcode->group == WSH_GROUP_interpolation) {
        for (size_t i = 0; i < WSH_COUNT(built_in); i++) {
            unsigned count = wsh_inst_field(inst, built_in[i].field);
            if (wsh_inst_has_field(inst, built_in[i].field) && !(built_in[i].is_flag && count))
                set_count(&waits, inst->target, built_in[i].counter, count);
        }
    }
    if (wsh_trait(inst, unit) != WSH_UNIT_control) return waits;
    // On gfx12, s_waitcnt is another name for s_wait_idle.
    if (opcode == WSH_OP_s_wait_idle ||
        (opcode == WSH_OP_s_waitcnt && wsh_has(inst->target, split_wait_counters)))
        memset(&waits.counts[WSH_COUNTER_LOAD], 0, WSH_COUNTER_COUNT - WSH_COUNTER_LOAD);
    if (opcode == WSH_OP_s_waitcnt) read_fields(&waits, inst, WSH_COUNTER_LOAD, WSH_COUNTER_X);
    if (opcode == WSH_OP_s_wait_alu) read_fields(&waits, inst, WSH_COUNTER_VM_VSRC, WSH_COUNTER_COUNT);
    uint32_t simm16 = wsh_inst_field(inst, WSH_FIELD_simm16);
    for (size_t i = 0; i < WSH_COUNT(named); i++)
        if (named[i].opcode == opcode)
            set_count(&waits, inst->target, named[i].counter,
                      named[i].is_first ? wsh_first_wait_count(simm16) : wsh_wait_count(simm16));
    return waits;
}

bool wsh_waits_for_memory(const wsh_waits *waits) {
    for (wsh_counter counter = WSH_COUNTER_LOAD; counter < WSH_COUNTER_X; counter++)
        if (waits->counts[counter] != WSH_NO_WAIT) return true;
    return false;
}

void wsh_print_wait(const wsh_target *target, wsh_counter counter, unsigned count, wsh_text *text) {
    const wsh_named *field = field_of(target, counter);
    bool is_split = wsh_has(target, split_wait_counters);
    if (counters[counter].depctr != NOT_A_FIELD)
        wsh_text_printf(text, "%s %s(%u)", is_split ? "s_wait_alu" : "s_waitcnt_depctr", field->name, count);
    else if (field)
        wsh_text_printf(text, "s_waitcnt %s(%u)", field->name, count);
    else if (is_split)
        wsh_text_printf(text, "s_wait_%s %u", counters[counter].own_name, count);
    else
        wsh_text_printf(text, "s_waitcnt_vscnt null, %u", count);
}
