-- The page's front end of the shell, as shell.terminal is the terminal's. The worker hands it requests as JSON, and
-- protocol.ts has their types. What the page shows of the ISA, it gets by running commands with --json.
local arguments = require "shell.arguments"
local command = require "shell.command"
local complete = require "shell.complete"
local core = require "shell.core"
local line = require "shell.line"
local main = require "shell.main"
local new_prompt = require "shell.prompt"
local new_reader = require "shell.reader"
local report = require "shell.report"
local undo = require "shell.undo"
local wavesh = require "wavesh"

local shell = core.new()
local prompt, script = new_prompt(shell, function() end), new_reader(shell)

---What has happened since the request began.
---@type { severity: string, why: wavesh.Diagnostic }[], { command: string, result?: table }[]
local diagnostics, lesson_results = {}, {}
---@type table<shell.Debugger|shell.Entry, string> the file of a session, and of each line that ran in it
local debugged = setmetatable({}, { __mode = "k" })
---@type shell.Snapshot? from before the instruction that is being tried
local trial

local print_diagnostic = report.diagnostic

---@diagnostic disable-next-line: duplicate-set-field
function report.diagnostic(severity, why, place)
  why = wavesh.diagnostic.from(why)
  diagnostics[#diagnostics + 1] = { severity = severity, why = why }
  print_diagnostic(severity, why, place)
end

---A program that was typed, or an exercise's listing, gets a file, so that the editor can show it.
---@return string name
local function write_snippet()
  wavesh.file.write("snippet.s", shell.snippet or "")
  return "snippet.s"
end

local perform = shell.perform

---@diagnostic disable-next-line: duplicate-set-field
function shell.perform(self, record, args, text)
  local session, transcript = self.debugger, self.transcript
  local result = perform(self, record, args, text)
  if self.debugger and not debugged[self.debugger] then debugged[self.debugger] = args.file or write_snippet() end
  if self.debugger or record.name ~= "detach" then session = self.debugger end
  local is_new = self.transcript ~= transcript and record.name ~= "undo"
  if session and is_new and self.transcript then debugged[self.transcript] = debugged[session] end
  if record.group == "Lesson" then lesson_results[#lesson_results + 1] = { command = record.name, result = result } end
  return result
end

---@diagnostic disable-next-line: duplicate-set-field
function shell.interact() end -- lines come from the page

command {
  name = "wavesh",
  group = "Scripts",
  summary = "Run a subcommand, such as asm, dis or run, on the page's files",
  args = {
    { name = "subcommand", choices = command.subcommand_names() },
    { name = "arguments", type = "rest", optional = true },
  },
  example = "wavesh asm program.s",
  run = function(_, args)
    local words = wavesh.list.join({ args.subcommand }, wavesh.text.words(args.arguments or ""))
    if args.subcommand == "learn" and not args.json then wavesh.fail("the lessons have a tab of their own") end
    if args.json then table.insert(words, 2, "--json") end
    words[0] = "wavesh"
    main(words)
  end,
}

---@param target wavesh.Target
---@return { name: string, wave?: integer } target with its wave size, if that is not the usual one
local function describe(target)
  local is_usual = target == wavesh.target(target.name)
  return { name = target.name, wave = not is_usual and target.wave_size or nil }
end

---@return { text: string, debugged?: string }[]
local function transcript()
  local texts, lines, entry = undo.transcript(shell), {}, shell.transcript
  for index = #texts, 1, -1 do
    lines[index], entry = { text = texts[index], debugged = debugged[entry] }, assert(entry).previous
  end
  return lines
end

---@param body fun()
---@return table outcome
local function outcome_of(body)
  local ran, why = xpcall(body, report.catch)
  if not ran then report.failure(why) end
  shell.finished, shell.interrupted = false, false
  return {
    diagnostics = diagnostics,
    lesson_results = lesson_results,
    status = {
      prompt = prompt:text():gsub("\1", ""),
      unfinished = prompt.unfinished,
      is_gathering = script.gathered ~= nil,
      first_target = describe(shell.first_target),
      target = describe(shell.target),
      lanes = shell.wave.lanes,
      lane = shell:shown_lane(shell.wave),
      label = shell.label,
      debugged = debugged[shell.debugger],
      can_undo = shell.steps ~= nil,
      lines = transcript(),
    },
  }
end

local requests = {}

function requests.start(request)
  return outcome_of(function()
    shell:reset(core.target(request.target, request.wave))
    shell:start_over {}
    shell.interactive = true
    if not request.lesson then return end
    local learn, words = assert(command.subcommand "learn"), {}
    for index, word in ipairs(request.lesson) do words[index] = { text = word } end
    learn.run(shell, arguments.parse(learn, words))
  end)
end

function requests.type(request) return outcome_of(function() prompt:take(request.text) end) end
function requests.cancel() return outcome_of(function() prompt:cancel() end) end
function requests.click(request) return outcome_of(function() shell:execute(request.text) end) end
function requests.feed(request) return outcome_of(function() script:feed(request.text) end) end
function requests.flush() return outcome_of(function() script:flush() end) end

function requests.types() return complete.types() end

function requests.complete(request)
  local found, matches, word = pcall(complete.matches, shell, request.text)
  return found and { matches = matches, word = word } or { matches = {}, word = "" }
end

function requests.press_tab(request)
  local found, insertion, listing = pcall(complete.press, shell, request.text)
  return found and { insertion = insertion, listing = listing } or { insertion = "" }
end

---Runs an instruction until `end_trial`, so that the page can show it while it is being typed.
function requests.begin_trial(request)
  local is_instruction = line.kind(shell, request.text) == "instruction"
  if is_instruction then
    local last = shell.last
    trial = undo.snapshot(shell)
    shell:execute(request.text)
    return { ran = shell.last ~= last, diagnostics = diagnostics }
  end
  return { ran = false, diagnostics = {} }
end

function requests.end_trial()
  if trial then undo.roll_back(shell, trial) end
  trial = nil
  return true
end

---A line that only looks leaves no trace, even if `save` would replay it.
function requests.query(request)
  local entry, repeated = shell.transcript, shell.repeated_line
  shell:execute(request.text .. " --json")
  shell.transcript, shell.repeated_line = entry, repeated
  return diagnostics
end

---@param text string
---@return string
return function(text)
  local request = wavesh.json.decode(text)
  diagnostics, lesson_results = {}, {}
  return wavesh.json.encode(requests[request.kind](request))
end
