-- Arrays of numbers of any type and shape, and their files: CSV, NumPy's .npy and raw bytes.
--
-- An array is its bytes as a GPU would hold them: little-endian, the last index running fastest, and elements
-- of less than a byte packed from the lowest bit up.
local wavesh = require "wavesh"
local file = wavesh.file

---@class wavesh.Array
---@field type string "f32", "bf16", "fp8_ocp", "i8", "u4" ...
---@field shape integer[]
---@field bytes string
---@field skipped? string the titles, header and labels that its file also had
local Array = {}
Array.__index = Array

---@class wavesh.ArrayOptions
---@field type? string of the result. A raw file needs one; from the others, the values are rounded to it.
---@field shape? integer[] what the elements are arranged as, in place of the file's own shape
---@field expected? { type: string, shape: integer[] } settles what a file leaves open, but converts nothing
---@field target? wavesh.Target decides whether fp8 and bf8 are OCP or FNUZ
---@field format? "csv"|"npy"|"raw" by the file's extension, unless given

---@class wavesh.array
local array = { MAX_DIMENSIONS = 64 } -- as in NumPy

local FORMAT_BY_EXTENSION = { csv = "csv", tsv = "csv", txt = "csv", npy = "npy", bin = "raw", raw = "raw" }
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

---The name that an array gives a type: on most targets "fp8" is "fp8_ocp".
---@param of wavesh.Type
---@return string
local function full_name(of) return of.format and of.format.name or of.element end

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
  return setmetatable({ type = full_name(of), shape = shape or { count }, bytes = bytes }, Array)
end

---@param of wavesh.Type
---@param target? wavesh.Target
---@return fun(number: number): integer
local function encoder(of, target)
  local format, list = of.format, {}
  return function(number)
    if not format or not math.type(number) then
      list[1] = number
      return wavesh.value.pack(of.name, list, target)
    end
    local bits = format:to_bits(number)
    if number - number == 0 and format:classify(bits) == "infinity" then
      wavesh.fail(("%s cannot hold %g"):format(of.name, number), "write inf where an infinity is meant")
    end
    return bits
  end
end

