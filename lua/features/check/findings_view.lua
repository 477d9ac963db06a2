-- What the checks have found, as warnings that quote both instructions.
local wavesh = require "wavesh"

local REPEATS_NAMED = 4

local findings = {}

---@param culprit wavesh.Culprit
---@param module? wavesh.Module
---@return string?
local function place_of(culprit, module)
  if module and culprit.address >= module.base then return wavesh.code.place(module, culprit.address) end
end

---@param finding wavesh.Finding
---@param module? wavesh.Module
---@return { place?: string, text: string }[]
local function excerpts_of(finding, module)
  local first, second = finding.first, finding.second
  local two_waves, excerpts = first.wave ~= second.wave, {}
  local has_one_culprit = finding.kind == "unwritten" or finding.kind == "allocation" or finding.kind == "lds_range"
  local is_one = not two_waves and has_one_culprit and first.address == second.address
  for index, culprit in ipairs(is_one and { first } or { first, second }) do
    local place = place_of(culprit, module)
    if place and two_waves then place = ("wave %d  %s"):format(culprit.wave, place) end
    excerpts[index] = { place = place, text = culprit.text }
  end
  return excerpts
end

---@param finding wavesh.FoldedFinding
---@param module? wavesh.Module
---@return string?
function findings.repeats_note(finding, module)
  if finding.count == 1 then return nil end
  local places, is_named = {}, { [place_of(finding.second, module) or ""] = true, [""] = true }
  for _, each in ipairs(finding.repeats) do
    local place = place_of(each.second, module) or ""
    if not is_named[place] then places[#places + 1], is_named[place] = place, true end
    if #places > REPEATS_NAMED then
      places[#places] = "..."
      break
    end
  end
  local note = ("found %d times"):format(finding.count)
  return places[1] and ("%s; also at %s"):format(note, table.concat(places, ", ")) or note
end

---@param list wavesh.Finding[]
---@param module? wavesh.Module names the places
---@return wavesh.Diagnostic[]
function findings.warnings(list, module)
  local warnings = {}
  for index, finding in ipairs(wavesh.findings.fold(list)) do
    warnings[index] = wavesh.diagnostic.new {
      status = "ok",
      kind = finding.kind,
      rule = finding.rule,
      severity = finding.severity,
      message = finding.message,
      note = finding.fix,
      repeated = findings.repeats_note(finding, module),
      excerpts = excerpts_of(finding, module),
    }
  end
  return warnings
end

---@param list wavesh.Finding[]
---@param disabled table<string, boolean>
---@return wavesh.Finding[]
function findings.without(list, disabled)
  local kept = {}
  for _, finding in ipairs(list) do
    if not disabled[finding.rule] then kept[#kept + 1] = finding end
  end
  return kept
end

---Adds to a command's warnings the findings after the first `shown`, if the prompt's settings allow.
---@param result shell.Result
---@param checks shell.Checks
---@param list wavesh.Finding[]
---@param shown integer
---@param module? wavesh.Module
---@return boolean added
function findings.add_new(result, checks, list, shown, module)
  if not checks.on then return false end
  local new = findings.without(wavesh.list.slice(list, shown + 1), checks.disabled)
  result.warnings = wavesh.list.extend(result.warnings or {}, findings.warnings(new, module))
  return #new > 0
end

---@param faults integer
---@param advice integer
---@return string such as "2 faults and 1 piece of advice"
function findings.tally(faults, advice)
  local found = faults == 0 and "no fault" or wavesh.text.count(faults, "fault")
  if advice == 0 then return found end
  return ("%s and %s of advice"):format(found, wavesh.text.count(advice, "piece"))
end

return findings
