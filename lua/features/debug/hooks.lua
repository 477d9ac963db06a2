-- The checks at the prompt, and keeping them and a debug session in step with `undo`, `reset` and `target`.
local lazy = require "shell.lazy"

local findings_view = lazy "features.check.findings_view"

---@class shell.Checks
---@field on boolean whether findings are shown
---@field disabled table<string, boolean> the rules whose findings are not
---@field shown integer how many findings have been
---@field monitor? wavesh.Monitor of the shell's own wave

---@class shell.Shell
---@field checks shell.Checks
---@field debugger? shell.Debugger
---@field launched integer[] the addresses of the buffers that `debug` has made

---@param shell shell.Shell
---@param wave wavesh.Wave
local function watch_wave(shell, wave)
  shell.checks.monitor, shell.checks.shown = wave:monitor { checks = true, statistics = true }, 0
  shell.launched = {}
  if shell.debugger then shell.debugger, shell.label = nil, nil end
end

---@param shell shell.Shell
---@param result shell.Result
local function add_findings(shell, result)
  if shell.debugger then return shell.debugger:executed(result) end
  local checks = shell.checks
  local findings = checks.monitor:findings()
  local added = #findings > checks.shown and findings_view.add_new(result, checks, findings, checks.shown)
  if added and checks.shown == 0 and shell.interactive then
    table.insert(result.notes, "if you are asking only about values, checks off stops such warnings")
  end
  checks.shown = #findings
end

---@param shell shell.Shell
---@return fun()
local function snapshot(shell)
  local checks, debugger, launched = shell.checks, shell.debugger, shell.launched
  local monitor, shown = checks.monitor, checks.shown
  local state, rewind = monitor:save(), debugger and debugger:snapshot()
  return function()
    if rewind then rewind() end
    monitor:restore(state)
    checks.monitor, checks.shown = monitor, shown
    shell.debugger, shell.launched = debugger, launched
  end
end

---@param shell shell.Shell
return function(shell)
  shell.checks = { on = true, disabled = {}, shown = 0 }
  shell:on("wave", watch_wave)
  shell:on("executed", add_findings)
  shell:on("snapshot", snapshot)
end
