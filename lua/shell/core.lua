-- The shell's state: a target, a wave, the last instruction, and the way back. Commands get it as `shell`.
local lazy = require "shell.lazy"
local report = require "shell.report"
local wavesh = require "wavesh"

local advice = lazy "shell.advice"
local expression = lazy "shell.expression"
local files = lazy "shell.index"
local grammar = lazy "shell.grammar"
local input = lazy "shell.input"
local instruction = lazy "shell.lines.instruction"
local shell_line = lazy "shell.line"
local new_globals = lazy "shell.globals"
local undo = lazy "shell.undo"

local DEFAULT_TARGET = "gfx1100"
local EVENTS = { "wave", "executed", "snapshot" }

---@class shell.Shell
---@field target wavesh.Target
---@field wave wavesh.Wave made on first use
---@field last? shell.Last
---@field lane integer the lane that an expression reads, where it has no other
---@field types table<string, string> the type that each register was last given a value in
---@field buffers table<string, shell.Buffer> by name; in an expression that stands for the address
---@field globals table<string, any> of its Lua code; made on first use
---@field transcript? shell.Entry
---@field steps? shell.Step
---@field json boolean
---@field interactive boolean whether a person is typing at a terminal
---@field failures integer how many lines have failed
---@field undecided? boolean a line has had a result that is neither success nor failure
---@field interrupted boolean the last line was stopped, and so should be the script that it is in
---@field first_target wavesh.Target where the transcript starts
---@field repeated_line? string what an empty line stands for
---@field finished boolean set to end the shell
---@field step_limit? integer of a program at the prompt; the module's, unless set
---@field snippet? string assembly that `debug` starts when it is given no file
---@field label? string shown in the prompt after the target
---@field place? shell.Place the line of a script that is running
---@field private listeners? table<string, function[]>
local Shell = {}

local core = {}

---@param self shell.Shell
---@param key string
---@return any
local function index(self, key)
  if key == "wave" then
    self:reset()
  elseif key == "globals" then
    self.globals = new_globals(self)
  else
    return Shell[key]
  end
  return rawget(self, key)
end

---@param options? { target?: wavesh.Target, json?: boolean }
---@return shell.Shell
function core.new(options)
  options = options or {}
  local target = options.target or core.target()
  return setmetatable({
    target = target,
    first_target = target,
    failures = 0,
    json = options.json or false,
    lane = 0,
    types = {},
    buffers = {},
  }, { __index = index })
end

---@param name? string
---@param wave_size? integer
---@return wavesh.Target
function core.target(name, wave_size) return wavesh.target(name or DEFAULT_TARGET, { wave = wave_size }) end

---A feature's hooks.lua returns a function, which subscribes to a new shell's events.
---@private
---@param event string
---@return function[]
function Shell:listeners_of(event)
  if not self.listeners then
    self.listeners = {}
    for _, name in ipairs(files.hooks) do require(name)(self) end
  end
  self.listeners[event] = self.listeners[event] or {}
  return self.listeners[event]
end

---Subscribes to an event. Each listener is called with the shell, and then:
--- - "wave": the fresh wave, at the start and after `reset` or `target`;
--- - "executed": the result of an instruction or a program, to whose warnings and notes it may add; and the
---   list of its changes to memory;
--- - "snapshot": nothing. It returns a function that brings back its present state, after the wave and its memory.
---@param event "wave"|"executed"|"snapshot"
---@param listener fun(shell: shell.Shell, ...: any): any
function Shell:on(event, listener)
  if not wavesh.list.find(EVENTS, event) then
    wavesh.fail(("there is no event '%s'"):format(event), wavesh.text.suggest(event, EVENTS))
  end
  table.insert(self:listeners_of(event), listener)
end

