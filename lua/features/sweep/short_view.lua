-- A short table is laid out as a whole: it can drop empty columns, fit the terminal, and afford to look for warnings.
local say = require "shell.views.say"
local wavesh = require "wavesh"

local short_view = {}

local MOST_ROWS = 512
local LONGEST_NOTE = 20 -- characters, within a table that must fit the terminal

---In a narrow table, the words that all the texts share are said once, above it.
---@param rows table[]
local function shorten_texts(rows)
  local texts, counts = {}, {}
  for _, row in ipairs(rows) do texts[#texts + 1] = row.text end
  local operands = texts[1] and texts[1]:gsub(" [%l_%d]+:%S+", ""):gsub(" clamp", "")
  for _, text in ipairs(texts) do
    if (text .. " "):sub(1, #operands + 1) ~= operands .. " " then return end
    for modifier in text:sub(#operands + 1):gmatch " %S+" do counts[modifier] = (counts[modifier] or 0) + 1 end
  end
  local function only(text, shared)
    return (text:sub(#operands + 1):gsub(" %S+", function(word) return (counts[word] == #texts) ~= shared and "" end))
  end
  if #texts < 2 then return end
  for _, row in ipairs(rows) do row.text = row.text and (only(row.text, false):match " (.+)" or "(none)") end
  say.wrapped(wavesh.style.dim(operands .. only(texts[1], true) .. ", with:"))
end

---A long remark would squeeze the table, so each is given a mark there, and is said once below it.
---@param rows table[]
---@return string[] footnotes
local function move_notes(rows)
  local notes, footnotes = {}, {}
  for _, row in ipairs(rows) do
    if row.note and #row.note > LONGEST_NOTE then
      wavesh.list.add_once(notes, row.note)
      local number = assert(wavesh.list.find(notes, row.note))
      footnotes[number] = ("[%d] %s"):format(number, row.note)
      row.note = ("%s[%d]"):format(row.note:match "^illegal" and "illegal " or "", number)
    end
  end
  return footnotes
end

---How many rows meet a condition shows only as the sweep runs, so this gives up once there are too many.
---@param sweep wavesh.Sweep
---@param options wavesh.PassOptions
---@return string[][]? lines the cells of each, with the titles first if the pass starts at row 1
---@return wavesh.Pass pass
---@return wavesh.Diagnostic? interruption
local function lines_of(sweep, options)
  local lines, too_many = {}, {}
  local function write(output, piece)
    for line in piece:gmatch "[^\n]*\n" do
      if #lines > MOST_ROWS then error(too_many) end
      local cells = {}
      for cell in line:gmatch "([^\t\n]*)[\t\n]" do cells[#cells + 1] = cell end
      lines[#lines + 1] = cells
    end
    return output
  end
  local as_cells = setmetatable({ format = "cells" }, { __index = options })
  local ran, result, interruption =
    pcall(wavesh.diagnostic.allow_partial, sweep.write, sweep, { write = write }, as_cells)
  if not ran and result ~= too_many then error(result, 0) end
  return ran and lines or nil, result, interruption
end

---@param titles string[]
---@param lines string[][]
---@return wavesh.Column[] columns, table[] rows
local function tabulate(titles, lines)
  local columns, rows = {}, {}
  for index, title in ipairs(titles) do
    local is_named = title == "text" or title == "note"
    columns[index] = { key = is_named and title or index, title = title }
  end
  columns[#columns].paint = wavesh.style.warning
  for number, cells in ipairs(lines) do
    rows[number] = {}
    for index, column in ipairs(columns) do rows[number][column.key] = cells[index] ~= "" and cells[index] or nil end
  end
  return columns, rows
end

---@param rows table[]
---@param sweep wavesh.Sweep
---@param options wavesh.PassOptions
local function add_warnings(rows, sweep, options)
  sweep.warnings = true
  local next_row = sweep:rows(options.first, options.last)
  for _, cells in ipairs(rows) do
    local row = assert(next_row())
    cells.note = cells.note or row.warning
  end
end

---@param columns wavesh.Column[]
---@param rows table[]
---@return wavesh.Column[] columns those that some row has a cell in
function short_view.columns_in_use(columns, rows)
  local used, kept = {}, {}
  for _, row in ipairs(rows) do
    for key, cell in pairs(row) do used[key] = used[key] or cell ~= "" end
  end
  for _, column in ipairs(columns) do kept[#kept + 1] = used[column.key] and column or nil end
  return kept
end

---@param sweep wavesh.Sweep
---@param output file*
---@param options wavesh.WriteOptions
---@param bar wavesh.Progress
---@return wavesh.Pass? pass nothing if the table is not short, and nothing was written
function short_view.write(sweep, output, options, bar)
  if sweep.count > MOST_ROWS and not sweep.where then return nil end
  local lines, pass, interruption = lines_of(sweep, options)
  if not lines then return nil end
  bar:clear()
  if pass.kept > 0 then
    local titles = options.first == 1 and table.remove(lines, 1) or assert(lines_of(sweep, { last = 1 }))[1]
    local columns, rows = tabulate(titles, lines)
    if sweep.count <= MOST_ROWS then add_warnings(rows, sweep, options) end
    local has_width = output == io.stdout and wavesh.style.columns()
    if has_width and sweep.axes[1] and sweep.axes[1].kind == "field" then shorten_texts(rows) end
    local footnotes = has_width and move_notes(rows) or {}
    columns = short_view.columns_in_use(columns, rows)
    wavesh.tabular.write(columns, rows, { output = output, header = options.first == 1 })
    for _, footnote in ipairs(footnotes) do say.wrapped(footnote) end
  end
  return interruption and error(interruption) or pass
end

return short_view
