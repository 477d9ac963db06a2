-- Opcodes that the manuals except from the usual rules for modifiers and selects.
local cases = require "cases"
local test = require "test"
local wavesh = require "wavesh"

local vega, rdna2, rdna3 = cases.on "gfx906", cases.on "gfx1030", cases.on "gfx1100"
local cdna4, cdna5 = cases.on "gfx950", cases.on "gfx1250"

-- Halves
for _, on in ipairs { vega, rdna2 } do
  on("v_sat_pk_u8_i16 v0, v1", { v0 = 0xaaaa0000, v1 = 0x01000005 }, { v0 = 0xff05 })
  on("v_alignbit_b32 v0, 0, v1, v2 op_sel:[0,0,1,0]", { v1 = 0x100, v2 = 0x40001 }, { v0 = 0x10 })
  on("v_alignbyte_b32 v0, 0, v1, v2 op_sel:[0,0,1,0]", { v1 = 0x100, v2 = 0x10000 }, { v0 = 1 })
end
rdna2("v_sat_pk_u8_i16_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", { v0 = 7, v1 = 5 }, { v0 = 0x50007 })
rdna3("v_sat_pk_u8_i16 v0.l, v1", { v0 = 0xaaaa0000, v1 = 0x01000005 }, { v0 = 0xaaaaff05 })

-- Conversions. These bytes are 0.5, 1, 2 and 4 in fp8.
local BYTES = { v1 = 0x48403830 }
cdna4("v_cvt_f32_fp8_sdwa v0, v1 src0_sel:WORD_1", BYTES, { v0 = 0x3f000000 })
cdna4("v_cvt_pk_f32_fp8_sdwa v[2:3], v1 src0_sel:BYTE_1", BYTES, { v2 = 0x40000000, v3 = 0x40800000 })
cdna4("v_cvt_pk_f32_fp8_sdwa v[2:3], v1 src0_sel:BYTE_3", BYTES, { v2 = 0x3f000000, v3 = 0x3f800000 })
cdna4("v_cvt_pk_f16_f32 v0, 2.0, 4.0 clamp", {}, { v0 = 0x3c003c00 })
cdna5("v_cvt_pk_f16_f32 v0, 2.0, 4.0 clamp", {}, { v0 = 0x44004000 })
cdna5("v_cvt_pk_bf16_f32 v0, 2.0, 4.0 clamp", {}, { v0 = 0x40804000 })

test("a conversion's footprint names the small floats that it writes", function()
  local wave = wavesh.target "gfx950":wave()
  for text, wanted in pairs {
    ["v_cvt_pk_bf8_f32 v0, v1, v2"] = "bf8x4",
    ["v_cvt_scalef32_pk_fp4_f32 v0, v1, v2, v3"] = "fp4x8",
  } do test.equal(wave:footprint(wave.target:encode(text)).writes[1].type, wanted) end
end)

for _, case in ipairs {
  { "gfx1200", "v_dot4_u32_u8 v0, v1, v2, v3", "clamp" },
  { "gfx1250", "v_dot4_i32_iu8 v0, v1, v2, v3", "clamp" },
  { "gfx1250", "v_mad_u32_u24 v0, v1, v2, v3", "clamp" },
  { "gfx1250", "v_cvt_f32_i32 v0, v1", "mul:2" },
  { "gfx1030", "v_alignbit_b32 v0, v1, v2, v3", "op_sel:[1,0,0,0]" },
} do
  local target, text, modifier = table.unpack(case)
  test(("%s: %s is assumed only with %s"):format(target, text, modifier), function()
    local isa = wavesh.target(target)
    test.equal(isa:wave():basis(isa:encode(text)), "manual")
    test.equal(isa:wave():basis(isa:encode(text .. " " .. modifier)), "assumed")
  end)
end
