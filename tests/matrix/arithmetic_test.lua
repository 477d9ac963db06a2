-- Each adder's rules, on dot products small enough to work out on paper. Every engine must give the result.
local cases = require "cases"
local test = require "test"
local wavesh = require "wavesh"
local matrix = wavesh.matrix

local INF, NAN = math.huge, 0 / 0
local FP16_OVFL, DENORM_32 = 1 << 23, 3 << 4
local MAX_F32 = 0x1.fffffep127

-- `products` lists { a, b } by k + 1. They are put in row 0 and column 0, whose result is in lane 0.
local function dot(target, line, products, c, mode_flips)
  local isa, results = wavesh.target(target), {}
  local mnemonic, modifiers = line:match "(%S+)(.*)"
  local inst = assert(isa:encode(isa:opcode(mnemonic).example .. modifiers, { permissive = true }))
  local d = inst:locate("D", 0, 0)[1]
  for index, engine in ipairs(wavesh.engines()) do
    local wave = isa:wave()
    wave:set_engine(engine)
    wave:set("mode", wave:get "mode" ~ (mode_flips or 0))
    matrix.fill(wave, inst, "A", function(_, k) return (products[k + 1] or { 0, 0 })[1] end)
    matrix.fill(wave, inst, "B", function(k) return (products[k + 1] or { 0, 0 })[2] end)
    matrix.fill(wave, inst, "C", c)
    wave:exec(inst)
    results[index] = wave:get(d.register, 0) & (1 << d.high + 1) - 1
    test.equal(results[index], results[1], engine)
  end
  return results[1]
end

local function adds(name, target, line, products, c, want, mode_flips)
  if math.type(want) == "float" then want = wavesh.value.f32(want) end
  test(target .. ": " .. name, function() test.equal(dot(target, line, products, c, mode_flips), want) end)
end

local one, tiny = { 1, 1 }, { 0x1p-12, 0x1p-12 } -- half a unit in the last place of 1

local mfma = "v_mfma_f32_16x16x16f16"
adds("four products are added exactly", "gfx908", mfma, { one, tiny, tiny }, 0, 1 + 0x1p-23)
adds("the next four are added after a rounding", "gfx908", mfma, { one, tiny, [5] = tiny }, 0, 1.0)
adds("denormals are kept", "gfx908", mfma, { { 0x1p-24, 1 } }, 0, 0x1p-24)
adds("each pair is rounded", "gfx90a", mfma, { one, tiny, tiny }, 0, 1.0)
adds("a pair is added before it meets the other", "gfx90a", mfma, { one, nil, tiny, tiny }, 0, 1 + 0x1p-23)
adds("denormals are flushed", "gfx90a", mfma, { { 0x1p-24, 1 } }, 0, 0.0)

local fused = "v_mfma_f32_16x16x4_f32"
adds("f32 products are fused", "gfx942", fused, { { 1 + 0x1p-12, 1 + 0x1p-12 } }, -1 - 0x1p-11, 0x1p-24)
adds("each f32 product is rounded in turn", "gfx942", fused, { tiny, tiny }, 1, 1.0)
for _, target in ipairs { "gfx942", "gfx950" } do
  adds("MODE flushes an f32 factor", target, fused, { { 0x1p-140, 0x1p100 } }, 0, 0, DENORM_32)
  adds("MODE flushes C", target, fused, { { 0x1p-126, 1 } }, 0x1p-127, 0x1p-126, DENORM_32)
  adds("MODE flushes each sum", target, fused, { { 0x1p-64, 0x1p-63 }, { 0x1p-126, 1 } }, 0, 0x1p-126, DENORM_32)
  adds("FP16_OVFL leaves an f32 overflow alone", target, fused, { { 0x1p100, 0x1p100 } }, 0, INF, FP16_OVFL)

  local i8, high, low = "v_mfma_i32_16x16x32_i8", { 10, 10 }, { -10, 10 }
  adds("FP16_OVFL waits for 16 products", target, i8, { high, [16] = low }, 0x7fffffff, 0x7fffffff, FP16_OVFL)
  adds("FP16_OVFL saturates after 16", target, i8, { high, [17] = low }, 0x7fffffff, 0x7fffff9b, FP16_OVFL)
  local sparse = "v_smfmac_i32_16x16x64_i8"
  adds("it waits for 16 stored ones", target, sparse, { high, [32] = low }, 0x7fffffff, 0x7fffffff, FP16_OVFL)
  adds("and saturates after them", target, sparse, { high, [33] = low }, 0x7fffffff, 0x7fffff9b, FP16_OVFL)
end

