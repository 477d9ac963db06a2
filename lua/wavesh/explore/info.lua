-- isa:info(mnemonic): all that wavesh knows of an opcode.
local common = require "wavesh.explore.common"
local describe = require "wavesh.describe"
local wavesh = require "wavesh"

---@class wavesh.OpcodeHistory
---@field targets string[] the generations that agree on the rest
---@field mnemonic string
---@field format string
---@field number integer

---@class wavesh.Info: wavesh.Opcode
---@field target string
---@field description string
---@field operands wavesh.Operand[] of the example
---@field encodings string[]
---@field modifiers string[]
---@field other_names string[] here or on other generations
---@field generations wavesh.OpcodeHistory[]
---@field basis wavesh.Basis
---@field basis_note? string
---@field caveats wavesh.Caveat[] of the example, for any input
---@field matrix? table for a matrix instruction: see inst:matrix

---@param id string
---@return wavesh.OpcodeHistory[]
local function history(id)
  return common.fold_targets(wavesh.generations(), function(target)
    local opcode = target:opcode(id)
    if not opcode or opcode.id ~= id then return nil end
    local row = { mnemonic = opcode.mnemonic, format = opcode.format, number = opcode.number }
    return row, row.mnemonic .. row.format .. row.number
  end)
end

---@param target wavesh.Target
---@param info wavesh.Info
---@return string[]
local function other_names(target, info)
  local names = {}
  for _, row in ipairs(info.generations) do names[row.mnemonic] = true end
  for _, mnemonic in ipairs(target:mnemonics()) do
    if target:opcode(mnemonic).id == info.id then names[mnemonic] = true end
  end
  names[info.mnemonic] = nil
  return wavesh.list.sorted_keys(names)
end

---The example of a dual-issue opcode has a partner, whose operands are not the opcode's.
---@param example wavesh.Inst
---@param mnemonic string
---@return wavesh.Operand[]
local function own_operands(example, mnemonic)
  local is_pair = #example.operands > 0 and example.operands[#example.operands].in_second_half == true
  local is_second, operands = is_pair and example.mnemonic ~= mnemonic, {}
  for _, operand in ipairs(example.operands) do
    if (operand.in_second_half == true) == is_second then operands[#operands + 1] = operand end
  end
  return operands
end

---What the modifiers that the formula does not mention do around it.
---@param target wavesh.Target
---@param info wavesh.Info
---@return string[]
local function modifier_rules(target, info)
  local takes, rules = {}, {}
  for _, name in ipairs(info.modifiers) do takes[name] = true end
  local is_float = info.signature:find "^b?f%d%d" ~= nil
  if takes.abs and takes.neg and not info.traits.abs_negates_high then
    rules[#rules + 1] = "abs and then neg act on each source first"
  end
  if is_float and takes.mul and not info.traits.ignores_omod and not info.signature:find "^%w+x" then
    local condition = target:has "omod_in_any_mode" and "" or ", if MODE.IEEE is off and denormal results are flushed"
    rules[#rules + 1] = "omod scales the result" .. condition
  end
  if is_float and takes.clamp and not info.traits.ignores_clamp then
    rules[#rules + 1] = "clamp limits the final result to [0, 1]"
  end
  return rules
end

---@param target wavesh.Target
---@param mnemonic string
---@return wavesh.Info
return function(target, mnemonic)
  local without_encoding = mnemonic:lower():gsub("_dpp$", ""):gsub("_sdwa$", ""):gsub("_e32$", ""):gsub("_e64$", "")
  local info = assert(target:opcode(without_encoding))
  local example = assert(target:encode(info.example))
  local wave <close> = target:wave()
  info.target, info.description = target.name, describe(info)
  info.operands, info.encodings = own_operands(example, info.mnemonic), wavesh.text.words(info.encodings)
  info.modifiers = wavesh.text.words(info.source_modifiers or "")
  for _, modifier in ipairs(target:modifiers(info.mnemonic)) do
    table.insert(info.modifiers, (modifier:gsub(":$", "")))
  end
  info.generations = history(info.id)
  info.other_names = other_names(target, info)
  info.basis, info.basis_note = wave:basis(example)
  info.caveats = wave:caveats(example)
  if info.formula then wavesh.list.extend(info.rules, modifier_rules(target, info)) end
  info.matrix = example:matrix()
  return info
end
