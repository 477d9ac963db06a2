-- Lines kept between runs. Each is appended as it is entered, so shells that run at once keep each other's.
-- History is a convenience: when it cannot be read or written, the shell goes on without it.
local wavesh = require "wavesh"

local history = { SIZE = 2000 }

---@return string?
local function path() return wavesh.file.state_path "history" end

---@return string[] lines the latest, oldest first
function history.load()
  local read, content = pcall(wavesh.file.read, path())
  local lines = read and wavesh.text.lines(content) or {}
  local latest = wavesh.list.slice(lines, #lines - history.SIZE + 1)
  if #lines > 2 * history.SIZE then pcall(wavesh.file.write, path(), table.concat(latest, "\n") .. "\n") end
  return latest
end

---@param line string
function history.append(line)
  local file <close> = path() and io.open(path(), "a")
  if not file then return end
  file:setvbuf "no" -- one write, which the system keeps whole
  file:write(line .. "\n")
end

return history
