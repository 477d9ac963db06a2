-- Rows as an aligned table, CSV, Markdown or JSON Lines. A writer takes them one at a time, so memory stays
-- flat however many there are. Every cell is made safe for its format.
local wavesh = require "wavesh"
local text = wavesh.text

---@class wavesh.Column
---@field key string|integer where a row holds this column's cell
---@field title? string the key, unless given
---@field align? "left"|"right"
---@field width? integer its least width in the aligned table
---@field paint? fun(cell: string, row: table): string colours a cell of the aligned table

---@class wavesh.TableOptions
---@field format? "table"|"csv"|"markdown"|"jsonl" "table" unless given
---@field header? boolean false leaves out the titles
---@field indent? string starts each line of the aligned table
---@field output? { write: function } standard output, unless given

---@class wavesh.TableWriter
---@field row fun(self: wavesh.TableWriter, row: table)
---@field close fun(self: wavesh.TableWriter) also called at the end of `local writer <close>`

---@class wavesh.tabular
local tabular = { formats = { "table", "csv", "markdown", "jsonl" } }

local GAP = "  "
local SAMPLE_ROWS = 1000 -- these decide the widths of an aligned table
local NARROWEST_COLUMN = 16

---@param value any
---@return string
local function cell_text(value)
  if math.type(value) == "float" then return wavesh.value.float_text(value) end
  return value == nil and "" or text.safe(value)
end

---@param columns wavesh.Column[]
---@param row? table the titles, without one
---@param escape? fun(cell: string): string
---@return string[]
local function cells_of(columns, row, escape)
  local cells = {}
  for index, column in ipairs(columns) do
    local cell = cell_text((row or { [column.key] = column.title or column.key })[column.key])
    cells[index] = escape and escape(cell) or cell
  end
  return cells
end

---Takes from the widest columns, whose cells will wrap, until the table fits.
---@param widths integer[]
---@param room integer
local function narrow(widths, room)
  local total = #GAP * (#widths - 1)
  for _, width in ipairs(widths) do total = total + width end
  for _ = 1, total - room do
    local widest = 1
    for index, width in ipairs(widths) do
      if width > widths[widest] then widest = index end
    end
    if widths[widest] <= NARROWEST_COLUMN then return end
    widths[widest] = widths[widest] - 1
  end
end

---@alias wavesh.TableFormat fun(columns: wavesh.Column[], options: wavesh.TableOptions, emit: fun(line: string)):
---  fun(row: table), fun()?

---@type table<string, wavesh.TableFormat>
local formats = {}

function formats.table(columns, options, emit)
  local style = (options.output or io.stdout) == io.stdout and wavesh.style or wavesh.style.plain
  local indent, room = options.indent or "", style.columns()
  local held, widths = options.header == false and {} or { false }, nil

  local function emit_row(row)
    local stacks, height = {}, 1
    for index, cell in ipairs(cells_of(columns, row or nil)) do
      stacks[index] = room and #cell > widths[index] and text.wrap(cell, widths[index], "  ") or { cell }
      height = math.max(height, #stacks[index])
    end
    for level = 1, height do
      local parts = {}
      for index, column in ipairs(columns) do
        local part, paint = stacks[index][level] or "", not row and style.strong or column.paint
        parts[index] = text.pad(style.coloured and paint and paint(part, row) or part, widths[index], column.align)
      end
      emit((indent .. table.concat(parts, GAP)):match ".*[^ ]" or "")
    end
  end

  local function release()
    if widths then return end
    widths = {}
    for _, row in ipairs(held) do
      for index, cell in ipairs(cells_of(columns, row or nil)) do
        widths[index] = math.max(widths[index] or columns[index].width or 0, text.width(cell))
      end
    end
    if room then narrow(widths, room - #indent) end
    for _, row in ipairs(held) do emit_row(row) end
  end

  return function(row)
    if widths then return emit_row(row) end
    held[#held + 1] = row
    if #held >= SAMPLE_ROWS then release() end
  end, release
end

---RFC 4180, and an apostrophe before what a spreadsheet would run as a formula.
---@param cell string
---@return string
local function csv_cell(cell)
  if cell:find "^[=+@-]" and not (tonumber(cell) or cell == "-" or cell == "-inf" or cell:find "^%-s?nan$") then
    cell = "'" .. cell
  end
  return cell:find '[,;"]' and '"' .. cell:gsub('"', '""') .. '"' or cell
end

function formats.csv(columns, options, emit)
  local function emit_row(row) emit(table.concat(cells_of(columns, row, csv_cell), ",")) end
  if options.header ~= false then emit_row() end
  return emit_row
end

---@param cell string
---@return string
local function markdown_cell(cell) return (cell:gsub("[\\|`*<&~]", "\\%0"):gsub("%]%(", "]\\(")) end

function formats.markdown(columns, options, emit)
  local function emit_cells(cells) emit("| " .. table.concat(cells, " | ") .. " |") end
  local rules = {}
  for index, column in ipairs(columns) do rules[index] = column.align == "right" and "---:" or "---" end
  if options.header ~= false then
    emit_cells(cells_of(columns, nil, markdown_cell))
    emit_cells(rules)
  end
  return function(row) emit_cells(cells_of(columns, row, markdown_cell)) end
end

function formats.jsonl(columns, _, emit)
  return function(row)
    local object = {}
    for _, column in ipairs(columns) do
      object[type(column.key) == "string" and column.key or column.title or tostring(column.key)] = row[column.key]
    end
    emit(wavesh.json.encode(object))
  end
end

---@param columns (wavesh.Column|string)[] a string is a key
---@param options? wavesh.TableOptions
---@return wavesh.TableWriter
function tabular.writer(columns, options)
  options = options or {}
  local format = formats[options.format or "table"]
  if not format then
    wavesh.fail(("there is no table format '%s'"):format(options.format), text.suggest(options.format, tabular.formats))
  end
  local described, output = {}, options.output or io.stdout
  for index, column in ipairs(columns) do described[index] = type(column) == "table" and column or { key = column } end
  local add, finish = format(described, options, function(line)
    local written, why = output:write(line, "\n")
    if not written then wavesh.fail { status = "io", message = "cannot write the table: " .. why } end
  end)
  local function close() return finish and finish() end
  return setmetatable({ row = function(_, row) add(row) end, close = close }, { __close = close })
end

---@param columns (wavesh.Column|string)[]
---@param rows table[]
---@param options? wavesh.TableOptions
function tabular.write(columns, rows, options)
  local writer <close> = tabular.writer(columns, options)
  for _, row in ipairs(rows) do writer:row(row) end
end

---As `write`, into a string.
---@param columns (wavesh.Column|string)[]
---@param rows table[]
---@param format? "table"|"csv"|"markdown"|"jsonl"
---@param options? wavesh.TableOptions
---@return string
function tabular.render(columns, rows, format, options)
  local lines = {}
  function lines:write(line, ending) return rawset(self, #self + 1, line .. ending) end
  tabular.write(columns, rows, setmetatable({ format = format, output = lines }, { __index = options }))
  return table.concat(lines)
end

return tabular
