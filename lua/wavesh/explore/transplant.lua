-- Carrying all the registers of a wave to a wave of another target.
local wavesh = require "wavesh"

local transplant = {}

---Copies every register but EXEC and MODE.
---@param from wavesh.Wave
---@param to wavesh.Wave a fresh one
function transplant.registers(from, to)
  local fresh <close> = from.target:wave()
  for _, register in ipairs(wavesh.registers.changes(from, fresh)) do
    if register.kind == "vcc" then
      to:carry_register(from, "vcc", "mask")
    elseif register.kind ~= "exec" then
      to:carry_register(from, register.name)
    end
    -- The low half of an address may be zero, and the checks should know that it was given.
    local is_high_half = register.kind == "sgpr" and register.index % 2 == 1
    if is_high_half then to:carry_register(from, "s" .. register.index - 1) end
  end
end

return transplant
