-- The field diagram as SVG. Every bit is equally wide, so dwords line up. A dword's labels stand side by side, in the
-- order of their fields, below a band that holds only leader lines. So no line crosses a label or another line.
local drawing = require "wavesh.diagram.drawing"
local wavesh = require "wavesh"
local label, svg = drawing.text, wavesh.svg

local MARGIN, FILLS, IDLE_FILL = drawing.MARGIN, drawing.FILLS, drawing.IDLE_FILL
local INK, FAINT_INK = drawing.INK, drawing.FAINT_INK
local BIT_WIDTH, BOX_HEIGHT = 26, 30
local LINE_HEIGHT, LEADER_HEIGHT, LABEL_GAP = 15, 20, 10
local FLATTEST_LEADER = 4 -- across, for one down
local CHARACTER = drawing.LABEL_SIZE * svg.CHARACTER_WIDTH
local NARROWEST_MEANING = 12 -- characters, at which a long one is folded
local ROW_WIDTH = 32 * BIT_WIDTH
local STRAY_FILL = "#ff9d9d"

---@param bit integer
---@return number x of the bit's centre
local function centre_of(bit) return MARGIN + (31.5 - bit % 32) * BIT_WIDTH end

---@param cell wavesh.DiagramCell
---@param top number
---@param add fun(element: string)
local function draw_box(cell, top, add)
  local fill = cell.stray and STRAY_FILL or cell.idle and IDLE_FILL or FILLS[(cell.index - 1) % #FILLS + 1]
  local left, width = centre_of(cell.high) - BIT_WIDTH / 2, #cell.bits * BIT_WIDTH
  add(svg.element("rect", { x = left, y = top, width = width, height = BOX_HEIGHT, fill = fill, stroke = INK }))
  for bit = cell.low, cell.high do
    local digit = cell.bits:sub(cell.high - bit + 1, cell.high - bit + 1)
    local ink = cell.idle and FAINT_INK or INK
    if not cell.field.blank then add(label(centre_of(bit), top + 20, digit, { font_size = 14, fill = ink })) end
    if bit == cell.low or bit == cell.high then
      add(label(centre_of(bit), top - 4, bit, { font_size = drawing.NUMBER_SIZE, fill = FAINT_INK }))
    end
  end
end

---@class wavesh.DiagramLabel
---@field cell wavesh.DiagramCell
---@field meaning string[] its lines
---@field anchor number the centre of its field
---@field width number with a gap
---@field centre number

---@param row wavesh.DiagramCell[]
---@return wavesh.DiagramLabel[] labels each under its field, so they may overlap
local function labels_of(row)
  local labels = {}
  for _, cell in ipairs(row) do
    local room = math.max(#cell.bits * BIT_WIDTH // CHARACTER - 1, NARROWEST_MEANING)
    local meaning, characters = wavesh.text.wrap(cell.meaning, room), #cell.label
    for _, line in ipairs(meaning) do characters = math.max(characters, #line) end
    local anchor = (centre_of(cell.high) + centre_of(cell.low)) / 2
    local own = { cell = cell, meaning = cell.meaning ~= "" and meaning or {}, anchor = anchor, centre = anchor }
    own.width = characters * CHARACTER + LABEL_GAP
    if cell.label ~= "" then labels[#labels + 1] = own end
  end
  return labels
end

---Moves labels apart, by as little as will do: those that touch form a group, which is centred on their fields.
---@param labels wavesh.DiagramLabel[]
---@return number right the end of the last
local function spread(labels)
  ---@type { count: integer, width: number, lefts: number }[] `lefts` sums where each member would have the group start
  local groups = {}
  local function left_of(group)
    return math.max(math.min(group.lefts / group.count, ROW_WIDTH + 2 * MARGIN - group.width), 0)
  end
  for _, own in ipairs(labels) do
    local group = { count = 1, width = own.width, lefts = own.anchor - own.width / 2 }
    while #groups > 0 and left_of(groups[#groups]) + groups[#groups].width > left_of(group) do
      local before = table.remove(groups)
      local lefts = before.lefts + group.lefts - group.count * before.width
      group = { count = before.count + group.count, width = before.width + group.width, lefts = lefts }
    end
    groups[#groups + 1] = group
  end
  local placed, x = 0, 0
  for _, group in ipairs(groups) do
    x = left_of(group)
    for _, own in ipairs(wavesh.list.slice(labels, placed + 1, placed + group.count)) do
      own.centre, x = x + own.width / 2, x + own.width
    end
    placed = placed + group.count
  end
  return x
end

---@param own wavesh.DiagramLabel
---@return boolean
local function strays(own)
  return math.abs(own.centre - own.anchor) + (own.width - LABEL_GAP) / 2 > #own.cell.bits * BIT_WIDTH / 2 + 2
end

---@param labels wavesh.DiagramLabel[]
---@param top number
---@param add fun(element: string)
---@return number bottom
local function draw_labels(labels, top, add)
  local band, lines = 0, 1
  for _, own in ipairs(labels) do
    if strays(own) then band = math.max(band, LEADER_HEIGHT, math.abs(own.centre - own.anchor) // FLATTEST_LEADER) end
  end
  for _, own in ipairs(labels) do
    if strays(own) then
      add(svg.element("line", { x1 = own.anchor, y1 = top, x2 = own.centre, y2 = top + band, stroke = "#999" }))
    end
    local y = top + band + LINE_HEIGHT
    add(label(own.centre, y, own.cell.label, { fill = own.cell.idle and FAINT_INK or INK }))
    for index, line in ipairs(own.meaning) do
      add(label(own.centre, y + index * LINE_HEIGHT, line, { font_weight = "bold" }))
    end
    lines = math.max(lines, 1 + #own.meaning)
  end
  return top + band + lines * LINE_HEIGHT + 6
end

---@param rows wavesh.DiagramCell[][]
---@param title string
---@param caption string
---@return string
return function(rows, title, caption)
  local elements, y = drawing.heading(title, caption, ROW_WIDTH)
  local width = ROW_WIDTH + 2 * MARGIN
  local function add(element) elements[#elements + 1] = element end
  y = y + 6
  for _, row in ipairs(rows) do
    y = y + 26
    for _, cell in ipairs(row) do draw_box(cell, y, add) end
    local labels = labels_of(row)
    width = math.max(width, spread(labels))
    y = draw_labels(labels, y + BOX_HEIGHT, add)
  end
  return svg.document(width, y + MARGIN / 2, elements)
end
