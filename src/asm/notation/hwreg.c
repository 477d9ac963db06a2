// hwreg(REGISTER [, OFFSET, SIZE]): some bits of a hardware register.
#include "isa/hwreg.h"
#include "asm/notation/notation.h"

enum { WHOLE = 32 };

static const wsh_named registers[] = {
    {"HW_REG_WAVE_MODE", WSH_HWREG_MODE, WSH_HAS_hwreg_wave_names},
    {"HW_REG_MODE", WSH_HWREG_MODE, WSH_ON_ALL},
    {"HW_REG_WAVE_STATUS", WSH_HWREG_STATUS, WSH_HAS_hwreg_wave_names},
    {"HW_REG_STATUS", WSH_HWREG_STATUS, WSH_ON_ALL},
    {"HW_REG_TRAPSTS", 3, WSH_HAS_hwreg_short_names},
    {"HW_REG_HW_ID", 4, WSH_HAS_hwreg_one_id},
    {"HW_REG_WAVE_STATE_PRIV", WSH_HWREG_STATE_PRIV, WSH_HAS_hwreg_state_priv},
    {"HW_REG_STATE_PRIV", WSH_HWREG_STATE_PRIV, WSH_HAS_hwreg_state_priv},
    {"HW_REG_WAVE_GPR_ALLOC", 5, WSH_HAS_hwreg_wave_names},
    {"HW_REG_GPR_ALLOC", 5, WSH_ON_ALL},
    {"HW_REG_WAVE_LDS_ALLOC", 6, WSH_HAS_hwreg_wave_names},
    {"HW_REG_LDS_ALLOC", 6, WSH_ON_ALL},
    {"HW_REG_IB_STS", 7, WSH_ON_ALL},
    {"HW_REG_PERF_SNAPSHOT_DATA", 10, WSH_HAS_hwreg_wave_names},
    {"HW_REG_PERF_SNAPSHOT_PC_LO", 11, WSH_HAS_hwreg_wave_names},
    {"HW_REG_PERF_SNAPSHOT_PC_HI", 12, WSH_HAS_hwreg_wave_names},
    {"HW_REG_SH_MEM_BASES", WSH_HWREG_MEM_BASES, WSH_HAS_hwreg_mem_bases},
    {"HW_REG_PERF_SNAPSHOT_DATA1", 15, WSH_HAS_hwreg_wave_names},
    {"HW_REG_TBA_LO", 16, WSH_HAS_hwreg_trap_bases},
    {"HW_REG_PERF_SNAPSHOT_DATA2", 16, WSH_HAS_hwreg_wave_names},
    {"HW_REG_TBA_HI", 17, WSH_HAS_hwreg_trap_bases},
    {"HW_REG_WAVE_EXCP_FLAG_PRIV", WSH_HWREG_EXCP_FLAG_PRIV, WSH_HAS_hwreg_wave_names},
    {"HW_REG_EXCP_FLAG_PRIV", WSH_HWREG_EXCP_FLAG_PRIV, WSH_HAS_hwreg_wave_names},
    {"HW_REG_TMA_LO", 18, WSH_HAS_hwreg_trap_bases},
    {"HW_REG_PERF_SNAPSHOT_PC_LO", 18, WSH_HAS_hwreg_snapshot},
    {"HW_REG_WAVE_EXCP_FLAG_USER", WSH_HWREG_EXCP_FLAG_USER, WSH_HAS_hwreg_wave_names},
    {"HW_REG_EXCP_FLAG_USER", WSH_HWREG_EXCP_FLAG_USER, WSH_HAS_hwreg_wave_names},
    {"HW_REG_TMA_HI", 19, WSH_HAS_hwreg_trap_bases},
    {"HW_REG_PERF_SNAPSHOT_PC_HI", 19, WSH_HAS_hwreg_snapshot},
    {"HW_REG_WAVE_TRAP_CTRL", 19, WSH_HAS_hwreg_wave_names},
    {"HW_REG_TRAP_CTRL", 19, WSH_HAS_hwreg_wave_names},
    {"HW_REG_XCC_ID", 20, WSH_HAS_hwreg_xcc},
    {"HW_REG_FLAT_SCR_LO", 20, WSH_HAS_hwreg_flat_scratch},
    {"HW_REG_WAVE_SCRATCH_BASE_LO", 20, WSH_HAS_hwreg_wave_names},
    {"HW_REG_SCRATCH_BASE_LO", 20, WSH_HAS_hwreg_wave_names},
    {"HW_REG_SQ_PERF_SNAPSHOT_DATA", 21, WSH_HAS_hwreg_sq_snapshot},
    {"HW_REG_FLAT_SCR_HI", 21, WSH_HAS_hwreg_flat_scratch},
    {"HW_REG_WAVE_SCRATCH_BASE_HI", 21, WSH_HAS_hwreg_wave_names},
    {"HW_REG_SCRATCH_BASE_HI", 21, WSH_HAS_hwreg_wave_names},
    {"HW_REG_SQ_PERF_SNAPSHOT_DATA1", 22, WSH_HAS_hwreg_sq_snapshot},
    {"HW_REG_XNACK_MASK", 22, WSH_HAS_hwreg_xnack_mask},
    {"HW_REG_SQ_PERF_SNAPSHOT_PC_LO", 23, WSH_HAS_hwreg_sq_snapshot},
    {"HW_REG_WAVE_HW_ID1", 23, WSH_HAS_hwreg_wave_names},
    {"HW_REG_HW_ID1", 23, WSH_HAS_hwreg_wave_names},
    {"HW_REG_HW_ID1", 23, WSH_HAS_hwreg_two_ids},
    {"HW_REG_HW_ID", 23, WSH_HAS_hwreg_first_id_alias},
    {"HW_REG_SQ_PERF_SNAPSHOT_PC_HI", 24, WSH_HAS_hwreg_sq_snapshot},
    {"HW_REG_WAVE_HW_ID2", 24, WSH_HAS_hwreg_wave_names},
    {"HW_REG_HW_ID2", 24, WSH_HAS_hwreg_wave_names},
    {"HW_REG_HW_ID2", 24, WSH_HAS_hwreg_two_ids},
    {"HW_REG_POPS_PACKER", 25, WSH_HAS_hwreg_pops_packer},
    {"HW_REG_WAVE_SCHED_MODE", WSH_HWREG_SCHED_MODE, WSH_HAS_hwreg_wave_names},
    {"HW_REG_PERF_SNAPSHOT_DATA", 27, WSH_HAS_hwreg_snapshot},
    {"HW_REG_IB_STS2", 28, WSH_HAS_hwreg_ib_sts2},
    {"HW_REG_SHADER_CYCLES", WSH_HWREG_CYCLES, WSH_HAS_hwreg_cycles_20},
    {"HW_REG_SHADER_CYCLES_LO", WSH_HWREG_CYCLES, WSH_HAS_hwreg_cycles_64},
    {"HW_REG_SHADER_CYCLES_HI", WSH_HWREG_CYCLES_HI, WSH_HAS_hwreg_cycles_64},
    {"HW_REG_WAVE_DVGPR_ALLOC_LO", 31, WSH_HAS_hwreg_wave_names},
    {"HW_REG_DVGPR_ALLOC_LO", 31, WSH_HAS_hwreg_wave_names},
    {"HW_REG_WAVE_DVGPR_ALLOC_HI", 32, WSH_HAS_hwreg_wave_names},
    {"HW_REG_DVGPR_ALLOC_HI", 32, WSH_HAS_hwreg_wave_names},
    {"HW_REG_XNACK_STATE_PRIV", 33, WSH_HAS_hwreg_xnack_state},
    {"HW_REG_XNACK_MASK", 34, WSH_HAS_hwreg_xnack_state},
    {0},
};

