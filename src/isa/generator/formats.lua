-- Reads the format files into statements, with parts expanded. src/isa/README.md describes the language.
local condition = require "condition"
local reader = require "reader"
local traits = require "traits"
local check = reader.check

---@class Statement
---@field verb string  "field" for a line that starts with a bit range
---@field arguments string[]
---@field condition Condition
---@field needs Condition  for a modifier to be legal
---@field line Line
---@field shift integer  added to bit numbers

---@class Format
---@field name string
---@field bits integer
---@field condition Condition
---@field statements Statement[]
---@field line Line
---@field spaces table<string, boolean>  those that it may take opcodes from
---@field asks string[]  the facts that its conditions mention

---@class Formats
---@field list Format[]
---@field traits table<string, Trait>
---@field defaults Statement[]
---@field fields table<string, boolean>
---@field kinds table<string, boolean>
---@field permissions table<string, boolean>

---@param line Line
---@return Statement
local function statement_of(line)
  local clauses, needs = condition.take(line.words, "if"), condition.take(line.words, "needs")
  local verb = line.words[1]:find "^%d" and "field" or table.remove(line.words, 1)
  return { verb = verb, arguments = line.words, condition = clauses, needs = needs, line = line, shift = 0 }
end

---@param statements Statement[]
---@param parts table<string, Statement[]>
---@return Statement[]
local function expand(statements, parts)
  local expanded = {}
  for _, statement in ipairs(statements) do
    if statement.verb == "use" then
      local name, shift = statement.arguments[1], tonumber(statement.arguments[2] or 0)
      for _, inner in ipairs(expand(check(parts[name], statement.line, "there is no part %s", name), parts)) do
        local clauses = condition.both(statement.condition, inner.condition)
        expanded[#expanded + 1] = reader.copy(inner, { condition = clauses, shift = inner.shift + shift })
      end
    else
      expanded[#expanded + 1] = statement
    end
  end
  return expanded
end

---Notes the names that a format introduces, and the facts that it depends on.
---@param formats Formats
---@param format Format
local function index_format(formats, format)
  local asks = {}
  local function ask(fact) asks[fact] = true end
  condition.each_fact(format.condition, ask)
  for _, statement in ipairs(format.statements) do
    local verb, arguments = statement.verb, statement.arguments
    condition.each_fact(condition.both(statement.condition, statement.needs), ask)
    if verb == "field" and not arguments[2]:find "^=" then formats.fields[arguments[2]] = true end
    if verb == "operand" or verb == "modifier" or verb == "meaning" then formats.kinds[arguments[2]] = true end
    if verb == "rule" then formats.kinds[arguments[1]] = true end
    for _, word in ipairs(arguments) do
      if verb == "opcodes" then format.spaces[word:match "[^+]*"] = true end
      if verb == "allow" or verb == "deny" then formats.permissions[word] = true end
    end
  end
  format.asks = reader.sorted_keys(asks)
end

---@param files string[]
---@return Formats
return function(files)
  local formats = { list = {}, traits = {}, defaults = {}, fields = {}, kinds = {}, permissions = {} }
  local parts = {}
  for _, path in ipairs(files) do
    local block
    for _, line in ipairs(reader.lines(path)) do
      local statement = statement_of(line)
      local name = statement.arguments[1]
      if line.indented then
        table.insert(check(block, line, "an indented line belongs to a format or a part"), statement)
      elseif statement.verb == "format" then
        block = {}
        local bits = check(tonumber(statement.arguments[2]), line, "expected format NAME BITS")
        table.insert(formats.list,
          { name = name, bits = bits, condition = statement.condition, statements = block, line = line, spaces = {} })
      elseif statement.verb == "part" then
        check(not parts[name], line, "there is already a part %s", name)
        block = {}
        parts[name] = block
      elseif statement.verb == "trait" or statement.verb == "behaviour" then
        formats.traits[name] = traits.declare(line, formats.traits, statement.verb == "behaviour")
      else
        check(statement.verb == "default", line, "expected format, part, trait or default")
        table.insert(formats.defaults, statement)
      end
    end
  end
  for _, format in ipairs(formats.list) do
    format.statements = expand(format.statements, parts)
    index_format(formats, format)
  end
  formats.kinds.omit = nil
  return formats
end
