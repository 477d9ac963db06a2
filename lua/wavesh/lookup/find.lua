-- isa:find(pattern): opcodes by name or description.
local describe = require "wavesh.describe"
local names = require "wavesh.lookup.names"
local wavesh = require "wavesh"

---@class wavesh.FindOptions
---@field format? string one of its encodings, such as "VOP3P"
---@field type? string the type of one of its operands, or a type in its name, such as "bf16"
---@field numbers_of? wavesh.Target whose opcode numbers count; without it, the last of the targets

---@class wavesh.Found
---@field id string
---@field names string[] its mnemonics, newest first
---@field targets string[]
---@field description string
---@field numbered_in? string for an opcode that was found by its number: the encoding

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

---How well a pattern fits: a whole word counts for more than part of one.
---@param pattern wavesh.Pattern
---@param text string
---@param weight integer 2 for a name, 1 for a description
---@return integer score 0 for no match
local function score(pattern, text, weight)
  local first, last = pattern:find(text)
  if not first then return 0 end
  local is_word = not (text:sub(first - 1, first - 1) .. text:sub(last + 1, last + 1)):find "%a"
  return is_word and weight + 1 or weight
end

-- Words that people search for, and the part of an id that stands for each.
local KEYWORDS = {
  integer = "_[iu]%d+", signed = "_i%d+", unsigned = "_u%d+", float = "_b?f%d+", vector = "^v_", scalar = "^s_",
  ballot = "^v_cmp_", divide = "_div_", popcount = "_bcnt", shuffle = "perm[lu]",
}

---@param id string
---@return string[]
local function keywords_of(id)
  local words = {}
  for keyword, part in pairs(KEYWORDS) do words[#words + 1] = id:find(part) and keyword or nil end
  return words
end

---@param patterns wavesh.Pattern[]
---@param spellings string[]
---@param found wavesh.Found
---@return integer score that of the pattern that fits worst
local function relevance(patterns, spellings, found)
  local worst = math.maxinteger
  for _, pattern in ipairs(patterns) do
    local best = score(pattern, found.description, 1)
    for _, keyword in ipairs(keywords_of(found.id)) do
      if score(pattern, keyword, 1) == 2 then best = math.max(best, 2) end
    end
    for _, spelling in ipairs(spellings) do best = math.max(best, score(pattern, spelling, 2)) end
    worst = math.min(worst, best)
  end
  return worst
end

---@param targets wavesh.Target[]
---@param options wavesh.FindOptions
---@return table<string, wavesh.Found> opcodes, table<string, string[]> spellings aliases too; both by id
local function catalogue(targets, options)
  local all, spellings = {}, {}
  for index = #targets, 1, -1 do
    local target = targets[index]
    for _, mnemonic in ipairs(target:mnemonics()) do
      local opcode = assert(target:opcode(mnemonic))
      if passes(opcode, options) then
        local id = opcode.id
        all[id] = all[id] or { id = id, names = {}, targets = {}, description = describe(opcode) }
        spellings[id] = spellings[id] or {}
        wavesh.list.add_once(spellings[id], mnemonic)
        wavesh.list.add_once(all[id].names, opcode.mnemonic)
        if all[id].targets[1] ~= target.name then table.insert(all[id].targets, 1, target.name) end
      end
    end
  end
  return all, spellings
end

---@param word string
---@param all table<string, wavesh.Found>
---@param target wavesh.Target
---@param format? string
---@return string[] ids of those that the word names outright
local function named_by(word, all, target, format)
  local number, ids = names.number(word), {}
  if not number then return names.of_llvm(word) or {} end
  for _, opcode in ipairs(names.numbered(target, number)) do
    if all[opcode.id] and (not format or opcode.format == format:upper()) then
      ids[#ids + 1], all[opcode.id].numbered_in = opcode.id, opcode.format
    end
  end
  return ids
end

local NAMED_OUTRIGHT = 100 -- above any score of a pattern

---@param targets wavesh.Target|wavesh.Target[]
---@param patterns wavesh.Pattern|string|(wavesh.Pattern|string)[] PCRE2, all of which must match; text ignores case.
---A lone text may also be an opcode's number, or LLVM's name for an opcode, an intrinsic or a builtin.
---@param options? wavesh.FindOptions
---@return wavesh.Found[] matches the best first, and equals in the order of their ids
return function(targets, patterns, options)
  targets, options = type(targets) == "table" and targets or { targets }, options or {}
  patterns = type(patterns) == "table" and patterns or { patterns }
  local compiled, matches, scores = {}, {}, {}
  for index, pattern in ipairs(patterns) do
    compiled[index] = type(pattern) == "string" and wavesh.pattern(pattern, { ignore_case = true }) or pattern
  end
  local all, spellings = catalogue(targets, options)
  local word, named = #patterns == 1 and patterns[1], {}
  if type(word) == "string" then
    named = named_by(word, all, options.numbers_of or targets[#targets], options.format)
  end
  for id, found in pairs(all) do
    scores[found] = wavesh.list.find(named, id) and NAMED_OUTRIGHT or relevance(compiled, spellings[id], found)
    if scores[found] > 0 then matches[#matches + 1] = found end
  end
  table.sort(matches, function(a, b) return scores[a] > scores[b] or scores[a] == scores[b] and a.id < b.id end)
  return matches
end
