-- The last instruction, and how the shell's wave has moved on from it.
local wavesh = require "wavesh"

---@class shell.Last
---@field inst wavesh.Inst
---@field before wavesh.Wave a copy of the wave from before it ran; clone it, and never change it
---@field after? wavesh.Wave and one from after. This and the rest are absent in a debug session
---@field changes? integer how many lines had changed the shell's state before it
---@field restorers? fun()[] bring back the buffers and the checks as they were before it
---@field stored? boolean it changed a buffer or LDS

local last = {}

---Takes the last instruction back, so that another can run in its place. What has been assigned since then stays.
---@param shell shell.Shell
---@return string? note on what could not be taken back
function last.take_back(shell)
  local ran, wave = shell:need_last(), shell.wave
  if not ran.after or ran.changes == shell.changes - 1 then
    for _, restore in ipairs(ran.restorers or {}) do restore() end
    return wave:restore(ran.before)
  end
  local assigned = wavesh.registers.differing(wave, ran.after)
  for _, name in ipairs(wavesh.registers.differing(ran.after, ran.before)) do
    if not wavesh.list.find(assigned, name) then wave:set(name, ran.before:get(name)) end
  end
  return ran.stored and "other lines have run since, so what the old instruction stored stays in memory" or nil
end

---@param shell shell.Shell
---@param subject shell.Last
---@param uses wavesh.Use[]
---@return string[] names those of the registers, and MODE, that have been given other values since
local function assigned_since(shell, subject, uses)
  local names = {}
  for _, name in ipairs(subject.after and wavesh.registers.differing(shell.wave, subject.after) or {}) do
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

return last
