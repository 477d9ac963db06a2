-- A function that is run alone has no caller. This gives it what LLVM's calling convention promises: a return address,
-- which is the end of the code, and a stack.
local wavesh = require "wavesh"

---@class wavesh.caller
local caller = {}

local RETURN_ADDRESS, STACK_POINTER, STACK_DESCRIPTOR = "s[30:31]", "s32", "s[0:3]"
local WORD = 4

---@class wavesh.caller.Input
---@field name string a register
---@field value integer|integer[]

---@param registers wavesh.Register[]
---@param wanted wavesh.Register
---@return boolean
local function touches(registers, wanted)
  for _, each in ipairs(registers) do
    local overlaps = each.index < wanted.index + wanted.dwords and wanted.index < each.index + each.dwords
    if each.file == wanted.file and overlaps then return true end
  end
  return false
end

---@type table<wavesh.Target, string> all the bytes of s_setpc_b64 but its register
local return_bytes = {}

---Quick, and may be true in vain.
---@param target wavesh.Target
---@param code string
---@return boolean
local function may_return(target, code)
  return_bytes[target] = return_bytes[target] or assert(target:encode "s_setpc_b64 s[0:1]").bytes:sub(2)
  return code:find(return_bytes[target], 1, true) ~= nil
end

---@class wavesh.caller.Uses
---@field jumps wavesh.Register[] the pairs that hold where to return
---@field reads wavesh.Register[]
---@field writes wavesh.Register[]

---@param wave wavesh.Wave
---@param code string
---@return wavesh.caller.Uses
local function survey(wave, code)
  local uses, offset = { jumps = {}, reads = {}, writes = {} }, 0
  while offset < #code do
    local inst = wave.target:decode(code, offset)
    local is_known, footprint = pcall(wave.footprint, wave, inst)
    if inst and is_known then
      wavesh.list.extend(uses.reads, footprint.reads)
      wavesh.list.extend(uses.writes, footprint.writes)
      if inst.traits.returns then uses.jumps[#uses.jumps + 1] = footprint.reads[1] end
    end
    offset = offset + (inst and #inst.bytes or WORD)
  end
  return uses
end

---Whether the code reads a register in which the wave has nothing.
---@param wave wavesh.Wave
---@param uses wavesh.caller.Uses
---@param name string
---@return boolean
local function lacks(wave, uses, name)
  local register = assert(wave.target:register(name))
  for index = register.index, register.index + register.dwords - 1 do
    if wave:get("s" .. index) ~= 0 then return false end
  end
  return touches(uses.reads, register)
end

---The register in which the code expects a return address that the wave lacks. A value in any pair but the usual one
---is the user's, and is jumped to wherever it leads.
---@param wave wavesh.Wave
---@param uses wavesh.caller.Uses
---@param first integer the code's address
---@param last integer that of its end
---@return string? name
local function return_register(wave, uses, first, last)
  for _, pair in ipairs(uses.jumps) do
    local held = wave:get(pair.name)
    local is_stale = pair.name == RETURN_ADDRESS and (held < first or held > last)
    if (held == 0 or is_stale) and not touches(uses.writes, pair) then return pair.name end
  end
  -- A function that makes calls keeps it elsewhere meanwhile. There, any value but 0 may be an input.
  return lacks(wave, uses, RETURN_ADDRESS) and RETURN_ADDRESS or nil
end

---What a caller would have set, and the wave lacks.
---@param wave wavesh.Wave
---@param code string
---@param address integer of the code
---@return wavesh.caller.Input[]
function caller.inputs(wave, code, address)
  local target, inputs = wave.target, {}
  local uses = may_return(target, code) and survey(wave, code)
  if not uses or not uses.jumps[1] then return inputs end
  local returns_by = return_register(wave, uses, address, address + #code)
  if returns_by then table.insert(inputs, { name = returns_by, value = address + #code }) end
  if lacks(wave, uses, STACK_POINTER) then table.insert(inputs, { name = STACK_POINTER, value = 0 }) end
  local has_stack = touches(uses.reads, assert(target:register(STACK_POINTER)))
    and wavesh.list.find(wavesh.list.pluck(uses.reads, "name"), STACK_DESCRIPTOR) -- whole, so not as numbers
  if has_stack and target:has "scratch_base_in_sgprs" and lacks(wave, uses, STACK_DESCRIPTOR) then
    table.insert(inputs, { name = STACK_DESCRIPTOR, value = target:scratch_descriptor() })
  end
  return inputs
end

---The same for a module without kernels.
---@param wave wavesh.Wave
---@param module wavesh.Module
---@return wavesh.caller.Input[]
function caller.inputs_of(wave, module)
  local first, last
  for _, section in ipairs(module:sections()) do
    if section.is_code and section.size > 0 then
      first = math.min(first or section.address, section.address)
      last = math.max(last or 0, section.address + section.size)
    end
  end
  if not first then return {} end
  return caller.inputs(wave, module:image():sub(first - module.base + 1, last - module.base), first)
end

---@param value integer|integer[]
---@return string text that gives it at the prompt
function caller.text_of(value)
  if type(value) == "table" then return ("{%s}"):format(table.concat(value, ", ")) end
  return ("0x%x"):format(value)
end

---For `local _ <close> = caller.lend(wave, inputs)`: sets them, and at the end takes back those that are still there.
---@param wave wavesh.Wave
---@param inputs wavesh.caller.Input[]
---@return table?
function caller.lend(wave, inputs)
  if not inputs[1] then return nil end
  local before = {}
  for index, input in ipairs(inputs) do
    before[index] = wave:get(input.name)
    wave:set(input.name, input.value)
  end
  return wavesh.on_close(function()
    for index, input in ipairs(inputs) do
      local is_unchanged = caller.text_of(wave:get(input.name)) == caller.text_of(input.value)
      if is_unchanged then wave:set(input.name, before[index]) end
    end
  end)
end

return caller
