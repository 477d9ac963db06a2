-- Scalar, global, flat, scratch and LDS loads and stores. The expected values are worked out from the manuals.
local memory = require "memory"
local case, at = memory.case, memory.at

local function from(offset, size, stride) return function(lane) return at(offset + (stride or 4) * lane, size) end end
local function lane_plus(base, step) return function(lane) return base + lane * (step or 1) end end
local function dwords(...) return ("<I4"):rep(select("#", ...)):pack(...) end

-- Scalar.
case("gfx600 gfx700", "s_load_dwordx2 s[8:9], s[0:1], 0x3", {}, { ["s[8:9]"] = at(12, 8) })
case("gfx700", "s_load_dword s8, s[0:1], 0x100", { ["s[0:1]"] = function(_, x) return x - 8 end }, { s8 = at(1016) })
case("gfx803 gfx900 gfx1030", "s_load_dwordx16 s[8:23], s[0:1], 0x13", {}, { s8 = at(16), s23 = at(76) })
case("gfx600 gfx803 gfx900", "s_load_dword s8, s[0:1], s2", { s2 = 22 }, { s8 = at(20) })
case("gfx900 gfx1100", "s_load_dword s8, s[0:1], s2 offset:-0x4", { s2 = 22 }, { s8 = at(16) })
case("gfx1200", "s_load_i8 s8, s[0:1], 0x81|s_load_u16 s9, s[0:1], 0x83", {}, { s8 = 0xffffff81, s9 = 0x8382 })
case("gfx1250", "s_load_b96 s[8:10], s[0:1], s2 offset:0x4 scale_offset", { s2 = 2 }, { s8 = at(28), s10 = at(36) })
case("gfx900", "s_scratch_load_dword s8, s[0:1], s2", { s2 = 2 }, { s8 = at(128) })
case("gfx900 gfx1100 gfx1250", "s_buffer_load_dwordx4 s[8:11], s[4:7], 0x3f8", { s10 = 9 }, { s9 = at(1020), s10 = 0 })
case("gfx803 gfx900", "s_store_dwordx2 s[8:9], s[0:1], 0x8", { s8 = 1, s9 = 2 }, { ["x+8"] = dwords(1, 2) })
case("gfx900", "s_load_dword s8, s[0:1], 0x400", {}, "the wave loads 4 bytes at 0x200000400, out of bounds")
case("gfx900 gfx950 gfx1030 gfx1200", "s_load_dword s8, s[0:1], s2 offset:-0x8", { s2 = 4 }, "sum to less than 0")
local PAST_16 = { ["s[0:1]"] = function(_, x) return x + 16 end }
case("gfx942 gfx1100", "s_load_dword s8, s[0:1], -0x4", PAST_16, "may not sum to less than 0")
case("gfx900", "s_store_dword s8, s[0:1], -0x4", PAST_16, "may not sum to less than 0")
case("gfx1250", "s_load_b32 s8, s[0:1], -0x4", PAST_16, { s8 = at(12) })
case("gfx700 gfx803", "s_load_dword s8, s[0:1], 0x0", { ["s[0:1]"] = 0xc4 }, "compile with -mcode-object-version=4")

-- Global and flat.
case("gfx900 gfx942 gfx1030 gfx1100/64 gfx1250", "global_load_dword v1, v0, s[0:1] offset:5", {}, { v1 = from(5) })
case("gfx700 gfx803 gfx1200", "flat_load_dwordx3 v[4:6], v[2:3]", {}, { v4 = from(0), v6 = from(8) })
case("gfx900 gfx1200", "global_load_dwordx4 v[2:5], v[2:3], off offset:16", {}, { v2 = from(16), v5 = from(28) })
case("gfx90a", "global_load_dwordx2 a[0:1], v[2:3], off", {}, { a1 = from(4) })
case("gfx900", "global_load_sbyte v1, v0, s[0:1] offset:1", {}, { ["v1[0]"] = 1, ["v1[32]"] = 0xffffff81 })
case("gfx1100", "global_load_i16 v1, v0, s[0:1] offset:128", {}, { ["v1[0]"] = 0xffff8180 })
case("gfx1100", "global_load_b32 v1, v0, s[0:1]", { exec = 2, v1 = 7 }, { ["v1[0]"] = 7, ["v1[1]"] = at(4) })
case("gfx1100", "global_load_b32 v1, v0, s[0:1]", { exec = 0, v1 = 7, v0 = -1 }, { v1 = 7 })
case("gfx900 gfx1030", "global_load_sbyte_d16_hi v1, v0, s[0:1] offset:128", { v1 = 7 }, { ["v1[0]"] = 0xff800007 })
case("gfx90a gfx942", "global_load_short_d16 v1, v0, s[0:1]", { v1 = -1 }, { ["v1[1]"] = 0x0504 })
case("gfx900", "global_store_byte_d16_hi v0, v1, s[0:1]", { v1 = 0x11223344 }, { ["x+0"] = "\x22\1\2\3\x22" })
case("gfx1100", "global_store_b64 v0, v[4:5], s[0:1]", { v0 = lane_plus(0, 8), v4 = 1, v5 = lane_plus(9) },
  { ["x+8"] = dwords(1, 10, 1, 11) })
