// The transcendental unit over a column: the functions of fp/trans.h, without their branches. They work in
// 32-bit integers, since a vector holds twice as many of those.
#ifndef WSH_EMU_VALU_COLUMNS_UNIT_H
#define WSH_EMU_VALU_COLUMNS_UNIT_H

#include "emu/valu/columns/column.h"

// Each array has a value for each lane of a column.
typedef void wsh_column_function(double *out, const double *x);

wsh_column_function WSH_COLUMN(unit_rcp), WSH_COLUMN(unit_rsq), WSH_COLUMN(unit_sqrt);
wsh_column_function WSH_COLUMN(unit_rcp64), WSH_COLUMN(unit_rsq64), WSH_COLUMN(unit_sqrt64);
wsh_column_function WSH_COLUMN(unit_exp), WSH_COLUMN(unit_log), WSH_COLUMN(unit_sin), WSH_COLUMN(unit_cos);

#endif
