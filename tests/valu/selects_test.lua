-- What convert_test.c leaves out: selects, overflow, random bits and block scales, worked out from the manuals.
local cases = require "cases"
local test = require "test"
local wavesh = require "wavesh"

local gcn, vega, rdna3, rdna4 = cases.on "gfx600", cases.on "gfx900", cases.on "gfx1100", cases.on "gfx1200"
local cdna3, cdna4, cdna5 = cases.on "gfx942", cases.on "gfx950", cases.on "gfx1250"

local ONE, TWO, FOUR, EIGHT, INFINITY = 0x3f800000, 0x40000000, 0x40800000, 0x41000000, 0x7f800000
local SATURATING, FLUSHING = 0x8000f0, 0

-- Small integers
for byte, want in ipairs { ONE, TWO, FOUR, 0x437f0000 } do
  rdna3(("v_cvt_f32_ubyte%d v0, v1"):format(byte - 1), { v1 = 0xff040201 }, { v0 = want })
end
rdna3("v_cvt_off_f32_i4 v0, 0x18 | v_cvt_off_f32_i4 v1, 7", {}, { v0 = 0xbf000000, v1 = 0x3ee00000 })
for value, want in pairs { ["0x3fc00000"] = 2, ["0x40200000"] = 2, ["0x43960000"] = 0xff, ["-1.0"] = 0,
  ["0x7fc00000"] = 0 } do
  rdna3(("v_cvt_pk_u8_f32 v0, %s, 5, v1"):format(value), { v1 = 0x11223344 }, { v0 = 0x11220044 | want << 8 })
end
vega("v_cvt_pkaccum_u8_f32 v0, 4.0, 3", { v0 = 0x11223344 }, { v0 = 0x04223344 })
vega("v_cvt_flr_i32_f32 v0, v2 | v_cvt_rpi_i32_f32 v1, -v2", { v2 = 0x7fc00000 }, { v0 = 0x7fffffff, v1 = 0x80000000 })
rdna3("v_cvt_floor_i32_f32 v0, v2", { v2 = 0x7fc00000 }, { v0 = 0x7fffffff })

-- MODE
rdna3("v_cvt_floor_i32_f32 v0, v1", { mode = FLUSHING, v1 = 0x80000001 }, { v0 = 0 })
rdna3("v_cvt_f16_f32 v0.l, v2 | v_cvt_pk_rtz_f16_f32 v1, v2, -v2", { mode = FLUSHING, v2 = 0x33800000 },
  { v0 = 0, v1 = 0x80000000 })
gcn("v_cvt_f16_f32 v0, v2 | v_cvt_f32_f16 v1, v0", { mode = FLUSHING, v2 = 0x33800000 }, { v0 = 1, v1 = 0x33800000 })
rdna3("v_cvt_f16_f32 v0.l, v1 | v_cvt_f16_u16 v0.h, -1", { mode = SATURATING, v1 = 0x49000000 }, { v0 = 0x7bff7bff })
cdna4("v_cvt_f32_bf16 v0, -|v1|", { v1 = 0x4000 }, { v0 = 0xc0000000 })

-- The bytes of v1 are 1, 2, 4 and 8 in OCP fp8.
local BYTES = { v0 = 0x11223344, v1 = 0x50484038 }
for byte, want in ipairs { ONE, TWO, FOUR, EIGHT } do
  byte = byte - 1
  local low, high, kept = byte & 1, byte >> 1, 0x11223344 & ~(0xff << 8 * byte)
  cdna4(("v_cvt_f32_fp8_sdwa v0, v1 src0_sel:BYTE_%d"):format(byte), BYTES, { v0 = want })
  rdna4(("v_cvt_f32_fp8_e64 v0, v1 byte_sel:%d"):format(byte), BYTES, { v0 = want })
  cdna4(("v_cvt_scalef32_f32_fp8 v0, v1, 1.0 op_sel:[%d,%d,0]"):format(low, high), BYTES, { v0 = want })
  rdna4(("v_cvt_sr_fp8_f32 v0, 1.0, 0 byte_sel:%d"):format(byte), BYTES, { v0 = kept | 0x38 << 8 * byte })
  cdna4(("v_cvt_scalef32_pk_fp4_f32 v0, 1.0, 4.0, 2.0 op_sel:[0,0,%d,%d]"):format(low, high), BYTES,
    { v0 = kept | 0x41 << 8 * byte })
