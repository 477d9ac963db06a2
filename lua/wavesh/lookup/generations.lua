-- What a name stands for over all generations.
local wavesh = require "wavesh"

local generations = {}

---An id is also a mnemonic, which on an old target may mean another opcode.
---@param target wavesh.Target
---@param id string
---@return wavesh.Opcode?
function generations.opcode(target, id)
  local opcode = target:opcode(id)
  return opcode and opcode.id == id and opcode or nil
end

---@type table<string, wavesh.Target[]>?
local printed_by

---@return table<string, wavesh.Target[]> targets by mnemonic: the generations that print it, oldest first
function generations.mnemonics()
  if printed_by then return printed_by end
  printed_by = {}
  for _, target in ipairs(wavesh.generations()) do
    for _, mnemonic in ipairs(target:mnemonics()) do
      printed_by[mnemonic] = printed_by[mnemonic] or {}
      table.insert(printed_by[mnemonic], target)
    end
  end
  return printed_by
end

return generations
