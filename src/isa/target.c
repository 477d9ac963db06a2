// Finding a target by any of its names, or by the flags of a code object.
#include "base/spelling.h"
#include "isa/tables.h"

#include <ctype.h>

// LLVM's AMDGPUUsage, "ELF Header".
enum { ELF_MACHINE_MASK = 0xff };

// Early versions of the MI300, which LLVM 21 removed.
static const struct retired {
    const char *name, *successor;
    unsigned elf_machine;
} retired[] = {{"gfx940", "gfx942", 0x40}, {"gfx941", "gfx942", 0x4b}};

// Mesa writes STRIX_HALO and GFX10_3 for strix-halo and gfx10.3.
static int folded(char letter) {
    return letter == '-' || letter == '.' ? '_' : tolower((unsigned char)letter);
}

static bool is_named(const char *candidate, size_t candidate_length, const char *name, size_t length) {
    if (candidate_length != length) return false;
    for (size_t i = 0; i < length; i++)
        if (folded(candidate[i]) != folded(name[i])) return false;
    return true;
}

static bool answers_to(const wsh_target *target, const char *name, size_t length) {
    if (is_named(target->name, strlen(target->name), name, length)) return true;
    for (const char *alias = target->aliases; *alias; alias += *alias == ' ') {
        size_t alias_length = strcspn(alias, " ");
        if (is_named(alias, alias_length, name, length)) return true;
        alias += alias_length;
    }
    return false;
}

// A processor's targets are neighbours, with its default first.
static const wsh_target *in_wave_size(const wsh_target *first, unsigned wave_size, wsh_diag *diag) {
    if (wave_size == 0) return first;
    const wsh_target *end = wsh_targets + wsh_target_count;
    for (const wsh_target *target = first; target < end && target->elf_machine == first->elf_machine;
         target++)
        if (target->wave_size == wave_size) return target;
    if (wave_size == 32 || wave_size == 64)
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s has only wave%u", first->name, first->wave_size);
    else
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "a wave has 32 or 64 lanes, not %u", wave_size);
    return NULL;
}

// Checks the ":sramecc+:xnack-" of a target ID. These settings do not change any instruction.
static wsh_status check_settings(const wsh_target *target, const char *name, size_t offset, wsh_diag *diag) {
    while (name[offset++] == ':') {
        const char *setting = name + offset;
        size_t length = strcspn(setting, ":");
        wsh_span span = {offset, length};
        bool has_sign = length > 0 && (setting[length - 1] == '+' || setting[length - 1] == '-');
        bool xnack = has_sign && is_named("xnack", strlen("xnack"), setting, length - 1);
        bool sramecc = has_sign && is_named("sramecc", strlen("sramecc"), setting, length - 1);
        if (!xnack && !sramecc)
            return wsh_fail(diag, span, "a target's settings are xnack+, xnack-, sramecc+ and sramecc-");
        if (!(xnack ? wsh_has(target, xnack) : wsh_has(target, sramecc)))
            return wsh_fail(diag, span, "%s has no %s setting", target->name, xnack ? "xnack" : "sramecc");
        offset += length;
    }
    return WSH_OK;
}

static void describe_retired(const struct retired *processor, wsh_span span, wsh_diag *diag) {
    wsh_diag_set(diag, WSH_BAD_INPUT, span, "%s is a retired processor", processor->name);
    wsh_note(diag, "its successor is %s", processor->successor);
}

static void describe_unknown(const char *name, size_t length, wsh_diag *diag) {
    for (size_t i = 0; i < WSH_COUNT(retired); i++) {
        if (!is_named(retired[i].name, strlen(retired[i].name), name, length)) continue;
        describe_retired(&retired[i], (wsh_span){0, length}, diag);
        return;
    }
    wsh_diag_set(diag, WSH_BAD_INPUT, (wsh_span){0, length}, "unknown target '%.*s'",
                 (int)WSH_MIN(length, 80), name);
    wsh_spelling spelling = wsh_spelling_of(name, length);
    for (const wsh_target *target = wsh_targets; target < wsh_targets + wsh_target_count; target++) {
        wsh_spelling_consider_all(&spelling, target->name);
        wsh_spelling_consider_all(&spelling, target->aliases);
    }
    if (spelling.nearest)
        wsh_note(diag, "did you mean %.*s?", spelling.nearest_length, spelling.nearest);
    else
        wsh_note(diag, "name a processor such as gfx942 or gfx1100, or a family such as cdna3 or rdna3");
}

const wsh_target *wsh_target_find(const char *name, unsigned wave_size, wsh_diag *diag) {
    size_t length = strcspn(name, ":");
    for (const wsh_target *target = wsh_targets; target < wsh_targets + wsh_target_count; target++)
        if (answers_to(target, name, length))
            return check_settings(target, name, length, diag) ? NULL : in_wave_size(target, wave_size, diag);
    describe_unknown(name, length, diag);
    return NULL;
}

const wsh_target *wsh_target_from_elf(uint32_t e_flags, unsigned wave_size, wsh_diag *diag) {
    unsigned machine = e_flags & ELF_MACHINE_MASK;
    for (const wsh_target *target = wsh_targets; target < wsh_targets + wsh_target_count; target++)
        if (target->elf_machine == machine) return in_wave_size(target, wave_size, diag);
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "the ELF header names an unknown processor (0x%02x)",
                 machine);
    for (size_t i = 0; i < WSH_COUNT(retired); i++)
        if (retired[i].elf_machine == machine) describe_retired(&retired[i], WSH_NO_SPAN, diag);
    return NULL;
}

const wsh_target *wsh_target_at(size_t index) {
    for (const wsh_target *target = wsh_targets; target < wsh_targets + wsh_target_count; target++)
        if (target->has_default_wave_size && index-- == 0) return target;
    return NULL;
}

const wsh_target *wsh_generation_at(size_t index) {
    for (const wsh_target *target = wsh_targets; target < wsh_targets + wsh_target_count; target++)
        if (target->stands_for_generation && index-- == 0) return target;
    return NULL;
}

const char *wsh_target_name(const wsh_target *target) { return target->name; }
const char *wsh_target_family(const wsh_target *target) { return target->family; }
const char *wsh_target_aliases(const wsh_target *target) { return target->aliases; }
unsigned wsh_target_wave_size(const wsh_target *target) { return target->wave_size; }

bool wsh_target_has(const wsh_target *target, const char *feature) {
    for (unsigned i = 0; i < WSH_FEATURE_COUNT; i++)
        if (strcmp(wsh_feature_names[i], feature) == 0) return target->features[i];
    return false;
}
