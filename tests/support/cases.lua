-- One-line cases for the emulator, each run on every engine:
--   cases.on "gfx1100" ("s_add_u32 s0, s1, 1", { s1 = 2 }, { s0 = 3, scc = 0 })
-- `|` separates instructions. A VGPR's value may be a function of the lane, and a wanted "v0[3]" is one lane.
-- A string in place of the wanted registers is part of the error that the program must raise.
local test = require "test"
local wavesh = require "wavesh"

local cases = {}

local function in_lane(value, lane) return type(value) == "function" and value(lane) or value end

local function fill(wave, given)
  for name, value in pairs(given) do
    local values = {}
    for lane = 0, wave.lanes - 1 do values[lane + 1] = in_lane(value, lane) end
    wave:set(name, type(value) == "function" and values or value)
  end
end

-- The register that a key of the wanted ones names, and its first and last lane.
local function lanes_of(wave, place)
  local register, lane = place:match "^(%w+%d)%[(%d+)%]$"
  if register then return register, tonumber(lane), tonumber(lane) end
  return place, 0, place:match "^[va][%d[]" and wave.lanes - 1 or 0
end

local function check(isa, engine, program, given, wanted)
  local wave = isa:wave()
  local code = (program .. " | "):gsub("(.-) | ", function(line) return assert(isa:encode(line)).bytes end)
  wave:set_engine(engine)
  fill(wave, given)
  if type(wanted) == "string" then return test.fails(wanted, wave.run, wave, code) end
  wave:run(code)
  for place, value in pairs(wanted) do
    local register, first, last = lanes_of(wave, place)
    for lane = first, last do
      test.equal(wave:get(register, lane), in_lane(value, lane), ("%s: %s in lane %d"):format(engine, register, lane))
    end
  end
end

function cases.on(target, lanes)
  local isa = wavesh.target(target, { wave = lanes })
  return function(program, given, wanted)
    test(("%s: %s%s"):format(target, program, given.mode and (" in mode %x"):format(given.mode) or ""), function()
      for _, engine in ipairs(wavesh.engines()) do check(isa, engine, program, given, wanted) end
    end)
  end
end

return cases
