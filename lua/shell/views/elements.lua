-- Elements of buffers, in rows that start with the index of their first.
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local view = {}

---"f32[16,16]"
---@param reading { type: string, shape: integer[] }
---@return string
function view.declaration(reading) return ("%s[%s]"):format(reading.type, table.concat(reading.shape, ",")) end

---A matrix's own rows where they fit, and otherwise the largest power of two that does.
---@param reading shell.BufferReading
---@param fitting integer
---@return integer
local function row_length(reading, fitting)
  local own = #reading.shape > 1 and reading.first == 0 and reading.shape[#reading.shape] or 0
  return own > 1 and own <= fitting and own or 1 << math.floor(math.log(math.max(fitting, 1), 2))
end

---@param reading shell.BufferReading
---@param is_change? boolean the elements are those that an instruction changed
function view.show(reading, is_change)
  local texts, first, width = reading.texts, reading.first, 0
  for _, element in ipairs(texts) do width = math.max(width, #element) end
  local index_width = #tostring(first + #texts)
  local length = row_length(reading, ((style.columns() or 80) - index_width - 3) // (width + 1))
  local total = wavesh.array.count(reading.shape)
  local part = is_change and ", changed in " or #texts == 1 and ", element " or ", elements "
  local range = #texts < total and part .. first .. (#texts > 1 and "-" .. first + #texts - 1 or "")
  print(("%s = %s%s"):format(style.strong(text.safe(reading.name)), view.declaration(reading), range or ""))
  for start = 1, #texts, length do
    local cells = { style.dim(text.pad(tostring(first + start - 1), index_width + 2, "right") .. ":") }
    for index = start, math.min(start + length - 1, #texts) do
      cells[#cells + 1] = text.pad(texts[index], width, "right")
    end
    print(table.concat(cells, " "))
  end
end

---@param readings shell.BufferReading[]
function view.changes(readings)
  for _, reading in ipairs(readings) do view.show(reading, true) end
end

return view
