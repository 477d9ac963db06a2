// The 64-byte kernel descriptor that an .amdhsa_kernel block describes (LLVM's AMDGPUUsage, "Kernel
// Descriptor"). Its settings may rest on symbols further down, so it is packed last.
#include "asm/source/descriptor.h"

#include "asm/register_count.h"
#include "base/spelling.h"

#include <stdlib.h>

enum {
    RSRC1 = 8 * WSH_KD(rsrc1),
    RSRC2 = 8 * WSH_KD(rsrc2),
    RSRC3 = 8 * WSH_KD(rsrc3),
    PROPERTIES = 8 * WSH_KD(properties),
    PRELOAD = 8 * WSH_KD(preload),
    NOWHERE = 8 * sizeof(wsh_kernel_descriptor), // a setting from which fields are computed
};

// Those that the code below needs by name.
enum {
    NEXT_FREE_VGPR,
    NEXT_FREE_SGPR,
    ACCUM_OFFSET,
    RESERVE_VCC,
    RESERVE_FLAT_SCRATCH,
    RESERVE_XNACK_MASK,
    USER_SGPR_COUNT,
    WAVEFRONT_SIZE32,
};

static const char prefix[] = ".amdhsa_";

static const struct setting {
    const char *name;
    uint16_t low, width;
    uint16_t feature;
    uint8_t initial;
    uint8_t user_sgprs; // for each unit of its value
} settings[] = {
    // clang-format off
    [NEXT_FREE_VGPR] = {"next_free_vgpr",                NOWHERE,                                   32, WSH_ON_ALL, 0, 0},
    [NEXT_FREE_SGPR] = {"next_free_sgpr",                NOWHERE,                                   32, WSH_ON_ALL, 0, 0},
    [ACCUM_OFFSET] = {"accum_offset",                    NOWHERE,                                   32, WSH_HAS_accum_offset, 0, 0},
    [RESERVE_VCC] = {"reserve_vcc",                      NOWHERE,                                    1, WSH_ON_ALL, 1, 0},
    [RESERVE_FLAT_SCRATCH] = {"reserve_flat_scratch",    NOWHERE,                                    1, WSH_HAS_reserves_flat_scratch, 1, 0},
    [RESERVE_XNACK_MASK] = {"reserve_xnack_mask",        NOWHERE,                                    1, WSH_HAS_reserves_xnack_mask, 0, 0},
    [USER_SGPR_COUNT] = {"user_sgpr_count",              NOWHERE,                                    6, WSH_ON_ALL, 0, 0},
    [WAVEFRONT_SIZE32] = {"wavefront_size32",            PROPERTIES + WSH_WANTS_WAVE32,              1, WSH_HAS_descriptor_wave32, 0, 0},
    {"group_segment_fixed_size",                         8 * WSH_KD(lds_size),                      32, WSH_ON_ALL, 0, 0},
    {"private_segment_fixed_size",                       8 * WSH_KD(scratch_size),                  32, WSH_ON_ALL, 0, 0},
    {"kernarg_size",                                     8 * WSH_KD(kernarg_size),                  32, WSH_ON_ALL, 0, 0},
    {"user_sgpr_private_segment_buffer",                 PROPERTIES + WSH_WANTS_SCRATCH_DESCRIPTOR,  1, WSH_HAS_scratch_base_in_sgprs, 0, 4},
    {"user_sgpr_dispatch_ptr",                           PROPERTIES + WSH_WANTS_PACKET,              1, WSH_ON_ALL, 0, 2},
    {"user_sgpr_queue_ptr",                              PROPERTIES + WSH_WANTS_QUEUE,               1, WSH_ON_ALL, 0, 2},
    {"user_sgpr_kernarg_segment_ptr",                    PROPERTIES + WSH_WANTS_KERNARG,             1, WSH_ON_ALL, 0, 2},
    {"user_sgpr_dispatch_id",                            PROPERTIES + WSH_WANTS_DISPATCH_ID,         1, WSH_ON_ALL, 0, 2},
    {"user_sgpr_flat_scratch_init",                      PROPERTIES + WSH_WANTS_FLAT_SCRATCH,        1, WSH_HAS_scratch_base_in_sgprs, 0, 2},
    {"user_sgpr_private_segment_size",                   PROPERTIES + WSH_WANTS_SCRATCH_SIZE,        1, WSH_ON_ALL, 0, 1},
    {"uses_dynamic_stack",                               PROPERTIES + WSH_WANTS_DYNAMIC_STACK,       1, WSH_ON_ALL, 0, 0},
    {"user_sgpr_kernarg_preload_length",                 PRELOAD + 0,                                7, WSH_HAS_kernarg_preload, 0, 1},
    {"user_sgpr_kernarg_preload_offset",                 PRELOAD + 7,                                9, WSH_HAS_kernarg_preload, 0, 0},
    {"float_round_mode_32",                              RSRC1 + WSH_RSRC1_FLOAT_MODE,               2, WSH_ON_ALL, 0, 0},
    {"float_round_mode_16_64",                           RSRC1 + WSH_RSRC1_FLOAT_MODE + 2,           2, WSH_ON_ALL, 0, 0},
    {"float_denorm_mode_32",                             RSRC1 + WSH_RSRC1_FLOAT_MODE + 4,           2, WSH_ON_ALL, 0, 0},
    {"float_denorm_mode_16_64",                          RSRC1 + WSH_RSRC1_FLOAT_MODE + 6,           2, WSH_ON_ALL, 3, 0},
    {"dx10_clamp",                                       RSRC1 + WSH_RSRC1_DX10_CLAMP,               1, WSH_HAS_descriptor_ieee_mode, 1, 0},
    {"round_robin_scheduling",                           RSRC1 + 21,                                 1, WSH_HAS_round_robin_scheduling, 0, 0},
    {"ieee_mode",                                        RSRC1 + WSH_RSRC1_IEEE,                     1, WSH_HAS_descriptor_ieee_mode, 1, 0},
    {"fp16_overflow",                                    RSRC1 + WSH_RSRC1_FP16_OVFL,                1, WSH_HAS_descriptor_fp16_overflow, 0, 0},
    {"workgroup_processor_mode",                         RSRC1 + WSH_RSRC1_WGP_MODE,                 1, WSH_HAS_descriptor_wgp_mode, 1, 0},
    {"memory_ordered",                                   RSRC1 + 30,                                 1, WSH_HAS_descriptor_mem_ordered, 1, 0},
    {"forward_progress",                                 RSRC1 + 31,                                 1, WSH_HAS_descriptor_fwd_progress, 1, 0},
    {"system_sgpr_private_segment_wavefront_offset",     RSRC2 + WSH_RSRC2_SCRATCH,                  1, WSH_HAS_scratch_base_in_sgprs, 0, 0},
    {"enable_private_segment",                           RSRC2 + WSH_RSRC2_SCRATCH,                  1, WSH_HAS_hardware_scratch_base, 0, 0},
    {"system_sgpr_workgroup_id_x",                       RSRC2 + WSH_RSRC2_GROUP_ID,                 1, WSH_ON_ALL, 1, 0},
    {"system_sgpr_workgroup_id_y",                       RSRC2 + WSH_RSRC2_GROUP_ID + 1,             1, WSH_ON_ALL, 0, 0},
    {"system_sgpr_workgroup_id_z",                       RSRC2 + WSH_RSRC2_GROUP_ID + 2,             1, WSH_ON_ALL, 0, 0},
    {"system_sgpr_workgroup_info",                       RSRC2 + WSH_RSRC2_GROUP_INFO,               1, WSH_ON_ALL, 0, 0},
    {"system_vgpr_workitem_id",                          RSRC2 + WSH_RSRC2_ITEM_IDS,                 2, WSH_ON_ALL, 0, 0},
    {"exception_fp_ieee_invalid_op",                     RSRC2 + 24,                                 1, WSH_ON_ALL, 0, 0},
    {"exception_fp_denorm_src",                          RSRC2 + 25,                                 1, WSH_ON_ALL, 0, 0},
    {"exception_fp_ieee_div_zero",                       RSRC2 + 26,                                 1, WSH_ON_ALL, 0, 0},
    {"exception_fp_ieee_overflow",                       RSRC2 + 27,                                 1, WSH_ON_ALL, 0, 0},
    {"exception_fp_ieee_underflow",                      RSRC2 + 28,                                 1, WSH_ON_ALL, 0, 0},
    {"exception_fp_ieee_inexact",                        RSRC2 + 29,                                 1, WSH_ON_ALL, 0, 0},
    {"exception_int_div_zero",                           RSRC2 + 30,                                 1, WSH_ON_ALL, 0, 0},
    {"shared_vgpr_count",                                RSRC3 + WSH_RSRC3_SHARED_VGPRS,             4, WSH_HAS_shared_vgprs, 0, 0},
    {"inst_pref_size",                                   RSRC3 + 4,                                  6, WSH_HAS_short_prefetch_size, 0, 0},
    {"inst_pref_size",                                   RSRC3 + 4,                                  8, WSH_HAS_long_prefetch_size, 0, 0},
    {"named_barrier_count",                              RSRC3 + WSH_RSRC3_NAMED_BARRIERS,           3, WSH_HAS_named_barrier_count, 0, 0},
    {"tg_split",                                         RSRC3 + 16,                                 1, WSH_HAS_accum_offset, 0, 0},
    // clang-format on
};

