-- inst:settings(name): what each value of a field would stand for.
local common = require "wavesh.explore.common"
local fields = require "wavesh.explore.fields"
local values = require "wavesh.explore.values"
local wavesh = require "wavesh"

local MOST_BITS = 10

---@class wavesh.Setting
---@field value integer raw bits
---@field meaning? string
---@field legal boolean whether the instruction would be

---@param inst wavesh.Inst
---@param name string
---@return wavesh.Setting[] settings those that decode, of the bits that the opcode uses; none for a field of over 10
---@return wavesh.Field field
return function(inst, name)
  inst = fields.having(inst, { name })
  local field = fields.find(inst, name)
    or wavesh.fail(("%s is part of another field"):format(name), ("sweep %s shows its settings"):format(name))
  local settings, bits = {}, 0
  if values.ones_in(field.used) > MOST_BITS then return settings, field end
  for _ = 1, 1 << values.ones_in(field.used) do
    local value = field.value & ~field.used | bits
    bits = bits - field.used & field.used -- the next subset
    local changed = common.attempt(inst.with, inst, { [field.name] = value })
    if changed then
      local meaning = (fields.find(changed, field.name) or {}).meaning
      settings[#settings + 1] = { value = value, meaning = meaning ~= "" and meaning or nil, legal = changed.legal }
    end
  end
  return settings, field
end
