-- May a compiler replace v_mul_legacy_f32 by v_mul_f32? Find an input that says no, and check it.
local wavesh = require "wavesh"
local isa = wavesh.target "gfx900"
local legacy, ieee = "v_mul_legacy_f32 v0, v1, v2", "v_mul_f32 v0, v1, v2"

local verdict = isa:wave():equiv(legacy, ieee)
assert(not verdict.equal)
local example = verdict.counterexample
print(table.concat(example.assignments, "\n"))

local function result_of(text)
  local wave = example.wave:clone()
  wave:exec(text)
  print(text, "gives " .. wavesh.value.text("f32", wave:get("v0", 0)))
  return wave:get("v0", 0)
end

-- The legacy rule is that zero times anything is +0.
assert(result_of(legacy) == 0 and result_of(ieee) ~= 0)
