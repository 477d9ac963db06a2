-- The instructions on 8-, 6- and 4-bit floats whose fields are easiest to get wrong.
local test = require "test"
local wavesh = require "wavesh"
local matrix, f32 = wavesh.matrix, wavesh.value.f32

local gfx950, gfx1250 = wavesh.target "gfx950", wavesh.target "gfx1250"

local function refusal(isa, line)
  local inst, why = isa:encode(line)
  assert(not inst, "accepted: " .. line)
  return tostring(why)
end

local function ones(isa, inst)
  local wave = isa:wave()
  matrix.fill(wave, inst, "A", 1)
  matrix.fill(wave, inst, "B", 1)
  return wave
end

for _, shape in ipairs { { "16x16x128", "v[0:3]", 128 }, { "32x32x64", "v[0:15]", 64 } } do
  test(("each of the 16 selections of v_mfma_scale_f32_%s has its own bits and bytes"):format(shape[1]), function()
    local line = "v_mfma_scale_f32_%s_f8f6f4 %s, v[16:23], v[24:31], 0, v32, v33 op_sel:[%d,%d,0] op_sel_hi:[%d,%d,0]"
    local plain = string.unpack("<i8", gfx950:encode(line:format(shape[1], shape[2], 0, 0, 0, 0)).bytes)
    for a = 0, 3 do
      for b = 0, 3 do
        local inst = assert(gfx950:encode(line:format(shape[1], shape[2], a & 1, b & 1, a >> 1, b >> 1)))
        local selects = (a & 1) << 11 | (b & 1) << 12 | (a >> 1) << 59 | (b >> 1) << 60
        test.equal(string.unpack("<i8", inst.bytes) ~ plain, selects, inst.text)
        local wave = ones(gfx950, inst)
        wave:set("v32", 0x8281807f)
        wave:set("v33", 0x8b87837f)
        wave:exec(inst)
        test.equal(wave:get("v3", 63), f32(shape[3] * 2 ^ (a + 4 * b)), inst.text)
      end
    end
  end)
end

local SCALED = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[20:27], %s, 0, %s op_sel:[%d,0,0] op_sel_hi:[0,0,0]%s"

test("the scaled MFMA's fields are named for what they mean in it", function()
  local told = {}
  for _, field in ipairs(gfx950:encode(SCALED:format("v[8:13]", "v16, v17", 1, " blgp:2")).layout) do
    told[field.name] = ("%s: %s"):format(field.description, field.meaning)
  end
  test.contains(told.blgp, "format")
  test.contains(told.blgp:lower(), "fp6")
  test.contains(told.cbsz:lower(), "fp8")
  test.contains(told.op_sel, "byte")
end)

