-- A float taken apart: its fields, its exact value, and its neighbours.
local wavesh = require "wavesh"
local value = wavesh.value

---@class wavesh.float
local float = {}

---@class wavesh.FloatField
---@field name "sign"|"exponent"|"fraction"
---@field low integer its lowest bit in the element
---@field binary string
---@field meaning? string "-", "2^-3" or "1.5", whose product is the value of a finite float

---@class wavesh.FloatParts
---@field type string
---@field hex string
---@field text string
---@field class string as NumberFormat:classify gives it
---@field fields wavesh.FloatField[] from the highest bits down
---@field exact? string every decimal digit of a finite value
---@field below? { hex: string, text: string } the next value down
---@field above? { hex: string, text: string }

local LIMB = 1000000000

---Every binary fraction ends in decimal too, since n / 2^k is n * 5^k / 10^k.
---@param significand integer
---@param exponent integer
---@return string
local function decimal(significand, exponent)
  local limbs, factor = { significand % LIMB, significand // LIMB }, exponent < 0 and 5 or 2
  for _ = 1, math.abs(exponent) do
    local carry = 0
    for index, limb in ipairs(limbs) do
      carry = limb * factor + carry
      limbs[index], carry = carry % LIMB, carry // LIMB
    end
    if carry > 0 then limbs[#limbs + 1] = carry end
  end
  local groups, places = {}, math.max(-exponent, 0)
  for index, limb in ipairs(limbs) do groups[#limbs + 1 - index] = ("%09d"):format(limb) end
  local digits = ("0"):rep(places) .. table.concat(groups)
  local whole, fraction = digits:sub(1, #digits - places):match "^0*(%d+)", digits:sub(#digits - places + 1)
  fraction = fraction:sub(1, fraction:match ".*()[1-9]" or 0)
  return fraction == "" and whole or whole .. "." .. fraction
end

---@param of wavesh.Type
---@param bits integer
---@param unit integer the value of the fraction's lowest bit
---@param direction 1|-1
---@param target? wavesh.Target
---@return { hex: string, text: string }?
local function neighbour(of, bits, unit, direction, target)
  local format, sign = assert(of.format), 1 << of.width - 1
  local number, nearest, nearest_number = format:to_number(bits), nil, nil
  bits = bits & -unit
  -- A step away, or at or across zero.
  for _, candidate in ipairs { bits + unit, bits - unit, 0, unit, sign | unit } do
    candidate = value.extract(candidate, 0, of.width)
    local other = format:to_number(candidate) * direction
    if other > number * direction and not (nearest and other >= nearest_number) then
      nearest, nearest_number = candidate, other
    end
  end
  return nearest and { hex = value.hex(nearest, of.width), text = value.numbers_text(of.element, nearest, target) }
end

---@param type_name string a float's; of a packed type, the lowest element is taken
---@param bits integer
---@param target? wavesh.Target
---@return wavesh.FloatParts
function float.parts(type_name, bits, target)
  local of = value.type(type_name, target)
  if not (of and of.format) then return wavesh.fail(("%s is no float type"):format(type_name)) end
  local layout, class = of.format.layout, of.format:classify(bits)
  bits = value.extract(bits, 0, of.width)
  local fields, low = {}, of.width
  local function field(name, width)
    low = low - width
    local own = value.extract(bits, low, width)
    local made = { name = name, low = low, binary = value.binary(own, width) }
    if width > 0 then fields[#fields + 1] = made end
    return made, own
  end
  local sign, negative = field("sign", layout.sign_bits)
  local exponent, biased = field("exponent", layout.exponent_bits)
  local fraction, significand = field("fraction", layout.fraction_bits)
  local parts = {
    type = of.element,
    hex = value.hex(bits, of.width),
    text = value.numbers_text(of.element, bits, target),
    class = class,
    fields = fields,
    below = neighbour(of, bits, 1 << low, -1, target),
    above = neighbour(of, bits, 1 << low, 1, target),
  }
  if class:find "NaN" then return parts end
  sign.meaning = negative == 1 and "-" or "+"
  if class == "infinity" then return parts end
  local power = 1 - layout.bias
  if class == "normal" then power, significand = biased - layout.bias, significand | 1 << layout.fraction_bits end
  exponent.meaning, fraction.meaning = "2^" .. power, decimal(significand, -layout.fraction_bits)
  parts.exact = ("-"):rep(negative) .. decimal(significand, power - layout.fraction_bits)
  return parts
end

return float
