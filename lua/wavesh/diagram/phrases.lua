-- An instruction's text, cut into phrases, each with the bits that encode it.
local attempt = require("wavesh.explore.common").attempt
local wavesh = require "wavesh"

---@class wavesh.Phrase
---@field text string
---@field bits? integer[] nothing for punctuation, and for an operand that is implied

---@param bits integer[]
---@param field wavesh.Field
local function add_bits(bits, field)
  for _, piece in ipairs(field.pieces) do
    for bit = piece.low, piece.low + piece.width - 1 do bits[#bits + 1] = bit end
  end
end

---The decoder knows which operand a field belongs to, and tells it by what another value there changes.
---@param inst wavesh.Inst
---@param operands wavesh.Operand[]
---@param field wavesh.Field
---@return integer? index of the operand, or 0 for the mnemonic
local function owner_of(inst, operands, field)
  local changed = attempt(inst.flip, inst, { field.pieces[1].low })
  if not changed or changed.mnemonic ~= inst.mnemonic then return 0 end
  local others = changed.operands
  -- A modifier such as tfe, or a base that is off, only changes the shape of other fields' operands.
  if inst:modifier(field.name) or #others ~= #operands then return nil end
  for index, operand in ipairs(operands) do
    if operand.text ~= others[index].text then return index end
  end
  return nil
end

---@param inst wavesh.Inst
---@return wavesh.Phrase[] phrases the mnemonic and the operands, in order
local function operand_phrases(inst)
  local operands, phrases = inst.operands, { { text = inst.text:match "^%S+" } }
  for index, operand in ipairs(operands) do phrases[index + 1] = { text = operand.text or "" } end
  for _, field in ipairs(inst.layout) do
    local owner = field.name ~= "unused" and owner_of(inst, operands, field)
    local phrase = owner and phrases[owner + 1]
    if phrase then
      phrase.bits = phrase.bits or {}
      add_bits(phrase.bits, field)
      table.sort(phrase.bits)
    end
  end
  return phrases
end

---@param inst wavesh.Inst
---@param word string one that is no operand: a modifier, "off", or the second mnemonic of a pair
---@return integer[]?
local function modifier_bits(inst, word)
  local modifier, bits = inst:modifier(word:match "^[%w_]*"), {}
  if modifier then return modifier.places end
  for _, field in ipairs(inst.layout) do
    if wavesh.list.find(wavesh.text.words(field.meaning or ""), word) then add_bits(bits, field) end
  end
  return bits[1] and bits or nil
end

---@param inst wavesh.Inst
---@return wavesh.Phrase[] phrases whose texts, joined, are the instruction's
return function(inst)
  local phrases, rest = {}, inst.text
  local function take(first, last, bits)
    for index, text in ipairs { rest:sub(1, first - 1):match "^([^%w_]*)([%w_]*)(.*)$" } do
      local is_word = index == 2
      if text ~= "" then table.insert(phrases, { text = text, bits = is_word and modifier_bits(inst, text) or nil }) end
    end
    phrases[#phrases + 1], rest = { text = rest:sub(first, last), bits = bits }, rest:sub(last + 1)
  end
  for _, phrase in ipairs(operand_phrases(inst)) do
    local first = (" " .. rest .. " "):find("[%s(|-]" .. phrase.text:gsub("%p", "%%%0") .. "[%s,)|]")
    if first and phrase.text ~= "" then take(first, first + #phrase.text - 1, phrase.bits) end
  end
  while rest:find " %S" do
    local first, word = rest:match " ()(%S+)"
    take(first, first + #word - 1, modifier_bits(inst, word))
  end
  return wavesh.list.join(phrases, rest ~= "" and { { text = rest } } or {})
end
