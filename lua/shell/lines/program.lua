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

---@class shell.Outcome
---@field steps integer
---@field notes string[]
---@field error? wavesh.Diagnostic

---@param shell shell.Shell
---@param code string
---@return shell.Outcome
local function run_bare(shell, code)
  local wave = shell.wave
  local first_step = wave.steps
  local ran, why = pcall(wave.run, wave, code, { steps = shell.step_limit })
  local notes = wavesh.diagnostic.caveats(wave.run_caveats)
  return { steps = wave.steps - first_step, notes = notes, error = not ran and wavesh.diagnostic.from(why) or nil }
end

---@param shell shell.Shell
---@param module wavesh.Module in the wave's memory
---@return shell.Outcome
local function run_loaded(shell, module)
  local _ <close> = wavesh.caller.lend(shell.wave, wavesh.caller.inputs_of(shell.wave, module))
  local _ <close> = wavesh.on_close(function() shell.wave:unmap(module.base) end) -- now, and not when it is collected
  return wavesh.launch.finish(module:snippet(shell.wave), { steps = shell.step_limit, threads = 1 })
end

---@param shell shell.Shell
---@param code string
---@param warnings wavesh.Diagnostic[]
---@param labels? wavesh.Label[]
---@param module? wavesh.Module to run in place of the bare code
---@return shell.BlockResult
local function run_code(shell, code, warnings, labels, module)
  local wave, result = shell.wave, { instructions = {}, warnings = warnings }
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
  local outcome = module and run_loaded(shell, module) or run_bare(shell, code)
  result.steps, result.notes, result.error = outcome.steps, outcome.notes, outcome.error
  shell.last = nil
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

---How many of a source's bytes are instructions. The rest is the data that they refer to.
---@param source string
---@param options wavesh.LoadOptions
---@return integer?
local function size_of_code(source, options)
  local module <close> = wavesh.load_bytes(source, "assembly", options)
  if not module then return nil end
  local size = 0
  for _, section in ipairs(module:sections()) do
    if section.is_code then size = math.max(size, section.address + section.size - module.base) end
  end
  return size
end

---@param shell shell.Shell
---@param text string
---@return shell.BlockResult
function block.run(shell, text)
  local place = shell.place or { file = "program", line = 1 }
  local read = wavesh.listing.read(text,
    { target = shell.target, file = place.file, line = place.line, to_run = true, pasted = true })
  local code, warnings, labels = shell.target:assemble(read.source, { permissive = true, file = place.file })
  warnings = wavesh.list.join(read.warnings, warnings)
  local options = { target = shell.target, permissive = true }
  local size = size_of_code(read.source, options) or #code
  if size >= #code then return run_code(shell, code, warnings, labels) end

  -- Loads reach only what is in memory, so code with data is put there while it runs.
  options.memory = shell.wave
  local module <close> = wavesh.launch.load(read.source, options, place.file)
  return run_code(shell, code:sub(1, size), warnings, labels, module)
end

return block