end
cdna4("v_cvt_pk_f32_fp8_sdwa v[2:3], v1 src0_sel:WORD_1", BYTES, { v2 = FOUR, v3 = EIGHT })
rdna4("v_cvt_pk_f32_fp8_e64 v[2:3], v1.h op_sel:[1,0]", BYTES, { v2 = FOUR, v3 = EIGHT })
cdna5("v_cvt_pk_f16_fp8 v0, v1.h", BYTES, { v0 = 0x48004400 })
cdna5("v_cvt_f16_fp8_e64 v0.h, v1 byte_sel:1", BYTES, { v0 = 0x40003344 })
cdna4("v_cvt_scalef32_f16_fp8 v0, v1, 2.0 op_sel:[0,0,1]", BYTES, { v0 = 0x40003344 })
cdna4("v_cvt_scalef32_pk_f32_fp8 v[2:3], v1, 0.5 op_sel:[1,0,0]", BYTES, { v2 = TWO, v3 = FOUR })
cdna4("v_cvt_scalef32_pk_f16_fp4 v0, v1, 1.0 op_sel:[0,1,0]", BYTES, { v0 = 0x40008000 })
cdna3("v_cvt_pk_fp8_f32 v0, 1.0, -2.0 op_sel:[0,0,1]", BYTES, { v0 = 0xc8403344 })
cdna4("v_cvt_sr_bf16_f32 v0, 1.0, 0 op_sel:[0,0,1]", BYTES, { v0 = 0x3f803344 })

-- Overflow
local HUGE = { v1 = 0x49000000, v2 = INFINITY | 1 << 31 }
local SATURATED = { v1 = HUGE.v1, v2 = HUGE.v2, mode = SATURATING }
cdna4("v_cvt_pk_fp8_f32 v0, v1, v2 | v_cvt_pk_bf8_f32 v3, v1, v2", HUGE, { v0 = 0xff7f, v3 = 0xfc7c })
cdna4("v_cvt_pk_fp8_f32 v0, v1, v2 | v_cvt_pk_bf8_f32 v3, v1, v2", SATURATED, { v0 = 0xfe7e, v3 = 0xfb7b })
cdna3("v_cvt_pk_fp8_f32 v0, v1, v2", HUGE, { v0 = 0x8080 })
cdna3("v_cvt_pk_bf8_f32 v0, v1, v2", SATURATED, { v0 = 0xff7f })
cdna5("v_cvt_scalef32_pk8_fp8_f32 v[10:11], v[0:7], 1.0", SATURATED, { v10 = 0x00ff7e00 })
cdna5("v_cvt_scalef32_pk8_fp4_f32 v10, v[0:7], 1.0", SATURATED, { v10 = 0xf70 })
cdna5("v_cvt_scalef32_pk8_fp4_f32 v10, v[0:7], 1.0", { v0 = INFINITY, mode = SATURATING }, { v10 = 0x7 })
cdna4("v_cvt_scalef32_pk_bf16_fp8 v0, v1, v2", { v1 = 0x7e, v2 = 0x7f000000, mode = SATURATING }, { v0 = 0x7f80 })
cdna4("v_cvt_scalef32_pk_f16_fp8 v0, v1, v2", { v1 = 0x7e, v2 = 0x7f000000, mode = SATURATING }, { v0 = 0x7bff })
cdna4("v_cvt_scalef32_pk_fp8_f32 v0, 1.0, 0, v1", { v1 = INFINITY }, { v0 = 0xffff })
cdna4("v_cvt_scalef32_pk_fp8_f32 v0, v1, v1, 0", { v1 = 0x00400000 }, { v0 = 0x3838 })
cdna4("v_cvt_scalef32_pk_fp8_f32 v0, v1, v1, 0", { v1 = 0x00400000, mode = FLUSHING }, { v0 = 0 })

rdna4("v_cvt_pk_bf8_f32 v0.l, v1, v2", SATURATED, { v0 = 0xfc7b })

-- NaNs
rdna4("v_cvt_pk_fp8_f32 v0.l, v1, 0 | v_cvt_pk_bf8_f32 v0.h, v1, 0 | v_cvt_f32_bf8 v2, v3",
  { v1 = 0x7fc00000, v3 = 0x7d },
  { v0 = 0x00fe00ff, v2 = 0xffc00000 })
