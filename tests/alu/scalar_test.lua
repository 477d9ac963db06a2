-- Scalar floats, program flow and wave state, in cases worked out from the manuals.
local cases = require "cases"
local test = require "test"
local wavesh = require "wavesh"

local gcn, vega, rdna2, rdna3 = cases.on "gfx600", cases.on "gfx900", cases.on "gfx1030", cases.on "gfx1100"
local rdna2_wide, rdna35, rdna4, cdna5 = cases.on("gfx1030", 64), cases.on "gfx1150", cases.on "gfx1200",
  cases.on "gfx1250"

-- Operands
rdna3("s_add_u32 null, -1, 1 | s_mov_b32 s0, null", { s0 = 7 }, { s0 = 0, scc = 1 })
rdna3("s_mov_b64 s[0:1], -2", {}, { s0 = 0xfffffffe, s1 = 0xffffffff })
rdna3("s_mov_b64 s[0:1], 1.0", {}, { s0 = 0, s1 = 0x3ff00000 })
rdna3("s_add_u32 s0, src_scc, 4", { scc = 1 }, { s0 = 5, scc = 0 })
vega("s_lshl1_add_u32 s0, src_vccz, src_execz", {}, { s0 = 2 })
rdna2("s_max_u32 s0, 3, 3", { scc = 1 }, { s0 = 3, scc = 0 })
rdna4("s_max_i32 s0, 3, 3", { scc = 1 }, { s0 = 3, scc = 0 })

-- EXEC. With these sources, each nibble of a result is the operation's truth table.
for name, result in pairs { ["and"] = 0x8, ["or"] = 0xe, xor = 0x6, nand = 0x7, nor = 0x1, xnor = 0x9, and_not0 = 0x2,
  and_not1 = 0x4, or_not0 = 0xb, or_not1 = 0xd } do
  local given, want = { exec_lo = 0xaaaaaaaa, exec_hi = 0xaaaaaaaa, s2 = 0xcccccccc, s3 = 0xcccccccc },
    result * 0x11111111
  local wide = cases.on("gfx1100", 64)
  wide(("s_%s_saveexec_b32 s0, s2"):format(name), given,
    { s0 = 0xaaaaaaaa, s1 = 0, exec_lo = want, exec_hi = 0xaaaaaaaa, scc = 1 })
  wide(("s_%s_saveexec_b64 s[0:1], s[2:3]"):format(name), given, { s1 = 0xaaaaaaaa, exec_lo = want, exec_hi = want })
  if name:match "and_not" then
    wide(("s_%s_wrexec_b32 s0, s2"):format(name), given, { s0 = want, exec_lo = want, exec_hi = 0xaaaaaaaa })
    wide(("s_%s_wrexec_b64 s[0:1], s[2:3]"):format(name), given, { s1 = want, exec_hi = want })
  end
end
rdna3("s_and_saveexec_b32 s0, s0", { scc = 1 }, { s0 = 0xffffffff, exec = 0, scc = 0 })

