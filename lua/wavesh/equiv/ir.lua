-- What a module of LLVM IR says of its functions: their types, calling conventions and float modes.
local wavesh = require "wavesh"

local ir = {}

---A scalar or a vector. A structure or an array is a list of these.
---@class wavesh.equiv.Type
---@field bits integer of one element
---@field float? string the name of a floating-point type
---@field count? integer of a vector's elements

---@class wavesh.equiv.Value
---@field types? wavesh.equiv.Type[] nothing for a type that is not understood
---@field attributes table<string, true> such as zeroext and inreg

---@class wavesh.equiv.Signature
---@field text string
---@field convention string "ccc" unless it names one
---@field result wavesh.equiv.Value
---@field arguments wavesh.equiv.Value[]
---@field attributes string the function's, with those of its group
---@field lacks_attributes? boolean the group is not in the text
---@field latitude? string a word of its IR that lets a compiler choose among results

---A module's named types: the text of each, until it is first used. False is one that is not understood.
---@alias wavesh.equiv.NamedTypes table<string, string|wavesh.equiv.Type[]|false>

local FLOAT_BITS = { half = 16, bfloat = 16, float = 32, double = 64 }
-- By address space, from the data layout in LLVM's AMDGPUUsage. The others have 64 bits.
local POINTER_BITS = { [2] = 32, [3] = 32, [5] = 32, [6] = 32, [7] = 160, [8] = 128, [9] = 192 }
local MAX_MEMBERS, MAX_DEPTH = 1024, 16
local MAX_ATTRIBUTE_BYTES = 16 << 10 -- each function has a copy of its group

local LATITUDE = {}
for word in ([[undef poison unreachable nnan ninf nsz fast afn arcp contract reassoc nofpclass fpmath
  nsw nuw nneg exact disjoint range noalias]]):gmatch "%a+" do
  LATITUDE[word] = true
end

---@param word string
---@param text string what follows it
---@return wavesh.equiv.Type?
local function scalar(word, text)
  if word == "ptr" then return { bits = POINTER_BITS[tonumber(text:match "^%s*addrspace%((%d+)%)")] or 64 } end
  if FLOAT_BITS[word] then return { bits = FLOAT_BITS[word], float = word } end
  local bits = word:match "^i([1-9]%d?%d?%d?)$"
  return bits and { bits = tonumber(bits) }
end

