// The values of DPP16's dpp_ctrl (Vega 13.3.9, RDNA4 7.9).
#ifndef WSH_ISA_DPP_H
#define WSH_ISA_DPP_H

#include "isa/isa.h"

typedef enum wsh_dpp_pattern {
    WSH_DPP_QUAD_PERM, // its value has two bits for each lane of a quad
    WSH_DPP_ROW_SHL,
    WSH_DPP_ROW_SHR,
    WSH_DPP_ROW_ROR,
    WSH_DPP_WAVE_SHL,
    WSH_DPP_WAVE_ROL,
    WSH_DPP_WAVE_SHR,
    WSH_DPP_WAVE_ROR,
    WSH_DPP_ROW_MIRROR,
    WSH_DPP_ROW_HALF_MIRROR,
    WSH_DPP_ROW_BCAST,
    WSH_DPP_ROW_SHARE, // CDNA's row_newbcast
    WSH_DPP_ROW_XMASK,
} wsh_dpp_pattern;

// A run of codes. Without a colon, the keyword takes no value.
typedef struct wsh_dpp_control {
    char keyword[16];
    wsh_dpp_pattern pattern;
    uint16_t code; // for the least value
    uint16_t least, most;
    uint16_t feature;
} wsh_dpp_control;

extern const wsh_dpp_control wsh_dpp_controls[]; // an empty keyword ends them

// Null for a code that is reserved on the target.
const wsh_dpp_control *wsh_dpp_control_of(const wsh_target *target, unsigned code, unsigned *value);

#endif
