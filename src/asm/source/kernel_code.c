// .amd_kernel_code_t: the 256-byte header that kernels had before code object v3, and that many hand-written
// ones still have. It is laid down as llvm-mc does, and restated as a descriptor so that the kernel can be
// launched.
#include "asm/source/descriptor.h"
#include "isa/kernel_header.h"

// Offsets in the header.
enum {
    ENTRY = offsetof(wsh_kernel_header, entry_offset),
    RSRC1 = offsetof(wsh_kernel_header, rsrc1),
    RSRC2 = offsetof(wsh_kernel_header, rsrc2),
    PROPERTIES = offsetof(wsh_kernel_header, properties),
    SCRATCH_SIZE = offsetof(wsh_kernel_header, scratch_size),
    LDS_SIZE = offsetof(wsh_kernel_header, lds_size),
    KERNARG_SIZE = offsetof(wsh_kernel_header, kernarg_size),
    HEADER_SIZE = sizeof(wsh_kernel_header),
};

// Parts of the two resource registers have a second name, after "compute_pgm_rsrc1_" or "compute_pgm_rsrc2_".
static const struct header_field {
    const char *name, *register_name;
    uint8_t byte, low, width;
} fields[] = {
    // clang-format off
    {"amd_code_version_major",                             NULL,             0,            0, 32},
    {"amd_code_version_minor",                             NULL,             4,            0, 32},
    {"amd_machine_kind",                                   NULL,             8,            0, 16},
    {"amd_machine_version_major",                          NULL,             10,           0, 16},
    {"amd_machine_version_minor",                          NULL,             12,           0, 16},
    {"amd_machine_version_stepping",                       NULL,             14,           0, 16},
    {"kernel_code_entry_byte_offset",                      NULL,             ENTRY,        0, 64},
    {"kernel_code_prefetch_byte_size",                     NULL,             32,           0, 64},
    {"max_scratch_backing_memory_byte_size",               NULL,             40,           0, 0},
    {"granulated_workitem_vgpr_count",                     "vgprs",          RSRC1,        0, 6},
    {"granulated_wavefront_sgpr_count",                    "sgprs",          RSRC1,        6, 4},
    {"priority",                                           "priority",       RSRC1,       10, 2},
    {"float_mode",                                         "float_mode",     RSRC1,       12, 8},
    {"priv",                                               "priv",           RSRC1,       20, 1},
    {"enable_dx10_clamp",                                  "dx10_clamp",     RSRC1,       21, 1},
    {"debug_mode",                                         "debug_mode",     RSRC1,       22, 1},
    {"enable_ieee_mode",                                   "ieee_mode",      RSRC1,       23, 1},
    {"enable_wgp_mode",                                    "wgp_mode",       RSRC1,       29, 1},
    {"enable_mem_ordered",                                 "mem_ordered",    RSRC1,       30, 1},
    {"enable_fwd_progress",                                "fwd_progress",   RSRC1,       31, 1},
    {"enable_sgpr_private_segment_wave_byte_offset",       "scratch_en",     RSRC2,        0, 1},
    {"user_sgpr_count",                                    "user_sgpr",      RSRC2,        1, 5},
    {"enable_trap_handler",                                "trap_handler",   RSRC2,        6, 1},
    {"enable_sgpr_workgroup_id_x",                         "tgid_x_en",      RSRC2,        7, 1},
    {"enable_sgpr_workgroup_id_y",                         "tgid_y_en",      RSRC2,        8, 1},
    {"enable_sgpr_workgroup_id_z",                         "tgid_z_en",      RSRC2,        9, 1},
    {"enable_sgpr_workgroup_info",                         "tg_size_en",     RSRC2,       10, 1},
    {"enable_vgpr_workitem_id",                            "tidig_comp_cnt", RSRC2,       11, 2},
    {"enable_exception_msb",                               "excp_en_msb",    RSRC2,       13, 2},
    {"granulated_lds_size",                                "lds_size",       RSRC2,       15, 9},
    {"enable_exception",                                   "excp_en",        RSRC2,       24, 7},
    {"enable_sgpr_private_segment_buffer",                 NULL,             PROPERTIES,   0, 1},
    {"enable_sgpr_dispatch_ptr",                           NULL,             PROPERTIES,   1, 1},
    {"enable_sgpr_queue_ptr",                              NULL,             PROPERTIES,   2, 1},
    {"enable_sgpr_kernarg_segment_ptr",                    NULL,             PROPERTIES,   3, 1},
    {"enable_sgpr_dispatch_id",                            NULL,             PROPERTIES,   4, 1},
    {"enable_sgpr_flat_scratch_init",                      NULL,             PROPERTIES,   5, 1},
    {"enable_sgpr_private_segment_size",                   NULL,             PROPERTIES,   6, 1},
    {"enable_sgpr_grid_workgroup_count_x",                 NULL,             PROPERTIES,   7, 1},
    {"enable_sgpr_grid_workgroup_count_y",                 NULL,             PROPERTIES,   8, 1},
    {"enable_sgpr_grid_workgroup_count_z",                 NULL,             PROPERTIES,   9, 1},
    {"enable_wavefront_size32",                            NULL,             PROPERTIES,  10, 1},
    {"enable_ordered_append_gds",                          NULL,             PROPERTIES,  16, 1},
    {"private_element_size",                               NULL,             PROPERTIES,  17, 2},
    {"is_ptr64",                                           NULL,             PROPERTIES,  19, 1},
    {"is_dynamic_callstack",                               NULL,             PROPERTIES,  WSH_HEADER_DYNAMIC_STACK, 1},
    {"is_debug_enabled",                                   NULL,             PROPERTIES,  21, 1},
    {"is_xnack_enabled",                                   NULL,             PROPERTIES,  22, 1},
    {"workitem_private_segment_byte_size",                 NULL,             SCRATCH_SIZE, 0, 32},
    {"workgroup_group_segment_byte_size",                  NULL,             LDS_SIZE,     0, 32},
    {"gds_segment_byte_size",                              NULL,             68,           0, 32},
    {"kernarg_segment_byte_size",                          NULL,             KERNARG_SIZE, 0, 64},
    {"workgroup_fbarrier_count",                           NULL,             80,           0, 32},
    {"wavefront_sgpr_count",                               NULL,             84,           0, 16},
    {"workitem_vgpr_count",                                NULL,             86,           0, 16},
    {"reserved_vgpr_first",                                NULL,             88,           0, 16},
    {"reserved_vgpr_count",                                NULL,             90,           0, 16},
    {"reserved_sgpr_first",                                NULL,             92,           0, 16},
    {"reserved_sgpr_count",                                NULL,             94,           0, 16},
    {"debug_wavefront_private_segment_offset_sgpr",        NULL,             96,           0, 16},
    {"debug_private_segment_buffer_sgpr",                  NULL,             98,           0, 16},
    {"kernarg_segment_alignment",                          NULL,             100,          0, 8},
    {"group_segment_alignment",                            NULL,             101,          0, 8},
    {"private_segment_alignment",                          NULL,             102,          0, 8},
    {"wavefront_size",                                     NULL,             103,          0, 8},
    {"call_convention",                                    NULL,             104,          0, 32},
    {"runtime_loader_kernel_symbol",                       NULL,             120,          0, 64},
    // clang-format on
};