---@param text string
---@return string[] items between the commas that no bracket encloses
local function split_list(text)
  local items, depth, start = {}, 0, 1
  for at, mark in (text .. ","):gmatch "()([][(){}<>,])" do
    if mark:find "[[({<]" then
      depth = depth + 1
    elseif mark ~= "," then
      depth = depth - 1
    elseif depth == 0 then
      items[#items + 1], start = text:sub(start, at - 1), at + 1
    end
  end
  return text:find "%S" and items or {}
end

---@param text string starts with a type
---@param named wavesh.equiv.NamedTypes
---@param depth integer
---@return wavesh.equiv.Type[]?
local function flatten(text, named, depth)
  if depth > MAX_DEPTH then return nil end
  local name = text:match "^%s*(%%[%w_.$]+)"
  if name then
    local definition = named[name]
    if type(definition) ~= "string" then return definition or nil end
    named[name] = false -- in case it holds itself
    local types = flatten(definition, named, depth + 1)
    named[name] = types or false
    return types
  end
  local count, word, rest = text:match "^%s*<(%d%d?%d?%d?) x (%w+)(.*)"
  if not count then word, rest = text:match "^%s*(%w+)(.*)" end
  if word == "void" then return {} end
  if word then
    local type = scalar(word, rest)
    if type then type.count = tonumber(count) end
    return type and { type }
  end
  local members = text:match "^%s*<?(%b{})"
  local length, element = text:match "^%s*%[(%d%d?%d?%d?) x (.*)"
  if not members and not length then return nil end
  local types = {}
  for _, member in ipairs(members and split_list(members:sub(2, -2)) or { element }) do
    local inner = flatten(member, named, depth + 1)
    for _ = 1, tonumber(length) or 1 do
      if not inner or #types > MAX_MEMBERS then return nil end
      wavesh.list.extend(types, inner)
    end
  end
  return types
end

---@param text string
---@return table<string, true>
local function words_of(text)
  local words = {}
  for word in text:gsub('[%%@][%w_.$"]+', ""):gmatch "[%a_][%w_]*" do words[word] = true end
  return words
end

---@param head string between `define` and the name
---@param named wavesh.equiv.NamedTypes
---@return wavesh.equiv.Value
local function result_of(head, named)
  local at = 1
  while true do
    local word, after = head:match("^%s*([%w_]+)()", at)
    if not word or word == "void" or scalar(word, "") then break end
    at = head:match("^%b()()", after) or after
  end
  return { types = flatten(head:sub(at), named, 0), attributes = words_of(head) }
end

---@param text string
---@return string?
local function latitude_in(text)
  for word in text:gsub(";.*", ""):gmatch "[ !](%a+)%f[^%w_.]" do
    if LATITUDE[word] then return word end
  end
  return text:match '"([%a-]+%-fp%-math)"="true"'
end

---@param text string a definition, up to its brace
---@param named wavesh.equiv.NamedTypes
---@param groups table<string, string>
---@return string? name, wavesh.equiv.Signature? signature
local function read_definition(text, named, groups)
  local head, name, list, tail = text:match '^define%s+%f[%S]([^@]*)@"?([^"(]+)"?(%b())(.*)'
  if not head then return nil end
  local group = tail:match "#%d+"
  if #tail + #(groups[group] or "") > MAX_ATTRIBUTE_BYTES then
    local message = ("the attributes of %s are over the limit of %d KiB"):format(name, MAX_ATTRIBUTE_BYTES >> 10)
    wavesh.fail { status = "limit", message = message }
  end
  local signature = {
    text = head .. list:gsub("%f[%s%%]%s*%%[%w_.$]+%s*([,)])", "%1"),
    convention = head:match "amdgpu_[%w_]+" or head:match "%f[%w]cc ?%d+" or "ccc",
    result = result_of(head, named),
    arguments = {},
    attributes = tail .. (groups[group] or ""),
    lacks_attributes = group ~= nil and not groups[group],
  }
  signature.latitude = latitude_in(text) or latitude_in(signature.attributes)
  for index, argument in ipairs(split_list(list:sub(2, -2))) do
    signature.arguments[index] = { types = flatten(argument, named, 0), attributes = words_of(argument) }
  end
  return name, signature
end

---A hunk's header has only the start of a long `define`. This ends it after its last whole argument, with a group of
---attributes that no module has.
---@param text string
---@return string? definition
function ir.mend_definition(text)
  if not text:find "^define%s" then return nil end
  if text:find "{%s*$" then return text .. " }" end
  local head, list = text:match "^([^@]*@[^(]+)(%(.*)"
  if not head then return nil end
  return head .. (list:match "^%b()" or (list:match "^(.*)," or "(") .. ")") .. " #00 {}"
end

---@param lines string[]
---@return table<string, wavesh.equiv.Signature> signatures by name
function ir.signatures(lines)
  local named, groups, signatures = {}, {}, {}
  for _, text in ipairs(lines) do
    local name, type = text:match "^(%%[%w_.$]+) = type (.*)"
    local group, attributes = text:match "^attributes (#%d+) = (.*)"
    if name then named[name] = type end
    if group then groups[group] = attributes end
  end
  local pending, current = nil, nil
  for _, text in ipairs(lines) do
    if text:find "^%s*define%s" then pending, current = {}, nil end
    if pending then
      local code = wavesh.text.trim((text:gsub(";.*", "")))
      pending[#pending + 1] = code
      if code:find "[{}]$" then
        local name, signature = read_definition(table.concat(pending, " "), named, groups)
        if name then signatures[name] = signature end
        pending, current = nil, code:find "{$" and signature or nil
      end
    elseif text:find "^}" then
      current = nil
    elseif current then
      current.latitude = current.latitude or latitude_in(text)
    end
  end
  return signatures
end

return ir
