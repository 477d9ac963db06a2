-- A line of assembly or of machine code: reading it, running it, and telling what it did.
local last_instruction = require "shell.last_instruction"
local lazy = require "shell.lazy"
local undo = require "shell.undo"
local wavesh = require "wavesh"

local lint = lazy "shell.lines.lint"
local program = lazy "shell.lines.program"
local show_instruction = lazy "shell.views.instruction"
local show_program = lazy "shell.views.program"

local instruction = {}

---@class shell.InstructionResult: shell.Result
---@field inst wavesh.Inst
---@field target string
---@field text string
---@field format string
---@field hex string its dwords
---@field bytes string[] in hex, in memory order
---@field fields table<string, integer>
---@field legal boolean
---@field basis string as wave:basis gives it
---@field registers wavesh.RegisterReading[] those that it wrote
---@field reading? string how pasted machine code was read

---Whether a line starts as machine code does, and not as a mnemonic.
---@param text string
---@return boolean
function instruction.is_hex(text)
  local digits = text:match "^%x+%f[^%w_]"
  return text:find "^[%d%[{\"\\]" ~= nil or digits ~= nil and (#digits % 2 == 0 or #digits > 4)
end

---@param bytes string
---@param target wavesh.Target
---@return wavesh.Inst[]? insts, wavesh.Diagnostic? why
local function decode_all(bytes, target)
  local insts, offset = {}, 0
  while offset < #bytes do
    local inst, why = target:decode(bytes, offset)
    if not inst then
      if offset > 0 then why.message = ("after %s: %s"):format(insts[#insts].text, why.message) end
      return nil, why
    end
    insts[#insts + 1], offset = inst, offset + #inst.bytes
  end
  return insts
end

local READINGS = {
  dwords = "read as dwords",
  bytes = "read as bytes in memory order",
  mixed = "read as dwords where there are eight digits, else as bytes in memory order",
}

---As `decode_all`, but only code that a compiler might have written: nearly any bytes decode as something.
---@param bytes string
---@param target wavesh.Target
---@return wavesh.Inst[]?
local function decode_plausible(bytes, target)
  local insts = decode_all(bytes, target)
  for _, inst in ipairs(insts or {}) do
    if #inst.warnings > 0 or inst.mnemonic == "v_illegal" then return nil end
  end
  return insts
end

---@param code table as wavesh.hex gives it
---@param target wavesh.Target
---@return string? note on what else the code could be
local function other_readings(code, target)
  local swapped = code.other and decode_plausible(code.other, target)
  if swapped then
    local words = wavesh.list.pluck(swapped, "hex")
    local order = code.order == "dwords" and READINGS.bytes or READINGS.dwords
    return ("%s, it is %s; for that, enter %s"):format(order, swapped[1].text, table.concat(words, " "))
  end
  for _, generation in ipairs(wavesh.generations()) do
    local insts = decode_plausible(code.bytes, generation)
    if insts then return ("on %s it is %s; the target command switches"):format(generation.name, insts[1].text) end
  end
end

---@param text string
---@param target wavesh.Target
---@return wavesh.Inst[] insts, string reading
local function read_hex(text, target)
  local code = assert(wavesh.hex(text))
  if code.bytes == "" then wavesh.fail "there is no machine code in this line" end
  local insts, why = decode_all(code.bytes, target)
  if insts then return insts, READINGS[code.order] end
  why.message = ("%s, %s"):format(READINGS[code.order], why.message)
  why.note, why.text, why.column, why.length = other_readings(code, target) or why.note, text, 1, #text
  error(why)
end

---@param text string
---@param target wavesh.Target
---@return wavesh.Inst[] insts, string? reading, wavesh.Diagnostic? warning
local function read_text(text, target)
  local listed = wavesh.listing.instruction(text, target)
  if not listed.inst then error(listed.why) end
  local reading = listed.code and "the code in the comment, " .. READINGS[listed.code.order]
  local warning = listed.conflict and wavesh.diagnostic.new { status = "ok", message = listed.conflict }
  return { listed.inst }, reading, warning
end

---Machine code may hold several instructions.
---@param text string
---@param target wavesh.Target
---@return wavesh.Inst[] insts, string? reading, wavesh.Diagnostic? warning
function instruction.read_all(text, target)
  return (instruction.is_hex(text) and read_hex or read_text)(text, target)
end

---@param text string
---@param target wavesh.Target
---@return wavesh.Inst
function instruction.read(text, target)
  local insts = instruction.read_all(wavesh.text.trim(text), target)
  if #insts > 1 then wavesh.fail(("this is %d instructions, where one is wanted"):format(#insts)) end
  return insts[1]
end

---@param inst wavesh.Inst
---@return shell.InstructionResult
local function describe(inst)
  local bytes = {}
  for index, byte in ipairs { inst.bytes:byte(1, -1) } do bytes[index] = ("%02x"):format(byte) end
  return {
    inst = inst,
    target = inst.target.name,
    text = inst.text,
    format = inst.format,
    hex = inst.hex,
    bytes = bytes,
    fields = inst.fields,
    legal = inst.legal,
    warnings = inst.warnings,
    notes = {},
    registers = {},
  }
end

---Lanes that are off in EXEC are shown apart, unless the instruction wrote to them all the same.
---@param wave wavesh.Wave
---@param before wavesh.Wave
---@param use wavesh.Register
---@return integer mask
local function written_lanes(wave, before, use)
  local mask = before:get "exec"
  if not use.vector or use.dwords > 2 then return -1 end
  local old = before:get(use.name)
  for index, bits in ipairs(wave:get(use.name)) do
    if bits ~= old[index] then mask = mask | 1 << index - 1 end
  end
  return mask
end

---A move has no type of its own, so a value that it has copied keeps the one that it had.
---@param shell shell.Shell
---@param before wavesh.Wave
---@param use wavesh.Register a written one
---@param reads wavesh.Register[]
---@return string?
local function written_type(shell, before, use, reads)
  if not (use.type or ""):find "^b%d+$" or use.kind == "exec" then return use.type end
  local bits = use.dwords <= 2 and shell.wave:get(use.name, shell.wave.lanes - 1)
  for _, read in ipairs(bits and bits ~= 0 and reads or {}) do
    local is_copy = read.bits == use.bits and before:get(read.name, shell.wave.lanes - 1) == bits
    local is_mask = read.type == "mask" or read.name == "exec" or use.vector and shell.types[read.name] == "mask"
    if is_copy and shell.types[read.name] and not is_mask then return shell.types[read.name] end
  end
  return use.type
end

---Bits that the text hides are often ones that no manual defines for the opcode, so it matters whether they were used.
---@param wave wavesh.Wave as it is before the instruction
---@param inst wavesh.Inst
---@return string? note
local function note_on_hidden_bits(wave, inst)
  local shown = #inst.warnings > 0 and inst.target:encode(inst.text, { permissive = true })
  if not shown or shown == inst or #wave:diff(inst, shown).results == 0 then return nil end
  return "the bits that the text does not show were applied, and changed this result"
end

---@param shell shell.Shell
---@param inst wavesh.Inst
---@param result shell.InstructionResult
local function execute(shell, inst, result)
  local wave = shell.wave
  local before <close> = wave:clone()
  local footprint = wave:footprint(inst)
  wavesh.list.extend(result.warnings, wave:warnings(inst))
  table.insert(result.notes, note_on_hidden_bits(wave, inst))
  wave:exec(inst)
  for _, use in ipairs(wavesh.results.by_name(wave.target, footprint.writes)) do
    local type = written_type(shell, before, use, footprint.reads)
    local options = { type = type, active = written_lanes(wave, before, use) }
    wavesh.registers.read(wave, use.name, options, result.registers)
  end
  shell:remember_types(result.registers)
  local jump = wave.pc - before.pc - #inst.bytes
  if jump ~= 0 and jump ~= -#inst.bytes then
    local note = "the branch is taken, by %+d bytes; only in a program does it skip or repeat"
    table.insert(result.notes, note:format(jump))
  end
end

---@param shell shell.Shell
---@param inst wavesh.Inst
---@return shell.InstructionResult
function instruction.run(shell, inst)
  local result, note = describe(inst), shell.wave:caveat(inst)
  result.basis = shell.wave:basis(inst)
  local last = last_instruction.begin(shell, inst)
  local ran, why = pcall(execute, shell, inst, result)
  last.finish = shell.wave:moment()
  if ran then table.insert(result.notes, note) end
  result.error = not ran and wavesh.diagnostic.from(why) or nil
  shell:emit("executed", result, last.start:changes(last.finish))
  return result
end

---@type shell.Command
instruction.line = {
  name = "instruction",
  summary = "Assembly or machine code",
  changes = true,
  stopped_half_way = function(result) return (result.steps or 0) > 0 end,
  -- One that fails is the last all the same, so that `again` or `field` can mend it.
  after_failure = function(shell, result)
    local inst = result.inst
    if not inst then return end
    last_instruction.begin(shell, inst)
    local is_spelt_exactly = shell.target:encode(inst.text, { permissive = true }) == inst
    undo.record(shell, "expect --fails " .. (is_spelt_exactly and inst.text or inst.hex))
  end,
  run = function(shell, args)
    local insts, reading, warning = instruction.read_all(args.text, shell.target)
    local result = #insts == 1 and instruction.run(shell, insts[1])
      or program.run_insts(shell, insts)
    result.reading = reading
    table.insert(result.warnings, warning)
    if not reading then wavesh.list.extend(result.warnings, lint(args.text, insts[1])) end
    return result
  end,
  show = function(result)
    if result.inst then return show_instruction(result) end
    show_program(result)
  end,
}

return instruction
