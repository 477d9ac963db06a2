// The runs and groups of each generation, from CDNA4 7.1.4 to 7.5, RDNA3 7.9, RDNA4 7.12.2, CDNA5 7.12 and
// AMD's matrix instruction calculator.
#include "emu/matrix/layout.h"

enum { WMMA_SPAN = 16, FP6_RUN = 32, SCALE_BITS = 8, INDEX_BITS = 2 };

// All of a line in one lane.
static wsh_layout undealt(unsigned lines, unsigned length, unsigned span, unsigned pitch) {
    return (wsh_layout){.lines = lines,
                        .length = length,
                        .span = span,
                        .blocks_beside = 1,
                        .run = length,
                        .groups = 1,
                        .copies = 1,
                        .pitch = pitch};
}

// Gives each group an equal share of the line, in runs of at most `longest_run`.
static wsh_layout dealt(wsh_layout layout, unsigned groups, unsigned longest_run) {
    layout.groups = groups;
    layout.run = WSH_MIN(layout.length / groups, longest_run);
    return layout;
}

// As many values as four registers hold, or six for 6-bit ones.
static unsigned usual_run(unsigned bits) { return bits == 6 ? FP6_RUN : 128 / bits; }

static wsh_layout mfma_factor(const wsh_traits *form, wsh_layout layout) {
    layout.blocks_beside = form->blocks;
    return dealt(layout, 64 / (layout.span * form->blocks), usual_run(layout.pitch));
}

static wsh_layout rdna3_factor(const wsh_target *target, wsh_layout layout) {
    layout.copies = target->wave_size / WMMA_SPAN;
    return layout;
}

// `stretch` is 2 for the B of a sparse instruction, whose runs lie beside A's half as long ones.
static wsh_layout rdna4_factor(const wsh_target *target, wsh_layout layout, unsigned stretch) {
    unsigned groups = target->wave_size / WMMA_SPAN;
    if (layout.pitch == 16) return dealt(layout, groups, 4 * stretch);
    // No lane holds less than a register, so a short line leaves the upper half of a wave64 empty.
    groups = WSH_MIN(groups, layout.length * layout.pitch / 32U);
    layout.crossed = groups == 4;
    return dealt(layout, groups, layout.length);
}

static wsh_layout cdna5_factor(const wsh_traits *form, wsh_layout layout, unsigned stretch) {
    bool short_runs = layout.pitch == 8 && form->a_type != WSH_ENTRY_any && !form->sparse;
    return dealt(layout, 2, short_runs ? 8 : usual_run(layout.pitch) * stretch);
}

static wsh_layout factor(const wsh_target *target, const wsh_traits *form, unsigned lines, unsigned length,
                         unsigned bits, unsigned stretch) {
    const wsh_layout layout = undealt(lines, length, form->mfma ? lines : WMMA_SPAN, bits);
    switch (form->wmma) {
    case WSH_WMMA_rdna3: return rdna3_factor(target, layout);
    case WSH_WMMA_rdna4: return rdna4_factor(target, layout, stretch);
    case WSH_WMMA_cdna5: return cdna5_factor(form, layout, stretch);
    default: return mfma_factor(form, layout);
    }
}

wsh_layout wsh_layout_of_a(const wsh_target *target, const wsh_traits *form, unsigned bits) {
    return factor(target, form, form->m, form->sparse ? form->k / 2 : form->k, bits, 1);
}

wsh_layout wsh_layout_of_b(const wsh_target *target, const wsh_traits *form, unsigned bits) {
    return factor(target, form, form->n, form->k, bits, form->sparse ? 2 : 1);
}

wsh_layout wsh_layout_of_result(const wsh_target *target, const wsh_traits *form, unsigned bits) {
    wsh_layout layout = undealt(form->n, form->m, form->n, bits);
    if (form->mfma) {
        layout.run = bits == 64 ? 1 : 4;
        layout.groups = WSH_MIN(64 / form->n, form->m / layout.run);
        layout.blocks_beside = 64 / (form->n * layout.groups);
        return layout;
    }
    unsigned groups = target->wave_size / WMMA_SPAN;
    if (form->wmma == WSH_WMMA_rdna3) {
        layout.pitch = 32; // a 16-bit result takes half of each register
        return dealt(layout, groups, 1);
    }
    layout.crossed = groups == 4;
    return dealt(layout, groups, 8);
}

// CDNA5 gives each half of the wave one half of the line, wherever A's values lie: so says the pseudocode of
// its 7.12.4, and so do the kernels of ROCm/rocm-systems issue 10522 for 8-bit values.
wsh_layout wsh_layout_of_index(const wsh_traits *form, const wsh_layout *a) {
    wsh_layout layout = *a;
    layout.pitch = INDEX_BITS;
    return form->wmma == WSH_WMMA_cdna5 ? dealt(layout, 2, layout.length) : layout;
}

wsh_layout wsh_layout_of_scales(const wsh_traits *form, unsigned lines) {
    wsh_layout layout = undealt(lines, form->k / form->scale_block, lines, SCALE_BITS);
    return form->mfma ? dealt(layout, layout.length, 1) : layout;
}
