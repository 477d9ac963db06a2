-- An instruction that has run: its text, words, fields and results.
local lazy = require "shell.lazy"
local show_registers = require "shell.views.registers"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local elements_view = lazy "shell.views.elements"

---@param result shell.InstructionResult
return function(result)
  local room = style.columns() or math.huge
  if result.reading then print(style.dim(result.reading)) end
  for _, line in ipairs(text.wrap(result.text, room, "    ")) do print(style.strong(line)) end
  local heading = ("%s  %s"):format(style.accent(result.format), result.hex)
  local bytes = style.dim("[0x" .. table.concat(result.bytes, ",0x") .. "]")
  print(text.width(heading .. "  " .. bytes) <= (style.columns() or 80) and heading .. "  " .. bytes or heading)
  print(wavesh.diagram.text(result.inst, style))
  show_registers(result.registers, true)
  if result.memory then elements_view.changes(result.memory) end
end
