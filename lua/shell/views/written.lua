-- Tells of a file that a command has written.
local wavesh = require "wavesh"

---@param path string
---@param what? string its content, such as "16 rows"
return function(path, what) print(("Wrote %s%s"):format(what and what .. " to " or "", wavesh.text.safe(path))) end
