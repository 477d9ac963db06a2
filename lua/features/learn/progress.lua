-- Which exercises the user has passed.
local wavesh = require "wavesh"

local progress = {}

local HEADER = "wavesh progress, version 1"

---@param lesson learn.Lesson
---@param exercise learn.Exercise
---@return string
local function key_of(lesson, exercise) return wavesh.text.safe(lesson.key .. "/" .. exercise.name) end

---@return string? path, string[] lines
local function read()
  local path = wavesh.file.state_path "progress"
  local lines = path and wavesh.system.kind(path) and wavesh.text.lines(wavesh.file.read(path)) or {}
  if lines[1] and lines[1] ~= HEADER then
    wavesh.fail(("%s is not in a form that this wavesh reads"):format(path), "move it away to start afresh")
  end
  return path, lines
end

---@param lesson learn.Lesson
---@return boolean[] passed for each exercise
function progress.of(lesson)
  local kept, passed = {}, {}
  for _, line in ipairs(select(2, read())) do kept[line] = true end
  for number, exercise in ipairs(lesson.exercises) do passed[number] = kept[key_of(lesson, exercise)] or false end
  return passed
end

---@param lessons learn.Lesson[]
---@return learn.Lesson? lesson the first that has an exercise to do
function progress.first_unfinished(lessons)
  for _, lesson in ipairs(lessons) do
    if wavesh.list.find(progress.of(lesson), false) then return lesson end
  end
  return nil
end

---Appends, so that two shells keep each other's progress.
---@param lesson learn.Lesson
---@param exercise learn.Exercise
---@return boolean kept
function progress.record(lesson, exercise)
  local path, lines = read()
  local file = path and io.open(path, "a")
  if not file then return false end
  file:write(lines[1] and "" or HEADER .. "\n", key_of(lesson, exercise), "\n")
  return file:close() == true
end

return progress
