-- wave:solve(inst, wanted): the settings of an instruction's modifiers that give a wanted result.
local common = require "wavesh.explore.common"
local fields = require "wavesh.explore.fields"
local passes = require "wavesh.explore.passes"
local values = require "wavesh.explore.values"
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
---@field jobs? integer threads; all cores unless given
---@field progress? fun(done: integer, total: integer)

---@class wavesh.SolveSpace
---@field form wavesh.Inst
---@field axes wavesh.Axis[]
---@field count integer

---@param form wavesh.Inst
---@param names string[] the first changes fastest
---@return wavesh.SolveSpace
local function space_of(form, names)
  local space = { form = form, axes = {}, count = 1 }
  for _, name in ipairs(names) do
    local field = fields.find(form, name)
    if field and field.used ~= 0 then
      local settings = values.within(field.value, field.used)
      if settings.count > MOST_SETTINGS // space.count then
        local note = "name the fields to vary, as in --fields op_sel,neg"
        local message = ("%s has too many settings to try: the limit is %d"):format(form.format, MOST_SETTINGS)
        wavesh.fail { status = "limit", message = message, note = note }
      end
      table.insert(space.axes, 1, { name = field.name, kind = "field", values = settings })
      space.count = space.count * settings.count
    end
  end
  return space
end

---@param space wavesh.SolveSpace
---@param plan wavesh.SweepPlan
---@param row integer
---@return integer
local function bits_changed(space, plan, row)
  local changed, rest = 0, row - 1
  for index = #space.axes, 1, -1 do
    local settings = space.axes[index].values
    changed = changed + values.ones_in(plan:value(index, rest % settings.count + 1) ~ settings.first)
    rest = rest // settings.count
  end
  return changed
end

---@param wave wavesh.Wave
---@param wanted table<string, wavesh.Bits|wavesh.Bits[]>
---@param writes wavesh.Use[]
---@return wavesh.Wave goal
local function goal_of(wave, wanted, writes)
  if type(wanted) ~= "table" then wavesh.fail("say what is wanted by register", "such as { v0 = 5 }") end
  local goal = wave:clone()
  for name, bits in pairs(wanted) do
    goal:set(name, bits)
    local register = assert(wave.target:register(name))
    if not wavesh.registers.overlaps_any(register, writes) then
      wavesh.fail("the instruction does not write " .. name)
    end
    if register.vector and wave:get "exec" == 0 then wavesh.fail "no lane is on in EXEC, so any setting would do" end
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
  local goal <close> = goal_of(wave, wanted, wave:footprint(inst).writes)
  local spaces, total = {}, 0
  for _, form in ipairs(options.fields and { fields.having(inst, options.fields) } or fields.forms(inst)) do
    spaces[#spaces + 1] = space_of(form, options.fields or MODIFIERS)
    total = total + spaces[#spaces].count
  end

  local found, varied, seen, tried, done = {}, {}, {}, 0, 0
  local function progress(more) return options.progress and options.progress(done + more, total) end
  for _, space in ipairs(spaces) do
    -- The longer encodings have many more settings, so they are tried only while there is no answer.
    if #found > 0 then break end
    for _, axis in ipairs(space.axes) do varied[axis.name] = true end
    local versions = { { code = { space.form } } }
    local plan = wave:plan_sweep { axes = space.axes, versions = versions, results = wavesh.list.sorted_keys(wanted) }
    local pass = passes.run(plan, plan.solve, { jobs = options.jobs, progress = progress }, goal)
    if pass.done < pass.total then wavesh.fail { status = "interrupted", message = "interrupted" } end
    for _, row in ipairs(pass.rows) do
      if not seen[row.inst.text] then
        local warning = (wave:warnings(row.inst)[1] or {}).message
        found[#found + 1] = { inst = row.inst, changed = bits_changed(space, plan, row.number), warning = warning }
        seen[row.inst.text] = true
      end
    end
    tried, done = tried + pass.kept, done + space.count
  end
  table.sort(found, function(a, b)
    if (a.warning == nil) ~= (b.warning == nil) then return a.warning == nil end
    if a.changed ~= b.changed then return a.changed < b.changed end
    return a.inst.text < b.inst.text
  end)
  local notes = common.caveats(wave, { inst })
  return { solutions = found, tried = tried, fields = wavesh.list.sorted_keys(varied), notes = notes }
end
