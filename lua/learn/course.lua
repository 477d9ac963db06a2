-- The lessons, and which of their exercises the user has passed.
local wavesh = require "wavesh"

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
---@field run? fun(source: string, random: learn.Random): learn.Outcome[], wavesh.Finding[]? replaces the one wave
---@field target wavesh.Target the lesson's

---@class learn.Lesson
---@field title string
---@field target string
---@field text string paragraphs; an indented line is one to try
---@field exercises learn.Exercise[]
---@field name string from its file
---@field number? integer in the built-in course

local course = {}

local PROGRESS_HEADER = "wavesh progress, version 1"

---@param lesson any
---@param name string
---@return learn.Lesson
local function checked(lesson, name)
  local function need(holds, what)
    if not holds then wavesh.fail(("lesson %s needs %s"):format(name, what), "docs/lessons.md has the form") end
  end
  need(type(lesson) == "table", "to return a table")
  for _, key in ipairs { "title", "target", "text" } do need(type(lesson[key]) == "string", "a " .. key) end
  need(type(lesson.exercises) == "table" and lesson.exercises[1], "a list of exercises")
  for number, exercise in ipairs(lesson.exercises) do
    for _, key in ipairs { "name", "task", "solution" } do
      need(type(exercise[key]) == "string", ("a %s in exercise %d"):format(key, number))
    end
    need(exercise.run or next(exercise.outputs or {}), "outputs in exercise " .. number)
    exercise.target = wavesh.target(lesson.target)
  end
  lesson.name = name
  return lesson
end

---@return learn.Lesson[]
function course.lessons()
  local lessons = {}
  for number, path in ipairs(wavesh.embedded "lessons") do
    lessons[number] = checked(require(path), path:match "%d+%-(.*)")
    lessons[number].number = number
  end
  return lessons
end

---@param word string a number, a name, or the path of a Lua file
---@return learn.Lesson
function course.find(word)
  if word:find "%.lua$" then
    local chunk, why = loadfile(word, "t")
    return checked((chunk or wavesh.fail(why))(), word:match "([^/]*)%.lua$")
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
