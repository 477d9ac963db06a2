-- Programs, scripts, and leaving.
local command = require "shell.command"
local input = require "shell.input"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local script = require "shell.script"
local undo = require "shell.undo"
local wavesh = require "wavesh"

local program = lazy "shell.lines.program"
local show_program = lazy "shell.views.program"

-- shell.reader gathers the lines, and shell.line passes them as `args.source`.
command {
  name = "program",
  group = "Scripts",
  summary = "Run the lines up to end as one program, with labels and branches",
  help = "A label, a directive or a branch to a label starts a program too. It runs at end, at the next command or "
    .. "assignment, or on a terminal at an empty line. It stops at s_endpgm or after its last instruction.",
  changes = true,
  stopped_half_way = function(result) return result.steps > 0 end,
  run = function(shell, args)
    if not args.source then wavesh.fail("a program needs lines", "write program, then the lines, then end") end
    return program.run(shell, args.source)
  end,
  show = function(result) show_program(result) end,
}

command {
  name = "source",
  group = "Scripts",
  summary = "Run a file of lines (.wsh), of Lua (.lua) or of assembly (.s)",
  help = "A script can do whatever you can: read it before you run it. A Lua file sees the globals shell and command, "
    .. "and is called with the arguments.",
  args = { { name = "file", type = "file" }, { name = "arguments", many = true, optional = true } },
  example = "source work.wsh",
  failure = "a line of the script failed",
  -- The lines of the other kinds are undone and saved one by one.
  changes = function(args) return input.kind_of(args.file) == "lua" end,
  stopped_half_way = function() return true end,
  run = function(shell, args)
    input.check_arguments(args.file, args.arguments)
    local failures = shell.failures
    input.run_file(shell, args.file, args.arguments)
    return shell.failures > failures and { failed = true } or nil
  end,
  show = function() end,
}

command {
  name = "save",
  group = "Scripts",
  summary = "Write a script that replays the work so far",
  help = "It has the lines that changed the wave, less those that did not run or were undone. source runs it, and so "
    .. "does wavesh FILE.",
  args = { { name = "file", type = "file" } },
  options = { { name = "force", short = "f", summary = "Replace the file even if it is not as save left it" } },
  example = "save work.wsh",
  run = function(shell, args)
    if input.kind_of(args.file) ~= "lines" then
      wavesh.fail(("source would not read %s as a script of lines"):format(args.file), "end the name in .wsh")
    end
    local kind, size = wavesh.system.kind(args.file)
    local reason = kind == "file" and size > 0 and not args.force and script.why_precious(args.file)
    if reason then wavesh.fail(("%s exists, and %s"):format(args.file, reason), "save --force replaces it") end
    local start = ("target %s wave%d"):format(shell.first_target.name, shell.first_target.wave_size)
    local content = script.with_header(table.concat(wavesh.list.join({ start }, undo.transcript(shell)), "\n") .. "\n")
    wavesh.file.write(args.file, content)
    return { file = args.file, lines = #wavesh.text.lines(content) }
  end,
  show = function(result) say.written(result.file, wavesh.text.count(result.lines, "line")) end,
}

command {
  name = "quit",
  aliases = { "exit", "q" },
  group = "Scripts",
  summary = "Leave the shell, as Ctrl-D does",
  run = function(shell) shell.finished = true end,
}
