-- Several lines of assembly that run as one program, so that labels and branches work.
local wavesh = require "wavesh"

local block = {}

---@class shell.BlockResult: shell.Result
---@field instructions { offset: integer, text: string, hex: string, label?: string }[]
---@field steps integer how many were executed
---@field registers wavesh.RegisterReading[] those that changed
---@field reading? string how pasted machine code was read

---@param wave wavesh.Wave
---@param insts wavesh.Inst[]
---@return wavesh.Register[]
local function writes_of(wave, insts)
  local writes = {}
  for _, inst in ipairs(insts) do
    local known, footprint = pcall(wave.footprint, wave, inst)
    if known then wavesh.list.extend(writes, footprint.writes) end
  end
  return writes
end

---@param shell shell.Shell
---@param code string
---@param warnings wavesh.Diagnostic[]
---@param labels? wavesh.Label[]
---@return shell.BlockResult
local function run_code(shell, code, warnings, labels)
  local wave, result = shell.wave, { instructions = {}, warnings = warnings, notes = {} }
  local insts, offset, names = {}, 0, {}
  for _, label in ipairs(labels or {}) do names[label.address] = names[label.address] or label.name end
  while offset < #code do
    local inst = shell.target:decode(code, offset)
    if inst then
      local text = wavesh.code.text_with_target(inst, offset, function(address) return names[address] end)
      insts[#insts + 1] = inst
      result.instructions[#insts] = { offset = offset, text = text, hex = inst.hex, label = names[offset] }
    end
    offset = offset + (inst and #inst.bytes or 4)
  end

  local start <close> = wave:moment()
  local before <close> = wave:clone()
  local ran, why = pcall(wavesh.caller.run, wave, code, { steps = shell.step_limit })
  shell.last, result.error = nil, not ran and wavesh.diagnostic.from(why) or nil
  result.steps = wave.steps - before.steps
  wavesh.list.extend(result.notes, wavesh.diagnostic.caveats(wave.run_caveats))
  result.registers = wavesh.registers.read_each(wave, wavesh.registers.changes(wave, before, writes_of(before, insts)))
  shell:remember_types(result.registers)
  local finish <close> = wave:moment()
  shell:emit("executed", result, start:changes(finish))
  return result
end

---@param shell shell.Shell
---@param insts wavesh.Inst[]
---@return shell.BlockResult
function block.run_insts(shell, insts)
  local pieces, warnings = {}, {}
  for index, inst in ipairs(insts) do
    pieces[index] = inst.bytes
    wavesh.list.extend(warnings, inst.warnings)
  end
  return run_code(shell, table.concat(pieces), warnings)
end

---@param shell shell.Shell
---@param text string
---@return shell.BlockResult
function block.run(shell, text)
  local place = shell.place or { file = "program", line = 1 }
  local read = wavesh.listing.read(text,
    { target = shell.target, file = place.file, line = place.line, to_run = true, pasted = true })
  local code, warnings, labels = shell.target:assemble(read.source, { permissive = true, file = place.file })
  return run_code(shell, code, wavesh.list.join(read.warnings, warnings), labels)
end

return block
