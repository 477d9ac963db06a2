-- A matrix operand as sheets: grids with labelled edges, which print as text or CSV, or are drawn as SVG.
local wavesh = require "wavesh"
local text = wavesh.text

---@class views.Edge: string[] a label for each column or each row
---@field name string

---@class views.Cell
---@field text string
---@field lane? integer
---@field offset? integer of its register

---@class views.Sheet
---@field title? string
---@field block integer
---@field top views.Edge[]
---@field left views.Edge[]
---@field cells views.Cell[][]

local sheet = {}

local BY_ROWS = { A = true, K = true, SA = true }

local PLAINEST_SCALE = 1024 -- beyond it, a power of two reads better as one

---An element of a sparse index is its group's two positions.
---@param number number
---@param type_name string
---@return string
function sheet.number(number, type_name)
  if type_name == "u2" then return ("%d,%d"):format(number & 3, number >> 2) end
  if type_name == "e8m0" and (number > PLAINEST_SCALE or number < 1 / PLAINEST_SCALE) then
    return ("2^%.0f"):format(math.log(number, 2))
  end
  return math.type(number) == "float" and wavesh.value.float_text(number, type_name ~= "f64") or tostring(number)
end

---"16 x 4 f16", or "2 blocks of 32 x 1 f32".
---@param shape integer[]
---@param type_name string
---@return string
function sheet.kind(shape, type_name)
  local blocks = #shape > 2 and shape[1] > 1 and shape[1] .. " blocks of " or ""
  return ("%s%d x %d %s"):format(blocks, shape[#shape - 1], shape[#shape], type_name)
end

---@param element { block: integer, row: integer, column: integer }
---@param with_block boolean
---@return string
function sheet.result_name(element, with_block)
  return ("D[%d][%d]%s"):format(element.row, element.column, with_block and " of block " .. element.block or "")
end

---@param place wavesh.MatrixPlace
---@return string
local function bits_of(place) return place.high .. ":" .. place.low end

---"v5", "v5[15:8]", or for bits that run on "v5[31:30]+v6[3:0]".
---@param place wavesh.MatrixPlace
---@return string
function sheet.bits(place)
  local function part(register, high, low)
    return high - low == 31 and register or ("%s[%d:%d]"):format(register, high, low)
  end
  if not place.register then return "the constant" end
  local first = part(place.register, math.min(place.high, 31), place.low)
  return place.next_register and first .. "+" .. part(place.next_register, place.high - 32, 0) or first
end

---"v5[15:8] lane 3"
---@param place wavesh.MatrixPlace
---@return string
function sheet.place(place) return sheet.bits(place) .. (place.lane and " lane " .. place.lane or "") end

---Groups items by a key, in the order in which each key first appears.
---@generic T
---@param items T[]
---@param key_of fun(item: T): any
---@return T[][]
function sheet.group(items, key_of)
  local groups, by_key = {}, {}
  for _, item in ipairs(items) do
    local key = key_of(item)
    if not by_key[key] then
      by_key[key] = {}
      groups[#groups + 1] = by_key[key]
    end
    table.insert(by_key[key], item)
  end
  return groups
end

---The values that a key has among elements, as "3" or "16-19".
---@param elements wavesh.MatrixElement[]
---@param key string
---@return string
function sheet.range(elements, key)
  local seen = {}
  for _, element in ipairs(elements) do seen[element[key] or 0] = true end
  return text.ranges(wavesh.list.sorted_keys(seen))
end

---@param name string
---@param items any[]
---@param label_of fun(item: any): any
---@return views.Edge
local function edge(name, items, label_of)
  local labels = { name = name }
  for index, item in ipairs(items) do labels[index] = tostring(label_of(item)) end
  return labels
end

---@param elements wavesh.MatrixElement[] row by row
---@param cell_text fun(copies: wavesh.MatrixElement[]): string
---@return views.Sheet, wavesh.MatrixElement[] first_row, wavesh.MatrixElement[] first_column
local function by_element(elements, cell_text)
  local cells, first_row, first_column = {}, {}, {}
  for down, row in ipairs(sheet.group(elements, function(element) return element.row end)) do
    cells[down], first_column[down] = {}, row[1]
    for across, copies in ipairs(sheet.group(row, function(element) return element.column end)) do
      cells[down][across] = { text = cell_text(copies), lane = copies[1].lane, offset = copies[1].offset }
      first_row[across] = first_row[across] or copies[1]
    end
  end
  return {
    block = elements[1].block,
    top = { edge("col", first_row, function(element) return element.columns or element.column end) },
    left = { edge("row", first_column, function(element) return element.rows or element.row end) },
    cells = cells,
  }, first_row, first_column
end

---@param element wavesh.MatrixElement
---@return string
local function register_of(element) return element.register or "const" end

---@param element wavesh.MatrixElement
---@return boolean
local function fills_register(element) return element.high - element.low == 31 end

---Makes one element of those in a line that start in the same register and lane. It has their ranges as `rows`
---and `columns`.
---@param elements wavesh.MatrixElement[]
---@return wavesh.MatrixElement[]
local function folded(elements)
  local axis, merged = BY_ROWS[elements[1].operand] and "row" or "column", {}
  local function key_of(element) return ("%d %d %s"):format(element[axis], element.offset, element.lane) end
  for index, run in ipairs(sheet.group(elements, key_of)) do
    local ranges = { rows = sheet.range(run, "row"), columns = sheet.range(run, "column"), high = run[#run].high }
    merged[index] = setmetatable(ranges, { __index = run[1] })
  end
  return merged
end

---Along one axis only the lane changes. So register and bits go on the other edge, and the lane in the cells.
---@param elements wavesh.MatrixElement[]
---@return views.Sheet[]
local function compact(elements)
  local by_rows, starts, sheets = BY_ROWS[elements[1].operand], {}, {}
  local function first_register(element)
    local line = by_rows and element.row or element.column
    starts[line] = starts[line] or element.offset
    return starts[line]
  end
  for index, part in ipairs(sheet.group(elements, first_register)) do
    local grid, first_row, first_column = by_element(part, function(copies) return tostring(copies[1].lane or "-") end)
    local edges, along = by_rows and grid.top or grid.left, by_rows and first_row or first_column
    edges[2] = edge("reg", along, register_of)
    if not fills_register(part[1]) then edges[3] = edge("bits", along, bits_of) end
    sheets[index] = grid
  end
  return sheets
end

---@param copies wavesh.MatrixElement[]
---@return string
local function full_place(copies)
  if #copies == 1 then return sheet.place(copies[1]) end
  return ("%s lanes %s"):format(sheet.bits(copies[1]), sheet.range(copies, "lane"))
end

---"[3][16-19]", for the elements that share some bits.
---@param elements wavesh.MatrixElement[]
---@return string
function sheet.indices(elements)
  return ("[%s][%s]"):format(sheet.range(elements, "row"), sheet.range(elements, "column"))
end

---The values of elements that share some bits: of a sparse A its group of four, else the one.
---@param elements wavesh.MatrixElement[]
---@param facts wavesh.MatrixFacts
---@return string
function sheet.values(elements, facts)
  local name, texts = elements[1].operand, {}
  for index = 1, facts.sparse and name == "A" and #elements or 1 do
    texts[index] = sheet.number(elements[index].value, facts.operands[name].type)
  end
  return table.concat(texts, " ")
end

---@param element wavesh.MatrixElement
---@return integer
function sheet.first_bit(element) return element.offset * 32 + element.low end

---The reverse map: a row for each lane, and a column for each field of the registers.
---@param elements wavesh.MatrixElement[]
---@param facts wavesh.MatrixFacts
---@return views.Sheet
local function by_register(elements, facts)
  local fields, lanes, cells = sheet.group(elements, sheet.first_bit), {}, {}
  table.sort(fields, function(a, b) return sheet.first_bit(a[1]) < sheet.first_bit(b[1]) end)
  for across, field in ipairs(fields) do
    for _, shared in ipairs(sheet.group(field, function(element) return element.lane or "all" end)) do
      local first, blocks = shared[1], facts.blocks > 1 and " b" .. sheet.range(shared, "block") or ""
      local words = first.value and sheet.values(shared, facts) or first.operand .. sheet.indices(shared) .. blocks
      local lane = first.lane or "all"
      lanes[lane] = lanes[lane] or {}
      lanes[lane][across] = { text = words, lane = first.lane, offset = first.offset }
    end
  end
  local numbers = wavesh.list.sorted_keys(lanes)
  for down, lane in ipairs(numbers) do
    cells[down] = {}
    for across = 1, #fields do cells[down][across] = lanes[lane][across] or { text = "-" } end
  end
  local top = { edge("reg", fields, function(field) return register_of(field[1]) end) }
  if not fills_register(elements[1]) then
    top[2] = edge("bits", fields, function(field) return bits_of(field[1]) end)
  end
  return { block = 0, top = top, left = { edge("lane", numbers, tostring) }, cells = cells }
end

---@class views.SheetOptions
---@field registers? boolean the reverse map
---@field fold? boolean one cell stands for the elements of a line that share a register
---@field full? boolean each cell says all of its place, and the edges only row and column

---Cells hold values if the elements have them, else places.
---@param elements wavesh.MatrixElement[]
---@param facts wavesh.MatrixFacts
---@param options views.SheetOptions
---@return views.Sheet[]
function sheet.of(elements, facts, options)
  if options.registers then return { by_register(elements, facts) } end
  local type_name, sheets = facts.operands[elements[1].operand].type, {}
  local function value_text(copies) return sheet.number(copies[1].value, type_name) end
  for _, block in ipairs(sheet.group(elements, function(element) return element.block end)) do
    local cell_text = block[1].value and value_text or options.full and full_place
    local grids = cell_text and { (by_element(block, cell_text)) } or compact(options.fold and folded(block) or block)
    for _, grid in ipairs(grids) do
      grid.title = facts.blocks > 1 and "block " .. grid.block or nil
      sheets[#sheets + 1] = grid
    end
  end
  return sheets
end

---@param values table of rows, or one such for each block
---@param type_name string
---@return views.Sheet[]
function sheet.of_values(values, type_name)
  local has_blocks, sheets = type(values[1][1]) == "table", {}
  for number, rows in ipairs(has_blocks and values or { values }) do
    local columns, lines, cells = { name = "col" }, { name = "row" }, {}
    for down, row in ipairs(rows) do
      cells[down], lines[down] = {}, tostring(down - 1)
      for across, value in ipairs(row) do
        cells[down][across], columns[across] = { text = sheet.number(value, type_name) }, tostring(across - 1)
      end
    end
    local title = has_blocks and "block " .. number - 1 or nil
    sheets[number] = { title = title, block = number - 1, top = { columns }, left = { lines }, cells = cells }
  end
  return sheets
end

---@param labels views.Edge
---@return integer
function sheet.edge_width(labels)
  local width = #labels.name
  for _, label in ipairs(labels) do width = math.max(width, #label) end
  return width
end

---The characters that any column needs.
---@param grid views.Sheet
---@return integer
function sheet.cell_width(grid)
  local width = 1
  for _, row in ipairs(grid.cells) do
    for _, cell in ipairs(row) do width = math.max(width, #cell.text) end
  end
  for _, labels in ipairs(grid.top) do
    for _, label in ipairs(labels) do width = math.max(width, #label) end
  end
  return width
end

---A wide sheet is shown in bands of columns. A band is a power of two wide, as the layouts' runs are.
---@param grid views.Sheet
---@param most number columns that fit
---@return fun(): integer?, integer? first and last column of each
function sheet.bands(grid, most)
  local count, size, last = #grid.cells[1], 1, 0
  while size < count and 2 * size <= most do size = 2 * size end
  return function()
    if last >= count then return nil end
    last = last + size
    return last - size + 1, math.min(last, count)
  end
end

return sheet
