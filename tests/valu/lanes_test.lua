-- Moves between lanes and through M0, and wide permutes, in cases worked out from the manuals.
local cases = require "cases"

local gcn, vega, rdna2, rdna3, rdna4 = cases.on "gfx600", cases.on "gfx906", cases.on "gfx1030", cases.on "gfx1100",
  cases.on "gfx1200"
local cdna4, cdna5, rdna3_wide = cases.on "gfx950", cases.on "gfx1250", cases.on("gfx1100", 64)

local function id(lane) return lane end
local function plus(offset) return function(lane) return lane + offset end end
local function flipped(mask) return function(lane) return lane ~ mask end end
local function first_lanes(list, rest) return function(lane) return list[lane + 1] or rest end end
local function every(list) return function(lane) return lane - lane % #list + list[lane % #list + 1] end end

-- One lane
gcn("v_readfirstlane_b32 s0, v1", { v1 = plus(100), exec = 3 << 40 }, { s0 = 140 })
rdna3("v_readfirstlane_b32 s0, v1", { v1 = plus(100), exec = 0 }, { s0 = 100 })
gcn("v_readlane_b32 s0, v1, s2", { v1 = id, s2 = 64 + 37, exec = 0 }, { s0 = 37 })
rdna3("v_readlane_b32 s0, v1, 37", { v1 = id }, { s0 = 5 })
rdna3("v_writelane_b32 v0, s1, 34", { v0 = 1, s1 = 9, exec = 0 }, { v0 = first_lanes({ 1, 1, 9 }, 1) })
gcn("v_writelane_b32 v0, s1, 1", { s1 = 9 }, { v0 = first_lanes({ 0, 9 }, 0) })

-- Counting lanes
vega("v_mbcnt_lo_u32_b32 v0, -1, 0 | v_mbcnt_hi_u32_b32 v0, -1, v0", {}, { v0 = id })
rdna3("v_mbcnt_lo_u32_b32 v0, 5, 10", {}, { v0 = first_lanes({ 10, 11, 11 }, 12) })
rdna3("v_mbcnt_hi_u32_b32 v0, -1, 10", {}, { v0 = 10 })
cdna5("v_permlane_idx_gen_b32 v0, v1, 4", { v1 = 6 }, { v0 = function(lane) return 4 * every { 2, 2, 2, 2 }(lane) end })

-- Rows
local REVERSE = { v1 = id, s0 = 0x89abcdef, s1 = 0x01234567 }
rdna3_wide("v_permlane16_b32 v1, v1, s0, s1", REVERSE, { v1 = flipped(15) })
rdna3_wide("v_permlanex16_b32 v0, v1, s0, s1", REVERSE, { v0 = flipped(31) })
rdna4("v_permlane16_var_b32 v0, v1, v2", { v1 = id, v2 = flipped(0x73) }, { v0 = flipped(3) })
rdna4("v_permlanex16_var_b32 v0, v1, v2", { v1 = id, v2 = flipped(3) }, { v0 = flipped(19) })
for op_sel, from_inactive in pairs { ["0,0"] = 7, ["1,0"] = 102, ["0,1"] = 0, ["1,1"] = 102 } do
  rdna2(("v_permlane16_b32 v0, v1, 2, 0 op_sel:[%s]"):format(op_sel), { v0 = 7, v1 = plus(100), exec = 3 },
    { v0 = first_lanes({ from_inactive, 100 }, 7) })
end
rdna3_wide("v_permlane64_b32 v0, v1", { v1 = id, exec = 3 }, { v0 = first_lanes({ 32, 33 }, 0) })
rdna3("v_permlane64_b32 v0, v1", { v0 = 7, v1 = id }, { v0 = 7 })

-- Groups
cdna5("v_permlane_bcast_b32 v0, v1, 6, 4", { v1 = id }, { v0 = every { 2, 2, 2, 2 } })
cdna5("v_permlane_up_b32 v0, v1, 1, 4", { v1 = id }, { v0 = every { 0, 0, 1, 2 } })
cdna5("v_permlane_up_b32 v0, v1, -1, 4", { v1 = id }, { v0 = id })
cdna5("v_permlane_down_b32 v0, v1, 2, 4", { v1 = id }, { v0 = every { 2, 3, 2, 3 } })
cdna5("v_permlane_down_b32 v0, v1, -1, 4", { v1 = id }, { v0 = id })
cdna5("v_permlane_xor_b32 v0, v1, 3, 4", { v1 = id }, { v0 = every { 3, 2, 1, 0 } })
cdna5("v_permlane_xor_b32 v0, v1, 2, 2", { v1 = id }, { v0 = every { 0, 1, 0, 1 } })
cdna5("v_permlane_xor_b32 v0, v1, 33, 32", { v1 = id }, { v0 = id })
cdna5("v_permlane_down_b32 v0, v1, 1, 32", { v1 = id, exec = 1 }, { v0 = first_lanes({ 1 }, 0) })
cdna5("v_permlane_bcast_b32 v0, v1, 0, 3", {}, "a group of 3 lanes")

