-- Several lines of assembly that run as one program, so that labels and branches work.
local wavesh = require "wavesh"

local block = {}

---@class shell.BlockResult: shell.Result
---@field instructions { offset: integer, text: string, hex: string }[]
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
---@return shell.BlockResult
local function run_code(shell, code, warnings)
  local wave, result = shell.wave, { instructions = {}, warnings = warnings, notes = {} }
  local insts, offset = {}, 0
  while offset < #code do
    local inst = shell.target:decode(code, offset)
    if inst then

      insts[#insts + 1], result.instructions[#insts + 1] = inst, { offset = offset, text = inst.text, hex = inst.hex }
    end
    offset = offset + (inst and #inst.bytes or 4)
  end

  local start <close> = wave:moment()
  local before <close> = wave:clone()
  local ran, why = pcall(wave.run, wave, code, { steps = shell.step_limit })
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

---Nearly any excerpt of a compiler's output has a branch that leaves it.
---@param source string
---@return string[] labels LLVM's for basic blocks, which the source branches to and does not define
local function labels_outside(source)
  local defined, labels = {}, {}
  for label in source:gmatch "(%.LBB%d+_%d+):" do defined[label] = true end
  for label in source:gmatch "s_c?branch[%w_]*%s+(%.LBB%d+_%d+)%f[^%w_]" do
    if not defined[label] then defined[label], labels[#labels + 1] = true, label end
  end
  return labels
end

---@param shell shell.Shell
---@param source string
---@return shell.BlockResult
function block.run(shell, source)
  -- Empty lines in front give diagnostics the script's own line numbers.
  local place = shell.place or { file = "program", line = 1 }
  source = ("\n"):rep(place.line - 1) .. source
  local missing = labels_outside(source)
  for _, label in ipairs(missing) do source = ("%s\n%s:"):format(source, label) end
  local code, warnings = shell.target:assemble(source, { permissive = true, file = place.file })
  for _, label in ipairs(missing) do table.insert(warnings, label .. " is not here, so it is taken for the end") end
  return run_code(shell, code, warnings)
end

return block