static wsh_status scan_id(const wsh_target *target, wsh_scanner *scanner, uint32_t *id, wsh_diag *diag) {
    return wsh_scan_named_or_number(target, scanner, registers, "HW_REG_", "a hardware register",
                                    WSH_HWREG_ID, id, diag);
}

static wsh_status scan_arguments(const wsh_target *target, wsh_scanner *scanner, wsh_hwreg *bits,
                                 wsh_diag *diag) {
    WSH_TRY(scan_id(target, scanner, &bits->id, diag));
    if (wsh_scan_peek(scanner) == ',') {
        WSH_TRY(wsh_scan_next_argument(scanner, 0, WHOLE - 1, "the offset", &bits->offset, diag));
        WSH_TRY(wsh_scan_next_argument(scanner, 1, WHOLE, "the size", &bits->size, diag));
    }
    return wsh_scan_expect(scanner, ')', diag);
}

// {id: 1, offset: 2, size: 3}, each at most once.
static wsh_status scan_members(const wsh_target *target, wsh_scanner *scanner, wsh_hwreg *bits,
                               wsh_diag *diag) {
    bool has_id = false, has_offset = false, has_size = false;
    if (wsh_scan_accept(scanner, '}')) return WSH_OK;
    do {
        if (!has_id && wsh_scan_keyword_then(scanner, "id", ':')) {
            has_id = true;
            WSH_TRY(scan_id(target, scanner, &bits->id, diag));
        } else if (!has_offset && wsh_scan_keyword_then(scanner, "offset", ':')) {
            has_offset = true;
            WSH_TRY(wsh_scan_unsigned(scanner, WHOLE - 1, "the offset", &bits->offset, diag));
        } else if (!has_size && wsh_scan_keyword_then(scanner, "size", ':')) {
            has_size = true;
            WSH_TRY(wsh_scan_between(scanner, 1, WHOLE, "the size", &bits->size, diag));
        } else {
            return wsh_scan_expected(scanner, "id:, offset: or size:, once each", diag);
        }
    } while (wsh_scan_accept(scanner, ','));
    return wsh_scan_expect(scanner, '}', diag);
}

