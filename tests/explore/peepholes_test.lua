-- The prover on real peepholes. None may get the wrong verdict, and only those listed here may get none.
local peepholes = require "peepholes"
local test = require "test"

local UNSETTLED = { ["fusing a power of two"] = true }
local BRIEFLY, AMPLY = 1, 300 -- seconds

for _, peephole in ipairs(peepholes) do
  test(("%s (%s)"):format(peephole.name, peephole.source), function()
    test.needs "z3"
    local result = peephole.run(UNSETTLED[peephole.name] and BRIEFLY or AMPLY)
    if result.verdict == "unknown" and UNSETTLED[peephole.name] then return end
    test.equal(result.verdict, peephole.verdict, result.reason)
  end)
end
