-- The program without a subcommand: lines from -c, then a script, or else the prompt.
local command = require "shell.command"
local input = require "shell.input"
local wavesh = require "wavesh"

---What names no file was meant for a line of the shell, or if it is some other bare word, for a subcommand.
---@param path string
---@param rest string[] the words after it
local function check_is_file(path, rest)
  if wavesh.system.kind(path) then return end
  if path:find "^%a+_[%w_]+%f[%s\0]" or not command.subcommand(path) and command.find(path:match "^%S*") then
    local note = ("to run a line, write wavesh -c '%s'"):format(table.concat({ path, table.unpack(rest) }, " "))
    wavesh.fail { status = "usage", message = ("there is no file '%s'"):format(path), note = note }
  end
  if path:find "[^%a]" then return end
  local note = command.subcommand(path) and "a subcommand comes before the options"
  wavesh.fail {
    status = "usage",
    message = ("there is no file or subcommand '%s' here"):format(path),
    note = note or wavesh.text.suggest(path, command.subcommand_names()),
  }
end

---@type shell.Command
return {
  name = "wavesh",
  summary = "A shell for AMD GPU instructions",
  usage = "[OPTION...] [FILE.wsh | FILE.lua [ARG...]]",
  help = "Without -c or a file, wavesh reads lines from the terminal or a pipe. Type help there to see what a line "
    .. "can be. The exit status is 1 when a line failed, as expect and equiv can, 2 for a wrong command line, and 3 "
    .. "when none failed but a verdict of equiv is unknown. A warning is no failure.",
  example = "wavesh -t gfx942 -c 'v1 = f32(lane)' -c 'v_add_f32 v0, 1.0, v1'",
  args = {
    { name = "file", type = "file", optional = true, verbatim = true },
    { name = "arguments", many = true, optional = true },
  },
  options = {
    { name = "command", short = "c", type = "word", value = "LINE", many = true, summary = "Run a line, and exit" },
    { name = "interactive", short = "i", summary = "Open the prompt after the lines and the file" },
    { name = "version", summary = "Print the version" },
  },
  run = function(shell, args)
    if args.version then return print("wavesh " .. wavesh.version) end
    if args.file then
      check_is_file(args.file, args.arguments)
      input.check_arguments(args.file, args.arguments)
    end
    if #args.command > 0 then input.run_lines(shell, wavesh.text.lines(table.concat(args.command, "\n"))) end
    if args.file and not shell.finished then
      shell.globals.arg = wavesh.list.extend({ [-1] = args.program, [0] = args.file }, args.arguments)
      input.run_file(shell, args.file, args.arguments)
    end
    if args.interactive or not args.file and #args.command == 0 then shell:interact() end
  end,
}
