-- NumPy's .npy files, versions 1 to 3, as the documentation of numpy.lib.format describes them.
local wavesh = require "wavesh"
local array = wavesh.array

---@class wavesh.npy
local npy = {}

local MAGIC = "\x93NUMPY"
local HEADER_ALIGNMENT = 64
local MAX_HEADER_BYTES = 10000 -- NumPy's own limit

-- By kind and size in bytes.
local TYPES = {
  f2 = "f16", f4 = "f32", f8 = "f64",
  i1 = "i8", i2 = "i16", i4 = "i32", i8 = "i64",
  u1 = "u8", u2 = "u16", u4 = "u32", u8 = "u64",
}

---@param content string
---@return string header, integer data_start
local function split(content)
  if content:sub(1, 2) == "PK" then wavesh.fail("this is a .npz archive", "save one array with numpy.save") end
  if content:sub(1, #MAGIC) ~= MAGIC then wavesh.fail "this is not a .npy file: it does not start with \\x93NUMPY" end
  local version = content:byte(#MAGIC + 1) or 1
  if version < 1 or version > 3 then wavesh.fail(("version %d of .npy is unknown; 1 to 3 are read"):format(version)) end
  local whole, header, after = pcall(string.unpack, version == 1 and "<s2" or "<s4", content, #MAGIC + 3)
  if not whole then wavesh.fail "the file ends inside its header" end
  if #header > MAX_HEADER_BYTES then wavesh.fail(("the header is over %d bytes long"):format(MAX_HEADER_BYTES)) end
  return header, after
end

---@param header string a Python dictionary
---@param key string
---@param pattern string
---@return string?
local function entry(header, key, pattern) return header:match("['\"]" .. key .. "['\"]%s*:%s*" .. pattern) end

---@param header string
---@return integer[]
local function shape_of(header)
  local sizes, shape, count = entry(header, "shape", "%(([%d,L%s]*)%)"), {}, 1.0
  if not sizes then wavesh.fail "the header has no shape" end
  for digits in sizes:gmatch "%d+" do
    shape[#shape + 1] = tonumber(digits)
    count = count * math.max(shape[#shape], 1)
  end
  if #shape > array.MAX_DIMENSIONS then
    wavesh.fail { status = "limit", message = ("the array has over %d dimensions"):format(array.MAX_DIMENSIONS) }
  end
  if count > wavesh.file.MAX_BYTES then
    wavesh.fail { status = "limit", message = "the shape is larger than any file that wavesh reads" }
  end
  return shape
end

---ml_dtypes saves bfloat16 as "V2", and each of its narrower types in a byte, as "V1". Only float8_e5m2 has a
---code of its own, "f1". A byte's type must be named, and not as the target's own fp8, which may not be the file's.
---@param code string
---@param options wavesh.ArrayOptions
---@return wavesh.Type
local function type_of(code, options)
  local known = TYPES[code] or code == "b1" and "u8" or code == "f1" and "bf8_ocp"
  if known then return array.element_type(known) end
  if code ~= "V1" and code ~= "V2" then
    wavesh.fail(("arrays of dtype '%s' are not read"):format(code), "save integers, or floats of 16, 32 or 64 bits")
  end
  if code == "V2" and array.expected(options).type == "bf16" then return array.element_type "bf16" end
  local named = code == "V1" and options.type and array.element_type(options.type)
  local fits_a_byte = named and (named.width < 8 or named.width == 8 and named.format)
  if fits_a_byte and options.type ~= "fp8" and options.type ~= "bf8" then return named end
  local types = code == "V2" and "bf16" or "fp8_ocp (float8_e4m3fn), fp8_fnuz, bf8_fnuz, e8m0, fp6, bf6, fp4, i4 or u4"
  return wavesh.fail(("dtype '%s' does not say what its %d-bit elements are"):format(code, code == "V1" and 8 or 16),
    ("write TYPE:FILE with the file's exact type, %s; or save array.astype('float32')"):format(types))
end

---Returns a function that gives where each element is stored, by its number in C's order.
---@param shape integer[]
---@param fortran_order boolean the first index, not the last, runs fastest
---@return fun(index: integer): integer
local function positions(shape, fortran_order)
  if not fortran_order then return function(index) return index end end
  return function(index)
    local position = 0
    for axis = #shape, 1, -1 do
      local size = shape[axis]
      position, index = position * size + index % size, index // size
    end
    return position
  end
end

---@class wavesh.npy.Header
---@field code string the dtype's kind and size, such as "f4"
---@field big_endian boolean
---@field fortran_order boolean
---@field shape integer[]

---@param header string
---@return wavesh.npy.Header
local function parse_header(header)
  local dtype = entry(header, "descr", "['\"]([^'\"]*)")
  if not dtype then wavesh.fail("the header names no plain dtype", "records are not read") end
  local fortran_order = entry(header, "fortran_order", "(%a+)")
  if fortran_order ~= "True" and fortran_order ~= "False" then wavesh.fail "the header has no fortran_order" end
  local order, code = dtype:match "^([<>|=]?)(.*)"
  return { code = code, big_endian = order == ">", fortran_order = fortran_order == "True", shape = shape_of(header) }
end

---@param header wavesh.npy.Header
---@param of wavesh.Type
---@param data string
---@param target? wavesh.Target
---@return wavesh.Array
local function elements(header, of, data, target)
  local shape, size = header.shape, (of.width + 7) // 8
  if #data ~= array.count(shape) * size then
    local message = "its shape, %s, takes %d bytes, but %d follow the header"
    wavesh.fail(message:format(array.shape_text(shape), array.count(shape) * size, #data))
  end
  local is_in_order = not header.big_endian and not header.fortran_order and of.width == 8 * size
  if is_in_order then return array.from_bytes(of.name, data, shape, target) end

  local layout, position = (header.big_endian and ">I" or "<I") .. size, positions(shape, header.fortran_order)
  return array.from_codes(of.name, shape, function(index)
    local code = layout:unpack(data, position(index) * size + 1)
    if code >> of.width ~= 0 then wavesh.fail(("its elements are wider than those of %s"):format(of.name)) end
    return code
  end, target)
end

---The floats that NumPy lacks are often saved as integers of their size, by array.view(). Small integers would be
---next to 0 as such bits, so they are numbers.
---@param found wavesh.Array
---@param options wavesh.ArrayOptions
local function refuse_viewed_floats(found, options)
  local name, of = array.expected(options).type, array.element_type(found.type)
  local wanted = name and array.element_type(name, options.target)
  local could_be_bits = wanted and wanted.format and not of.format and (wanted.width + 7) // 8 * 8 == of.width
  if not could_be_bits or of.width > 16 or wanted.name == "f16" then return end
  for _, value in ipairs(found:values()) do
    if math.abs(value) > 1 << of.width // 2 then
      wavesh.fail(("%s such as %d may be numbers, or the bits of %s"):format(found.type, value, name),
        "save numbers as array.astype('float32'), and bits with array.tofile('NAME.bin')")
    end
  end
end

---@param content string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function npy.decode(content, options)
  options = options or {}
  local header_text, start = split(content)
  local header = parse_header(header_text)
  local found = elements(header, type_of(header.code, options), content:sub(start), options.target)
  refuse_viewed_floats(found, options)
  return options.type and found:convert(options.type, options.target) or found
end

---The dtype that holds every value of a type: for the floats that NumPy lacks, float32.
---@param name string
---@return string
local function dtype_for(name)
  local of = array.element_type(name)
  if of.format then return name == "f64" and "f8" or name == "f16" and "f2" or "f4" end
  local size = 1
  while 8 * size < of.width do size = 2 * size end
  return (of.kind == "signed" and "i" or "u") .. size
end

---@param content wavesh.Array
---@return string
function npy.encode(content)
  local code = dtype_for(content.type)
  local header = ("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s%s), }"):format(
    code:sub(2) == "1" and "|" or "<", code, table.concat(content.shape, ", "), #content.shape == 1 and "," or "")
  local padding = -(#MAGIC + 4 + #header + 1) % HEADER_ALIGNMENT
  local is_plain_bits = content.type == "b" .. TYPES[code]:sub(2)
  local data = is_plain_bits and content.bytes or content:convert(TYPES[code]).bytes
  return MAGIC .. string.pack("<BBs2", 1, 0, header .. (" "):rep(padding) .. "\n") .. data
end

return npy
