-- What a kernel has printed.
local wavesh = require "wavesh"

local printed = {}

local UNSETTLED = "the work-group had not ended, so the last lines that it printed may lack arguments"

---Adds the text from `shown` on to a result, as its `output` and `error_output`.
---@param result shell.Result
---@param output wavesh.Output
---@param shown? { output: integer, error_output: integer } how many bytes of each have been; it is brought up to date
function printed.add(result, output, shown)
  shown = shown or { output = 0, error_output = 0 }
  local texts = { output = output.stdout, error_output = output.stderr }
  if result.error and output.unsettled ~= "" then
    texts.output = output.stdout .. output.unsettled
    result.notes = wavesh.list.join(result.notes or {}, { UNSETTLED })
  end
  for key, text in pairs(texts) do
    result[key] = #text > shown[key] and text:sub(shown[key] + 1) or nil
    shown[key] = #text
  end
  if result.output and output.warning then
    result.warnings = wavesh.list.join(result.warnings or {}, { output.warning })
  end
end

---A terminal gets no control characters but tabs and newlines.
---@param file file*
---@param text string
local function write(file, text)
  if wavesh.system.is_terminal(file) then text = text:gsub("[^\t\n]+", wavesh.text.safe) end
  file:write(text, text:sub(-1) == "\n" and "" or "\n")
  file:flush()
end

---Each lane that fails an assert sends the same line.
---@param text string
---@return string
local function fold_repeats(text)
  local lines, folded, count = wavesh.text.lines(text), {}, 0
  for index, line in ipairs(lines) do
    count = count + 1
    if lines[index + 1] ~= line then
      folded[#folded + 1] = count > 1 and ("%s (%d times)"):format(line, count) or line
      count = 0
    end
  end
  return table.concat(folded, "\n")
end

---@param result { output?: string, error_output?: string }
function printed.show(result)
  if result.output then write(io.stdout, result.output) end
  if result.error_output then write(io.stderr, fold_repeats(result.error_output)) end
end

return printed
