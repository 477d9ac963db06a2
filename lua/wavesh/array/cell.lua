-- One cell of a table as a number.
local cell = {}

local NAN = string.unpack("<d", string.pack("<i8", 0x7ff8 << 48))
local NAMED_NUMBERS = { nan = NAN, inf = math.huge, infinity = math.huge }
local MISSING_VALUES = { na = true, ["n/a"] = true, ["<na>"] = true, null = true, none = true, ["nil"] = true }
local LETTERS = "%a\xc3-\xe1\xe3-\xed" -- with the first bytes of other alphabets, but not those of signs such as €
local U64_TENS, U64_UNITS = 1844674407370955161, 5 -- of 2^64 - 1

---Whether a cell is a title, a heading or a label. Any other stands for a value, even if it is one that will be
---refused: "$5", "NA", "#DIV/0!", "-" or "bf800000".
---@param written string
---@return boolean
function cell.is_name(written)
  local lower = written:lower()
  if NAMED_NUMBERS[lower:match "^[+-]?(.*)"] or MISSING_VALUES[lower] or written:find "^#[%u#]" then return false end
  if written:find "^%x%x%x%x+$" and written:find "%d" or written:find "^[fF][fF]+$" then return false end
  return written == "#" or written:find("^[^%d]*[" .. LETTERS .. "]") ~= nil
end

---Lua's integers stop at 2^63, so the upper half of u64 is kept as its bits.
---@param written string
---@return integer?
local function u64_bits(written)
  local tens, units = tonumber(written:match "^%+?(%d+)%d$" or ""), tonumber(written:sub(-1))
  if math.type(tens) ~= "integer" or tens > U64_TENS or tens == U64_TENS and units > U64_UNITS then return nil end
  return tens * 10 + units
end

---@param written string
---@param of? wavesh.Type what the number is for
---@return number? number, string? fault, string? note
function cell.number(written, of)
  local number = tonumber(written) or tonumber((written:gsub(",", ".")))
  if not number then
    local sign, name = written:lower():match "^([+-]?)(%a+)$"
    if NAMED_NUMBERS[name] then return sign == "-" and -NAMED_NUMBERS[name] or NAMED_NUMBERS[name] end
    if MISSING_VALUES[written:lower()] then return nil, "is a missing value", "write 0 or nan" end
    return nil, "is not a number", written:find "^[+-]?%d[%d.,' ]+$" and "write no thousands marks" or nil
  end
  if math.abs(number) == math.huge then return nil, "is too large", "write inf for an infinity" end
  if math.type(number) == "integer" and written:find "[xX]" then
    if #written:match "[xX]0*(.*)" > 16 then return nil, "has more than 64 bits" end
    if not (of and of.format) then return number end
    return nil, "may be a number or the bits of one", "write it in decimal, or put bits in a .bin file"
  end
  if of and of.kind == "unsigned" and number < 0 then return nil, "does not fit in " .. of.name end
  if of and of.name == "u64" and number >= 2.0 ^ 63 then return u64_bits(written) or number end
  if number == 0 and written:find "^%-" then return -0.0 end
  return number
end

return cell
