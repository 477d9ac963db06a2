-- Asks the prover whether an answer equals the solution. Its condition admits every input that the exercise does, and
-- perhaps more, so a proof holds, while a counterexample is only a state to try.
local domain = require "features.learn.domain"
local state = require "features.learn.state"
local wavesh = require "wavesh"
local value = wavesh.value

local SECONDS = 3

---@param subject string
---@param intervals learn.Interval[]
---@return string
local function within(subject, intervals)
  local choices = {}
  for index, interval in ipairs(intervals) do
    choices[index] = ("%s >= 0x%x and %s <= 0x%x"):format(subject, interval[1], subject, interval[2])
  end
  return "(" .. table.concat(choices, " or ") .. ")"
end

---@param conditions string[]
---@param input learn.Input
---@param register wavesh.Register
---@param target wavesh.Target
local function add_conditions(conditions, input, register, target)
  local intervals = domain.intervals(input, target)
  if intervals then
    local of = assert(value.type(input[1], target))
    for low = 0, (of.count - 1) * of.width, of.width do
      table.insert(conditions, within(("(%s >> %d & 0x%x)"):format(register.name, low, -1 >> 64 - of.width), intervals))
    end
    if of.count * of.width < register.bits then
      table.insert(conditions, ("%s >> %d == 0"):format(register.name, of.count * of.width))
    end
  elseif input == "mask" then
    table.insert(conditions, register.name .. " ~= 0")
  elseif type(input) == "function" then
    local values = domain.fixed_values(input, register.vector and target.wave_size or 1)
    if not values or register.name == "mode" then return end
    for lane, bits in ipairs(values) do values[lane] = value.extract(bits, 0, register.bits) end
    table.sort(values, math.ult)
    table.insert(conditions, within(register.name, { { values[1], values[#values] } }))
  end
end

---@param exercise learn.Exercise
---@param wave wavesh.Wave with the inputs of a trial
---@return string
local function condition_of(exercise, wave)
  local conditions, target, sets_exec = {}, exercise.target, false
  for _, name in ipairs(wavesh.list.sorted_keys(exercise.inputs)) do
    local input = exercise.inputs[name]
    if input == "buffer" then table.insert(conditions, ("%s == 0x%x"):format(name, wave:get(name, 0))) end
    for _, register in ipairs(domain.registers(target, name)) do
      add_conditions(conditions, input, register, target)
      sets_exec = sets_exec or register.kind == "exec"
    end
  end
  if not sets_exec then table.insert(conditions, ("exec == 0x%x"):format(-1 >> 64 - target.wave_size)) end
  return table.concat(conditions, " and ")
end

---One query for the outputs of each float format, which get its tolerance, and one for the rest and for memory.
---@param exercise learn.Exercise
---@param writes wavesh.Use[] of both sides
---@return table<string, string[]> registers by the type of their elements, which is "" for the rest
local function outputs_by_format(exercise, writes)
  local groups = { [""] = {} }
  for _, name in ipairs(wavesh.list.sorted_keys(exercise.outputs)) do
    local kind = exercise.outputs[name]
    local of = value.type(kind, exercise.target)
    for _, register in ipairs(kind ~= "buffer" and domain.registers(exercise.target, name) or {}) do
      local key = of and of.format and of.count * of.width == register.bits and of.element or ""
      if wavesh.registers.overlaps_any(register, writes) then
        groups[key] = groups[key] or {}
        table.insert(groups[key], register.name)
      end
    end
  end
  return groups
end

---The prover tolerates differences in the format in which the code computes an output, not in the exercise's.
---@param verdict wavesh.Equivalence
---@param element string
---@param target wavesh.Target
---@return boolean
local function tolerates_other_format(verdict, element, target)
  for _, output in ipairs(verdict.outputs) do
    local of = value.type(output.type, target)
    if element ~= "" and of and of.format and of.element ~= element then return true end
  end
  return false
end

---@param start learn.State
---@param buffers table<string, wavesh.Buffer>
---@param run wavesh.LoadedRun
local function put_in_buffer(start, buffers, run)
  for name, buffer in pairs(run.space == "global" and buffers or {}) do
    for index, byte in ipairs(run.bytes) do
      local offset = math.tointeger(tonumber(run.address)) + index - 1 - buffer.address
      local words, word, shift = start.buffers[name], offset // 4 + 1, offset % 4 * 8
      if words[word] then words[word] = words[word] & ~(0xff << shift) | byte << shift end
    end
  end
end

---Inputs that the exercise does not leave to chance stay as they were drawn.
---@param exercise learn.Exercise
---@param verdict wavesh.Equivalence
---@param buffers table<string, wavesh.Buffer>
---@return learn.State
local function state_of(exercise, verdict, buffers)
  local start, example = state.draw(exercise, 1), assert(verdict.counterexample)
  for _, run in ipairs(example.loads) do put_in_buffer(start, buffers, run) end
  local junk = {}
  for _, use in ipairs(wavesh.list.join(verdict.inputs, verdict.uncompared)) do
    if use.kind ~= "exec" and use.name ~= "mode" then
      junk[#junk + 1] = { name = use.name, bits = example.wave:get(use.name) }
    end
  end
  for _, setting in ipairs(start.settings) do
    if setting.is_free then setting.bits = example.wave:get(setting.name) end
  end
  start.settings = wavesh.list.join(junk, start.settings)
  return start
end

---@param exercise learn.Exercise
---@param solution learn.Answer
---@param given learn.Answer
---@return boolean is_proved
---@return learn.State[] suspects
return function(exercise, solution, given)
  if given.code == solution.code then return true, {} end
  local mode = exercise.inputs.mode
  if exercise.run or mode and not (type(mode) == "function" and domain.fixed_values(mode, 1)) then return false, {} end

  local wave, writes, is_proved, suspects = exercise.target:wave(), {}, true, {}
  local buffers = state.load(state.draw(exercise, 1), wave)
  for _, inst in ipairs(wavesh.list.join(solution.insts, given.insts)) do
    wavesh.list.extend(writes, wave:footprint(inst).writes)
  end
  local groups, where = outputs_by_format(exercise, writes), condition_of(exercise, wave)
  for _, element in ipairs(wavesh.list.sorted_keys(groups)) do
    local has_floats = element ~= ""
    local was_asked, verdict = pcall(wave.equiv, wave, solution.insts, given.insts, {
      outputs = groups[element], effects_only = not groups[element][1], where = where, time_limit = SECONDS,
      ignore_nan = has_floats, ignore_zero_sign = has_floats, ulps = has_floats and exercise.ulps or nil,
    })
    if not was_asked and wavesh.diagnostic.from(verdict).status == "interrupted" then error(verdict) end
    local holds = was_asked and verdict.verdict == "proved"
    is_proved = is_proved and holds and not tolerates_other_format(verdict, element, exercise.target)
    if was_asked and verdict.counterexample then table.insert(suspects, state_of(exercise, verdict, buffers)) end
  end
  return is_proved, suspects
end
