-- Tables of numbers as text, as NumPy, pandas and spreadsheets save them.
--
-- Titles above the numbers, a header and a first column of labels are passed over. Anything else that is no
-- number is an error, and so is whatever could be read in two ways.
local wavesh = require "wavesh"
local records = require "wavesh.array.records"
local array, text = wavesh.array, wavesh.text

---@class wavesh.csv
local csv = { MAX_BYTES = 64 << 20 }

local NAN = string.unpack("<d", string.pack("<i8", 0x7ff8 << 48))
local NAMED_NUMBERS = { nan = NAN, inf = math.huge, infinity = math.huge }
local LETTERS = "%a\xc3-\xe1\xe3-\xed" -- with the first bytes of other alphabets, but not those of signs such as €
local U64_TENS, U64_UNITS = 1844674407370955161, 5 -- of 2^64 - 1
local LONGEST_QUOTED = 40

---@param row wavesh.csv.Row
---@param message string
---@param note? string
local function refuse(row, message, note) wavesh.fail { message = message, note = note, line = row.line } end

---@param row wavesh.csv.Row
---@param column integer
---@param fault string
---@param note? string
local function refuse_cell(row, column, fault, note)
  refuse(row, ("'%s' in column %d %s"):format(text.cut(text.safe(row[column]), LONGEST_QUOTED), column, fault), note)
end

-- Telling the numbers from their labels

---@param cell string
---@return number?
local function named_number(cell)
  local sign, name = cell:lower():match "^([+-]?)(%a+)$"
  local number = NAMED_NUMBERS[name]
  return number and (sign == "-" and -number or number)
end

---Whether a cell is meant as a number, even one that will be refused, such as "(2)" or "$5".
---@param cell string
---@return boolean
local function looks_numeric(cell)
  return cell:find("^[^%d" .. LETTERS .. "]*%d") ~= nil or records.is_error(cell) or named_number(cell) ~= nil
end

---Whether cells read 0, 1, 2 ... or 1, 2, 3 ...
---@param cells string[]
---@param first integer
---@param last integer
---@return boolean
local function count_up(cells, first, last)
  local start = cells[first] == "0" and 0 or 1
  for index = first, last do
    if cells[index] ~= tostring(start + index - first) then return false end
  end
  return true
end

---@param row wavesh.csv.Row
---@param first integer
---@param is_wanted fun(cell: string): any
---@return boolean
local function any_cell(row, first, is_wanted)
  for column = first, row.last do
    if is_wanted(row[column]) then return true end
  end
  return false
end

---@class wavesh.csv.Frame
---@field rows wavesh.csv.Row[] the first few rows of numbers, which were read to find the frame
---@field first integer the first column of numbers
---@field last integer
---@field index? integer the column of labels, if they may be numbers
---@field doubtful? wavesh.csv.Row the first of `rows`, if it may only number the columns

---Reads past the titles and the header.
---@param next_row fun(): wavesh.csv.Row?
---@return wavesh.csv.Row? header, wavesh.csv.Row[] rows up to three of those that follow
local function read_top(next_row)
  local header, row = nil, next_row()
  while row and not any_cell(row, 1, looks_numeric) do header, row = row, next_row() end
  if not row then wavesh.fail "there are no numbers in it" end
  local rows = { row }
  for index = 2, 3 do rows[index] = next_row() end
  return header, rows
end

