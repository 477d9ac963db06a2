-- wave:outcome(inst): what an instruction would write, without changing the wave.
local results = require "wavesh.explore.results"

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param lane? integer 0 unless given
---@return wavesh.Result[]
return function(wave, inst, lane) return results.of(wave, inst, wave:footprint(inst).writes, lane) end
