-- Buffers at the prompt.
local buffers = require "features.buffers.buffers"
local command = require "shell.command"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local elements_view = lazy "shell.views.elements"

local SHOWN = 256

---@param shell shell.Shell
---@param name string
---@return shell.Buffer
local function find(shell, name)
  local known = wavesh.list.sorted_keys(shell.buffers)
  return shell.buffers[name] or wavesh.fail(("there is no buffer named '%s'"):format(name),
    #known > 0 and wavesh.text.suggest(name, known) or ("make one: buffer %s = f32[64]"):format(name))
end

---@param held shell.Buffer
---@return table
local function describe(held)
  return { name = held.name, type = held.type, shape = held.shape, address = held.buffer.address, size = #held.buffer }
end

---A buffer of that name and size is filled again where it is, so that pointers to it hold.
---@param shell shell.Shell
---@param name string
---@param description string
---@return table
local function make(shell, name, description)
  buffers.check_name(shell, name)
  local old, held, notes = shell.buffers[name], buffers.make(shell.wave, name, description), {}
  table.insert(notes, held.note)
  if old and #old.buffer == #held.buffer then
    old.buffer:write(held.buffer:bytes())
    held.buffer:free()
    held.buffer = old.buffer
  elseif old then
    notes[#notes + 1] = name .. " has another size, and so a new address; pointers still lead to the old one"
  end
  buffers.remember(shell, held)
  return { buffers = { describe(held) }, notes = notes }
end

---@param held shell.Buffer
---@param index integer
local function check_index(held, index)
  local count = wavesh.array.count(held.shape)
  if index >= count then wavesh.fail(("%s has only %s"):format(held.name, wavesh.text.count(count, "element"))) end
end

---@param shell shell.Shell
---@param held shell.Buffer
---@param index integer
---@param code string
---@return shell.BufferReading
local function set_element(shell, held, index, code)
  check_index(held, index)
  local width = wavesh.array.element_type(held.type, shell.target).width
  if width % 8 ~= 0 then wavesh.fail(("an element of %s is part of a byte"):format(held.type), "fill it whole") end
  local value = wavesh.value.parse(code) or buffers.compile(code)(index)
  if not math.type(value) then wavesh.fail(("'%s' is not a number"):format(code)) end
  held.buffer:write(wavesh.array.from_values(held.type, { value }, { 1 }, shell.target).bytes, index * width // 8)
  return buffers.read(held, shell.target, index, 1)
end

---@param line string "NAME", or "NAME = DESCRIPTION"
---@return string name, string? description
local function split(line)
  local name, description = line:match "^([^%s=]*)%s*=?%s*(.*)"
  return name, description ~= "" and description or nil
end

command {
  name = "buffer",
  group = "Memory",
  summary = "Make, show or save a buffer in global memory",
  usage = "buffer [NAME [= DESCRIPTION] | NAME[INDEX] = VALUE] [--from N] [--count N] [--save FILE]",
  help = buffers.HELP:gsub("\n", " ") .. "\n\nIn an expression, a buffer's name is its address, and "
    .. "descriptor(NAME) is the four dwords that buffer instructions take. Alone, the command lists the buffers.",
  example = { "buffer x = f32[64]: i / 2", "s[0:1] = x", "buffer x[3] = 7", "buffer x", "buffer x --save x.npy" },
  args = { { name = "line", type = "rest", optional = true } },
  options = {
    { name = "from", type = "natural", default = 0, value = "N", summary = "The first element to show" },
    { name = "count", type = "positive", default = SHOWN, value = "N", summary = "How many to show" },
    { name = "save", type = "file", value = "FILE", summary = "Write it as .npy, .csv or .bin" },
  },
  changes = function(args) return select(2, split(args.line or "")) ~= nil end,
  complete = function(shell) return wavesh.list.sorted_keys(shell.buffers) end,
  run = function(shell, args)
    if args.save and (not args.line or select(2, split(args.line))) then
      wavesh.fail("--save takes a buffer that has been made", "write buffer NAME --save FILE on a line of its own")
    end
    if not args.line then
      local list = {}
      for index, name in ipairs(wavesh.list.sorted_keys(shell.buffers)) do
        list[index] = describe(find(shell, name))
      end
      return { buffers = list }
    end
    local name, description = split(args.line)
    local indexed, index = name:match "^(.-)%[(%d+)%]$"
    if indexed and description then
      return set_element(shell, find(shell, indexed), math.tointeger(tonumber(index)) or math.maxinteger, description)
    end
    if description then return make(shell, name, description) end
    local held = find(shell, name)
    if args.save then
      wavesh.array.write(args.save, buffers.content(held, shell.target))
      return { file = args.save }
    end
    if args.from > 0 then check_index(held, args.from) end
    return buffers.read(held, shell.target, args.from, args.count)
  end,
  show = function(result)
    if result.file then return say.written(result.file) end
    if not result.buffers then return elements_view.show(result) end
    if #result.buffers == 0 then print "There are no buffers; buffer x = f32[64] makes one." end
    for _, held in ipairs(result.buffers) do
      local size, declaration = wavesh.text.count(held.size, "byte"), elements_view.declaration(held)
      print(("%s = %s, %s at 0x%x"):format(wavesh.style.strong(held.name), declaration, size, held.address))
    end
  end,
}
