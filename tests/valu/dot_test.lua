-- Dot products, in cases worked out on paper from the manuals and from the rules in docs/matrix.md.
local cases = require "cases"
local test = require "test"
local wavesh = require "wavesh"

local vega, rdna2, rdna3, rdna4 = cases.on "gfx906", cases.on "gfx1030", cases.on "gfx1100", cases.on "gfx1200"
local cdna2, cdna3, cdna4 = cases.on "gfx90a", cases.on "gfx942", cases.on "gfx950"

-- (2, 3) and (4, 0.5) give 9.5.
local F16, BF16 = { v1 = 0x42004000, v2 = 0x38004400 }, { v1 = 0x40404000, v2 = 0x3f004080 }
vega("v_dot2_f32_f16 v0, v1, v2, 1.0", F16, { v0 = 0x41280000 })
vega("v_dot2_f32_f16 v0, v1, v2, 1.0 neg_hi:[1,0,0]", F16, { v0 = 0x40f00000 })
vega("v_dot2_f32_f16 v0, v1, v2, 1.0 clamp", F16, { v0 = 0x3f800000 })
rdna2("v_dot2c_f32_f16 v0, v1, v2 | v_dot2c_f32_f16 v0, v1, v2", F16, { v0 = 0x41980000 })
rdna3("v_dot2acc_f32_f16 v0, v1, v2 | v_dot2acc_f32_f16 v0, v1, v2", F16, { v0 = 0x41980000 })
cdna4("v_dot2_f32_bf16 v0, v1, v2, 1.0 | v_dot2c_f32_bf16 v0, v1, v2", BF16, { v0 = 0x41a00000 })
cdna2("v_dot2_f32_f16 v0, v1, v2, 0", { v1 = 1, v2 = 0x3c00 }, { v0 = 0 })
cdna4("v_dot2_f32_f16 v0, v1, v2, 0", { v1 = 0x8001, v2 = 0x0400, mode = 0 }, { v0 = 0xac800000 }) -- LLVM PR 205101
rdna3("v_dot2_f16_f16 v0.l, v1, v2, 1.0", F16, { v0 = 0x4940 })
rdna3("v_dot2_f16_f16 v0.l, v1, v2, 0", { v1 = 1, v2 = 0x3c00 }, { v0 = 1 })
rdna4("v_dot2_bf16_bf16 v0.h, -|v1|, v2, 1.0", BF16, { v0 = 0xc1080000 })
rdna3("v_dot2_bf16_bf16 v0.l, v1, v2, 0", { v1 = 0x0080, v2 = 0x3f00 }, { v0 = 0 })
-- Byte 0x44 is 3 in fp8 and 4 in bf8; 0x38 is 1 and 0.5.
for formats, want in pairs { fp8_fp8 = 0x41500000, fp8_bf8 = 0x41680000, bf8_fp8 = 0x41880000, bf8_bf8 = 0x41980000 } do
  rdna4(("v_dot4_f32_%s v0, v1, v2, 1.0"):format(formats), { v1 = 0x44444444, v2 = 0x44000038 }, { v0 = want })
end

-- CDNA3 and CDNA4 take one MFMA step.
local FLUSH_AND_CHOP, KEEP_DENORMALS, FP16_OVFL = 0x00f, 0x0f0, 1 << 23
local ONE_AND_LITTLE = { v1 = 0x0c003c00, v2 = 0x0e003c00 } -- 1 + 0.75 ulp, of which half an ulp is kept: a tie
for _, on in ipairs { cdna3, cdna4 } do
  on("v_dot2_f32_f16 v0, v1, v2, 0", ONE_AND_LITTLE, { v0 = 0x3f800000 })
  on("v_dot2c_f32_f16_dpp v0, v1, v2 row_mirror", ONE_AND_LITTLE, { v0 = 0x3f800000 })
  on("v_dot2_f32_f16 v0, v1, v1, v2", { v1 = 0x3c00, v2 = 0x80000001 }, { v0 = 0x3f7fffff }) -- C is floored
  on("v_dot2_f32_f16 v0, v1, v1, v2", { v2 = 5, mode = FLUSH_AND_CHOP }, { v0 = 5 })
  on("v_dot2_f32_f16 v0, v1, v2, v3", { v1 = 0x80008000, v3 = 0x80000000 }, { v0 = 0 })
  on("v_dot2_f32_f16 v0, v1, v1, v2", { v2 = 0x7fc12345, mode = FP16_OVFL }, { v0 = 0xffc00000 })
  on("v_dot2_f32_f16 v0, v1, v2, 1.0 clamp", F16, { v0 = 0x41280000 })
