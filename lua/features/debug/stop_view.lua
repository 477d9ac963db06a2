-- Where a session has stopped: why, the code around it, the registers that changed, and EXEC.
local printed = require "features.run.printed"
local say = require "shell.views.say"
local show_listing = require "features.debug.listing_view"
local show_registers = require "shell.views.registers"
local value_text = require "shell.views.value"
local trail = require "features.debug.trail"
local watch_target = require "features.debug.watch_target"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local stop = {}

local HEADING_LINES = 4 -- the command, the place, the source and a label

local REASONS = {
  start = "Start of history",
  wave_start = "Start of the wave",
  interrupted = "Interrupted",
  fault = "Fault",
}

---@param line string
local function print_hanging(line) say.wrapped(line, "  ") end

---"wave 1 of group 2", or "the wave" where there is no other.
---@param place { wave: integer, group: integer }
---@param is_kernel boolean
---@return string
local function who(place, is_kernel)
  return is_kernel and ("wave %d of group %d"):format(place.wave, place.group) or "the wave"
end

---@param result shell.StopResult
---@return string
local function heading(result)
  local wave = who(result, result.is_kernel)
  if result.reason == "end" then
    return style.strong "Finished" .. (" after %s"):format(text.count(result.time, "instruction"))
  end
  local reason = result.hit and ("%s %d"):format(result.hit.kind:gsub("^%l", string.upper), result.hit.id)
    or REASONS[result.reason]
  if result.state == "ended" then
    return (reason and style.strong(reason) .. ": " or "")
      .. ("%s has ended after %s"):format(wave, text.count(result.steps, "step"))
  end
  local parts = { result.place, result.is_kernel and wave or nil }
  parts[#parts + 1] = result.lane and "lane " .. result.lane
  parts[#parts + 1] = "step " .. result.steps
  parts[#parts + 1] = result.state == "waiting" and "waiting" or nil
  return reason and style.strong(reason) .. " at " .. table.concat(parts, ", ") or style.dim(table.concat(parts, ", "))
end

---@param displays shell.Display[]
function stop.displays(displays)
  for _, display in ipairs(displays) do
    if display.registers then
      show_registers(display.registers)
    else
      print_hanging(("%s = %s"):format(style.strong(text.safe(display.text)), value_text(display.value)))
    end
  end
end

---@param result shell.StopResult
---@param shell shell.Shell
function stop.show(result, shell)
  printed.show(result)
  print_hanging(heading(result))
  local change = result.change
  if change and result.hit then
    local name = watch_target.name_change(shell.wave, result.hit.watched, change)
    local verb = result.backward and "is about to change" or "changed"
    print_hanging(("%s %s from %s to %s"):format(style.strong(name), verb, wavesh.value.hex(change.old),
      wavesh.value.hex(change.new)))
  end
  if result.made then
    local made, maker = result.made, result.backward and "The next instruction makes" or "The last instruction made"
    local name = style.strong(watch_target.name_place(shell.wave, made.place))
    print_hanging(("%s %s in %s."):format(maker, wavesh.value.text(made.type, made.bits), name))
  end
  if result.source then
    local source = text.safe(text.trim(result.source):gsub("\t", " "))
    print("    " .. style.accent(text.cut(source, (style.columns() or math.maxinteger) - 4)))
  end
  show_listing(result.code)
  show_registers(result.registers, true, #result.code + HEADING_LINES)
  if #result.also_changed > 0 then
    print(style.dim(text.cut("also changed: " .. table.concat(result.also_changed, " "), style.columns() or 80)))
  end
  stop.displays(result.displays)
end

---What `who` has found.
---@param result { what: string, write?: wavesh.Event, code?: shell.ListedLine[], [string]: any }
function stop.write(result)
  local what, write = style.strong(text.safe(result.what)), result.write
  if not write then
    local since = result.history_start > 0 and "history starts, at time " .. result.history_start or "the start"
    return print_hanging(("Nothing has written %s since %s."):format(what, since))
  end
  if write.assigned then return print_hanging(("%s was changed by hand at time %d."):format(what, write.time)) end
  local by = result.is_kernel and " by " .. who(write, true) or ""
  local at = result.code[1] and result.code[1].line and "" or " at " .. result.place
  print_hanging(("%s was written %s ago%s%s:"):format(what, text.count(result.now - write.time, "instruction"), by, at))
  show_listing(result.code)
  print(style.dim(("goto %d stops just before it."):format(write.time)))
  local first = result.trail and result.trail.writes[1]
  if not first then return end
  local is_same = first.time == write.time and not first.assigned
  if is_same and #result.trail.writes == 1 and result.trail.origin == "made" then return end
  local bits = wavesh.value.hex(first.bits, 8 * first.place.size)
  if result.trail.writes[2] or not is_same then
    print_hanging(("The %s in %s came through:"):format(bits, first.wrote))
  end
  trail.show(result.trail, is_same and 2 or 1)
end

return stop
