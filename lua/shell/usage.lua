-- How a command is written, as help and error messages tell it from the command's record.
local wavesh = require "wavesh"

local usage = {}

---@param option shell.Parameter
---@return boolean
function usage.is_flag(option) return not option.type and not option.choices end

---@param parameter shell.Parameter
---@return string
local function value_name(parameter)
  return parameter.choices and #parameter.choices <= 3 and table.concat(parameter.choices, "|")
    or parameter.name:upper()
end

---"[COUNT]", "FILE..." and the like.
---@param parameter shell.Parameter
---@return string
function usage.argument(parameter)
  local name = value_name(parameter) .. (parameter.many and "..." or "")
  return (parameter.optional or parameter.default ~= nil) and "[" .. name .. "]" or name
end

---@param record shell.Command
---@return string
function usage.line(record)
  local parts = { record.name, record.options and "[OPTION...]" }
  for _, parameter in ipairs(record.args or {}) do parts[#parts + 1] = usage.argument(parameter) end
  return record.usage or table.concat(parts, " ")
end

---@class shell.ParameterHelp
---@field usage string
---@field summary? string

---@param parameter shell.Parameter
---@param spelling string
---@return shell.ParameterHelp
local function describe_parameter(parameter, spelling)
  local details, default = {}, parameter.default
  if parameter.choices and #parameter.choices > 3 then details[1] = wavesh.text.series(parameter.choices) end
  if default and type(default) ~= "table" then details[#details + 1] = ("%s unless given"):format(default) end
  local detail = details[1] and ("(%s)"):format(table.concat(details, "; "))
  local summary = parameter.summary and detail and parameter.summary .. " " .. detail or parameter.summary or detail
  return { usage = spelling, summary = summary }
end

---@param option shell.Parameter
---@return string
local function option_usage(option)
  local names = (option.short and "-" .. option.short .. ", " or "    ") .. "--" .. option.name
  if usage.is_flag(option) then return names end
  return names .. " " .. (option.value or value_name(option))
end

---@class shell.CommandHelp
---@field name string
---@field group string
---@field usage string
---@field summary string
---@field aliases? string[]
---@field help? string
---@field examples string[]
---@field arguments shell.ParameterHelp[] those that have a summary
---@field options shell.ParameterHelp[]

---@param record shell.Command
---@return shell.CommandHelp
function usage.describe(record)
  local described = {
    name = record.name,
    group = record.group or "Yours",
    usage = usage.line(record),
    summary = record.summary or "",
    aliases = record.aliases,
    help = record.help,
    examples = type(record.example) == "table" and record.example or { record.example },
    arguments = {},
    options = {},
  }
  for _, parameter in ipairs(record.args or {}) do
    if parameter.summary then
      table.insert(described.arguments, describe_parameter(parameter, value_name(parameter)))
    end
  end
  for index, option in ipairs(record.options or {}) do
    described.options[index] = describe_parameter(option, option_usage(option))
  end
  return described
end

return usage
