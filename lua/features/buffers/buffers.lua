-- Buffers as people describe them, on the command line and at the prompt:
--
--   f32[256]            zeros
--   f32[16,16]:row+col  an expression for each element, in i, row and col
--   u8:{1,2,3}          a list
--   x.npy  f16:x.csv  u32[4,4]:x.bin
local dialect = require "shell.dialect"
local wavesh = require "wavesh"
local array = wavesh.array

local buffers = {}

---@class shell.Elements
---@field name string
---@field type string
---@field shape integer[]

---@class shell.Buffer: shell.Elements
---@field buffer wavesh.Buffer
---@field address? integer once the shell knows it by name
---@field note? string on what was skipped in its file
---@field position? integer among a kernel's arguments

buffers.HELP = [[
A buffer is TYPE[SIZES] for zeros, TYPE[SIZES]:EXPRESSION, TYPE:{LIST}, or [TYPE:]FILE. An expression is Lua for one
element, and can use i (from 0), row, col, and the math library without its prefix; random is seeded. A file is
.npy, .csv, or .bin for raw bytes.]]

local MOST_COMPUTED = 1 << 26 -- elements

---@param source string
---@return boolean
local function is_file(source)
  return array.format_of(source) ~= nil or source:find "^%.?/" ~= nil
    or source:find "[./]" ~= nil and wavesh.system.kind(source) ~= nil
end

