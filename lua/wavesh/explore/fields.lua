-- Finding an instruction's fields by name, and the values that each can take.
local wavesh = require "wavesh"

local fields = {}

-- The text's name for a field, where the manual has another.
local ALIASES = { neg_lo = "neg" }

-- What to append to the mnemonic, and to the operands, for each longer encoding that computes the same.
local LONGER_FORMS = {
  { "_e64", "" },
  { "_sdwa", "" },
  { "_dpp", " quad_perm:[0,1,2,3]" },
  { "_dpp", " dpp8:[0,1,2,3,4,5,6,7]" },
  { "_e64_dpp", " quad_perm:[0,1,2,3]" },
}

---@param inst wavesh.Inst
---@param name string
---@return wavesh.Field?
function fields.find(inst, name)
  for _, field in ipairs(inst.layout) do
    if field.name == name or field.name == ALIASES[name] then return field end
  end
end

---The instruction, and then the same in each of its longer encodings.
---@param inst wavesh.Inst
---@return wavesh.Inst[]
function fields.forms(inst)
  local forms, operands = { inst }, inst.text:match "^%S+(.*)"
  for _, form in ipairs(LONGER_FORMS) do
    local longer = inst.target:encode(inst.mnemonic .. form[1] .. operands .. form[2])
    if longer and #longer.bytes > #inst.bytes then forms[#forms + 1] = longer end
  end
  return forms
end

---@param inst wavesh.Inst
---@param names string[]
---@return string? name
local function first_missing(inst, names)
  for _, name in ipairs(names) do
    if not fields.find(inst, name) then return name end
  end
end

---The shortest encoding of the instruction that has all these fields.
---@param inst wavesh.Inst
---@param names string[]
---@return wavesh.Inst
function fields.having(inst, names)
  if not first_missing(inst, names) then return inst end
  for _, form in ipairs(fields.forms(inst)) do
    if not first_missing(form, names) then return form end
  end
  local missing, own = first_missing(inst, names), wavesh.text.sorted_keys(inst.fields)
  wavesh.fail(("%s has no field '%s'"):format(inst.format, missing),
    wavesh.text.suggest(missing, own, "it has " .. wavesh.text.series(own, "and")))
end

---Every value that differs from `value` only within `mask`, in rising order.
---@param value integer
---@param mask integer
---@return wavesh.Values
function fields.within(value, mask)
  local bits = {}
  for bit = 0, 63 do
    if mask >> bit & 1 == 1 then bits[#bits + 1] = bit end
  end
  local function at(index)
    local spread = value & ~mask
    for place, bit in ipairs(bits) do spread = spread | (index >> place - 1 & 1) << bit end
    return spread
  end
  return { count = #bits < 63 and 1 << #bits or math.maxinteger, at = at }
end

return fields
