-- One run of some code on an exercise's seeded inputs.
local wavesh = require "wavesh"
local value = wavesh.value

local trial = { COUNT = 24, STEP_LIMIT = 100000, BUFFER_DWORDS = 64 }

-- The first trials have integers that a person can add up.
local PLAIN_TRIALS, LARGEST_PLAIN = 3, 20
local JUNK_REGISTERS = 64 -- of each kind
local INTEGER_EDGES = { 0, 1, -1, 2 }

---@alias learn.Random fun(least: integer, most: integer): integer
---@alias learn.Input string|fun(random: learn.Random, lane: integer): integer a type, "mask", "buffer", or its bits

---One value that a run gave.
---@class learn.Outcome
---@field name string "v0[3]"
---@field bits integer
---@field type string
---@field lane? integer

---@param random learn.Random
---@param width integer
---@return integer
local function any_bits(random, width)
  return value.extract(random(0, 0xffffffff) << 32 | random(0, 0xffffffff), 0, width)
end

---Floats are small multiples of a quarter, whose sums are exact in any order.
---@param of wavesh.Type
---@param random learn.Random
---@param plain boolean
---@return integer
local function random_element(of, random, plain)
  if of.format and of.width >= 16 then return of.format:to_bits(random(-16, 16) / 4) end
  local bits = plain and not of.format and random(1, LARGEST_PLAIN)
    or random(0, 7) == 0 and INTEGER_EDGES[random(1, #INTEGER_EDGES)] or any_bits(random, of.width)
  bits = value.extract(bits, 0, of.width)
  local number = of.format and of.format:to_number(bits) or 0
  return number - number == 0 and bits or random_element(of, random, plain)
end

---@param input learn.Input
---@param register wavesh.Register
---@param target wavesh.Target
---@param random learn.Random
---@param plain boolean
---@return fun(lane: integer): integer
local function source_of(input, register, target, random, plain)
  if type(input) == "function" then return function(lane) return input(random, lane) end end
  if input == "mask" then return function() return any_bits(random, register.bits) | 1 << random(0, 31) end end
  local of = value.type(input, target)
  return function()
    local bits = 0
    for index = 0, of.count - 1 do bits = bits | random_element(of, random, plain) << index * of.width end
    return bits
  end
end

---@param target wavesh.Target
---@param name string
---@return wavesh.Register[] registers those of a tuple, or a pair as one
local function registers_of(target, name) return wavesh.registers.split(assert(target:register(name)), nil, target) end

---@param wave wavesh.Wave
---@param random learn.Random
---@return wavesh.Buffer
local function random_buffer(wave, random)
  local words = {}
  for index = 1, trial.BUFFER_DWORDS do words[index] = string.pack("<I4", random(0, 999)) end
  return wave:buffer(table.concat(words), "x")
end

---@param wave wavesh.Wave
---@param random learn.Random
local function fill_with_junk(wave, random)
  for index = 0, JUNK_REGISTERS - 1 do
    wave:set("v" .. index, any_bits(random, 32))
    wave:set("s" .. index, any_bits(random, 32))
  end
  wave:set("vcc", any_bits(random, wave.lanes))
end

---Gives a wave the inputs of a trial. The outputs start with junk, so that an answer cannot rely on zeros. In the last
---trial the other registers do too; in all of them, that would bury the inputs at the prompt.
---@param wave wavesh.Wave
---@param exercise learn.Exercise
---@param number integer
---@return table<string, wavesh.Buffer> buffers by the registers that point at them
function trial.set_up(wave, exercise, number)
  local random, buffers, inputs = wavesh.random(number), {}, {}
  if number == trial.COUNT then fill_with_junk(wave, random) end
  for name, type_name in pairs(exercise.outputs or {}) do inputs[name] = type_name ~= "mask" and type_name or nil end
  for name, input in pairs(exercise.inputs or {}) do inputs[name] = input end
  for _, name in ipairs(wavesh.list.sorted_keys(inputs)) do
    if inputs[name] == "buffer" then
      buffers[name] = random_buffer(wave, random)
      wave:set(name, buffers[name].address)
    else
      for _, register in ipairs(registers_of(wave.target, name)) do
        local draw = source_of(inputs[name], register, wave.target, random, number <= PLAIN_TRIALS)
        for lane = 0, register.vector and wave.lanes - 1 or 0 do wave:set(register.name, draw(lane), lane) end
      end
    end
  end
  return buffers
end

---@param buffer wavesh.Buffer
---@param outcomes learn.Outcome[]
local function add_elements(buffer, outcomes)
  for index = 0, trial.BUFFER_DWORDS - 1 do
    local bits = string.unpack("<I4", buffer:bytes(4 * index, 4))
    outcomes[#outcomes + 1] = { name = ("x[%d]"):format(index), bits = bits, type = "u32" }
  end
end

---@param wave wavesh.Wave
---@param register wavesh.Register
---@param type_name string
---@param outcomes learn.Outcome[]
local function add_lanes(wave, register, type_name, outcomes)
  for lane = 0, register.vector and wave.lanes - 1 or 0 do
    outcomes[#outcomes + 1] = {
      name = register.vector and ("%s[%d]"):format(register.name, lane) or register.name,
      bits = wave:get(register.name, lane),
      type = type_name,
      lane = register.vector and lane or nil,
    }
  end
end

---Reads the outputs as the next instruction would, so that the checks tell of a load that has not been waited for.
---@param wave wavesh.Wave
---@param monitor wavesh.Monitor
---@param names string[]
---@return wavesh.Finding[] findings the run's faults, and those waits
local function findings_after_use(wave, monitor, names)
  local findings, of_run = {}, #monitor:findings()
  for _, name in ipairs(names) do
    local file, index = name:match "^([vs])%[?(%d+)"
    if file then pcall(wave.exec, wave, ("%s_mov_b32 %s%d, %s%d"):format(file, file, index, file, index)) end
  end
  for index, finding in ipairs(monitor:findings()) do
    local matters = finding.severity == "fault" and (index <= of_run or finding.kind == "wait")
    if matters then findings[#findings + 1] = finding end
  end
  return findings
end

---@param exercise learn.Exercise
---@param answer learn.Answer
---@param number integer
---@return learn.Outcome[] outcomes, wavesh.Finding[]? findings
function trial.run(exercise, answer, number)
  if exercise.run then return exercise.run(table.concat(answer.lines, "\n"), wavesh.random(number)) end
  local wave, outcomes, names = exercise.target:wave(), {}, wavesh.list.sorted_keys(exercise.outputs)
  local monitor = wave:monitor { checks = true }
  local buffers = trial.set_up(wave, exercise, number)
  wave:run(answer.code, { steps = trial.STEP_LIMIT })
  for _, name in ipairs(names) do
    if buffers[name] then add_elements(buffers[name], outcomes) end
    for _, register in ipairs(buffers[name] and {} or registers_of(wave.target, name)) do
      add_lanes(wave, register, exercise.outputs[name], outcomes)
    end
  end
  return outcomes, findings_after_use(wave, monitor, names)
end

return trial