---@param sizes string
---@return integer[]
local function parse_shape(sizes)
  local shape, count = {}, 1.0
  for size in (sizes .. ","):gmatch "%s*(.-)%s*[,*]" do
    local number = math.tointeger(tonumber(size) or -1) or -1
    if number < 0 then wavesh.fail(("'%s' is not a size"):format(size), "sizes are written as [256] or [16,16]") end
    shape[#shape + 1], count = number, count * number
  end
  if count > 1 << 33 then wavesh.fail { status = "limit", message = "a buffer holds at most 4 GiB" } end
  return shape
end

---Splits "TYPE[SIZES]:SOURCE", any part of which may be missing.
---@param text string
---@return string? type, integer[]? shape, string? source
local function split(text)
  local name, rest = text:match "^([%w_]*)%s*([%[:].*)"
  if not name or name ~= "" and not wavesh.value.type(name) and is_file(text) then return nil, nil, text end
  local sizes, after = rest:match "^%[(.-)%]%s*(.*)"
  local source = (after or rest):match "^:%s*(.+)"
  if not source and after ~= "" then
    wavesh.fail(("'%s' does not describe a buffer"):format(text), "write f32[256], f32[256]:i*2 or f32:x.csv")
  end
  return name ~= "" and name or nil, sizes and parse_shape(sizes), source
end

---Whether a word describes a buffer, rather than a number.
---@param text string
---@return boolean
function buffers.is_description(text)
  return text:find "^[%w_]*%s*[%[:]" ~= nil or not tonumber(text) and is_file(text)
end

---Compiles an expression in i, row and col.
---@param code string
---@param name? string of what it fills, which seeds `random`
---@return fun(i?: integer, row?: integer, col?: integer): any
function buffers.compile(code, name)
  local names = setmetatable({ random = wavesh.random(name or ""), math = math }, {
    __index = function(_, word)
      return math[word] or wavesh.value.constants[word]
        or wavesh.fail(("'%s' is not defined"):format(word), "there are i, row, col and math's names")
    end,
  })
  local source = "local i, row, col = ...; return " .. dialect.to_lua(code)
  local chunk, message = load(source, "=", "t", names)
  return chunk or wavesh.fail(("'%s' is no expression: %s"):format(code, message:match ":%d+: (.*)" or message))
end

---@param name string
---@param code string
---@param shape? integer[]
---@return number[] values, integer[] shape
local function compute(name, code, shape)
  local element = buffers.compile(code, name)
  if code:find "^{" then
    local values, own = array.flatten(element())
    return values, shape or own
  end
  if not shape then wavesh.fail(("'%s' needs a size"):format(code), "write it as f32[256]:" .. code) end
  local values, count, columns = {}, array.count(shape), shape[#shape]
  if count > MOST_COMPUTED then
    wavesh.fail { status = "limit", message = "an expression fills at most 2^26 elements", note = "use a file" }
  end
  for i = 0, count - 1 do
    local value = element(i, i // columns, i % columns)
    if not math.type(value) then wavesh.fail(("'%s' gives a %s, not a number"):format(code, type(value))) end
    values[i + 1] = value
  end
  return values, shape
end

---@param target wavesh.Target
---@param name string
---@param description string
---@param expected? string
---@return { type: string, shape: integer[], bytes?: string } content without bytes for zeros
---@return string? source
local function described(target, name, description, expected)
  local type, shape, source = split(description)
  local from_file = source and is_file(source)
  local has_own_type = from_file and array.format_of(source) == "npy"
  if not has_own_type then type = type or expected end
  if not type and not has_own_type then
    wavesh.fail(("the type of %s's elements is not known"):format(name),
      ("put it first, as in f32%s%s"):format(description:find "^[%[:]" and "" or ":", description))
  end
  if from_file then return array.read(source, { type = type, shape = shape, target = target }), source end
  if not source then return { type = type, shape = shape } end
  local values, own_shape = compute(name, source, shape)
  return array.from_values(type, values, own_shape, target), source
end

---@param elements { type: string, shape: integer[] }
---@param target wavesh.Target
---@return integer
local function size_of(elements, target)
  return (array.count(elements.shape) * array.element_type(elements.type, target).width + 7) // 8
end

---@param owner wavesh.Module|wavesh.Wave
---@param name string
---@param description string
---@param expected? string the type of element that is wanted, where that is known
---@return shell.Buffer
function buffers.make(owner, name, description, expected)
  local content, source = described(owner.target, name, description, expected)
  local buffer = owner:buffer(content.bytes or size_of(content, owner.target), name)
  local note = array.note_on(content, source)
  return { name = name, type = content.type, shape = content.shape, buffer = buffer, note = note }
end

---What `make` would put in a buffer.
---@param target wavesh.Target
---@param name string
---@param description string
---@param expected? string
---@return wavesh.Array
function buffers.content_of(target, name, description, expected)
  local content = described(target, name, description, expected)
  return array.from_bytes(content.type, content.bytes or ("\0"):rep(size_of(content, target)), content.shape, target)
end

---@param held shell.Buffer
---@param target wavesh.Target
---@return wavesh.Array
function buffers.content(held, target) return array.from_bytes(held.type, held.buffer:bytes(), held.shape, target) end

---@class shell.BufferReading
---@field name string
---@field type string
---@field shape integer[]
---@field address integer
---@field first? integer the index of the first element shown
---@field values? number[]
---@field texts? string[]

---Reads `count` elements from `first`, or as many as there are.
---@param held shell.Buffer|shell.Elements
---@param target wavesh.Target
---@param first integer
---@param count integer
---@param read? fun(offset: integer, size: integer): string for elements that are not in a buffer
---@return shell.BufferReading
function buffers.read(held, target, first, count, read)
  local width, values, texts = array.element_type(held.type, target).width, {}, {}
  local stop = first + math.min(count, array.count(held.shape) - first)
  local offset = first * width // 8
  local size = (stop * width + 7) // 8 - offset
  local bytes = (read and read(offset, size) or held.buffer:bytes(offset, size)) .. ("\0"):rep(8)
  for index = first, stop - 1 do
    local word = string.unpack("<i8", bytes, index * width // 8 - offset + 1)
    local bits = wavesh.value.extract(word, index * width % 8, width)
    values[#values + 1] = wavesh.value.unpack(held.type, bits, target)[1]
    texts[#texts + 1] = wavesh.value.numbers_text(held.type, bits, target)
  end
  return { name = held.name, type = held.type, shape = held.shape, first = first, values = values, texts = texts }
end

---Makes a buffer known to the `buffer` command, and its name stand for its address in expressions.
---@param shell shell.Shell
---@param held shell.Buffer
function buffers.remember(shell, held)
  held.address = held.buffer.address
  shell.buffers[held.name] = held
  rawset(shell.globals, held.name, nil)
end

---@param shell shell.Shell
---@param name string
---@return string?
local function why_taken(shell, name)
  if not name:find "^[%a_][%w_]*$" then return "not a name" end
  if shell.target:register(name) then return "a register" end
  -- A buffer may hide a synonym, such as e4m3, since the type keeps its own name.
  local of = wavesh.value.type(name)
  if of and (not of.format or of.format.name:find(of.element, 1, true)) then return "a type" end
  if not load("local " .. name) then return "a Lua keyword" end
  local is_other_global = shell.globals[name] ~= nil and not shell.buffers[name]
  if name == "lane" or is_other_global then return "in use" end
end

---Refuses a name that an expression would read as something else.
---@param shell shell.Shell
---@param name string
function buffers.check_name(shell, name)
  local taken = why_taken(shell, name)
  if taken then wavesh.fail(("'%s' cannot name a buffer: it is %s"):format(name, taken)) end
end

return buffers
