-- inst:edit(changes): `with`, but moving to a longer encoding when the short one lacks a field.
local fields = require "wavesh.explore.fields"
local wavesh = require "wavesh"

---@param inst wavesh.Inst
---@param changes table<string, integer|string> raw bits, or a setting as assembly writes it
---@return wavesh.Inst
return function(inst, changes)
  local wide, bits = fields.having(inst, wavesh.list.sorted_keys(changes)), {}
  for name, value in pairs(changes) do
    bits[fields.find(wide, name).name] = type(value) == "string" and fields.value_named(wide, name, value) or value
  end
  return wide:with(bits)
end