case("gfx1250", "global_load_b64 v[4:5], v0, s[0:1] scale_offset", { v0 = lane_plus(0) }, { v5 = from(4, 4, 8) })
case("gfx1250", "global_load_b32 v1, v0, s[0:1] offset:8", { v0 = -4 }, { v1 = at(4) })
case("gfx1200", "global_load_b32 v1, v0, s[0:1] offset:8", { v0 = -4 }, "lane 0 loads 4 bytes at 0x300000004")
case("gfx1100", "global_load_addtid_b32 v1, s[0:1] offset:8", {}, { v1 = from(8) })
case("gfx1200", "global_load_block v[8:39], v0, s[0:1]", { m0 = 5, v9 = 7 }, { v8 = from(0), v9 = 7, v10 = from(8) })
case("gfx1200", "global_store_block v0, v[8:39], s[0:1]", { m0 = 2, exec = 1, v9 = 7 }, { ["x+0"] = dwords(at(0), 7) })
case("gfx1100", "global_load_b32 v1, v0, s[0:1] offset:901", {}, "lane 30 loads 4 bytes at 0x2000003fd, out of bounds")
case("gfx1100", "global_store_b32 v0, v1, s[0:1] offset:-4", {}, "that is offset -4 of x, which has 1024 bytes")
case("gfx1100", "flat_store_b8 v[4:5], v1", {}, "lane 0 stores 1 byte at 0x0, out of bounds")

-- Flat addresses through the apertures, and scratch.
case("gfx900 gfx1100", "s_mov_b64 s[8:9], src_shared_base|v_mov_b32 v1, s9|flat_load_dword v4, v[0:1]", {},
  { v4 = from(0) })
case("gfx1100", "s_mov_b64 s[8:9], src_shared_base|v_cndmask_b32 v3, v3, s9, s10|flat_load_b32 v4, v[2:3]",
  { s10 = 1, ["lds+0"] = dwords(77) }, { ["v4[0]"] = 77, ["v4[1]"] = at(4) })
case("gfx942 gfx1100", "scratch_store_dword off, v0, s2 offset:4|s_mov_b64 s[8:9], src_private_base|v_mov_b32 v5, s9"
  .. "|flat_load_dword v1, v[4:5]", { s2 = 8, v4 = 12 }, { v1 = lane_plus(0, 4) })
case("gfx900 gfx1030 gfx1250", "scratch_store_dwordx2 v1, v[4:5], off|scratch_load_dword v6, off, s2",
  { v1 = 6, v4 = 0x11223344, v5 = lane_plus(0), s2 = 8 }, { v6 = lane_plus(0x1122, 0x10000) })
case("gfx1100", "scratch_load_b32 v1, v0, s2", { s2 = 8100 }, "lane 23 loads 4 bytes at scratch address 0x2000")

-- The registers of a scratch address are signed from gfx12 on.
local BELOW = { v1 = 7, v4 = -8, s2 = -8 }
for _, address in ipairs { "v4, v1, off", "off, v1, s2" } do
  local code = "scratch_store_dword " .. address .. " offset:24|scratch_load_dword v5, v6, off offset:16"
  case("gfx900 gfx942 gfx1030 gfx1100", code, BELOW, "the registers of a scratch address are unsigned")
  case("gfx1200 gfx1250", code, BELOW, { v5 = 7 })
end

-- Before gfx1250, the registers alone pick the aperture.
local function in_aperture(name, distance, code)
  local sum = ("s_add_u32 s8, s8, %d|s_addc_u32 s9, s9, %d"):format(distance, distance < 0 and -1 or 0)
  return ("s_mov_b64 s[8:9], src_%s_base|%s|v_mov_b32 v4, s8|v_mov_b32 v5, s9|%s"):format(name, sum, code)
end
for _, code in ipairs { "flat_load_dword v1, v[4:5] offset:24", "flat_atomic_add v[4:5], v1 offset:24" } do
  for _, name in ipairs { "shared", "private" } do
    case("gfx900 gfx942 gfx1030 gfx1100 gfx1200", in_aperture(name, -16, code), {}, "pick the aperture before")
  end
