-- Reads a table as lines of words. `#` starts a comment, and a "quoted description" is kept apart.
local reader = {}

---@class Line
---@field words string[]
---@field description string?
---@field indented boolean
---@field after_gap boolean  a blank line comes before it
---@field place string  file and line number

---@param path string
---@return Line[]
function reader.lines(path)
  local lines, number, after_gap = {}, 0, false
  for text in io.lines(path) do
    number = number + 1
    local before, description, after = text:match '^([^#"]*)"([^"]*)"(.*)'
    local words = {}
    for word in (before and before .. after or text):match("[^#]*"):gmatch "%S+" do words[#words + 1] = word end
    if #words > 0 then
      local line = { words = words, description = description, place = path .. ":" .. number, after_gap = after_gap }
      lines[#lines + 1], line.indented = line, text:find "^%s" ~= nil
    end
    after_gap = #words == 0 and (after_gap or text == "")
  end
  return lines
end

---Stops the generator with a message about a line, unless `value` is true.
---@generic T
---@param value T?
---@param line Line
---@param format string
---@param ... any
---@return T
function reader.check(value, line, format, ...)
  if value then return value end
  io.stderr:write(line.place, ": error: ", format:format(...), "\n")
  os.exit(1)
end

---@generic K
---@param map table<K, any>
---@return K[]
function reader.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

---A shallow copy of `base` with the entries of `changes`.
---@param base table
---@param changes table?
---@return table
function reader.copy(base, changes)
  local copy = {}
  for key, value in pairs(base) do copy[key] = value end
  for key, value in pairs(changes or {}) do copy[key] = value end
  return copy
end

return reader
