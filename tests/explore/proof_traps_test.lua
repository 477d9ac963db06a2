-- Rewrites that are wrong in ways that a prover could overlook. A condition such as `v1 * 3 & 0xffff == 0x1234` fixes
-- no bit that the simplifier can see, and keeps the random search from finding the fault first.
local test = require "test"

local function refuted(name, target, line)
  test(name, function()
    test.needs "z3"
    local run = test.wavesh { "-t", target, "-c", "equiv --time-limit 600 " .. line }
    test.contains(run.out, "not equivalent")
  end)
end

refuted("lanes need not be alike", "gfx1030",
  "v_readfirstlane_b32 s0, v1 then v_sub_nc_u32 v0, s0, v1 vs v_mov_b32 v0, 0 where v1 & 0xfffffffe == 0x12345678")
refuted("nor need what they load from scratch", "gfx1030",
  "scratch_load_dword v0, off, s0 then v_readfirstlane_b32 s1, v0 then v_sub_nc_u32 v0, v0, s1 vs v_mov_b32 v0, 0")
refuted("a condition can leave two values to two lanes", "gfx1030",
  "v_readlane_b32 s0, v1, 1 vs v_readlane_b32 s0, v1, 2 where v1 * 3 & 0x7fffffff == 0x1234567")
refuted("a mask can have any number of bits set", "gfx1030",
  "v_cmp_eq_u32 s0, v1, v2 then s_bcnt1_i32_b32 s1, s0 then s_cmp_eq_u32 s1, 17 vs s_cmp_eq_u32 0, 1")
refuted("some lane is not this lane", "gfx1030",
  "v_cmp_eq_u32 vcc_lo, 0x1234567, v1 then s_cmp_lg_u32 vcc_lo, 0 then s_cselect_b32 s0, 1, 0 then v_mov_b32 v0, s0 "
    .. "vs v_cmp_eq_u32 s5, 0x1234567, v1 then v_cndmask_b32 v0, 0, 1, s5")
refuted("the halves of a wave64 mask differ", "gfx900",
  "v_cmp_lt_u32 s[0:1], v1, v2 then s_mov_b32 s4, s0 vs v_cmp_lt_u32 s[2:3], v1, v2 then s_mov_b32 s4, s3 "
    .. "where v1 * 3 & 0xffffff == 0x123457 and v2 * 3 & 0xffffff == 0x123451")
refuted("also in the last lane alone", "gfx900",
  "v_cndmask_b32 v0, v1, v2, s[0:1] vs s_mov_b32 s1, s0 then v_cndmask_b32 v0, v1, v2, s[0:1] "
    .. "where (s0 ~ s1) * 7 & 0x7fffffff == 0")
refuted("only high lanes may be on", "gfx900", "v_mov_b32 v0, 1 vs v_mov_b32 v0, 2 where exec_lo == 0")

refuted("a move leaves out a lane that is read by number", "gfx1030",
  "v_mov_b32 v3, v1 then v_readlane_b32 s0, v3, 5 vs v_readlane_b32 s0, v1, 5")
refuted("and lane 0 when none is on", "gfx1030",
  "v_mov_b32 v3, v1 then v_readfirstlane_b32 s0, v3 vs v_readfirstlane_b32 s0, v1")
refuted("and one that DPP fetches although it is off", "gfx1030",
  "v_mov_b32 v3, v1 then v_mov_b32_dpp v0, v3 row_shr:1 fi:1 vs v_mov_b32_dpp v0, v1 row_shr:1 fi:1")
refuted("a kept half is not zero", "gfx1100",
  "v_add_f16 v0.h, v1.l, v2.l vs v_add_f16 v3.l, v1.l, v2.l then v_lshl_or_b32 v0, v3, 16, v0 where v0 < 0x10001")
refuted("the halves of a pair read before either writes", "gfx1100",
  "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0 vs v_mov_b32 v0, v1 then v_mov_b32 v1, v0 "
    .. "where (v0 ~ v1) * 3 & 0x7fffffff == 0")

refuted("a sum has its first NaN", "gfx1030",
  "v_add_f32 v0, v1, v2 vs v_add_f32 v0, v2, v1 where v1 * 3 & 0xffff == 0x1234 and v2 * 5 & 0xfffff == 0x54321")
refuted("a product quiets the least NaN", "gfx1030",
  "v_mul_f32 v0, 1.0, v1 vs v_mov_b32 v0, v1 where v1 & 0x7fffffff <= 0x7f800001")
refuted("equal instructions differ after a change of mode", "gfx1030",
  "v_add_f32 v0, v1, v2 then s_round_mode 3 then v_add_f32 v3, v1, v2 then v_xor_b32 v0, v0, v3 vs v_mov_b32 v0, 0 "
    .. "where v1 * 3 & 0xffffff == 0x123457")
refuted("adding 0 does not carry", "gfx1030",
  "v_add_co_u32 v0, s0, v1, v2 vs v_add_nc_u32 v0, v1, v2 then v_cmp_le_u32 s0, v0, v1 "
    .. "where v1 * 3 & 0xffffff == 0x123457")

refuted("a signed range one too low", "gfx1030",
  "v_mov_b32 v0, v1 vs v_bfe_i32 v0, v1, 0, 8 where as_i32(v1) >= -129 and as_i32(v1) < 128")
refuted("or one too high", "gfx1030",
  "v_mov_b32 v0, v1 vs v_bfe_i32 v0, v1, 0, 8 where as_i32(v1) >= -128 and as_i32(v1) <= 128")
refuted("one arm of an or fixes nothing", "gfx1030",
  "v_mov_b32 v0, v1 vs v_and_b32 v0, 0xff, v1 where v1 < 256 or v2 * 3 & 0xffffffff == 0x12345679")
