-- A sweep's summary as SVG: its findings, its histogram, and the map of one axis as bars or of two in colours.
local summary = require "wavesh.explore.summary"
local wavesh = require "wavesh"

local WIDTH, MARGIN, LEFT, PLOT_WIDTH, FONT, LINE = 900, 20, 130, 640, 12, 18
local KEY_LEFT, ADVANCE = LEFT + PLOT_WIDTH + 16, FONT * wavesh.svg.CHARACTER_WIDTH
local BARS_HEIGHT, MOST_MAP_HEIGHT, TALLEST_CELL = 170, 512, 48
local INK, GREY, FAINT, BAR, NOT_FINITE = "#222222", "#777777", "#e4e4e4", "#3b6ea5", "#e4572e"
local NO_ERROR = 0x1p-1074 -- in a map, stands for a difference that has no error
-- From dark to light, so that it also reads in grey.
local SHADES = { { 38, 20, 84 }, { 46, 84, 150 }, { 30, 150, 145 }, { 120, 205, 95 }, { 250, 235, 90 } }

---@class wavesh.Canvas
---@field elements string[]
---@field y number the top of what comes next
local Canvas = {}
Canvas.__index = Canvas

---@param x number
---@param y number of the middle of the line
---@param text string
---@param anchor? "middle"|"end"
---@param style? table<string, any>
function Canvas:text(x, y, text, anchor, style)
  local attributes = { x = x, y = y + FONT * 0.35, font_size = FONT, fill = INK, text_anchor = anchor }
  for key, value in pairs(style or {}) do attributes[key] = value end
  table.insert(self.elements, wavesh.svg.element("text", attributes, text))
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param fill string
function Canvas:box(x, y, width, height, fill)
  table.insert(self.elements, wavesh.svg.element("rect",
    { x = x, y = y, width = width, height = height, fill = fill, shape_rendering = "crispEdges" }))
end

---@param text string spaces at its start indent it
---@param style? table<string, any>
function Canvas:paragraph(text, style)
  local indent = #text:match "^ *" * ADVANCE
  local room = math.floor((WIDTH - 2 * MARGIN - indent) / ADVANCE)
  for _, line in ipairs(wavesh.text.wrap(wavesh.text.trim(text), room)) do
    self:text(MARGIN + indent, self.y + LINE / 2, line, nil, style)
    self.y = self.y + LINE
  end
end

---@param title string
function Canvas:heading(title)
  self.y = self.y + LINE
  self:paragraph(title, { font_weight = "bold" })
  self.y = self.y + LINE / 2
end

---Places numbers between 0 and 1.
---@class wavesh.Scale
---@field place fun(number: number): number
---@field ticks number[]
---@field digits integer that tell the ticks apart

