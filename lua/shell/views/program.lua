-- A program that has run: its instructions, and the registers that it changed.
local lazy = require "shell.lazy"
local show_registers = require "shell.views.registers"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local elements_view = lazy "shell.views.elements"

local MOST_LISTED = 40

---@param result shell.BlockResult
return function(result)
  if result.reading then print(style.dim(result.reading)) end
  local rows = {}
  for index, inst in ipairs(#result.instructions <= MOST_LISTED and result.instructions or {}) do
    local label = inst.label and inst.label .. ": " or ""
    rows[index] = { ("%04x"):format(inst.offset), inst.hex, text.safe(label .. inst.text) }
  end
  local columns = { { key = 1, paint = style.dim }, { key = 2, paint = style.dim }, { key = 3 } }
  wavesh.tabular.write(columns, rows, { header = false })
  local changes = #result.registers == 0 and not result.memory and ", and changed no register" or ""
  print(("The program %s %s%s."):format(result.error and "stopped after" or "took", text.count(result.steps, "step"),
    changes))
  show_registers(result.registers, true)
  if result.memory then elements_view.changes(result.memory) end
end
