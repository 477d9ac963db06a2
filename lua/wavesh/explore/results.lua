-- The values that an instruction wrote, in one lane, as data and as text.
local wavesh = require "wavesh"
local value = wavesh.value

local results = {}

---@class wavesh.Result
---@field name string the register
---@field type string what the instruction takes it for
---@field width integer in bits
---@field bits wavesh.Bits
---@field hex? string this and the next are left out of a sweep's rows, for speed
---@field value? string the bits in their type

---Registers are read by name, and some names are narrower than their use: exec is one dword in wave32, even where
---s_mov_b64 writes two. Such a use is given as its dwords.
---@param target wavesh.Target
---@param uses wavesh.Use[]
---@return wavesh.Use[]
function results.by_name(target, uses)
  local named = {}
  for _, use in ipairs(uses) do
    local register = assert(target:register(use.name))
    if register.dwords == use.dwords then
      named[#named + 1] = use
    else
      for _, part in ipairs { register, target:register(use.name .. "_hi") or nil } do
        part.type, named[#named + 1] = "b" .. part.bits, part
      end
    end
  end
  return named
end

---Reads what wave:evaluate returns for one point.
---@param uses wavesh.Use[]
---@param packed string
---@return wavesh.Result[]
local function unpacked(uses, packed)
  local list, position = {}, 1
  for index, use in ipairs(uses) do
    local bits
    if use.dwords <= 2 then
      bits = string.unpack(use.dwords == 1 and "I4" or "i8", packed, position)
    else
      bits = { ("I4"):rep(use.dwords):unpack(packed, position) }
      bits[#bits] = nil
    end
    list[index] = { name = use.name, type = use.type, width = use.bits, bits = bits }
    position = position + 4 * use.dwords
  end
  return list
end

---The value in its own type, or nothing for plain bits. A register with bits set beyond the type holds several.
---@param result wavesh.Result
---@param target? wavesh.Target
---@return string?
function results.typed(result, target)
  local of = value.type(result.type, target)
  if not of or of.kind == "bits" then return nil end
  local fits = result.width <= 64 and result.bits >> of.width * of.count == 0
  local count = math.min(fits and of.count or math.maxinteger, result.width // of.width)
  if count == 1 then return value.numbers_text(of.element, result.bits, target) end
  local name = ("%sx%d"):format(of.element, count)
  return value.type(name, target) and "(" .. value.numbers_text(name, result.bits, target) .. ")"
end

---Gives a result its `hex` and `value`.
---@param result wavesh.Result
---@param target wavesh.Target
---@return wavesh.Result
function results.described(result, target)
  result.hex, result.value = value.hex(result.bits, result.width), results.typed(result, target)
  return setmetatable(result, wavesh.json.without_bits)
end

---What some code leaves in these registers, in one lane. The wave is not changed.
---@param wave wavesh.Wave
---@param code wavesh.Code
---@param uses wavesh.Use[]
---@param lane? integer
---@return wavesh.Result[]
function results.of(wave, code, uses, lane)
  uses = results.by_name(wave.target, uses)
  local packed = wave:evaluate(code, "", { outputs = wavesh.list.pluck(uses, "name"), lane = lane })
  local list = unpacked(uses, packed)
  for _, result in ipairs(list) do results.described(result, wave.target) end
  return list
end

---A tuple whose registers are all alike is shown as one of them, and how many there are.
---@param result wavesh.Result
---@return wavesh.Result one, string times
local function folded(result)
  if type(result.bits) ~= "table" then return result, "" end
  local of = value.type(result.type)
  if of and 32 % of.width ~= 0 then return result, "" end
  for _, word in ipairs(result.bits) do
    if word ~= result.bits[1] then return result, "" end
  end
  return { type = result.type, width = 32, bits = result.bits[1] }, (" x%d"):format(#result.bits)
end

---Two cells for a table: the bits, and the typed values.
---@param result wavesh.Result
---@param target? wavesh.Target
---@return string bits, string values
local function cells_of_one(result, target)
  local shown, times = folded(result)
  return value.hex(shown.bits, shown.width) .. times, results.typed(shown, target) or ""
end

---The same for all that an instruction wrote. Registers are named when there are several.
---@param list wavesh.Result[]
---@param target? wavesh.Target
---@return string bits, string values
function results.cells(list, target)
  if #list == 1 then return cells_of_one(list[1], target) end
  local bits, values = {}, {}
  for index, result in ipairs(list) do
    local hex, typed = cells_of_one(result, target)
    bits[index], values[#values + 1] = result.name .. "=" .. hex, typed ~= "" and typed or nil
  end
  return table.concat(bits, " "), table.concat(values, " ")
end

return results
