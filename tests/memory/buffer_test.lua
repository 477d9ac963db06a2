-- Buffer descriptors: addresses, range checks, swizzles and formats. Descriptors are built here from the manuals'
-- tables, and expected values are worked out by their formulas.
local memory = require "memory"
local value = require("wavesh").value
local case, at = memory.case, memory.at

local XYZW, ADD_TID = 0xfac, 1 << 23
local GFX9, GFX10, GFX11 = XYZW | 4 << 15 | 7 << 12, XYZW | 22 << 12 | 1 << 24, XYZW | 22 << 12

local function given(word1, records, word3, more)
  more = more or {}
  more["s[4:7]"] = function(_, x) return { x & 0xffffffff, x >> 32 | word1 << 16, records, word3 } end
  return more
end
local function lanes(lane) return lane end
local function until_lane(count, offset_of)
  return function(lane) return lane < count and at(offset_of(lane)) or 0 end
end
local function fours(count, first) return until_lane(count, function(lane) return first + 4 * lane end) end

-- Raw buffers. The scalar offset counts in the check, and from gfx9 on a dword must end within the buffer.
local RAW = "buffer_load_dword v1, v0, s[4:7], s2 offen offset:4"
case("gfx600 gfx803", RAW, given(0, 40, GFX9, { s2 = 8 }), { v1 = fours(7, 12) })
case("gfx803", RAW, given(0, 42, GFX9, { s2 = 8 }), { v1 = fours(8, 12) })
case("gfx900 gfx908 gfx90a gfx942 gfx950", RAW, given(0, 42, GFX9, { s2 = 8 }), { v1 = fours(7, 12) })
case("gfx942", RAW, given(0, 40, GFX9, { s2 = -4, v1 = 7 }), { v1 = 0 })
case("gfx942", "buffer_store_dwordx2 v[8:9], off, s[4:7], s2", given(0, 15, GFX9, { s2 = 8 }),
  { ["x+8"] = "\0\0\0\0\12\13\14\15" })
case("gfx942", "buffer_atomic_swap_x2 v[8:9], off, s[4:7], s2 sc0", given(0, 15, GFX9, { s2 = 8, v8 = 7 }),
  { v8 = 0, ["x+8"] = "\8" })
case("gfx950", "buffer_load_ushort v1, v0, s[4:7], s2 offen", given(0, 7, GFX9, { s2 = 2 }),
  { ["v1[0]"] = 0x302, ["v1[1]"] = 0 })
case("gfx950", "buffer_load_dword v0, s[4:7], s2 offen lds", given(0, 14, GFX9, { s2 = 8, m0 = 0 }),
  { ["lds+0"] = "\8\9\10\11\0\0\0\0" })

-- The lane's offset and the instruction's wrap around together, but the later dwords of an access do not.
case("gfx942 gfx1100", RAW, { v0 = -4 }, { v1 = at(0) })
case("gfx942 gfx1100", "buffer_load_dwordx2 v[8:9], v0, s[4:7], 0 offen", { v0 = -4, v9 = 7 }, { v9 = 0 })

-- From gfx12 on, the same holds for a scalar load's last dword.
local SCALAR = "s_buffer_load_dwordx2 s[8:9], s[4:7], 0x0"
case("gfx1100", SCALAR, given(0, 6, 0), { s9 = at(4) })
case("gfx1200", SCALAR, given(0, 6, 0), { s8 = at(0), s9 = 0 })
case("gfx1030", RAW, given(0, 42, GFX10 | 3 << 28, { s2 = 8 }), { v1 = fours(7, 12) })
case("gfx1100 gfx1200", RAW, given(0, 40, GFX11 | 3 << 28, { s2 = 8 }), { v1 = fours(7, 12) })
case("gfx1100", RAW, given(0, 1, GFX11 | 2 << 28), { v1 = fours(32, 4) })
case("gfx1250", RAW, given(40 << 9, 0, 0, { s2 = 8 }), { v1 = fours(7, 12) })
case("gfx900 gfx1100", RAW, given(0, 1024, XYZW | 3 << 28, { v1 = 7 }), { v1 = 0 })
case("gfx900", "buffer_load_dwordx4 v[8:11], off, s[4:7], 0", given(0, 8, GFX9, { v10 = 7 }), { v9 = at(4), v10 = 0 })
case("gfx900", "buffer_store_dword v1, v0, s[4:7], 0 offen", given(0, 4, GFX9), { ["x+0"] = "\0\0\0\0\4" })
case("gfx900", RAW, given(0, 4096, GFX9, { s2 = 1000 }), "lane 5 loads 4 bytes at 0x200000400, out of bounds")
case("gfx700", "buffer_load_dword v1, v[8:9], s[4:7], 0 addr64 offset:4", given(0, 0, GFX9, { v8 = 16 }),
  { v1 = at(20) })

