-- The shell's state: a target, a wave, the last instruction, and the way back. Commands get it as `shell`.
local report = require "shell.report"
local wavesh = require "wavesh"

local DEFAULT_TARGET = "gfx1100"
local UNDO_DEPTH = 100
local EVENTS = { "wave", "executed", "snapshot" }

---@class shell.Snapshot
---@field line string
---@field lines integer the length of the transcript
---@field copy wavesh.Wave
---@field restorers fun()[]

---@class shell.Shell
---@field target wavesh.Target
---@field wave wavesh.Wave made on first use
---@field last? shell.Last
---@field lane integer the lane that an expression reads, where it has no other
---@field types table<string, string> the type that each register was last given a value in
---@field transcript string[] the lines that `save` writes
---@field json boolean
---@field interactive boolean whether a person is typing at a terminal
---@field changes integer how many lines have changed the state
---@field failures integer how many lines have failed
---@field interrupted boolean the last line was stopped, and so should be the script that it is in
---@field first_target wavesh.Target where the transcript starts
---@field repeated_line? string what an empty line stands for
---@field finished boolean set to end the shell
---@field step_limit? integer of a program at the prompt; the module's, unless set
---@field label? string shown in the prompt after the target
---@field place? shell.Place the line of a script that is running
---@field private lasting table<string, true> the lines of the transcript that `undo` cannot take back
---@field private snapshots shell.Snapshot[]
---@field private listeners? table<string, function[]>
local Shell = {}

local core = {}

---@param self shell.Shell
---@param key string
---@return any
local function index(self, key)
  if key ~= "wave" then return Shell[key] end
  self:reset()
  return rawget(self, "wave")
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
    changes = 0,
    json = options.json or false,
    lane = 0,
    types = {},
    transcript = {},
    snapshots = {},
    lasting = {},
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
    for _, name in ipairs(wavesh.embedded "^features%..*%.hooks$") do require(name)(self) end
  end
  self.listeners[event] = self.listeners[event] or {}
  return self.listeners[event]
end

