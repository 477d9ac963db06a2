-- The state that an instruction starts from, on a wave of another target.
local wavesh = require "wavesh"

---@param from wavesh.Wave
---@param to wavesh.Wave
local function copy_mode(from, to)
  local settings = from:mode()
  for name in pairs(to:mode()) do
    if settings[name] then to:set_mode(name, settings[name]) end
  end
end

---A wider wave repeats the lanes of a narrower one.
---@param from wavesh.Wave
---@param to wavesh.Wave
---@param use wavesh.Use
local function copy_register(from, to, use)
  if use.file == "mode" or not from.target:register(use.name) and use.type ~= "mask" then return end
  if use.type == "mask" then
    local name = use.name:gsub("^s%[?(%d+).*", function(first)
      return from.lanes == 64 and ("s[%d:%d]"):format(first, first + 1) or "s" .. first
    end)
    local mask = from:get(name)
    if from.lanes < to.lanes then mask = mask << 32 | mask end
    return to:set(use.name, wavesh.value.extract(mask, 0, to.lanes))
  end
  for lane = 0, use.vector and to.lanes - 1 or 0 do to:set(use.name, from:get(use.name, lane % from.lanes), lane) end
end

---@param wave wavesh.Wave
---@param inst wavesh.Inst for the other target
---@return wavesh.Wave copy
return function(wave, inst)
  if inst.target == wave.target then return wave:clone() end
  local copy = inst.target:wave()
  copy_mode(wave, copy)
  for _, uses in pairs(copy:footprint(inst)) do
    for _, use in ipairs(uses) do copy_register(wave, copy, use) end
  end
  return copy
end