-- Records.
local INDEXED = "buffer_load_dword v1, v[8:9], s[4:7], s3 idxen offen"
local function records(count) return until_lane(count, function(lane) return 12 * lane + 8 end) end
case("gfx700 gfx900", INDEXED, given(12, 5, GFX9, { v8 = lanes, v9 = 8 }), { v1 = records(5) })
case("gfx803", INDEXED, given(12, 60, GFX9, { v8 = lanes, v9 = 8 }), { v1 = records(5) })
case("gfx1100", INDEXED, given(12, 5, GFX11, { v8 = lanes, v9 = 8 }), { v1 = records(5) })
case("gfx1100", INDEXED, given(12, 5, GFX11, { v8 = lanes, v9 = 12 }), { v1 = 0 })
case("gfx1010 gfx1030", INDEXED, given(10, 5, GFX10, { v9 = 8 }), { v1 = at(8) })
case("gfx1010 gfx1030", INDEXED, given(10, 5, GFX10, { v9 = 10, v1 = 7 }), { v1 = 0 })
case("gfx1100 gfx1200", INDEXED, given(10, 5, GFX11, { v9 = 8, v1 = 7 }), { v1 = 0 })
case("gfx1200", INDEXED, given(3, 5, GFX11 | 1 << 18, { v8 = lanes, v9 = 8 }), { v1 = records(5) })
case("gfx1250", INDEXED, given(60 << 9, 0, 12 << 12, { v8 = lanes, v9 = 8 }), { v1 = records(5) })

