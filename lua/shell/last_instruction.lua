-- The last instruction, and how the shell's wave has moved on from it.
local wavesh = require "wavesh"

---@class shell.Last
---@field inst wavesh.Inst
---@field before wavesh.Wave a copy of the wave from before it ran; clone it, and never change it
---@field start? wavesh.Moment from before it ran. These three are absent unless it was typed
---@field finish? wavesh.Moment
---@field restorers? fun()[] bring the features back to its start
---@field find_moments? fun(): wavesh.Moment, wavesh.Moment its start and finish, if a debug session ran it

local last = {}

---The wave from before an instruction sees memory as it was then. That takes a copy, so it is made on demand.
local WITH_BEFORE = {
  __index = function(self, key)
    if key ~= "before" then return nil end
    local wave = self.start:wave()
    if self.start:size() == 0 then return wave end
    local now <close> = wave:moment()
    wave:copy_memory()
    for _, change in ipairs(self.start:changes(now)) do wave:write(change.address, change.earlier) end
    self.before = wave
    return wave
  end,
}

---Makes an instruction the last, as one that is about to run.
---@param shell shell.Shell
---@param inst wavesh.Inst
---@return shell.Last
function last.begin(shell, inst)
  local start = shell.wave:moment()
  local begun = { inst = inst, start = start, finish = start, restorers = shell:emit "snapshot" }
  shell.last = setmetatable(begun, WITH_BEFORE)
  return shell.last
end

---Puts back the dwords of a change that nothing has changed again.
---@param wave wavesh.Wave
---@param change wavesh.MemoryChange
local function revert(wave, change)
  local place = { space = change.space, lane = change.lane }
  local now, dwords = wave:read(change.address, #change.later, place), {}
  for first = 1, #now, 4 do
    local dword = now:sub(first, first + 3)
    dwords[#dwords + 1] = dword == change.later:sub(first, first + 3) and change.earlier:sub(first, first + 3) or dword
  end
  wave:write(change.address, table.concat(dwords), place)
end

---Takes the last instruction back, so that another can run in its place. What has been changed since then stays.
---@param shell shell.Shell
function last.take_back(shell)
  local ran, wave = shell:need_last(), shell.wave
  local now <close> = wave:moment()
  if ran.finish and ran.finish:equals(now) then
    ran.start:restore(wave)
    for _, restore in ipairs(ran.restorers) do restore() end
    return
  end
  local start, finish = ran.start, ran.finish
  if ran.find_moments then start, finish = ran.find_moments() end
  local before, after = assert(start):wave(), assert(finish):wave()
  local assigned = wavesh.registers.differing(wave, after)
  for _, name in ipairs(wavesh.registers.differing(after, before)) do
    if not wavesh.list.find(assigned, name) then wave:set(name, before:get(name)) end
  end
  for _, change in ipairs(start:changes(finish)) do revert(wave, change) end
end

---@param shell shell.Shell
---@param subject shell.Last
---@param uses wavesh.Use[]
---@return string[] names those of the registers, and MODE, that have been given other values since
local function assigned_since(shell, subject, uses)
  local names = {}
  if not subject.finish then return names end
  for _, name in ipairs(wavesh.registers.differing(shell.wave, subject.finish:wave())) do
    local register = assert(shell.target:register(name))
    if name == "mode" or wavesh.registers.overlaps_any(register, uses) then names[#names + 1] = name end
  end
  return names
end

---What would surprise someone who asks about an instruction: that the answer is about old inputs, or about no lane.
---@param shell shell.Shell
---@param subject shell.Last
---@return string[] notes
function last.notes(shell, subject)
  local known, footprint = pcall(subject.before.footprint, subject.before, subject.inst)
  local reads, notes = known and footprint.reads or {}, {}
  local changed = assigned_since(shell, subject, reads)
  if #changed > 0 then
    notes[1] = ("%s changed after the instruction ran; again runs it on the new values"):format(
      wavesh.text.series(changed, "and"))
  end
  if subject.before:get "exec" == 0 and wavesh.list.find(wavesh.list.pluck(reads, "name"), "exec") then
    notes[#notes + 1] = "no lane is on in EXEC, so no lane is written"
  end
  return notes
end

---@param shell shell.Shell
---@return string[] names of the last instruction's fields and modifiers
function last.setting_names(shell)
  if not shell.last then return {} end
  local inst = shell.last.inst
  local names = wavesh.list.sorted_keys(inst.fields)
  for _, modifier in ipairs(inst.target:modifiers(inst.mnemonic)) do names[#names + 1] = modifier:gsub(":$", "") end
  return names
end

return last
