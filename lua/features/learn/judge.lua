-- Judges an answer against the exercise's solution. Runs come first, as they also check waits and hazards, and their
-- plain numbers make a fault easy to see. Then the prover has its turn, and if it cannot decide, a longer search.
local answer = require "features.learn.answer"
local causes = require "features.learn.causes"
local prove = require "features.learn.proof"
local state = require "features.learn.state"
local trial = require "features.learn.trial"
local wavesh = require "wavesh"

local judge = {}

local FIRST_TRIALS, ALL_TRIALS = 24, 240

---@class learn.Verdict
---@field passed boolean
---@field ground? "proof"|"search"|"cases" of a pass; only the fixed cases are tried where the solution is not at hand
---@field judged? string[] the instructions that the answer was read as
---@field reason? string
---@field note? string
---@field line? integer of the answer, where it does not assemble

---@class learn.Hearing
---@field exercise learn.Exercise
---@field given learn.Answer
---@field solution? learn.Answer
---@field start? learn.State while the answer is on trial; an error at any other time is not its fault

---@param self learn.Hearing
---@param got integer
---@param want learn.Outcome
---@param findings wavesh.Finding[]
local function fail_on_value(self, got, want, findings)
  local exercise, start = self.exercise, assert(self.start)
  local got_text = causes.value_text(got, want.type, exercise.target)
  local want_text = causes.value_text(want.bits, want.type, exercise.target)
  if got_text == want_text then got_text, want_text = wavesh.value.hex(got), wavesh.value.hex(want.bits) end
  local notes = { (causes.note(exercise, { self.given, self.solution }, start, want)) }
  if start.has_junk and not exercise.run then notes[#notes + 1] = "the other registers started with junk" end
  for _, finding in ipairs(findings) do
    -- A missing wait or barrier explains a wrong value; a read of what nothing wrote seldom does.
    if finding.kind ~= "unwritten" then
      notes[#notes + 1] = finding.message .. "; " .. finding.fix
      break
    end
  end
  wavesh.fail(("%s is %s, and should be %s"):format(want.name, got_text, want_text),
    notes[1] and table.concat(notes, "; and "))
end

---@param self learn.Hearing
---@param start learn.State
---@param wanted? learn.Outcome[] otherwise those of the solution
local function try(self, start, wanted)
  local exercise = self.exercise
  wanted = wanted or trial.run(exercise, assert(self.solution), start)
  self.start = start
  local outcomes, findings = trial.run(exercise, self.given, start, true)
  local got = {}
  for _, outcome in ipairs(outcomes) do got[outcome.name] = outcome.bits end
  for _, want in ipairs(wanted) do
    local bits = got[want.name]
    if not trial.agrees(exercise, bits, want) then fail_on_value(self, bits, want, findings or {}) end
  end
  local finding = findings and findings[1]
  if finding then wavesh.fail("the values are right here, but not on a GPU: " .. finding.message, finding.fix) end
  self.start = nil
end

---@param insts wavesh.Inst[]
---@return integer[]
local function constants_of(insts)
  local constants = {}
  for _, inst in ipairs(insts) do
    for _, operand in ipairs(inst.operands) do
      if operand.value then wavesh.list.add_once(constants, operand.value) end
    end
  end
  return constants
end

---Raises why the answer is wrong.
---@param self learn.Hearing
---@return "proof"|"search"|"cases"
local function hear(self)
  local exercise, solution = self.exercise, self.solution
  local constants = constants_of(wavesh.list.join(self.given.insts, solution and solution.insts or {}))
  local function search(first, last)
    for number = first, last do try(self, state.draw(exercise, number, constants), not solution and {} or nil) end
  end
  search(1, state.PLAIN_COUNT)
  for _, case in ipairs(exercise.cases or {}) do
    try(self, state.of_case(exercise, case), not solution and trial.expected(exercise, case) or nil)
  end
  if not solution then return "cases" end
  search(state.PLAIN_COUNT + 1, FIRST_TRIALS)
  local is_proved, suspects = prove(exercise, solution, self.given)
  if is_proved then return "proof" end
  for _, suspect in ipairs(suspects) do try(self, suspect) end
  if not exercise.run then search(FIRST_TRIALS + 1, ALL_TRIALS) end
  return "search"
end

---@param why any
---@param judged? string[]
---@return learn.Verdict
local function rejection(why, judged)
  why = wavesh.diagnostic.from(why)
  if why.status == "interrupted" then error(why) end
  return { passed = false, judged = judged, reason = why.message, note = why.note, line = why.line }
end

---A fault in the exercise's own solution is raised, not held against the answer.
---@param exercise learn.Exercise
---@param source string
---@return learn.Verdict verdict
---@return learn.State? start from which a run went wrong
function judge.answer(exercise, source)
  local solution = exercise.solution and answer.read(exercise, exercise.solution) or nil
  local was_read, given = pcall(answer.read, exercise, source)
  if not was_read then return rejection(given) end
  local fits, misfit = pcall(answer.check_form, exercise, given)
  if not fits then return rejection(misfit, given.lines) end
  local hearing = { exercise = exercise, given = given, solution = solution }
  local passed, outcome = pcall(hear, hearing)
  if passed then return { passed = true, ground = outcome, judged = given.lines } end
  if not hearing.start then error(outcome) end
  return rejection(outcome, given.lines), hearing.start
end

return judge
