-- The C that runs formulas: for one lane, for all lanes at once, by columns, and as a scalar instruction.
local Code = require "formula.c_code"
local emit_columns = require "formula.emit_columns"
local output = require "output"
local reader = require "reader"
local terms = require "formula.terms"

local emit = {}

---@param term Term
---@param visit fun(term: Term)
---@param seen table<Term, boolean>
local function walk(term, visit, seen)
  if seen[term] then return end
  seen[term] = true
  for _, arg in ipairs(term.args) do walk(arg, visit, seen) end
  visit(term)
end

---Visits each term once, after its operands.
---@param formula Formula
---@param visit fun(term: Term)
function emit.each_term(formula, visit)
  local seen = {}
  for _, assignment in ipairs(formula.assignments) do walk(assignment.term, visit, seen) end
end

---@param formula Formula
---@return boolean  whether it needs nothing of the floating-point unit, nor an operand of more than 64 bits
local function is_plain(formula)
  local plain = formula.result.width <= 64
  emit.each_term(formula, function(term) plain = plain and terms.is_pure(term) end)
  return plain
end

---@param formula Formula
---@return boolean
local function is_integer(formula)
  for _, source in pairs(formula.sources) do
    if source.is_float then return false end
  end
  return not formula.result.is_float
end

---@param letter_format string  makes a source's expression from its letter
---@param others table<string, string>
---@return table<string, string>
local function vector_inputs(letter_format, others)
  local field = "rules->control"
  local inputs = { clamp = "rules->clamp", bitop3 = field, neg = field, op_sel = field }
  for letter in ("abc"):gmatch "." do inputs[letter] = letter_format:format(letter) end
  return reader.copy(inputs, others)
end

local LANE_INPUTS = vector_inputs("lane->%s", { lane = "lane->index", vcc = "wsh_lane_vcc(lane)" })
local LOOP_INPUTS = vector_inputs("%s", { lane = "lane_id" })

