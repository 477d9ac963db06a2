-- Which lane reads which, as SVG: the lanes before the instruction above, those after it below, and a wire for each.
local drawing = require "wavesh.diagram.drawing"
local wavesh = require "wavesh"
local label, svg = drawing.text, wavesh.svg

local MARGIN, INK, FAINT_INK = drawing.MARGIN, drawing.INK, drawing.FAINT_INK
local LEGEND_WIDTH, CELL, ROW_GAP, WIRE_HEIGHT = 56, 24, 10, 130
local ROW, BANK = 16, 4 -- lanes, as DPP groups them
local WIRES = { "#2f76b8", "#b97a00", "#3c8d36", "#8a4bb0" } -- darker shades of the first fills

---@param lane integer
---@return number x of its centre
local function centre_of(lane) return MARGIN + LEGEND_WIDTH + (lane + 0.5) * CELL + lane // ROW * ROW_GAP end

---@param lane integer
---@return integer
local function colour_of(lane) return lane // BANK % #WIRES + 1 end

---@param lane integer
---@param top number
---@param holds integer|false the lane whose value is in it
---@return string box, string text
local function cell(lane, top, holds)
  local fill = holds and drawing.FILLS[colour_of(holds)] or drawing.IDLE_FILL
  local box = { x = centre_of(lane) - CELL / 2, y = top, width = CELL, height = CELL, fill = fill, stroke = INK }
  return svg.element("rect", box), label(centre_of(lane), top + 16, holds or "-")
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
  local width = centre_of(#sources - 1) + CELL / 2 + MARGIN
  local caption = "On %s. A box below holds the number of the lane that it reads; one with a dash reads no lane."
  local elements, y = drawing.heading(inst.text, caption:format(inst.target.name), width - 2 * MARGIN)
  local function add(...) wavesh.list.extend(elements, { ... }) end
  local function add_legend(at, word, ink) add(label(MARGIN, at, word, { text_anchor = "start", fill = ink })) end
  local above = y + 19
  local below = above + CELL + WIRE_HEIGHT
  add_legend(above + 16, "source", INK)
  add_legend(below + 16, "reads", INK)
  add_legend(below + CELL + 15, "lane", FAINT_INK)
  for lane = 0, #sources - 1 do
    local source = sources[lane + 1]
    if source then add(wire(source, lane, above + CELL)) end
    add(cell(lane, above, lane))
    add(cell(lane, below, source))
    add(label(centre_of(lane), below + CELL + 15, lane, { fill = FAINT_INK, font_size = drawing.NUMBER_SIZE }))
  end
  return svg.document(width, below + CELL + 15 + MARGIN, elements)
end
