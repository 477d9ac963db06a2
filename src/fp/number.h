// What "fp8" and "bf8" mean on a target.
#ifndef WSH_FP_NUMBER_H
#define WSH_FP_NUMBER_H

#include "fp/format.h"

#include <wavesh/number.h>

const wsh_fp_format *wsh_target_fp8(const wsh_target *target);
const wsh_fp_format *wsh_target_bf8(const wsh_target *target);

#endif
