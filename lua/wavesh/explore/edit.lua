-- inst:edit(changes): `with`, but moving to a longer encoding when the short one lacks a field.
local fields = require "wavesh.explore.fields"

---@param inst wavesh.Inst
---@param changes table<string, integer>
---@return wavesh.Inst
return function(inst, changes)
  local names, renamed = {}, {}
  for name in pairs(changes) do names[#names + 1] = name end
  table.sort(names)
  local wide = fields.having(inst, names)
  for name, value in pairs(changes) do renamed[fields.find(wide, name).name] = value end
  return wide:with(renamed)
end
