// How many waves of a kernel fit on a SIMD.
#ifndef WSH_CHECK_FLOW_OCCUPANCY_H
#define WSH_CHECK_FLOW_OCCUPANCY_H

#include "loader/module.h"

#include <wavesh/check.h>

wsh_occupancy wsh_occupancy_of(const wsh_loaded_kernel *kernel);

#endif
