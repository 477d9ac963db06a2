-- The verdict on two versions of one function.
local body = require "wavesh.equiv.body"
local common = require "wavesh.explore.common"
local questions = require "wavesh.equiv.questions"
local wavesh = require "wavesh"

local pair = {}

---@class wavesh.equiv.Pair
---@field name string
---@field old? wavesh.equiv.Function
---@field new? wavesh.equiv.Function
---@field sides [string, string] what to call the two
---@field target? wavesh.Target
---@field problem? string why they cannot be compared
---@field commands [string, string] llc's options for each
---@field file? string
---@field checks? string the prefixes of a test

---@class wavesh.FunctionVerdict
---@field name string
---@field verdict "proved"|"refuted"|"unknown"
---@field target? string
---@field file? string
---@field checks? string the prefixes of a test
---@field reason? string why it is unknown
---@field method? string what settled it
---@field tolerated? string[] the differences between floats that the options allow
---@field identical? boolean the two have the same bytes
---@field compared? string[] the registers, beside the stores
---@field compared_by? "signature"|"default"|"option"|"kernel"|"excerpt" what chose them
---@field where? string what the calling convention promises
---@field aligned_loads? boolean scalar loads were taken to be aligned
---@field mode? string MODE in hex, where the function starts with another than the default; "any" with `every_mode`
---@field counterexample? wavesh.Counterexample without its wave
---@field notes? string[]
---@field seconds? number

local PASSED_OPTIONS = { "ignore_nan", "ignore_zero_sign", "ulps", "every_mode", "aligned_loads",
  "seed", "time_limit" }

---@param result wavesh.FunctionVerdict
---@param verdict wavesh.Equivalence
---@param question wavesh.equiv.Question
---@param fn wavesh.equiv.Function
local function take_verdict(result, verdict, question, fn)
  result.verdict, result.reason, result.notes = verdict.verdict, verdict.reason, verdict.notes or {}
  result.counterexample, result.method, result.tolerated = verdict.counterexample, verdict.method, verdict.tolerated
  if fn.signature and fn.signature.lacks_attributes then
    table.insert(result.notes, "its attributes are not shown, so the default float mode was taken")
  end
  if not result.counterexample then return end
  result.counterexample.wave = nil
  if result.counterexample.in_scratch and question.uses_stack then
    question.doubt = "that is in scratch, and may be in its own stack frame"
  end
  if result.counterexample.is_misaligned then
    table.insert(result.notes, "a scalar load's address is not aligned here; --aligned-loads rules that out")
  end
  if question.doubt then
    result.verdict, result.reason = "unknown", "the lines shown differ for some starting state, but " .. question.doubt
  elseif fn.signature and fn.signature.latitude then
    table.insert(result.notes, ("its IR has '%s', which may allow both results"):format(fn.signature.latitude))
  end
end

---Without a signature the verdict is about v0, but the result may be wider than that. This says what else to look at.
---@param result wavesh.FunctionVerdict
---@param unread [table<string, true>, table<string, true>] the registers that each side writes and does not read
---@param ask fun(outputs: wavesh.equiv.Returned[]): wavesh.Equivalence
local function note_other_results(result, unread, ask)
  local of_both, of_one = {}, {}
  for side, names in ipairs(unread) do
    for _, name in ipairs(wavesh.list.sorted_keys(names)) do
      local is_compared = wavesh.list.find(result.compared, name)
      if not is_compared then wavesh.list.add_once(unread[3 - side][name] and of_both or of_one, name) end
    end
  end
  local doubt = "%s, which may be part of its result; --ir or --compare settles that"
  if of_one[1] then table.insert(result.notes, doubt:format("not compared: " .. table.concat(of_one, ", "))) end
  if not of_both[1] then return end
  local verdict = ask(questions.whole_registers(of_both))
  if verdict.verdict == "proved" then return end
  local example = verdict.counterexample
  local finding = example and "differ in " .. example.a.name or "are not proved to in " .. table.concat(of_both, ", ")
  table.insert(result.notes, doubt:format("they agree in v0, but " .. finding))
end

---@param self wavesh.equiv.Pair
---@param options wavesh.EquivFileOptions
---@param result wavesh.FunctionVerdict
local function decide(self, options, result)
  local old, new, target = self.old, self.new, self.target
  if not old or not new then return wavesh.fail("it is only in " .. self.sides[old and 1 or 2]) end
  if self.problem or not target then return wavesh.fail(self.problem) end
  old.signature, new.signature = old.signature or new.signature, new.signature or old.signature
  body.check_same_entry(old, new)
  local a, b = body.instructions(old, target), body.instructions(new, target)
  local wave = body.entry_wave(old, target, self.commands[1])
  local mode = wave:get "mode"
  if mode ~= body.entry_wave(new, target, self.commands[2]):get "mode" then
    wavesh.fail "they start in different float modes"
  end
  result.mode = mode ~= target:wave():get "mode" and ("0x%x"):format(mode) or nil
  if options.every_mode then result.mode = "any" end

  local is_cut = body.is_open(old, a)
  if is_cut ~= body.is_open(new, b) then wavesh.fail "the end of only one side is shown" end
  if is_cut and (old.rest ~= "unchanged" or new.rest ~= "unchanged") then
    wavesh.fail "the instructions shown stop before the end of the function"
  end
  if is_cut or old.starts_inside then
    body.check_one_entry(old)
    body.check_one_entry(new)
  end
  if table.concat(wavesh.list.pluck(a, "bytes")) == table.concat(wavesh.list.pluck(b, "bytes")) then
    result.verdict, result.identical = "proved", true
    return
  end

  local question = questions.about(old, wave, wavesh.list.join(a, b), is_cut, options.outputs)
  question.conditions[#question.conditions + 1] = options.where and ("(%s)"):format(options.where)
  result.where = question.conditions[1] and table.concat(question.conditions, " and ")
  result.aligned_loads = options.aligned_loads or nil
  result.compared, result.compared_by = {}, question.by
  for index, output in ipairs(question.outputs) do result.compared[index] = questions.output_text(output) end
  local request = { where = result.where, active_lanes = not is_cut, jobs = 1 }
  for _, key in ipairs(PASSED_OPTIONS) do request[key] = options[key] end
  take_verdict(result, questions.ask(wave, { a, b }, question, request), question, old)
  if result.verdict ~= "proved" or question.by ~= "default" then return end
  note_other_results(result, { questions.left_unread(wave, a), questions.left_unread(wave, b) }, function(outputs)
    question.outputs = outputs
    return questions.ask(wave, { a, b }, question, request)
  end)
end

---@param self wavesh.equiv.Pair
---@param options wavesh.EquivFileOptions
---@return wavesh.FunctionVerdict
function pair.verdict(self, options)
  local started = wavesh.system.now()
  local result = { name = self.name, target = self.target and self.target.name, file = self.file, checks = self.checks }
  local _, problem = common.attempt(decide, self, options, result)
  if problem then result.verdict, result.reason = "unknown", problem end
  result.seconds = math.floor((wavesh.system.now() - started) * 1000) / 1000
  return result
end

return pair
