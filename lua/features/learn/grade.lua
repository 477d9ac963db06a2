-- Judges a folder of answers: FOLDER/STUDENT/EXERCISE.s. An answer is only ever assembled, never run as Lua.
local judge = require "features.learn.judge"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local course = lazy "features.learn.course"

local MAX_ANSWER_BYTES = 1 << 20

---@class learn.Mark
---@field student string
---@field lesson string
---@field exercise string
---@field result "right"|"wrong"|"missing"
---@field reason? string

---@param exercise learn.Exercise
---@param path? string
---@return string result, string? reason
local function mark(exercise, path)
  if not path then return "missing" end
  local read, source = pcall(wavesh.file.read, path, MAX_ANSWER_BYTES)
  if not read then return "wrong", source.message end
  local verdict = judge.answer(exercise, source)
  local reason = verdict.reason and (verdict.line and ("line %d: "):format(verdict.line) or "") .. verdict.reason
  return verdict.passed and "right" or "wrong", reason
end

---@param folder string
---@return string[] names less the hidden ones
local function entries(folder)
  local names, why = wavesh.system.list(folder)
  if not names then wavesh.fail { status = "io", message = "cannot read " .. why } end
  local shown = {}
  for _, name in ipairs(names) do shown[#shown + 1] = not name:find "^%." and name or nil end
  return shown
end

---A student's files, by their names in lower case. Of two that differ only in case, the one in lower case is taken.
---@param folder string
---@return table<string, string> paths
local function answers_in(folder)
  local paths = {}
  for _, name in ipairs(entries(folder)) do
    local path, key = folder .. "/" .. name, name:lower()
    if wavesh.system.kind(path) == "file" and (name == key or not paths[key]) then paths[key] = path end
  end
  return paths
end

---@param lessons learn.Lesson[]
---@return table<string, true> names of the files that answer an exercise of these, or of the course
local function known_files(lessons)
  local names = {}
  for _, lesson in ipairs(wavesh.list.join(lessons, course.lessons())) do
    for _, exercise in ipairs(lesson.exercises) do names[exercise.name:lower() .. ".s"] = true end
  end
  return names
end

---@param folder string
---@param lessons learn.Lesson[]
---@return { marks: learn.Mark[], warnings: string[] }
return function(folder, lessons)
  local students, known, marks, warnings = entries(folder), known_files(lessons), {}, {}
  local bar <close> = wavesh.progress("grading", #students)
  for done, student in ipairs(students) do
    local paths = wavesh.system.kind(folder .. "/" .. student) == "folder" and answers_in(folder .. "/" .. student)
    for _, lesson in ipairs(paths and lessons or {}) do
      for _, exercise in ipairs(lesson.exercises) do
        local result, reason = mark(exercise, paths[exercise.name:lower() .. ".s"])
        marks[#marks + 1] =
          { student = student, lesson = lesson.name, exercise = exercise.name, result = result, reason = reason }
      end
    end
    for _, name in ipairs(wavesh.list.sorted_keys(paths or {})) do
      if not known[name] then warnings[#warnings + 1] = paths[name] .. " is named for no exercise" end
    end
    bar:update(done)
  end
  if #marks == 0 then
    wavesh.fail(("%s has no student's folder"):format(folder), "an answer is FOLDER/STUDENT/EXERCISE.s")
  end
  return { marks = marks, warnings = warnings }
end
