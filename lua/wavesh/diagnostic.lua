-- A failure or a warning: where, what, and what would work.
local wavesh = require "wavesh"

---@alias wavesh.Status "ok"|"bad_input"|"illegal"|"not_emulated"|"fault"|"limit"|"interrupted"|"no_memory"|"io"
---| "usage" # a wrong command line; the program exits with status 2
---| "check" # an expectation that does not hold

---@class wavesh.DiagnosticFields
---@field message string
---@field status? wavesh.Status "bad_input" unless given; "ok" in a warning about something that is allowed
---@field note? string what would work
---@field text? string the line at fault
---@field column? integer where the fault starts in `text`, in bytes from 1
---@field length? integer
---@field file? string
---@field line? integer
---@field excerpts? { place?: string, text: string }[] the instructions that it is about
---@field rule? string of the checks, in a finding
---@field severity? wavesh.Severity
---@field partial? any what had been done when Ctrl-C came
---@field repeated? string says how often, and where else

---@class wavesh.Diagnostic: wavesh.DiagnosticFields
local Diagnostic = wavesh.Diagnostic

local diagnostic = {}

---@param fields string|wavesh.DiagnosticFields a message, or the whole record
---@param note? string
---@return wavesh.Diagnostic
function diagnostic.new(fields, note)
  if type(fields) == "string" then fields = { message = fields, note = note } end
  fields.status = fields.status or "bad_input"
  return setmetatable(fields, Diagnostic)
end

---@param value any
---@return boolean
function diagnostic.is(value) return getmetatable(value) == Diagnostic end

---Calls a function, and gives back its `partial` result if Ctrl-C stops it. Any other error is raised.
---@param body function
---@return any result, wavesh.Diagnostic? interruption
function diagnostic.allow_partial(body, ...)
  local ran, result = pcall(body, ...)
  if ran then return result end
  if not (diagnostic.is(result) and result.partial) then error(result, 0) end
  return result.partial, result
end

---Refuses a table of options that has a key which is not known, since a misspelt one would be ignored.
---@param options? table
---@param known string[]
function diagnostic.check_options(options, known)
  for key in pairs(options or {}) do
    if not wavesh.list.find(known, key) then
      wavesh.fail(("unknown option '%s'"):format(key), wavesh.text.suggest(tostring(key), known))
    end
  end
end

---Whatever `pcall` caught, as a diagnostic.
---@param value any
---@return wavesh.Diagnostic
function diagnostic.from(value) return diagnostic.is(value) and value or diagnostic.new(tostring(value)) end

---A note on each opcode whose result cannot be fully trusted.
---@param caveats wavesh.Caveat[]
---@return string[]
function diagnostic.caveats(caveats)
  local notes, places = {}, {}
  for _, caveat in ipairs(caveats) do
    local clause, place = ("%s: %s"):format(caveat.basis, caveat.detail), places[caveat.mnemonic]
    if place then
      notes[place] = ("%s. It is also %s"):format(notes[place], clause)
    else
      notes[#notes + 1] = ("the result of %s is %s"):format(caveat.mnemonic, clause)
      places[caveat.mnemonic] = #notes
    end
  end
  return notes
end

---The line at fault and a caret under it. Of a long line, only the part around the caret is kept.
---@param self wavesh.Diagnostic
---@param room integer columns
---@return string line, string caret
local function excerpt(self, room)
  local text = wavesh.text
  local function plain(first, last) return text.safe((self.text:sub(first, last):gsub("\t", " "))) end
  local last = self.column + (self.length or 1) - 1
  local before, marked, after = plain(1, self.column - 1), plain(self.column, last), plain(last + 1, -1)
  if text.width(before .. marked .. after) > room then
    marked = text.cut(marked, room // 2)
    local spare = room - text.width(marked)
    before = text.cut_start(before, math.max(spare // 2, spare - text.width(after)))
    after = text.cut(after, spare - text.width(before))
  end
  return before .. marked .. after, (" "):rep(text.width(before)) .. "^" .. ("~"):rep(text.width(marked) - 1)
end

---@param excerpts { place?: string, text: string }[]
---@return string[]
local function excerpt_lines(excerpts)
  local text, width, lines = wavesh.text, 0, {}
  for _, each in ipairs(excerpts) do width = math.max(width, text.width(text.safe(each.place or ""))) end
  for index, each in ipairs(excerpts) do
    lines[index] = "    " .. text.pad(text.safe(each.place or ""), width > 0 and width + 2 or 0) .. text.safe(each.text)
  end
  return lines
end

---@param self wavesh.Diagnostic
---@return string
local function place(self)
  if not self.file then return "" end
  local parts = { wavesh.text.safe(self.file), self.line, self.line and self.column }
  return table.concat(parts, ":") .. ": "
end

---The diagnostic as a compiler would print it.
---@param self wavesh.Diagnostic
---@param severity? "error"|"warning"|"note" without one, the message stands alone
---@param style? wavesh.Style for colour, and for wrapping at a terminal's width
---@return string
function diagnostic.render(self, severity, style)
  local text = wavesh.text
  style = style or wavesh.style.plain
  local columns = style.columns()
  local function paragraph(label, body)
    local safe = body:gsub("[^\n]+", text.safe)
    return table.concat(text.wrap(label .. safe, columns or math.huge, "  "), "\n")
  end
  local label = severity and style[severity](severity .. ":") .. " " or ""
  if severity and self.severity == "advice" then label = style.note "advice:" .. " " end
  local message = self.rule and ("%s [%s]"):format(self.message, self.rule) or self.message
  local lines = { paragraph(place(self) .. label, message) }
  if self.text and self.column then
    local line, caret = excerpt(self, (columns or 160) - 4)
    lines[#lines + 1] = "    " .. line .. "\n    " .. style.good(caret)
  end
  for _, line in ipairs(excerpt_lines(self.excerpts or {})) do lines[#lines + 1] = text.cut(line, columns or #line) end
  if self.note then lines[#lines + 1] = paragraph(style.note "note:" .. " ", self.note) end
  if self.repeated then lines[#lines + 1] = paragraph(style.note "note:" .. " ", self.repeated) end
  return table.concat(lines, "\n")
end

function Diagnostic:__tostring() return diagnostic.render(self) end

function Diagnostic.__concat(a, b) return tostring(a) .. tostring(b) end

-- Scripts take errors for strings, so `why:find(...)` works on the rendered text.
function Diagnostic.__index(_, key)
  local method = string[key]
  return method and function(self, ...) return method(tostring(self), ...) end
end

return diagnostic
