-- A lesson at the prompt: the ordinary shell, with a few more commands.
local command = require "shell.command"
local course = require "features.learn.course"
local domain = require "features.learn.domain"
local judge = require "features.learn.judge"
local lazy = require "shell.lazy"
local progress = require "features.learn.progress"
local prose = require("features.help.view").prose
local state = require "features.learn.state"
local trial = require "features.learn.trial"
local wavesh = require "wavesh"
local style = wavesh.style

local buffers = lazy "features.buffers.buffers"
local instruction = lazy "shell.lines.instruction"

local PASSES = {
  proof = "It is proved to equal the solution on every input.",
  search = "That could not be proved, but a search found no input on which it fails.",
  cases = "The solution is not here, so only the fixed cases were tried. Grading tries every input.",
}

---@class learn.Tutor
---@field shell shell.Shell
---@field lesson learn.Lesson
---@field number integer of the present exercise
---@field hints_given integer
---@field latest? string the last instruction or program that ran
local Tutor = {}
Tutor.__index = Tutor

---@return learn.Exercise
function Tutor:exercise()
  local exercises = self.lesson.exercises
  return exercises[self.number]
    or wavesh.fail("this lesson is over", ("task %d goes back to the last exercise"):format(#exercises))
end

---Puts a trial's inputs in a fresh wave, for the learner to try things on.
---@param start learn.State
function Tutor:load_inputs(start)
  local shell, exercise = self.shell, self:exercise()
  shell:reset(exercise.target)
  local fresh <close> = shell.wave:clone()
  local pointed, lines = state.load(start, shell.wave), {}
  for index, name in ipairs(wavesh.registers.differing(shell.wave, fresh)) do
    lines[index] = wavesh.registers.assignment(shell.wave, name)
  end
  for pointer, buffer in pairs(pointed) do
    local held = { name = "x", type = "u32", shape = { #buffer // 4 }, buffer = buffer }
    buffers.remember(shell, held)
    local elements = wavesh.list.slice({ ("<I4"):rep(held.shape[1]):unpack(buffer:bytes()) }, 1, held.shape[1])
    wavesh.list.extend(lines, { ("buffer x = u32:{%s}"):format(table.concat(elements, ",")), pointer .. " = x" })
  end
  shell.snippet = exercise.listing
  lines[#lines + 1] = shell.snippet and ("lua shell.snippet = %q"):format(shell.snippet):gsub("\n", "n")
  shell:start_over(lines)
  for name, input in pairs(exercise.inputs) do shell.types[name] = domain.kind(input) end
  shell.label, shell.step_limit = self.lesson.name, trial.STEP_LIMIT
end

---@param number integer
---@return table task
function Tutor:begin(number)
  local lesson = self.lesson
  self.number, self.hints_given, self.latest = number, 0, nil
  if not lesson.exercises[number] then
    local following = lesson.course and lesson.course.lessons[lesson.number + 1]
    return { over = true, next_lesson = following and following.number, ends_course = lesson.number and not following }
  end
  local exercise = self:exercise()
  self:load_inputs(state.draw(exercise, 1))
  return { number = number, count = #lesson.exercises, name = exercise.name, task = exercise.task,
    listing = exercise.listing, points = exercise.points }
end

---@param task table
local function show_task(task)
  if task.over then
    return print(task.next_lesson and ("That ends this lesson. Type lesson %d for the next."):format(task.next_lesson)
      or task.ends_course and "That ends the course. help shows what else there is." or "That ends this lesson.")
  end
  local points = task.points and (" (%s)"):format(wavesh.text.count(task.points, "point")) or ""
  print(style.strong(("Exercise %d of %d: %s"):format(task.number, task.count, task.name)) .. points)
  prose(task.task)
  if task.listing then prose("\n" .. task.listing:gsub("[^\n]+", "  %0")) end
end

---Starts at the first exercise that has not been passed.
---@param lesson learn.Lesson
---@return table opening
function Tutor:open(lesson)
  local passed, first = progress.of(lesson), 1
  while passed[first] do first = first + 1 end
  self.lesson = lesson
  return { title = lesson.title, text = lesson.text, task = self:begin(first <= #passed and first or 1) }
end

---@param opening table
local function show_opening(opening)
  print(style.note(opening.title) .. "\n")
  prose(opening.text)
  print()
  show_task(opening.task)
  print()
  prose(style.dim("Sample inputs are loaded: try what you like. Type answer to have your last instruction or "
    .. "program judged. There are also hint, task, skip and solution."))
end

---@param text? string instructions joined by "then", or the path of a .s file
---@return table verdict
function Tutor:answer(text)
  local exercise = self:exercise()
  local source = self.latest
  if text then source = text:find "^%S+%.[sS]$" and wavesh.file.read(text) or text end
  if not source then wavesh.fail("there is nothing to judge yet", "type an instruction, or answer INSTRUCTION") end
  local verdict, start = judge.answer(exercise, source)
  verdict.failed, verdict.has_new_inputs = not verdict.passed, start ~= nil
  if start then self:load_inputs(start) end
  if verdict.passed then
    verdict.note = PASSES[verdict.ground]
    verdict.warnings = not progress.record(self.lesson, exercise) and { "your progress could not be kept" } or nil
    verdict.task = self:begin(self.number + 1)
  end
  return verdict
end

---Says what was judged, where that is not what was just typed.
---@param verdict table
---@param args table
local function show_verdict(verdict, _, args)
  local is_unseen = not args.instructions or instruction.is_hex(args.instructions)
  if is_unseen and verdict.judged then prose(style.dim("Judging: " .. table.concat(verdict.judged, " then "))) end
  if verdict.passed then
    local word = verdict.ground == "cases" and "Right so far." or "Right."
    prose(style.good(word) .. " " .. style.dim(verdict.note))
    print()
    return show_task(verdict.task)
  end
  prose(style.warning "Not yet:" .. " " .. wavesh.text.safe(verdict.reason))
  if verdict.note then prose(style.note "note:" .. " " .. wavesh.text.safe(verdict.note)) end
  if not args.instructions and verdict.judged and #verdict.judged == 1 then
    prose(style.dim "To have several instructions judged together: answer A then B then C.")
  end
  if verdict.has_new_inputs then print(style.dim "The wave now holds the inputs of that run.") end
end

function Tutor:define_commands()
  local function define(record)
    record.group = "Lesson"
    command(record)
  end
  define {
    name = "answer",
    summary = "Judge the last instruction or program, or what follows",
    args = { { name = "instructions", type = "rest", optional = true } },
    example = { "answer", "answer s_add_u32 s2, s0, s1 then v_mov_b32 v0, s2", "answer mine.s" },
    run = function(_, args) return self:answer(args.instructions) end,
    failure = "the answer is not right",
    show = show_verdict,
  }
  define {
    name = "hint",
    summary = "Give the next hint",
    run = function()
      self.hints_given = self.hints_given + 1
      return { hint = (self:exercise().hints or {})[self.hints_given] or "No hint is left. solution shows an answer." }
    end,
    show = function(result) prose(result.hint) end,
  }
  define {
    name = "solution",
    summary = "Show one right answer",
    run = function()
      return { solution = self:exercise().solution or wavesh.fail "this exercise was handed out without its solution" }
    end,
    show = function(result) print(result.solution) end,
  }
  define {
    name = "task",
    summary = "Show the exercise again, or another, with fresh inputs",
    args = { { name = "number", type = "positive", optional = true } },
    run = function(_, args)
      local count = #self.lesson.exercises
      if (args.number or 1) > count then wavesh.fail("this lesson has " .. wavesh.text.count(count, "exercise")) end
      return self:begin(args.number or self.number)
    end,
    show = show_task,
  }
  define {
    name = "skip",
    summary = "Go on to the next exercise without an answer",
    run = function() return self:begin(self.number + 1) end,
    show = show_task,
  }
  define {
    name = "lesson",
    summary = "Read the lesson again, or start another, or a folder of them",
    args = { { name = "lesson", optional = true } },
    run = function(_, args)
      if not args.lesson then return self:open(self.lesson) end
      local lesson, other = course.find(args.lesson, self.lesson.course)
      if other then lesson = progress.first_unfinished(other.lessons) or other.lessons[1] end
      return self:open(assert(lesson))
    end,
    show = show_opening,
  }
end

---@param result shell.InstructionResult|shell.BlockResult
function Tutor:note_run(result)
  local lines = {}
  for index, inst in ipairs(result.instructions or { result }) do lines[index] = inst.text end
  self.latest = table.concat(lines, "\n")
end

---@type table<shell.Shell, learn.Tutor>
local tutors = setmetatable({}, { __mode = "k" })

---Opens a lesson in the shell, in place of any that it has open.
---@param shell shell.Shell
---@param lesson learn.Lesson
---@param json? boolean
return function(shell, lesson, json)
  if not tutors[shell] then
    local self = setmetatable({ shell = shell }, Tutor)
    self:define_commands()
    shell:on("executed", function(_, result) self:note_run(result) end)
    tutors[shell] = self
  end
  tutors[shell].lesson = lesson
  shell:execute(json and "lesson --json" or "lesson")
end
