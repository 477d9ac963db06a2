-- wavesh check: all paths of files.
local files = require "features.check.files"

---@type shell.Command
return {
  name = "check",
  summary = "Check every path of the code for missing waits and hazards",
  usage = "check [-t TARGET] [OPTION...] FILE...",
  help = files.HELP .. " Without -t, a bundle is checked for all its targets. A fault makes the exit status 1.",
  example = "wavesh check -t gfx942 gemm.s",
  args = { { name = "files", type = "file", many = true } },
  options = files.OPTIONS,
  failure = files.FAILURE,
  run = files.run,
  show = files.show,
}
