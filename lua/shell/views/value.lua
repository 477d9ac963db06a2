-- Any Lua value, as it could be typed.
local wavesh = require "wavesh"

local MAX_DEPTH, MAX_ITEMS = 4, 256

---@param bytes string
---@return string
local function quoted(bytes) return '"' .. wavesh.text.safe((bytes:gsub('[\\"]', "\\%0"):gsub("\n", "\\n"))) .. '"' end

---@param map table
---@return any[] keys those that are not of its list part, in order
local function other_keys(map)
  local keys = {}
  for key in pairs(map) do
    if math.type(key) ~= "integer" or key < 1 or key > #map then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

---@param value any
---@param depth integer
---@return string
local function describe(value, depth)
  if math.type(value) == "float" then return wavesh.value.float_text(value) end
  if type(value) == "string" then return quoted(value) end
  local metatable = getmetatable(value)
  if type(value) ~= "table" or metatable and metatable.__tostring then
    return (tostring(value):gsub("[^\n]+", wavesh.text.safe))
  end
  if next(value) == nil then return "{}" end
  if depth > MAX_DEPTH then return "{...}" end

  local items, nested = {}, false
  local function add(label, item)
    nested = nested or type(item) == "table"
    if #items <= MAX_ITEMS then
      items[#items + 1] = #items < MAX_ITEMS and label .. describe(item, depth + 1) or "..."
    end
  end
  for index = 1, #value do add("", value[index]) end
  for _, key in ipairs(other_keys(value)) do
    local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$"
    add((is_name and key or "[" .. describe(key, MAX_DEPTH + 1) .. "]") .. " = ", value[key])
  end

  local line, indent = table.concat(items, ", "), ("  "):rep(depth)
  local room = (wavesh.style.columns() or 80) - #indent - 1
  if #line + 4 <= room and not line:find "\n" then return "{ " .. line .. " }" end
  local as_list = not nested and #items == #value
  local body = as_list and table.concat(wavesh.text.wrap(line, room), "\n" .. indent)
    or table.concat(items, ",\n" .. indent)
  return ("{\n%s%s\n%s}"):format(indent, body, indent:sub(3))
end

---A string on its own is shown without quotes, unless it holds raw bytes.
---@param value any
---@return string
return function(value)
  if type(value) == "string" and utf8.len(value) and not value:find "[\0-\8\11-\31\127]" then return value end
  return describe(value, 1)
end
