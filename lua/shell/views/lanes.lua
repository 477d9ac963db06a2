-- How a register's lanes differ, in one line.
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

---@class shell.LaneCell
---@field lane integer
---@field text string
---@field number? number

---The lanes that are on, or all if none is.
---@param reading wavesh.RegisterReading
---@return shell.LaneCell[]
local function cells_of(reading)
  local on, off = {}, {}
  for _, value in ipairs(reading.values) do
    local numbers = value.text and value.text:match "^[%w_]+%((.*)%)$"
    local shown = numbers and numbers:find "," and "(" .. numbers .. ")" or numbers
    shown = shown or value.hex
    for _, lane in ipairs(value.lanes) do
      table.insert(value.inactive and off or on, { lane = lane, text = shown, number = tonumber(shown) })
    end
  end
  local cells = on[1] and on or off
  table.sort(cells, function(a, b) return a.lane < b.lane end)
  return cells
end

---"128 + 4*lane", for whole numbers that are evenly spaced.
---@param cells shell.LaneCell[]
---@return string?
local function rule_of(cells)
  local first, second = cells[1], cells[2]
  if not second or math.type(first.number) ~= "integer" or math.type(second.number) ~= "integer" then return nil end
  local stride = (second.number - first.number) // (second.lane - first.lane)
  local start = first.number - stride * first.lane
  for _, cell in ipairs(cells) do
    if cell.number ~= start + stride * cell.lane then return nil end
  end
  if stride == 0 then return first.text end
  local term = math.abs(stride) == 1 and "lane" or math.abs(stride) .. "*lane"
  if start == 0 and stride > 0 then return term end
  return ("%s %s %s"):format((first.text:find "^0x" and "0x%x" or "%d"):format(start), stride > 0 and "+" or "-", term)
end

---The lanes that hold a NaN or an infinity, which must not be among those left out.
---@param cells shell.LaneCell[]
---@param lanes integer
---@return string
local function specials_of(cells, lanes)
  local found = ""
  for _, special in ipairs { "nan", "inf" } do
    local holders = {}
    for _, cell in ipairs(cells) do holders[#holders + 1] = cell.text:find(special) and cell.lane or nil end
    if holders[1] then found = ("%s; %s in %s"):format(found, special, wavesh.registers.lanes_text(holders, lanes)) end
  end
  return found
end

---The first values and the last, as many as fit.
---@param cells shell.LaneCell[]
---@param room integer
---@return string
local function samples_of(cells, room)
  local texts = wavesh.list.pluck(cells, "text")
  local shown = table.concat(texts, " ")
  for count = #texts - 2, 1, -1 do
    if #shown <= room then break end
    shown = ("%s ... %s"):format(table.concat(texts, " ", 1, count), texts[#texts])
  end
  return shown
end

---@param reading wavesh.RegisterReading
---@param room integer columns
---@return string
return function(reading, room)
  local cells = cells_of(reading)
  local lanes = wavesh.registers.lanes_text(wavesh.list.pluck(cells, "lane"), reading.lanes)
  local rule, typed = rule_of(cells), reading.type and reading.type ~= "hex" and reading.type
  if rule then return ("%s  %s"):format(style.accent(typed and ("%s(%s)"):format(typed, rule) or rule), lanes) end
  local after = ("  %s%s%s"):format(typed and typed .. " in " or "", lanes, specials_of(cells, reading.lanes))
  return style.accent(samples_of(cells, room - text.width(after))) .. after
end
