-- The MODE register by its fields.
local wavesh = require "wavesh"

---@class wavesh.Target
local Target = wavesh.Target
---@class wavesh.Wave
local Wave = wavesh.Wave

---@param name string such as "round32"
---@return wavesh.ModeField
function Target:mode_field(name)
  local fields = self:mode_fields()
  local names = wavesh.list.pluck(fields, "name")
  return fields[wavesh.list.find(names, name:lower())]
    or wavesh.fail(("%s has no mode '%s'"):format(self.name, name), wavesh.text.suggest(name, names))
end

---@return table<string, string> settings by field, such as { round32 = "nearest", ... }
function Wave:mode()
  local settings = {}
  for _, field in ipairs(self.target:mode_fields()) do
    settings[field.name] = field.values[wavesh.value.extract(self:get "mode", field.low, field.width) + 1]
  end
  return settings
end

---@param name string
---@param setting string|integer a value's name or number
function Wave:set_mode(name, setting)
  local field = self.target:mode_field(name)
  setting = tostring(setting):lower()
  for index, known in ipairs(field.values) do
    if setting == known or setting == tostring(index - 1) then
      return self:set("mode", self:get "mode" & ~((1 << field.width) - 1 << field.low) | index - 1 << field.low)
    end
  end
  wavesh.fail(("%s has no setting '%s'"):format(field.name, setting), wavesh.text.suggest(setting, field.values))
end
