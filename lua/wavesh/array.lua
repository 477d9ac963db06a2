-- Arrays of numbers of any type and shape, and their files: CSV, NumPy's .npy and raw bytes.
--
-- An array is its bytes as a GPU would hold them: little-endian, the last index running fastest, and elements
-- of less than a byte packed from the lowest bit up.
local wavesh = require "wavesh"

---@class wavesh.Array
---@field type string "f32", "bf16", "fp8_ocp", "i8", "u4" ...
---@field shape integer[]
---@field bytes string
local Array = {}
Array.__index = Array

---@class wavesh.ArrayOptions
---@field type? string of the result. A raw file needs one; from the others, the values are rounded to it.
---@field bits? string the type of a .npy file's elements, where its dtype is only a size; `type`, unless given
---@field shape? integer[] what the elements are arranged as, in place of the file's own shape
---@field target? wavesh.Target decides whether fp8 and bf8 are OCP or FNUZ
---@field format? "csv"|"npy"|"raw" by the file's extension, unless given

---@class wavesh.array
local array = {}

local FORMAT_BY_EXTENSION = { csv = "csv", tsv = "csv", txt = "csv", npy = "npy", npz = "npy" }
local PIECES_PER_CHUNK = 4096

---@param name string
---@param target? wavesh.Target
---@return wavesh.Type
function array.element_type(name, target)
  local of = wavesh.value.type(name, target)
  if of and of.count == 1 then return of end
  return wavesh.fail(("'%s' is no type of element"):format(name), "use one such as f32, f16, bf16, fp8, i32 or u8")
end

---@param shape integer[]
---@return integer
function array.count(shape)
  local count = 1
  for _, size in ipairs(shape) do count = count * size end
  return count
end

---"16 x 4"
---@param shape integer[]
---@return string
function array.shape_text(shape) return #shape == 0 and "a single number" or table.concat(shape, " x ") end

