-- What the prompt's expressions may have that Lua's may not: registers as assembly spells them, binary numerals, and
-- comments that start with a semicolon.
local wavesh = require "wavesh"

local dialect = {}

---The next of Lua's strings, quoted or in long brackets. One that is not closed runs to the end.
---@param code string
---@param start integer
---@return integer? first, integer? last
local function find_string(code, start)
  local first, _, mark = code:find("([\"'[])", start)
  while mark == "[" and not code:find("^%[=*%[", first) do first, _, mark = code:find("([\"'[])", first + 1) end
  if mark == "[" then
    local _, last = code:find("]" .. code:match("^%[(=*)", first) .. "]", first, true)
    return first, last or #code
  end
  local last = first and first + 1
  while last and last <= #code and code:sub(last, last) ~= mark do
    last = last + (code:sub(last, last) == "\\" and 2 or 1)
  end
  return first, last
end

---Applies `change` to the parts of the code that are not strings.
---@param code string
---@param change fun(part: string): string
---@return string
local function outside_strings(code, change)
  local pieces, start = {}, 1
  while true do
    local first, last = find_string(code, start)
    pieces[#pieces + 1] = change(code:sub(start, first and first - 1))
    if not first then return table.concat(pieces) end
    pieces[#pieces + 1], start = code:sub(first, last), last + 1
  end
end

---Lua has no binary numerals, and would misread some long ones.
---@param numeral string
---@return string? replacement
local function respell(numeral)
  local number = wavesh.value.parse(numeral)
  local is_misread = math.type(number) == "integer" and math.type(tonumber(numeral)) ~= "integer"
  return is_misread and ("0x%x"):format(number) or nil
end

local PARTS_OF_REGISTERS = { "%l+%[%d+:%d+%]", "v%d+%.[lh]%f[^%w_]" }

---Turns what assembly writes and Lua lacks into calls: s[2:3], v1.h, and one lane, as in v1[lane ~ 1].
---@param part string
---@param target wavesh.Target
---@return string
local function translate_registers(part, target)
  for _, spelling in ipairs(PARTS_OF_REGISTERS) do part = part:gsub("%f[%w_.]" .. spelling, 'reg("%0")') end
  local function in_lane(name, brackets)
    local register = target:register(name)
    return register and register.vector and ('reg_lane("%s", %s)'):format(name, brackets:sub(2, -2))
  end
  -- Each pass takes the outermost brackets, so one for each level of v1[v2[0]].
  repeat
    local before = part
    part = part:gsub('reg%("([^"]*)"%)(%b[])', in_lane):gsub("%f[%w_.]([va]%d+)(%b[])", in_lane)
  until part == before
  return part
end

---@param code string
---@return string lua with the prompt's numerals in Lua's own spelling
function dialect.with_plain_numerals(code)
  return outside_strings(code, function(part)
    -- Lua's integers have one zero, so f32(-0) would lose its sign.
    return (part:gsub("%f[%w_.]%d[%w_]*%f[^%w_.]", respell):gsub("([(,]%s*%-0)%f[,)]", "%1.0"))
  end)
end

---@param code string
---@param target wavesh.Target
---@return string lua which calls reg and reg_lane
function dialect.to_lua(code, target)
  return outside_strings(dialect.with_plain_numerals(code), function(part) return translate_registers(part, target) end)
end

---The code up to a comment that starts with a semicolon, or with two dashes as in Lua.
---@param code string
---@return string
function dialect.without_comment(code)
  local masked = outside_strings(code, function(part) return (part:gsub(";", "\0"):gsub("%-%-", "\0\0")) end)
  return wavesh.text.trim(code:sub(1, (masked:find("\0", 1, true) or 0) - 1))
end

return dialect