enum { SETTING_COUNT = WSH_COUNT(settings) };

struct wsh_kernel_block {
    const wsh_source_line *line;
    wsh_position position;
    const wsh_definition *entry;
    struct given {
        wsh_definition *value; // null if the block leaves the setting out
        const wsh_source_line *line;
    } *given; // by setting; null for a descriptor that has been filled in but for its entry
};

static wsh_status find_setting(const wsh_target *target, wsh_scanner *scanner, size_t *index,
                               wsh_diag *diag) {
    wsh_word word = wsh_scan_peek_word(scanner), name = word;
    if (!wsh_word_take(&name, prefix))
        return wsh_scan_expected(scanner, "an .amdhsa_ setting or .end_amdhsa_kernel", diag);
    wsh_span span = wsh_scan_span_of(scanner, wsh_scan_word(scanner));
    bool is_elsewhere = false;
    for (*index = 0; *index < SETTING_COUNT; ++*index) {
        if (!wsh_word_is(name, settings[*index].name)) continue;
        if (wsh_meets(target, settings[*index].feature)) return WSH_OK;
        is_elsewhere = true;
    }
    if (is_elsewhere) return wsh_fail(diag, span, "%s has no %.*s", target->name, WSH_WORD(word));
    wsh_diag_set(diag, WSH_BAD_INPUT, span, "unknown setting '%.*s'", WSH_WORD(word));
    wsh_spelling spelling = wsh_spelling_of(name.text, name.length);
    for (size_t i = 0; i < SETTING_COUNT; i++) wsh_spelling_consider_all(&spelling, settings[i].name);
    if (spelling.nearest) wsh_note(diag, "did you mean %s%s?", prefix, spelling.nearest);
    return WSH_BAD_INPUT;
}

