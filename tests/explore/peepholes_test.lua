-- The prover on real peepholes.
local peepholes = require "peepholes"
local test = require "test"

local TIME_LIMIT = 600 -- so that a busy machine changes no verdict

for _, peephole in ipairs(peepholes) do
  test(("%s (%s)"):format(peephole.name, peephole.source), function()
    test.needs "z3"
    local result = peephole.run(TIME_LIMIT)
    test.equal(result.verdict, peephole.verdict, result.reason)
  end)
end
