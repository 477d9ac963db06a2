#include "isa/dpp.h"

const wsh_dpp_control wsh_dpp_controls[] = {
    {"quad_perm:", WSH_DPP_QUAD_PERM, 0x000, 0, 255, WSH_ON_ALL},
    {"row_shl:", WSH_DPP_ROW_SHL, 0x101, 1, 15, WSH_ON_ALL},
    {"row_shr:", WSH_DPP_ROW_SHR, 0x111, 1, 15, WSH_ON_ALL},
    {"row_ror:", WSH_DPP_ROW_ROR, 0x121, 1, 15, WSH_ON_ALL},
    {"wave_shl:", WSH_DPP_WAVE_SHL, 0x130, 1, 1, WSH_HAS_dpp_crosses_rows},
    {"wave_rol:", WSH_DPP_WAVE_ROL, 0x134, 1, 1, WSH_HAS_dpp_crosses_rows},
    {"wave_shr:", WSH_DPP_WAVE_SHR, 0x138, 1, 1, WSH_HAS_dpp_crosses_rows},
    {"wave_ror:", WSH_DPP_WAVE_ROR, 0x13c, 1, 1, WSH_HAS_dpp_crosses_rows},
    {"row_mirror", WSH_DPP_ROW_MIRROR, 0x140, 0, 0, WSH_ON_ALL},
    {"row_half_mirror", WSH_DPP_ROW_HALF_MIRROR, 0x141, 0, 0, WSH_ON_ALL},
    {"row_bcast:", WSH_DPP_ROW_BCAST, 0x142, 15, 15, WSH_HAS_dpp_crosses_rows},
    {"row_bcast:", WSH_DPP_ROW_BCAST, 0x143, 31, 31, WSH_HAS_dpp_crosses_rows},
    {"row_newbcast:", WSH_DPP_ROW_SHARE, 0x150, 0, 15, WSH_HAS_dpp_row_newbcast},
    {"row_share:", WSH_DPP_ROW_SHARE, 0x150, 0, 15, WSH_HAS_dpp_row_share},
    {"row_xmask:", WSH_DPP_ROW_XMASK, 0x160, 0, 15, WSH_HAS_dpp_row_xmask},
    {.keyword = ""},
};

const wsh_dpp_control *wsh_dpp_control_of(const wsh_target *target, unsigned code, unsigned *value) {
    for (const wsh_dpp_control *control = wsh_dpp_controls; control->keyword[0]; control++) {
        *value = code - control->code + control->least;
        if (code >= control->code && *value <= control->most && wsh_meets(target, control->feature))
            return control;
    }
    return NULL;
}
