-- Names the values that a wrong output comes from: those that change it when they are changed.
local trial = require "features.learn.trial"
local wavesh = require "wavesh"
local value = wavesh.value

local causes = {}

local MOST_NAMED = 8
local NUDGES = { 1, 0x40404040, 0xffffffff } -- each is tried as an exclusive or

---@param bits integer
---@param kind? string
---@param target wavesh.Target
---@return string
function causes.value_text(bits, kind, target)
  local of = kind and not kind:find "^b%d" and value.type(kind, target)
  return of and value.text(of.name, bits, target) or value.hex(bits)
end

---One value of a state: `holder[key]`.
---@class learn.Cell
---@field name string
---@field holder table
---@field key string|integer
---@field kind? string
---@field is_own? boolean an input of the wrong output's lane

---@param setting learn.Setting
---@param lane? integer of the wrong output
---@param cells learn.Cell[]
local function add_cells(setting, lane, cells)
  local bits, kind, is_input = setting.bits, setting.kind, setting.is_input
  if type(bits) ~= "table" then
    cells[#cells + 1] = { name = setting.name, holder = setting, key = "bits", kind = kind, is_own = is_input }
    return
  end
  for index = 1, #bits do
    local is_own = is_input and index - 1 == lane
    if is_own or setting.is_free or not is_input then
      local name = ("%s[%d]"):format(setting.name, index - 1)
      cells[#cells + 1] = { name = name, holder = bits, key = index, kind = kind, is_own = is_own }
    end
  end
end

---@param exercise learn.Exercise
---@param codes learn.Answer[]
---@param start learn.State
---@param lane? integer
---@return learn.Cell[] cells of the registers that the code uses, and of memory
local function cells_of(exercise, codes, start, lane)
  local wave, uses, latest, cells = exercise.target:wave(), {}, {}, {}
  for _, code in ipairs(codes) do
    for _, inst in ipairs(code.insts) do
      local footprint = wave:footprint(inst)
      wavesh.list.extend(wavesh.list.extend(uses, footprint.reads), footprint.writes)
    end
  end
  for _, setting in ipairs(start.settings) do latest[setting.name] = setting end
  for _, setting in ipairs(start.settings) do
    local register = assert(exercise.target:register(setting.name))
    local is_used = wavesh.registers.overlaps_any(register, uses) or setting.is_input and register.name ~= "mode"
    if latest[setting.name] == setting and is_used then add_cells(setting, lane, cells) end
  end
  for _, pointer in ipairs(wavesh.list.sorted_keys(start.buffers)) do
    local words = start.buffers[pointer]
    for index = 1, #words do
      cells[#cells + 1] = { name = ("x[%d]"):format(index - 1), holder = words, key = index, kind = "u32" }
    end
  end
  return cells
end

---@param exercise learn.Exercise
---@param codes learn.Answer[] the answer, and the solution if it is known
---@param start learn.State
---@param wrong learn.Outcome
---@return string? note
function causes.note(exercise, codes, start, wrong)
  if exercise.run then return wrong.note end
  local function results()
    local all = {}
    for index, code in ipairs(codes) do
      local has_run, outcomes = pcall(trial.run, exercise, code, start)
      if not has_run and wavesh.diagnostic.from(outcomes).status == "interrupted" then error(outcomes) end
      if not has_run then return nil end -- a nudge may have left the inputs' range
      all[index] = outcomes[wavesh.list.find(wavesh.list.pluck(outcomes, "name"), wrong.name)].bits
    end
    return table.concat(all, " ")
  end
  local before = results()
  local function matters(cell)
    local bits = cell.holder[cell.key]
    local _ <close> = wavesh.on_close(function() cell.holder[cell.key] = bits end)
    for _, nudge in ipairs(NUDGES) do
      cell.holder[cell.key] = bits ~ nudge
      if (results() or before) ~= before then return true end
    end
    return false
  end

  local cells, named = cells_of(exercise, codes, start, wrong.lane), {}
  local function name(cell)
    named[#named + 1] = cell.name .. " = " .. causes.value_text(cell.holder[cell.key], cell.kind, exercise.target)
  end
  for _, cell in ipairs(cells) do
    if matters(cell) then
      if #named == MOST_NAMED then return ("the input was %s, and more"):format(table.concat(named, ", ")) end
      name(cell)
    end
  end
  if not named[1] then -- as with the product of two zeros
    for _, cell in ipairs(cells) do
      if cell.is_own then name(cell) end
    end
  end
  return named[1] and "the input was " .. table.concat(named, ", ")
end

return causes