-- Floats
for text, want in pairs {
  ["s_add_f32 s0, 1.0, 2.0"] = 0x40400000, ["s_add_f16 s0, 1.0, 2.0"] = 0x4200,
  ["s_sub_f32 s0, 1.0, 2.0"] = 0xbf800000, ["s_sub_f16 s0, 1.0, 2.0"] = 0xbc00,
  ["s_mul_f32 s0, -4.0, 2.0"] = 0xc1000000, ["s_mul_f16 s0, -4.0, 2.0"] = 0xc800,
  ["s_fmac_f32 s0, 0.5, 2.0"] = 0x40401e00, ["s_fmac_f16 s0, 0.5, 2.0"] = 0x3c06,
  ["s_fmaak_f32 s0, 0.5, 2.0, 0x40400000"] = 0x40800000, ["s_fmamk_f32 s0, 0.5, 0x40400000, 2.0"] = 0x40600000,
  ["s_min_num_f32 s0, 0x7fc00000, 2.0"] = 0x40000000, ["s_min_num_f16 s0, 1.0, 2.0"] = 0x3c00,
  ["s_max_num_f32 s0, 1.0, 2.0"] = 0x40000000, ["s_max_num_f16 s0, 1.0, 0x7e00"] = 0x3c00,
  ["s_minimum_f32 s0, 0x7fc00000, 2.0"] = 0x7fc00000, ["s_minimum_f16 s0, 1.0, 2.0"] = 0x3c00,
  ["s_maximum_f32 s0, 1.0, 2.0"] = 0x40000000, ["s_maximum_f16 s0, 1.0, 0x7e00"] = 0x7e00,
  ["s_ceil_f32 s0, 0.5"] = 0x3f800000, ["s_ceil_f16 s0, 0.5"] = 0x3c00,
  ["s_floor_f32 s0, -0.5"] = 0xbf800000, ["s_floor_f16 s0, -0.5"] = 0xbc00,
  ["s_trunc_f32 s0, 0xbfe00000"] = 0xbf800000, ["s_trunc_f16 s0, 0x3f00"] = 0x3c00,
  ["s_rndne_f32 s0, 0x3fc00000"] = 0x40000000, ["s_rndne_f16 s0, 0x4100"] = 0x4000,
  ["s_cvt_f32_i32 s0, -1"] = 0xbf800000, ["s_cvt_f32_u32 s0, -1"] = 0x4f800000,
  ["s_cvt_i32_f32 s0, -4.0"] = 0xfffffffc, ["s_cvt_u32_f32 s0, -4.0"] = 0,
  ["s_cvt_f16_f32 s0, 0x3f803000"] = 0x3c02, ["s_cvt_pk_rtz_f16_f32 s0, 0x3f803000, 2.0"] = 0x40003c01,
  ["s_cvt_f32_f16 s0, s0"] = 0x3bc00000, ["s_cvt_hi_f32_f16 s0, s0"] = 0x40000000,
  ["s_round_mode 1 | s_add_f32 s0, 1.0, 1"] = 0x3f800001, ["s_denorm_mode 0 | s_add_f32 s0, 1, 1"] = 0,
} do rdna4(text, { s0 = 0x40001e00 }, { s0 = want }) end
rdna35("s_min_f32 s0, 0x7f800001, 2.0", {}, { s0 = 0x7fc00001 })

rdna4("s_mul_f32 s0, 0x7f800000, 0", {}, { s0 = 0xffc00000 })

