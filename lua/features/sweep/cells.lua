-- A sweep's columns, and the text of one row in them.
local wavesh = require "wavesh"
local cells_of_one = wavesh.results.cells_of_one
local value = wavesh.value

local cells = {}

---@param axis wavesh.Axis
---@param row wavesh.SweepRow
---@param target wavesh.Target
---@return string hex, string typed
local function input_cells(axis, row, target)
  return cells_of_one({ type = axis.use.type, width = axis.use.bits, bits = row.values[axis.name] }, target)
end

---The cells of a row, by column key.
---@param sweep wavesh.Sweep
---@param row wavesh.SweepRow
---@return table<string, string|integer>
function cells.of(sweep, row)
  local target = (row.inst or sweep.inst).target
  local by_key = { text = row.inst and row.inst.text, hex = row.inst and row.inst.hex }
  for _, axis in ipairs(sweep.axes) do
    by_key[axis.name] = row.values[axis.name]
    if axis.use then by_key[axis.name], by_key[axis.name .. "_value"] = input_cells(axis, row, target) end
  end
  by_key.result, by_key.value = wavesh.results.cells(row.results or {}, target)
  by_key.note = row.problem and (row.inst and not row.legal and "illegal: " or "") .. row.problem or row.warning
  for _, result in ipairs(row.results and #row.results > 1 and row.results or {}) do
    by_key["result_" .. result.name], by_key["value_" .. result.name] = cells_of_one(result, target)
  end
  return by_key
end

---@param sweep wavesh.Sweep
---@param row wavesh.SweepRow
---@return string
function cells.json_line(sweep, row)
  local written = row.results and {}
  for _, result in ipairs(row.results or {}) do written[result.name] = value.hex(result.bits, result.width) end
  for _, axis in ipairs(sweep.axes) do
    if axis.use then row.values[axis.name] = value.hex(row.values[axis.name], axis.use.bits) end
  end
  local _, typed = wavesh.results.cells(row.results or {}, (row.inst or sweep.inst).target)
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
function cells.columns(sweep, format)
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

---@param columns wavesh.Column[]
---@param rows table[]
---@return wavesh.Column[] columns those that some row has a cell in
function cells.columns_in_use(columns, rows)
  local used, kept = {}, {}
  for _, row in ipairs(rows) do
    for key, cell in pairs(row) do used[key] = used[key] or cell ~= "" end
  end
  for _, column in ipairs(columns) do kept[#kept + 1] = used[column.key] and column or nil end
  return kept
end

return cells
