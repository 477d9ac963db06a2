-- Where lines come from: a list, a script, a pipe or the terminal.
local wavesh = require "wavesh"

local input = {}

---@param path string
---@param script_arguments string[]
function input.check_script(path, script_arguments)
  if not path:find "%.lua$" and #script_arguments > 0 then
    wavesh.fail { status = "usage", message = "only a Lua script takes arguments", note = "put options before " .. path }
  end
end

---@param shell shell.Shell
---@param lines string[]
function input.run_lines(shell, lines)
  for _, line in ipairs(lines) do shell:execute(line) end
end

---@param shell shell.Shell
---@param path string
---@param script_arguments string[]
function input.run_file(shell, path, script_arguments)
  if not path:find "%.lua$" then return input.run_lines(shell, wavesh.text.lines(wavesh.file.read(path))) end
  _G.shell, _G.command = shell, require "shell.command"
  assert(loadfile(path, "t"))(table.unpack(script_arguments))
end

---@param shell shell.Shell
function input.interact(shell)
  for line in io.lines() do shell:execute(line) end
end

return input
