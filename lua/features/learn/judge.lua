-- Judges an answer by running it beside the exercise's solution on the same seeded inputs. So any right answer
-- passes, and a wrong one is shown an input where it fails.
local answer = require "features.learn.answer"
local trial = require "features.learn.trial"
local wavesh = require "wavesh"
local value = wavesh.value

local judge = {}

---@class learn.Verdict
---@field passed boolean
---@field judged? string[] the instructions that the answer was read as
---@field reason? string
---@field note? string
---@field line? integer of the answer, where it does not assemble
---@field trial? integer the inputs on which it failed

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
---@param number integer of the trial
---@param lane? integer
---@return string? note the inputs as that lane has them
local function describe_inputs(exercise, number, lane)
  local wave, parts = exercise.target:wave(), {}
  trial.set_up(wave, exercise, number)
  for _, name in ipairs(wavesh.list.sorted_keys(exercise.inputs or {})) do
    local register, input = assert(wave.target:register(name)), exercise.inputs[name]
    if register.dwords <= 2 and input ~= "buffer" and (lane or not register.vector) then
      local label = register.vector and ("%s[%d]"):format(name, lane) or name
      parts[#parts + 1] = label .. " = " .. describe(wave:get(name, lane), input, wave.target)
    end
  end
  return parts[1] and "the input was " .. table.concat(parts, ", ") or nil
end

---@param exercise learn.Exercise
---@param given learn.Answer
---@param wanted learn.Outcome[]
---@param number integer of the trial
local function compare(exercise, given, wanted, number)
  local outcomes, findings = trial.run(exercise, given, number)
  local finding, target = findings and findings[1], exercise.target
  local cause -- a missing wait or barrier explains a wrong value; a read of what nothing wrote seldom does
  for _, each in ipairs(findings or {}) do cause = cause or each.kind ~= "unwritten" and each or nil end
  for index, want in ipairs(wanted) do
    local got = outcomes[index]
    if not agree(got, want, target) then
      local got_text, want_text = describe(got.bits, want.type, target), describe(want.bits, want.type, target)
      if got_text == want_text then got_text, want_text = value.hex(got.bits), value.hex(want.bits) end
      local notes = { describe_inputs(exercise, number, want.lane) }
      notes[#notes + 1] = number == trial.COUNT and not exercise.run and "the other registers started with junk" or nil
      notes[#notes + 1] = cause and cause.message .. "; " .. cause.fix
      wavesh.fail(("%s is %s, and should be %s"):format(want.name, got_text, want_text),
        notes[1] and table.concat(notes, "; and "))
    end
  end
  if finding then wavesh.fail("the values are right here, but not on a GPU: " .. finding.message, finding.fix) end
end

---@param why any
---@param verdict table what is known besides
---@return learn.Verdict
local function rejection(why, verdict)
  why = wavesh.diagnostic.from(why)
  if why.status == "interrupted" then error(why) end
  verdict.passed, verdict.reason, verdict.note, verdict.line = false, why.message, why.note, why.line
  return verdict
end

---A fault in the exercise's own solution is raised, not held against the answer.
---@param exercise learn.Exercise
---@param source string
---@return learn.Verdict
function judge.answer(exercise, source)
  local solution = answer.read(exercise, exercise.solution)
  local read, given = pcall(answer.read, exercise, source)
  if not read then return rejection(given, {}) end
  local fits, misfit = pcall(answer.check_form, exercise, given)
  if not fits then return rejection(misfit, { judged = given.lines }) end
  for number = 1, trial.COUNT do
    local agreed, why = pcall(compare, exercise, given, trial.run(exercise, solution, number), number)
    if not agreed then return rejection(why, { judged = given.lines, trial = number }) end
  end
  return { passed = true, judged = given.lines }
end

return judge
