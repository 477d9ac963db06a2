-- A formula as C that computes it a column at a time: see src/emu/valu/columns/column.h. Each primitive is a call,
-- and each run of integer terms between them is a loop, which formulas share.
local Code = require "formula.c_code"
local terms = require "formula.terms"

---@class Loops  those written so far
---@field names table<string, string>  by their text
---@field definitions string[]

---@class ColumnCall
---@field callee string
---@field result? Column
---@field args (Column|string|number)[]

---@class Column
---@field array "bits"|"reals"
---@field index? integer
---@field last_use? ColumnCall

---@class Columns  the calls for one formula
---@field formula Formula
---@field loops Loops
---@field calls ColumnCall[]
---@field known table<string, Column>  by term and width
---@field is_kept table<Term, boolean>  whether the term has a column, rather than being part of another's loop
local Columns = {}
Columns.__index = Columns

local SOURCES = { a = 0, b = 1, c = 2 }
local CONTROL = "rules.control"
local INPUTS = {
  clamp = "rules.clamp", bitop3 = CONTROL, neg = CONTROL, op_sel = CONTROL,
  lane = "first + (uint32_t)i", vcc = "(vcc & wsh_lane_bit[i]) != 0",
}
local LOOP = [[
OUT_OF_LINE void NAME(const wsh_batch *batch, wsh_column *out%s) {
    WSH_UNUSED const wsh_lane_rules rules = batch->op->rules;
    WSH_UNUSED const uint32_t first = batch->first, vcc = batch->vcc;
    WSH_DOWN_COLUMN_ROLLED { %s %s; }
}]]

---@param term Term
---@return boolean  whether a call gives it, rather than a loop
local function is_given(term)
  return term.kind == "real" or not terms.is_pure(term) or term.op == "input" and SOURCES[term.value] ~= nil
end

---@param term Term
---@return integer
local function bits_of(term)
  if term.kind == "integer" then return terms.bits(term) end
  return tonumber(term.format:match "%d+") --[[@as integer]]
end

---@param term Term
---@return Term  the same bits, without the steps that only give them another type
local function bare(term)
  local arg = term.args[1]
  local is_whole = term.op == "low_bits" and arg.low >= 0 and terms.bits(arg) <= term.width
  if is_whole or term.op == "as_float" or term.op == "bits" then return bare(arg) end
  return term
end

---A term that two loops need is computed once, before them.
---@param order Term[]  each after its operands
---@param results Term[]
---@return table<Term, boolean>
local function kept_terms(order, results)
  local loop_of, is_kept = {}, {}
  for _, term in ipairs(results) do loop_of[term] = term end
  for index = #order, 1, -1 do
    local term = order[index]
    is_kept[term] = is_given(term) or loop_of[term] == term and #term.args > 0 and bits_of(term) <= 64
    for _, arg in ipairs(term.args) do
      local is_shared = is_given(term) or loop_of[arg] and loop_of[arg] ~= loop_of[term]
      loop_of[arg] = is_shared and arg or loop_of[term]
    end
  end
  return is_kept
end

---@param callee string
---@param array? "bits"|"reals"  of its result
---@param args (Column|string|number)[]
---@return Column?
function Columns:call(callee, array, args)
  local call = { callee = callee, result = array and { array = array }, args = args }
  for _, arg in ipairs(args) do
    if type(arg) == "table" then arg.last_use = call end
  end
  table.insert(self.calls, call)
  return call.result
end

---@param code Code
---@param term Term
---@param width integer
---@return string  a statement that puts the term in `out`
local function store_of(code, term, width)
  if width == 64 and term.op == "shift_right" and term.low >= 0 and term.args[2].op == "constant" then
    return ("out->low[i] = %s; out->high[i] = %s"):format(code:word(term, 0), code:word(term, 32))
  end
  local value = term.kind == "integer" and code:low_bits(term, width) or code:argument(term)
  return (width == 64 and "wsh_column_set(out, i, %s)" or "out->low[i] = %s"):format(value)
end

