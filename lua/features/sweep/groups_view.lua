-- A sweep with one row for each different result.
local cells = require "features.sweep.cells"
local chunks = require "features.sweep.chunks"
local wavesh = require "wavesh"

local MOST_GROUPS = 65536
local MEMBERS_SHOWN = 8

---"WORD_1", for a field whose settings have names.
---@param axis wavesh.Axis
---@param row wavesh.SweepRow
---@return string?
local function setting_name(axis, row)
  local layout = axis.kind == "field" and row.inst and row.inst.layout or {}
  local field = layout[wavesh.list.find(wavesh.list.pluck(layout, "name"), axis.name)]
  return field and (field.meaning or ""):match "^%u[%u%d_]*$" or nil
end

---One line for each row: its result and its settings, apart by tabs.
---@param sweep wavesh.Sweep
---@param rows fun(): wavesh.SweepRow?
---@return string
local function keyed_lines(sweep, rows)
  local lines = {}
  for row in rows do
    local texts, settings = cells.of(sweep, row), {}
    for index, axis in ipairs(sweep.axes) do settings[index] = setting_name(axis, row) or texts[axis.name] end
    local outcome = table.concat({ texts.result, texts.value, texts.note or "" }, "\t")
    lines[#lines + 1] = outcome .. "\t" .. table.concat(settings, ",") .. "\n"
  end
  return table.concat(lines)
end

---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@return integer done
return function(sweep, options)
  local groups, by_key = {}, {}
  local done = chunks.each(sweep, options, function(rows) return keyed_lines(sweep, rows) end, function(piece)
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
  if options.format == "table" then columns = cells.columns_in_use(columns, groups) end
  wavesh.tabular.write(columns, groups, { format = options.format, output = options.output })
  return done
end
