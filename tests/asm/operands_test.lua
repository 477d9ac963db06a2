-- What an instruction's operands are, and what a target says of its opcodes.
local test = require "test"
local wavesh = require "wavesh"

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
