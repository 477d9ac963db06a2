-- JSON through dkjson, which keeps 64-bit integers. Keys are sorted, floats keep every digit, and what JSON
-- has no number for becomes "nan", "inf" or "-inf".
local wavesh = require "wavesh"

-- It is embedded by the build. Most runs that need this file print no JSON, so it waits until one does.
local function dkjson() return require "wavesh.dkjson" end

---@class wavesh.json
local json = { null = setmetatable({}, { __tojson = function() return "null" end }) }

local MAX_DEPTH = 100

local Digits = { __tojson = function(self) return self.digits end }

---Most of a large result is lists of numbers, such as lanes and a matrix's rows, and dkjson is slow at each item.
---@param list table
---@return string? text nothing unless it is a list of finite numbers
local function numbers_text(list)
  if type(rawget(list, 1)) ~= "number" then return nil end
  local texts, count = {}, 0
  for key, number in pairs(list) do
    local kind = math.type(number)
    count = count + 1
    if key ~= count or not kind or number - number ~= 0 then return nil end
    texts[count] = kind == "float" and wavesh.value.float_text(number) or number
  end
  return "[" .. table.concat(texts, ",") .. "]"
end

---@param value any
---@param depth integer
---@return any
local function plain(value, depth)
  local kind = math.type(value) or type(value)
  if kind == "string" then return wavesh.text.valid(value) end
  if kind == "integer" or kind == "boolean" or kind == "nil" or value == json.null then return value end
  if kind == "float" then
    local digits = wavesh.value.float_text(value)
    return value - value == 0 and setmetatable({ digits = digits }, Digits) or digits
  end
  if kind == "userdata" and getmetatable(value).methods == wavesh.Inst then
    return plain({ text = value.text, format = value.format, hex = value.hex }, depth)
  end
  if kind ~= "table" then return wavesh.text.valid(tostring(value)) end
  local stand_in = (getmetatable(value) or {}).__json
  if stand_in then return plain(stand_in(value), depth) end
  if depth > MAX_DEPTH then wavesh.fail "the value is nested too deeply for JSON, or contains itself" end
  local numbers = numbers_text(value)
  if numbers then return setmetatable({ digits = numbers }, Digits) end

  local copy, keys = {}, {}
  for key, item in pairs(value) do
    if math.type(key) ~= "integer" then
      key = wavesh.text.valid(tostring(key))
      keys[#keys + 1] = key
    end
    copy[key] = plain(item, depth + 1)
  end
  table.sort(keys)
  -- dkjson takes a table whose only key is "n" for an empty array.
  if #keys == 1 and keys[1] == "n" and #copy == 0 then
    return setmetatable({ digits = ('{"n":%s}'):format(dkjson().encode(copy.n)) }, Digits)
  end
  return setmetatable(copy, { __jsonorder = keys })
end

---A metatable for records that have `hex` beside `bits`. Their JSON leaves the bits out: most readers would round them.
json.without_bits = {
  __json = function(record)
    local copy = {}
    for key, item in pairs(record) do copy[key] = key ~= "bits" and item or nil end
    return copy
  end,
}

---One line of JSON. An instruction becomes its text, format and hex; any other handle, its name; and a table with
---the metamethod __json, what that returns.
---@param value any
---@return string
function json.encode(value) return dkjson().encode(plain(value, 1)) end

---@param text string
---@return any
function json.decode(text)
  local value, _, why = dkjson().decode(text)
  if why then wavesh.fail("bad JSON: " .. why) end
  return value
end

return json
