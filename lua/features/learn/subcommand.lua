-- wavesh learn: the list of lessons, one of them at the prompt, or the marks for a class.
local course = require "features.learn.course"
local lazy = require "shell.lazy"
local overview = require "features.learn.overview"
local wavesh = require "wavesh"

local grade = lazy "features.learn.grade"
local tutor = lazy "features.learn.tutor"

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
    local lesson, chosen = course.choose(args.lesson or {})
    local lessons = chosen and chosen.lessons or { lesson }
    if args.grade then return grade(args.grade, lessons) end
    if chosen then return { lessons = overview.rows(lessons), folder = chosen.folder } end
    tutor(shell, lesson)
    shell:interact()
  end,
  show = function(result, _, args)
    if result.lessons then return overview.show(result, "wavesh learn") end
    show_marks(result, args.format)
  end,
}