---@param formula Formula
---@return string?
local function lane_function(formula)
  if formula.is_scalar and is_integer(formula) then return nil end
  local code, ends, result = Code.new(LANE_INPUTS), {}, "0"
  for _, assignment in ipairs(formula.assignments) do
    local value = code:low_bits(assignment.term, 64)
    if assignment.place == "carry" then
      ends[#ends + 1] = ("lane->carry = %s;"):format(value)
    elseif formula.result.width > 64 then
      ends[#ends + 1] = ("wsh_lane_put(lane, %d, %s);"):format(assignment.low, value)
    else
      result = value
    end
  end
  local head = "static uint64_t NAME(wsh_lane *lane) { WSH_UNUSED const wsh_lane_rules *rules = lane->rules;"
  return ("%s %s %s return %s; }"):format(head, code:text(), table.concat(ends, " "), result)
end

---@param contents Contents
---@return string  a type of loop.h
local function loop_type(contents)
  if contents.width == 1 then return "u32" end
  return contents.width <= 16 and "u16" or contents.width <= 32 and "u32" or "u64"
end

---@param term Term
---@return string
local function loop_expression(term)
  local code = Code.new(LOOP_INPUTS, true)
  local value = code:exact(term)
  return ("({ %s %s; })"):format(code:text(), value)
end

---@param formula Formula
---@return string?
local function loop(formula)
  if formula.is_scalar or formula.loop or not is_plain(formula) then return nil end
  local is_compare = formula.result.width == 1
  local types = { is_compare and "mask" or loop_type(formula.result) }
  for letter in ("abc"):gmatch "." do
    types[#types + 1] = loop_type(formula.sources[letter] or formula.sources.a)
  end
  local head = ("NAME, (%s), %s"):format(table.concat(types, ", "), loop_expression(formula.assignments[1].term))
  local carry = formula.assignments[2]
  if not (is_compare or carry) then return ("PLAIN_LOOP(%s)"):format(head) end
  return ("LOOP(%s, %s)"):format(head, carry and loop_expression(carry.term) or "d")
end

local SCALAR_WRITES = {
  d = "wsh_salu_put(wave, wsh_salu(op)->destination, WIDTH, %s);",
  exec = "wsh_salu_put(wave, WSH_SLOT_EXEC, WIDTH, %s);",
  scc = "wave->scc = %s;",
  jump = "if (%s) return wsh_salu_jump(wave, wsh_salu(op)->branch_target);",
}

---@param formula Formula
---@return string?
local function scalar_runner(formula)
  if not (formula.is_scalar and is_integer(formula)) then return nil end
  local is_branch = formula.assignments[1].place == "jump"
  local inputs = {
    scc = "wave->scc",
    vcc = "wsh_get_mask(wave, WSH_SLOT_VCC)",
    exec = is_branch and "wsh_exec(wave)" or "wsh_salu_get(wave, WSH_SLOT_EXEC, WIDTH)",
    d = "wsh_salu_get(wave, wsh_salu(op)->old_destination.slot, WIDTH)",
  }
  for letter, source in pairs(formula.sources) do
    local read = ("wsh_salu_%s(wave, op, %d)"):format(source.width == 64 and "pair" or "word", ("abc"):find(letter) - 1)
    inputs[letter] = source.width == 16 and "(uint16_t)" .. read or read
  end
  local code, writes = Code.new(inputs), {}
  for _, assignment in ipairs(formula.assignments) do -- d is written last, which shows where it is EXEC
    table.insert(writes, assignment.place == "d" and #writes + 1 or 1,
      SCALAR_WRITES[assignment.place]:format(code:exact(assignment.term)))
  end
  local body = ("%s %s"):format(code:text(), table.concat(writes, " ")):gsub("WIDTH", formula.destination_width)
  return ("static wsh_flow NAME(wsh_wave *wave, const wsh_op *op) { %s return WSH_FLOW_NEXT; }"):format(body)
end

---@param formulas Formula[]
---@param make fun(formula: Formula): string?  a definition, with NAME for its name
---@param declaration string  of the array that has them by formula
---@return string[]
local function definitions(formulas, make, declaration)
  local parts, names, array = {}, {}, output.array(declaration)
  array:append "NULL"
  for _, formula in ipairs(formulas) do
    local text = make(formula)
    if text and not names[text] then
      names[text] = "formula_" .. #array.rows
      parts[#parts + 1] = ("// %s\n%s"):format(formula.text, (text:gsub("NAME", names[text], 1)))
    end
    array:append(names[text] or "NULL")
  end
  parts[#parts + 1] = array:text():gsub("^const ", "")
  return parts
end

---A compare's loop leaves no lane, and nor does one that is generated.
---@param formulas Formula[]
---@return string[]
local function column_definitions(formulas)
  local loops = { names = {}, definitions = {} }
  local parts = definitions(formulas, function(formula)
    if formula.is_scalar or formula.result.width == 1 or not formula.loop and is_plain(formula) then return nil end
    local order = {}
    emit.each_term(formula, function(term) order[#order + 1] = term end)
    return emit_columns(formula, order, loops)
  end, "column_formula *const column_formulas")
  table.insert(parts, 1, table.concat(loops.definitions, "\n"))
  parts[#parts] = "static " .. parts[#parts]
  return parts
end

---@param formulas Formula[]
---@return table<string, string[]>  the parts of each file, by its name
function emit.files(formulas)
  return {
    ["formula_lanes.inc"] = definitions(formulas, lane_function, "wsh_lane_function *const wsh_formula_lanes"),
    ["formula_loops.inc"] = definitions(formulas, loop, "wsh_lane_loop *const WSH_PER_HOST(wsh_formula_loops)"),
    ["formula_columns.inc"] = column_definitions(formulas),
    ["formula_scalars.inc"] = definitions(formulas, scalar_runner, "wsh_runner *const wsh_formula_scalars"),
  }
end

return emit
