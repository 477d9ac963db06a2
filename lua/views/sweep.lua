-- A sweep's rows as a table, CSV, Markdown or JSON Lines. Chunks of rows are computed and rendered on all cores
-- and written in order, so the output is the same for any number of them.
local results = require "wavesh.explore.results"
local wavesh = require "wavesh"
local value = wavesh.value

local CHUNK = 512
local MOST_GROUPS = 65536
local MEMBERS_SHOWN = 8
local LONGEST_NOTE = 20 -- characters, within a table that must fit the terminal

---@class views.SweepOptions
---@field format "table"|"csv"|"markdown"|"jsonl"
---@field output file*
---@field first integer
---@field last integer
---@field jobs? integer
---@field group? boolean
---@field notes string[] receives each different note of the rows

---The rows from `first` to `last`, whose notes are added to a list on the way.
---@param sweep wavesh.Sweep
---@param first integer
---@param last integer
---@param notes string[]
---@return fun(): wavesh.SweepRow?
local function noting_rows(sweep, first, last, notes)
  local rows = sweep:rows(first, last)
  return function()
    local row = rows()
    wavesh.list.add_once(notes, row and row.note)
    return row
  end
end

---@param axis wavesh.Axis
---@param row wavesh.SweepRow
---@param target wavesh.Target
---@return string hex, string typed
local function input_cells(axis, row, target)
  return results.cells_of_one({ type = axis.use.type, width = axis.use.bits, bits = row.values[axis.name] }, target)
end