static wsh_status scan_hwreg(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                             wsh_diag *diag) {
    wsh_hwreg bits = {.size = WHOLE};
    if (wsh_scan_keyword_then(scanner, "hwreg", '('))
        WSH_TRY(scan_arguments(target, scanner, &bits, diag));
    else if (wsh_scan_accept(scanner, '{'))
        WSH_TRY(scan_members(target, scanner, &bits, diag));
    else
        return wsh_scan_unsigned(scanner, UINT16_MAX, "a hwreg() as a number", value, diag);
    *value = wsh_hwreg_bits(bits);
    return WSH_OK;
}

static void print_hwreg(const wsh_target *target, uint32_t value, wsh_text *text) {
    wsh_hwreg bits = wsh_hwreg_of(value);
    wsh_text_add(text, "hwreg(");
    wsh_print_named(target, registers, bits.id, text);
    if (bits.offset || bits.size != WHOLE) wsh_text_printf(text, ", %u, %u", bits.offset, bits.size);
    wsh_text_add(text, ")");
}

static const wsh_named *parts_of_hwreg(const wsh_target *target) {
    static const wsh_named parts[] = {{"id", WSH_HWREG_ID, WSH_ON_ALL},
                                      {"offset", WSH_HWREG_OFFSET, WSH_ON_ALL},
                                      {"size-1", WSH_HWREG_SIZE, WSH_ON_ALL},
                                      {0}};
    (void)target;
    return parts;
}

static void list_hwreg(const wsh_target *target, wsh_name_sink sink) {
    wsh_list_named(target, registers, sink);
}

const wsh_notation wsh_hwreg_notation = {
    .scan = scan_hwreg, .print = print_hwreg, .list_values = list_hwreg, .parts = parts_of_hwreg};
