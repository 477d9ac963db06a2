-- Completes the module that src/lua has begun.
---@class wavesh
local wavesh = require "wavesh"

---The public parts that are written in Lua. `wavesh.NAME` loads one when it is first used; lua/meta/parts.lua
---has their types.
local PARTS = {
  array = "wavesh.array",
  caller = "wavesh.kernel.caller",
  code = "wavesh.debug.locations",
  csv = "wavesh.array.csv",
  describe = "wavesh.describe",
  diagnostic = "wavesh.diagnostic",
  diagram = "wavesh.diagram",
  equiv = "wavesh.equiv",
  file = "wavesh.util.file",
  find = "wavesh.lookup.find",
  findings = "wavesh.check.findings",
  float = "wavesh.float",
  json = "wavesh.util.json",
  launch = "wavesh.kernel.launch",
  list = "wavesh.util.list",
  listing = "wavesh.listing",
  matrix = "wavesh.matrix",
  npy = "wavesh.array.npy",
  paths = "wavesh.check.paths",
  progress = "wavesh.util.progress",
  raw = "wavesh.array.raw",
  registers = "wavesh.registers",
  results = "wavesh.explore.results",
  session = "wavesh.debug.session",
  style = "wavesh.util.style",
  summary = "wavesh.explore.summary",
  svg = "wavesh.util.svg",
  tabular = "wavesh.util.tabular",
  text = "wavesh.util.text",
  transplant = "wavesh.explore.transplant",
  value = "wavesh.value",
}

setmetatable(wavesh, {
  __index = function(_, name)
    if not PARTS[name] then return nil end
    wavesh[name] = require(PARTS[name])
    return wavesh[name]
  end,
})

---The embedded files whose names, as `require` takes them, match a pattern.
---@param pattern string such as "^lessons%."
---@return string[] names in order; of each, the pattern's capture if it has one
function wavesh.embedded(pattern)
  local names = {}
  for name in pairs(package.preload) do
    local found, _, capture = name:find(pattern)
    if found then names[#names + 1] = capture or name end
  end
  table.sort(names)
  return names
end

local diagnostic = require "wavesh.diagnostic"

---Raises a diagnostic.
---@param message string|wavesh.DiagnosticFields
---@param note? string what would work
---@return any never
function wavesh.fail(message, note) error(diagnostic.new(message, note)) end

---For `local _ <close> = wavesh.on_close(action)`, which runs the action however the block ends.
---@param action fun(self: table, raised: any)
---@return table
function wavesh.on_close(action) return setmetatable({}, { __close = action }) end

---A seed of its own for each name, so that two things that are filled at random differ.
---@param name string
---@param seed? integer
---@return integer
function wavesh.seed_for(name, seed)
  seed = seed or 0
  for index = 1, #name do seed = wavesh.random_bits(seed, name:byte(index)) end
  return seed
end

---A generator that gives the same numbers everywhere. It is called as math.random is, but a float among the bounds
---gives floats between them.
---@param seed integer|string
---@return fun(least?: number, most?: number): number
function wavesh.random(seed)
  seed = type(seed) == "string" and wavesh.seed_for(seed) or seed
  local draws = 0
  return function(least, most)
    draws = draws + 1
    local bits = wavesh.random_bits(seed, draws)
    local fraction = (bits >> 11) * 0x1p-53
    if not least then return fraction end
    local is_whole = math.type(least) ~= "float" and math.type(most) ~= "float"
    if not most then least, most = is_whole and 1 or 0, least end
    local is_finite = least - least == 0 and most - most == 0
    if not is_finite or least > most then
      wavesh.fail(("there is no number from %s to %s to draw"):format(least, most))
    end
    if not is_whole then return math.max(least, math.min(least * (1 - fraction) + most * fraction, most)) + 0.0 end
    if least == math.mininteger and most == math.maxinteger then return bits end
    return least + (bits >> 1) % (most - least + 1)
  end
end

-- These add methods to the module's types.
require "wavesh.debug.methods"
require "wavesh.debug.points"
require "wavesh.explore.methods"
require "wavesh.kernel.methods"
require "wavesh.mode"
require "wavesh.source"
