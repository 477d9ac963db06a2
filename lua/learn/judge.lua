-- Judges an answer by running it beside the exercise's solution on the same seeded inputs. So any right answer
-- passes, and a wrong one is shown an input where it fails.
local wavesh = require "wavesh"
local value = wavesh.value

local judge = {}

local TRIALS, STEP_LIMIT, BUFFER_DWORDS = 24, 100000, 64
local INTEGER_EDGES = { 0, 1, -1, 2 }

---@alias learn.Random fun(least: integer, most: integer): integer
---@alias learn.Input string|fun(random: learn.Random, lane: integer): integer a type, "mask", "buffer", or its bits

---One value that a run gave.
---@class learn.Outcome
---@field name string "v0[3]"
---@field bits integer
---@field type string
---@field lane? integer

---@class learn.Verdict
---@field passed boolean
---@field reason? string
---@field note? string
---@field trial? integer the inputs on which it failed

---Floats are small multiples of a quarter, whose sums are exact in any order.
---@param of wavesh.Type
---@param random learn.Random
---@return integer
local function random_element(of, random)
  if of.format and of.width >= 16 then return of.format:to_bits(random(-16, 16) / 4) end
  local bits = random(0, 7) == 0 and INTEGER_EDGES[random(1, #INTEGER_EDGES)] or random(0, 0xffffffff)
  bits = value.extract(bits, 0, of.width)
  local number = of.format and of.format:to_number(bits) or 0
  return number - number == 0 and bits or random_element(of, random)
end

---@param input learn.Input
---@param random learn.Random
---@param lane integer
---@param register wavesh.Register
---@param target wavesh.Target
---@return integer
local function random_bits(input, random, lane, register, target)
  if type(input) == "function" then return input(random, lane) end
  if input == "mask" then
    return value.extract(random(1, 0xffffffff) | random(0, 0xffffffff) << 32, 0, register.bits)
  end
  local of, bits = value.type(input, target) or wavesh.fail(("there is no type '%s'"):format(input)), 0
  for index = 0, of.count - 1 do bits = bits | random_element(of, random) << index * of.width end
  return bits
end

---@param target wavesh.Target
---@param name string
---@return wavesh.Register[] registers those of a tuple, or a pair as one
local function registers_of(target, name)
  local register, registers = assert(target:register(name)), {}
  if register.dwords <= 2 then return { register } end
  for index = 1, register.dwords do
    registers[index] = target:register(name:match "^%a+" .. register.index + index - 1)
  end
  return registers
end

---Gives a wave the inputs of a trial. The outputs start with junk, so that an answer cannot rely on zeros.
---@param wave wavesh.Wave
---@param exercise learn.Exercise
---@param trial integer
---@return table<string, wavesh.Buffer> buffers by the registers that point at them
function judge.set_up(wave, exercise, trial)
  local random, buffers, inputs = wavesh.random(trial), {}, {}
  for name, type_name in pairs(exercise.outputs or {}) do inputs[name] = type_name ~= "mask" and type_name or nil end
  for name, input in pairs(exercise.inputs or {}) do inputs[name] = input end
  for _, name in ipairs(wavesh.text.sorted_keys(inputs)) do
    if inputs[name] == "buffer" then
      local words = {}
      for index = 1, BUFFER_DWORDS do words[index] = string.pack("<I4", random(0, 999)) end
      buffers[name] = wave:buffer(table.concat(words), "x")
      wave:set(name, buffers[name].address)
    end
    for _, register in ipairs(buffers[name] and {} or registers_of(wave.target, name)) do
      local lanes = {}
      for lane = 0, register.vector and wave.lanes - 1 or 0 do
        lanes[lane + 1] = random_bits(inputs[name], random, lane, register, wave.target)
      end
      wave:set(register.name, register.vector and lanes or lanes[1])
    end
  end
  return buffers
end

---@param exercise learn.Exercise
---@param code string
---@param trial integer
---@return learn.Outcome[] outcomes, wavesh.Finding[] findings
local function run_on_wave(exercise, code, trial)
  local wave, outcomes = exercise.target:wave(), {}
  local monitor = wave:monitor { checks = true }
  local buffers = judge.set_up(wave, exercise, trial)
  wave:run(code, { steps = STEP_LIMIT })
  for _, name in ipairs(wavesh.text.sorted_keys(exercise.outputs)) do
    local type_name = exercise.outputs[name]
    for index = 0, buffers[name] and BUFFER_DWORDS - 1 or -1 do
      local bits = string.unpack("<I4", buffers[name]:bytes(4 * index, 4))
      outcomes[#outcomes + 1] = { name = ("x[%d]"):format(index), bits = bits, type = "u32" }
    end
    for _, register in ipairs(buffers[name] and {} or registers_of(wave.target, name)) do
      for index, bits in ipairs(register.vector and wave:get(register.name) or { wave:get(register.name) }) do
        local lane = register.vector and index - 1 or nil
        local label = lane and ("%s[%d]"):format(register.name, lane) or register.name
        outcomes[#outcomes + 1] = { name = label, bits = bits, type = type_name, lane = lane }
      end
    end
  end
  return outcomes, monitor:findings()
end

---@param bits integer
---@param type_name learn.Input
---@param target wavesh.Target
---@return string
local function describe(bits, type_name, target)
  local is_typed = type(type_name) == "string" and not type_name:find "^b%d" and value.type(type_name, target)
  return is_typed and value.text(type_name, bits, target) or value.hex(bits)
end

---Floats are compared as numbers, so the sign of a zero does not count.
---@param got learn.Outcome
---@param want learn.Outcome
---@param target wavesh.Target
---@return boolean
local function agree(got, want, target)
  local of = value.type(want.type, target)
  if got.bits == want.bits or not (of and of.format) then return got.bits == want.bits end
  local numbers = value.unpack(of.name, got.bits, target)
  for index, number in ipairs(value.unpack(of.name, want.bits, target)) do
    if number ~= numbers[index] then return false end
  end
  return got.bits >> of.width * of.count == want.bits >> of.width * of.count
end

---@param exercise learn.Exercise
---@param trial integer
---@param lane? integer
---@return string? note the inputs as that lane has them
local function describe_inputs(exercise, trial, lane)
  local wave, parts = exercise.target:wave(), {}
  judge.set_up(wave, exercise, trial)
  for _, name in ipairs(wavesh.text.sorted_keys(exercise.inputs or {})) do
    local register, input = assert(wave.target:register(name)), exercise.inputs[name]
    if register.dwords <= 2 and input ~= "buffer" and (lane or not register.vector) then
      local label = register.vector and ("%s[%d]"):format(name, lane) or name
      parts[#parts + 1] = label .. " = " .. describe(wave:get(name, lane), input, wave.target)
    end
  end
  return parts[1] and "the input was " .. table.concat(parts, ", ")
end

---An answer is instructions and labels, or machine code. With no directive, it can read no file.
---@param exercise learn.Exercise
---@param source string
---@return string code
local function assemble(exercise, source)
  local hex = wavesh.hex(source)
  if hex and hex.bytes ~= "" and not hex.from_listing and not exercise.run then return hex.bytes end
  if exercise.in_hex then wavesh.fail("this answer must be machine code, in hex", "type answer and its digits") end
  local directive = source:gsub("%f[%w_.]%.L", ""):match "%f[%w_.]%.%a+"
  if directive then wavesh.fail(("an answer has no directives, such as %s"):format(directive)) end
  return (exercise.target:assemble(source, { file = "answer" }))
end

---@param exercise learn.Exercise
---@param code string
local function check_size(exercise, code)
  local count, offset = 0, 0
  while offset < #code do
    local inst = assert(exercise.target:decode(code, offset))
    if not inst.legal then error(inst.warnings[1]) end
    count, offset = count + 1, offset + #inst.bytes
  end
  if count == 0 then wavesh.fail "the answer has no instruction" end
  if count > (exercise.most_instructions or count) then
    wavesh.fail(("the answer has %d instructions, and may have %d"):format(count, exercise.most_instructions))
  end
  if #code > (exercise.most_bytes or #code) then
    wavesh.fail(("the answer takes %d bytes, and may take %d"):format(#code, exercise.most_bytes))
  end
end

---@param exercise learn.Exercise
---@param source string
---@return fun(trial: integer): learn.Outcome[], wavesh.Finding[]
local function runner(exercise, source)
  local code = assemble(exercise, source)
  check_size(exercise, code)
  return function(trial)
    if exercise.run then return exercise.run(source, wavesh.random(trial)) end
    return run_on_wave(exercise, code, trial)
  end
end

---@param exercise learn.Exercise
---@param answer fun(trial: integer): learn.Outcome[], wavesh.Finding[]
---@param wanted learn.Outcome[]
---@param trial integer
local function compare(exercise, answer, wanted, trial)
  local outcomes, findings = answer(trial)
  for index, want in ipairs(wanted) do
    local got, target = outcomes[index], exercise.target
    if not agree(got, want, target) then
      local got_text, want_text = describe(got.bits, want.type, target), describe(want.bits, want.type, target)
      if got_text == want_text then got_text, want_text = value.hex(got.bits), value.hex(want.bits) end
      wavesh.fail(("%s is %s, and should be %s"):format(want.name, got_text, want_text),
        describe_inputs(exercise, trial, want.lane))
    end
  end
  local finding = findings and findings[1]
  if finding then wavesh.fail("the values are right here, but not on a GPU: " .. finding.message, finding.fix) end
end

---@param why any
---@param trial? integer
---@return learn.Verdict
local function rejection(why, trial)
  why = wavesh.diagnostic.from(why)
  if why.status == "interrupted" then error(why) end
  return { passed = false, reason = why.message, note = why.note, trial = trial }
end

---A fault in the exercise's own solution is raised, not held against the answer.
---@param exercise learn.Exercise
---@param source string
---@return learn.Verdict
function judge.answer(exercise, source)
  local solution = runner(exercise, exercise.solution)
  local assembled, answer = pcall(runner, exercise, source)
  if not assembled then return rejection(answer) end
  for trial = 1, TRIALS do
    local agreed, why = pcall(compare, exercise, answer, solution(trial), trial)
    if not agreed then return rejection(why, trial) end
  end
  return { passed = true }
end

return judge
