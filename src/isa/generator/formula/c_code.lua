-- Terms as C statements. Each integer is computed in the narrowest of 32, 64 and 128 bits that gives the bits
-- that are asked of it, so a loop of them vectorises as one written by hand would.
local terms = require "formula.terms"

---@class Code
---@field inputs table<string, string>  the C expression for each input
---@field statements string[]
---@field names table<string, string>  the variable that holds each term at each width
---@field given fun(term: Term, low?: integer): string?  a term that is computed elsewhere, or its word from that bit up
---@field for_vectors? boolean  whether to go out of its way to avoid wide integers
local Code = { given = function() end }
Code.__index = Code

local RING_OPERATORS = { add = "+", subtract = "-", multiply = "*", bit_and = "&", bit_or = "|", bit_xor = "^" }
local ORDERINGS = {
  less = "%s < %s", at_most = "%s <= %s", equal = "%s == %s", least = "WSH_MIN(%s, %s)", greatest = "WSH_MAX(%s, %s)",
}
local HOST_FLOATS = { f16 = "wsh_f16_to_f32(%s)", f32 = "wsh_as_f32(%s)", f64 = "wsh_as_f64(%s)" }

---@param bits number
---@return integer
local function width_for(bits) return bits <= 32 and 32 or bits <= 64 and 64 or 128 end

---@param width integer
---@param is_signed? boolean
---@return string
local function c_type(width, is_signed)
  if width == 128 then return is_signed and "__int128" or "unsigned __int128" end
  return ("%sint%d_t"):format(is_signed and "" or "u", width)
end

---@param inputs table<string, string>
---@param for_vectors? boolean
---@return Code
function Code.new(inputs, for_vectors)
  return setmetatable({ inputs = inputs, for_vectors = for_vectors, statements = {}, names = {} }, Code)
end

---@param key string
---@param type string
---@param expression fun(): string
---@return string
function Code:variable(key, type, expression)
  if not self.names[key] then
    local value = expression()
    self.names[key] = "t" .. #self.statements
    table.insert(self.statements, ("const %s %s = %s;"):format(type, self.names[key], value))
  end
  return self.names[key]
end

---@param term Term
---@param width? integer  at least as wide as the term needs
---@param is_signed? boolean
---@return string  its value
function Code:exact(term, width, is_signed)
  assert(terms.bits(term) <= 128, "an integer is needed whole, but may have more than 128 bits")
  width = width or width_for(terms.bits(term))
  return ("(%s)%s"):format(c_type(width, is_signed or term.low < 0), self:low_bits(term, width))
end

---@param term Term
---@return string
function Code:argument(term)
  if term.kind == "format" then return "WSH_AS_" .. term.value end
  if term.kind == "integer" then return self:exact(term) end
  if term.op == "as_float" then return self:exact(term.args[1]) end
  local given = self.given(term)
  if given then return given end
  return self:variable(tostring(term.id), term.kind == "real" and "wsh_fp_value" or "uint64_t", function()
    if term.op == "constant" then return ("wsh_fp_from_double(%s)"):format(self:host_float(term)) end
    if term.op ~= "choose" then return self:call(term) end
    return ("%s ? %s : %s"):format(self:exact(term.args[1]), self:argument(term.args[2]), self:argument(term.args[3]))
  end)
end

