-- wave:caveat(inst): what a person should know of how far its result can be trusted.
local wavesh = require "wavesh"

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param options? { any_input?: boolean } true also tells of what only other values in its sources would meet
---@return string? note nothing unless the result is approximate or assumed
return function(wave, inst, options)
  local doubts = {}
  for _, caveat in ipairs(wave:caveats(inst)) do
    local is_doubt = caveat.basis == "approximate" or caveat.basis == "assumed"
    if is_doubt and (caveat.applies or options and options.any_input) then doubts[#doubts + 1] = caveat end
  end
  return wavesh.diagnostic.caveats(doubts)[1]
end
