-- What is to be proved of two versions of a function: which registers agree, and under which conditions.
local convention = require "wavesh.equiv.convention"
local wavesh = require "wavesh"

local questions = {}

-- Every calling convention has a function give these back as they were: EXEC, the return address, and the stack and
-- frame pointers.
local PRESERVED = { "exec_lo", "exec_hi", "s30", "s31", "s32", "s33" }
local STACK_POINTERS = { s32 = true, s33 = true }
local FILES = { vgpr = "v", agpr = "a", sgpr = "s", ttmp = "ttmp" }
local HALVES = { [0] = "_lo", "_hi" }

---@param target wavesh.Target
---@param register wavesh.Register
---@return string[] names of its whole dwords
local function dwords_of(target, register)
  local file, names = FILES[register.kind], {}
  local first = target:register(file and file .. 0 or register.kind .. "_lo")
  if not first then return { register.kind } end
  for dword = 1, register.dwords do
    local index = register.index + dword - 1 - first.index
    names[dword] = file and file .. index or register.kind .. (HALVES[index] or "_hi")
  end
  return names
end

---@param wave wavesh.Wave
---@param insts wavesh.Inst[]
---@return table<string, true> names of the registers that they write
local function written(wave, insts)
  local names = {}
  for _, inst in ipairs(insts) do
    for _, use in ipairs(wave:footprint(inst).writes) do
      for _, name in ipairs(dwords_of(wave.target, use)) do names[name] = true end
    end
  end
  return names
end

---@param insts wavesh.Inst[]
---@param trait string
---@param value? string
---@return boolean
local function any_has(insts, trait, value)
  for _, inst in ipairs(insts) do
    if inst.traits[trait] and (not value or inst.traits[trait] == value) then return true end
  end
  return false
end

---What is to be proved.
---@class wavesh.equiv.Question
---@field outputs wavesh.equiv.Returned[]
---@field by string
---@field conditions string[]
---@field uses_stack? boolean
---@field doubt? string why a difference may be one that no caller can see

---@param names string[]
---@return wavesh.equiv.Returned[]
function questions.whole_registers(names)
  local outputs = {}
  for index, name in ipairs(names) do outputs[index] = { name = name } end
  return outputs
end

---@param fn wavesh.equiv.Function
---@param wave wavesh.Wave
---@param insts wavesh.Inst[] of both sides
---@param chosen? string[]
---@return wavesh.equiv.Returned[] outputs, string by
local function results_of(fn, wave, insts, chosen)
  if chosen and chosen[1] then return questions.whole_registers(chosen), "option" end
  if fn.signature then
    local registers = convention.returned(fn.signature, wave.target)
    return registers or wavesh.fail("it is not known which registers hold its result; name them with --compare"),
      "signature"
  end
  local is_kernel = fn.descriptor
    or any_has(insts, "ends") and not any_has(insts, "returns") and any_has(insts, "access", "store")
  if is_kernel then return {}, "kernel" end
  return questions.whole_registers { "v0" }, "default"
end

---@param signature wavesh.equiv.Signature
---@return boolean
local function preloads_arguments(signature)
  for _, argument in ipairs(signature.arguments) do
    if argument.attributes.inreg and signature.convention == "amdgpu_kernel" then return true end
  end
  return false
end

