-- Which lane reads which, as SVG: the lanes before the instruction above, those after it below, and a wire for each.
local wavesh = require "wavesh"
local svg = wavesh.svg

local MARGIN, LEGEND_WIDTH, CELL, ROW_GAP, WIRE_HEIGHT = 20, 56, 24, 10, 130
local TITLE_SIZE, LABEL_SIZE = 16, 12
local ROW, BANK = 16, 4 -- lanes, as DPP groups them
local FILLS = { "#cfe5fa", "#fde6b8", "#d2efcf", "#ead7f5" }
local WIRES = { "#2f76b8", "#b97a00", "#3c8d36", "#8a4bb0" }
local IDLE_FILL, INK, FAINT_INK = "#f1f1f1", "#1b1b1b", "#6b6b6b"

---@param lane integer
---@return number x of its centre
local function centre_of(lane) return MARGIN + LEGEND_WIDTH + (lane + 0.5) * CELL + lane // ROW * ROW_GAP end

---@param lane integer
---@return integer
local function colour_of(lane) return lane // BANK % #FILLS + 1 end

---@param x number
---@param y number
---@param content string|integer
---@param attributes? table
---@return string
local function label(x, y, content, attributes)
  local all = { x = x, y = y, font_size = LABEL_SIZE, fill = INK }
  for key, value in pairs(attributes or {}) do all[key] = value end
  return svg.element("text", all, content)
end

---@param lane integer
---@param top number
---@param holds integer|false the lane whose value is in it
---@return string box, string text
local function cell(lane, top, holds)
  local fill = holds and FILLS[colour_of(holds)] or IDLE_FILL
  local box = { x = centre_of(lane) - CELL / 2, y = top, width = CELL, height = CELL, fill = fill, stroke = INK }
  return svg.element("rect", box), label(centre_of(lane), top + 16, holds or "-", { text_anchor = "middle" })
end

---@param source integer
---@param lane integer
---@param top number
---@return string
local function wire(source, lane, top)
  local from, to, middle = centre_of(source), centre_of(lane), top + WIRE_HEIGHT / 2
  local path = ("M%g %g C%g %g %g %g %g %g"):format(from, top, from, middle, to, middle, to, top + WIRE_HEIGHT)
  return svg.element("path", { d = path, fill = "none", stroke = WIRES[colour_of(source)], stroke_width = 1.3 })
end

---@param explanation wavesh.Explanation one that has `source_lanes`
---@return string
return function(explanation)
  local inst, sources = explanation.inst, assert(explanation.source_lanes)
  local width, y, elements = centre_of(#sources - 1) + CELL / 2 + MARGIN, MARGIN - 8, {}
  local function add(...) wavesh.list.extend(elements, { ... }) end
  for _, line in ipairs(wavesh.text.wrap(inst.text, (width - 2 * MARGIN) // (TITLE_SIZE * svg.CHARACTER_WIDTH))) do
    y = y + TITLE_SIZE + 5
    add(label(MARGIN, y, line, { font_size = TITLE_SIZE, font_weight = "bold" }))
  end
  local caption = "On %s. A box below holds the number of the lane that it reads; one with a dash reads no lane."
  add(label(MARGIN, y + 21, caption:format(inst.target.name), { fill = FAINT_INK }))
  local above = y + 40
  local below = above + CELL + WIRE_HEIGHT
  add(label(MARGIN, above + 16, "source"), label(MARGIN, below + 16, "reads"))
  add(label(MARGIN, below + CELL + 15, "lane", { fill = FAINT_INK }))
  for lane = 0, #sources - 1 do
    local source = sources[lane + 1]
    if source then add(wire(source, lane, above + CELL)) end
    add(cell(lane, above, lane))
    add(cell(lane, below, source))
    add(label(centre_of(lane), below + CELL + 15, lane, { text_anchor = "middle", fill = FAINT_INK, font_size = 10 }))
  end
  return svg.document(width, below + CELL + 15 + MARGIN, elements)
end