---@param least number
---@param most number
---@return number[] ticks a few multiples of 1, 2 or 5 times a power of ten
local function round_ticks(least, most)
  local rough, ticks = most / 6 - least / 6, {}
  local power = 10.0 ^ math.floor(math.log(rough, 10))
  local step = 10 * power
  for _, factor in ipairs { 5, 2, 1 } do step = factor * power >= rough and factor * power or step end
  for index = 0, 6 do
    local tick = (-(-least // step) + index) * step + 0.0
    ticks[#ticks + 1] = tick <= most and tick or nil
  end
  return ticks
end

---Numbers that span many powers of ten would leave a linear scale blank but for the largest.
---@param numbers number[]
---@param from_zero boolean
---@return wavesh.Scale
local function scale_of(numbers, from_zero)
  local least, most, sizes = from_zero and 0 or math.huge, from_zero and 0 or -math.huge, {}
  for _, number in ipairs(numbers) do
    if math.abs(number) < math.huge and number ~= NO_ERROR then
      least, most = math.min(least, number), math.max(most, number)
      sizes[#sizes + 1] = number ~= 0 and math.abs(number) or nil
    end
  end
  if least > most then least, most = 0, 0 end
  if least == most then most = least + math.max(1, math.abs(least)) end
  table.sort(sizes)
  local knee = sizes[#sizes // 10 + 1]
  if not knee or sizes[#sizes] < 1000 * knee then
    local function place(number) return (number / 4 - least / 4) / (most / 4 - least / 4) end -- without overflow
    return { place = place, ticks = round_ticks(least, most), digits = 9 }
  end
  local function bent(number)
    local size = math.log(math.abs(number) / 2 + knee / 2) - math.log(knee / 2)
    return number < 0 and -size or size
  end
  local low, span, ticks = bent(least), bent(most) - bent(least), { least, 0, 0, 0, most }
  for step = 1, 3 do
    local place = low + span * step / 4
    ticks[step + 1] = (place < 0 and -1 or 1) * (math.exp(math.abs(place) + math.log(knee)) - knee)
  end
  return { place = function(number) return (bent(number) - low) / span end, ticks = ticks, digits = 3 }
end

---@param scale wavesh.Scale
---@param tick number
---@return string
local function tick_text(scale, tick) return ("%." .. scale.digits .. "g"):format(tick) end

---@param canvas wavesh.Canvas
---@param found wavesh.Summary
local function draw_histogram(canvas, found)
  canvas:heading(found.unit and "Rows by error in ulps" or "Rows by error")
  local bins, most = {}, found.not_finite
  for _, bin in ipairs(found.histogram) do
    if bin.count > 0 then bins[#bins + 1] = { label = summary.bin_text(found, bin), count = bin.count, fill = BAR } end
    most = math.max(most, bin.count)
  end
  if found.not_finite > 0 then
    bins[#bins + 1] = { label = "inf or NaN", count = found.not_finite, fill = NOT_FINITE }
  end
  for _, bin in ipairs(bins) do
    local length = math.max(PLOT_WIDTH * bin.count / most, 1)
    canvas:text(LEFT - 8, canvas.y + LINE / 2, bin.label, "end")
    canvas:box(LEFT, canvas.y + 2, length, LINE - 4, bin.fill)
    canvas:text(LEFT + length + 6, canvas.y + LINE / 2, tostring(bin.count))
    canvas.y = canvas.y + LINE
  end
end

---@class wavesh.Tick
---@field place number from 0 to 1 along the axis
---@field lines string[]

---Where each part is one value, a tick is in its middle; otherwise at its start.
---@param sweep wavesh.Sweep
---@param index integer of the axis
---@param parts integer
---@param most integer
---@return wavesh.Tick[]
local function ticks_of(sweep, index, parts, most)
  local axis, ticks = sweep.axes[index], {}
  local count = axis.values.count
  for part = 0, parts - 1, (parts + most - 1) // most do
    local value = sweep:value(index, (part * count + parts - 1) // parts + 1)
    local input = summary.input_of(axis, value, sweep.inst.target)
    local lines = input and { input.value or input.hex, input.value and input.hex } or { tostring(value) }
    ticks[#ticks + 1] = { place = (part + (parts == count and 0.5 or 0)) / parts, lines = lines }
  end
  return ticks
end

---Labels that would not fit side by side are slanted if each part is one value, and are otherwise thinned out.
---@param canvas wavesh.Canvas
---@param sweep wavesh.Sweep
---@param map wavesh.SweepMap
local function draw_bottom_axis(canvas, sweep, map)
  local index, widest, height = map.axes[#map.axes], 1, 1
  for _, tick in ipairs(ticks_of(sweep, index, map.columns, map.columns)) do
    for _, line in ipairs(tick.lines) do widest = math.max(widest, #line * ADVANCE) end
    height = math.max(height, #tick.lines * LINE)
  end
  local room = PLOT_WIDTH / (widest + ADVANCE / 2)
  local shows_all = map.columns == sweep.axes[index].values.count and map.columns <= PLOT_WIDTH / (FONT + 2)
  local is_slanted = shows_all and room < map.columns
  local most = shows_all and map.columns or 1 << math.max(math.floor(math.log(room, 2)), 0)
  for _, tick in ipairs(ticks_of(sweep, index, map.columns, most)) do
    local x, y = LEFT + tick.place * PLOT_WIDTH, canvas.y + 9
    canvas:box(x - 0.5, canvas.y, 1, 5, INK)
    if is_slanted then
      canvas:text(x, y, tick.lines[1], "end", { transform = ("rotate(-60 %.0f %.0f)"):format(x, y) })
    else
      canvas:text(x, y + 6, tick.lines[1], "middle")
      if tick.lines[2] then canvas:text(x, y + 6 + LINE, tick.lines[2], "middle", { fill = GREY }) end
    end
  end
  canvas.y = canvas.y + (is_slanted and 0.87 * widest or height) + LINE
  canvas:text(LEFT + PLOT_WIDTH / 2, canvas.y, sweep.axes[index].name, "middle", { font_weight = "bold" })
  canvas.y = canvas.y + LINE / 2
end

---@param canvas wavesh.Canvas
---@param y number
---@param fill string
---@param meaning string
---@return number y of the next
local function draw_key(canvas, y, fill, meaning)
  canvas:box(KEY_LEFT, y, 14, 14, fill)
  canvas:text(KEY_LEFT + 20, y + 7, meaning)
  return y + LINE
end

---@param canvas wavesh.Canvas
---@param map wavesh.SweepMap
local function draw_bars(canvas, map)
  local scale, width, bottom = scale_of(map.cells, true), PLOT_WIDTH / map.columns, canvas.y + BARS_HEIGHT
  local function y_of(number) return bottom - BARS_HEIGHT * scale.place(number) end
  for _, tick in ipairs(scale.ticks) do
    canvas:box(LEFT, y_of(tick) - 0.5, PLOT_WIDTH, 1, FAINT)
    canvas:text(LEFT - 8, y_of(tick), tick_text(scale, tick), "end")
  end
  local gap = width > 8 and 1 or 0
  for index, cell in ipairs(map.cells) do
    local x = LEFT + (index - 1) * width + gap
    if cell == math.huge then
      canvas:box(x, canvas.y, width - 2 * gap, BARS_HEIGHT, NOT_FINITE)
    elseif cell > -math.huge then
      canvas:box(x, math.min(y_of(cell), y_of(0)), width - 2 * gap, math.abs(y_of(cell) - y_of(0)), BAR)
    end
  end
  if wavesh.list.find(map.cells, math.huge) then draw_key(canvas, canvas.y, NOT_FINITE, "inf or NaN") end
  canvas.y = bottom
end

---@param place number from 0 to 1
---@return string
local function shade(place)
  local along = math.max(math.min(place, 1), 0) * (#SHADES - 1)
  local index = math.min(math.floor(along), #SHADES - 2)
  local from, to, parts = SHADES[index + 1], SHADES[index + 2], {}
  for channel = 1, 3 do
    parts[channel] = math.floor(from[channel] + (to[channel] - from[channel]) * (along - index) + 0.5)
  end
  return ("#%02x%02x%02x"):format(table.unpack(parts))
end

---@param canvas wavesh.Canvas
---@param scale wavesh.Scale
---@param top number
---@param height number
local function draw_key_of_shades(canvas, scale, top, height)
  local STEPS, x = 48, KEY_LEFT
  for step = 1, STEPS do
    canvas:box(x, top + height * (1 - step / STEPS), 14, height / STEPS + 0.5, shade((step - 0.5) / STEPS))
  end
  for _, tick in ipairs(scale.ticks) do
    canvas:text(x + 20, top + height * (1 - scale.place(tick)), tick_text(scale, tick))
  end
end

---@param canvas wavesh.Canvas
---@param sweep wavesh.Sweep
---@param map wavesh.SweepMap
---@param found wavesh.Summary
local function draw_heat_map(canvas, sweep, map, found)
  local compares, of = found.against ~= nil, wavesh.value.type(found.result.type)
  local scale, width = scale_of(map.cells, compares), PLOT_WIDTH / map.columns
  local height, has_shades = math.min(TALLEST_CELL, MOST_MAP_HEIGHT / map.rows), false
  local fills = { [math.huge] = NOT_FINITE, [-math.huge] = "white", [NO_ERROR] = shade(0) }
  if compares then fills[0] = FAINT end
  canvas:text(LEFT - 8, canvas.y, sweep.axes[map.axes[1]].name, "end", { font_weight = "bold" })
  canvas.y = canvas.y + LINE
  for index, cell in ipairs(map.cells) do
    local x, y = LEFT + (index - 1) % map.columns * width, canvas.y + (index - 1) // map.columns * height
    canvas:box(x, y, width, height, fills[cell] or shade(scale.place(cell)))
    has_shades = has_shades or not fills[cell]
    local label = (compares and "%.3g" or "%.15g"):format(cell)
    if not compares and of and of.kind == "float" then label = wavesh.value.float_text(cell, of.width <= 32) end
    if not fills[cell] and height >= LINE and #label * ADVANCE < width - 4 then
      canvas:text(x + width / 2, y + height / 2, label, "middle", { fill = scale.place(cell) < 0.6 and "white" or nil })
    end
  end
  for _, tick in ipairs(ticks_of(sweep, map.axes[1], map.rows, height >= 14 and map.rows or 16)) do
    local y = canvas.y + tick.place * height * map.rows
    canvas:box(LEFT - 5, y - 0.5, 5, 1, INK)
    canvas:text(LEFT - 8, y, wavesh.text.cut(tick.lines[1], 16), "end")
  end
  local y = canvas.y
  local otherwise = found.unit and "-0 and +0" or "different"
  for _, key in ipairs { { 0, "no error" }, { NO_ERROR, otherwise }, { math.huge, "inf or NaN" } } do
    if fills[key[1]] and wavesh.list.find(map.cells, key[1]) then y = draw_key(canvas, y, fills[key[1]], key[2]) end
  end
  local top = y > canvas.y and y + LINE / 2 or y
  canvas.y = canvas.y + height * map.rows
  if has_shades then draw_key_of_shades(canvas, scale, top, math.max(canvas.y - top, 4 * LINE)) end
end

---@param sweep wavesh.Sweep
---@param found wavesh.Summary
---@return string
local function map_title(sweep, found)
  local map, rows = assert(found.map), 1
  for _, axis in ipairs(map.axes) do rows = rows * sweep.axes[axis].values.count end
  local is_reduced = rows > map.rows * map.columns
  if found.against and not found.histogram then return "Where they differ" end
  local what = "value of " .. found.result.name
  if found.against then what = found.unit and "error in ulps" or "error" end
  return (is_reduced and "The largest %s in each part" or "The %s in each row"):format(what)
end

---@param sweep wavesh.Sweep
---@param found wavesh.Summary
---@return string svg
return function(sweep, found)
  local canvas = setmetatable({ elements = {}, y = MARGIN }, Canvas)
  local code = table.concat(wavesh.list.pluck(sweep.code, "text"), " then ")
  canvas:paragraph(("%s on %s"):format(code, sweep.inst.target.name), { font_weight = "bold" })
  if sweep.where then canvas:paragraph("where " .. sweep.where) end
  if found.done < sweep.count then canvas:paragraph(("only %d of %d rows were run"):format(found.done, sweep.count)) end
  if found.against or found.compared == 0 then
    for _, line in ipairs(summary.lines(found)) do canvas:paragraph(line) end
  end
  if found.histogram then draw_histogram(canvas, found) end

  local map = found.map
  if map and #map.axes > 0 and found.compared > 0 then
    canvas:heading(map_title(sweep, found))
    if #map.axes == 2 then draw_heat_map(canvas, sweep, map, found) else draw_bars(canvas, map) end
    draw_bottom_axis(canvas, sweep, map)
  end
  canvas.y = canvas.y + (found.notes[1] and LINE or 0)
  for _, note in ipairs(found.notes) do canvas:paragraph("note: " .. note, { fill = GREY }) end
  return wavesh.svg.document(WIDTH, canvas.y + MARGIN, canvas.elements)
end