-- A swizzle of 4-byte elements across 8 indices, with records of 8 bytes.
local function swizzled(lane) return at(lane // 8 * 64 + 32 + lane % 8 * 4) end
local SWIZZLED = "buffer_load_dword v1, off, s[4:7], 0 offset:4"
case("gfx803", SWIZZLED, given(8 | 1 << 15, 0, XYZW | ADD_TID | 1 << 19), { v1 = swizzled })
case("gfx900", SWIZZLED, given(8 | 1 << 15, 0, XYZW | ADD_TID), { v1 = swizzled })
case("gfx1100", SWIZZLED, given(8 | 1 << 14, 32, GFX11 | ADD_TID), { v1 = swizzled })

-- With elements of 16 bytes, an access that starts in the last dword of one does not go on in the next.
case("gfx1200", "buffer_load_b64 v[8:9], off, s[4:7], s2 offset:12", given(32 | 3 << 14, 32, GFX11 | ADD_TID),
  { ["v8[1]"] = at(28), ["v9[1]"] = at(32) })
case("gfx1100 gfx1200", RAW, given(0, 1024, GFX11 | 3 << 28 | 2 << 30), "the descriptor's type is 2")

-- Where RDNA is reported to depart from its manuals, and the neighbouring targets that keep to theirs.
local UNCHECKED, SWIZZLE_4 = 2 << 28, 1 << 14
local AT_FOUR = "buffer_load_dword v1, off, s[4:7], s2 offset:4"
case("gfx1010 gfx1030 gfx1100 gfx1200", AT_FOUR, given(4, 1, UNCHECKED | ADD_TID, { v1 = 7 }), { v1 = 0 })
case("gfx1100", "buffer_store_b32 v1, off, s[4:7], 0", given(4, 1, UNCHECKED | ADD_TID), { ["x+4"] = "\4" })
case("gfx942", AT_FOUR, given(4, 1, ADD_TID), { ["v1[1]"] = at(8) })
case("gfx1100 gfx1200", INDEXED, given(12, 1, GFX11 | UNCHECKED | ADD_TID, { v8 = 2 }), { v1 = at(24) })
case("gfx1030", INDEXED, given(12, 1, GFX10 | UNCHECKED | ADD_TID, { v8 = 2 }), { ["v1[1]"] = at(36) })
case("gfx1100 gfx1200", AT_FOUR, given(8 | SWIZZLE_4, 1, GFX11 | UNCHECKED), { v1 = at(4) })
case("gfx1030", AT_FOUR, given(8 | 1 << 15, 1, GFX10 | UNCHECKED), { v1 = at(32) })
case("gfx1100 gfx1200", AT_FOUR, given(8 | SWIZZLE_4, 1, GFX11 | UNCHECKED | ADD_TID, { s2 = 8 }),
  { ["v1[1]"] = at(44) })
case("gfx1250", AT_FOUR, given(0, 0, 1 << 28, { s2 = 16, ["x+516"] = "\7\0\0\0" }), { v1 = 7 })

-- Formats.
local function typed(kind, components, format)
  local registers = ({ x = "v8", xy = "v[8:9]", xyz = "v[8:10]", xyzw = "v[8:11]" })[components]
  return ("tbuffer_%s_format_%s %s, off, s[4:7], s3 format:[%s]"):format(kind, components, registers, format)
end
local f32 = value.f32
for _, row in ipairs {
  { "8_8_8_8_UNORM", "\0\x33\xff\x80", f32(0), f32(0.2), f32(1), f32(128 / 255) },
  { "8_8_8_8_SNORM", "\x81\x7f\0\x01", f32(-1), f32(1), f32(0), f32(1 / 127) },
  { "16_16_16_16_SINT", "\xff\xff\2\0\0\x80\xff\x7f", 0xffffffff, 2, 0xffff8000, 0x7fff },
  { "16_16_FLOAT", "\0\x3c\0\xc1", f32(1), f32(-2.5), 0, 0 },
  { "2_10_10_10_UINT", ("<I4"):pack(5 | 6 << 10 | 1023 << 20 | 2 << 30), 5, 6, 1023, 2 },
  { "10_11_11_FLOAT", ("<I4"):pack(15 << 6 | (16 << 6 | 32) << 11 | 14 << 5 << 22), f32(1), f32(3), f32(0.5), 0 },
} do
  local registers = { v8 = row[3], v9 = row[4], v10 = row[5], v11 = row[6] }
  local data, number = row[1]:match "^(.*)_(%a+)$"
  local split = ("BUF_DATA_FORMAT_%s,BUF_NUM_FORMAT_%s"):format(data, number)
  for targets, format in pairs { ["gfx700 gfx900"] = split, ["gfx1030 gfx1100 gfx1200"] = "BUF_FMT_" .. row[1] } do
    case(targets, typed("load", "xyzw", format), { ["x+0"] = row[2] }, registers)
    case(targets, typed("store", "xyzw", format), registers, { ["x+0"] = row[2] })
  end
end
case("gfx1100", typed("load", "x", "BUF_FMT_8_SNORM"), { ["x+0"] = "\x80" }, { v8 = f32(-1) })
case("gfx1100", typed("load", "x", "BUF_FMT_8_SSCALED"), { ["x+0"] = "\xfe" }, { v8 = f32(-2) })
case("gfx1100", typed("store", "xy", "BUF_FMT_8_8_UNORM"), { v8 = f32(7), v9 = f32(-1) }, { ["x+0"] = "\xff\0\2" })
case("gfx1100", typed("load", "x", "BUF_FMT_INVALID"), {}, "the instruction's format is invalid")
case("gfx1030", typed("load", "x", "BUF_FMT_16_16_UINT"), { s3 = 2 }, "must be aligned to 4 bytes")
case("gfx1200", typed("store", "xy", "BUF_FMT_8_8_8_8_UINT"), { v8 = 7, v9 = 9 }, { ["x+0"] = "\7\9\7\7\4" })

-- The descriptor's selects: blue, one, zero, red of 8_8_8_8_UINT.
local SELECTS = 6 | 1 << 3 | 0 << 6 | 4 << 9 | 46 << 12 | 3 << 28
case("gfx1100", "buffer_load_format_xyzw v[8:11], v0, s[4:7], 0 offen offset:4", given(0, 8, SELECTS),
  { ["v8[0]"] = 6, v9 = 1, v10 = 0, ["v11[0]"] = 4, ["v8[1]"] = 0 })
local BYTES = given(0, 8, XYZW | 10 << 15 | 4 << 12, { v9 = -1 })
case("gfx900", "buffer_load_format_d16_xyz v[8:9], off, s[4:7], 0 offset:4", BYTES, { v8 = 0x50004, v9 = 0xffff0006 })
case("gfx803", "buffer_load_format_d16_xy v[8:9], off, s[4:7], 0 offset:4", BYTES, { v8 = 4, v9 = 5 })
case("gfx900", "buffer_store_format_d16_xyzw v[8:9], off, s[4:7], 0",
  given(0, 8, XYZW | 10 << 15 | 4 << 12, { v8 = 0x70009, v9 = 0x50003 }), { ["x+0"] = "\9\7\3\5\4" })
