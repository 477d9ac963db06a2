-- wave:caveat(inst): what a person should know of how far its result can be trusted.
local common = require "wavesh.explore.common"
local wavesh = require "wavesh"

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@return string? note nothing unless the result is approximate or assumed
return function(wave, inst)
  inst = common.instruction(wave, inst)
  local basis, detail = wave:basis(inst)
  if basis ~= "approximate" and basis ~= "assumed" then return nil end
  return wavesh.diagnostic.caveat(inst.mnemonic, basis, detail)
end
