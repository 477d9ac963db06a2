-- A function's instructions, and the state in which it starts. Whatever keeps them from being known is an error.
local assembly = require "wavesh.equiv.assembly"
local convention = require "wavesh.equiv.convention"
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local body = {}

local RETURN_ADDRESS = "s[30:31]"
local PARTLY_SHOWN = "only a part of it is shown, and the rest may branch into that part"

-- The directives for each field of MODE, and what the assembler takes without them.
local DESCRIPTOR_MODE = {
  round32 = { ".amdhsa_float_round_mode_32", 0 },
  round16_64 = { ".amdhsa_float_round_mode_16_64", 0 },
  denorm32 = { ".amdhsa_float_denorm_mode_32", 0 },
  denorm16_64 = { ".amdhsa_float_denorm_mode_16_64", 3 },
  dx10_clamp = { ".amdhsa_dx10_clamp", 1 },
  ieee = { ".amdhsa_ieee_mode", 1 },
  fp16_ovfl = { ".amdhsa_fp16_overflow", 0 },
}
local ENTRY_SETTINGS = { "user_sgpr", "system_[sv]gpr", "^enable_", "float_mode", "private_segment$", "wavefront_size" }

---@param fn wavesh.equiv.Function
---@return string
function body.text(fn)
  local lines = {}
  for _, row in ipairs(fn.rows) do
    if not line.is_comment(row.text) then lines[#lines + 1] = row.text end
  end
  return table.concat(lines, "\n")
end

---@param source string
---@param target wavesh.Target
---@return string code
local function assembled(source, target)
  local was_read, result = pcall(target.assemble, target, source, { forbid_files = true })
  if was_read then return result end
  local why = wavesh.diagnostic.from(result)
  if why.line then why.message = ("line %d: %s"):format(why.line, why.message) end
  error(why)
end

---@param fn wavesh.equiv.Function
---@param target wavesh.Target
---@return wavesh.Inst[]
function body.instructions(fn, target)
  if fn.problem then wavesh.fail(fn.problem) end
  local lines = {}
  for index, row in ipairs(fn.rows) do
    local symbol = not row.text:find "^%." and row.text:match "^[^;]-%f[%w_.$]([%w_.$]+)@"
    if symbol then wavesh.fail(("line %d uses the address of %s, which is not followed"):format(row.number, symbol)) end
    lines[index] = ("#line %d\n%s"):format(row.number, row.text)
  end
  local code = assembled(table.concat(lines, "\n"), target)
  assembly.check_size(code)
  local insts, address, furthest_goal = {}, 0, 0
  while address < #code do
    local inst = assert(target:decode(code, address))
    local goal = inst:branch_target(address) or 0
    if goal < 0 or goal > #code then wavesh.fail(("%s leaves the function"):format(inst.text)) end
    if inst.traits.returns and inst.operands[1].text ~= RETURN_ADDRESS then
      wavesh.fail(("%s is not a return, and its target is not known"):format(inst.text))
    end
    if target:opcode(inst.mnemonic).id == "s_get_pc_i64" then
      wavesh.fail(("%s reads the code's own address"):format(inst.mnemonic))
    end
    insts[#insts + 1], address, furthest_goal = inst, address + #inst.bytes, math.max(furthest_goal, goal)
    if assembly.leaves(inst.traits) and furthest_goal < address and address < #code then
      if fn.starts_inside then wavesh.fail(PARTLY_SHOWN) end
      break -- the rest is padding
    end
  end
  local last = insts[#insts]
  if last and last.traits.returns and furthest_goal == #code then wavesh.fail "a branch leads past its return" end
  return insts
end

---Whether the code runs on into lines that are not known. LLVM marks where a shader falls into its epilog.
---@param fn wavesh.equiv.Function
---@param insts wavesh.Inst[]
---@return boolean
function body.is_open(fn, insts)
  if not fn.rest then return false end
  local has_epilog, ends_in_label = false, false
  for _, row in ipairs(fn.rows) do
    if line.ends_shader_part(row.text) then
      has_epilog = true
    elseif line.is_instruction(row.text) then
      has_epilog, ends_in_label = false, false
    elseif line.label(row.text) then
      ends_in_label = true
    end
  end
  if has_epilog then return false end
  if ends_in_label and fn.signature and convention.is_shader(fn.signature) then return fn.rest == "unchanged" end
  return ends_in_label or not insts[1] or not assembly.leaves(insts[#insts].traits)
end

---@param fn wavesh.equiv.Function
---@param target wavesh.Target
---@param command string
---@return wavesh.Wave
function body.entry_wave(fn, target, command)
  local wave, mode = target:wave(), convention.mode(fn.signature, command)
  for name, source in pairs(fn.descriptor and not fn.descriptor.float_mode and DESCRIPTOR_MODE or {}) do
    mode[name] = tonumber(fn.descriptor[source[1]] or source[2]) or wavesh.fail(source[1] .. " is not a plain number")
  end
  for _, field in ipairs(target:mode_fields()) do
    if mode[field.name] then wave:set_mode(field.name, mode[field.name]) end
  end
  return wave
end

---@param old wavesh.equiv.Function
---@param new wavesh.equiv.Function
function body.check_same_entry(old, new)
  if old.signature and new.signature and old.signature.text ~= new.signature.text then
    wavesh.fail "its IR signature has changed"
  end
  if old.starts_inside ~= new.starts_inside then wavesh.fail "the diff shows the start of only one side" end
  if not old.descriptor or not new.descriptor then return end
  local names = wavesh.list.join(wavesh.list.sorted_keys(old.descriptor), wavesh.list.sorted_keys(new.descriptor))
  for _, name in ipairs(names) do
    for _, pattern in ipairs(old.descriptor[name] ~= new.descriptor[name] and ENTRY_SETTINGS or {}) do
      if name:find(pattern) then wavesh.fail(("the kernels start in different states: %s differs"):format(name)) end
    end
  end
end

---Code that is not shown may branch to a label of an excerpt, and skip what comes before it.
---@param fn wavesh.equiv.Function
function body.check_one_entry(fn)
  local has_code = false
  for _, row in ipairs(fn.rows) do
    if line.label(row.text) and (has_code or fn.starts_inside) then
      wavesh.fail(PARTLY_SHOWN)
    end
    has_code = has_code or line.is_instruction(row.text)
  end
end

return body
