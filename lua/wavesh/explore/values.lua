-- The values that a sweep gives a register or a field, from the text after the equals sign. They are described and
-- not listed, so a long range takes no memory.
local wavesh = require "wavesh"

---@class wavesh.Slot what the values go into
---@field name string
---@field width integer in bits
---@field type? string numbers are raw bits without one
---@field target? wavesh.Target
---@field seed? integer
---@field named? fun(word: string): integer reads a value that is no number

local values = {}

local DEFAULT_RANDOM_COUNT = 16
local MOST_EXHAUSTIVE_BITS = 32
local SPELLINGS = "write a list (1,2.5,0x7f,f16x2(1,2)), a range (0..15, -1..1:0.25), edges, random:COUNT or all"

---@param list integer[]
---@return wavesh.Values
function values.of(list) return { kind = "list", count = #list, list = list } end

---@param count integer
---@return wavesh.Values values 0 to count - 1
function values.below(count) return { kind = "integers", count = count, first = 0, step = 1 } end

---@param bits integer
---@return integer
function values.ones_in(bits) return bits == 0 and 0 or 1 + values.ones_in(bits & bits - 1) end

---Every value that differs from `value` only within `mask`, in rising order.
---@param value integer
---@param mask integer
---@return wavesh.Values
function values.within(value, mask)
  local bits = values.ones_in(mask)
  return { kind = "subsets", count = bits < 63 and 1 << bits or math.maxinteger, first = value, mask = mask }
end

---@param slot wavesh.Slot
---@param raw boolean
---@return wavesh.Type? type if the numbers are floats
local function float_type(slot, raw)
  if raw or not slot.type then return nil end
  local of = wavesh.value.type(slot.type, slot.target)
  return of and of.kind == "float" and of.width * of.count <= slot.width and of or nil
end

---A number as the slot's bits. Hexadecimal and binary are raw bits; decimal is in the slot's type.
---@param slot wavesh.Slot
---@param number number
---@param raw boolean
---@return integer
local function bits_of(slot, number, raw)
  if float_type(slot, raw) then return wavesh.value.pack(slot.type, { number }, slot.target) --[[@as integer]] end
  local whole = math.tointeger(number)
  local least = slot.type and -(1 << slot.width - 1) or 0
  if not whole or slot.width < 64 and (whole < least or whole >> slot.width ~= 0 and whole >= 0) then
    local note = slot.type and not whole and ("%s is read as %s; for a float's bits, write f%d(%s)")
      :format(slot.name, slot.type, math.max(slot.width, 16), number) or nil
    wavesh.fail(("%s does not fit the %d-bit %s"):format(number, slot.width, slot.name), note)
  end
  return whole & (1 << slot.width) - 1
end

---@param word string
---@return number number, boolean raw
local function read_number(word)
  local number = word == "-0" and -0.0 or wavesh.value.parse(word)
    or wavesh.fail(("'%s' is not a number"):format(word), SPELLINGS)
  return number, word:find "^0[xXbB]" ~= nil and math.type(number) == "integer"
end

---@param first number
---@param last number
---@param step number
---@return number steps negative if they lead away
local function steps_between(first, last, step)
  if step == 0 then return -1 end
  -- The slack lets 0..1:0.1 reach its end although 0.1 is rounded.
  local steps = ((last + 0.0 - first) / step + 1e-9) // 1
  -- A float would round the ends of a short range of 64-bit values.
  local is_whole = math.type(last - first + step) == "integer" and math.abs(last + 0.0 - first) < 2 ^ 62
  return is_whole and (last - first) // step or steps
end

---@param slot wavesh.Slot
---@param text string "FIRST..LAST" or "FIRST..LAST:STEP"
---@return wavesh.Values
local function range(slot, text)
  local from, to, by = text:match "^(.-)%.%.([^:]*):?(.*)$"
  local first, raw = read_number(from)
  local last, ends_raw = read_number(to)
  local step = by == "" and 1 or read_number(by)
  local steps = steps_between(first, last, step)
  raw = raw or ends_raw and from == "0"
  if not (steps >= 0 and steps < 2 ^ 53) then
    wavesh.fail(("the range %s never reaches its end"):format(text), "write FIRST..LAST:STEP, as in 8..0:-1")
  end
  local count, of = math.tointeger(steps) + 1, float_type(slot, raw)
  local function at(index) return bits_of(slot, first + index * step, raw) end
  local lowest, second = at(0), at(math.min(1, count - 1))
  at(count - 1) -- must fit as well
  if not of then return { kind = "integers", count = count, first = lowest, step = second - lowest } end
  return { kind = "floats", count = count, from = first, by = step, format = of.format.name, elements = of.count }
end

---@param slot wavesh.Slot
---@param count string
---@return wavesh.Values
local function random(slot, count)
  local number = count == "" and DEFAULT_RANDOM_COUNT or math.tointeger(tonumber(count))
  if not number or number < 1 then wavesh.fail(("'%s' is not a count of random values"):format(count), SPELLINGS) end
  return { kind = "random", count = number, seed = wavesh.seed_for(slot.name, slot.seed) }
end

---@param slot wavesh.Slot
---@return wavesh.Values
local function all(slot)
  local of = slot.type and wavesh.value.type(slot.type, slot.target)
  local width = of and math.min(of.width * of.count, slot.width) or slot.width
  if width > MOST_EXHAUSTIVE_BITS then
    wavesh.fail(("%s has %d bits, too many to try all values"):format(slot.name, width), SPELLINGS)
  end
  return values.below(1 << width)
end

---@param slot wavesh.Slot
---@return wavesh.Values
local function edges(slot)
  local fitting = {}
  for _, bits in ipairs(wavesh.edge_values(slot.type or "b32")) do
    if slot.width == 64 or bits >> slot.width == 0 then fitting[#fitting + 1] = bits end
  end
  return values.of(fitting)
end

---Splits at the commas that are in no brackets.
---@param text string
---@return string[]
local function items_of(text)
  local masked, items = text:gsub("%b()", function(part) return ("."):rep(#part) end), {}
  masked = masked:gsub("%b[]", function(part) return ("."):rep(#part) end)
  for first, after in (masked .. ","):gmatch "()[^,]*()," do
    items[#items + 1] = wavesh.text.trim(text:sub(first, after - 1))
  end
  return items
end

---@param slot wavesh.Slot
---@param item string a number, a typed value such as f16x2(1,2), or a field's setting such as WORD_1
---@return integer
local function item_bits(slot, item)
  if slot.named and not wavesh.value.parse(item) then return slot.named(item) end
  local type_name, inside = item:match "^([%w_]+)%((.*)%)$"
  if not type_name then return bits_of(slot, read_number(item)) end
  local numbers = {}
  for index, word in ipairs(items_of(inside)) do numbers[index] = read_number(word) end
  local bits = wavesh.value.pack(type_name, numbers, slot.target)
  if type(bits) == "table" then wavesh.fail(("%s is wider than %s"):format(type_name, slot.name)) end
  return bits_of(slot, bits, true)
end

---@param slot wavesh.Slot
---@param text string
---@return wavesh.Values
local function parse(slot, text)
  if text == "edges" then return edges(slot) end
  if text == "all" then return all(slot) end
  if text:find "^random" then return random(slot, text:match "^random:?(.*)") end
  if text:find("..", 1, true) then return range(slot, text) end
  local list = {}
  for index, item in ipairs(items_of(text)) do list[index] = item_bits(slot, item) end
  return values.of(list)
end

---@param slot wavesh.Slot
---@param text string
---@return wavesh.Values
function values.parse(slot, text)
  local parsed = parse(slot, text)
  parsed.width = slot.width
  return parsed
end

return values