static wsh_status read_setting(wsh_assembler *assembler, wsh_scanner *scanner, void *context,
                               wsh_diag *diag) {
    struct given *given = context;
    size_t index;
    WSH_TRY(find_setting(assembler->program->target, scanner, &index, diag));
    if (given[index].value)
        return wsh_fail(diag, WSH_NO_SPAN, "this setting was already made on line %u",
                        given[index].line->origin.line);
    given[index].line = wsh_keep_line(assembler);
    if (!given[index].line) return wsh_no_memory(diag);
    return wsh_keep_definition(assembler, scanner, &given[index].value, diag);
}

static wsh_status add_kernel(wsh_assembler *assembler, struct wsh_kernel_block kernel, wsh_diag *diag) {
    kernel.line = wsh_keep_line(assembler);
    struct wsh_kernel_block *kept = wsh_arena_copy(&assembler->program->arena, &kernel, sizeof kernel);
    return kernel.line && kernel.entry && kept && WSH_PUSH(assembler->kernels, kept) ? WSH_OK
                                                                                     : wsh_no_memory(diag);
}

wsh_status wsh_define_descriptor(wsh_assembler *assembler, const char *section, wsh_word kernel,
                                 wsh_position *position, wsh_diag *diag) {
    wsh_chars name = {0};
    bool is_named = wsh_chars_add(&name, kernel) && wsh_chars_add(&name, wsh_word_of(".kd"));
    wsh_status status = !is_named ? wsh_no_memory(diag)
                                  : wsh_define_object(assembler, section, (wsh_word){name.items, name.count},
                                                      sizeof(wsh_kernel_descriptor), position, diag);
    free(name.items);
    return status;
}

