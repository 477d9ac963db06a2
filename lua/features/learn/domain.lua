-- The values that an input of an exercise can take, for drawing them and for telling the prover.
local wavesh = require "wavesh"
local value = wavesh.value

local domain = {}

---@alias learn.Random fun(least: number, most: number): number
---@alias learn.Generator fun(random: learn.Random, lane: integer): integer gives the bits
---@alias learn.Input string|[string, number, number]|learn.Generator a type, "mask" or "buffer"; a type and a range

---@alias learn.Interval [integer, integer] of an element's bits, as unsigned numbers

---@param input learn.Input
---@return string? name of its type, or "mask" or "buffer"
function domain.kind(input)
  if type(input) == "table" then return input[1] end
  return type(input) == "string" and input or nil
end

---@param of wavesh.Type
---@param number number
---@param target wavesh.Target
---@return integer
function domain.bits_of(of, number, target) return value.pack(of.element, { number }, target) --[[@as integer]] end

---Negative numbers have their own run of bit patterns, in which floats go the other way.
---@param input learn.Input
---@param target wavesh.Target
---@return learn.Interval[]? intervals nothing for an input that has no range
function domain.intervals(input, target)
  if type(input) ~= "table" then return nil end
  local of, least, most = assert(value.type(input[1], target)), input[2], input[3]
  local function bits(number) return domain.bits_of(of, number, target) end
  local intervals = {}
  if most >= 0 then intervals[1] = { least > 0 and bits(least) or 0, bits(most) } end
  if not of.format then
    intervals[#intervals + 1] = least < 0 and { bits(least), bits(math.min(most, -1)) } or nil
    return intervals
  end
  local least_negative = 1 << of.width - 1 | 1
  if least < 0 then intervals[#intervals + 1] = { most < 0 and bits(most) or least_negative, bits(least) } end
  if least <= 0 and most >= 0 then intervals[#intervals + 1] = { bits(-0.0), bits(-0.0) } end
  return intervals
end

---@param intervals? learn.Interval[]
---@param bits integer
---@return boolean
function domain.admits(intervals, bits)
  for _, interval in ipairs(intervals or {}) do
    if not math.ult(bits, interval[1]) and not math.ult(interval[2], bits) then return true end
  end
  return intervals == nil
end

---What a generator gives in each lane, if it draws nothing at random.
---@param generator learn.Generator
---@param lanes integer
---@return integer[]?
function domain.fixed_values(generator, lanes)
  local values, draws = {}, false
  local function random(least)
    draws = true
    return least or 0
  end
  for lane = 0, lanes - 1 do
    values[lane + 1] = generator(random, lane)
    if draws then return nil end
  end
  return values
end

---@param target wavesh.Target
---@param name string
---@return wavesh.Register[] registers those of a tuple, or a pair as one
function domain.registers(target, name) return wavesh.registers.split(assert(target:register(name)), nil, target) end

return domain
