-- Each guess about an access is said when it decides the result, and only then.
local memory = require "memory"
local test = require "test"
local wavesh = require "wavesh"
local f32 = wavesh.value.f32

-- `words` are part of the note, or nil where there must be none.
local function says(targets, line, given, words)
  for target in targets:gmatch "%S+" do
    test(("%s: %s says %s"):format(target, line, words or "nothing"), function()
      local basis, note = memory.wave(target, given):basis(line)
      test.equal(basis == "assumed", words ~= nil, note)
      if words then test.contains(note, words) end
    end)
  end
end

local function with(word1, word3, more)
  more = more or {}
  more["s[4:7]"] = function(_, x) return { x & 0xffffffff, x >> 32 | word1 << 16, 64, word3 } end
  return more
end

local ADD_TID, SWIZZLE_4, UNCHECKED_F32 = 1 << 23, 1 << 14, 0xfac | 22 << 12 | 2 << 28
local PLAIN, INDEXED = "buffer_load_dword v1, off, s[4:7], s2", "buffer_store_dword v1, v8, s[4:7], s2 idxen"
says("gfx942 gfx1030 gfx1100 gfx1200 gfx1250", PLAIN, {})
says("gfx1030 gfx1200", PLAIN, with(4, 2 << 28 | ADD_TID), "unbound even with ADD_TID")
says("gfx1030", PLAIN, with(4, 2 << 28 | ADD_TID, { exec = 0 }))
says("gfx1030", PLAIN, with(4, 2 << 28))
says("gfx1100", INDEXED, with(4, UNCHECKED_F32 | ADD_TID), "the index replaces the lane number")
says("gfx1100", INDEXED, with(4, UNCHECKED_F32 | ADD_TID, { exec = 1 }))
says("gfx1100", INDEXED, with(0, UNCHECKED_F32 | ADD_TID))
says("gfx1100", PLAIN .. " offset:4", with(8 | SWIZZLE_4, UNCHECKED_F32), "is not swizzled")
says("gfx1100", PLAIN, with(8 | SWIZZLE_4, UNCHECKED_F32))
says("gfx1200", INDEXED, with(8 | SWIZZLE_4, UNCHECKED_F32, { s2 = 4 }), "added after the swizzle")
says("gfx1200", INDEXED, with(8 | SWIZZLE_4, UNCHECKED_F32))
says("gfx1100", INDEXED, with(8 | SWIZZLE_4, UNCHECKED_F32, { s2 = 4 }))

says("gfx900 gfx1030", "ds_read_b64 v[4:5], v0", { v0 = 65532 }, "across the end of LDS")
says("gfx1100 gfx1200", "ds_read_b64 v[4:5], v0", { v0 = 65532 })
says("gfx1100", "ds_write_b64 v0, v[4:5]", { v0 = 65532 }, "across the end of LDS")
says("gfx900", "ds_read_b64 v[4:5], v0", { v0 = 65536 })

local STORE = "tbuffer_store_format_x v8, off, s[4:7], s2 format:[BUF_FMT_%s]"
says("gfx1100", STORE:format "8_UNORM", { v8 = f32(1) })
says("gfx1100", STORE:format "8_UNORM", { v8 = f32(1.5) }, "clamped")
says("gfx1100", STORE:format "8_SINT", { v8 = -129 }, "clamped")
says("gfx1100", STORE:format "16_FLOAT", { v8 = f32(65536) }, "clamped")
says("gfx1100", STORE:format "32_FLOAT", { v8 = f32(3e38) })
says("gfx1100", STORE:format "8_8_UINT", {}, "without a value gets 0")
says("gfx1200", STORE:format "8_8_UINT", {})

local ADD, SMALLEST_NORMAL = "global_atomic_add_f32 v0, v1, s[0:1]", 0x800000
local function adding(old, data) return { exec = 1, ["x+0"] = ("<I4"):pack(old), v1 = data } end
says("gfx942 gfx1100", ADD, adding(0, 1), "denormals are kept")
says("gfx942", ADD, adding(1, 0), "denormals are kept")
says("gfx942", ADD, adding(SMALLEST_NORMAL + 1, 1 << 31 | SMALLEST_NORMAL), "denormals are kept")
says("gfx942", ADD, adding(1, f32(1)))
says("gfx942", ADD, adding(f32(1), 1))
says("gfx90a gfx1200", ADD, adding(0, 1))

says("gfx942", "ds_append v1", { m0 = 16 }, "the offset alone")
says("gfx942", "ds_append v1", { m0 = 0 })
says("gfx1250", "ds_load_tr16_b128 v[4:7], v0", {}, "which lane gets which element")
says("gfx1250", "global_load_tr8_b64 v[4:5], v0, s[0:1]", {}, "which lane gets which element")
says("gfx950", "ds_read_b64_tr_b8 v[4:5], v0", {}, "which lane gets which element")
says("gfx1200", "global_load_tr_b64 v[4:5], v0, s[0:1]", {})

says("gfx1250", "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), s2", { s2 = 0x1000 }, "erratum")
says("gfx1250", "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), s2", { s2 = 3 })
says("gfx1100", "s_getreg_b32 s2, hwreg(HW_REG_STATUS, 9, 2)", {})
says("gfx1100", "s_getreg_b32 s2, hwreg(HW_REG_STATUS)", {}, "holds zero")

local KERNEL = [[
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
k:
  s_load_b64 s[4:5], s[0:1], 0
  s_mov_b32 s6, 64
  s_mov_b32 s7, 0x20016fac
  s_waitcnt lgkmcnt(0)
  s_or_b32 s5, s5, SWIZZLE
  buffer_load_b32 v1, off, s[4:7], 0 offset:4
  ds_store_b32 v0, v0 offset:OFFSET
  s_endpgm
.rodata
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 1024
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
]]

test("a kernel says the guesses of instructions that have a fast path", function()
  local function notes(settings)
    local module = wavesh.load_string((KERNEL:gsub("%f[%w]%u+%f[%W]", settings)))
    return module:launch("k", { group_size = 1, args = { module:buffer(64) } }).notes
  end
  test.equal(notes { SWIZZLE = "0", OFFSET = "1020" }, {})
  local said = notes { SWIZZLE = "0x40000000", OFFSET = "1022" }
  test.contains(said[1], "is not swizzled")
  test.contains(said[2], "across the end of LDS")
end)
