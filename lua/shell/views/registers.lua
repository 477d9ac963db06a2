-- Readings of registers: a line for each distinct value, or a grid of lanes when there are many.
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local lanes_view = lazy "shell.views.lanes"

local MOST_VALUE_LINES = 6
local GRID_LINES = 16 -- about
local FEWEST_FOLDED = 5 -- equal registers
local MOST_FULL_REGISTERS = 2 -- whose lanes differ, in a brief view

---@param reading wavesh.RegisterReading
---@param name_width integer
local function show_values(reading, name_width)
  local text_width = 0
  for _, value in ipairs(reading.values) do text_width = math.max(text_width, #(value.text or "")) end
  for index, value in ipairs(reading.values) do
    local start = index == 1 and text.pad(style.strong(reading.name), name_width) .. " = " or (" "):rep(name_width + 3)
    local typed = value.text and text.pad(style.accent(value.text), value.lanes and text_width or 0)
    local parts = { start .. value.hex, typed }
    if value.lanes then
      local lanes = wavesh.registers.lanes_text(value.lanes, reading.lanes)
        .. (value.inactive and ", off in EXEC" or "")
      parts[#parts + 1] = lanes
    end
    say.wrapped(table.concat(parts, "  "), (" "):rep(name_width + 5))
  end
end

---Neighbouring lanes that hold one value.
---@param reading wavesh.RegisterReading
---@return { lanes: string, value: wavesh.LaneValue }[]
local function runs_of(reading)
  local by_lane, runs, first = {}, {}, 0
  for _, value in ipairs(reading.values) do
    for _, lane in ipairs(value.lanes) do by_lane[lane] = value end
  end
  for lane = 0, reading.lanes - 1 do
    if by_lane[lane + 1] ~= by_lane[lane] then
      runs[#runs + 1] = { lanes = lane > first and first .. "-" .. lane or tostring(lane), value = by_lane[lane] }
      first = lane + 1
    end
  end
  return runs
end

---@param reading wavesh.RegisterReading
local function show_grid(reading)
  local runs, cells, lanes_width, any_inactive = runs_of(reading), {}, 0, false
  for _, run in ipairs(runs) do lanes_width = math.max(lanes_width, #run.lanes) end
  for index, run in ipairs(runs) do
    local value = run.value
    local numbers = value.text and (value.text:match "^[%w_]+%((.*)%)$" or value.text)
    local lanes = style.dim(text.pad(run.lanes, lanes_width, "right") .. (value.inactive and "*" or ":"))
    cells[index] = lanes .. " " .. value.hex .. (numbers and " " .. style.accent(numbers) or "")
    any_inactive = any_inactive or value.inactive
  end
  local as = reading.type and reading.type ~= "hex" and " as " .. reading.type or ""
  print(("%s%s, by lane%s"):format(style.strong(reading.name), as, any_inactive and " (* is off in EXEC)" or ""))
  print(text.in_columns(cells, style.columns() or 80))
end

---@param reading wavesh.RegisterReading
---@param name_width integer
local function show_summary(reading, name_width)
  local summary = lanes_view(reading, (style.columns() or 80) - name_width - #" = ")
  say.wrapped(text.pad(style.strong(reading.name), name_width) .. " = " .. summary, (" "):rep(name_width + 5))
end

---@param reading wavesh.RegisterReading
---@return string? content when all its lanes are alike
local function uniform_content(reading)
  local value = reading.values[1]
  return #reading.values == 1 and value.hex .. (value.text or "") .. table.concat(value.lanes or {}, " ") or nil
end

---Many neighbouring registers that hold one value, as a fresh accumulator does, become one reading: "v0..v15".
---@param readings wavesh.RegisterReading[]
---@return wavesh.RegisterReading[]
local function fold_neighbours(readings)
  local folded, first = {}, 1
  while readings[first] do
    local start, last = readings[first], first
    local prefix, number = start.name:match "^(%a+)(%d+)$"
    local content = prefix and uniform_content(start)
    local function continues(reading)
      return reading and reading.name == prefix .. number + last + 1 - first and uniform_content(reading) == content
    end
    while content and continues(readings[last + 1]) do last = last + 1 end
    if last + 1 - first < FEWEST_FOLDED then last = first end
    local name = last > first and start.name .. ".." .. readings[last].name or start.name
    folded[#folded + 1], first = setmetatable({ name = name }, { __index = start }), last + 1
  end
  return folded
end

---@param readings wavesh.RegisterReading[]
---@param brief? boolean when many registers differ by lane, show each in one line
---@param lines_above? integer that should stay on the screen
return function(readings, brief, lines_above)
  readings = brief and fold_neighbours(readings) or readings
  local varied = {}
  for _, reading in ipairs(readings) do
    if #reading.values > MOST_VALUE_LINES then varied[#varied + 1] = reading.name end
  end
  local _, height = wavesh.system.terminal_size(io.stdout)
  local overflows = lines_above and height and #varied > 0 and lines_above + #readings + #varied * GRID_LINES > height
  brief = brief and (#varied > MOST_FULL_REGISTERS or overflows)
  local function is_grid(reading) return reading and not brief and #reading.values > MOST_VALUE_LINES end

  local name_width -- shared by the lines between two grids
  for index, reading in ipairs(readings) do
    if is_grid(reading) then
      name_width = nil
      show_grid(reading)
    else
      for later = index, name_width and 0 or #readings do
        if is_grid(readings[later]) then break end
        name_width = math.max(name_width or 0, #readings[later].name)
      end
      local show = #reading.values > MOST_VALUE_LINES and show_summary or show_values
      show(reading, name_width)
    end
  end
  if brief then print(style.dim(("print %s shows each lane."):format(varied[1]))) end
end
