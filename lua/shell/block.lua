-- Several lines of assembly that run as one program, so that labels and branches work.
local instruction = require "shell.instruction"
local wavesh = require "wavesh"

local block = {}

---@class shell.BlockResult: shell.Result
---@field instructions { offset: integer, text: string, hex: string }[]
---@field steps integer how many were executed
---@field registers wavesh.RegisterReading[] those that changed
---@field reading? string how pasted machine code was read

---Reads each changed register as the last instruction to name it does: as part of a pair, and in its type.
---@param wave wavesh.Wave
---@param before wavesh.Wave
---@param insts wavesh.Inst[]
---@return wavesh.RegisterReading[]
local function changed_registers(wave, before, insts)
  local last_use = {}
  for _, inst in ipairs(insts) do
    local known, footprint = pcall(before.footprint, before, inst)
    for _, use in ipairs(known and footprint.writes or {}) do
      for index = use.index, use.index + use.dwords - 1 do last_use[use.file .. index] = use end
    end
  end
  local readings, shown = {}, {}
  for _, name in ipairs(wavesh.registers.differing(wave, before)) do
    local register = assert(wave.target:register(name))
    local use = last_use[register.file .. register.index] or register
    local whole_pair = use.dwords == 2 and last_use[use.file .. use.index] == last_use[use.file .. use.index + 1]
    if whole_pair then name = use.name end
    if not shown[name] then wavesh.registers.read(wave, name, { type = use.type }, readings) end
    shown[name] = true
  end
  return readings
end

---@param shell shell.Shell
---@param code string
---@param warnings wavesh.Diagnostic[]
---@return shell.BlockResult
local function run_code(shell, code, warnings)
  local wave, result = shell.wave, { instructions = {}, warnings = warnings, notes = {} }
  local insts, noted, offset = {}, {}, 0
  while offset < #code do
    local inst = shell.target:decode(code, offset)
    if inst then
      local _, note = instruction.basis(wave, inst)
      if note and not noted[note] then noted[note], result.notes[#result.notes + 1] = true, note end
      insts[#insts + 1], result.instructions[#insts + 1] = inst, { offset = offset, text = inst.text, hex = inst.hex }
    end
    offset = offset + (inst and #inst.bytes or 4)
  end

  local before = wave:clone()
  local ran, why = pcall(wave.run, wave, code)
  shell.last, result.error = nil, not ran and wavesh.diagnostic.from(why) or nil
  result.steps, result.registers = wave.steps - before.steps, changed_registers(wave, before, insts)
  shell:remember_types(result.registers)
  shell:emit("executed", result)
  return result
end

---@param shell shell.Shell
---@param insts wavesh.Inst[]
---@return shell.BlockResult
function block.run_insts(shell, insts)
  local pieces, warnings = {}, {}
  for index, inst in ipairs(insts) do
    pieces[index] = inst.bytes
    for _, warning in ipairs(inst.warnings) do warnings[#warnings + 1] = warning end
  end
  return run_code(shell, table.concat(pieces), warnings)
end

---@param shell shell.Shell
---@param source string
---@return shell.BlockResult
function block.run(shell, source)
  -- Empty lines in front give diagnostics the script's own line numbers.
  local place = shell.place or { file = "program", line = 1 }
  source = ("\n"):rep(place.line - 1) .. source
  local code, warnings = shell.target:assemble(source, { permissive = true, file = place.file })
  return run_code(shell, code, warnings or {})
end

return block
