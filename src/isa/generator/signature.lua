-- Signatures, such as `u32 mask <- u32 u32`: the operands of an opcode in the order of its text.
local reader = require "reader"
local check = reader.check

---@class Operand
---@field role string
---@field tag string?
---@field spelling string  of its type, as in b96
---@field type string  a wsh_type
---@field element string  the wsh_type that a constant is read as
---@field contents Contents
---@field dwords integer[]  in wave32 and in wave64; 0 where other fields decide
---@field facts table<string, boolean>  its role, tag and type, and what is true of that type

---@class Contents  what an operand holds in each lane, for a formula
---@field name string
---@field element string  "unsigned", "signed", or a float's format
---@field is_float boolean
---@field is_pair boolean  it is two halves that op_sel can choose between
---@field bits integer  of one element
---@field count integer
---@field width integer  of all together

local DEFAULT_ROLES = { results = { "dst", "dst2" }, sources = { "src0", "src1", "src2", "src3" } }

-- The names of wsh_type. Any other type is a tuple, or raw bits if it fits one or two registers.
local PLAIN = {}
local PLAIN_NAMES = "b16 u16 i16 f16 bf16 b32 u32 i32 f32 b64 u64 i64 f64 u16x2 i16x2 f16x2 bf16x2 b32x2 f32x2"
for name in PLAIN_NAMES:gmatch "%S+" do PLAIN[name] = true end

local SPECIAL = {
  mask = { type = "mask", element = "mask", dwords = { 1, 2 }, facts = {} },
  imm16 = { type = "u16", element = "u16", dwords = { 0, 0 }, facts = { immediate = true } },
  simm16 = { type = "i16", element = "i16", dwords = { 0, 0 }, facts = { immediate = true } },
  any = { type = "tuple", element = "b32", dwords = { 0, 0 }, facts = { tuple = true } },
}

---@param name string  such as f32, f16x2, or f32x8/4 for 8 values in wave32 and 4 in wave64
---@param line Line
---@return table
local function describe_type(name, line)
  if SPECIAL[name] then return reader.copy(SPECIAL[name]) end
  local letters, bits, count, count64 = name:match "^(%l+)(%d+)x?(%d*)/?(%d*)$"
  check(letters, line, "%s is not a type", name)
  bits, count = tonumber(bits), tonumber(count) or 1
  local dwords = { (bits * count + 31) // 32, (bits * (tonumber(count64) or count) + 31) // 32 }
  local float = letters:find "f" ~= nil and bits >= 16
  local raw = dwords[1] == dwords[2] and dwords[1] <= 2 and "b" .. 32 * dwords[1]
  local type = PLAIN[name] and name or raw or "tuple"
  return {
    type = type,
    element = PLAIN[name] and name or count > 1 and PLAIN[letters .. bits] and letters .. bits or raw or "b32",
    dwords = dwords,
    facts = {
      [float and "float" or "integer"] = true,
      half = bits * count == 16,
      wide = dwords[1] > 1,
      vector = count > 1,
      long = dwords[1] > 2,
      tuple = type == "tuple",
    },
  }
end

local SPECIAL_CONTENTS = { mask = "u1", imm16 = "u16", simm16 = "i16" }

---@param name string
---@param is_view boolean  it stands in brackets after the type that the syntax goes by
---@return Contents
local function contents_of(name, is_view)
  local letters, bits, count = (SPECIAL_CONTENTS[name] or name):match "^(%l+)(%d*)x?(%d*)"
  local is_float, integer = letters:find "f" ~= nil, letters == "i" and "signed" or "unsigned"
  bits, count = tonumber(bits) or 0, tonumber(count) or 1
  return {
    name = is_view and "(" .. name .. ")" or name,
    element = is_float and letters .. bits or integer,
    is_float = is_float,
    is_pair = count == 2 and not is_view,
    bits = bits,
    count = count,
    width = bits * count,
  }
end

---@param words string[]
---@param line Line
---@return Operand[]
return function(words, line)
  local operands, side, position = {}, "results", 0
  for _, word in ipairs(words) do
    if word == "<-" then
      side, position = "sources", 0
    else
      local role, rest = word:match "^([%w_]+):(.*)"
      if not role then position = position + 1 end
      local type, view, tag = (rest or word):match "^([^.(]*)%(?([^.)]*)%)?%.?(.*)"
      local operand = describe_type(type, line)
      operand.contents = contents_of(view ~= "" and view or type, view ~= "")
      operand.role = check(role or DEFAULT_ROLES[side][position], line, "%s needs a role, as in addr:%s", word, word)
      operand.spelling = type
      operand.tag = tag ~= "" and tag or nil
      operand.facts = reader.copy(operand.facts, { [operand.role] = true, [type] = true, [tag] = operand.tag ~= nil })
      operands[#operands + 1] = operand
    end
  end
  return operands
end
