-- wave:shorten(code): the single instructions that do what a sequence does.
local common = require "wavesh.explore.common"
local wavesh = require "wavesh"

---@class wavesh.Candidate
---@field inst wavesh.Inst
---@field text string
---@field verdict "proved"|"unknown" one that is unknown has only passed the search for a difference
---@field method? string what proved it
---@field reason? string why it is unknown
---@field clobbers wavesh.Use[] what it writes beside the outputs, such as SCC

---@class wavesh.Shortening
---@field candidates wavesh.Candidate[] the shortest first
---@field outputs wavesh.Use[]
---@field uncompared wavesh.Use[] what else the sequence writes
---@field tried integer instructions
---@field left_out integer respellings of the candidates, and any beyond the last
---@field mode table<string, string> the fields of MODE, which the verdicts hold for
---@field where? string
---@field notes string[] on results that are approximate or assumed

---@param wave wavesh.Wave gives the float mode
---@param code wavesh.Code
---@param options? wavesh.SearchOptions the outputs are by default the results that the code does not read itself
---@return wavesh.Shortening
return function(wave, code, options)
  local found = wave:find_candidates(code, options or {})
  for _, candidate in ipairs(found.candidates) do candidate.text = candidate.inst.text end
  local insts = type(code) == "table" and code or { code }
  found.notes = common.caveats(wave, wavesh.list.join(insts, wavesh.list.pluck(found.candidates, "inst")))
  found.mode, found.where = wave:mode(), options and options.where
  return found
end
