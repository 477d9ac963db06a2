-- Hands lines to the shell one at a time, but gathers those of a program. A program starts at `program`, a
-- label, a directive, a branch to a label, or a line of another tool's listing. It runs at `end`, at the next command
-- or assignment, or when the input ends.
local line = require "shell.line"
local wavesh = require "wavesh"
local listing = wavesh.listing

---@class shell.Reader
---@field shell shell.Shell
---@field gathered? string[] the lines of the program that is open
---@field eager? boolean any instruction opens a program
---@field private in_listing? boolean the open program is another tool's output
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

---Whether a line is part of another tool's listing. In a script, a line of FileCheck's is a comment.
---@param text string
---@return boolean
function Reader:is_listed(text)
  return listing.is_structure(text) or not self.shell.place and listing.is_check(text)
end

---A program keeps its lines as they came, since their addresses and prefixes say how they fit together.
---@param text string
---@param typed? boolean a person has just typed it, and can type it again
function Reader:feed(text, typed)
  local shell, cleaned = self.shell, listing.clean(text)
  local fits = #cleaned <= line.MAX_BYTES
  local is_listed = fits and self:is_listed(text)
  local kind = is_listed and "program" or fits and line.kind(shell, cleaned)
  self.in_listing = is_listed or self.gathered and self.in_listing
  if self.gathered then
    if cleaned == "end" then return self:flush() end
    if self.in_listing and text:find "^%s" and kind == "command" then kind = "program" end -- as a driver's IR
    if typed and not self.in_listing and kind == "instruction" and self:refuses_mnemonic(cleaned) then return end
    if kind and kind ~= "command" and kind ~= "assignment" then return table.insert(self.gathered, text) end
    self:flush()
    if shell.interrupted then return end
  end
  if cleaned == "program" then
    self.gathered, self.start = {}, shell.place and { file = shell.place.file, line = shell.place.line + 1 }
  elseif kind == "program" or kind == "instruction" and self.eager then
    self.gathered, self.start = { text }, shell.place
  else
    shell:execute(cleaned)
  end
end

---@param shell shell.Shell
---@return shell.Reader
return function(shell) return setmetatable({ shell = shell }, Reader) end
