-- Stopping where a NaN or an infinity is made, and not where one is passed on.
local kernels = require "kernels"
local test = require "test"
local wavesh = require "wavesh"

local f32, f16x2, INF, NAN = wavesh.value.f32, wavesh.value.f16x2, math.huge, wavesh.value.constants.nan

-- What each stop says, as "nan f16 v2[3]+2". The registers have their values in lane 3, and zeros elsewhere.
local function stops(target, code, registers)
  local module = wavesh.load_string((code:gsub("|", "\n")), { target = target })
  local wave, found = module.target:wave(), {}
  for name, bits in pairs(registers) do wave:set(name, bits, name:find "^v" and 3 or nil) end
  local session = module:debug(nil, { wave = wave })
  local kinds = { [session:break_on_nan()] = "nan", [session:break_on_infinity()] = "inf" }
  for stop in function() return session:continue() end do
    if not stop.made then break end
    local place = stop.made.place
    found[#found + 1] = ("%s %s %s[%d]+%d"):format(kinds[stop.point], stop.made.type, place.register or place.space,
      stop.made.lane, place.byte or place.address)
  end
  return table.concat(found, ", ")
end

for _, case in ipairs {
  { "gfx900", "v_mul_f32 v0, v0, v0|v_add_f32 v1, v0, v0|v_sub_f32 v1, v1, v0|v_mul_f32 v2, v1, v1", { v0 = f32(1e30) },
    "inf f32 v0[3]+0, nan f32 v1[3]+0" },
  { "gfx900", "v_mov_b32 v1, 0x7fc00000|v_mov_b32 v2, v0|v_max_f32 v3, v0, v0", { v0 = f32(INF) }, "" },
  { "gfx900", "s_mov_b64 exec, 7|v_sqrt_f32 v1, v0", { v0 = f32(-1), v1 = f32(NAN) }, "" },
  { "gfx900", "v_sqrt_f32 v0, v0 row_shr:1", { v0 = f32(-1) }, "nan f32 v0[4]+0" },
  { "gfx900", "v_mul_f32 v0, v0, v0 clamp", { v0 = f32(1e30) }, "" },
  { "gfx900", "v_mul_f64 v[0:1], v[0:1], v[0:1]", { ["v[0:1]"] = wavesh.value.f64(1e200) }, "inf f64 v0[3]+0" },
  { "gfx900", "v_pk_mul_f16 v0, v0, v1", { v0 = f16x2(NAN, INF) }, "nan f16 v0[3]+2" },
  { "gfx900", "v_pk_add_f16 v2, v0, v1 op_sel:[1,0] op_sel_hi:[0,1]", { v0 = f16x2(NAN, 1) }, "" },
  { "gfx906", "v_fma_mixhi_f16 v1, v0, v0, 0", { v0 = f32(300) }, "inf f16 v1[3]+2" },
  { "gfx906", "v_fma_mix_f32 v1, v0, v0, 0 op_sel_hi:[1,1,0]", { v0 = f16x2(INF, 0) }, "" },
  { "gfx906", "v_dot2_f32_f16 v2, v0, v1, 0", { v0 = f16x2(1, INF) }, "nan f32 v2[3]+0" },
  { "gfx942", "v_pk_mul_f32 v[0:1], v[0:1], v[0:1]", { v0 = f32(INF), v1 = f32(1e30) }, "inf f32 v1[3]+0" },
  { "gfx950", "v_cvt_pk_f16_f32 v2, v0, v1", { v0 = f32(INF), v1 = f32(1e6) }, "inf f16 v2[3]+2" },
  { "gfx950", "v_cvt_pk_fp8_f32 v2, v0, v1", { v0 = f32(NAN), v1 = f32(1e6) }, "nan fp8_ocp v2[3]+1" },
  { "gfx950", "v_cvt_pk_f32_fp8 v[2:3], v0", { v0 = 0x7f00 }, "" },
  { "gfx1100", "v_dual_mov_b32 v1, v0 :: v_dual_mul_f32 v0, v1, v1", { v0 = f32(INF), v1 = f32(1e30) },
    "inf f32 v0[3]+0" },
  { "gfx1200", "s_mul_f32 s0, s0, s0|s_mul_f32 s0, s0, s0", { s0 = f32(1e30) }, "inf f32 s0[0]+0" },
  -- In 4 x 4 blocks, lane 3 has row 3 of A and column 3 of B, and D[3][3] is lane 3 of the last register.
  { "gfx942", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, v[4:7]|v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, v[4:7]",
    { v0 = f32(1e30) }, "inf f32 v7[3]+0" },
  { "gfx942", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v1, 0", { v0 = f32(INF) }, "nan f32 v7[0]+0" },
  { "gfx942", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v1, 0", { v0 = f32(NAN) }, "" },
  { "gfx1200", "v_wmma_f16_16x16x16_f16 v[4:7], v[0:3], v[0:3], 0", { v0 = f16x2(300, 0) }, "inf f16 v5[3]+2" },
  { "gfx900", "ds_add_f32 v1, v0 offset:8|ds_add_f32 v1, v0 offset:8|ds_add_f32 v1, v0 offset:8", { v0 = f32(3e38) },
    "inf f32 lds[3]+8" },
} do
  local target, code, registers, want = table.unpack(case)
  test(code, function() test.equal(stops(target, code, registers), want) end)
end

test("clang's division makes a NaN of 0/0 and an infinity of 1/0, and nothing of 0/1", function()
  local module = wavesh.load_string(kernels.compile("gfx900", "kernel void k(global float *x) { x[0] /= x[1]; }",
    "-cl-fp32-correctly-rounded-divide-sqrt"))
  local function made(a, b)
    local session = module:debug("k", { group_size = 1, args = { module:buffer(string.pack("<ff", a, b)) } })
    session:break_on_nan()
    session:break_on_infinity()
    local stop = session:continue()
    return stop.made and wavesh.number_format("f32"):classify(stop.made.bits)
  end
  test.equal({ made(0, 0), made(1, 0), made(0, 1) }, { "quiet NaN", "infinity" })
end)

test("break --nan names the lane and turns to it, both ways", function()
  local out = test.wavesh({ "-t", "gfx900", "-c", "v0 = f32(lane == 9 and -1 or 1)", "-c", "debug -", "-c",
    "break --nan --inf", "-c", "continue", "-c", "continue", "-c", "reverse-continue" },
    "v_sqrt_f32 v1, v0\nv_mul_f32 v2, v1, v1\n").out
  test.contains(out, "lane 9, step 1\nThe last instruction made f32(-nan) in v1[9].")
  test.contains(out, "The next instruction makes f32(-nan) in v1[9].")
end)
