-- Assembling a whole program.
local wavesh = require "wavesh"

---@class wavesh.Target
local Target = wavesh.Target

---The code sections' bytes, and after them the data if the code refers to it. Raises the first error, whose
---`findings` lists them all.
---@param source string
---@param options? wavesh.AssembleOptions
---@return string code, wavesh.Finding[] warnings, wavesh.Label[] labels
function Target:assemble(source, options)
  local settings = {}
  for key, value in pairs(options or {}) do settings[key] = value end
  settings.target = self
  local code, findings, why, labels = wavesh.assemble(source, settings)
  if code then return code, findings, labels end
  for _, finding in ipairs(findings) do
    if finding.is_error then
      why = wavesh.diagnostic.new { findings = findings }
      for key, value in pairs(finding) do why[key] = value end
      break
    end
  end
  error(why)
end
