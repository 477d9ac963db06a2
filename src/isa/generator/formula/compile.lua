-- Checks a formula against a signature, and turns its assignments into terms.
local Scope = require "formula.scope"
local parse = require "formula.parse"
local reader = require "reader"
local terms = require "formula.terms"
local check = reader.check

---@class Assignment
---@field place string  d, carry, scc, exec or jump
---@field low integer  where its bits go in a result of more than 64 bits
---@field term Term
---@field text string

---@class Formula
---@field text string
---@field assignments Assignment[]
---@field sources table<string, Contents>  as the formula sees them
---@field result Contents
---@field destination_width integer  which can be more than the result fills
---@field is_scalar boolean  it belongs to the scalar ALU
---@field is_packed boolean  it runs once for each half
---@field is_elementwise boolean  it gives each of several elements
---@field glossary string[]
---@field loop? string  the name of its hand-written loops
---@field with_clamp? Formula  what it is when the clamp bit saturates its result

local LETTERS = { src0 = "a", src1 = "b", src2 = "c" }
local MIXED_SOURCE = { element = "f32", is_float = true, bits = 32, count = 1, width = 32 }
local TRUTH = { element = "unsigned", is_float = false, bits = 1, count = 1, width = 1 }

-- Names other than the sources, with their widths. The last three are fields of the instruction.
local VECTOR_INPUTS = { lane = 6, vcc = 1, clamp = 1, bitop3 = 8, neg = 3, op_sel = 4 }
local SCALAR_INPUTS = { scc = 1, vcc = 64, exec = 64 }

---@param name string
---@param width integer
---@return Term
local function input(name, width)
  local low, high = terms.range(width, false)
  return terms.new("input", {}, { kind = "integer", value = name, width = width, low = low, high = high })
end

---@param operands Operand[]
---@param is_mixed boolean
---@return table<string, Contents> sources
---@return Contents result
---@return boolean is_packed
local function contents_of(operands, is_mixed)
  local sources, result, is_packed = {}, TRUTH, #operands > 0
  for _, operand in ipairs(operands) do
    if LETTERS[operand.role] then sources[LETTERS[operand.role]] = is_mixed and MIXED_SOURCE or operand.contents end
    if operand.role == "dst" then result = operand.contents end
    is_packed = is_packed and operand.contents.is_pair and operand.contents.bits == result.bits
  end
  if not is_packed then return sources, result, false end
  local half = { count = 1, width = result.bits }
  for letter, source in pairs(sources) do sources[letter] = reader.copy(source, half) end
  return sources, reader.copy(result, half), true
end

---@param scope Scope
---@param formula Formula
---@param syntax Syntax
---@param saturates boolean
---@return Term[]  the bits of each element, or of all together if they fit 64 bits
local function result_terms(scope, formula, syntax, saturates)
  local result, elements = scope.result, {}
  if syntax.name == "pack" then return { scope:term(syntax) } end
  formula.is_elementwise = result.count > 1
  for index = 0, result.count - 1 do
    scope.index = formula.is_elementwise and index or nil
    local term = scope:term(syntax)
    elements[index + 1] = scope:stored(saturates and scope:call("saturate", { term }) or term)
  end
  if result.width > 64 then return elements end
  local highest_first = {}
  for index, element in ipairs(elements) do highest_first[#elements + 1 - index] = element end
  return { scope:join(highest_first) }
end

---@param text string
---@param result Contents
---@return string  with a conversion to a float named after its format
local function naming_format(text, result)
  return result.is_float and text:gsub("%f[%w]convert%(", result.element .. "(") or text
end

---@param scope Scope
---@param formula Formula
---@param statement string
---@param saturates boolean
local function assign(scope, formula, statement, saturates)
  local place, text = statement:match "^%s*(%l+) = (.*)"
  local syntax = parse(check(text, scope.line, "expected NAME = EXPRESSION"), scope.line)
  local values
  if place == "d" then
    values = result_terms(scope, formula, syntax, saturates)
  elseif place == "exec" and formula.is_scalar then
    values = { terms.wrap(scope:integer(scope:term(syntax)), scope.result.width, false) }
  else
    local is_scalar_flag = formula.is_scalar and (place == "scc" or place == "jump")
    check(place == "carry" or is_scalar_flag, scope.line, "cannot set %s", place)
    values = { scope:truth(scope:term(syntax)) }
  end
  scope.inputs[place] = values[1]
  local shown = naming_format(text, scope.result)
  for index, term in ipairs(values) do
    local low = (index - 1) * scope.result.bits
    table.insert(formula.assignments, { place = place, low = low, term = term, text = shown })
  end
  formula.text = ("%s%s%s = %s"):format(formula.text, formula.text == "" and "" or "; ", place, shown)
end

---@param formula Formula
---@param operands Operand[]
---@param line Line
local function check_outputs(formula, operands, line)
  local assigned, has = {}, {}
  for _, assignment in ipairs(formula.assignments) do assigned[assignment.place] = true end
  for _, operand in ipairs(operands) do has[operand.role] = true end
  check(assigned.d == has.dst, line, "the formula must set d exactly if there is a destination")
  check(assigned.carry == has.dst2, line, "the formula must set carry exactly if there is a second destination")
end

---@param text string
---@param variant Variant
---@param traits TraitValues
---@param functions Functions
---@param saturates? boolean
---@return Formula
local function compile(text, variant, traits, functions, saturates)
  local sources, result, is_packed = contents_of(variant.operands, traits.mix == true)
  local is_scalar = variant.opcode.group == "salu"
  local formula = {
    text = "", assignments = {}, glossary = {}, sources = sources, result = result,
    is_scalar = is_scalar, is_packed = is_packed, is_elementwise = false,
    destination_width = result == TRUTH and 0 or 32 * variant.operands[1].dwords[1],
  }
  local inputs = {}
  for name, width in pairs(is_scalar and SCALAR_INPUTS or VECTOR_INPUTS) do inputs[name] = input(name, width) end
  if is_scalar and result ~= TRUTH then
    inputs.d, inputs.exec = input("d", result.width), input("exec", result.width)
  end
  local scope = setmetatable({
    functions = functions, line = variant.line, sources = sources, result = result, inputs = inputs, locals = {},
    used = formula.glossary,
  }, Scope)
  for statement in text:gmatch "[^;]+" do assign(scope, formula, statement, saturates == true) end
  check_outputs(formula, variant.operands, variant.line)
  for index, entry in ipairs(formula.glossary) do formula.glossary[index] = naming_format(entry, result) end
  if traits.saturates and not saturates then formula.with_clamp = compile(text, variant, traits, functions, true) end
  return formula
end

return compile
