-- Typed values to and from raw bits. A type is an element (a float format, or i, u or b with a width) and
-- perhaps a count: f32, i16, bf16x2, fp8x4. The first element is in the lowest bits.
--
-- Each type is also a function that gives the bits: wavesh.value.f16x2(1, 2). as_f16x2 is its reverse.
local wavesh = require "wavesh"

---@alias wavesh.Bits integer|integer[] more than 64 bits are a list of dwords, lowest first

---@class wavesh.Type
---@field name string
---@field element string
---@field kind "float"|"signed"|"unsigned"|"bits"
---@field width integer of one element
---@field count integer
---@field format? wavesh.NumberFormat

---@class wavesh.value
---@field [string] fun(...: number): wavesh.Bits
local value = {}

---The numbers that Lua has no numeral for. The sign of 0 / 0 depends on the host, so the NaN is made from its bits.
value.constants = { inf = math.huge, nan = string.unpack("<d", string.pack("<i8", 0x7ff8 << 48)) }

local INTEGER_KINDS = { i = "signed", u = "unsigned", b = "bits" }
local MAX_BITS = 1024

---@param name string
---@param target? wavesh.Target
---@return wavesh.Type?
local function parse_type(name, target)
  local element, count = name:match "^(.+)x([1-9]%d?%d?)$"
  element, count = element or name, tonumber(count) or 1
  local letter, width = element:match "^([iub])([1-9]%d?)$"
  local format = not letter and wavesh.number_format(element, target) or nil
  width = format and format.width or tonumber(width)
  if not width or width > 64 or width * count > MAX_BITS then return nil end
  local kind = INTEGER_KINDS[letter] or "float"
  return { name = name, element = element, kind = kind, width = width, count = count, format = format }
end

-- By target, then by name.
local known_types = setmetatable({}, { __index = function(self, target) return rawset(self, target, {})[target] end })

---@param name string
---@param target? wavesh.Target decides whether fp8 and bf8 are OCP or FNUZ
---@return wavesh.Type? type nothing for a name that is no type of number, such as "mask" or "b128"
function value.type(name, target)
  local known = known_types[target or false]
  if known[name] == nil then known[name] = parse_type(name, target) end
  return known[name]
end

---@param name string
---@param target? wavesh.Target
---@return wavesh.Type
local function check_type(name, target)
  return value.type(name, target)
    or wavesh.fail(("there is no type '%s'"):format(name), "types are written as f32, bf16, fp8, i16, u8 or f16x2")
end

---@param width integer
---@return integer
local function ones(width) return (1 << width) - 1 end

---@param bits wavesh.Bits
---@param low integer
---@param width integer at most 64
---@return integer
function value.extract(bits, low, width)
  if type(bits) ~= "table" then return bits >> low & ones(width) end
  local field = 0
  for word = low // 32, (low + width - 1) // 32 do field = field | (bits[word + 1] or 0) << (word * 32 - low) end
  return field & ones(width)
end

---@param of wavesh.Type
---@param number any
---@return integer
local function element_bits(of, number)
  if not math.type(number) then wavesh.fail(("%s takes numbers, not a %s value"):format(of.name, type(number))) end
  if of.format then return of.format:to_bits(number) end
  local whole = math.tointeger(number)
  if not whole then
    wavesh.fail(("%s takes whole numbers, not %s"):format(of.name, number))
  end
  local least = of.kind == "unsigned" and 0 or -(1 << of.width - 1)
  local most = of.kind == "signed" and ones(of.width - 1) or ones(of.width)
  if of.width < 64 and (whole < least or whole > most) then
    wavesh.fail(("%d does not fit in %s"):format(whole, of.element), ("it holds %d to %d"):format(least, most))
  end
  return whole & ones(of.width)
end

