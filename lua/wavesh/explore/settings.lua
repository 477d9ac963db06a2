-- inst:settings(name): what each value of a field would stand for.
local common = require "wavesh.explore.common"
local fields = require "wavesh.explore.fields"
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
  local values, settings = fields.within(field.value, field.used), {}
  if values.count > 1 << MOST_BITS then return settings, field end
  for index = 0, values.count - 1 do
    local value = values.at(index)
    local changed = common.attempt(inst.with, inst, { [field.name] = value })
    if changed then
      local meaning = (fields.find(changed, field.name) or {}).meaning
      settings[#settings + 1] = { value = value, meaning = meaning ~= "" and meaning or nil, legal = changed.legal }
    end
  end
  return settings, field
end
