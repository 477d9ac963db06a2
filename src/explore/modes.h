// Comparing two sequences in every float mode.
#ifndef WSH_EXPLORE_MODES_H
#define WSH_EXPLORE_MODES_H

#include "emu/op.h"

#include <wavesh/explore.h>

// What an op has taken from MODE's float fields: an instruction does the same in two modes that give it the
// same view. Where that is not known, the view is all of MODE.
uint64_t wsh_view_of_mode(const wsh_op *op);

// wsh_wave_equiv, with `every_mode`.
wsh_status wsh_equiv_in_every_mode(const wsh_wave *wave, const wsh_inst_list sides[2],
                                   const wsh_equiv_options *options, wsh_verdict *verdict, wsh_diag *diag);

#endif
