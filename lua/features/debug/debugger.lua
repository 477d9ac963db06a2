-- A debug session at the prompt. After each move the shell's wave and last instruction are the focus's, so that
-- print, explain and the rest work on any step.
local arguments = require "shell.arguments"
local buffers = require "features.buffers.buffers"
local findings_view = require "features.check.findings_view"
local input = require "shell.input"
local launch = require "features.run.launch"
local printed = require "features.run.printed"
local wavesh = require "wavesh"

local LINES_BEFORE, LINES_AFTER = 2, 3
local MOST_CHANGES_SHOWN = 6
local MOST_SOURCE_BYTES = 16 << 20

---@class shell.Point: wavesh.Point
---@field what string as it was typed
---@field condition? string

---@class shell.Debugger
---@field shell shell.Shell
---@field session wavesh.Session
---@field module wavesh.Module
---@field displays string[]
---@field trace? shell.Trace
---@field lane? integer the only one that a stop shows
---@field listed? integer the address at which `list` goes on
---@field named? wavesh.ValueWrite[] the writes that `who` last named
---@field outer { wave: wavesh.Wave, last?: shell.Last, label?: string } what the shell had before
---@field private seen? { wave: integer, group: integer, copy: wavesh.Wave } the focus at the last stop
---@field private sources table<string, string[]> the lines of source files, by path
---@field private findings_shown integer
---@field private printed { output: integer, error_output: integer } how much of the text has been shown
---@field private noted table<string, true> the notes that have been shown
---@field private lane_of_hit? integer
local Debugger = {}
Debugger.__index = Debugger

local debugger = {}

