-- LDS accesses out of range: what the manuals say that they do, and what the checks say of them.
local memory = require "memory"
local test = require "test"
local wavesh = require "wavesh"
local case, at = memory.case, memory.at

local FAR = { v0 = 0xf00000, v1 = 7, v4 = 7, v5 = 7 }
local ALL = "gfx600 gfx803 gfx900 gfx950 gfx1030 gfx1100/64 gfx1200 gfx1250"
case(ALL, "ds_read_b32 v1, v0", FAR, { v1 = 0 })
case(ALL, "ds_write_b32 v0, v1", FAR, { ["lds+0"] = "\0\1\2\3" })
case(ALL, "ds_add_rtn_u32 v1, v0, v4", FAR, { v1 = 0, ["lds+0"] = "\0" })
case("gfx900", "ds_read_u16_d16_hi v1, v0", { v0 = -2, v1 = -1 }, { v1 = 0xffff })
case("gfx950", "ds_read_b64_tr_b16 v[4:5], v0", FAR, { v4 = 0, v5 = 0 })
case("gfx900", "ds_add_rtn_u32 v1, v0, v4 offset:2", FAR, "an atomic must be aligned")
case("gfx900", "ds_write_src2_b32 v0 offset:32767", { v0 = 0, exec = 1 }, { ["lds+0"] = "\0\0\0\0" })

-- An access that crosses the end.
local function at_end(address, more)
  more.v0, more["lds+65528"] = address, "ABCDEFGH"
  return more
end
local EFGH, CDEF = string.unpack("<I4", "EFGH"), string.unpack("<I4", "CDEF")
case("gfx900 gfx1030 gfx1200", "ds_read_b64 v[4:5], v0", at_end(65532, { v5 = 7 }), { v4 = EFGH, v5 = 0 })
case("gfx1200", "ds_load_b64 v[4:5], v0", at_end(65530, { v5 = 7 }), { v4 = CDEF, v5 = 0 })
case("gfx1100", "ds_load_b64 v[4:5], v0", at_end(65532, { v4 = 7, v5 = 7 }), { v4 = 0, v5 = 0 })
case("gfx1100", "ds_load_2addr_b32 v[4:5], v0 offset1:1", at_end(65532, { v5 = 7 }), { v4 = EFGH, v5 = 0 })
case("gfx1200", "ds_store_b32 v0, v1", at_end(65534, { v1 = 0x64636261 }), { ["lds+65532"] = "EFab" })

-- M0 is a limit before gfx9, but not where it is the address.
case("gfx600 gfx803", "ds_read_b32 v1, v0", { m0 = 8, v1 = 7 }, { ["v1[1]"] = at(4), ["v1[2]"] = 0 })
case("gfx803", "ds_write_b32 v0, v1", { m0 = 4 }, { ["lds+0"] = "\0\0\0\0\4" })
case("gfx803", "ds_append v1 offset:8", { m0 = 8, v1 = 7 }, { v1 = 0, ["lds+8"] = "\8" })
case("gfx700 gfx803", "buffer_load_dword v0, s[4:7], 0 offen lds", { m0 = 2048 }, { ["lds+2052"] = "\4\5\6\7" })

-- Through the aperture, and between memory and LDS. A lane that has no place at M0 does not reach memory either.
case("gfx900 gfx1100 gfx1250", "s_mov_b64 s[8:9], src_shared_base|v_mov_b32 v1, s9|flat_load_dword v4, v[0:1]",
  { v0 = 0x7c000, v4 = 7 }, { v4 = 0 })
case("gfx942", "global_load_lds_dword v0, s[0:1]", { m0 = 65532, v0 = function(lane) return 4 + 4096 * lane end },
  { ["lds+65532"] = "\4\5\6\7", ["lds+0"] = "\0\1" })
case("gfx1250", "global_load_async_to_lds_b32 v1, v0, s[0:1]", { v1 = 0xf00000, v0 = 8 }, { ["lds+0"] = "\0" })
case("gfx1250", "global_store_async_from_lds_b32 v0, v1, s[0:1]", { v1 = 0xf00000 }, { ["x+4"] = "\0\0\0\0" })

local function finding_of(target, given, line)
  local wave = memory.wave(target, given)
  local monitor = wave:monitor { checks = true }
  wave:exec(line)
  return monitor:findings()[1]
end

test("the checks name the first lane and the limit", function()
  local finding = finding_of("gfx1100", {}, "ds_store_b32 v0, v0 offset:65532")
  test.equal(finding.kind, "lds_range")
  test.contains(finding.message, "lane 1 stores 4 bytes at LDS address 0x10000, past the work-group's 65536 bytes")
  test.contains(finding_of("gfx803", { m0 = 8 }, "ds_read_b32 v1, v0").fix, "s_mov_b32 m0, -1")
  test.equal(finding_of("gfx1100", { exec = 1 }, "ds_store_b32 v0, v0 offset:65532"), nil)
end)

local KERNEL = [[
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
k:
  s_load_dwordx2 s[0:1], s[0:1], 0
  v_lshlrev_b32 v1, 8, v0
  v_add_u32 v2, 1, v0
  ds_write_b32 v1, v2
  ds_read_b32 v2, v1
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v2, s[0:1]
  s_endpgm
.rodata
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 4
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 4
.end_amdhsa_kernel
]]

test("LDS is allocated in blocks, but the checks hold a kernel to what it asked for", function()
  local module = wavesh.load_string(KERNEL)
  local out = module:buffer(12)
  local findings = module:launch("k", { group_size = 3, args = { out }, checks = true }).findings
  test.equal(out:bytes(), ("<I4I4I4"):pack(1, 2, 0))
  test.equal(#findings, 2)
  test.contains(findings[1].message, "0x100, past the work-group's 4 bytes; it works only because")
end)
