-- Where a value came from: the writes that copied it, back to the one that made it.
local say = require "shell.views.say"
local watch_target = require "features.debug.watch_target"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local trail = {}

local MOST_SHOWN, SHOWN_LAST = 12, 4 -- writes; a longer trail loses its middle
local TIME = { key = "time", align = "right" }
local WAVE = { { key = "group", align = "right" }, { key = "wave", align = "right" } }

---@class shell.TrailWrite: wavesh.ValueWrite
---@field wrote string "v3[5]"
---@field where? string in the code

---@class shell.Trail: wavesh.Trail
---@field writes shell.TrailWrite[]
---@field source_name string
---@field is_kernel boolean

---@param session wavesh.Session
---@param place wavesh.ValuePlace
---@return shell.Trail
function trail.follow(session, place)
  local module, wave = session.dispatch.module, session:wave()
  local found = session:follow(place) --[[@as shell.Trail]]
  for _, write in ipairs(found.writes) do
    write.wrote = watch_target.name_place(wave, write.place)
    write.where = write.address and wavesh.code.place(module, write.address)
  end
  found.source_name, found.is_kernel = watch_target.name_place(wave, found.source), #module.kernels > 0
  return found
end

---@param found shell.Trail
---@return string
local function conclusion(found)
  local last = found.writes[#found.writes]
  if found.origin == "given" then return ("%s has held it from the start."):format(found.source_name) end
  if found.origin == "assigned" then return ("%s was set by hand at time %d."):format(last.wrote, last.time) end
  if found.origin == "lost" then return ("It is not followed past time %d."):format(last.time) end
  return ("The instruction at time %d made it."):format(last.time)
end

---@param found shell.Trail
---@param first integer the first write to show
function trail.show(found, first)
  local rows, writes = {}, found.writes
  local skipped = math.max(#writes - first + 1 - MOST_SHOWN, 0)
  for index = first, #writes do
    local write, before_last = writes[index], #writes - SHOWN_LAST - index
    if before_last == 0 and skipped > 0 then
      rows[#rows + 1] = { time = "...", instruction = text.count(skipped, "more copy", "more copies") }
    elseif (before_last < 0 or before_last >= skipped) and not write.assigned then
      rows[#rows + 1] = { time = write.time, group = write.group, wave = write.wave, wrote = write.wrote,
        place = write.where, instruction = write.text }
    end
  end
  local columns = wavesh.list.join({ TIME }, found.is_kernel and WAVE or {}, { "wrote", "place", "instruction" })
  if rows[1] then wavesh.tabular.write(columns, rows, { indent = "  " }) end
  say.wrapped(style.strong(conclusion(found)), "  ")
end

return trail
