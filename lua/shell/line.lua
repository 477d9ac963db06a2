-- Decides what a line is.
local arguments = require "shell.arguments"
local wavesh = require "wavesh"

local line = {}

---@param shell shell.Shell
---@param text string
---@return shell.Command? record, table args, string cleaned
function line.parse(shell, text)
  text = wavesh.text.trim(text)
  if text == "" or text:find "^[#;]" then return nil, {}, text end
  local name, after = text:match "^(%S+)()"
  local record = require("shell.command").find(name) or wavesh.fail(("there is no command '%s'"):format(name))
  return record, arguments.parse(record, arguments.split(text, after), shell, text), text
end

return line
