-- Completes the module that src/lua has begun. `wavesh.NAME` loads lua/wavesh/NAME.lua when it is first
-- used; the files of lua/wavesh/methods, which add methods to the module's types, are loaded now.
---@class wavesh
local wavesh = require "wavesh"

setmetatable(wavesh, {
  __index = function(_, name)
    local path = "wavesh." .. tostring(name)
    if not package.preload[path] then return nil end
    wavesh[name] = require(path)
    return wavesh[name]
  end,
})

---The embedded files under a folder of lua/, in order, by the names that `require` takes.
---@param folder string such as "wavesh.methods"
---@return string[]
function wavesh.embedded(folder)
  local names, prefix = {}, folder .. "."
  for name in pairs(package.preload) do
    if name:sub(1, #prefix) == prefix then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

local diagnostic = require "wavesh.diagnostic"

---Raises a diagnostic.
---@param message string|wavesh.DiagnosticFields
---@param note? string what would work
function wavesh.fail(message, note) error(diagnostic.new(message, note)) end

---For `local _ <close> = wavesh.on_close(action)`, which runs the action however the block ends.
---@param action fun()
---@return table
function wavesh.on_close(action) return setmetatable({}, { __close = action }) end

---A seed of its own for each name, so that two things that are filled at random differ.
---@param name string
---@param seed? integer
---@return integer
function wavesh.seed_for(name, seed)
  seed = seed or 0
  for _, byte in ipairs { name:byte(1, -1) } do seed = wavesh.random_bits(seed, byte) end
  return seed
end

---A generator that gives the same numbers everywhere. It is called as math.random is.
---@param seed integer|string
---@return fun(least?: integer, most?: integer): number
function wavesh.random(seed)
  seed = type(seed) == "string" and wavesh.seed_for(seed) or seed
  local draws = 0
  return function(least, most)
    draws = draws + 1
    local bits = wavesh.random_bits(seed, draws)
    if not least then return (bits >> 11) * 0x1p-53 end
    if not most then least, most = 1, least end
    if least > most then wavesh.fail(("there is no number from %s to %s to draw"):format(least, most)) end
    return least + (bits >> 1) % (most - least + 1)
  end
end

for _, name in ipairs(wavesh.embedded "wavesh.methods") do require(name) end