---Joins pieces as they come, so that they are never all held at once.
---@param produce fun(add: fun(piece: string))
---@return string
local function joined(produce)
  local chunks, pieces = {}, {}
  produce(function(piece)
    pieces[#pieces + 1] = piece
    if #pieces == PIECES_PER_CHUNK then chunks[#chunks + 1], pieces = table.concat(pieces), {} end
  end)
  return table.concat(chunks) .. table.concat(pieces)
end

---An array of elements that are given as their bits.
---@param name string the elements' type
---@param shape integer[]
---@param code_at fun(index: integer): integer called for each element in turn, counting from 0
---@param target? wavesh.Target
---@return wavesh.Array
function array.from_codes(name, shape, code_at, target)
  local width, last = array.element_type(name, target).width, array.count(shape) - 1
  local function add_bytes(add)
    local layout = "<I" .. width // 8
    for index = 0, last do add(layout:pack(code_at(index))) end
  end
  local function add_bits(add)
    local held, held_bits = 0, 0
    for index = 0, last do
      local code = code_at(index)
      for bit = 0, width - 1 do
        held, held_bits = held | (code >> bit & 1) << held_bits, held_bits + 1
        if held_bits == 8 then
          add(string.char(held))
          held, held_bits = 0, 0
        end
      end
    end
    if held_bits > 0 then add(string.char(held)) end
  end
  return array.from_bytes(name, joined(width % 8 == 0 and add_bytes or add_bits), shape, target)
end

---"[1][0]"
---@param index integer from 0
---@param shape integer[]
---@return string
function array.subscripts(index, shape)
  local place = ""
  for axis = #shape, 1, -1 do place, index = ("[%d]"):format(index % shape[axis]) .. place, index // shape[axis] end
  return place
end

---@param name string
---@param shape integer[]
---@param number_at fun(index: integer): number called for each element in turn, counting from 0
---@param target? wavesh.Target
---@return wavesh.Array
local function from_numbers(name, shape, number_at, target)
  local encode, reached = encoder(array.element_type(name, target), target), 0
  local function code_at(index)
    reached = index
    return encode(number_at(index))
  end
  local packed, result = pcall(array.from_codes, name, shape, code_at, target)
  if packed then return result end
  local why = wavesh.diagnostic.from(result)
  if why.status == "bad_input" then
    why.message = ("element %s: %s"):format(array.subscripts(reached, shape), why.message)
  end
  error(why)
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
  return from_numbers(name, shape, function(index) return values[index + 1] end, target)
end

---The numbers of a table of rows, or of any deeper nesting, in one list.
---@param nested table
---@return number[] values, integer[] shape
function array.flatten(nested)
  local shape, values, level = {}, {}, nested
  while type(level) == "table" and #shape < array.MAX_DIMENSIONS do shape[#shape + 1], level = #level, level[1] end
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
      lists[#lists + 1] = wavesh.list.slice(values, first, first + size - 1)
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
    local code = 0
    for byte = bit // 8, (bit + width - 1) // 8 do code = code | bytes:byte(byte + 1) << (8 * byte - bit) end
    return code & (1 << width) - 1
  end
end

---@param of wavesh.Type
---@param code integer
---@return number
local function number_of(of, code)
  if of.format then return of.format:to_number(code) end
  if of.kind ~= "signed" then return code < 0 and (code >> 1 | code & 1) * 2.0 or code end
  local sign = 1 << of.width - 1
  return (code ~ sign) - sign
end

---The numbers, in one flat list. A u64 of 2^63 or more becomes a float.
---@return number[]
function Array:values()
  local of, values = array.element_type(self.type), {}
  for code in self:codes() do values[#values + 1] = number_of(of, code) end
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
  local from, to, next_code = array.element_type(self.type), array.element_type(name, target), self:codes()
  if full_name(to) == self.type then return self end
  local function next_number()
    local number = number_of(from, next_code())
    if to.kind == "unsigned" and number < 0 then wavesh.fail(("%s does not fit in %s"):format(number, name)) end
    return number
  end
  return from_numbers(name, self.shape, next_number, target)
end

---An element agrees with an expected one, e, if it is what e rounds to, or within `ulps` codes of that, or within
---absolute + relative * |e| of e. A NaN agrees with any NaN and nothing else, and -0 with 0.
---@class wavesh.Tolerance
---@field absolute? number
---@field relative? number
---@field ulps? integer

---@param expected wavesh.Array as many elements, of any type
---@param tolerance? wavesh.Tolerance
---@return wavesh.Disagreement? wrong nothing if all agree
function Array:compare(expected, tolerance)
  if #self ~= #expected then wavesh.fail(("one array has %d elements, and the other %d"):format(#self, #expected)) end
  local absolute, relative, ulps = 0, 0, 0
  if tolerance then absolute, relative, ulps = tolerance.absolute or 0, tolerance.relative or 0, tolerance.ulps or 0 end
  if not (absolute >= 0 and relative >= 0 and ulps >= 0) then wavesh.fail "a tolerance is a number from 0 up" end
  return wavesh.compare_elements(self.bytes, array.element_type(self.type), expected.bytes,
    array.element_type(expected.type), #self, absolute, relative, ulps)
end

---What a reader should take a file to hold, where the file does not say.
---@param options wavesh.ArrayOptions
---@return { type?: string, shape?: integer[] }
function array.expected(options) return options.expected or options end

---@param path string
---@return "csv"|"npy"|"raw"|nil
function array.format_of(path) return FORMAT_BY_EXTENSION[file.extension(path)] end

---@param path string
---@param format? string
---@return wavesh.csv|wavesh.npy|wavesh.raw
local function codec_for(path, format)
  format = format or array.format_of(path)
    or wavesh.fail(("the name %s does not tell the format"):format(path), "end it in .csv, .npy, or .bin for raw bytes")
  if format == "csv" or format == "npy" or format == "raw" then return wavesh[format] end
  return wavesh.fail(("there is no array format '%s'"):format(format), "use csv, npy or raw")
end

---A name without an extension, such as "-" or a device's, gets raw bytes.
---@param path string
---@param options? { format?: "csv"|"npy"|"raw" }
---@return wavesh.csv|wavesh.npy|wavesh.raw
local function codec_to_write(path, options)
  local format = options and options.format
  if not format and file.extension(path) == "" then format = "raw" end
  return codec_for(path, format)
end

---@param content wavesh.Array
---@param shape integer[]
---@return wavesh.Array
local function reshaped(content, shape)
  if #content ~= array.count(shape) then
    wavesh.fail(("it holds %s, not %s"):format(array.shape_text(content.shape), array.shape_text(shape)))
  end
  content.shape = shape
  return content
end

---@param path string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function array.read(path, options)
  options = options or {}
  local codec = codec_for(path, options.format)
  local content = file.read(path, codec.MAX_BYTES)
  local decoded, result = pcall(function()
    if codec == wavesh.raw and not options.format and content:find "^\x93NUMPY" then
      wavesh.fail("this is a NumPy file", "end its name in .npy")
    end
    local found = codec.decode(content, options)
    return options.shape and reshaped(found, options.shape) or found
  end)
  if decoded then return result end
  local why = wavesh.diagnostic.from(result)
  why.file = path
  error(why)
end

---@param path string
---@param content wavesh.Array
---@param options? { format?: "csv"|"npy"|"raw" }
function array.write(path, content, options)
  file.write(path, codec_to_write(path, options).encode(content, file.extension(path) == "tsv" and "\t" or nil))
end

---Raises now what `write` would raise for a path, before the work that makes the array.
---@param path string
function array.check_writable(path)
  codec_to_write(path)
  file.check_writable(path)
end

---What to tell the user of an array that was read from a file.
---@param content wavesh.Array
---@param path string
---@return string? note
function array.note_on(content, path) return content.skipped and ("%s: skipped %s"):format(path, content.skipped) end

return array
