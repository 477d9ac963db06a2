-- Text for a terminal: making it harmless, measuring it, and fitting it in columns. Widths count columns,
-- and leave out the colours of wavesh.style.
local wavesh = require "wavesh"

---@class wavesh.text
local text = {}

local character_width = wavesh.system.character_width

local COLOUR = "\27%[[%d;]*m"

---@param bytes string
---@return string
local function escape_bytes(bytes)
  return (bytes:gsub(".", function(byte) return ("\\x%02x"):format(byte:byte()) end))
end

---Writes the bytes that are not UTF-8 as \xNN.
---@param value string
---@return string
function text.valid(value)
  if utf8.len(value) then return value end
  local pieces, start = {}, 1
  while true do
    local length, bad = utf8.len(value, start)
    if length then return table.concat(pieces) .. value:sub(start) end
    pieces[#pieces + 1] = value:sub(start, bad - 1) .. escape_bytes(value:sub(bad, bad))
    start = bad + 1
  end
end

-- The C0 and C1 controls, and the marks that reorder text from right to left.
local CONTROLS = { "[\0-\31\127]", "\xc2[\x80-\x9f]", "\xe2\x80[\xaa-\xae]", "\xe2\x81[\xa6-\xa9]" }

---Makes a name from a file harmless: control characters and stray bytes are written as \xNN.
---@param value any
---@return string
function text.safe(value)
  value = tostring(value)
  if value:find "^[ -~]*$" then return value end
  value = text.valid(value)
  for _, control in ipairs(CONTROLS) do value = value:gsub(control, escape_bytes) end
  return value
end

---@param value string
---@return string
function text.uncoloured(value) return (value:gsub(COLOUR, "")) end

---@param value string
---@return integer
function text.width(value)
  if not value:find "[^ -~]" then return #value end
  value = text.uncoloured(value)
  if not utf8.len(value) then return #value end
  local width = 0
  for _, code in utf8.codes(value) do width = width + character_width(code) end
  return width
end

---@param value string
---@return string
function text.trim(value)
  local first = value:find "%S"
  return first and value:match(".*%S", first) or ""
end

---@param value string
---@param width integer
---@param align? "left"|"right"|"centre"
---@return string
function text.pad(value, width, align)
  local spare = math.max(width - text.width(value), 0)
  local before = align == "right" and spare or align == "centre" and spare // 2 or 0
  return (" "):rep(before) .. value .. (" "):rep(spare - before)
end

---Shortens valid, uncoloured text to `width`, ending it with "...".
---@param value string
---@param width integer
---@return string
function text.cut(value, width)
  if text.width(value) <= width then return value end
  local used = #"..."
  for place, code in utf8.codes(value) do
    used = used + character_width(code)
    if used > width then return value:sub(1, place - 1) .. "..." end
  end
  return value
end

---As `cut`, but keeps the end.
---@param value string
---@param width integer
---@return string
function text.cut_start(value, width)
  if text.width(value) <= width then return value end
  local excess = text.width(value) - math.max(width - #"...", 1)
  for place, code in utf8.codes(value) do
    if excess <= 0 and character_width(code) > 0 then return "..." .. value:sub(place) end
    excess = excess - character_width(code)
  end
  return "..."
end

---Refuses what some Windows programs save as "Unicode text", which starts with a byte-order mark.
---@param content string
---@param name string what the message calls it
function text.refuse_utf16(content, name)
  if content:find "^\xff\xfe" or content:find "^\xfe\xff" then
    wavesh.fail(("%s is in UTF-16"):format(name), "save it as UTF-8")
  end
end

---@param value string
---@return string[]
function text.words(value)
  local words = {}
  for word in value:gmatch "%S+" do words[#words + 1] = word end
  return words
end

---@param content string
---@return string
function text.without_bom(content) return content:find "^\u{feff}" and content:sub(#"\u{feff}" + 1) or content end

---The lines of a text as editors save it: with any line ending, with or without a byte-order mark.
---@param content string
---@return string[]
function text.lines(content)
  content = text.without_bom(content):gsub("\r\n?", "\n")
  if content ~= "" and content:sub(-1) ~= "\n" then content = content .. "\n" end
  local lines = {}
  for line in content:gmatch "([^\n]*)\n" do lines[#lines + 1] = line end
  return lines
end

---Breaks text at spaces. Its own line breaks stay, and a word that is too long is left whole.
---@param value string
---@param width number
---@param indent? string starts each line that continues another
---@return string[]
function text.wrap(value, width, indent)
  indent = indent or ""
  local lines = {}
  for paragraph in (value .. "\n"):gmatch "([^\n]*)\n" do
    local pieces, used = {}, 0
    for gap, word in paragraph:gmatch "( *)([^ ]+)" do
      local size = text.width(word)
      if used > 0 and used + #gap + size > width then
        lines[#lines + 1] = table.concat(pieces)
        pieces, used, gap = {}, 0, indent
      end
      pieces[#pieces + 1], used = gap .. word, used + #gap + size
    end
    lines[#lines + 1] = table.concat(pieces)
  end
  return lines
end

---Lays items out down columns, as ls does.
---@param items string[]
---@param room integer
---@return string
function text.in_columns(items, room)
  local width, lines = 0, {}
  for _, item in ipairs(items) do width = math.max(width, text.width(item)) end
  local height = math.ceil(#items / math.max((room + 2) // (width + 2), 1))
  for row = 1, height do
    local cells = {}
    for index = row, #items, height do
      cells[#cells + 1] = text.pad(items[index], index + height <= #items and width or 0)
    end
    lines[row] = table.concat(cells, "  ")
  end
  return table.concat(lines, "\n")
end

---"a, b or c"
---@param items string[]
---@param conjunction? string "or" unless given
---@return string
function text.series(items, conjunction)
  if #items < 2 then return items[1] or "" end
  return ("%s %s %s"):format(table.concat(items, ", ", 1, #items - 1), conjunction or "or", items[#items])
end

---"1 lane", "2 lanes"
---@param count integer
---@param noun string
---@param plural? string
---@return string
function text.count(count, noun, plural) return count .. " " .. (count == 1 and noun or plural or noun .. "s") end

---Ascending integers as "0-3, 8, 9".
---@param numbers integer[]
---@return string
function text.ranges(numbers)
  local parts, first = {}, 1
  while numbers[first] do
    local last = first
    while numbers[last + 1] == numbers[last] + 1 do last = last + 1 end
    if last == first + 1 then last = first end
    parts[#parts + 1] = last > first and numbers[first] .. "-" .. numbers[last] or tostring(numbers[first])
    first = last + 1
  end
  return table.concat(parts, ", ")
end

---The candidate that `word` is likely a typo for.
---@param word string
---@param candidates string[]
---@return string?
function text.nearest(word, candidates)
  local best, least = nil, math.min(#word // 3, 2) + 1
  for _, candidate in ipairs(candidates) do
    local edits = math.abs(#candidate - #word) < least and wavesh.edit_distance(word:lower(), candidate:lower())
    if edits and edits < least then best, least = candidate, edits end
  end
  return best
end

---A note for an unknown word: the nearest candidate, if one is near.
---@param word string
---@param candidates string[]
---@param otherwise? string|false the note if none is; a list of them all, unless given
---@return string?
function text.suggest(word, candidates, otherwise)
  local nearest = text.nearest(word, candidates)
  if nearest then return ("did you mean %s?"):format(nearest) end
  return otherwise == nil and "use " .. text.series(candidates) or otherwise or nil
end

return text
