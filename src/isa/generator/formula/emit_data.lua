-- Formulas as data in C: see src/isa/formula.h.
local emit_code = require "formula.emit_code"
local output = require "output"
local reader = require "reader"
local terms = require "formula.terms"
local braces = output.braces

local FIELDS = { bitop3 = true, neg = true, op_sel = true }

---@param contents? Contents
---@param add_string fun(text: string?): integer
---@return string
local function contents_row(contents, add_string)
  if not contents then return "{0}" end
  local name = contents.count == 1 and contents.element or contents.element .. "x" .. contents.count
  local shown = contents.is_float and name or nil
  return braces("WSH_AS_" .. contents.element, contents.bits, contents.count, add_string(shown))
end

---@param term Term
---@return string
local function value_of(term)
  if term.op == "input" then return "WSH_PLACE_" .. term.value end
  if term.kind == "format" or term.op == "as_float" then return "WSH_AS_" .. (term.value or term.format) end
  local bits = term.kind == "real" and term.value and string.unpack("i8", string.pack("d", term.value))
  return ("0x%x"):format(bits or term.value or 0)
end

---@param names table<string, boolean>
---@return string
local function places_of(names)
  local flags = { "0" }
  for _, name in ipairs(reader.sorted_keys(names)) do flags[#flags + 1] = "1U << WSH_PLACE_" .. name end
  return table.concat(flags, " | ")
end

---@param formulas Formula[]
---@param add_string fun(text: string?): integer
---@return Array[] arrays
---@return string[] header  the enumerations that they use
return function(formulas, add_string)
  local rows, nodes = output.array "wsh_formula wsh_formulas", output.array "wsh_node wsh_nodes"
  local assignments = output.array "wsh_assignment wsh_assignments"
  local node_of, operations, loops, number_of = {}, {}, {}, {}
  for number, formula in ipairs(formulas) do number_of[formula] = number end

  ---@param term Term
  local function add_node(term)
    local args = { 0, 0, 0 }
    for index, arg in ipairs(term.args) do args[index] = node_of[arg] end
    local is_integer = term.kind == "integer"
    operations[term.op] = true
    node_of[term] = nodes:append(braces("WSH_NODE_" .. term.op, #term.args, is_integer and terms.bits(term) or 0,
      tostring(is_integer and term.low < 0), braces(table.unpack(args)), value_of(term)))
  end

  rows:append "{0}"
  for _, formula in ipairs(formulas) do
    local reads, writes, list, field = {}, {}, {}, "COUNT"
    emit_code.each_term(formula, function(term)
      if not node_of[term] then add_node(term) end
      if term.op ~= "input" then return end
      reads[term.value] = true
      if FIELDS[term.value] then field = tostring(term.value) end
    end)
    for index, each in ipairs(formula.assignments) do
      writes[each.place] = true
      list[index] = braces("WSH_PLACE_" .. each.place, each.low, node_of[each.term], add_string(each.text))
    end
    if formula.loop then loops[formula.loop] = true end
    local sources = {}
    for letter in ("abc"):gmatch "." do sources[#sources + 1] = contents_row(formula.sources[letter], add_string) end
    rows:append(braces(add_string(formula.text), add_string(table.concat(formula.glossary, "\\n")),
      braces(table.unpack(sources)), contents_row(formula.result, add_string), places_of(reads), places_of(writes),
      assignments:share(list), #list, number_of[formula.with_clamp] or 0, "WSH_FIELD_" .. field,
      "WSH_LOOP_" .. (formula.loop or "NONE"), tostring(formula.is_packed), tostring(formula.is_elementwise)))
  end
  assert(#nodes.rows < 1 << 16, "there are too many terms for wsh_node")
  local loop_names = { "NONE", table.unpack(reader.sorted_keys(loops)) }
  return { rows, nodes, assignments }, {
    output.enumeration("wsh_operation", "WSH_NODE_", reader.sorted_keys(operations), "WSH_NODE_COUNT"),
    output.enumeration("wsh_loop_name", "WSH_LOOP_", loop_names, "WSH_LOOP_COUNT"),
  }
end
