-- NumPy's .npy files, versions 1 to 3, as the documentation of numpy.lib.format describes them.
local wavesh = require "wavesh"
local array = wavesh.array

---@class wavesh.npy
local npy = {}

local MAGIC = "\x93NUMPY"
local HEADER_ALIGNMENT = 64
local MAX_DIMENSIONS = 64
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
  if #shape > MAX_DIMENSIONS or count > wavesh.file.MAX_BYTES then
    wavesh.fail { status = "limit", message = "the shape is larger than any file that wavesh reads" }
  end
  return shape
end

---ml_dtypes saves bfloat16 and the 8-bit floats as "V2", "V1" or "f1", which do not say which they are.
---@param code string
---@param size integer
---@param options wavesh.ArrayOptions
---@return string
local function type_of(code, size, options)
  if TYPES[code] or code == "b1" then return TYPES[code] or "u8" end
  if code:sub(1, 1) ~= "V" and code ~= "f1" then
    wavesh.fail(("arrays of dtype '%s' are not read"):format(code), "save integers, or floats of 16, 32 or 64 bits")
  end
  local name = options.bits or options.type
  local wanted = name and array.element_type(name, options.target)
  local has_dtype = name == "f16" or size > 2
  if wanted and wanted.format and wanted.width == 8 * size and not has_dtype then return name end
  return wavesh.fail(
    ("dtype '%s' does not say what its %d-bit elements are"):format(code, 8 * size),
    "bf16, fp8 and bf8 are read only as that same type; otherwise save array.astype('float32')")
end

---Reorders elements so that the last index, not the first, runs fastest.
---@param data string
---@param shape integer[]
---@param size integer
---@return string
local function from_fortran_order(data, shape, size)
  local pieces = {}
  local function visit(axis, offset, stride)
    if axis > #shape then
      pieces[#pieces + 1] = data:sub(offset + 1, offset + size)
      return
    end
    for index = 0, shape[axis] - 1 do visit(axis + 1, offset + index * stride, stride * shape[axis]) end
  end
  if #data > 0 then visit(1, 0, size) end
  return table.concat(pieces)
end

---@param content string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function npy.decode(content, options)
  options = options or {}
  local header, start = split(content)
  local order, kind, size = (entry(header, "descr", "['\"]([^'\"]*)") or ""):match "^([<>|=]?)(%a)(%d?%d?)"
  if not kind then wavesh.fail("the header names no plain dtype", "records and objects are not read") end
  local fortran_order = entry(header, "fortran_order", "(%a+)")
  if fortran_order ~= "True" and fortran_order ~= "False" then wavesh.fail "the header has no fortran_order" end
  local name, shape = type_of(kind .. size, tonumber(size) or 0, options), shape_of(header)

  local data, bytes = content:sub(start), tonumber(size)
  if #data ~= array.count(shape) * bytes then
    local message = "its shape, %s, takes %d bytes, but %d follow the header"
    wavesh.fail(message:format(array.shape_text(shape), array.count(shape) * bytes, #data))
  end
  if order == ">" then data = data:gsub(("."):rep(bytes), string.reverse) end
  if fortran_order == "True" then data = from_fortran_order(data, shape, bytes) end
  local found = array.from_bytes(name, data, shape, options.target)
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
