-- The option that turns rules off, for each command that runs the checks.
local wavesh = require "wavesh"

local options = {}

---@return string[]
function options.rule_names() return wavesh.list.pluck(wavesh.check_rules(), "name") end

---@param word string names, separated by commas
---@return string[]
function options.rules(word)
  local names = {}
  for name in (word .. ","):gmatch "([^,]*)," do names[#names + 1] = wavesh.check_rule(name).name end
  return names
end

---@type shell.Parameter
options.DISABLE = {
  name = "disable",
  type = options.rules,
  many = true,
  value = "RULE[,RULE]",
  summary = "Turn off rules of the checks, by the names that findings give",
  complete = options.rule_names,
}

---@param shell shell.Shell
---@param args table
---@return string[] names of the rules that are off, at the prompt or by the option
function options.disabled(shell, args)
  local names = wavesh.list.sorted_keys(shell.checks and shell.checks.disabled or {})
  for _, list in ipairs(args.disable or {}) do wavesh.list.extend(names, list) end
  return names
end

return options