---@param term Term  an integer or a float
---@param width integer
---@return Column
function Columns:loop(term, width)
  local code, args, names, parameters = Code.new(INPUTS, true), {}, {}, ""
  function code.given(part, low)
    if not self.is_kept[part] or part == term and bits_of(term) > width - 32 then return nil end
    local column = self:column(part)
    if not names[column] then
      args[#args + 1] = column
      names[column] = "x" .. #args
      parameters = ("%s, wsh_bits_in %s"):format(parameters, names[column])
    end
    if low == 32 then return ("%s->high[i]"):format(names[column]) end
    return (not low and bits_of(bare(part)) > 32 and "wsh_column_at(%s, i)" or "%s->low[i]"):format(names[column])
  end
  local store = store_of(code, term, width)
  local text, loops = LOOP:format(parameters, code:text(), store), self.loops
  if not loops.names[text] then
    loops.names[text] = "loop_" .. #loops.definitions
    table.insert(loops.definitions, (text:gsub("NAME", loops.names[text])))
  end
  return self:call(loops.names[text], "bits", args) --[[@as Column]]
end

---@param term Term  one that is given
---@return Column?
function Columns:given(term)
  if term.op == "input" then
    return self:call("get", "bits", { SOURCES[term.value], self.formula.sources[term.value].width })
  end
  if term.op == "field" then
    return self:call("get_field", "bits", { term.args[1].value, term.args[2].value, term.args[3].value })
  end
  ---@type (Column|string)[]
  local args = { term.op == "constant" and Code.new({}):host_float(term) or nil }
  for index, arg in ipairs(term.args) do
    local is_wide = term.primitive and term.primitive.parameters[index]:find "^[ui]64"
    args[index] = arg.kind == "format" and "WSH_AS_" .. arg.value or self:column(arg, is_wide and 64)
  end
  return self:call(("WSH_COLUMN(%s)"):format(term.op), term.kind == "real" and "reals" or "bits", args)
end

---@param term Term
---@param width? integer  64 to have all those bits even of a narrower integer
---@return Column
function Columns:column(term, width)
  term = bare(term)
  local is_widened = width == 64 and bits_of(term) <= 32
  local key = term.id .. (is_widened and " widened" or "")
  if not self.known[key] then
    local is_wide = is_widened or term.kind ~= "real" and bits_of(term) > 32
    self.known[key] = is_given(term) and not is_widened and self:given(term) or self:loop(term, is_wide and 64 or 32)
  end
  return self.known[key]
end

---A column's place is free again after its last use.
---@return string
function Columns:text()
  local holders, statements = { bits = {}, reals = {} }, {}
  for _, call in ipairs(self.calls) do
    local result, texts = call.result, { "batch" }
    if result then
      local places = holders[result.array]
      result.index = 0
      while places[result.index + 1] do result.index = result.index + 1 end
      places[result.index + 1] = result
      texts[2] = ("&%s[%d]"):format(result.array, result.index)
    end
    for _, arg in ipairs(call.args) do
      local is_column = type(arg) == "table"
      texts[#texts + 1] = is_column and ("&%s[%d]"):format(arg.array, arg.index) or tostring(arg)
      if is_column and arg.last_use == call then holders[arg.array][arg.index + 1] = false end
    end
    statements[#statements + 1] = ("%s(%s);"):format(call.callee, table.concat(texts, ", "))
  end
  if #holders.reals > 0 then table.insert(statements, 1, ("wsh_real_column reals[%d];"):format(#holders.reals)) end
  table.insert(statements, 1, ("wsh_column bits[%d];"):format(#holders.bits))
  return ("static void NAME(wsh_batch *batch) { %s }"):format(table.concat(statements, " "))
end

---@param formula Formula
---@param order Term[]  its terms, each after its operands
---@param loops Loops
---@return string  a definition, with NAME for its name
return function(formula, order, loops)
  local results = {}
  for index, assignment in ipairs(formula.assignments) do results[index] = assignment.term end
  local is_kept = kept_terms(order, results)
  local columns = setmetatable({ formula = formula, loops = loops, calls = {}, known = {}, is_kept = is_kept }, Columns)
  local width = formula.result.width > 64 and formula.result.bits or formula.result.width
  for _, assignment in ipairs(formula.assignments) do
    if assignment.place == "carry" then
      columns:call("put_carry", nil, { columns:column(assignment.term) })
    else
      columns:call("put", nil, { columns:column(assignment.term, width), assignment.low, width })
    end
  end
  return columns:text()
end
