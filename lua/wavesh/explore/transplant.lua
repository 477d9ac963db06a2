-- Carrying a wave's state to a wave of another target. A wider wave repeats the lanes of a narrower one.
local wavesh = require "wavesh"

local transplant = {}

local LDS_SIZES = { 1 << 16, 1 << 15 } -- every target has one of these

---@param from wavesh.Wave
---@param to wavesh.Wave
local function copy_mode(from, to)
  local settings = from:mode()
  for name in pairs(to:mode()) do
    if settings[name] then to:set_mode(name, settings[name]) end
  end
end

---A lane mask is one register in wave32 and two in wave64.
---@param from wavesh.Wave
---@param to wavesh.Wave
---@param register wavesh.Register as either wave has it
local function copy_mask(from, to, register)
  local function name_in(wave)
    if register.kind ~= "sgpr" then return register.name end
    return ("s[%d:%d]"):format(register.index, register.index + wave.lanes // 32 - 1)
  end
  local mask = from:get(name_in(from))
  if from.lanes < to.lanes then mask = mask << 32 | mask end
  to:set(name_in(to), wavesh.value.extract(mask, 0, to.lanes))
end

---Does nothing unless both targets have the register.
---@param from wavesh.Wave
---@param to wavesh.Wave
---@param use wavesh.Register
local function copy_register(from, to, use)
  if use.type == "mask" then return copy_mask(from, to, use) end
  if use.file == "mode" or not (from.target:register(use.name) and to.target:register(use.name)) then return end
  for lane = 0, use.vector and to.lanes - 1 or 0 do to:set(use.name, from:get(use.name, lane % from.lanes), lane) end
end

---Copies every register but EXEC and MODE.
---@param from wavesh.Wave
---@param to wavesh.Wave a fresh one
function transplant.registers(from, to)
  local fresh <close> = from.target:wave()
  for _, register in ipairs(wavesh.registers.changes(from, fresh)) do
    register.type = register.kind == "vcc" and "mask" or nil
    if register.kind ~= "exec" then copy_register(from, to, register) end
    -- The low half of an address may be zero, and the checks should know that it was given.
    local is_high_half = register.kind == "sgpr" and register.index % 2 == 1
    if is_high_half then copy_register(from, to, from.target:register("s" .. register.index - 1)) end
  end
end

---@param from wavesh.Wave
---@param to wavesh.Wave
local function copy_lds(from, to)
  local place = { space = "lds" }
  local function copy(size) to:write(0, from:read(0, size, place), place) end
  for _, size in ipairs(LDS_SIZES) do
    if pcall(copy, size) then return end
  end
end

---The state that an instruction starts from: the float mode, memory, and the registers that it names.
---@param wave wavesh.Wave
---@param inst wavesh.Inst for any target
---@return wavesh.Wave copy
function transplant.for_instruction(wave, inst)
  if inst.target == wave.target then return wave:clone() end
  local copy = inst.target:wave()
  copy_mode(wave, copy)
  copy:share_memory(wave)
  local unit = inst.traits.unit
  if unit == "lds" or unit == "vmem" then copy_lds(wave, copy) end
  for _, uses in pairs(copy:footprint(inst)) do
    for _, use in ipairs(uses) do copy_register(wave, copy, use) end
  end
  return copy
end

return transplant
