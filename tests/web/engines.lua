-- Runs an example of each vector opcode on the lane code and on the reference. wasm_test.ts runs this in WebAssembly.
local wavesh = require "wavesh"

local REGISTERS = 40
local random, count = wavesh.random "engines", 0

local function written(wave, inst)
  local lines = {}
  for _, use in ipairs(wavesh.results.by_name(wave.target, wave:footprint(inst).writes)) do
    lines[#lines + 1] = wavesh.registers.assignment(wave, use.name)
  end
  return table.concat(lines)
end

for _, name in ipairs { "gfx950", "gfx1100", "gfx1250" } do
  local isa = wavesh.target(name)
  local start = isa:wave()
  for index = 0, REGISTERS - 1 do
    for lane = 0, start.lanes - 1 do
      -- Any bits in half of the lanes, and everyday floats, which take the fast paths, in the others.
      local bits = lane % 2 == 0 and random(0, 0xffffffff) or wavesh.value.f32(random(-4.0, 4.0))
      start:set("v" .. index, bits, lane)
    end
  end
  for _, mnemonic in ipairs(isa:mnemonics()) do
    local inst = mnemonic:find "^v_" and isa:encode(isa:opcode(mnemonic).example)
    if inst and inst.mnemonic ~= "v_illegal" and start:basis(inst) ~= "none" then
      local fast <close> = start:clone()
      local reference <close> = start:clone()
      reference:set_engine "reference"
      fast:exec(inst)
      reference:exec(inst)
      assert(written(fast, inst) == written(reference, inst), ("%s on %s"):format(inst.text, name))
      count = count + 1
    end
  end
end
print(count .. " opcodes agree")
