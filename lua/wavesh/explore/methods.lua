-- The methods for exploring an instruction. Each is in its own file of lua/wavesh/explore, with its
-- annotations, and is loaded on first use.
local wavesh = require "wavesh"

---@param methods table<string, function>
---@param names string[]
local function add(methods, names)
  for _, name in ipairs(names) do
    methods[name] = function(...) return require("wavesh.explore." .. name)(...) end
  end
end

add(wavesh.Wave, { "across", "caveat", "diff", "equiv", "explain", "outcome", "solve", "sweep", "warnings" })
add(wavesh.Inst, { "edit", "flip" })
add(wavesh.Target, { "find", "info" })
