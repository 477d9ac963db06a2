-- The way back, and the way here. One snapshot serves a line that fails and a line that is undone. The transcript is
-- what `save` writes: run in a fresh shell, its lines lead to the present state.
local wavesh = require "wavesh"

local MOST_STEPS = 100
local ROOM = 256 << 20 -- bytes of old memory, or twice the size of the buffers if that is more

---Steps and entries form lists from the newest to the oldest, so a snapshot keeps each by its head.
---@class shell.Snapshot
---@field wave wavesh.Wave
---@field moment wavesh.Moment
---@field restorers fun()[] those of the features
---@field last? shell.Last
---@field lane integer
---@field label? string
---@field types table<string, string>
---@field buffers table<string, shell.Buffer>
---@field variables table<string, any> the user's Lua globals
---@field transcript? shell.Entry
---@field steps? shell.Step

---A line that can be undone.
---@class shell.Step
---@field line string
---@field before shell.Snapshot whose `steps` are the earlier ones
---@field size integer bytes of memory that it changed or unmapped

---@class shell.Entry
---@field line string
---@field is_lasting? boolean it did something that `undo` leaves, such as setting a breakpoint or a Lua variable
---@field previous? shell.Entry

local undo = {}

---@generic K, V
---@param original table<K, V>
---@return table<K, V>
local function copy_of(original)
  local copy = {}
  for key, value in pairs(original) do copy[key] = value end
  return copy
end

---@param shell shell.Shell
---@return table<string, any>
local function variables_of(shell)
  local variables = {}
  for name, value in next, rawget(shell, "globals") or {} do
    if not rawequal(value, _G[name]) then variables[name] = value end
  end
  return variables
end

---@param shell shell.Shell
---@param old table<string, any> as `variables_of` gave them
---@return string[] names
local function variables_changed(shell, old)
  local names, new = {}, variables_of(shell)
  for name, value in pairs(new) do
    if not rawequal(value, old[name]) then names[#names + 1] = name end
  end
  for name in pairs(old) do
    if new[name] == nil then names[#names + 1] = name end
  end
  return names
end

---@param shell shell.Shell
---@return shell.Snapshot
function undo.snapshot(shell)
  local wave = shell.wave
  return {
    wave = wave,
    moment = wave:moment(),
    restorers = shell:emit "snapshot",
    last = shell.last,
    lane = shell.lane,
    label = shell.label,
    types = copy_of(shell.types),
    buffers = copy_of(shell.buffers),
    variables = variables_of(shell),
    transcript = shell.transcript,
    steps = shell.steps,
  }
end

---@param shell shell.Shell
---@param snapshot shell.Snapshot
local function restore(shell, snapshot)
  snapshot.moment:restore(snapshot.wave)
  for _, restore_feature in ipairs(snapshot.restorers) do restore_feature() end
  shell:set_wave(snapshot.wave, snapshot.last)
  shell.lane, shell.label = snapshot.lane, snapshot.label
  shell.types, shell.buffers = copy_of(snapshot.types), copy_of(snapshot.buffers)
  shell.transcript, shell.steps = snapshot.transcript, snapshot.steps
end

---Takes back all that has happened since a snapshot, the assignments to Lua's globals too.
---@param shell shell.Shell
---@param snapshot shell.Snapshot
function undo.roll_back(shell, snapshot)
  wavesh.defer_interrupts(restore, shell, snapshot)
  for _, name in ipairs(variables_changed(shell, snapshot.variables)) do
    local value = snapshot.variables[name]
    if value == nil then value = _G[name] end
    rawset(shell.globals, name, value)
  end
end

---Adds a line to the transcript alone.
---@param shell shell.Shell
---@param line string
---@param is_lasting? boolean
function undo.record(shell, line, is_lasting)
  shell.transcript = { line = line, is_lasting = is_lasting, previous = shell.transcript }
end

---@param shell shell.Shell
---@param snapshot shell.Snapshot
---@return boolean
local function has_lasting_entry_since(shell, snapshot)
  local entry = shell.transcript
  while entry and entry ~= snapshot.transcript do
    if entry.is_lasting then return true end
    entry = entry.previous
  end
  return false
end

---@param shell shell.Shell
---@param snapshot shell.Snapshot
---@return boolean whether something has been done since that `undo` would leave
function undo.has_lasting_effect(shell, snapshot)
  return has_lasting_entry_since(shell, snapshot) or #variables_changed(shell, snapshot.variables) > 0
end

---@param shell shell.Shell
---@param snapshot shell.Snapshot
---@return boolean whether `undo` would have anything to take back
function undo.has_changed(shell, snapshot)
  if shell.wave ~= snapshot.wave or shell.steps ~= snapshot.steps then return true end
  local now <close> = shell.wave:moment()
  return not snapshot.moment:equals(now)
end

---@param wave wavesh.Wave
---@return integer bytes
local function room_for(wave)
  local size = 0
  for _, extent in ipairs(wave:buffers()) do size = size + extent.size end
  return math.max(ROOM, 2 * size)
end

---@param shell shell.Shell
local function forget_old_steps(shell)
  local step, count, size = shell.steps, 0, 0
  while step do
    count, size = count + 1, size + step.size
    local is_full = size > ROOM and size > room_for(shell.wave)
    if is_full or count == MOST_STEPS then step.before.steps = nil end
    if is_full then collectgarbage() end
    step = step.before.steps
  end
end

---Makes one step of all that has happened since a snapshot, so a line stands for any that it ran in its turn.
---@param shell shell.Shell
---@param before shell.Snapshot
---@param line string
---@param replay string what the transcript has for it
function undo.commit(shell, before, line, replay)
  local is_lasting = undo.has_lasting_effect(shell, before)
  shell.transcript = { line = replay, is_lasting = is_lasting, previous = before.transcript }
  shell.steps = { line = line, before = before, size = before.moment:size() }
  forget_old_steps(shell)
end

---Takes back the last step. What outlasts it may depend on it, as `lua n = s0` does; then the transcript keeps the
---step, and undoes it too.
---@param shell shell.Shell
---@return string? line nothing when there is no step
function undo.step_back(shell)
  local step = shell.steps
  if not step then return nil end
  local kept = has_lasting_entry_since(shell, step.before) and shell.transcript
  wavesh.defer_interrupts(restore, shell, step.before)
  if kept then shell.transcript = { line = "undo", previous = kept } end
  return step.line
end

---@param shell shell.Shell
---@return string[] lines the transcript, from its start
function undo.transcript(shell)
  local lines, entry = {}, shell.transcript
  while entry do lines[#lines + 1], entry = entry.line, entry.previous end
  for index = 1, #lines // 2 do lines[index], lines[#lines + 1 - index] = lines[#lines + 1 - index], lines[index] end
  return lines
end

return undo