end
cdna4("v_dot2c_f32_bf16 v0, v1, v2", { v1 = 3, v2 = 0x4000, mode = FLUSH_AND_CHOP }, { v0 = 0x00060000 })
cdna4("v_dot2_f32_bf16 v0, v1, v1, v2", { v1 = 0x5f80, v2 = 0xff7fffff }, { v0 = 0x7f800000 }) -- 2^128 is infinite

-- RDNA3 and RDNA4 take one WMMA step.
for _, on in ipairs { rdna3, cases.on "gfx1151", rdna4 } do
  local three_quarters_ulp = { v1 = 0x3c00, v2 = 0x1200, mode = FLUSH_AND_CHOP }
  on("v_dot2_f16_f16 v0.l, v1, v2, 1.0", three_quarters_ulp, { v0 = 0x3c01 })
  on("v_dot2_f16_f16 v0.l, v1, v2, 0", { v1 = 3, v2 = 0x3c00, mode = FLUSH_AND_CHOP }, { v0 = 3 })
  on("v_dot2_f16_f16 v0.l, v1, v1, 0", { v1 = 0x7000, mode = FP16_OVFL }, { v0 = 0x7bff })
  on("v_dot2_f16_f16 v0.l, v1, v2, 0", { v1 = 0x7d010000 }, { v0 = 0xfe3d })
  on("v_dot2_bf16_bf16 v0.l, v1, v2, 0", { v2 = 0x7f81 }, { v0 = 0xfffd })
  on("v_dot2_bf16_bf16_e64_dpp v0.l, v1, v2, v3.l row_mirror", { v1 = 0x3f80, v2 = 0x3bff, v3 = 0x3f80 },
    { v0 = 0x3f80 })
  on("v_dot2_f32_f16 v0, v1, v2, -1.0 neg_hi:[0,0,1]", F16, { v0 = 0x41280000 })
  on("v_dot2_f32_bf16 v0, v1, v1, 2.0 neg_lo:[0,0,1] neg_hi:[0,0,1]", { v1 = 0x80008000, v2 = 0 }, { v0 = 0xc0000000 })
end
-- In 3 * 3 - 1 * 5, gfx11's negative product loses a unit of 2^-22, so the top half of the f32 is below 4.
rdna3("v_dot2_bf16_bf16 v0.l, v1, v2, 0", { v1 = 0xbf804040, v2 = 0x40a04040 }, { v0 = 0x407f })
rdna4("v_dot2_bf16_bf16 v0.l, v1, v2, 0", { v1 = 0xbf804040, v2 = 0x40a04040 }, { v0 = 0x4080 })
rdna4("v_dot2_bf16_bf16 v0.l, v1, v2, 0", { v1 = 0x0080, v2 = 0x3f00, mode = FLUSH_AND_CHOP }, { v0 = 0x0040 })
rdna3("v_dual_dot2acc_f32_f16 v0, v1, v2 :: v_dual_dot2acc_f32_bf16 v3, v4, v5",
  { v1 = 0xbc003c00, v2 = 0x3c003c00, v4 = 0xbf803f80, v5 = 0x3f803f80 }, { v0 = 0xb3800000, v3 = 0xb3800000 })
-- All four products are floored to the largest one's grid: 1 - 2^-28 - 2^-28 loses two units of 2^-24.
rdna4("v_dot4_f32_bf8_bf8 v0, v1, v2, 0", { v1 = 0x8484003c, v2 = 0x0404003c }, { v0 = 0x3f7ffffe })
rdna4("v_dot4_f32_fp8_fp8 v0, v1, v1, v2", { v1 = 0x38, v2 = 0x80800000 }, { v0 = 0x3f800000 })
rdna4("v_dot4_f32_bf8_bf8 v0, v1, v2, v3", { v1 = 0x7c, v3 = 0x7f800001 }, { v0 = 0xffc00a3d })
rdna4("v_dot4_f32_bf8_bf8 v0, v1, v2, v3", { v3 = 0x7f800001 }, { v0 = 0x7fc00001 })

