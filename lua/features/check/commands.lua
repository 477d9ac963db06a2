-- The checks at the prompt.
local command = require "shell.command"
local files = require "features.check.files"
local lazy = require "shell.lazy"
local options = require "features.check.options"
local wavesh = require "wavesh"

local findings_view = lazy "features.check.findings_view"

---@param checks shell.Checks
---@return table
local function list_rules(checks)
  local rules = wavesh.check_rules() --[[@as table[] ]]
  for _, rule in ipairs(rules) do rule.on = not checks.disabled[rule.name] end
  return { rules = rules }
end

---@param rules table[]
local function show_rules(rules)
  local rows = {}
  for index, rule in ipairs(rules) do rows[index] = { rule.name, rule.on and rule.severity or "off", rule.summary } end
  wavesh.tabular.write({ { key = 1 }, { key = 2 }, { key = 3 } }, rows, { header = false })
end

---@param shell shell.Shell
---@param on boolean
---@param lists string[][] of the names of rules; none for all the checks
---@return shell.Result?
local function switch(shell, on, lists)
  local checks, names = shell.checks, {}
  if #lists == 0 then checks.on = on end
  for _, list in ipairs(lists) do wavesh.list.extend(names, list) end
  for _, name in ipairs(names) do checks.disabled[name] = not on or nil end
  if on and #names > 0 and shell.debugger then
    return { notes = { "a rule that was off when `debug` started stays off until the next `debug`" } }
  end
end

command {
  name = "checks",
  group = "Debug",
  summary = "List what the checks have found, or turn them on or off",
  help = "The checks find what hardware gets wrong without a word: a register used before its load was waited for, "
    .. "too few wait states, LDS shared between waves with no barrier, and a value that nothing wrote reaching an "
    .. "address, a branch or global memory. A register that you assign counts as written. In a kernel they also find "
    .. "a register past those that its descriptor allocates.\n\n"
    .. "Each finding names its rule in brackets. With the names of rules, on and off apply to those alone.",
  args = {
    { name = "state", choices = { "on", "off" }, optional = true },
    { name = "rule", type = options.rules, many = true, optional = true, complete = options.rule_names },
  },
  options = { { name = "rules", summary = "List the rules" } },
  example = { "checks", "checks off", "checks off wait-states", "checks --rules" },
  replayed = true,
  run = function(shell, args)
    local checks, debugger = assert(shell.wave and shell.checks), shell.debugger -- the first wave brings the settings
    local switched = args.state and switch(shell, args.state == "on", args.rule)
    if args.rules then return list_rules(checks) end
    if args.state then return switched end
    local source = assert(debugger and debugger.session or checks.monitor)
    local found = findings_view.without(source:findings(), checks.disabled)
    return {
      on = checks.on,
      findings = wavesh.findings.fold(found),
      warnings = findings_view.warnings(found, debugger and debugger.module),
    }
  end,
  show = function(result)
    if result.rules then return show_rules(result.rules) end
    if not result.findings then return end
    local found = #result.findings == 0 and "nothing" or findings_view.tally(wavesh.findings.count(result.findings))
    print(("The checks are %s, and have found %s."):format(result.on and "on" or "off", found))
  end,
}

command {
  name = "check",
  group = "Debug",
  summary = "Check every path of a file for missing waits and hazards",
  help = files.HELP .. " Without one, it checks what `debug` has loaded.",
  args = { { name = "files", type = "file", many = true, optional = true } },
  options = files.OPTIONS,
  example = { "check examples/reduction.s", "check --graph examples/reduction.s" },
  failure = files.FAILURE,
  run = files.run,
  show = files.show,
}