---The cells of a row, by column key.
---@param sweep wavesh.Sweep
---@param row wavesh.SweepRow
---@return table<string, string|integer>
local function cells_of(sweep, row)
  local target = (row.inst or sweep.inst).target
  local cells = { text = row.inst and row.inst.text, hex = row.inst and row.inst.hex }
  for _, axis in ipairs(sweep.axes) do
    cells[axis.name] = row.values[axis.name]
    if axis.use then cells[axis.name], cells[axis.name .. "_value"] = input_cells(axis, row, target) end
  end
  cells.result, cells.value = results.cells(row.results or {}, target)
  cells.note = row.problem and (row.inst and not row.legal and "illegal: " or "") .. row.problem or row.warning
  for _, result in ipairs(row.results and #row.results > 1 and row.results or {}) do
    cells["result_" .. result.name], cells["value_" .. result.name] = results.cells_of_one(result, target)
  end
  return cells
end

---@param sweep wavesh.Sweep
---@param row wavesh.SweepRow
---@return string
local function json_line(sweep, row)
  local written = row.results and {}
  for _, result in ipairs(row.results or {}) do written[result.name] = value.hex(result.bits, result.width) end
  for _, axis in ipairs(sweep.axes) do
    if axis.use then row.values[axis.name] = value.hex(row.values[axis.name], axis.use.bits) end
  end
  local _, typed = results.cells(row.results or {}, (row.inst or sweep.inst).target)
  return wavesh.json.encode {
    values = row.values,
    text = row.inst and row.inst.text,
    hex = row.inst and row.inst.hex,
    legal = row.legal,
    results = written,
    value = typed ~= "" and typed or nil,
    problem = row.problem,
    note = row.note,
  } .. "\n"
end

---A file gives each register that is written its own columns, unless the registers vary from row to row.
---@param sweep wavesh.Sweep
---@return string[]
local function result_keys(sweep)
  local written, keys = sweep:rows(1, 1)().results or {}, {}
  for _, axis in ipairs(sweep.axes) do
    local may_move_them = axis.kind == "target" or axis.kind == "mnemonic" or axis.name:find "dst$" or axis.name == "op"
    if may_move_them then written = {} end
  end
  for _, result in ipairs(written) do
    wavesh.list.extend(keys, { "result_" .. result.name, "value_" .. result.name })
  end
  return #written > 1 and keys or { "result", "value" }
end

---@param sweep wavesh.Sweep
---@param format string
---@return wavesh.Column[]
local function columns_of(sweep, format)
  local columns, text_varies, aligned = {}, false, format == "table"
  for _, axis in ipairs(sweep.axes) do
    local of = axis.use and value.type(axis.use.type)
    text_varies = text_varies or axis.kind ~= "register" and axis.kind ~= "mode"
    if not (aligned and axis.kind == "mnemonic") then columns[#columns + 1] = { key = axis.name } end
    if of and of.kind ~= "bits" then
      columns[#columns + 1] = { key = axis.name .. "_value", title = aligned and "" or nil }
    end
  end
  local code_keys = not text_varies and {} or aligned and { "text" } or { "text", "hex" }
  for _, key in ipairs(wavesh.list.join(code_keys, aligned and { "result", "value" } or result_keys(sweep))) do
    columns[#columns + 1] = { key = key }
  end
  columns[#columns + 1] = { key = "note", paint = wavesh.style.warning }
  return columns
end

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
  require "views.wrapped"(wavesh.style.dim(operands .. only(texts[1], true) .. ", with:"))
end

---@param columns wavesh.Column[]
---@param rows table[]
---@return wavesh.Column[] columns those that some row has a cell in
local function in_use(columns, rows)
  local used, kept = {}, {}
  for _, row in ipairs(rows) do
    for key, cell in pairs(row) do used[key] = used[key] or cell ~= "" end
  end
  for _, column in ipairs(columns) do kept[#kept + 1] = used[column.key] and column or nil end
  return kept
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

---A short table is laid out as a whole: it can drop empty columns, fit the terminal, and afford to look for warnings.
---@param sweep wavesh.Sweep
---@param options views.SweepOptions
local function write_short_table(sweep, options)
  local rows = {}
  sweep.warnings = true
  for row in noting_rows(sweep, options.first, options.last, options.notes) do
    rows[#rows + 1] = cells_of(sweep, row)
  end
  local columns = in_use(columns_of(sweep, "table"), rows)
  local shows_text = #sweep.axes > 0 and sweep.axes[1].kind == "field"
  local has_width = options.output == io.stdout and wavesh.style.columns()
  if shows_text and has_width then shorten_texts(rows) end
  local footnotes = has_width and move_notes(rows) or {}
  wavesh.tabular.write(columns, rows, { output = options.output, header = options.first == 1 })
  for _, footnote in ipairs(footnotes) do require "views.wrapped"(footnote) end
end

---Chunks of an aligned table share the widths that a sample of rows needs.
---@param sweep wavesh.Sweep
---@param columns wavesh.Column[]
local function fix_widths(sweep, columns)
  for sample = 0, CHUNK - 1 do
    local number = wavesh.random_bits(0, sample) % sweep.count + 1
    local cells = cells_of(sweep, sweep:rows(number, number)())
    for _, column in ipairs(columns) do
      column.width = math.max(column.width or #column.key, wavesh.text.width(tostring(cells[column.key] or "")))
    end
  end
end

---Calls `take` with what `render` makes of each chunk, until done or interrupted.
---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@param render fun(rows: fun(): wavesh.SweepRow?, first: integer): string
---@param take fun(piece: string)
---@return integer done how many rows
local function each_chunk(sweep, options, render, take)
  local count, done = options.last - options.first + 1, 0
  local bar <close> = wavesh.progress("sweep", count)
  -- A worker can only send text, so a chunk's notes go in front of it.
  local function make(chunk)
    local first, notes = options.first + (chunk - 1) * CHUNK, {}
    local piece = render(noting_rows(sweep, first, math.min(first + CHUNK - 1, options.last), notes), first)
    return string.pack("z", table.concat(notes, "\n")) .. piece
  end
  local shares_screen = options.output == io.stdout and wavesh.system.is_terminal(io.stdout) and not options.group
  wavesh.defer_interrupts(function()
    for chunk, piece in wavesh.in_parallel((count + CHUNK - 1) // CHUNK, make, options.jobs) do
      if shares_screen then bar:clear() end
      local notes, start = string.unpack("z", piece)
      for note in notes:gmatch "[^\n]+" do wavesh.list.add_once(options.notes, note) end
      take(piece:sub(start))
      done = math.min(chunk * CHUNK, count)
      if wavesh.interrupted() then break end
      bar:update(done)
    end
  end)
  return done
end

---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@return integer done
local function write_rows(sweep, options)
  local columns = columns_of(sweep, options.format)
  if options.format == "table" then fix_widths(sweep, columns) end
  local function render(rows, first)
    local lines = {}
    if options.format == "jsonl" then
      for row in rows do lines[#lines + 1] = json_line(sweep, row) end
      return table.concat(lines)
    end
    for row in rows do lines[#lines + 1] = cells_of(sweep, row) end
    return wavesh.tabular.render(columns, lines, options.format, { header = first == 1 })
  end
  return each_chunk(sweep, options, render, function(piece)
    local written, why = options.output:write(piece)
    if not written then wavesh.fail { status = "io", message = "cannot write the rows: " .. why } end
  end)
end

---"WORD_1", for a field whose settings have names.
---@param axis wavesh.Axis
---@param row wavesh.SweepRow
---@return string?
local function setting_name(axis, row)
  local field = axis.kind == "field" and row.inst and require("wavesh.explore.fields").find(row.inst, axis.name)
  return field and (field.meaning or ""):match "^%u[%u%d_]*$" or nil
end

---One line for each row: its result and its settings, apart by tabs.
---@param sweep wavesh.Sweep
---@param rows fun(): wavesh.SweepRow?
---@return string
local function keyed_lines(sweep, rows)
  local lines = {}
  for row in rows do
    local cells, settings = cells_of(sweep, row), {}
    for index, axis in ipairs(sweep.axes) do settings[index] = setting_name(axis, row) or cells[axis.name] end
    local outcome = table.concat({ cells.result, cells.value, cells.note or "" }, "\t")
    lines[#lines + 1] = outcome .. "\t" .. table.concat(settings, ",") .. "\n"
  end
  return table.concat(lines)
end

---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@return integer done
local function write_groups(sweep, options)
  local groups, by_key = {}, {}
  local done = each_chunk(sweep, options, function(rows) return keyed_lines(sweep, rows) end, function(piece)
    for key, settings in piece:gmatch "([^\t]*\t[^\t]*\t[^\t]*)\t([^\n]*)\n" do
      local group = by_key[key]
      if not group then
        if #groups == MOST_GROUPS then
          wavesh.fail { status = "limit", message = ("at most %d results can be grouped"):format(MOST_GROUPS) }
        end
        group = { count = 0 }
        group.result, group.value, group.note = key:match "^(.*)\t(.*)\t(.*)$"
        group.note = group.note ~= "" and group.note or nil
        groups[#groups + 1], by_key[key] = group, group
      end
      group.count = group.count + 1
      if group.count <= MEMBERS_SHOWN + 1 then
        group.rows = (group.rows and group.rows .. " " or "") .. (group.count > MEMBERS_SHOWN and "..." or settings)
      end
    end
  end)
  local count = { key = "count", align = "right" }
  local members = { key = "rows", title = table.concat(wavesh.list.pluck(sweep.axes, "name"), ",") }
  local columns = { { key = "result" }, { key = "value" }, count, members, { key = "note" } }
  if options.format == "table" then columns = in_use(columns, groups) end
  wavesh.tabular.write(columns, groups, { format = options.format, output = options.output })
  return done
end

---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@return integer done how many rows; fewer than asked after Ctrl-C
return function(sweep, options)
  if options.group then return write_groups(sweep, options) end
  if options.format ~= "table" or sweep.count > CHUNK then return write_rows(sweep, options) end
  write_short_table(sweep, options)
  return options.last - options.first + 1
end