-- Modifiers
rdna2("v_dot2_f32_f16 v0, v1, v2, 1.0 clamp", F16, { v0 = 0x3f800000 })
rdna4("v_dot2_f32_f16 v0, v1, v2, 1.0 clamp", F16, { v0 = 0x41280000 })
rdna3("v_dot2_f32_bf16 v0, v1, v2, 1.0 clamp", BF16, { v0 = 0x41280000 })
rdna4("v_dot2_f32_bf16 v0, v1, v2, 1.0 neg_lo:[0,0,1]", BF16, { v0 = 0x41080000 })
cdna4("v_dot2_f32_bf16 v0, v1, v2, 1.0 neg_lo:[0,0,1]", BF16, { v0 = 0x41280000 })
cdna4("v_dot2c_f32_bf16_e64 v0, -v1, v2", BF16, { v0 = 0xc0d00000 })
cdna4("v_dot2c_f32_bf16_e64 v0, v1, |v2|", BF16, { v0 = 0x40d00000 })
cdna4("v_dot2c_f32_bf16_e64 v0, -|v1|, v2", BF16, { v0 = 0xc1180000 })
rdna4("v_dot4_f32_fp8_fp8 v0, v1, v2, -1.0 neg_hi:[0,0,1]", {}, { v0 = 0x3f800000 })
rdna4("v_dot4_f32_bf8_fp8 v0, v1, v2, -1.0 neg_lo:[0,0,1] neg_hi:[0,0,1]", {}, { v0 = 0xbf800000 })

-- The text of an integer dot product has no op_sel, but its encoding does.
for _, target in ipairs { "gfx1030", "gfx1100", "gfx1200", "gfx1250" } do
  test(target .. ": op_sel chooses the halves of an integer dot product's factors", function()
    local isa = wavesh.target(target)
    local function swapped(line)
      local wave = isa:wave()
      wave:set("v1", 0x00050003)
      wave:set("v2", 1)
      wave:exec(assert(isa:encode(line)):with { op_sel = 1, op_sel_hi = 6 })
      return wave:get("v0", 0)
    end
    for _, mnemonic in ipairs { "v_dot4_u32_u8", "v_dot4_i32_i8", "v_dot8_u32_u4", "v_dot8_i32_i4" } do
      test.equal(swapped(mnemonic .. " v0, v1, v2, 0"), 5, mnemonic)
    end
    if target ~= "gfx1030" then test.equal(swapped "v_dot4_u32_u8 v0, 3, v2, 0", 3, "a constant is whole") end
  end)
end

for _, case in ipairs {
  { "gfx906", "v_dot2_f32_f16 v0, v1, v2, v3", "rounded once" },
  { "gfx942", "v_dot2_f32_f16 v0, v1, v2, v3", "as measured on gfx950" },
  { "gfx950", "v_dot2_f32_f16 v0, v1, v2, v3", mode = FLUSH_AND_CHOP },
  { "gfx950", "v_dot2_f32_f16 v0, v1, v2, v3 neg_hi:[0,0,1]", "neg_hi[2] is ignored" },
  { "gfx1100", "v_dot2_f32_f16 v0, v1, v2, v3 neg_hi:[0,0,1]" },
  { "gfx1100", "v_dot2_f32_f16 v0, v1, v2, v3", "MODE's rounding", mode = FLUSH_AND_CHOP },
  { "gfx1100", "v_dot2acc_f32_f16 v0, v1, v2", "three sources" },
  { "gfx1200", "v_dot2_f16_f16 v0.l, v1, v2, v3.l", mode = FLUSH_AND_CHOP },
  { "gfx1200", "v_dot4_f32_fp8_bf8 v0, v1, v2, v3" },
} do
  local target, line, guess = table.unpack(case)
  test(("%s: %s assumes %s"):format(target, line, guess or "nothing"), function()
    local wave = wavesh.target(target):wave()
    wave:set("mode", case.mode or KEEP_DENORMALS)
    local basis, note = wave:basis(line)
    test.equal(basis == "assumed", guess ~= nil)
    if guess then test.contains(note, guess) end
  end)
end

test("a dot product that no capture covers follows a model", function()
  test.equal(wavesh.target "gfx1150":wave():basis "v_dot2_bf16_bf16 v0.l, v1, v2, v3.l", "model")
end)