---Whether the first row is a corner and the columns' numbers, above labelled rows, as pandas writes by default.
---@param rows wavesh.csv.Row[]
---@param corner integer its column
---@return boolean
local function is_numbered_header(rows, corner)
  local top, labels = rows[1], {}
  if #rows == 1 or looks_numeric(top[corner]) or not count_up(top, corner + 1, top.last) then return false end
  for index = 2, #rows do labels[index - 1] = rows[index][corner] or "" end
  return count_up(labels, 1, #labels) or top[corner] == "" and not looks_numeric(labels[1])
end

---Finds which rows and columns hold the numbers.
---@param next_row fun(): wavesh.csv.Row?
---@return wavesh.csv.Frame
local function find_frame(next_row)
  local header, rows = read_top(next_row)
  local function every_row(holds)
    for _, row in ipairs(rows) do
      if not holds(row) then return false end
    end
    return true
  end
  local headings, first = header and header.last == rows[1].last and header or {}, 1
  while (headings[first] or "") == "" and every_row(function(row) return row[first] == "" end) do first = first + 1 end

  local has_index = headings[first] == "" or headings[first] == "#"
  if is_numbered_header(rows, first) then header, has_index = table.remove(rows, 1), true end
  local top = rows[1]
  local has_names = top[first] ~= ""
    and every_row(function(row) return row.last > first and not looks_numeric(row[first]) end)
  local index = has_index and first or nil
  if has_index or has_names then first = first + 1 end

  -- pandas writes a NaN as nothing, so an empty cell under a heading counts.
  local last = header and header.last <= #top and math.max(header.last, top.last) or top.last
  if first > last then refuse(top, "this row has a label but no numbers") end
  local may_be_header = not header and #rows > 1 and top[first] == "0" and count_up(top, first, last)
  return { rows = rows, first = first, last = last, index = index, doubtful = may_be_header and top or nil }
end

---A first row of 0, 1, 2 ... may be data, or the header that pandas gives unnamed columns. The expected size
---settles it. Without one it is data, unless it is the only row that is written as whole numbers.
---@param frame wavesh.csv.Frame
---@param count integer of the numbers, with that row's
---@param expected? integer[] a shape
---@return boolean
local function starts_with_header(frame, count, expected)
  local top, second = frame.doubtful, frame.rows[2]
  if not top then return false end
  local columns = frame.last - frame.first + 1
  if expected then return expected[#expected] == columns and array.count(expected) == count - columns end
  if columns > 1 and not any_cell(second, frame.first, function(cell) return cell:find "^[+-]?%d+$" end) then
    refuse(top, "this row may be numbers or a header", "remove a header; write numbers as 0.0, 1.0 and so on")
  end
  return false
end

-- Reading the numbers

---"1,234" may be a fraction or over a thousand, and so may "1.234" where semicolons suggest a decimal comma.
---One cell that can only be a fraction settles it for the file.
---@class wavesh.csv.Marks
---@field doubts table<string, { row: wavesh.csv.Row, column: integer }> the first such cell with each mark
---@field suspects string a pattern for the marks that may part thousands
---@field decimal? string

---@param marks wavesh.csv.Marks
---@param row wavesh.csv.Row
---@param column integer
local function refuse_mark(marks, row, column)
  local note = ("the file's decimal mark is '%s'; write no thousands marks"):format(marks.decimal or ".")
  refuse_cell(row, column, "is not a number", note)
end

---@param marks wavesh.csv.Marks
---@param row wavesh.csv.Row
---@param column integer
local function note_mark(marks, row, column)
  local cell = row[column]
  local mark = cell:match "[.,]"
  if not mark or mark == marks.decimal then return end
  if marks.decimal then refuse_mark(marks, row, column) end
  if cell:find("^[+-]?[1-9]%d?%d?" .. marks.suspects .. "%d%d%d$") then
    marks.doubts[mark] = marks.doubts[mark] or { row = row, column = column }
  else
    marks.decimal = mark
  end
end

---@param marks wavesh.csv.Marks
local function settle_marks(marks)
  for _, mark in ipairs { ",", "." } do
    local doubt = mark ~= marks.decimal and marks.doubts[mark]
    if doubt and marks.decimal then refuse_mark(marks, doubt.row, doubt.column) end
    if doubt then
      local cell = doubt.row[doubt.column]
      local note = ("write %s0 for a fraction, or %s"):format(cell, (cell:gsub("[.,]", "")))
      refuse_cell(doubt.row, doubt.column, "may be a fraction or a number of thousands", note)
    end
  end
end

---Lua's integers stop at 2^63, so the upper half of u64 is kept as its bits.
---@param cell string
---@return integer?
local function u64_bits(cell)
  local tens, units = tonumber(cell:match "^%+?(%d+)%d$" or ""), tonumber(cell:sub(-1))
  if math.type(tens) ~= "integer" or tens > U64_TENS or tens == U64_TENS and units > U64_UNITS then return nil end
  return tens * 10 + units
end

---@param row wavesh.csv.Row
---@param column integer
---@param marks wavesh.csv.Marks
---@param of? wavesh.Type what the number is for
---@return number
local function cell_number(row, column, marks, of)
  local cell = row[column]
  if cell == "" then refuse(row, ("column %d is empty"):format(column), "write 0 or nan") end
  local number = tonumber(cell) or tonumber((cell:gsub(",", ".")))
  if not number then
    if cell:find "^[+-]?%d[%d.,' ]+$" then refuse_mark(marks, row, column) end
    return named_number(cell) or refuse_cell(row, column, "is not a number")
  end
  if math.type(number) == "float" then
    if math.abs(number) == math.huge then refuse_cell(row, column, "is too large", "write inf for an infinity") end
    note_mark(marks, row, column)
  elseif cell:find "[xX]" then
    if #cell:match "[xX]0*(.*)" > 16 then refuse_cell(row, column, "has more than 64 bits") end
    if of and of.format then
      refuse_cell(row, column, "may be a number or the bits of one", "write it in decimal, or put bits in a .bin file")
    end
    return number
  end
  if of and of.kind == "unsigned" and number < 0 then refuse_cell(row, column, "does not fit in " .. of.name) end
  if of and of.name == "u64" and number >= 2.0 ^ 63 then return u64_bits(cell) or number end
  return number == 0 and cell:find "^%-" and -0.0 or number
end

---@param frame wavesh.csv.Frame
---@param row wavesh.csv.Row
local function check_row(frame, row)
  for column = 1, math.min(frame.index or frame.first, #row + 1) - 1 do
    if looks_numeric(row[column]) then refuse_cell(row, column, "is a number, but those above it are not") end
  end
  if row.last <= frame.last and #row >= frame.last then return end
  local count, wanted = math.max(row.last - frame.first + 1, 0), frame.last - frame.first + 1
  refuse(row, ("this row has %s, but line %d has %d"):format(text.count(count, "number"), frame.rows[1].line, wanted))
end

---The result has two dimensions. Without `options.type` it is i64 if every number is written whole, else f64.
---@param content string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function csv.decode(content, options)
  options = options or {}
  local expected = array.expected(options)
  local of = expected.type and array.element_type(expected.type, options.target)
  local next_row, delimiter = records.reader(content)
  local frame, marks = find_frame(next_row), { doubts = {}, suspects = delimiter == ";" and "[.,]" or "," }
  local values, count, whole = {}, 0, true
  local function read_row(row)
    check_row(frame, row)
    for column = frame.first, frame.last do
      local number = cell_number(row, column, marks, of)
      count, whole = count + 1, whole and math.type(number) == "integer"
      values[count] = number
    end
  end
  for _, row in ipairs(frame.rows) do read_row(row) end
  for row in next_row do read_row(row) end
  settle_marks(marks)

  local columns = frame.last - frame.first + 1
  if starts_with_header(frame, count, expected.shape) then values = wavesh.list.slice(values, columns + 1) end
  local name = options.type or whole and "i64" or "f64"
  return array.from_values(name, values, { #values // columns, columns }, options.target)
end

---A line for each run of the last index; a list has one number on each line. Every number reads back the same.
---@param content wavesh.Array
---@return string
function csv.encode(content)
  local of, columns = array.element_type(content.type), #content.shape > 1 and content.shape[#content.shape] or 1
  local name = of.kind == "bits" and "u" .. of.width or content.type
  local lines, cells = {}, {}
  for code in content:codes() do
    cells[#cells + 1] = wavesh.value.numbers_text(name, code):gsub("snan", "nan")
    if #cells == columns then lines[#lines + 1], cells = table.concat(cells, ",") .. "\n", {} end
  end
  return table.concat(lines)
end

return csv