---@param term Term
---@return string
function Code:call(term)
  local args = { not terms.is_pure(term) and "lane" or nil }
  for _, arg in ipairs(term.args) do args[#args + 1] = self:argument(arg) end
  return ("wsh_formula_%s(%s)"):format(term.op, table.concat(args, ", "))
end

---@param term Term  a float or a constant
---@return string
function Code:host_float(term)
  if term.op ~= "constant" then return HOST_FLOATS[term.format]:format(self:argument(term)) end
  if term.value == math.huge then return "INFINITY" end
  if term.value == -math.huge then return "-INFINITY" end
  return term.kind == "integer" and tostring(term.value) or ("%a"):format(term.value)
end

---@param term Term
---@param bits integer
---@param is_signed boolean
---@return boolean  whether it is a sum of two integers of that type, and may overflow it
local function is_wide_sum(term, bits, is_signed)
  local function fits(part) return (part.low < 0) == is_signed and terms.bits(part) <= bits end
  return term.op == "add" and terms.bits(term) > bits and fits(term.args[1]) and fits(term.args[2])
end

---@param term Term
---@return integer?  how many bits it has, if it is a constant with all of them set
local function ones_in(term)
  if term.value == 0xffffffff then return 32 end
  return term.op == "low_bits" and term.args[1].value == -1 and term.width or nil
end

---The sign of a sum of i64 values, and a saturated sum, need no wider arithmetic.
---@param term Term  an ordering of integers
---@return string?
function Code:narrow_ordering(term)
  local sum, bound = term.args[1], term.args[2]
  if term.op == "less" and bound.value == 0 and is_wide_sum(sum, 64, true) then
    local x, y = self:exact(sum.args[1], 64), self:exact(sum.args[2], 64)
    return ("(%s & %s) + ((%s ^ %s) >> 1) < 0"):format(x, y, x, y) -- half the sum
  end
  local ones = term.op == "least" and ones_in(bound)
  if (ones == 32 or ones == 64) and is_wide_sum(sum, ones --[[@as integer]], false) then
    local x, y = self:exact(sum.args[1], ones), self:exact(sum.args[2], ones)
    return ("%s + WSH_MIN(%s, ~%s)"):format(x, y, x)
  end
  local raised = ones == 63 and sum.op == "greatest" and sum.args[2].value == math.mininteger and sum.args[1]
  if raised and is_wide_sum(raised, 64, true) then
    return ("wsh_saturated_sum(%s, %s)"):format(self:exact(raised.args[1], 64), self:exact(raised.args[2], 64))
  end
  return nil
end

---@param term Term
---@return string
function Code:ordering(term)
  local x, y = term.args[1], term.args[2]
  if x.kind ~= "integer" or y.kind ~= "integer" then
    return ORDERINGS[term.op]:format(self:host_float(x), self:host_float(y))
  end
  local narrow = self.for_vectors and self:narrow_ordering(term)
  if narrow then return narrow end
  local both = { low = math.min(x.low, y.low), high = math.max(x.high, y.high) }
  local width = width_for(terms.bits(both))
  return ORDERINGS[term.op]:format(self:exact(x, width, both.low < 0), self:exact(y, width, both.low < 0))
end

---@param term Term  an integer that is not negative
---@param low integer
---@return string  its 32 bits from that one up
function Code:word(term, low)
  local op, x, y = term.op, term.args[1], term.args[2]
  if low >= terms.bits(term) then return "0U" end
  if low == 0 and terms.bits(term) <= 32 then return self:low_bits(term, 32) end
  if not self.given(term) and x and x.kind == "integer" and x.low >= 0 then
    local count = y and y.op == "constant" and y.value --[[@as integer?]]
    if op == "low_bits" and math.min(terms.bits(x), low + 32) <= term.width then return self:word(x, low) end
    if op == "bit_or" then return ("(%s | %s)"):format(self:word(x, low), self:word(y, low)) end
    if op == "shift_right" and count then return self:word(x, low + count) end
    if op == "shift_left" and count and count <= low then return self:word(x, low - count) end
    if op == "shift_left" and count and count >= low + 32 then return "0U" end
  end
  local shift = low % 32
  if shift == 0 then return self.given(term, low) or ("(uint32_t)(%s >> %d)"):format(self:exact(term), low) end
  return ("(%s >> %d | %s << %d)"):format(self:word(term, low - shift), shift, self:word(term, low - shift + 32),
    32 - shift)
end

---The low 32 bits of x >> count, from the two words of x that they come from.
---@param x Term  not negative
---@param count Term
---@return string
function Code:shifted_word(x, count)
  if count.op == "constant" then return self:word(x, count.value --[[@as integer]]) end
  local shift, lower, upper = self:low_bits(count, 32), self:word(x, 0), self:word(x, 32)
  for low = 32, count.high, 32 do
    lower = ("(%s >= %d ? %s : %s)"):format(shift, low, self:word(x, low), lower)
    upper = ("(%s >= %d ? %s : %s)"):format(shift, low, self:word(x, low + 32), upper)
  end
  return ("%s >> %s %% 32 | %s << 1 << (31 - %s %% 32)"):format(lower, shift, upper, shift)
end

---@param term Term
---@param width integer
---@return string
function Code:operation(term, width)
  local op, x, y = term.op, term.args[1], term.args[2]

  if op == "input" then return self.inputs[term.value] end
  if op == "bits" then return self:argument(x) end
  if ORDERINGS[op] then return self:ordering(term) end
  if RING_OPERATORS[op] then
    return ("%s %s %s"):format(self:low_bits(x, width), RING_OPERATORS[op], self:low_bits(y, width))
  end
  if op == "choose" then
    return ("%s ? %s : %s"):format(self:exact(x), self:low_bits(y, width), self:low_bits(term.args[3], width))
  end
  if op == "shift_left" then
    return ("%s << %s"):format(self:low_bits(x, math.max(width, width_for(y.high + 1))), self:exact(y))
  end
  if op == "shift_right" then
    if self.for_vectors and width == 32 and x.low >= 0 and terms.bits(x) > 32 then return self:shifted_word(x, y) end
    return ("%s >> %s"):format(self:exact(x, width_for(math.max(terms.bits(x), y.high + 1))), self:exact(y))
  end
  if op ~= "low_bits" and op ~= "low_signed" then return self:call(term) end
  local whole, spare = self:low_bits(x, width), width - term.width
  if spare <= 0 then return whole end
  -- Given a cast to a byte, gcc packs whole vectors into bytes and widens them again.
  if self.for_vectors and term.width == 8 then
    return (op == "low_signed" and "((%s & 255) ^ 128) - 128" or "%s & 255"):format(whole)
  end
  if term.width == 8 or term.width == 16 then
    return ("(%s)%s"):format(c_type(term.width, op == "low_signed"), whole)
  end
  return ("(%s)(%s << %d) >> %d"):format(c_type(width, op == "low_signed"), whole, spare, spare)
end

---@param term Term  an integer
---@param width integer
---@return string  an unsigned value with its low bits
function Code:low_bits(term, width)
  if term.op == "constant" then
    return ("(%s)%s"):format(c_type(width), term.value == math.mininteger and "INT64_MIN" or term.value)
  end
  return self:variable(term.id .. ":" .. width, c_type(width), function()
    if width_for(terms.bits(term)) < width then return self:exact(term) end
    return self.given(term, width == 32 and 0 or nil) or self:operation(term, width)
  end)
end

---@return string
function Code:text() return table.concat(self.statements, " ") end

return Code
