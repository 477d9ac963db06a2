-- Giving syntax a meaning: looking its names up, checking its types, and expanding it to a term.
local reader = require "reader"
local terms = require "formula.terms"
local binary, constant = terms.binary, terms.constant

---@class Scope  of one formula, for one signature
---@field functions Functions
---@field line Line
---@field sources table<string, Contents>  by letter
---@field result Contents
---@field inputs table<string, Term>  the other names, with what assignments have made of them
---@field index? integer  which element of the sources is meant
---@field locals table<string, Term>
---@field used string[]  the texts of the functions that it has called
local Scope = {}
Scope.__index = Scope

local INTEGER_OPERATORS = {
  ["+"] = "add", ["-"] = "subtract", ["*"] = "multiply", ["<<"] = "shift_left", [">>"] = "shift_right",
  ["&"] = "bit_and", ["|"] = "bit_or", ["^"] = "bit_xor", ["&&"] = "bit_and", ["||"] = "bit_or",
}
local COMPARISONS = { ["<"] = "less", ["<="] = "at_most", [">"] = "less", [">="] = "at_most", ["=="] = "equal" }

---@generic T
---@param value T?
---@param format string
---@param ... any
---@return T
function Scope:check(value, format, ...) return reader.check(value, self.line, format, ...) end

---@param name string  such as u8 or i32
---@return integer? bits
---@return boolean is_signed
local function integer_type(name) return tonumber(name:match "^[ui](%d+)$"), name:find "^i" ~= nil end

---@param term Term
---@return Term
function Scope:integer(term)
  self:check(term.kind == "integer", "expected an integer, not a float")
  return term
end

---@param term Term
---@return Term
function Scope:truth(term)
  self:check(term.kind == "integer" and term.low >= 0 and term.high <= 1, "expected 0 or 1")
  return term
end

---@param term Term
---@return Term
function Scope:real(term)
  if term.kind == "real" then return term end
  if term.kind == "integer" then return self:primitive("from_integer", { term }) end
  return self:primitive("unpack", { term, terms.new("format", {}, { kind = "format", value = term.format }) })
end

