-- What a person types or pastes at the prompt, in a terminal or in the page.
local line = require "shell.line"
local new_reader = require "shell.reader"
local wavesh = require "wavesh"
local style = wavesh.style

---@class shell.Prompt
---@field shell shell.Shell
---@field reader shell.Reader
---@field keep fun(text: string) puts a line in the history
---@field unfinished? string the last line of a paste, if no line break followed it
local Prompt = {}
Prompt.__index = Prompt

---libedit takes only ASCII here. It leaves what is between two \1 out of the width, and drops it at the end.
---@return string
function Prompt:text()
  local shell = self.shell
  local name = self.reader.gathered and "..." or shell.target.name
  if not self.reader.gathered then
    if shell.target.wave_size ~= wavesh.target(name).wave_size then name = name .. "/w" .. shell.target.wave_size end
    if shell.label then name = name .. " " .. wavesh.text.cut(shell.label:gsub("[^ -=?-~]", "?"), 24) end
  end
  return (style.note(name .. ">"):gsub("\27%[[%d;]*m", "\1%0\1")) .. " "
end

---@param text string
function Prompt:remember(text)
  if not text:find "%S" or #text > line.MAX_BYTES or text == self.previous then return end
  self.previous = text
  self.keep(text)
end

---An empty line ends a program, or repeats a command such as `step`.
---@param text string
function Prompt:enter(text)
  local reader, was_open = self.reader, self.reader.gathered
  self:remember(text)
  if text:find "%S" then
    reader:feed(not was_open and wavesh.listing.checked_instruction(text) or text, true)
  elseif was_open then
    reader:flush()
  elseif self.shell.repeated_line then
    reader:feed(self.shell.repeated_line)
  end
  if reader.gathered and not was_open and not self.unfinished then
    print(style.dim "This starts a program. An empty line or end runs it; Ctrl-C drops it.")
  end
end

---The editor has shown the first line. If any line needs a program, all the instructions join it.
---@param text string
function Prompt:paste(text)
  local shell, reader, lines = self.shell, self.reader, wavesh.text.lines(text)
  if #lines == 1 and text:find "[\r\n]$" and wavesh.listing.is_check(text) then return self:enter(lines[1]) end
  for _, pasted in ipairs(lines) do
    reader.eager = reader.eager or line.wants_program(shell, wavesh.listing.clean(pasted)) or reader:is_listed(pasted)
  end
  if lines[2] and wavesh.listing.is_memory_dump(text) then reader:feed "program" end
  self.unfinished = not text:find "[\r\n]$" and table.remove(lines):gsub("\t", " ") or nil
  for number, pasted in ipairs(lines) do
    pasted = pasted:gsub("\t", " ")
    if number > 1 then print(self:text():gsub("\1", "") .. wavesh.text.safe(pasted)) end
    self:remember(pasted)
    reader:feed(pasted)
    if shell.finished or shell.interrupted then return self:cancel() end
  end
end

function Prompt:cancel() self.reader.gathered, self.reader.eager, self.unfinished = nil, nil, nil end

---@param text string a line, or a paste with its line breaks
function Prompt:take(text)
  local pasting = self.unfinished ~= nil
  self.shell.interrupted = false
  if text:find "[\r\n]" then
    pasting = true
    self:paste(text)
  else
    self:enter(text)
    self.unfinished = nil
  end
  if pasting and not self.unfinished then
    self.reader:flush()
    self.reader.eager = nil
  end
end

---@param shell shell.Shell
---@param keep fun(text: string)
---@return shell.Prompt
return function(shell, keep) return setmetatable({ shell = shell, reader = new_reader(shell), keep = keep }, Prompt) end
