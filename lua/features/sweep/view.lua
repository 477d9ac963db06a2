-- What a sweep shows: its rows, its groups of rows, or its summary.
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local short_view = lazy "features.sweep.short_view"

local view = {}

local BAR_WIDTH = 30

---@param sweep wavesh.Sweep
---@param output file*
---@param options wavesh.WriteOptions
---@param bar wavesh.Progress
---@return wavesh.Pass
function view.rows(sweep, output, options, bar)
  local short = options.format == "table" and short_view.write(sweep, output, options, bar)
  if short then return short end
  if output ~= io.stdout or not wavesh.system.is_terminal(output) then return sweep:write(output, options) end
  local function write(_, bytes)
    bar:clear()
    return output:write(bytes)
  end
  return sweep:write({ write = write }, options)
end

---@param sweep wavesh.Sweep
---@param groups wavesh.SweepGroup[]
---@param output file*
---@param format any one of wavesh.tabular.formats
function view.groups(sweep, groups, output, format)
  local count = { key = "count", align = "right" }
  local members = { key = "rows", title = table.concat(wavesh.list.pluck(sweep.axes, "name"), ",") }
  local columns = { { key = "result" }, { key = "value" }, count, members, { key = "note" } }
  if format == "table" and groups[1] then columns = short_view.columns_in_use(columns, groups) end
  wavesh.tabular.write(columns, groups, { format = format, output = output })
end

---@param found wavesh.Summary
function view.summary(found)
  for _, line in ipairs(wavesh.summary.lines(found)) do say.wrapped(line, "  ") end
  local rows, most = {}, 0
  for _, bin in ipairs(found.worst and found.histogram or {}) do
    if bin.count > 0 then rows[#rows + 1] = { error = wavesh.summary.bin_text(found, bin), rows = bin.count } end
    most = math.max(most, bin.count)
  end
  if #rows == 0 then return end
  for _, row in ipairs(rows) do row.bar = ("#"):rep(math.floor(BAR_WIDTH * row.rows / most + 0.5)) end
  print()
  local errors = { key = "error", title = found.unit and "error in ulps" or "error" }
  wavesh.tabular.write({ errors, { key = "rows", align = "right" }, { key = "bar", title = "" } }, rows)
end

return view