---Subscribes to an event. Each listener is called with the shell, and then:
--- - "wave": the fresh wave, at the start and after `reset` or `target`;
--- - "executed": the result of an instruction or a program, to whose warnings and notes it may add;
--- - "snapshot": nothing. It returns a function that brings back its present state, for `undo`.
---@param event "wave"|"executed"|"snapshot"
---@param listener fun(shell: shell.Shell, subject: any): any
---@param options? { first?: boolean } put it before the listeners that are there
function Shell:on(event, listener, options)
  if not wavesh.list.find(EVENTS, event) then
    wavesh.fail(("there is no event '%s'"):format(event), wavesh.text.suggest(event, EVENTS))
  end
  local listeners = self:listeners_of(event)
  table.insert(listeners, options and options.first and 1 or #listeners + 1, listener)
end

---@param event string
---@param subject? any
---@return any[] answers
function Shell:emit(event, subject)
  local answers = {}
  for _, listener in ipairs(self:listeners_of(event)) do answers[#answers + 1] = listener(self, subject) end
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
  self.types, self.lane = {}, 0
  self:emit("wave", self.wave)
end

---Forgets the way here: `undo` stops at the present state, and `save` starts with these lines, which lead to it.
---@param lines string[]
function Shell:start_over(lines) self.first_target, self.transcript, self.snapshots = self.target, lines, {} end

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
      return { inst = inst, before = require("wavesh.explore.transplant").for_instruction(self.wave, inst) }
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

---@private
---@param lines integer
---@param kept? table<string, true>
function Shell:forget_after(lines, kept)
  for number = #self.transcript, lines + 1, -1 do
    if not (kept and kept[self.transcript[number]]) then table.remove(self.transcript, number) end
  end
end

---@private
---@param line string
---@return shell.Snapshot
function Shell:snapshot(line)
  local wave, last, lane, label, lines = self.wave, self.last, self.lane, self.label, #self.transcript
  local copy, types, changes = wave:clone(), {}, self.changes
  for name, type in pairs(self.types) do types[name] = type end
  local restorers = self:emit "snapshot"
  table.insert(restorers, function()
    wave:restore(copy)
    self:set_wave(wave, last)
    self.types, self.lane, self.label, self.changes = types, lane, label, changes
    self:forget_after(lines, self.lasting)
  end)
  return { line = line, lines = lines, copy = copy, restorers = restorers }
end

---@private
---@param snapshot shell.Snapshot
function Shell:keep(snapshot)
  self.changes = self.changes + 1
  table.insert(self.snapshots, snapshot)
  if #self.snapshots > UNDO_DEPTH then table.remove(self.snapshots, 1) end
end

---Takes back the last line that changed the wave.
---@return string? line nothing when there is none
function Shell:undo()
  local snapshot = table.remove(self.snapshots)
  if not snapshot then return nil end
  for _, restore in ipairs(snapshot.restorers) do restore() end
  return snapshot.line
end

---What `save` writes for a line. A run that stopped half way has changed the wave, and will stop there again, unless
---Ctrl-C stopped it.
---@param line string
---@param result? shell.Result
---@return string?
local function replay_of(line, result)
  if type(result) ~= "table" or not result.error then return line end
  if (result.steps or 0) == 0 then return nil end
  if result.error.status ~= "interrupted" then return line end
  return "# Ctrl-C stopped this half way, so what follows may differ: " .. line:gsub("\n", "\n# ")
end

---Runs a command's function, keeping what `undo` and `save` need. A command that raises an error is taken
---back; one that stops half way and wants its state seen returns a result with an `error`.
---@param record shell.Command
---@param args table
---@param line string
---@return shell.Result?
function Shell:perform(record, args, line)
  local changes = record.changes
  if type(changes) == "function" then changes = changes(args) end
  local snapshot = changes and self:snapshot(line)
  local ran, result = xpcall(record.run, report.catch, self, args)
  if not ran then
    for _, restore in ipairs(snapshot and snapshot.restorers or {}) do restore() end
    error(result)
  end
  if snapshot then
    self:forget_after(snapshot.lines) -- the line stands for any that it ran in its turn
    self.lasting[line] = record.left_alone and record.left_alone(self, args, snapshot.copy) or nil
    if not self.lasting[line] then self:keep(snapshot) end
  end
  if changes or record.replayed then table.insert(self.transcript, replay_of(line, result)) end
  return result
end

---Runs a line and returns its result without printing it. A failure is raised.
---@param line string
---@return shell.Result?
function Shell:run(line)
  local record, args, cleaned = require("shell.line").parse(self, line)
  local result = record and self:perform(record, args, cleaned)
  if type(result) == "table" and result.error then error(result.error) end
  return result
end

---Runs a line as if it were typed. A failure is printed, and remembered for the exit status.
---@param line string
---@return boolean succeeded
function Shell:execute(line)
  local json, cleaned = self.json or select(2, require("shell.line").without_json(line)), line
  local ran, outcome = xpcall(function()
    local record, args
    record, args, cleaned = require("shell.line").parse(self, line)
    if not record then return true end
    json = json or args.json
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
  why.note = require("shell.advice").on_failure(line) or why.note
  report.diagnostic("error", why, self.place)
  if json then print(wavesh.json.encode { error = why }) end
end

---Prints a warning now. A command's own warnings belong in its result.
---@param why wavesh.Diagnostic|string
function Shell:warn(why) report.diagnostic("warning", why, self.place) end

---Compiles a Lua expression that can use registers, `lane` and types.
---@param code string
---@return fun(scope?: shell.Scope): ...
function Shell:compile(code) return require("shell.expression").compile(self, code) end

---An instruction from assembly text or from hex, read as permissively as at the prompt.
---@param text string
---@param target? wavesh.Target
---@return wavesh.Inst
function Shell:read_instruction(text, target)
  return require("shell.lines.instruction").read(text, target or self.target)
end

---Executes an instruction and makes it the last. shell.views.instruction shows the result.
---@param inst wavesh.Inst
---@return shell.InstructionResult
function Shell:run_instruction(inst) return require("shell.lines.instruction").run(self, inst) end

---Reads and runs lines from standard input until it ends.
function Shell:interact() require("shell.input").interact(self) end

return core
