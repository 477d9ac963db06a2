-- The formulas, as users see them.
local alu = require "alu"
local test = require "test"
local wavesh = require "wavesh"

test("nearly nine in ten ALU opcodes have a formula", function()
  local has_formula, all, with = {}, 0, 0
  for _, isa in ipairs(wavesh.generations()) do
    for _, opcode in ipairs(alu.opcodes(isa)) do has_formula[opcode.id] = opcode.formula ~= nil end
  end
  for _, has in pairs(has_formula) do all, with = all + 1, with + (has and 1 or 0) end
  assert(with >= 0.88 * all, ("%d of %d"):format(with, all))
end)

test("info gives the formula, its functions and this generation's rules", function()
  local function info(target, mnemonic) return test.wavesh({ "-t", target, "-c", "info " .. mnemonic }).out end
  test.equal(wavesh.target "gfx1100":info "v_fma_f32".formula, "d = a * b + c")
  test.contains(info("gfx1100", "v_fract_f32"), "x - floor(x), held below 1")
  test.contains(info("gfx900", "v_add_f32"), "omod scales the result, if MODE.IEEE is off")
  test.contains(info("gfx900", "v_mad_f32"), "flushed, whatever MODE says")
  test.contains(info("gfx900", "v_fma_f16"), "the other half of the destination is kept")
  assert(not info("gfx803", "v_fma_f16"):find "is kept")
end)
