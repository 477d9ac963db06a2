-- From the bytes that have changed to the elements of the buffers, and of LDS, that hold them.
local buffers = require "features.buffers.buffers"
local wavesh = require "wavesh"

local MOST_SHOWN = 64 -- elements

---The offsets of the first and the last byte that changed, among `size` bytes from `start`.
---@param changes wavesh.MemoryChange[]
---@param space string
---@param start integer
---@param size integer
---@return integer? first, integer? last
local function changed_span(changes, space, start, size)
  local lowest, highest
  for _, change in ipairs(changes) do
    if change.space == space and change.address >= start and change.address - start < size then
      if not lowest or change.address < lowest.address then lowest = change end
      if not highest or change.address > highest.address then highest = change end
    end
  end
  if not lowest then return nil end
  local first, last = 1, #highest.later
  while lowest.earlier:byte(first) == lowest.later:byte(first) do first = first + 1 end
  while highest.earlier:byte(last) == highest.later:byte(last) do last = last - 1 end
  return lowest.address - start + first - 1, highest.address - start + last - 1
end

---@param shell shell.Shell
---@param changes wavesh.MemoryChange[]
---@return shell.BufferReading[]? readings each from its first changed element to its last
return function(shell, changes)
  local readings = {}
  ---@param held shell.Elements
  ---@param space "global"|"lds"
  ---@param start integer
  ---@param size integer
  local function add(held, space, start, size)
    local first, last = changed_span(changes, space, start, size)
    if not first then return end
    local width = wavesh.array.element_type(held.type, shell.target).width
    first, last = first * 8 // width, (last * 8 + 7) // width
    local function bytes(offset, count) return shell.wave:read(start + offset, count, { space = space }) end
    readings[#readings + 1] = buffers.read(held, shell.target, first, math.min(last - first + 1, MOST_SHOWN), bytes)
  end
  for _, name in ipairs(wavesh.list.sorted_keys(shell.buffers)) do
    local held = shell.buffers[name]
    add(held, "global", held.address, #held.buffer)
  end
  local lds_size = shell.wave.lds_size
  add({ name = "lds", type = "b32", shape = { lds_size // 4 } }, "lds", 0, lds_size)
  return readings[1] and readings
end
