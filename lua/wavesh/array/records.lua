-- Text to rows of cells, by RFC 4180. Cells may also be parted by semicolons, tabs, bars or spaces, and blank
-- lines and # comments are passed over.
local wavesh = require "wavesh"
local text = wavesh.text

local records = {}

---@class wavesh.csv.Row: string[]
---@field line integer where it starts
---@field last integer the last column that is not empty

local DELIMITERS = { "\t", ";", "|", "," }
local SPACES = " "

---Whether text starts with a spreadsheet's #N/A, #DIV/0! or ####.
---@param cell string
---@return boolean
function records.is_error(cell) return cell:find "^%s*#[%u#][%u#/]" ~= nil end

---A comment, or the rule under a Markdown header. "#," starts a header, above row numbers.
---@param line string
---@return boolean
local function is_comment(line)
  if line:find "^[-|:%s]+$" then return line:find "%-%-%-" ~= nil end
  return line:find "^%s*#" ~= nil and not records.is_error(line) and not line:find "^#[,;]"
end

---Judges by the last line, which is the one least likely to be a title. If that is a single cell, commas in other
---lines still part cells: they are as likely to be that, above a short row, as decimal commas.
---@param content string
---@return string
local function guess_delimiter(content)
  local last, has_commas = "", false
  for line in content:gmatch "[^\n]+" do
    if line:find "%w" and not is_comment(line) then last = line end
    has_commas = has_commas or line:find "^[-+%d.]+,[-+%d.]+%s*$" ~= nil
  end
  local bare = text.trim((last:gsub('"[^"]*"', "0"):gsub("([,;])%s+", "%1")))
  for _, delimiter in ipairs(DELIMITERS) do
    if bare:find(delimiter, 1, true) then return delimiter end
  end
  return has_commas and not bare:find "%s" and "," or SPACES
end

---A cell in quotes may hold delimiters, line breaks and doubled quotes.
---@param content string
---@param start integer
---@return string? cell, integer? after nothing where no whole quoted cell starts
local function quoted_cell(content, start)
  local inside = content:match('^ *"()', start)
  local quote = inside and content:find('"', inside, true)
  while quote and content:sub(quote + 1, quote + 1) == '"' do quote = content:find('"', quote + 2, true) end
  if not quote then return nil end
  return content:sub(inside, quote - 1), quote + 1
end

---@param content string ends in a line break
---@param start integer
---@param delimiter string
---@return string[] cells, integer after
local function split_row(content, start, delimiter)
  local stops = delimiter == SPACES and "%s" or "\n%" .. delimiter
  local plain, ending = "^([^" .. stops .. "]*)()", "^ *()[" .. stops .. "]"
  local cells = {}
  repeat
    if delimiter == SPACES then start = content:match("^[ \t]*()", start) end
    local cell, stop = content:match(plain, start)
    if cell:find '^ *"' then
      local inside, after = quoted_cell(content, start)
      after = after and content:match(ending, after)
      if after then cell, stop = inside, after end
    end
    cells[#cells + 1], start = cell:find "%s" and text.trim(cell) or cell, stop + 1
  until content:sub(stop, stop) == "\n"
  if delimiter == SPACES and cells[#cells] == "" then cells[#cells] = nil end
  return cells, start
end

---@param content string
---@return fun(): wavesh.csv.Row? next_row, string delimiter
function records.reader(content)
  text.refuse_utf16(content, "the file")
  if content:find("\0", 1, true) then wavesh.fail("this is not text", "save it as CSV in UTF-8") end
  content = content:gsub("^\u{feff}", ""):gsub("\r\n?", "\n"):gsub("\u{2212}", "-") .. "\n"
  local named, start = content:match '^"?sep=([\t;|, ])"?()\n' -- as Excel reads it
  local delimiter, line = named or guess_delimiter(content), 1
  start = start or 1

  local function next_row()
    while start <= #content do
      local row, after = {}, content:find("\n", start, true) + 1
      local written = content:sub(start, after - 2)
      if written == '""' then wavesh.fail { message = "this row is empty", note = "write 0 or nan", line = line } end
      if not is_comment(written) then row, after = split_row(content, start, delimiter) end
      row.line, row.last = line, #row
      while row[row.last] == "" do row.last = row.last - 1 end
      while start < after do start, line = content:find("\n", start, true) + 1, line + 1 end
      if row.last > 0 then return row end
    end
    return nil
  end
  return next_row, delimiter
end

return records
