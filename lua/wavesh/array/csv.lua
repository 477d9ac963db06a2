-- Tables of numbers as text, as NumPy, pandas and spreadsheets save them.
--
-- Rows of names above the numbers and a first column of labels are skipped, and the result says so. Anything else
-- that is no number is an error, and so is whatever could be read in two ways.
local cell = require "wavesh.array.cell"
local records = require "wavesh.array.records"
local wavesh = require "wavesh"
local array, text = wavesh.array, wavesh.text

---@class wavesh.csv
local csv = { MAX_BYTES = 64 << 20 }

local EMPTY_CELLS = "empty rows or columns"
local TOTALS = { total = true, totals = true, ["grand total"] = true, sum = true, all = true }

---@param written string
---@return string
local function quoted(written) return ("'%s'"):format(text.cut(text.safe(text.trim(written)), 40)) end

---@param row wavesh.csv.Row
---@param message string
---@param note? string
local function refuse(row, message, note) wavesh.fail { message = message, note = note, line = row.line } end

---@param row wavesh.csv.Row
---@param column integer
---@param fault string
---@param note? string
local function refuse_cell(row, column, fault, note)
  if (row[column] or "") == "" then refuse(row, ("column %d is empty"):format(column), "write 0 or nan") end
  refuse(row, ("%s in column %d %s"):format(quoted(row[column]), column, fault), note)
end

---@param row wavesh.csv.Row
---@param first integer
---@return boolean whether the cells from `first` on read 0, 1, 2 ...
local function numbers_columns(row, first)
  for column = first, row.last do
    if row[column] ~= tostring(column - first) then return false end
  end
  return first <= row.last
end

---@param row wavesh.csv.Row
---@return boolean
local function is_names(row)
  for column = 1, row.last do
    if row[column] ~= "" and not cell.is_name(row[column]) then return false end
  end
  return true
end

---@class wavesh.csv.Frame
---@field top wavesh.csv.Row the first row of numbers
---@field above? wavesh.csv.Row the row of names above it
---@field first integer the first column of numbers
---@field last integer
---@field index? integer a column of labels that may be numbers, since its heading is empty or #
---@field skipped string[]

