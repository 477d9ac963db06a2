-- What the checks have found, as warnings that quote both instructions.
local wavesh = require "wavesh"

local findings = {}

---@param culprit wavesh.Culprit
---@param module? wavesh.Module
---@param names_wave boolean
---@return { place?: string, text: string }
local function excerpt(culprit, module, names_wave)
  local place = module and culprit.address >= module.base and wavesh.code.place(module, culprit.address) or nil
  if place and names_wave then place = ("wave %d  %s"):format(culprit.wave, place) end
  return { place = place, text = culprit.text }
end

---@param list wavesh.Finding[]
---@param module? wavesh.Module names the places
---@param skipped? integer how many have been shown before
---@return wavesh.Diagnostic[]
function findings.warnings(list, module, skipped)
  local warnings = {}
  for index = (skipped or 0) + 1, #list do
    local finding = list[index]
    local first, second = finding.first, finding.second
    local two_waves = first.wave ~= second.wave
    local has_one_culprit = finding.kind == "unwritten" or finding.kind == "allocation" or finding.kind == "lds_range"
    local is_one = not two_waves and has_one_culprit and first.address == second.address
    warnings[#warnings + 1] = wavesh.diagnostic.new {
      status = "ok",
      kind = finding.kind,
      message = finding.message,
      note = finding.fix,
      excerpts = { excerpt(first, module, two_waves), not is_one and excerpt(second, module, two_waves) or nil },
    }
  end
  if #warnings > 0 and #list == wavesh.max_findings then
    warnings[#warnings + 1] = wavesh.diagnostic.new {
      status = "limit",
      message = ("the checks report nothing past the first %d findings"):format(#list),
    }
  end
  return warnings
end

---Adds the findings after the first `skipped` to a command's warnings.
---@param result shell.Result
---@param list wavesh.Finding[]
---@param module? wavesh.Module
---@param skipped? integer
function findings.add(result, list, module, skipped)
  result.warnings = wavesh.list.extend(result.warnings or {}, findings.warnings(list, module, skipped))
end

return findings