static const struct header_field *find_field(wsh_word name) {
    for (const struct header_field *field = fields; field < fields + WSH_COUNT(fields); field++) {
        const char *prefix = field->byte == RSRC1 ? "compute_pgm_rsrc1_" : "compute_pgm_rsrc2_";
        if (wsh_word_is(name, field->name)) return field;
        wsh_word rest = name;
        if (field->register_name && wsh_word_take(&rest, prefix) && wsh_word_is(rest, field->register_name))
            return field;
    }
    return NULL;
}

static void put(uint8_t *header, const struct header_field *field, uint64_t value) {
    wsh_put_bits(header + field->byte, field->low, field->width, value);
}

static void set_defaults(const wsh_target *target, uint8_t *header) {
    int64_t version[3];
    wsh_target_version(target, version);
    const struct {
        const char *name;
        int64_t value;
    } defaults[] = {
        {"amd_code_version_major", 1},
        {"amd_code_version_minor", 2},
        {"amd_machine_kind", 1},
        {"amd_machine_version_major", version[0]},
        {"amd_machine_version_minor", version[1]},
        {"amd_machine_version_stepping", version[2]},
        {"kernel_code_entry_byte_offset", HEADER_SIZE},
        {"enable_wgp_mode", wsh_has(target, descriptor_wgp_mode)},
        {"enable_mem_ordered", wsh_has(target, descriptor_mem_ordered)},
        {"enable_fwd_progress", wsh_has(target, descriptor_fwd_progress)},
        {"enable_wavefront_size32", target->wave_size == 32},
        {"kernarg_segment_alignment", 4},
        {"group_segment_alignment", 4},
        {"private_segment_alignment", 4},
        {"wavefront_size", target->wave_size == 32 ? 5 : 6},
        {"call_convention", -1},
    };
    for (size_t i = 0; i < WSH_COUNT(defaults); i++)
        put(header, find_field(wsh_word_of(defaults[i].name)), defaults[i].value);
}

