-- The two sides of a unified diff.
local wavesh = require "wavesh"

local unified_diff = {}

---A file, or as much of one as a hunk shows.
---@class wavesh.equiv.Text
---@field lines string[]
---@field first integer the number of its first line
---@field heading? string the line that the diff repeats from above the hunk, such as a `define`
---@field starts_inside? boolean lines before it are missing
---@field ends_inside? boolean lines after it may be

---@alias wavesh.equiv.Hunk { old: wavesh.equiv.Text, new: wavesh.equiv.Text }

---@class wavesh.equiv.Patch
---@field path? string
---@field hunks wavesh.equiv.Hunk[]

local MAX_DIGITS = 9 -- of a line's number, or a count of lines
local SIDES_BY_MARK = { [" "] = { "old", "new" }, [""] = { "old", "new" }, ["-"] = { "old" }, ["+"] = { "new" } }

---@param first string
---@param count string empty for 1
---@param heading string
---@return wavesh.equiv.Text side, integer count
local function side_of(first, count, heading)
  local size = tonumber(count) or 1
  local number = tonumber(first) + (size == 0 and 1 or 0)
  return { lines = {}, first = number, heading = heading, starts_inside = number > 1, ends_inside = true }, size
end

---@param hunk wavesh.equiv.Hunk
---@param text string
local function add_line(hunk, text)
  -- Editors and mailers take the blank from the start of a line of context.
  local sides = SIDES_BY_MARK[text:sub(1, 1)]
  for _, side in ipairs(sides or SIDES_BY_MARK[" "]) do table.insert(hunk[side].lines, text:sub(sides and 2 or 1)) end
end

---The lines of a hunk, as they are pasted without its header.
---@param lines string[]
---@return wavesh.equiv.Patch[]
local function read_bare(lines)
  local hunk = { old = { lines = {}, first = 1 }, new = { lines = {}, first = 1 } }
  for _, text in ipairs(lines) do
    local is_header = text:find "^%-%-%- " or text:find "^%+%+%+ " or text:find "^diff " or text:find "^index "
    if not is_header and not text:find "^\\" and not text:find "^```" then add_line(hunk, text) end
  end
  return { { hunks = { hunk } } }
end

---Whether a line is past a hunk. Its header's counts are often stale in a diff that was edited or cut by hand, so
---they only settle the lines that could be either.
---@param lines string[]
---@param index integer
---@param is_full boolean the hunk has as many lines as its header says
---@return boolean
local function ends_hunk(lines, index, is_full)
  local text = lines[index]
  if text:find "^diff " or text:find "^```" then return true end
  if text:find "^%-%-%- " and (lines[index + 1] or ""):find "^%+%+%+ " then return true end
  return is_full and (text == "-- " or text == "--" or not text:find "^[-+ \\]")
end

---@param content string
---@param name string for messages
---@return wavesh.equiv.Patch[]
function unified_diff.read(content, name)
  local lines = wavesh.text.lines((wavesh.text.uncoloured(content):gsub("\u{a0}", " ")))
  local patches, hunk, old_count, new_count = {}, nil, 0, 0
  for index, text in ipairs(lines) do
    local old_first, old_size, new_first, new_size, heading = text:match "^@@ %-(%d+),?(%d*) %+(%d+),?(%d*) @@ ?(.*)"
    if old_first and math.max(#old_first, #old_size, #new_first, #new_size) <= MAX_DIGITS then
      hunk, patches[1] = {}, patches[1] or { hunks = {} }
      hunk.old, old_count = side_of(old_first, old_size, heading)
      hunk.new, new_count = side_of(new_first, new_size, heading)
      table.insert(patches[#patches].hunks, hunk)
    elseif text:find "^@@" then
      wavesh.fail { message = "this is not the header of a hunk of a unified diff", file = name, line = index,
        note = "it has the form @@ -12,7 +12,6 @@; make the diff with diff -u or git diff" }
    elseif hunk and ends_hunk(lines, index, #hunk.old.lines >= old_count and #hunk.new.lines >= new_count) then
      hunk = nil
    elseif hunk then
      if not text:find "^\\" then add_line(hunk, text) end
    elseif text:find "^%+%+%+ " then
      patches[#patches + 1] = { path = wavesh.text.trim(text:match "^%+%+%+ ([^\t]*)"), hunks = {} }
    elseif text:find "^[-+]" and not text:find "^%-%-" and patches[1] and patches[#patches].hunks[1]
      and not (lines[index - 1] == "" or lines[index - 1]:find "^%a") then
      wavesh.fail { message = "this change is outside every hunk", file = name, line = index,
        note = "the counts in the last @@ line are too small; make the diff again" }
    end
  end
  for _, patch in ipairs(patches) do
    if patch.hunks[1] then return patches end
  end
  return read_bare(lines)
end

---@param lines string[] of a file
---@param hunks wavesh.equiv.Hunk[]
---@param from "old"|"new"
---@param to "old"|"new"
---@return string[]? lines of the other side; nothing unless the file has those of the first
local function apply(lines, hunks, from, to)
  local result, next_line = {}, 1
  for _, hunk in ipairs(hunks) do
    local side = hunk[from]
    if side.first < next_line or side.first > #lines + 1 or not side.lines[1] then return nil end
    for index, text in ipairs(side.lines) do
      if lines[side.first + index - 1] ~= text then return nil end
    end
    wavesh.list.extend(result, wavesh.list.slice(lines, next_line, side.first - 1))
    wavesh.list.extend(result, hunk[to].lines)
    next_line = side.first + #side.lines
  end
  return wavesh.list.extend(result, wavesh.list.slice(lines, next_line))
end

---Both sides in full, if the file that the diff names is here, before or after the change.
---@param patch wavesh.equiv.Patch
---@param most_bytes integer a larger file is not read
---@return wavesh.equiv.Hunk? whole, string? path
function unified_diff.complete(patch, most_bytes)
  for _, path in ipairs { patch.path, patch.path and patch.path:match "^%a/(.+)" } do
    local kind, size = wavesh.system.kind(path)
    local lines = kind == "file" and size <= most_bytes and wavesh.text.lines(wavesh.file.read(path)) or nil
    local old, new = lines and apply(lines, patch.hunks, "new", "old"), lines
    if lines and not old then old, new = lines, apply(lines, patch.hunks, "old", "new") end
    if new then return { old = { lines = old, first = 1 }, new = { lines = new, first = 1 } }, path end
  end
end

return unified_diff