mfma = "v_mfma_f32_16x16x16_f16"
local minus_quarter = { -0x1p-13, 0x1p-12 }
adds("products are chopped at 2^-24", "gfx942", mfma, { one, { -1, 1 }, minus_quarter, tiny }, 0, 0x1p-24)
adds("C is rounded down", "gfx942", mfma, { one }, -0x1p-40, 1 - 0x1p-24)
adds("a large C keeps 8 more bits of the products", "gfx942", mfma, { tiny, { 0x1p-15, 0x1p-16 } }, 1, 1 + 0x1p-23)
adds("but the 32nd bit is dropped", "gfx942", mfma, { tiny, { 0x1p-16, 0x1p-16 } }, 1, 1.0)
adds("a zero is positive", "gfx942", mfma, { { -0.0, 1 } }, -0.0, 0)
adds("there is one NaN", "gfx942", mfma, { { INF, 0 } }, 0, 0xffc00000)
adds("FP16_OVFL turns a NaN into zero", "gfx942", mfma, { { NAN, 1 } }, 0, 0, FP16_OVFL)
adds("FP16_OVFL saturates an infinity", "gfx942", mfma, { { -INF, 1 } }, 0, -MAX_F32, FP16_OVFL)
adds("a product of 2^128 is infinite", "gfx942", "v_mfma_f32_16x16x16_bf16", { { 0x1p64, 0x1p64 } }, -MAX_F32, INF)
adds("xf32 drops 13 bits", "gfx942", "v_mfma_f32_16x16x8_xf32", { { 1 + 0x1p-10 - 0x1p-23, 1 } }, 0, 1.0)

local fp8 = "v_mfma_f32_16x16x32_fp8_fp8"
adds("8-bit floats keep a product 2^-14 below", "gfx942", fp8, { { 128, 128 }, one }, 0, 16385.0)
adds("8-bit floats drop a far C", "gfx942", fp8, { one }, -0x1p-40, 1.0)
adds("a product 2^-14 below is lost in its run", "gfx950", fp8, { { 128, 128 }, one }, 0, 16384.0)
adds("but kept in the next run", "gfx950", fp8, { { 128, 128 }, [9] = one }, 0, 16385.0)

local wmma = "v_wmma_f32_16x16x16_f16"
-- 1 * 1 - 1 * 1: the negative product enters as -(2^24) - 1 units of 2^-24.
adds("the opposite sign to C is one unit too large", "gfx1100", wmma, { [15] = one, [16] = { -1, 1 } }, 0, -0x1p-24)
adds("all zeros give +0", "gfx1100", wmma, { { -0.0, 1 } }, 0, 0)
adds("bf16 denormals are flushed", "gfx1100", "v_wmma_f32_16x16x16_bf16", { { 0x1p-130, 0x1p100 } }, 0, 0)
adds("a bf16 result is cut", "gfx1100", "v_wmma_bf16_16x16x16_bf16", { { 1, 0x1.fp-8 } }, 1, 0x3f80)
adds("an f16 result is rounded", "gfx1100", "v_wmma_f16_16x16x16_f16", { { 1, 0x1.8p-11 } }, 1, 0x3c01)
adds("a NaN factor has its own NaN", "gfx1100", wmma, { { NAN, 1 } }, 0, 0xffc00a3d)
adds("small integers are exact", "gfx1200", wmma, { one, { -1, 1 } }, 0, 0)
adds("products are rounded down", "gfx1200", wmma, { one, { -0x1p-14, 0x1p-14 } }, 0, 1 - 0x1p-24)
adds("a far negative C counts as zero", "gfx1200", wmma, { one }, -0x1p-40, 1.0)
adds("0 x inf is the default NaN", "gfx1200", wmma, { { INF, 0 } }, 0, 0xffc00000)
adds("8-bit floats ignore neg on C", "gfx1200", "v_wmma_f32_16x16x16_fp8_fp8 neg_lo:[0,0,1]", { one }, 2, 3.0)
adds("abs and neg apply to C", "gfx1200", wmma .. " neg_lo:[0,0,1] neg_hi:[0,0,1]", { one }, 4, -3.0)
adds("neg_hi negates the odd values", "gfx1200", wmma .. " neg_hi:[1,0,0]", { one, { 2, 2 } }, 0, -3.0)
adds("a sparse form negates B's values once they are picked", "gfx1200", "v_swmmac_f32_16x16x32_f16 neg_hi:[0,1,0]",
  { [2] = one, [3] = { 2, 2 } }, 0, -3.0)

local wide, far = "v_wmma_f32_16x16x32_bf16", { 0x1p100, 0x1p100 }
adds("the sum is exact", "gfx1250", wide,
  { far, one, tiny, { 0x1p-99, 0x1p-99 }, { -0x1p100, 0x1p100 } }, 0, 1 + 0x1p-23)
