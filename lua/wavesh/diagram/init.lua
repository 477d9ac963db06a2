-- An instruction's bits as a picture: for a terminal, as Markdown and as SVG. Each dword is a row, with its
-- highest bit on the left, as the manuals draw them.
local wavesh = require "wavesh"
local text = wavesh.text

---@class wavesh.diagram
local diagram = {}

---The part of a field that lies together in one dword.
---@class wavesh.DiagramCell
---@field field wavesh.Field
---@field index integer the field's place in inst.layout
---@field high integer counted from bit 0 of the instruction
---@field low integer
---@field bits string
---@field label string "vdst", or "op_sel_hi[2]" for a part of a field
---@field meaning string the field's, on its widest part
---@field idle boolean the opcode reads none of these bits
---@field stray boolean it is idle, yet some are set

local CELL = {
  __json = function(cell)
    local copy = {}
    for key, item in pairs(cell) do copy[key] = item end
    copy.field = cell.field.name
    return copy
  end,
}

---@param high integer
---@param low integer
---@return string
local function bit_range(high, low) return high == low and tostring(low) or high .. ":" .. low end

---@param field wavesh.Field
---@param index integer
---@return wavesh.DiagramCell[]
local function cells_of(field, index)
  local cells, offset, widest = {}, 0, nil
  for _, piece in ipairs(field.pieces) do
    local low, limit = piece.low, piece.low + piece.width
    while low < limit do
      local width = math.min(limit, (low // 32 + 1) * 32) - low
      local value = wavesh.value.extract(field.value, offset, width)
      local is_gap = field.name == "unused"
      local idle = is_gap or field.name ~= "encoding" and wavesh.value.extract(field.used, offset, width) == 0
      local part = width < field.width and "[" .. bit_range(offset + width - 1, offset) .. "]" or ""
      local cell = { field = field, index = index, high = low + width - 1, low = low, meaning = "", idle = idle }
      cell.bits = field.blank and ("."):rep(width) or wavesh.value.binary(value, width)
      cell.stray = is_gap and value ~= 0 and not field.blank
      cell.label = not is_gap and field.name .. part or cell.stray and "unused" or ""
      if not widest or #cell.bits > #widest.bits then widest = cell end
      cells[#cells + 1], low, offset = setmetatable(cell, CELL), low + width, offset + width
    end
  end
  -- Under its own name, "op_sel:[1,0]" need only be "[1,0]".
  widest.meaning = (field.meaning or ""):gsub("^" .. field.name .. ":", "")
  return cells
end

---@param inst wavesh.Inst|wavesh.BlankFormat
---@return wavesh.DiagramCell[][] rows one for each dword, highest bits first
function diagram.rows(inst)
  local rows = {}
  for word = 1, #inst.bytes // 4 do rows[word] = {} end
  for index, field in ipairs(inst.layout) do
    for _, cell in ipairs(cells_of(field, index)) do table.insert(rows[cell.low // 32 + 1], cell) end
  end
  for _, row in ipairs(rows) do
    table.sort(row, function(a, b) return a.low > b.low end)
  end
  return rows
end

local BOXES = {
  unicode = { top = { "┌", "┬", "┐" }, bottom = { "└", "┴", "┘" }, across = "─", down = "│" },
  ascii = { top = { "+", "+", "+" }, bottom = { "+", "+", "+" }, across = "-", down = "|" },
}

---@param cell wavesh.DiagramCell
---@return integer
local function cell_width(cell)
  return math.max(#cell.bits, #cell.label, #cell.meaning, #bit_range(cell.high, cell.low))
end

---@param row wavesh.DiagramCell[]
---@return integer
local function row_width(row)
  local width = 1
  for _, cell in ipairs(row) do width = width + cell_width(cell) + 1 end
  return width
end

---Moves the meanings that widen a row most out of it, until it fits.
---@param row wavesh.DiagramCell[]
---@param room integer
---@param footnotes string[]
local function move_meanings(row, room, footnotes)
  local WORTH_MOVING = 4
  while row_width(row) > room do
    local worst, excess = nil, WORTH_MOVING - 1
    for _, cell in ipairs(row) do
      local extra = #cell.meaning - math.max(#cell.bits, #cell.label)
      if extra > excess then worst, excess = cell, extra end
    end
    if not worst then return end
    footnotes[#footnotes + 1] = ("* %s: %s"):format(worst.field.name, worst.meaning)
    worst.meaning = "*"
  end
end

---@param row wavesh.DiagramCell[]
---@param room integer
---@return wavesh.DiagramCell[][] parts of about equal width
local function split_row(row, room)
  if row_width(row) <= room or #row == 1 then return { row } end
  local left, right = wavesh.list.slice(row, 1, #row // 2), wavesh.list.slice(row, #row // 2 + 1)
  return wavesh.list.join(split_row(left, room), split_row(right, room))
end

---@param row wavesh.DiagramCell[]
---@param box table
---@param style wavesh.Style
---@return string
local function draw_row(row, box, style)
  local tops, bits, labels, meanings, bottoms = {}, {}, {}, {}, {}
  for index, cell in ipairs(row) do
    local width = cell_width(cell)
    local high, low = tostring(cell.high), cell.high > cell.low and tostring(cell.low) or ""
    local function paint(part)
      return cell.stray and style.warning(part) or cell.idle and style.dim(part) or style.hue(cell.index, part)
    end
    tops[index] = high .. box.across:rep(width - #high - #low) .. low
    bits[index] = text.pad(paint(cell.bits), width, "centre")
    labels[index] = text.pad(paint(cell.label), width, "centre")
    meanings[index] = text.pad(style.strong(cell.meaning), width, "centre")
    bottoms[index] = box.across:rep(width)
  end
  local function edge(corners, parts) return style.dim(corners[1] .. table.concat(parts, corners[2]) .. corners[3]) end
  local wall = style.dim(box.down)
  local function inside(parts) return wall .. table.concat(parts, wall) .. wall end
  local lines = { edge(box.top, tops), inside(bits), inside(labels), inside(meanings), edge(box.bottom, bottoms) }
  if table.concat(wavesh.list.pluck(row, "meaning")) == "" and row[#row].field.blank then table.remove(lines, 4) end
  return table.concat(lines, "\n")
end

---Boxes that give each field's bit range, bits, name and meaning.
---@param inst wavesh.Inst|wavesh.BlankFormat
---@param style? wavesh.Style for colour and width; without one, plain text of 80 columns
---@return string
function diagram.text(inst, style)
  style = style or wavesh.style.plain
  local box, room = style.unicode and BOXES.unicode or BOXES.ascii, style.columns() or 80
  local lines, footnotes = {}, {}
  for _, row in ipairs(diagram.rows(inst)) do
    move_meanings(row, room, footnotes)
    for _, part in ipairs(split_row(row, room)) do lines[#lines + 1] = draw_row(part, box, style) end
  end
  for _, footnote in ipairs(footnotes) do lines[#lines + 1] = table.concat(text.wrap(footnote, room, "  "), "\n") end
  return table.concat(lines, "\n")
end

---@class wavesh.DiagramField
---@field name string
---@field bits string its ranges, highest part first: "14, 60:59"
---@field value? integer
---@field binary? string
---@field meaning? string
---@field description? string

---The fields in the order in which the picture has them.
---@param inst wavesh.Inst|wavesh.BlankFormat
---@return wavesh.DiagramField[]
function diagram.fields(inst)
  local fields, seen = {}, {}
  for _, row in ipairs(diagram.rows(inst)) do
    for _, cell in ipairs(row) do
      local field, ranges = cell.field, {}
      for _, piece in ipairs(field.pieces) do
        table.insert(ranges, 1, bit_range(piece.low + piece.width - 1, piece.low))
      end
      fields[#fields + 1] = not seen[field] and {
        name = field.name,
        bits = table.concat(ranges, ", "),
        value = not field.blank and field.value or nil,
        binary = not field.blank and wavesh.value.binary(field.value, field.width) or nil,
        meaning = field.meaning,
        description = field.description,
      } or nil
      seen[field] = true
    end
  end
  return fields
end

---@param inst wavesh.Inst|wavesh.BlankFormat
---@return string
local function caption(inst)
  return ("%s on %s%s"):format(inst.format, inst.target.name, inst.hex and ": " .. inst.hex or "")
end

---@param inst wavesh.Inst|wavesh.BlankFormat
---@return string
function diagram.markdown(inst)
  local columns = {
    { key = "bits", title = "Bits", align = "right" },
    { key = "name", title = "Field" },
    { key = "binary", title = "Value", align = "right" },
    { key = "meaning", title = "Meaning" },
    { key = "description", title = "Purpose" },
  }
  local fields = wavesh.tabular.render(columns, diagram.fields(inst), "markdown")
  return ("`%s`\n\n%s\n\n%s"):format(inst.text, caption(inst), fields)
end

---@param inst wavesh.Inst|wavesh.BlankFormat
---@return string
function diagram.svg(inst) return require "wavesh.diagram.svg"(diagram.rows(inst), inst.text, caption(inst)) end

---The instruction's text in pieces, each with the bits that encode it.
---@param inst wavesh.Inst
---@return wavesh.Phrase[]
function diagram.phrases(inst) return require "wavesh.diagram.phrases"(inst) end

---An encoding with no instruction in it, which the functions above draw as they do an instruction.
---@param target wavesh.Target
---@param format string "VOP2"
---@return wavesh.BlankFormat? blank nothing unless the target has that format
function diagram.blank(target, format) return require "wavesh.diagram.blank"(target, format) end

---Which lane reads which, as SVG.
---@param explanation wavesh.Explanation of an instruction that crosses lanes
---@return string
function diagram.lanes(explanation)
  if explanation.source_lanes then return require "wavesh.diagram.lanes"(explanation) end
  return wavesh.fail(("no lane of this %s reads another lane"):format(explanation.inst.mnemonic),
    "there is a lane map for DPP, and for permutes and swizzles")
end

return diagram
