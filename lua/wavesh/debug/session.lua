-- Launches under the debugger: stopped at their start, or run to their end with checks, statistics or a hook.
local wavesh = require "wavesh"

---@class wavesh.session
local session = {}

---@param options wavesh.LaunchOptions
---@param keeps_history boolean unless the options say
---@return wavesh.SessionOptions
local function session_options(options, keeps_history)
  local history = options.history
  if history == nil then history = keeps_history end
  return {
    checks = options.checks,
    disable = options.disable,
    statistics = options.statistics,
    hook = options.hook,
    steps = options.steps,
    setup = options.setup,
    history = history ~= true and (history or 0) or nil,
  }
end

---@param module wavesh.Module
---@param name? string
---@param options wavesh.LaunchOptions
---@return wavesh.Session
function session.start(module, name, options)
  return module:dispatch(name, options):debug(session_options(options, true))
end

---Runs a dispatch to its end. What was found on the way is reported even if it fails.
---@param dispatch wavesh.Dispatch
---@param options wavesh.LaunchOptions
---@return wavesh.LaunchResult
function session.run(dispatch, options)
  local running <close> = dispatch:debug(session_options(options, false))
  local stop = running:continue()
  local interruption = stop.reason == "interrupted" and wavesh.diagnostic.new {
    status = "interrupted",
    message = ("interrupted in wave %d at %s"):format(stop.wave, wavesh.code.place(dispatch.module, stop.pc)),
  }
  return {
    steps = stop.time,
    findings = options.checks and running:findings() or nil,
    statistics = options.statistics and running:statistics() or nil,
    error = stop.fault or interruption or nil,
  }
end

return session
