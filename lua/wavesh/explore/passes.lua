-- Running a pass over a sweep's rows so that Ctrl-C loses nothing.
local wavesh = require "wavesh"

local passes = {}

---Comes back early after Ctrl-C, with `done` below `total`.
---@generic Pass: wavesh.Pass
---@param plan wavesh.SweepPlan
---@param method fun(plan: wavesh.SweepPlan, options: any, argument: any): Pass
---@param options wavesh.PassOptions
---@param argument? any
---@return Pass
function passes.run(plan, method, options, argument)
  local first, last = options.first or 1, math.min(options.last or plan.count, plan.count)
  local pass = wavesh.defer_interrupts(method, plan, setmetatable({ last = last }, { __index = options }), argument)
  pass.total = math.max(last - first + 1, 0)
  pass.notes, pass.caveats = wavesh.diagnostic.caveats(pass.caveats), nil
  return pass
end

---Raises an interruption if the pass came back early. The diagnostic has the pass as `partial`.
---@generic Pass: wavesh.Pass
---@param pass Pass
---@return Pass
function passes.finish(pass)
  local counts = pass --[[@as wavesh.Pass]]
  if counts.done == counts.total then return pass end
  local message = ("interrupted; the first %d of %d rows are kept"):format(counts.done, counts.total)
  local why = wavesh.diagnostic.new { status = "interrupted", message = message }
  why.partial = pass
  error(why)
end

return passes
