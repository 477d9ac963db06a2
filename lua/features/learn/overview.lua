-- The list of a course's lessons, with how many exercises of each have been passed.
local progress = require "features.learn.progress"
local wavesh = require "wavesh"

local overview = {}

---@param lessons learn.Lesson[]
---@return table[]
function overview.rows(lessons)
  local rows = {}
  for index, lesson in ipairs(lessons) do
    local passed, names = 0, wavesh.list.pluck(lesson.exercises, "name")
    for _, done in ipairs(progress.of(lesson)) do passed = passed + (done and 1 or 0) end
    rows[index] =
      { number = lesson.number, name = lesson.name, title = lesson.title, passed = passed, exercises = names }
  end
  return rows
end

---@param course { lessons: table[], folder?: string }
---@param starter string the command that starts a lesson
function overview.show(course, starter)
  local rows, unfinished = {}, nil
  for index, lesson in ipairs(course.lessons) do
    rows[index] = { lesson.number, lesson.name, lesson.title, ("%d/%d"):format(lesson.passed, #lesson.exercises) }
    unfinished = unfinished or lesson.passed < #lesson.exercises and lesson.number
  end
  local columns = { { key = 1, align = "right" }, { key = 2, paint = wavesh.style.accent }, { key = 3 }, { key = 4 } }
  wavesh.tabular.write(columns, rows, { header = false })
  if not unfinished then return print "\nYou have passed every exercise." end
  local folder = wavesh.text.safe(course.folder and course.folder .. " " or "")
  print(("\nTo go on: %s %s%d"):format(starter, folder, unfinished))
end

return overview
