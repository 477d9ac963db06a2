-- A progress bar on standard error. It shows only on a terminal, and only once the work has proved slow.
local wavesh = require "wavesh"

local QUIET_SECONDS, REDRAW_SECONDS, BAR_WIDTH = 0.5, 0.1, 24

---@class wavesh.Progress
---@field private label string
---@field private total number
---@field private started number
---@field private due number when to draw next
---@field private shown boolean
local Progress = {}
Progress.__index = Progress

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 90 then return ("%.0f s"):format(math.ceil(seconds)) end
  if seconds < 90 * 60 then return ("%.0f min"):format(seconds / 60) end
  return ("%.1f h"):format(seconds / 3600)
end

---@param done number how much of the total
---@param meanwhile? string is shown while nothing is done yet
function Progress:update(done, meanwhile)
  local now = wavesh.system.now()
  if now < self.due or done <= 0 and not meanwhile then return end
  self.due, self.shown = now + REDRAW_SECONDS, true
  local share = math.min(done / self.total, 1)
  local filled = math.floor(share * BAR_WIDTH)
  local detail = done > 0 and duration((now - self.started) * (1 - share) / share) .. " left" or meanwhile
  local line = ("%s [%s%s] %3.0f%%  %s"):format(self.label, ("#"):rep(filled), ("."):rep(BAR_WIDTH - filled),
    share * 100, detail)
  io.stderr:write("\r", wavesh.text.cut(line, (wavesh.style.stderr.columns() or 80) - 1), "\27[K")
end

---Takes the bar off the screen, as before printing a line. The next update brings it back.
function Progress:clear()
  if self.shown then io.stderr:write "\r\27[K" end
  self.shown = false
end

Progress.__close = Progress.clear

---For `local bar <close> = wavesh.progress(label, total)`.
---@param label string
---@param total number
---@return wavesh.Progress
return function(label, total)
  local now = wavesh.system.now()
  local visible = wavesh.system.is_terminal(io.stderr) and os.getenv "TERM" ~= "dumb"
  local due = visible and now + QUIET_SECONDS or math.huge
  return setmetatable({ label = wavesh.text.safe(label), total = total, started = now, due = due }, Progress)
end
