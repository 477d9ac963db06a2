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

for _, name in ipairs(wavesh.embedded "wavesh.methods") do require(name) end
