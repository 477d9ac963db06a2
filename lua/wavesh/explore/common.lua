-- What the files of this folder share.
local wavesh = require "wavesh"

local common = {}

---@param wave wavesh.Wave
---@param given wavesh.Inst|string text is encoded strictly
---@return wavesh.Inst
function common.instruction(wave, given)
  return type(given) == "string" and assert(wave.target:encode(given)) or given
end

---Calls a function, and gives back a refusal by the assembler or the emulator as a message, not an error.
---@param body function
---@return any result, string? problem
function common.attempt(body, ...)
  local ran, result = pcall(body, ...)
  if ran then return result end
  if not wavesh.diagnostic.is(result) or result.status == "interrupted" then error(result, 0) end
  return nil, result.message
end

---@param wave wavesh.Wave
---@param insts (wavesh.Inst|string)[]
---@return string[] notes on those whose results are approximate or assumed for some input
function common.caveats(wave, insts)
  local notes = {}
  for _, inst in ipairs(insts) do wavesh.list.add_once(notes, wave:caveat(inst, { any_input = true })) end
  return notes
end

---The first rule that the instruction breaks.
---@param inst wavesh.Inst
---@return string?
function common.broken_rule(inst)
  for _, warning in ipairs(inst.legal and {} or inst.warnings) do
    if warning.status == "illegal" then return warning.message end
  end
end

---A row for each target, equal rows folded into one that lists their names as `targets`.
---@generic Row
---@param targets wavesh.Target[]
---@param make fun(target: wavesh.Target): Row?, string? a row, and the text by which it equals another
---@return Row[]
function common.fold_targets(targets, make)
  local rows, by_content = {}, {}
  for _, target in ipairs(targets) do
    local row, content = make(target)
    if row and not by_content[content] then row.targets, by_content[content], rows[#rows + 1] = {}, row, row end
    if row then table.insert(by_content[content].targets, target.name) end
  end
  return rows
end

return common
