-- Reads functions.txt: the functions that formulas can call.
local parse = require "formula.parse"
local reader = require "reader"
local check = reader.check

---@class Primitive  a function that is written in C
---@field name string
---@field result string  "real", "float", or an integer type such as u32
---@field parameters string[]
---@field text string  for `info`; empty for one that only stands behind an operator

---@class Definition
---@field parameters string[]
---@field body Syntax
---@field text string
---@field line Line

---@class Functions
---@field primitives table<string, Primitive>
---@field definitions table<string, Definition>

---@param path string
---@return Functions
return function(path)
  local functions = { primitives = {}, definitions = {} }
  for _, line in ipairs(reader.lines(path)) do
    local text = table.concat(line.words, " ")
    local head, name, list, sign, rest = text:match "^(([%w_]+)%(?([^)=]*)%)?) (=?)(.*)"
    check(name and not functions.definitions[name] and not functions.primitives[name], line, "expected a new name")
    local parameters = {}
    for parameter in list:gmatch(sign == "=" and "[%w_]+" or ": (%w+)") do parameters[#parameters + 1] = parameter end
    if sign == "=" then
      functions.definitions[name] = { parameters = parameters, body = parse(rest, line), text = text, line = line }
    else
      local result = check(rest:match "^%-> (%w+)$", line, "expected = FORMULA or -> TYPE")
      local shown = line.description and ("%s is %s"):format(head:gsub(": %w+", ""), line.description)
      functions.primitives[name] = { name = name, result = result, parameters = parameters, text = shown or "" }
    end
  end
  return functions
end