rdna3("v_cvt_f16_f32 v0.l, v1 | v_cvt_f32_f16 v2, v3.l", { mode = 0xf0, v1 = 0x7fa00000, v3 = 0x7d00 },
  { v0 = 0x7f00, v2 = 0x7fa00000 })

-- E5M3
cdna5("v_cvt_pk_fp8_f32 v0.l, 1.0, v1 clamp", { v1 = 0x47e00000 }, { v0 = 0xfe78 })
cdna5("v_cvt_f32_fp8_e64 v0, v1 clamp", { v1 = 0x88 }, { v0 = FOUR })

-- Random bits. A quarter of the last place rounds up from three quarters of their range.
cdna4("v_cvt_sr_fp8_f32 v0, v1, v2", { v1 = 0x3f840000, v2 = 0xbfffffff }, { v0 = 0x38 })
cdna4("v_cvt_sr_fp8_f32 v0, v1, v2", { v1 = 0x3f840000, v2 = 0xc0000000 }, { v0 = 0x39 })
cdna4("v_cvt_scalef32_sr_pk_fp4_f16 v0, v1, v2, 1.0", { v1 = 0x3c803c80, v2 = 0x60000000 }, { v0 = 0x32 })
cdna5("v_cvt_sr_pk_bf16_f32 v0, v1, v1, v2", { v1 = 0x3f804000, v2 = 0xbfffc000 }, { v0 = 0x3f803f81 })
cdna5("v_cvt_scalef32_sr_pk8_fp4_f16 v8, v[0:3], v4, 1.0", { v0 = 0x3c803c80, v1 = 0x3c803c80, v4 = 0xc0006000 },
  { v8 = 0x2332 })

-- Block scales. Byte n of lane l scales by 2^(4 l + n - 64), and every value is 1.
local function scales(lane) return 0x4241403f + 4 * lane * 0x01010101 end
local function scaled(first_lane, low_byte, high_byte)
  return function(lane) return 63 + 4 * (first_lane + lane % 16) + (lane < 16 and low_byte or high_byte) << 23 end
end
for select, where in ipairs { { 0, 0, 1 }, { 16, 0, 1 }, { 0, 2, 3 }, { 16, 2, 3 }, { 0, 0, 2 }, { 16, 0, 2 },
  { 0, 1, 3 }, { 16, 1, 3 } } do
  cdna5(("v_cvt_scale_pk8_f32_fp4 v[0:7], v8, v10 scale_sel:%d"):format(select - 1), { v8 = 0x22222222, v10 = scales },
    { v7 = scaled(table.unpack(where)) })
end
for select, byte in ipairs { 0, 0, 2, 2, 1, 1, 3, 3 } do
  cdna5(("v_cvt_scale_pk8_f32_fp8 v[0:7], v[8:9], v10 scale_sel:%d"):format(select - 1), { v8 = 0x38, v10 = scales },
    { v0 = scaled((select - 1) % 2 * 16, byte, byte) })
end
for select, where in pairs { [8] = { 0, 0, 1 }, [9] = { 16, 0, 1 }, [10] = { 0, 2, 3 }, [11] = { 16, 2, 3 } } do
  cdna5(("v_cvt_scale_pk8_f32_bf8 v[0:7], v[8:9], v10 scale_sel:%d"):format(select), { v8 = 0x3c, v10 = scales },
    { v0 = scaled(table.unpack(where)) })
end
cdna5("v_cvt_scale_pk8_f32_fp8 v[0:7], v[8:9], v10 scale_sel:12", {}, "reserved")

test("the loops for 8-bit floats agree with the reference at every tie", function()
  for _, target in ipairs { "gfx942", "gfx950" } do
    local isa = wavesh.target(target)
    local fast, reference = isa:wave(), isa:wave()
    local code = isa:assemble "v_cvt_pk_fp8_f32 v0, v1, -v1\nv_cvt_pk_bf8_f32 v0, v1, -v1 op_sel:[0,0,1]"
    reference:set_engine "reference"
    for exponent = 100, 145 do
      local values = {}
      for lane = 0, 63 do values[lane + 1] = (exponent << 23 | lane // 4 << 19) + lane % 4 - 1 end
      for _, wave in ipairs { fast, reference } do
        wave:set("v1", values)
        wave:run(code)
      end
      for lane = 0, 63 do test.equal(fast:get("v0", lane), reference:get("v0", lane), values[lane + 1]) end
    end
  end
end)
