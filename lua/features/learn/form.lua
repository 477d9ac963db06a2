-- What a lesson's file must hold. A teacher hears of a mistake when it is loaded, not a student when it misjudges.
local domain = require "features.learn.domain"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local answers = lazy "features.learn.answer"
local judge = lazy "features.learn.judge"
local state = lazy "features.learn.state"

---Inputs that are always tried. Its outputs are what a student without the solution is judged by.
---@class learn.Case
---@field inputs table<string, learn.Given> by register; for a buffer, a list of its first dwords
---@field outputs? table<string, learn.Given>

---@class learn.WrittenExercise
---@field name string also the name of a student's file, without .s
---@field task string
---@field listing? string code that the task is about
---@field keeps_listing? boolean the answer must have each of its instructions
---@field solution? string otherwise in a file, which a handout leaves out
---@field hints? string[]
---@field inputs table<string, learn.Input> by register
---@field outputs? table<string, string> the type of each register that is compared
---@field cases? learn.Case[]
---@field ulps? integer how far a float may be from the solution's
---@field points? number
---@field most_instructions? integer
---@field most_bytes? integer
---@field in_hex? boolean the answer must be machine code
---@field objection? fun(insts: wavesh.Inst[]): string? why this way of answering will not do
---@field run? fun(source: string, random: learn.Random): learn.Outcome[], wavesh.Finding[]? replaces the one wave

---@class learn.Exercise: learn.WrittenExercise
---@field target wavesh.Target the lesson's

---@class learn.LessonFile
---@field title string
---@field target string
---@field text string paragraphs; an indented line is one to try
---@field exercises learn.WrittenExercise[]

---@class learn.Lesson: learn.LessonFile
---@field exercises learn.Exercise[]
---@field name string from its file
---@field key string under which progress is kept
---@field course? learn.Course
---@field number? integer in that

local form = {}

-- Lua's type for each key. A question mark makes it optional.
local LESSON_KEYS = { title = "string", target = "string", text = "string", exercises = "table" }
local EXERCISE_KEYS = {
  name = "string", task = "string", listing = "string?", solution = "string?", hints = "table?", inputs = "table?",
  outputs = "table?", cases = "table?", ulps = "number?", points = "number?", most_instructions = "number?",
  most_bytes = "number?", in_hex = "boolean?", keeps_listing = "boolean?", objection = "function?", run = "function?",
}
local CASE_KEYS = { inputs = "table", outputs = "table?" }
local MAX_COUNT = 0xffffffff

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

---@param name string
---@param range table
---@param target wavesh.Target
local function check_range(name, range, target)
  local least, most = range[2], range[3]
  local is_range = math.type(least) and math.type(most) and least <= most and most - least < math.huge
  if not is_range or #range ~= 3 or not wavesh.value.type(tostring(range[1]), target) then
    wavesh.fail(("%s has no range that can be read"):format(name), 'give a type and two bounds: { "u32", 1, 12 }')
  end
  for _, interval in ipairs(domain.intervals(range, target) or {}) do
    if math.ult(interval[2], interval[1]) then wavesh.fail(("the range of %s does not fit its type"):format(name)) end
  end
end

---@param exercise learn.Exercise
local function check_registers(exercise)
  local target = exercise.target
  for _, registers in ipairs { exercise.inputs, exercise.outputs or {} } do
    for name, kind in pairs(registers) do
      local is_input = registers == exercise.inputs
      if is_input and type(kind) == "table" then
        check_range(name, kind, target)
        kind = kind[1]
      end
      local register, of = assert(target:register(tostring(name))), wavesh.value.type(tostring(kind), target)
      if not (of or is_input and type(kind) == "function" or kind == "mask" or kind == "buffer") then
        wavesh.fail(("%s has the unknown type '%s'"):format(name, kind), 'use such as "f32", "mask" or "buffer"')
      end
      if of and of.width * of.count > math.min(register.bits, 64) then
        wavesh.fail(("%s is too wide for %s"):format(kind, name), register.bits == 1 and "use u1" or nil)
      end
    end
  end
  if not exercise.run and not next(exercise.outputs or {}) then wavesh.fail "it needs outputs" end
end

---@param number any
---@param most integer
---@return boolean
local function is_whole(number, most) return math.type(number) == "integer" and number >= 0 and number <= most end

---@param name string
---@param given any
local function check_dwords(name, given)
  local is_list = type(given) == "table" and #given <= state.BUFFER_DWORDS
  for _, dword in pairs(is_list and given or {}) do is_list = is_list and is_whole(dword, 0xffffffff) end
  if is_list then return end
  wavesh.fail(("a case must give the buffer %s as a list of at most %d dwords"):format(name, state.BUFFER_DWORDS),
    "a dword is a whole number from 0 to 0xffffffff")
end

---@param exercise learn.Exercise
local function check_marking(exercise)
  for _, key in ipairs { "ulps", "most_instructions", "most_bytes" } do
    if not is_whole(exercise[key] or 0, MAX_COUNT) then wavesh.fail(key .. " must be a whole number") end
  end
  local points = exercise.points or 0
  if points < 0 then wavesh.fail "points must not be negative" end
  if points - points ~= 0 then wavesh.fail "points must be finite" end
  for _, hint in pairs(exercise.hints or {}) do
    if type(hint) ~= "string" then wavesh.fail "each hint must be a string" end
  end
  if exercise.run and exercise.cases then wavesh.fail "it cannot have both cases and run" end
  for _, case in ipairs(exercise.cases or {}) do
    check_keys(case, CASE_KEYS)
    for name, given in pairs(case.inputs) do
      if exercise.inputs[name] == "buffer" then check_dwords(name, given) end
      if not (exercise.inputs[name] or exercise.outputs[name]) then
        wavesh.fail(("a case sets %s, which is not among the inputs"):format(name))
      end
    end
    for name, given in pairs(case.outputs or {}) do
      if exercise.outputs[name] == "buffer" then check_dwords(name, given) end
      if not exercise.outputs[name] then wavesh.fail(("a case gives %s, which is not an output"):format(name)) end
    end
  end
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
  for _, registers in ipairs { exercise.inputs, exercise.outputs or {} } do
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
  local source = assert(exercise.solution)
  if exercise.in_hex and not wavesh.hex(source) then wavesh.fail "with in_hex, the solution must be hex" end
  local solution = answers.read(exercise, source)
  if not exercise.run then check_reads_only_inputs(exercise, solution) end
  local handout = setmetatable({ solution = false }, { __index = exercise })
  for _, version in ipairs { exercise, handout } do
    local verdict = judge.answer(version, source)
    if not verdict.passed then wavesh.fail("the solution fails: " .. verdict.reason, verdict.note) end
  end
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
  for _, exercise in ipairs(lesson.exercises) do
    exercise.target, exercise.inputs = wavesh.target(lesson.target), exercise.inputs or {}
  end
  lesson.name, lesson.key = name, name
  return lesson
end

---As `complete`, for whatever a teacher's file has returned.
---@param lesson any
---@param name string
---@param solutions string the folder that has those that the lesson leaves out, if this is the teacher's copy
---@return learn.Lesson
function form.check(lesson, name, solutions)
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
      about("exercise " .. exercise.name, check_marking, exercise)
      local path = ("%s/%s.s"):format(solutions, exercise.name)
      if not exercise.solution and wavesh.system.kind(path) then exercise.solution = wavesh.file.read(path) end
      if exercise.solution then about("exercise " .. exercise.name, try_solution, exercise) end
    end
  end)
  return lesson
end

return form
