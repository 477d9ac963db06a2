-- The check of all paths, with each address turned into a place that a person or an editor can go to.
local wavesh = require "wavesh"

---@class wavesh.paths
local paths = {}

---@param module wavesh.Module
---@param spot wavesh.Spot
local function locate(module, spot)
  local line = module:line(spot.address)
  spot.file, spot.line = line and line.file, line and line.number
  spot.offset, spot.place = spot.address - module.base, wavesh.code.place(module, spot.address)
end

---@param module wavesh.Module
---@param spot wavesh.Turn|wavesh.Gap
local function locate_branch(module, spot)
  locate(module, spot)
  local name = spot.branch_target and wavesh.code.symbolic(module, spot.branch_target)
  if name then spot.text = spot.text:gsub("%S+$", function() return name end) end
end

---@param module wavesh.Module
---@param report wavesh.FunctionReport
local function locate_function(module, report)
  report.title = report.name and wavesh.demangle(report.name) or wavesh.code.symbolic(module, report.address)
  report.name = report.name or report.title
  for _, spots in ipairs { { report, report.live_sgprs, report.live_vectors }, report.needless_waits, report.blocks } do
    for _, spot in ipairs(spots) do locate(module, spot) end
  end
end

---@param module wavesh.Module
---@param options? wavesh.CheckOptions
---@return wavesh.PathCheck
function paths.check(module, options)
  local check = wavesh.check_paths(module, options)
  for _, report in ipairs(check.functions) do locate_function(module, report) end
  for _, report in ipairs(check.functions) do
    for _, block in ipairs(report.blocks or {}) do
      block.callee = block.callee and check.functions[block.callee].name
    end
  end
  for _, finding in ipairs(check.findings) do
    finding.within = check.functions[finding.within].name
    locate(module, finding.first)
    locate(module, finding.second)
    for _, turn in ipairs(finding.path or {}) do locate_branch(module, turn) end
  end
  for _, gap in ipairs(check.gaps) do
    gap.within = check.functions[gap.within].name
    locate_branch(module, gap)
  end
  check.faults, check.advice = wavesh.findings.count(check.findings)
  return check
end

return paths
