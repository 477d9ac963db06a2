-- Tables of numbers as text, as NumPy, pandas and spreadsheets save them.
--
-- Cells are parted by tabs, semicolons, commas or spaces. Blank lines, # comments, titles above the numbers,
-- a header and a first column of labels are passed over. Anything else that is no number is an error.
local wavesh = require "wavesh"
local array, text = wavesh.array, wavesh.text

---@class wavesh.csv
local csv = { MAX_BYTES = 64 << 20 } -- each cell is held as a string while it is read

local DELIMITERS = { "\t", ";", "|", "," }
local SPACES = " "
local NAN = string.unpack("<d", string.pack("<i8", 0x7ff8 << 48))
local NAMED_NUMBERS = { nan = NAN, inf = math.huge, infinity = math.huge }
local LONGEST_QUOTED = 40
local SPREADSHEET_ERROR = "^%s*#[%u#][%u#/]" -- #N/A, #DIV/0! or ####, which are no comments

---@class wavesh.csv.Row: string[]
---@field line integer

---@param row wavesh.csv.Row
---@param message string
---@param note? string
local function refuse(row, message, note) wavesh.fail { message = message, note = note, line = row.line } end

---@param cell string
---@return string
local function quoted(cell) return ("'%s'"):format(text.cut(text.safe(cell), LONGEST_QUOTED)) end

---The last line is the one least likely to be a title.
---@param line string
---@return string
local function delimiter_of(line)
  local bare = text.trim((line:gsub('"[^"]*"', "0")))
  for _, delimiter in ipairs(DELIMITERS) do
    if bare:find(delimiter, 1, true) then return delimiter end
  end
  return SPACES
end

