-- isa:find(pattern): opcodes by name or description.
local describe = require "wavesh.describe"
local wavesh = require "wavesh"

---@class wavesh.FindOptions
---@field format? string one of its encodings, such as "VOP3P"
---@field type? string the type of one of its operands, or a type in its name, such as "bf16"

---@class wavesh.Found
---@field id string
---@field names string[] its mnemonics, newest first
---@field targets string[]
---@field description string

---@param words string
---@param word string
---@return boolean
local function has_word(words, word)
  return words:lower():find("%f[%w]" .. word:lower():gsub("%p", "%%%0") .. "%f[%W]") ~= nil
end

---@param opcode wavesh.Opcode
---@param options wavesh.FindOptions
---@return boolean
local function passes(opcode, options)
  local types = opcode.mnemonic .. " " .. (opcode.signature or "")
  return (not options.format or has_word(opcode.encodings, options.format))
    and (not options.type or has_word(types, options.type) or has_word(types, options.type .. "x2"))
end

---@param targets wavesh.Target|wavesh.Target[]
---@param pattern wavesh.Pattern|string PCRE2; as text, it ignores case
---@param options? wavesh.FindOptions
---@return wavesh.Found[] in the order of their ids
return function(targets, pattern, options)
  targets = type(targets) == "table" and targets or { targets }
  pattern = type(pattern) == "string" and wavesh.pattern(pattern, { ignore_case = true }) or pattern
  local all, matches = {}, {}
  for index = #targets, 1, -1 do
    local target = targets[index]
    for _, mnemonic in ipairs(target:mnemonics()) do
      local opcode = target:opcode(mnemonic)
      if passes(opcode, options or {}) then
        local found = all[opcode.id] or { id = opcode.id, names = {}, targets = {}, description = describe(opcode.id) }
        if not all[opcode.id] and pattern:find(found.description) or pattern:find(mnemonic) then
          matches[opcode.id] = found
        end
        all[opcode.id] = found
        wavesh.list.add_once(found.names, opcode.mnemonic)
        if found.targets[1] ~= target.name then table.insert(found.targets, 1, target.name) end
      end
    end
  end
  local list = {}
  for index, id in ipairs(wavesh.text.sorted_keys(matches)) do list[index] = matches[id] end
  return list
end
