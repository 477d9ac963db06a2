-- A sweep's rows as a table, CSV, Markdown or JSON Lines.
local cells = require "features.sweep.cells"
local chunks = require "features.sweep.chunks"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local groups_view = lazy "features.sweep.groups_view"
local short_view = lazy "features.sweep.short_view"

---@class views.SweepOptions
---@field format "table"|"csv"|"markdown"|"jsonl"
---@field output file*
---@field first integer
---@field last integer
---@field jobs? integer
---@field group? boolean
---@field notes string[] receives each different note of the rows

---Chunks of an aligned table share the widths that a sample of rows needs.
---@param sweep wavesh.Sweep
---@param columns wavesh.Column[]
local function fix_widths(sweep, columns)
  for sample = 0, chunks.ROWS - 1 do
    local number = wavesh.random_bits(0, sample) % sweep.count + 1
    local texts = cells.of(sweep, sweep:rows(number, number)())
    for _, column in ipairs(columns) do
      column.width = math.max(column.width or #column.key, wavesh.text.width(tostring(texts[column.key] or "")))
    end
  end
end

---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@return integer done
local function write_rows(sweep, options)
  local columns = cells.columns(sweep, options.format)
  if options.format == "table" then fix_widths(sweep, columns) end
  local function render(rows, first)
    local lines = {}
    if options.format == "jsonl" then
      for row in rows do lines[#lines + 1] = cells.json_line(sweep, row) end
      return table.concat(lines)
    end
    for row in rows do lines[#lines + 1] = cells.of(sweep, row) end
    return wavesh.tabular.render(columns, lines, options.format, { header = first == 1 })
  end
  return chunks.each(sweep, options, render, function(piece)
    local written, why = options.output:write(piece)
    if not written then wavesh.fail { status = "io", message = "cannot write the rows: " .. why } end
  end)
end

---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@return integer done how many rows; fewer than asked after Ctrl-C
return function(sweep, options)
  if options.group then return groups_view(sweep, options) end
  if options.format ~= "table" or sweep.count > chunks.ROWS then return write_rows(sweep, options) end
  return short_view(sweep, options)
end