end
case("gfx1250", in_aperture("shared", -16, "flat_load_b32 v1, v[4:5] offset:24"), {}, { v1 = at(8) })
case("gfx1200", in_aperture("shared", 0x1fff0, "flat_load_b32 v1, v[4:5] offset:24"), {}, { v1 = at(8) })
case("gfx1100", in_aperture("shared", 0x1fff0, "flat_load_b32 v1, v[4:5] offset:24"), { v1 = 7 }, { v1 = 0 })
case("gfx1100 gfx1200", in_aperture("private", 0, "flat_atomic_add_u64 v[4:5], v[6:7]"), {}, "only 4 bytes")

-- LDS.
case("gfx600 gfx900 gfx1030/64", "ds_read_b32 v1, v0 offset:260", {}, { v1 = from(260) })
case("gfx803 gfx1030", "ds_read2_b32 v[0:1], v0 offset0:3 offset1:1", {}, { v0 = from(12), v1 = from(4) })
case("gfx900", "ds_read2st64_b64 v[4:7], v0 offset1:1", { ["lds+512"] = dwords(8, 9) }, { v5 = from(4), ["v7[0]"] = 9 })
case("gfx1100", "ds_store_2addr_b32 v0, v4, v5 offset0:2 offset1:2", { exec = 1, v4 = 4 }, { ["lds+8"] = dwords(4) })
case("gfx900", "ds_read_b128 v[4:7], v0 offset:1", {}, { v4 = from(1), v7 = from(13) })
case("gfx803", "ds_read_b64 v[4:5], v0 offset:1", {}, { ["v4[1]"] = at(0), ["v5[2]"] = at(12) })
case("gfx900", "ds_read_b32 v1, v0 offset:12", { v0 = -4 }, { v1 = at(8) })
case("gfx1100", "ds_load_u8_d16_hi v1, v0 offset:1", { v1 = -1 }, { ["v1[1]"] = 0x0005ffff })
case("gfx1100", "ds_store_addtid_b32 v1 offset:4", { m0 = 8, v1 = lane_plus(5) }, { ["lds+12"] = dwords(5, 6) })
case("gfx900", "ds_read_b32 v1, v0", { m0 = 0 }, { v1 = from(0) })
case("gfx700 gfx950 gfx1200", "ds_condxchg32_rtn_b64 v[8:9], v4, v[6:7] offset:2", { v4 = 0x1000b, v6 = 1 << 31 | 5 },
  { ["lds+8"] = dwords(5, at(12)), ["v8[0]"] = at(8) })
case("gfx900", "ds_read_b32 v1, v0 gds", {}, "not emulated: there is no GDS")

-- Between memory and LDS.
case("gfx942", "global_load_lds_dword v0, s[0:1] offset:8", { m0 = 2048 }, { ["lds+2056"] = dwords(at(8), at(12)) })
case("gfx942", "global_load_lds_dword v0, s[0:1]", { m0 = 2051 }, { ["lds+2048"] = dwords(at(0), at(4)) })
case("gfx942", "global_load_lds_sbyte v0, s[0:1]", { m0 = 2048, v0 = 129 }, { ["lds+2052"] = dwords(0xffffff81) })
case("gfx950", "global_load_lds_dwordx3 v0, s[0:1]", { m0 = 70000 }, { ["lds+70008"] = dwords(at(8), 0, at(4)) })
case("gfx900", "buffer_load_dword v0, s[4:7], 0 offen lds", { m0 = 0, v0 = lane_plus(1020, 4) },
  { ["lds+0"] = dwords(at(1020), 0) })
case("gfx950", "buffer_load_dwordx4 v0, s[4:7], 0 offen lds", { m0 = 0 }, { ["lds+12"] = dwords(at(12), at(4)) })
case("gfx1250", "global_load_async_to_lds_b8 v1, v0, s[0:1] offset:1", { v1 = lane_plus(2000) },
  { ["lds+2000"] = "\0\1\5\9" })
case("gfx1250", "global_store_async_from_lds_b32 v0, v1, s[0:1]", { v1 = 16 }, { ["x+0"] = dwords(at(16), at(16)) })

case("gfx1100", "image_load v[0:3], v0, s[0:7] dmask:0xf dim:SQ_RSRC_IMG_1D", {}, "not emulated: images")
case("gfx942", "buffer_wbl2|buffer_inv sc1|s_dcache_wb", {}, { v0 = lane_plus(0, 4) })