---@param next_row fun(): wavesh.csv.Row?
---@return wavesh.csv.Frame
local function find_frame(next_row)
  local skipped, above, previous, top = {}, nil, nil, next_row()
  while top and (is_names(top) or top[1] == "" and numbers_columns(top, 2)) do
    if top.last > 0 then above, skipped[#skipped + 1] = top, ("line %d (%s)"):format(top.line, quoted(top.written)) end
    previous, top = top, next_row()
  end
  if not top then wavesh.fail "there are no numbers in it" end
  if previous and previous.last == 0 and #previous == 1 then top = previous end -- "" is a NaN alone in its row
  if previous and previous.last == 0 then skipped[#skipped + 1] = EMPTY_CELLS end
  local header, first = above and above.last >= top.last and above or {}, 1
  while top[first] == "" and (header[first] or "") == "" and first < top.last do first = first + 1 end
  local frame = { top = top, above = above, first = first, last = math.max(top.last, 1), skipped = skipped }
  -- pandas writes a NaN as nothing, so an empty cell under a heading counts.
  if above and above.last <= #top then frame.last = math.max(frame.last, above.last) end
  if top.written:find "^[,;]" or top.written:find "[,;]%s*$" then wavesh.list.add_once(skipped, EMPTY_CELLS) end
  if first < top.last and (header[first] == "" or header[first] == "#") then frame.index = first end
  if frame.index or cell.is_name(top[first]) then
    frame.first, skipped[#skipped + 1] = first + 1, ("the labels in column %d"):format(first)
  end
  return frame
end

---@param frame wavesh.csv.Frame
---@param row wavesh.csv.Row
local function check_row(frame, row)
  for column = 1, math.min(frame.index or frame.first, row.last + 1) - 1 do
    if row[column] ~= "" and not cell.is_name(row[column]) then
      if frame.top[column] == "" then refuse_cell(frame.top, column, "is empty") end
      local fault = ("is a number, but line %d starts with %s"):format(frame.top.line, quoted(frame.top[column]))
      refuse_cell(row, column, fault)
    end
  end
  if row ~= frame.top and TOTALS[(row[frame.first - 1] or ""):lower()] then
    refuse(row, "this row may be values, or the total of those above it", "remove it, or change its label")
  end
  if frame.index and row[frame.index] == "" then refuse(row, "this row has no label") end
  if row.written:find "^[-+%d,]*%d,0%d[-+%d,]*$" then
    refuse(row, "a comma here may separate cells, or be a decimal or thousands mark", "write no leading zeros")
  end
  if row.last <= frame.last and #row >= frame.last then return end
  local count, wanted = math.max(row.last - frame.first + 1, 0), frame.last - frame.first + 1
  refuse(row, ("this row has %s, but line %d has %d"):format(text.count(count, "number"), frame.top.line, wanted))
end

---@alias wavesh.csv.Marks table<"."|",", { row: wavesh.csv.Row, column: integer, is_decimal: boolean }>

---@param marks wavesh.csv.Marks
---@param row wavesh.csv.Row
---@param column integer
local function note_mark(marks, row, column)
  local mark = row[column]:match "[.,]"
  if not mark or marks[mark] and marks[mark].is_decimal then return end
  marks[mark] = { row = row, column = column, is_decimal = not row[column]:find "^[+-]?[1-9]%d?%d?[.,]%d%d%d$" }
end

---"1,234" may be a fraction or over a thousand, and so may "1.234" where semicolons suggest a decimal comma. One cell
---that can only be a fraction settles it for the file.
---@param marks wavesh.csv.Marks
---@param delimiter string
local function check_marks(marks, delimiter)
  local comma, point = marks[","], marks["."]
  if comma and point then
    local odd = point.is_decimal and comma or point
    refuse_cell(odd.row, odd.column, "does not have the file's decimal mark", "write no thousands marks")
  end
  local doubt = comma or delimiter == ";" and point
  if doubt and not doubt.is_decimal then
    refuse_cell(doubt.row, doubt.column, "may be a fraction or a number of thousands", "add a 0, or remove the mark")
  end
end

---@param frame wavesh.csv.Frame
---@param next_row fun(): wavesh.csv.Row?
---@param of? wavesh.Type
---@return number[] values, wavesh.csv.Marks
local function read_values(frame, next_row, of)
  local values, marks, row = {}, {}, frame.top
  while row do
    check_row(frame, row)
    for column = frame.first, frame.last do
      local number, fault, note = cell.number(row[column], of)
      values[#values + 1] = number or refuse_cell(row, column, fault, note)
      if math.type(number) == "float" then note_mark(marks, row, column) end
    end
    row = next_row()
    while row and row.last == 0 and #row > 1 do
      wavesh.list.add_once(frame.skipped, EMPTY_CELLS)
      row = next_row()
    end
  end
  return values, marks
end

---@param values number[]
---@param kind "integer"|"float"
---@param first integer
---@param step integer
---@return boolean
local function are_all(values, kind, first, step)
  for index = first, #values, step do
    if math.type(values[index]) ~= kind then return false end
  end
  return true
end

---Without a shape to settle them, these leave the number of values open.
---@param frame wavesh.csv.Frame
---@param values number[]
---@param columns integer
local function check_doubts(frame, values, columns)
  local above, top = frame.above, frame.top
  local may_be_header = (not above or above.last < top.last) and numbers_columns(top, frame.first)
  if may_be_header and #values > columns and are_all(values, "float", columns + 1, 1) then
    refuse(top, "this row may be numbers or a header", "remove a header; write numbers as 0.0, 1.0 and so on")
  end
  local is_one_short = above and above.last == top.last - 1 and #above < #top and frame.first == 1
  if is_one_short and are_all(values, "integer", 1, columns) then
    refuse(above, "this may be a title, or a header above rows that have row numbers or decimal commas",
      "start a title with #; give row numbers the heading #; write decimal points")
  end
end

---The result has two dimensions. Without `options.type` it is i64 if every number is written whole, else f64.
---@param content string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function csv.decode(content, options)
  options = options or {}
  local expected = array.expected(options)
  local next_row, delimiter = records.reader(content)
  local frame = find_frame(next_row)
  local of = expected.type and array.element_type(expected.type, options.target)
  local values, marks = read_values(frame, next_row, of)
  check_marks(marks, delimiter)

  local columns, shape = frame.last - frame.first + 1, expected.shape
  local has_spare_row = shape and shape[#shape] == columns and array.count(shape) == #values - columns
  if not shape then check_doubts(frame, values, columns) end
  if has_spare_row and numbers_columns(frame.top, frame.first) then
    values = wavesh.list.slice(values, columns + 1) -- pandas numbers the columns that have no names
    table.insert(frame.skipped, ("the header in line %d"):format(frame.top.line))
  end
  local name = options.type or are_all(values, "integer", 1, 1) and "i64" or "f64"
  local result = array.from_values(name, values, { #values // columns, columns }, options.target)
  result.skipped = frame.skipped[1] and text.series(frame.skipped, "and")
  return result
end

---A line for each run of the last index; a list has one number on each line. Every number reads back the same.
---@param content wavesh.Array
---@param delimiter? string a comma unless given
---@return string
function csv.encode(content, delimiter)
  local of, columns = array.element_type(content.type), #content.shape > 1 and content.shape[#content.shape] or 1
  local name = of.kind == "bits" and "u" .. of.width or content.type
  local lines, cells = {}, {}
  for code in content:codes() do
    cells[#cells + 1] = wavesh.value.numbers_text(name, code):gsub("snan", "nan")
    if #cells == columns then lines[#lines + 1], cells = table.concat(cells, delimiter or ",") .. "\n", {} end
  end
  return table.concat(lines)
end

return csv
