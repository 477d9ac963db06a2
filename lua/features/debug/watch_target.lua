-- What `watch`, `who` and `x` are about: a register, a lane of one, or a place in memory.
local arguments = require "shell.arguments"
local grammar = require "shell.grammar"
local wavesh = require "wavesh"

local subject = {}

local SPACES = { global = true, lds = true, scratch = true }
local HALVES = { [0] = ".l", [2] = ".h" } -- by their first byte

---@param shell shell.Shell
---@param code string
---@return integer
local function address_of(shell, code)
  local value = shell:compile((code:gsub("^%*", "")))()
  local address = type(value) == "userdata" and value.address or type(value) == "number" and math.tointeger(value)
  return address or wavesh.fail(("%s is no address"):format(code), "give a number, a register or a buffer: s[0:1]+16")
end

---An element of a buffer, with an index for each dimension or one for all: "y[1][5]", "y[1,5]" or "y[13]".
---@param shell shell.Shell
---@param text string
---@return wavesh.Watched?
local function element_of(shell, text)
  local name, brackets = text:match "^&?([%a_][%w_]*)(%[.*%])$"
  local held = shell.buffers[name]
  if not held then return nil end
  local indices = {}
  local rest = brackets:gsub("%b[]", function(bracket)
    wavesh.list.extend(indices, { shell:compile(bracket:sub(2, -2))() })
    return ""
  end)
  if rest ~= "" then return nil end
  local shape, flat = #indices == 1 and { wavesh.array.count(held.shape) } or held.shape, 0
  for axis = 1, math.max(#indices, #shape) do
    local index = math.type(indices[axis]) and math.tointeger(indices[axis])
    if not (index and shape[axis] and index >= 0 and index < shape[axis]) then
      wavesh.fail(("there is no %s"):format(text),
        ("%s is %s[%s], and indices start at 0"):format(name, held.type, table.concat(held.shape, ",")))
    end
    flat = flat * shape[axis] + index
  end
  local width = wavesh.array.element_type(held.type, shell.target).width
  return { space = "global", address = held.buffer.address + flat * width // 8, size = (width + 7) // 8 }
end

---Takes "[SPACE] ADDRESS", or an element of a buffer, from the front of the words.
---@param shell shell.Shell
---@param words string[]
---@return wavesh.Watched
function subject.take_memory(shell, words)
  local element = words[1] and element_of(shell, words[1])
  if element then
    table.remove(words, 1)
    return element
  end
  local space = SPACES[words[1]] and table.remove(words, 1) or "global"
  if #words == 0 then wavesh.fail(("%s needs an address after it"):format(space), "such as lds 0x40") end
  return { space = space, address = address_of(shell, table.remove(words, 1)), lane = space == "scratch"
    and shell.lane or nil }
end

---@param shell shell.Shell
---@param text string "v3", "v3[5]" or "[SPACE] ADDRESS [BYTES]"
---@return wavesh.Watched
function subject.read(shell, text)
  local element = element_of(shell, text) -- first, since a[3] is also an AGPR
  if element then return element end
  local location, why = arguments.location(shell, text)
  if location then return { register = location.name, lane = location.lane } end
  if text:find "^[vsa]%d+%[?%d*%]?$" then error(why) end
  local words = wavesh.list.pluck(grammar.words(text), "text")
  local watched = subject.take_memory(shell, words)
  if #words > 1 then
    wavesh.fail(("'%s' is one argument too many"):format(words[2]), "write an address without spaces")
  end
  watched.size = words[1] and arguments.types.positive(words[1], shell) or watched.size or 4
  return watched
end

---"out+0x10", "lds 0x40", or just the address.
---@param wave wavesh.Wave
---@param space string
---@param address integer
---@return string
function subject.name_address(wave, space, address)
  if space ~= "global" then return ("%s 0x%x"):format(space, address) end
  for _, buffer in ipairs(wave:buffers()) do
    local offset = address - buffer.address
    if buffer.name and offset >= 0 and offset < buffer.size then
      return ("%s+0x%x"):format(wavesh.text.safe(buffer.name), offset)
    end
  end
  return ("0x%x"):format(address)
end

---"v3[5]", "v3.h[5]", "s4" or "out+0x10".
---@param wave wavesh.Wave
---@param place wavesh.ValuePlace
---@return string
function subject.name_place(wave, place)
  local lane = place.lane and ("[%d]"):format(place.lane) or ""
  if not place.register then return subject.name_address(wave, place.space, place.address) .. lane end
  if place.size >= 4 then return place.register .. lane end
  if place.size == 2 and HALVES[place.byte] then return place.register .. HALVES[place.byte] .. lane end
  return ("%s%s bits %d:%d"):format(place.register, lane, 8 * (place.byte + place.size) - 1, 8 * place.byte)
end

---The start of what is watched, as a value to follow. SCC and MODE hold none.
---@param shell shell.Shell
---@param watched wavesh.Watched
---@return wavesh.ValuePlace?
function subject.first_value(shell, watched)
  if not watched.register then
    return { space = watched.space, address = watched.address, lane = watched.lane, size = math.min(watched.size, 4) }
  end
  local register = assert(shell.target:register(watched.register))
  if register.file == "scc" or register.file == "mode" then return nil end
  return { register = subject.name_dword(register, 0), lane = watched.lane or shell.lane }
end

---@param register wavesh.Register
---@param dword integer
---@return string
function subject.name_dword(register, dword)
  local prefix, first = register.name:match "^(%a+)%[(%d+)"
  if prefix then return prefix .. first + dword end
  if register.dwords == 1 then return register.name end
  return register.name .. (dword > 0 and "_hi" or "_lo")
end

---The dword of what is watched that a change is about: "v3[5]" or "out+0x10".
---@param wave wavesh.Wave
---@param watched wavesh.Watched
---@param change { offset: integer, lane: integer }
---@return string
function subject.name_change(wave, watched, change)
  if not watched.register then return subject.name_address(wave, watched.space, watched.address + change.offset) end
  local register = assert(wave.target:register(watched.register))
  local name = subject.name_dword(register, change.offset // 4)
  return register.vector and ("%s[%d]"):format(name, change.lane) or name
end

return subject