---Unmaps what earlier launches made, but for the buffers that still have a name, and notes what this one has made.
---@param shell shell.Shell
---@param older wavesh.Extent[] the buffers from before this launch
local function replace_launched(shell, older)
  local named, is_older, launched = {}, {}, {}
  for _, held in pairs(shell.buffers) do named[held.address] = true end
  for _, extent in ipairs(older) do is_older[extent.address] = true end
  for _, address in ipairs(shell.launched) do
    if named[address] then launched[#launched + 1] = address else shell.wave:unmap(address) end
  end
  for _, extent in ipairs(shell.wave:buffers()) do
    if not is_older[extent.address] then launched[#launched + 1] = extent.address end
  end
  shell.launched = launched
end

---@param shell shell.Shell
---@param args table as shell.launch takes them
---@return shell.StopResult
function debugger.start(shell, args)
  if shell.debugger then shell.debugger:leave() end
  local older = shell.wave:buffers()
  local prepared = launch.prepare(shell, args)
  local options = prepared.options
  options.wave = options.wave and options.wave:clone()
  local session = prepared.module:dispatch(prepared.name, options):debug {
    checks = options.checks,
    disable = options.disable,
    statistics = true,
    setup = shell.checks.monitor,
    steps = options.steps,
    history = args.history and math.min(args.history, 1 << 30) << 20,
  }
  for _, held in ipairs(prepared.buffers) do
    if pcall(buffers.check_name, shell, held.name) then buffers.remember(shell, held) end
  end
  replace_launched(shell, older)
  local outer = { wave = shell.wave, last = shell.last, label = shell.label }
  shell.label, shell.types = prepared.title or args.file:match "[^/]*$", options.wave and shell.types or {}
  shell.debugger = setmetatable({
    shell = shell,
    session = session,
    module = prepared.module,
    outer = outer,
    displays = {},
    sources = {},
    findings_shown = 0,
    printed = { output = 0, error_output = 0 },
    noted = {},
  }, Debugger)
  local result = shell.debugger:report()
  result.warnings = wavesh.list.join(prepared.warnings, session.dispatch.warnings)
  return result
end

function Debugger:leave()
  local shell = self.shell
  shell.debugger, shell.label, shell.types = nil, self.outer.label, {}
  shell:set_wave(self.outer.wave, self.outer.last)
end

---The shell's own wave is part of it, since the arguments of the next `debug` may assign to that.
---@return fun() rewind comes back to the present, for `undo`
function Debugger:snapshot()
  local state, seen, findings_shown = self.session:save(), self.seen, self.findings_shown
  local outer, hits = self.outer.wave:clone(), {}
  local output, error_output = self.printed.output, self.printed.error_output
  for _, point in ipairs(self.session:points()) do hits[point] = point.hits end
  return function()
    self.outer.wave:restore(outer)
    self.session:restore(state)
    self.seen, self.findings_shown, self.listed = seen, findings_shown, nil
    self.printed = { output = output, error_output = error_output }
    for _, point in ipairs(self.session:points()) do point.hits = hits[point] or 0 end
  end
end

---@param session wavesh.Session
---@return fun() go_back brings the session and its memory back to the present
local function mark(session)
  local wave, moment, state = session:wave(), session:wave():moment(), session:save()
  return function()
    moment:restore(wave)
    session:restore(state)
  end
end

---The focus's last instruction, as the shell keeps it.
---@private
---@return shell.Last?
function Debugger:last_instruction()
  local session = self.session
  local previous = session:previous()
  if not previous then return nil end
  local wave = session:wave()
  local return_to_stop = mark(session)
  -- From this stop, since a later write by hand would have ended the history that leads back.
  local function find_moments()
    local _ <close> = wavesh.on_close(mark(session))
    return_to_stop()
    session:go_to_time(previous.time)
    local start = wave:moment()
    pcall(wave.exec, wave, previous.inst) -- a barrier fails when run by hand, and changes nothing
    return start, wave:moment()
  end
  return { inst = previous.inst, before = previous.before, find_moments = find_moments }
end

---Adds those that have not been shown. Going back and forth does not show one again.
---@param result shell.Result
function Debugger:add_findings(result)
  local findings = self.session:findings()
  findings_view.add_new(result, self.shell.checks, findings, self.findings_shown, self.module)
  self.findings_shown = math.max(self.findings_shown, #findings)
end

---Adds a note, unless the session has shown it before.
---@private
---@param result shell.Result
---@param note string
function Debugger:note_once(result, note)
  result.notes = result.notes or {}
  if not self.noted[note] then table.insert(result.notes, note) end
  self.noted[note] = true
end

---For an instruction that was typed, or run again with other fields.
---@param result shell.Result
function Debugger:executed(result)
  self:add_findings(result)
  self:note_once(result, "this ran on the wave being debugged, and changes the rest of its run; undo takes it back")
end

---A condition that reads a vector register holds if it does in any active lane. As in C, 0 is false.
---@param code? string
---@return wavesh.Condition?
function Debugger:condition(code)
  if not code then return nil end
  local evaluate = self.shell:compile(code)
  return function(wave, inst, number, group)
    local scope = { wave = wave, strict = true, variables = { wave = number, group = group, inst = inst } }
    local exec = wave:get "exec"
    for lane = 0, wave.lanes - 1 do
      scope.lane = lane
      local evaluated, value = pcall(evaluate, scope)
      if not evaluated then
        value.note = value.note or "this is in the condition of a breakpoint or watchpoint; break lists them"
        error(value)
      end
      local holds = value and value ~= 0
      if not scope.by_lane then return holds end
      if holds and exec >> lane & 1 == 1 then
        self.lane_of_hit = lane
        return true
      end
    end
    return false
  end
end

---@class shell.ListedLine
---@field address integer in the file
---@field line? integer
---@field labels? string[]
---@field text string
---@field current? boolean
---@field breakpoint? boolean

---The lines from `before` ahead of an address to `after` past it.
---@param address integer
---@param before integer
---@param after integer
---@return shell.ListedLine[] lines, integer? next the address that follows them
function Debugger:lines(address, before, after)
  local all, index = wavesh.code.around(self.module, self.session:wave().target, address)
  local place, breakpoints, lines = self.session:place(), {}, {}
  for _, point in ipairs(self.session:points()) do
    for _, at in ipairs(point.addresses or {}) do breakpoints[at] = true end
  end
  for at = math.max(index - before, 1), math.min(index + after, #all) do
    local line = all[at]
    lines[#lines + 1] = {
      address = line.address - self.module.base,
      line = line.line,
      labels = line.labels,
      text = line.text,
      current = line.address == place.pc and place.state ~= "ended" or nil,
      breakpoint = breakpoints[line.address],
    }
  end
  return lines, all[index + after + 1] and all[index + after + 1].address
end

---The line of C or the like that the code at an address was compiled from, if its file is at hand.
---@private
---@param address integer
---@return string?
function Debugger:source_line(address)
  local line = self.module:line(address)
  local path = line and line.file
  if not path or input.kind_of(path) == "assembly" then return nil end
  if wavesh.system.kind(path) ~= "file" then return nil end
  if not self.sources[path] then
    local read, content = pcall(wavesh.file.read, path, MOST_SOURCE_BYTES)
    self.sources[path] = read and wavesh.text.lines(content) or {}
  end
  return self.sources[path][line.number]
end

---What has changed in the focus since the last stop; or, if that was another wave's, in its last instruction.
---@private
---@param result shell.StopResult
function Debugger:add_registers(result)
  local shell, seen = self.shell, self.seen
  local same_wave = seen and seen.wave == result.wave and seen.group == result.group
  local old = (result.state ~= "ended" or not result.is_kernel)
    and (same_wave and seen.copy or shell.last and shell.last.before)
  local writes = shell.last and shell.last.before:footprint(shell.last.inst).writes
  local latest, earlier = {}, {}
  for _, change in ipairs(old and wavesh.registers.changes(shell.wave, old, writes) or {}) do
    -- EXEC is always shown, below. Only what the last instruction wrote has a type.
    if change.kind ~= "exec" then table.insert(change.type and latest or earlier, change) end
    shell.types[change.name] = change.type
  end
  local changes, options = wavesh.list.join(latest, earlier), { lane = self.lane, active = shell.wave:get "exec" }
  result.registers = wavesh.registers.read_each(shell.wave, wavesh.list.slice(changes, 1, MOST_CHANGES_SHOWN), options)
  result.also_changed = wavesh.list.pluck(wavesh.list.slice(changes, MOST_CHANGES_SHOWN + 1), "name")
  shell:remember_types(result.registers)
  if result.state ~= "ended" then wavesh.registers.read(shell.wave, "exec", nil, result.registers) end
  self.seen = { wave = result.wave, group = result.group, copy = shell.wave:clone() }
end

---@class shell.Display
---@field text string
---@field registers? wavesh.RegisterReading[]
---@field value? any

---Registers with views, as `print` takes them, or else a Lua expression.
---@param text string
---@return shell.Display
function Debugger:display(text)
  local words = text:gsub("%S+", function(word)
    local location = self.lane and arguments.location(self.shell, word)
    return location and location.vector and not location.lane and ("%s[%d]"):format(word, self.lane)
  end)
  local shown, result = pcall(self.shell.run, self.shell, "print " .. words)
  if shown then return { text = text, registers = result.registers } end
  return { text = text, value = self.shell:compile(text) { strict = true } }
end

---@class shell.StopResult: shell.Result, wavesh.Stop
---@field place string
---@field is_kernel boolean
---@field hit? shell.Point
---@field lane? integer where a condition held
---@field source? string the line of the compiler's source that the code is from
---@field code shell.ListedLine[]
---@field registers wavesh.RegisterReading[]
---@field also_changed string[]
---@field displays shell.Display[]

---Points the shell at the focus, and describes where it stands.
---@param stop? wavesh.Stop
---@return shell.StopResult
function Debugger:report(stop)
  local session, shell = self.session, self.shell
  local result = stop or session:place()
  shell:set_wave(session:wave(), self:last_instruction())
  result.error, result.fault = result.fault, nil
  result.place, result.is_kernel = wavesh.code.place(self.module, result.pc), #self.module.kernels > 0
  result.code = result.state == "ended" and {} or self:lines(result.pc, LINES_BEFORE, LINES_AFTER)
  result.source = result.state ~= "ended" and self:source_line(result.pc) or nil
  result.displays, self.listed = {}, nil
  self:add_registers(result)
  for index, text in ipairs(self.displays) do
    local shown, display = pcall(self.display, self, text)
    result.displays[index] = shown and display or { text = text, value = tostring(display) }
  end
  self:add_findings(result)
  printed.add(result, session.dispatch:output(), self.printed)
  for _, note in ipairs(wavesh.launch.notes(session.dispatch)) do self:note_once(result, note) end
  return result
end

---Makes a move of the session's. Neither Ctrl-C nor a faulty condition loses the way that it has come.
---@param name string the session's method
---@param argument? integer
---@param json? boolean how to trace
---@return shell.StopResult
function Debugger:move(name, argument, json)
  local session, time = self.session, self.session:place().time
  session:hook(self.trace and self.trace:hook(json))
  self.lane_of_hit = nil
  local moved, stop = pcall(wavesh.defer_interrupts, function()
    local _ <close> = not self.trace and wavesh.launch.show_progress(session.dispatch, "Running")
    return session[name](session, argument)
  end)
  if self.trace then self.trace:flush() end
  if not moved and session:place().time == time then error(stop) end
  local result = self:report(moved and stop or nil)
  if not moved then result.error = wavesh.diagnostic.from(stop) end
  result.hit = result.point and session:point(result.point)
  if result.hit then
    result.lane = result.hit.condition and name ~= "reverse_continue" and self.lane_of_hit or nil
    result.lane = result.made and result.made.lane or result.lane
    self.shell.lane = self.lane or result.lane or self.shell.lane
  end
  return result
end

return debugger
