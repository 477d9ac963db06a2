-- Sheets as an SVG picture, coloured by lane or by register.
local sheet = require "features.matrix.sheet"
local wavesh = require "wavesh"
local svg = wavesh.svg

local picture = {}

local FONT, TITLE_FONT = 11, 14
local CHARACTER = FONT * svg.CHARACTER_WIDTH
local ROW, PADDING, MARGIN, GAP = 19, 8, 16, 18
local WIDEST_BAND = 1400
local INK, FAINT_INK, EDGE_FILL = "#1a1a1a", "#666666", "#f1f1f1"

-- Okabe and Ito's colours, which stay apart for colour-blind readers.
local HUES = { 0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0x0072b2, 0xd55e00, 0x999999 }

---@param hue integer counted from 0
---@param strength number from 0, white, to 1
---@return string
local function tint(hue, strength)
  local colour = "#"
  for shift = 16, 0, -8 do
    local channel = HUES[hue % #HUES + 1] >> shift & 0xff
    colour = colour .. ("%02x"):format(math.floor(255 - (255 - channel) * strength))
  end
  return colour
end

---@class views.Palette
---@field fill fun(cell: views.Cell): string
---@field key fun(cell: views.Cell): integer, string the legend's entry for a cell, and its place there

---Each 16 lanes share a hue, which deepens from the first to the last.
---@type views.Palette
local BY_LANE = {
  fill = function(cell) return tint(cell.lane // 16, 0.25 + cell.lane % 16 * 0.03) end,
  key = function(cell) return cell.lane // 16, ("lanes %d-%d"):format(cell.lane & ~15, cell.lane | 15) end,
}

---@param operand wavesh.MatrixOperand
---@return views.Palette
local function by_register(operand)
  local file, first = (operand.registers or ""):match "^(%a)%[?(%d+)"
  return {
    fill = function(cell) return tint(cell.offset, 0.62 - cell.offset // #HUES * 0.15) end,
    key = function(cell) return cell.offset, file .. first + cell.offset end,
  }
end

---@class views.Canvas
---@field elements string[]
---@field y number where the next thing goes
---@field width number
---@field palette views.Palette
---@field legend table<integer, { text: string, fill: string }>
local Canvas = {}
Canvas.__index = Canvas

---Writes in the row that starts at `self.y`.
---@param x number
---@param words string
---@param attributes table
function Canvas:write(x, words, attributes)
  attributes.x, attributes.y = x, self.y + (ROW + FONT) / 2 - 1.5
  attributes.font_size, attributes.fill = attributes.font_size or FONT, attributes.fill or INK
  table.insert(self.elements, svg.element("text", attributes, words))
  if not attributes.text_anchor then
    self.width = math.max(self.width, x + #words * attributes.font_size * svg.CHARACTER_WIDTH)
  end
end

---@param x number
---@param width number
---@param words string
---@param fill string
function Canvas:box(x, width, words, fill)
  local box = { x = x, y = self.y, width = width, height = ROW, fill = fill, stroke = "white" }
  table.insert(self.elements, svg.element("rect", box))
  if words ~= "" then self:write(x + width / 2, words, { text_anchor = "middle" }) end
  self.width = math.max(self.width, x + width)
end

---@param cell views.Cell
---@return string
function Canvas:fill_of(cell)
  if not cell.lane then return "white" end
  local fill, place, words = self.palette.fill(cell), self.palette.key(cell)
  self.legend[place] = self.legend[place] or { text = words, fill = fill }
  return fill
end

---A row of the top edge. Neighbours with one label share a box.
---@param labels views.Edge
---@param x number
---@param width number of a column
---@param first integer
---@param last integer
function Canvas:top_edge(labels, x, width, first, last)
  local start = first
  for column = first, last do
    if column == last or labels[column + 1] ~= labels[column] then
      self:box(x + (start - first) * width, (column - start + 1) * width, labels[column], EDGE_FILL)
      start = column + 1
    end
  end
  self:write(x + (last - first + 1) * width + PADDING / 2, labels.name, { fill = FAINT_INK })
end

---@param grid views.Sheet
function Canvas:draw(grid)
  local width, starts = math.ceil(sheet.cell_width(grid) * CHARACTER) + PADDING, { MARGIN }
  for index, labels in ipairs(grid.left) do
    starts[index + 1] = starts[index] + math.ceil(sheet.edge_width(labels) * CHARACTER) + PADDING
  end
  width = math.max(width, ROW + PADDING)
  local x = starts[#starts]
  for first, last in sheet.bands(grid, WIDEST_BAND / width) do
    self.y = self.y + GAP
    if grid.title then
      self:write(MARGIN, grid.title, { font_weight = "bold" })
      self.y = self.y + ROW
    end
    for _, labels in ipairs(grid.top) do
      self:top_edge(labels, x, width, first, last)
      for index, left in ipairs(labels == grid.top[#grid.top] and grid.left or {}) do
        self:write((starts[index] + starts[index + 1]) / 2, left.name, { fill = FAINT_INK, text_anchor = "middle" })
      end
      self.y = self.y + ROW
    end
    for down, row in ipairs(grid.cells) do
      for index, labels in ipairs(grid.left) do
        self:box(starts[index], starts[index + 1] - starts[index], labels[down], EDGE_FILL)
      end
      for column = first, last do
        self:box(x + (column - first) * width, width, row[column].text, self:fill_of(row[column]))
      end
      self.y = self.y + ROW
    end
  end
end

function Canvas:draw_legend()
  local x, room = MARGIN, self.width
  self.y = self.y + GAP
  for _, place in ipairs(wavesh.list.sorted_keys(self.legend)) do
    local entry = self.legend[place]
    local width = math.ceil(#entry.text * CHARACTER) + 2 * PADDING
    if x + width > room and x > MARGIN then x, self.y = MARGIN, self.y + ROW end
    self:box(x, width, entry.text, entry.fill)
    x = x + width
  end
  self.y = self.y + ROW
end

---@param heading string[] a title, and lines to go under it
---@param sheets views.Sheet[]
---@param operand wavesh.MatrixOperand
---@param colour "lane"|"register"
---@return string
function picture.draw(heading, sheets, operand, colour)
  local palette = colour == "lane" and BY_LANE or by_register(operand)
  local canvas = setmetatable({ elements = {}, y = MARGIN, width = 0, palette = palette, legend = {} }, Canvas)
  for index, line in ipairs(heading) do
    canvas:write(MARGIN, line, index == 1 and { font_size = TITLE_FONT, font_weight = "bold" } or { fill = FAINT_INK })
    canvas.y = canvas.y + ROW
  end
  for _, grid in ipairs(sheets) do canvas:draw(grid) end
  canvas:draw_legend()
  return svg.document(canvas.width + MARGIN, canvas.y + MARGIN, canvas.elements)
end

return picture
