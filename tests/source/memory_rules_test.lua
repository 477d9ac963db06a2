-- The rules of the memory and graphics formats, and what their operands mean. A line marks with <> what its diagnostic
-- points at. An `illegal` line encodes in permissive mode; an `unencodable` one does not fit the bits.
local test = require "test"
local wavesh = require "wavesh"

local function refusal(is_encodable)
  return function(target, marked, words)
    test(target .. ": " .. marked, function()
      local isa, text = wavesh.target(target), marked:gsub("[<>]", "")
      local inst, why = isa:encode(text)
      test.equal(inst, nil)
      test.contains(why.message .. " / " .. tostring(why.note), words)
      test.equal(text:sub(why.column, why.column + why.length - 1), marked:match "<(.*)>")
      test.equal(isa:encode(text, { permissive = true }) ~= nil, is_encodable, "encodable")
    end)
  end
end
local illegal, unencodable = refusal(true), refusal(false)

illegal("gfx900", "s_load_dword <m0>, s[2:3], 0", "cannot be m0")
illegal("gfx1100", "s_buffer_load_b32 s0, s[4:7], <-4>", "from 0 to 1048575")
unencodable("gfx600", "s_load_dword s0, s[2:3], <256>", "counts dwords")
unencodable("gfx900", "s_load_dword s0, s[2:3], 4 <offset:>8", "adds to an offset in a register")
unencodable("gfx900", "ds_read_b32 v0, v1 <offset:-8>", "from 0 to 65535")
illegal("gfx900", "<ds_gws_init> v0", "only with gds")
unencodable("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP<, 3>)", "power of 2")
illegal("gfx900", "global_load_dword v0, <v[2:3]>, s[4:5]", "beside a scalar base, not 2 / use v2")
illegal("gfx900", "global_load_dword v0, v2, <exec>", "cannot be a base address")
illegal("gfx942", "global_atomic_add <v0>, v[2:3], v1, off", "only with sc0")
illegal("gfx1200", "<flat_atomic_add_u32> v[2:3], v1 th:TH_ATOMIC_RETURN", "add a destination")
illegal("gfx908", "<buffer_atomic_add_f32> v0, off, s[0:3], 0 glc", "cannot return the old value on gfx908")
illegal("gfx1100", "flat_load_b32 v0, v[2:3] <offset:-4>", "from 0 to 4095")
unencodable("gfx1030", "global_load_dword v0, v[2:3], off <offset:2048>", "from -2048 to 2047")
unencodable("gfx803", "flat_load_dword v0, v[2:3] <offset:4>", "no offset before gfx9")
unencodable("gfx1030", "scratch_load_dword v0, v1, <s2>", "not both")
illegal("gfx1250", "global_load_b32 v0, v[2:3], off <scale_offset>", "an offset in one VGPR")
unencodable("gfx1200", "global_load_b32 v0, v[2:3], off <th:TH_STORE_NT>", "TH_LOAD_ with one of RT NT HT LU")
illegal("gfx1200", "global_load_b32 v0, v[2:3], off <th:TH_LOAD_BYPASS>", "only with scope:SCOPE_SYS")
illegal("gfx900", "buffer_load_dword v0, <v1>, s[4:7], 0", "add offen or idxen")
illegal("gfx900", "buffer_load_dword v0, <v1>, s[4:7], 0 idxen offen", "2 registers with idxen and offen")
illegal("gfx900", "buffer_load_dword <v0>, off, s[4:7], 0 tfe", "2 registers with tfe")
illegal("gfx900", "buffer_load_dword <v0>, off, s[4:7], 0 lds", "writes no register")
unencodable("gfx900", "buffer_load_dword v0, off, s[4:7], 0 <offset:4096>", "from 0 to 4095")
unencodable("gfx1100", "tbuffer_load_format_x v0, off, s[4:7], 0 format:<[BUF_FMT_8_FLOAT]>", "8 data as FLOAT")
illegal("gfx900", "image_load <v0>, v1, s[0:7] dmask:0x7", "use v[0:2]")
illegal("gfx1100", "image_load v0, <v1>, s[0:7] dmask:0x1 dim:3D", "use the form v[1:3]")
illegal("gfx1100", "<image_load> v0, v1, s[0:7] dmask:0x1", "such as dim:2D")
illegal("gfx900", "image_gather4 v[0:3], v4, s[0:7], s[8:11] <dmask:0x3>", "reads one channel")
unencodable("gfx1100", "exp <param0> v0, v0, v0, v0", "export target of gfx1100")
unencodable("gfx900", "s_waitcnt lgkmcnt(<16>)", "lgkmcnt must be from 0 to 15")
unencodable("gfx1100", "s_getreg_b32 s0, hwreg(<HW_REG_TBA_LO>)", "gfx1100 has no HW_REG_TBA_LO")
unencodable("gfx900", "s_sendmsg sendmsg(MSG_GS<)>", "such as GS_OP_CUT")

for _, case in ipairs {
  { "gfx900", "global_atomic_cmpswap v0, v1, v[2:3], s[4:5] glc", "dst v0, addr v1, data0 v[2:3], base s[4:5]" },
  { "gfx900", "global_atomic_add v[0:1], v2, off", "addr v[0:1], data0 v2" },
  { "gfx1100", "buffer_atomic_cmpswap_b32 v[2:3], off, s[4:7], 8 glc", "dst v2, data0 v[2:3], base s[4:7], soffset 8" },
  { "gfx900", "buffer_load_dword v1, s[4:7], s8 offen lds", "addr v1, base s[4:7], soffset s8" },
  { "gfx803", "s_load_dword s0, s[2:3], s4", "dst s0, base s[2:3], soffset s4" },
  { "gfx1100", "s_load_b32 s0, s[2:3], 0x10", "dst s0, base s[2:3]" },
  { "gfx1030", "scratch_store_dword off, v1, off", "data0 v1" },
} do
  test("the operands of " .. case[2], function()
    local texts = {}
    for index, operand in ipairs(wavesh.target(case[1]):encode(case[2]).operands) do
      texts[index] = operand.role .. " " .. operand.text
    end
    test.equal(table.concat(texts, ", "), case[3])
  end)
end
