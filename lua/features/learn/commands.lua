-- The way into the course from the ordinary prompt. A lesson then adds commands of its own, and takes over `lesson`.
local command = require "shell.command"
local lazy = require "shell.lazy"

local course = lazy "features.learn.course"
local overview = lazy "features.learn.overview"
local tutor = lazy "features.learn.tutor"

command {
  name = "learn",
  aliases = { "lesson", "lessons" },
  group = "Look up",
  summary = "List the lessons of the course, or start one",
  help = "A LESSON is a number, a name, or a teacher's own Lua file. A FOLDER of such files is a course of its own. "
    .. "A lesson starts on a fresh wave, and undo does not go back past that.",
  usage = "learn [FOLDER] [LESSON]",
  args = { { name = "lesson", optional = true, many = true } },
  example = { "learn", "learn 1", "learn dpp" },
  run = function(shell, args)
    local lesson, chosen = course.choose(args.lesson)
    if chosen then return { lessons = overview.rows(chosen.lessons), folder = chosen.folder } end
    tutor(shell, assert(lesson), args.json)
  end,
  show = function(result) overview.show(result, "learn") end,
}
