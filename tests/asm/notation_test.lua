-- Symbolic operands over many values: the text is what llvm-mc prints, and it assembles to what llvm-mc makes of it.
local llvm = require "llvm"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local LINES = {
  "s_waitcnt #",
  "s_waitcnt_depctr #",
  "s_delay_alu #",
  "s_getreg_b32 s0, #",
  "s_sendmsg #",
  "s_version #",
  "ds_swizzle_b32 v0, v1 offset:#",
  "tbuffer_load_format_x v0, off, s[0:3], s4 format:#",
}

local function source_for(isa)
  local lines = {}
  for _, line in ipairs(LINES) do
    for index = 0, 299 do
      local sparse = math.random(0, 0xffff) & math.random(0, 0xffff) | index % 4 << 14
      local inst = isa:encode((line:gsub("#", index < 160 and index or sparse)))
      -- For a delay without a name LLVM prints a comment, and no value.
      if inst and not inst.text:find "^s_delay_alu 0x" then lines[#lines + 1] = inst.text end
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

for name in ("gfx600 gfx803 gfx900 gfx942 gfx1010 gfx1030 gfx1100 gfx1200 gfx1250"):gmatch "%S+" do
  test(name, function()
    test.needs "llvm-mc-22"
    math.randomseed(11)
    local isa = wavesh.target(name)
    local source = source_for(isa)
    local rows, index = llvm.encodings(process.output(llvm.mc(isa, "-show-encoding"), source)), 0
    assert(#rows > 900)
    for line in source:gmatch "[^\n]+" do
      index = index + 1
      test.equal(llvm.to_hex(isa:encode(line).bytes), llvm.to_hex(rows[index].bytes), line)
      -- llvm-mc folds s_version's names into a number when it assembles them.
      if not line:find "^s_version" then test.equal(isa:decode(rows[index].bytes).text, rows[index].text) end
    end
  end)
end
