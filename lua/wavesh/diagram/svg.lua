-- The field diagram as SVG. Every bit is equally wide, so dwords line up. A label that is wider than its field
-- goes on a lower tier, at the end of a leader line.
local wavesh = require "wavesh"
local svg = wavesh.svg

local MARGIN, BIT_WIDTH, BOX_HEIGHT = 20, 26, 30
local TITLE_SIZE, LABEL_SIZE, NUMBER_SIZE = 16, 12, 10
local LINE_HEIGHT, TIER_HEIGHT, LABEL_GAP = 15, 36, 6
local ROW_WIDTH = 32 * BIT_WIDTH
local FILLS = { "#cfe5fa", "#fde6b8", "#d2efcf", "#ead7f5", "#c9eeee", "#f9dcd0" }
local IDLE_FILL, STRAY_FILL, INK, FAINT_INK = "#f1f1f1", "#ff9d9d", "#1b1b1b", "#6b6b6b"

---@param x number
---@param y number
---@param content string|integer
---@param attributes table
---@return string
local function label(x, y, content, attributes)
  attributes.x, attributes.y = x, y
  attributes.text_anchor, attributes.fill = attributes.text_anchor or "middle", attributes.fill or INK
  return svg.element("text", attributes, content)
end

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
    add(label(centre_of(bit), top + 20, digit, { font_size = 14, fill = cell.idle and FAINT_INK or INK }))
    if bit == cell.low or bit == cell.high then
      add(label(centre_of(bit), top - 4, bit, { font_size = NUMBER_SIZE, fill = FAINT_INK }))
    end
  end
end

---@class wavesh.DiagramLabel
---@field cell wavesh.DiagramCell
---@field anchor number the centre of its field
---@field left number
---@field right number
---@field tier? integer

---Places the narrowest labels first. Each goes below every label that it overlaps.
---@param row wavesh.DiagramCell[]
---@return wavesh.DiagramLabel[] labels, integer tiers
local function place_labels(row)
  local labels, tiers = {}, 1
  for _, cell in ipairs(row) do
    local width = math.max(#cell.label, #cell.meaning) * LABEL_SIZE * svg.CHARACTER_WIDTH + LABEL_GAP
    local anchor = (centre_of(cell.high) + centre_of(cell.low)) / 2
    local left = math.max(math.min(anchor - width / 2, ROW_WIDTH + 2 * MARGIN - width), 0)
    if cell.label ~= "" then
      labels[#labels + 1] = { cell = cell, anchor = anchor, left = left, right = left + width }
    end
  end
  local function overhang(own) return own.right - own.left - #own.cell.bits * BIT_WIDTH + own.anchor / 1e6 end
  table.sort(labels, function(a, b) return overhang(a) < overhang(b) end)
  for index, own in ipairs(labels) do
    local taken = {}
    for _, other in ipairs { table.unpack(labels, 1, index - 1) } do
      if other.left < own.right and own.left < other.right then taken[other.tier] = true end
    end
    own.tier = 1
    while taken[own.tier] do own.tier = own.tier + 1 end
    tiers = math.max(tiers, own.tier)
  end
  return labels, tiers
end

---@param labels wavesh.DiagramLabel[]
---@param top number
---@param add fun(element: string)
local function draw_labels(labels, top, add)
  for _, own in ipairs(labels) do
    local bottom = top + (own.tier - 1) * TIER_HEIGHT + 3
    if own.tier > 1 then
      add(svg.element("line", { x1 = own.anchor, y1 = top, x2 = own.anchor, y2 = bottom, stroke = "#999" }))
    end
  end
  for _, own in ipairs(labels) do
    local x, y = (own.left + own.right) / 2, top + (own.tier - 1) * TIER_HEIGHT + LINE_HEIGHT
    local lines = own.cell.meaning == "" and 1 or 2
    -- A leader line passes behind the labels of higher tiers.
    local width = own.right - own.left - LABEL_GAP
    local backing = { x = x - width / 2, y = y - 11, width = width, height = lines * LINE_HEIGHT, fill = "white" }
    add(svg.element("rect", backing))
    add(label(x, y, own.cell.label, { font_size = LABEL_SIZE, fill = own.cell.idle and FAINT_INK or INK }))
    if lines == 2 then
      add(label(x, y + LINE_HEIGHT, own.cell.meaning, { font_size = LABEL_SIZE, font_weight = "bold" }))
    end
  end
end

---@param rows wavesh.DiagramCell[][]
---@param title string
---@param caption string
---@return string
return function(rows, title, caption)
  local elements, y = {}, MARGIN - 8
  local function add(element) elements[#elements + 1] = element end
  for _, line in ipairs(wavesh.text.wrap(title, ROW_WIDTH // (TITLE_SIZE * svg.CHARACTER_WIDTH))) do
    y = y + TITLE_SIZE + 5
    add(label(MARGIN, y, line, { font_size = TITLE_SIZE, font_weight = "bold", text_anchor = "start" }))
  end
  y = y + LINE_HEIGHT + 6
  add(label(MARGIN, y, caption, { font_size = LABEL_SIZE, fill = FAINT_INK, text_anchor = "start" }))
  y = y + 6
  for _, row in ipairs(rows) do
    y = y + 26
    for _, cell in ipairs(row) do draw_box(cell, y, add) end
    local labels, tiers = place_labels(row)
    draw_labels(labels, y + BOX_HEIGHT, add)
    y = y + BOX_HEIGHT + tiers * TIER_HEIGHT
  end
  return svg.document(ROW_WIDTH + 2 * MARGIN, y + MARGIN / 2, elements)
end
