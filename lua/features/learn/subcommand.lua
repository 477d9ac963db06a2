-- wavesh learn: the list of lessons, one of them at the prompt, or the marks for a class.
local course = require "features.learn.course"
local lazy = require "shell.lazy"
local progress = require "features.learn.progress"
local wavesh = require "wavesh"

local grade = lazy "features.learn.grade"
local tutor = lazy "features.learn.tutor"

---@param lessons learn.Lesson[]
---@return table[]
local function overview(lessons)
  local rows = {}
  for index, lesson in ipairs(lessons) do
    local passed, names = 0, wavesh.list.pluck(lesson.exercises, "name")
    for _, done in ipairs(progress.of(lesson)) do passed = passed + (done and 1 or 0) end
    rows[index] =
      { number = lesson.number, name = lesson.name, title = lesson.title, passed = passed, exercises = names }
  end
  return rows
end

---@param lessons table[]
---@param folder? string
local function show_overview(lessons, folder)
  local rows, unfinished = {}, nil
  for index, lesson in ipairs(lessons) do
    rows[index] = { lesson.number, lesson.name, lesson.title, ("%d/%d"):format(lesson.passed, #lesson.exercises) }
    unfinished = unfinished or lesson.passed < #lesson.exercises and lesson.number
  end
  local columns = { { key = 1, align = "right" }, { key = 2, paint = wavesh.style.accent }, { key = 3 }, { key = 4 } }
  wavesh.tabular.write(columns, rows, { header = false })
  if not unfinished then return print "\nYou have passed every exercise." end
  print("\nTo go on: wavesh learn " .. wavesh.text.safe(folder and folder .. " " or "") .. unfinished)
end

---@param report { marks: learn.Mark[], has_points: boolean }
---@param format? string
local function show_marks(report, format)
  local points = report.has_points and { "points" } or {}
  wavesh.tabular.write(wavesh.list.join({ "student", "lesson", "exercise", "result" }, points, { "reason" }),
    report.marks, { format = format })
  if (format or "table") ~= "table" then return end
  local totals = {}
  for _, mark in ipairs(report.marks) do
    if (totals[#totals] or {}).student ~= mark.student then
      totals[#totals + 1] = { student = mark.student, right = 0, wrong = 0, missing = 0, points = 0 }
    end
    local total = totals[#totals]
    total[mark.result], total.points = total[mark.result] + 1, total.points + mark.points
  end
  print()
  wavesh.tabular.write(wavesh.list.join({ "student", "right", "wrong", "missing" }, points), totals)
end

---@param words string[]
---@return learn.Lesson? lesson, learn.Course? course if no lesson is named
local function choose(words)
  if words[3] then wavesh.fail { status = "usage", message = "give at most a folder and one of its lessons" } end
  if words[2] then return course.find(words[2], course.open(words[1])) end
  if words[1] then return course.find(words[1]) end
  return nil, course.open()
end

---@type shell.Command
return {
  name = "learn",
  summary = "List the lessons, or start one",
  usage = "learn [OPTION...] [FOLDER] [LESSON]",
  help = "The course is for someone who knows C and no GPU assembly. A LESSON is a number, a name, or a teacher's own "
    .. "Lua file. A FOLDER of such files is a course of its own. Each lesson chooses its own target.",
  example = { "wavesh learn 1", "wavesh learn dpp --grade answers --format csv" },
  args = { { name = "lesson", optional = true, many = true } },
  options = {
    { name = "grade", type = "file", value = "FOLDER", summary = "Judge each FOLDER/STUDENT/EXERCISE.s" },
    { name = "format", choices = wavesh.tabular.formats, summary = "The format of the marks" },
  },
  run = function(shell, args)
    if args.target or args.wave then wavesh.fail { status = "usage", message = "a lesson chooses its own target" } end
    local lesson, chosen = choose(args.lesson or {})
    local lessons = chosen and chosen.lessons or { lesson }
    if args.grade then return grade(args.grade, lessons) end
    if chosen then return { lessons = overview(lessons), folder = chosen.folder } end
    tutor(shell, lesson)
  end,
  show = function(result, _, args)
    if result.lessons then return show_overview(result.lessons, result.folder) end
    show_marks(result, args.format)
  end,
}
