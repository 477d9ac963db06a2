-- What a lesson's file must hold. A teacher hears of a slip when the file is loaded, not a student when it misjudges.
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local answers = lazy "features.learn.answer"
local judge = lazy "features.learn.judge"

---@class learn.Exercise
---@field name string also the name of a student's file, without .s
---@field task string
---@field solution string
---@field hints? string[]
---@field inputs? table<string, learn.Input> by register
---@field outputs? table<string, string> the type of each register that is compared
---@field most_instructions? integer
---@field most_bytes? integer
---@field in_hex? boolean the answer must be machine code
---@field objection? fun(insts: wavesh.Inst[]): string? why this way of answering will not do
---@field run? fun(source: string, random: learn.Random): learn.Outcome[], wavesh.Finding[]? replaces the one wave
---@field target wavesh.Target the lesson's

---@class learn.Lesson
---@field title string
---@field target string
---@field text string paragraphs; an indented line is one to try
---@field exercises learn.Exercise[]
---@field name string from its file
---@field number? integer in the built-in course

local form = {}

-- Lua's type for each key. A question mark makes it optional.
local LESSON_KEYS = { title = "string", target = "string", text = "string", exercises = "table" }
local EXERCISE_KEYS = {
  name = "string", task = "string", solution = "string", hints = "table?", inputs = "table?", outputs = "table?",
  most_instructions = "number?", most_bytes = "number?", in_hex = "boolean?", objection = "function?",
  run = "function?",
}

---@param record any
---@param keys table<string, string>
local function check_keys(record, keys)
  if type(record) ~= "table" then wavesh.fail(("it is a %s, not a table"):format(type(record))) end
  local known = wavesh.list.sorted_keys(keys)
  for key in pairs(record) do
    if not keys[key] then wavesh.fail(("unknown key '%s'"):format(key), wavesh.text.suggest(tostring(key), known)) end
  end
  for _, key in ipairs(known) do
    local wanted, optional = keys[key]:match "(%a+)(%??)"
    if type(record[key]) ~= wanted and (record[key] ~= nil or optional == "") then
      wavesh.fail(("%s must be a %s"):format(key, wanted))
    end
  end
end

---@param exercise learn.Exercise
local function check_registers(exercise)
  local target = exercise.target
  for _, registers in ipairs { exercise.inputs or {}, exercise.outputs or {} } do
    for name, kind in pairs(registers) do
      local register, of = assert(target:register(tostring(name))), wavesh.value.type(tostring(kind), target)
      local is_generator = type(kind) == "function" and registers == exercise.inputs
      if not (of or is_generator or kind == "mask" or kind == "buffer") then
        wavesh.fail(("%s has the unknown type '%s'"):format(name, kind), 'use such as "f32", "mask" or "buffer"')
      end
      if of and of.width * of.count > math.min(register.bits, 64) then
        wavesh.fail(("%s is too wide for %s"):format(kind, name), register.bits == 1 and "use u1" or nil)
      end
    end
  end
  if not exercise.run and not next(exercise.outputs or {}) then wavesh.fail "it needs outputs" end
end

---Any other register would be zero in every trial.
---@param exercise learn.Exercise
---@param solution learn.Answer
local function check_reads_only_inputs(exercise, solution)
  local wave, set = exercise.target:wave(), {}
  local function each_dword(use, visit)
    for index = use.index, use.index + use.dwords - 1 do visit(use.file .. index) end
  end
  local function mark(use) each_dword(use, function(key) set[key] = true end) end
  for _, registers in ipairs { exercise.inputs or {}, exercise.outputs or {} } do
    for name in pairs(registers) do mark(wave.target:register(name)) end
  end
  for _, inst in ipairs(solution.insts) do
    local footprint = wave:footprint(inst)
    for _, use in ipairs(footprint.writes) do mark(use) end
    for _, use in ipairs(footprint.reads) do
      each_dword(use, function(key)
        if set[key] or not (use.vector or use.kind == "sgpr") then return end
        wavesh.fail(("the solution reads %s, which is not among the inputs"):format(use.name))
      end)
    end
  end
end

---@param exercise learn.Exercise
local function try_solution(exercise)
  if exercise.in_hex and not wavesh.hex(exercise.solution) then wavesh.fail "with in_hex, the solution must be hex" end
  local solution = answers.read(exercise, exercise.solution)
  if not exercise.run then check_reads_only_inputs(exercise, solution) end
  local verdict = judge.answer(exercise, exercise.solution)
  if not verdict.passed then wavesh.fail("the solution fails: " .. verdict.reason, verdict.note) end
  if judge.answer(exercise, "bf800000").passed then -- s_nop 0, on every target
    wavesh.fail("an answer that does nothing passes", "the solution must change the outputs")
  end
end

---Runs a check, and says in its error what was being checked.
---@param subject string
---@param check function
local function about(subject, check, ...)
  local passed, why = pcall(check, ...)
  if passed then return end
  why = wavesh.diagnostic.from(why)
  why.message, why.file, why.line = subject .. ": " .. why.message, nil, nil
  error(why)
end

---Completes a lesson that is known to be well formed.
---@param lesson learn.Lesson
---@param name string
---@return learn.Lesson
function form.complete(lesson, name)
  for _, exercise in ipairs(lesson.exercises) do exercise.target = wavesh.target(lesson.target) end
  lesson.name = name
  return lesson
end

---As `complete`, for whatever a teacher's file has returned.
---@param lesson any
---@param name string
---@return learn.Lesson
function form.check(lesson, name)
  about("lesson " .. name, function()
    check_keys(lesson, LESSON_KEYS)
    if not lesson.exercises[1] then wavesh.fail "it needs a list of exercises" end
    local names = {}
    for number, exercise in ipairs(lesson.exercises) do
      about("exercise " .. number, check_keys, exercise, EXERCISE_KEYS)
      if not exercise.name:find "^[%w_-]+$" then
        wavesh.fail(("'%s' cannot name an exercise"):format(exercise.name), "use letters, digits and hyphens")
      end
      if names[exercise.name:lower()] then wavesh.fail(("two exercises are named '%s'"):format(exercise.name)) end
      names[exercise.name:lower()] = true
    end
    for _, exercise in ipairs(form.complete(lesson, name).exercises) do
      about("exercise " .. exercise.name, check_registers, exercise)
      about("exercise " .. exercise.name, try_solution, exercise)
    end
  end)
  return lesson
end

return form