adds("FP16_OVFL saturates an overflow", "gfx1250", wide, { far }, 0, MAX_F32, FP16_OVFL)

local iu8, up, down = "v_wmma_i32_16x16x16_iu8 neg_lo:[1,1,0]", { 10, 10 }, { -10, 10 }
adds("integers wrap", "gfx1200", iu8, { up }, 0x7fffffff, 0x80000063)
adds("clamp acts after every two products", "gfx1100", iu8 .. " clamp", { up, nil, down }, 0x7fffffff, 0x7fffff9b)
adds("clamp waits for the end of a half", "gfx1200", iu8 .. " clamp", { up, nil, down }, 0x7fffffff, 0x7fffffff)
adds("clamp acts after each half", "gfx1200", iu8 .. " clamp", { up, [9] = down }, 0x7fffffff, 0x7fffff9b)

-- Cases that need exact bits or lanes, set in the registers.
local cdna2, cdna4 = cases.on "gfx90a", cases.on "gfx950"
local F32 = "v_mfma_f32_4x4x1f32 v[0:3], v4, v5, v[0:3]"
local F64 = "v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]"
for _, on in ipairs { cdna2, cdna4 } do
  on(F32, { v4 = 0x7f800011, v5 = 0xffc00022, v0 = 0x7fc00033 }, { v0 = 0x7fc00011 })
  on(F32, { v5 = 0xff800022, v0 = 0x7fc00033 }, { v0 = 0xffc00022 })
  on(F32, { v0 = 0x7f800033 }, { v0 = 0x7fc00033 })
  on(F32, { v5 = 0x7f800000, v0 = 0x7fc00033 }, { v0 = 0xffc00000 })
  on(F64, { v4 = 0x22, v5 = 0x7ff00000, v1 = 0xfff80000 }, { v0 = 0x22, v1 = 0x7ff80000 })
  on(F64, { v5 = 0x7ff00000, v0 = 0x33, v1 = 0x7ff80000 }, { v0 = 0, v1 = 0xfff80000 })
end

-- The high words of A = -1, B = -2 and C = -1. With K = 4 that gives 7.
local NEGATIVE = { v3 = 0xbff00000, v5 = 0xc0000000, v1 = 0xbff00000 }
cdna4(F64 .. " cbsz:1", NEGATIVE, { v1 = 0xc0220000 }) -- -9
cdna4(F64 .. " cbsz:2", NEGATIVE, { v1 = 0xc0220000 })
cdna4(F64 .. " cbsz:3", NEGATIVE, { v1 = 0x401c0000 }) -- 7
cdna4(F64 .. " cbsz:4", NEGATIVE, { v1 = 0x40220000 })
cdna2(F64 .. " cbsz:4", NEGATIVE, { v1 = 0x401c0000 })

