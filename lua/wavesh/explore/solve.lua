-- wave:solve(inst, wanted): the settings of an instruction's modifiers that give a wanted result.
local common = require "wavesh.explore.common"
local fields = require "wavesh.explore.fields"
local wavesh = require "wavesh"

local MODIFIERS = {
  "op_sel", "op_sel_hi", "neg", "neg_hi", "abs", "omod", "clamp", "bitop3",
  "dst_sel", "dst_unused", "src0_sel", "src1_sel", "src0_neg", "src0_abs", "src0_sext", "src1_neg", "src1_abs",
  "src1_sext", "dpp_ctrl", "bound_ctrl", "cbsz", "abid", "blgp",
}
local MOST_SETTINGS = 1 << 22 -- of one encoding

---@class wavesh.Solution
---@field inst wavesh.Inst
---@field changed integer how many bits of its modifiers differ from the given instruction's
---@field warning? string what misleads in it, such as a modifier that is ignored

---@class wavesh.Solutions
---@field solutions wavesh.Solution[] those without a warning first, then by fewest changes
---@field tried integer legal encodings
---@field fields string[] those that were varied
---@field notes string[] on a result that is approximate or assumed

---@class wavesh.SolveOptions
---@field fields? string[] vary only these
---@field progress? fun(done: integer, total: integer)

---@param bits integer
---@return integer
local function ones_in(bits) return bits == 0 and 0 or 1 + ones_in(bits & bits - 1) end

---@class wavesh.SolveSpace
---@field form wavesh.Inst
---@field varied { field: wavesh.Field, values: wavesh.Values }[]
---@field count integer

---@param form wavesh.Inst
---@param names string[]
---@return wavesh.SolveSpace
local function space_of(form, names)
  local space = { form = form, varied = {}, count = 1 }
  for _, name in ipairs(names) do
    local field = fields.find(form, name)
    if field and field.used ~= 0 then
      local values = fields.within(field.value, field.used)
      if values.count > MOST_SETTINGS // space.count then
        local note = "name the fields to vary, as in --fields op_sel,neg"
        wavesh.fail { status = "limit", message = form.format .. " has too many settings to try", note = note }
      end
      space.varied[#space.varied + 1], space.count = { field = field, values = values }, space.count * values.count
    end
  end
  return space
end

---@param space wavesh.SolveSpace
---@param number integer
---@return wavesh.Solution?
local function candidate(space, number)
  local changes, changed = {}, 0
  for _, each in ipairs(space.varied) do
    local value = each.values.at(number % each.values.count)
    changes[each.field.name], number = value, number // each.values.count
    changed = changed + ones_in(value ~ each.field.value)
  end
  local inst = common.attempt(space.form.with, space.form, changes)
  return inst and inst.legal and { inst = inst, changed = changed } or nil
end

---Whether the wave holds what `goal` does in these registers, in the lanes that were active.
---@param wave wavesh.Wave
---@param goal table<string, wavesh.Bits[]> by register, then by lane from 1
---@return boolean
local function reaches(wave, goal)
  for name, lanes in pairs(goal) do
    for lane, bits in pairs(lanes) do
      local got = wave:get(name, lane - 1)
      if got ~= bits and (type(got) ~= "table" or wavesh.value.hex(got) ~= wavesh.value.hex(bits)) then return false end
    end
  end
  return true
end

---@param wave wavesh.Wave
---@param wanted table<string, wavesh.Bits|wavesh.Bits[]>
---@param writes wavesh.Use[]
---@return table<string, wavesh.Bits[]>
local function goal_of(wave, wanted, writes)
  if type(wanted) ~= "table" then wavesh.fail("say what is wanted by register", "such as { v0 = 5 }") end
  local model <close> = wave:clone()
  local goal, exec = {}, wave:get "exec"
  for name, bits in pairs(wanted) do
    model:set(name, bits)
    goal[name] = {}
    local register = wave.target:register(name)
    local vector = register.vector
    if not wavesh.registers.overlaps_any(register, writes) then
      wavesh.fail("the instruction does not write " .. name)
    end
    if vector and exec == 0 then wavesh.fail "no lane is on in EXEC, so any setting would do" end
    for lane = 0, vector and wave.lanes - 1 or 0 do
      if not vector or exec >> lane & 1 == 1 then goal[name][lane + 1] = model:get(name, lane) end
    end
  end
  return goal
end

---@param wave wavesh.Wave holds the inputs
---@param inst wavesh.Inst|string
---@param wanted table<string, wavesh.Bits|wavesh.Bits[]> by register, as wave:set takes them
---@param options? wavesh.SolveOptions
---@return wavesh.Solutions
return function(wave, inst, wanted, options)
  options = options or {}
  inst = common.instruction(wave, inst)
  wave:outcome(inst) -- refuses what cannot be run again and again
  local goal, spaces, total = goal_of(wave, wanted, wave:footprint(inst).writes), {}, 0
  for _, form in ipairs(options.fields and { fields.having(inst, options.fields) } or fields.forms(inst)) do
    spaces[#spaces + 1] = space_of(form, options.fields or MODIFIERS)
    total = total + spaces[#spaces].count
  end

  local trial <close> = wave:clone()
  local found, varied, seen, tried, done = {}, {}, {}, 0, 0
  for _, space in ipairs(spaces) do
    -- The longer encodings have many more settings, so they are tried only while there is no answer.
    if #found > 0 then break end
    for _, each in ipairs(space.varied) do varied[each.field.name] = true end
    for number = 0, space.count - 1 do
      local solution = candidate(space, number)
      if solution then
        trial:restore(wave)
        local _, problem = common.attempt(trial.exec, trial, solution.inst)
        tried = tried + 1
        if not problem and reaches(trial, goal) and not seen[solution.inst.text] then
          solution.warning = (wave:warnings(solution.inst)[1] or {}).message
          found[#found + 1], seen[solution.inst.text] = solution, true
        end
      end
      if options.progress then options.progress(done + number, total) end
    end
    done = done + space.count
  end
  table.sort(found, function(a, b)
    if (a.warning == nil) ~= (b.warning == nil) then return a.warning == nil end
    if a.changed ~= b.changed then return a.changed < b.changed end
    return a.inst.text < b.inst.text
  end)
  local notes = common.caveats(wave, { inst })
  return { solutions = found, tried = tried, fields = wavesh.list.sorted_keys(varied), notes = notes }
end