---@param name string the elements' type
---@param bytes string
---@param shape? integer[] a list of all that the bytes hold, unless given
---@param target? wavesh.Target
---@return wavesh.Array
function array.from_bytes(name, bytes, shape, target)
  local of = array.element_type(name, target)
  local count = shape and array.count(shape) or #bytes * 8 // of.width
  if (count * of.width + 7) // 8 ~= #bytes then
    local wanted = shape and array.shape_text(shape) or "a whole number of"
    wavesh.fail(("%s do not make %s %s elements"):format(wavesh.text.count(#bytes, "byte"), wanted, name))
  end
  return setmetatable({ type = of.format and of.format.name or name, shape = shape or { count }, bytes = bytes }, Array)
end

---@param of wavesh.Type
---@param target? wavesh.Target
---@return fun(number: number): integer
local function encoder(of, target)
  local format, list = of.format, {}
  return function(number)
    list[1] = number
    if not format or not math.type(number) then return wavesh.value.pack(of.name, list, target) end
    local bits = format:to_bits(number)
    if number - number == 0 and format:classify(bits) == "infinity" then
      wavesh.fail(("%s cannot hold %g"):format(of.name, number), "write inf where an infinity is meant")
    end
    return bits
  end
end

---@param width integer
---@param count integer
---@param code_at fun(index: integer): integer
---@return string
local function pack_codes(width, count, code_at)
  local chunks, pieces, held, held_bits = {}, {}, 0, 0
  local whole = width % 8 == 0 and "<I" .. width // 8
  for index = 1, count do
    if whole then
      pieces[#pieces + 1] = whole:pack(code_at(index))
    else
      held, held_bits = held | code_at(index) << held_bits, held_bits + width
      while held_bits >= 8 or index == count and held_bits > 0 do
        pieces[#pieces + 1], held, held_bits = string.char(held & 0xff), held >> 8, held_bits - 8
      end
    end
    if #pieces >= PIECES_PER_CHUNK then chunks[#chunks + 1], pieces = table.concat(pieces), {} end
  end
  return table.concat(chunks) .. table.concat(pieces)
end

---Floats round to nearest even. A number that the type cannot come near is an error.
---@param name string the elements' type
---@param values number[] in one flat list
---@param shape? integer[]
---@param target? wavesh.Target
---@return wavesh.Array
function array.from_values(name, values, shape, target)
  shape = shape or { #values }
  if array.count(shape) ~= #values then
    wavesh.fail(("%s do not make %s"):format(wavesh.text.count(#values, "number"), array.shape_text(shape)))
  end
  local of, reached = array.element_type(name, target), 0
  local encode = encoder(of, target)
  local packed, bytes = pcall(pack_codes, of.width, #values, function(index)
    reached = index
    return encode(values[index])
  end)
  if packed then return array.from_bytes(name, bytes, shape, target) end
  local why, place, rest = wavesh.diagnostic.from(bytes), "", reached - 1
  for axis = #shape, 1, -1 do place, rest = ("[%d]"):format(rest % shape[axis]) .. place, rest // shape[axis] end
  if why.status == "bad_input" then why.message = ("element %s: %s"):format(place, why.message) end
  error(why)
end

---The numbers of a table of rows, or of any deeper nesting, in one list.
---@param nested table
---@return number[] values, integer[] shape
function array.flatten(nested)
  local shape, values, level = {}, {}, nested
  while type(level) == "table" and #shape <= 32 do shape[#shape + 1], level = #level, level[1] end
  local function visit(item, axis, place)
    if axis > #shape then
      if not math.type(item) then wavesh.fail(("item %s is a %s, not a number"):format(place, type(item))) end
      values[#values + 1] = item
    elseif type(item) ~= "table" or #item ~= shape[axis] then
      wavesh.fail(("item %s is not a list of %d, as the first is"):format(place, shape[axis]))
    else
      for index = 1, #item do visit(item[index], axis + 1, ("%s[%d]"):format(place, index)) end
    end
  end
  visit(nested, 1, "")
  return values, shape
end

---The reverse of `flatten`.
---@param values any[]
---@param shape integer[]
---@return table
function array.nest(values, shape)
  for axis = #shape, 2, -1 do
    local lists, size = {}, shape[axis]
    for first = 1, #values, math.max(size, 1) do
      lists[#lists + 1] = table.move(values, first, first + size - 1, 1, {})
    end
    values = lists
  end
  return values
end

---The number of elements.
---@return integer
function Array:__len() return array.count(self.shape) end

---Each element's raw bits, in order.
---@return fun(): integer?
function Array:codes()
  local width, bytes, index, count = array.element_type(self.type).width, self.bytes, 0, #self
  local whole = width % 8 == 0 and "<I" .. width // 8
  return function()
    if index == count then return nil end
    local bit = index * width
    index = index + 1
    if whole then return (whole:unpack(bytes, bit // 8 + 1)) end
    local span = ("<I%d"):format((bit % 8 + width + 7) // 8)
    return span:unpack(bytes, bit // 8 + 1) >> bit % 8 & (1 << width) - 1
  end
end

---The numbers, in one flat list. A u64 of 2^63 or more becomes a float.
---@return number[]
function Array:values()
  local of, values = array.element_type(self.type), {}
  local format, sign = of.format, of.kind == "signed" and 1 << of.width - 1 or 0
  for code in self:codes() do
    local number = format and format:to_number(code) or (code ~ sign) - sign
    values[#values + 1] = not format and sign == 0 and number < 0 and number + 2.0 ^ 64 or number
  end
  return values
end

---The numbers as a table of rows.
---@return table
function Array:rows() return array.nest(self:values(), self.shape) end

---The same numbers, rounded to another type.
---@param name string
---@param target? wavesh.Target
---@return wavesh.Array
function Array:convert(name, target)
  local of = array.element_type(name, target)
  if (of.format and of.format.name or name) == self.type then return self end
  return array.from_values(name, self:values(), self.shape, target)
end

---@param path string
---@return "csv"|"npy"|"raw"
function array.format_of(path) return FORMAT_BY_EXTENSION[(path:match "%.(%a+)$" or ""):lower()] or "raw" end

---@param path string
---@param options wavesh.ArrayOptions
---@return wavesh.csv|wavesh.npy|wavesh.raw
local function codec_for(path, options)
  local format = options.format or array.format_of(path)
  if format == "csv" or format == "npy" or format == "raw" then return wavesh[format] end
  return wavesh.fail(("there is no array format '%s'"):format(format), "use csv, npy or raw")
end

---@param path string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function array.read(path, options)
  options = options or {}
  local codec = codec_for(path, options)
  local content = wavesh.file.read(path, codec.MAX_BYTES)
  local decoded, result = pcall(function()
    local found = codec.decode(content, options)
    if not options.shape then return found end
    if #found ~= array.count(options.shape) then
      wavesh.fail(("it holds %s, not %s"):format(array.shape_text(found.shape), array.shape_text(options.shape)))
    end
    return array.from_bytes(found.type, found.bytes, options.shape)
  end)
  if decoded then return result end
  local why = wavesh.diagnostic.from(result)
  why.file = path
  error(why)
end

---@param path string
---@param content wavesh.Array
---@param options? { format?: "csv"|"npy"|"raw" }
function array.write(path, content, options) wavesh.file.write(path, codec_for(path, options or {}).encode(content)) end

return array