-- Swaps
for on, block in pairs { [cdna4] = 32, [cases.on "gfx950"] = 16, [cdna5] = 16 } do
  on(("v_permlane%d_swap_b32 v0, v1"):format(block), { v0 = id, v1 = plus(100) }, {
    v0 = function(lane) return lane & block == 0 and lane or 100 + lane - block end,
    v1 = function(lane) return lane & block == 0 and lane + block or 100 + lane end,
  })
end
cdna5("v_permlane16_swap_b32 v0, v1", { v0 = id, v1 = 7, exec = 1 }, { v0 = id, v1 = first_lanes({ 16 }, 7) })

-- Through M0
gcn("v_movrels_b32 v5, v7", { m0 = 10, v17 = id }, { v5 = id })
rdna3("v_movreld_b32 v5, s7", { m0 = 10, s7 = 9, exec = 1 }, { v5 = 0, v15 = first_lanes({ 9 }, 0) })
rdna3("v_movrelsd_b32 v5, v7", { m0 = 10, v17 = id }, { v15 = id })
rdna3("v_movrelsd_2_b32 v5, v7", { m0 = 20 << 16 | 10, v17 = id }, { v25 = id })
rdna3("v_swaprel_b32 v5, v7", { m0 = 20 << 16 | 10, v17 = id, v25 = 3 }, { v25 = id, v17 = 3 })
rdna3("v_movrels_b32_dpp v5, v7 quad_perm:[1,0,3,2]", { m0 = 10, v17 = id }, { v5 = flipped(1) })
rdna2("v_movreld_b32_sdwa v5, v7 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_0", { m0 = 1, v6 = 3, v7 = 2 },
  { v6 = 0x203 })
rdna3("v_movrels_b32 v5, v7", { m0 = 249, v0 = 4 }, { v5 = 4 })
rdna3("v_movreld_b32 v5, 1", { m0 = 0xfffffffb }, { v0 = 0, v5 = 0 })

-- Wide results.
cdna5("v_perm_pk16_b8_u4 v[0:3], v[4:5], v[6:7], v[8:9]",
  { ["v[4:5]"] = 0x0f0e0d0c0b0a0908, ["v[6:7]"] = 0x0706050403020100, ["v[8:9]"] = 0x0123456789abcdef },
  { v0 = 0x0c0d0e0f, v1 = 0x08090a0b, v2 = 0x04050607, v3 = 0x00010203 })
cdna5("v_perm_pk16_b6_u4 v[0:2], v4, v[6:7], v[8:9]", { v4 = 0xfc000000, v6 = 0x40, v8 = 0x1f, v9 = 0x10000000 },
  { v0 = 0x7f, v1 = 0, v2 = 0x04000000 })
rdna3("v_mqsad_u32_u8 v[0:3], v[4:5], v6, v[8:11]",
  { ["v[4:5]"] = 0x0807060504030201, v6 = 0x00010001, v8 = 0x10000, v11 = 100 },
  { v0 = 0x10002, v1 = 4, v2 = 6, v3 = 108 })
rdna3("v_qsad_pk_u16_u8 v[0:1], v[4:5], v6, v[8:9] clamp", { v6 = 2, v8 = 0x0001fffe },
  { v0 = 0x0003ffff, v1 = 0x00020002 })
cdna4("v_lshl_add_u64 v[0:1], v[2:3], 5, 1", { v2 = 3 }, { v0 = 4 })
cdna4("v_prng_b32 v0, v1 | v_prng_b32 v2, v0", { v1 = 0x80000001 }, { v0 = 0xc7, v2 = 0x18e })
cdna4("v_ashr_pk_i8_i32 v0, 2, 4, 1 op_sel:[0,0,0,1] | v_ashr_pk_u8_i32 v1, 2, 4, 1", { v0 = 7, v1 = 0x70000 },
  { v0 = 0x02010007, v1 = 0x70201 })

cdna5("v_dual_mov_b32 v1, 0 :: v_dual_bitop2_b32 v0, v0, v1 bitop3:0x96", { v0 = 0xc, v1 = 0xa }, { v0 = 6 })

-- The high half of a 16-bit result on gfx9
vega("v_mad_legacy_u16 v0, 2, 3, 1 | v_mad_u16 v1, 2, 3, 1", { v0 = 0x70000, v1 = 0x70000 }, { v0 = 7, v1 = 0x70007 })
