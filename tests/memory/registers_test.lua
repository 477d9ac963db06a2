-- What the tables say of memory opcodes, against what their names say; and the bits of a register that they use.
local memory = require "memory"
local test = require "test"
local wavesh = require "wavesh"
local case, at = memory.case, memory.at

local SPACES = { ds = "lds", flat = "flat", global = "global", scratch = "scratch", buffer = "buffer" }

test("a load's or a store's traits give the space and the size that its name does", function()
  local isa, count = wavesh.target "gfx1250", 0
  for _, name in ipairs(isa:mnemonics()) do
    local prefix, access, rest = name:match "^(%l+)_(%l+)(_.*)"
    local bits = SPACES[prefix] and (access == "load" or access == "store") and rest:match "_[biu](%d+)"
    if bits then
      local traits = isa:opcode(name).traits
      test.equal({ traits.access, traits.memory, traits.bytes }, { access, SPACES[prefix], bits // 8 }, name)
      count = count + 1
    end
  end
  assert(count > 120)
end)

test("an atomic's traits give its operation and the size of one value", function()
  local traits = wavesh.target("gfx900"):opcode("s_buffer_atomic_cmpswap_x2").traits
  test.equal({ traits.access, traits.memory, traits.atomic, traits.bytes }, { "atomic", "buffer", "compare_swap", 8 })
end)

-- Without ECC the other half is kept, and TFE's register always is.
local XYZ = "tbuffer_load_format_d16_xyz v[8:9], off, s[4:7], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_UINT]"
case("gfx900", XYZ, { v8 = -1, v9 = -1 }, { v8 = 0x10000, v9 = 0xffff0002 })
case("gfx90a", XYZ, { v8 = -1, v9 = -1 }, { v8 = 0x10000, v9 = 2 })
case("gfx90a", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 3|ds_read_u8_d16_hi v1, v0", { v1 = -1 },
  { ["v1[1]"] = 0x40000 })
case("gfx1100", "buffer_load_b32 v[8:9], off, s[4:7], 0 tfe", { v9 = 7 }, { v8 = at(0), v9 = 7 })
