-- What the SVG pictures of an instruction share: colours, text, and the heading.
local wavesh = require "wavesh"
local svg = wavesh.svg

local drawing = {
  MARGIN = 20,
  LABEL_SIZE = 12,
  NUMBER_SIZE = 10,
  FILLS = { "#cfe5fa", "#fde6b8", "#d2efcf", "#ead7f5", "#c9eeee", "#f9dcd0" },
  IDLE_FILL = "#f1f1f1",
  INK = "#1b1b1b",
  FAINT_INK = "#6b6b6b",
}

local TITLE_SIZE = 16
local HEADING_LINE = TITLE_SIZE + 5

---Unless the attributes say otherwise, it is centred on x, in ink, and of a label's size.
---@param x number
---@param y number
---@param content string|integer
---@param attributes? table
---@return string
function drawing.text(x, y, content, attributes)
  local all = { x = x, y = y, text_anchor = "middle", fill = drawing.INK, font_size = drawing.LABEL_SIZE }
  for key, value in pairs(attributes or {}) do all[key] = value end
  return svg.element("text", all, content)
end

---@param title string
---@param caption string
---@param width number at which the title is folded
---@return string[] elements
---@return number y of the caption
function drawing.heading(title, caption, width)
  local elements, y = {}, drawing.MARGIN - 8
  local function add_line(line, attributes)
    y, attributes.text_anchor = y + HEADING_LINE, "start"
    elements[#elements + 1] = drawing.text(drawing.MARGIN, y, line, attributes)
  end
  for _, line in ipairs(wavesh.text.wrap(title, width // (TITLE_SIZE * svg.CHARACTER_WIDTH))) do
    add_line(line, { font_size = TITLE_SIZE, font_weight = "bold" })
  end
  add_line(caption, { fill = drawing.FAINT_INK })
  return elements, y
end

return drawing
