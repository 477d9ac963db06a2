-- Hands lines to the shell one at a time, but gathers those of a program. A program starts at `program`, a
-- label, a directive or a branch to a label. It runs at `end`, at the next command or assignment, or when the
-- input ends.
local line = require "shell.line"

---@class shell.Reader
---@field shell shell.Shell
---@field gathered? string[] the lines of the program that is open
---@field eager? boolean any instruction opens a program
---@field private start? shell.Place
local Reader = {}
Reader.__index = Reader

---Runs the program that is open, if one is.
function Reader:flush()
  local shell, lines = self.shell, self.gathered
  if not lines then return end
  local place = shell.place
  self.gathered, shell.place = nil, self.start
  lines[#lines + 1] = "end"
  shell:execute("program\n" .. table.concat(lines, "\n"))
  shell.place = place
end

---A slip in a mnemonic is told at once, so that the lines before it are not lost. Other faults must wait for the
---whole program, whose labels and macros give the line its meaning.
---@param text string
---@return boolean refused
function Reader:refuses_mnemonic(text)
  local inst, why = self.shell.target:encode(text, { permissive = true })
  if inst or why.column ~= 1 or text:find "=" or table.concat(self.gathered):find "%.%a" then return false end
  self.shell:report_failure(why, text, self.shell.json)
  return true
end

---@param text string
---@param typed? boolean a person has just typed it, and can type it again
function Reader:feed(text, typed)
  local shell, cleaned = self.shell, line.clean(text)
  local kind = #cleaned <= line.MAX_BYTES and line.kind(shell, cleaned)
  if self.gathered then
    if cleaned == "end" then return self:flush() end
    if typed and kind == "instruction" and self:refuses_mnemonic(cleaned) then return end
    if kind and kind ~= "command" and kind ~= "assignment" then return table.insert(self.gathered, cleaned) end
    self:flush()
    if shell.interrupted then return end
  end
  if cleaned == "program" then
    self.gathered, self.start = {}, shell.place and { file = shell.place.file, line = shell.place.line + 1 }
  elseif kind == "program" or kind == "instruction" and self.eager then
    self.gathered, self.start = { cleaned }, shell.place
  else
    shell:execute(cleaned)
  end
end

---@param shell shell.Shell
---@return shell.Reader
return function(shell) return setmetatable({ shell = shell }, Reader) end