---The bits of a typed value. Floats round to nearest even. One number fills every element.
---@param name string
---@param numbers number[]
---@param target? wavesh.Target
---@return wavesh.Bits
function value.pack(name, numbers, target)
  local of = check_type(name, target)
  if #numbers ~= of.count and #numbers ~= 1 then
    wavesh.fail(("%s takes %s, not %d"):format(name, wavesh.text.count(of.count, "number"), #numbers))
  end
  local words = {}
  for index = 1, of.count do
    local bits, low = element_bits(of, numbers[#numbers == 1 and 1 or index]), (index - 1) * of.width
    for word = low // 32, (low + of.width - 1) // 32 do
      words[word + 1] = (words[word + 1] or 0) | bits << (low - word * 32) & ones(32)
    end
  end
  return #words > 2 and words or words[1] | (words[2] or 0) << 32
end

---@param of wavesh.Type
---@param bits integer
---@return number
local function element_number(of, bits)
  if of.format then return of.format:to_number(bits) end
  local negative = of.kind == "signed" and bits >> (of.width - 1) == 1
  return negative and bits | ~ones(of.width) or bits
end

---@param name string
---@param bits any
---@param target? wavesh.Target
---@return wavesh.Type
local function type_to_read(name, bits, target)
  local of = check_type(name, target)
  local dwords = (of.width * of.count + 31) // 32
  if math.type(bits) == "integer" or type(bits) == "table" and #bits <= dwords then return of end
  wavesh.fail(("%s is read from an integer's bits, not from a %s"):format(name, math.type(bits) or type(bits)),
    type(bits) == "table" and "wave:get gives a list of all lanes, unless you name one" or nil)
end

---The numbers that bits hold. A signalling NaN comes out quiet.
---@param name string
---@param bits wavesh.Bits
---@param target? wavesh.Target
---@return number[]
function value.unpack(name, bits, target)
  local of, numbers = type_to_read(name, bits, target), {}
  for index = 1, of.count do
    numbers[index] = element_number(of, value.extract(bits, (index - 1) * of.width, of.width))
  end
  return numbers
end

---Lua's own reading of an integer numeral wraps past 64 bits in hex, and turns to a float past 63 in decimal.
---@param digits string
---@param base integer
---@return integer? bits nothing past 64
local function unsigned_from(digits, base)
  local most = ({ [2] = ("1"):rep(64), [10] = "18446744073709551615", [16] = ("f"):rep(16) })[base]
  digits = digits:lower():match "^0*(.+)"
  return (#digits < #most or #digits == #most and digits <= most) and tonumber(digits, base) or nil
end

local INTEGER_SPELLINGS = { ["^0[bB]([01][01_]*)$"] = 2, ["^(%d+)$"] = 10, ["^0[xX](%x+)$"] = 16 }

---A number as a person writes it: as in Lua, or in binary (0b101), or inf or nan. An integer may fill all 64 bits.
---@param word string
---@return number? number nothing for a word that is no number
function value.parse(word)
  local sign, size = word:match "^([+-]?)(.*)"
  local number = value.constants[size]
  for spelling, base in pairs(INTEGER_SPELLINGS) do
    local digits = size:match(spelling)
    if digits then
      number = unsigned_from(digits:gsub("_", ""), base) or base == 10 and tonumber(digits)
        or wavesh.fail(("%s has more than 64 bits"):format(size), "give a wide value as a list of dwords: {1, 2, 3, 4}")
    end
  end
  return number and (sign == "-" and -number or number) or tonumber(word)
end

local SINGLE, DOUBLE = assert(wavesh.number_format "f32"), assert(wavesh.number_format "f64")

---The fewest digits that read back as the same float.
---@param number number
---@param single? boolean it need only read back as the same f32
---@return string
function value.float_text(number, single)
  if number ~= number then return "nan" end
  local whole = math.tointeger(number)
  if whole and whole ~= 0 and math.abs(number) < 1e5 then return whole .. ".0" end -- spares the search for digits
  local format = single and SINGLE or DOUBLE
  return format:text(format:to_bits(number))
end

---@param bits integer
---@return string
local function unsigned_text(bits)
  if bits >= 0 then return tostring(bits) end
  local tens = (bits >> 1) // 5
  return tens .. bits - tens * 10
end

---@param of wavesh.Type
---@param bits integer
---@return string
local function element_text(of, bits)
  if of.kind == "bits" then return value.hex(bits, of.width) end
  if of.kind == "unsigned" then return unsigned_text(bits) end
  return of.format and of.format:text(bits) or tostring(element_number(of, bits))
end

---"5.0", or "5.0, -1.5" for a packed type.
---@param name string
---@param bits wavesh.Bits
---@param target? wavesh.Target
---@return string
function value.numbers_text(name, bits, target)
  local of = type_to_read(name, bits, target)
  if of.count == 1 then return element_text(of, value.extract(bits, 0, of.width)) end
  local texts = {}
  for index = 1, of.count do texts[index] = element_text(of, value.extract(bits, (index - 1) * of.width, of.width)) end
  return table.concat(texts, ", ")
end

---"f16x2(5.0, -1.5)", which the prompt reads back.
---@param name string
---@param bits wavesh.Bits
---@param target? wavesh.Target
---@return string
function value.text(name, bits, target) return ("%s(%s)"):format(name, value.numbers_text(name, bits, target)) end

---"0x00003c00", or a list of dwords as "{0x..., 0x...}".
---@param bits wavesh.Bits
---@param width? integer 32 unless given
---@return string
function value.hex(bits, width)
  if type(bits) ~= "table" then
    return ((width or 32) == 32 and "0x%08x" or "0x%0" .. (width + 3) // 4 .. "x"):format(bits)
  end
  local words = {}
  for index, word in ipairs(bits) do words[index] = value.hex(word) end
  return "{" .. table.concat(words, ", ") .. "}"
end

---The low `width` bits, highest first.
---@param bits wavesh.Bits
---@param width integer
---@return string
function value.binary(bits, width)
  local digits = {}
  for bit = 0, width - 1 do digits[width - bit] = value.extract(bits, bit, 1) end
  return table.concat(digits)
end

---@param ... number|number[]
---@return number[]
local function numbers_in(...) return select("#", ...) == 1 and type(...) == "table" and ... or { ... } end

---The function that gives a type's bits on a target, such as f16x2; or its reverse, such as as_f16x2.
---@param name string
---@param target? wavesh.Target
---@return function? convert takes numbers or a list of them; the reverse gives a number, or for a packed type a list
function value.converter(name, target)
  local read = name:match "^as_(.+)"
  if not value.type(read or name, target) then return nil end
  if not read then return function(...) return value.pack(name, numbers_in(...), target) end end
  return function(bits)
    local numbers = value.unpack(read, bits, target)
    return #numbers > 1 and numbers or numbers[1]
  end
end

return setmetatable(value, { __index = function(_, name) return value.converter(tostring(name)) end })
