-- The lessons, and which of their exercises the user has passed.
local form = require "features.learn.form"
local wavesh = require "wavesh"

local course = {}

local PROGRESS_HEADER = "wavesh progress, version 1"

---@return learn.Lesson[]
function course.lessons()
  local lessons = {}
  for number, path in ipairs(wavesh.embedded "^lessons%.") do
    lessons[number] = form.complete(require(path), path:match "%d+%-(.*)")
    lessons[number].number = number
  end
  return lessons
end

---@param word string a number, a name, or the path of a Lua file
---@return learn.Lesson
function course.find(word)
  if word:find "%.lua$" then
    local chunk, why = loadfile(word, "t")
    return form.check((chunk or wavesh.fail(why))(), word:match "([^/]*)%.lua$")
  end
  local names = {}
  for number, lesson in ipairs(course.lessons()) do
    if tonumber(word) == number or word:lower() == lesson.name then return lesson end
    names[number] = lesson.name
  end
  local note = wavesh.text.suggest(word, names)
  wavesh.fail { status = "usage", message = ("there is no lesson '%s'"):format(word), note = note }
end

---@param lesson learn.Lesson
---@param exercise learn.Exercise
---@return string
local function key_of(lesson, exercise) return wavesh.text.safe(lesson.name .. "/" .. exercise.name) end

---@return string? path, string[] lines
local function read_progress()
  local path = wavesh.file.state_path "progress"
  local lines = path and wavesh.system.kind(path) and wavesh.text.lines(wavesh.file.read(path)) or {}
  if lines[1] and lines[1] ~= PROGRESS_HEADER then
    wavesh.fail(("%s is not in a form that this wavesh reads"):format(path), "move it away to start afresh")
  end
  return path, lines
end

---@param lesson learn.Lesson
---@return boolean[] passed for each exercise
function course.progress(lesson)
  local kept, passed = {}, {}
  for _, line in ipairs(select(2, read_progress())) do kept[line] = true end
  for number, exercise in ipairs(lesson.exercises) do passed[number] = kept[key_of(lesson, exercise)] or false end
  return passed
end

---Appends, so that two shells keep each other's progress.
---@param lesson learn.Lesson
---@param exercise learn.Exercise
---@return boolean kept
function course.record(lesson, exercise)
  local path, lines = read_progress()
  local file = path and io.open(path, "a")
  if not file then return false end
  file:write(lines[1] and "" or PROGRESS_HEADER .. "\n", key_of(lesson, exercise), "\n")
  return file:close() == true
end

return course
