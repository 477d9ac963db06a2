-- Finding an instruction's fields by name, and the values that each can take.
local common = require "wavesh.explore.common"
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
  { "_e64_dpp", "" },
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

---The field that holds a modifier which has none of its own, as op_sel holds byte_sel.
---@param inst wavesh.Inst
---@param modifier string
---@return string? name
local function field_behind(inst, modifier)
  for _, form in ipairs(fields.forms(inst)) do
    local bare = form.text:gsub(" " .. modifier:gsub("%p", "%%%0") .. ":%S+", "")
    local function with(setting) return (inst.target:encode(("%s %s:%d"):format(bare, modifier, setting))) end
    local off, on = with(0), with(1)
    for name, value in pairs(off and on and off.format == on.format and on.fields or {}) do
      if off.fields[name] ~= value then return name end
    end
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
  local missing, own = first_missing(inst, names), wavesh.list.sorted_keys(inst.fields)
  local holder = field_behind(inst, missing)
  local note = holder and "that is kept in the field " .. holder
    or wavesh.text.suggest(missing, own, "it has " .. wavesh.text.series(own, "and"))
  wavesh.fail(("%s has no field '%s'"):format(inst.format, missing), note)
end

---The value of a field that assembly writes in this way: WORD_1, [1,0], row_shr:3 or v7.
---@param inst wavesh.Inst
---@param name string
---@param word string
---@return integer
function fields.value_named(inst, name, word)
  local MOST_BITS, MOST_OFFERED = 10, 8
  local field, known = fields.find(inst, name), {}
  local settings = fields.within(field.value, field.width <= MOST_BITS and field.used or 0)
  for index = 0, settings.count - 1 do
    local changed = common.attempt(inst.with, inst, { [field.name] = settings.at(index) })
    local meaning = changed and (fields.find(changed, name) or {}).meaning or ""
    local short = meaning:match("^" .. name .. ":(.+)") or meaning
    if word:lower() == short:lower() or word:lower() == meaning:lower() then return settings.at(index) end
    wavesh.list.add_once(known, short ~= "" and short or nil)
  end
  local note = #known > 0 and wavesh.text.suggest(word, known, #known > MOST_OFFERED and "give a number" or nil)
  wavesh.fail(("'%s' is no setting of %s"):format(word, name), note or "give a number")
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
