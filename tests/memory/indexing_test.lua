-- What is added to the numbers of vector registers: the indexing mode of gfx9, and gfx1250's VGPR MSBs.
local memory = require "memory"
local case = memory.case

local CDNA = "gfx908 gfx90a gfx942 gfx950"
case(CDNA, "s_set_gpr_idx_on 3, gpr_idx(SRC0)|v_accvgpr_read_b32 v1, a2", { a2 = 2, a5 = 5 }, { v1 = 5 })
case(CDNA, "s_set_gpr_idx_on 3, gpr_idx(DST)|v_accvgpr_write_b32 a2, v1", { v1 = 7 }, { a2 = 0, a5 = 7 })
case("gfx942", "s_set_gpr_idx_on 3, gpr_idx(SRC0)|v_accvgpr_mov_b32 a0, a2", { a5 = 5 }, { a0 = 5 })
case("gfx942", "s_set_gpr_idx_on 3, gpr_idx(SRC0,DST)|ds_read_b32 a0, v0", {}, { ["a0[0]"] = memory.at(0), a3 = 0 })
case("gfx942", "s_set_gpr_idx_on 3, gpr_idx(SRC0)|v_accvgpr_read_b32 v1, a254", {}, "past the end of its file")