test("scales and sizes that only old LLVM emitted run with a warning", function()
  for _, case in ipairs {
    { SCALED:format("v[8:15]", "s12, v17", 1, ""), 128 * 4, "assumed" },
    { SCALED:format("v[8:15]", "33, -2", 0, ""), 128 * 2 ^ (33 - 127) * 2 ^ (0xfe - 127), "assumed" },
    { SCALED:format("v[8:15]", "v17, v17", 0, " blgp:2"), 128, "model" },
  } do
    refusal(gfx950, case[1])
    local inst = assert(gfx950:encode(case[1], { permissive = true }))
    assert(#inst.warnings > 0, case[1])
    local wave = ones(gfx950, inst)
    wave:set("s12", 0x8100)
    wave:set("v17", 0x7f)
    wave:exec(inst)
    test.equal({ wave:get("v0", 0), (wave:basis(inst)) }, { f32(case[2]), case[3] }, case[1])
  end
end)

test("a float constant as scale gives its exponent", function()
  local inst = assert(gfx950:encode(SCALED:format("v[8:15]", "4.0, -0.5", 1, ""), { permissive = true }))
  local wave = ones(gfx950, inst)
  wave:exec(inst)
  test.equal(wave:get("v0", 0), f32(128 * 4 * 0.5))
end)

test("with abid[0] clear, the scales are ignored", function()
  local inst = assert(gfx950:encode(SCALED:format("v[8:15]", "v16, v17", 1, ""))):with { abid = 0 }
  local wave = ones(gfx950, inst)
  wave:exec(inst)
  test.equal(wave:get("v0", 0), f32(128))
end)

test("scale formats that the CDNA5 manual forbids are said to be assumed", function()
  local line = "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[16:31], v[32:39], 0, v8, v9 matrix_b_fmt:MATRIX_FMT_FP4 "
  local function assumption(modifier) return select(2, gfx1250:wave():basis(line .. modifier)) end
  test.contains(assumption "matrix_a_scale_fmt:MATRIX_SCALE_FMT_E4M3", "forbids")
  assert(not assumption("matrix_b_scale_fmt:MATRIX_SCALE_FMT_E4M3"):find "forbids")
end)

-- By code: the name, the registers, and the value of the code whose magnitude is 0b0101.
local FORMATS = {
  [0] = { "FP8", 16, 8, 5 * 0x1p-9 }, { "BF8", 16, 8, 1.25 * 0x1p-14 }, { "FP6", 12, 6, 0.625 },
  { "BF6", 12, 6, 1.25 / 4 }, { "FP4", 8, 4, 3 },
}

local function wide(a, b, a_format, b_format)
  local line = "v_wmma_f32_16x16x128_f8f6f4 v[0:7], v[16:%d], v[32:%d], v[8:15] matrix_a_fmt:%s matrix_b_fmt:%s"
  return line:format(15 + a, 31 + b, a_format, b_format)
end

test("gfx1250 runs all 25 pairs of formats, by name or number", function()
  for a_code, a in pairs(FORMATS) do
    for b_code, b in pairs(FORMATS) do
      local inst = assert(gfx1250:encode(wide(a[2], b[2], "MATRIX_FMT_" .. a[1], "MATRIX_FMT_" .. b[1])))
      test.equal(gfx1250:encode(wide(a[2], b[2], a_code, b_code)).bytes, inst.bytes)
      local wave = gfx1250:wave()
      wave:set("v16", 5 << a[3]) -- the second element of each lane
      wave:set("v32", 5 << b[3])
      wave:exec(inst)
      -- Lanes 16 to 31 start at the same k only if both formats have runs of the same length.
      local products = (a[3] == 8) == (b[3] == 8) and 2 or 1
      test.equal(wave:get("v7", 31), f32(products * a[4] * b[4]), inst.text)
    end
  end
end)

test("a wrong size names the format and the right size", function()
  local why = refusal(gfx1250, wide(16, 16, "MATRIX_FMT_FP6", 0))
  test.contains(why:lower(), "fp6")
  test.contains(why, "12")
end)

test("gfx1250's C takes abs and then neg", function()
  local neg, abs = " neg_lo:[0,0,1]", " neg_hi:[0,0,1]"
  for modifiers, want in pairs { [neg] = 3, [abs] = 3, [neg .. abs] = -3 } do
    local wave = gfx1250:wave()
    wave:set("v8", f32(-3))
    wave:exec(wide(16, 16, 0, 0) .. modifiers)
    test.equal(wave:get("v0", 0), f32(want), modifiers)
  end
end)

for _, case in ipairs { { 32, "v[0:7]", "v[8:9]", "v[10:11]", "s[8:9]" }, { 64, "v[0:3]", "v8", "v10", "s8" } } do
  local lanes, d, a, b, scalar = table.unpack(case)
  local isa, line = wavesh.target("gfx1200", { wave = lanes }), "v_wmma_f32_16x16x16_fp8_fp8 %s, %s, %s, 0"

  test(("gfx1200 multiplies E4M3 in wave%d"):format(lanes), function()
    local wave = isa:wave()
    for _, register in ipairs { "v8", "v9" } do wave:set(register, 0x7e7e7e7e) end -- 448, a NaN in E5M2
    for _, register in ipairs { "v10", "v11" } do wave:set(register, 0x81818181) end -- -2^-9
    wave:exec(line:format(d, a, b))
    test.equal(wave:get("v3", lanes - 1), f32(16 * 448 * -0x1p-9))
  end)

  test(("A and B take neither SGPRs nor constants in wave%d"):format(lanes), function()
    test.contains(refusal(isa, line:format(d, scalar, b)), "VGPR")
    test.contains(refusal(isa, line:format(d, a, "1.0")), "VGPR")
  end)
end
