-- Single lines that many views print.
local wavesh = require "wavesh"

local say = {}

---Prints a line, wrapped at the terminal's width.
---@param line string
---@param indent? string starts the lines that continue it; four spaces unless given
function say.wrapped(line, indent)
  print(table.concat(wavesh.text.wrap(line, wavesh.style.columns() or math.huge, indent or "    "), "\n"))
end

---Tells of a file that a command has written.
---@param path string
---@param what? string its content, such as "16 rows"
function say.written(path, what)
  print(("Wrote %s%s"):format(what and what .. " to " or "", wavesh.text.safe(path)))
end

return say
