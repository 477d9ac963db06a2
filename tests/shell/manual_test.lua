-- The man page and bash's completion agree with the program.
local process = require "process"
local test = require "test"

test("the man page has every option", function()
  local page = process.read(test.source .. "/docs/wavesh.1"):gsub("\\%-", "-")
  local forms, count = { { "--help" } }, 0
  for _, name in ipairs(require("shell.command").subcommand_names()) do forms[#forms + 1] = { name, "--help" } end
  for _, form in ipairs(forms) do
    for option in test.wavesh(form).out:match "\nOptions\n.*":gmatch "[ ,] (%-%-[%l-]+)" do
      test.contains(page, option)
      count = count + 1
    end
  end
  assert(count > 30)
end)

local function completions(line)
  local script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _wavesh "$1" "${@: -1}" "${@: -2:1}"; '
    .. 'echo -n "${COMPREPLY[*]}"'
  local command = { "bash", "-c", script, test.source .. "/src/cli/completion.bash", os.getenv "WAVESH" }
  for word in line:gmatch "%S+" do command[#command + 1] = word end
  return process.output(command)
end

for line, want in pairs {
  ["le"] = "learn",
  ["--vers"] = "--version",
  ["-t gfx95"] = "gfx950",
  ["asm -t mi300x"] = "mi300x",
  ["--wave 6"] = "64",
  ["dis --l"] = "--lossless",
  ["run --gro"] = "--groups --group-size",
  ["learn dp"] = "dpp",
  ["asm kernel"] = "",
} do
  test("bash completes wavesh " .. line, function()
    test.needs "bash"
    test.equal(completions(line), want)
  end)
end
