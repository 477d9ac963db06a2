-- A short table is laid out as a whole: it can drop empty columns, fit the terminal, and afford to look for warnings.
local say = require "shell.views.say"
local wavesh = require "wavesh"

local short_view = { MOST_ROWS = 512 }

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
      local number = wavesh.list.find(notes, row.note)
      footnotes[number] = ("[%d] %s"):format(number, row.note)
      row.note = ("%s[%d]"):format(row.note:match "^illegal" and "illegal " or "", number)
    end
  end
  return footnotes
end

---@param sweep wavesh.Sweep
---@param options wavesh.WriteOptions
---@return wavesh.Column[] columns, table[] rows, wavesh.Pass pass
local function cells_of(sweep, options)
  local pieces = {}
  local output = { write = function(_, piece) return rawset(pieces, #pieces + 1, piece) end }
  sweep:write(output, { format = "cells", last = 1 })
  local columns, rows = {}, {}
  for title in pieces[1]:match("^[^\n]*\n"):gmatch "([^\t\n]*)[\t\n]" do
    local is_named = title == "text" or title == "note"
    columns[#columns + 1] = { key = is_named and title or #columns + 1, title = title }
  end
  columns[#columns].paint = wavesh.style.warning

  pieces = {}
  local pass = sweep:write(output, { format = "cells", first = options.first, last = options.last })
  local lines = table.concat(pieces):gmatch "[^\n]*\n"
  if options.first == 1 then lines() end
  sweep.warnings = true
  for row in sweep:rows(options.first, options.last) do
    local next_cell, cells = lines():gmatch "([^\t\n]*)[\t\n]", {}
    for _, column in ipairs(columns) do cells[column.key] = next_cell() end
    cells.text, cells.note = row.inst and cells.text, row.problem and cells.note or row.warning
    rows[#rows + 1] = cells
  end
  return columns, rows, pass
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
---@return wavesh.Pass
function short_view.write(sweep, output, options)
  local columns, rows, pass = cells_of(sweep, options)
  if #rows == 0 then return pass end
  columns = short_view.columns_in_use(columns, rows)
  local shows_text = #sweep.axes > 0 and sweep.axes[1].kind == "field"
  local has_width = output == io.stdout and wavesh.style.columns()
  if shows_text and has_width then shorten_texts(rows) end
  local footnotes = has_width and move_notes(rows) or {}
  wavesh.tabular.write(columns, rows, { output = output, header = options.first == 1 })
  for _, footnote in ipairs(footnotes) do say.wrapped(footnote) end
  return pass
end

return short_view
