-- A course: the lessons that come with wavesh, or those in a teacher's folder.
local form = require "features.learn.form"
local wavesh = require "wavesh"

local course = {}

---@class learn.Course
---@field lessons learn.Lesson[]
---@field folder? string a teacher's

---@param lessons learn.Lesson[]
---@param folder? string
---@return learn.Course
local function numbered(lessons, folder)
  local self = { lessons = lessons, folder = folder }
  for number, lesson in ipairs(lessons) do lesson.number, lesson.course = number, self end
  return self
end

---@return learn.Course
local function built_in()
  local lessons = {}
  for number, path in ipairs(wavesh.embedded "^lessons%.") do
    lessons[number] = form.complete(require(path), path:match "%d+%-(.*)")
  end
  return numbered(lessons)
end

---@param path string
---@param name string
---@return learn.Lesson
local function read_lesson(path, name)
  local chunk, why = loadfile(path, "t")
  return form.check((chunk or wavesh.fail(why))(), name, (path:match "^(.*)/" or ".") .. "/solutions")
end

---@param a string
---@param b string
---@return boolean precedes 2-x.lua comes before 10-y.lua
local function in_course_order(a, b)
  local x, y = tonumber(a:match "^%d+") or math.huge, tonumber(b:match "^%d+") or math.huge
  return x < y or x == y and a < b
end

---A student's file is named for its exercise alone, so no two may share a name.
---@param lessons learn.Lesson[]
local function check_names(lessons)
  local owners, is_taken = {}, {}
  for _, lesson in ipairs(lessons) do
    if is_taken[lesson.name:lower()] then wavesh.fail(("two lessons are named '%s'"):format(lesson.name)) end
    is_taken[lesson.name:lower()] = true
    for _, exercise in ipairs(lesson.exercises) do
      local owner = owners[exercise.name:lower()]
      if owner then
        wavesh.fail(("the lessons %s and %s both have an exercise '%s'"):format(owner, lesson.name, exercise.name))
      end
      owners[exercise.name:lower()] = lesson.name
    end
  end
end

---@param folder string
---@return learn.Course
local function in_folder(folder)
  local names, why = wavesh.system.list(folder)
  if not names then wavesh.fail { status = "io", message = "cannot read " .. why } end
  local files, lessons = {}, {}
  for _, name in ipairs(names) do files[#files + 1] = name:match "^[^.].*%.lua$" end
  if not files[1] then wavesh.fail(folder .. " has no lesson", "a lesson is a file whose name ends in .lua") end
  table.sort(files, in_course_order)
  for number, file in ipairs(files) do
    lessons[number] = read_lesson(folder .. "/" .. file, file:match "^%d+[-_ ](.+)%.lua$" or file:sub(1, -#".lua" - 1))
  end
  check_names(lessons)
  local title = (wavesh.system.real_path(folder) or folder):match "[^/]*$"
  for _, lesson in ipairs(lessons) do lesson.key = title .. "/" .. lesson.name end
  return numbered(lessons, folder)
end

---@param folder? string without one, the course that comes with wavesh
---@return learn.Course
function course.open(folder) return folder and in_folder((folder:gsub("(.)/+$", "%1"))) or built_in() end

---The name of a lesson goes before that of a folder.
---@param word string the number or the name of a lesson, or the path of a Lua file or a folder
---@param within? learn.Course
---@return learn.Lesson? lesson
---@return learn.Course? course if the word names a folder
function course.find(word, within)
  if word:find "%.lua$" then return read_lesson(word, word:match "([^/]*)%.lua$") end
  local lessons = (within or built_in()).lessons
  for number, lesson in ipairs(lessons) do
    if tonumber(word) == number or word:lower() == lesson.name:lower() then return lesson end
  end
  if wavesh.system.kind(word) == "folder" then return nil, course.open(word) end
  local note = wavesh.text.suggest(word, wavesh.list.pluck(lessons, "name"))
  return wavesh.fail { status = "usage", message = ("there is no lesson '%s'"):format(word), note = note }
end

---@param words string[] "[FOLDER] [LESSON]"
---@return learn.Lesson? lesson, learn.Course? course if no lesson is named
function course.choose(words)
  if words[3] then wavesh.fail { status = "usage", message = "give at most a folder and one of its lessons" } end
  if words[2] then return course.find(words[2], course.open(words[1])) end
  if words[1] then return course.find(words[1]) end
  return nil, course.open()
end

return course
