-- Runs `wavesh learn` with its progress in a folder. The result's `flat` is its output on one line.
local process = require "process"

return function(folder, arguments, lines)
  local command = { "env", "XDG_STATE_HOME=" .. folder.path, os.getenv "WAVESH", "learn", table.unpack(arguments) }
  local result = process.run(command, table.concat(lines or {}, "\n"))
  result.flat = result.out:gsub("%s+", " ")
  return result
end
