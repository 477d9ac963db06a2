-- Judges a folder of answers: FOLDER/STUDENT/EXERCISE.s. An answer is only ever assembled, never run as Lua. No link is
-- followed, since one could lead to another student's answer, or to a solution.
local judge = require "features.learn.judge"
local wavesh = require "wavesh"

local MAX_ANSWER_BYTES = 1 << 20

---@class learn.Mark
---@field student string
---@field lesson string
---@field exercise string
---@field result "right"|"wrong"|"missing"
---@field points number those that it earns
---@field reason? string

---@alias learn.Ignore fun(path: string, reason: string)

---@param exercise learn.Exercise
---@param path string
---@return "right"|"wrong" result, string? reason
local function result_of(exercise, path)
  local was_read, source = pcall(wavesh.file.read, path, MAX_ANSWER_BYTES)
  if not was_read then return "wrong", wavesh.diagnostic.from(source).message end
  local verdict = judge.answer(exercise, source)
  if verdict.passed then return "right" end
  local place = verdict.line and ("line %d: "):format(verdict.line) or ""
  return "wrong", place .. verdict.reason .. (verdict.note and "; " .. verdict.note or "")
end

---@param folder string
---@param wanted "file"|"folder"
---@param ignore learn.Ignore hears of every other entry
---@return string[] names
local function entries(folder, wanted, ignore)
  local names, why = wavesh.system.list(folder)
  if not names then wavesh.fail { status = "io", message = "cannot read " .. why } end
  local kept = {}
  for _, name in ipairs(names) do
    local path = folder .. "/" .. name
    local kind = wavesh.system.kind(path, true)
    if kind == "link" then
      ignore(path, "it is a link")
    elseif name:find "^%." then
      ignore(path, "it is hidden")
    elseif kind ~= wanted then
      ignore(path, wanted == "folder" and "it is not in a student's folder" or "it is not a plain file")
    else
      kept[#kept + 1] = name
    end
  end
  return kept
end

---A student's answers, by their names in lower case. Of two that differ only in case, the one in lower case is taken.
---@param folder string
---@param is_asked table<string, true>
---@param ignore learn.Ignore
---@return table<string, string> paths
local function answers_in(folder, is_asked, ignore)
  local paths = {}
  for _, name in ipairs(entries(folder, "file", ignore)) do
    local path, key = folder .. "/" .. name, name:lower()
    if not is_asked[key] then
      ignore(path, "its name matches no exercise that is being graded")
    elseif paths[key] then
      local loser = name == key and paths[key] or path
      if name == key then paths[key] = path end
      ignore(loser, paths[key] .. " is graded in its place")
    else
      paths[key] = path
    end
  end
  return paths
end

---@param exercise learn.Exercise
---@return string
local function file_of(exercise) return exercise.name:lower() .. ".s" end

---@param lessons learn.Lesson[]
---@return table<string, true> names of the files that answer them
local function asked_files(lessons)
  local names = {}
  for _, lesson in ipairs(lessons) do
    for _, exercise in ipairs(lesson.exercises) do
      if not exercise.solution then
        wavesh.fail(("the exercise '%s' has no solution to grade by"):format(exercise.name),
          ("put it in solutions/%s.s, beside the lesson"):format(exercise.name))
      end
      names[file_of(exercise)] = true
    end
  end
  return names
end

---@param folder string
---@param lessons learn.Lesson[]
---@return { marks: learn.Mark[], has_points: boolean, warnings: string[] }
return function(folder, lessons)
  local report = { marks = {}, has_points = false, warnings = {} }
  local function ignore(path, reason) table.insert(report.warnings, ("%s is ignored: %s"):format(path, reason)) end
  folder = folder:gsub("(.)/+$", "%1")
  local is_asked, students = asked_files(lessons), entries(folder, "folder", ignore)
  if not students[1] then
    wavesh.fail(("%s has no student's folder"):format(folder), "an answer is FOLDER/STUDENT/EXERCISE.s")
  end
  local bar <close> = wavesh.progress("grading", #students)
  for done, student in ipairs(students) do
    local paths = answers_in(folder .. "/" .. student, is_asked, ignore)
    for _, lesson in ipairs(lessons) do
      for _, exercise in ipairs(lesson.exercises) do
        local mark = { student = student, lesson = lesson.name, exercise = exercise.name, result = "missing" }
        if paths[file_of(exercise)] then mark.result, mark.reason = result_of(exercise, paths[file_of(exercise)]) end
        mark.points = mark.result == "right" and (exercise.points or 1) or 0
        report.marks[#report.marks + 1], report.has_points = mark, report.has_points or exercise.points ~= nil
      end
    end
    bar:update(done)
  end
  return report
end
