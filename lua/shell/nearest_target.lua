-- Looking something up on the present target or, if that lacks it, on the newest generation that has it.
local wavesh = require "wavesh"

---@generic Found
---@param own wavesh.Target
---@param look_up fun(target: wavesh.Target): Found?
---@return Found? found
---@return string[]? notes when it is another target's
return function(own, look_up)
  local found = look_up(own)
  if found then return found end
  for _, target in ipairs(wavesh.list.reversed(wavesh.generations())) do
    found = look_up(target)
    if found then return found, { ("%s does not have it; this is %s's"):format(own.name, target.name) } end
  end
end
