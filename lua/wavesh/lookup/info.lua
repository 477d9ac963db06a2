-- isa:info(mnemonic): all that wavesh knows of an opcode.
local common = require "wavesh.explore.common"
local describe = require "wavesh.describe"
local generations = require "wavesh.lookup.generations"
local names = require "wavesh.lookup.names"
local operands = require "wavesh.lookup.operands"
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
---@field takes wavesh.EncodingChoices[] what its operands may be, in each encoding
---@field also? string[] the other opcodes that the name stands for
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
    local opcode = generations.opcode(target, id)
    if not opcode then return nil end
    local row = { mnemonic = opcode.mnemonic, format = opcode.format, number = opcode.number }
    return row, row.mnemonic .. row.format .. row.number
  end)
end

---@param target wavesh.Target
---@param info wavesh.Info
---@return string[]
local function other_names(target, info)
  local others = {}
  for _, row in ipairs(info.generations) do others[row.mnemonic] = true end
  for _, mnemonic in ipairs(target:mnemonics()) do
    if target:opcode(mnemonic).id == info.id then others[mnemonic] = true end
  end
  others[info.mnemonic] = nil
  return wavesh.list.sorted_keys(others)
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
---@param number integer
---@return wavesh.Opcode opcode, string[] also
local function numbered(target, number)
  local found, also = names.numbered(target, number), {}
  if #found == 0 then wavesh.fail(("%s has no opcode %d (0x%x)"):format(target.name, number, number)) end
  for index, other in ipairs(wavesh.list.slice(found, 2)) do
    also[index] = ("%s in %s"):format(target:opcode(other.id).mnemonic, other.format)
  end
  return assert(target:opcode(found[1].id)), also
end

---@param target wavesh.Target
---@param name string
---@param ids string[] what LLVM means by it
---@return wavesh.Opcode opcode, string[] also
local function named_by_llvm(target, name, ids)
  if #ids == 0 then
    wavesh.fail(("wavesh knows no instruction for %s"):format(name),
      "it knows the llvm.amdgcn intrinsics and the builtins that become one instruction; find searches by words")
  end
  local first, also = nil, {}
  for _, id in ipairs(ids) do
    local opcode = generations.opcode(target, id)
    if first and opcode then also[#also + 1] = opcode.mnemonic end
    first = first or opcode
  end
  return first or wavesh.fail(("%s has no %s"):format(target.name, ids[1])), also
end

---@param target wavesh.Target
---@param name string
---@return wavesh.Opcode opcode, string[]? also
local function opcode_named(target, name)
  local number, ids = names.number(name), names.of_llvm(name)
  if number then return numbered(target, number) end
  if ids then return named_by_llvm(target, name, ids) end
  return (assert(target:opcode(name)))
end

---@param target wavesh.Target
---@param name string a mnemonic, an opcode's number, or LLVM's name for an opcode, an intrinsic or a builtin
---@return wavesh.Info
return function(target, name)
  local opcode, also = opcode_named(target, name)
  local info = opcode --[[@as wavesh.Info]]
  info.also = also and also[1] and also
  local example = assert(target:encode(info.example))
  local wave <close> = target:wave()
  info.target, info.description = target.name, describe(info) or ""
  info.operands, info.encodings = operands.own(example, info.mnemonic), wavesh.text.words(opcode.encodings)
  info.takes = {}
  for index, format in ipairs(info.encodings) do info.takes[index] = operands.choices(target, info.mnemonic, format) end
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
