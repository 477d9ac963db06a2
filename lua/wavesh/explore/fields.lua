-- Finding an instruction's fields by name, and the values that each can take.
local common = require "wavesh.explore.common"
local modifiers = require "wavesh.explore.modifiers"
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
  { "_e64_dpp", " dpp8:[0,1,2,3,4,5,6,7]" },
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

---@alias wavesh.HasName fun(is_field: boolean, is_modifier: boolean): boolean

---@type wavesh.HasName
local function as_both(is_field, is_modifier) return is_field and is_modifier end
---@type wavesh.HasName
local function as_field(is_field) return is_field end
---@type wavesh.HasName
local function as_either(is_field, is_modifier) return is_field or is_modifier end

---@param inst wavesh.Inst
---@param names string[]
---@param has wavesh.HasName
---@return string? name
local function first_missing(inst, names, has)
  local own = inst.fields
  for _, name in ipairs(names) do
    if not has((own[name] or own[ALIASES[name]]) ~= nil, inst:modifier(name) ~= nil) then return name end
  end
end

---The encodings that text reaches only by asking for another result: a DPP of 64-bit operands, which always moves
---lanes, and the long form of a dual-issue pair, which a negated source selects.
---@param inst wavesh.Inst
---@return wavesh.Inst[]
local function forms_that_differ(inst)
  local target, text = inst.target, inst.text
  local forms = { (target:encode(("%s_dpp%s row_newbcast:0"):format(inst.mnemonic, text:match "^%S+(.*)"))) }
  for after_comma in text:gmatch ", ()" do
    local negated = target:encode(text:sub(1, after_comma - 1) .. "-" .. text:sub(after_comma))
    local neg = negated and #negated.bytes > #inst.bytes and negated:modifier "neg"
    if neg then forms[#forms + 1] = modifiers.with(assert(negated), neg, 0) end
  end
  return forms
end

---The shortest encoding of the instruction that has all these fields or modifiers.
---@param inst wavesh.Inst
---@param names string[]
---@return wavesh.Inst
function fields.having(inst, names)
  if not first_missing(inst, names, as_field) then return inst end
  local forms = wavesh.list.join(fields.forms(inst), forms_that_differ(inst))
  -- An encoding may have a field that the opcode does not take there, as VOP3 has clamp for v_and_b32.
  for _, has in ipairs { as_both, as_field, as_either } do
    for _, form in ipairs(forms) do
      if not first_missing(form, names, has) then return form end
    end
  end
  local missing, own = assert(first_missing(inst, names, as_either)), wavesh.list.sorted_keys(inst.fields)
  return wavesh.fail(("%s has no field '%s'"):format(inst.format, missing),
    wavesh.text.suggest(missing, own, "it has " .. wavesh.text.series(own, "and")))
end

---@param inst wavesh.Inst
---@param field wavesh.Field
---@param word string
---@return integer? value, string[]? known the words that would do
local function value_meaning(inst, field, word)
  local MOST_BITS = 10
  local mask, bits, known = field.width <= MOST_BITS and field.used or 0, 0, {}
  repeat
    local value = field.value & ~mask | bits
    local changed = common.attempt(inst.with, inst, { [field.name] = value })
    local meaning = changed and (fields.find(changed, field.name) or {}).meaning or ""
    local short = meaning:match("^" .. field.name .. ":(.+)") or meaning
    if word:lower() == short:lower() or word:lower() == meaning:lower() then return value end
    wavesh.list.add_once(known, short ~= "" and short or nil)
    bits = bits - mask & mask
  until bits == 0
  return nil, known
end

---The value of a field or a modifier that assembly writes in this way: WORD_1, [1,0], row_shr:3 or v7.
---@param inst wavesh.Inst
---@param name string
---@param word string
---@return integer
function fields.value_named(inst, name, word)
  local MOST_OFFERED = 8
  local field, modifier = fields.find(inst, name), inst:modifier(name)
  local value, known, names
  if field then value, known = value_meaning(inst, field, word) end
  if not value and modifier then value, names = modifiers.number_named(inst, modifier, word) end
  if value then return value end
  known = known or names or {}
  local note = #known > 0 and wavesh.text.suggest(word, known, #known > MOST_OFFERED and "give a number" or nil)
  return wavesh.fail(("'%s' is no setting of %s"):format(word, name), note or "give a number")
end

return fields