---@param event string
---@param ... any
---@return any[] answers
function Shell:emit(event, ...)
  local answers = {}
  for _, listener in ipairs(self:listeners_of(event)) do answers[#answers + 1] = listener(self, ...) end
  return answers
end

---Points the shell at a wave that someone else runs.
---@param wave wavesh.Wave
---@param last? shell.Last
function Shell:set_wave(wave, last)
  self.wave, self.target, self.last = wave, wave.target, last
  if self.lane >= wave.lanes then self.lane = 0 end
end

---Starts again on a fresh wave.
---@param target? wavesh.Target
function Shell:reset(target)
  self:set_wave((target or self.target):wave())
  self.types, self.buffers, self.lane = {}, {}, 0
  self:emit("wave", self.wave)
end

---Forgets the way here: `undo` stops at the present state, and `save` starts with these lines, which lead to it.
---@param lines string[]
function Shell:start_over(lines)
  self.first_target, self.transcript, self.steps = self.target, nil, nil
  for _, line in ipairs(lines) do undo.record(self, line) end
end

---The instruction that a command is about: the one that it was given, from the present state, or else the last.
---@param given? wavesh.Inst|string
---@return shell.Last
function Shell:need_last(given)
  if type(given) == "string" then given = self:read_instruction(given) end
  return given and { inst = given, before = self.wave } or self.last
    or wavesh.fail("there is no instruction yet", "type one first, such as v_add_f32 v0, 1.0, v1")
end

---The lane in which to show a result: the one asked for, or chosen with `lane`, or else the first that is on.
---@param wave wavesh.Wave
---@param asked? integer
---@return integer
function Shell:shown_lane(wave, asked)
  return asked or self.lane ~= 0 and self.lane or wavesh.registers.first_active_lane(wave)
end

---As `need_last`, but text that the present target cannot read is read for the first of the others that can.
---@param text? string
---@param others wavesh.Target[]
---@return shell.Last
function Shell:need_last_on_any(text, others)
  local read, last = pcall(self.need_last, self, text)
  if read then return last end
  for _, target in ipairs(text and others or {}) do
    local known, inst = pcall(self.read_instruction, self, text, target)
    if known and inst.legal then
      return { inst = inst, before = self.wave:carry(inst) }
    end
  end
  error(last)
end

---@return shell.Debugger
function Shell:need_debugger()
  return self.debugger or wavesh.fail("no program is being debugged", "debug FILE starts one")
end

---Notes the types in which registers were written, for `print`.
---@param readings wavesh.RegisterReading[]
function Shell:remember_types(readings)
  for _, reading in ipairs(readings) do self.types[reading.name] = reading.type end
end

---What `save` writes for a line. A run that stopped half way will stop there again, unless Ctrl-C stopped it.
---@param line string
---@param result? shell.Result
---@return string
local function replay_of(line, result)
  if type(result) ~= "table" or not result.error or result.error.status ~= "interrupted" then return line end
  return "# Ctrl-C stopped this half way, so what follows may differ: " .. line:gsub("\n", "\n# ")
end

---@param record shell.Command
---@param result? shell.Result
---@return boolean
local function is_taken_back(record, result)
  if type(result) ~= "table" or not (result.error or result.failed) then return false end
  return not (record.stopped_half_way and record.stopped_half_way(result))
end

---Runs a command's function, and keeps what `undo` and `save` need. One that fails is taken back.
---@param record shell.Command
---@param args table
---@param line string
---@return shell.Result?
function Shell:perform(record, args, line)
  local changes = record.changes
  if type(changes) == "function" then changes = changes(args) end
  local before = changes and undo.snapshot(self)
  local ran, result = xpcall(record.run, report.catch, self, args)
  if not ran or is_taken_back(record, result) then
    if before then undo.roll_back(self, before) end
    if not ran then error(result) end
    if record.after_failure then record.after_failure(self, result) end
  elseif before and (changes ~= "perhaps" or undo.has_changed(self, before)) then
    undo.commit(self, before, line, replay_of(line, result))
  elseif record.replayed or before and undo.has_lasting_effect(self, before) then
    if before then self.transcript = before.transcript end
    undo.record(self, line, true)
  end
  return result
end

---Runs a line and returns its result without printing it. A failure is raised.
---@param line string
---@return shell.Result?
function Shell:run(line)
  local record, args, cleaned = shell_line.parse(self, line)
  local result = record and self:perform(record, args, cleaned)
  if type(result) == "table" and result.error then error(result.error) end
  return result
end

---Runs a line as if it were typed. A failure is printed, and remembered for the exit status.
---@param line string
---@return boolean succeeded
function Shell:execute(line)
  local json, cleaned = self.json or grammar.mentions_json(line), line
  local ran, outcome = xpcall(function()
    local record, args
    record, args, cleaned = shell_line.parse(self, line)
    if not record then return true end
    json = self.json or args.json
    args.json, self.repeated_line = json, record.repeats and cleaned or nil
    local result = self:perform(record, args, cleaned)
    if type(result) == "table" and result.error and result.error.status == "interrupted" then
      self.interrupted = true
    end
    return report.result(record, result, self, args)
  end, report.catch)
  if not ran then self:report_failure(outcome, cleaned, json) end
  if not (ran and outcome) then self.failures = self.failures + 1 end
  return ran and outcome
end

---@param why wavesh.Diagnostic
---@param line string
---@param json boolean
function Shell:report_failure(why, line, json)
  -- A caret under part of the line is clearer under the whole of it.
  local start = why.text and why.column and not why.file and line:find(why.text, 1, true)
  if start then why.text, why.column = line, why.column + start - 1 end
  if why.status == "interrupted" then self.interrupted = true end
  why.note = advice.on_failure(line) or why.note
  report.failure(why, json, self.place)
end

---Prints a warning now. A command's own warnings belong in its result.
---@param why wavesh.Diagnostic|string
function Shell:warn(why) report.diagnostic("warning", why, self.place) end

---Compiles a Lua expression that can use registers, `lane` and types.
---@param code string
---@return fun(scope?: shell.Scope): ...
function Shell:compile(code) return expression.compile(self, code) end

---An instruction from assembly text or from hex, read as permissively as at the prompt.
---@param text string
---@param target? wavesh.Target
---@return wavesh.Inst
function Shell:read_instruction(text, target)
  return instruction.read(text, target or self.target)
end

---Executes an instruction and makes it the last. shell.views.instruction shows the result.
---@param inst wavesh.Inst
---@return shell.InstructionResult
function Shell:run_instruction(inst) return instruction.run(self, inst) end

---Reads and runs lines from standard input until it ends.
function Shell:interact() input.interact(self) end

return core
