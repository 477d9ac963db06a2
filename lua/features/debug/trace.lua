-- Printing each instruction as it runs, with the first thing that it wrote. A hook hears of an instruction before
-- it runs, so each line is held back until the next.
local wavesh = require "wavesh"

local RESULT_COLUMN = 52

---@class shell.Trace
---@field debugger shell.Debugger
---@field pattern? wavesh.Pattern only the instructions that match
---@field private held? { wave: wavesh.Wave, written?: wavesh.Register, row: table, json?: boolean }
local Trace = {}
Trace.__index = Trace

function Trace:flush()
  local held, style = self.held, wavesh.style
  if not held then return end
  local row, written = held.row, held.written
  local options = written and { type = written.type, lane = self.debugger.shell.lane }
  local reading = written and wavesh.registers.read(held.wave, written.name, options)[1]
  if reading then
    row.register = reading.lanes and ("%s[%d]"):format(reading.name, options.lane) or reading.name
    row.hex, row.value = reading.values[1].hex, reading.values[1].text
  end
  self.held = nil
  if held.json then return print(wavesh.json.encode(row)) end
  local who = self.debugger.session.wave_count > 1 and ("%d.%d "):format(row.group, row.wave) or ""
  local line = style.dim(("%s%6s"):format(who, ("0x%x"):format(row.address))) .. "  " .. row.text
  if not reading then return print(line) end
  print(("%s  %s = %s"):format(wavesh.text.pad(line, RESULT_COLUMN), row.register, style.accent(row.value or row.hex)))
end

---@param json? boolean
---@return wavesh.Hook
function Trace:hook(json)
  local module = self.debugger.module
  return function(wave, inst, number, group)
    self:flush()
    local text = wavesh.code.text(module, inst, wave.pc)
    if self.pattern and not self.pattern:find(text) then return end
    local row = { group = group, wave = number, address = wave.pc - module.base, text = text }
    self.held = { wave = wave, written = wave:footprint(inst).writes[1], row = row, json = json }
  end
end

---@param debugger shell.Debugger
---@param pattern? wavesh.Pattern
---@return shell.Trace
return function(debugger, pattern) return setmetatable({ debugger = debugger, pattern = pattern }, Trace) end
