-- wave:outcome(inst): what an instruction would write, without changing the wave.
local results = require "wavesh.explore.results"

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param lane? integer 0 unless given
---@return wavesh.Result[]
return function(wave, inst, lane)
  local writes = wave:footprint(inst).writes
  local packed = wave:evaluate(inst, "", { outputs = results.names(writes), lane = lane })
  return (results.unpack(writes, packed, 1))
end
