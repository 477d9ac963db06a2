-- Text to rows of cells, by RFC 4180. Cells may also be separated by semicolons, tabs, bars or spaces. Blank lines
-- and # comments are skipped.
local wavesh = require "wavesh"
local text = wavesh.text

local records = { SPACES = " " }

---@class wavesh.csv.Row: string[]
---@field line integer where it starts
---@field written string that line
---@field last integer the last column that is not empty; 0 if all are

---A comment, or Markdown's fence or rule. Not so a spreadsheet's #N/A, or the "#," above row numbers.
---@param line string
---@return boolean
local function is_skipped(line)
  if line:find "^```" then return true end
  if line:find "^[-|:%s]*$" then return not line:find "%S" or line:find "%-%-%-" ~= nil end
  return line:find "^%s*#" ~= nil and not line:find "^%s*#[%u#][%u#/]" and not line:find "^#[,;]"
end

---Judges by the last line, which is the one least likely to be a title.
---@param content string
---@return string
local function delimiter_of(content)
  local last = ""
  for line in content:gmatch "[^\n]+" do
    if line:find "%w" and not is_skipped(line) then last = line end
  end
  local bare = text.trim((last:gsub('"[^"]*"', "0"):gsub("([,;])%s+", "%1")))
  local found = bare:match "\t" or bare:match ";" or bare:match "|" or bare:match ","
  -- Above a short last row, commas are as likely to separate cells as to be decimal ones.
  if not found and not bare:find " " and ("\n" .. content):find "\n[-+%d.]+,[-+%d.]+ *\n" then return "," end
  return found or records.SPACES
end

---A cell in quotes may hold delimiters, line breaks and doubled quotes.
---@param content string ends in a line break
---@param start integer
---@param delimiter string
---@return string[] cells, integer after
local function split_row(content, start, delimiter)
  local stops = delimiter == records.SPACES and "%s" or "\n%" .. delimiter
  local plain, ending, cells = "^([^" .. stops .. "]*)()", '^" *()[' .. stops .. "]", {}
  repeat
    if delimiter == records.SPACES then start = content:match("^[ \t]*()", start) end
    local cell, stop = content:match(plain, start)
    local inside = content:match('^ *"()', start)
    local quote = inside and content:find('"', inside, true)
    while quote and content:find('^""', quote) do quote = content:find('"', quote + 2, true) end
    local after = quote and content:match(ending, quote)
    if after then cell, stop = content:sub(inside, quote - 1), after end
    cells[#cells + 1], start = cell:find "%s" and text.trim(cell) or cell, stop + 1
  until content:sub(stop, stop) == "\n"
  return cells, start
end

---@param content string
---@return fun(): wavesh.csv.Row? next_row, string delimiter
function records.reader(content)
  text.refuse_utf16(content, "the file")
  if content:find("\0", 1, true) then wavesh.fail("this is not text", "save it as CSV in UTF-8") end
  content = text.without_bom(content):gsub("\r\n?", "\n"):gsub("\u{2212}", "-"):gsub("\u{a0}", " ") .. "\n"
  local named, start = content:match '^"?sep=([\t;|, ])"?()\n' -- as Excel reads it
  local delimiter, line = named or delimiter_of(content), 1
  start = start or 1

  local function next_row()
    while start <= #content do
      local written, after = content:match("^([^\n]*)\n()", start)
      local row, first_line = nil, line
      if not is_skipped(written) then row, after = split_row(content, start, delimiter) end
      while start < after do start, line = content:find("\n", start, true) + 1, line + 1 end
      if row then
        row.line, row.written, row.last = first_line, written, #row
        while row[row.last] == "" do row.last = row.last - 1 end
        return row
      end
    end
    return nil
  end
  return next_row, delimiter
end

return records