local function block_number(lane) return wavesh.value.f32(lane // 16 + 1) end
cdna4("v_mfma_f32_16x16x1_4b_f32 v[0:15], v16, v17, 0 cbsz:3 abid:2", { v16 = block_number, v17 = 0x3f800000 },
  { v0 = 0x3f800000, v8 = 0x3f800000, v15 = 0x3f800000 })
local function lower_half(lane) return lane < 32 and 1 or 0 end
cdna4("v_mfma_i32_32x32x16_i8 v[0:15], v[16:17], v[18:19], 0 cbsz:1 abid:1 blgp:2",
  { v16 = lower_half, v18 = lower_half }, { v0 = 1 })

local function caveats(target, line, registers)
  local isa = wavesh.target(target)
  local wave, mnemonic, modifiers = isa:wave(), line:match "(%S+)(.*)"
  local inst = assert(isa:encode(isa:opcode(mnemonic).example .. modifiers, { permissive = true }))
  for operand, value in pairs(registers or {}) do
    if operand == "mode" then
      wave:set("mode", wave:get "mode" ~ value)
    elseif operand == "exec" then
      wave:set("exec", value)
    else
      wave:set(inst:locate(operand, 0, 0)[1].register, value, 0)
    end
  end
  local notes = {}
  for _, caveat in ipairs(wave:caveats(inst)) do
    if caveat.applies and caveat.basis == "assumed" then notes[#notes + 1] = caveat.detail end
  end
  return table.concat(notes, "\n"), (wave:basis(inst))
end

test("the basis tells a capture from a model and from the manual", function()
  for _, case in ipairs {
    { "gfx1100", wmma, "measured" }, { "gfx1150", wmma, "model" }, { "gfx908", "v_mfma_f32_16x16x16f16", "model" },
    { "gfx90a", fused, "model" }, { "gfx942", "v_mfma_i32_16x16x32_i8", "manual" }, { "gfx1250", wide, "assumed" },
    { "gfx942", "v_smfmac_f32_16x16x32_f16", "assumed" }, { "gfx950", "v_mfma_ld_scale_b32", "none" },
  } do test.equal(select(2, caveats(case[1], case[2])), case[3], case[1] .. " " .. case[2]) end
end)

-- A target, an opcode, the modifiers or the state that call for a guess, and words of its note.
local SCALED_FP4 = "v_wmma_scale_f32_32x16x128_f4 matrix_a_scale_fmt:2 matrix_b_scale_fmt:2"
for _, case in ipairs {
  { "gfx942", fused, { mode = DENORM_32 }, "MODE flushes A, B, C" },
  { "gfx950", fused, { mode = 1 << 4 }, "only sources or only results" },
  { "gfx942", fused, { mode = FP16_OVFL }, "FP16_OVFL does nothing" },
  { "gfx942", fused, { C = 0x7fc00000 }, "a NaN result" },
  { "gfx942", "v_mfma_f64_16x16x4_f64", " cbsz:1", "as measured on gfx950" },
  { "gfx950", "v_mfma_f64_16x16x4_f64", " cbsz:5", "up to 4" },
  { "gfx950", "v_mfma_f64_16x16x4_f64", " cbsz:1 neg:[1,0,0]", "neg acts after" },
  { "gfx950", "v_mfma_f32_16x16x1_4b_f32", " cbsz:3", "block 0" },
  { "gfx942", "v_mfma_i32_16x16x32_i8", " blgp:1", "are ignored" },
  { "gfx950", "v_mfma_i32_16x16x64_i8", { mode = FP16_OVFL }, "rising k" },
  { "gfx90a", "v_mfma_f32_16x16x16f16", { A = 0x7c000000 }, "NaN result" },
  { "gfx90a", "v_mfma_f32_16x16x16_bf16", { A = 0xdf805f80, B = 0x5f805f80 }, "NaN result" },
  { "gfx1100", wmma, { B = 1 }, "copies of A or B differ" },
  { "gfx1200", "v_swmmac_f32_16x16x32_f16", { A = 1 }, "out of order" },
  { "gfx1250", "v_swmmac_f32_16x16x64_f16", " index_key:1", "index_key" },
  { "gfx1250", SCALED_FP4, { SB = 0x80 }, "its sign" },
  { "gfx1250", "v_wmma_i32_16x16x64_iu8", { exec = 1 }, "every lane" },
} do
  local target, line, cause, words = table.unpack(case)
  test(("%s: %s assumes %q only when it has to"):format(target, line, words), function()
    assert(not caveats(target, line):find(words, 1, true), "it is said without its cause")
    if type(cause) == "string" then line, cause = line .. cause, nil end
    test.contains(caveats(target, line, cause), words)
  end)
end

test("what was measured is no guess, nor is a NaN that does not arise", function()
  test.equal(caveats("gfx950", fused, { mode = DENORM_32 | FP16_OVFL, C = 0x7fc00000 }), "")
  test.equal(caveats("gfx950", "v_mfma_f64_16x16x4_f64 cbsz:3 neg:[0,0,1]"), "")
  test.equal(caveats("gfx950", "v_mfma_i32_16x16x32_i8 blgp:1", { mode = FP16_OVFL }), "")
  test.equal(caveats("gfx942", fused, { C = 0xff800000 }), "")
end)

test("one guess does not hide another", function()
  local notes = caveats("gfx1250", "v_swmmac_f32_16x16x64_f16 index_key:1 neg_lo:[1,0,0]")
  for _, words in ipairs { "rounded once", "sparse layouts", "index_key", "neg on A" } do
    test.contains(notes, words)
  end
end)

test("the distance from the exactly rounded result is counted in ulps", function()
  local wave, inst = wavesh.target("gfx950"):wave(), "v_mfma_f32_16x16x32_fp8_fp8 v[0:3], v[4:5], v[6:7], 0"
  matrix.fill(wave, inst, "A", function(row, k) return row == 2 and ({ 128, 1 })[k + 1] or 0 end)
  matrix.fill(wave, inst, "B", function(k, column) return column == 7 and ({ 128, 1 })[k + 1] or 0 end)
  local result = matrix.compare(wave, inst)
  test.equal({ result.count, result.different }, { 256, 1 })
  test.equal(result.worst, { block = 0, row = 2, column = 7, hardware = 16384, exact = 16385, distance = -512 })
  test.equal(wave:get("v2", 7), 0, "D is not written")
end)