test("scalar f32 arithmetic gives the same bits on every engine", function()
  local isa = wavesh.target "gfx1200"
  local fast, reference = isa:wave(), isa:wave()
  local edges = { 0, 1, 0x007fffff, 0x00800000, 0x33800000, 0x3f800001, 0x7f7fffff, 0x7f800000, 0x7f800001 }
  reference:set_engine "reference"
  math.randomseed(3)
  for _, name in ipairs { "add", "sub", "mul", "fmac" } do
    local inst = isa:encode(("s_%s_f32 s0, s1, s2"):format(name))
    for round = 1, 1000 do
      for _, register in ipairs { "s0", "s1", "s2", "mode" } do
        local bits = (edges[math.random(2 * #edges)] or math.random(0, 0x7fffffff)) | math.random(0, 1) << 31
        if register == "mode" then bits = round % 2 == 0 and 0xf0 or math.random(0, 0xff) end
        fast:set(register, bits)
        reference:set(register, bits)
      end
      fast:exec(inst)
      reference:exec(inst)
      test.equal(fast:get "s0", reference:get "s0", inst.text)
    end
  end
end)

-- What each predicate gives for sources that are less, equal, greater and unordered.
for name, outcomes in pairs { lt = "1000", eq = "0100", le = "1100", gt = "0010", lg = "1010", ge = "0110", o = "1110",
  u = "0001", nge = "1001", nlg = "0101", ngt = "1101", nle = "0011", neq = "1011", nlt = "0111" } do
  for _, format in ipairs { "f32", "f16" } do
    local program = {}
    for i, first in ipairs { "-2.0", "-1.0", "0.5", "s1" } do
      program[i] = ("s_cmp_%s_%s %s, -1.0 | s_addc_u32 s0, s0, s0"):format(name, format, first)
    end
    rdna35(table.concat(program, " | "), { s1 = 0x7fc07e00 }, { s0 = tonumber(outcomes, 2) })
  end
end

-- Branches
local SKIPPED, RAN = { s0 = 0 }, { s0 = 1 }
for _, branch in ipairs { { "scc", "0", "1" }, { "vcc", "z", "nz" }, { "exec", "z", "nz" } } do
  local register, if_zero, if_not = table.unpack(branch)
  for value, taken in pairs { [0] = if_zero, [1] = if_not } do
    for _, condition in ipairs { if_zero, if_not } do
      rdna3(("s_cbranch_%s%s 1 | s_mov_b32 s0, 1"):format(register, condition), { [register] = value },
        condition == taken and SKIPPED or RAN)
    end
  end
end
rdna3("s_cbranch_vccz 1 | s_mov_b32 s0, 1", { vcc_hi = 1 }, SKIPPED)
vega("s_cbranch_vccz 1 | s_mov_b32 s0, 1", { vcc_hi = 1 }, RAN)
rdna3("s_branch 1 | s_mov_b32 s0, 1", {}, SKIPPED)
rdna3("s_add_u32 s0, s0, 3 | s_sub_u32 s1, s1, 1 | s_cbranch_scc0 -3", { s1 = 4 }, { s0 = 15 })
rdna3("s_getpc_b64 s[2:3] | s_add_u32 s2, s2, 12 | s_setpc_b64 s[2:3] | s_mov_b32 s0, 1", {}, SKIPPED)
rdna3("s_call_b64 s[2:3], 2 | s_add_u32 s0, s0, 1 | s_endpgm | s_mov_b32 s0, 8 | s_setpc_b64 s[2:3]", {}, { s0 = 9 })
rdna3("s_getpc_b64 s[2:3] | s_add_u32 s2, s2, 16 | s_swappc_b64 s[2:3], s[2:3] | s_add_u32 s0, s0, 1 | s_endpgm"
  .. " | s_mov_b32 s0, 8 | s_setpc_b64 s[2:3]", {}, { s0 = 9 })
cdna5("s_add_pc_i64 4 | s_mov_b32 s0, 1", {}, SKIPPED)
rdna3("s_setpc_b64 s[2:3]", { s2 = 0x40000 }, "outside the code")

-- Each side of a fork runs with its own lanes, the smaller first: s10 gathers their counts.
local SIDES = " | s_bcnt1_i32_b64 s11, exec | s_lshl4_add_u32 s10, s10, s11 | v_mov_b32 v0, 1 | s_branch 3"
  .. " | s_bcnt1_i32_b64 s11, exec | s_lshl4_add_u32 s10, s10, s11 | v_mov_b32 v0, 2 | s_cbranch_join s12"
local function forked(mask) return function(lane) return lane > 3 and 0 or 1 + (mask >> lane & 1) end end
vega("s_cbranch_i_fork s[8:9], 4" .. SIDES, { exec = 0xf, s8 = 1 }, { v0 = forked(1), s10 = 0x13 })
vega("s_cbranch_i_fork s[8:9], 4" .. SIDES, { exec = 0xf, s8 = 7 }, { v0 = forked(7), s10 = 0x13 })
vega("s_cbranch_i_fork s[8:9], 4" .. SIDES, { exec = 0xf, s8 = 0 }, { v0 = forked(0), s10 = 4 })
vega("s_getpc_b64 s[6:7] | s_add_u32 s6, s6, 24 | s_cbranch_g_fork s[8:9], s[6:7]" .. SIDES, { exec = 0xf, s8 = 15 },
  { v0 = forked(15), s10 = 4 })

local SUBVECTORS = "s_subvector_loop_begin s0, 3 | s_bcnt1_i32_b64 s2, exec | s_lshl4_add_u32 s1, s1, s2"
  .. " | s_subvector_loop_end s0, -3"
for exec, passes in pairs { [0x700000003] = 0x23, [3] = 2, [0x700000000] = 3, [0] = 0 } do
  rdna2_wide(SUBVECTORS, { exec = exec }, { s1 = passes, exec = exec })
end

-- Ends, and what has no effect
for _, ending in ipairs { "s_endpgm", "s_endpgm_saved", "s_endpgm_ordered_ps_done", "s_setkill 1" } do
  rdna3(ending .. " | s_mov_b32 s0, 1", {}, SKIPPED)
end
rdna3("s_trap 2", {}, "aborted")
rdna4("s_trap 0x12", {}, "aborted")
rdna3("s_sethalt 1", {}, "halts the wave")
rdna3("s_sendmsghalt 1", {}, "halts the wave")
rdna3("s_code_end", {}, "s_endpgm missing")
rdna3("s_rfe_b64 s[0:1]", {}, "privileged")
rdna3("s_trap 3 | s_sethalt 0 | s_setkill 0 | s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) | s_mov_b32 s0, 1", {}, RAN)
rdna3("s_cbranch_cdbgsys 4 | s_cbranch_cdbguser 3 | s_cbranch_cdbgsys_or_user 2 | s_cbranch_cdbgsys_and_user 1"
  .. " | s_mov_b32 s0, 1", {}, RAN)
for on, names in pairs {
  [rdna3] = "nop clause delay_alu sleep setprio incperflevel decperflevel ttracedata_imm version waitcnt",
  [rdna35] = "set_inst_prefetch_distance",
  [rdna4] = "wait_alu wait_event sleep_var wait_loadcnt wait_storecnt wait_samplecnt wait_bvhcnt wait_expcnt ",
  [cases.on "gfx1201"] = "wait_dscnt wait_kmcnt wait_loadcnt_dscnt wait_storecnt_dscnt",
  [cdna5] = "wait_asynccnt wait_tensorcnt wait_xcnt monitor_sleep setprio_inc_wg",
} do
  on(names:gsub("%S+", "s_%0 1 |") .. " s_add_u32 s0, s0, src_scc", { scc = 1 }, RAN)
end
rdna2("s_waitcnt_vmcnt s0, 1 | s_waitcnt_vscnt s0, 1 | s_waitcnt_expcnt s0, 1 | s_waitcnt_lgkmcnt s0, 1", RAN, RAN)
rdna2("s_wait_idle | s_wakeup | s_icache_inv | s_ttracedata | s_mov_b32 s0, 1", {}, RAN)

-- Hardware registers
rdna3("s_getreg_b32 s0, hwreg(HW_REG_MODE)", {}, { s0 = 0x3f0 })
rdna3("s_setreg_b32 hwreg(HW_REG_MODE, 2, 3), s1 | s_getreg_b32 s0, hwreg(HW_REG_MODE, 1, 5)", { s1 = 0xfb },
  { mode = 0x3ec, s0 = 0x16 })
rdna4("s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x800305", {}, { mode = 0x800005 })
rdna3("s_round_mode 0x19 | s_denorm_mode 0x16", {}, { mode = 0x369 })
rdna3("s_getreg_b32 s0, hwreg(HW_REG_STATUS)", { scc = 1, exec = 0, vcc = 1 }, { s0 = 0x10201 })
rdna4("s_getreg_b32 s0, hwreg(HW_REG_STATUS) | s_getreg_b32 s1, hwreg(HW_REG_STATE_PRIV)", { scc = 1 },
  { s0 = 0x10400, s1 = 0x200 })
rdna2("s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s1 | s_getreg_b32 s0, hwreg(HW_REG_FLAT_SCR_LO, 4, 8)", { s1 = 0x1234 },
  { s0 = 0x23 })
vega("s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES, 16, 16) | s_lshl_b32 s0, s0, 16 | s_mov_b64 s[2:3], src_shared_base"
  .. " | s_cmp_eq_u32 s0, s3", {}, { scc = 1 })
rdna3("s_nop 0 | s_nop 0 | s_getreg_b32 s0, hwreg(HW_REG_SHADER_CYCLES)", {}, { s0 = 2 })
rdna3("s_nop 0 | s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)", { s1 = 9 }, { s0 = 1, s1 = 0 })
rdna3("s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)", {}, "not emulated")
cdna5("s_nop 0 | s_get_shader_cycles_u64 s[0:1] | s_add_co_u32 s2, s2, 1 | s_cmp_lt_u32 s2, 3 | s_cbranch_scc1 -5", {},
  { s0 = 11 })
rdna4("s_alloc_vgpr 64", {}, { scc = 1 })
vega("s_setvskip 4, 2 | v_mov_b32 v0, 1 | s_mov_b32 s0, 1 | s_setvskip 4, 1 | v_mov_b32 v1, 1", {},
  { v0 = 0, s0 = 1, v1 = 1 })

-- Indexing
gcn("s_movrels_b32 s0, s4", { m0 = 3, s7 = 9 }, { s0 = 9 })
gcn("s_movrels_b64 s[0:1], s[4:5]", { m0 = 2, s6 = 8, s7 = 9 }, { s0 = 8, s1 = 9 })
gcn("s_movreld_b32 s5, s7", { m0 = 10, s7 = 9 }, { s15 = 9, s5 = 0 })
gcn("s_movreld_b64 s[4:5], -1", { m0 = 2 }, { s5 = 0, s6 = 0xffffffff, s7 = 0xffffffff })
rdna3("s_movrels_b64 s[0:1], s[4:5]", { m0 = 3, s6 = 8, s7 = 9 }, { s0 = 8, s1 = 9 })
rdna3("s_movreld_b64 s[4:5], -1", { m0 = 1 }, { s4 = 0xffffffff, s5 = 0xffffffff, s6 = 0 })
rdna3("s_movrelsd_2_b32 s5, s7", { m0 = 20 << 16 | 10, s17 = 9 }, { s25 = 9 })
gcn("s_movrels_b32 s1, s4", { m0 = 0xfffffffe, s0 = 5, s2 = 6 }, { s1 = 5 })
rdna3("s_movrels_b32 s1, s4", { m0 = 120, s0 = 5, s1 = 6 }, { s1 = 0 })
rdna3("s_movreld_b32 s6, 0", { m0 = 120 }, { exec = 0xffffffff })
vega("s_set_gpr_idx_on 2, gpr_idx(SRC0) | v_mov_b32 v0, v1 | s_set_gpr_idx_off | v_mov_b32 v2, v1", { v1 = 1, v3 = 3 },
  { v0 = 3, v2 = 1, m0 = 0x1002 })
vega("s_set_gpr_idx_on 0, gpr_idx(SRC0) | s_set_gpr_idx_idx 4 | s_set_gpr_idx_mode gpr_idx(DST) | v_mov_b32 v0, v1",
  { v1 = 1 }, { v0 = 0, v4 = 1 })
vega("s_set_gpr_idx_on 0, gpr_idx(DST) | s_add_u32 m0, m0, 1 | v_mov_b32 v0, 7", {}, { v0 = 0, v1 = 7 })
cdna5("s_set_vgpr_msb 0xc9 | v_sub_nc_u32 v0, v1, v2", { v257 = 9, v514 = 2 }, { v768 = 7, v0 = 0, mode = 0x270f0 })

test("a relative move's footprint names the registers that M0 picks", function()
  local isa = wavesh.target "gfx1100"
  local wave = isa:wave()
  wave:set("m0", 3)
  test.equal(wave:footprint(isa:encode "s_movreld_b32 s5, s7").writes[1].name, "s8")
  test.equal(wave:footprint(isa:encode "v_movrels_b32 v0, v7").reads[1].name, "v10")
end)
