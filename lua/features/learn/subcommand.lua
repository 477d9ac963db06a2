-- wavesh learn: the list of lessons, one of them at the prompt, or the marks for a class.
local course = require "features.learn.course"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local grade = lazy "features.learn.grade"
local tutor = lazy "features.learn.tutor"

---@param lessons learn.Lesson[]
---@return table[]
local function overview(lessons)
  local rows = {}
  for index, lesson in ipairs(lessons) do
    local passed, names = 0, wavesh.list.pluck(lesson.exercises, "name")
    for _, done in ipairs(course.progress(lesson)) do passed = passed + (done and 1 or 0) end
    rows[index] =
      { number = lesson.number, name = lesson.name, title = lesson.title, passed = passed, exercises = names }
  end
  return rows
end

---@param lessons table[]
local function show_overview(lessons)
  local rows, unfinished = {}, nil
  for index, lesson in ipairs(lessons) do
    rows[index] = { lesson.number, lesson.name, lesson.title, ("%d/%d"):format(lesson.passed, #lesson.exercises) }
    unfinished = unfinished or lesson.passed < #lesson.exercises and lesson.number
  end
  local columns = { { key = 1, align = "right" }, { key = 2, paint = wavesh.style.accent }, { key = 3 }, { key = 4 } }
  wavesh.tabular.write(columns, rows, { header = false })
  print(unfinished and "\nTo go on: wavesh learn " .. unfinished or "\nYou have passed every exercise.")
end

---@param marks learn.Mark[]
local function show_totals(marks)
  local totals = {}
  for _, mark in ipairs(marks) do
    if (totals[#totals] or {}).student ~= mark.student then
      totals[#totals + 1] = { student = mark.student, right = 0, wrong = 0, missing = 0 }
    end
    totals[#totals][mark.result] = totals[#totals][mark.result] + 1
  end
  print()
  wavesh.tabular.write({ "student", "right", "wrong", "missing" }, totals)
end

---@type shell.Command
return {
  name = "learn",
  summary = "List the lessons, or start one",
  help = "The course is for someone who knows C and no GPU assembly. A LESSON is a number, a name, or a teacher's own "
    .. "Lua file. Each lesson chooses its own target.",
  example = { "wavesh learn 1", "wavesh learn dpp --grade answers --format csv" },
  args = { { name = "lesson", optional = true } },
  options = {
    { name = "grade", type = "file", value = "FOLDER", summary = "Judge each FOLDER/STUDENT/EXERCISE.s" },
    { name = "format", choices = wavesh.tabular.formats, summary = "The format of the marks" },
  },
  run = function(shell, args)
    if args.target or args.wave then wavesh.fail { status = "usage", message = "a lesson chooses its own target" } end
    local lesson = args.lesson and course.find(args.lesson)
    local lessons = lesson and { lesson } or course.lessons()
    if args.grade then return grade(args.grade, lessons) end
    if not lesson then return { lessons = overview(lessons) } end
    tutor(shell, lesson)
  end,
  show = function(result, _, args)
    if result.lessons then return show_overview(result.lessons) end
    local columns = { "student", "lesson", "exercise", "result", "reason" }
    wavesh.tabular.write(columns, result.marks, { format = args.format })
    if (args.format or "table") == "table" then show_totals(result.marks) end
  end,
}
