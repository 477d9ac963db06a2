// A sweep's rows as the records of a NumPy array.
#ifndef WSH_EXPLORE_SWEEP_NPY_H
#define WSH_EXPLORE_SWEEP_NPY_H

#include <wavesh/sweep.h>

wsh_status wsh_sweep_write_records(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                                   bool (*take)(void *context, const void *bytes, size_t size),
                                   wsh_diag *diag);

#endif