---@param line string
---@param delimiter string
---@return string[] cells without those that are empty at the end
local function split(line, delimiter)
  local cells, start = {}, 1
  local stop = delimiter == SPACES and "%s" or "%" .. delimiter
  while start and start <= #line do
    if delimiter == SPACES then start = line:find("%S", start) or #line + 1 end
    local inside, after = line:match('^ *"([^"]*)" *()', start)
    if inside and after <= #line and delimiter ~= SPACES and not line:find("^" .. stop, after) then inside = nil end
    local ending = line:find(stop, inside and (delimiter == SPACES and after - 1 or after) or start)
    cells[#cells + 1] = text.trim(inside or line:sub(start, (ending or 0) - 1))
    start = ending and ending + 1
  end
  while cells[#cells] == "" do cells[#cells] = nil end
  return cells
end

---@param content string
---@return wavesh.csv.Row[] rows, string delimiter
local function read_rows(content)
  if content:find("\0", 1, true) then wavesh.fail("this is not UTF-8 text", "save it as CSV in UTF-8, not UTF-16") end
  local lines, last, rows = text.lines((content:gsub("\u{2212}", "-"))), "", {}
  for number, line in ipairs(lines) do
    local is_comment = line:find "^%s*#" and not line:find(SPREADSHEET_ERROR)
    if is_comment or line:find '^"?sep=.?"?$' then lines[number] = "" end
    if lines[number]:find "%w" then last = lines[number] end
  end
  local delimiter = delimiter_of(last)
  for number, line in ipairs(lines) do
    local row = split(line, delimiter)
    row.line = number
    if #row > 0 then rows[#rows + 1] = row end
  end
  return rows, delimiter
end

---@param cell string with a point for its decimal mark
---@return number?
local function number_of(cell)
  local number = tonumber(cell)
  if number == 0 and cell:find "^%-" then return -0.0 end
  if number then return not cell:find("^[+-]?0[xX]0*[1-9a-fA-F]" .. ("%x"):rep(16)) and number or nil end
  local sign, name = cell:lower():match "^([+-]?)(%a+)$"
  number = NAMED_NUMBERS[name]
  return number and (sign == "-" and -number or number)
end

---Whether a cell is meant as a number, even a mistyped one.
---@param cell string
---@return boolean
local function looks_numeric(cell)
  return (cell:find "^[+-]?[.,]?%d" or cell:find(SPREADSHEET_ERROR) or number_of(cell)) ~= nil
end

---A row of words; or a corner and then 0, 1, 2 ... or 1, 2, 3 ...
---@param row wavesh.csv.Row
---@return boolean
local function is_heading(row)
  if looks_numeric(row[1]) then return false end
  local has_numbers, counts_up, first = false, #row > 2, tonumber(row[2] or "")
  for index = 2, #row do
    has_numbers = has_numbers or looks_numeric(row[index])
    counts_up = counts_up and (first == 0 or first == 1) and row[index] == tostring(first + index - 2)
  end
  return not has_numbers or counts_up
end

---Drops the titles, the header and a column of labels.
---@param rows wavesh.csv.Row[]
---@return wavesh.csv.Row[]
local function without_labels(rows)
  local first, header = 1, nil
  while rows[first] and is_heading(rows[first]) and not (header and tonumber(header[2] or "")) do
    first, header = first + 1, rows[first]
  end
  rows = table.move(rows, first, #rows, 1, {})
  if #rows == 0 then wavesh.fail "there are no numbers in it" end
  -- pandas leaves the corner above its row numbers empty.
  local labelled = header and #header == #rows[1] and (header[1] == "" or tonumber(header[2] or "") ~= nil)
  local all_words = true
  for _, row in ipairs(rows) do all_words = all_words and #row > 1 and not looks_numeric(row[1]) end
  for _, row in ipairs((labelled or all_words) and rows or {}) do table.remove(row, 1) end
  return rows
end

---"1,234" may be a fraction or over a thousand, and so may "1.234" where semicolons suggest a decimal comma.
---One cell that can only be a fraction settles it for the file.
---@param rows wavesh.csv.Row[]
---@param delimiter string
---@return string mark
local function decimal_mark(rows, delimiter)
  local doubtful_row, doubtful
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      local mark = cell:match "^[+-]?%d*([.,])%d+[eE]?[+-]?%d?%d?%d?$"
      local may_group = mark and (mark == "," or delimiter == ";") and cell:find "^[+-]?[1-9]%d?%d?.%d%d%d$"
      if mark and not may_group then return mark end
      if mark and not doubtful then doubtful_row, doubtful = row, cell end
    end
  end
  if not doubtful then return "." end
  local note = ("write %s for a fraction, or %s"):format(doubtful .. "0", (doubtful:gsub("[.,]", "")))
  return refuse(doubtful_row, ("%s may be a fraction or a number of thousands"):format(quoted(doubtful)), note)
end

---@param row wavesh.csv.Row
---@param column integer
---@param mark string
---@return number
local function cell_number(row, column, mark)
  local cell = row[column]
  local number = not cell:find(mark == "." and "," or ".", 1, true) and number_of((cell:gsub(",", ".")))
  if number then return number end
  if cell == "" then refuse(row, ("column %d is empty"):format(column), "write 0 or nan") end
  local is_grouped = cell:find "^[+-]?%d[%d.,' ]+$"
  local note = is_grouped and ("the file's decimal mark is '%s'; write no thousands marks"):format(mark)
  return refuse(row, ("%s in column %d is not a number"):format(quoted(cell), column), note)
end

---The result has two dimensions. Without `options.type` it is i64 if every number is written whole, else f64.
---@param content string
---@param options? wavesh.ArrayOptions
---@return wavesh.Array
function csv.decode(content, options)
  options = options or {}
  local rows, delimiter = read_rows(content)
  rows = without_labels(rows)
  local mark, values, whole = decimal_mark(rows, delimiter), {}, true
  for _, row in ipairs(rows) do
    for column = 1, #row do
      local number = cell_number(row, column, mark)
      values[#values + 1], whole = number, whole and math.type(number) == "integer"
    end
    if #row ~= #rows[1] then
      refuse(row, ("this row has %s, but line %d has %d"):format(text.count(#row, "number"), rows[1].line, #rows[1]))
    end
  end
  return array.from_values(options.type or whole and "i64" or "f64", values, { #rows, #rows[1] }, options.target)
end

---A line for each run of the last index; a list has one number on each line. Every value reads back the same.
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
