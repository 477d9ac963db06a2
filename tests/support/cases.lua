-- One-line cases for the emulator:
--   cases.on "gfx1100" ("s_add_u32 s0, s1, 1", { s1 = 2 }, { s0 = 3, scc = 0 })
-- `|` separates instructions. A VGPR's value may be a function of the lane. A string in place of the wanted
-- registers is part of the error that the program must raise.
local test = require "test"
local wavesh = require "wavesh"

local cases = {}

local function in_lane(value, lane) return type(value) == "function" and value(lane) or value end

local function check(target, lanes, program, given, wanted)
  local isa = wavesh.target(target, { wave = lanes })
  local wave = isa:wave()
  local code = (program .. " | "):gsub("(.-) | ", function(line) return assert(isa:encode(line)).bytes end)
  for name, value in pairs(given) do
    local values = {}
    for lane = 0, lanes - 1 do values[lane + 1] = in_lane(value, lane) end
    wave:set(name, type(value) == "function" and values or value)
  end
  if type(wanted) == "string" then return test.fails(wanted, wave.run, wave, code) end
  wave:run(code)
  for name, value in pairs(wanted) do
    for lane = 0, name:match "^[va][%d[]" and lanes - 1 or 0 do
      test.equal(wave:get(name, lane), in_lane(value, lane), ("%s in lane %d"):format(name, lane))
    end
  end
end

function cases.on(target, lanes)
  lanes = lanes or (#target == 7 and 32 or 64)
  return function(program, given, wanted)
    test(("%s: %s"):format(target, program), function() check(target, lanes, program, given, wanted) end)
  end
end

return cases
