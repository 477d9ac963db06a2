-- Sheets as text: in bands that fit the terminal, or as one table for CSV and Markdown.
local sheet = require "features.matrix.sheet"
local wavesh = require "wavesh"
local text = wavesh.text

local grid = {}

local USUAL_COLUMNS = 120

---@param one views.Sheet
---@param style wavesh.Style
---@param lines string[] to add to
local function add_bands(one, style, lines)
  local width, widths, indent = sheet.cell_width(one), {}, 0
  for index, labels in ipairs(one.left) do
    widths[index] = math.max(sheet.edge_width(labels), index == 1 and #"bits" or 0)
    indent = indent + widths[index] + 1
  end
  local function left_edge(down)
    local parts = {}
    for index, labels in ipairs(one.left) do parts[index] = text.pad(labels[down or "name"], widths[index], "right") end
    return table.concat(parts, " ")
  end
  for first, last in sheet.bands(one, ((style.columns() or USUAL_COLUMNS) - indent) // (width + 1)) do
    local function add(start, cell_at)
      local parts = { start }
      for column = first, last do parts[#parts + 1] = cell_at(column) end
      lines[#lines + 1] = table.concat(parts, " ")
    end
    lines[#lines + 1] = one.title and "\n" .. one.title or ""
    for index, labels in ipairs(one.top) do
      add(style.dim(text.pad(labels.name, indent - 1, "right") .. " "), function(column)
        return (index == 1 and style.strong or style.dim)(text.pad(labels[column], width, "right"))
      end)
    end
    lines[#lines + 1] = style.dim(left_edge())
    for down, row in ipairs(one.cells) do
      add(style.strong(left_edge(down) .. " "), function(column)
        local cell, padded = row[column], text.pad(row[column].text, width, "right")
        return cell.lane and style.hue(cell.lane // 16 + 1, padded) or padded
      end)
    end
  end
end

---@param sheets views.Sheet[]
---@param style wavesh.Style
---@return string
function grid.text(sheets, style)
  local lines = {}
  for _, one in ipairs(sheets) do add_bands(one, style, lines) end
  return table.concat(lines, "\n") .. "\n"
end

---Sheets that have the same columns, one below the other.
---@param sheets views.Sheet[]
---@return wavesh.Column[] columns, table[] rows
function grid.table(sheets)
  local first, rows = sheets[1], {}
  local columns = { first.title and { key = "block" } or nil }
  columns[#columns + 1] = { key = first.left[1].name }
  for across, label in ipairs(first.top[1]) do
    local bits = first.top[2] and ("[%s]"):format(first.top[2][across]) or ""
    columns[#columns + 1] = { key = across, title = label .. bits }
  end
  for _, one in ipairs(sheets) do
    for down, cells in ipairs(one.cells) do
      local row = { block = one.block, [one.left[1].name] = one.left[1][down] }
      for across, cell in ipairs(cells) do row[across] = cell.text end
      rows[#rows + 1] = row
    end
  end
  return columns, rows
end

return grid