wsh_status wsh_set_entry(wsh_assembler *assembler, wsh_position descriptor, wsh_position entry,
                         wsh_diag *diag) {
    return add_kernel(
        assembler,
        (struct wsh_kernel_block){.position = descriptor, .entry = wsh_anonymous_label(assembler, entry)},
        diag);
}

wsh_status wsh_read_kernel(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    WSH_TRY(wsh_require_target(assembler, diag));
    struct wsh_kernel_block kernel = {
        .given = wsh_arena_take(&assembler->program->arena, SETTING_COUNT * sizeof(struct given))};
    if (!kernel.given) return wsh_no_memory(diag);
    size_t errors_before = assembler->error_count;
    WSH_TRY(wsh_read_block(assembler, ".end_amdhsa_kernel", read_setting, kernel.given, diag));

    wsh_word name;
    WSH_TRY(wsh_scan_symbol_name(scanner, &name, diag));
    WSH_TRY(wsh_define_descriptor(assembler, assembler->section->name, name, &kernel.position, diag));
    if (assembler->error_count != errors_before) return WSH_OK;
    for (size_t i = NEXT_FREE_VGPR; i <= ACCUM_OFFSET; i++)
        if (wsh_meets(assembler->program->target, settings[i].feature) && !kernel.given[i].value)
            return wsh_fail(diag, WSH_NO_SPAN, "this kernel needs %s%s", prefix, settings[i].name);
    kernel.entry = wsh_symbol_named(assembler, name);
    return add_kernel(assembler, kernel, diag);
}

void wsh_put_bits(uint8_t *bytes, unsigned low, unsigned width, uint64_t value) {
    for (unsigned bit = low; bit < low + width; bit++, value >>= 1)
        bytes[bit / 8] = wsh_deposit(bytes[bit / 8], bit % 8, 1, value);
}

typedef struct packing {
    const wsh_target *target;
    const struct given *given;
    uint64_t values[SETTING_COUNT];
    uint8_t *bytes;
    const wsh_source_line *blamed;
} packing;

static wsh_status require_range(packing *packing, size_t index, uint64_t low, uint64_t high, wsh_diag *diag) {
    if (packing->values[index] >= low && packing->values[index] <= high) return WSH_OK;
    if (packing->given[index].value) packing->blamed = packing->given[index].line;
    return wsh_fail(diag, WSH_NO_SPAN, "%s%s must be from %llu to %llu here, not %lld", prefix,
                    settings[index].name, (unsigned long long)low, (unsigned long long)high,
                    (long long)packing->values[index]);
}

// A field counts blocks of registers, less one.
static uint64_t blocks_for(uint64_t registers, unsigned block_size) {
    return (WSH_MAX(registers, 1) - 1) / block_size;
}

static wsh_status pack_vgprs(packing *packing, wsh_diag *diag) {
    const wsh_target *target = packing->target;
    unsigned block_size = wsh_vgpr_block(target, packing->values[WAVEFRONT_SIZE32] ? 32 : 64);
    uint64_t count = packing->values[NEXT_FREE_VGPR], offset = packing->values[ACCUM_OFFSET];
    WSH_TRY(require_range(packing, NEXT_FREE_VGPR, 0, 64 * block_size, diag));
    wsh_put_bits(packing->bytes, RSRC1 + WSH_RSRC1_VGPR_BLOCKS, 6, blocks_for(count, block_size));
    if (!wsh_has(target, accum_offset)) return WSH_OK;
    WSH_TRY(require_range(packing, ACCUM_OFFSET, 4, WSH_MIN(4 * blocks_for(count, 4) + 4, target->vgpr_count),
                          diag));
    wsh_put_bits(packing->bytes, RSRC3 + WSH_RSRC3_ACCUM_OFFSET, 6, blocks_for(offset, 4));
    if (offset % 4 == 0) return WSH_OK;
    packing->blamed = packing->given[ACCUM_OFFSET].line;
    return wsh_fail(diag, WSH_NO_SPAN, "%s%s must be a multiple of 4", prefix, settings[ACCUM_OFFSET].name);
}

