-- Prints a line, wrapped at the terminal's width.
local wavesh = require "wavesh"

---@param line string
---@param indent? string starts the lines that continue it; four spaces unless given
return function(line, indent)
  print(table.concat(wavesh.text.wrap(line, wavesh.style.columns() or math.huge, indent or "    "), "\n"))
end
