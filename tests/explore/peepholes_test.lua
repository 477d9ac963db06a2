-- The prover on real peepholes.
local peepholes = require "peepholes"
local test = require "test"

local AMPLY = 300 -- seconds

for _, peephole in ipairs(peepholes) do
  test(("%s (%s)"):format(peephole.name, peephole.source), function()
    test.needs "z3"
    local result = peephole.run(AMPLY)
    test.equal(result.verdict, peephole.verdict, result.reason)
  end)
end
