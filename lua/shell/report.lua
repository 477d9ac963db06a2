-- Prints results on standard output and diagnostics on standard error.
local lazy = require "shell.lazy"
local wavesh = require "wavesh"
local diagnostic = wavesh.diagnostic

local value_text = lazy "shell.views.value"

local report = {}

---@class shell.Place
---@field file string
---@field line integer

---@param severity "error"|"warning"|"note"
---@param why wavesh.Diagnostic|string
---@param place? shell.Place used when the diagnostic has none of its own
function report.diagnostic(severity, why, place)
  why = diagnostic.from(why)
  if place and not why.file then why.file, why.line = place.file, place.line end
  io.stdout:flush()
  -- The terminal has echoed ^C.
  if why.status == "interrupted" and wavesh.system.is_terminal(io.stderr) then io.stderr:write "\n" end
  io.stderr:write(diagnostic.render(why, severity, wavesh.style.stderr), "\n")
end

---@param why wavesh.Diagnostic
---@param json? boolean print it as a result too
---@param place? shell.Place
function report.failure(why, json, place)
  report.diagnostic("error", why, place)
  if json then print(wavesh.json.encode { error = why }) end
end

---A result that has failed, with the `error` that every failure has under --json.
---@param record shell.Command
---@param result any
---@return any
local function with_error(record, result)
  if type(result) ~= "table" or not result.failed or result.error then return result end
  local copy = { error = diagnostic.new { status = "check", message = record.failure or record.name .. " failed" } }
  for key, value in pairs(result) do copy[key] = value end
  return setmetatable(copy, getmetatable(result))
end

---The innermost line of a user's own Lua file that is running.
---@return shell.Place?
local function script_place()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then return nil end
    if frame.source:find "^@" and not frame.source:find "^@wavesh:" then
      return { file = frame.source:sub(2), line = frame.currentline }
    end
  end
end

---A message handler for xpcall. With WAVESH_TRACEBACK set, it notes the calls that led to the error.
---@param raised any
---@return wavesh.Diagnostic
function report.catch(raised)
  local why = diagnostic.from(raised)
  local place = diagnostic.is(raised) and not why.file and script_place()
  if place then why.file, why.line = place.file, place.line end
  if os.getenv "WAVESH_TRACEBACK" then why.note = debug.traceback(why.note, 2):gsub("\t", "  ") end
  return why
end

---@param record shell.Command
---@param result? shell.Result
---@param shell shell.Shell
---@param args table
---@return boolean succeeded
function report.result(record, result, shell, args)
  if result == nil then return true end
  if args.json then
    print(wavesh.json.encode(with_error(record, result)))
  elseif record.show then
    record.show(result, shell, args)
  else
    print(value_text(result))
  end
  if type(result) ~= "table" then return true end
  for _, warning in ipairs(result.warnings or {}) do report.diagnostic("warning", warning, shell.place) end
  for _, note in ipairs(result.notes or {}) do report.diagnostic("note", note) end
  if result.undecided then shell.undecided = true end
  if result.error then report.diagnostic("error", result.error, shell.place) end
  return not (result.error or result.failed)
end

return report
