-- Judges a folder of answers: FOLDER/STUDENT/EXERCISE.s. An answer is only ever assembled, never run as Lua.
local judge = require "learn.judge"
local wavesh = require "wavesh"

local MAX_ANSWER_BYTES = 1 << 20

---@class learn.Mark
---@field student string
---@field lesson string
---@field exercise string
---@field result "right"|"wrong"|"missing"
---@field reason? string

---@param exercise learn.Exercise
---@param path string
---@return string result, string? reason
local function mark(exercise, path)
  if wavesh.system.kind(path) ~= "file" then return "missing" end
  local read, source = pcall(wavesh.file.read, path, MAX_ANSWER_BYTES)
  if not read then return "wrong", source.message end
  local verdict = judge.answer(exercise, source)
  return verdict.passed and "right" or "wrong", verdict.reason
end

---@param folder string
---@param lessons learn.Lesson[]
---@return learn.Mark[]
return function(folder, lessons)
  local names, why = wavesh.system.list(folder)
  if not names then wavesh.fail { status = "io", message = "cannot read " .. why } end
  local marks = {}
  local bar <close> = wavesh.progress("grading", #names)
  for done, student in ipairs(names) do
    local own = folder .. "/" .. student
    for _, lesson in ipairs(wavesh.system.kind(own) == "folder" and not student:find "^%." and lessons or {}) do
      for _, exercise in ipairs(lesson.exercises) do
        local result, reason = mark(exercise, ("%s/%s.s"):format(own, exercise.name))
        marks[#marks + 1] =
          { student = student, lesson = lesson.name, exercise = exercise.name, result = result, reason = reason }
      end
    end
    bar:update(done)
  end
  if #marks == 0 then
    wavesh.fail(("%s has no student's folder"):format(folder), "an answer is FOLDER/STUDENT/EXERCISE.s")
  end
  return marks
end
