-- Terms: what a formula comes to once its names are resolved and its functions expanded. Equal terms are one
-- object. An integer is exact, and knows its range, from which the C code takes its types.
local terms = {}

---@class Term
---@field op string
---@field id integer
---@field kind "integer"|"float"|"real"|"format"  a float is the bits of a format, and a real is not yet rounded
---@field args Term[]
---@field value? number|string  of a constant; the name of an input or a format
---@field low? number  an integer's bounds, as floats
---@field high? number
---@field width? integer  its number of bits, where a type gives it one
---@field format? string  of a float
---@field primitive? Primitive  the function in C that gives it

local EXACT = 2.0 ^ 53 -- a float counts integers up to here
local known, count = {}, 0

---@param op string
---@param args Term[]
---@param term table  its other fields
---@return Term
function terms.new(op, args, term)
  local key = { op, term.kind, tostring(term.value), term.format or term.width or "" }
  for _, arg in ipairs(args) do key[#key + 1] = tostring(arg.id) end
  local name = table.concat(key, " ")
  if not known[name] then
    count = count + 1
    term.op, term.args, term.id, known[name] = op, args, count, term
  end
  return known[name]
end

---@param bits integer
---@param is_signed boolean
---@return number low
---@return number high  past 53 bits it falls just short, which `outward` allows for
function terms.range(bits, is_signed)
  local limit = 2.0 ^ (is_signed and bits - 1 or bits)
  return is_signed and -limit or 0, limit - math.max(1, limit / EXACT)
end

---@param term { low?: number, high?: number }
---@return integer  how many bits hold every value, in two's complement if one is negative
function terms.bits(term)
  local is_signed, bits = term.low < 0, 1
  local limit = is_signed and 1.0 or 2.0
  while term.high >= limit or term.low < -limit do bits, limit = bits + 1, 2 * limit end
  return bits
end

---@param term Term
---@return boolean  false for one that needs to know of its lane, such as how it rounds
function terms.is_pure(term)
  local primitive = term.primitive
  if not primitive then return term.op ~= "field" end
  for _, type in ipairs { primitive.result, table.unpack(primitive.parameters) } do
    if not type:find "^[ui]%d" then return false end
  end
  return true
end

---@param bound number
---@return number
local function outward(bound) return math.abs(bound) < EXACT and bound or bound * (1 + 4 / EXACT) end

---@param value integer
---@return Term
function terms.constant(value)
  local bound = outward(value + 0.0)
  return terms.new("constant", {}, { kind = "integer", value = value, low = math.min(bound, value), high = bound })
end

---@param ... number
---@return number
---@return number
local function hull(...) return outward(math.min(...)), outward(math.max(...)) end

---@param x Term
---@param y Term
---@return number
---@return number
local function bitwise_range(x, y)
  local both = { low = math.min(x.low, y.low), high = math.max(x.high, y.high) }
  return terms.range(terms.bits(both), both.low < 0)
end

---@param fold fun(x: integer, y: integer): boolean
---@return Operation
local function comparison(fold)
  return { fold = function(x, y) return fold(x, y) and 1 or 0 end, range = function() return 0, 1 end }
end

---@class Operation
---@field fold fun(...: integer): integer
---@field range fun(...: { low: number, high: number }): number, number

---@type table<string, Operation>
local OPERATIONS = {
  add = {
    fold = function(x, y) return x + y end,
    range = function(x, y) return hull(x.low + y.low, x.high + y.high) end,
  },
  subtract = {
    fold = function(x, y) return x - y end,
    range = function(x, y) return hull(x.low - y.high, x.high - y.low) end,
  },
  multiply = {
    fold = function(x, y) return x * y end,
    range = function(x, y) return hull(x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high) end,
  },
  shift_left = {
    fold = function(x, y) return x << y end,
    range = function(x, y) return hull(math.min(x.low * 2 ^ y.high, 0), math.max(x.high * 2 ^ y.high, 0)) end,
  },
  shift_right = {
    fold = function(x, y) return x // (1 << y) end,
    range = function(x, y) return math.min(x.low // 2 ^ y.low, 0), math.max(x.high // 2 ^ y.low, 0) end,
  },
  bit_and = {
    fold = function(x, y) return x & y end,
    range = function(x, y)
      if x.low < 0 and y.low < 0 then return bitwise_range(x, y) end
      return 0, math.min(x.low < 0 and math.huge or x.high, y.low < 0 and math.huge or y.high)
    end,
  },
  bit_or = { fold = function(x, y) return x | y end, range = bitwise_range },
  bit_xor = { fold = function(x, y) return x ~ y end, range = bitwise_range },
  least = { fold = math.min, range = function(x, y) return math.min(x.low, y.low), math.min(x.high, y.high) end },
  greatest = { fold = math.max, range = function(x, y) return math.max(x.low, y.low), math.max(x.high, y.high) end },
  less = comparison(function(x, y) return x < y end),
  at_most = comparison(function(x, y) return x <= y end),
  equal = comparison(function(x, y) return x == y end),
}

---@param term Term
---@return boolean  whether Lua's own integers are sure to be exact for a product of two such terms
local function is_small_constant(term)
  return term.op == "constant" and term.kind == "integer" and math.abs(term.low) <= 1 << 31
end

---@param op string  one of OPERATIONS. The comparisons also take floats.
---@param x Term
---@param y Term
---@return Term
function terms.binary(op, x, y)
  local operation = OPERATIONS[op]
  local low, high = operation.range(x, y)
  if is_small_constant(x) and is_small_constant(y) and high < 1 << 62 then
    return terms.constant(operation.fold(x.value --[[@as integer]], y.value --[[@as integer]]))
  end
  local is_neutral = y.value == 0 and (op:find "^shift" or op == "add" or op == "bit_or")
  if is_neutral or op == "least" and x.high <= y.low or op == "greatest" and x.low >= y.high then return x end
  return terms.new(op, { x, y }, { kind = "integer", low = low, high = high })
end

---@param condition Term
---@param x Term
---@param y Term  of the same kind
---@return Term
function terms.choose(condition, x, y)
  local term = { kind = x.kind, format = x.format }
  if x.kind == "integer" then term.low, term.high = math.min(x.low, y.low), math.max(x.high, y.high) end
  return terms.new("choose", { condition, x, y }, term)
end

---The low bits of an integer, as an unsigned or a signed number.
---@param x Term
---@param bits integer
---@param is_signed boolean
---@return Term
function terms.wrap(x, bits, is_signed)
  if x.width == bits and (x.low < 0) == is_signed then return x end
  local low, high = terms.range(bits, is_signed)
  local op = is_signed and "low_signed" or "low_bits"
  return terms.new(op, { x, terms.constant(bits) }, { kind = "integer", width = bits, low = low, high = high })
end

---@param x Term
---@param bits integer
---@param is_signed boolean
---@return Term  the nearest integer of that type
function terms.saturate(x, bits, is_signed)
  local lowest = is_signed and terms.binary("shift_left", terms.constant(-1), terms.constant(bits - 1))
  local ones = is_signed and bits - 1 or bits
  local highest = ones <= 32 and terms.constant((1 << ones) - 1) or terms.wrap(terms.constant(-1), ones, false)
  return terms.binary("least", terms.binary("greatest", x, lowest or terms.constant(0)), highest)
end

---Whether an integer does not fit a type. Unsigned sums and differences need no wider arithmetic for that.
---@param x Term
---@param bits integer
---@param is_signed boolean
---@return Term
function terms.overflows(x, bits, is_signed)
  local function fits(term) return term.low >= 0 and terms.bits(term) <= bits end
  local left, right = x.args[1], x.args[2]
  local is_chain = (x.op == "add" or x.op == "subtract") and (fits(left) or left.op == x.op) and fits(right)
  if is_signed or not is_chain then
    return terms.binary("equal", terms.binary("equal", x, terms.wrap(x, bits, is_signed)), terms.constant(0))
  end
  local minuend = x.op == "add" and x or left
  local last = terms.binary("less", terms.wrap(minuend, bits, false), right)
  return fits(left) and last or terms.binary("bit_or", terms.overflows(left, bits, false), last)
end

return terms
