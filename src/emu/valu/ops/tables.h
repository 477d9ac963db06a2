// The files of vector opcodes. Each defines one table: see emu/valu/table.h.
#ifndef WSH_EMU_VALU_OPS_TABLES_H
#define WSH_EMU_VALU_OPS_TABLES_H

#include "emu/valu/lane.h"

// WITH_LOOPS names a table in lane_sources, WITHOUT_LOOPS one in core_sources.
// clang-format off
#define WSH_VALU_TABLES(WITH_LOOPS, WITHOUT_LOOPS) \
    WITH_LOOPS(wsh_valu_move) \
    WITH_LOOPS(wsh_valu_compare) \
    WITH_LOOPS(wsh_valu_arithmetic) \
    WITH_LOOPS(wsh_valu_minmax) \
    WITH_LOOPS(wsh_valu_parts) \
    WITH_LOOPS(wsh_valu_transcendental) \
    WITH_LOOPS(wsh_valu_division) \
    WITH_LOOPS(wsh_valu_integer) \
    WITH_LOOPS(wsh_valu_bits) \
    WITH_LOOPS(wsh_valu_order) \
    WITH_LOOPS(wsh_valu_bytes) \
    WITH_LOOPS(wsh_valu_convert) \
    WITHOUT_LOOPS(wsh_valu_lanes) \
    WITHOUT_LOOPS(wsh_valu_relative) \
    WITHOUT_LOOPS(wsh_valu_dot) \
    WITHOUT_LOOPS(wsh_valu_minifloat) \
    WITHOUT_LOOPS(wsh_valu_graphics)
// clang-format on

#define WSH_DECLARE_LANE_TABLE(name) WSH_DECLARE_PER_HOST(wsh_valu_table, name);
#define WSH_DECLARE_CORE_TABLE(name) extern wsh_valu_table name;
WSH_VALU_TABLES(WSH_DECLARE_LANE_TABLE, WSH_DECLARE_CORE_TABLE)

#endif
