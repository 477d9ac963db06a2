-- The opcodes that a word stands for when it is no mnemonic: a number, or one of LLVM's names.
local intrinsics = require "wavesh.lookup.intrinsics"
local machine_names = require "wavesh.lookup.machine_names"
local wavesh = require "wavesh"

local names = {}

---@param word string
---@return string[]? ids nothing unless it is LLVM's; none for an intrinsic that is no one instruction
function names.of_llvm(word)
  local ids = intrinsics(word)
  if ids then return ids end
  ids = machine_names(word)
  return ids[1] and ids or nil
end

---@param word string
---@return integer?
function names.number(word)
  if word:find "^%d+$" or word:find "^0[xX]%x+$" then return math.tointeger(tonumber(word)) end
end

---@class wavesh.NumberedOpcode
---@field id string
---@field format string

---@param target wavesh.Target
---@param opcode wavesh.Opcode
---@param format string
---@return integer
local function number_in(target, opcode, format)
  if format == opcode.format then return opcode.number end
  return assert(target:example(opcode.mnemonic, format)).fields.op or opcode.number
end

local FORMAT_RANKS = { VOP = 1, SOP = 2 }

---The opcodes whose op field holds this number, in any encoding but those that only add DPP or SDWA.
---@param target wavesh.Target
---@param number integer
---@return wavesh.NumberedOpcode[] opcodes the vector ALU's first, and then the scalar ALU's
function names.numbered(target, number)
  local found = {}
  for _, mnemonic in ipairs(target:mnemonics()) do
    local opcode = assert(target:opcode(mnemonic))
    for _, format in ipairs(wavesh.text.words(opcode.encodings)) do
      if not format:find "+" and number_in(target, opcode, format) == number then
        found[#found + 1] = { id = opcode.id, format = format }
      end
    end
  end
  local function rank(each) return (FORMAT_RANKS[each.format:sub(1, 3)] or 3) .. each.format .. " " .. each.id end
  table.sort(found, function(a, b) return rank(a) < rank(b) end)
  return found
end

return names
