-- One run of some code from a state, and whether two runs agree.
local domain = require "features.learn.domain"
local state = require "features.learn.state"
local wavesh = require "wavesh"
local value = wavesh.value

local trial = { STEP_LIMIT = 100000 }

---One value that a run gave.
---@class learn.Outcome
---@field name string "v0[3]"
---@field bits integer
---@field type string
---@field lane? integer
---@field note? string on the inputs that it comes from, where the exercise has its own `run`

---@alias learn.Reader fun(name: string, register: string, lane: integer): integer? a buffer's `lane` is an index

---The outputs in a fixed order, less those for which `read` has nothing.
---@param exercise learn.Exercise
---@param read learn.Reader
---@return learn.Outcome[]
local function outcomes_of(exercise, read)
  local outcomes = {}
  local function add(outcome) outcomes[#outcomes + 1] = outcome.bits and outcome or nil end
  for _, name in ipairs(wavesh.list.sorted_keys(exercise.outputs)) do
    local kind = exercise.outputs[name]
    for index = 0, kind == "buffer" and state.BUFFER_DWORDS - 1 or -1 do
      add { name = ("x[%d]"):format(index), bits = read(name, name, index), type = "u32" }
    end
    for _, register in ipairs(kind ~= "buffer" and domain.registers(exercise.target, name) or {}) do
      if not register.vector then add { name = register.name, bits = read(name, register.name, 0), type = kind } end
      for lane = 0, register.vector and exercise.target.wave_size - 1 or -1 do
        local label = ("%s[%d]"):format(register.name, lane)
        add { name = label, bits = read(name, register.name, lane), type = kind, lane = lane }
      end
    end
  end
  return outcomes
end

---What a fixed case says that the outputs are.
---@param exercise learn.Exercise
---@param case learn.Case
---@return learn.Outcome[]
function trial.expected(exercise, case)
  return outcomes_of(exercise, function(name, _, lane)
    local given, kind = (case.outputs or {})[name], exercise.outputs[name]
    if given and kind == "buffer" then return given[lane + 1] end
    return given and state.given_bits(given, kind, lane, exercise.target)
  end)
end

---Reads the outputs as the next instruction would, so that the checks tell of a load that has not been waited for.
---@param wave wavesh.Wave
---@param monitor wavesh.Monitor
---@param names string[]
---@return wavesh.Finding[] findings the run's, with its advice, since lessons teach the manuals; and those waits
local function findings_after_use(wave, monitor, names)
  local findings, of_run = {}, #monitor:findings()
  for _, name in ipairs(names) do
    local file, index = name:match "^([vs])%[?(%d+)"
    if file then pcall(wave.exec, wave, ("%s_mov_b32 %s%d, %s%d"):format(file, file, index, file, index)) end
  end
  for index, finding in ipairs(monitor:findings()) do
    if index <= of_run or finding.kind == "wait" then findings[#findings + 1] = finding end
  end
  return findings
end

---@param exercise learn.Exercise
---@param answer learn.Answer
---@param start learn.State
---@param is_checked? boolean
---@return learn.Outcome[] outcomes, wavesh.Finding[]? findings
function trial.run(exercise, answer, start, is_checked)
  if exercise.run then return exercise.run(table.concat(answer.lines, "\n"), wavesh.random(start.seed)) end
  local wave <close> = exercise.target:wave()
  local monitor <close> = is_checked and wave:monitor { checks = true } or nil
  local buffers = state.load(start, wave)
  wave:run(answer.code, { steps = trial.STEP_LIMIT })
  local outcomes = outcomes_of(exercise, function(name, register, lane)
    if buffers[name] then return (("<I4"):unpack(buffers[name]:bytes(4 * lane, 4))) end
    return wave:get(register, lane) --[[@as integer]]
  end)
  return outcomes, monitor and findings_after_use(wave, monitor, wavesh.list.sorted_keys(exercise.outputs))
end

---@param of wavesh.Type
---@param a integer
---@param b integer
---@param ulps integer
---@return boolean
local function floats_agree(of, a, b, ulps)
  local x, y = of.format:to_number(a), of.format:to_number(b)
  if x == y or x ~= x and y ~= y then return true end
  if x - x ~= 0 or y - y ~= 0 then return false end
  local sign = 1 << of.width - 1
  local size_a, size_b = a & sign - 1, b & sign - 1
  if (a ~ b) & sign == 0 then return math.abs(size_a - size_b) <= ulps end
  return size_a <= ulps and size_b <= ulps - size_a
end

---Floats are compared as numbers, so the sign of a zero and the payload of a NaN do not count.
---@param exercise learn.Exercise
---@param got integer
---@param want learn.Outcome
---@return boolean
function trial.agrees(exercise, got, want)
  local of = got ~= want.bits and value.type(want.type, exercise.target)
  if not (of and of.format) then return got == want.bits end
  for low = 0, (of.count - 1) * of.width, of.width do
    local a, b = value.extract(got, low, of.width), value.extract(want.bits, low, of.width)
    if not floats_agree(of, a, b, exercise.ulps or 0) then return false end
  end
  return got >> of.width * of.count == want.bits >> of.width * of.count
end

return trial
