-- Different ways to write the same thing must give the same bits, on random registers and EXEC.
local test = require "test"
local wavesh = require "wavesh"

local REGISTERS, ROUNDS = 6, 20

local function outcome(wave, lines)
  wave = wave:clone()
  for line in lines:gmatch "[^;]+" do wave:exec(line) end
  local values = {}
  for lane = 0, wave.lanes - 1 do values[lane + 1] = wave:get("v[0:1]", lane) end
  return values
end

-- Each side leaves its result in v0 and v1, and may use v8 and up.
local function same(target, left, right)
  test(("%s %s"):format(target, left), function()
    math.randomseed(1)
    local wave = wavesh.target(target):wave()
    for _ = 1, ROUNDS do
      for register = 0, REGISTERS - 1 do
        for lane = 0, wave.lanes - 1 do wave:set("v" .. register, math.random(0, 0xffffffff), lane) end
      end
      wave:set("exec", math.random(0) >> 64 - wave.lanes)
      test.equal(outcome(wave, left), outcome(wave, right))
    end
  end)
end

same("gfx900", "v_mul_f32_e32 v0, v2, v3", "v_mul_f32_e64 v0, v2, v3")
same("gfx900", "v_mul_f32_sdwa v0, -v2, |v3|", "v_mul_f32_e64 v0, -v2, |v3|")
same("gfx900", "v_mul_f32_dpp v0, -v2, |v3| quad_perm:[0,1,2,3]", "v_mul_f32_e64 v0, -v2, |v3|")
same("gfx900", "v_mac_f32 v0, v2, v3", "v_mad_f32 v0, v2, v3, v0")
same("gfx900", "v_add_f32 v0, -|v2|, v3", "v_or_b32 v8, 0x80000000, v2; v_add_f32 v0, v8, v3")
same("gfx900", "v_max_f16_sdwa v0, v2, v3 src0_sel:WORD_1", "v_lshrrev_b32 v8, 16, v2; v_max_f16 v0, v8, v3")
same("gfx900", "v_add_u32_sdwa v0, sext(v2), v3 src0_sel:BYTE_1", "v_bfe_i32 v8, v2, 8, 8; v_add_u32 v0, v8, v3")
same("gfx1030", "v_fmaak_f32 v0, v2, v3, 0x12345678", "v_fma_f32 v0, v2, v3, 0x12345678")
same("gfx1030", "v_fmamk_f16 v0, v2, 0x1234, v3", "v_fma_f16 v0, v2, 0x1234, v3")
same("gfx1030", "v_pk_fmac_f16 v0, v2, v3", "v_pk_fma_f16 v0, v2, v3, v0")
same("gfx1100", "v_mov_b32 v0, v2 dpp8:[7,6,5,4,3,2,1,0]", "v_mov_b32 v0, v2 row_half_mirror bound_ctrl:1")
same("gfx1100", "v_fmac_f32 v0, v2, v3 row_xmask:1", "v_fma_f32_e64_dpp v0, v2, v3, v0 quad_perm:[1,0,3,2]")
same("gfx1100", "v_pk_mul_f16 v0, v2, v3 op_sel:[1,0] neg_hi:[0,1]",
  "v_mul_f16 v0.l, v2.h, v3.l; v_mul_f16 v0.h, v2.h, -v3.h")
same("gfx1100", "v_fma_mixhi_f16 v0, v2, v3, v4 op_sel:[1,0,0] op_sel_hi:[1,1,1]", "v_fma_f16 v0.h, v2.h, v3.l, v4.l")
same("gfx1100", "v_fma_mix_f32 v0, v2, |v3|, -v4", "v_fma_f32 v0, v2, |v3|, -v4")
same("gfx1100", "v_dual_fmac_f32 v0, v2, v3 :: v_dual_max_f32 v1, v5, v4",
  "v_fmac_f32 v0, v2, v3; v_max_f32 v1, v5, v4")
same("gfx1250", "v_dual_fma_f64 v[0:1], -v[2:3], v[4:5], v[0:1] :: v_dual_mov_b32 v8, v1",
  "v_fma_f64 v[0:1], -v[2:3], v[4:5], v[0:1]")
same("gfx1200", "v_minimum3_f32 v0, v2, v3, v4", "v_minimum_f32 v8, v2, v3; v_minimum_f32 v0, v8, v4")
same("gfx942", "v_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[0:1]", "v_fma_f32 v0, v2, v4, v0; v_fma_f32 v1, v3, v5, v1")
same("gfx942", "v_accvgpr_write_b32 a1, v2; v_accvgpr_mov_b32 a2, a1; v_accvgpr_read_b32 v0, a2", "v_mov_b32 v0, v2")
