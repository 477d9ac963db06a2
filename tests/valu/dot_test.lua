-- Dot products of floats, in cases worked out from the manuals.
local cases = require "cases"

local vega, rdna2, rdna3, rdna4 = cases.on "gfx906", cases.on "gfx1030", cases.on "gfx1100", cases.on "gfx1200"
local cdna2, cdna4 = cases.on "gfx90a", cases.on "gfx950"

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
rdna3("v_dot2_bf16_bf16 v0.h, -|v1|, v2, 1.0", BF16, { v0 = 0xc1080000 })
rdna3("v_dot2_bf16_bf16 v0.l, v1, v2, 0", { v1 = 0x0080, v2 = 0x3f00 }, { v0 = 0 })
-- Byte 0x44 is 3 in fp8 and 4 in bf8; 0x38 is 1 and 0.5.
for formats, want in pairs { fp8_fp8 = 0x41500000, fp8_bf8 = 0x41680000, bf8_fp8 = 0x41880000, bf8_bf8 = 0x41980000 } do
  rdna4(("v_dot4_f32_%s v0, v1, v2, 1.0"):format(formats), { v1 = 0x44444444, v2 = 0x44000038 }, { v0 = want })
end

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
