-- wave:across(inst): one instruction on every generation, and what each generation takes its bytes for.
local common = require "wavesh.explore.common"
local results = require "wavesh.explore.results"
local wavesh = require "wavesh"

---@class wavesh.AcrossRow
---@field targets string[] the generations that agree on all the rest
---@field inst? wavesh.Inst absent where there is no such instruction
---@field opcode? integer
---@field legal boolean
---@field results? wavesh.Result[]
---@field problem? string
---@field warning? string the first thing that misleads
---@field note? string on a result that is approximate or assumed

---@class wavesh.Across
---@field inst wavesh.Inst
---@field lane integer whose results the rows hold
---@field same_operation wavesh.AcrossRow[]
---@field same_bytes wavesh.AcrossRow[]

---Each generation in the wave's own size where it has that, and the wave's own processor among them.
---@param own wavesh.Target
---@return wavesh.Target[]
local function generations(own)
  local list, has_own = {}, false
  for index, model in ipairs(wavesh.generations()) do
    list[index] = common.attempt(wavesh.target, model.name, { wave = own.wave_size }) or model
    has_own = has_own or list[index] == own
  end
  if not has_own then list[#list + 1] = own end
  return list
end

---A row names its targets, and can be folded with another only if its messages do not.
---@param message string
---@param target wavesh.Target
---@return string
local function without_name(message, target)
  local name = target.name:gsub("%p", "%%%0")
  return (message:gsub(" on " .. name, ""):gsub(name, "the target"))
end

---@param wave wavesh.Wave
---@param lane integer
---@param inst wavesh.Inst
---@return wavesh.AcrossRow
local function row_for(wave, lane, inst)
  local written, warning, note
  local _, problem = common.attempt(function()
    local copy <close> = wave:carry(inst)
    warning = inst.legal and wavesh.list.join(inst.warnings, copy:warnings(inst))[1]
    written, note = copy:outcome(inst, lane % copy.lanes), copy:caveat(inst)
  end)
  problem = common.broken_rule(inst) or problem
  return {
    inst = inst,
    opcode = inst.fields.op,
    legal = inst.legal,
    results = written,
    problem = problem and without_name(problem, inst.target),
    warning = warning and without_name(warning.message, inst.target) or nil,
    note = note,
  }
end

---@param wave wavesh.Wave
---@param lane integer
---@param find fun(target: wavesh.Target): wavesh.Inst?, wavesh.Diagnostic?
---@return wavesh.AcrossRow[]
local function tabulate(wave, lane, find)
  return common.fold_targets(generations(wave.target), function(target)
    local inst, why = find(target)
    local row = inst and row_for(wave, lane, inst) or { legal = false, problem = without_name(why.message, target) }
    local code = row.inst and row.inst.text .. row.inst.bytes or ""
    local remarks = (row.problem or "") .. (row.warning or "") .. (row.note or "")
    return row, table.concat({ code, remarks, results.cells(row.results or {}, target) }, "\0")
  end)
end

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param lane? integer
---@return wavesh.Across
return function(wave, inst, lane)
  inst, lane = common.instruction(wave, inst), wave:check_lane(lane or 0)
  local function decode(target)
    local decoded = target:decode(inst.bytes)
    return decoded, not decoded and wavesh.diagnostic.new "not an instruction" or nil
  end
  return {
    inst = inst,
    lane = lane,
    same_operation = tabulate(wave, lane, function(target) return inst:retarget(target) end),
    same_bytes = tabulate(wave, lane, decode),
  }
end
