-- A short table is laid out as a whole: it can drop empty columns, fit the terminal, and afford to look for warnings.
local cells = require "features.sweep.cells"
local chunks = require "features.sweep.chunks"
local say = require "shell.views.say"
local wavesh = require "wavesh"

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
---@param options views.SweepOptions
---@return integer done
return function(sweep, options)
  local rows = {}
  sweep.warnings = true
  for row in chunks.noting_rows(sweep, options.first, options.last, options.notes) do
    rows[#rows + 1] = cells.of(sweep, row)
  end
  local columns = cells.columns_in_use(cells.columns(sweep, "table"), rows)
  local shows_text = #sweep.axes > 0 and sweep.axes[1].kind == "field"
  local has_width = options.output == io.stdout and wavesh.style.columns()
  if shows_text and has_width then shorten_texts(rows) end
  local footnotes = has_width and move_notes(rows) or {}
  wavesh.tabular.write(columns, rows, { output = options.output, header = options.first == 1 })
  for _, footnote in ipairs(footnotes) do say.wrapped(footnote) end
  return #rows
end
