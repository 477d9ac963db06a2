-- inst:edit(changes): `with`, but for modifiers too, and moving to a longer encoding when the short one lacks a field.
local fields = require "wavesh.explore.fields"
local modifiers = require "wavesh.explore.modifiers"
local wavesh = require "wavesh"

---@param inst wavesh.Inst
---@param changes table<string, integer|string> raw bits, or a setting as assembly writes it
---@return wavesh.Inst
return function(inst, changes)
  local edited, numbers, bits = fields.having(inst, wavesh.list.sorted_keys(changes)), {}, {}
  for name, value in pairs(changes) do
    local field = fields.find(edited, name)
    numbers[name] = type(value) == "string" and fields.value_named(edited, name, value) or value
    if field then bits[field.name], numbers[name] = numbers[name], nil end
  end
  edited = edited:with(bits)
  for _, name in ipairs(wavesh.list.sorted_keys(numbers)) do
    local modifier = edited:modifier(name) or wavesh.fail(("%s has no modifier %s"):format(edited.text, name))
    edited = modifiers.with(edited, modifier, modifiers.bits_of(edited, modifier, numbers[name]))
  end
  return edited
end
