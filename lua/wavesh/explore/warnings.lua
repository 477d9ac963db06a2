-- wave:warnings(inst): what assembles but may mislead, given the wave's mode and values.
local common = require "wavesh.explore.common"
local explain = require "wavesh.explore.explain"
local wavesh = require "wavesh"

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@return wavesh.Diagnostic[]
return function(wave, inst)
  local warnings = {}
  for index, message in ipairs((common.attempt(explain, wave, inst, nil, { lanes = false }) or {}).warnings or {}) do
    warnings[index] = wavesh.diagnostic.new { status = "ok", message = message }
  end
  return warnings
end