// NAME = VALUE
static wsh_status read_field(wsh_assembler *assembler, wsh_scanner *scanner, void *header, wsh_diag *diag) {
    const struct header_field *field = find_field(wsh_scan_peek_word(scanner));
    if (!field) return wsh_scan_expected(scanner, "a field of amd_kernel_code_t", diag);
    wsh_scan_word(scanner);
    WSH_TRY(wsh_scan_expect(scanner, '=', diag));
    int64_t value;
    WSH_TRY(wsh_scan_integer(scanner, &value, diag));
    put(header, field, value);
    if (!field->width || wsh_fits(value, field->width)) return WSH_OK;
    wsh_diag_set(diag, WSH_OK, WSH_NO_SPAN, "this field has %u bits, so only the low bits of %lld are kept",
                 field->width, (long long)value);
    wsh_report_warning(assembler, &assembler->line, diag);
    return WSH_OK;
}

// The kernel's name is the label of its header.
static wsh_status restate(wsh_assembler *assembler, const uint8_t *header, wsh_position start,
                          wsh_diag *diag) {
    const wsh_program *program = assembler->program;
    const wsh_definition *label =
        program->labels.count ? program->labels.items[program->labels.count - 1] : NULL;
    if (!label || label->value.section != start.section || label->value.number != start.offset) return WSH_OK;
    wsh_position position;
    WSH_TRY(
        wsh_define_descriptor(assembler, ".rodata.descriptors", wsh_word_of(label->name), &position, diag));
    wsh_kernel_header read;
    wsh_kernel_descriptor descriptor = wsh_descriptor_of_header(memcpy(&read, header, sizeof read));
    memcpy(wsh_bytes_at(program, position), &descriptor, sizeof descriptor);
    start.offset += wsh_load_word(header + ENTRY);
    return wsh_set_entry(assembler, position, start, diag);
}

wsh_status wsh_read_kernel_code(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)scanner, (void)variant;
    WSH_TRY(wsh_require_target(assembler, diag));
    uint8_t header[HEADER_SIZE] = {0};
    wsh_position start = wsh_end_of(assembler->section);
    set_defaults(assembler->program->target, header);
    WSH_TRY(wsh_read_block(assembler, ".end_amd_kernel_code_t", read_field, header, diag));
    WSH_TRY(wsh_emit(assembler, header, sizeof header, diag));
    return restate(assembler, header, start, diag);
}