---@param name string
---@param args Term[]
---@return Term
function Scope:primitive(name, args)
  local primitive = self:check(self.functions.primitives[name], "there is no function %s", name)
  self:check(#args == #primitive.parameters, "%s takes %d arguments", name, #primitive.parameters)
  for index, wanted in ipairs(primitive.parameters) do
    local arg = args[index]
    if wanted == "real" then args[index] = self:real(arg) end
    local fits = args[index].kind == wanted or arg.kind == "integer" and integer_type(wanted)
    self:check(fits, "argument %d of %s must be a %s", index, name, wanted)
  end
  local term = { kind = primitive.result, primitive = primitive }
  local bits, is_signed = integer_type(primitive.result)
  if bits then
    term.kind, term.width, term.low, term.high = "integer", bits, terms.range(bits, is_signed)
  elseif primitive.result == "float" then
    term.format = self.result.element
  end
  return terms.new(name, args, term)
end

---@param term Term
---@return Term  an integer, of a known width if the term has one
function Scope:bits(term)
  if term.kind == "integer" then return term end
  if term.op == "as_float" then return term.args[1] end
  local format = self:check(term.format, "this value has no bits until it is converted")
  local width = tonumber(format:match "%d+") --[[@as integer]]
  local low, high = terms.range(width, false)
  return terms.new("bits", { term }, { kind = "integer", width = width, low = low, high = high })
end

---@param letter string
---@return Term  all of a source of at most 64 bits
function Scope:whole(letter)
  local width = self.sources[letter].width
  local low, high = terms.range(width, false)
  return terms.new("input", {}, { kind = "integer", value = letter, width = width, low = low, high = high })
end

---@param letter string
---@param index integer
---@return Term
function Scope:element(letter, index)
  local source = self.sources[letter]
  self:check(index < source.count, "%s has no element %d", letter, index)
  local bits
  if source.width > 64 then
    local where = { constant(("abc"):find(letter) - 1), constant(index * source.bits), constant(source.bits) }
    bits = terms.new("field", where, { kind = "integer", low = 0, high = 2.0 ^ source.bits - 1 })
  else
    bits = binary("shift_right", self:whole(letter), constant(index * source.bits))
  end
  bits = terms.wrap(bits, source.bits, source.element == "signed")
  if not source.is_float then return bits end
  return terms.new("as_float", { bits }, { kind = "float", format = source.element })
end

---@param name string
---@return Term
function Scope:name(name)
  local source = self.sources[name]
  if self.locals[name] or self.inputs[name] then return self.locals[name] or self.inputs[name] end
  if not source and name ~= "i" then return self:call(name, {}) end
  if source and source.count == 1 then return self:element(name, 0) end
  local index = self:check(self.index, "%s needs a sum, or a result with several elements", name)
  return source and self:element(name, index) or constant(index)
end

---A value as one element of the result: a real is rounded, or truncated and saturated.
---@param term Term
---@param random? Term
---@return Term
function Scope:convert(term, random)
  local result = self.result
  if not result.is_float then
    local is_signed = result.element == "signed"
    return terms.saturate(self:primitive("to_integer", { term }), result.bits, is_signed)
  end
  if random then return self:primitive("round_randomly", { term, random }) end
  local has_small_floats = result.bits <= 8
  for _, source in pairs(self.sources) do
    if source.is_float and source.bits <= 8 then has_small_floats = true end
  end
  return self:primitive(has_small_floats and "round_element" or "round_result", { term })
end

---@param term Term
---@return Term  the bits that one element of the result gets
function Scope:stored(term)
  if term.kind == "integer" and not self.result.is_float then return terms.wrap(term, self.result.bits, false) end
  self:check(self.result.is_float, "a float needs convert() to become an integer")
  return self:bits(term.format == self.result.element and term or self:convert(term))
end

---@param parts Term[]  highest first
---@return Term
function Scope:join(parts)
  local joined, width = constant(0), 0
  for index = #parts, 1, -1 do
    local bits = self:bits(parts[index])
    local unsigned = terms.wrap(bits, self:check(bits.width, "each part of {...} needs a type"), false)
    joined, width = binary("bit_or", binary("shift_left", unsigned, constant(width)), joined), width + bits.width
  end
  return terms.wrap(joined, width, false)
end

---Only a product can be an operand again without a rounding, and only in a sum.
---@param name string
---@param x Term
---@param y Term
---@return Term
function Scope:float_operator(name, x, y)
  if name == "-" then return self:float_operator("+", x, self:primitive("negate", { y })) end
  if name == "+" and x.op == "product" then return self:primitive("fused", { x.args[1], x.args[2], y }) end
  for _, operand in ipairs { x, y } do
    self:check(not ({ plus = true, product = true, fused = true })[operand.op], "an operand of %s needs round()", name)
  end
  local primitive = ({ ["+"] = "plus", ["*"] = "product", ["/"] = "unscaled" })[name]
  return self:primitive(self:check(primitive, "%s is for integers", name), { x, y })
end

---@param name string
---@param x Term
---@param y Term
---@return Term
function Scope:operator(name, x, y)
  if name == "!=" then return binary("equal", self:operator("==", x, y), constant(0)) end
  if COMPARISONS[name] then
    local is_comparable = x.kind == y.kind and x.kind ~= "real" or x.kind == "float" and y.op == "constant"
    self:check(is_comparable, "%s compares two integers, or a float with a float or a number", name)
    if name:find ">" then x, y = y, x end
    return binary(COMPARISONS[name], x, y)
  end
  if x.kind ~= "integer" or y.kind ~= "integer" then return self:float_operator(name, x, y) end
  if name == "&&" or name == "||" then x, y = self:truth(x), self:truth(y) end
  if name == "<<" or name == ">>" then
    self:check(y.low >= 0 and y.high < 128, "the count of %s is not bounded", name)
  end
  return binary(self:check(INTEGER_OPERATORS[name], "%s is for floats", name), x, y)
end

---@param name string
---@param x Term
---@return Term
function Scope:unary(name, x)
  if name == "!" then return binary("equal", self:integer(x), constant(0)) end
  if name == "~" then return binary("bit_xor", self:integer(x), constant(-1)) end
  if x.kind == "integer" then return binary("subtract", constant(0), x) end
  if x.op == "constant" then return terms.new("constant", {}, { kind = "real", value = -x.value }) end
  return self:primitive("negate", { x })
end

---A constant condition picks its side before that is expanded, so a function can call itself.
---@param syntax Syntax
---@return Term
function Scope:choice(syntax)
  local condition = self:integer(self:term(syntax[1]))
  if condition.op == "constant" then return self:term(syntax[condition.value ~= 0 and 2 or 3]) end
  local x, y = self:term(syntax[2]), self:term(syntax[3])
  if x.kind ~= y.kind or x.format ~= y.format then x, y = self:real(x), self:real(y) end
  return terms.choose(condition, x, y)
end

---@param syntax Syntax
---@return Term  the sum over the elements of a
function Scope:sum(syntax)
  local total, outer = constant(0), self.index
  self:use "sum"
  for index = 0, self.sources.a.count - 1 do
    self.index = index
    total = binary("add", self:integer(self:term(syntax)), total)
  end
  self.index = outer
  return total
end

---@type table<string, fun(self: Scope, x: Term, y: Term): Term>
local BUILT_IN = {
  bits = Scope.bits,
  as_f32 = function(self, x)
    return terms.new("as_float", { terms.wrap(self:integer(x), 32, false) }, { kind = "float", format = "f32" })
  end,
  convert = Scope.convert,
  pack = function(self, low, high) return self:join { self:stored(high), self:stored(low) } end,
  saturate = function(self, x)
    return terms.saturate(self:integer(x), self.result.bits, self.result.element == "signed")
  end,
  overflows = function(self, x)
    return terms.overflows(self:integer(x), self.result.bits, self.result.element == "signed")
  end,
}

---Adds a function to the formula's glossary.
---@param name string
function Scope:use(name)
  local entry = self.functions.definitions[name] or self.functions.primitives[name]
  local text = self:check(entry, "%s is not defined", name).text
  for _, known in ipairs(self.used) do
    if known == text then return end
  end
  table.insert(self.used, text)
end

---@param name string
---@param args Term[]
---@return Term
function Scope:call(name, args)
  local bits, is_signed = integer_type(name)
  if bits then return terms.wrap(self:integer(args[1]), bits, is_signed) end
  if (name == "min" or name == "max") and args[1].kind == "integer" then
    return binary(name == "min" and "least" or "greatest", args[1], self:integer(args[2]))
  end
  self:use(name)
  if BUILT_IN[name] then return BUILT_IN[name](self, args[1], args[2]) end
  local definition = self.functions.definitions[name]
  if not definition then return self:primitive(name, args) end

  self:check(#args == #definition.parameters, "%s takes %d arguments", name, #definition.parameters)
  local outer = self.locals
  self.locals = {}
  for index, parameter in ipairs(definition.parameters) do self.locals[parameter] = args[index] end
  local term = self:term(definition.body)
  self.locals = outer
  return term
end

---@param syntax Syntax
---@return Term
function Scope:term(syntax)
  local kind, name = syntax.kind, syntax.name or ""
  if math.type(syntax.value) == "integer" then return constant(syntax.value --[[@as integer]]) end
  if kind == "number" then return terms.new("constant", {}, { kind = "real", value = syntax.value }) end
  if kind == "name" then return self:name(name) end
  if name == "?" then return self:choice(syntax) end
  if name == "sum" then return self:sum(syntax[1]) end

  if name == "dot" then
    return self:call(name, { self:whole(syntax[1].name), self:whole(syntax[2].name), self:term(syntax[3]) })
  end
  local args = {}
  for index, operand in ipairs(syntax) do args[index] = self:term(operand) end
  if kind == "join" then return self:join(args) end
  if kind == "call" then return self:call(name, args) end
  if kind == "index" then
    self:check(self.sources[name] and args[1].op == "constant", "expected a source and a constant index")
    return self:element(name, args[1].value --[[@as integer]])
  end
  return args[2] and self:operator(name, args[1], args[2]) or self:unary(name, args[1])
end

return Scope