static wsh_status pack_sgprs(packing *packing, wsh_diag *diag) {
    enum { FIXED_COUNT = 96 };
    const wsh_target *target = packing->target;
    const uint64_t *values = packing->values;
    if (!wsh_has(target, counted_sgprs)) return WSH_OK;
    unsigned extra = wsh_extra_sgprs(target, values[RESERVE_VCC], values[RESERVE_FLAT_SCRATCH],
                                     values[RESERVE_XNACK_MASK]);
    bool is_fixed = wsh_has(target, fixed_sgpr_count);
    bool extras_lie_above = wsh_has(target, xnack_sgpr_slot) && !is_fixed;
    unsigned most = (is_fixed ? FIXED_COUNT : target->sgpr_count) - (extras_lie_above ? 0 : extra);
    WSH_TRY(require_range(packing, NEXT_FREE_SGPR, 0, most, diag));
    wsh_put_bits(packing->bytes, RSRC1 + WSH_RSRC1_SGPR_BLOCKS, 4,
                 blocks_for(is_fixed ? FIXED_COUNT : values[NEXT_FREE_SGPR] + extra, 8));
    return WSH_OK;
}

static wsh_status pack_user_sgprs(packing *packing, wsh_diag *diag) {
    unsigned width = wsh_has(packing->target, many_user_sgprs) ? 6 : 5;
    uint64_t needed = 0;
    for (size_t i = 0; i < SETTING_COUNT; i++) needed += settings[i].user_sgprs * packing->values[i];
    if (!packing->given[USER_SGPR_COUNT].value) packing->values[USER_SGPR_COUNT] = needed;
    WSH_TRY(require_range(packing, USER_SGPR_COUNT, WSH_MIN(needed, wsh_ones(width)), wsh_ones(width), diag));
    wsh_put_bits(packing->bytes, RSRC2 + WSH_RSRC2_USER_SGPRS, width, packing->values[USER_SGPR_COUNT]);
    return WSH_OK;
}

static uint64_t initial_value(const wsh_assembler *assembler, size_t index) {
    const wsh_target *target = assembler->program->target;
    if (index == WAVEFRONT_SIZE32) return target->wave_size == 32;
    if (index == RESERVE_XNACK_MASK) return wsh_has(target, xnack) && !strstr(assembler->target_id, "xnack-");
    return index == RESERVE_FLAT_SCRATCH || wsh_meets(target, settings[index].feature)
               ? settings[index].initial
               : 0;
}

static wsh_status pack_settings(const wsh_assembler *assembler, packing *packing, wsh_diag *diag) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const wsh_definition *given = packing->given[i].value;
        packing->values[i] =
            given ? (uint64_t)wsh_final_value(assembler->program, given) : initial_value(assembler, i);
        WSH_TRY(require_range(packing, i, 0, wsh_ones(settings[i].width), diag));
        if (settings[i].low != NOWHERE && wsh_meets(packing->target, settings[i].feature))
            wsh_put_bits(packing->bytes, settings[i].low, settings[i].width, packing->values[i]);
    }
    WSH_TRY(pack_vgprs(packing, diag));
    WSH_TRY(pack_sgprs(packing, diag));
    return pack_user_sgprs(packing, diag);
}

static wsh_status pack(const wsh_assembler *assembler, const struct wsh_kernel_block *kernel,
                       packing *packing, wsh_diag *diag) {
    const wsh_program *program = assembler->program;
    if (kernel->entry->kind == WSH_UNDEFINED)
        return wsh_fail(diag, WSH_NO_SPAN, "no label '%s:' says where this kernel starts",
                        kernel->entry->name);
    wsh_store_integer(packing->bytes + WSH_KD(entry_offset), sizeof(uint64_t),
                      wsh_final_value(program, kernel->entry) - wsh_address_of(program, kernel->position));
    return kernel->given ? pack_settings(assembler, packing, diag) : WSH_OK;
}

void wsh_pack_kernels(wsh_assembler *assembler) {
    for (size_t i = 0; i < assembler->kernels.count; i++) {
        const struct wsh_kernel_block *kernel = assembler->kernels.items[i];
        packing packing = {
            .target = assembler->program->target, .given = kernel->given, .blamed = kernel->line};
        packing.bytes = wsh_bytes_at(assembler->program, kernel->position);
        wsh_diag diag;
        if (pack(assembler, kernel, &packing, &diag) != WSH_OK)
            wsh_report_error(assembler, packing.blamed, &diag);
    }
}