---@param fn wavesh.equiv.Function
---@param wave wavesh.Wave
---@param insts wavesh.Inst[] of both sides
---@param is_cut boolean
---@param chosen? string[]
---@return wavesh.equiv.Question
function questions.about(fn, wave, insts, is_cut, chosen)
  local question, changed = { conditions = {} }, written(wave, insts)
  if is_cut then
    question.outputs, question.by = questions.whole_registers(wavesh.list.sorted_keys(changed)), "excerpt"
    question.doubt = "the code after them may not use that register"
  else
    question.outputs, question.by = results_of(fn, wave, insts, chosen)
    for _, name in ipairs(any_has(insts, "returns") and PRESERVED or {}) do
      if changed[name] then table.insert(question.outputs, { name = name }) end
    end
  end
  local reads_spare_exec = false
  for _, inst in ipairs(insts) do
    for _, use in ipairs(wave:footprint(inst).reads) do
      reads_spare_exec = reads_spare_exec or wave.lanes == 32 and use.name == "exec_hi"
      question.uses_stack = question.uses_stack or STACK_POINTERS[use.name]
      if STACK_POINTERS[use.name] and inst.traits.memory == "buffer" then
        question.doubt = "the descriptor of its stack is not known"
      end
    end
  end
  if fn.starts_inside then
    question.doubt = "the code before them may rule that state out"
  elseif fn.signature then
    local conditions, is_complete = convention.promises(fn.signature, wave.target)
    local has_scalar_result = wavesh.list.find(wavesh.list.pluck(question.outputs, "name"), "s0")
    if has_scalar_result and question.by == "signature" then conditions[#conditions + 1] = "exec ~= 0" end
    if reads_spare_exec then conditions[#conditions + 1] = "exec_hi == 0" end -- as LLVM takes it to be
    question.conditions = conditions
    if preloads_arguments(fn.signature) then
      question.doubt = "the proof does not know that a preloaded argument equals its copy in memory"
    end
    if not is_complete then question.doubt = "how its arguments are passed may rule that state out" end
  end
  return question
end

---The registers that hold a value which the code computes and never reads. A compiler leaves such a value only for the
---caller: in a VGPR, or in an SGPR for the epilogue that follows a shader.
---@param wave wavesh.Wave
---@param insts wavesh.Inst[]
---@return table<string, true> names
function questions.left_unread(wave, insts)
  local unread, is_shader = {}, not any_has(insts, "returns") and not any_has(insts, "ends")
  for _, inst in ipairs(insts) do
    local footprint = wave:footprint(inst)
    for _, use in ipairs(footprint.reads) do
      for _, name in ipairs(dwords_of(wave.target, use)) do unread[name] = nil end
    end
    local result = footprint.writes[1]
    if result and (result.kind == "vgpr" or is_shader and result.kind == "sgpr") then
      for _, name in ipairs(dwords_of(wave.target, result)) do unread[name] = true end
    end
  end
  return unread
end

---@param output wavesh.equiv.Returned
---@return string
function questions.output_text(output)
  if (output.bits or 32) == 32 then return output.name end
  return ("%s & 0x%x"):format(output.name, (1 << output.bits) - 1)
end

---@param insts wavesh.Inst[]
---@return boolean
local function returns_only_at_end(insts)
  return insts[1] ~= nil and insts[#insts].traits.returns ~= nil
    and not any_has(wavesh.list.slice(insts, 1, #insts - 1), "returns")
end

---Code without its return runs straight through, which the emulator can search. The bits of a register that are no
---part of the result are then cleared, where no half of it has just those that are.
---@param wave wavesh.Wave
---@param sides [wavesh.Inst[], wavesh.Inst[]] are not changed
---@param question wavesh.equiv.Question
---@param request wavesh.SearchOptions
---@return wavesh.Equivalence
function questions.ask(wave, sides, question, request)
  if returns_only_at_end(sides[1]) and returns_only_at_end(sides[2]) then
    sides = { wavesh.list.slice(sides[1], 1, #sides[1] - 1), wavesh.list.slice(sides[2], 1, #sides[2] - 1) }
  end
  local changed, returns = written(wave, wavesh.list.join(table.unpack(sides))), false
  for _, insts in ipairs(sides) do returns = returns or any_has(insts, "returns") end
  local ending = { "s_nop 0" } -- a side may not be empty
  request.outputs = {}
  for _, output in ipairs(question.outputs) do
    local name, bits = output.name, output.bits or 32
    local register = assert(wave.target:register(name))
    local is_changed = false
    for _, dword in ipairs(dwords_of(wave.target, register)) do is_changed = is_changed or changed[dword] end
    if is_changed and bits == 16 and register.vector then
      name = name .. ".l"
    elseif is_changed and bits < 32 then
      ending[#ending + 1] = ("%s_and_b32 %s, 0x%x, %s"):format(name:sub(1, 1), name, (1 << bits) - 1, name)
      if returns then question.doubt = "bits that are not part of its result were compared too" end
    end
    if is_changed then table.insert(request.outputs, name) end
  end
  request.effects_only = not request.outputs[1]
  request.returned = returns or question.by == "signature"
  return wave:equiv(wavesh.list.join(sides[1], ending), wavesh.list.join(sides[2], ending), request)
end

return questions
